//! Putting a finished folder in the user's hands, as a folder or a zip: whole or not at all, and in the place of
//! nothing but its own untouched forerunner. A seal, which holds a hash of all the rest, tells that.

use std::fs::{self, File};
use std::io::{self, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::files::RealPath;
use super::write::{self, Backup, Existing};
use super::{env, files, folders, interrupt};
use crate::model::paths::extension_of;
use crate::model::{Context, Error, Id, Result};

/// A folder's seal. A zip's is its comment.
const SEAL: &str = "judge-export.txt";
const SEAL_WORDS: &str = "Written by judge export, which replaces it only while it is unchanged.\n";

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
    let mut all = blake3::Hasher::new();
    for (name, path) in contents(root)?
        .into_iter()
        .filter(|(name, _)| name.as_str() != SEAL)
    {
        let hash = match fs::read_link(&path) {
            Ok(target) => blake3::hash(target.as_os_str().as_encoded_bytes()),
            Err(_) => blake3::Hasher::new()
                .update_reader(files::open(&path)?)
                .at(&path)?
                .finalize(),
        };
        all.update(format!("{name}\0{hash}").as_bytes());
    }
    Ok(format!("{SEAL_WORDS}{}\n", all.finalize()))
}

fn seal_of_zip(archive: &mut ZipArchive<impl io::Read + Seek>) -> io::Result<String> {
    let mut all = blake3::Hasher::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        all.update(file.name_raw())
            .update(&file.crc32().to_le_bytes())
            .update(&file.size().to_le_bytes());
    }
    Ok(format!("{SEAL_WORDS}{}\n", all.finalize()))
}

/// A folder counts even if it has been changed.
pub fn is_export(path: &Path) -> bool {
    path.join(SEAL).exists() || is_zip(path) && is_sealed_zip(path)
}

fn is_sealed_zip(path: &Path) -> bool {
    let archive = files::open(path)
        .ok()
        .and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    archive.is_some_and(|mut archive| {
        seal_of_zip(&mut archive).is_ok_and(|seal| seal.as_bytes() == archive.comment())
    })
}

/// Fails where [`publish`] would refuse.
pub fn probe(out: &Path) -> Result<()> {
    let refuse = |cause: &str| Err(Error::at(out, cause).remedy("give another --out"));
    if out == "-" {
        return refuse("an export cannot go to stdout");
    }
    if env::working_folder().is_ok_and(|here| out.real().is_ok_and(|out| here.starts_with(out))) {
        return refuse("an export takes a folder's place, and you are in this one");
    }
    if is_zip(out) {
        return if out.is_dir() {
            refuse("is a folder")
        } else {
            Ok(())
        };
    }
    if !files::is_taken(out) || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none())
    {
        return Ok(());
    }
    match files::open(&out.join(SEAL))
        .ok()
        .and_then(|file| io::read_to_string(io::Read::take(file, 1000)).ok())
    {
        None => refuse("this is no earlier export, so it is left alone"),
        Some(seal) if seal != seal_of_folder(out)? => {
            refuse("this export has been changed, so it is left alone")
        }
        Some(_) => Ok(()),
    }
}

fn go_on() -> Result<()> {
    if interrupt::interrupted() {
        Err(Error::new("interrupted"))
    } else {
        Ok(())
    }
}

/// Told by its content, since Windows keeps no such mark: a script or a binary without an extension.
pub fn is_program(path: &Path) -> bool {
    path.extension().is_none() && (files::is_script(path) || files::is_compiled(path))
}

/// The same files give the same bytes. Their names start with `top`.
pub fn zip(source: &Path, top: &str, into: &File, is_sealed: bool) -> Result<()> {
    let mut writer = ZipWriter::new(into);
    for (name, path) in contents(source)? {
        go_on()?;
        let mut add = || -> io::Result<()> {
            let (name, options) = (
                format!("{top}{name}"),
                SimpleFileOptions::default()
                    .last_modified_time(zip::DateTime::default())
                    .system(zip::System::Unix),
            );
            if let Ok(target) = fs::read_link(&path) {
                return Ok(writer.add_symlink(name, target.to_string_lossy(), options)?);
            }
            let file = path.metadata()?;
            let mode = if is_program(&path) { 0o755 } else { 0o644 };
            writer.start_file(
                name,
                options
                    .unix_permissions(mode)
                    .large_file(file.len() >= u32::MAX.into()),
            )?;
            io::copy(&mut File::open(&path)?, &mut writer).map(drop)
        };
        add().at(&path)?;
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

/// In a zip, names start with `top`.
pub fn publish(source: &Path, top: &str, out: &Path) -> Result<Vec<Backup>> {
    if is_zip(out) {
        // Not inside: on Windows it has a name, and would be packed too.
        let archive = tempfile::tempfile_in(source.with_file_name("")).at(source)?;
        zip(source, top, &archive, true)?;
        return write::write([(
            out,
            archive,
            if is_sealed_zip(out) {
                Existing::Discard
            } else {
                Existing::Keep
            },
        )]);
    }
    let out = &out.real().or_else(|_| std::path::absolute(out)).at(out)?;
    let draft = folders::draft_in(out.parent().unwrap_or(out)).at(out)?;
    let (new, old) = (draft.path().join("new"), draft.path().join("old"));
    for (name, path) in contents(source)? {
        go_on()?;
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
    probe(out)?;
    if files::is_taken(out) {
        folders::rename(out, &old).at(out)?;
    }
    folders::rename(&new, out)
        .inspect_err(|_| drop(fs::rename(&old, out)))
        .at(out)?;
    Ok(Vec::new())
}
