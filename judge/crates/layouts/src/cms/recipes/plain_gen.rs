//! `gen/GEN`, in which a line holds the generator's arguments and some comments are commands.
//!
//! ```text
//! #ST: 40
//! #STNAME: small
//! #COPY: att/sample.txt
//! 10 1   # The generator gets the arguments `10` and `1`.
//! ```

use std::path::Path;

use super::{GeneratorLine, InputSource, Recipes, words};

/// `line` must be trimmed.
pub fn parse_line(recipes: &mut Recipes, folder: &Path, line: &str) -> Result<(), String> {
    let mut parts = line.split('#');
    let args = words(parts.next().unwrap_or_default());
    if !args.is_empty() {
        recipes.add_case(InputSource::Run(GeneratorLine {
            generator: None,
            args,
            line: line.to_owned(),
        }));
    } else if let Some((keyword, value)) = parts.next().and_then(|text| text.split_once(':')) {
        let value = value.trim();
        match keyword.trim() {
            "ST" => recipes.start_subtask(value)?,
            "STNAME" => recipes.current_subtask()?.name = Some(value.to_owned()),
            "STDEP" => recipes.current_subtask()?.dependencies.extend(words(value)),
            "COPY" => recipes.add_case(InputSource::Copy(folder.join(value))),
            _ => {}
        }
    }
    Ok(())
}
