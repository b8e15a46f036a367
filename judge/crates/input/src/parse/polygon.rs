//! Parses the `polygon` statement, which becomes a repeat with a rule on its two fields.

use super::line::LineStart;
use super::{FormatParser, ParseResult};
use crate::expr::FieldSlot;
use crate::syntax::{
    Field, FieldKind, LoopHeader, MAX_COORDINATE, Node, Polygon, PolygonRules, Repeat, Winding,
};

const REMEDY: &str = "a polygon looks like `polygon n x:-1e9..1e9 y:-1e9..1e9`";

impl FormatParser<'_> {
    /// Reads what follows the keyword, which is at `start`.
    pub(super) fn polygon(&mut self, start: usize) -> ParseResult<Repeat> {
        self.cursor.skip_spaces();
        let mut ahead = self.cursor;
        if ahead.at_line_end() || ahead.name_before(":").is_some() {
            return self.fail_here(format!("give the number of vertices; {REMEDY}"));
        }
        let header = LoopHeader::of(self.count()?, None);
        let rules = self.polygon_options()?;
        self.names.open_block();
        let body = self.line(LineStart::Empty)?;
        self.names.close_block();
        let mut repeat = Repeat::new(header, body);
        self.make_polygon(start, &mut repeat, rules)?;
        Ok(repeat)
    }

    pub(super) fn polygon_options(&mut self) -> ParseResult<PolygonRules> {
        let mut rules = PolygonRules::default();
        loop {
            self.cursor.skip_spaces();
            let start = self.cursor.at;
            let winding = if self.cursor.keyword("collinear") {
                rules.collinear = true;
                continue;
            } else if self.cursor.keyword("clockwise") {
                Winding::Clockwise
            } else if self.cursor.keyword("either-way") {
                Winding::EitherWay
            } else {
                return Ok(rules);
            };
            if rules.winding != Winding::default() {
                return self.fail(start, "give only one of `clockwise` and `either-way`");
            }
            rules.winding = winding;
        }
    }

    /// Gives the repeat the rule, unless its lines have other rules that the generator of polygons
    /// could not keep.
    pub(super) fn make_polygon(
        &self,
        start: usize,
        repeat: &mut Repeat,
        rules: PolygonRules,
    ) -> ParseResult<()> {
        let fields = &self.names.fields;
        let Some((x, y)) = coordinates(repeat, fields) else {
            let message = format!("a vertex is two integers and nothing else; {REMEDY}");
            return self.fail(start, message);
        };
        for field in [&fields[x], &fields[y]] {
            let mut used = field.bounds.low.expr.slots();
            used.extend(field.bounds.high.expr.slots());
            let varies = |&slot: &FieldSlot| {
                slot == x || Some(slot) == repeat.header.index || fields[slot].is_prev()
            };
            let is_key = |key: &Vec<FieldSlot>| key.iter().all(|&slot| slot == field.slot);
            let name = &field.name;
            if used.iter().any(varies) || !field.quotas.is_empty() || repeat.keys.iter().any(is_key)
            {
                let message = format!(
                    "in a polygon, `{name}` has one range for all vertices, and no other rule"
                );
                return self.fail(start, message);
            }
            if field.range.magnitude() > MAX_COORDINATE {
                let message = format!("in a polygon, `{name}` must stay within -4e18..4e18");
                return self.fail(start, message);
            }
        }
        repeat.polygon = Some(Polygon { x, y, rules });
        Ok(())
    }
}

/// The two fields of a counted repeat whose lines each hold just two integers.
pub fn coordinates(repeat: &Repeat, fields: &[Field]) -> Option<(FieldSlot, FieldSlot)> {
    let [Node::Field(x), Node::Field(y), Node::EndLine] = repeat.body[..] else {
        return None;
    };
    let is_integer =
        |field: &Field| matches!(field.kind, FieldKind::Integer) && field.array.is_none();
    (repeat.until.is_none() && is_integer(&fields[x]) && is_integer(&fields[y])).then_some((x, y))
}
