//! The points of tests, and the groups of tests with their policies and dependencies.

use std::collections::HashMap;

use roxmltree::Node;

use super::package::PolygonPackage;
use super::xml::all;
use judge_base::model::{
    AwardRule, Description, Group, Id, Member, Objective, Result, Scoring, Worth, with_requirements,
};

/// Each group lists all cases that it requires, so too many groups could fill the memory.
const MAX_GROUPS: usize = 1000;
/// The group of the tests that name none.
const DEFAULT_GROUP: &str = "tests";

/// Leaves the problem pass-fail if nothing has points. The cases must have been read by now: the
/// first `main_cases` are those of `testset`, and the rest, of other testsets, earn nothing.
pub fn read(
    package: &PolygonPackage,
    problem: &mut Description,
    judging: Node,
    testset: Node,
    main_cases: usize,
) -> Result<()> {
    let (tests, declarations) = (all(testset, "tests/test"), all(testset, "groups/group"));
    let has_points = |node: &Node| node.has_attribute("points");
    if tests.is_empty() || !tests.iter().chain(&declarations).any(has_points) {
        return Ok(());
    }
    let declarations: HashMap<_, _> = declarations
        .into_iter()
        .filter_map(|group| Some((group.attribute("name")?, group)))
        .collect();
    let mut cases_of: HashMap<_, Vec<_>> = HashMap::new();
    for (case, test) in tests.iter().enumerate() {
        let name = test.attribute("group").unwrap_or(DEFAULT_GROUP);
        cases_of.entry(name).or_default().push(case);
    }
    if cases_of.len().max(declarations.len()) > MAX_GROUPS {
        return Err(package.error(testset, format!("there are more than {MAX_GROUPS} groups")));
    }
    let dependencies_of = |name: &str| {
        let nodes = declarations.get(name).into_iter();
        let nodes = nodes.flat_map(|group| all(*group, "dependencies/dependency"));
        nodes.filter_map(|node| node.attribute("group")).collect()
    };
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");

    let mut in_order: Vec<_> = cases_of.iter().collect();
    in_order.sort_by_key(|(_, cases)| cases.first());
    let mut groups = Vec::new();
    for (name, cases) in in_order {
        let mut points = Vec::new();
        for &case in cases {
            points.push(package.points(tests[case])?.unwrap_or(0.0));
        }
        let mut group = apply_policy(package, name, declarations.get(name), &mut points)?;
        for (&case, points) in cases.iter().zip(points) {
            problem.cases[case].rules.worth = if is_percent && points != 0.0 {
                // The checker awards 0 to 100 percent of the test's points.
                Worth::new(points, AwardRule::Scaled(0.01))
            } else {
                Worth::up_to(points)
            };
            group.members.push(Member::Case(case));
        }
        for required in with_requirements(dependencies_of(name), dependencies_of) {
            if let Some(cases) = cases_of.get(required) {
                group.requires.extend(cases);
            } else if !declarations.contains_key(required) {
                let message = format!("group {name} depends on the unknown group {required}");
                return Err(package.error(testset, message));
            }
        }
        group.requires.sort_unstable();
        groups.push(group);
    }
    if problem.cases.len() > main_cases {
        groups.push(Group {
            id: Id::new("other testsets"),
            members: (main_cases..problem.cases.len())
                .map(Member::Case)
                .collect(),
            uncounted: true,
            max_score: Some(0.0),
            ..Group::default()
        });
    }
    problem.scoring = Scoring::Scored(Group::sum_of(groups), Objective::Highest);
    Ok(())
}

/// Returns a group without its members, and changes its tests' `points` to what each is worth
/// under the group's `points-policy`.
fn apply_policy(
    package: &PolygonPackage,
    name: &str,
    declaration: Option<&Node>,
    points: &mut [f64],
) -> Result<Group> {
    let (id, sum) = (Id::new(name), points.iter().sum());
    match declaration.and_then(|node| Some((*node, node.attribute("points-policy")?))) {
        Some((_, "each-test")) | None => Ok(Group {
            id,
            max_score: Some(sum),
            ..Group::default()
        }),
        Some((node, "complete-group")) => {
            // The group scores what its worst test does, so each test is worth the total.
            let total = package.points(node)?.unwrap_or(sum);
            points.fill(total);
            Ok(Group::all_must_pass(id, total))
        }
        Some((node, policy)) => {
            let message = format!("the points policy `{policy}` is not supported");
            Err(package.error(node, message))
        }
    }
}
