//! Reads users' files, and undoes what editors and other systems add to text.

use std::io::Read;
use std::path::Path;

use crate::compare::{Cleaned, Cleaning, clean_bytes};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Error, Result};
use crate::sys::files;

pub const MAX_CONFIG_BYTES: u64 = 4 * MIB;

/// A text file of bounded size, cleaned. Bytes that are not UTF-8 become U+FFFD, so that an
/// author's name in another encoding does no harm.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    files::open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .at(path)?;
    if bytes.len() as u64 > limit {
        return Err(Error::at(
            path,
            format!("larger than the limit of {}", show_size(limit)),
        ));
    }
    Ok(String::from_utf8_lossy(&clean_bytes(&bytes)).into_owned())
}

/// A stored file as programs get it.
pub fn stored_text(path: &Path, raw: bool) -> Result<Cleaned<'static>> {
    Cleaned::new(files::open(path)?, Cleaning::of_stored(raw)).at(path)
}
