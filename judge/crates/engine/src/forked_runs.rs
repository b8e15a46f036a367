//! Runs a Python program on many small inputs quickly, by forking one started interpreter.
//!
//! A fork differs a little from a real start. So a search may use these outputs to pass over an
//! input, but every verdict comes from an ordinary run. The *forker* is `forked_runs.py`.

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

const FORKER: &str = include_str!("forked_runs.py");
/// Beyond these two bounds, starting the interpreter is only a small part of a run.
const LONGEST_INPUT: usize = 32 * 1024;
const LONGEST_RUN: Duration = Duration::from_millis(300);

/// Whether a program's runs are kept apart from each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fork {
    /// Each input has a fork of its own. A program under test needs that, since state that an
    /// earlier run left, such as a raised recursion limit, could hide its bug.
    Fresh,
    /// One fork runs many inputs, which is several times as quick. That suits a reference: if
    /// left-over state changes its answer, the outputs differ and both programs are run properly.
    /// The forker does not share where the changed answer could be that of a wrong solution.
    Shared,
}

impl Fork {
    fn name(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Shared => "shared",
        }
    }
}

/// What one fork printed, or `None` if it failed or took too long.
type ForkOutput = Option<Vec<u8>>;

/// A batch of inputs. Asking for one output runs the program on that input and on the later ones.
pub struct ForkedRuns<'a> {
    jury: &'a Jury<'a>,
    inputs: Vec<Vec<u8>>,
    time_limit: Duration,
    cancelled: Cancelled<'a>,
    /// By the program's key, the kind of fork and the input's position.
    outputs: HashMap<(Key, Fork, usize), ForkOutput>,
}

impl Jury<'_> {
    /// Whether forked runs of `program` can stand in for its runs on cases with these rules.
    pub fn can_fork(&self, program: &Built, rules: &CaseRules) -> bool {
        let uses_streams = self.is_single_run() && self.problem.task().files() == (None, None);
        // Windows cannot fork.
        SYSTEM != System::Windows
            && program.is_python_script()
            && uses_streams
            && rules.args.is_empty()
            && rules.files.is_none()
    }
}

impl<'a> ForkedRuns<'a> {
    /// Inputs that are too long are left out of the batch.
    pub fn new<'i>(
        jury: &'a Jury<'a>,
        inputs: impl Iterator<Item = &'i [u8]>,
        time_limit: Duration,
        cancelled: Cancelled<'a>,
    ) -> Self {
        let short = inputs.filter(|input| input.len() <= LONGEST_INPUT);
        Self {
            jury,
            inputs: short.map(Vec::from).collect(),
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

    /// What the program prints for an input of the batch, if it succeeds quickly.
    pub fn output(
        &mut self,
        worker: &mut Worker,
        program: &Built,
        fork: Fork,
        input: &[u8],
    ) -> Result<ForkOutput> {
        let Some(position) = self.inputs.iter().position(|known| known == input) else {
            return Ok(None);
        };
        if !self.outputs.contains_key(&(program.key, fork, position)) {
            let later = &self.inputs[position..];
            let mut outputs = self.run(worker, program, fork, later)?;
            // If the forker itself failed, trying again for each input would only cost time.
            if outputs.is_empty() {
                outputs.resize(later.len(), None);
            }
            for (position, output) in (position..).zip(outputs) {
                self.outputs.insert((program.key, fork, position), output);
            }
        }
        // An output may be empty only because a fork skips the interpreter's teardown.
        let output = self.outputs[&(program.key, fork, position)].clone();
        Ok(output.filter(|output| !output.is_empty()))
    }

    /// The outputs for as many of `inputs` as the forker gets to in twice the time of one run.
    fn run(
        &self,
        worker: &mut Worker,
        program: &Built,
        fork: Fork,
        inputs: &[Vec<u8>],
    ) -> Result<Vec<ForkOutput>> {
        let session = self.jury.session;
        let mut framed = Vec::new();
        for input in inputs {
            framed.extend(format!("{}\n", input.len()).bytes());
            framed.extend(input);
        }
        let stdin = session.scratch.input(framed.as_slice())?;
        let time_each = LONGEST_RUN.min(self.time_limit / 2);
        let time = time_each * 3 + Duration::from_secs(1);
        let limits = BuiltSolution::new(self.jury.problem, program, time).limits;

        let _shared = session.share_machine();
        let folder = &mut worker.solution_folder;
        folder.reset()?;
        let args = vec![
            time_each.as_secs_f64().to_string().into(),
            fork.name().into(),
        ];
        let mut request = session.request(program, args, limits, &folder.path);
        request.limits.wall = limits.cpu;
        request.preloaded = folder.add_working_files(program, &[])?;
        // `python SCRIPT ARGS` becomes `python -c FORKER SCRIPT ARGS`.
        let script = request.argv.len() - 3;
        let forker = ["-c".into(), FORKER.into()];
        request.argv.splice(script..script, forker);
        let (run, replies) = worker.run(&request, Some(&stdin), None, self.cancelled)?;
        // Nothing tells which fork used too much memory, so none of them can be trusted.
        if run.outcome.peak_memory > limits.memory {
            return Ok(Vec::new());
        }
        Ok(parse_replies(BufReader::new(replies.reader())))
    }
}

/// Reads the forker's replies, up to the first that is cut short.
fn parse_replies(mut replies: impl BufRead) -> Vec<ForkOutput> {
    let next_reply = || {
        let mut line = String::new();
        replies.read_line(&mut line).ok()?;
        // Each reply is its length on a line, then its bytes. A fork that failed has the length -1.
        if line == "-1\n" {
            return Some(None);
        }
        let length: u64 = line.strip_suffix('\n')?.parse().ok()?;
        let mut output = Vec::new();
        let read = (&mut replies).take(length).read_to_end(&mut output).ok()?;
        (read as u64 == length).then_some(Some(output))
    };
    std::iter::from_fn(next_reply).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_end_at_the_first_that_is_cut_short() {
        let replies = parse_replies(&b"2\n3\n-1\n0\n5\nab"[..]);
        assert_eq!(replies, [Some(b"3\n".to_vec()), None, Some(Vec::new())]);
    }
}
