//! Self-contained pages. The results travel as JSON, which the scripts only ever set as text.
//! The page of `judge compare` is written whole, with its text escaped.

mod audit;
mod comparison;
mod data;
mod scatter;

pub use comparison::{InputPictures, comparison_html};

use crate::report::line::Line;

use judge_base::model::{Audit, RunResult};

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("details.js"),
    include_str!("matrix.js"),
    include_str!("plot.js"),
    include_str!("page.js"),
);

const AUDIT_SCRIPT: &str = concat!(include_str!("dom.js"), include_str!("audit.js"));

pub fn html(result: &RunResult) -> Vec<u8> {
    page(&data::page(result), SCRIPT)
}

/// The page of `judge check`.
pub fn audit_html(audit: &Audit) -> Vec<u8> {
    page(&audit::page(audit), AUDIT_SCRIPT)
}

fn page(data: &serde_json::Value, script: &str) -> Vec<u8> {
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', r"\u003c");
    // No text can hold its own hash, so this serves as a nonce and keeps the page reproducible.
    let nonce = blake3::hash(data.as_bytes()).to_hex();
    let page = include_str!("page.html")
        .replace("{{nonce}}", &nonce[..32])
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{script}}", script)
        // Last, so that the data is never searched for placeholders.
        .replace("{{data}}", &data);
    page.into_bytes()
}

/// Text for an element or a quoted attribute.
fn escaped(text: &str) -> String {
    let mut html = String::new();
    let _ = pulldown_cmark_escape::escape_html(&mut html, &judge_base::model::text::escape(text));
    html
}

fn spans(line: &Line) -> String {
    let span = |(tone, text): &(_, String)| {
        let class = format!("{tone:?}").to_lowercase();
        format!("<span class=\"{class}\">{}</span>", escaped(text))
    };
    line.pieces().iter().map(span).collect()
}
