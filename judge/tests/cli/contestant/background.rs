//! A judge that goes on running while the test acts.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;

use crate::support::{Lab, eventually};

pub struct Background {
    child: Child,
    log: PathBuf,
}

impl Background {
    /// Both streams go to `log.txt` in the lab, as they might for a user.
    pub fn start(lab: &Lab, args: &[&str]) -> Self {
        let log = lab.path("log.txt");
        let file = File::create(&log).unwrap();
        let mut command = lab.command(args);
        command.stdout(file.try_clone().unwrap()).stderr(file);
        Self {
            child: command.spawn().unwrap(),
            log,
        }
    }

    /// With all whitespace as single spaces.
    pub fn said(&self) -> String {
        let bytes = fs::read(&self.log).unwrap();
        String::from_utf8_lossy(&bytes)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn will_say(&self, text: &str) {
        eventually(text, || self.said().contains(text));
    }

    /// Presses Ctrl-C, and gives the exit code.
    #[cfg(unix)]
    pub fn interrupt(&mut self) -> Option<i32> {
        use rustix::process::{Pid, Signal, kill_process};

        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        eventually("the judge ends", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(&self.log).unwrap_or_default());
        }
    }
}
