//! The index from units back to the boxes that name them.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Unit, UnitBox};

/// Lists up to this long are searched from end to end.
const SHORT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct References {
    /// By unit id, in no particular order.
    boxes: Vec<SmallVec<[UnitBox; 1]>>,
    /// Where a box of a long list was last seen, so that taking it out needs no search.
    hints: HashMap<UnitBox, usize>,
    phi_boxes: usize,
    /// The ends of the traps that run to the end of the body, which name no unit.
    pub(super) open_ends: Vec<UnitBox>,
    /// While a patch is applied: the units whose phi operands are to be pruned afterwards.
    pub(super) unpruned: Option<Vec<Unit>>,
}

fn is_of_phi(slot: &UnitBox) -> bool {
    matches!(slot, UnitBox::PhiPredecessor(..))
}

impl References {
    pub(super) fn new(units: usize) -> Self {
        Self { boxes: vec![SmallVec::new(); units], ..Self::default() }
    }

    pub(super) fn pointing_to(&self, unit: Unit) -> &[UnitBox] {
        self.boxes.get(unit.index()).map_or(&[], |boxes| boxes)
    }

    pub(super) fn has_phi_operands(&self) -> bool {
        self.phi_boxes > 0
    }

    pub(super) fn add(&mut self, slot: UnitBox, target: Unit) {
        if self.boxes.len() <= target.index() {
            self.boxes.resize(target.index() + 1, SmallVec::new());
        }
        let boxes = &mut self.boxes[target.index()];
        if boxes.len() >= SHORT && !self.hints.is_empty() {
            self.hints.insert(slot, boxes.len());
        }
        boxes.push(slot);
        self.phi_boxes += usize::from(is_of_phi(&slot));
    }

    /// Takes constant time, amortised.
    pub(super) fn remove(&mut self, slot: UnitBox, target: Unit) {
        let boxes = &mut self.boxes[target.index()];
        let position = if boxes.len() <= SHORT {
            boxes.iter().position(|&it| it == slot).expect("the box is indexed")
        } else {
            if self.hints.get(&slot).and_then(|&hint| boxes.get(hint)) != Some(&slot) {
                self.hints.extend(boxes.iter().copied().zip(0..));
            }
            let position = self.hints[&slot];
            self.hints.insert(boxes[boxes.len() - 1], position);
            position
        };
        boxes.swap_remove(position);
        self.phi_boxes -= usize::from(is_of_phi(&slot));
    }

    /// Takes out the `chosen` boxes that name a unit.
    pub(super) fn take(&mut self, unit: Unit, chosen: impl Fn(UnitBox) -> bool) -> Vec<UnitBox> {
        let Some(boxes) = self.boxes.get_mut(unit.index()) else { return Vec::new() };
        let taken: Vec<_> = boxes.iter().copied().filter(|&slot| chosen(slot)).collect();
        boxes.retain(|slot| !chosen(*slot));
        self.phi_boxes -= taken.iter().filter(|slot| is_of_phi(slot)).count();
        taken
    }
}
