//! Finding absolute addresses, and making them relative to `%rip`.
//!
//! `label` becomes `label(%rip)`, and `movq $label, %rax` a `leaq`. The other uses of `$label`, and
//! `label(%reg)`, need spare registers, which are saved below the red zone.
//! `label(%reg)` also needs an addition, so flags that are live are saved.

use flowthrough_core::flow::BackwardsFlowAnalysis;
use flowthrough_core::graph::AdjacencyGraph;

use crate::Register::{self, Rip, Rsp};
use crate::{
    Builder, Condition, Displacement, Effects, Flag, Instruction, InstructionId, Label, Locations,
    Memory, Opcode, Operand, Program,
};

/// The bytes under `%rsp` that a function may use, and a signal leaves alone.
const RED_ZONE: i32 = 128;

impl Program {
    /// The instructions that use an absolute address, each with what to tell its author. `gcc`
    /// links them only with `-no-pie`.
    pub fn absolute_addresses(&self) -> impl Iterator<Item = (InstructionId, String)> {
        let ids = (0..self.instructions().len() as u32).map(InstructionId);
        ids.filter_map(|id| Some((id, self.absolute_address(id)?)))
    }

    pub(crate) fn absolute_address(&self, id: InstructionId) -> Option<String> {
        let (text, name) = (self.display(&self[id]), self.name(absolute_label(&self[id])?));
        Some(format!(
            "`{text}` uses the absolute address of `{name}`, which links only with -no-pie; \
             go through `{name}(%rip)`"
        ))
    }

    /// The same program without [absolute addresses](Self::absolute_addresses). It keeps every
    /// register, and the outcome of every condition that may be tested.
    ///
    /// ```
    /// let program = flowthrough_x86lite::parse("f: movq x, %rax; retq; .data; x: .quad 99")?;
    /// assert!(program.position_independent().to_string().contains("movq x(%rip), %rax"));
    /// # Ok::<(), flowthrough_x86lite::Errors>(())
    /// ```
    #[must_use]
    pub fn position_independent(&self) -> Self {
        let live = live_flags(self);
        let rewritten = self.with_text(|out, id| rewrite(out, self[id], live[id.index()]));
        rewritten.expect("valid instructions are rewritten to valid ones")
    }
}

fn absolute_label(instruction: &Instruction) -> Option<Label> {
    let is_relative = |it: &Operand| matches!(it, Operand::Memory(Memory { base: Some(Rip), .. }));
    let mut operands = instruction.operands().iter().filter(|it| !is_relative(it));
    operands.find_map(|it| it.label()).filter(|_| instruction.target().is_none())
}

/// The label and register of an operand `label(%reg)`.
fn table(operand: Operand) -> Option<(Label, Register)> {
    let Operand::Memory(Memory { base: Some(base), .. }) = operand else { return None };
    operand.label().filter(|_| base != Rip).map(|label| (label, base))
}

fn rewrite(out: &mut Builder, mut instruction: Instruction, live_flags: Locations) {
    for operand in instruction.operands_mut() {
        if let Operand::Memory(Memory { displacement: Displacement::Label(_), base }) = operand {
            base.get_or_insert(Rip);
        }
    }
    match (instruction.opcode(), instruction.operands()) {
        _ if absolute_label(&instruction).is_none() => _ = out.instruction(instruction),
        (Opcode::Movq, &[Operand::Address(label), Operand::Register(to)]) => {
            out.leaq((label, Rip), to);
        }
        (Opcode::Movq, &[source, Operand::Register(to)])
            if let Some((label, index)) = table(source)
                && ![index, Rsp].contains(&to)
                && live_flags == Locations::NONE =>
        {
            out.leaq((label, Rip), to).addq(index, to).movq((0, to), to);
        }
        _ => with_spare_registers(out, instruction, live_flags),
    }
}

fn with_spare_registers(out: &mut Builder, mut instruction: Instruction, live_flags: Locations) {
    let (opcode, effects) = (instruction.opcode(), Effects::of(&instruction));
    let used = effects.reads | effects.overwrites | effects.may_change;
    let is_named =
        |it| used.contains(it) || instruction.operands().contains(&Operand::Register(it));
    let mut spare = Register::CALLER_SAVED.into_iter().filter(|&it| !is_named(it));
    let [address, value] = [(); 2].map(|()| spare.next().expect("an instruction names at most 3"));
    let reads_rsp = |&it: &Operand| it == Rsp.into() || table(it).is_some_and(|it| it.1 == Rsp);
    // Moving %rsp shields the slots from signals. A jump could not move it back.
    let is_shielded = opcode != Opcode::Jmp && !instruction.operands().iter().any(reads_rsp);
    let lowered = if is_shielded { RED_ZONE + 3 * 8 } else { 0 };
    let slot = |index: i32| (lowered - RED_ZONE - 8 * (index + 1), Rsp);
    let popped = if opcode == Opcode::Popq { 8 } else { 0 };

    move_stack(out, -lowered).movq(address, slot(0)).movq(value, slot(1));
    for operand in instruction.operands_mut() {
        if let Some((label, index)) = table(*operand) {
            keeping_flags(out, live_flags, slot(2), value, |out| {
                out.leaq((label, Rip), address).addq(index, address);
            });
            *operand = (if index == Rsp { popped } else { 0 }, address).into();
        } else if let Operand::Memory(Memory { displacement, base: Some(Rsp) }) = operand
            && let Displacement::Number(offset) = displacement
        {
            *offset = offset.saturating_add(lowered);
        }
    }
    if let source @ &mut Operand::Address(label) = &mut instruction.operands_mut()[0] {
        out.leaq((label, Rip), value);
        *source = value.into();
    }

    let first = instruction.operands()[0];
    let restore = |out: &mut Builder| {
        move_stack(out.movq(slot(0), address).movq(slot(1), value), lowered + popped);
    };
    // Nothing can be restored after some, so their source goes through memory. A push or a call
    // overwrites the quad under %rsp in any case.
    let carrier = match opcode {
        Opcode::Pushq | Opcode::Callq => -8,
        _ if opcode == Opcode::Jmp || instruction.operands().last() == Some(&Rsp.into()) => {
            slot(2).0
        }
        Opcode::Popq => return restore(out.movq((lowered, Rsp), value).movq(value, first)),
        _ => return restore(out.instruction(instruction)),
    };
    let (load, opcode) =
        if opcode == Opcode::Leaq { (opcode, Opcode::Movq) } else { (Opcode::Movq, opcode) };
    restore(out.binary(load, first, value).movq(value, (lowered + carrier, Rsp)));
    instruction.operands_mut()[0] = (carrier, Rsp).into();
    out.instruction(Instruction::new(opcode, instruction.operands()));
}

/// It keeps the flags.
fn move_stack(out: &mut Builder, bytes: i32) -> &mut Builder {
    if bytes == 0 { out } else { out.leaq((bytes, Rsp), Rsp) }
}

/// Conditions see only ZF and whether SF differs from OF. Doubling a number makes both again, if
/// its top bit is the second, and one of its low bits is the opposite of the first.
fn keeping_flags(
    out: &mut Builder,
    live: Locations,
    slot @ (offset, base): (i32, Register),
    spare: Register,
    code: impl FnOnce(&mut Builder),
) {
    if live == Locations::NONE {
        return code(out);
    }
    out.movq(0, slot);
    if live.contains(Flag::Zero) {
        out.set(Condition::NotEqual, slot);
    }
    if live.contains(Flag::Sign) {
        out.set(Condition::Less, (offset + 7, base));
    }
    code(out);
    out.movq(slot, spare).shlq(7, spare).addq(spare, spare);
}

/// The flags that are live before each instruction. It follows calls and returns, as a rewrite
/// must also keep the meaning of a program that passes flags against the convention.
fn live_flags(program: &Program) -> Vec<Locations> {
    let count = program.instructions().len();
    let (any_return, any_label) = (count, count + 1);
    let mut graph = AdjacencyGraph::new(count + 2);
    graph.add_edge(any_return, any_label);
    let taken = program.taken_labels().filter_map(|label| program.instruction_at(label));
    taken.for_each(|id| graph.add_edge(any_label, id.index()));
    for (index, instruction) in program.instructions().iter().enumerate() {
        let (opcode, has_next) = (instruction.opcode(), index + 1 < count);
        let target = match instruction.target() {
            Some(label) => program.instruction_at(label).map(InstructionId::index),
            None if opcode == Opcode::Retq => Some(any_return),
            None => opcode.has_target().then_some(any_label),
        };
        target.inspect(|&target| graph.add_edge(index, target));
        match opcode {
            Opcode::Callq if has_next && target.is_some() => graph.add_edge(any_return, index + 1),
            Opcode::Callq => {}
            _ if has_next && instruction.falls_through() => graph.add_edge(index, index + 1),
            _ => {}
        }
        graph.add_head(index);
    }
    let result = LiveFlags(program).solve(&graph).expect("three flags can only grow three times");
    let mut cursor = result.cursor();
    (0..count).map(|index| cursor.flow_before(index).copied().unwrap_or_default()).collect()
}

struct LiveFlags<'p>(&'p Program);

impl BackwardsFlowAnalysis for LiveFlags<'_> {
    type Node = usize;
    type Flow = Locations;

    fn new_initial_flow(&self) -> Locations {
        Locations::NONE
    }

    fn entry_initial_flow(&self) -> Locations {
        Locations::NONE
    }

    fn merge(&self, into: &mut Locations, other: &Locations) {
        *into |= *other;
    }

    fn flow_through(&self, live: &mut Locations, index: usize) {
        let effects = self.0.instructions().get(index).map(Effects::of).unwrap_or_default();
        *live =
            (*live - effects.overwrites) | (effects.reads - (Locations::ALL - Locations::FLAGS));
    }
}
