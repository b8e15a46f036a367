//! Parses one declaration: a single value, an array, a grid or a fixed word.
//!
//! A grid has no node of its own. `g[n][m]:0..9` becomes a repeat of `n` lines that each hold an
//! array of `m` values, and in `g[n][m]:[.#]` each line holds one string of length `m`.
//!
//! A field's *slot* is its position in the order of declaration. The `narrow_` methods apply a
//! subtask's limits, and do nothing if there are none.

use super::names::{Declaration, Dimensions};
use super::{CurrentElement, FormatParser, ParseResult};
use crate::expr::FieldSlot;
use crate::syntax::{
    Array, Condition, FieldBounds, FieldKind, Formula, LoopHeader, Node, Repeat, SortOrder,
};

pub const ARRAY_OPTIONS: [&str; 4] = ["distinct", "sorted", "descending", "vertical"];
/// The two spellings of an option that both arrays and strings take.
pub const UNEQUAL_NEIGHBOURS: [&str; 2] = ["unequal-neighbours", "unequal-neighbors"];

/// How much of its line a declaration takes.
#[derive(PartialEq)]
pub enum LineUse {
    Shared,
    /// A string with spaces in it.
    RestOfLine,
    /// A grid or a vertical array, which ends its own lines.
    OwnLines,
}

impl FormatParser<'_> {
    /// Gives the field or the grid, and after it the condition that a subtask's limit adds, if any.
    pub(super) fn declaration(&mut self) -> ParseResult<(Vec<Node>, LineUse)> {
        let start = self.cursor.at;
        if self.cursor.eat("\"") {
            return Ok((vec![Node::Field(self.fixed_word(start)?)], LineUse::Shared));
        }
        let (Some(name), Some(':' | '[')) = (self.cursor.name(), self.cursor.peek()) else {
            return self.not_a_declaration(start);
        };
        // This block holds the indices, which the bounds may use.
        self.names.open_block();
        let (mut rows, elements, dimensions) = match (self.dimension()?, self.dimension()?) {
            (None, _) => (None, None, Dimensions::Single),
            (elements, None) => (None, elements, Dimensions::Array),
            (rows, columns) => (rows, columns, Dimensions::Grid),
        };
        let first_slot = self.names.fields.len();
        let declaration = self.after_dimensions(start, name, elements, dimensions)?;
        self.names.close_block();

        let Declaration { kind, array, .. } = &declaration;
        let has_spaces = matches!(kind, FieldKind::Text(alphabet) if alphabet.contains(b' '));
        let vertical = array.as_ref().is_some_and(|array| array.vertical);
        if has_spaces && array.is_some() && !vertical {
            let message =
                "strings with spaces cannot share a line; add `vertical` for one on each line";
            return self.fail(start, message);
        }
        let slot = self.declare(start, declaration)?;
        self.scope_quotas(slot, rows.as_mut())?;
        self.finish_array(start, first_slot, slot)?;
        let field = Node::Field(slot);
        let (node, taken) = match rows {
            Some(header) if vertical => (grid(header, vec![field]), LineUse::OwnLines),
            Some(header) => (grid(header, vec![field, Node::EndLine]), LineUse::OwnLines),
            None if vertical => (field, LineUse::OwnLines),
            None if has_spaces => (field, LineUse::RestOfLine),
            None => (field, LineUse::Shared),
        };
        let mut nodes = vec![node];
        nodes.extend(self.limit_condition(name)?.map(Node::Where));
        Ok((nodes, taken))
    }

    /// Reads the colon, the kind and the options. `elements` is the last dimension, if any.
    fn after_dimensions(
        &mut self,
        start: usize,
        name: &str,
        mut elements: Option<LoopHeader>,
        dimensions: Dimensions,
    ) -> ParseResult<Declaration> {
        let remedy = "an array looks like `a[n]:1..9`, and a grid like `g[n][m]:[.#]`";
        self.cursor.expect(":", remedy)?;
        let is_grid = dimensions == Dimensions::Grid;
        let is_permutation = self.cursor.keyword("permutation");
        let (mut kind, mut bounds) = match &elements {
            Some(header) if is_permutation => {
                let (low, high) = (Formula::constant(1), header.count.clone());
                (FieldKind::Integer, FieldBounds { low, high })
            }
            None if is_permutation => {
                let message = "give the permutation a length, like `p[n]:permutation`";
                return self.fail(start, message);
            }
            Some(columns) if is_grid => self.kind(columns.count.clone())?,
            _ => self.kind(Formula::constant(1))?,
        };
        // In a grid, a class without a length makes each row one string.
        if is_grid && kind.is_text() && self.cursor.since(start).ends_with(']') {
            elements = None;
        }
        let mut array = elements.map(Array::new);
        if let Some(array) = &mut array {
            array.distinct = is_permutation;
            self.array_options(array, &bounds)?;
        } else {
            self.string_options(&mut kind)?;
        }
        self.narrow_parents(&kind, &mut bounds)?;
        self.narrow_field(name, &mut kind, &mut bounds, array.as_mut())?;
        Ok(Declaration {
            array,
            dimensions,
            ..Declaration::single(name, kind, bounds)
        })
    }

    /// Reads `[n]` or `[i=2..n]`, if a bracket comes next.
    fn dimension(&mut self) -> ParseResult<Option<LoopHeader>> {
        if !self.cursor.eat("[") {
            return Ok(None);
        }
        let header = self.header()?;
        let remedy = "a length looks like `[n]`, or `[i=2..n]` with an index";
        self.cursor.expect("]", remedy)?;
        Ok(Some(header))
    }

    /// Reads `unequal-neighbours` if it comes next, and returns whether it did.
    fn unequal_neighbours(&mut self) -> bool {
        UNEQUAL_NEIGHBOURS
            .iter()
            .any(|word| self.cursor.keyword_after_spaces(word))
    }

    /// Reads the option of a field that is no array.
    pub(super) fn string_options(&mut self, kind: &mut FieldKind) -> ParseResult<()> {
        let mut option = self.cursor;
        option.skip_spaces();
        let is_given = self.unequal_neighbours();
        if let FieldKind::Text(alphabet) = kind {
            alphabet.unequal_neighbours |= is_given;
            if alphabet.unequal_neighbours && alphabet.letters.len() < 2 {
                let message = "`unequal-neighbours` needs a class of at least two characters";
                return self.fail(option.at, message);
            }
        } else if is_given {
            let message = "`unequal-neighbours` must follow an array or a string; \
                           in a `repeat`, write `where x!=prev(x,0)`";
            return self.fail(option.at, message);
        }
        Ok(())
    }

    /// Reads any number of options into `array`.
    pub(super) fn array_options(
        &mut self,
        array: &mut Array,
        bounds: &FieldBounds,
    ) -> ParseResult<()> {
        let start = self.cursor.at;
        loop {
            array.unequal_neighbours |= self.unequal_neighbours();
            let mut options = ARRAY_OPTIONS.into_iter();
            match options.find(|word| self.cursor.keyword_after_spaces(word)) {
                Some("distinct") => array.distinct = true,
                Some("sorted") => array.order = array.order.or(Some(SortOrder::Ascending)),
                Some("descending") => array.order = Some(SortOrder::Descending),
                Some(_vertical) => array.vertical = true,
                None => break,
            }
        }
        array.simplify_options();
        self.check_one_range(start, array, bounds)
    }

    /// Refuses a distinct or sorted array whose bounds use its index, since generating such an
    /// array moves its elements.
    pub(super) fn check_one_range(
        &self,
        start: usize,
        array: &Array,
        bounds: &FieldBounds,
    ) -> ParseResult<()> {
        let uses_index = array.header.index.is_some_and(|index| bounds.uses(index));
        if uses_index && array.is_distinct_or_sorted() {
            let message = "a distinct or sorted array has one range for all; \
                           take the index out of its bounds";
            return self.fail(start, message);
        }
        Ok(())
    }

    /// Reads the conditions on each element, and resolves the uses of `prev` since `first_slot`.
    fn finish_array(
        &mut self,
        start: usize,
        first_slot: FieldSlot,
        slot: FieldSlot,
    ) -> ParseResult<()> {
        let Some(mut array) = self.names.fields[slot].array.clone() else {
            return Ok(());
        };
        while let Some(index) = array.header.index
            && let Some(condition) = self.element_condition(slot, index)?
        {
            array.conditions.push(Node::Where(condition));
        }
        let first_slot = array.header.index.unwrap_or(first_slot);
        array.header.carried = self.close_carries(first_slot, &[slot])?;
        if !array.header.carried.is_empty() && array.is_distinct_or_sorted() {
            return self.fail(start, "a distinct or sorted array cannot use `prev`");
        }
        self.names.fields[slot].array = Some(array);
        Ok(())
    }

    /// Reads the next `where`, if it uses the array's index. Any other `where` belongs to the line,
    /// so the reading is tried on a copy of the parser.
    fn element_condition(
        &mut self,
        array: FieldSlot,
        index: FieldSlot,
    ) -> ParseResult<Option<Condition>> {
        let mut trial = self.clone();
        trial.cursor.skip_spaces();
        let start = trial.cursor.at;
        if !trial.cursor.keyword("where") {
            return Ok(None);
        }
        trial.names.reopen_block_of(index);
        trial.element = Some(CurrentElement { array, index });
        let condition = trial.condition()?;
        let ends_word = |next: char| !next.is_alphanumeric() && next != '_';
        let mut words = condition.text.split(ends_word);
        if !words.any(|word| word == self.names.fields[index].name) {
            return Ok(None);
        }
        if trial.names.fields[array].is_indexed {
            let name = &trial.names.fields[array].name;
            let message = format!(
                "of its own array, this may use the element at the index, and `prev({name},0)`"
            );
            return trial.fail(start, message);
        }
        trial.names.close_block();
        trial.element = None;
        *self = trial;
        Ok(Some(condition))
    }

    /// Reads the rest of a word such as `"END"` after its first quote, and then its quotas.
    fn fixed_word(&mut self, start: usize) -> ParseResult<FieldSlot> {
        let is_in_word = |next: char| !next.is_whitespace() && next != '"';
        let word = self.cursor.take_while(is_in_word);
        if word.is_empty() || !self.cursor.eat("\"") {
            return self.fail(start, "put one word between the quotes, like `\"END\"`");
        }
        let slot = self.declare(start, Declaration::fixed_word(word))?;
        self.scope_quotas(slot, None)?;
        Ok(slot)
    }

    /// Adds a field, whose declaration was read from `start` on.
    pub(super) fn declare(
        &mut self,
        start: usize,
        declaration: Declaration,
    ) -> ParseResult<FieldSlot> {
        let name = &declaration.name;
        if self.constants.contains_key(name) {
            let message = format!("`{name}` is a constant; choose another name");
            return self.fail(start, message);
        }
        // Limits may leave a field no value, which is harmless if its loop then has no rounds.
        let fallback = self.range_before_limits(name);
        let slot = self.names.declare(declaration, fallback);
        slot.or_else(|message| self.fail(start, message))
    }

    fn not_a_declaration<T>(&mut self, start: usize) -> ParseResult<T> {
        const STATEMENTS: [&str; 7] = [
            "repeat", "either", "blank", "sum", "tree", "graph", "polygon",
        ];
        let word = self.cursor.since(start);
        self.cursor.at = start;
        self.fail_here(if word.is_empty() {
            "expected a value like `n:1..100`; use no spaces inside one".to_owned()
        } else if STATEMENTS.contains(&word) {
            format!("`{word}` must start a line; move it to the next")
        } else if self.cursor.rest().starts_with("unequal-neighbo") {
            "`unequal-neighbours` comes once, right after an array or a string".to_owned()
        } else if ARRAY_OPTIONS.contains(&word) {
            format!("`{word}` must follow an array, like `a[n]:1..9 {word}`")
        } else {
            format!(
                "`{word}` is not a keyword here; a value looks like `{word}:1..100`, with no spaces"
            )
        })
    }
}

fn grid(header: LoopHeader, body: Vec<Node>) -> Node {
    Node::Repeat(Repeat::new(header, body))
}
