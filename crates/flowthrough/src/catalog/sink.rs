//! Where the facts of a flow go.

use std::fmt::Display;

use crate::notation::append;
use crate::view::Facts;

/// Takes the facts of one flow.
pub(super) enum Sink<'a> {
    View(&'a mut Facts),
    /// Takes the text of each fact, and the number that stands for it in JSON, if any does.
    Function(&'a mut dyn FnMut(&str, Option<usize>), String),
}

impl<'a> Sink<'a> {
    pub(super) fn telling(take: &'a mut dyn FnMut(&str, Option<usize>)) -> Self {
        Self::Function(take, String::new())
    }

    pub(super) fn reborrow(&mut self) -> Sink<'_> {
        match self {
            Self::View(facts) => Sink::View(facts),
            Self::Function(take, _) => Sink::telling(*take),
        }
    }

    #[inline]
    pub(super) fn written(&mut self, write: impl FnOnce(&mut String)) {
        match self {
            Self::View(facts) => facts.push_with(write),
            Self::Function(take, text) => {
                text.clear();
                write(text);
                take(text, None);
            }
        }
    }

    pub(super) fn fact(&mut self, text: impl Display) {
        self.written(|out| append(out, text));
    }

    pub(super) fn numbered(&mut self, number: usize, name: impl Display) {
        match self {
            Self::View(facts) => facts.push_numbered(number, name),
            Self::Function(take, _) => take(&name.to_string(), Some(number)),
        }
    }
}
