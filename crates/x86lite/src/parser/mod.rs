//! Reading AT&T assembly. The parser feeds a [`Builder`], so both have the same rules.

mod directives;
mod instructions;
mod scanner;
mod spelling;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::scanner::{Parsed, Scanner};
use crate::syntax::Span;
use crate::{Builder, Datum, Error, Errors, Instruction, Label, Place, Position, Program, Section};

/// The size in bytes of the longest text that is parsed: 256 MiB.
const LONGEST_TEXT: usize = 256 << 20;

/// Parses up to 256 MiB of assembly. Instructions before any label form the global element `program`.
///
/// ```
/// let errors = flowthrough_x86lite::parse("f: movq (%rdi), (%rsi)").unwrap_err();
/// assert!(errors.to_string().starts_with("1:17: `movq` cannot have two memory operands"));
/// ```
pub fn parse(text: &str) -> Result<Program, Errors> {
    parse_in(None, text)
}

/// Reads and parses a file, whose name is then part of every [`Place`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Program, Errors> {
    let name = path.as_ref().to_string_lossy();
    let mut text = String::new();
    File::open(&path)
        .and_then(|file| file.take(LONGEST_TEXT as u64 + 1).read_to_string(&mut text))
        .map_err(|cause| about_file(Some(&name), cause.to_string()))?;
    parse_in(Some(&name), &text)
}

fn about_file(file: Option<&str>, message: String) -> Errors {
    let place = Place { file: file.map(Box::from), ..Place::default() };
    Errors(vec![Error { place, message }])
}

fn parse_in(file: Option<&str>, text: &str) -> Result<Program, Errors> {
    if text.len() > LONGEST_TEXT {
        return Err(about_file(file, format!("it is longer than {} MiB", LONGEST_TEXT >> 20)));
    }
    let mut parser = Parser {
        scanner: Scanner::new(text),
        builder: Builder::for_file(file),
        section: Some(Section::Text),
        is_in_data: false,
        follows_semicolon: false,
        waiting: Vec::new(),
        numeric: BTreeMap::new(),
        unnamed_start: None,
    };
    let faults = parser.statements();
    let place = |position| Place { file: file.map(Box::from), position, ..Place::default() };
    let mut errors: Vec<_> =
        faults.into_iter().map(|(at, message)| Error { place: place(Some(at)), message }).collect();
    // Labels in text that was not read would be reported as undefined.
    if errors.len() < Errors::LIMIT {
        match parser.finish() {
            Ok(program) if errors.is_empty() => return Ok(program),
            Ok(_) => {}
            Err(Errors(invalid)) => errors.extend(invalid),
        }
    }
    errors.sort_by_key(|error| error.place.position);
    errors.truncate(Errors::LIMIT);
    Err(Errors(errors))
}

struct Parser<'t> {
    scanner: Scanner<'t>,
    builder: Builder,
    /// None in a section that can hold nothing.
    section: Option<Section>,
    /// The last item was data in the text section.
    is_in_data: bool,
    follows_semicolon: bool,
    /// Labels that have no item yet, which will tell whether they are text or data.
    waiting: Vec<(Label, Position)>,
    numeric: BTreeMap<u32, NumericLabels>,
    /// The label of instructions that come before any label.
    unnamed_start: Option<Label>,
}

/// The labels that `1b` and `1f` stand for, the second with its first use.
#[derive(Default)]
struct NumericLabels {
    last: Option<Label>,
    next: Option<(Label, Position)>,
}

impl Parser<'_> {
    /// Reads the whole text. After an error it goes on with the next line.
    fn statements(&mut self) -> Vec<(Position, String)> {
        let mut faults = Vec::new();
        while self.scanner.peek().is_some() && faults.len() < Errors::LIMIT {
            if self.scanner.is_at_statement_end() {
                self.follows_semicolon = self.scanner.peek() == Some(';');
                self.scanner.advance();
            } else if let Err(fault) = self.statement() {
                faults.push(fault);
                self.scanner.skip_line();
            }
        }
        self.switch_to(Some(Section::Text));
        for (number, labels) in &self.numeric {
            if let Some((label, position)) = labels.next {
                faults.push((position, format!("there is no label `{number}:` after `{number}f`")));
                self.builder.text(label);
            }
        }
        faults
    }

    fn finish(mut self) -> Result<Program, Errors> {
        if let Some(label) = self.unnamed_start {
            self.builder.name_if_free(label, "program");
        }
        self.builder.finish()
    }

    /// A label, a directive or an instruction.
    fn statement(&mut self) -> Parsed<()> {
        let start = self.scanner.position;
        let word = self.scanner.word();
        if word.is_empty() {
            return self.scanner.expected("a label, an instruction or a directive");
        }
        if self.scanner.eat(':') {
            let label = word.parse().map(|number| self.numeric_label(number));
            let label = label.unwrap_or_else(|_| self.builder.label(word));
            self.waiting.push((label, start));
            return self.current_section(start).map(drop);
        }
        let has_capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
        let word = if has_capitals { word.to_ascii_lowercase().into() } else { Cow::from(word) };
        match word.starts_with('.') {
            true => self.directive(&word, start),
            false => self.instruction(&word, start),
        }
    }

    fn numeric_label(&mut self, number: u32) -> Label {
        let labels = self.numeric.entry(number).or_default();
        let label = labels.next.take().map_or_else(|| self.builder.fresh_label(), |next| next.0);
        *labels.last.insert(label)
    }

    fn expect_statement_end(&self) -> Parsed<()> {
        match self.scanner.is_at_statement_end() {
            true => Ok(()),
            false => self.scanner.expected("`,` or the end of the line"),
        }
    }

    fn current_section(&self, position: Position) -> Parsed<Section> {
        self.section.ok_or_else(|| (position, "this needs `.text` or `.data` before it".into()))
    }

    fn switch_to(&mut self, section: Option<Section>) {
        self.define_waiting_labels(self.section.unwrap_or(Section::Text));
        (self.section, self.is_in_data) = (section, false);
    }

    fn define_waiting_labels(&mut self, section: Section) {
        for (label, position) in self.waiting.drain(..) {
            self.builder.element_at(section, label, position);
        }
    }

    fn add_instruction(&mut self, instruction: Instruction, span: Span) -> Parsed<()> {
        if self.section != Some(Section::Text) {
            return Err((span.start, "an instruction needs `.text` before it".into()));
        }
        self.define_waiting_labels(Section::Text);
        if !self.builder.has_element(Section::Text) {
            let label = *self.unnamed_start.insert(self.builder.fresh_label());
            self.builder.element_at(Section::Text, label, span.start);
        }
        self.is_in_data = false;
        self.builder.instruction_at(instruction, span);
        Ok(())
    }

    /// Labelled data in the text section can be read but not written, so it is read-only data.
    fn add_datum(&mut self, datum: Datum, position: Position) -> Parsed<()> {
        let section = match self.current_section(position)? {
            Section::Text if self.waiting.is_empty() && !self.is_in_data => {
                return Err((position, "data needs a label, or `.data`, before it".into()));
            }
            Section::Text => Section::ReadOnlyData,
            section => section,
        };
        self.define_waiting_labels(section);
        if !self.builder.has_element(section) {
            let label = self.builder.fresh_label();
            self.builder.element_at(section, label, position);
        }
        self.is_in_data = true;
        self.builder.datum_at(section, datum, position);
        Ok(())
    }
}
