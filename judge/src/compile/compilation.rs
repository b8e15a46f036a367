//! Running the compiler on a snapshot.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::built::{BINARY, environment_list, values};
use super::cache::Draft;
use super::compiler::{BOUNDS, run_compiler};
use super::sources::Sources;
use super::toolchain::Executable;
use super::{BuildError, Builder, Entry, Key, Style, precompile};
use crate::exec::{Access, Cancelled, Exit, Profile, Request, Stop, signals};
use crate::model::units::{show_size, show_time};
use crate::model::{Context, Error};
use crate::sys::folders;

const TMP: &str = ".judge-tmp";
/// Variables that change what a compiler makes, by prefix.
const SETTINGS: [&str; 10] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "JAVA_HOME",
    "GOROOT",
    "NIX_",
];
/// Variables that only help it to find its parts.
const LOCATIONS: [&str; 5] = ["PATH", "HOME", "RUSTUP_", "CARGO_HOME", "PYENV_"];
/// What GCC says when one of its passes gets SIGKILL.
const PASS_KILLED: &str = "fatal error: Killed signal terminated program";
const DISK_FULL: [&str; 3] = [
    "no space left on device",
    "disk quota exceeded",
    "bus error",
];

pub struct Compilation<'a> {
    builder: &'a Builder,
    sources: &'a Sources,
    pub compiler: Option<Executable>,
    style: Style,
}

fn inherited(prefixes: &[&str]) -> BTreeMap<OsString, OsString> {
    let is_wanted = |name: &OsString| {
        prefixes
            .iter()
            .any(|p| name.as_encoded_bytes().starts_with(p.as_bytes()))
    };
    std::env::vars_os()
        .filter(|(name, _)| is_wanted(name))
        .collect()
}

impl<'a> Compilation<'a> {
    pub fn new(
        builder: &'a Builder,
        sources: &'a Sources,
        style: Style,
    ) -> Result<Self, BuildError> {
        let name = sources
            .language
            .build
            .first()
            .filter(|name| !name.starts_with('{'));
        Ok(Self {
            builder,
            sources,
            compiler: name.map(|name| builder.toolchains.find(name)).transpose()?,
            style,
        })
    }

    /// Everything but the sources.
    fn toolchain_key(&self) -> Key {
        let language = &self.sources.language;
        let compiler = self.compiler.as_ref().map(|compiler| compiler.identity);
        let flags = if self.style == Style::Debug {
            &language.debug_flags
        } else {
            &language.static_flags
        };
        Key::of("build").with_value((
            compiler,
            &language.build,
            flags,
            &language.include,
            &language.env,
            inherited(&SETTINGS),
        ))
    }

    pub fn key(&self) -> Key {
        // An unconfined build may have read what a confined one may not.
        self.toolchain_key()
            .with_value(self.builder.profile)
            .with(self.sources.key())
    }

    pub fn run(&self, cancelled: Cancelled) -> Result<Draft, BuildError> {
        let language = &self.sources.language;
        let mut flags = match self.style {
            Style::Debug => &language.debug_flags[..],
            // Another compiler's libraries may be newer than those that a program would find.
            Style::QuickToBuild if self.compiler.as_ref().is_some_and(Executable::is_systems) => {
                &[]
            }
            _ => &language.static_flags,
        };
        let mut header = self.precompiled_header(cancelled);
        loop {
            let draft = self.builder.cache.draft()?;
            self.sources
                .copy_to(&draft.path)
                .at(&self.builder.cache.root)?;
            if language.build.is_empty() {
                return Ok(draft);
            }
            let mut request = self.request(&draft.path, flags, None);
            request.argv.extend(
                header
                    .iter()
                    .flat_map(|entry| ["-I".into(), entry.path.clone().into()]),
            );
            let Some(message) = self.compile(&request, &draft.path, cancelled)? else {
                return Ok(draft);
            };
            // Neither shortcut may cause a compile error: where one might have, go without it.
            let mentions = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
            if header.is_some() && mentions(&["PCH", ".gch", "internal compiler error"]) {
                log::debug!("building again without the precompiled header");
                header = None;
            } else if self.style != Style::Debug
                && !flags.is_empty()
                && mentions(&["collect2", "linking with", "linker", "-static"])
            {
                log::debug!("building again without static linking");
                flags = &[];
            } else {
                return Err(BuildError::Rejected(message));
            }
        }
    }

    fn precompiled_header(&self, cancelled: Cancelled) -> Option<Entry> {
        let header = precompile::usable_header(self.sources, self.compiler.as_ref()?)?;
        let flags = if self.style == Style::Debug {
            &self.sources.language.debug_flags[..]
        } else {
            &[]
        };
        let key = self.toolchain_key().with(header);
        let request = || self.request(Path::new("."), flags, Some(precompile::SOURCE));
        self.builder
            .headers
            .get_or_start(&self.builder.cache, key, header, request, cancelled)
    }

    fn request(&self, folder: &Path, flags: &[String], source: Option<&str>) -> Request {
        let language = &self.sources.language;
        // Relative names keep the compiler's messages short, and the same on every machine.
        let mut values = values(
            self.sources,
            Path::new(""),
            BOUNDS.memory,
            &folder.join(TMP),
        );
        values.binary = Path::new(".").join(BINARY).into();
        values.dir = folder.into();
        if let Some(source) = source {
            values.sources = vec![source.into()];
        }
        let mut argv = values.words(&[&language.build, flags].concat());
        let mut read = vec!["/".into(), self.builder.cache.root.clone()];
        if let Some(compiler) = &self.compiler {
            argv[0] = compiler.path.clone().into();
            read.extend(compiler.installation());
        }
        read.extend(
            language
                .include
                .iter()
                .chain(self.sources.outside.keys())
                .cloned(),
        );

        let mut env = match self.builder.profile {
            Profile::Open => std::env::vars_os().collect(),
            _ => inherited(&[&SETTINGS[..], &LOCATIONS].concat()),
        };
        env.insert("TMPDIR".into(), values.tmp.clone());
        Request {
            argv,
            env: environment_list(env, &language.env, &values),
            folder: folder.into(),
            preloaded: 0,
            bounds: BOUNDS,
            access: Access {
                read: read.into_iter().map(OsString::from).collect(),
                hidden: self.builder.test_data.iter().map(OsString::from).collect(),
            },
            files: Vec::new(),
        }
    }

    /// The compiler's message, if it refused the program.
    fn compile(
        &self,
        request: &Request,
        folder: &Path,
        cancelled: Cancelled,
    ) -> Result<Option<String>, Error> {
        let cache = &self.builder.cache.root;
        fs::create_dir(folder.join(TMP)).at(cache)?;
        let (outcome, message) =
            run_compiler(self.builder.profile, request, cancelled).map_err(Error::new)?;
        let succeeded = outcome.exited_with(0);
        // A compiler that ran out of space may have freed some again by removing its half output.
        let says_full = DISK_FULL
            .iter()
            .any(|sign| message.to_lowercase().contains(sign));
        if !succeeded && folders::is_nearly_full(folder, if says_full { BOUNDS.output } else { 0 })
        {
            return Err(Error::at(cache, "the disk is full")
                .remedy("free some space, or set JUDGE_CACHE_DIR"));
        }
        let _ = folders::remove_tree(&folder.join(TMP));
        let reason = match (outcome.stopped, outcome.exit) {
            _ if succeeded => return Ok(self.missing_product(folder)),
            (Some(Stop::Cpu | Stop::Deadline { .. }), _) => {
                format!("the compiler took more than {}", show_time(BOUNDS.cpu))
            }
            (Some(Stop::Memory), _) => {
                format!("the compiler needed more than {}", show_size(BOUNDS.memory))
            }
            (Some(Stop::Output), _) => {
                format!("the compiler wrote more than {}", show_size(BOUNDS.output))
            }
            (Some(Stop::Tasks), _) => {
                format!("the compiler started more than {} processes", BOUNDS.tasks)
            }
            _ if message.contains(PASS_KILLED) => {
                return Err(Error::new(
                    "the compiler was killed; the machine may have run out of memory",
                ));
            }
            (_, Exit::Signal(signal)) if signals::is_external(signal) => {
                return Err(Error::new(format!(
                    "the compiler was ended by {}",
                    signals::name(signal)
                )));
            }
            (_, Exit::Signal(signal)) => {
                format!("the compiler crashed with {}", signals::name(signal))
            }
            (_, Exit::Code(code)) if message.trim().is_empty() => {
                format!("the compiler exited with code {code}")
            }
            _ if self.builder.profile != Profile::Open && message.contains("Permission denied") => {
                "the sandbox may have denied this; --no-sandbox turns it off".to_owned()
            }
            _ => String::new(),
        };
        let message = message.replace(&format!("{}/", folder.display()), "");
        Ok(Some(
            format!("{}\n{reason}", message.trim_end())
                .trim()
                .to_owned(),
        ))
    }

    fn missing_product(&self, folder: &Path) -> Option<String> {
        let product = match self.sources.language.run.first()?.as_str() {
            "{binary}" => BINARY,
            "{dir}/run" => "run",
            _ => return None,
        };
        (!folder.join(product).is_file()).then(|| "the build made no program to run".to_owned())
    }
}
