//! Decides which files a run may touch, and builds the Landlock ruleset that says so. Landlock
//! denies every access that no rule grants.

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

/// The version of Landlock that the kernel has, or zero if it has none.
pub fn version() -> i64 {
    const ASK_VERSION: u32 = 1;
    let call = libc::SYS_landlock_create_ruleset;
    // SAFETY: with this flag the call reads no memory and makes no descriptor.
    unsafe { libc::syscall(call, 0usize, 0usize, ASK_VERSION) }.max(0)
}

/// An open file or folder, and the rights to it and to all that is below it.
type Grant = (OwnedFd, BitFlags<AccessFs>);

/// Builds rulesets. It keeps the grants of the last few programs open, since each runs many times.
#[derive(Default)]
pub struct FileRules {
    /// The most recently used comes first.
    recent: Vec<(Access, Vec<Grant>)>,
}

impl FileRules {
    const REMEMBERED: usize = 3;

    /// The ruleset for one run: the program's grants, its folder, its own files and its stdin.
    pub fn for_run(&mut self, request: &Request, stdin: BorrowedFd) -> io::Result<Option<OwnedFd>> {
        let is_same = |(access, _): &(Access, _)| *access == request.access;
        let entry = match self.recent.iter().position(is_same) {
            Some(index) => self.recent.remove(index),
            None => (request.access.clone(), grants_for(&request.access)),
        };
        self.recent.insert(0, entry);
        self.recent.truncate(Self::REMEMBERED);
        let (_, program_grants) = &self.recent[0];

        let read_file = BitFlags::from(AccessFs::ReadFile);

        let mut run_grants = vec![(open(Path::new(&request.folder))?, all_but_devices())];
        for file in &request.files {
            run_grants.push((open(Path::new(file))?, read_file));
        }
        let grants = program_grants.iter().chain(&run_grants);
        let grants = grants.map(|(fd, rights)| (fd.as_fd(), *rights));
        // A program that opens /dev/stdin opens the file behind it again, which needs a grant.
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
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?)
}

/// The grants that are the same for every run of a program. Missing paths are left out.
fn grants_for(access: &Access) -> Vec<Grant> {
    let mut grants = Vec::new();
    let mut grant = |path: &Path, rights| grants.extend(open(path).map(|fd| (fd, rights)));
    let system = SYSTEM_FOLDERS.iter().map(Path::new);
    let toolchain = system.chain(access.read.iter().map(Path::new));
    let libraries = access.libraries.iter().map(Path::new);

    let mut readable = readable_parts(toolchain, &access.hidden);
    readable.extend(readable_parts(libraries.clone(), &access.secret));
    for path in &readable {
        grant(path, AccessFs::from_read(NEWEST_USED));
    }
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    grant(Path::new("/dev/null"), read_and_write | AccessFs::IoctlDev);
    // Python only finds modules in a folder that it can list.
    for folder in libraries.filter(|path| path.is_dir()) {
        grant(folder, AccessFs::ReadDir.into());
    }
    for folder in &access.write {
        grant(Path::new(folder), all_but_devices());
    }
    grants
}

fn all_but_devices() -> BitFlags<AccessFs> {
    AccessFs::from_all(NEWEST_USED) & !(AccessFs::MakeChar | AccessFs::MakeBlock)
}

/// Paths that together cover the roots, except for what is hidden inside them.
fn readable_parts<'a>(roots: impl Iterator<Item = &'a Path>, hidden: &[OsString]) -> Vec<PathBuf> {
    let mut roots: Vec<_> = roots.filter_map(|path| path.real().ok()).collect();
    roots.sort();
    let hidden: BTreeSet<_> = hidden.iter().map(Path::new).collect();
    let mut readable: Vec<PathBuf> = Vec::new();
    for root in roots {
        if !readable.iter().any(|other| root.starts_with(other)) {
            add_readable_parts(root, &hidden, &mut readable);
        }
    }
    readable
}

/// Adds `path` to `readable`. Landlock has no rule that denies, so a folder with a hidden part is
/// replaced by its other entries.
fn add_readable_parts(path: PathBuf, hidden: &BTreeSet<&Path>, readable: &mut Vec<PathBuf>) {
    // The paths inside a folder sort directly after the folder itself.
    let next = hidden.range(path.as_path()..).next();
    let has_hidden_part = next.is_some_and(|part| part.starts_with(&path));
    if !has_hidden_part {
        readable.push(path);
    } else if !hidden.contains(path.as_path()) {
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            // Landlock checks a link's target, so a grant for the link could expose a hidden file.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                add_readable_parts(entry.path(), hidden, readable);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_with_a_hidden_part_is_replaced_by_its_other_entries() {
        let folder = judge_base::sys::folders::draft_in(&std::env::temp_dir()).unwrap();
        let root = folder.path().real().unwrap();
        for name in ["library", "problem/testdata", "problem/include"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let hidden = root.join("problem/testdata");
        std::os::unix::fs::symlink(&hidden, root.join("link")).unwrap();
        let mut readable = readable_parts([root.as_path()].into_iter(), &[hidden.into()]);
        readable.sort();
        assert_eq!(
            readable,
            [root.join("library"), root.join("problem/include")]
        );
    }
}
