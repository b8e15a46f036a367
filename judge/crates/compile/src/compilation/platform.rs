//! What native programs need on Windows and macOS. This is kept out of the language table, so that
//! keys and exports are the same on every system.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::sys::{SYSTEM, System, files};

use crate::command::BINARY;

pub const CAN_LINK_STATICALLY: bool = !matches!(SYSTEM, System::MacOs);
/// The flag for a 512 MiB stack, the most that Apple's linker allows on Apple's processors.
const MACOS_STACK: &str = "-Wl,-stack_size,0x20000000";

#[derive(Clone, Copy, PartialEq)]
pub enum CompilerFamily {
    /// GCC, and Clang, which takes the same flags.
    Gnu,
    Rust,
    Pascal,
    Other,
}

impl CompilerFamily {
    pub fn of(compiler: &Path) -> Self {
        let name = stem_of(compiler);
        let is_any_of = |names: &[&str]| name.split('-').any(|part| names.contains(&part));
        if is_any_of(&["gcc", "g++", "cc", "c++", "clang", "clang++"]) {
            Self::Gnu
        } else if is_any_of(&["rustc", "cargo"]) {
            Self::Rust
        } else if is_any_of(&["fpc"]) {
            Self::Pascal
        } else {
            Self::Other
        }
    }

    /// The flag that links a large stack in. On macOS, a limit can raise the stack to only 64 MiB.
    pub fn stack_flag(self) -> Option<OsString> {
        match (SYSTEM, self) {
            (System::MacOs, Self::Gnu) => Some(MACOS_STACK.into()),
            (System::MacOs, Self::Rust) => Some(format!("-Clink-arg={MACOS_STACK}").into()),
            _ => None,
        }
    }
}

/// Copies of sources under plain names, as pairs of the alias and the original name. GCC on Windows
/// cannot open a file whose name is outside the system's code page.
pub struct SourceAliases(Vec<(String, String)>);

impl SourceAliases {
    /// Makes the copies that are needed, and puts their names into `sources`.
    pub fn create(
        family: CompilerFamily,
        folder: &Path,
        sources: &mut [OsString],
    ) -> io::Result<Self> {
        let mut aliases = Vec::new();
        for source in sources {
            if family != CompilerFamily::Gnu || files::is_plainly_named(Path::new(source)) {
                continue;
            }
            let path = folder.join(&source);
            let alias = format!("judge-source-{}.{}", aliases.len(), extension_of(&path));
            let copy = path.with_file_name(&alias);
            fs::copy(&path, &copy)?;
            let plain = files::plain_name(copy.with_file_name("")).join(&alias);
            *source = plain.strip_prefix(folder).unwrap_or(&plain).into();
            aliases.push((alias, name_of(&path)));
        }
        Ok(Self(aliases))
    }

    /// Puts the original names back into the compiler's message.
    pub fn restore_names(&self, message: String) -> String {
        self.0.iter().fold(message, |message, (alias, name)| {
            message.replace(alias, name)
        })
    }
}

/// On Windows, gives a new program its extension, which only some compilers add, and a large stack.
pub fn finish_program(family: CompilerFamily, folder: &Path) -> io::Result<()> {
    if SYSTEM != System::Windows {
        return Ok(());
    }
    let bare = folder.join(BINARY);
    let program = bare.with_extension("exe");
    if files::is_compiled(&bare) {
        fs::rename(&bare, &program)?;
    }
    // Other runtimes have stacks of their own, and Go's refuses a large one.
    if family != CompilerFamily::Other && program.is_file() {
        widen_stack(&mut File::options().read(true).write(true).open(program)?)?;
    }
    Ok(())
}

/// Raises `SizeOfStackReserve` in the program's PE header. Each linker has a different flag for
/// that.
fn widen_stack(program: &mut (impl Read + Write + Seek)) -> io::Result<()> {
    const HEADER_POINTER: u64 = 0x3c;
    const MAGIC: u64 = 24;
    const STACK_RESERVE: u64 = MAGIC + 72;
    const MAGIC_OF_64_BITS: u64 = 0x20b;
    let mut number_at = |offset: u64, width: usize| {
        let mut bytes = [0; 8];
        program.seek(SeekFrom::Start(offset))?;
        program.read_exact(&mut bytes[..width])?;
        io::Result::Ok(u64::from_le_bytes(bytes))
    };
    let header = number_at(HEADER_POINTER, 4)?;
    // A 32-bit program has 2 GiB of addresses for everything.
    let (width, wanted) = if number_at(header + MAGIC, 2)? == MAGIC_OF_64_BITS {
        (8, 1 << 30)
    } else {
        (4, 1 << 28)
    };
    let stack = number_at(header + STACK_RESERVE, width)?.max(wanted);
    program.seek(SeekFrom::Start(header + STACK_RESERVE))?;
    program.write_all(&stack.to_le_bytes()[..width])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_32_bit_programs_stack_is_widened_and_the_next_field_kept() {
        let mut bytes = vec![0; 256];
        bytes[0x3c] = 64;
        bytes[88..90].copy_from_slice(&[0x0b, 0x01]);
        bytes[160..168].copy_from_slice(&[0, 0, 0x20, 0, 0, 0x10, 0, 0]);
        widen_stack(&mut io::Cursor::new(&mut bytes)).unwrap();
        assert_eq!(bytes[160..168], [0, 0, 0, 0x10, 0, 0x10, 0, 0]);
    }

    #[test]
    fn a_compiler_is_known_behind_its_target_and_its_version() {
        for name in ["g++.exe", "g++-14", "x86_64-w64-mingw32-gcc.exe", "clang++"] {
            assert!(
                CompilerFamily::of(Path::new(name)) == CompilerFamily::Gnu,
                "{name}"
            );
        }
        assert!(CompilerFamily::of(Path::new("gccgo")) == CompilerFamily::Other);
    }
}
