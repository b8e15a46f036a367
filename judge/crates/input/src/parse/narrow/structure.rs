//! Applies the limits on graphs, trees and polygons.
//!
//! ```text
//! graph = "connected"    every graph and tree has these options too
//! tree = "path"          every tree has this shape, or else the only parent array does
//! polygon = "convex"     the only repeat of two integers is a convex polygon
//! ```

use crate::expr::{Expr, Op};
use crate::parse::polygon::coordinates;
use crate::parse::{FormatParser, ParseResult};
use crate::syntax::{Field, FieldBounds, FieldKind, GraphRules, Node, Repeat, TreeForm};

/// Why the limit of this name found nothing to apply to, if it is one that needs explaining.
pub fn why_unused(name: &str) -> Option<&'static str> {
    match name {
        "tree" => Some(
            "the format needs a `tree`, or just one parent array such as `p[i=2..n]:1..i-1`; \
             of several, limit one by its name, as in `p = \"i-1\"` for a path",
        ),
        "polygon" => Some(
            "the format needs just one counted `repeat` whose lines hold two integers and nothing \
             else, and no `polygon`",
        ),
        _ => None,
    }
}

impl FormatParser<'_> {
    /// Adds the options of the limit called `graph` to a graph's rules.
    pub(in crate::parse) fn narrow_graph(&mut self, rules: &mut GraphRules) -> ParseResult<()> {
        let Some(limit) = self.use_statement_limit("graph") else {
            return Ok(());
        };
        let before = (rules.directed, rules.zero_based);
        self.parse_limit(limit, |this| {
            this.graph_options(rules)?;
            if (rules.directed, rules.zero_based) != before || this.cursor.peek().is_some() {
                return this.fail_here(
                    "a limit can make a graph simple, loopless, connected, acyclic, ordered, \
                     reachable, strongly-connected or reaches-last",
                );
            }
            Ok(())
        })
    }

    /// Adds the shape of the limit called `tree` to a tree's rules.
    pub(in crate::parse) fn narrow_tree(&mut self, rules: &mut GraphRules) -> ParseResult<()> {
        let Some(limit) = self.use_statement_limit("tree") else {
            return Ok(());
        };
        self.parse_limit(limit.trim(), |this| {
            if !this.tree_form(&mut rules.form)? || this.cursor.peek().is_some() {
                return this.fail_here("a tree's shape is \"path\", \"star\" or \"binary\"");
            }
            Ok(())
        })
    }

    /// Applies the limit called `tree` to a field that is being declared, if that field holds the
    /// parents of the format's only tree.
    pub(in crate::parse) fn narrow_parents(
        &mut self,
        kind: &FieldKind,
        bounds: &mut FieldBounds,
    ) -> ParseResult<()> {
        let Some(format) = self.narrowing.as_ref().map(|state| state.format) else {
            return Ok(());
        };
        let holds_parents = |field: &&Field| is_parent(&field.kind, &field.bounds, &format.fields);
        if !is_parent(kind, bounds, &self.names.fields)
            || format.graphs().any(|graph| graph.is_tree)
            || format.fields.iter().filter(holds_parents).count() > 1
        {
            return Ok(());
        }
        let mut rules = GraphRules::default();
        self.narrow_tree(&mut rules)?;
        match rules.form {
            None => {}
            Some(TreeForm::Path) => bounds.low = bounds.high.clone(),
            Some(TreeForm::Star) => bounds.high = bounds.low.clone(),
            Some(TreeForm::Binary) => {
                return self.fail_here(
                    "a parent array can be a \"path\" or a \"star\"; for a complete binary tree, \
                     limit it by its name, as in `p = \"i/2\"` for `p[i=2..n]:1..i-1`",
                );
            }
        }
        Ok(())
    }

    /// Applies the limit called `polygon`, if this is the format's only repeat of points.
    pub(in crate::parse) fn narrow_polygon(
        &mut self,
        start: usize,
        repeat: &mut Repeat,
    ) -> ParseResult<()> {
        let Some(format) = self.narrowing.as_ref().map(|state| state.format) else {
            return Ok(());
        };
        let has_points = |node: &&Node| match node {
            Node::Repeat(repeat) => coordinates(repeat, &format.fields).is_some(),
            _ => false,
        };
        if coordinates(repeat, &self.names.fields).is_none()
            || format.all_nodes().into_iter().filter(has_points).count() > 1
        {
            return Ok(());
        }
        let Some(limit) = self.use_statement_limit("polygon") else {
            return Ok(());
        };
        let rules = self.parse_limit(limit.trim(), |this| {
            let is_convex = this.cursor.keyword("convex");
            let rules = this.polygon_options()?;
            if !is_convex || this.cursor.peek().is_some() {
                return this.fail_here(
                    "write \"convex\", and after it any of clockwise, either-way and collinear",
                );
            }
            Ok(rules)
        })?;
        self.make_polygon(start, repeat, rules)
    }
}

/// Whether a value is any earlier vertex, as in `p[i=2..n]:1..i-1` and `p[i=1..n-1]:1..i`: its
/// upper bound follows an index, and leaves only the root in the first round.
fn is_parent(kind: &FieldKind, bounds: &FieldBounds, fields: &[Field]) -> bool {
    let (index, offset) = match &bounds.high.expr {
        Expr::Binary(Op::Subtract, index, one) if **one == Expr::Constant(1) => (&**index, 1),
        index => (index, 0),
    };
    let (&Expr::Name(index), &Expr::Constant(root)) = (index, &bounds.low.expr) else {
        return false;
    };
    kind.is_integer()
        && matches!(fields[index].kind, FieldKind::Index)
        && fields[index].bounds.low.expr == Expr::Constant(root + offset)
}
