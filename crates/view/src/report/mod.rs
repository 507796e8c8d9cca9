//! What a checker has found at places in source files, as text, JSON or SARIF.
//!
//! ```
//! use flowthrough_view::report::{Format, Level, Location, Report, Rule, Writer};
//!
//! let rule = Rule { name: "leak", description: "A stream stays open.", level: Level::Warning };
//! let location = Location { file: "a/B.java".into(), line: Some(7), method: "<a.B: void f()>".into() };
//! let mut writer = Writer::new(Vec::new(), Format::Text, &[rule])?;
//! writer.write(&Report::new(rule, location, "`in` stays open"))?;
//! assert_eq!(writer.finish()?, b"a/B.java:7: warning: `in` stays open [leak]\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod sarif;

use std::io::{self, Write};

use crate::escape;
use crate::strings::{put, separated};

/// A kind of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule<'a> {
    /// Its name, such as `dead-store`.
    pub name: &'a str,
    /// What it finds, in a sentence.
    pub description: &'a str,
    /// How grave that is.
    pub level: Level,
}

/// How grave a report is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The code may not do what was meant.
    Warning,
    /// It goes wrong.
    Error,
}

impl Level {
    fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The path of the file.
    pub file: String,
    /// The line, counted from 1, if it is known.
    pub line: Option<u32>,
    /// The signature of the method.
    pub method: String,
}

/// One thing that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<'a> {
    /// Its kind.
    pub rule: Rule<'a>,
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// The steps that lead there, if any, in order, each with what happens at it.
    pub path: Vec<(Location, String)>,
    /// Whether the path leads from a source to a sink, which JSON then gives under those names.
    pub is_flow: bool,
}

impl<'a> Report<'a> {
    /// A report without a path.
    pub fn new(rule: Rule<'a>, location: Location, message: impl Into<String>) -> Self {
        Self { rule, location, message: message.into(), path: Vec::new(), is_flow: false }
    }
}

/// How reports are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// As a compiler's messages: `file:line: level: message [rule]`.
    Text,
    /// One JSON object a line.
    Json,
    /// One SARIF 2.1.0 log.
    Sarif,
}

impl Format {
    /// Appends a report, for [`Writer::write_rendered`]. So threads can render, and one can write.
    pub fn render(self, out: &mut String, report: &Report<'_>) {
        match self {
            Self::Text => write_text(out, report),
            Self::Json => write_json(out, report),
            Self::Sarif => sarif::write_result(out, report),
        }
        out.push('\n');
    }
}

/// Writes reports as they come. A SARIF log is complete only after [`finish`](Self::finish).
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    is_first: bool,
}

impl<W: Write> Writer<W> {
    /// Starts the output of a checker that has these rules.
    pub fn new(mut out: W, format: Format, rules: &[Rule<'_>]) -> io::Result<Self> {
        if format == Format::Sarif {
            out.write_all(sarif::start(rules).as_bytes())?;
        }
        Ok(Self { out, format, is_first: true })
    }

    /// Writes a report.
    pub fn write(&mut self, report: &Report<'_>) -> io::Result<()> {
        let mut text = String::new();
        self.format.render(&mut text, report);
        self.write_rendered(&text)
    }

    /// Writes any number of reports that this writer's format has [rendered](Format::render).
    pub fn write_rendered(&mut self, reports: &str) -> io::Result<()> {
        if self.format != Format::Sarif {
            return self.out.write_all(reports.as_bytes());
        }
        reports.lines().try_for_each(|result| {
            let separator = if std::mem::take(&mut self.is_first) { "" } else { "," };
            write!(self.out, "{separator}\n{result}")
        })
    }

    /// Ends the output, flushes it and gives it back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.format == Format::Sarif {
            self.out.write_all(sarif::END.as_bytes())?;
        }
        self.out.flush().map(|()| self.out)
    }
}

fn write_text(out: &mut String, Report { rule, location, message, path, .. }: &Report<'_>) {
    let start = |out: &mut String, location: &Location| {
        out.push_str(&escape::visible(&location.file));
        match location.line {
            Some(line) => put!(out, ":{line}: "),
            None => put!(out, ": {}: ", escape::visible(&location.method)),
        }
    };
    start(out, location);
    put!(out, "{}: {} [{}]", rule.level.name(), escape::visible(message), rule.name);
    for (location, message) in path {
        out.push_str("\n  ");
        start(out, location);
        out.push_str(&escape::visible(message));
    }
}

fn write_json(out: &mut String, Report { rule, location, message, path, is_flow }: &Report<'_>) {
    let close = |out: &mut String, location: &Location, message| {
        out.push_str("\"file\": ");
        escape::json(out, &location.file);
        match location.line {
            Some(line) => put!(out, ", \"line\": {line}, \"method\": "),
            None => out.push_str(", \"line\": null, \"method\": "),
        }
        escape::json(out, &location.method);
        out.push_str(", \"message\": ");
        escape::json(out, message);
        out.push('}');
    };
    out.push_str("{\"rule\": ");
    escape::json(out, rule.name);
    put!(out, ", \"level\": \"{}\", ", rule.level.name());
    for (name, end) in [("source", path.first()), ("sink", path.last())] {
        if let Some((location, message)) = end.filter(|_| *is_flow) {
            put!(out, "\"{name}\": {{");
            close(out, location, message);
            out.push_str(", ");
        }
    }
    if !path.is_empty() {
        out.push_str("\"path\": [");
        separated(out, ", ", path, |out, (location, message)| {
            out.push('{');
            close(out, location, message);
        });
        out.push_str("], ");
    }
    close(out, location, message);
}
