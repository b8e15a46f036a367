//! The format that a problem's cases suggest.

use std::io::Read;
use std::path::Path;

use judge_base::model::text::count;
use judge_base::model::units::MIB;
use judge_base::model::{Context, Result};
use judge_base::read;
use judge_input::{Guess, infer, is_plain, tidied};

/// The smallest inputs are read, up to this many bytes in all.
const MOST_READ: u64 = 32 * MIB;

pub struct Guessed {
    /// Nothing, where no format fits.
    pub guess: Option<Guess>,
    pub cases: usize,
    pub notes: Vec<String>,
}

pub fn guess_format(inputs: &[&Path], stop: &dyn Fn() -> bool) -> Result<Guessed> {
    let sized = inputs
        .iter()
        .map(|path| Ok((path.metadata().at(path)?.len(), *path)));
    let mut sized = sized.collect::<Result<Vec<_>>>()?;
    sized.sort();
    let (mut texts, mut untidy, mut total) = (Vec::new(), 0, 0);
    for (size, path) in sized {
        total += size;
        if total > MOST_READ {
            break;
        }
        let mut text = Vec::new();
        read::stored_text(path, false)?
            .read_to_end(&mut text)
            .at(path)?;
        let tidy = tidied(&text);
        untidy += usize::from(
            text.split(|&byte| byte == b'\n')
                .any(|line| line.trim_ascii_end() != line),
        );
        texts.push(tidy);
    }
    let mut notes = Vec::new();
    if texts.len() < inputs.len() {
        notes.push(format!(
            "the guess leaves out {} too large to read",
            count(inputs.len() - texts.len(), "case")
        ));
    }
    if untidy > 0 {
        notes.push(format!(
            "the guess ignores the spaces at the ends of lines in {}",
            count(untidy, "case")
        ));
    }
    if !texts.iter().all(|text| is_plain(text)) {
        notes.push(
            "a case has a tab or a character beyond ASCII, and no guess covers those".to_owned(),
        );
    }
    Ok(Guessed {
        guess: infer(&texts, stop),
        cases: texts.len(),
        notes,
    })
}
