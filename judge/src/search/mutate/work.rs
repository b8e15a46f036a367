//! One solution's way from its mutants to its holes.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use super::clock::Clock;
use super::close::{self, Closer};
use super::kill::Baseline;
use super::mutants::{self, Edited};
use super::reinforce::larger_inputs;
use judge_base::model::Role;
use judge_base::read;

use crate::search::dictionary::{MAX_SOURCE_BYTES, dictionary};
use crate::search::{Budget, Inputs, Oracle, Search, ShowProgress};
use judge_base::model::text::count;
use judge_base::model::units::millis;
use judge_base::model::{
    CaseResult, ClosingInput, Error, MutantStatus, MutatedSolution, Problem, Program, Result,
    Solution, Subtask, Verdict,
};
use judge_compile::{BuildError, Built, Style};
use judge_engine::generate::{ReadyCases, Reference};
use judge_engine::{Jury, Pool, Session, Validation, Worker};
use judge_source::Syntax;

/// Without `--time`, no more mutants than this are tried, and no more inputs on the survivors.
const MOST_MUTANTS: usize = 400;

const MOST_INPUTS: u64 = 3000;

pub fn mutate(
    session: &Session,
    problem: &Problem,
    solution: &Solution,
    subtask: Option<&Subtask>,
    clock: Clock,
    is_saving: bool,
    progress: ShowProgress,
) -> Result<MutatedSolution> {
    let started = Instant::now();
    let path = &solution.program.path;
    // Compilers end a line at a lone CR too.
    let source = read::read_text(path, MAX_SOURCE_BYTES)?.replace('\r', "\n");
    let mut work = Work {
        program: &solution.program,
        subtask,
        mutants: Syntax::of(path)
            .map(|syntax| mutants::mutants(&source, syntax))
            .unwrap_or_default(),
        source,
        is_saving,
        closers: Vec::new(),
        found: MutatedSolution {
            problem: problem.id().to_string(),
            solution: solution.id.to_string(),
            cases: problem.cases().len(),
            ..MutatedSolution::default()
        },
    };
    if work.mutants.is_empty() {
        return Err(Error::at(path, "no mistake can be made in this file")
            .remedy("name the file that holds the logic, with --solution"));
    }
    clock.enforce(session, || {
        work.run(session, problem, clock, progress)
            .or_else(|error| {
                if session.is_cancelled() {
                    Ok(())
                } else {
                    Err(error)
                }
            })
    })?;
    let Work {
        mut mutants,
        closers,
        mut found,
        ..
    } = work;
    for (position, Closer { input, holes, .. }) in closers.into_iter().enumerate() {
        for (number, verdict) in holes {
            let mutant = &mut mutants[number].mutant;
            mutant.status = MutantStatus::Hole;
            mutant.verdict = Some(verdict);
            mutant.input = Some(position);
        }
        found.inputs.push(ClosingInput::of(&input));
    }
    mutants.sort_by_key(Edited::position);
    found.mutants = mutants.into_iter().map(|edited| edited.mutant).collect();
    found.wall_ms = millis(started.elapsed());
    Ok(found)
}

struct Work<'a> {
    program: &'a Program,
    subtask: Option<&'a Subtask>,
    source: String,
    is_saving: bool,
    mutants: Vec<Edited>,
    closers: Vec<Closer>,
    found: MutatedSolution,
}

enum Fate {
    NotCompiled,
    Killed(CaseResult),
    Survived(Box<Built>),
}

impl Work<'_> {
    fn run(
        &mut self,
        session: &Session,
        problem: &Problem,
        clock: Clock,
        progress: ShowProgress,
    ) -> Result<()> {
        progress("judging the original");
        let pool = &Pool::new(session)?;
        let limit = Reference::time_limit(session, problem);
        let mut oracle = Oracle::new(session, problem, Some(self.program), limit)?;
        let ready = ReadyCases::of(&oracle.jury)?;
        let mut inputs = Inputs::within(
            session,
            problem,
            Validation::new(session, problem)?,
            self.subtask,
        )?;
        let cases = match self.subtask {
            Some(subtask) => inputs.confine(problem, subtask, ready.all())?,
            None => ready.all(),
        };
        self.found.cases = cases.len();
        let baseline = Baseline::of(pool, &oracle, self.program, cases.clone())?;
        (oracle.time, oracle.needs_margin) = (baseline.time_limit, true);
        inputs.learn(&cases, dictionary([self.program]))?;
        let mut search = Search {
            pool,
            inputs,
            oracle,
            progress,
        };

        let end = self.mutants.len().min(if clock.is_set() {
            usize::MAX
        } else {
            MOST_MUTANTS
        });
        let (mut next, mut holes) = (0, Vec::new());
        // Half of the time goes to judging. What the search leaves of the rest goes to more mutants.
        while next < end && !session.is_cancelled() {
            let started = Instant::now();
            let (judged, survivors) = self.judge(&search, &baseline, next..end, clock.share(2))?;
            self.found.judging_ms += millis(started.elapsed());
            next += judged;
            self.explain(&mut search, &survivors, clock)?;
            let is_hole = |number: usize| {
                self.closers
                    .iter()
                    .flat_map(|closer| &closer.holes)
                    .any(|(hole, _)| *hole == number)
            };
            holes.extend(
                survivors
                    .into_iter()
                    .filter(|(number, _)| is_hole(*number))
                    .map(|(_, built)| built),
            );
        }
        if self.is_saving {
            let larger = larger_inputs(
                &mut search,
                &Vec::from_iter(&holes),
                &self.closers,
                clock.reinforcing_time(),
            )?;

            self.found.larger_inputs = larger.iter().map(|input| ClosingInput::of(input)).collect();
        }
        let unjudged = self
            .mutants
            .iter()
            .filter(|edited| edited.mutant.verdict == Some(Verdict::JudgeError))
            .count();
        if unjudged > 0 {
            self.found.notes.push(format!(
                "the checker fails (JE) on the output of {}, counted as caught",
                count(unjudged, "mutant")
            ));
        }
        self.found.notes.append(&mut search.inputs.notes);
        if !self.closers.is_empty() {
            self.found
                .notes
                .extend(search.inputs.doubt("these inputs rest"));
        }
        Ok(())
    }

    /// How many were judged before the clock ran out, and the survivors among them.
    fn judge(
        &mut self,
        search: &Search,
        baseline: &Baseline,
        numbers: std::ops::Range<usize>,
        clock: Clock,
    ) -> Result<(usize, Vec<(usize, Built)>)> {
        let fates = search.pool.until(numbers.len(), |worker, offset| {
            (search.progress)(&format!(
                "mutant {} of {}",
                numbers.start + offset + 1,
                numbers.end
            ));
            let fate = self.fate(
                worker,
                &search.oracle,
                baseline,
                &self.mutants[numbers.start + offset],
            );
            if fate.is_err() || clock.has_run_out() {
                Break(fate)
            } else {
                Continue(fate)
            }
        });
        let (judged, mut survivors) = (fates.len(), Vec::new());
        for (number, fate) in numbers.zip(fates) {
            let mutant = &mut self.mutants[number].mutant;
            mutant.status = match fate? {
                Fate::NotCompiled => MutantStatus::NotCompiled,
                Fate::Killed(result) => {
                    mutant.verdict = Some(result.verdict);
                    mutant.case = Some(result.id);
                    MutantStatus::Killed
                }
                Fate::Survived(built) => {
                    survivors.push((number, *built));
                    MutantStatus::Survived
                }
            };
        }
        Ok((judged, survivors))
    }

    fn fate(
        &self,
        worker: &mut Worker,
        oracle: &Oracle,
        baseline: &Baseline,
        edited: &Edited,
    ) -> Result<Fate> {
        let Jury {
            session, problem, ..
        } = oracle.jury;
        let program = Program {
            text: Some(edited.apply(&self.source).into_bytes().into()),
            ..self.program.clone()
        };
        match session.build(problem.languages(), &program, Style::QuickToBuild, &|| {
            session.is_cancelled()
        }) {
            Ok(built) => Ok(baseline
                .kill(worker, oracle, &built)?
                .map_or(Fate::Survived(Box::new(built)), Fate::Killed)),
            Err(BuildError::Rejected(_)) => Ok(Fate::NotCompiled),
            Err(failure) => Err(failure.about(&program, Role::Mutant)),
        }
    }

    /// Looks for the holes among the survivors.
    fn explain(
        &mut self,
        search: &mut Search,
        survivors: &[(usize, Built)],
        clock: Clock,
    ) -> Result<()> {
        if survivors.is_empty() {
            return Ok(());
        }
        let budget = Budget {
            seed: 1,
            runs: (!clock.is_set()).then_some(MOST_INPUTS),
            time: Some(clock.search_time()),
            is_forgiving: true,
        };
        let hunt = search.hunt(
            &Vec::from_iter(survivors.iter().map(|(_, built)| built)),
            &budget,
        )?;
        self.found.inputs_tried += hunt.tried;
        self.found.guessed_format = search.inputs.guessed_format();
        if hunt.tried == 0 && !hunt.has_run_dry {
            // Half a trial says nothing of them.
            for (number, _) in survivors {
                self.mutants[*number].mutant.status = MutantStatus::NotTried;
            }
            return Ok(());
        }
        for caveat in search.inputs.caveats(&hunt)? {
            if !self.found.notes.contains(&caveat) && hunt.finds.iter().any(Option::is_none) {
                self.found.notes.push(caveat);
            }
        }
        let holes = survivors
            .iter()
            .zip(hunt.finds)
            .filter_map(|((number, built), find)| Some((*number, built, find?.1)));
        close::close(
            search,
            holes.collect(),
            clock.shrink_deadline(),
            &mut self.closers,
        )
    }
}
