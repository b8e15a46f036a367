//! One self-contained HTML page that holds a statement, or a booklet of them.

/// One problem's part of a page.
pub struct HtmlStatement {
    /// Empty outside a contest.
    pub(super) letter: String,
    /// The title as plain text, for the browser's tab.
    pub(super) title: String,
    pub(super) title_html: String,
    /// Labels and values, as plain text.
    pub(super) limits: Vec<(&'static str, String)>,
    pub(super) body: String,
}

/// The first page of a booklet.
pub struct Cover<'a> {
    pub title: &'a str,
    pub subtitle: Option<&'a str>,
}

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut html, text);
    html
}

pub fn page(cover: Option<Cover>, statements: &[HtmlStatement]) -> String {
    let title = match &cover {
        Some(cover) => cover.title,
        None => statements.first().map_or("", |first| &first.title),
    };
    let (title, style) = (escaped(title), include_str!("style.css"));
    let mut html = format!(
        r#"<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
"#
    );
    if let Some(cover) = cover {
        html += &cover_page(&cover, statements);
    }
    for (position, statement) in statements.iter().enumerate() {
        html += &article(position, statement);
    }
    html + "</body>\n</html>\n"
}

fn cover_page(cover: &Cover, statements: &[HtmlStatement]) -> String {
    let mut html = format!("<header class=\"cover\"><h1>{}</h1>", escaped(cover.title));
    if let Some(subtitle) = cover.subtitle {
        html += &format!("<p>{}</p>", escaped(subtitle));
    }
    html += "\n<table>\n";
    for (position, statement) in statements.iter().enumerate() {
        let (letter, title) = (escaped(&statement.letter), &statement.title_html);
        html += &format!(
            "<tr><th>{letter}</th><td><a href=\"#problem-{position}\">{title}</a></td></tr>\n"
        );
    }
    html + "</table></header>\n"
}

fn article(position: usize, statement: &HtmlStatement) -> String {
    let (letter, title) = (escaped(&statement.letter), &statement.title_html);
    let mut html = format!("<article id=\"problem-{position}\">\n<header>");
    if !letter.is_empty() {
        html += &format!("<p class=\"letter\">Problem {letter}</p>");
    }
    html += &format!("<h1>{title}</h1><p class=\"facts\">");
    for (label, value) in &statement.limits {
        html += &format!("<span>{label}: {}</span> ", escaped(value));
    }
    html + "</p></header>\n" + &statement.body + "</article>\n"
}
