//! Finds the instructions that link something, and steps over the rest without decoding them.

use flowthrough_core::ir::{InvokeKind, Mention, Spot};

use super::pool::tag;
use super::{Pool, Reader, Result};

/// The number of bytes after each opcode whose operands have a fixed size.
const OPERAND_SIZES: [u8; 202] = {
    let (mut sizes, mut opcode) = ([0; 202], 0);
    while opcode < sizes.len() {
        sizes[opcode] = match opcode {
            16 | 18 | 21..=25 | 54..=58 | 169 | 188 => 1,
            17 | 19 | 20 | 132 | 153..=168 | 178..=184 | 187 | 189 | 192 | 193 | 198 | 199 => 2,
            197 => 3,
            185 | 186 | 200 | 201 => 4,
            _ => 0,
        };
        opcode += 1;
    }
    sizes
};

/// Appends the mentions of `bytecode`. The positions in its errors count from the start of that.
pub(super) fn scan(pool: &Pool, bytecode: &[u8], into: &mut Vec<(Spot, Mention)>) -> Result<()> {
    let mut reader = Reader::new(bytecode, 0);
    while reader.position() < bytecode.len() {
        let (offset, opcode) = (reader.position(), reader.u8()?);
        let size = OPERAND_SIZES.get(usize::from(opcode));
        let size = *size.ok_or_else(|| reader.error("unknown opcode"))?;
        let mut operands = reader.part(size.into())?;
        let mention = match opcode {
            18 => linked_constant(pool, operands.u8()?.into())?,
            19 | 20 => linked_constant(pool, operands.u16()?)?,
            178 | 179 => Some(Mention::StaticField(pool.field(operands.u16()?)?)),
            182..=185 => {
                use InvokeKind::{Interface, Special, Static, Virtual};
                let kind = [Virtual, Special, Static, Interface][usize::from(opcode - 182)];
                Some(Mention::Invoke(kind, pool.method(operands.u16()?)?.0))
            }
            186 => {
                let (bootstrap, method) = pool.call_site(operands.u16()?)?;
                Some(Mention::Invoke(InvokeKind::Dynamic(bootstrap), method))
            }
            187 => Some(Mention::New(pool.class(operands.u16()?)?)),
            170 | 171 | 196 => skip_varying_operands(opcode, &mut reader).map(|()| None)?,
            _ => continue,
        };
        into.extend(mention.map(|mention| (Spot::Offset(offset as u32), mention)));
    }
    Ok(())
}

/// It leaves strings alone, which would have to be interned.
fn linked_constant(pool: &Pool, index: u16) -> Result<Option<Mention>> {
    Ok(match pool.raw.tagged(index)?.0 {
        tag::CLASS | tag::METHOD_HANDLE | tag::METHOD_TYPE | tag::DYNAMIC => {
            Some(Mention::Constant(pool.constant(index)?))
        }
        _ => None,
    })
}

/// Skips the rest of a `tableswitch`, `lookupswitch` or `wide`.
fn skip_varying_operands(opcode: u8, reader: &mut Reader) -> Result<()> {
    let number = |reader: &mut Reader| reader.u32().map(|it| i64::from(it as i32));
    let size = if opcode == 196 {
        if reader.u8()? == 132 { 4 } else { 2 }
    } else {
        let padding = reader.position().wrapping_neg() % 4;
        reader.bytes(padding + 4)?;
        let first = number(reader)?;
        if opcode == 170 { 4 * (number(reader)? - first + 1) } else { 8 * first }
    };
    reader.bytes(usize::try_from(size).unwrap_or(usize::MAX)).map(drop)
}
