//! The output of an analysis that remarks on units, and has no flows.

use std::collections::HashMap;
use std::fmt::Write;

use flowthrough::Subject;
use flowthrough::catalog::Finding;
use flowthrough::graph::DirectedGraph;
use serde_json::Value as Json;

use super::graphs::{Format, Graphs};
use crate::output::printable;

/// A longer remark pushes its own statement along, and no other.
const WIDEST_REMARK: usize = 40;

pub(super) struct Findings<'a, S: Subject> {
    pub(super) subject: &'a S,
    pub(super) analysis: &'a str,
    pub(super) findings: &'a [Finding<S::Node>],
}

impl<S: Subject> Findings<'_, S> {
    pub(super) fn write(&self, out: &mut String, graphs: &Graphs) {
        match graphs.format {
            Format::Text => self.write_text(out),
            Format::Json => self.write_json(out),
            Format::Dot | Format::Svg | Format::Html => self.draw(out, graphs),
        }
    }

    /// Each finding, with the index and the statement of its unit.
    fn rows(&self) -> impl Iterator<Item = (usize, String, &str)> {
        let write = self.subject.printer();
        self.findings.iter().map(move |Finding { unit, remark }| {
            let mut text = String::new();
            write(&mut text, *unit);
            (self.subject.graph().index_of(*unit), text, remark.as_str())
        })
    }

    fn write_text(&self, out: &mut String) {
        _ = writeln!(out, "{}: {}", printable(&self.subject.title()), self.analysis);
        let digits = self.subject.graph().node_count().saturating_sub(1).to_string().len();
        let width = self
            .findings
            .iter()
            .map(|it| it.remark.len())
            .filter(|&it| it <= WIDEST_REMARK)
            .max()
            .unwrap_or(0);
        for (index, text, remark) in self.rows() {
            _ = writeln!(out, "  {index:digits$}  {:width$}  {text}", printable(remark));
        }
        out.push_str(if self.findings.is_empty() { "  nothing found\n\n" } else { "\n" });
    }

    fn write_json(&self, out: &mut String) {
        let (method, analysis) = (Json::from(self.subject.title()), Json::from(self.analysis));
        let objects = self.rows().map(|(index, text, remark)| {
            let (text, remark) = (Json::from(text), Json::from(remark));
            format!(r#"{{"unit": {index}, "text": {text}, "remark": {remark}}}"#)
        });
        let findings = objects.collect::<Vec<_>>().join(", ");
        _ = writeln!(
            out,
            r#"{{"method": {method}, "analysis": {analysis}, "findings": [{findings}]}}"#
        );
    }

    /// The graph, with each remark as a comment on its statement.
    fn draw(&self, out: &mut String, graphs: &Graphs) {
        let graph = self.subject.graph();
        let mut comments: HashMap<_, String> = HashMap::new();
        for Finding { unit, remark } in self.findings {
            comments.entry(graph.index_of(*unit)).or_default().extend(["  // ", remark]);
        }
        let listing = self.subject.annotated_listing(|out, unit| {
            out.extend(comments.remove(&graph.index_of(unit)));
        });
        let listing = listing.title(format_args!("{}: {}", self.subject.title(), self.analysis));
        graphs.write(out, &if graphs.blocks { listing.by_block() } else { listing });
    }
}
