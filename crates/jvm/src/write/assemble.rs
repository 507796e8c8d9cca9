//! From instructions to bytecode (JVMS 6.5), each in its shortest form.

use flowthrough_core::ir::{BinaryOp, Comparison, Constant, InvokeKind, Scene, Type};

use super::notice::{Obstacle, Result};
use super::output::Output;
use super::pool::PoolWriter;
use crate::baf::families::{ARITHMETIC, BITWISE, COMPARISONS, NEW_ARRAY_TYPES, TYPES};
use crate::baf::{BafUnit, Instruction, Listing, words};

const MAX_CODE_SIZE: usize = u16::MAX as usize;
const WIDE: u8 = 196;
const GOTO: u8 = 167;
const GOTO_W: u8 = 200;

/// The bytecode of a method. Its tables serve one method after another.
#[derive(Default)]
pub(super) struct Assembly {
    pub(super) bytes: Vec<u8>,
    /// The offset of each instruction, and then the length of the code.
    offsets: Vec<u32>,
    /// Whether each instruction is a jump that needs 32 bits.
    is_far: Vec<bool>,
    jumps: Vec<Jump>,
}

/// The place for the distance from an instruction to its target.
struct Jump {
    instruction: usize,
    /// The offset that the distance counts from.
    base: usize,
    position: usize,
    target: BafUnit,
    is_wide: bool,
}

impl Assembly {
    /// Starts with short jumps, and widens those that do not reach until all do.
    pub(super) fn assemble(
        &mut self,
        scene: &Scene,
        listing: &Listing,
        pool: &mut PoolWriter,
    ) -> Result<()> {
        self.is_far.clear();
        self.is_far.resize(listing.instructions.len(), false);
        for round in 0.. {
            self.emit(scene, listing, pool)?;
            if self.resolve_jumps(round) {
                break;
            }
        }
        Ok(())
    }

    /// The offset of an instruction; for one past the last, the length of the code.
    #[inline]
    pub(super) fn offset(&self, index: usize) -> u16 {
        self.offsets[index] as u16
    }

    /// Whether a jump has become a `goto_w`. If it has a condition, then the opposite condition
    /// jumps over that, to the next instruction.
    #[inline]
    pub(super) fn is_far(&self, index: usize) -> bool {
        self.is_far[index]
    }

    fn emit(&mut self, scene: &Scene, listing: &Listing, pool: &mut PoolWriter) -> Result<()> {
        self.bytes.clear();
        self.offsets.clear();
        self.jumps.clear();
        let mut encoder = Encoder { scene, listing, pool, code: self, index: 0 };
        for (index, instruction) in listing.instructions.iter().enumerate() {
            encoder.index = index;
            encoder.code.offsets.push(encoder.code.bytes.len() as u32);
            if encoder.encode(instruction).is_none() {
                return Err(listing.fault(index, format!("{instruction:?} has no opcode")).into());
            }
        }
        let size = self.bytes.len();
        self.offsets.push(size as u32);
        if size > MAX_CODE_SIZE {
            let cause =
                format!("its code would take {size} bytes, over the limit of {MAX_CODE_SIZE}");
            return Err(Obstacle::too_large(cause));
        }
        pool.check()
    }

    /// Fills in the distances, or marks the jumps to widen and returns false.
    fn resolve_jumps(&mut self, round: u32) -> bool {
        let distance = |jump: &Jump| self.offsets[jump.target.index()] as i32 - jump.base as i32;
        if self.jumps.iter().any(|it| !it.is_wide && i16::try_from(distance(it)).is_err()) {
            // Widening one jump can push another out of reach. A margin that doubles from the
            // fourth round on keeps a chain of those from taking a round each.
            let margin = 1 << round >> 3;
            let reach = i32::from(i16::MIN) + margin..=i32::from(i16::MAX) - margin;
            for jump in self.jumps.iter().filter(|it| !it.is_wide && !reach.contains(&distance(it)))
            {
                self.is_far[jump.instruction] = true;
            }
            return false;
        }
        for jump in &self.jumps {
            if jump.is_wide {
                self.bytes.set_u32(jump.position, distance(jump) as u32);
            } else {
                self.bytes.set_u16(jump.position, distance(jump) as u16);
            }
        }
        true
    }
}

/// Whether the constant is pushed by `ldc`, which is shorter with one of the first 256 entries.
pub(super) fn needs_ldc(scene: &Scene, constant: Constant) -> bool {
    let is_short = matches!(constant, Constant::Int(number) if i16::try_from(number).is_ok());
    constant_opcode(constant).is_none() && !is_short && words(constant.ty(scene)) == 1
}

/// The opcode that pushes this constant without an operand.
fn constant_opcode(constant: Constant) -> Option<u8> {
    match constant {
        Constant::Null => Some(1),
        Constant::Int(number @ -1..=5) => Some((number + 3) as u8),
        Constant::Long(number @ 0..=1) => Some(9 + number as u8),
        Constant::Float(number) => member(11, &[0.0.into(), 1.0.into(), 2.0.into()], number),
        Constant::Double(number) => member(14, &[0.0.into(), 1.0.into()], number),
        _ => None,
    }
}

/// The opcode for `item` in the family that starts at `first`.
#[inline]
fn member<T: PartialEq>(first: u8, family: &[T], item: T) -> Option<u8> {
    family.iter().position(|it| *it == item).map(|position| first + position as u8)
}

/// A type's position among the first `count` of [`TYPES`], as the stack holds it.
#[inline]
fn kind(ty: Type, count: u8) -> Option<u8> {
    let position = match ty {
        _ if ty.is_int_like() => 0,
        _ if ty.is_reference() => 4,
        _ => member(0, &TYPES, ty)?,
    };
    (position < count).then_some(position)
}

fn element_kind(ty: Type) -> Option<u8> {
    let ty = if ty == Type::BOOLEAN { Type::BYTE } else { ty };
    member(0, &TYPES, ty).or_else(|| kind(ty, 5))
}

fn binary_opcode(op: BinaryOp, ty: Type) -> Option<u8> {
    match op {
        BinaryOp::Cmp => (ty == Type::LONG).then_some(148),
        BinaryOp::Cmpl | BinaryOp::Cmpg => {
            Some(149 + 2 * kind(ty, 4)?.checked_sub(2)? + u8::from(op == BinaryOp::Cmpg))
        }
        _ => match member(0, &ARITHMETIC, op) {
            Some(position) => Some(96 + 4 * position + kind(ty, 4)?),
            None => Some(120 + 2 * member(0, &BITWISE, op)? + kind(ty, 2)?),
        },
    }
}

fn conversion_opcode(from: Type, to: Type) -> Option<u8> {
    // Each of the four types converts to the three others.
    match (kind(from, 4)?, kind(to, 4)?) {
        (0, 0) => member(145, &TYPES[5..], to),
        (from, other) if from == other || !TYPES[..4].contains(&to) => None,
        (from, to) => Some(133 + 3 * from + to - u8::from(to > from)),
    }
}

struct Encoder<'a, 'p> {
    scene: &'a Scene,
    listing: &'a Listing,
    pool: &'a mut PoolWriter<'p>,
    code: &'a mut Assembly,
    /// The current instruction.
    index: usize,
}

impl Encoder<'_, '_> {
    /// `None` if the JVM has no such instruction.
    #[inline(always)]
    fn encode(&mut self, instruction: &Instruction) -> Option<()> {
        use Instruction::*;
        match *instruction {
            Nop => self.opcode(0),
            Push(constant) => self.push(constant),
            Load(ty, slot) => self.access(21, 26, kind(ty, 5)?, slot),
            Store(ty, slot) => self.access(54, 59, kind(ty, 5)?, slot),
            Increment(slot, amount) => self.increment(slot, amount),
            Pop(words @ 1..=2) => self.opcode(86 + words),
            Dup { words: words @ 1..=2, beneath: beneath @ 0..=2 } => {
                self.opcode(86 + 3 * words + beneath);
            }
            Swap => self.opcode(95),
            Binary(op, ty) => self.opcode(binary_opcode(op, ty)?),
            Neg(ty) => self.opcode(116 + kind(ty, 4)?),
            Convert(from, to) => self.opcode(conversion_opcode(from, to)?),
            CheckCast(ty) => self.indexed(192, |pool| pool.class(ty)),
            InstanceOf(ty) => self.indexed(193, |pool| pool.class(ty)),
            New(class) => self.indexed(187, |pool| pool.class(class)),
            NewArray(ty) => self.new_array(ty.element()?),
            NewMultiArray(ty, dimensions) => {
                self.indexed(197, |pool| pool.class(ty));
                self.code.bytes.push(dimensions);
            }
            ArrayRead(element) => self.opcode(46 + element_kind(element)?),
            ArrayWrite(element) => self.opcode(79 + element_kind(element)?),
            ArrayLength => self.opcode(190),
            StaticGet(field) => self.indexed(178, |pool| pool.field(field)),
            StaticPut(field) => self.indexed(179, |pool| pool.field(field)),
            FieldGet(field) => self.indexed(180, |pool| pool.field(field)),
            FieldPut(field) => self.indexed(181, |pool| pool.field(field)),
            Invoke { kind, method, on_interface } => {
                let entry = self.pool.call(kind, method, on_interface);
                self.invoke(kind, entry, instruction)?;
            }
            If(comparison, ty, target) => self.branch([153, 198], comparison, ty, target)?,
            IfCompare(comparison, ty, target) => self.branch([159, 165], comparison, ty, target)?,
            Goto(target) => self.goto(target),
            TableSwitch(cases, default) => self.switch(true, cases.range(), default),
            LookupSwitch(cases, default) => self.switch(false, cases.range(), default),
            Return(Type::VOID) => self.opcode(177),
            Return(ty) => self.opcode(172 + kind(ty, 5)?),
            Throw => self.opcode(191),
            EnterMonitor => self.opcode(194),
            ExitMonitor => self.opcode(195),
            Pop(_) | Dup { .. } | Jsr(_) | Ret(_) => return None,
        }
        Some(())
    }

    #[inline]
    fn opcode(&mut self, opcode: u8) {
        self.code.bytes.push(opcode);
    }

    #[inline]
    fn with_operand(&mut self, opcode: u8, operand: u16) {
        let [high, low] = operand.to_be_bytes();
        self.code.bytes.extend([opcode, high, low]);
    }

    #[inline]
    fn indexed(&mut self, opcode: u8, entry: impl FnOnce(&mut PoolWriter) -> u16) {
        let entry = entry(self.pool);
        self.with_operand(opcode, entry);
    }

    fn push(&mut self, constant: Constant) {
        match (constant_opcode(constant), constant) {
            (Some(opcode), _) => self.opcode(opcode),
            (_, Constant::Int(number @ -0x80..0x80)) => self.code.bytes.extend([16, number as u8]),
            (_, Constant::Int(number @ -0x8000..0x8000)) => self.with_operand(17, number as u16),
            _ => match (self.pool.constant(constant), words(constant.ty(self.scene))) {
                (entry, 2) => self.with_operand(20, entry),
                (entry @ ..0x100, _) => self.code.bytes.extend([18, entry as u8]),
                (entry, _) => self.with_operand(19, entry),
            },
        }
    }

    /// A load or store, of the families with and without an operand.
    #[inline]
    fn access(&mut self, general: u8, short: u8, kind: u8, slot: u16) {
        match slot {
            0..4 => self.opcode(short + 4 * kind + slot as u8),
            4..0x100 => self.code.bytes.extend([general + kind, slot as u8]),
            _ => {
                self.opcode(WIDE);
                self.with_operand(general + kind, slot);
            }
        }
    }

    fn increment(&mut self, slot: u16, amount: i16) {
        if let (Ok(slot), Ok(amount)) = (u8::try_from(slot), i8::try_from(amount)) {
            self.code.bytes.extend([132, slot, amount as u8]);
        } else {
            self.code.bytes.extend([WIDE, 132]);
            self.code.bytes.row([slot, amount as u16]);
        }
    }

    fn new_array(&mut self, element: Type) {
        match member(4, &NEW_ARRAY_TYPES, element) {
            Some(code) => self.code.bytes.extend([188, code]),
            None => self.indexed(189, |pool| pool.class(element)),
        }
    }

    fn invoke(&mut self, kind: InvokeKind, entry: u16, call: &Instruction) -> Option<()> {
        match kind {
            InvokeKind::Virtual => self.with_operand(182, entry),
            InvokeKind::Special => self.with_operand(183, entry),
            InvokeKind::Static => self.with_operand(184, entry),
            InvokeKind::Interface => {
                self.with_operand(185, entry);
                self.code.bytes.extend([call.stack_effect(self.scene).pops.try_into().ok()?, 0]);
            }
            InvokeKind::Dynamic(_) => {
                self.with_operand(186, entry);
                self.code.bytes.u16(0);
            }
        }
        Some(())
    }

    /// A conditional jump, of the family for numbers or that for references.
    fn branch(
        &mut self,
        families: [u8; 2],
        comparison: Comparison,
        ty: Type,
        target: BafUnit,
    ) -> Option<()> {
        let (first, position) = match kind(ty, 5)? {
            0 => (families[0], member(0, &COMPARISONS, comparison)?),
            4 => (families[1], member(0, &COMPARISONS[..2], comparison)?),
            _ => return None,
        };
        if self.code.is_far[self.index] {
            // Opposite comparisons are neighbours. Both instructions take 8 bytes together.
            self.with_operand(first + (position ^ 1), 8);
            self.goto(target);
        } else {
            self.jump(first + position, target, false);
        }
        Some(())
    }

    fn goto(&mut self, target: BafUnit) {
        let is_far = self.code.is_far[self.index];
        self.jump(if is_far { GOTO_W } else { GOTO }, target, is_far);
    }

    fn jump(&mut self, opcode: u8, target: BafUnit, is_wide: bool) {
        let base = self.code.bytes.len();
        self.opcode(opcode);
        self.distance(base, target, is_wide);
    }

    fn distance(&mut self, base: usize, target: BafUnit, is_wide: bool) {
        let position = self.code.bytes.len();
        self.code.jumps.push(Jump { instruction: self.index, base, position, target, is_wide });
        self.code.bytes.resize(position + if is_wide { 4 } else { 2 }, 0);
    }

    fn switch(&mut self, is_table: bool, cases: std::ops::Range<usize>, default: BafUnit) {
        let listing = self.listing;
        let (values, targets) = (&listing.case_values[cases.clone()], &listing.case_targets[cases]);
        let (base, is_table) = (self.code.bytes.len(), is_table && !values.is_empty());
        self.opcode(if is_table { 170 } else { 171 });
        self.code.bytes.resize((base + 1).next_multiple_of(4), 0);
        self.distance(base, default, true);
        if is_table {
            self.code.bytes.u32(values[0] as u32);
            self.code.bytes.u32(values[values.len() - 1] as u32);
        } else {
            self.code.bytes.u32(values.len() as u32);
        }
        for (&value, &target) in values.iter().zip(targets) {
            if !is_table {
                self.code.bytes.u32(value as u32);
            }
            self.distance(base, target, true);
        }
    }
}
