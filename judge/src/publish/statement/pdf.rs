//! Printing a page with a browser of the Chromium family.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use judge_base::model::text::shorten;
use judge_base::model::{Context, Error, Result};
use judge_base::sys::{env, process, programs};
use judge_engine::Session;

const BROWSERS: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
    "chrome",
];
const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
];
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Browser(PathBuf);

impl Browser {
    pub fn find() -> Result<Self> {
        let installed = || {
            BROWSERS
                .into_iter()
                .flat_map(programs::named)
                .chain(programs::browsers())
                .find(|path| path.is_file())
        };
        env::variable("JUDGE_BROWSER").map(PathBuf::from).or_else(installed).map(Self).ok_or_else(|| {
            Error::new("a PDF is printed by Chromium, Chrome, Edge or Brave, and none is installed").remedy("install one or set JUDGE_BROWSER; or write .html, and print that from any browser")
        })
    }

    pub fn print(&self, session: &Session, html: &str) -> Result<Vec<u8>> {
        let mut folder = session.scratch.folder("print");
        folder.reset()?;
        let [page, pdf, log] = ["page.html", "page.pdf", "log"].map(|name| folder.path.join(name));
        fs::write(&page, html).at(&page)?;
        let mut command = Command::new(&self.0);
        command
            .args(FLAGS)
            .arg(format!(
                "--user-data-dir={}",
                folder.path.join("profile").display()
            ))
            .arg(format!("--print-to-pdf={}", pdf.display()));
        // It refuses to start as root otherwise.
        command
            .args(process::is_root().then_some("--no-sandbox"))
            .arg(&page);
        let mut browser = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log).at(&log)?)
            .spawn()
            .at(&self.0)?;
        let started = Instant::now();
        while browser.try_wait().at(&self.0)?.is_none() {
            if session.is_cancelled() || started.elapsed() > PATIENCE {
                let _ = browser.kill().and_then(|()| browser.wait());
                return Err(Error::at(
                    &self.0,
                    "the browser was stopped before it had printed",
                ));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        match fs::read(&pdf) {
            Ok(mut bytes) if bytes.starts_with(b"%PDF") => {
                forget_dates(&mut bytes);
                Ok(bytes)
            }
            _ => Err(Error::at(
                &self.0,
                format!(
                    "the browser printed nothing\n{}",
                    shorten(&folder.text("log", 4000).unwrap_or_default(), 1000)
                ),
            )
            .remedy("set JUDGE_BROWSER to another; or write .html, and print that")),
        }
    }
}

/// So that the same page gives the same bytes. No length changes, since the file refers to its own offsets.
fn forget_dates(pdf: &mut [u8]) {
    const DATE: &[u8] = b"20000101000000";
    for key in ["/CreationDate (D:", "/ModDate (D:"] {
        let start = memchr::memmem::find(pdf, key.as_bytes()).map(|at| at + key.len());
        if let Some(date) = start.and_then(|start| pdf.get_mut(start..start + DATE.len())) {
            date.copy_from_slice(DATE);
        }
    }
}
