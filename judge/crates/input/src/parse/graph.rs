//! Parses `tree` and `graph` statements.

use super::line::LineStart;
use super::{FormatParser, ParseResult};
use crate::expr::{Expr, Op};
use crate::syntax::{Formula, Graph, GraphRules};

impl FormatParser<'_> {
    pub(super) fn tree(&mut self, start: usize) -> ParseResult<Graph> {
        let vertex_count = self.graph_count("give the number of vertices, like `tree n`")?;
        let edge_count = Formula {
            expr: Expr::binary(Op::Subtract, vertex_count.expr.clone(), Expr::Constant(1)),
            text: format!("{}-1", vertex_count.text),
        };
        let rules = GraphRules {
            connected: true,
            loopless: true,
            ..GraphRules::default()
        };
        self.edge_list(start, vertex_count, edge_count, rules)
    }

    pub(super) fn graph(&mut self, start: usize) -> ParseResult<Graph> {
        const REMEDY: &str = "give the numbers of vertices and edges, like `graph n m`";
        let vertex_count = self.graph_count(REMEDY)?;
        let edge_count = self.graph_count(REMEDY)?;
        self.edge_list(start, vertex_count, edge_count, GraphRules::default())
    }

    fn graph_count(&mut self, remedy: &str) -> ParseResult<Formula> {
        self.cursor.skip_spaces();
        if self.cursor.at_line_end() {
            return self.fail_here(remedy);
        }
        self.count()
    }

    /// Reads any number of options, and sets their rules.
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
            let mut options = options.into_iter();
            match options.find(|(option, _)| self.cursor.keyword(option)) {
                Some((_, rule)) => *rule = true,
                None => break,
            }
        }
    }

    /// Reads what follows the counts: the options, and then the values that each edge carries.
    fn edge_list(
        &mut self,
        start: usize,
        vertex_count: Formula,
        edge_count: Formula,
        mut rules: GraphRules,
    ) -> ParseResult<Graph> {
        self.graph_options(&mut rules);
        self.narrow_graph(&mut rules)?;
        if rules.acyclic && !rules.directed {
            let message = "`acyclic` is for directed graphs; add `directed`, or use `tree`";
            return self.fail(start, message);
        }
        self.names.open_block();
        let first_quota = self.quotas.len();
        let tail = self.line(LineStart::AfterValue)?;
        self.refuse_open_quotas(first_quota)?;
        self.names.close_block();
        Ok(Graph {
            vertex_count,
            edge_count,
            rules,
            tail,
        })
    }
}
