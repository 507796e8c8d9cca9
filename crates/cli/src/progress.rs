//! A line on the terminal that counts the classes of a long run.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(700);
const INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Progress {
    done: usize,
    total: usize,
    /// When to draw it next; never if nobody would see it.
    due: Option<Instant>,
    /// The width of the line that is on the terminal.
    drawn: usize,
}

impl Progress {
    /// Results that scroll past on the terminal are progress enough.
    pub(crate) fn new(total: usize, prints_results: bool) -> Self {
        let is_seen = io::stderr().is_terminal() && !(prints_results && io::stdout().is_terminal());
        Self { done: 0, total, due: is_seen.then(|| Instant::now() + DELAY), drawn: 0 }
    }

    pub(crate) fn advance(&mut self, classes: usize) {
        self.show(self.done + classes, self.total);
    }

    pub(crate) fn show(&mut self, done: usize, total: usize) {
        (self.done, self.total) = (done, total);
        if self.due.is_some_and(|due| due <= Instant::now()) {
            let line = format!("{} of {} classes", self.done, self.total);
            _ = write!(io::stderr(), "\r{line}");
            (self.due, self.drawn) = (Some(Instant::now() + INTERVAL), line.len());
        }
    }

    pub(crate) fn clear(&mut self) {
        if self.drawn > 0 {
            _ = write!(io::stderr(), "\r{}\r", " ".repeat(std::mem::take(&mut self.drawn)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
