//! The depth of the operand stack.
//!
//! Forward, on the flat lattice of depths. The stack is empty at the entry and holds the exception
//! at a handler; otherwise `after = before - pops + pushes`.

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::ir::Scene;

use super::{BafBody, BafUnit};

/// How many words are on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// No path has been seen.
    Unknown,
    /// So many on every path.
    Words(u32),
    /// Paths disagree, or one pops an empty stack. The JVM would refuse the code.
    Inconsistent,
}

/// Finds the depth of the stack at each instruction of a [`BafBody`].
#[derive(Clone, Copy, Debug)]
pub struct StackDepth<'a> {
    scene: &'a Scene,
    body: &'a BafBody,
}

impl<'a> StackDepth<'a> {
    /// The analysis of `body`, to solve on that same body.
    pub fn new(scene: &'a Scene, body: &'a BafBody) -> Self {
        Self { scene, body }
    }
}

impl ForwardFlowAnalysis for StackDepth<'_> {
    type Node = BafUnit;
    type Flow = Depth;

    fn new_initial_flow(&self) -> Depth {
        Depth::Unknown
    }

    fn entry_initial_flow(&self) -> Depth {
        Depth::Words(0)
    }

    fn merge(&self, into: &mut Depth, other: &Depth) {
        if *other != Depth::Unknown && other != into {
            *into = if *into == Depth::Unknown { *other } else { Depth::Inconsistent };
        }
    }

    fn flow_through(&self, depth: &mut Depth, unit: BafUnit) {
        if let Depth::Words(words) = *depth {
            let effect = self.body.instruction(unit).stack_effect(self.scene);
            let rest = words.checked_sub(effect.pops);
            *depth = rest.map_or(Depth::Inconsistent, |rest| Depth::Words(rest + effect.pushes));
        }
    }

    fn flow_to_handler(&self, depth: &mut Depth, _after: &Depth, _unit: BafUnit) {
        if *depth != Depth::Unknown {
            *depth = Depth::Words(1);
        }
    }
}
