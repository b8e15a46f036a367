//! The titles and statements.

use roxmltree::Node;

use super::xml::all;
use judge_base::model::{About, Statement};

pub fn read<'a>(root: Node<'a, 'a>) -> About {
    let by_language = |path, key| {
        all(root, path).into_iter().filter_map(move |node| {
            let language = node.attribute("language").unwrap_or_default();
            Some((language.to_owned(), node.attribute(key)?.to_owned()))
        })
    };
    let statements = by_language("statements/statement", "path");
    About {
        titles: by_language("names/name", "value").collect(),
        sources: root
            .attribute("url")
            .map(str::to_owned)
            .into_iter()
            .collect(),
        statements: statements
            .map(|(language, path)| Statement { language, path })
            .collect(),
        ..About::default()
    }
}
