//! Has a heuristic problem's visualiser draw an output.

use std::path::Path;

use crate::session::Session;
use crate::tool::{tool_failure, tool_request};
use crate::worker::Worker;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Error, Problem, Protocol, Result, Role};
use judge_compile::Built;

/// Where the official visualisers leave their pictures.
const PICTURE_FILES: [&str; 3] = ["vis.html", "out.svg", "vis.svg"];
const MOST_BYTES: u64 = 8 * MIB;

pub struct Visualiser<'a> {
    session: &'a Session,
    problem: &'a Problem,
    built: Built,
    worker: Worker,
}

impl<'a> Visualiser<'a> {
    /// Builds the problem's checker if it is in the atcoder protocol, or else the official
    /// visualiser.
    pub fn of(session: &'a Session, problem: &'a Problem) -> Result<Option<Self>> {
        let official = problem.description().official_tools.iter();
        let checkers = problem.task().checkers().iter();
        let mut tools = checkers.chain(official.map(|it| &it.visualiser));
        let Some(tool) = tools.find(|tool| tool.protocol == Protocol::Atcoder) else {
            return Ok(None);
        };
        Ok(Some(Self {
            session,
            problem,
            built: session.build_needed(problem, &tool.program, Role::Checker)?,
            worker: session.worker(),
        }))
    }

    /// The picture as an SVG document, which is untrusted.
    pub fn draw(&mut self, input: &Path, output: &Path) -> Result<String> {
        let (session, worker) = (self.session, &mut self.worker);
        let open = |path| session.scratch.cleaned_file(path, true);
        let files = [&open(input)?, &open(output)?];
        let args = Vec::from(files.map(|file| file.path.clone().into()));
        worker.tool_folder.reset()?;
        let request = tool_request(session, self.problem, worker, &self.built, args, &files)?;
        let (run, _) = worker.run(&request, None, None, &|| session.is_cancelled())?;
        let read = |name: &&str| worker.tool_folder.text(name, MOST_BYTES + 1);
        let page = PICTURE_FILES.iter().find_map(read).unwrap_or_default();
        if page.len() as u64 > MOST_BYTES {
            let most = show_size(MOST_BYTES);
            return Err(Error::new(format!("the picture is over {most}")));
        }
        if let Some(svg) = svg_in(&page) {
            Ok(svg)
        } else if run.outcome.exited_with(0) {
            Err(Error::new("the visualiser drew nothing"))
        } else {
            let ending = tool_failure(&run.outcome);
            Err(Error::new(format!("the visualiser {ending}")))
        }
    }
}

/// Within a page an `svg` element needs no namespace, but as a document of its own it does.
fn svg_in(page: &str) -> Option<String> {
    let svg = page.get(page.find("<svg")?..page.rfind("</svg>")? + "</svg>".len())?;
    let (opening, _) = svg.split_once('>')?;
    if opening.contains("xmlns=") {
        return Some(svg.to_owned());
    }
    Some(svg.replacen("<svg", r#"<svg xmlns="http://www.w3.org/2000/svg""#, 1))
}
