//! New locals that are named after old ones: `i0_1`, `i0_2` and so on.

use std::fmt::Write;

use flowthrough_core::ir::{Body, Local};
use foldhash::HashSet;

pub(super) struct Versions {
    /// The old names that a new one might equal. New names cannot equal one another.
    taken: HashSet<Box<str>>,
    /// By old local, the last number used.
    numbers: Vec<u32>,
    text: String,
}

impl Versions {
    pub(super) fn new(body: &Body) -> Self {
        let names = body.locals().map(|local| body.local_name(local));
        let taken = names.filter(|name| name.bytes().any(|it| it == b'_')).map(Box::from).collect();
        Self { taken, numbers: vec![0; body.local_count()], text: String::new() }
    }

    /// Adds a local with the type and source name of an old one.
    pub(super) fn add(&mut self, body: &mut Body, old: Local) -> Local {
        let number = &mut self.numbers[old.index()];
        loop {
            *number += 1;
            self.text.clear();
            write!(self.text, "{}_{number}", body.local_name(old))
                .expect("a string takes any text");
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
