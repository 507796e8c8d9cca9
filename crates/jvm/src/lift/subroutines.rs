//! Removes `jsr` and `ret` by giving each call its own copy of the subroutine.
//!
//! A copy holds the instructions that the subroutine reaches and none of its callers does; a jump
//! to one of theirs leaves the subroutine without a `ret`.

use std::collections::BTreeMap;

use flowthrough_core::ir::Constant;

use super::budget::Budget;
use crate::baf::{BafUnit, Cases, Guard, Instruction, Listing};
use crate::fault::Result;

/// How many instructions and cases a method may have once its subroutines are inlined.
const MAX_SIZE: usize = 250_000;
/// How deep subroutines may call each other.
const MAX_DEPTH: usize = 64;

/// The method itself, or a subroutine as one `jsr` calls it.
struct Activation {
    /// The calling activation and its `jsr`.
    caller: Option<(usize, usize)>,
    entry: usize,
    /// The slot in which the subroutine keeps its return address.
    address_slot: Option<u16>,
    /// The instructions of this copy, each with its index in the result.
    members: BTreeMap<usize, usize>,
    /// The activation that each `jsr` among them starts.
    callees: BTreeMap<usize, usize>,
    /// The index in the result at which the copy ends.
    end: usize,
}

impl Activation {
    fn new(caller: Option<(usize, usize)>, entry: usize, address_slot: Option<u16>) -> Self {
        let (members, callees) = Default::default();
        Self { caller, entry, address_slot, members, callees, end: 0 }
    }
}

struct Inliner<'a> {
    source: &'a Listing,
    activations: Vec<Activation>,
}

pub(super) fn inline(source: &Listing, budget: &mut Budget) -> Result<Listing> {
    let mut inliner = Inliner { source, activations: vec![Activation::new(None, 0, None)] };
    let (mut next, mut length, mut cases) = (0, 0, 0);
    while next < inliner.activations.len() {
        inliner.find_members(next, budget)?;
        let members: Vec<_> = inliner.activations[next].members.keys().copied().collect();
        for index in members {
            inliner.activations[next].members.insert(index, length);
            length += inliner.size(next, index);
            cases += source.jump_targets(index).count();
            if length + cases + inliner.activations.len() > MAX_SIZE {
                let cause = format!("inlining subroutines gives over {MAX_SIZE} instructions");
                return Err(source.fault(index, cause));
            }
        }
        inliner.activations[next].end = length;
        next += 1;
    }
    let mut result = Listing::default();
    for (number, activation) in inliner.activations.iter().enumerate() {
        for &index in activation.members.keys() {
            inliner.copy(number, index, &mut result)?;
        }
    }
    budget.spend(source.guards.len() * inliner.activations.len(), "traps and subroutines")?;
    inliner.copy_guards(&mut result);
    Ok(result)
}

impl Inliner<'_> {
    /// An activation, then its callers.
    fn chain(&self, activation: usize) -> impl Iterator<Item = &Activation> {
        let first = &self.activations[activation];
        std::iter::successors(Some(first), |it| Some(&self.activations[it.caller?.0]))
    }

    /// The copy of an instruction that an activation reaches.
    fn locate(&self, activation: usize, index: usize) -> Option<BafUnit> {
        self.chain(activation).find_map(|it| it.members.get(&index)).map(|&it| BafUnit(it as u32))
    }

    fn find_members(&mut self, activation: usize, budget: &mut Budget) -> Result<()> {
        let source = self.source;
        let mut pending = vec![self.activations[activation].entry];
        while let Some(index) = pending.pop() {
            if index == source.instructions.len() || self.locate(activation, index).is_some() {
                continue;
            }
            self.activations[activation].members.insert(index, 0);
            budget.spend_lightly(source.guards.len(), "traps and subroutines")?;
            let guards = source.guards.iter().filter(|it| it.covered.contains(&index));
            pending.extend(guards.map(|it| it.handler.index()));
            match source.instructions[index] {
                Instruction::Jsr(target) => {
                    self.add_callee(activation, index, target.index())?;
                    // A subroutine that stands right behind its call cannot return to it.
                    pending.extend(Some(index + 1).filter(|&next| next != target.index()));
                }
                instruction => {
                    pending.extend(source.jump_targets(index).map(BafUnit::index));
                    pending.extend(instruction.falls_through().then_some(index + 1));
                }
            }
        }
        Ok(())
    }

    fn add_callee(&mut self, caller: usize, jsr: usize, target: usize) -> Result<()> {
        if self.chain(caller).count() > MAX_DEPTH {
            return Err(self.source.fault(jsr, format!("subroutines nest over {MAX_DEPTH} deep")));
        }
        let entry = target + usize::from(self.takes_address(target));
        if self.chain(caller).any(|it| it.caller.is_some() && it.entry == entry) {
            return Err(self.source.fault(jsr, "a subroutine calls itself"));
        }
        let slot = match self.source.instructions[target] {
            Instruction::Store(_, slot) => Some(slot),
            _ => None,
        };
        let callee = self.activations.len();
        self.activations[caller].callees.insert(jsr, callee);
        self.activations.push(Activation::new(Some((caller, jsr)), entry, slot));
        Ok(())
    }

    /// Whether a subroutine begins by taking its return address off the stack. Then that
    /// instruction is left out; otherwise `null` stands in for the address.
    fn takes_address(&self, target: usize) -> bool {
        matches!(self.source.instructions[target], Instruction::Store(..) | Instruction::Pop(1))
    }

    /// How many instructions [`copy`](Self::copy) makes of one.
    fn size(&self, activation: usize, index: usize) -> usize {
        let needs_another = match self.source.instructions[index] {
            Instruction::Jsr(target) => !self.takes_address(target.index()),
            _ => self.falls_out(activation, index),
        };
        1 + usize::from(needs_another)
    }

    fn falls_out(&self, activation: usize, index: usize) -> bool {
        self.source.instructions[index].falls_through()
            && !self.activations[activation].members.contains_key(&(index + 1))
    }

    fn copy(&self, activation: usize, index: usize, result: &mut Listing) -> Result<()> {
        let source = self.source;
        let locate = |activation, target| {
            let fault = || source.fault(index, "control runs off the end of the code");
            self.locate(activation, target).ok_or_else(fault)
        };
        let mut instruction = source.instructions[index];
        if let Instruction::TableSwitch(cases, _) | Instruction::LookupSwitch(cases, _) =
            &mut instruction
        {
            let start = result.case_values.len() as u32;
            result.case_values.extend(&source.case_values[cases.range()]);
            for target in &source.case_targets[cases.range()] {
                result.case_targets.push(locate(activation, target.index())?);
            }
            *cases = Cases { start, end: result.case_values.len() as u32 };
        }
        let mut push = |instruction, index: usize| {
            result.instructions.push(instruction);
            result.origins.push(source.origins[index]);
        };
        if let Instruction::Jsr(target) = instruction {
            if !self.takes_address(target.index()) {
                push(Instruction::Push(Constant::Null), index);
            }
            let callee = self.activations[activation].callees[&index];
            instruction = Instruction::Goto(locate(callee, self.activations[callee].entry)?);
        } else if let Instruction::Ret(slot) = instruction {
            let holder = self.chain(activation).find(|it| it.address_slot == Some(slot));
            // A `ret` outside of any subroutine stays, and is an error only if it is reached.
            if let Some((caller, jsr)) = holder.unwrap_or(&self.activations[activation]).caller {
                instruction = Instruction::Goto(locate(caller, jsr + 1)?);
            }
        } else if let Some(target) = instruction.target_mut() {
            *target = locate(activation, target.index())?;
        }
        push(instruction, index);
        if self.falls_out(activation, index) {
            push(Instruction::Goto(locate(activation, index + 1)?), index + 1);
        }
        Ok(())
    }

    fn copy_guards(&self, result: &mut Listing) {
        for Guard { exception, covered, handler } in &self.source.guards {
            for (number, activation) in self.activations.iter().enumerate() {
                let first_from = |index: usize| {
                    activation.members.range(index..).next().map_or(activation.end, |it| *it.1)
                };
                let covered = first_from(covered.start)..first_from(covered.end);
                if let Some(handler) = self.locate(number, handler.index())
                    && !covered.is_empty()
                {
                    result.guards.push(Guard { exception: *exception, covered, handler });
                }
            }
        }
    }
}
