//! Kotlin: which class of a built jar to start.

use std::io::{self, Read};
use std::path::Path;

use zip::ZipArchive;

use judge_base::model::units::MIB;
use judge_base::sys::files;

const MAIN_DESCRIPTOR: &[u8] = b"([Ljava/lang/String;)V";
/// A constant of four bytes in a class file.
const MAIN_NAME: &[u8] = b"\x01\x00\x04main";
const RUNTIME: [&str; 3] = ["kotlin/", "org/", "META-INF/"];

/// `entry` is a class or a file that the package names. The compiler itself only names the class
/// of a `main` that lies outside any object.
pub fn main_class(jar: &Path, entry: Option<&str>) -> Option<String> {
    let mut jar = ZipArchive::new(io::BufReader::new(files::open_untrusted(jar)?)).ok()?;
    let mut stated = None;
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
        if is_manifest {
            let text = String::from_utf8_lossy(&bytes).replace("\r\n ", "");
            stated = text
                .lines()
                .find_map(|line| line.strip_prefix("Main-Class: "))
                .map(str::to_owned);
        } else if [MAIN_NAME, MAIN_DESCRIPTOR]
            .iter()
            .all(|sign| memchr::memmem::find(&bytes, sign).is_some())
        {
            classes.extend(
                name.strip_suffix(".class")
                    .map(|class| class.replace('/', ".")),
            );
        }
    }
    // A companion object's `main` is also its outer class's.
    classes.sort_by_key(|class| (class.contains('$'), class.clone()));
    let named = entry.and_then(|entry| {
        let wanted = entry.strip_suffix(".kt").unwrap_or(entry).to_lowercase();
        classes
            .iter()
            .find(|class| [wanted.clone(), format!("{wanted}kt")].contains(&class.to_lowercase()))
    });
    named.cloned().or(stated).or(classes.into_iter().next())
}
