//! Links between the pages, and from the source to the pages, lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;
use walkdir::WalkDir;

use crate::support::repository;

/// The files at or below these paths of the checkout, without what was installed or is frozen.
fn files(roots: &[&str]) -> Vec<PathBuf> {
    let is_ours = |name: &str| name != "node_modules" && !name.starts_with(".release-");
    roots
        .iter()
        .flat_map(|root| {
            let entries = WalkDir::new(repository().join(root)).into_iter();
            entries.filter_entry(|entry| is_ours(&entry.file_name().to_string_lossy()))
        })
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
        .collect()
}

fn links(markdown: &str) -> Vec<String> {
    let attribute = Regex::new(r#"(?:src|href)="([^"]*)""#).unwrap();
    let mut links = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.into_string());
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                links.extend(
                    attribute
                        .captures_iter(&html)
                        .map(|found| found[1].to_owned()),
                );
            }
            _ => {}
        }
    }
    links
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(markdown: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.parent().unwrap().join(file)
    };
    if anchor.is_empty() {
        return target.exists();
    }
    fs::read_to_string(target).is_ok_and(|text| anchors(&text).iter().any(|name| name == anchor))
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut pages = files(&["README.md", "CHANGELOG.md", "docs"]);
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages {
        for link in links(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            if !link.contains("://") && !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(count > 100, "only {count} links were found");
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_that_the_source_names_exists() {
    // Other tests make a folder of this name, as one that holds no problem.
    const MADE_BY_TESTS: &str = "docs/notes.md";
    let mention = Regex::new(r"\bdocs/[\w/-]+\.(md|png)(#[\w-]+)?").unwrap();
    let readme = repository().join("README.md");
    let roots = [
        ".ci",
        ".github",
        "bench",
        "editors",
        "judge",
        "recipes",
        "schemas",
        "NOTICE",
        "pyproject.toml",
    ];
    let (mut count, mut missing) = (0, Vec::new());
    for file in files(&roots) {
        let bytes = fs::read(&file).unwrap();
        // The search is slow in an unoptimised build, so it sees only the lines that may match.
        for line in String::from_utf8_lossy(&bytes)
            .lines()
            .filter(|line| line.contains("docs/"))
        {
            for page in mention.find_iter(line).map(|found| found.as_str()) {
                count += 1;
                if page != MADE_BY_TESTS && !resolves(&readme, page) {
                    missing.push(format!("{}: {page}", file.display()));
                }
            }
        }
    }
    assert!(count > 10, "only {count} mentions were found");
    assert!(missing.is_empty(), "{missing:#?}");
}
