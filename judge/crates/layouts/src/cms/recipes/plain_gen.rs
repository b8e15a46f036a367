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
    // After a space, only CMS still sees a command, and it knows only these two.
    let is_command = if comment.starts_with(char::is_whitespace) {
        !is_for_task_maker && ["ST", "COPY"].contains(&keyword)
    } else {
        COMMANDS.contains(&keyword)
    };
    if !args.is_empty() {
        if is_command {
            return Err("a command needs a line of its own".to_owned());
        }
        recipes.add_case(InputSource::Run(GeneratorLine {
            generator: None,
            args,
            line: line.to_owned(),
        }));
        return Ok(());
    }
    if !is_command {
        if is_misspelt_command(comment) {
            return Err("the commands are #ST:, #STNAME:, #STDEP: and #COPY:".to_owned());
        }
        return Ok(());
    }
    match keyword {
        "ST" => recipes.start_subtask(value)?,
        "STDEP" => recipes.current_subtask()?.dependencies.extend(words(value)),
        "COPY" => recipes.add_case(InputSource::Copy(folder.join(value))),
        _ => {
            let name = &mut recipes.current_subtask()?.name;
            if name.replace(value.to_owned()).is_some() {
                return Err("this subtask has a name already".to_owned());
            }
        }
    }
    Ok(())
}

/// Whether a comment starts with a command that lacks its colon, or has a wrong letter. Passing over
/// one would lose a case or a subtask.
fn is_misspelt_command(comment: &str) -> bool {
    let word = comment.split(|c: char| !c.is_alphabetic()).next();
    let word = word.unwrap_or_default();
    let has_colon = comment[word.len()..].trim_start().starts_with(':');
    let is_close = |command: &&str| {
        // Too many other words differ from `ST` by one letter.
        let mistakes = usize::from(command.len() > 2);
        strsim::osa_distance(command, &word.to_uppercase()) <= mistakes
    };
    COMMANDS.contains(&word) || (has_colon && COMMANDS.iter().any(is_close))
}
