//! What the problem promises about its inputs, or seems to, and the format does not say.

use judge_base::model::Verdict;
use judge_input::{Format, SamplePattern, Sufficient, Unread};

use super::Counterexample;
use super::usual_answers::has_infinity;

/// What `assert` prints with glibc, with other C libraries, in Python, and in Rust.
const FAILED_ASSERTIONS: [&str; 5] = [
    "Assertion `",
    "Assertion failed: ",
    "AssertionError",
    "assertion failed: ",
    "assertion `",
];

#[derive(Clone, Default)]
pub struct Promises {
    /// The sentences of the statement that limit the input, and were not understood.
    pub unread: Vec<Unread>,
    /// What the samples have in common that no format can describe.
    pub patterns: Vec<SamplePattern>,
    /// For some of the `unread` sentences, patterns with which an input is sure to keep them.
    pub sufficient: Vec<Sufficient>,
    /// A narrower format, and the `unread` sentences that each of its inputs keeps.
    pub narrowed: Option<(Format, Vec<String>)>,
    /// A format that accepts every input of the search.
    pub format: Option<Format>,
    pub origin: FormatOrigin,
    /// The reference has an answer for every stored case, and none is empty.
    pub always_prints: bool,
    /// If the programs show the format to be wrong, any input may be invalid.
    pub misfit: Option<Misfit>,
}

/// What says which inputs are valid. With either kind of guess, the problem may promise anything else too.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum FormatOrigin {
    /// The user's own format, or a validator.
    #[default]
    Given,
    Statement,
    Samples,
}

/// How the programs show that a guessed format is wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Misfit {
    /// They read more or fewer lines than it has.
    Structure,
    /// The reference crashes on some of its small inputs.
    CrashingReference,
}

impl Promises {
    /// Whether a right solution might well fail in this way, because the input breaks a promise.
    /// That holds of a timeout too, since a promise may be what makes an algorithm quick.
    pub fn may_explain(&self, found: &Counterexample) -> bool {
        self.misfit.is_some()
            || self.unread.iter().any(|it| self.may_break(it, found))
            || self.patterns_lacked_by(found).next().is_some()
            || self.clause_on_missing_answer(found).is_some()
            || self.may_be_refused(found)
    }

    /// What must be so for the failure to be the solution's fault, as clauses to follow "if".
    pub fn conditions(&self, found: &Counterexample) -> Vec<String> {
        // That the reference has found an answer is no proof that there is one.
        let is_open = |it: &&Unread| {
            !self.is_made_to_keep(it, found)
                && (!it.is_kept_by(&found.input, found.answer.as_deref()) || it.promises_answer())
        };
        let mut conditions = match &Vec::from_iter(self.unread.iter().filter(is_open))[..] {
            [] => Vec::new(),
            [only] => vec![format!("\"{}\" holds of this input", only.sentence)],
            _ => vec!["the limits that were not understood allow this input".to_owned()],
        };
        conditions.extend(self.patterns_lacked_by(found).map(SamplePattern::departure));
        conditions.extend(self.clause_on_missing_answer(found).map(str::to_owned));
        if self.may_be_refused(found) {
            conditions.push("its failed assertion is no check of the input".to_owned());
        }
        if self.misfit.is_some() {
            conditions.push("the guessed format is right".to_owned());
        }
        conditions
    }

    /// If the reference seems to have found no answer, the clause that denies it.
    fn clause_on_missing_answer(&self, found: &Counterexample) -> Option<&'static str> {
        if self.origin == FormatOrigin::Given {
            return None;
        }
        let answer = found.answer.as_ref()?;
        // A statement would have promised that there is something to print.
        if self.origin == FormatOrigin::Samples
            && self.always_prints
            && answer.trim_ascii().is_empty()
        {
            return Some("the answer can be empty");
        }
        has_infinity(&found.input, answer)
            .then_some("the reference's answer is no stand-in for infinity")
    }

    /// Whether the suspect failed an assertion that may be a check of the input. Its author has read
    /// the statement, and so knows more than the samples show.
    fn may_be_refused(&self, found: &Counterexample) -> bool {
        let stderr = found.result.evidence.as_ref().map_or("", |it| &it.stderr);
        self.origin == FormatOrigin::Samples
            && found.result.verdict == Verdict::RuntimeError
            && FAILED_ASSERTIONS.iter().any(|it| stderr.contains(it))
            // A library's header checks its own arguments.
            && ![".h:", ".hpp:"].iter().any(|it| stderr.contains(it))
    }

    fn may_break(&self, unread: &Unread, found: &Counterexample) -> bool {
        !unread.is_kept_by(&found.input, found.answer.as_deref())
            && !self.is_made_to_keep(unread, found)
    }

    fn is_made_to_keep(&self, unread: &Unread, found: &Counterexample) -> bool {
        if let Some((format, sentences)) = &self.narrowed
            && sentences.contains(&unread.sentence)
        {
            return format.accepts(&found.input);
        }
        let mut own = self
            .sufficient
            .iter()
            .filter(|it| it.sentence == unread.sentence);
        let format = self.format.as_ref();
        format.is_some_and(|format| own.any(|it| it.holds(format, &found.input)))
    }

    /// The samples' patterns that the input lacks.
    fn patterns_lacked_by(&self, found: &Counterexample) -> impl Iterator<Item = &SamplePattern> {
        let holds = |it: &SamplePattern| {
            self.format
                .as_ref()
                .is_some_and(|format| it.holds(format, &found.input))
        };
        self.patterns.iter().filter(move |it| !holds(it))
    }
}
