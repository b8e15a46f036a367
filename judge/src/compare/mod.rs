//! `judge compare`: ranks the recorded runs of a heuristic problem on the inputs that they share.
//!
//! Start at [`Comparison::of`]. `choose` says which runs are meant, `statistics` has the arithmetic,
//! `split` divides the inputs by a parameter, and `summary` gives the figures that end `judge run`.

pub mod choose;
mod notes;
mod split;
mod statistics;
mod summary;

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;

pub use split::Split;
pub use statistics::{Change, Conclusion};
pub use summary::RunSummary;

use judge_base::model::text::natural_order;
use judge_base::model::{CaseResult, Error, Objective, Result, Verdict};
use judge_engine::StoredRun;
use notes::{differences, omissions};
use statistics::{best, gain, mean, rank_scores, relative};

const COMPARISON_VERSION: u32 = 1;
const LOSSES_LISTED: usize = 5;

/// The result of `judge compare`.
#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    pub version: u32,
    pub objective: Objective,
    /// The inputs that all the runs have.
    pub inputs: Vec<SharedInput>,
    /// The best comes first.
    pub runs: Vec<RankedRun>,
    /// The first run that was named and the best of the others, or else that best and the latest run.
    pub pair: Option<Pair>,
    pub by: Option<Split>,
    /// What makes the runs less alike than they seem, or was left out.
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SharedInput {
    /// The case's id in the latest of the runs.
    pub id: String,
    pub hash: String,
    pub parameters: BTreeMap<String, f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct RankedRun {
    pub number: u64,
    pub label: String,
    pub source: String,
    pub env: BTreeMap<String, String>,
    pub started_ms: u64,
    /// The sum of the scores. A failed case adds nothing.
    pub sum: f64,
    /// The mean of the scores that there are.
    pub mean: Option<f64>,
    /// The mean relative score against the best of these runs, from 0 to 1.
    pub relative: f64,
    /// The mean rank score among these runs, from 0 to 1.
    pub rank: f64,
    /// On how many inputs no other of these runs is better.
    pub bests: usize,
    pub failures: usize,
    /// The longest CPU time or time by the clock.
    pub max_time_ms: f64,
    /// How it differs from the first run of the table.
    pub against_first: Option<Change>,
    /// One for each input. It is null where the case failed.
    pub scores: Vec<Option<f64>>,
    pub verdicts: Vec<Verdict>,
}

#[derive(Serialize, JsonSchema)]
pub struct Pair {
    /// The runs' numbers.
    pub before: u64,
    pub after: u64,
    pub change: Change,
    /// The gain on each input.
    pub gains: Vec<f64>,
    /// The inputs that lost most, the worst first.
    pub lost: Vec<Loss>,
}

#[derive(Serialize, JsonSchema)]
pub struct Loss {
    /// An index into the inputs.
    pub input: usize,
    /// The shell command that runs the later run's source on it.
    pub command: String,
}

/// Which of the three scores orders the table.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Order {
    Absolute,
    Relative,
    Rank,
}

pub struct ComparisonRequest<'a> {
    /// The runs come in the order in which they were named, or else oldest first.
    pub runs: &'a [&'a StoredRun],
    /// Any recorded run may know the parameters of an input.
    pub all: &'a [StoredRun],
    /// The first of the runs is the one to beat.
    pub has_baseline: bool,
    pub objective: Objective,
    pub order: Order,
    /// Spells the command that runs a run's source on one of its cases.
    pub command: &'a dyn Fn(&StoredRun, &CaseResult) -> String,
}

fn hash_of(case: &CaseResult) -> &str {
    case.input.as_ref().map_or("", |input| &input.hash)
}

/// Of several cases with the same input, the one with the least id stands for all.
pub fn cases_by_hash(run: &StoredRun) -> HashMap<&str, &CaseResult> {
    let mut cases = Vec::from_iter(&run.cases);
    cases.sort_by(|a, b| b.id.cmp(&a.id));
    cases
        .into_iter()
        .map(|case| (hash_of(case), case))
        .collect()
}

fn is_shard(run: &StoredRun) -> bool {
    run.header
        .shard
        .as_ref()
        .is_some_and(|it| it.shard.count > 1)
}

pub fn is_cut_short(run: &StoredRun) -> bool {
    run.cases.len() < run.header.case_count
}

fn is_whole(run: &StoredRun) -> bool {
    !is_shard(run) && !run.header.is_excerpt && !is_cut_short(run)
}

fn change_between(runs: [&StoredRun; 2], gains: &[f64]) -> Change {
    let mut change = Change::of(gains);
    if runs.into_iter().any(is_cut_short) {
        change.conclusion = Conclusion::CutShort;
    }
    change
}

impl Comparison {
    pub fn of(request: &ComparisonRequest) -> Result<Self> {
        let ComparisonRequest {
            runs, objective, ..
        } = *request;
        let cases = Vec::from_iter(runs.iter().map(|run| cases_by_hash(run)));
        let latest = (0..runs.len()).max_by_key(|index| runs[*index].number);
        let latest = latest.ok_or_else(|| Error::new("there is no run to compare"))?;
        let mut shared = Vec::from_iter(cases[latest].values().copied());
        shared.retain(|case| cases.iter().all(|own| own.contains_key(hash_of(case))));
        shared.sort_by(|a, b| natural_order(&a.id, &b.id));
        if shared.is_empty() {
            return Err(Error::new("these runs have no input in common")
                .remedy("run them on the same seeds"));
        }
        let row =
            |own: &HashMap<_, _>| Vec::from_iter(shared.iter().map(|case| own[hash_of(case)]));
        let rows = Vec::from_iter(cases.iter().map(row));
        let mut ranked = rank(objective, runs, &rows);
        let places = best_first(&ranked, request);
        let gains = |before: usize, after: usize| {
            let pairs = rows[before].iter().zip(&rows[after]);
            Vec::from_iter(pairs.map(|(one, two)| gain(objective, one.score, two.score)))
        };
        let first = places[0];
        for &other in &places[1..] {
            let change = change_between([runs[first], runs[other]], &gains(first, other));
            ranked[other].against_first = Some(change);
        }
        let best_but = |one: usize| places.iter().copied().find(|other| *other != one);
        let pair = if request.has_baseline {
            best_but(0).map(|best| (0, best))
        } else {
            best_but(latest).map(|best| (best, latest))
        };
        let pair = pair.map(|(before, after)| {
            let command = |input: usize| (request.command)(runs[after], rows[after][input]);
            Pair::of([runs[before], runs[after]], gains(before, after), command)
        });
        ranked
            .sort_by_cached_key(|run| places.iter().position(|it| runs[*it].number == run.number));
        let most = cases.iter().map(HashMap::len).max().unwrap_or(0);
        Ok(Self {
            version: COMPARISON_VERSION,
            objective,
            inputs: shared_inputs(&shared, request.all),
            runs: ranked,
            pair,
            by: None,
            notes: [differences(runs), omissions(runs, shared.len(), most)].concat(),
        })
    }

    pub fn run(&self, number: u64) -> &RankedRun {
        let found = self.runs.iter().find(|run| run.number == number);
        found.expect("a pair is of the comparison's runs")
    }

    /// The best score on each input.
    fn bests(&self) -> Vec<Option<f64>> {
        let scores_on = |input: usize| self.runs.iter().map(move |run| run.scores[input]);
        let inputs = 0..self.inputs.len();
        Vec::from_iter(inputs.map(|input| best(self.objective, scores_on(input))))
    }
}

impl Pair {
    /// `command` spells the command that runs the later run's source on an input.
    fn of(runs: [&StoredRun; 2], gains: Vec<f64>, command: impl Fn(usize) -> String) -> Self {
        let mut lost = Vec::from_iter((0..gains.len()).filter(|input| gains[*input] < 0.0));
        lost.sort_by(|a, b| gains[*a].total_cmp(&gains[*b]));
        let loss = |input| Loss {
            input,
            command: command(input),
        };
        Self {
            before: runs[0].number,
            after: runs[1].number,
            change: change_between(runs, &gains),
            lost: lost.into_iter().take(LOSSES_LISTED).map(loss).collect(),
            gains,
        }
    }
}

/// The indices of the runs, in the order of the table.
fn best_first(ranked: &[RankedRun], request: &ComparisonRequest) -> Vec<usize> {
    let is_less_better = request.objective == Objective::Lowest;
    let key = |run: &RankedRun| match request.order {
        // A failure would make the sum look better, so the number of failures decides first.
        Order::Absolute if is_less_better => (-(run.failures as f64), -run.sum),
        Order::Absolute => (0.0, run.sum),
        Order::Relative => (0.0, run.relative),
        Order::Rank => (0.0, run.rank),
    };
    let mut places = Vec::from_iter(0..ranked.len());
    places.sort_by(|a, b| {
        let (a, b) = (key(&ranked[*a]), key(&ranked[*b]));
        b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))
    });
    places
}

/// An input's parameters come from the last of `all` runs that had it, since the problem may have
/// gained a format after the earlier ones.
fn shared_inputs(cases: &[&CaseResult], all: &[StoredRun]) -> Vec<SharedInput> {
    let every_case = all.iter().flat_map(|run| &run.cases);
    let known = every_case.filter_map(|case| case.input.as_ref());
    let by_hash: HashMap<_, _> = known.map(|it| (&*it.hash, &it.parameters)).collect();
    let input = |case: &&CaseResult| {
        let parameters = by_hash.get(hash_of(case)).copied();
        SharedInput {
            id: case.id.clone(),
            hash: hash_of(case).to_owned(),
            parameters: parameters.cloned().unwrap_or_default(),
        }
    };
    cases.iter().map(input).collect()
}

/// `rows` has each run's results on the shared inputs.
fn rank(objective: Objective, runs: &[&StoredRun], rows: &[Vec<&CaseResult>]) -> Vec<RankedRun> {
    let blank = |(run, row): (&&StoredRun, &Vec<&CaseResult>)| {
        let scores = || row.iter().map(|case| case.score);
        RankedRun {
            number: run.number,
            label: run.header.label.clone(),
            source: run.header.source.clone(),
            env: run.header.env.clone(),
            started_ms: run.header.started_ms,
            sum: scores().flatten().sum::<f64>() + 0.0,
            mean: mean(scores().flatten()),
            relative: 0.0,
            rank: 0.0,
            bests: 0,
            failures: scores().filter(Option::is_none).count(),
            max_time_ms: row
                .iter()
                .flat_map(|case| [case.cpu_ms, case.wall_ms])
                .flatten()
                .fold(0.0, f64::max),
            against_first: None,
            scores: scores().collect(),
            verdicts: row.iter().map(|case| case.verdict).collect(),
        }
    };
    let mut ranked = Vec::from_iter(runs.iter().zip(rows).map(blank));
    let inputs = rows[0].len();
    for input in 0..inputs {
        let scores = Vec::from_iter(rows.iter().map(|row| row[input].score));
        let best = best(objective, scores.iter().copied());
        for (run, rank) in ranked.iter_mut().zip(rank_scores(objective, &scores)) {
            run.relative += relative(objective, run.scores[input], best);
            run.rank += rank;
            run.bests += usize::from(best.is_some() && run.scores[input] == best);
        }
    }
    for run in &mut ranked {
        (run.relative, run.rank) = (run.relative / inputs as f64, run.rank / inputs as f64);
    }
    ranked
}
