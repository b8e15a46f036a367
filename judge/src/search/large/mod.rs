//! The search among the largest inputs: for crashes, for overflows, and for the slowest input.
//!
//! A *pattern* is one way to fill the format, such as "sorted values". It can be made at any *scale*,
//! which is counted in halvings of the format's bounds, so 0 is the full size. The search has three
//! parts:
//!
//! 1. It climbs from the smallest scale to the full size with uniform values. That shows how far
//!    the reference can follow, and finds the largest scale at which runs are still cheap.
//! 2. It tries every hard family at that cheap scale.
//! 3. It runs the costliest patterns at the full size, and in between varies them at the cheap one.
//!
//! `probe` runs one pattern, `ranking` chooses the next ones, and `growth` says how time grows.
//! Unlike `batches`, this search is led by measured times, so two runs of it can differ.

mod growth;
mod probe;
mod ranking;
mod result;

pub use growth::Growth;
pub use result::{LargeResult, SlowestInput};

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use judge_base::model::units::millis;
use judge_base::model::{Result, Verdict};
use judge_compile::Built;
use judge_input::{Dimension, Family, Format, Pattern, Rng};

use super::Search;
use super::batches::{Budget, Strictness};
use super::inputs::Values;
use probe::{Measured, Probe, ProbeResult, Prober};
use ranking::Ranking;

/// Each step of the climb makes the sizes four times as large.
const HALVINGS_PER_STEP: u32 = 2;
const GROWTH_PER_STEP: u32 = 1 << HALVINGS_PER_STEP;
/// A run is cheap if it takes at most this much longer than the smallest. Making its input counts.
const CHEAP_MS: f64 = 30.0;
/// A cheap input is also at most this long, or a pattern that is hard for a suspect would time out.
const CHEAP_BYTES: usize = 160 << 10;
/// Below a sixteenth of the full size, even quadratic time is lost in the noise of a run. So that
/// scale counts as cheap up to a longer time.
const MEASURABLE_HALVINGS: u32 = 4;
const MEASURABLE_SCALE_MS: f64 = 130.0;
/// Where the limits are unknown, the climb ends at inputs this long, or at this share of the time
/// limit. That is enough to see how the time grows.
const ENOUGH_BYTES: usize = 2 << 20;
const ENOUGH_OF_TIME_LIMIT: f64 = 0.08;
/// If the next step of the climb would take longer than this, the climb goes straight to the top.
const SLOW_MS: f64 = 1000.0;
const VARIATIONS_PER_WORKER: usize = 4;

/// Whether the format's bounds are the problem's.
#[derive(Clone, Copy, PartialEq)]
pub enum Bounds {
    Known,
    /// The bounds of this dimension have been widened, to see how far a program goes.
    Widened(Dimension),
}

/// Tries large inputs until every suspect has failed, the budget is spent, or nothing is left to try.
pub fn search_large(
    search: &Search,
    suspects: &[&Built],
    bounds: Bounds,
    budget: &Budget,
) -> Result<LargeResult> {
    let (Some(source), Some(format)) = (search.inputs.format_source(), search.inputs.format())
    else {
        return Ok(LargeResult::new(suspects.len()));
    };
    let dimension = match bounds {
        Bounds::Known => Dimension::Sizes,
        Bounds::Widened(dimension) => dimension,
    };
    let mut large = LargeSearch {
        search,
        suspects,
        format,
        dimension,
        bounds,
        budget,
        started: Instant::now(),
        time: budget.time,
        rng: Rng::new(budget.seed),
        answered_from: match source.schedule.values {
            Values::Large => Some(0),
            Values::Small => None,
        },
        is_on_last_run: false,
        result: LargeResult::new(suspects.len()),
    };
    large.run()?;
    Ok(large.result)
}

/// The time to expect at the next step of a climb that has taken these times.
fn next_time(times_ms: impl Iterator<Item = f64>) -> f64 {
    growth::next_time(&Vec::from_iter(times_ms), GROWTH_PER_STEP)
}

struct LargeSearch<'a> {
    search: &'a Search<'a>,
    suspects: &'a [&'a Built],
    format: &'a Format,
    dimension: Dimension,
    bounds: Bounds,
    budget: &'a Budget,
    started: Instant,
    /// The budget's time, or more while the families are timed.
    time: Option<Duration>,
    rng: Rng,
    /// The reference is asked for answers at this scale and all smaller ones, or at none.
    answered_from: Option<u32>,
    /// The time is up, and one input of the full size is still to be tried.
    is_on_last_run: bool,
    result: LargeResult,
}

impl LargeSearch<'_> {
    fn run(&mut self) -> Result<()> {
        let families = Family::all().filter(|family| family.suits(self.format));
        let patterns = families.map(|family| Pattern::of(family, self.format, self.rng.bits()));
        let patterns = Vec::from_iter(patterns);
        self.result.untried = patterns.iter().map(|pattern| pattern.family).collect();

        let smallest = self
            .format
            .halvings(self.dimension)
            .next_multiple_of(HALVINGS_PER_STEP);
        let climbed = self.climb(&patterns[0], smallest)?;
        self.note_growth(&climbed, &climbed);
        let Some(first) = climbed.first() else {
            return Ok(());
        };
        let is_cheap = |it: &&Measured| {
            let extra_ms = it.total_ms - first.total_ms;
            (extra_ms <= CHEAP_MS && it.bytes <= CHEAP_BYTES)
                || (self.is_thorough()
                    && it.halvings == MEASURABLE_HALVINGS
                    && extra_ms <= MEASURABLE_SCALE_MS)
        };
        let cheap = climbed.iter().rfind(is_cheap).unwrap_or(first);

        let mut ranking = Ranking::new(first.cpu_ms, cheap.halvings);
        ranking.add(patterns[0].clone(), cheap.cpu_ms);
        ranking.take_for_full_size(1);
        self.rank_families(&patterns[1..], &mut ranking)?;
        match self.bounds {
            Bounds::Known => self.scale_up_and_vary(&mut ranking, cheap.bytes),
            Bounds::Widened(_) => {
                // Only a pattern that stands out says more than the first climb did.
                if ranking.stands_out() {
                    // It climbs by the odd scales, at which it has not run yet.
                    let again = self.climb(ranking.costliest(), cheap.halvings + 1)?;
                    self.note_growth(&climbed, &again);
                }
                // The others may still crash or overflow.
                let top = climbed.last().map_or(0, |top| top.halvings);
                self.try_at(top, ranking.ordinary())?;
                Ok(())
            }
        }
    }

    /// Runs the pattern at ever larger scales, with the machine to itself. Returns those it passed.
    fn climb(&mut self, pattern: &Pattern, from: u32) -> Result<Vec<Measured>> {
        let mut climbed: Vec<Measured> = Vec::new();
        let mut next = Some(from);
        while let Some(mut halvings) = next {
            if climbed.last().is_some_and(|last| self.shows_enough(last)) {
                break;
            }
            // A slow program may use up the time on the way, and must still be run at the full size.
            self.is_on_last_run = self.is_thorough() && self.is_out_of_time();
            if self.is_on_last_run {
                halvings = 0;
            }
            if self.is_over() {
                break;
            }
            next = halvings.checked_sub(HALVINGS_PER_STEP);
            let Some((_, measured)) = self.try_at(halvings, vec![pattern.clone()])?.pop() else {
                continue;
            };
            climbed.push(measured);
            let is_slow = next_time(climbed.iter().map(|it| it.cpu_ms)) > SLOW_MS;
            if is_slow && self.bounds == Bounds::Known && next.is_some() {
                next = Some(0);
            }
            let steps = next.map_or(1, |next| (halvings - next) / HALVINGS_PER_STEP);
            if !self.can_reference_follow(&climbed, steps) {
                self.stop_answering_above(halvings);
            }
        }
        self.is_on_last_run = false;
        Ok(climbed)
    }

    /// Whether the reference is likely to answer in time, this many steps beyond the last run.
    fn can_reference_follow(&self, climbed: &[Measured], steps: u32) -> bool {
        let next_ms = next_time(climbed.iter().filter_map(|it| it.reference_ms));
        let likely_ms = next_ms * f64::from(GROWTH_PER_STEP).powi(steps as i32 - 1);
        likely_ms <= millis(self.search.oracle.large_input_time())
    }

    fn shows_enough(&self, last: &Measured) -> bool {
        let enough_ms = ENOUGH_OF_TIME_LIMIT * millis(self.search.oracle.time_limit);
        let startup_ms = self.result.least_cpu_ms.unwrap_or(0.0);
        self.bounds != Bounds::Known
            && (last.bytes > ENOUGH_BYTES || last.cpu_ms - startup_ms > enough_ms)
    }

    fn stop_answering_above(&mut self, halvings: u32) {
        self.answered_from = self.answered_from.map(|from| from.max(halvings));
    }

    /// `first_climb` starts at the smallest scale, and so shows the time that starting takes.
    fn note_growth(&mut self, first_climb: &[Measured], climbed: &[Measured]) {
        if let (Bounds::Widened(dimension), Some(first)) = (self.bounds, first_climb.first()) {
            let limit_ms = millis(self.search.oracle.time_limit);
            // Most programs take the same time for any values, which is not worth saying.
            if let Some(growth) = Growth::of(climbed, first.cpu_ms, dimension, limit_ms)
                && (growth.trend.is_some() || dimension == Dimension::Sizes)
            {
                self.result.growth = Some(growth);
            }
        }
    }

    /// A family that is never timed cannot stand out, so this goes on a while after the time is up.
    fn rank_families(&mut self, patterns: &[Pattern], ranking: &mut Ranking) -> Result<()> {
        if let Some(time) = self.time
            && self.is_thorough()
        {
            self.time = Some(time.max(self.started.elapsed() + time / 2));
        }
        let lacks_runs = self.runs_left() < patterns.len();
        self.rank(patterns.to_vec(), ranking)?;
        self.result.has_untimed_families = lacks_runs || self.is_out_of_time();
        self.time = self.budget.time;
        Ok(())
    }

    /// Whether finding nothing would be reported with a ✓, which makes some more time worthwhile.
    fn is_thorough(&self) -> bool {
        self.bounds == Bounds::Known && self.suspects.len() == 1
    }

    fn rank(&mut self, patterns: Vec<Pattern>, ranking: &mut Ranking) -> Result<()> {
        for (pattern, measured) in self.try_at(ranking.halvings, patterns)? {
            ranking.add(pattern, measured.cpu_ms);
        }
        Ok(())
    }

    fn scale_up_and_vary(&mut self, ranking: &mut Ranking, cheap_bytes: usize) -> Result<()> {
        let workers = self.search.pool.size();
        let (mut scaling_time, mut varying_time) = (Duration::ZERO, Duration::ZERO);
        // With several suspects, what is slow for one says nothing of the others. Without a time,
        // the search must be repeatable, and which variations it makes depends on measured times.
        let may_vary = self.suspects.len() == 1 && self.budget.time.is_some();
        while !self.is_over() {
            let started = Instant::now();
            let can_vary = may_vary && ranking.is_worth_varying(cheap_bytes);
            let is_due = ranking.stands_out()
                || !can_vary
                || scaling_time <= 3 * varying_time + self.time_before_varying();
            let chosen = if is_due {
                ranking.take_for_full_size(2 * workers)
            } else {
                Vec::new()
            };
            if !chosen.is_empty() {
                self.try_at(0, chosen)?;
                scaling_time += started.elapsed();
            } else if can_vary {
                let count = VARIATIONS_PER_WORKER * workers;
                let varied = ranking.variations(count, self.format, &mut self.rng);
                self.rank(varied, ranking)?;
                varying_time += started.elapsed();
            } else {
                break;
            }
        }
        // A slow pattern may have used up the time while small, and must still run at the full size.
        if may_vary && ranking.stands_out() {
            self.is_on_last_run = true;
            self.try_at(0, ranking.take_for_full_size(1))?;
        }
        Ok(())
    }

    /// For this long, the families run at the full size before anything is varied.
    fn time_before_varying(&self) -> Duration {
        self.budget.time.map_or(Duration::MAX / 8, |time| time / 3)
    }

    fn is_out_of_time(&self) -> bool {
        let is_late = self.time.is_some_and(|time| self.started.elapsed() > time);
        self.search.oracle.jury.session.is_cancelled() || (is_late && !self.is_on_last_run)
    }

    fn runs_left(&self) -> usize {
        let runs = self.budget.runs.unwrap_or(u64::MAX);
        runs.saturating_sub(self.result.inputs.len() as u64)
            .try_into()
            .unwrap_or(usize::MAX)
    }

    /// The suspects that have not failed. Beyond the known limits, a wrong answer still leaves open
    /// how the time grows.
    fn running_suspects(&self) -> Vec<usize> {
        let is_running = |suspect: &usize| match &self.result.failures[*suspect] {
            None => true,
            Some(failure) => {
                let verdict = failure.counterexample.result.verdict;
                self.bounds != Bounds::Known && verdict == Verdict::WrongAnswer
            }
        };
        (0..self.suspects.len()).filter(is_running).collect()
    }

    fn is_over(&self) -> bool {
        self.is_out_of_time()
            || self.runs_left() == 0
            || self.running_suspects().is_empty()
            || self.has_excused_timeout()
    }

    /// A timeout that a broken promise may explain is no failure, and more of them would add nothing.
    fn has_excused_timeout(&self) -> bool {
        let limit_ms = millis(self.search.oracle.time_limit);
        let slowest = self.result.slowest.as_ref();
        self.is_thorough() && slowest.is_some_and(|it| it.cpu_ms > limit_ms)
    }

    /// Runs the patterns in parallel, and returns those that gave a new valid input and a time.
    fn try_at(
        &mut self,
        halvings: u32,
        mut patterns: Vec<Pattern>,
    ) -> Result<Vec<(Pattern, Measured)>> {
        if self.is_over() {
            patterns.clear();
        }
        patterns.truncate(self.runs_left());
        let is_alone = patterns.len() == 1 || self.search.pool.size() == 1;
        let asks_reference = self.answered_from.is_some_and(|from| halvings >= from);
        let running = self.running_suspects();
        let prober = Prober {
            search: self.search,
            suspects: self.suspects,
            running: &running,
            format: &self.format.scaled(self.dimension, halvings),
            halvings,
            asks_reference,
            strictness: self.budget.strictness,
            seen: &self.result.hashes_seen,
            should_stop: &|| self.is_out_of_time(),
        };
        let probes = self.search.pool.map_until(patterns.len(), |worker, index| {
            let probe = prober.run(worker, &patterns[index]);
            let goes_on = probe
                .as_ref()
                .is_ok_and(|probe| probe.failures() < running.len());
            if goes_on && !self.is_out_of_time() {
                Continue(probe)
            } else {
                Break(probe)
            }
        });
        let mut probes = probes.into_iter().collect::<Result<Vec<Probe>>>()?;
        // Programs that run side by side slow each other down, even by CPU time.
        if !is_alone && self.budget.strictness == Strictness::Strict {
            let worker = &mut self.search.oracle.jury.session.worker();
            for probe in probes.iter_mut().filter(|probe| probe.has_timeout()) {
                prober.run_again(worker, probe)?;
            }
        }

        let mut measured = Vec::new();
        for (pattern, probe) in patterns.into_iter().zip(probes) {
            // Some patterns are hard for the reference at any scale, so only the plainest decides.
            if asks_reference
                && pattern.family == Family::RANDOM
                && matches!(&probe.result, ProbeResult::Judged(judged) if !judged.is_answered)
            {
                self.stop_answering_above(halvings + 1);
            }
            if let Some(cost) = self.result.record(&pattern, halvings, probe) {
                measured.push((pattern, cost));
            }
        }
        if self.result.failures.iter().all(Option::is_some) {
            self.answered_from = None;
        }
        Ok(measured)
    }
}
