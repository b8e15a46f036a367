//! Storing a build in the cache, and finding it again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use judge_base::cache::{Cache, CacheDraft, CacheEntry, Key};
use judge_base::model::{Error, Result};

use super::inputs::BuildInputs;
use crate::boundaries::Boundaries;

/// A build in the cache. What a build reads is known only afterwards, so it is stored in two steps.
/// The `base` key, of what was known before, leads to a note with the inputs and the `detail`. The
/// built files are under a key that covers those inputs too.
pub struct CachedBuild<T> {
    pub entry: CacheEntry,
    pub inputs: BuildInputs,
    pub detail: T,
}

impl<T: Serialize + DeserializeOwned> CachedBuild<T> {
    /// Returns the latest build under `base`, or the reason why it cannot be used.
    pub fn get(cache: &Cache, base: Key, boundaries: &Boundaries) -> Result<Self> {
        let note = cache.read_note(base);
        let note = note.ok_or_else(|| Error::new("it is not in the cache"))?;
        let damaged = || Error::new("its entry is gone or damaged");
        let (check, text) = note.split_first_chunk::<32>().ok_or_else(damaged)?;
        if blake3::hash(text) != *check {
            return Err(damaged());
        }
        let (inputs, detail): (BuildInputs, T) = postcard::from_bytes(text).map_err(Error::new)?;
        inputs.verify(boundaries)?;
        let entry = cache.get(inputs.key(base)).ok_or_else(damaged)?;
        Ok(Self {
            entry,
            inputs,
            detail,
        })
    }

    /// Stores a build. If its inputs could not be recorded, it is used this once and never again.
    pub fn publish(
        cache: &Cache,
        base: Key,
        inputs: Result<BuildInputs>,
        detail: T,
        draft: CacheDraft,
    ) -> Result<Self> {
        let inputs = match inputs {
            Ok(inputs) => {
                let text = postcard::to_stdvec(&(&inputs, &detail)).map_err(Error::new)?;
                cache.write_note(base, &[blake3::hash(&text).as_bytes(), &text[..]].concat());
                inputs
            }
            Err(cause) => {
                log::debug!("this build will not be reused: {cause}");
                BuildInputs::unique(&draft.path)
            }
        };
        Ok(Self {
            entry: cache.publish(inputs.key(base), draft)?,
            inputs,
            detail,
        })
    }
}
