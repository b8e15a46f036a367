//! The one call that judges programs against cases under a stopping rule.
//!
//! The builds and runs of all assignments share one queue, and results come out in a fixed order.

mod assignment;
mod collector;
mod job;
mod pipeline;
mod plan;
mod prepared;
mod result_cache;
mod scheduler;
mod solution_run;
mod stopping;
#[cfg(test)]
mod tests;
mod time_limit;

pub use assignment::{Assignment, Cases, Judgement, Listener, Settings, Silent, Surprise};
pub use stopping::{Extent, StoppingRule};

use super::session::Session;
use super::worker::Worker;
use collector::Collector;
use pipeline::Pipeline;
use plan::Progress;

pub fn judge(
    session: &Session,
    assignments: &[Assignment],
    settings: &Settings,
    listener: &mut dyn Listener,
) -> Judgement {
    let (plans, steps) = plan::make(assignments, &settings.stopping);
    let progress = Progress::new(session, &plans);
    let pipeline = Pipeline::new(session, settings, &plans, &steps, &progress);
    let (sender, finished) = std::sync::mpsc::channel();
    let work = |worker: &mut Worker| pipeline.work(worker, &sender);
    let collect = || Collector::new(&progress, settings, &finished, listener).collect(&plans);
    let most_workers = steps.len().max(progress.total_cases as usize);
    session
        .on_workers(most_workers, work, collect)
        .unwrap_or_else(|error| Judgement {
            problems: Vec::new(),
            errors: vec![error],
            warnings: Vec::new(),
            complete: true,
        })
}
