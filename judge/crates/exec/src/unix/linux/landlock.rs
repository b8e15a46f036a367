//! The files that one run may touch.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use crate::request::{Access, Request};
use judge_base::sys::files::RealPath;

const NEWEST_USED: ABI = ABI::V6;

/// What dynamic linkers and language runtimes read.
pub const SYSTEM_FOLDERS: &[&str] = &[
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/localtime",
];

pub fn version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes no descriptor.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    }
    .max(0)
}

type Grant = (OwnedFd, BitFlags<AccessFs>);

/// Keeps the paths of the last few programs open, since each runs many times.
#[derive(Default)]
pub struct FileRules(Vec<(Access, Vec<Grant>)>);

impl FileRules {
    const REMEMBERED: usize = 3;

    pub fn for_run(&mut self, request: &Request, stdin: BorrowedFd) -> io::Result<Option<OwnedFd>> {
        let known = self.0.iter().position(|(a, _)| *a == request.access);
        let entry = match known {
            Some(index) => self.0.remove(index),
            None => (request.access.clone(), lasting_grants(&request.access)),
        };
        self.0.insert(0, entry);
        self.0.truncate(Self::REMEMBERED);

        let read_file = BitFlags::from(AccessFs::ReadFile);

        let mut passing = vec![(open(Path::new(&request.folder))?, all_but_devices())];
        for file in &request.files {
            passing.push((open(Path::new(file))?, read_file));
        }
        let grants = self.0[0].1.iter().chain(&passing);
        let grants = grants.map(|(fd, rights)| (fd.as_fd(), *rights));
        // Opening /dev/stdin opens the file behind it anew.
        let is_file = FileType::from_raw_mode(rustix::fs::fstat(stdin)?.st_mode).is_file();
        let stdin = is_file.then_some((stdin, read_file));
        ruleset(grants.chain(stdin)).map_err(io::Error::other)
    }
}

fn ruleset<'a>(
    grants: impl Iterator<Item = (BorrowedFd<'a>, BitFlags<AccessFs>)>,
) -> Result<Option<OwnedFd>, RulesetError> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST_USED))?
        .scope(Scope::from_all(NEWEST_USED))?
        .create()?;
    for (fd, rights) in grants {
        ruleset = ruleset.add_rule(PathBeneath::new(fd, rights))?;
    }
    Ok(ruleset.into())
}

fn open(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(
        path,
        OFlags::PATH | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

fn lasting_grants(access: &Access) -> Vec<Grant> {
    let toolchain = SYSTEM_FOLDERS
        .iter()
        .map(Path::new)
        .chain(access.read.iter().map(Path::new));
    let mut readable = carved(toolchain, &access.hidden);
    readable.extend(carved(
        access.libraries.iter().map(Path::new),
        &access.secret,
    ));
    let read = AccessFs::from_read(NEWEST_USED);
    let discard =
        AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
    let mut paths: Vec<_> = readable.iter().map(|path| (path.as_path(), read)).collect();
    paths.push((Path::new("/dev/null"), discard));
    // Python only finds modules in a folder that it can list.
    let libraries = access
        .libraries
        .iter()
        .map(Path::new)
        .filter(|path| path.is_dir());
    paths.extend(libraries.map(|folder| (folder, AccessFs::ReadDir.into())));
    paths.extend(
        access
            .write
            .iter()
            .map(|folder| (Path::new(folder), all_but_devices())),
    );
    let opened = paths
        .into_iter()
        .filter_map(|(path, rights)| Some((open(path).ok()?, rights)));
    opened.collect()
}

fn all_but_devices() -> BitFlags<AccessFs> {
    AccessFs::from_all(NEWEST_USED) & !(AccessFs::MakeChar | AccessFs::MakeBlock)
}

/// The roots, without what is hidden in them.
fn carved<'a>(roots: impl Iterator<Item = &'a Path>, hidden: &[OsString]) -> Vec<PathBuf> {
    let mut roots: Vec<_> = roots.filter_map(|path| path.real().ok()).collect();
    roots.sort();
    let hidden: BTreeSet<_> = hidden.iter().map(Path::new).collect();
    let mut readable: Vec<PathBuf> = Vec::new();
    for root in roots {
        if !readable.iter().any(|other| root.starts_with(other)) {
            carve(root, &hidden, &mut readable);
        }
    }
    readable
}

/// Landlock can only allow, so a folder with a hidden part is replaced by its other entries.
fn carve(path: PathBuf, hidden: &BTreeSet<&Path>, readable: &mut Vec<PathBuf>) {
    // What lies in a folder sorts right after it.
    let next = hidden.range(path.as_path()..).next();
    if !next.is_some_and(|part| part.starts_with(&path)) {
        readable.push(path);
    } else if !hidden.contains(path.as_path()) {
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            // A link is judged by where it leads.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                carve(entry.path(), hidden, readable);
            }
        }
    }
}
