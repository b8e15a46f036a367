//! Programs as a flat folder with a `build` script. DOMjudge takes no other shape, and the other targets take it too.

use judge_base::model::paths::extension_of;
use judge_base::model::text::shell_word;
use judge_compile::Portable;
use judge_layouts::shipment::Files;

/// The script builds all below this folder.
pub const BUILT: &str = "built";
const RESERVED: [&str; 3] = ["build", "run", BUILT];

pub struct Kit {
    files: Files,
    script: String,
}

/// Whether every ICPC tool builds it unaided, and as we do.
pub fn is_plain(program: &Portable) -> bool {
    let extension = |name: &str| extension_of(name.as_ref());
    let sources = program.files.keys().filter(|name| {
        program
            .compiled
            .first()
            .is_some_and(|main| extension(main) == extension(name))
    });
    let is_flat = program.files.keys().all(|name| !name.contains('/'));
    is_flat && (program.has_scripts || has_usual_language(program) && sources.count() == 1)
}

/// The package format promises no others to validators.
pub fn has_usual_language(program: &Portable) -> bool {
    matches!(program.language(), "c" | "cpp" | "python" | "pypy")
}

impl Kit {
    pub fn new() -> Self {
        Self {
            files: Files::new(),
            script: format!(
                "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nrm -rf {BUILT}\nmkdir {BUILT}\n"
            ),
        }
    }

    /// Gives the name that it got, which is its own unless another file has that.
    pub fn file(&mut self, name: &str, content: &[u8]) -> String {
        let own: String = name
            .chars()
            .map(|c| {
                if c.is_ascii_alphanumeric() || "_.".contains(c) {
                    c
                } else {
                    '-'
                }
            })
            .collect();
        let own = own.trim_start_matches(['.', '-']);
        let is_free = |name: &String| {
            !RESERVED.contains(&name.as_str())
                && self.files.get(name).is_none_or(|other| other == content)
        };
        let name = std::iter::once(own.to_owned())
            .chain((2..).map(|number| format!("{number}-{own}")))
            .find(is_free)
            .unwrap_or_default();
        self.files.insert(name.clone(), content.to_vec());
        name
    }

    pub fn line(&mut self, command: &str) {
        self.script += &format!("{command}\n");
    }

    /// Once built, `built/ROLE/start` starts it.
    pub fn program(&mut self, role: &str, program: &Portable, is_static: bool) {
        let folder = format!("{BUILT}/{role}/files");
        self.line("");
        let mut made = std::collections::BTreeSet::new();
        for (name, content) in &program.files {
            let place = format!("{folder}/{name}");
            let parent = place.rsplit_once('/').map_or("", |(parent, _)| parent);
            if made.insert(parent.to_owned()) {
                self.line(&format!("mkdir -p {}", shell_word(parent)));
            }
            let flat = self.file(name, content);
            self.line(&format!("cp {flat} {}", shell_word(&place)));
        }
        let enter = program
            .working_folder
            .as_ref()
            .map(|inner| format!("cd \"$here\"/{}\n", shell_word(inner)))
            .unwrap_or_default();
        let start = format!(
            "#!/bin/sh\nhere=${{0%/*}}/files\n{enter}exec {} \"$@\"\n",
            program.run_command()
        );
        let start = self.file(&format!("start-{role}"), start.as_bytes());
        self.line(&format!(
            "cp {start} {BUILT}/{role}/start\nchmod -R +x {BUILT}/{role}"
        ));
        if let Some(command) = program.build_command(is_static) {
            self.line(&format!("(cd {folder} && here=$PWD && {command})"));
        }
    }

    pub fn finish(mut self, run: Option<String>) -> Files {
        self.files
            .insert("build".to_owned(), self.script.into_bytes());
        self.files
            .extend(run.map(|run| ("run".to_owned(), run.into_bytes())));
        self.files
    }
}
