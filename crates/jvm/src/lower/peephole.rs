//! Step 8, within blocks: puts slots in the place of cells, and shortens what that makes redundant.
//! An instruction that goes leaves a `nop`, so that no index changes yet.

use flowthrough_core::ir::{BinaryOp, Constant, Type};

use super::blocks::Blocks;
use super::cells::Cells;
use crate::baf::Instruction::{self, Binary, Dup, Increment, Load, Nop, Pop, Push, Store};
use crate::baf::{Listing, words};

/// Loads from the slots below this one take one byte, as `dup` does.
const FIRST_LONG_SLOT: u16 = 4;

pub(super) fn shorten(listing: &mut Listing, blocks: &Blocks, cells: &Cells) {
    let slot = |cell: u16| cells.all[usize::from(cell)].slot as u16;
    for block in 0..blocks.count() {
        let code = &mut listing.instructions[blocks.instructions(block)];
        for index in 0..code.len() {
            match &mut code[index] {
                Load(_, cell) => {
                    *cell = slot(*cell);
                    shorten_load(&mut code[..=index]);
                }
                Store(_, cell) => {
                    *cell = slot(*cell);
                    shorten_store(&mut code[..=index]);
                }
                Pop(_) => shorten_pop(&mut code[..=index]),
                _ => {}
            }
        }
    }
}

#[inline]
fn shorten_load(code: &mut [Instruction]) {
    match *code {
        [.., Load(_, array), Load(Type::INT, index), Load(Type::OBJECT, same), Load(_, again)]
            if (array, index) == (same, again) =>
        {
            replace_last(code, 2, Dup { words: 2, beneath: 0 });
        }
        [.., Load(_, slot), Load(kind, same)] if slot == same && slot >= FIRST_LONG_SLOT => {
            replace_last(code, 1, Dup { words: words(kind) as u8, beneath: 0 });
        }
        _ => {}
    }
}

#[inline]
fn shorten_store(code: &mut [Instruction]) {
    match *code {
        [.., Load(_, source), Store(_, target)] if source == target => replace_last(code, 2, Nop),
        [.., Load(_, source), Push(Constant::Int(amount)), Binary(op, _), Store(_, target)]
        | [
            ..,
            Push(Constant::Int(amount)),
            Load(_, source),
            Binary(op @ BinaryOp::Add, _),
            Store(_, target),
        ] if source == target
            && matches!(code[code.len() - 2], Binary(BinaryOp::Add | BinaryOp::Sub, Type::INT)) =>
        {
            let amount = if op == BinaryOp::Add { amount } else { amount.wrapping_neg() };
            if let Ok(amount) = amount.try_into() {
                replace_last(code, 4, Increment(target, amount));
            }
        }
        _ => {}
    }
}

#[inline]
fn shorten_pop(code: &mut [Instruction]) {
    match *code {
        [.., Load(..) | Dup { beneath: 0, .. }, Pop(_)] if is_popped_whole(code) => {
            replace_last(code, 2, Nop)
        }
        [.., Push(constant), Pop(_)] if !constant.needs_linking() => replace_last(code, 2, Nop),
        _ => {}
    }
}

/// A `dup2` may have copied two values.
#[inline]
fn is_popped_whole(code: &[Instruction]) -> bool {
    !matches!(*code, [.., Dup { words: 2, .. }, Pop(1)])
}

/// Puts one instruction in the place of the last few.
#[inline]
fn replace_last(code: &mut [Instruction], count: usize, instruction: Instruction) {
    let end = code.len();
    code[end - count..].fill(Nop);
    code[end - 1] = instruction;
}
