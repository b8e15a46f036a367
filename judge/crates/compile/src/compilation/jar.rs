//! Finding the class to start in a jar that the Kotlin compiler has built.

use std::io::{self, Read};
use std::path::Path;

use zip::ZipArchive;

use judge_base::model::units::MIB;
use judge_base::sys::files;

const MAIN_DESCRIPTOR: &[u8] = b"([Ljava/lang/String;)V";
/// The string `main`, with its tag and length, as a class file's constant pool stores it.
const MAIN_NAME: &[u8] = b"\x01\x00\x04main";
/// The folders of Kotlin's own run-time library.
const RUNTIME: [&str; 3] = ["kotlin/", "org/", "META-INF/"];

/// Prefers the `entry` that the package names, which is a class or a file. Next comes the class in
/// the jar's manifest, but the compiler names one only for a top-level `main`. Last comes any class
/// that has a `main`.
pub fn main_class(jar: &Path, entry: Option<&str>) -> Option<String> {
    let mut jar = ZipArchive::new(io::BufReader::new(files::open_untrusted(jar)?)).ok()?;
    let mut in_manifest = None;
    let mut classes = Vec::new();
    for index in 0..jar.len() {
        let mut file = jar.by_index(index).ok()?;
        let name = file.name().ok()?.to_string();
        let is_manifest = name == "META-INF/MANIFEST.MF";
        if !is_manifest && RUNTIME.iter().any(|folder| name.starts_with(folder)) {
            continue;
        }
        let mut bytes = Vec::new();
        (&mut file).take(16 * MIB).read_to_end(&mut bytes).ok()?;
        let has = |part: &[u8]| memchr::memmem::find(&bytes, part).is_some();
        if is_manifest {
            // A long line of a manifest continues after a line break and a space.
            let text = String::from_utf8_lossy(&bytes).replace("\r\n ", "");
            let mut lines = text.lines();
            in_manifest =
                lines.find_map(|line| Some(line.strip_prefix("Main-Class: ")?.to_owned()));
        } else if has(MAIN_NAME) && has(MAIN_DESCRIPTOR) {
            let class = name.strip_suffix(".class");
            classes.extend(class.map(|class| class.replace('/', ".")));
        }
    }
    // A companion object's `main` is in its outer class too, so outer classes come first.
    classes.sort_by_key(|class| (class.contains('$'), class.clone()));
    let named = entry.and_then(|entry| {
        let wanted = entry.strip_suffix(".kt").unwrap_or(entry).to_lowercase();
        // Kotlin puts the top-level functions of `Main.kt` into a class `MainKt`.
        let names = [format!("{wanted}kt"), wanted];
        classes
            .iter()
            .find(|class| names.contains(&class.to_lowercase()))
    });
    named.or(in_manifest.as_ref()).or(classes.first()).cloned()
}
