//! Which locals hold arrays and which numbers, as far as their assignments tell.
//!
//! The language has no types, and an array is an address at run time. So what would compute with an
//! address, or take a number for one, is refused where that is certain.

use flowthrough_core::ir::{
    BinaryOp, Binding, Body, Comparison, Immediate, Local, Place, Stmt, UnaryOp, Value,
};
use foldhash::HashMap;

use crate::error::{Fault, Result};

const NUMBER: u8 = 1;
const ARRAY: u8 = 2;
/// Whatever an unknown caller passes.
const OUTSIDE: u8 = 4;

/// By local, the set of kinds that are assigned to it anywhere.
pub(crate) struct Kinds(Vec<u8>);

impl Kinds {
    /// Those of each function of a program. A parameter has the kinds that the program's calls pass
    /// for it, and either if there is no call.
    pub(crate) fn of_program(bodies: &[Body]) -> Vec<Self> {
        let mut flow = Flow::default();
        let starts: Vec<_> = bodies.iter().map(|body| flow.add(body)).collect();
        let mut parameters = HashMap::default();
        for (body, start) in bodies.iter().zip(&starts) {
            for unit in body.units() {
                let Stmt::Identity(local, Binding::Parameter(position, _)) = body.stmt(unit) else {
                    break;
                };
                parameters.insert((body.signature(), position), start + local.index());
            }
        }
        let mut passed = Vec::new();
        for (body, start) in bodies.iter().zip(&starts) {
            for call in body.units().filter_map(|unit| body.stmt(unit).invoke()) {
                for (position, argument) in (0..).zip(call.arguments) {
                    let Some(&parameter) = parameters.get(&(call.method, position)) else {
                        continue;
                    };
                    passed.push((argument.as_local().map(|it| start + it.index()), parameter));
                }
            }
        }
        passed.iter().for_each(|&(_, parameter)| flow.kinds[parameter] &= !OUTSIDE);
        for (argument, parameter) in passed {
            match argument {
                Some(argument) => flow.copies.push((argument, parameter)),
                None => flow.kinds[parameter] |= NUMBER,
            }
        }
        let kinds = flow.solve();
        bodies
            .iter()
            .zip(starts)
            .map(|(it, start)| Self(kinds[start..][..it.local_count()].into()))
            .collect()
    }

    fn of(body: &Body) -> Self {
        let mut flow = Flow::default();
        flow.add(body);
        Self(flow.solve())
    }

    pub(crate) fn is_array(&self, local: Local) -> bool {
        self.0[local.index()] == ARRAY
    }
}

/// The locals of some bodies, numbered one body after another, and the copies between them.
#[derive(Default)]
struct Flow {
    kinds: Vec<u8>,
    /// The source, then the target.
    copies: Vec<(usize, usize)>,
}

impl Flow {
    /// Returns the number of the body's first local.
    fn add(&mut self, body: &Body) -> usize {
        let start = self.kinds.len();
        self.kinds.resize(start + body.local_count(), 0);
        for unit in body.units() {
            let Some(local) = body.defined_local(unit) else { continue };
            self.kinds[start + local.index()] |= match body.stmt(unit) {
                Stmt::Identity(..) => OUTSIDE,
                Stmt::Assign(_, Value::Local(source)) => {
                    self.copies.push((start + source.index(), start + local.index()));
                    0
                }
                Stmt::Assign(_, Value::NewArray(..)) => ARRAY,
                Stmt::Assign(_, Value::Constant(_) | Value::Binary(..) | Value::Unary(..)) => {
                    NUMBER
                }
                _ => NUMBER | ARRAY,
            };
        }
        start
    }

    fn solve(self) -> Vec<u8> {
        let Self { mut kinds, mut copies } = self;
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
        kinds
    }
}

/// It looks at one function alone, which C may call with anything.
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
