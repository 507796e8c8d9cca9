//! The Static Analysis Results Interchange Format, version 2.1.0, of OASIS.

use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Location, Report, Rule};
use crate::escape;
use crate::strings::{put, separated};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// A colon is encoded too, or a relative path could read as a scheme.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) const END: &str = "\n]}]}\n";

/// The log up to its first result.
pub(super) fn start(rules: &[Rule<'_>]) -> String {
    let (mut text, version) = (String::new(), env!("CARGO_PKG_VERSION"));
    let out = &mut text;
    put!(out, r#"{{"$schema": "{SCHEMA}", "version": "2.1.0", "runs": [{{"tool": {{"driver": "#);
    put!(out, r#"{{"name": "Flowthrough", "version": "{version}", "rules": ["#);
    separated(out, ",", rules, |out, rule| {
        out.push_str("\n{\"id\": ");
        escape::json(out, rule.name);
        out.push_str(r#", "shortDescription": "#);
        write_message(out, rule.description);
        put!(out, r#", "defaultConfiguration": {{"level": "{}"}}}}"#, rule.level.name());
    });
    text + "\n]}}, \"results\": ["
}

/// On one line.
pub(super) fn write_result(out: &mut String, report: &Report<'_>) {
    out.push_str(r#"{"ruleId": "#);
    escape::json(out, report.rule.name);
    put!(out, r#", "level": "{}", "message": "#, report.rule.level.name());
    write_message(out, &report.message);
    out.push_str(r#", "locations": [{"#);
    write_location(out, &report.location);
    out.push_str("}]");
    if !report.path.is_empty() {
        out.push_str(r#", "codeFlows": [{"threadFlows": [{"locations": ["#);
        separated(out, ", ", &report.path, |out, (location, message)| {
            out.push_str(r#"{"location": {"message": "#);
            write_message(out, message);
            out.push_str(", ");
            write_location(out, location);
            out.push_str("}}");
        });
        out.push_str("]}]}]");
    }
    out.push('}');
}

/// Braces would start a placeholder (3.11.5), and `[text](target)` would be a link (3.11.6).
fn write_message(out: &mut String, text: &str) {
    out.push_str(r#"{"text": "#);
    escape::json(out, &text.replace('{', "{{").replace('}', "}}").replace("](", "] ("));
    out.push('}');
}

/// The members of a location object. A relative path starts from the root of the sources, which
/// the reader of the log knows (3.4.4).
fn write_location(out: &mut String, Location { file, line, method }: &Location) {
    let path = file.replace(MAIN_SEPARATOR, "/");
    let uri = utf8_percent_encode(path.trim_start_matches('/'), RESERVED);
    out.push_str(r#""physicalLocation": {"artifactLocation": "#);
    match Path::new(file).has_root() {
        true => put!(out, r#"{{"uri": "file:///{uri}"}}"#),
        false => put!(out, r#"{{"uri": "{uri}", "uriBaseId": "SRCROOT"}}"#),
    }
    if let Some(line @ 1..) = line {
        put!(out, r#", "region": {{"startLine": {line}}}"#);
    }
    out.push_str(r#"}, "logicalLocations": [{"kind": "function", "fullyQualifiedName": "#);
    escape::json(out, method);
    out.push_str("}]");
}
