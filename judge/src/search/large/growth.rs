//! How a program's time grows with its input, from runs of one pattern at rising scales.

use judge_input::{Dimension, Family, FieldSpan};

use super::probe::Measured;

/// A shorter time, beyond that of starting, is mostly noise.
const MEASURABLE_MS: f64 = 3.0;
/// A time that grows more slowly than this power hardly depends on the input.
const LEAST_EXPONENT: f64 = 0.4;

pub struct Growth {
    pub family: Family,
    /// The field that grew most, and its value in the last run.
    pub name: String,
    pub value: i128,
    pub cpu_ms: f64,
    /// `None` if the runs were too quick to tell.
    pub trend: Option<Trend>,
}

#[derive(Debug, PartialEq)]
pub struct Trend {
    /// The time grows like the field's value to this power, which is at least 1.
    pub exponent: f64,
    /// The value at which the time would pass the limit, if it went on like that.
    pub value_at_limit: f64,
}

impl Growth {
    /// `None` unless some field of the dimension grew.
    pub fn of(
        runs: &[Measured],
        startup_ms: f64,
        dimension: Dimension,
        limit_ms: f64,
    ) -> Option<Growth> {
        let last = runs.last()?;
        let is_scaled = |span: &&FieldSpan| span.is_size == (dimension == Dimension::Sizes);
        // Of several equal ones, `max_by_key` gives the last, and the first is mostly the main size.
        let spans = last.extent.spans.iter().rev();
        let grown = spans.filter(is_scaled).max_by_key(|span| span.most)?;
        let point = |run: &Measured| Some((run.extent.of(&grown.name)?.most as f64, run.cpu_ms));
        let points = Vec::from_iter(runs.iter().filter_map(point));
        if points.first()?.0 >= grown.most as f64 {
            return None;
        }
        Some(Growth {
            family: last.family,
            name: grown.label(),
            value: grown.most,
            cpu_ms: last.cpu_ms,
            trend: trend(&points, startup_ms, limit_ms),
        })
    }
}

/// The power law through the last two points, each a value and its time.
fn trend(points: &[(f64, f64)], startup_ms: f64, limit_ms: f64) -> Option<Trend> {
    let [.., (earlier, earlier_ms), (value, ms)] = *points else {
        return None;
    };
    let (earlier_ms, ms) = (earlier_ms - startup_ms, ms - startup_ms);
    let noise_ms = MEASURABLE_MS.max(startup_ms / 4.0);
    if earlier_ms < noise_ms / 3.0 || ms < 2.0 * noise_ms || value <= earlier {
        return None;
    }
    let exponent = (ms / earlier_ms).ln() / (value / earlier).ln();
    // A just-in-time compiler makes linear work look better than that for a while.
    let power = exponent.max(1.0);
    (exponent > LEAST_EXPONENT).then(|| Trend {
        exponent: power,
        value_at_limit: value * ((limit_ms - startup_ms) / ms).powf(1.0 / power),
    })
}

/// The time to expect after these, when each input is `factor` times as large as the one before.
pub fn next_time(times_ms: &[f64], factor: u32) -> f64 {
    let [startup_ms, .., before_ms, last_ms] = *times_ms else {
        return times_ms.last().copied().unwrap_or(0.0);
    };
    let (before_ms, last_ms) = (before_ms - startup_ms, last_ms - startup_ms);
    let factor = f64::from(factor);
    startup_ms + last_ms * (last_ms / before_ms.max(MEASURABLE_MS)).clamp(factor, factor.powi(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_needs_times_that_stand_out_from_the_start() {
        let of = |points: &[(f64, f64)]| trend(points, 10.0, 1010.0);
        let quadratic = of(&[(250.0, 10.5), (1000.0, 20.0), (4000.0, 170.0)]).unwrap();
        assert!((quadratic.exponent - 2.0).abs() < 1e-9);
        assert!((quadratic.value_at_limit - 10_000.0).abs() < 1e-6);
        assert_eq!(of(&[(1000.0, 10.2), (4000.0, 12.0)]), None);
        assert_eq!(of(&[(1000.0, 50.0), (4000.0, 52.0)]), None);
        assert_eq!(of(&[(4000.0, 170.0)]), None);
    }

    #[test]
    fn the_next_time_follows_the_last_step() {
        assert_eq!(next_time(&[10.0, 20.0, 170.0], 4), 2570.0);
        assert_eq!(next_time(&[10.0, 60.0, 110.0], 4), 410.0);
        assert_eq!(next_time(&[10.0, 12.0], 4), 12.0);
    }
}
