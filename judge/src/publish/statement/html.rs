//! One self-contained HTML page that holds a statement, or a booklet of them.

/// One problem's part of a page.
pub struct HtmlStatement {
    pub(super) language: String,
    /// Empty outside a contest.
    pub(super) letter: String,
    /// Such as `Problem A`.
    pub(super) label: Option<String>,
    /// The title as plain text, for the browser's tab and the top of each printed page.
    pub(super) title: String,
    pub(super) title_html: String,
    /// The limits with their labels, as plain text.
    pub(super) facts: Vec<String>,
    pub(super) body: String,
}

#[derive(Default)]
pub struct Page {
    /// The contest's title, if the problems have one.
    pub contest: Option<String>,
    /// The lines below that title on the cover. There is a cover only for a whole contest.
    pub cover: Option<Vec<String>>,
    /// The word for an editorial, if these are editorials. They do not each start a page.
    pub editorial: Option<String>,
    pub statements: Vec<HtmlStatement>,
}

/// The width in points of the small pages that separate the statements in [`Page::for_measuring`].
pub const DIVIDER_WIDTH: u32 = 72;

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut html, text);
    html
}

/// A CSS string that can end neither itself nor the style sheet.
fn css_string(text: &str) -> String {
    let escape = |c: char| {
        if c == ' ' || c.is_alphanumeric() {
            c.to_string()
        } else {
            format!("\\{:x} ", u32::from(c))
        }
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

impl Page {
    /// The statements at the positions in `tight` get smaller type and spacing.
    pub fn to_html(&self, tight: &[usize]) -> String {
        let mut body = self.cover_page().unwrap_or_default();
        for position in 0..self.statements.len() {
            body += &self.article(position, tight.contains(&position));
        }
        self.around(&body, "")
    }

    /// A page for counting printed pages: each statement as usual and then tight, with a small page
    /// after each copy.
    pub(super) fn for_measuring(&self) -> String {
        let copies = (0..self.statements.len()).flat_map(|at| [(at, false), (at, true)]);
        let copies =
            copies.map(|(at, is_tight)| self.article(at, is_tight) + "<hr class=\"divider\">");
        let style = format!(
            "@page divider {{ size: {DIVIDER_WIDTH}pt; margin: 0; }}\n.divider {{ page: divider; }}\n"
        );
        self.around(&copies.collect::<String>(), &style)
    }

    fn around(&self, body: &str, more_style: &str) -> String {
        let first = self.statements.first();
        let language = first.map_or("", |first| &first.language);
        let name = match (&self.cover, &self.contest) {
            (Some(_), Some(contest)) => Some(contest),
            _ => first.map(|statement| &statement.title),
        };
        let names = Vec::from_iter(name.into_iter().chain(&self.editorial).cloned());
        let title = escaped(&names.join(" · "));
        let (style, headers) = (include_str!("style.css"), self.headers());
        let class = if self.editorial.is_some() {
            "editorial"
        } else {
            "statement"
        };
        format!(
            r#"<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}{headers}{more_style}</style>
</head>
<body class="{class}">
{body}</body>
</html>
"#
        )
    }

    /// The rules for the top of each printed page: the contest on the left, the problem on the right.
    fn headers(&self) -> String {
        let names = Vec::from_iter(self.contest.iter().chain(&self.editorial).cloned());
        let mut css = format!(
            "@page {{ @top-left {{ content: {}; }} }}\n",
            css_string(&names.join(" · "))
        );
        // A page of editorials may hold several problems, so its top names none.
        if self.editorial.is_some() {
            return css;
        }
        for (position, statement) in self.statements.iter().enumerate() {
            let parts = Vec::from_iter(statement.label.iter().chain([&statement.title]).cloned());
            let name = css_string(&parts.join(" · "));
            css += &format!(
                "#problem-{position} {{ page: problem-{position}; }}\n\
                 @page problem-{position} {{ @top-right {{ content: {name}; }} }}\n"
            );
        }
        css
    }

    fn cover_page(&self) -> Option<String> {
        let mut html = format!(
            "<header class=\"cover\"><h1>{}</h1>",
            escaped(self.contest.as_ref()?)
        );
        for line in self.cover.as_ref()?.iter().chain(&self.editorial) {
            html += &format!("<p>{}</p>", escaped(line));
        }
        html += "\n<table>\n";
        for (position, statement) in self.statements.iter().enumerate() {
            let (letter, title) = (escaped(&statement.letter), &statement.title_html);
            html += &format!(
                "<tr><th>{letter}</th><td><a href=\"#problem-{position}\">{title}</a></td></tr>\n"
            );
        }
        Some(html + "</table></header>\n")
    }

    fn article(&self, position: usize, is_tight: bool) -> String {
        let statement = &self.statements[position];
        let language = &statement.language;
        let class = if is_tight { " class=\"tight\"" } else { "" };
        let mut html =
            format!("<article id=\"problem-{position}\" lang=\"{language}\"{class}>\n<header>");
        if let Some(label) = &statement.label {
            html += &format!("<p class=\"letter\">{}</p>", escaped(label));
        }
        html += &format!("<h1>{}</h1><p class=\"facts\">", statement.title_html);
        // Without a cover, nothing else on the screen says that this is no statement.
        let mut facts = Vec::from_iter(&statement.facts);
        if self.cover.is_none() {
            facts.extend(&self.editorial);
        }
        for fact in facts {
            html += &format!("<span>{}</span> ", escaped(fact));
        }
        html + "</p></header>\n" + &statement.body + "</article>\n"
    }
}
