//! Running the compiler on a snapshot.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::allowances::Allowances;
use super::boundaries::Boundaries;
use super::compiler::{self, BOUNDS, run_compiler};
use super::error::BuildError;
use super::language::kotlin;
use super::layout::Layout;
use super::platform::{self, Aliases, Family};
use super::precompile::{self, HeaderOrder, Headers};
use super::reads::{self, Named};
use super::record::{Reading, Record, Recorded};
use super::report::{self, TMP};
use super::sources::Sources;
use super::template::{BINARY, Values, environment_list};
use super::toolchain::{Executable, Toolchains};
use super::warnings::{likely_bugs, without_warnings};
use super::{Style, refusal};
use judge_base::cache::{Cache, Key};
use judge_base::model::paths::stem_of;
use judge_base::model::{Context, Error, Language, Reach, Result};
use judge_base::sys::{files, folders, programs};
use judge_exec::{Cancelled, Probes, Profile, Request};

/// What all builds of one command share.
pub struct Workshop {
    pub cache: Arc<Cache>,
    pub toolchains: Toolchains,
    pub headers: Headers,
    pub profile: Profile,
    pub boundaries: Boundaries,
}

pub struct Compilation<'a> {
    workshop: &'a Workshop,
    pub sources: Sources,
    pub compiler: Option<Executable>,
    style: Style,
    named: Named,
}

/// What may change from one try at a build to the next.
struct Approach {
    /// These two save time, and could themselves cause a compile error.
    header: Option<Recorded<()>>,
    links_statically: bool,
    allowances: Allowances,
}

impl Approach {
    /// Says whether a refusal shows something else to try.
    fn revise(&mut self, message: &str, language: &Language) -> bool {
        let mentions = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
        if self.allowances.learn(message, language) {
            log::debug!("building again without what this toolchain lacks");
        // With one, some MinGWs crash without a word.
        } else if self.header.is_some()
            && (mentions(&["PCH", ".gch", "internal compiler error"])
                || message.starts_with("the compiler exited"))
        {
            log::debug!("building again without the precompiled header");
            self.header = None;
        } else if self.links_statically
            && mentions(&["collect2", "linking with", "linker", "-static"])
        {
            log::debug!("building again without static linking");
            self.links_statically = false;
        } else {
            return false;
        }
        true
    }
}

impl<'a> Compilation<'a> {
    pub fn new(workshop: &'a Workshop, sources: Sources, style: Style) -> Result<Self, BuildError> {
        let name = sources
            .language
            .build
            .first()
            .filter(|name| !name.starts_with('{'));
        let compiler = name
            .map(|name| workshop.toolchains.find(name))
            .transpose()?;
        Ok(Self {
            workshop,
            named: Named::by(&sources.language),
            compiler,
            sources,
            style,
        })
    }

    fn family(&self) -> Family {
        self.compiler
            .as_ref()
            .map_or(Family::Other, |compiler| Family::of(&compiler.path))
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
        // An unconfined build may have read what a confined one may not.
        Key::of("recorded build")
            .with_value((
                compiler,
                &language.build,
                flags,
                &language.warning_flags,
                &language.env,
                compiler::settings(),
                self.workshop.profile,
            ))
            .with_value((&self.named.folders, &self.named.files))
    }

    /// All that is known of the build before it runs.
    pub fn key(&self) -> Key {
        let is_submission = matches!(self.sources.reach, Reach::Submission(_));
        self.toolchain_key()
            .with_value((is_submission, &self.sources.language.read))
            .with(self.sources.key())
    }

    pub fn run(&mut self, key: Key, cancelled: Cancelled) -> Result<Recorded<Layout>, BuildError> {
        let Workshop {
            cache, boundaries, ..
        } = self.workshop;
        if let Some(compiler) = &self.compiler {
            self.named.add_paths_in_file(&compiler.path, true);
        }
        let known_files = self.sources.origins.len();
        let mut approach = self.first_approach(cancelled);
        let mut first_start = None;
        loop {
            let draft = cache.draft()?;
            let start = *first_start.get_or_insert(files::stamp(&draft.path).at(&cache.root)?);
            self.sources.copy_to(&draft.path).at(&cache.root)?;
            let message = match self.compile(&draft.path, &approach, cancelled)? {
                Ok((mut reading, warnings)) => {
                    reading
                        .files
                        .extend_from_slice(&self.sources.origins[known_files..]);
                    let header = approach.header.as_ref().map(|header| &header.record);
                    let record = Record::new(reading, header, start, boundaries);
                    return Ok(Recorded::publish(
                        cache,
                        key,
                        record,
                        Layout {
                            warnings,
                            ..self.layout(&draft.path)
                        },
                        draft,
                    )?);
                }
                Err(message) => message,
            };
            if self
                .sources
                .take_missed(&report::missed_names(&message), self.workshop.secrets())
            {
                log::debug!("building again with the files that the compiler missed");
            } else if !approach.revise(&message, &self.sources.language) {
                let hint = self.sources.withheld.hint(&message);
                return Err(BuildError::Rejected(
                    [without_warnings(&message)]
                        .into_iter()
                        .chain(hint)
                        .chain(approach.allowances.hint())
                        .collect::<Vec<_>>()
                        .join("\n"),
                ));
            }
        }
    }

    fn first_approach(&self, cancelled: Cancelled) -> Approach {
        let wants_static = match self.style {
            Style::Debug => false,
            Style::QuickToStart => true,
            // Another compiler's libraries may be newer than those that a program would find.
            Style::QuickToBuild => !self.compiler.as_ref().is_some_and(Executable::is_systems),
        };
        Approach {
            allowances: Allowances::default(),
            header: self.precompiled_header(cancelled),
            links_statically: wants_static
                && platform::CAN_LINK_STATICALLY
                && !self.sources.language.static_flags.is_empty(),
        }
    }

    fn precompiled_header(&self, cancelled: Cancelled) -> Option<Recorded<()>> {
        let header = precompile::usable_header(&self.sources, self.compiler.as_ref()?)?;
        let key = self.toolchain_key().with(header);
        let order = || {
            let mut values = self.values(Path::new("."));
            values.sources = vec![precompile::SOURCE.into()];
            HeaderOrder {
                key,
                header: header.to_owned(),
                request: self.request(Path::new("."), &values, false),
                profile: self.workshop.profile,
                searched: self.named.folders.iter().map(OsString::from).collect(),
            }
        };
        self.workshop
            .headers
            .get_or_start(&self.workshop.cache, key, order, cancelled)
    }

    fn values(&self, folder: &Path) -> Values {
        // Relative names keep the compiler's messages short, and the same on every machine.
        let mut values = Values::new(
            &self.sources.language,
            &self.sources.layout(),
            Path::new(""),
            BOUNDS.memory,
            &folder.join(TMP),
        );
        values.binary = Path::new(".").join(BINARY).into();
        values.dir = folder.into();
        values
    }

    fn request(&self, folder: &Path, values: &Values, links_statically: bool) -> Request {
        let language = &self.sources.language;
        let flags = match self.style {
            Style::Debug => &language.debug_flags[..],
            _ if links_statically => &language.static_flags,
            _ => &[],
        };
        // Before the user's own flags, which may turn them off.
        let (compiler, rest) = language.build.split_at(1);
        let mut argv = values.words(&[compiler, &language.warning_flags, rest, flags].concat());
        let mut toolchain = reads::toolchains().to_vec();
        if let Some(compiler) = &self.compiler {
            argv[0] = compiler.path.clone().into();
            toolchain.extend(compiler.installation());
        }
        toolchain.extend(
            language
                .read
                .iter()
                .flat_map(|pattern| reads::matching(pattern)),
        );
        toolchain.extend(self.sources.outside_files().cloned());
        argv.extend(self.family().stack_flag());
        let mut env = compiler::environment(self.workshop.profile, &values.tmp);
        self.compiler
            .iter()
            .for_each(|compiler| compiler.offer_libraries(&mut env));
        // Behind rustup's proxy, a dependency's own `rust-toolchain` file would choose the compiler.
        if let Some(cargo) = self
            .compiler
            .as_ref()
            .filter(|compiler| stem_of(&compiler.path) == "cargo")
            && let Some(rustc) = programs::at(&cargo.path.with_file_name("rustc"))
        {
            env.insert("RUSTC".into(), rustc.into());
        }
        let mut request = Request {
            argv,
            env: environment_list(env, &language.env, values),
            folder: folder.into(),
            preloaded: 0,
            bounds: BOUNDS,
            access: self.workshop.boundaries.access(
                &self.sources.reach,
                toolchain,
                self.named.readable(),
            ),
            files: Vec::new(),
            probes: Probes::default(),
        };
        report::ask(&mut request, self.sources.has_scripts);
        request
    }

    /// What the compiler read, and its warnings; or its message, if it refused the program.
    fn compile(
        &self,
        folder: &Path,
        approach: &Approach,
        cancelled: Cancelled,
    ) -> Result<Result<(Reading, Vec<String>), String>> {
        let Workshop { cache, profile, .. } = self.workshop;
        let language = &self.sources.language;
        if language.build.is_empty() {
            return Ok(Ok(Default::default()));
        }
        let mut values = self.values(folder);
        let aliases = Aliases::give(self.family(), folder, &mut values.sources).at(&cache.root)?;
        let mut lasting = None;
        if language
            .build
            .iter()
            .chain(language.env.values())
            .any(|word| word.contains("{cache}"))
        {
            let key = self.compiler.as_ref().map(|compiler| compiler.identity);
            // Cargo keeps what differs by flags apart itself, and the dependencies get none of them.
            let command = language.build.split(|word| word == "--").next();
            let key = Key::of("lasting").with_value((key, command, profile));
            values.cache = lasting
                .insert(cache.lasting_folder(key)?)
                .path
                .clone()
                .into();
        }
        let mut request = self.request(folder, &values, approach.links_statically);
        request
            .access
            .write
            .extend(lasting.iter().map(|entry| entry.path.clone().into()));
        if let Some(header) = &approach.header {
            request
                .argv
                .extend(["-I".into(), header.entry.path.clone().into()]);
            request.access.read.push(header.entry.path.clone().into());
        }
        fs::create_dir(folder.join(TMP)).at(&cache.root)?;
        approach
            .allowances
            .apply(&mut request.argv, folder)
            .at(&cache.root)?;
        let (outcome, message) = run_compiler(*profile, &request, cancelled).map_err(Error::new)?;
        let message = aliases.undo(message);
        if !outcome.exited_with(0) {
            return refusal::explain(
                &outcome,
                &message,
                folder,
                &cache.root,
                *profile != Profile::Open,
            )
            .map(Err);
        }
        let reading = self.reading(folder);
        let _ = folders::remove_tree(&folder.join(TMP));
        platform::finish_program(self.family(), folder).at(&cache.root)?;
        let is_missing = |product: PathBuf| !product.is_file() && programs::at(&product).is_none();
        if self
            .product()
            .map(|name| folder.join(name))
            .is_some_and(is_missing)
        {
            return Ok(Err("the build made no program to run".to_owned()));
        }
        let mut warnings = likely_bugs(&message);
        warnings.extend(approach.allowances.warning());
        Ok(Ok((reading, warnings)))
    }

    fn reading(&self, folder: &Path) -> Reading {
        let mut reading = Reading {
            files: self.named.files.clone(),
            ..Reading::default()
        };
        match report::answer(folder) {
            Some(reported) => {
                let cache = &self.workshop.cache.root;
                reading
                    .files
                    .extend(reported.into_iter().filter(|file| !file.starts_with(cache)));
                reading.searched.clone_from(&self.named.folders);
            }
            // Its libraries are read when it runs, and count for its results instead.
            None if self.sources.language.is_interpreted() => {}
            None => reading.surveyed.clone_from(&self.named.folders),
        }
        // A script says nothing of what it reads itself.
        let mut companions = self
            .compiler
            .as_ref()
            .map(Executable::companions)
            .unwrap_or_default();
        if !companions.is_empty() {
            companions.retain(|file| !self.workshop.boundaries.is_test_data(file));
            reading.files.extend(companions);
            let read = self
                .sources
                .language
                .read
                .iter()
                .flat_map(|pattern| reads::matching(pattern));
            reading
                .surveyed
                .extend(read.filter(|path| !reads::is_installed(path)));
        }
        reading
    }

    fn product(&self) -> Option<&'static str> {
        match self.sources.language.run.first()?.as_str() {
            "{binary}" => Some(BINARY),
            "{dir}/run" => Some("run"),
            _ => None,
        }
    }

    /// Some of it only shows in what was built.
    fn layout(&self, folder: &Path) -> Layout {
        let mut layout = self.sources.layout();
        if let Some(class) = kotlin::main_class(
            &folder.join(BINARY).with_extension("jar"),
            self.sources.entry.as_deref(),
        ) {
            layout.class = class;
        }
        if self.sources.has_scripts {
            let made = fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name());
            let known: HashSet<_> = layout
                .working_files
                .iter()
                .filter_map(|(name, _)| Path::new(name).iter().next())
                .map(OsStr::to_owned)
                .collect();
            layout.working_files.extend(
                made.filter(|name| !known.contains(name) && folder.join(name).is_file())
                    .map(|name| (name.clone(), name)),
            );
        }
        layout
    }
}

impl Workshop {
    /// What a snapshot must not take in: nothing, without the sandbox.
    pub fn secrets(&self) -> &Boundaries {
        static NONE: LazyLock<Boundaries> = LazyLock::new(Boundaries::default);
        if self.profile == Profile::Open {
            &NONE
        } else {
            &self.boundaries
        }
    }
}
