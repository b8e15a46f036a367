//! The titles and statements.

use roxmltree::Node;

use super::xml::all;
use judge_base::model::{About, StatementFile};

pub fn read(root: Node) -> About {
    let by_language = |path, attribute| {
        all(root, path).into_iter().filter_map(move |node| {
            let language = node.attribute("language").unwrap_or_default();
            Some((language.to_owned(), node.attribute(attribute)?.to_owned()))
        })
    };
    About {
        titles: by_language("names/name", "value").collect(),
        sources: Vec::from_iter(root.attribute("url").map(str::to_owned)),
        statements: by_language("statements/statement", "path")
            .map(|(language, path)| StatementFile { language, path })
            .collect(),
        ..About::default()
    }
}
