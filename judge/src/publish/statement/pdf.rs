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
/// These have the browser print without a window, and keep it off the network.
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
const TIMEOUT: Duration = Duration::from_secs(180);

/// The path of the browser's executable.
pub struct Browser(PathBuf);

impl Browser {
    /// The browser that `JUDGE_BROWSER` names, or else the first that is installed.
    pub fn find() -> Result<Self> {
        if let Some(path) = env::variable("JUDGE_BROWSER") {
            return Ok(Self(path.into()));
        }
        let on_path = BROWSERS.into_iter().flat_map(programs::named);
        let mut candidates = on_path.chain(programs::browsers());
        let installed = candidates.find(|path| path.is_file());
        installed.map(Self).ok_or_else(|| {
            let cause =
                "a PDF is printed by Chromium, Chrome, Edge or Brave, and none is installed";
            Error::new(cause).remedy(
                "install one or set JUDGE_BROWSER; or write .html, and print that from any browser",
            )
        })
    }

    /// Returns the page as a PDF.
    pub fn print(&self, session: &Session, html: &str) -> Result<Vec<u8>> {
        let mut folder = session.scratch.folder("print");
        folder.reset()?;
        let [page, pdf, log] = ["page.html", "page.pdf", "log"].map(|name| folder.path.join(name));
        fs::write(&page, html).at(&page)?;
        let profile = folder.path.join("profile");
        let mut command = Command::new(&self.0);
        command
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.display()))
            .arg(format!("--print-to-pdf={}", pdf.display()));
        if process::is_root() {
            // Chromium refuses to start as root without this flag.
            command.arg("--no-sandbox");
        }
        command
            .arg(&page)
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        command.stderr(File::create(&log).at(&log)?);
        let mut browser = command.spawn().at(&self.0)?;
        let started = Instant::now();
        while browser.try_wait().at(&self.0)?.is_none() {
            if session.is_cancelled() || started.elapsed() > TIMEOUT {
                let _ = browser.kill().and_then(|()| browser.wait());
                let cause = "the browser was stopped before it had printed";
                return Err(Error::at(&self.0, cause));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut bytes = fs::read(&pdf).unwrap_or_default();
        if !bytes.starts_with(b"%PDF") {
            let log = shorten(&folder.text("log", 4000).unwrap_or_default(), 1000);
            let error = Error::at(&self.0, format!("the browser printed nothing\n{log}"));
            let remedy = "set JUDGE_BROWSER to another; or write .html, and print that";
            return Err(error.remedy(remedy));
        }
        overwrite_dates(&mut bytes);
        Ok(bytes)
    }
}

/// Overwrites the PDF's dates, so that the same page always gives the same bytes. The new date has
/// the old one's length, since a PDF refers to its own offsets.
fn overwrite_dates(pdf: &mut [u8]) {
    const DATE: &[u8] = b"20000101000000";
    for key in ["/CreationDate (D:", "/ModDate (D:"] {
        let start = memchr::memmem::find(pdf, key.as_bytes()).map(|at| at + key.len());
        if let Some(date) = start.and_then(|start| pdf.get_mut(start..start + DATE.len())) {
            date.copy_from_slice(DATE);
        }
    }
}
