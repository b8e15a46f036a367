//! Writes an export to the place that the user named, as a folder or a zip, whole or not at all.
//!
//! Each export carries a *seal*, which is a hash of its contents. A seal that still matches proves
//! that the judge wrote the export and that nobody has edited it, so it is safe to replace. Any
//! other folder is left alone, and any other zip is kept as a backup.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::RealPath;
use super::write::{self, Backup, Existing};
use super::{env, files, folders, interrupt};
use crate::model::paths::{extension_of, name_of};
use crate::model::{Context, Error, Id, Result};

/// The file that holds a folder's seal. A zip's seal is its comment.
const SEAL: &str = "judge-export.txt";
const SEAL_WORDS: &str = "Written by judge export, which replaces it only while it is unchanged.\n";
/// Files that CMS's importer and file managers leave in a folder. They are no edits.
const LEFT_BY_TOOLS: [&str; 6] = [
    ".itime",
    ".itime_contest",
    ".import_error",
    ".import_error_contest",
    ".DS_Store",
    "Thumbs.db",
];

pub fn is_zip(path: &Path) -> bool {
    extension_of(path) == "zip"
}

/// The files and links below a folder, in a fixed order.
fn contents(root: &Path) -> Result<Vec<(Id, PathBuf)>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).sort_by_file_name() {
        let entry = entry.map_err(|cause| Error::at(root, cause))?;
        if !entry.file_type().is_dir() {
            found.push((Id::of(entry.path(), root), entry.into_path()));
        }
    }
    Ok(found)
}

fn seal_of_folder(root: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for (name, path) in contents(root)? {
        if name.as_str() == SEAL || LEFT_BY_TOOLS.contains(&name_of(&path).as_str()) {
            continue;
        }
        let hash = match fs::read_link(&path) {
            Ok(target) => blake3::hash(target.as_os_str().as_encoded_bytes()),
            Err(_) => files::hash(&path)?,
        };
        hasher.update(format!("{name}\0{hash}").as_bytes());
    }
    Ok(format!("{SEAL_WORDS}{}\n", hasher.finalize()))
}

fn seal_of_zip(archive: &mut ZipArchive<impl Read + Seek>) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        hasher
            .update(file.name_raw())
            .update(&file.crc32().to_le_bytes())
            .update(&file.size().to_le_bytes());
    }
    Ok(format!("{SEAL_WORDS}{}\n", hasher.finalize()))
}

/// Whether the judge exported this folder or zip. A folder counts even if it has been edited since.
pub fn is_export(path: &Path) -> bool {
    path.join(SEAL).exists() || (is_zip(path) && is_sealed_zip(path))
}

fn is_sealed_zip(path: &Path) -> bool {
    let archive = files::open(path)
        .ok()
        .and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    archive.is_some_and(|mut archive| {
        seal_of_zip(&mut archive).is_ok_and(|seal| seal.as_bytes() == archive.comment())
    })
}

/// Fails if [`write_export`] would refuse to write to `out`.
pub fn check_destination(out: &Path) -> Result<()> {
    let refuse = |cause: &str| Err(Error::at(out, cause).remedy("give another --out"));
    if out == "-" {
        return refuse("an export cannot go to stdout");
    }
    if env::working_folder().is_ok_and(|here| out.real().is_ok_and(|out| here.starts_with(out))) {
        return refuse("an export takes a folder's place, and you are in this one");
    }
    if is_zip(out) {
        if out.is_dir() {
            return refuse("is a folder");
        }
        return Ok(());
    }
    let is_empty_folder = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    if is_empty_folder || !files::is_taken(out) {
        return Ok(());
    }
    let seal_file = files::open(&out.join(SEAL)).ok();
    match seal_file.and_then(|file| io::read_to_string(file.take(1000)).ok()) {
        None => refuse("this is no earlier export, so it is left alone"),
        Some(seal) if seal != seal_of_folder(out)? => {
            refuse("this export has been changed, so it is left alone")
        }
        Some(_) => Ok(()),
    }
}

fn stop_if_interrupted() -> Result<()> {
    if interrupt::interrupted() {
        Err(Error::new("interrupted"))
    } else {
        Ok(())
    }
}

/// Whether the file should be marked executable: a script or a binary without an extension. This
/// goes by content, since Windows keeps no such mark.
pub fn is_program(path: &Path) -> bool {
    path.extension().is_none() && (files::is_script(path) || files::is_compiled(path))
}

/// The names in the zip of a folder, in order. Each folder has an entry too, which ends in a slash,
/// since DOMjudge finds a solution that is a folder by that.
pub fn zip_names(source: &Path) -> Result<Vec<String>> {
    let mut names = BTreeSet::new();
    for (name, _) in contents(source)? {
        names.extend(name.ancestors().skip(1).map(|folder| format!("{folder}/")));
        names.insert(name.to_string());
    }
    Ok(Vec::from_iter(names))
}

/// Packs the folder `source` into a zip, with `top` before each name. The same files always give
/// the same bytes.
pub fn zip(source: &Path, top: &str, into: &File, is_sealed: bool) -> Result<()> {
    let mut writer = ZipWriter::new(into);
    for name in zip_names(source)? {
        stop_if_interrupted()?;
        let path = Id::new(name.as_str()).path_in(source);
        add_to_zip(&mut writer, format!("{top}{name}"), &path).at(&path)?;
    }
    let finish = || -> io::Result<()> {
        let seal = seal_of_zip(&mut writer.finish_into_readable()?)?;
        let mut file = into;
        if is_sealed {
            // An archive ends with the length of its comment, and then that comment.
            file.seek(io::SeekFrom::End(-2))?;
            file.write_all(&[&(seal.len() as u16).to_le_bytes(), seal.as_bytes()].concat())?;
        }
        file.rewind()
    };
    finish().at(source)
}

/// Adds the file, link or folder at `path`. A folder's name ends in a slash.
fn add_to_zip(writer: &mut ZipWriter<&File>, name: String, path: &Path) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix);
    if name.ends_with('/') {
        return Ok(writer.add_directory(name, options.unix_permissions(0o755))?);
    }
    if let Ok(target) = fs::read_link(path) {
        return Ok(writer.add_symlink(name, target.to_string_lossy(), options)?);
    }
    let is_large = path.metadata()?.len() >= u64::from(u32::MAX);
    let mode = if is_program(path) { 0o755 } else { 0o644 };
    writer.start_file(name, options.unix_permissions(mode).large_file(is_large))?;
    io::copy(&mut File::open(path)?, writer).map(drop)
}

/// Copies the folder `source` to `out`, and seals it. If `out` names a zip, the names inside start
/// with `top`.
pub fn write_export(source: &Path, top: &str, out: &Path) -> Result<Vec<Backup>> {
    if !is_zip(out) {
        write_folder(source, out)?;
        return Ok(Vec::new());
    }
    // The temporary file goes beside `source`. Inside, it would be packed too on Windows, where it
    // has a name.
    let archive = tempfile::tempfile_in(source.with_file_name("")).at(source)?;
    zip(source, top, &archive, true)?;
    let existing = if is_sealed_zip(out) {
        Existing::Discard
    } else {
        Existing::Keep
    };
    write::write([(out, archive, existing)])
}

/// Builds the copy beside `out` and then swaps it in, so that a failure leaves `out` as it was.
fn write_folder(source: &Path, out: &Path) -> Result<()> {
    let out = &out.real().or_else(|_| std::path::absolute(out)).at(out)?;
    let draft = folders::draft_in(out.parent().unwrap_or(out)).at(out)?;
    let (new, old) = (draft.path().join("new"), draft.path().join("old"));
    for (name, path) in contents(source)? {
        stop_if_interrupted()?;
        let copy = name.path_in(&new);
        let place = || match fs::read_link(&path) {
            Ok(target) => files::link(&target, &copy),
            Err(_) => fs::copy(&path, &copy).map(drop),
        };
        fs::create_dir_all(copy.with_file_name(""))
            .and_then(|()| place())
            .at(out)?;
    }
    fs::write(new.join(SEAL), seal_of_folder(&new)?).at(out)?;
    check_destination(out)?;
    if files::is_taken(out) {
        folders::rename(out, &old).at(out)?;
    }
    folders::rename(&new, out)
        .inspect_err(|_| drop(fs::rename(&old, out)))
        .at(out)
}
