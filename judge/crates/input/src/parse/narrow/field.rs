//! Applies a limit that names a field: to its words, letters, bounds and array options.

use super::{ONLY_NARROWS, split_at_where};
use crate::parse::declaration::{ARRAY_OPTIONS, UNEQUAL_NEIGHBOURS};
use crate::parse::kind::word_list;
use crate::parse::{FormatParser, ParseResult};
use crate::syntax::{Alphabet, Array, Condition, FieldBounds, FieldKind, Formula};

impl FormatParser<'_> {
    /// Applies the limit called `name`, if there is one, to a field that is being declared.
    pub(in crate::parse) fn narrow_field(
        &mut self,
        name: &str,
        kind: &mut FieldKind,
        bounds: &mut FieldBounds,
        array: Option<&mut Array>,
    ) -> ParseResult<()> {
        let Some(limit) = self.use_limit(name) else {
            return Ok(());
        };
        if limit.trim().is_empty() {
            return self.fail_here("this limit is empty; give a range such as \"1..100\"");
        }
        let (values, _) = split_at_where(limit);
        self.parse_limit(values, |this| {
            match kind {
                FieldKind::Word(words) if this.starts_value() => {
                    (*kind, *bounds) = word_list(this.fewer_words(name, words)?);
                }
                FieldKind::Text(alphabet) => {
                    this.narrow_alphabet(name, alphabet)?;
                    let is_braced = this.cursor.eat("{");
                    this.narrow_bounds(name, kind, bounds)?;
                    this.names.mark_sizes(&bounds.low.expr);
                    this.names.mark_sizes(&bounds.high.expr);
                    if is_braced {
                        this.cursor.expect("}", "a length looks like `{1..100}`")?;
                    }
                }
                _ => this.narrow_bounds(name, kind, bounds)?,
            }
            match array {
                Some(array) => this.narrow_array(name, kind, bounds, array),
                None => this.string_options(kind),
            }
        })
    }

    /// The `where` of the limit called `name`, whose field has just been declared.
    pub(in crate::parse) fn limit_condition(
        &mut self,
        name: &str,
    ) -> ParseResult<Option<Condition>> {
        match self.use_limit(name).map(split_at_where) {
            Some((_, Some(condition))) => self.parse_limit(condition, Self::condition).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether a bound or a word comes next, rather than an array option or the end.
    pub(super) fn starts_value(&self) -> bool {
        let mut ahead = self.cursor;
        let options = ARRAY_OPTIONS.into_iter().chain(UNEQUAL_NEIGHBOURS);
        let mut options = options.chain(["permutation"]);
        let is_value = |next: char| !next.is_whitespace() && next != '}';
        self.cursor.rest().starts_with(is_value) && !options.any(|option| ahead.keyword(option))
    }

    /// Reads a list of words, and returns them in the format's order, which sorted arrays use.
    fn fewer_words(&mut self, name: &str, words: &[String]) -> ParseResult<Vec<String>> {
        let list = self.cursor.take_while(|next| !next.is_whitespace());
        let wanted: Vec<_> = list.split('|').map(str::to_owned).collect();
        if let Some(unknown) = wanted.iter().find(|word| !words.contains(word)) {
            let words = words.join("|");
            return self.fail_here(format!(
                "`{name}` is one of {words} in the format, and never `{unknown}`; {ONLY_NARROWS}"
            ));
        }
        let kept = words.iter().filter(|word| wanted.contains(word));
        Ok(kept.cloned().collect())
    }

    /// Reads a character class, if one comes next.
    fn narrow_alphabet(&mut self, name: &str, alphabet: &mut Alphabet) -> ParseResult<()> {
        if self.cursor.peek() != Some('[') {
            return Ok(());
        }
        let mut new = self.alphabet()?;
        if !new.letters.iter().all(|letter| alphabet.contains(*letter)) {
            let old = &alphabet.text;
            let message =
                format!("`{name}` has the characters {old} in the format; {ONLY_NARROWS}");
            return self.fail_here(message);
        }
        new.unequal_neighbours = alphabet.unequal_neighbours;
        *alphabet = new;
        Ok(())
    }

    fn narrow_array(
        &mut self,
        name: &str,
        kind: &FieldKind,
        bounds: &mut FieldBounds,
        array: &mut Array,
    ) -> ParseResult<()> {
        self.cursor.skip_spaces();
        if kind.is_integer() && self.cursor.keyword("permutation") {
            let length = array.header.count.clone();
            self.tighten(name, bounds, Some(Formula::constant(1)), Some(length))?;
            array.distinct = true;
        }
        let mut wanted = Array::new(array.header.clone());
        wanted.distinct = array.distinct;
        self.array_options(&mut wanted, bounds)?;
        let order = array.order.or(wanted.order);
        let changes_layout = wanted.vertical && !array.vertical;
        let reverses_order = wanted.order.is_some() && wanted.order != order;
        if changes_layout || reverses_order {
            return self.fail_here(format!(
                "the format lays `{name}` out otherwise; {ONLY_NARROWS}"
            ));
        }
        array.order = order;
        array.distinct = wanted.distinct;
        array.unequal_neighbours |= wanted.unequal_neighbours;
        array.simplify_options();
        // The limit's bounds may use the index, which the format's own order forbids too.
        self.check_one_range(self.cursor.at, array, bounds)
    }
}
