//! Quick runs of a Python program: forks of one started interpreter, in one confined run.
//!
//! A rehearsal can only show that an input is of no interest. Verdicts come from ordinary runs.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use super::case::{BuiltSolution, Jury};
use super::worker::Worker;
use judge_base::cache::Key;
use judge_base::model::{CaseRules, Result};
use judge_base::sys::{SYSTEM, System};
use judge_compile::Built;
use judge_exec::Cancelled;

const DRIVER: &str = include_str!("forked_runs.py");
/// Beyond these, starting the interpreter is a small part of a run.
const LONGEST_INPUT: usize = 32 * 1024;
const LONGEST_RUN: Duration = Duration::from_millis(300);

/// Inputs that programs will be given in order. A program's runs are made when the first is asked for.
pub struct ForkedRuns<'a> {
    jury: &'a Jury<'a>,
    inputs: Vec<Vec<u8>>,
    time_limit: Duration,
    cancelled: Cancelled<'a>,
    /// By program and position.
    outputs: HashMap<(Key, usize), Option<Vec<u8>>>,
}

impl Jury<'_> {
    pub fn can_fork(&self, program: &Built, rules: &CaseRules) -> bool {
        let task = self.problem.task();
        let uses_streams = task.interactor().is_none()
            && task.files() == (None, None)
            && self.problem.passes() == 1;
        // Windows cannot fork.
        SYSTEM != System::Windows
            && program.is_python_script()
            && uses_streams
            && rules.args.is_empty()
            && rules.files.is_none()
    }
}

impl<'a> ForkedRuns<'a> {
    pub fn new<'i>(
        jury: &'a Jury<'a>,
        inputs: impl Iterator<Item = &'i [u8]>,
        time_limit: Duration,
        cancelled: Cancelled<'a>,
    ) -> Self {
        let inputs = inputs
            .filter(|input| input.len() <= LONGEST_INPUT)
            .map(Vec::from)
            .collect();
        Self {
            jury,
            inputs,
            time_limit,
            cancelled,
            outputs: HashMap::new(),
        }
    }

    pub fn has(&self, input: &[u8]) -> bool {
        self.inputs.iter().any(|known| known == input)
    }

    pub fn covers(&self, program: &Built, rules: &CaseRules, input: &[u8]) -> bool {
        self.has(input) && self.jury.can_fork(program, rules)
    }

    /// What the program prints for an input, if it ends well and soon.
    pub fn output(
        &mut self,
        worker: &mut Worker,
        program: &Built,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let Some(position) = self.inputs.iter().position(|known| known == input) else {
            return Ok(None);
        };
        if !self.outputs.contains_key(&(program.key, position)) {
            let later = &self.inputs[position..];
            let mut outputs = self.run(worker, program, later)?;
            // Where the driver itself fails, asking again for each input would only cost time.
            if outputs.is_empty() {
                outputs.resize(later.len(), None);
            }
            self.outputs
                .extend((position..).map(|later| (program.key, later)).zip(outputs));
        }
        // An empty output may be one that only a real exit would have written.
        Ok(self
            .outputs
            .get(&(program.key, position))
            .cloned()
            .flatten()
            .filter(|output| !output.is_empty()))
    }

    /// The outputs for the first of these inputs: the driver stops after twice the time of a run.
    fn run(
        &self,
        worker: &mut Worker,
        program: &Built,
        inputs: &[Vec<u8>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let Jury {
            session, problem, ..
        } = self.jury;
        let mut requests = Vec::new();
        for input in inputs {
            requests.extend(format!("{}\n", input.len()).bytes());
            requests.extend(input);
        }
        let each = LONGEST_RUN.min(self.time_limit / 2);
        let limits = BuiltSolution::new(problem, program, each * 3 + Duration::from_secs(1)).limits;
        let _shared = session.share_machine();
        worker.solution_folder.reset()?;
        let seconds = vec![each.as_secs_f64().to_string().into()];
        let mut request = session.request(
            program,
            seconds,
            limits,
            limits.cpu,
            &worker.solution_folder.path,
        );
        request.preloaded = worker.solution_folder.furnish(program, &[])?;
        let script = request.argv.len() - 2;
        request
            .argv
            .splice(script..script, ["-c".into(), DRIVER.into()]);
        let requests = session.scratch.input(requests.as_slice())?;
        let (run, replies) = worker.run(&request, Some(&requests), None, self.cancelled)?;
        // Nothing says which of the runs took it.
        if run.outcome.peak_memory > limits.memory {
            return Ok(Vec::new());
        }
        let mut replies = BufReader::new(replies.reader());
        Ok(std::iter::from_fn(|| next_reply(&mut replies)).collect())
    }
}

fn next_reply(replies: &mut impl BufRead) -> Option<Option<Vec<u8>>> {
    let mut line = String::new();
    replies.read_line(&mut line).ok()?;
    let Ok(length) = u64::try_from(line.strip_suffix('\n')?.parse::<i64>().ok()?) else {
        return Some(None);
    };
    let mut output = Vec::new();
    let read = replies.take(length).read_to_end(&mut output).ok()?;
    (read as u64 == length).then_some(Some(output))
}
