//! Which references may share a slot in a class without stack map frames.
//!
//! There the JVM merges even dead slots wherever paths meet, and loads both classes to do so. A
//! slot that held an object of an optional library and then another would make that library needed.

use flowthrough_core::ir::{Local, Type};

use super::Input;
use super::cells::Cell;

#[derive(Default)]
pub(super) struct Tenants {
    /// For each local that holds objects, its type, or `Object` if any JVM has that class. It is
    /// empty if the class has frames.
    groups: Vec<Option<Type>>,
    /// For each slot, the group of the objects in it.
    by_slot: Vec<Option<Type>>,
}

impl Tenants {
    pub(super) fn reset(&mut self, input: &Input, cells: &[Cell]) {
        let Input { scene, body, method, .. } = *input;
        self.groups.clear();
        self.by_slot.clear();
        if input.has_frames {
            return;
        }
        self.groups.extend(body.locals().map(|local| body.local_type(local)).map(|ty| {
            let is_own = ty.base() == method.signature.class.into();
            match ty.base().as_class() {
                Some(class) if !is_own && !scene[class].starts_with("java.") => Some(ty),
                _ => (ty.is_reference() && ty != Type::NULL).then_some(Type::OBJECT),
            }
        }));
        for cell in cells.iter().filter(|it| it.is_parameter) {
            self.admit(cell.local, cell.slot as usize);
        }
    }

    /// Whether the local may move into the slot; if so, it has.
    #[inline]
    pub(super) fn admit(&mut self, local: Local, slot: usize) -> bool {
        let Some(&Some(group)) = self.groups.get(local.index()) else { return true };
        self.by_slot.resize(self.by_slot.len().max(slot + 1), None);
        *self.by_slot[slot].get_or_insert(group) == group
    }
}
