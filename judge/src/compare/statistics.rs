//! The arithmetic of scores. A score is `None` where the case failed. This file is pure.

use schemars::JsonSchema;
use serde::Serialize;

use judge_base::model::Objective;

/// With fewer inputs that differ, even winning them all happens by chance more than one time in 20.
const FEWEST_DIFFERING: usize = 6;

/// How one run differs from another, input by input.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Change {
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    /// The mean gain, as a fraction of the greater of the two scores. A failure against a pass is -1.
    pub mean: f64,
    /// Half the width of the 95% confidence interval of `mean`. Null if too few inputs differ.
    pub margin: Option<f64>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Better,
    Worse,
    /// The interval holds 0.
    Noise,
    TooFew,
    /// One of the runs ended early, perhaps because of the very inputs that it lacks.
    CutShort,
    /// Every input has the same score.
    Same,
}

/// How much better `after` is, from -1 to 1. For positive scores that is the difference of their
/// relative scores, so it is the same either way round but for its sign.
pub fn gain(objective: Objective, before: Option<f64>, after: Option<f64>) -> f64 {
    if before == after {
        return 0.0;
    }
    match (before, after) {
        (None, _) => 1.0,
        (_, None) => -1.0,
        (Some(before), Some(after)) => {
            let scale = before.abs().max(after.abs());
            let rise = (after / scale - before / scale).clamp(-1.0, 1.0);
            oriented(objective, rise)
        }
    }
}

/// The number, with its sign such that more is better.
fn oriented(objective: Objective, score: f64) -> f64 {
    match objective {
        Objective::Highest => score,
        Objective::Lowest => -score,
    }
}

pub fn best(objective: Objective, scores: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let order = |a: &f64, b: &f64| oriented(objective, *a).total_cmp(&oriented(objective, *b));
    scores.flatten().max_by(order)
}

/// AtCoder's relative score, from 0 to 1: `score / best`, or `best / score` if less is better.
pub fn relative(objective: Objective, score: Option<f64>, best: Option<f64>) -> f64 {
    match score {
        Some(_) => 1.0 + gain(objective, best, score),
        None => 0.0,
    }
}

/// AtCoder's rank score of each run on one input, from 0 to 1.
pub fn rank_scores(objective: Objective, scores: &[Option<f64>]) -> Vec<f64> {
    let oriented = |score: &f64| oriented(objective, *score);
    let mut sorted = Vec::from_iter(scores.iter().flatten().map(oriented));
    sorted.sort_by(|a, b| b.total_cmp(a));
    let of = |score: f64| {
        let better = sorted.partition_point(|other| *other > score);
        let tied = sorted.partition_point(|other| *other >= score) - better - 1;
        1.0 - (better as f64 + tied as f64 / 2.0) / scores.len() as f64
    };
    Vec::from_iter(
        scores
            .iter()
            .map(|score| score.as_ref().map(oriented).map_or(0.0, of)),
    )
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / f64::from(count))
}

impl Change {
    /// A paired t interval. Both runs had the same inputs, so an input's own difficulty cancels out.
    pub fn of(gains: &[f64]) -> Self {
        let count = |wanted: fn(&f64) -> bool| gains.iter().filter(|it| wanted(it)).count();
        let (wins, losses) = (count(|gain| *gain > 0.0), count(|gain| *gain < 0.0));
        let size = gains.len() as f64;
        let mean = mean(gains.iter().copied()).unwrap_or(0.0);
        let margin = (wins + losses >= FEWEST_DIFFERING).then(|| {
            let squares: f64 = gains.iter().map(|gain| (gain - mean).powi(2)).sum();
            t_quantile(size - 1.0) * (squares / (size - 1.0) / size).sqrt()
        });
        let conclusion = match margin {
            None if wins + losses == 0 => Conclusion::Same,
            None => Conclusion::TooFew,
            Some(margin) if mean > margin => Conclusion::Better,
            Some(margin) if mean < -margin => Conclusion::Worse,
            Some(_) => Conclusion::Noise,
        };
        Self {
            wins,
            losses,
            ties: gains.len() - wins - losses,
            mean,
            margin,
            conclusion,
        }
    }
}

/// The 97.5% quantile of Student's distribution, by its expansion around the normal one. From five
/// degrees of freedom on, that is right to 0.1%.
fn t_quantile(freedom: f64) -> f64 {
    1.959964 + 2.372272 / freedom + 2.822499 / freedom.powi(2) + 2.555850 / freedom.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Objective::{Highest, Lowest};
    use judge_input::Rng;

    #[test]
    fn relative_and_rank_scores_are_atcoders() {
        for (objective, scores, relatives, ranks) in [
            (
                Highest,
                [Some(50.0), Some(200.0), None, Some(200.0)],
                [0.25, 1.0, 0.0, 1.0],
                [0.5, 0.875, 0.0, 0.875],
            ),
            (
                Lowest,
                [Some(50.0), Some(200.0), None, Some(200.0)],
                [1.0, 0.25, 0.0, 0.25],
                [1.0, 0.625, 0.0, 0.625],
            ),
            (
                Lowest,
                [Some(0.0), Some(1.0), None, None],
                [1.0, 0.0, 0.0, 0.0],
                [1.0, 0.75, 0.0, 0.0],
            ),
            (
                Highest,
                [Some(-1.0), Some(-4.0), None, None],
                [1.0, 0.25, 0.0, 0.0],
                [1.0, 0.75, 0.0, 0.0],
            ),
            (Lowest, [None; 4], [0.0; 4], [0.0; 4]),
        ] {
            let best = best(objective, scores.into_iter());
            assert_eq!(scores.map(|it| relative(objective, it, best)), relatives);
            assert_eq!(rank_scores(objective, &scores), ranks);
        }
    }

    #[test]
    fn the_quantile_agrees_with_the_tables() {
        for (freedom, quantile) in [(5.0, 2.571), (10.0, 2.228), (49.0, 2.010), (1e6, 1.960)] {
            assert!((t_quantile(freedom) - quantile).abs() < 0.004, "{freedom}");
        }
    }

    #[test]
    fn a_few_inputs_prove_nothing() {
        assert_eq!(Change::of(&[0.5; 5]).conclusion, Conclusion::TooFew);
        assert_eq!(Change::of(&[0.5; 6]).conclusion, Conclusion::Better);
        assert_eq!(Change::of(&[-0.5; 6]).conclusion, Conclusion::Worse);
        assert_eq!(Change::of(&[0.0; 9]).conclusion, Conclusion::Same);
    }

    /// The share of 2,000 pairs of runs that are called different, if the second scores `factor`
    /// times as much. Inputs differ in scale by a thousand, scores are skewed, and one in 50 fails.
    fn called_different(inputs: usize, factor: f64) -> f64 {
        let mut rng = Rng::new(inputs as u64);
        let mut uniform = || (rng.bits() >> 11) as f64 / (1u64 << 53) as f64;
        let mut is_called = || {
            let gains = Vec::from_iter((0..inputs).map(|_| {
                let scale = 1000f64.powf(uniform());
                let mut score = |factor: f64| {
                    (uniform() > 0.02)
                        .then(|| factor * scale * (1.0 - 0.2 * uniform().ln_1p().ln()))
                };
                gain(Highest, score(1.0), score(factor))
            }));
            matches!(
                Change::of(&gains).conclusion,
                Conclusion::Better | Conclusion::Worse
            )
        };
        (0..2000).filter(|_| is_called()).count() as f64 / 2000.0
    }

    #[test]
    fn equal_random_solutions_are_seldom_called_different_and_a_real_gain_is_found() {
        for inputs in [6, 10, 50, 200] {
            let share = called_different(inputs, 1.0);
            assert!(share < 0.065, "{inputs}: {share}");
        }
        assert!(called_different(200, 1.1) > 0.95);
    }
}
