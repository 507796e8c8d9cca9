//! Where the caller's registers are: forward, over a [`Value`] for each register and stack slot,
//! merged by keeping what all paths agree on.
//!
//! Slots are named by the heights that [`StackHeight`] has found. Solving both at once would not
//! be monotone: a store through a register whose height is lost would stop killing its slot.

use flowthrough_core::flow::{ForwardFlowAnalysis, SolveError};
use flowthrough_core::graph::DirectedGraph;

use super::{Height, StackHeight};
use crate::{
    Displacement, FunctionGraph, InstructionId, Label, Location, Memory, Opcode, Operand, Register,
};

/// Slots farther than this from the return address are not followed, which bounds a fact's size.
const REACH: i64 = 4096;

/// What a register or slot holds on every path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// What this callee-saved register held on entry.
    Original(Register),
    Address(Label),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Contents {
    registers: [Value; Register::ALL.len()],
    /// By ascending height, and without `Other`.
    slots: Vec<(i64, Value)>,
}

impl Contents {
    pub fn of(&self, register: Register) -> Value {
        self.registers[register as usize]
    }

    fn slot(&self, height: i64) -> Value {
        let index = self.slots.binary_search_by_key(&height, |slot| slot.0);
        index.map_or(Value::Other, |index| self.slots[index].1)
    }

    fn store(&mut self, height: i64, size: i64, value: Value) {
        let [start, end] = [height - size + 1, height + 8]
            .map(|it| self.slots.partition_point(|slot| slot.0 < it));
        self.slots.splice(start..end, (value != Value::Other).then_some((height, value)));
    }
}

/// The heights that an instruction works at.
#[derive(Clone, Copy, Debug)]
struct Places {
    stack: Height,
    /// That of its memory operand.
    operand: Height,
}

#[derive(Clone, Debug)]
pub(crate) struct SavedRegisters<'g> {
    graph: &'g FunctionGraph<'g>,
    /// By node.
    places: Vec<Places>,
}

impl<'g> SavedRegisters<'g> {
    pub fn new(graph: &'g FunctionGraph<'g>) -> Result<Self, SolveError> {
        let heights = StackHeight::new(graph).solve(graph)?;
        let mut cursor = heights.cursor();
        let places = graph.nodes().map(|id| {
            let (instruction, unknown) = (&graph.program()[id], Height::Unknown);
            let Some(heights) = cursor.flow_before(id) else {
                return Places { stack: unknown, operand: unknown };
            };
            let operand = instruction.operands().iter().find_map(|operand| match *operand {
                // `popq` moves %rsp before it computes the address.
                Operand::Memory(memory @ Memory { base: Some(Register::Rsp), .. })
                    if instruction.opcode() == Opcode::Popq =>
                {
                    Some(heights.of_address(memory).offset(8))
                }
                Operand::Memory(memory) => Some(heights.of_address(memory)),
                _ => None,
            });
            Places { stack: heights.of(Register::Rsp), operand: operand.unwrap_or(unknown) }
        });
        Ok(Self { graph, places: places.collect() })
    }

    /// The height of `%rsp` before an instruction.
    pub fn height(&self, id: InstructionId) -> Height {
        self.places[self.graph.index_of(id)].stack
    }

    /// The value that an instruction copies, or to which it jumps.
    pub fn source(&self, before: &Contents, id: InstructionId) -> Value {
        use Opcode::*;
        let (instruction, places) =
            (&self.graph.program()[id], self.places[self.graph.index_of(id)]);
        let load = |height| slot(height).map_or(Value::Other, |height| before.slot(height));
        match (instruction.opcode(), instruction.operands()) {
            (Popq, _) => load(places.stack),
            (
                Leaq,
                [Operand::Memory(memory @ Memory { base: None | Some(Register::Rip), .. }), _],
            ) if let Displacement::Label(label) = memory.displacement => Value::Address(label),
            (Movq | Pushq | Callq | Jmp | J(_), &[source, ..]) => match source {
                Operand::Register(register) => before.of(register),
                Operand::Memory(_) => load(places.operand),
                Operand::Address(label) => Value::Address(label),
                Operand::Number(_) => Value::Other,
            },
            _ => Value::Other,
        }
    }

    /// The height at which an instruction writes memory, if it does.
    fn stores_at(&self, id: InstructionId) -> Option<Height> {
        let (instruction, places) =
            (&self.graph.program()[id], self.places[self.graph.index_of(id)]);
        match (instruction.opcode(), instruction.operands().last()) {
            (Opcode::Pushq, _) => Some(places.stack.offset(-8)),
            (Opcode::Cmpq | Opcode::Jmp | Opcode::Callq, _) => None,
            (_, destination) => destination?.is_memory().then_some(places.operand),
        }
    }

    /// Whether an instruction stores where this analysis does not follow.
    pub fn loses_track(&self, id: InstructionId) -> bool {
        self.stores_at(id).is_some_and(|height| slot(height).is_none())
    }
}

fn slot(height: Height) -> Option<i64> {
    match height {
        Height::Exact(height) if (-REACH..=REACH).contains(&height) => Some(height),
        _ => None,
    }
}

impl ForwardFlowAnalysis for SavedRegisters<'_> {
    type Node = InstructionId;
    /// None until a path has arrived.
    type Flow = Option<Contents>;

    fn new_initial_flow(&self) -> Self::Flow {
        None
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        let is_saved = |register| Register::CALLEE_SAVED.contains(&register);
        let value = |it| if is_saved(it) { Value::Original(it) } else { Value::Other };
        Some(Contents { registers: Register::ALL.map(value), slots: Vec::new() })
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        let Some(other) = other else { return };
        let into = into.get_or_insert_with(|| other.clone());
        for (value, other) in into.registers.iter_mut().zip(other.registers) {
            *value = if *value == other { other } else { Value::Other };
        }
        into.slots.retain(|&(height, value)| other.slot(height) == value);
    }

    fn flow_through(&self, flow: &mut Self::Flow, id: InstructionId) {
        let Some(contents) = flow else { return };
        let (instruction, effects) = (&self.graph.program()[id], self.graph.effects(id));
        let value = self.source(contents, id);
        for location in (effects.overwrites | effects.may_change).iter() {
            if let Location::Register(register) = location {
                contents.registers[register as usize] = Value::Other;
            }
        }
        match (instruction.opcode(), instruction.operands()) {
            (Opcode::Movq | Opcode::Leaq | Opcode::Popq, &[.., Operand::Register(to)]) => {
                contents.registers[to as usize] = value;
            }
            (Opcode::Callq, _) if let Height::Exact(top) = self.height(id) => {
                contents.slots.retain(|&(height, _)| height <= top);
            }
            (opcode, _) if let Some(height) = self.stores_at(id).and_then(slot) => {
                contents.store(height, if matches!(opcode, Opcode::Set(_)) { 1 } else { 8 }, value);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Functions, parse};

    #[test]
    fn it_obeys_the_laws() {
        let text = "f: pushq %rbp; movq %rsp, %rbp; pushq %rbx; leaq f(%rip), %rbx; jl 2f
            1: pushq %rbx; movq %r12, -24(%rbp); sete -7(%rbp); callq *%rbx; jg 1b
            2: movq -8(%rbp), %rbx; popq (%rsp); movq %rbp, %rsp; popq %rbp; retq";
        let program = parse(text).unwrap();
        let functions = Functions::new(&program);
        let graph = FunctionGraph::new(&functions, functions.all()[0]);
        flowthrough_laws::check(&SavedRegisters::new(&graph).unwrap(), &graph).unwrap();
    }
}
