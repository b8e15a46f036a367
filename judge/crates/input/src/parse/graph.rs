//! Parses `tree` and `graph` statements.

use super::{Parsed, Parser};
use crate::expr::{Expr, Op};
use crate::syntax::{Formula, Graph, GraphRules};

impl Parser<'_> {
    pub(super) fn tree(&mut self, start: usize) -> Parsed<Graph> {
        let vertices = self.graph_count("give the number of vertices, like `tree n`")?;
        let edges = Formula {
            expr: Expr::binary(Op::Subtract, vertices.expr.clone(), Expr::Constant(1)),
            text: format!("{}-1", vertices.text),
        };
        let rules = GraphRules {
            connected: true,
            loopless: true,
            ..GraphRules::default()
        };
        self.edge_list(start, vertices, edges, rules)
    }

    pub(super) fn graph(&mut self, start: usize) -> Parsed<Graph> {
        const REMEDY: &str = "give the numbers of vertices and edges, like `graph n m`";
        let vertices = self.graph_count(REMEDY)?;
        let edges = self.graph_count(REMEDY)?;
        self.edge_list(start, vertices, edges, GraphRules::default())
    }

    fn graph_count(&mut self, remedy: &str) -> Parsed<Formula> {
        self.cursor.skip_spaces();
        if self.cursor.at_line_end() {
            return Err(self.cursor.error_here(remedy));
        }
        self.count()
    }

    pub(super) fn graph_options(&mut self, rules: &mut GraphRules) {
        loop {
            self.cursor.skip_spaces();
            let options = [
                ("simple", &mut rules.simple),
                ("loopless", &mut rules.loopless),
                ("connected", &mut rules.connected),
                ("directed", &mut rules.directed),
                ("acyclic", &mut rules.acyclic),
                ("ordered", &mut rules.ordered),
                ("zero-based", &mut rules.zero_based),
            ];
            match options
                .into_iter()
                .find(|(option, _)| self.cursor.keyword(option))
            {
                Some((_, rule)) => *rule = true,
                None => break,
            }
        }
    }

    fn edge_list(
        &mut self,
        start: usize,
        vertices: Formula,
        edges: Formula,
        mut rules: GraphRules,
    ) -> Parsed<Graph> {
        self.graph_options(&mut rules);
        self.narrow_graph(&mut rules)?;
        if rules.acyclic && !rules.directed {
            let message = "`acyclic` is for directed graphs; add `directed`, or use `tree`";
            return Err(self.cursor.error_since(start, message));
        }
        self.names.open_block();
        let first_quota = self.quotas.len();
        let tail = self.line(true)?;
        self.refuse_open_quotas(first_quota)?;
        self.names.close_block();
        Ok(Graph {
            vertices,
            edges,
            rules,
            tail,
        })
    }
}
