//! Text that has no spaces between its words, and the Markdown in which it is exported.

use super::super::markup::Markup;
use super::text;

#[test]
fn emphasis_works_beside_cjk_punctuation_here_and_in_plain_commonmark() {
    for (source, html) in [
        ("**注意：**这", "<strong>注意：</strong>这"),
        ("求*“和”*的值", "求<em>“和”</em>的值"),
        (
            "是**(甲)**和~~乙。~~丙",
            "是<strong>(甲)</strong>和<del>乙。</del>丙",
        ),
        ("**甲**。**乙**", "<strong>甲</strong>。<strong>乙</strong>"),
        ("甲，\n乙", "甲，乙"),
        ("甲。\n**乙：**\n丙", "甲。<strong>乙：</strong>丙"),
        ("甲 * 乙", "甲 * 乙"),
        ("a**(b)**c", "a**(b)**c"),
    ] {
        let expected = format!("<p>{html}</p>");
        assert_eq!(text(source, Markup::Html), expected);
        let (exported, mut plain) = (text(source, Markup::CommonMark), String::new());
        let options = pulldown_cmark::Options::ENABLE_STRIKETHROUGH;
        pulldown_cmark::html::push_html(
            &mut plain,
            pulldown_cmark::Parser::new_ext(&exported, options),
        );
        assert_eq!(plain.trim(), expected, "{exported}");
    }
}

#[test]
fn lists_that_follow_each_other_stay_apart_in_an_export() {
    let source = "1. 甲\n2. 乙\n1) 丙\n\n- 丁\n* 戊\n- 己\n";
    let exported = text(source, Markup::CommonMark) + "\n";
    assert_eq!(text(&exported, Markup::Html), text(source, Markup::Html));
}

#[test]
fn a_very_long_number_is_exported_whole() {
    let digits = "7".repeat(500_000);
    let exported = text(&format!("{digits}. a"), Markup::CommonMark);
    assert!(exported == format!("{digits}\\. a"));
}
