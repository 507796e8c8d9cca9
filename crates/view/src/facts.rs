//! A flow, read as a list of facts.

use std::fmt::{Debug, Display};

use crate::escape;
use crate::strings::{append, append_number};

const SEPARATOR: &str = ", ";

/// Takes the facts of one flow, each once, in the order in which they are to be shown.
///
/// Its buffers are reused, so adding a fact allocates nothing.
#[derive(Debug)]
pub struct Facts {
    spelling: Spelling,
    /// The facts, with [`SEPARATOR`] between them.
    joined: String,
    ends: Vec<usize>,
    scratch: String,
}

/// Who reads the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Text,
    Json,
}

impl Facts {
    pub(crate) fn new(spelling: Spelling) -> Self {
        Self { spelling, joined: String::new(), ends: Vec::new(), scratch: String::new() }
    }

    /// Adds a fact that is a string in JSON, such as the name of a local.
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.push_with(|out| out.push_str(text));
    }

    /// Adds a fact that is a string in JSON.
    #[inline]
    pub fn push(&mut self, text: impl Display) {
        self.push_with(|out| append(out, text));
    }

    /// Adds a fact that is a string in JSON: what `write` appends to an empty buffer.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        self.scratch.clear();
        write(&mut self.scratch);
        self.separate();
        match self.spelling {
            Spelling::Text => self.joined.push_str(&escape::visible(&self.scratch)),
            Spelling::Json => escape::json(&mut self.joined, &self.scratch),
        }
        self.ends.push(self.joined.len());
    }

    /// Adds a fact that is `number` in JSON and `text` elsewhere, such as a definition, which is
    /// the index of its unit to a program and `D3` to a person.
    #[inline]
    pub fn push_numbered(&mut self, number: usize, text: impl Display) {
        if self.spelling == Spelling::Text {
            return self.push(text);
        }
        self.separate();
        append_number(&mut self.joined, number);
        self.ends.push(self.joined.len());
    }

    /// Adds a flow as `Debug` shows it: each entry of a set or map, or else the whole as one fact.
    pub fn push_debug(&mut self, flow: &impl Debug) {
        let text = format!("{flow:?}");
        match entries(&text) {
            Some(entries) => entries.into_iter().for_each(|entry| self.push_str(entry)),
            None => self.push_str(&text),
        }
    }

    #[inline]
    fn separate(&mut self) {
        if !self.ends.is_empty() {
            self.joined.push_str(SEPARATOR);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// All facts, with commas between them.
    pub(crate) fn joined(&self) -> &str {
        &self.joined
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |last| self.ends[last] + SEPARATOR.len());
        &self.joined[start..self.ends[index]]
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = [&str; 3]> {
        pieces((0..self.len()).map(|index| self.get(index)))
    }
}

/// Facts as a set in braces, in pieces between which a line may break.
pub(crate) fn pieces<'a>(
    mut facts: impl ExactSizeIterator<Item = &'a str>,
) -> impl Iterator<Item = [&'a str; 3]> {
    let last = facts.len().saturating_sub(1);
    (0..=last).map(move |index| {
        let fact = facts.next().unwrap_or_default();
        [if index == 0 { "{" } else { "" }, fact, if index == last { "}" } else { "," }]
    })
}

/// The entries of `{a, b}`, unless the text is anything else or its brackets do not pair up.
fn entries(text: &str) -> Option<Vec<&str>> {
    let inside = text.strip_prefix('{')?.strip_suffix('}')?;
    let (mut entries, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            '"' | '\'' => loop {
                match characters.next()?.1 {
                    '\\' => _ = characters.next(),
                    closing if closing == character => break,
                    _ => {}
                }
            },
            ',' if depth == 0 => {
                entries.push(inside[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    entries.extend((!inside.is_empty()).then(|| inside[start..].trim()));
    (depth == 0).then_some(entries)
}
