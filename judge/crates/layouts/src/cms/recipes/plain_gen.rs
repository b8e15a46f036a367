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

const COMMANDS: [&str; 4] = ["ST", "STNAME", "STDEP", "COPY"];

/// `line` must be trimmed. `is_for_task_maker` says that CMS never reads this file.
pub fn parse_line(
    recipes: &mut Recipes,
    folder: &Path,
    line: &str,
    is_for_task_maker: bool,
) -> Result<(), String> {
    let mut parts = line.split('#');
    let args = words(parts.next().unwrap_or_default());
    let comment = parts.next().unwrap_or_default();
    let (keyword, value) = comment.split_once(':').unwrap_or_default();
    let (keyword, value) = (keyword.trim_start(), value.trim());
    if !args.is_empty() {
        recipes.add_case(InputSource::Run(GeneratorLine {
            generator: None,
            args,
            line: line.to_owned(),
        }));
        if COMMANDS.contains(&keyword) {
            recipes.pass_over(line, "a command needs a line of its own");
        }
        return Ok(());
    }
    // After a space, only CMS still sees a command, and it knows only these two.
    let is_spaced = comment.starts_with(char::is_whitespace);
    if is_spaced && (is_for_task_maker || !["ST", "COPY"].contains(&keyword)) {
        return Ok(());
    }
    match keyword {
        "ST" => recipes.start_subtask(value)?,
        "STNAME" => {
            let name = &mut recipes.current_subtask()?.name;
            if name.replace(value.to_owned()).is_some() {
                return Err("this subtask has a name already".to_owned());
            }
        }
        "STDEP" => recipes.current_subtask()?.dependencies.extend(words(value)),
        "COPY" => recipes.add_case(InputSource::Copy(folder.join(value))),
        _ if looks_like_command(comment) => {
            recipes.pass_over(line, "the commands are #ST:, #STNAME:, #STDEP: and #COPY:");
        }
        _ => {}
    }
    Ok(())
}

/// Whether a comment starts with a command in the wrong form, or with a word that is close to one.
fn looks_like_command(comment: &str) -> bool {
    let mut words = comment.split(|c: char| !c.is_alphabetic());
    let word = words.next().unwrap_or_default().to_uppercase();
    let has_colon = comment.contains(':');
    let is_close = |command: &&str| strsim::damerau_levenshtein(command, &word) <= 1;
    COMMANDS.contains(&word.as_str()) || (has_colon && word.len() > 1 && COMMANDS.iter().any(is_close))
}
