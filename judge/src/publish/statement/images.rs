//! The images of a statement. HTML embeds them, and TeX names files that go along with it.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use judge_base::model::paths::{display_path, extension_of};
use judge_base::sys::files;

const MAX_IMAGE_MIB: u64 = 16;

pub struct TexImage {
    pub file: PathBuf,
    /// The file name that the TeX uses. `None` if TeX cannot show this kind of image.
    pub name: Option<String>,
}

impl TexImage {
    /// `number` counts the statement's images from 1.
    pub fn new(file: PathBuf, number: usize) -> Self {
        let extension = extension_of(&file);
        let can_be_shown = matches!(extension.as_str(), "png" | "jpg" | "jpeg");
        let name = can_be_shown.then(|| format!("image-{number}.{extension}"));
        Self { file, name }
    }
}

/// The image as a `data:` URL, or the reason why a page cannot show it.
pub fn data_url(file: &Path) -> Result<String, String> {
    let (extension, shown) = (extension_of(file), display_path(file));
    let media_type = match extension.as_str() {
        "jpg" | "jpeg" => "jpeg",
        "svg" => "svg+xml",
        "png" | "gif" | "webp" => &extension,
        _ => return Err(format!("{shown} is no image that a page can show")),
    };
    let limit = MAX_IMAGE_MIB << 20;
    let opened = files::open(file).map_err(|error| error.to_string())?;
    let mut bytes = Vec::new();
    let read = opened.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > limit {
        return Err(format!("{shown} is larger than {MAX_IMAGE_MIB} MiB"));
    }
    let encoded = BASE64_STANDARD.encode(bytes);
    Ok(format!("data:image/{media_type};base64,{encoded}"))
}
