//! Reads small Polygon packages, and looks at their descriptions. No test here starts a process.

use crate::fixtures::{TestPackage, demands, groups, inputs};

const XML: &str = "problem.xml";
const TEXT: &str = "<problem><judging><testset name='tests'>
    <time-limit>1000</time-limit><memory-limit>1000</memory-limit><test-count>2</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test group='a' points='1'/><test group='a' points='2' cmd='gen'/></tests>
    <groups><group name='a' points-policy='each-test'/></groups>
  </testset></judging>
  <files><executables><executable><source path='gen.sh'/></executable></executables></files>
  <assets><checker><source path='check.sh'/></checker>
    <solutions><solution tag='main'><source path='main.sh'/></solution></solutions>
  </assets></problem>";

/// A standard package with one stored input and one generated input.
fn package() -> TestPackage {
    let package = TestPackage::new(super::read);
    for file in ["tests/01", "gen.sh", "check.sh", "main.sh"] {
        package.write(file, "");
    }
    package.write(XML, TEXT);
    package
}

#[test]
fn tags_say_what_is_expected() {
    for (tag, expected) in [
        ("accepted", "AC"),
        ("rejected", "any verdict, some a failure"),
        ("failed", "any verdict, some a failure"),
        ("wrong-answer", "AC or WA, some WA"),
        ("presentation-error", "AC or WA, some WA"),
        ("runtime-error", "AC or RE, some RE"),
        ("time-limit-exceeded", "AC or TLE, some TLE"),
        ("memory-limit-exceeded", "AC or MLE, some MLE"),
        ("time-limit-exceeded-or-accepted", "AC or TLE"),
        (
            "time-limit-exceeded-or-memory-limit-exceeded",
            "AC or TLE or MLE, some TLE or MLE",
        ),
    ] {
        let element =
            format!("<solutions><solution tag='{tag}'><source path='gen.sh'/></solution>");
        let problem = package().amend(XML, "<solutions>", &element).read();
        assert_eq!(demands(&problem.solutions[0].expectation), expected);
    }
}

#[test]
fn a_policy_says_what_each_test_is_worth() {
    for (attributes, expected) in [
        ("", "a Sum of 3 0=1 1=2"),
        ("points-policy='complete-group'", "a Min of 3 0=3 1=3"),
        (
            "points-policy='complete-group' points='9'",
            "a Min of 9 0=9 1=9",
        ),
    ] {
        let package = package();
        package.amend(XML, "points-policy='each-test'", attributes);
        assert_eq!(groups(&package.read()), [expected]);
    }
}

fn with_pretests(time_limit: u32) -> TestPackage {
    let testset = format!(
        "<testset name='pre'><time-limit>{time_limit}</time-limit><memory-limit>1000</memory-limit>
        <test-count>1</test-count><input-path-pattern>pre/%d</input-path-pattern>
        <answer-path-pattern>pre/%d.a</answer-path-pattern>
        <tests><test cmd='gen 7' sample='true' points='5'/></tests></testset><testset "
    );
    let package = package();
    package.amend(XML, "<testset ", &testset);
    package
}

#[test]
fn another_testset_is_judged_and_earns_nothing() {
    let problem = with_pretests(1000).read();
    assert_eq!(
        inputs(&problem),
        ["01: 01", "02: gen.sh", "pre/1: gen.sh 7"]
    );
    assert_eq!(
        groups(&problem),
        [
            "a Sum of 3 0=1 1=2",
            "other testsets Sum of 0 2=0 uncounted"
        ]
    );
    assert_eq!(problem.cases[2].rules.testlib_flags(), ["--testset", "pre"]);
    assert!(problem.authoring.samples.is_empty() && problem.warnings.is_empty());
    with_pretests(2000).fails_runs(Some("`pre` is not judged"));
}

#[test]
fn an_extra_tag_adds_a_rule_for_its_group_or_testset() {
    for (attributes, expected) in [
        ("group='a' tag='accepted'", Some("AC; a: AC")),
        (
            "testset='pre' tag='wrong-answer'",
            Some("AC; pre: AC or WA, some WA"),
        ),
        ("group='z' tag='accepted'", None),
        ("group='a' tag='lucky'", None),
    ] {
        let package = with_pretests(1000);
        let tags = format!("<extra-tags><extra-tag {attributes}/></extra-tags></solution>");
        package.amend(XML, "</solution>", &tags);
        match expected {
            Some(rules) => assert_eq!(demands(&package.read().solutions[0].expectation), rules),
            None => package.fails_runs(Some("cannot be checked")),
        }
    }
}

#[test]
fn unsupported_features_and_faults_are_named() {
    let dependency = "'each-test'><dependencies><dependency group='z'/></dependencies></group>";
    for (old, new, cause) in [
        (
            "<judging",
            "<judging run-count='2'",
            "`run-count` above 1 is not supported",
        ),
        ("<assets>", "<assets><scorer/>", "<scorer> is not supported"),
        (
            "<assets>",
            "<assets><interactor><runs/></interactor>",
            "<runs> is not supported",
        ),
        ("'main'", "'lucky'", "the tag `lucky` is not supported"),
        ("'main'", "'accepted'", "tagged `main`"),
        ("each-test", "best-test", "`best-test` is not supported"),
        ("'each-test'/>", dependency, "unknown group z"),
        ("'tests'", "'pretests'", "no testset named `tests`"),
        (">1000<", ">soon<", "`soon` is not a fitting number"),
        ("points='1'", "points='NaN'", "no number of points"),
        ("count>2<", "count>3<", "2 tests are listed"),
        ("'gen'", "'other'", "`other` is not in the package"),
        ("check.sh", "gone.sh", "gone.sh is not in the package"),
        ("check.sh", "../package/check.sh", "outside the package"),
        (
            "tests/%02d<",
            "../package/tests/%02d<",
            "outside the package",
        ),
        ("tests/%02d<", "tests/01<", "no %d"),
        (TEXT, "<problem>\n<a></b>", "2:"),
        (
            TEXT,
            "<!DOCTYPE p [<!ENTITY a 'x'>]><problem>&a;</problem>",
            "DTD",
        ),
        (TEXT, "<problem/>", "<judging> is missing"),
    ] {
        package().amend(XML, old, new).is_refused(XML, cause);
    }
    package()
        .amend(XML, "cmd='gen'", "method='manual'")
        .is_refused("tests/02", "no command to generate it");
}
