//! Runs the random programs, with or without phis. It uses no graph.

use flowthrough_core::ir::*;

pub const INPUTS: [[i32; 5]; 4] =
    [[0, 1, 2, 3, 4], [9, 0, 5, 1, 1], [-3, 7, 0, 11, 2], [6, 5, 4, 2, 0]];

/// What a caller could see.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    observed: Vec<i32>,
    /// `None` if it ran out of fuel.
    end: Option<Result<i32, ClassName>>,
}

pub struct Run<'a> {
    body: &'a Body,
    inputs: &'a [i32],
    values: Vec<Option<i32>>,
    pub behaviour: Behaviour,
    /// Each unit that started, and each value that a local got.
    pub visited: Vec<Unit>,
    pub assigned: Vec<(Local, i32)>,
}

enum Next {
    Following,
    Jump(Option<Unit>),
    End(Result<i32, ClassName>),
}

impl<'a> Run<'a> {
    /// Locals start as `unset`; if that is `None`, reading one panics.
    pub fn new(body: &'a Body, inputs: &'a [i32], unset: Option<i32>) -> Self {
        let (values, behaviour) = (vec![unset; body.local_count()], Behaviour::default());
        let mut run = Self { body, inputs, values, behaviour, visited: vec![], assigned: vec![] };
        // Only branches and exceptions take fuel, as SSA form neither adds nor removes any.
        let (mut fuel, mut from, mut unit) = (60, None, body.first_unit().unwrap());
        while fuel > 0 {
            unit = run.pass_phis(from, unit);
            run.visited.push(unit);
            from = Some(unit);
            let next = run.execute(unit);
            fuel -= u32::from(!matches!(next, Next::Following));
            unit = match next {
                Next::Following | Next::Jump(None) => body.next(unit).unwrap(),
                Next::Jump(Some(target)) => target,
                Next::End(Err(class)) if let Some(handler) = run.handler(unit, class) => handler,
                Next::End(end) => {
                    run.behaviour.end = Some(end);
                    break;
                }
            };
        }
        run
    }

    fn handler(&self, unit: Unit, class: ClassName) -> Option<Unit> {
        let catches = |trap: &&Trap| {
            self.body.covered_range(trap).contains(&self.body.index_of(unit))
                && [class, ClassName::THROWABLE].contains(&trap.exception)
        };
        self.body.traps().iter().find(catches).map(|trap| trap.handler)
    }

    fn pass_phis(&mut self, from: Option<Unit>, mut unit: Unit) -> Unit {
        let body = self.body;
        let value = |phi| (phi, self.read(body.phi_operand(phi, from.unwrap()).unwrap()));
        for (phi, value) in body.phis_at(unit).map(value).collect::<Vec<_>>() {
            self.write(body.defined_local(phi).unwrap(), value);
            unit = body.next(phi).unwrap();
        }
        unit
    }

    fn read(&self, operand: Immediate) -> i32 {
        match operand {
            Immediate::Local(local) => self.values[local.index()].expect("the local has a value"),
            Immediate::Constant(Constant::Int(value)) => value,
            Immediate::Constant(_) => 0,
        }
    }

    fn write(&mut self, local: Local, value: i32) {
        self.values[local.index()] = Some(value);
        self.assigned.push((local, value));
    }

    fn execute(&mut self, unit: Unit) -> Next {
        let (local, value) = match self.body.stmt(unit) {
            Stmt::Identity(local, Binding::Parameter(n, _)) => (local, Ok(self.inputs[n as usize])),
            Stmt::Identity(local, _) => (local, Ok(0)),
            Stmt::Assign(local, value) => (local, self.evaluate(value)),
            Stmt::If(test, to) => {
                return Next::Jump((self.read(test.left) < self.read(test.right)).then_some(to));
            }
            Stmt::Goto(target) => return Next::Jump(Some(target)),
            Stmt::TableSwitch { key, targets, default, .. } => {
                return Next::Jump(Some(*targets.get(self.read(key) as usize).unwrap_or(&default)));
            }
            Stmt::Return(value) => return Next::End(Ok(self.read(value))),
            Stmt::Throw(_) => return Next::End(Err(ClassName::NULL_POINTER_EXCEPTION)),
            Stmt::Nop => return Next::Following,
            other => panic!("no program has {other:?}"),
        };
        value
            .map(|it| self.write(local, it))
            .map_or_else(|it| Next::End(Err(it)), |()| Next::Following)
    }

    fn evaluate(&mut self, value: Value<'_>) -> Result<i32, ClassName> {
        match value {
            Value::Binary(op, left, right) => {
                apply(op, self.read(left), self.read(right)).ok_or(ClassName::ARITHMETIC_EXCEPTION)
            }
            Value::Invoke(call) => {
                self.behaviour.observed.push(self.read(call.arguments[0]));
                let count = self.behaviour.observed.len() as i32;
                if count % 7 == 3 { Err(ClassName::ERROR) } else { Ok(count * 5 % 13 - 3) }
            }
            _ => Ok(self.read(value.as_immediate().unwrap())),
        }
    }
}

pub fn apply(op: BinaryOp, left: i32, right: i32) -> Option<i32> {
    match op {
        BinaryOp::Add => Some(left.wrapping_add(right)),
        BinaryOp::Sub => Some(left.wrapping_sub(right)),
        BinaryOp::Div => (right != 0).then(|| left.wrapping_div(right)),
        _ => (right != 0).then(|| left.wrapping_rem(right)),
    }
}
