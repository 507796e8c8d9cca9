//! New locals that are named after old ones: `i0_1`, `i0_2` and so on.

use std::fmt::Write;

use flowthrough_core::ir::{Body, Local};
use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

pub(super) struct Versions {
    /// The old names that a new one might equal. New names cannot equal one another.
    taken: HashSet<Box<str>>,
    /// By old local, the last number used.
    numbers: SmallVec<[u32; 64]>,
    text: String,
}

impl Versions {
    pub(super) fn new(body: &Body) -> Self {
        let names = body.locals().map(|local| body.local_name(local));
        let taken = names.filter(|name| ends_in_number(name)).map(Box::from).collect();
        Self { taken, numbers: smallvec![0; body.local_count()], text: String::with_capacity(32) }
    }

    /// Adds a local with the type and source name of an old one.
    pub(super) fn add(&mut self, body: &mut Body, old: Local) -> Local {
        let number = &mut self.numbers[old.index()];
        loop {
            *number += 1;
            self.text.clear();
            self.text.push_str(body.local_name(old));
            self.text.push('_');
            // The formatter costs as much as all the rest, and few locals have ten versions.
            match char::from_digit(*number, 10) {
                Some(digit) => self.text.push(digit),
                None => write!(self.text, "{number}").expect("a string takes any text"),
            }
            if !self.taken.contains(self.text.as_str()) {
                break;
            }
        }
        let end = self.text.len();
        self.text.push_str(body.source_name(old).unwrap_or_default());
        let (name, source_name) = self.text.split_at(end);
        let local = body.add_local("", body.local_type(old));
        body.rename_local(local, name, Some(source_name));
        local
    }
}

fn ends_in_number(name: &str) -> bool {
    name.bytes().rfind(|byte| !byte.is_ascii_digit()) == Some(b'_')
}
