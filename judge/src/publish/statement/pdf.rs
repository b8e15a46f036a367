//! Printing a page with a browser of the Chromium family.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::html::{DIVIDER_WIDTH, Page};
use super::{glyphs, images};
use judge_base::model::paths::name_of;
use judge_base::model::text::shorten;
use judge_base::model::{Context, Error, Result};
use judge_base::sys::files::RealPath;
use judge_base::sys::folders::TempFolder;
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
/// The width in pixels at which an SVG image is printed. TeX scales it.
const SVG_WIDTH: f64 = 600.0;
const TIMEOUT: Duration = Duration::from_secs(180);

/// The executables to print with, in the order in which they are tried. There is at least one.
pub struct Browser(Vec<PathBuf>);

impl Browser {
    /// The browser that `JUDGE_BROWSER` names, or else those that are installed.
    pub fn find() -> Result<Self> {
        if let Some(path) = env::variable("JUDGE_BROWSER") {
            return Ok(Self(vec![path.into()]));
        }
        let on_path = BROWSERS.into_iter().flat_map(programs::named);
        let mut installed = Vec::from_iter(on_path.chain(programs::browsers()));
        installed.retain(|path| path.is_file());
        installed.dedup_by_key(|path| path.real().ok());
        if installed.is_empty() {
            let cause =
                "a PDF is printed by Chromium, Chrome, Edge or Brave, and none is installed";
            return Err(Error::new(cause).remedy(
                "install one or set JUDGE_BROWSER; or write .html, and print that from any browser",
            ));
        }
        Ok(Self(installed))
    }

    /// Returns the page as a PDF. A statement that would end with a nearly blank page gets smaller
    /// type and spacing, if that saves the page.
    pub fn print(&self, session: &Session, page: &Page) -> Result<Vec<u8>> {
        let mut tight = Vec::new();
        if page.editorial.is_none() {
            let counts = page_counts(&self.print_html(session, &page.for_measuring())?);
            // An older browser makes all pages the same size, and so cannot measure.
            if counts.len() == 2 * page.statements.len() {
                tight.extend(
                    (0..page.statements.len()).filter(|at| counts[2 * at + 1] < counts[2 * at]),
                );
            }
        }
        let html = &page.to_html(&tight);
        let mut pdf = self.print_html(session, html)?;
        glyphs::refuse_missing(&pdf, html)?;
        overwrite_dates(&mut pdf);
        Ok(pdf)
    }

    /// An SVG image as a PDF of the same shape, which TeX can show.
    pub fn print_svg(&self, session: &Session, file: &Path) -> Result<Vec<u8>> {
        let url = images::data_url(file).map_err(|cause| Error::at(file, cause))?;
        let height = (images::svg_proportion(file).unwrap_or(1.0) * SVG_WIDTH).ceil();
        let html = format!(
            "<!doctype html><style>@page {{ size: {SVG_WIDTH}px {height}px; margin: 0; }} \
             img {{ position: fixed; inset: 0; width: 100%; height: 100%; }}</style><img src=\"{url}\">"
        );
        let mut pdf = self.print_html(session, &html)?;
        overwrite_dates(&mut pdf);
        Ok(pdf)
    }

    fn print_html(&self, session: &Session, html: &str) -> Result<Vec<u8>> {
        let mut folder = session.scratch.folder("print");
        let mut first_log = None;
        for browser in &self.0 {
            folder.reset()?;
            let mut pdf = print_in(&folder.path, browser, session, html)?;
            // The browser's first start has made this folder, if it is a snap.
            if pdf.is_none()
                && let Some(shared) = folder_of_snap(browser)
            {
                let temporary = TempFolder::new(&shared).at(&shared)?;
                pdf = print_in(temporary.path(), browser, session, html)?;
            }
            if let Some(pdf) = pdf {
                return Ok(pdf);
            }
            first_log = first_log.or(folder.text("log", 4000));
        }
        let log = shorten(&first_log.unwrap_or_default(), 1000);
        let error = Error::at(&self.0[0], format!("the browser printed nothing\n{log}"));
        Err(error.remedy("set JUDGE_BROWSER to another; or write .html, and print that"))
    }
}

/// How many pages stand before each divider.
fn page_counts(pdf: &[u8]) -> Vec<usize> {
    const SIZE: &[u8] = b"/MediaBox [0 0 ";
    let divider = DIVIDER_WIDTH.to_string();
    let sizes = memchr::memmem::find_iter(pdf, SIZE).map(|at| &pdf[at + SIZE.len()..]);
    let are_dividers = Vec::from_iter(sizes.map(|size| size.starts_with(divider.as_bytes())));
    let mut counts = Vec::from_iter(are_dividers.split(|it| *it).map(<[_]>::len));
    counts.pop();
    counts
}

/// A snap, such as Ubuntu's Chromium, has a `/tmp` of its own, and may not read the home folder's
/// hidden files. It shares `~/snap/NAME/common` with the user.
fn folder_of_snap(browser: &Path) -> Option<PathBuf> {
    let name = name_of(browser);
    let snap = name.trim_end_matches("-browser");
    let common = PathBuf::from(env::variable("HOME")?).join(format!("snap/{snap}/common"));
    common.is_dir().then(|| common.join("judge"))
}

/// Has the browser print with its files in `folder`. `None` if it leaves no PDF there.
fn print_in(
    folder: &Path,
    browser: &Path,
    session: &Session,
    html: &str,
) -> Result<Option<Vec<u8>>> {
    let [page, pdf, log, profile] =
        ["page.html", "page.pdf", "log", "profile"].map(|name| folder.join(name));
    fs::write(&page, html).at(&page)?;
    let mut command = Command::new(browser);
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
    let mut child = command.spawn().at(browser)?;
    let started = Instant::now();
    while child.try_wait().at(browser)?.is_none() {
        if session.is_cancelled() || started.elapsed() > TIMEOUT {
            let _ = child.kill().and_then(|()| child.wait());
            let cause = "the browser was stopped before it had printed";
            return Err(Error::at(browser, cause));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let bytes = fs::read(&pdf).unwrap_or_default();
    Ok(bytes.starts_with(b"%PDF").then_some(bytes))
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
