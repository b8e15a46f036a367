//! Unpacking a zipped package into the cache.

use judge_base::sys::files::RealPath;

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::layout::{self, Layout};
use judge_base::cache::{Cache, Entry, Key};
use judge_base::model::paths::{extension_of, unfit_for_windows};
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::listing::{self, MAX_DEPTH};
use judge_base::sys::{SYSTEM, System, files, publish};

const MAX_UNPACKED_BYTES: u64 = 4096 * MIB;
const MAX_FILES: usize = 200_000;

type Archive = ZipArchive<BufReader<File>>;

pub fn is_archive(path: &Path) -> bool {
    ["zip", "kpp"].contains(&extension_of(path).as_str()) && path.is_file()
}

fn open(path: &Path) -> Result<Archive> {
    let file = BufReader::new(files::open(path)?);
    ZipArchive::new(file)
        .map_err(|cause| Error::at(path, format!("not a readable zip archive: {cause}")))
}

/// Whether a file among other problems is one too. A damaged archive counts, so that it is
/// reported; the export of a folder beside it does not.
pub fn is_package_in_contest(path: &Path) -> bool {
    let is_marker = |name: PathBuf| name.iter().count() <= 2 && layout::is_marker(&name);
    let has_marker = |mut archive: Archive| {
        (0..archive.len()).any(|index| {
            archive
                .by_index_raw(index)
                .ok()
                .and_then(|file| file.enclosed_name())
                .is_some_and(is_marker)
        })
    };
    is_archive(path)
        && Layout::of(&path.with_extension("")).is_none()
        && open(path).map_or(true, has_marker)
        && !publish::is_export(path)
}

/// The entry that holds the package, and the package's folder in it.
pub fn unpack(path: &Path, cache: &Cache) -> Result<(Entry, PathBuf)> {
    let mut archive = open(path)?;
    let key = Key::of("archive").with_file(path)?;
    let entry = cache.get_or_fill(key, |folder| extract(&mut archive, folder).at(path))?;
    let folder = match &listing::entries(&entry.path)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => entry.path.clone(),
    };
    Ok((entry, folder))
}

fn extract(archive: &mut Archive, root: &Path) -> io::Result<()> {
    let refuse = |message: String| Err(io::Error::other(message));
    if archive.len() > MAX_FILES {
        return refuse(format!("it has more than {MAX_FILES} files"));
    }
    let mut total = 0u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index)?.size());
    }
    if total > MAX_UNPACKED_BYTES {
        return refuse(format!(
            "it unpacks to more than {}",
            show_size(MAX_UNPACKED_BYTES)
        ));
    }
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        let name = file.name()?.replace('\\', "/");
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(&name).components().all(is_plain) {
            return refuse(format!("`{name}` would be written outside the package"));
        }
        if let Some(cause) = name
            .split('/')
            .find_map(unfit_for_windows)
            .filter(|_| SYSTEM == System::Windows)
        {
            return refuse(format!("`{name}`: {cause}"));
        }
        if name.matches('/').count() > MAX_DEPTH {
            return refuse(format!("`{name}` is more than {MAX_DEPTH} folders deep"));
        }
        let (path, size) = (root.join(&name), file.size());
        fs::create_dir_all(if name.ends_with('/') {
            &path
        } else {
            path.parent().unwrap_or(root)
        })?;
        if file.is_symlink() {
            links.push((name, path, io::read_to_string(file.take(4096))?));
        } else if !name.ends_with('/') {
            // Reading to the very end checks the checksum; a longer file has lied about its size.
            match io::copy(&mut (&mut file).take(size + 1), &mut File::create(&path)?) {
                Ok(copied) if copied == size => {}
                Ok(_) => return refuse(format!("`{name}` is not of its stated size")),
                Err(cause) => return refuse(format!("`{name}`: {cause}")),
            }
        }
    }
    make_links(&links, root)
}

/// Links come last, so that nothing is written through one. Each has its name, its path and its target.
fn make_links(links: &[(String, PathBuf, String)], root: &Path) -> io::Result<()> {
    let astray = |name: &str| {
        io::Error::other(format!(
            "the link `{name}` leads to nothing inside the package"
        ))
    };
    // Where a link is a copy, it is too late to ask afterwards where it leads.
    if let Some((name, ..)) = links
        .iter()
        .find(|(name, _, target)| !stays_inside(&Path::new(name).with_file_name("").join(target)))
    {
        return Err(astray(name));
    }
    let made = files::link_all(
        links
            .iter()
            .map(|(_, path, target)| (Path::new(target), path.clone())),
    );
    // The cache itself may lie behind a link.
    let root = &root.real()?;
    match links
        .iter()
        .find(|(_, path, _)| !path.real().is_ok_and(|real| real.starts_with(root)))
    {
        Some((name, ..)) => Err(astray(name)),
        None => made.map_err(|error| io::Error::other(error.to_string())),
    }
}

fn stays_inside(relative: &Path) -> bool {
    let depth = relative
        .components()
        .try_fold(0usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
    depth.is_some()
}
