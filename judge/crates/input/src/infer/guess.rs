//! A guessed format, which the caller can widen or narrow.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::assumption::{Assumption, Leeway, Reach};
use super::doubts::{BEYOND_FORMATS, Unread};
use super::facts::Observations;
use super::pattern::{SamplePattern, Sufficient, is_explained, patterns_in};
use super::stated::Stated;
use super::structure::{RepeatEnd, Structure, StructureItem};
use super::write::WrittenFormat;
use crate::generate::Shape;
use crate::statement::Statement;
use crate::syntax::Format;
use crate::validate::Extent;

#[derive(Clone)]
pub struct Guess {
    structure: Structure,
    observations: Arc<Observations>,
    stated: Arc<Stated>,
    leeway: Leeway,
    pub written: WrittenFormat,
    pub format: Format,
    pub unread: Vec<Unread>,
    pub patterns: Vec<SamplePattern>,
    /// For some of the `unread` sentences, the patterns that keep them.
    pub sufficient: Vec<Sufficient>,
    /// What is stated of a narrower format, whose inputs keep the sentences in `kept_if_narrowed`.
    narrower: Option<Arc<Stated>>,
    pub kept_if_narrowed: Vec<String>,
}

impl Guess {
    /// The guess at its usual reach, if it accepts all the inputs. Each likely rule holds by itself,
    /// but if together they refuse an input, the guess goes without any rule.
    pub(super) fn accepting(
        structure: Structure,
        observations: Arc<Observations>,
        stated: Stated,
        inputs: &[&[u8]],
    ) -> Option<Guess> {
        let accepts = |format: &Format| inputs.iter().all(|input| format.accepts(input));
        let leeway = Leeway::of(Reach::Usual);
        let written = WrittenFormat::of(&structure, &observations, &stated, &leeway);
        let mut guess = Guess {
            format: parsed(&written.text)?,
            structure,
            observations,
            stated: stated.into(),
            leeway,
            written,
            unread: Vec::new(),
            patterns: Vec::new(),
            sufficient: Vec::new(),
            narrower: None,
            kept_if_narrowed: Vec::new(),
        };
        if !accepts(&guess.format) {
            log::debug!("an input does not fit the guess\n{}", guess.written.text);
            let mut rules = guess.written.assumptions.clone();
            rules.retain(|(assumption, _)| matches!(assumption, Assumption::Rule(..)));
            guess.overrule(rules);
            return accepts(&guess.format).then_some(guess);
        }
        Some(guess)
    }

    /// Adds the patterns of the samples. A sentence that promises only those is understood after all.
    pub(super) fn with_patterns(
        mut self,
        samples: &[&[u8]],
        statement: Option<&Statement>,
    ) -> Guess {
        let without_letters = &self.written.without_letters;
        self.patterns = patterns_in(
            samples,
            &self.format,
            without_letters,
            statement,
            &self.unread,
        );
        self.unread
            .retain(|it| !is_explained(&it.sentence, &self.patterns));
        let is_unread = |sentence: &String| self.unread.iter().any(|it| it.sentence == *sentence);
        self.kept_if_narrowed.retain(is_unread);
        if self.kept_if_narrowed.is_empty() {
            self.narrower = None;
        }
        for sufficient in std::mem::take(&mut self.sufficient) {
            let is_own = |it: &Unread| it.sentence == sufficient.sentence;
            if !sufficient.is_necessary() {
                if self.unread.iter().any(is_own) {
                    self.sufficient.push(sufficient);
                }
            } else if samples.iter().all(|it| sufficient.holds(&self.format, it)) {
                self.unread.retain(|it| !is_own(it));
                self.patterns.extend(sufficient.patterns);
            }
        }
        self
    }

    /// The guess with a changed leeway, unless the resulting format does not parse.
    fn changed(&self, change: impl FnOnce(&mut Leeway)) -> Option<Guess> {
        let mut guess = self.clone();
        change(&mut guess.leeway);
        let stated = match &self.narrower {
            Some(narrower) if guess.leeway.is_narrowed => narrower,
            _ => &self.stated,
        };
        guess.written =
            WrittenFormat::of(&self.structure, &self.observations, stated, &guess.leeway);
        guess.format = parsed(&guess.written.text)?;
        Some(guess)
    }

    /// Takes this for the narrower format, which now keeps the sentence too, unless it has no inputs.
    pub(super) fn narrow(&mut self, mut stated: Stated, sentence: String) -> bool {
        let mut guess = self.clone();
        guess.kept_if_narrowed.push(sentence);
        let is_kept = |it: &Unread| guess.kept_if_narrowed.contains(&it.sentence);
        stated.is_whole =
            self.unread.iter().all(is_kept) && self.fields_without_limits().is_empty();
        stated.unmentioned.clone_from(&self.stated.unmentioned);
        guess.narrower = Some(stated.into());
        let has_inputs = [Reach::Samples, Reach::Usual].into_iter().all(|reach| {
            let narrowed = guess.narrowed(true).and_then(|it| it.at(reach));
            narrowed.is_some_and(|it| {
                it.format
                    .generate_until(0, Shape::Sized(5), &|| false)
                    .is_ok()
            })
        });
        if has_inputs {
            *self = guess;
        }
        has_inputs
    }

    /// The guess with its narrower format, or with the one that accepts the samples.
    pub fn narrowed(&self, is_narrowed: bool) -> Option<Guess> {
        self.changed(|leeway| leeway.is_narrowed = is_narrowed)
    }

    /// Says in words what the narrower format has that the other lacks, and what it leaves out.
    pub fn narrowing(&self) -> Vec<String> {
        let (Some(stated), Some(narrowed)) = (&self.narrower, self.narrowed(true)) else {
            return Vec::new();
        };
        let mut new = Vec::from_iter(narrowed.written.text.lines().map(str::trim));
        new.retain(|line| self.written.text.lines().all(|old| old.trim() != *line));
        // Without its first branch, an `either` is written differently.
        new.retain(|line| stated.unused_tags.is_empty() || !line.contains("either {"));
        let tags = BTreeSet::from_iter(&stated.unused_tags).into_iter();
        let lines = new.iter().map(|it| format!("they fit `{it}`"));
        lines
            .chain(tags.map(|it| format!("there is no query `{it}`")))
            .collect()
    }

    /// The guess at another reach.
    pub fn at(&self, reach: Reach) -> Option<Guess> {
        self.changed(|leeway| leeway.reach = reach)
    }

    /// The guess in which these assumptions have this reach, whatever that of the others is.
    pub fn with_reach_for(&self, assumptions: &[Assumption], reach: Reach) -> Option<Guess> {
        let exceptions = assumptions.iter().map(|it| (it.clone(), reach));
        self.changed(|leeway| leeway.exceptions.extend(exceptions))
    }

    /// The guess with these assumptions overruled too.
    pub fn overruled(&self, overruled: &[(Assumption, i128)]) -> Option<Guess> {
        self.changed(|leeway| leeway.overruled.extend(overruled.iter().cloned()))
    }

    /// Overrules these assumptions, unless the resulting format does not parse.
    pub fn overrule(&mut self, overruled: Vec<(Assumption, i128)>) {
        if let Some(changed) = self.overruled(&overruled) {
            *self = changed;
        }
    }

    /// What the samples have in common and this input lacks. The guess must accept the input.
    pub fn broken_by(&self, input: &[u8]) -> Vec<Assumption> {
        let common = self.at(Reach::Samples);
        let assumptions = common
            .into_iter()
            .flat_map(|common| common.written.assumptions);
        let is_broken = |assumption: &Assumption| {
            let stricter = self.changed(|leeway| {
                leeway.overruled.remove(assumption);
                leeway.exceptions.insert(assumption.clone(), Reach::Samples);
            });
            stricter.is_some_and(|stricter| !stricter.format.accepts(input))
        };
        let assumptions = assumptions.map(|(assumption, _)| assumption);
        assumptions.filter(is_broken).collect()
    }

    /// The guess that keeps to the samples in every way in which this input does.
    pub fn just_wide_enough_for(&self, input: &[u8]) -> Guess {
        let broken = self.broken_by(input);
        let narrow = self.changed(|leeway| {
            let reaches = broken.iter().map(|it| (it.clone(), leeway.reach_of(it)));
            leeway.exceptions = reaches.collect();
            leeway.reach = Reach::Samples;
        });
        let fitting = narrow.filter(|narrow| narrow.format.accepts(input));
        fitting.unwrap_or_else(|| self.clone())
    }

    /// Whether the last rounds have no count and no sentinel, so that a program must read to the end.
    pub fn goes_on_to_the_end(&self) -> bool {
        matches!(
            self.structure.last(),
            Some(StructureItem::Repeat(RepeatEnd::Until(_, None), _))
        )
    }

    /// The fields that may go much further than the guess does, for all that is known.
    pub fn fields_without_limits(&self) -> &[String] {
        &self.written.without_limits
    }

    /// The strings whose letters or words come from the samples alone.
    pub fn fields_without_letters(&self) -> &[String] {
        &self.written.without_letters
    }

    /// Whether a statement gives every bound and alphabet, and has no limit that the format lacks.
    pub fn is_stated_whole(&self) -> bool {
        self.stated.is_whole && self.written.without_letters.is_empty() && self.patterns.is_empty()
    }

    /// Each part of the format that comes from the samples alone, such as "the letters of s".
    pub fn guessed_parts(&self) -> Vec<String> {
        let WrittenFormat {
            assumptions,
            without_limits,
            without_letters,
            ..
        } = &self.written;
        let bounds = without_limits
            .iter()
            .map(|name| format!("the bounds of {name}"));
        let letters = without_letters
            .iter()
            .map(|name| format!("the letters of {name}"));
        let mut parts = Vec::from_iter(bounds.chain(letters));
        for (assumption, _) in assumptions {
            match assumption {
                Assumption::LowerBound(name) | Assumption::Rule(name, "bounded" | "ordered")
                    if without_limits.contains(name) => {}
                Assumption::LowerBound(name) => parts.push(format!("the lower bound of {name}")),
                Assumption::UpperBound(_) => {}
                Assumption::Rule(name, rule) => {
                    parts.push(format!("`{rule}` for {}", subject(name)))
                }
                Assumption::Comparison(text) => parts.push(format!("`{text}`")),
            }
        }
        parts.extend(
            self.patterns
                .iter()
                .map(|it| format!("that {it}{BEYOND_FORMATS}")),
        );
        parts.dedup();
        parts
    }

    /// Says in words how this input departs from what the samples have in common.
    pub fn departures(&self, input: &[u8]) -> Vec<String> {
        let extent = self.format.extent_of(input);
        let mut broken = self.broken_by(input);
        broken.retain(|it| !self.written.dismissed.contains(it));
        broken.iter().map(|it| departure(it, &extent)).collect()
    }
}

fn parsed(text: &str) -> Option<Format> {
    let log = |cause: &_| log::debug!("{cause} in the guess\n{text}");
    Format::parse(text).inspect_err(log).ok()
}

/// What a rule is about. Graphs and rows have names only among the assumptions.
fn subject(name: &str) -> &str {
    match name.trim_end_matches(|last: char| last.is_ascii_digit()) {
        "edges" => "the graph",
        "rows" => "the rows",
        _ => name,
    }
}

/// A clause to follow "if", such as "n can be as small as 1".
fn departure(assumption: &Assumption, extent: &Extent) -> String {
    match assumption {
        Assumption::LowerBound(name) | Assumption::UpperBound(name) => {
            let Some(span) = extent.of(name) else {
                return format!("{name} can leave the samples' range");
            };
            let is_upper = matches!(assumption, Assumption::UpperBound(_));
            let (value, words) = match (is_upper, span.is_length) {
                (true, true) => (span.most, "as long as"),
                (true, false) => (span.most, "as large as"),
                (false, true) => (span.least, "as short as"),
                (false, false) => (span.least, "as small as"),
            };
            format!("{name} can be {words} {value}")
        }
        Assumption::Comparison(text) => format!("{text} need not hold"),
        Assumption::Rule(name, "distinct") => format!("{name} can repeat a value"),
        Assumption::Rule(name, "letters") => format!("{name} can have other letters"),
        Assumption::Rule(_, "distinct rows") => "two rows can be equal".to_owned(),
        Assumption::Rule(name, "unequal-neighbours") => {
            format!("neighbours in {name} can be equal")
        }
        Assumption::Rule(name, "bounded") => format!("{name} can pass the sizes before it"),
        Assumption::Rule(name, "parents") => format!("a parent in {name} can come after its child"),
        Assumption::Rule(name, "exactly") => {
            format!("a letter that the samples have once in {name} can come any number of times")
        }
        Assumption::Rule(name, "at-least") => {
            format!("{name} can lack a letter that every sample has")
        }
        Assumption::Rule(_, "reachable") => {
            "some vertex need not be reachable from the first".to_owned()
        }
        Assumption::Rule(name, rule) => format!("{} need not be {rule}", subject(name)),
    }
}
