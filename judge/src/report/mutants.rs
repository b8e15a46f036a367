//! Prints what `judge mutate` has found. Long lists are cut short, and the JSON has them whole.
//!
//! A *mutant* is a right solution with one mistake put in. It is *killed* if a case catches it. If
//! none does, it is a *hole* when the search finds an input that does, and else a *survivor*.

use judge_base::model::text::{count, shorten};
use judge_base::model::units::show_millis;
use judge_base::model::{ClosingInput, Mutant, MutantStatus, MutatedSolution, Mutation};

use super::guess::print_guess;
use super::terminal::{Mark, Stream};

const SURVIVORS_SHOWN: usize = 12;
const HOLES_SHOWN_PER_INPUT: usize = 4;
const INPUT_LINES_SHOWN: usize = 12;
const INPUT_COLUMNS_SHOWN: usize = 70;

/// Prints the results for one solution.
pub fn print_mutated(solution: &MutatedSolution, stream: Stream) {
    let number_of = |status| solution.with_status(status).count();
    let advise = |text: &str| stream.print_item(Mark::Advice, text);
    stream.print_line(&format!(
        "{}  {}: {} on {}, in {}",
        solution.problem,
        solution.solution,
        count(solution.mutants.len(), "mutant"),
        count(solution.cases, "case"),
        show_millis(solution.wall_ms)
    ));
    if let killed @ 1.. = number_of(MutantStatus::Killed) {
        let mut line = format!("the cases catch {killed}");
        if let not_compiled @ 1.. = number_of(MutantStatus::NotCompiled) {
            line += &format!("; {not_compiled} more did not compile");
        }
        stream.print_item(Mark::Good, &line);
    }
    for (position, input) in solution.inputs.iter().enumerate() {
        let mut holes = Vec::from_iter(&solution.mutants);
        holes.retain(|mutant| mutant.input == Some(position));
        let lines = [hole_lines(&holes), input_lines(input)].concat();
        stream.print_item(Mark::Bad, &lines.join("\n"));
    }
    let larger = solution.larger_inputs.iter();
    let larger: Vec<_> = larger.filter_map(|input| input.saved.as_deref()).collect();
    if !larger.is_empty() {
        advise(&format!(
            "larger inputs that show them too, and catch more besides: {}",
            larger.join(", ")
        ));
    }
    if number_of(MutantStatus::Survived) > 0 {
        advise(&survivor_lines(solution).join("\n"));
    }
    if let untried @ 1.. = number_of(MutantStatus::NotTried) {
        let untried = count(untried, "mutant");
        advise(&format!(
            "{untried} not tried; a longer --time gets to them"
        ));
    }
    if let Some(guess) = &solution.guessed_format {
        print_guess(guess, stream);
    }
    for note in &solution.notes {
        advise(note);
    }
}

fn hole_lines(holes: &[&Mutant]) -> Vec<String> {
    let mut lines = vec![format!("{}: the cases accept", count(holes.len(), "hole"))];
    let (shown, others) = holes.split_at(holes.len().min(HOLES_SHOWN_PER_INPUT));
    for hole in shown {
        let failure = match hole.verdict {
            Some(verdict) if verdict.is_failure() => verdict.to_string(),
            _ => "a lower score".to_owned(),
        };
        let mistake = hole.mistake.description();
        lines.push(format!("line {}, {mistake} ({failure})", hole.line));
        lines.push(format!("  - {}", hole.original));
        lines.push(format!("  + {}", hole.changed));
    }
    if !others.is_empty() {
        let mut numbers: Vec<_> = others.iter().map(|hole| hole.line.to_string()).collect();
        numbers.dedup();
        let numbers = numbers.join(", ");
        lines.push(format!("and {} more, at line {numbers}", others.len()));
    }
    lines
}

fn input_lines(input: &ClosingInput) -> Vec<String> {
    let mut lines = vec![match &input.saved {
        Some(case) => format!("input, stored as {case}:"),
        None => "input:".to_owned(),
    }];
    let mut rest = input.text.lines();
    for line in rest.by_ref().take(INPUT_LINES_SHOWN) {
        lines.push(format!("  {}", shorten(line, INPUT_COLUMNS_SHOWN)));
    }
    if let more @ 1.. = rest.count() {
        lines.push(format!("  … {}", count(more, "more line")));
    }
    lines
}

fn survivor_lines(solution: &MutatedSolution) -> Vec<String> {
    let survivors: Vec<_> = solution.with_status(MutantStatus::Survived).collect();
    let (number, inputs) = (survivors.len(), count(solution.inputs_tried, "input"));
    let heading = format!("{number} passed the cases and {inputs} more, and may be right:");
    let mut lines = vec![heading];
    for mutant in survivors.iter().take(SURVIVORS_SHOWN) {
        lines.push(format!("line {}: {}", mutant.line, mutant.changed));
    }
    if survivors.len() > SURVIVORS_SHOWN {
        lines.push(format!("and {} more", survivors.len() - SURVIVORS_SHOWN));
    }
    lines
}

/// Prints the last lines of the report, which sum up all solutions.
pub fn print_mutation_summary(mutation: &Mutation, stream: Stream) {
    let mut mutants = 0;
    let mut inputs = Vec::new();
    let mut rests_on_guess_alone = false;
    for solution in &mutation.solutions {
        mutants += solution.mutants.len();
        inputs.extend(solution.inputs.iter().chain(&solution.larger_inputs));
        if let Some(guess) = &solution.guessed_format {
            rests_on_guess_alone |= !guess.validated && !solution.inputs.is_empty();
        }
    }
    let holes = count(mutation.count(MutantStatus::Hole), "hole");
    let untried = mutation.count(MutantStatus::NotTried);
    let mut line = format!("{holes} among {}", count(mutants - untried, "mutant"));
    if untried > 0 {
        line += &format!(", {untried} not tried");
    }
    let saved = inputs.iter().filter(|input| input.saved.is_some()).count();
    if saved > 0 {
        line += &format!("; stored {}", count(saved, "case"));
    } else if !inputs.is_empty() {
        line += "; --save NAME stores cases that close them";
    }
    stream.print_line("");
    stream.print_line(&line);
    if rests_on_guess_alone {
        stream.print_line("no validator has seen these inputs: check them against the statement");
    }
}
