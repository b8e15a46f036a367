//! One file that holds a statement, or a booklet of them.

use super::Statement;

pub struct Cover<'a> {
    pub title: &'a str,
    pub subtitle: Option<&'a str>,
}

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    let _ = pulldown_cmark_escape::escape_html(&mut html, text);
    html
}

/// Each statement has a letter, which may be empty.
pub fn page(cover: Option<Cover>, statements: &[(String, Statement)]) -> String {
    let title = cover
        .as_ref()
        .map(|cover| cover.title)
        .or(statements.first().map(|(_, only)| only.title.as_str()))
        .unwrap_or_default();
    let mut html = format!(
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n",
        escaped(title),
        include_str!("style.css")
    );
    if let Some(Cover { title, subtitle }) = cover {
        let entry = |(position, (letter, statement)): (usize, &(String, Statement))| {
            format!(
                "<tr><th>{}</th><td><a href=\"#problem-{position}\">{}</a></td></tr>\n",
                escaped(letter),
                escaped(&statement.title)
            )
        };
        let subtitle = subtitle
            .map(|text| format!("<p>{}</p>", escaped(text)))
            .unwrap_or_default();
        html += &format!(
            "<header class=\"cover\"><h1>{}</h1>{subtitle}\n<table>\n{}</table></header>\n",
            escaped(title),
            statements.iter().enumerate().map(entry).collect::<String>()
        );
    }
    for (
        position,
        (
            letter,
            Statement {
                title, facts, body, ..
            },
        ),
    ) in statements.iter().enumerate()
    {
        let letter = if letter.is_empty() {
            String::new()
        } else {
            format!("<p class=\"letter\">Problem {}</p>", escaped(letter))
        };
        let facts: String = facts
            .iter()
            .map(|(label, value)| format!("<span>{label}: {}</span> ", escaped(value)))
            .collect();
        html += &format!(
            "<article id=\"problem-{position}\">\n<header>{letter}<h1>{}</h1><p class=\"facts\">{facts}</p></header>\n{body}</article>\n",
            escaped(title)
        );
    }
    html + "</body>\n</html>\n"
}
