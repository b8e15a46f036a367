//! One self-contained page. The results travel as JSON, which the script only ever sets as text.

mod data;

use judge_base::model::RunResult;

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("details.js"),
    include_str!("matrix.js"),
    include_str!("plot.js"),
    include_str!("page.js"),
);

pub fn html(result: &RunResult) -> Vec<u8> {
    // Without a `<`, nothing in the data can end its element.
    let data = data::page(result).to_string().replace('<', r"\u003c");
    // No text can hold its own hash, so this serves as a nonce and keeps the page reproducible.
    let nonce = blake3::hash(data.as_bytes()).to_hex();
    let page = include_str!("page.html")
        .replace("{{nonce}}", &nonce[..32])
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{script}}", SCRIPT)
        // Last, so that the data is never searched for placeholders.
        .replace("{{data}}", &data);
    page.into_bytes()
}
