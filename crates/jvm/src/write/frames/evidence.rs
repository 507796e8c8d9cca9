//! What the input's own frames prove about missing classes.
//!
//! If the input verifies, then each type that flows into one of its frames or uses is assignable to
//! the type there. One pass over the original code, as the verifier makes it, collects those pairs.

use flowthrough_core::ir::{InvokeKind, Type};

use super::Input;
use super::hierarchy::Facts;
use super::joins::Joins;
use super::machine::{Machine, State};
use super::table::{GivenFrame, read_frames};
use super::value::Value;
use crate::baf::{BafUnit, Decoder, Instruction, Listing};
use crate::classfile::{Code, Pool};
use crate::fault::Result;

/// The most slots that are compared with those of a frame, in all.
const MAX_STEPS: usize = 1 << 26;

/// The facts of the original code, up to the first place where that makes no sense.
pub(super) fn collect(input: &Input, pool: &Pool, code: &Code) -> Facts {
    let mut state = State { facts: Some(Facts::default()), ..State::default() };
    _ = walk(input, pool, code, &mut state);
    state.facts.unwrap_or_default()
}

fn walk(input: &Input, pool: &Pool, code: &Code, state: &mut State) -> Result<()> {
    let listing = &mut Listing::default();
    Decoder::default().decode(pool, code, listing)?;
    let (input, joins) = (&Input { listing, ..*input }, &mut Joins::default());
    state.enter(input);
    let frames = read_frames(pool, code, listing, &state.locals)?;
    let frame_at = |unit: BafUnit| frames[unit.index()].as_ref();
    // With room for any slot, as the input's limit has not been checked.
    let slots = listing.instructions.iter().filter_map(|it| match *it {
        Instruction::Load(_, slot)
        | Instruction::Store(_, slot)
        | Instruction::Increment(slot, _) => Some(usize::from(slot) + 2),
        _ => None,
    });
    let slots = slots.max().unwrap_or(0).max(state.locals.len());
    state.locals.resize(slots, Value::Top);
    let steps = (slots * (listing.guards.len() + 1)).max(1);
    let mut is_reached = true;
    for (index, instruction) in listing.instructions.iter().enumerate().take(MAX_STEPS / steps) {
        match (&frames[index], is_reached) {
            (Some(frame), _) => arrive(state, frame, is_reached, slots),
            (None, false) => break,
            (None, true) => {}
        }
        for guard in listing.guards.iter().filter(|it| it.covered.contains(&index)) {
            let caught = [Value::Object(guard.exception.into())];
            frame_at(guard.handler).inspect(|frame| flow(state, Some(&caught), frame));
        }
        Machine { input, state, joins }.execute(index, instruction)?;
        listing.jump_targets(index).filter_map(frame_at).for_each(|frame| flow(state, None, frame));
        if let Instruction::Invoke { kind: InvokeKind::Interface, method, .. } = *instruction {
            state.facts.get_or_insert_default().add(Type::OBJECT, method.class.into());
        }
        is_reached = instruction.falls_through();
    }
    Ok(())
}

fn arrive(state: &mut State, frame: &GivenFrame, falls_in: bool, slots: usize) {
    if falls_in {
        flow(state, None, frame);
    }
    state.locals.clone_from(&frame.locals);
    state.locals.resize(slots, Value::Top);
    state.stack.clone_from(&frame.stack);
    state.is_constructing = frame.locals.contains(&Value::UninitializedThis);
}

/// Notes that the state, perhaps with another stack, is assignable to `frame`.
fn flow(state: &mut State, stack: Option<&[Value]>, frame: &GivenFrame) {
    let stack = stack.unwrap_or(&state.stack).iter().zip(&frame.stack);
    for pair in state.locals.iter().zip(&frame.locals).chain(stack) {
        if let (&Value::Object(ty), &Value::Object(target)) = pair {
            state.facts.get_or_insert_default().add(ty, target);
        }
    }
}
