//! Unpacks a zip archive. It may come from anyone, so its size is bounded and none of its files or
//! links may lead out of the folder that it is unpacked into.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use judge_base::model::paths::{extension_of, unfit_for_windows};
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Error, Result};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::listing::MAX_DEPTH;
use judge_base::sys::{SYSTEM, System};

const MAX_UNPACKED_BYTES: u64 = 4096 * MIB;
const MAX_FILES: usize = 200_000;
const MAX_LINK_BYTES: u64 = 4096;

type Archive = ZipArchive<BufReader<File>>;

/// A symbolic link in an archive.
struct Link {
    name: String,
    target: String,
}

/// A `.kpp`, a Kattis problem package, is a zip too.
pub fn has_archive_extension(path: &Path) -> bool {
    ["zip", "kpp"].contains(&extension_of(path).as_str())
}

pub fn open(path: &Path) -> Result<Archive> {
    let file = BufReader::new(files::open(path)?);
    ZipArchive::new(file)
        .map_err(|cause| Error::at(path, format!("not a readable zip archive: {cause}")))
}

/// Whether the path of any file in the archive matches.
pub fn has_file(path: &Path, matches: fn(&Path) -> bool) -> Result<bool> {
    let mut archive = open(path)?;
    let mut names =
        (0..archive.len()).filter_map(|index| archive.by_index_raw(index).ok()?.enclosed_name());
    Ok(names.any(|name| matches(&name)))
}

pub fn unpack(archive: &mut Archive, root: &Path) -> io::Result<()> {
    check_size(archive)?;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        let name = file.name()?.replace('\\', "/");
        check_name(&name)?;
        let (path, size) = (root.join(&name), file.size());
        let is_folder = name.ends_with('/');
        if is_folder {
            fs::create_dir_all(&path)?;
        } else {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
        }
        if file.is_symlink() {
            let target = io::read_to_string(file.take(MAX_LINK_BYTES))?;
            links.push(Link { name, target });
        } else if !is_folder {
            // Asking for one byte more reads to the very end, which verifies the checksum, and
            // exposes a file that is longer than it claims.
            match io::copy(&mut (&mut file).take(size + 1), &mut File::create(&path)?) {
                Ok(copied) if copied == size => {}
                Ok(_) => return refuse(format!("`{name}` is not of its stated size")),
                Err(cause) => return refuse(format!("`{name}`: {cause}")),
            }
        }
    }
    // Links are made last, so that no file is written through one.
    make_links(&links, root)
}

fn refuse(message: String) -> io::Result<()> {
    Err(io::Error::other(message))
}

fn check_size(archive: &mut Archive) -> io::Result<()> {
    if archive.len() > MAX_FILES {
        return refuse(format!("it has more than {MAX_FILES} files"));
    }
    let mut total = 0u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index)?.size());
    }
    if total > MAX_UNPACKED_BYTES {
        let limit = show_size(MAX_UNPACKED_BYTES);
        return refuse(format!("it unpacks to more than {limit}"));
    }
    Ok(())
}

/// Whether a path that a package states is relative and has no `..`, and so lies inside the package.
pub fn is_plain_relative(path: &Path) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    path.components().all(is_plain)
}

fn check_name(name: &str) -> io::Result<()> {
    if !is_plain_relative(Path::new(name)) {
        return refuse(format!("`{name}` would be written outside the package"));
    }
    if SYSTEM == System::Windows
        && let Some(cause) = name.split('/').find_map(unfit_for_windows)
    {
        return refuse(format!("`{name}`: {cause}"));
    }
    if name.matches('/').count() > MAX_DEPTH {
        return refuse(format!("`{name}` is more than {MAX_DEPTH} folders deep"));
    }
    Ok(())
}

fn make_links(links: &[Link], root: &Path) -> io::Result<()> {
    let refuse_link = |Link { name, .. }: &Link| {
        let message = format!("the link `{name}` leads to nothing inside the package");
        refuse(message)
    };
    // Some systems copy the target in place of linking to it, so targets are checked beforehand.
    for link in links {
        if !stays_inside(&Path::new(&link.name).with_file_name("").join(&link.target)) {
            return refuse_link(link);
        }
    }
    let path_of = |link: &Link| -> PathBuf { root.join(&link.name) };
    let targets = links.iter().map(|link| Path::new(&link.target));
    let made = files::link_all(targets.zip(links.iter().map(path_of)));
    // A chain of links may still lead outside. The cache itself may lie behind a link, too.
    let real_root = root.real()?;
    for link in links {
        let real = path_of(link).real();
        if !real.is_ok_and(|real| real.starts_with(&real_root)) {
            return refuse_link(link);
        }
    }
    made.map_err(|error| io::Error::other(error.to_string()))
}

/// Whether a relative path never climbs above the folder that it starts in.
fn stays_inside(relative: &Path) -> bool {
    let mut depth = 0usize;
    for part in relative.components() {
        match part {
            Component::Normal(_) => depth += 1,
            Component::CurDir => {}
            Component::ParentDir if depth > 0 => depth -= 1,
            _ => return false,
        }
    }
    true
}
