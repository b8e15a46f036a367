//! The hashes that name the entries of the cache.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::model::{Context, Result};
use crate::sys::files::hash_stream;

/// A hash of everything that an entry depends on. It is built up one part at a time, and the order
/// of the parts matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; 32]);

impl Key {
    /// Starts a key for one kind of entry. Each version of the judge gets different keys.
    pub fn of(kind: &str) -> Self {
        Self([0; 32]).with(env!("CARGO_PKG_VERSION")).with(kind)
    }

    pub fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self(blake3::keyed_hash(&self.0, part.as_ref()).into())
    }

    /// Adds a value by its `Debug` text. The value must be plain data with a derived `Debug`, which
    /// spells out every field.
    pub fn with_value(self, value: impl fmt::Debug) -> Self {
        self.with(format!("{value:?}"))
    }

    pub fn with_stream(self, stream: impl io::Read) -> io::Result<Self> {
        Ok(self.with(hash_stream(stream)?.as_bytes()))
    }

    pub fn with_file(self, path: &Path) -> Result<Self> {
        Ok(self.with(hash_file(path).at(path)?))
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex()[..32])
    }
}

pub fn hash_file(path: &Path) -> io::Result<[u8; 32]> {
    Ok(hash_stream(File::open(path)?)?.into())
}
