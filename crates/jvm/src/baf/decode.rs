//! From bytecode (JVMS 6.5) to instructions.

use std::sync::LazyLock;

use flowthrough_core::ir::{BinaryOp, ClassName, Constant, InvokeKind, Type};

use super::families::{ARITHMETIC, BITWISE, COMPARISONS, NEW_ARRAY_TYPES, TYPES};
use super::listing::{Guard, Listing, Origin};
use super::{BafUnit, Cases, Instruction};
use crate::classfile::{Code, Pool};
use crate::fault::{Fault, Result};

/// In the map from offsets to instructions, an offset at which none starts.
const INSIDE: u32 = u32::MAX;

/// Decodes methods, and keeps its tables from one to the next.
#[derive(Default)]
pub(crate) struct Decoder {
    /// The index of the instruction at each offset, and their number at the end of the code.
    indices: Vec<u32>,
    jumps: Vec<usize>,
}

impl Decoder {
    /// Replaces the content of `listing` with `code`.
    pub(crate) fn decode(&mut self, pool: &Pool, code: &Code, listing: &mut Listing) -> Result<()> {
        listing.clear();
        self.jumps.clear();
        self.indices.clear();
        self.indices.resize(code.bytecode.len(), INSIDE);
        let mut cursor =
            Cursor { pool, rest: code.bytecode, length: code.bytecode.len(), start: 0 };
        let one_byte = &*ONE_BYTE;
        while let Some((&opcode, rest)) = cursor.rest.split_first() {
            let (start, index) = (cursor.length - cursor.rest.len(), listing.instructions.len());
            (cursor.start, cursor.rest) = (start, rest);
            self.indices[start] = index as u32;
            listing.origins.push(Origin { offset: start as u16, line: 0 });
            if let Some(instruction) = &one_byte[usize::from(opcode)] {
                listing.instructions.push(*instruction);
                continue;
            }
            let instruction = cursor.instruction(opcode, listing);
            listing.instructions.push(instruction.map_err(|fault| fault.at(start as u32))?);
            if matches!(opcode, 153..=171 | 198..=201) {
                self.jumps.push(index);
            }
        }
        self.resolve_jumps(listing)?;
        self.indices.push(listing.instructions.len() as u32);
        self.read_guards(pool, code, listing)?;
        self.read_lines(code, listing)
    }

    fn index_at(&self, offset: impl Into<u32>) -> Option<usize> {
        let index = *self.indices.get(offset.into() as usize)?;
        (index != INSIDE).then_some(index as usize)
    }

    /// Turns the offsets that jumps hold into indices.
    fn resolve_jumps(&self, listing: &mut Listing) -> Result<()> {
        for &jump in &self.jumps {
            let instruction = &mut listing.instructions[jump];
            let cases = &mut listing.case_targets[instruction.cases().map_or(0..0, Cases::range)];
            for target in cases.iter_mut().chain(instruction.target_mut()) {
                let Some(index) = self.index_at(target.0) else {
                    let cause = format!("no instruction starts at the target {}", target.0 as i32);
                    return Err(Fault::new(cause).at(listing.origins[jump].offset));
                };
                *target = BafUnit(index as u32);
            }
        }
        Ok(())
    }

    fn read_guards(&self, pool: &Pool, code: &Code, listing: &mut Listing) -> Result<()> {
        for (row, [begin, end, handler, class]) in { code.exception_table }.table()?.enumerate() {
            let exception = if class == 0 { ClassName::THROWABLE } else { pool.class(class)? };
            match [begin, end, handler].map(|offset| self.index_at(offset)) {
                [Some(begin), Some(end), Some(_)] if begin == end => {}
                [Some(begin), Some(end), Some(handler)]
                    if begin < end && handler < listing.instructions.len() =>
                {
                    let handler = BafUnit(handler as u32);
                    listing.guards.push(Guard { exception, covered: begin..end, handler });
                }
                _ => {
                    let cause = format!("row {row} of the exception table has a wrong offset");
                    return Err(Fault::new(cause).at(begin));
                }
            }
        }
        Ok(())
    }

    fn read_lines(&self, code: &Code, listing: &mut Listing) -> Result<()> {
        for mut table in code.line_tables.iter() {
            for [offset, line] in table.table()? {
                if let Some(origin) =
                    self.index_at(offset).and_then(|it| listing.origins.get_mut(it))
                {
                    origin.line = line;
                }
            }
        }
        let mut line = 0;
        for origin in &mut listing.origins {
            line = if origin.line == 0 { line } else { origin.line };
            origin.line = line;
        }
        Ok(())
    }
}

/// Over half of all instructions are one byte, and looking them up is faster than decoding them.
static ONE_BYTE: LazyLock<[Option<Instruction>; 256]> =
    LazyLock::new(|| std::array::from_fn(|opcode| one_byte_instruction(opcode as u8)));

fn one_byte_instruction(opcode: u8) -> Option<Instruction> {
    use Instruction::*;
    // The opcode's position in the family that starts at `first`.
    let from = |first: u8| usize::from(opcode - first);
    Some(match opcode {
        0 => Nop,
        1 => Push(Constant::Null),
        2..=8 => Push(Constant::Int(i32::from(opcode) - 3)),
        9..=10 => Push(Constant::Long(from(9) as i64)),
        11..=13 => Push(Constant::Float((from(11) as f32).into())),
        14..=15 => Push(Constant::Double((from(14) as f64).into())),
        26..=45 => Load(TYPES[from(26) / 4], from(26) as u16 % 4),
        46..=53 => ArrayRead(TYPES[from(46)]),
        59..=78 => Store(TYPES[from(59) / 4], from(59) as u16 % 4),
        79..=86 => ArrayWrite(TYPES[from(79)]),
        87..=88 => Pop(opcode - 86),
        89..=94 => Dup { words: (opcode - 89) / 3 + 1, beneath: (opcode - 89) % 3 },
        95 => Swap,
        96..=115 => Binary(ARITHMETIC[from(96) / 4], TYPES[from(96) % 4]),
        116..=119 => Neg(TYPES[from(116)]),
        120..=131 => Binary(BITWISE[from(120) / 2], TYPES[from(120) % 2]),
        133..=144 => {
            // Each of the four types converts to the three others.
            let (source, other) = (from(133) / 3, from(133) % 3);
            Convert(TYPES[source], TYPES[other + usize::from(other >= source)])
        }
        145..=147 => Convert(Type::INT, TYPES[5 + from(145)]),
        148 => Binary(BinaryOp::Cmp, Type::LONG),
        149..=152 => {
            Binary([BinaryOp::Cmpl, BinaryOp::Cmpg][from(149) % 2], TYPES[2 + from(149) / 2])
        }
        172..=176 => Return(TYPES[from(172)]),
        177 => Return(Type::VOID),
        190 => ArrayLength,
        191 => Throw,
        194 => EnterMonitor,
        195 => ExitMonitor,
        _ => return None,
    })
}

struct Cursor<'a> {
    pool: &'a Pool<'a>,
    rest: &'a [u8],
    /// The length of the whole code.
    length: usize,
    /// The offset of the current instruction.
    start: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else {
            return Err(Fault::new("the code ends inside an instruction"));
        };
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline(always)]
    fn u8(&mut self) -> Result<u8> {
        self.take().map(u8::from_be_bytes)
    }

    #[inline(always)]
    fn u16(&mut self) -> Result<u16> {
        self.take().map(u16::from_be_bytes)
    }

    fn i32(&mut self) -> Result<i32> {
        self.take().map(i32::from_be_bytes)
    }

    /// The offset that a jump leads to, which stands for the unit until all are decoded.
    #[inline(always)]
    fn near(&mut self) -> Result<BafUnit> {
        Ok(BafUnit((self.start as u32).wrapping_add_signed((self.u16()? as i16).into())))
    }

    fn far(&mut self) -> Result<BafUnit> {
        Ok(BafUnit((self.start as u32).wrapping_add_signed(self.i32()?)))
    }

    /// The rest of an instruction that has operands.
    #[inline(always)]
    fn instruction(&mut self, opcode: u8, listing: &mut Listing) -> Result<Instruction> {
        use Instruction::*;
        let pool = self.pool;
        let from = |first: u8| usize::from(opcode - first);
        Ok(match opcode {
            16 => Push(Constant::Int((self.u8()? as i8).into())),
            17 => Push(Constant::Int((self.u16()? as i16).into())),
            18 => Push(pool.constant(self.u8()?.into())?),
            19..=20 => Push(pool.constant(self.u16()?)?),
            21..=25 => Load(TYPES[from(21)], self.u8()?.into()),
            54..=58 => Store(TYPES[from(54)], self.u8()?.into()),
            132 => Increment(self.u8()?.into(), (self.u8()? as i8).into()),
            153..=158 => If(COMPARISONS[from(153)], Type::INT, self.near()?),
            159..=164 => IfCompare(COMPARISONS[from(159)], Type::INT, self.near()?),
            165..=166 => IfCompare(COMPARISONS[from(165)], Type::OBJECT, self.near()?),
            167 => Goto(self.near()?),
            170..=171 => self.switch(opcode == 170, listing)?,
            178 => StaticGet(pool.field(self.u16()?)?),
            179 => StaticPut(pool.field(self.u16()?)?),
            180 => FieldGet(pool.field(self.u16()?)?),
            181 => FieldPut(pool.field(self.u16()?)?),
            182..=185 => {
                use InvokeKind::*;
                let (method, on_interface) = pool.method(self.u16()?)?;
                if opcode == 185 {
                    self.take::<2>()?;
                }
                let kind = [Virtual, Special, Static, Interface][from(182)];
                Invoke { kind, method, on_interface }
            }
            187 => New(pool.class(self.u16()?)?),
            192 => CheckCast(pool.class_or_array(self.u16()?)?),
            193 => InstanceOf(pool.class_or_array(self.u16()?)?),
            198..=199 => If(COMPARISONS[from(198)], Type::OBJECT, self.near()?),
            _ => {
                let instruction = self.rare_instruction(opcode)?;
                listing.has_subroutines |= matches!(instruction, Jsr(_));
                instruction
            }
        })
    }

    fn rare_instruction(&mut self, opcode: u8) -> Result<Instruction> {
        use Instruction::*;
        let array = |element: Option<Type>| {
            element.and_then(Type::array).ok_or_else(|| Fault::new("there is no such array type"))
        };
        Ok(match opcode {
            168 => Jsr(self.near()?),
            169 => Ret(self.u8()?.into()),
            186 => {
                let (bootstrap, method) = self.pool.call_site(self.u16()?)?;
                self.take::<2>()?;
                Invoke { kind: InvokeKind::Dynamic(bootstrap), method, on_interface: false }
            }
            188 => {
                let position = usize::from(self.u8()?.wrapping_sub(4));
                NewArray(array(NEW_ARRAY_TYPES.get(position).copied())?)
            }
            189 => NewArray(array(Some(self.pool.class_or_array(self.u16()?)?))?),
            196 => match (self.u8()?, self.u16()?) {
                (opcode @ 21..=25, slot) => Load(TYPES[usize::from(opcode - 21)], slot),
                (opcode @ 54..=58, slot) => Store(TYPES[usize::from(opcode - 54)], slot),
                (132, slot) => Increment(slot, self.u16()? as i16),
                (169, slot) => Ret(slot),
                (opcode, _) => return Err(Fault::new(format!("opcode {opcode} has no wide form"))),
            },
            197 => {
                let (ty, dimensions) = (self.pool.class_or_array(self.u16()?)?, self.u8()?);
                if !(1..=ty.dimensions()).contains(&dimensions) {
                    return Err(Fault::new(format!("cannot allocate {dimensions} dimensions")));
                }
                NewMultiArray(ty, dimensions)
            }
            200 => Goto(self.far()?),
            201 => Jsr(self.far()?),
            _ => return Err(Fault::new(format!("unknown opcode {opcode}"))),
        })
    }

    fn switch(&mut self, is_table: bool, listing: &mut Listing) -> Result<Instruction> {
        for _padding in 0..3 - self.start % 4 {
            self.u8()?;
        }
        let default = self.far()?;
        let start = listing.case_values.len();
        if is_table {
            for value in self.i32()?..=self.i32()? {
                listing.case_values.push(value);
                listing.case_targets.push(self.far()?);
            }
        } else {
            for _ in 0..self.i32()? {
                listing.case_values.push(self.i32()?);
                listing.case_targets.push(self.far()?);
            }
        }
        let values = &listing.case_values[start..];
        if !values.is_sorted_by(|a, b| a < b) || (is_table && values.is_empty()) {
            return Err(Fault::new("the cases of the switch do not ascend"));
        }
        let cases = Cases { start: start as u32, end: listing.case_values.len() as u32 };
        let make = if is_table { Instruction::TableSwitch } else { Instruction::LookupSwitch };
        Ok(make(cases, default))
    }
}
