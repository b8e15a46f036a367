//! Compares each bound that the statement gives with what the format and the validators allow.
//!
//! The statement is read by rules that can be wrong, so a disagreement is a suggestion. It is shown
//! only by an input: one at the bound that is refused, or one beyond it that is accepted.

use super::{CheckContext, RAW, faults_or};
use crate::setter::case_files::{input_size, stored_start};
use judge_base::model::text::{listed, words};
use judge_base::model::{Case, Code, Finding, Id, Problem, Result, SAMPLES};
use judge_engine::{NamedStatement, Validation, Worker, guess_format};
use judge_input::{Assumption, Guess, brief, round_numbers};

/// Without samples, the statement is fitted to this many of the smallest cases.
const FITTED_CASES: usize = 3;
/// A refused value is compared with at most this many nearer ones.
const NEARER_VALUES: usize = 6;
/// A longer case is not searched for a bound's value.
const MAX_CASE_BYTES: u64 = 64 << 20;

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (session, problem) = (context.session, context.problem);
    let Some(statement) = NamedStatement::of_problem(problem)? else {
        return Ok(Vec::new());
    };
    let mut findings = unheeded_output_rules(&statement, problem)?;
    let validation = &Validation::new(session, problem)?;
    let cases = cases_to_fit(context.cases);
    let paths = Vec::from_iter(cases.iter().map(|case| case.input.as_path()));
    let fitted = guess_format(&paths, Some(&statement), &|| session.is_cancelled())?;
    let (Some((guess, _)), Some(case)) = (&fitted.guess, cases.first()) else {
        return Ok(findings);
    };
    for unread in guess.unread.iter().filter(|it| it.is_contradicted) {
        let message = format!("a case breaks the statement's \"{}\"", unread.sentence);
        findings.push(Code::StatementDisagrees.says(message));
    }
    if validation.is_empty() {
        return Ok(findings);
    }
    // No subtask's limits apply to an input that lies in no group.
    let case = &Case {
        id: Id::new("input"),
        rules: problem.description().rules_for_any_input(),
        ..(*case).clone()
    };
    let prober = BoundProber {
        context,
        validation,
        guess,
        samples: &fitted.inputs,
        case,
    };
    let bounds = &guess.written.stated_bounds;
    let (mut agreed, mut unknown) = (0, Vec::new());
    for agreement in session.map(bounds, |worker, (bound, value)| {
        prober.compare(worker, bound, *value)
    })? {
        match agreement? {
            Agreement::Agrees => agreed += 1,
            Agreement::Unknown(bound) => unknown.push(bound),
            Agreement::Differs(message) => findings.push(Code::StatementDisagrees.says(message)),
        }
    }
    let mut outcome = "as in the statement".to_owned();
    if problem.description().about.statements.len() > 1 {
        outcome = format!("as in {}", statement.name);
    }
    if !unknown.is_empty() {
        outcome += &format!("; {} could not be compared", listed(&unknown));
    }
    let success = Code::StatementAgrees.counts(agreed, "bound", &outcome);
    Ok(faults_or(findings, success))
}

/// The samples, or else the smallest cases.
fn cases_to_fit(all: &[Case]) -> Vec<&Case> {
    let mut cases = Vec::from_iter(all.iter().filter(|case| case.id.is_within(SAMPLES)));
    if cases.is_empty() {
        cases.extend(all);
        cases.sort_by_cached_key(|case| input_size(case));
        cases.truncate(FITTED_CASES);
    }
    cases
}

/// What the statement allows in an output, and the problem's comparison does not.
fn unheeded_output_rules(statement: &NamedStatement, problem: &Problem) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut add = |message: &str| findings.push(Code::StatementDisagrees.says(message));
    if let Some(tolerance) = statement.tolerance_lacking_in(problem)? {
        add(&format!(
            "the statement allows an error of {tolerance:e}, but numbers are compared exactly"
        ));
    }
    if statement.is_any_case_lacking_in(problem) {
        add("the statement allows letters in either case, but they are compared exactly");
    }
    if let Some(sentence) = statement.any_answer_lacking_in(problem) {
        add(&format!(
            "the statement says \"{sentence}\", but there is no checker program"
        ));
    }
    Ok(findings)
}

enum Agreement {
    Agrees,
    /// No input could be made that shows this bound to hold or not.
    Unknown(String),
    Differs(String),
}

/// What validation says of the inputs in which a field has some value.
enum Ruling {
    NoInput,
    Accepted,
    Refused(String),
}

struct BoundProber<'a> {
    context: &'a CheckContext<'a>,
    validation: &'a Validation<'a>,
    guess: &'a Guess,
    samples: &'a [Vec<u8>],
    case: &'a Case,
}

impl BoundProber<'_> {
    fn compare(&self, worker: &mut Worker, bound: &Assumption, value: i128) -> Result<Agreement> {
        let (name, sign, outwards) = match bound {
            Assumption::LowerBound(name) => (name, "≥", -1),
            Assumption::UpperBound(name)
            | Assumption::Rule(name, _)
            | Assumption::Comparison(name) => (name, "≤", 1),
        };
        let label = self.guess.format.label_of(name);
        let stated = format!("{label} {sign} {}", brief(value));
        let differs = |how: String| {
            Ok(Agreement::Differs(format!(
                "the statement says {stated}, but {label} = {how}"
            )))
        };
        // An input may be refused for some other rule, and the format's own bound then still tells.
        let format = self.validation.format.as_ref();
        let [least, most] = format.map_or([None; 2], |it| it.constant_range_of(name));
        let own = if outwards > 0 { most } else { least };
        let by_format_alone = || {
            Ok(match own {
                Some(own) if own == value => Agreement::Agrees,
                Some(own) => Agreement::Differs(format!(
                    "the statement says {stated}, but the format has {}",
                    brief(own)
                )),
                None => Agreement::Unknown(stated.clone()),
            })
        };
        let beyond = self.ruling(worker, bound, value + outwards)?;
        if let Ruling::Accepted = beyond {
            // The format cannot accept that value, so the guess has given the name to another field.
            if own.is_some_and(|own| (own - value) * outwards <= 0) {
                return by_format_alone();
            }
            return differs(format!("{} passes validation", value + outwards));
        }
        match (self.ruling(worker, bound, value)?, beyond) {
            (Ruling::Accepted, Ruling::Refused(_)) => Ok(Agreement::Agrees),
            (Ruling::Refused(complaint), _) if blames_other_field(&complaint, name) => {
                by_format_alone()
            }
            (Ruling::Refused(_), Ruling::Refused(_))
                if self.has_valid_case_at(worker, bound, value)? =>
            {
                Ok(Agreement::Agrees)
            }
            (Ruling::Refused(complaint), _) => {
                // The input may break some other promise, which a nearer value would then do too.
                for nearer in nearer_values(value, outwards) {
                    if let Ruling::Accepted = self.ruling(worker, bound, nearer)? {
                        return differs(format!("{} is refused: {complaint}", brief(value)));
                    }
                }
                by_format_alone()
            }
            _ => by_format_alone(),
        }
    }

    fn has_valid_case_at(
        &self,
        worker: &mut Worker,
        bound: &Assumption,
        value: i128,
    ) -> Result<bool> {
        let raw = self.context.problem.is_raw();
        for case in self.context.cases {
            let input = stored_start(&case.input, raw, MAX_CASE_BYTES)?;
            if self.guess.is_at(bound, value, &input)
                && self.validation.complaint(worker, case, raw)?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ruling(&self, worker: &mut Worker, bound: &Assumption, value: i128) -> Result<Ruling> {
        let session = self.context.session;
        let mut ruling = Ruling::NoInput;
        for input in self
            .guess
            .inputs_with(bound, value, self.samples, &|| session.is_cancelled())
        {
            let file = session.scratch.write(input.as_slice())?;
            let case = Case {
                input: file.path.clone(),
                ..self.case.clone()
            };
            match self.validation.complaint(worker, &case, RAW)? {
                None => return Ok(Ruling::Accepted),
                Some(complaint) => ruling = Ruling::Refused(complaint),
            }
        }
        Ok(ruling)
    }
}

/// Whether the format has refused an input for the bound of another field than `name`.
fn blames_other_field(complaint: &str, name: &str) -> bool {
    let is_about_bound = ["above its upper bound", "below its lower bound"]
        .iter()
        .any(|it| complaint.contains(it));
    let field = complaint
        .split('`')
        .nth(1)
        .and_then(|it| it.split('[').next());
    is_about_bound
        && field
            .is_some_and(|field| !words(&name.to_lowercase()).any(|it| it == field.to_lowercase()))
}

/// Values within the bound, nearest first. `outwards` is 1 for an upper bound, and -1 for a lower.
fn nearer_values(bound: i128, outwards: i128) -> Vec<i128> {
    let magnitudes = Vec::from_iter(round_numbers().take_while(|it| *it < bound.abs()));
    let mut values = Vec::from_iter(magnitudes.iter().rev().map(|it| it * bound.signum()));
    values.retain(|value| (bound - value).signum() == outwards);
    values.truncate(NEARER_VALUES);
    if bound.abs() < 10 {
        values.extend([bound - outwards, bound - 2 * outwards]);
    }
    values
}
