//! Which kind of array reaches one use of a variable that holds several kinds.
//!
//! `arraylength`, `baload` and `bastore` do not say what array they take, so a cast for them must
//! follow the flow of control. The JVM's verifier lets only one kind reach each, and so a search
//! back from the use can end at the first array that it meets.

use flowthrough_core::ir::Type;
use foldhash::{HashMap, HashSet};

use super::{Budget, Operation, Statement, Typer, Variable};
use crate::baf::Instruction;
use crate::fault::Result;

/// A variable at a place in the code. The array is its value, indexed `depth` times.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder {
    variable: Variable,
    depth: u8,
    block: u32,
    /// The statement that the place follows, or `NONE` at the start of the block.
    after: u32,
}

/// The elements that earlier searches have found, at which later ones can end.
#[derive(Default)]
pub(super) struct Found(HashMap<Holder, Type>);

impl Typer<'_> {
    /// The element type of an array that `variable` may hold before `user`, unless only `null`
    /// gets there. It takes time in proportion to the statements since a store or such a use.
    pub(super) fn reaching_element(
        &self,
        user: &Statement,
        variable: Variable,
        found: &mut Found,
        budget: &mut Budget,
    ) -> Result<Option<Type>> {
        let block = self.blocks.containing(user.instruction as usize) as u32;
        let start = Holder { variable, depth: 0, block, after: user.previous };
        let element = self.search(start, found, budget)?;
        found.0.extend(element.map(|element| (start, element)));
        Ok(element)
    }

    fn search(&self, start: Holder, found: &Found, budget: &mut Budget) -> Result<Option<Type>> {
        let mut pending = vec![start];
        let mut seen = HashSet::default();
        while let Some(holder) = pending.pop() {
            budget.spend(1, "uses of mixed arrays")?;
            if let Some(&element) = found.0.get(&holder) {
                return Ok(Some(element));
            }
            if !seen.insert(holder) {
                continue;
            }
            let Some(statement) = self.draft.statements.get(holder.after as usize) else {
                self.leave_block(holder, &mut pending);
                continue;
            };
            let earlier = Holder { after: statement.previous, ..holder };
            if statement.defined != Some(holder.variable) {
                pending.push(earlier);
            } else if let Some(depth) = self.source_depth(statement, holder.depth) {
                let source = self.draft.operands[statement.operands().start].variable();
                pending.extend(source.map(|variable| Holder { variable, depth, ..earlier }));
            } else if let Some(element) =
                (0..=holder.depth).try_fold(statement.result, |ty, _| ty.element())
            {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// How deep the array lies in a statement's first operand, if its result comes from that.
    fn source_depth(&self, statement: &Statement, depth: u8) -> Option<u8> {
        match self.instruction(statement) {
            Some(Instruction::ArrayRead(_)) => depth.checked_add(1),
            _ => matches!(statement.operation, Operation::Copy | Operation::Cast).then_some(depth),
        }
    }

    /// Adds the places from which control gets to the start of the holder's block.
    fn leave_block(&self, holder: Holder, pending: &mut Vec<Holder>) {
        let is_landing = holder.block as usize >= self.blocks.landings;
        for block in self.blocks.predecessors(holder.block as usize) {
            let at = |after| Holder { block: block as u32, after, ..holder };
            let mut after = self.draft.last[block];
            if !is_landing {
                pending.push(at(after));
                continue;
            }
            // A handler sees the state before each statement that can throw.
            while let Some(statement) = self.draft.statements.get(after as usize) {
                after = statement.previous;
                pending.extend(self.may_throw(statement).then_some(at(after)));
            }
        }
    }

    fn may_throw(&self, statement: &Statement) -> bool {
        let is_linking = statement.operation == Operation::Copy && statement.result != Type::VOID;
        statement.operation == Operation::Instruction || is_linking
    }
}
