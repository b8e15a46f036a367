//! `judge listen`: a small server to which the Competitive Companion browser extension posts
//! problems. Threads receive the requests, and the main thread stores the problems one at a time.

mod http;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use super::exit::CommandResult;
use crate::report;
use crate::report::events::{self, FilePath, StreamEvent};
use http::{Connection, Refusal, refusal};
use judge_base::model::paths::display_path;
use judge_base::model::text::{count, shorten};
use judge_base::model::{Error, Result};
use judge_base::sys::{env, interrupt};
use judge_layouts::companion::{Import, Imported};
use judge_layouts::{Template, enclosing_problem, listen_settings};

const MAX_CONNECTIONS: usize = 256;

/// Receive problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge listen                           then click the extension's button
  judge listen --flat                    a.cpp, a-1.in and a-1.ans in this folder
  judge listen --template ~/cp/main.cpp  start each solution from this file")]
pub struct Args {
    /// The port, on loopback only; 0 picks a free one
    #[arg(long, value_name = "N", default_value = "10043")]
    port: u16,
    /// Start each solution from this file, with {{title}} and {{url}} filled in [default: ~/.config/judge/template.*]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Write a.cpp, a-1.in and so on into this folder, not a folder for each problem
    #[arg(long, overrides_with = "no_flat")]
    flat: bool,
    /// Make folders, whatever judge.toml says
    #[arg(long)]
    no_flat: bool,
    /// Write each problem as a JSON line on stdout, and the report on stderr
    #[arg(long)]
    events: bool,
}

/// A problem, or the reason why a request was refused.
type Posted = Result<Import, String>;

impl Args {
    /// Listens on the IPv4 and the IPv6 loopback address. The browser may use either for
    /// `localhost`, so a port that another program holds on one of them is refused.
    fn bind(&self) -> Result<Vec<TcpListener>> {
        let refused = |cause| {
            Error::new(format!("cannot listen on port {}: {cause}", self.port))
                .remedy("choose another with --port")
        };
        let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(refused)?;
        let port = v4.local_addr().map_err(refused)?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(v6) => Ok(vec![v4, v6]),
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => Err(refused(cause)),
            // The machine may have no IPv6.
            Err(_) => Ok(vec![v4]),
        }
    }

    pub fn run(mut self) -> CommandResult {
        if self.events {
            events::open();
        }
        let here = env::working_folder()?;
        let settings = listen_settings(&here)?;
        self.flat = !self.no_flat && (self.flat || settings.flat == Some(true));
        self.template = self.template.or(settings.template);
        let root = if self.flat {
            here
        } else {
            folder_for_problems(here)
        };
        let has_template = Template::find(self.template.clone(), None)?.is_some();
        let listeners = self.bind()?;
        let addresses: Vec<_> = listeners
            .iter()
            .filter_map(|listener| Some(listener.local_addr().ok()?.to_string()))
            .collect();
        let port = listeners[0].local_addr().map(|address| address.port());
        events::start(&[], port.ok());
        let (sender, received) = mpsc::channel();
        for listener in listeners {
            let sender = sender.clone();
            std::thread::spawn(move || accept(&listener, &sender));
        }
        let addresses = addresses.join(" and ");
        report::print_line(&format!("listening on {addresses}; Ctrl-C ends it"));
        if !has_template {
            report::print_advice(
                "no template: --template FILE gives each problem a solution to start from",
            );
        }
        let mut last_batch = None;
        while !interrupt::interrupted() && !events::is_abandoned() {
            match received.recv_timeout(Duration::from_millis(50)) {
                Ok(Ok(import)) => {
                    let batch = import.batch().map(str::to_owned);
                    let is_first = batch.is_none() || batch != last_batch;
                    last_batch = batch;
                    report_import(&import, is_first, &self.store(&import, &root));
                }
                Ok(Err(reason)) => {
                    report::print_warning(format!("refused a request: {}", shorten(&reason, 200)))
                }
                Err(_) => {}
            }
        }
        Ok(0)
    }

    fn store(&self, import: &Import, root: &Path) -> Result<Imported> {
        // The template is read for each problem, so that an edit takes effect at once.
        let template = Template::find(self.template.clone(), None)?;
        if self.flat {
            import.write_flat(root, template.as_ref())
        } else {
            import.write_folder(root, template.as_ref())
        }
    }
}

fn report_import(import: &Import, is_first: bool, stored: &Result<Imported>) {
    let imported = stored.as_ref().ok();
    let warnings = imported.iter().flat_map(|imported| &imported.warnings);
    let warnings = Vec::from_iter(warnings.map(ToString::to_string));
    match stored {
        Ok(Imported { path, samples, .. }) => {
            let path = display_path(path);
            match samples {
                Some(samples) => {
                    report::print_good(&format!("{path}: {}", count(*samples, "sample")))
                }
                None => report::print_advice(&format!("{path} is already here, and is left alone")),
            }
        }
        Err(error) => report::print_error(error),
    }
    for warning in &warnings {
        report::print_advice(warning);
    }
    events::emit(&StreamEvent::Received(events::Received {
        title: import.title(),
        is_first,
        source: imported.and_then(Imported::source).map(FilePath::of),
        source_stem: imported.map(|imported| FilePath::of(&imported.source_stem)),
        samples: imported.and_then(|imported| imported.samples),
        warnings,
        error: stored.as_ref().err(),
    }));
}

fn folder_for_problems(here: PathBuf) -> PathBuf {
    let problems = here.join("problems");
    if problems.is_dir() {
        return problems;
    }
    // A problem may not lie inside another, so new ones go beside the problem that the user is in.
    enclosing_problem(&here)
        .and_then(|problem| Some(problem.parent()?.to_owned()))
        .unwrap_or(here)
}

/// Each connection gets a thread, so that a stalled one holds up no other.
fn accept(listener: &TcpListener, received: &Sender<Posted>) {
    // Each open connection holds a clone of this, which counts them.
    let open = Arc::new(());
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            std::thread::sleep(Duration::from_millis(10));
            continue;
        };
        if Arc::strong_count(&open) <= MAX_CONNECTIONS {
            let (counted, received) = (open.clone(), received.clone());
            let _ = std::thread::Builder::new().spawn(move || {
                serve(Connection::new(stream), &received);
                drop(counted);
            });
        }
    }
}

fn serve(mut connection: Connection, received: &Sender<Posted>) {
    let not_a_problem = |cause| {
        let reason = format!("it is not a problem from Competitive Companion: {cause}");
        refusal("400 Bad Request", reason)
    };
    let body = connection.read_body();
    match body.and_then(|body| serde_json::from_slice(&body).map_err(not_a_problem)) {
        Ok(import) => {
            let _ = received.send(Ok(import));
            connection.answer("200 OK");
        }
        Err(Refusal { status, reason }) => {
            let _ = received.send(Err(reason));
            connection.answer(status);
            connection.discard_rest();
        }
    }
}
