//! The page of `judge compare`. It has no script at all.
//!
//! A visualiser's picture is untrusted markup. It is shown as an image, in which a browser runs no
//! script and loads nothing.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::scatter::{PlotKind, Point, scatter};
use super::{escaped, spans};
use crate::compare::{Comparison, Pair};
use crate::report::comparison::{self as words, Table, name_of, outcome, percent, signed};
use judge_base::model::Result;
use judge_base::model::units::show_number;

const STYLE: &str = concat!(include_str!("page.css"), include_str!("comparison.css"));
const MOST_PLOTS: usize = 8;

/// An input as the pair's two runs solved it. Each picture is an SVG document.
pub struct InputPictures {
    pub input: usize,
    pub pictures: Vec<(u64, Result<String>)>,
}

pub fn comparison_html(comparison: &Comparison, pictured: &[InputPictures]) -> Vec<u8> {
    let heading = escaped(&words::heading(comparison));
    let mut body = format!("<h1>{heading}</h1>\n");
    for note in &comparison.notes {
        body += &format!("<p class=\"banner\">{}</p>\n", escaped(note));
    }
    let mut section = |title: &str, content: String| {
        body += &format!(
            "<section><h2>{}</h2>\n{content}</section>\n",
            escaped(title)
        );
    };
    let mut ranking = table(words::ranking(comparison));
    if let Some(by) = &comparison.by {
        ranking += &table(words::split(comparison, by));
    }
    section("Ranking", ranking);
    section("Runs over time", over_time(comparison));
    if let Some(pair) = &comparison.pair {
        let title = format!("#{} against #{}", pair.after, pair.before);
        section(&title, pair_section(comparison, pair));
    }
    if !pictured.is_empty() {
        let inputs = pictured.iter().enumerate();
        let inputs = inputs.map(|(place, it)| input_details(comparison, it, place == 0));
        section("Pictures", inputs.collect());
    }
    let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
    let page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>judge: {heading}</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n{body}</main>\n</body>\n</html>\n"
    );
    page.into_bytes()
}

fn table(rows: Table) -> String {
    let mut html = "<div class=\"scores\"><table>\n".to_owned();
    for (place, row) in rows.iter().enumerate() {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| match (place, column) {
                (_, 0) => format!("<th scope=\"row\">{}</th>", spans(cell)),
                (0, _) => format!("<th scope=\"col\">{}</th>", spans(cell)),
                _ => format!("<td>{}</td>", spans(cell)),
            });
        html += &format!("<tr>{}</tr>\n", String::from_iter(cells));
    }
    html + "</table></div>\n"
}

fn over_time(comparison: &Comparison) -> String {
    let first = comparison.runs[0].number;
    let mut points = Vec::from_iter(comparison.runs.iter().map(|run| Point {
        x: run.number as f64,
        y: run.relative * 100.0,
        class: match run.failures {
            0 if run.number == first => "good",
            0 => "plain",
            _ => "bad",
        },
        title: format!(
            "{}: {}, {} failed",
            name_of(run),
            percent(run.relative),
            run.failures
        ),
    }));
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    scatter(&points, ["run", "relative score, %"], PlotKind::Series)
}

fn pair_section(comparison: &Comparison, pair: &Pair) -> String {
    let lines = words::pair(comparison, pair);
    let mut html = String::from_iter(lines.iter().map(|line| format!("<p>{}</p>\n", spans(line))));
    let chosen = comparison.by.as_ref().map(|by| by.name.as_str());
    let mut names = Vec::from_iter(comparison.parameter_names());
    let values = |name: &str| {
        let inputs = comparison.inputs.iter();
        Vec::from_iter(inputs.filter_map(|it| it.parameters.get(name)))
    };
    names.retain(|name| values(name).windows(2).any(|pair| pair[0] != pair[1]));
    names.sort_by_key(|name| Some(*name) != chosen);
    let plot = |name: &str, x_of: &dyn Fn(usize) -> Option<f64>| {
        let point = |(input, gain): (usize, &f64)| {
            let (x, id) = (x_of(input)?, &comparison.inputs[input].id);
            Some(Point {
                x,
                y: gain * 100.0,
                class: if *gain > 0.0 {
                    "good"
                } else if *gain < 0.0 {
                    "bad"
                } else {
                    "plain"
                },
                title: format!("{id}, {name} {}: {}", show_number(x, 6), signed(*gain)),
            })
        };
        let points = Vec::from_iter(pair.gains.iter().enumerate().filter_map(point));
        scatter(&points, [name, "gain, %"], PlotKind::Changes)
    };
    html += "<div class=\"plots\">\n";
    for name in names.iter().take(MOST_PLOTS) {
        html += &plot(name, &|input| {
            comparison.inputs[input].parameters.get(*name).copied()
        });
    }
    if names.is_empty() {
        html += &plot("input", &|input| Some(input as f64));
    }
    html += "</div>\n";
    if !pair.lost.is_empty() {
        let commands = pair.lost.iter().map(|loss| escaped(&loss.command) + "\n");
        html += &table(words::losses(comparison, pair));
        html += &format!("<pre>{}</pre>\n", String::from_iter(commands));
    }
    html
}

fn input_details(
    comparison: &Comparison,
    InputPictures { input, pictures }: &InputPictures,
    is_open: bool,
) -> String {
    let shared = &comparison.inputs[*input];
    let mut facts = vec![shared.id.clone()];
    if let Some(pair) = &comparison.pair {
        facts.push(signed(pair.gains[*input]));
    }
    for (name, value) in &shared.parameters {
        facts.push(format!("{name} = {}", show_number(*value, 6)));
    }
    let figure = |(number, picture): &(u64, Result<String>)| {
        let run = comparison.run(*number);
        let caption = escaped(&format!("{}: {}", name_of(run), outcome(run, *input)));
        let image = match picture {
            Ok(svg) => format!(
                "<img alt=\"{caption}\" src=\"data:image/svg+xml;base64,{}\">",
                BASE64_STANDARD.encode(svg)
            ),
            Err(cause) => format!("<p class=\"banner\">{}</p>", escaped(&cause.to_string())),
        };
        format!("<figure><figcaption>{caption}</figcaption>{image}</figure>\n")
    };
    format!(
        "<details{}><summary>{}</summary><div class=\"pair\">\n{}</div></details>\n",
        if is_open { " open" } else { "" },
        escaped(&facts.join(", ")),
        String::from_iter(pictures.iter().map(figure))
    )
}
