//! Moving a number of an input to where the answer changes.
//!
//! Rounding errors and wrong comparisons show only there, and chance never finds such a place in a wide range.

use super::Search;
use judge_engine::Worker;
use judge_input::Rng;

impl Search<'_> {
    /// The input just before or just after a change, if the reference's answer has one.
    pub(super) fn at_threshold(
        &self,
        worker: &mut Worker,
        input: &[u8],
        seed: u64,
    ) -> Option<Vec<u8>> {
        // It takes dozens of runs, which only a quick reference can afford.
        let format = self
            .inputs
            .validation
            .format
            .as_ref()
            .filter(|_| self.oracle.has_quick_reference())?;
        let mut rng = Rng::new(seed);
        let slider = format.slider(input, rng.bits())?;
        let mut answer_at = |value: i128| {
            let mut candidate = self.inputs.candidate(&slider.at(value)?).ok()?;
            candidate.is_screened = true;
            self.oracle
                .solve(worker, candidate)
                .ok()?
                .ok()?
                .start_of_answer()
        };
        let (mut near, mut far) = slider.ends;
        let answer = answer_at(near)?;
        let is_step =
            answer_at(near + (far - near).signum())? == answer && answer_at(far)? != answer;
        while is_step && near.abs_diff(far) > 1 {
            let middle = near.midpoint(far);
            if answer_at(middle)? == answer {
                near = middle
            } else {
                far = middle
            }
        }
        slider.at(rng.among(&[near, far])).filter(|_| is_step)
    }
}
