//! What `run` and `merge` do about the records of a heuristic problem, once its cases have run.

use std::collections::BTreeMap;

use crate::compare::{Comparison, ComparisonRequest, Order, RunSummary};
use crate::report::{self, Terminal};
use judge_base::model::RunResult;
use judge_engine::Records;

/// Shows where each new run stands, and removes the oldest outputs. The runs are on disk already, so
/// a fault here only gives a warning.
pub fn conclude(result: &RunResult, terminal: &mut Terminal) {
    let mut numbers_by_home: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for solution in result.solutions() {
        if let Some(run) = &solution.run
            && let Some(home) = &run.home
        {
            let numbers = numbers_by_home.entry(home.clone()).or_default();
            numbers.push(run.number);
        }
    }
    for (home, numbers) in numbers_by_home {
        let records = Records { home };
        let (all, mut faults) = records
            .read()
            .unwrap_or_else(|fault| (Vec::new(), vec![fault]));
        faults.extend(records.trim_outputs().err());
        faults.iter().for_each(report::print_warning);
        let runs = Vec::from_iter(all.iter().filter(|run| numbers.contains(&run.number)));
        for run in &runs {
            terminal.show_summary(&RunSummary::of(run, &all));
        }
        if let [first, _, ..] = runs[..]
            && let Ok(comparison) = Comparison::of(&ComparisonRequest {
                runs: &runs,
                all: &all,
                has_baseline: false,
                objective: first.header.objective,
                order: Order::Relative,
                command: &|_, _| String::new(),
            })
        {
            terminal.show_ranking(&comparison);
        }
    }
}
