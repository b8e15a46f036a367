//! Points, groups, their policies and their dependencies.

use std::collections::HashMap;

use roxmltree::Node;

use super::xml::{Package, all};
use judge_base::model::{
    Aggregate, Description, Group, Id, Member, Objective, Points, Result, Scoring, Worth, closure,
};

/// Each group lists the cases that it requires, which could otherwise fill the memory.
const MAX_GROUPS: usize = 1000;
/// Holds the tests that name no group.
const DEFAULT_GROUP: &str = "tests";

impl<'a> Package<'a> {
    pub fn scoring(
        &self,
        problem: &mut Description,
        judging: Node,
        testset: Node<'a, 'a>,
    ) -> Result<()> {
        let (tests, declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
        if tests.is_empty()
            || !tests
                .iter()
                .chain(&declared)
                .any(|node| node.has_attribute("points"))
        {
            return Ok(());
        }
        let declared: HashMap<_, _> = declared
            .into_iter()
            .filter_map(|group| Some((group.attribute("name")?, group)))
            .collect();
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for (case, test) in tests.iter().enumerate() {
            let name = test.attribute("group").unwrap_or(DEFAULT_GROUP);
            members.entry(name).or_default().push(case);
        }
        if members.len().max(declared.len()) > MAX_GROUPS {
            return Err(self.error(testset, format!("there are more than {MAX_GROUPS} groups")));
        }
        let requires = |name: &str| {
            let dependencies = declared
                .get(name)
                .map(|group| all(*group, "dependencies/dependency"));
            let names = dependencies.into_iter().flatten();
            names
                .filter_map(|dependency| dependency.attribute("group"))
                .collect()
        };
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");

        let mut in_order: Vec<_> = members.iter().collect();
        in_order.sort_by_key(|(_, cases)| cases.first());
        let mut result = Vec::new();
        for (name, cases) in in_order {
            let points = cases
                .iter()
                .map(|case| Ok(self.points(tests[*case])?.unwrap_or(0.0)));
            let points = points.collect::<Result<Vec<_>>>()?;
            let (mut group, worths) = self.group(name, declared.get(name).copied(), points)?;
            for (case, worth) in cases.iter().zip(worths) {
                problem.cases[*case].rules.worth = if is_percent && worth != 0.0 {
                    Worth::new(worth, Points::Scaled(0.01))
                } else {
                    Worth::up_to(worth)
                };
                group.members.push(Member::Case(*case));
            }
            for required in closure(requires(name), requires) {
                if !members.contains_key(required) && !declared.contains_key(required) {
                    let message = format!("group {name} depends on the unknown group {required}");
                    return Err(self.error(testset, message));
                }
                group
                    .requires
                    .extend(members.get(required).into_iter().flatten());
            }
            group.requires.sort_unstable();
            result.push(group);
        }
        problem.scoring = Scoring::Scored(Group::sum_of(result), Objective::Highest);
        Ok(())
    }

    /// An empty group whose tests have these `points`, and what each is worth under its policy.
    fn group(&self, name: &str, node: Option<Node>, points: Vec<f64>) -> Result<(Group, Vec<f64>)> {
        let id = Id::new(name);
        let total = points.iter().sum();
        match node.and_then(|node| Some((node, node.attribute("points-policy")?))) {
            Some((node, "complete-group")) => {
                let total = self.points(node)?.unwrap_or(total);
                Ok((Group::all_must_pass(id, total), vec![total; points.len()]))
            }
            Some((_, "each-test")) | None => {
                let group = Group {
                    id,
                    aggregate: Aggregate::Sum,
                    max_score: Some(total),
                    ..Group::default()
                };
                Ok((group, points))
            }
            Some((node, policy)) => Err(self.error(
                node,
                format!("the points policy `{policy}` is not supported"),
            )),
        }
    }
}
