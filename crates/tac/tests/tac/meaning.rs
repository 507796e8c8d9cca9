//! Lowered bodies against the model of the language, and inputs against liveness.

use flowthrough_analyses::LiveVariables;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, FlowSet};
use flowthrough_core::ir::{Body, Constant, Immediate, Place, Scene, Stmt, UnaryOp, Value};
use proptest::prelude::*;

use crate::model::{Command, Model, Stop, Term, VARIABLES, World, apply, commands, seeded};
use crate::{body_of, lowered};

const START: [i64; 4] = [2, 0, -7, 1];

/// Runs a body. Reading a local that is neither assigned nor an input fails the test.
struct Machine {
    locals: Vec<Option<i64>>,
    world: World,
}

impl Machine {
    fn new(body: &Body) -> Self {
        let start = |local| VARIABLES.iter().position(|&name| name == body.local_name(local));
        let input = |local| start(local).filter(|_| body.is_input(local)).map(|it| START[it]);
        Self { locals: body.locals().map(input).collect(), world: World::default() }
    }

    fn operand(&self, operand: Immediate) -> i64 {
        match operand {
            Immediate::Local(local) => self.locals[local.index()].unwrap(),
            Immediate::Constant(Constant::Long(number)) => number,
            other => panic!("{other:?}"),
        }
    }

    fn value(&mut self, value: Value<'_>) -> Result<i64, Stop> {
        Ok(match value {
            Value::Binary(op, left, right) => {
                apply(op.symbol(), self.operand(left), self.operand(right))?
            }
            Value::Unary(UnaryOp::Neg, operand) => self.operand(operand).wrapping_neg(),
            Value::Unary(UnaryOp::Not, operand) => (self.operand(operand) == 0).into(),
            Value::Unary(UnaryOp::Complement, operand) => !self.operand(operand),
            Value::Load(Place::ArrayElement(_, index)) => self.world.load(self.operand(index)),
            Value::Invoke(call) => {
                self.world.call(call.arguments.iter().map(|&it| self.operand(it)).collect())?
            }
            _ => self.operand(value.as_immediate().unwrap()),
        })
    }

    fn run(&mut self, body: &Body) -> Result<(), Stop> {
        let mut next = body.first_unit();
        while let Some(unit) = next {
            next = body.next(unit);
            match body.stmt(unit) {
                Stmt::Assign(local, value) => self.locals[local.index()] = Some(self.value(value)?),
                Stmt::Store(Place::ArrayElement(_, index), value) => {
                    self.world.memory.insert(self.operand(index), self.operand(value));
                }
                Stmt::Invoke(call) => _ = self.value(call.into())?,
                Stmt::If(test, target) => {
                    let (left, right) = (self.operand(test.left), self.operand(test.right));
                    next = if apply(test.comparison.symbol(), left, right)? == 1 {
                        Some(target)
                    } else {
                        next
                    };
                }
                Stmt::Goto(target) => next = Some(target),
                Stmt::Return(value) => return Err(Stop::Returned(self.operand(value))),
                Stmt::ReturnVoid => break,
                other => panic!("{other:?}"),
            }
        }
        Ok(())
    }
}

#[test]
fn a_lowered_program_does_what_its_text_says() {
    let checked = seeded(600).run(&commands(), |commands| {
        let report = |first| Term::Tick([first, first + 1].map(Term::Variable).into());
        let program =
            [Command::Do(commands, Term::Number(0)), Command::Store(report(0), "", report(2))];
        let mut model = Model { variables: START, world: World::default() };
        let outcome = program.iter().try_for_each(|command| model.run(command));
        let text = format!("{}\n{}", program[0], program[1]);
        for text in [lowered(&text), text] {
            let body = body_of(&Scene::new(), &text);
            let mut machine = Machine::new(&body);
            prop_assert_eq!(&machine.run(&body), &outcome, "{}", text);
            prop_assert_eq!(&machine.world, &model.world, "{}", text);
        }
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn the_inputs_are_what_is_live_at_the_entry_or_never_assigned() {
    let statement = (0..10u8, 0..1000usize, 0..1000usize);
    let programs = (1..20usize, prop::collection::vec(statement, 1..200));
    let checked = seeded(250).run(&programs, |(variables, statements)| {
        let lines = statements.iter().enumerate().map(|(line, &(kind, first, second))| {
            let (written, read) = (first % variables, second % variables);
            match (kind, first % (statements.len() + 1)) {
                (0, target) if second % 4 == 0 => format!("{line}: goto {target}\n"),
                (0..3, target) => format!("{line}: if v{read} goto {target}\n"),
                (3..6, _) => format!("{line}: v{written} = v{read}\n"),
                _ => format!("{line}: v{written} = 0\n"),
            }
        });
        let body = body_of(&Scene::new(), &lines.collect::<String>());
        let graph = UnitGraph::brief(&body);
        let live =
            LiveVariables::new(&body).solve(&graph).unwrap().flow_before(body.unit_at(0)).unwrap();
        for local in body.locals() {
            let is_assigned = body.units().any(|unit| body.defined_local(unit) == Some(local));
            prop_assert_eq!(body.is_input(local), live.contains(local) || !is_assigned);
        }
        Ok(())
    });
    checked.unwrap();
}
