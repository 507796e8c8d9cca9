//! Which locals hold arrays and which numbers, as far as their assignments tell.
//!
//! The language has no types, and an array is an address at run time. So what would compute with an
//! address, or take a number for one, is refused where that is certain.

use flowthrough_core::ir::{
    BinaryOp, Body, Comparison, Immediate, Local, Place, Stmt, UnaryOp, Value,
};

use crate::error::{Fault, Result};

const NUMBER: u8 = 1;
const ARRAY: u8 = 2;

/// By local, the set of kinds that are assigned to it anywhere.
pub(crate) struct Kinds(Vec<u8>);

impl Kinds {
    pub(crate) fn of(body: &Body) -> Self {
        let (mut kinds, mut copies) = (vec![0; body.local_count()], Vec::new());
        for unit in body.units() {
            let Some(local) = body.defined_local(unit) else { continue };
            kinds[local.index()] |= match body.stmt(unit) {
                Stmt::Assign(_, Value::Local(source)) => {
                    copies.push((source.index(), local.index()));
                    0
                }
                Stmt::Assign(_, Value::NewArray(..)) => ARRAY,
                Stmt::Assign(_, Value::Constant(_) | Value::Binary(..) | Value::Unary(..)) => {
                    NUMBER
                }
                _ => NUMBER | ARRAY,
            };
        }
        copies.sort_unstable();
        let mut pending: Vec<_> = copies.chunk_by(|a, b| a.0 == b.0).map(|it| it[0].0).collect();
        while let Some(source) = pending.pop() {
            let from = &copies[copies.partition_point(|copy| copy.0 < source)..];
            for &(_, target) in from.iter().take_while(|copy| copy.0 == source) {
                if kinds[source] & !kinds[target] != 0 {
                    kinds[target] |= kinds[source];
                    pending.push(target);
                }
            }
        }
        Self(kinds)
    }

    pub(crate) fn is_array(&self, local: Local) -> bool {
        self.0[local.index()] == ARRAY
    }
}

pub(crate) fn check(body: &Body) -> Result {
    let kinds = Kinds::of(body);
    for unit in body.units() {
        let (array, numbers) = demands(body.stmt(unit));
        let refuse = |local, is, needed| {
            let cause = format!("`{}` is {is}, and is used as {needed}", body.local_name(local));
            Err(Fault::at(body, unit, cause))
        };
        if let Some(local) = array.filter(|local| kinds.0[local.index()] == NUMBER) {
            return refuse(local, "a number", "an array");
        }
        let mut locals = numbers.into_iter().flatten().filter_map(Immediate::as_local);
        if let Some(local) = locals.find(|&local| kinds.is_array(local)) {
            return refuse(local, "an array", "a number");
        }
    }
    Ok(())
}

/// The operand that must be an array, and those that must be numbers.
fn demands(stmt: Stmt<'_>) -> (Option<Local>, [Option<Immediate>; 2]) {
    let ordered = |comparison, left, right| match comparison {
        Comparison::Eq | Comparison::Ne => [None; 2],
        _ => [Some(left), Some(right)],
    };
    match stmt {
        _ if let Some(Place::ArrayElement(array, index)) = stmt.place() => {
            (Some(array), [Some(index), None])
        }
        Stmt::If(it, _) => (None, ordered(it.comparison, it.left, it.right)),
        Stmt::Assign(_, value) => match value {
            Value::Binary(BinaryOp::Compare(it), left, right) => (None, ordered(it, left, right)),
            Value::Binary(_, left, right) => (None, [Some(left), Some(right)]),
            Value::Unary(UnaryOp::Length, array) => (array.as_local(), [None; 2]),
            Value::Unary(UnaryOp::Neg | UnaryOp::Complement, number)
            | Value::NewArray(_, number) => (None, [Some(number), None]),
            _ => (None, [None; 2]),
        },
        _ => (None, [None; 2]),
    }
}
