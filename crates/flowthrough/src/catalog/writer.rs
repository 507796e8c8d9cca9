//! Spelling facts in the notation of a body.

use std::fmt::{self, Display};

use super::sink::Sink;
use crate::Notation;
use crate::ir::{Body, Local, Unit, Value};

/// Takes the facts of one flow.
pub(super) struct Writer<'a> {
    pub(super) body: &'a Body,
    notation: &'a Notation<'a>,
    sink: Sink<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(notation: &'a Notation<'a>, sink: Sink<'a>) -> Self {
        Self { body: notation.body(), notation, sink }
    }

    /// One fact about a local: its name, and then `rest`.
    pub(super) fn about(&mut self, local: Local, rest: impl Display) {
        let name = self.body.local_name(local);
        self.sink.fact(format_args!("{name}{rest}"));
    }

    pub(super) fn locals(&mut self, locals: impl Iterator<Item = Local>) {
        let body = self.body;
        locals.for_each(|local| self.sink.written(|out| out.push_str(body.local_name(local))));
    }

    /// One fact of several values: `x = 1`.
    pub(super) fn joined<'v>(&mut self, values: impl IntoIterator<Item = Value<'v>>, by: &str) {
        let notation = self.notation;
        self.sink.written(|out| {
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
            self.sink.numbered(index, name);
        }
    }
}
