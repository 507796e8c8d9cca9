//! The control-flow graph of Baf.

use flowthrough_core::graph::{DirectedGraph, EdgeKind};
use flowthrough_core::ir::{BinaryOp, ClassName, Type};

use super::{BafBody, BafUnit, Guard, Instruction, Listing};
use crate::fault::{Fault, Result};

/// How many edges may lead to handlers or out of subroutines.
const MAX_EDGES: usize = 16_000_000;

/// The edges that an instruction does not name itself.
#[derive(Clone, Debug)]
pub(super) struct Detours {
    /// Runs of instructions that the same traps cover, in order; the first starts at 0.
    runs: Vec<Run>,
    /// The instruction after each `jsr`, and the slot for its address if that is evident.
    returns: Vec<(BafUnit, Option<u16>)>,
}

#[derive(Clone, Debug, Default)]
struct Run {
    start: usize,
    handlers: Vec<BafUnit>,
    catches_all: bool,
}

impl Detours {
    pub(super) fn of(listing: &Listing) -> Result<Self> {
        let Listing { instructions, guards, .. } = listing;
        let returns = (1..instructions.len()).filter_map(|next| {
            let Instruction::Jsr(target) = instructions[next - 1] else { return None };
            let Instruction::Store(_, slot) = instructions[target.index()] else {
                return Some((BafUnit(next as u32), None));
            };
            Some((BafUnit(next as u32), Some(slot)))
        });
        let returns: Vec<_> = returns.collect();
        let rets = instructions.iter().filter(|it| matches!(it, Instruction::Ret(_))).count();
        if guards.iter().map(|it| it.covered.len()).sum::<usize>() + rets * returns.len()
            > MAX_EDGES
        {
            return Err(Fault::new(format!("traps and subroutines make over {MAX_EDGES} edges")));
        }
        let mut starts: Vec<_> =
            guards.iter().flat_map(|it| [it.covered.start, it.covered.end]).collect();
        starts.push(0);
        starts.sort_unstable();
        starts.dedup();
        let mut runs: Vec<_> =
            starts.iter().map(|&start| Run { start, ..Run::default() }).collect();
        for Guard { exception, covered, handler } in guards {
            let run_at = |index: usize| starts.partition_point(|&start| start < index);
            for run in &mut runs[run_at(covered.start)..run_at(covered.end)] {
                run.handlers.push(*handler);
                run.catches_all |= *exception == ClassName::THROWABLE;
            }
        }
        Ok(Self { runs, returns })
    }

    fn run(&self, unit: BafUnit) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.start <= unit.index()) - 1]
    }
}

impl BafBody {
    fn fall_through(&self, unit: BafUnit) -> Option<BafUnit> {
        self.unit_at(unit.index() + 1).filter(|_| self.instruction(unit).falls_through())
    }
}

impl DirectedGraph for BafBody {
    type Node = BafUnit;

    fn node_count(&self) -> usize {
        self.units().len()
    }

    #[inline]
    fn index_of(&self, node: BafUnit) -> usize {
        node.index()
    }

    #[inline]
    fn node_at(&self, index: usize) -> BafUnit {
        BafUnit(index as u32)
    }

    fn heads(&self) -> impl Iterator<Item = BafUnit> {
        self.units().take(1)
    }

    fn successors(&self, node: BafUnit) -> impl Iterator<Item = BafUnit> {
        let (returns, slot) = match self.instruction(node) {
            Instruction::Ret(slot) => (&self.detours.returns[..], slot),
            _ => (&[][..], 0),
        };
        let returns = returns.iter().filter(move |it| it.1.is_none_or(|it| it == slot));
        let jumps = self.listing.jump_targets(node.index()).chain(returns.map(|it| it.0));
        self.fall_through(node).into_iter().chain(jumps)
    }

    fn edge_kind(&self, node: BafUnit, index: usize) -> EdgeKind {
        match self.instruction(node).cases() {
            Some(cases) if index < cases.range().len() => EdgeKind::Case,
            Some(_) => EdgeKind::Default,
            None if index == 0 && self.fall_through(node).is_some() => EdgeKind::FallThrough,
            None => EdgeKind::Taken,
        }
    }

    fn handlers(&self, node: BafUnit) -> impl Iterator<Item = BafUnit> {
        self.detours.run(node).handlers.iter().copied()
    }

    fn escapes(&self, node: BafUnit) -> bool {
        may_throw(self.instruction(node)) && !self.detours.run(node).catches_all
    }

    fn is_tail(&self, node: BafUnit) -> bool {
        matches!(self.instruction(node), Instruction::Return(_))
    }

    fn describe(&self, node: BafUnit) -> String {
        format!("the instruction at offset {}", self.listing.origins[node.index()].offset)
    }
}

fn may_throw(instruction: Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Push(constant) => constant.needs_linking(),
        Binary(op, ty) => {
            matches!((op, ty), (BinaryOp::Div | BinaryOp::Rem, Type::INT | Type::LONG))
        }
        Nop | Load(..) | Store(..) | Increment(..) | Pop(_) | Dup { .. } | Swap => false,
        Neg(_) | Convert(..) | Ret(_) | Return(_) => false,
        _ => !instruction.branches(),
    }
}
