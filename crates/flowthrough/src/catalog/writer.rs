//! Spelling facts in the notation of a body.

use std::fmt::{self, Display};

use crate::Notation;
use crate::ir::{Body, Local, Unit, Value};
use crate::notation::append;
use crate::view::Facts;

/// Takes the facts of one flow.
pub(super) struct Writer<'a> {
    pub(super) body: &'a Body,
    notation: &'a Notation<'a>,
    reader: Reader<'a>,
}

enum Reader<'a> {
    View(&'a mut Facts),
    /// Takes the text of each fact, and the number that stands for it in JSON, if any does.
    Function(&'a mut dyn FnMut(&str, Option<usize>), String),
}

impl<'a> Writer<'a> {
    pub(super) fn showing(notation: &'a Notation<'a>, facts: &'a mut Facts) -> Self {
        Self { body: notation.body(), notation, reader: Reader::View(facts) }
    }

    pub(super) fn telling(
        notation: &'a Notation<'a>,
        take: &'a mut dyn FnMut(&str, Option<usize>),
    ) -> Self {
        Self { body: notation.body(), notation, reader: Reader::Function(take, String::new()) }
    }

    #[inline]
    fn fact(&mut self, number: Option<usize>, write: impl FnOnce(&mut String)) {
        match &mut self.reader {
            Reader::View(facts) => facts.push_with(write),
            Reader::Function(take, text) => {
                text.clear();
                write(text);
                take(text, number);
            }
        }
    }

    /// One fact about a local: its name, and then `rest`.
    pub(super) fn about(&mut self, local: Local, rest: impl Display) {
        let name = self.body.local_name(local);
        self.fact(None, |out| append(out, format_args!("{name}{rest}")));
    }

    pub(super) fn locals(&mut self, locals: impl Iterator<Item = Local>) {
        let body = self.body;
        locals.for_each(|local| self.fact(None, |out| out.push_str(body.local_name(local))));
    }

    /// One fact of several values: `x = 1`.
    pub(super) fn joined<'v>(&mut self, values: impl IntoIterator<Item = Value<'v>>, by: &str) {
        let notation = self.notation;
        self.fact(None, |out| {
            for (position, value) in values.into_iter().enumerate() {
                out.push_str(if position == 0 { "" } else { by });
                notation.write_value(out, value);
            }
        });
    }

    /// Units that assign a local, which it puts in the order of the body.
    pub(super) fn definitions(&mut self, units: impl Iterator<Item = Unit>) {
        let mut indices: Vec<_> = units.map(|unit| self.body.index_of(unit)).collect();
        indices.sort_unstable();
        for index in indices {
            let (notation, unit) = (self.notation, self.body.unit_at(index));
            // JSON has no use for the name, so it is found only if it is shown.
            let name = fmt::from_fn(|f| f.write_str(notation.definition(unit)));
            match &mut self.reader {
                Reader::View(facts) => facts.push_numbered(index, name),
                Reader::Function(..) => self.fact(Some(index), |out| append(out, name)),
            }
        }
    }
}
