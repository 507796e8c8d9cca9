//! The numbers of the units that jumps, traps and phis name.

use flowthrough_core::ir::{Body, Unit, UnitBox};

use super::append;

pub(super) struct Labels {
    /// By unit id. Empty if nothing names a unit.
    numbers: Vec<Numbers>,
    /// The number of labels, with the one after the last unit if a trap ends there.
    count: u32,
}

#[derive(Clone, Copy, Default)]
struct Numbers {
    label: Option<u32>,
    mark: Option<u32>,
}

impl Labels {
    /// Numbers labels from 1 and marks from 0, in the order of the body.
    pub(super) fn of(body: &Body) -> Self {
        let mut numbers = Vec::new();
        for slot in body.all_unit_boxes() {
            numbers.resize(body.unit_id_bound(), Numbers::default());
            let named = &mut numbers[body.target(slot).index()];
            match slot {
                UnitBox::PhiPredecessor(..) => named.mark = Some(0),
                _ => named.label = Some(0),
            }
        }
        let (mut labels, mut marks) = (1.., 0..);
        for unit in body.units().take(numbers.len()) {
            let named = &mut numbers[unit.index()];
            named.label = named.label.and_then(|_| labels.next());
            named.mark = named.mark.and_then(|_| marks.next());
        }
        let has_end = body.traps().iter().any(|trap| trap.end.is_none());
        Self { numbers, count: labels.start - 1 + u32::from(has_end) }
    }

    fn label(&self, unit: Unit) -> Option<u32> {
        self.numbers.get(unit.index())?.label
    }

    pub(super) fn has_label(&self, unit: Unit) -> bool {
        self.label(unit).is_some()
    }

    pub(super) fn mark(&self, unit: Unit) -> Option<u32> {
        self.numbers.get(unit.index())?.mark
    }

    /// Appends the label of a unit, or of the end of the body. All labels are equally long.
    pub(super) fn write(&self, out: &mut String, unit: Option<Unit>) {
        let number = unit.and_then(|unit| self.label(unit)).unwrap_or(self.count);
        out.push_str("label");
        out.extend(std::iter::repeat_n('0', (self.count.ilog10() - number.ilog10()) as usize));
        append(out, number);
    }
}
