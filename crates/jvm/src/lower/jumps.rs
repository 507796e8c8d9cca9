//! Step 8, between blocks: threads jumps, drops those that lead nowhere else, and closes the gaps.
//!
//! A `goto` that starts a line, such as a `break`, is not bypassed, as a breakpoint may be on it.

use super::{NONE, Variable};
use crate::baf::Instruction::{Goto, If, IfCompare, Nop, Return};
use crate::baf::{BafUnit, Listing};

#[derive(Default)]
pub(super) struct Jumps {
    /// By instruction, another one. Each pass has its own meaning for it.
    map: Vec<u32>,
    is_reached: Vec<bool>,
    is_target: Vec<bool>,
    pending: Vec<usize>,
}

impl Jumps {
    pub(super) fn shorten(&mut self, listing: &mut Listing) {
        self.thread(listing);
        self.remove_unreached(listing);
        self.fall_through(listing);
    }

    fn thread(&mut self, listing: &mut Listing) {
        self.map.clear();
        self.map.resize(listing.instructions.len(), NONE);
        for case in 0..listing.case_targets.len() {
            listing.case_targets[case] = self.destination(listing, listing.case_targets[case]);
        }
        for index in 0..listing.instructions.len() {
            let Some(target) = listing.instructions[index].target() else { continue };
            let destination = self.destination(listing, target);
            let has_same_line =
                listing.origins[index].line == listing.origins[destination.index()].line;
            match (listing.instructions[index], listing.instructions[destination.index()]) {
                // Under a guard, it matters where a `return` throws.
                (Goto(_), exit @ Return(_)) if has_same_line && listing.guards.is_empty() => {
                    listing.instructions[index] = exit;
                }
                _ => *listing.instructions[index].target_mut().expect("it jumps") = destination,
            }
        }
    }

    /// The first instruction from `target` on that does something, or one in a cycle of jumps.
    fn destination(&mut self, listing: &Listing, target: BafUnit) -> BafUnit {
        let mut index = target.index();
        while self.map[index] == NONE {
            self.map[index] = index as u32;
            self.pending.push(index);
            match listing.instructions[index] {
                Nop => index += 1,
                Goto(next) if !starts_line(listing, index) => index = next.index(),
                _ => {}
            }
        }
        let destination = self.map[index];
        self.pending.drain(..).for_each(|passed| self.map[passed] = destination);
        BafUnit(destination)
    }

    /// Only jumps and unguarded returns can have been cut off, so every handler is still reached.
    fn remove_unreached(&mut self, listing: &mut Listing) {
        for flags in [&mut self.is_reached, &mut self.is_target] {
            flags.clear();
            flags.resize(listing.instructions.len(), false);
        }
        self.pending.extend(listing.guards.iter().map(|guard| guard.handler.index()).chain([0]));
        while let Some(mut index) = self.pending.pop() {
            self.is_target[index] = true;
            while !std::mem::replace(&mut self.is_reached[index], true) {
                let instruction = &listing.instructions[index];
                if instruction.branches() {
                    self.pending.extend(listing.jump_targets(index).map(BafUnit::index));
                }
                index += usize::from(instruction.falls_through());
            }
        }
        let instructions = listing.instructions.iter_mut().zip(&self.is_reached);
        instructions.filter(|(_, is_reached)| !**is_reached).for_each(|(it, _)| *it = Nop);
    }

    /// Drops each `goto` to the next instruction, and turns an `if` around one into its opposite.
    fn fall_through(&mut self, listing: &mut Listing) {
        // The first instruction from each one on that is no `nop`.
        let following = &mut self.map;
        following.push(listing.instructions.len() as u32);
        for index in (0..listing.instructions.len()).rev() {
            let next = following[index + 1] as usize;
            let follows = |target: BafUnit, it: usize| {
                target.index() > it && following[target.index()] == following[it + 1]
            };
            match listing.instructions[index] {
                Goto(target) if follows(target, index) => listing.instructions[index] = Nop,
                If(.., target) | IfCompare(.., target) => {
                    if let Goto(other) = listing.instructions[next]
                        && follows(target, next)
                        && !self.is_target[index + 1..=next].contains(&true)
                        && !starts_line(listing, next)
                        && let If(test, _, target) | IfCompare(test, _, target) =
                            &mut listing.instructions[index]
                    {
                        (*test, *target) = (test.negated(), other);
                        listing.instructions[next] = Nop;
                    }
                }
                _ => {}
            }
            following[index] =
                if matches!(listing.instructions[index], Nop) { next } else { index } as u32;
        }
    }

    /// A copy of the listing that takes no more room than it needs.
    pub(super) fn without_nops(
        &mut self,
        listing: &Listing,
        variables: &mut Vec<Variable>,
    ) -> Listing {
        let mut copy = listing.clone();
        if !listing.instructions.iter().any(|it| matches!(it, Nop)) {
            variables.retain(|variable| !variable.covered.is_empty());
            return copy;
        }
        self.map.clear();
        let mut kept = 0;
        for (&instruction, &origin) in listing.instructions.iter().zip(&listing.origins) {
            self.map.push(kept as u32);
            (copy.instructions[kept], copy.origins[kept]) = (instruction, origin);
            kept += usize::from(!matches!(instruction, Nop));
        }
        self.map.push(kept as u32);
        copy.instructions.truncate(kept);
        copy.origins.truncate(kept);
        let renumbered = |index: usize| self.map[index] as usize;
        copy.renumber(renumbered);
        copy.guards.retain(|guard| !guard.covered.is_empty());
        variables.retain_mut(|Variable { covered, .. }| {
            *covered = renumbered(covered.start)..renumbered(covered.end);
            covered.start < covered.end
        });
        copy
    }
}

#[inline]
fn starts_line(listing: &Listing, index: usize) -> bool {
    let line = listing.origins[index].line;
    line != 0 && (index == 0 || listing.origins[index - 1].line != line)
}
