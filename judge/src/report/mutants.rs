//! Drawing what `judge mutate` has found.

use super::search::print_guess;
use super::terminal::{Mark, Stream};
use judge_base::model::text::{count, shorten};
use judge_base::model::units::show_millis;
use judge_base::model::{ClosingInput, Mutant, MutantStatus, MutatedSolution, Mutation};

/// The JSON has them all.
const MOST_SURVIVORS: usize = 12;
const MOST_HOLES_OF_AN_INPUT: usize = 4;
const INPUT_LINES: usize = 12;
const INPUT_COLUMNS: usize = 70;

pub fn print_mutated(found: &MutatedSolution, stream: Stream) {
    let number = |status| found.with_status(status).count();
    let (mutants, cases) = (
        count(found.mutants.len(), "mutant"),
        count(found.cases, "case"),
    );
    stream.print_line(&format!(
        "{}  {}: {mutants} on {cases}, in {}",
        found.problem,
        found.solution,
        show_millis(found.wall_ms)
    ));
    if number(MutantStatus::Killed) > 0 {
        let unbuilt = match number(MutantStatus::NotCompiled) {
            0 => String::new(),
            unbuilt => format!("; {unbuilt} more did not compile"),
        };
        stream.print_item(
            Mark::Good,
            &format!("the cases catch {}{unbuilt}", number(MutantStatus::Killed)),
        );
    }
    for (position, input) in found.inputs.iter().enumerate() {
        let holes: Vec<_> = found
            .mutants
            .iter()
            .filter(|mutant| mutant.input == Some(position))
            .collect();
        stream.print_item(Mark::Bad, &hole_text(&holes, input));
    }
    let larger: Vec<_> = found
        .larger_inputs
        .iter()
        .filter_map(|input| input.saved.as_deref())
        .collect();
    if !larger.is_empty() {
        stream.print_item(
            Mark::Advice,
            &format!(
                "larger inputs that show them too, and catch more besides: {}",
                larger.join(", ")
            ),
        );
    }
    let survivors: Vec<_> = found.with_status(MutantStatus::Survived).collect();
    if !survivors.is_empty() {
        let tried = count(found.inputs_tried, "input");
        let mut lines = vec![format!(
            "{} passed the cases and {tried} more, and may be right:",
            survivors.len()
        )];
        lines.extend(
            survivors
                .iter()
                .take(MOST_SURVIVORS)
                .map(|mutant| format!("line {}: {}", mutant.line, mutant.changed)),
        );
        lines.extend(
            survivors
                .len()
                .checked_sub(MOST_SURVIVORS + 1)
                .map(|more| format!("and {} more", more + 1)),
        );
        stream.print_item(Mark::Advice, &lines.join("\n"));
    }
    if let untried @ 1.. = number(MutantStatus::NotTried) {
        stream.print_item(
            Mark::Advice,
            &format!(
                "{} not tried; a longer --time gets to them",
                count(untried, "mutant")
            ),
        );
    }
    if let Some(guess) = &found.guessed_format {
        print_guess(guess, stream);
    }
    for note in &found.notes {
        stream.print_item(Mark::Advice, note);
    }
}

fn hole_text(holes: &[&Mutant], input: &ClosingInput) -> String {
    let mut lines = vec![format!("{}: the cases accept", count(holes.len(), "hole"))];
    for hole in holes.iter().take(MOST_HOLES_OF_AN_INPUT) {
        let verdict = hole.verdict.map_or(String::new(), |verdict| {
            if verdict.is_failure() {
                verdict.to_string()
            } else {
                "a lower score".to_owned()
            }
        });
        lines.push(format!(
            "line {}, {} ({verdict})",
            hole.line,
            hole.mistake.words()
        ));
        lines.extend([
            format!("  - {}", hole.original),
            format!("  + {}", hole.changed),
        ]);
    }
    if let Some(more @ [_, ..]) = holes.get(MOST_HOLES_OF_AN_INPUT..) {
        let mut numbers: Vec<_> = more.iter().map(|hole| hole.line.to_string()).collect();
        numbers.dedup();
        lines.push(format!(
            "and {} more, at line {}",
            more.len(),
            numbers.join(", ")
        ));
    }
    lines.push(input.saved.as_ref().map_or("input:".to_owned(), |case| {
        format!("input, stored as {case}:")
    }));
    lines.extend(
        input
            .text
            .lines()
            .take(INPUT_LINES)
            .map(|line| format!("  {}", shorten(line, INPUT_COLUMNS))),
    );
    if let Some(more @ 1..) = input.text.lines().count().checked_sub(INPUT_LINES) {
        lines.push(format!("  … {}", count(more, "more line")));
    }
    lines.join("\n")
}

pub fn print_mutation_summary(mutation: &Mutation, stream: Stream) {
    let mutants: usize = mutation
        .solutions
        .iter()
        .map(|solution| solution.mutants.len())
        .sum();
    let untried = mutation.count(MutantStatus::NotTried);
    let mut line = format!(
        "{} among {}",
        count(mutation.count(MutantStatus::Hole), "hole"),
        count(mutants - untried, "mutant")
    );
    if untried > 0 {
        line += &format!(", {untried} not tried");
    }
    let inputs = || {
        mutation
            .solutions
            .iter()
            .flat_map(|solution| solution.inputs.iter().chain(&solution.larger_inputs))
    };
    match (
        inputs().count(),
        inputs().filter(|input| input.saved.is_some()).count(),
    ) {
        (0, _) => {}
        (_, 0) => line += "; --save NAME stores cases that close them",
        (_, saved) => line += &format!("; stored {}", count(saved, "case")),
    }
    let is_unconfirmed = |solution: &MutatedSolution| {
        !solution.inputs.is_empty()
            && solution
                .guessed_format
                .as_ref()
                .is_some_and(|guess| !guess.validated)
    };
    if mutation.solutions.iter().any(is_unconfirmed) {
        line += "\nno validator has seen these inputs: check them against the statement";
    }
    stream.print_line("");
    line.lines().for_each(|line| stream.print_line(line));
}
