//! Reading an export back as any other problem, and holding its results against the original's.

use std::path::Path;
use std::sync::Arc;

use super::packing::judge_all;
use judge_base::cache::Cache;
use judge_base::model::paths::without_folder;
use judge_base::model::text::count;
use judge_base::model::units::show_number;
use judge_base::model::{
    CaseResult, CaseSpec, Code, Error, Faults, Finding, Problem, Program, Result, SCORE_PRECISION,
    SolutionResult, Verdict,
};
use judge_base::sys::{SYSTEM, System};
use judge_engine::{Session, Validation};
use judge_layouts::shipment::{CaseOrigins, Shipment, Target};
use judge_layouts::{Loader, load_export};

pub struct Proof<'a> {
    pub problem: &'a Problem,
    pub shipment: &'a Shipment,
    pub origins: &'a CaseOrigins,
    /// Each one's id in the export, and its result on the original.
    pub solutions: &'a [(String, &'a SolutionResult)],
}

impl Proof<'_> {
    pub fn findings(
        &self,
        session: &Session,
        cache: Arc<Cache>,
        folder: &Path,
    ) -> Result<Vec<Finding>, Faults> {
        let broken = |faults: Faults| {
            Vec::from_iter(faults.iter().map(|fault| {
                Code::ExportDiffers.says(format!(
                    "the export cannot be judged: {}",
                    without_folder(&fault.to_string(), folder)
                ))
            }))
        };
        let export = match load_export(&mut Loader::new(cache.clone()), folder, self.problem) {
            Ok(export) => export,
            Err(faults) => return Ok(broken(faults)),
        };
        let needs_shell = |program: &Program| {
            SYSTEM == System::Windows
                && ["build", "run"]
                    .iter()
                    .any(|script| program.path.join(script).is_file())
        };
        let unproved = |what: &str| {
            Code::ExportUnproved.says(format!("{what}, since Windows cannot run the export's shell scripts; `judge check` of it on Linux or macOS does that"))
        };
        if export.task().tools().any(|tool| needs_shell(&tool.program))
            || export
                .chosen_solutions()
                .any(|solution| needs_shell(&solution.program))
        {
            return Ok(vec![unproved("the export was not judged")]);
        }
        // The original stays as far out of its solutions' reach as it was.
        let session = &Session::new(cache, [&export, self.problem], session.options.clone())?;
        let (result, run) = judge_all(session, &export);
        let is_validated = !export
            .authoring()
            .validators
            .iter()
            .any(|validator| needs_shell(&validator.tool.program));
        let mut findings = if is_validated {
            invalid_inputs(session, &export).unwrap_or_else(|fault| broken(vec![fault]))
        } else {
            Vec::new()
        };
        if session.is_cancelled() {
            return Err(Error::new("interrupted").into());
        }
        findings.extend(broken(run.errors));
        let result = result.unwrap_or_default();
        if !export
            .cases()
            .iter()
            .all(|case| self.origins.contains_key(&case.id))
            || export.cases().len() != self.origins.len()
        {
            findings.push(Code::ExportDiffers.says(format!(
                "{} were written, and {} read back",
                count(self.origins.len(), "case"),
                export.cases().len()
            )));
            return Ok(findings);
        }
        for (id, before) in self.solutions {
            findings.extend(
                match result.solutions.iter().find(|after| after.id == *id) {
                    Some(after) => self.difference(before, after, result.time_limit_ms as f64),
                    None => Some(Code::ExportDiffers.about(
                        &before.id,
                        format!("{} is not found in the export", before.id),
                    )),
                },
            );
        }
        if findings.is_empty() {
            let (solutions, cases) = (
                count(self.solutions.len(), "solution"),
                count(self.shipment.cases.len(), "case"),
            );
            findings.push(
                Code::ExportProved
                    .says(format!("{solutions} judged alike on the export's {cases}")),
            );
        }
        findings.extend((!is_validated).then(|| unproved("its input validators were not run")));
        Ok(findings)
    }

    fn difference(
        &self,
        before: &SolutionResult,
        after: &SolutionResult,
        limit_ms: f64,
    ) -> Option<Finding> {
        let id = &before.id;
        let differs = |what: String| {
            Code::ExportDiffers.about(
                id,
                format!("{id} gets {what} in the export\n{}", after.message),
            )
        };
        if matches!(after.verdict, Verdict::CompileError | Verdict::Skipped) {
            return Some(differs(format!(
                "{} here, and {}",
                before.verdict, after.verdict
            )));
        }
        for theirs in &after.cases {
            let ours = &before.cases[self.origins[theirs.id.as_str()]];
            if !self.agree(ours, theirs, limit_ms) {
                return Some(
                    differs(format!(
                        "{} on {} here, and {}",
                        ours.verdict, ours.id, theirs.verdict
                    ))
                    .showing(theirs.clone()),
                );
            }
        }
        match before.score.zip(after.score.or(Some(0.0))) {
            Some((ours, theirs)) => ((ours - theirs).abs() > SCORE_PRECISION).then(|| {
                differs(format!(
                    "{} points here, and {}",
                    show_number(ours, 6),
                    show_number(theirs, 6)
                ))
            }),
            None => (before.verdict.is_failure() != after.verdict.is_failure()
                || after.has_judge_error())
            .then(|| differs(format!("{} here, and {}", before.verdict, after.verdict))),
        }
    }

    /// A single run near the time limit may fall on either side of it. What that does to the whole still counts.
    fn agree(&self, ours: &CaseResult, theirs: &CaseResult, limit_ms: f64) -> bool {
        let is_near = |slow: &CaseResult, other: &CaseResult| {
            slow.verdict == Verdict::TimeLimit
                && other.cpu_ms.is_some_and(|time| time * 2.0 >= limit_ms)
        };
        let has_no_output_limit =
            self.shipment.target == Target::Cms || self.shipment.is_interactive;
        match (ours.verdict, theirs.verdict) {
            (_, Verdict::JudgeError) => false,
            (Verdict::Skipped, _) | (_, Verdict::Skipped) => true,
            (Verdict::OutputLimit, theirs) if has_no_output_limit => theirs.is_failure(),
            (one, other) => one == other || is_near(ours, theirs) || is_near(theirs, ours),
        }
    }
}

fn invalid_inputs(session: &Session, export: &Problem) -> Result<Vec<Finding>> {
    let validation = Validation::new(session, export)?;
    let cases: Vec<_> = export.cases().iter().filter_map(CaseSpec::stored).collect();
    let complaints = session.map(&cases, |worker, case| {
        validation.complaint(worker, case, true)
    })?;
    let mut findings = Vec::new();
    for (case, complaint) in cases.iter().zip(complaints) {
        findings.extend(complaint?.map(|complaint| {
            Code::ExportDiffers.about(
                &case.id,
                format!("the export's {} is invalid: {complaint}", case.id),
            )
        }));
    }
    Ok(findings)
}
