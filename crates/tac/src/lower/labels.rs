//! The labels of the text: where they lead, and which unit each one names.

use std::collections::hash_map::Entry;

use flowthrough_core::ir::{Body, Label, Unit};
use foldhash::HashMap;

use super::Function;
use crate::syntax::{Checked, SourceLabel, fault};

#[derive(Default)]
pub(super) struct SourceLabels<'a> {
    by_name: HashMap<&'a str, Mention<'a>>,
    /// In the order of the text.
    definitions: Vec<Definition<'a>>,
    /// How many definitions have a unit.
    attached: usize,
}

struct Mention<'a> {
    first: SourceLabel<'a>,
    label: Label,
    is_defined: bool,
}

struct Definition<'a> {
    written: SourceLabel<'a>,
    label: Label,
    /// The first unit of its statement, where jumps lead.
    start: Option<Unit>,
    /// The last unit of its statement, if that is an assignment.
    assignment: Option<Unit>,
}

impl SourceLabels<'_> {
    /// Whether a label stands before the next unit.
    pub(super) fn is_waiting(&self) -> bool {
        self.attached < self.definitions.len()
    }

    pub(super) fn attach(&mut self, unit: Unit) {
        self.definitions[self.attached..].iter_mut().for_each(|it| it.start = Some(unit));
        self.attached = self.definitions.len();
    }

    /// Marks the start of a statement, for [`assigned`](Self::assigned).
    pub(super) fn mark(&self) -> usize {
        self.attached
    }

    /// Says that the statement which began at `mark` ends in this assignment.
    pub(super) fn assigned(&mut self, mark: usize, unit: Unit) {
        self.definitions[mark..].iter_mut().for_each(|it| it.assignment = Some(unit));
    }

    /// Where a statement became several units, `D1` names the assignment, and so does any label
    /// that nothing jumps to. Of several labels for one unit, the nearest is kept.
    pub(super) fn name_units(&self, body: &mut Body, is_target: &[bool]) {
        for Definition { written, label, start, assignment } in &self.definitions {
            let number = written.name.strip_prefix(['D', 'd']);
            let names_definition = number.is_some_and(|it| it.parse::<u64>().is_ok());
            let assignment = assignment.filter(|_| names_definition || !is_target[label.index()]);
            if let Some(unit) = assignment.or(*start) {
                body.set_source_label(unit, &written.spelling());
            }
        }
    }

    /// Notes jump to `Exit`, or to the number after the last, without defining it.
    fn means_the_end(&self, name: &str) -> bool {
        let last = self.definitions.last().and_then(|it| it.written.name.parse::<u64>().ok());
        name.eq_ignore_ascii_case("exit")
            || last.and_then(|it| it.checked_add(1)).is_some_and(|next| name.parse() == Ok(next))
    }
}

impl<'a> Function<'a> {
    pub(crate) fn use_label(&mut self, written: SourceLabel<'a>) -> Label {
        if let Some(mention) = self.labels.by_name.get(written.name) {
            return mention.label;
        }
        let label = self.label();
        self.labels
            .by_name
            .insert(written.name, Mention { first: written, label, is_defined: false });
        label
    }

    pub(crate) fn define_label(&mut self, written: SourceLabel<'a>) -> Checked {
        let label = self.use_label(written);
        if let Entry::Occupied(mut mention) = self.labels.by_name.entry(written.name)
            && std::mem::replace(&mut mention.get_mut().is_defined, true)
        {
            return fault(written.offset, format!("label `{}` is defined twice", written.name));
        }
        self.bind(label);
        self.labels.definitions.push(Definition { written, label, start: None, assignment: None });
        Ok(())
    }

    /// Any other label that is used but not defined is an error.
    pub(super) fn bind_labels_of_the_end(&mut self) -> Checked {
        let undefined = self.labels.by_name.values().filter(|mention| !mention.is_defined);
        let mut undefined: Vec<_> = undefined.map(|mention| mention.first).collect();
        undefined.sort_unstable_by_key(|written| written.offset);
        if let Some(written) = undefined.iter().find(|it| !self.labels.means_the_end(it.name)) {
            let cause = format!("no statement of this function has the label `{}`", written.name);
            return fault(written.offset, cause);
        }
        undefined.into_iter().try_for_each(|written| self.define_label(written))
    }
}
