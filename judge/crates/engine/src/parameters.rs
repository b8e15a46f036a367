//! The numbers that describe an input of a heuristic problem, by which `judge compare` splits its
//! table.

use std::collections::BTreeMap;
use std::path::Path;

use crate::case::Jury;
use crate::generate::{Generators, format_of};
use crate::worker::Worker;
use judge_base::cache::Key;
use judge_base::model::units::MIB;
use judge_base::model::{Error, Recipe, Result};
use judge_base::read;

/// A larger input is not read, so it has only the parameters that its generator reports.
const MOST_READ_BYTES: u64 = 64 * MIB;

/// What the numbers of an input's first line are called if nothing names them.
const UNNAMED: [&str; 6] = ["x1", "x2", "x3", "x4", "x5", "x6"];

type Parameters = BTreeMap<String, f64>;

/// The names come from the parser in the contest's official tools, from the problem's format, and
/// from the *table* that the official generator prints. `hash` is that of the input.
pub fn of(
    jury: &Jury,
    worker: &mut Worker,
    input: &Path,
    hash: &str,
    recipe: Option<&Recipe>,
) -> Result<Parameters> {
    let (session, problem) = (jury.session, jury.problem);
    let tools = problem.description().official_tools.as_ref();
    let names = tools.map_or(&[][..], |tools| &tools.leading_names);
    let has_table = tools.is_some_and(|tools| tools.has_table);
    let recipe = if has_table { recipe } else { None };
    let authoring = problem.authoring();
    let key = Key::of("parameters")
        .with_value((hash, names))
        // A generated input is named after all that it is made from.
        .with_value(recipe.and(input.file_name()))
        .with_value((&authoring.format, &authoring.constants));
    if let Some(known) = session.recall(key) {
        return Ok(known);
    }
    let text = read::read_text(input, MOST_READ_BYTES).unwrap_or_default();
    let names = names.iter().map(String::as_str);
    let mut parameters = numbers(names.zip(text.split_whitespace()));
    let first_line = text.split_inclusive('\n').next().unwrap_or_default();
    if let Some(format) = format_of(problem)? {
        // A format of the first line alone is enough to name its numbers.
        let spans = [&text, first_line].map(|text| format.extent_of(text.as_bytes()).spans);
        let spans = spans.into_iter().flatten();
        parameters.extend(spans.filter_map(|span| Some((span.name, span.only_value?))));
    }
    if let Some(recipe) = recipe {
        let table = from_table(jury, worker, recipe)?;
        // The parser often spells the table's `N` as `n`.
        parameters.retain(|name, value| table.get(&name.to_uppercase()) != Some(value));
        parameters.extend(table);
    }
    if parameters.is_empty() {
        parameters = numbers(UNNAMED.into_iter().zip(first_line.split_whitespace()));
    }
    session.remember(key, &parameters);
    Ok(parameters)
}

/// The one row that the generator prints with `--verbose`, below its header.
fn from_table(jury: &Jury, worker: &mut Worker, recipe: &Recipe) -> Result<Parameters> {
    let Some(mut generator) = recipe.generator().cloned() else {
        return Ok(Parameters::new());
    };
    generator.args.push("--verbose".to_owned());
    let generators = Generators::new(jury.session, jury.problem, [recipe])?;
    let table = match generators.run(worker, &generator) {
        Ok(stdout) => stdout.text(MIB).map_err(Error::new)?,
        Err(error) if jury.session.is_cancelled() => return Err(error),
        // The source mentions `verbose`, but the generator takes no such flag.
        Err(_) => String::new(),
    };
    let mut rows = table.lines().map(|line| line.split(',').map(str::trim));
    let (Some(names), Some(values)) = (rows.next(), rows.next()) else {
        return Ok(Parameters::new());
    };
    let columns = names.zip(values);
    Ok(numbers(
        columns.filter(|(name, _)| !["file", "seed"].contains(name)),
    ))
}

fn numbers<'a>(named: impl Iterator<Item = (&'a str, &'a str)>) -> Parameters {
    let parsed =
        named.filter_map(|(name, text)| Some((name.to_owned(), text.parse::<f64>().ok()?)));
    parsed.filter(|(_, value)| value.is_finite()).collect()
}
