//! The task's settings, which are in `task.yaml`, or in the `task.yaml.orig` that task-maker writes
//! it from.

use std::path::Path;
use std::time::Duration;

use crate::yaml::Yaml;
use judge_base::model::WarningKind::IgnoredSetting;
use judge_base::model::paths::name_of;
use judge_base::model::text::is_among;
use judge_base::model::units::MIB;
use judge_base::model::{Description, Result, TimeLimit, Warning};

/// The keys of both files that decide verdicts and scores.
const RULE_KEYS: &str =
    "time_limit memory_limit infile outfile score_type num_processes user_io output_only";
/// The other keys of both files. They are for the contest's site, for statements or for a controller.
const OTHER_KEYS: &str = "name title score_precision primary_language feedback_level difficulty syllabuslevel \
    controller_time_limit controller_wall_time_limit controller_memory_limit \
    controller_process_limit interactive_concurrent";
/// The keys that only `task.yaml` has. Those from `version` on change no result.
const CMS_KEYS: &str = "nome_breve nome timeout memlimit n_input score_type_parameters total_value \
    output_only_testcases output_optional_testcases version only_gen public_testcases risultati \
    score_mode token_mode token_max_number token_min_interval token_gen_initial token_gen_number \
    token_gen_interval token_gen_max token_initial token_total token_gen_time token_max \
    max_submission_number max_user_test_number min_submission_interval min_user_test_interval";
/// These keys make a task output-only, and such a task has no program to judge.
const UNSUPPORTED_KEYS: &str = "output_only output_only_testcases output_optional_testcases";

/// CMS and task-maker set no limit where a task states none, but a run has to end.
const UNSTATED_SECONDS: f64 = 60.0;
const UNSTATED_MEBIBYTES: f64 = 2048.0;

pub struct TaskConfig {
    pub yaml: Yaml,
    /// The file is `task.yaml.orig`. Only task-maker reads that, so its rules win over those of CMS.
    pub is_original: bool,
}

impl TaskConfig {
    pub fn read(folder: &Path, warnings: &mut Vec<Warning>) -> Result<Self> {
        let original = folder.join("task.yaml.orig");
        let is_original = original.exists();
        let (mut yaml, known) = if is_original {
            (Yaml::read(&original)?, format!("{RULE_KEYS} {OTHER_KEYS}"))
        } else {
            let yaml = Yaml::read(&folder.join("task.yaml"))?;
            (yaml, format!("{RULE_KEYS} {OTHER_KEYS} {CMS_KEYS}"))
        };
        for key in UNSUPPORTED_KEYS.split(' ') {
            let value = yaml.text(key)?.unwrap_or_default().to_lowercase();
            if !["", "false", "no", "off"].contains(&value.as_str()) {
                return Err(yaml.error(format!("`{key}` is not supported")));
            }
        }
        let is_known = |key: &str| is_among(&known, key);
        // Every key is optional, so a misspelt limit would otherwise lift that limit.
        for key in yaml.map.keys().filter(|key| !is_known(key)) {
            let is_close = |rule: &&str| strsim::osa_distance(rule, &key.to_lowercase()) <= 1;
            if let Some(meant) = RULE_KEYS.split(' ').find(is_close) {
                let error = yaml.error(format!("unknown key `{key}`"));
                return Err(error.remedy(format!("did you mean `{meant}`?")));
            }
        }
        // CMS and task-maker take the last value of a repeated key too.
        warnings.extend(yaml.check_keys(&known, IgnoredSetting));
        yaml.map.retain(|key, _| is_known(key));
        Ok(Self { yaml, is_original })
    }

    /// The name by which a grader imports a solution.
    pub fn task_name(&self, folder: &Path) -> Result<String> {
        let stated = self.yaml.text("name")?.or(self.yaml.text("nome_breve")?);
        match stated {
            Some(name) if !self.is_original => Ok(name),
            _ => Ok(name_of(folder)),
        }
    }

    pub fn set_limits(&self, problem: &mut Description) -> Result<()> {
        let yaml = &self.yaml;
        let limit = |key, old_key| yaml.limit(if yaml.has(key) { key } else { old_key });
        let seconds = limit("time_limit", "timeout")?.unwrap_or(UNSTATED_SECONDS);
        let mebibytes = limit("memory_limit", "memlimit")?.unwrap_or(UNSTATED_MEBIBYTES);
        problem.time_limit = TimeLimit::Fixed(Duration::from_secs_f64(seconds));
        problem.memory_limit = (mebibytes * MIB as f64) as u64;
        // These two are the defaults of CMS's own configuration.
        problem.output_limit = 1024 * MIB;
        problem.tool_limits.memory = 4096 * MIB;
        problem.tool_limits.cpu = Duration::from_secs(60);
        Ok(())
    }

    pub fn input_file(&self) -> Result<Option<String>> {
        self.io_file("infile", "input.txt")
    }

    pub fn output_file(&self) -> Result<Option<String>> {
        self.io_file("outfile", "output.txt")
    }

    /// An empty or null name means the standard stream, as does no name in `task.yaml.orig`.
    fn io_file(&self, key: &str, default: &str) -> Result<Option<String>> {
        let name = if self.is_original || self.yaml.map.contains_key(key) {
            self.yaml.text(key)?.unwrap_or_default()
        } else {
            default.to_owned()
        };
        if name_of(Path::new(&name)) != name {
            return Err(self.yaml.error(format!("`{key}` is not a plain file name")));
        }
        Ok(Some(name).filter(|name| !name.is_empty()))
    }

    /// Whether a solution gets the names of its pipes to the manager as arguments.
    pub fn uses_fifos(&self, has_stub: bool) -> Result<bool> {
        match self.yaml.text("user_io")?.as_deref() {
            Some("fifo_io") => Ok(true),
            Some("std_io") => Ok(false),
            Some(_) => Err(self.yaml.error("`user_io` must be std_io or fifo_io")),
            None => Ok(has_stub && !self.is_original),
        }
    }
}
