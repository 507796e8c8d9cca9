//! An analysis of an IR that is not Flowthrough's: the stack height of a small stack machine. It
//! uses `flowthrough-core` without default features, so it builds nothing about Java.

use flowthrough_core::flow::lattice::{Flat, Lattice};
use flowthrough_core::flow::{ForwardFlowAnalysis, SolveError};
use flowthrough_core::graph::DirectedGraph;

#[derive(Clone, Copy, Debug)]
enum Instruction {
    Push,
    Add,
    Jump(usize),
    /// Pops a value, and jumps if it is zero.
    JumpIfZero(usize),
    Halt,
}

struct Program(Vec<Instruction>);

impl DirectedGraph for Program {
    type Node = usize;

    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn index_of(&self, address: usize) -> usize {
        address
    }

    fn node_at(&self, index: usize) -> usize {
        index
    }

    fn heads(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0)
    }

    fn successors(&self, address: usize) -> impl Iterator<Item = usize> {
        let targets = match self.0[address] {
            Instruction::Push | Instruction::Add => [Some(address + 1), None],
            Instruction::Jump(target) => [None, Some(target)],
            Instruction::JumpIfZero(target) => [Some(address + 1), Some(target)],
            Instruction::Halt => [None, None],
        };
        targets.into_iter().flatten()
    }
}

struct StackHeight<'p>(&'p Program);

impl ForwardFlowAnalysis for StackHeight<'_> {
    type Node = usize;
    type Flow = Flat<i32>;

    fn new_initial_flow(&self) -> Self::Flow {
        Flat::bottom()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        Flat::Value(0)
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.join(other);
    }

    fn flow_through(&self, height: &mut Self::Flow, address: usize) {
        let change = match self.0.0[address] {
            Instruction::Push => 1,
            Instruction::Add | Instruction::JumpIfZero(_) => -1,
            Instruction::Jump(_) | Instruction::Halt => 0,
        };
        *height = height.map(|height| height + change);
    }
}

/// The two ways to the `Halt` leave different heights.
fn program() -> Program {
    use Instruction::{Add, Halt, Jump, JumpIfZero, Push};
    Program(vec![Push, JumpIfZero(7), Push, Push, Add, Jump(7), Push, Halt])
}

fn heights(program: &Program) -> Result<Vec<Option<Flat<i32>>>, SolveError> {
    let result = StackHeight(program).solve(program)?;
    Ok(program.nodes().map(|address| result.flow_before(address)).collect())
}

fn main() -> Result<(), SolveError> {
    let program = program();
    for (instruction, height) in program.0.iter().zip(heights(&program)?) {
        let height = match height {
            Some(Flat::Value(height)) => height.to_string(),
            Some(_) => "depends on the path".to_owned(),
            None => "unreachable".to_owned(),
        };
        println!("{:16}{height}", format!("{instruction:?}"));
    }
    Ok(())
}

#[test]
fn paths_of_different_heights_meet_at_the_top() {
    let heights = heights(&program()).unwrap();
    assert_eq!(heights[4..], [Some(Flat::Value(2)), Some(Flat::Value(1)), None, Some(Flat::Top)]);
}
