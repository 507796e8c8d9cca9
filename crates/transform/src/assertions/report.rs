//! How a method reports a false claim.
//!
//! Each check first puts its number into a local. The method's one report picks that line from a
//! table of text, so a check costs the constant pool nothing.

use std::fmt::Write;

use flowthrough_core::ir::{
    Body, Constant, Immediate, Local, Place, Scene, Stmt, StringConstant, Type,
};
use flowthrough_jimple::Printer;

use super::EXIT_STATUS;
use super::claims::{Point, Stated};
use crate::instrument::{Code, Instrumentation};

/// Ends each entry of the table.
const SEPARATOR: char = '\t';

/// Longer statements and claims are cut in the middle.
const LONGEST_TEXT: usize = 200;

/// A string constant has at most 65,535 bytes, and a UTF-16 code unit takes up to three.
const LONGEST_CONSTANT: usize = 65_535 / 3;

pub(super) struct Report<'a> {
    scene: &'a Scene,
    body: &'a Body,
    printer: Printer<'a>,
    /// Holds the number of the check that is running.
    current: Local,
    count: i32,
    table: String,
}

impl<'a> Report<'a> {
    pub(super) fn new(scene: &'a Scene, body: &'a Body, probes: &mut Instrumentation<'_>) -> Self {
        let (printer, current) = (Printer::new(scene, body), probes.local(Type::INT));
        Self { scene, body, printer, current, count: 0, table: String::new() }
    }

    /// Starts the check of a claim.
    pub(super) fn announce(&mut self, code: &mut Code<'_>, stated: &Stated, analysis: &str) {
        code.assign(self.current, Constant::Int(self.count));
        self.count += 1;
        let unit = stated.point.unit();
        let line = self.body.position(unit).line.map(|line| format!(", line {line}"));
        let place = match stated.point {
            Point::Before(_) => "at".to_owned(),
            Point::Along(edge) => {
                format!("on the edge to unit {} from", self.body.index_of(edge.to))
            }
        };
        _ = write!(
            self.table,
            "{}, {place} `{}`: {} claims that {}\n{SEPARATOR}",
            line.unwrap_or_default(),
            tidy(self.printer.stmt(unit)),
            tidy(analysis),
            tidy(stated.claim.display(self.scene, &self.printer)),
        );
    }

    /// Writes the report. It goes past `System.err`, which a program can replace, and the halt
    /// runs no handler and no shutdown hook.
    pub(super) fn write(&self, code: &mut Code<'_>) {
        let scene = self.scene;
        code.ignoring_exceptions(|code| {
            let start = format!(
                "flowthrough: false claim in {}",
                tidy(scene.display(self.body.signature()))
            );
            let (start, entry) = (code.string(&start), self.look_up(code));
            let line = concatenate(code, [start, entry.into()]);
            write_to_standard_error(code, line);
        });
        let runtime = scene.class_type("java.lang.Runtime");
        let get_runtime = scene.method_signature("java.lang.Runtime", "getRuntime", &[], runtime);
        let halt = scene.method_signature("java.lang.Runtime", "halt", &[Type::INT], Type::VOID);
        let runtime = code.result_of(get_runtime, &[]);
        code.call_on(runtime, halt, &[Constant::Int(EXIT_STATUS).into()]);
        code.push(Stmt::Throw(Constant::Null.into()));
    }

    fn look_up(&self, code: &mut Code<'_>) -> Local {
        let parts = constants(self.scene, &self.table);
        let table = concatenate(code, parts.into_iter().map(|it| Constant::String(it).into()));
        let strings = Type::STRING.array().expect("it has one dimension");
        let split =
            self.scene.method_signature("java.lang.String", "split", &[Type::STRING], strings);
        let entries = code.result_on(table, split, &[code.string(&SEPARATOR.to_string())]);
        code.compute(Type::STRING, Place::ArrayElement(entries, self.current.into()))
    }
}

/// Writes a string to file descriptor 2.
pub(super) fn write_to_standard_error(code: &mut Code<'_>, text: Local) {
    const STREAM: &str = "java.io.FileOutputStream";
    let scene = code.scene();
    let descriptor = scene.class_type("java.io.FileDescriptor");
    let bytes = Type::BYTE.array().expect("it has one dimension");
    let error = scene.field_signature("java.io.FileDescriptor", "err", descriptor);
    let open = scene.method_signature(STREAM, "<init>", &[descriptor], Type::VOID);
    let encode = scene.method_signature("java.lang.String", "getBytes", &[Type::STRING], bytes);
    let write = scene.method_signature(STREAM, "write", &[bytes], Type::VOID);

    let error = code.compute(descriptor, Place::StaticField(error));
    let stream = code.construct(open, &[error.into()]);
    let encoded = code.result_on(text, encode, &[code.string("UTF-8")]);
    code.call_on(stream, write, &[encoded.into()]);
}

/// Joins one or more strings.
pub(super) fn concatenate(
    code: &mut Code<'_>,
    parts: impl IntoIterator<Item = Immediate>,
) -> Local {
    let concat =
        code.scene().method_signature("java.lang.String", "concat", &[Type::STRING], Type::STRING);
    let mut parts = parts.into_iter();
    let first = code.compute(Type::STRING, parts.next().unwrap_or(code.string("")));
    parts.fold(first, |text, part| code.result_on(text, concat, &[part]))
}

/// A text in pieces that each fit a constant.
fn constants(scene: &Scene, text: &str) -> Vec<StringConstant> {
    let units: Vec<_> = text.encode_utf16().collect();
    units.chunks(LONGEST_CONSTANT).map(|it| scene.string_from_utf16(it.iter().copied())).collect()
}

/// A text of moderate length without control characters.
fn tidy(text: impl ToString) -> String {
    let mut text = text.to_string();
    if text.len() > LONGEST_TEXT {
        let start = text.floor_char_boundary(LONGEST_TEXT / 2);
        text.replace_range(start..text.ceil_char_boundary(text.len() - LONGEST_TEXT / 2), "...");
    }
    if text.contains(char::is_control) { text.replace(char::is_control, " ") } else { text }
}
