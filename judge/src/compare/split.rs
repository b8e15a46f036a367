//! `--by`: divides the inputs by one of their parameters.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::Comparison;
use super::statistics::{Change, Conclusion, mean, relative};
use judge_base::model::{Error, Result};

/// A parameter with no more values than this has a group for each.
const MOST_SINGLE_VALUES: usize = 6;
const RANGES: usize = 4;

#[derive(Serialize, JsonSchema)]
pub struct Split {
    pub name: String,
    pub groups: Vec<InputGroup>,
}

#[derive(Serialize, JsonSchema)]
pub struct InputGroup {
    /// The least and the greatest value of the parameter.
    pub least: f64,
    pub most: f64,
    pub inputs: usize,
    /// The mean relative score of each run, in the order of the runs.
    pub relative: Vec<f64>,
    /// How the pair differs here.
    pub change: Option<Change>,
}

impl Comparison {
    pub fn parameter_names(&self) -> BTreeSet<&str> {
        let names = self.inputs.iter().flat_map(|input| input.parameters.keys());
        names.map(String::as_str).collect()
    }

    /// The parameter that `--by` names, in any letter case.
    fn parameter_named(&self, typed: &str) -> Result<String> {
        let known = self.parameter_names();
        let in_any_case = known.iter().find(|name| name.eq_ignore_ascii_case(typed));
        if let Some(name) = known.get(typed).or(in_any_case) {
            return Ok(name.to_string());
        }
        let remedy = if known.is_empty() {
            "give the problem an [input] format, and run it again".to_owned()
        } else {
            format!("use one of {}", Vec::from_iter(known).join(", "))
        };
        Err(Error::new(format!("the inputs have no parameter `{typed}`")).remedy(remedy))
    }

    pub fn split_by(&mut self, typed: &str) -> Result<()> {
        let name = self.parameter_named(typed)?;
        let value_of = |index: usize| Some((*self.inputs[index].parameters.get(&name)?, index));
        let mut valued = Vec::from_iter((0..self.inputs.len()).filter_map(value_of));
        valued.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let lacking @ 1.. = self.inputs.len() - valued.len() {
            self.notes.push(format!(
                "{lacking} of the inputs have no {name}, and are in no group"
            ));
        }
        let bests = self.bests();
        let pair = self.pair.as_ref();
        let whole_pair = pair.filter(|it| it.change.conclusion != Conclusion::CutShort);
        let group = |members: &[(f64, usize)]| {
            let inputs = || members.iter().map(|(_, index)| *index);
            let relative = self.runs.iter().map(|run| {
                let each = inputs().map(|it| relative(self.objective, run.scores[it], bests[it]));
                mean(each).unwrap_or(0.0)
            });
            let gains = whole_pair.map(|pair| Vec::from_iter(inputs().map(|it| pair.gains[it])));
            InputGroup {
                least: members[0].0,
                most: members[members.len() - 1].0,
                inputs: members.len(),
                relative: relative.collect(),
                change: gains.as_deref().map(Change::of),
            }
        };
        let groups = groups_of(&valued).into_iter().map(group).collect();
        self.by = Some(Split { name, groups });
        Ok(())
    }
}

/// Cuts sorted values into groups of about the same size, and never between two equal values.
fn groups_of(mut sorted: &[(f64, usize)]) -> Vec<&[(f64, usize)]> {
    let mut groups = Vec::from_iter(sorted.chunk_by(|a, b| a.0 == b.0));
    if groups.len() > MOST_SINGLE_VALUES {
        groups.clear();
        while !sorted.is_empty() {
            let last = sorted[sorted.len().div_ceil(RANGES - groups.len()) - 1].0;
            let (group, rest) = sorted.split_at(sorted.partition_point(|it| it.0 <= last));
            groups.push(group);
            sorted = rest;
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_stand_alone_and_many_make_ranges() {
        for (values, sizes) in [
            (vec![1, 1, 2, 5, 5, 5], vec![2, 1, 3]),
            ((1..=10).collect(), vec![3, 3, 2, 2]),
            (vec![1, 1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 7], vec![6, 2, 2, 2]),
            (vec![1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 7, 7], vec![3, 3, 6]),
        ] {
            let valued = Vec::from_iter(values.into_iter().map(|it: i32| (f64::from(it), 0)));
            assert_eq!(
                Vec::from_iter(groups_of(&valued).iter().map(|it| it.len())),
                sizes
            );
        }
    }
}
