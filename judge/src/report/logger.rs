//! `JUDGE_LOG`: commands, cache decisions and timings, on stderr.

use std::sync::LazyLock;
use std::time::Instant;

use log::{LevelFilter, Log, Metadata, Record};

use super::terminal::{print_note, print_warning};

/// Holds the moment at which logging started.
struct Logger(Instant);

/// Starts logging. `level` is the value of `JUDGE_LOG`.
pub fn start_log(level: &str) {
    static LOGGER: LazyLock<Logger> = LazyLock::new(|| Logger(Instant::now()));
    match level.trim().parse::<LevelFilter>() {
        Ok(level) => {
            let _ = log::set_logger(&*LOGGER);
            log::set_max_level(level);
        }
        Err(_) => print_warning(format!("JUDGE_LOG cannot be `{level}`: use debug or off")),
    }
}

impl Log for Logger {
    /// Only the judge's own crates are logged. All of their names start with this one's.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let seconds = self.0.elapsed().as_secs_f64();
            let thread = rayon::current_thread_index()
                .map_or("main".to_owned(), |index| format!("job {index}"));
            print_note(&format!("[{seconds:.3} {thread}] {}", record.args()));
        }
    }

    fn flush(&self) {}
}
