//! Taking one solution through all steps of `judge mutate`, from its mutants to its holes.
//!
//! A *mutant* is a copy with one mistake, and a *survivor* is one that passes the stored cases.
//! A *hole* is a survivor that fails on some other input. The *cover* holds those inputs.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::time::{Duration, Instant};

use judge_base::model::text::count;
use judge_base::model::units::millis;
use judge_base::model::{
    CaseResult, ClosingInput, Error, MutantStatus, MutatedSolution, Problem, Program, Result, Role,
    Solution, Subtask, Verdict,
};
use judge_base::read;
use judge_compile::{BuildError, BuildStyle, Built};
use judge_engine::generate::ReadyCases;
use judge_engine::{Pool, Session, Worker};
use judge_input::{NOT_UNDERSTOOD, Unread};
use judge_source::Syntax;

use super::baseline::Baseline;
use super::cover::{Cover, Survivor};
use super::larger_inputs::larger_inputs;
use super::mutants::{SourceMutant, mutants_of};
use super::time_budget::TimeBudget;
use crate::search::batches::{Budget, Strictness, find_failures};
use crate::search::inputs::Inputs;
use crate::search::large::{Bounds, search_large};
use crate::search::literals::{MAX_SOURCE_BYTES, dictionary};
use crate::search::oracle::{Counterexample, LimitPolicy, Oracle};
use crate::search::{Search, ShowProgress};

/// Listing gets this long even if no time is left, so that the report can count the mutants.
const MIN_LISTING_TIME: Duration = Duration::from_secs(1);

/// One right solution to mutate.
pub struct MutateJob<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub subtask: Option<&'a Subtask>,
    /// The name under which the caller will store the inputs. Only then are larger ones sought.
    pub save_as: Option<&'a str>,
}

impl MutateJob<'_> {
    /// If the time runs out or the user interrupts, this returns what has been found until then.
    pub fn run(
        &self,
        session: &Session,
        time: TimeBudget,
        progress: ShowProgress,
    ) -> Result<MutatedSolution> {
        let started = Instant::now();
        let path = &self.solution.program.path;
        // Compilers end a line at a lone CR too.
        let source = read::read_text(path, MAX_SOURCE_BYTES)?.replace('\r', "\n");
        let is_too_late = || time.has_run_out() && started.elapsed() > MIN_LISTING_TIME;
        let should_stop = || session.is_cancelled() || is_too_late();
        let list = |syntax| mutants_of(&source, syntax, &should_stop);
        let mutants = Syntax::of(path).map_or(Vec::new(), list);
        if session.is_cancelled() {
            return Err(Error::new("interrupted"));
        }
        if is_too_late() {
            let cause = "the time ran out while its mutants were being listed";
            return Err(Error::at(path, cause).remedy("raise --time"));
        }
        if mutants.is_empty() {
            return Err(Error::at(path, "no mistake can be made in this file")
                .remedy("name the file that holds the logic, with --solution"));
        }
        let mut run = MutateRun {
            job: self,
            session,
            time,
            source,
            mutants,
            cover: Cover::default(),
            report: MutatedSolution {
                problem: self.problem.id().to_string(),
                solution: self.solution.id.to_string(),
                cases: self.problem.cases().len(),
                ..MutatedSolution::default()
            },
        };
        time.enforce(session, || {
            let result = run.take_all_steps(progress);
            // After a cancellation, an error only says that some build or run was cut short.
            if session.is_cancelled() {
                Ok(())
            } else {
                result
            }
        })?;
        let mut report = run.into_report();
        report.wall_ms = millis(started.elapsed());
        Ok(report)
    }
}

/// The state of a job. It makes a true report at whichever step the work is cut short.
struct MutateRun<'a> {
    job: &'a MutateJob<'a>,
    session: &'a Session,
    time: TimeBudget,
    source: String,
    mutants: Vec<SourceMutant>,
    cover: Cover,
    report: MutatedSolution,
}

/// How a mutant did on the stored cases.
enum MutantResult {
    NotCompiled,
    Killed(CaseResult),
    Survived(Box<Built>),
}

impl MutateRun<'_> {
    fn take_all_steps(&mut self, progress: ShowProgress) -> Result<()> {
        let (session, problem, subtask) = (self.session, self.job.problem, self.job.subtask);
        let original = &self.job.solution.program;
        progress("judging the original");
        let pool = &Pool::new(session)?;
        let mut oracle = Oracle::new(session, problem, Some(original))?;
        let ready = ReadyCases::of(&oracle.jury)?;
        let mut inputs = Inputs::of_problem(session, problem, subtask)?;
        let mut cases = ready.all();
        if let Some(subtask) = subtask {
            cases = inputs.restrict_to(problem, subtask, cases)?;
        }
        self.report.cases = cases.len();
        let baseline = Baseline::measure(pool, &oracle, original, cases.clone())?;
        oracle.time_limit = baseline.time_limit;
        oracle.limit_policy = LimitPolicy::WithMargin;
        inputs.learn_from(problem, &cases, None, dictionary([original]))?;
        oracle.promises = inputs.promises();
        oracle.passes_over_doubtful = true;
        self.refuse_doubtful(&inputs)?;
        let mut search = Search {
            pool,
            inputs,
            oracle,
            progress,
        };

        // Under a deadline, `judge_mutants` may stop early so that the search gets its time. If
        // time is left after that search, the loop goes on with the next mutants.
        let mut untried = 0..self.time.mutants_to_try(self.mutants.len());
        while !untried.is_empty() && !session.is_cancelled() {
            let started = Instant::now();
            let survivors = self.judge_mutants(&search, &baseline, &mut untried)?;
            self.report.judging_ms += millis(started.elapsed());
            if !survivors.is_empty() {
                self.find_holes(&mut search, survivors)?;
            }
        }
        if self.job.save_as.is_some() {
            let larger = larger_inputs(&mut search, &self.cover, self.time.for_larger_inputs())?;
            self.report.larger_inputs = larger.iter().map(|text| ClosingInput::of(text)).collect();
        }
        self.add_final_notes(&mut search.inputs);
        Ok(())
    }

    /// A mutant may be right on every input that keeps a promise which the format lacks. And an input
    /// that may be invalid must not be stored.
    fn refuse_doubtful(&self, inputs: &Inputs) -> Result<()> {
        let unread = inputs.unread();
        if let Some(doubt) = inputs.doubt()
            && (self.job.save_as.is_some() || !unread.is_empty())
        {
            let mut message = doubt.to_owned();
            for Unread { sentence, .. } in unread {
                message += &format!("\n{NOT_UNDERSTOOD}{sentence}");
            }
            return Err(Error::at(&self.job.problem.origin().path, message));
        }
        Ok(())
    }

    /// Judges mutants from the start of `untried`, for up to half of the time that is left, and
    /// takes them out of that range. Returns the survivors among them.
    fn judge_mutants(
        &mut self,
        search: &Search,
        baseline: &Baseline,
        untried: &mut Range<usize>,
    ) -> Result<Vec<Survivor>> {
        let time = self.time.share(2);
        let Range { start, end } = *untried;
        let results = search.pool.map_until(end - start, |worker, offset| {
            (search.progress)(&format!("mutant {} of {end}", start + offset + 1));
            let mutant = &self.mutants[start + offset];
            let result = self.judge_mutant(worker, &search.oracle, baseline, mutant);
            if result.is_err() || time.has_run_out() {
                Break(result)
            } else {
                Continue(result)
            }
        });
        untried.start += results.len();

        let mut survivors = Vec::new();
        for (mutant, result) in (start..).zip(results) {
            let report = &mut self.mutants[mutant].report;
            report.status = match result? {
                MutantResult::NotCompiled => MutantStatus::NotCompiled,
                MutantResult::Killed(failure) => {
                    report.verdict = Some(failure.verdict);
                    report.case = Some(failure.id);
                    MutantStatus::Killed
                }
                MutantResult::Survived(built) => {
                    let built = *built;
                    survivors.push(Survivor { mutant, built });
                    MutantStatus::Survived
                }
            };
        }
        Ok(survivors)
    }

    fn judge_mutant(
        &self,
        worker: &mut Worker,
        oracle: &Oracle,
        baseline: &Baseline,
        mutant: &SourceMutant,
    ) -> Result<MutantResult> {
        let program = Program {
            text: Some(mutant.apply_to(&self.source).into_bytes().into()),
            ..self.job.solution.program.clone()
        };
        let (session, languages) = (self.session, self.job.problem.languages());
        let is_cancelled = &|| session.is_cancelled();
        let style = BuildStyle::QuickToBuild;
        let built = match session.build(languages, &program, style, is_cancelled) {
            Ok(built) => built,
            Err(BuildError::Rejected(_)) => return Ok(MutantResult::NotCompiled),
            Err(failure) => return Err(failure.about(&program, Role::Mutant)),
        };
        Ok(match baseline.first_failure(worker, oracle, &built)? {
            Some(failure) => MutantResult::Killed(failure),
            None => MutantResult::Survived(Box::new(built)),
        })
    }

    /// Searches for inputs on which the survivors fail, and adds those to the cover.
    fn find_holes(&mut self, search: &mut Search, survivors: Vec<Survivor>) -> Result<()> {
        let budget = Budget {
            seed: 1,
            runs: self.time.max_inputs(),
            time: Some(self.time.for_searching()),
            strictness: Strictness::Lenient,
        };
        let suspects = Vec::from_iter(survivors.iter().map(|survivor| &survivor.built));
        let mut searched = find_failures(search, &suspects, &budget)?;
        self.report.inputs_tried += searched.valid_inputs.len() as u64;
        self.report.guessed_format = search.inputs.guessed_format();
        if searched.valid_inputs.is_empty() && !searched.is_exhausted() {
            // The time ran out. To call these mutants survivors would suggest that they are right.
            for survivor in survivors {
                self.mutants[survivor.mutant].report.status = MutantStatus::NotTried;
            }
            return Ok(());
        }
        if !self.session.is_cancelled() {
            searched.require_some_input()?;
        }
        let failures = searched.failures.drain(..);
        let mut failures = Vec::from_iter(failures.map(|failure| Some(failure?.counterexample)));
        self.try_large_inputs(search, &suspects, &mut failures)?;
        // What the search left untested matters only if some survivor never failed.
        if failures.iter().any(Option::is_none) {
            for caveat in searched.caveats(&search.inputs) {
                if !self.report.notes.contains(&caveat) {
                    self.report.notes.push(caveat);
                }
            }
        }
        let failures = survivors
            .into_iter()
            .zip(failures)
            .filter_map(|(survivor, failure)| Some((survivor, failure?)));
        let time = self.time.for_shrinking();
        self.cover.extend(search, failures.collect(), time)
    }

    /// Tries the hard families on those suspects that have no failure yet.
    fn try_large_inputs(
        &mut self,
        search: &mut Search,
        suspects: &[&Built],
        failures: &mut [Option<Counterexample>],
    ) -> Result<()> {
        let budget = Budget {
            seed: 1,
            runs: None,
            time: Some(self.time.for_full_size()),
            strictness: Strictness::Lenient,
        };
        let open = Vec::from_iter((0..suspects.len()).filter(|at| failures[*at].is_none()));
        if open.is_empty() {
            return Ok(());
        }
        search.finish_calibration(&budget);
        let suspects = Vec::from_iter(open.iter().map(|at| suspects[*at]));
        let large = search_large(search, &suspects, Bounds::Known, &budget)?;
        self.report.inputs_tried += large.inputs.len() as u64;
        for (at, failure) in open.into_iter().zip(large.failures) {
            failures[at] = failure.map(|failure| failure.counterexample);
        }
        Ok(())
    }

    fn add_final_notes(&mut self, inputs: &mut Inputs) {
        let notes = &mut self.report.notes;
        let is_unjudged =
            |mutant: &&SourceMutant| mutant.report.verdict == Some(Verdict::JudgeError);
        let unjudged = self.mutants.iter().filter(is_unjudged).count();
        if unjudged > 0 {
            notes.push(format!(
                "the checker fails (JE) on the output of {}, counted as caught",
                count(unjudged, "mutant")
            ));
        }
        notes.append(&mut inputs.notes);
        if !self.cover.inputs.is_empty() {
            notes.extend(inputs.guess_warning("these inputs rest"));
        }
    }

    fn into_report(mut self) -> MutatedSolution {
        for (position, input) in self.cover.inputs.iter().enumerate() {
            for hole in &input.holes {
                let mutant = &mut self.mutants[hole.survivor.mutant].report;
                mutant.status = MutantStatus::Hole;
                mutant.verdict = Some(hole.verdict);
                mutant.input = Some(position);
            }
            self.report.inputs.push(ClosingInput::of(&input.text));
        }
        self.mutants.sort_by_key(SourceMutant::offset);
        self.report.mutants = Vec::from_iter(self.mutants.into_iter().map(|mutant| mutant.report));
        self.report
    }
}
