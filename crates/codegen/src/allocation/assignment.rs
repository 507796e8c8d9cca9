//! Gives each group of locals a register, the most used first, and spills those that find none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use flowthrough_core::ir::{Binding, Body, Stmt, Unit, Value};
use flowthrough_x86lite::Register::{self, *};

use super::coalescing::Groups;
use super::live_range::{LiveRange, call_point};
use super::{Allocation, Location};
use crate::calls::is_call;

/// In order of preference: the first seven need no saving, and the first of those are the least
/// wished for by arguments. `%rax` and `%rcx` are the emitter's.
const REGISTERS: [Register; 13] = [R10, R11, R9, R8, Rdx, Rsi, Rdi, Rbx, Rbp, R12, R13, R14, R15];

/// Where a group would save a move.
#[derive(Clone, Copy)]
enum Wish {
    Register(Register),
    SameAs(usize),
}

pub(super) fn assign(body: &Body, units: &[(Unit, u64)], groups: &Groups) -> Allocation {
    let ranges = &groups.ranges;
    let (weights, wishes) = (weights(body, units, groups), wishes(body, units, groups));
    let mut order: Vec<_> = (0..ranges.len()).filter(|&group| weights[group] > 0).collect();
    order.sort_by_cached_key(|&it| (Reverse(weights[it]), ranges[it].hull().map(|it| it.len())));

    let calls = calls(body, units);
    let mut taken = vec![LiveRange::default(); Register::ALL.len()];
    let (mut locations, mut spilled) = (vec![None; ranges.len()], Vec::new());
    for group in order {
        let range = &ranges[group];
        let own = &wishes[wishes.partition_point(|it| it.0 < group)..];
        let wished = own.iter().take_while(|it| it.0 == group).filter_map(|it| match it.1 {
            Wish::Register(register) => Some(register),
            Wish::SameAs(other) if let Some(Location::Register(it)) = locations[other] => Some(it),
            Wish::SameAs(_) => None,
        });
        let mut is_open = Register::ALL.map(|it| REGISTERS.contains(&it));
        if range.overlaps(&calls) {
            Register::CALLER_SAVED.iter().for_each(|&it| is_open[it as usize] = false);
        }
        let is_free = |&it: &Register| {
            std::mem::take(&mut is_open[it as usize]) && !taken[it as usize].overlaps(range)
        };
        match wished.chain(REGISTERS).find(is_free) {
            Some(register) => {
                taken[register as usize].absorb(range);
                locations[group] = Some(Location::Register(register));
            }
            None => spilled.push(group),
        }
    }
    let slot_count = spill(spilled, ranges, &mut locations);
    Allocation {
        locations: body.locals().map(|it| locations[groups.leader(it)]).collect(),
        slot_count,
    }
}

/// By group, how often it would be loaded or stored if it were spilled.
fn weights(body: &Body, units: &[(Unit, u64)], groups: &Groups) -> Vec<u64> {
    let mut weights = vec![0; body.local_count()];
    for &(unit, frequency) in units {
        for local in body.used_locals(unit).chain(body.defined_local(unit)) {
            weights[groups.leader(local)] += frequency;
        }
    }
    weights
}

/// The wishes, sorted by group, with those of the most frequent statements first.
fn wishes(body: &Body, units: &[(Unit, u64)], groups: &Groups) -> Vec<(usize, Wish)> {
    let mut wishes = Vec::new();
    for &(unit, frequency) in units {
        let mut wish = |group, wish| wishes.push((group, Reverse(frequency), wish));
        let stmt = body.stmt(unit);
        for (argument, register) in
            stmt.invoke().iter().flat_map(|it| it.arguments).zip(Register::ARGUMENTS)
        {
            argument.as_local().inspect(|&it| wish(groups.leader(it), Wish::Register(register)));
        }
        match stmt {
            Stmt::Identity(local, Binding::Parameter(position, _)) => {
                let register = Register::ARGUMENTS.get(position as usize);
                register.inspect(|&&it| wish(groups.leader(local), Wish::Register(it)));
            }
            // An instruction overwrites its first operand.
            Stmt::Assign(target, Value::Local(_) | Value::Binary(..) | Value::Unary(..)) => {
                if let Some(source) = body.used_locals(unit).next() {
                    let [target, source] = [target, source].map(|local| groups.leader(local));
                    wish(target, Wish::SameAs(source));
                    wish(source, Wish::SameAs(target));
                }
            }
            _ => {}
        }
    }
    wishes.sort_by_key(|&(group, frequency, _)| (group, frequency));
    wishes.into_iter().map(|(group, _, wish)| (group, wish)).collect()
}

fn calls(body: &Body, units: &[(Unit, u64)]) -> LiveRange {
    let mut calls = LiveRange::default();
    for &(unit, _) in units.iter().filter(|it| is_call(body.stmt(it.0))) {
        let point = call_point(body.index_of(unit));
        calls.add(point..point + 1);
    }
    calls
}

/// Gives the groups slots, which those that follow each other share. Returns how many.
fn spill(mut groups: Vec<usize>, ranges: &[LiveRange], locations: &mut [Option<Location>]) -> u32 {
    let hull = |group: usize| ranges[group].hull().unwrap_or_default();
    groups.sort_by_cached_key(|&group| hull(group).start);
    let mut slots = BinaryHeap::new();
    for group in groups {
        let hull = hull(group);
        let is_free = slots.peek().is_some_and(|&Reverse((end, _))| end <= hull.start);
        let reused = is_free.then(|| slots.pop()).flatten().map(|Reverse((_, slot))| slot);
        let slot = reused.unwrap_or(slots.len() as u32);
        slots.push(Reverse((hull.end, slot)));
        locations[group] = Some(Location::Slot(slot));
    }
    slots.len() as u32
}
