//! What `run` and `merge` do about the records of a heuristic problem, once its cases have run.

use std::collections::BTreeMap;

use crate::compare::Progress;
use crate::report::{self, Terminal};
use judge_base::model::RunResult;
use judge_engine::Records;

/// Shows where each new run stands, and removes the oldest outputs. The runs are on disk already, so
/// a fault here only gives a warning.
pub fn conclude(result: &RunResult, terminal: &mut Terminal) {
    let mut numbers_by_home: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for run in result
        .solutions()
        .filter_map(|solution| solution.run.as_ref())
    {
        if let Some(home) = &run.home {
            numbers_by_home
                .entry(home.clone())
                .or_default()
                .push(run.number);
        }
    }
    for (home, numbers) in numbers_by_home {
        let records = Records { home };
        let (all, mut faults) = records
            .read()
            .unwrap_or_else(|fault| (Vec::new(), vec![fault]));
        faults.extend(records.trim_outputs().err());
        faults.iter().for_each(report::print_warning);
        for run in all.iter().filter(|run| numbers.contains(&run.number)) {
            terminal.show_progress(&Progress::of(run, &all));
        }
    }
}
