//! Unit boxes: the slots that name a unit.

use super::{Body, EditError, References, Trap, Unit};

/// A slot that names a unit. Read it with [`Body::target`], and change it with
/// [`Body::set_target`]. It is good until its owner is replaced or removed, or is a phi that
/// loses an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UnitBox {
    /// A branch, and a position in its [`Body::jump_targets`].
    Jump(Unit, u32),
    /// A phi, and a position among its predecessors.
    PhiPredecessor(Unit, u32),
    /// The beginning of the trap at this position in [`Body::traps`].
    TrapBegin(u32),
    /// The end of that trap.
    TrapEnd(u32),
    /// The handler of that trap.
    TrapHandler(u32),
}

/// Unit boxes.
impl Body {
    /// The slots in which a unit names other units.
    #[doc(alias = "getUnitBoxes")]
    #[inline]
    pub fn unit_boxes(&self, unit: Unit) -> impl ExactSizeIterator<Item = UnitBox> + use<> {
        let make = if self.is_phi(unit) { UnitBox::PhiPredecessor } else { UnitBox::Jump };
        (0..self.store.targets(unit).len() as u32).map(move |position| make(unit, position))
    }

    /// The unit boxes of all units, then those of all traps.
    #[doc(alias = "getAllUnitBoxes")]
    pub fn all_unit_boxes(&self) -> impl Iterator<Item = UnitBox> {
        let of_traps = (0..self.traps.len()).flat_map(|trap| self.trap_boxes(trap));
        self.units().flat_map(|unit| self.unit_boxes(unit)).chain(of_traps)
    }

    fn trap_boxes(&self, trap: usize) -> impl Iterator<Item = UnitBox> + use<> {
        let end = self.traps[trap].end.map(|_| UnitBox::TrapEnd(trap as u32));
        let (begin, handler) = (UnitBox::TrapBegin(trap as u32), UnitBox::TrapHandler(trap as u32));
        [Some(begin), end, Some(handler)].into_iter().flatten()
    }

    /// The jumps, phis and traps that name a unit. The first call indexes the whole body; edits
    /// keep that index up to date.
    #[doc(alias = "getBoxesPointingToThis")]
    pub fn boxes_pointing_to(&self, unit: Unit) -> &[UnitBox] {
        self.references().pointing_to(unit)
    }

    /// Whether a trap leads to this unit.
    pub fn is_handler(&self, unit: Unit) -> bool {
        !self.traps.is_empty()
            && self.boxes_pointing_to(unit).iter().any(|it| matches!(it, UnitBox::TrapHandler(_)))
    }

    /// The unit that a box names.
    ///
    /// # Panics
    /// If the box no longer exists.
    pub fn target(&self, slot: UnitBox) -> Unit {
        self.try_target(slot).expect("the box exists")
    }

    fn try_target(&self, slot: UnitBox) -> Option<Unit> {
        let trap = |position: u32| self.traps.get(position as usize);
        match slot {
            UnitBox::Jump(unit, position) | UnitBox::PhiPredecessor(unit, position) => {
                let exists = self.contains(unit)
                    && self.is_phi(unit) == matches!(slot, UnitBox::PhiPredecessor(..));
                exists.then(|| self.store.targets(unit).get(position as usize).copied())?
            }
            UnitBox::TrapBegin(position) => Some(trap(position)?.begin),
            UnitBox::TrapEnd(position) => trap(position)?.end,
            UnitBox::TrapHandler(position) => Some(trap(position)?.handler),
        }
    }

    /// Makes a box name another unit. Phis lose their operands for an edge that this takes away.
    #[doc(alias = "setUnit")]
    pub fn set_target(&mut self, slot: UnitBox, target: Unit) -> Result<(), EditError> {
        let old = self.try_target(slot).ok_or(EditError::StaleBox)?;
        self.check_unit(target)?;
        self.point(slot, Some(target));
        match slot {
            UnitBox::Jump(unit, _) => self.prune_phi_operands(unit),
            UnitBox::TrapHandler(_) => self.prune_former_handler(old),
            _ => {}
        }
        Ok(())
    }

    /// Makes every jump to `from` go to `to`. Traps stay as they are.
    #[doc(alias = "redirectJumpsToThisTo")]
    pub fn redirect_jumps(&mut self, from: Unit, to: Unit) -> Result<(), EditError> {
        self.check_unit(from)?;
        self.check_unit(to)?;
        for slot in self.move_boxes(from, Some(to), |slot| matches!(slot, UnitBox::Jump(..))) {
            if let UnitBox::Jump(unit, _) = slot {
                self.prune_phi_operands(unit);
            }
        }
        Ok(())
    }

    /// Adds a trap, with the lowest precedence.
    pub fn add_trap(&mut self, trap: Trap) -> Result<(), EditError> {
        for unit in [trap.begin, trap.handler].into_iter().chain(trap.end) {
            self.check_unit(unit)?;
        }
        self.revise();
        self.traps.push(trap);
        let boxes = [UnitBox::TrapBegin, UnitBox::TrapEnd, UnitBox::TrapHandler];
        boxes.into_iter().for_each(|make| self.link(make(self.traps.len() as u32 - 1)));
        Ok(())
    }

    /// Removes the traps for which `keep` is false. Their handlers stay, but a handler that no
    /// trap leads to loses its phi operands. It takes time in proportion to the body.
    pub fn retain_traps(&mut self, mut keep: impl FnMut(&Trap) -> bool) {
        self.revise();
        let removed: Vec<_> = self.traps.extract_if(.., |trap| !keep(trap)).collect();
        self.references.take();
        removed.iter().for_each(|trap| self.prune_former_handler(trap.handler));
    }
}

/// Keeping the index right.
impl Body {
    /// Points the `chosen` boxes that name `from` at `to`, and returns them. It takes time in
    /// proportion to the boxes that name `from`.
    pub(super) fn move_boxes(
        &mut self,
        from: Unit,
        to: Option<Unit>,
        chosen: impl Fn(UnitBox) -> bool,
    ) -> Vec<UnitBox> {
        let moved = self.references_mut().take(from, chosen);
        moved.iter().for_each(|&slot| self.write(slot, to));
        moved
    }

    /// Points a box at a unit. Only the end of a trap takes `None`.
    pub(super) fn point(&mut self, slot: UnitBox, target: Option<Unit>) {
        self.unlink(slot);
        self.write(slot, target);
    }

    fn write(&mut self, slot: UnitBox, target: Option<Unit>) {
        self.revise();
        let unit = || target.expect("only the end of a trap can name no unit");
        match slot {
            UnitBox::Jump(owner, position) | UnitBox::PhiPredecessor(owner, position) => {
                self.store.targets_mut(owner)[position as usize] = unit();
            }
            UnitBox::TrapBegin(trap) => self.traps[trap as usize].begin = unit(),
            UnitBox::TrapEnd(trap) => self.traps[trap as usize].end = target,
            UnitBox::TrapHandler(trap) => self.traps[trap as usize].handler = unit(),
        }
        self.link(slot);
    }

    pub(super) fn link(&mut self, slot: UnitBox) {
        match (self.try_target(slot), self.references.get_mut()) {
            (Some(target), Some(references)) => references.add(slot, target),
            (None, Some(references)) => references.open_ends.push(slot),
            (_, None) => {}
        }
    }

    pub(super) fn unlink(&mut self, slot: UnitBox) {
        if let (Some(target), Some(references)) = (self.try_target(slot), self.references.get_mut())
        {
            references.remove(slot, target);
        }
    }

    pub(super) fn references(&self) -> &References {
        self.references.get_or_init(|| {
            let mut references = Box::new(References::new(self.store.len()));
            self.all_unit_boxes().for_each(|slot| references.add(slot, self.target(slot)));
            let open = self.traps.iter().zip(0..).filter(|(trap, _)| trap.end.is_none());
            references.open_ends.extend(open.map(|(_, trap)| UnitBox::TrapEnd(trap)));
            references
        })
    }

    pub(super) fn references_mut(&mut self) -> &mut References {
        self.references();
        self.references.get_mut().expect("it was just built")
    }
}
