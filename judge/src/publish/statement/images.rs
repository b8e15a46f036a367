//! The images of a statement. HTML embeds them, and an export names files that go along with it.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use pulldown_cmark::{Event, TagEnd};
use regex_lite::Regex;

use judge_base::model::paths::{display_path, extension_of, stem_of};
use judge_base::read::read_text;
use judge_base::sys::files;

const MAX_IMAGE_MIB: u64 = 16;

pub struct ExportedImage {
    pub file: PathBuf,
    /// The file name that the text uses. `None` if it cannot show this kind of image.
    pub name: Option<String>,
    /// It is an SVG image, of which TeX needs a PDF.
    pub needs_printing: bool,
}

impl ExportedImage {
    /// `number` counts the images of the text at `source` from 1.
    pub fn new(file: PathBuf, source: &Path, number: usize, is_tex: bool) -> Self {
        let mut extension = extension_of(&file);
        let mut can_be_shown = matches!(extension.as_str(), "png" | "jpg" | "jpeg" | "svg");
        let needs_printing = is_tex && extension == "svg";
        if needs_printing {
            (extension, can_be_shown) = ("pdf".to_owned(), svg_proportion(&file).is_some());
        }
        // The translations share a folder, and each has images of its own.
        let language = stem_of(source)
            .split_once('.')
            .map(|(_, code)| format!("{code}-"));
        let language = language.unwrap_or_default();
        let name = can_be_shown.then(|| format!("image-{language}{number}.{extension}"));
        Self {
            file,
            name,
            needs_printing,
        }
    }
}

/// An image's width or height, which follows it as in `![](a.png){width=50%}`.
pub struct ImageSize {
    side: &'static str,
    amount: f64,
    /// `%` is a share of the line's width.
    unit: String,
}

impl ImageSize {
    fn parse(braces: &str) -> Option<Self> {
        static SIZE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"^\{ *(width|height) *= *"?(\d{1,4}(?:\.\d{1,3})?) *(%|cm|mm|in|pt|px|em|)"? *\}$"#;
            Regex::new(pattern).expect("the pattern is fixed")
        });
        let (_, [side, amount, unit]) = SIZE.captures(braces)?.extract();
        let size = Self {
            side: if side == "width" { "width" } else { "height" },
            amount: amount.parse().ok()?,
            unit: if unit.is_empty() { "px" } else { unit }.to_owned(),
        };
        // A bare fraction is meant as a share, and would be a dot.
        let is_visible = size.amount >= 1.0 || (size.amount > 0.0 && size.unit != "px");
        (is_visible && (side, unit) != ("height", "%")).then_some(size)
    }

    /// The tag that opens an element around the image.
    pub fn in_html(&self) -> String {
        let Self { side, amount, unit } = self;
        format!("<span class=\"sized by-{side}\" style=\"{side}: {amount}{unit}\">")
    }

    /// The option of `\includegraphics`.
    pub fn in_tex(&self) -> String {
        let Self { side, amount, unit } = self;
        match unit.as_str() {
            "%" => format!(r"{side}={:.4}\textwidth", amount.min(100.0) / 100.0),
            "px" => format!("{side}={:.2}pt", amount * 0.75),
            _ => format!("{side}={amount}{unit}"),
        }
    }
}

/// The sizes of images, by where each image starts in the extracted Markdown. A size that cannot be
/// read is `None`.
pub type ImageSizes = BTreeMap<usize, Option<ImageSize>>;

/// Takes each size out of the text after its image.
pub fn take_sizes(events: &mut [(Event, Range<usize>)]) -> ImageSizes {
    let mut sizes = BTreeMap::new();
    for at in 1..events.len() {
        if let [(Event::End(TagEnd::Image), image), (Event::Text(text), _)] =
            &mut events[at - 1..=at]
            && let Some(inside) = text.strip_prefix('{')
            && ["width", "height"]
                .iter()
                .any(|side| inside.trim_start().starts_with(side))
        {
            let (braces, rest) = text.split_at(text.find('}').map_or(0, |end| end + 1));
            sizes.insert(image.start, ImageSize::parse(braces));
            *text = rest.to_owned().into();
        }
    }
    sizes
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

/// An SVG image's height divided by its width, if it states them.
pub fn svg_proportion(file: &Path) -> Option<f64> {
    let text = read_text(file, MAX_IMAGE_MIB << 20).ok()?;
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(&text, options).ok()?;
    let svg = document.root_element();
    let length = |name| {
        svg.attribute(name)?
            .trim_end_matches(char::is_alphabetic)
            .parse::<f64>()
            .ok()
    };
    let of_view = || {
        let mut sides = svg
            .attribute("viewBox")?
            .split([' ', ','])
            .filter_map(|it| it.parse().ok())
            .skip(2);
        sides.next().zip(sides.next())
    };
    let (width, height) = length("width").zip(length("height")).or_else(of_view)?;
    Some(height / width).filter(|it| (0.01..=100.0).contains(it))
}
