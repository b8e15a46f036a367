//! The C++ and Python solutions of the bundled problems.

#[expect(dead_code, reason = "its `main` is for running it as a program")]
#[path = "../../../problems/corner-path/checker.rs"]
mod checker;

use std::fs;

use crate::support::{Lab, Ran, repository};

fn judged(lab: &Lab, problem: &str, flags: &[&str]) -> Ran {
    let folder = repository().join("problems").join(problem);
    let solutions = ["--solution=*.cpp", "--solution=*.py", "--time-factor=3"];
    lab.run(
        &[
            &[folder.to_str().unwrap(), "--strict"],
            &solutions[..],
            flags,
        ]
        .concat(),
    )
}

#[test]
fn solutions_of_the_problems_without_a_checker_get_their_verdicts() {
    needs!("g++");
    for problem in ["checkerboard", "outline-squares"] {
        judged(&Lab::new(), problem, &[])
            .exits(0)
            .says("wrong_answer/");
    }
}

/// There is no Rust compiler under Wine, so the problem's checker is compiled into this test.
#[test]
fn the_checker_of_corner_path_accepts_only_the_accepted_solutions() {
    needs!("g++");
    let lab = Lab::new();
    lab.write("lenient.cpp", "int main() { return 42; }");
    let flags = ["--checker=lenient.cpp", "--no-expect", "--keep-output=out"];
    let json = judged(&lab, "corner-path", &flags).exits(0).json();
    let solutions = json["problems"][0]["solutions"].as_array().unwrap();
    assert_eq!(solutions.len(), 5);
    for solution in solutions {
        let id = solution["id"].as_str().unwrap();
        let passes = solution["cases"].as_array().unwrap().iter().all(|case| {
            let case = case["id"].as_str().unwrap();
            let input = repository().join(format!("testdata/corner-path/{case}.in"));
            let output = fs::read(lab.path(&format!("out/corner-path/{id}/{case}.out"))).unwrap();
            checker::run(&input, &output[..], &lab.root).unwrap() == 42
        });
        assert_eq!(passes, id.starts_with("accepted/"), "{id}");
    }
}
