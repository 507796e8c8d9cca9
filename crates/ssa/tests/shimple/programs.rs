//! Random methods over a few `int`s, with loops, switches, traps and unreachable code.

use flowthrough_core::ir::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const LOCALS: usize = 5;

/// A local by its number, or a constant.
type Atom = Result<usize, i32>;

#[derive(Clone, Debug)]
enum Step {
    Copy(usize, Atom),
    Swap(usize, usize),
    Binary(usize, BinaryOp, Atom, Atom),
    Call(usize, Atom),
    If(Atom, Atom, Index),
    Goto(Index),
    Switch(Atom, [Index; 3]),
    Return(Atom),
    Throw,
    /// A handler here, for this class in these ranges. Control that arrives otherwise goes past it
    /// or elsewhere.
    Catch(ClassName, Vec<[Index; 2]>, Option<Index>),
}

#[derive(Clone, Debug)]
pub struct Program {
    /// How many locals start as parameters. Without any, the first unit can head a loop.
    bound: usize,
    steps: Vec<Step>,
}

pub fn any_program() -> impl Strategy<Value = Program> {
    let local = || 0..LOCALS;
    let atom = || prop_oneof![4 => local().prop_map(Ok), 1 => (0..4).prop_map(Err)];
    let operator = select(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Div, BinaryOp::Rem][..]);
    let class = select(&[ClassName::THROWABLE, ClassName::ARITHMETIC_EXCEPTION][..]);
    let ranges = vec(any::<[Index; 2]>(), 1..3);
    let step = prop_oneof![
        10 => (local(), atom()).prop_map(|(to, from)| Step::Copy(to, from)),
        4 => (local(), local()).prop_map(|(a, b)| Step::Swap(a, b)),
        12 => (local(), operator, atom(), atom()).prop_map(|(to, op, a, b)| Step::Binary(to, op, a, b)),
        10 => (local(), atom()).prop_map(|(to, argument)| Step::Call(to, argument)),
        10 => (atom(), atom(), any::<Index>()).prop_map(|(a, b, to)| Step::If(a, b, to)),
        1 => any::<Index>().prop_map(Step::Goto),
        2 => (atom(), any::<[Index; 3]>()).prop_map(|(key, to)| Step::Switch(key, to)),
        1 => prop_oneof![atom().prop_map(Step::Return), Just(Step::Throw)],
        5 => (class, ranges, any::<Option<Index>>()).prop_map(|(a, b, c)| Step::Catch(a, b, c)),
    ];
    let bound = select(&[0, 2, LOCALS, LOCALS][..]);
    (bound, vec(step, 1..40)).prop_map(|(bound, steps)| Program { bound, steps })
}

struct Emitter {
    builder: BodyBuilder,
    /// The numbered ones, a spare for swapping, and one for exceptions.
    locals: Vec<Local>,
    /// One for each step, and one for the end.
    labels: Vec<Label>,
    callee: MethodSignature,
}

impl Program {
    /// The method takes five `int`s, and calls `int observe(int)`.
    pub fn build(&self, scene: &Scene) -> Body {
        let signature = scene.method_signature("Random", "run", &[Type::INT; LOCALS], Type::INT);
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        // `v0_1` is what a version of `v0` would be called.
        let names = ["v0", "v1", "v2", "v0_1", "v4", "spare"];
        let mut locals = Vec::from(names.map(|name| builder.local(name, Type::INT)));
        locals.push(builder.local("caught", Type::THROWABLE));
        for (number, &local) in (0..).zip(&locals[..self.bound]) {
            builder.push(Stmt::Identity(local, Binding::Parameter(number, Type::INT)));
        }
        let labels = (0..=self.steps.len()).map(|_| builder.label()).collect();
        let callee = scene.method_signature("Random", "observe", &[Type::INT], Type::INT);
        let mut emitter = Emitter { builder, locals, labels, callee };
        for (index, step) in self.steps.iter().enumerate() {
            emitter.builder.bind(emitter.labels[index]);
            emitter.emit(index, step);
        }
        emitter.builder.bind(emitter.labels[self.steps.len()]);
        (0..LOCALS).for_each(|local| emitter.emit(0, &Step::Call(local, Ok(local))));
        emitter.emit(0, &Step::Return(Ok(0)));
        emitter.builder.finish().unwrap()
    }
}

impl Emitter {
    fn emit(&mut self, index: usize, step: &Step) {
        let Self { builder, locals, labels, callee } = self;
        let atom = |atom: Atom| {
            atom.map_or_else(|it| Constant::Int(it).into(), |it| Immediate::Local(locals[it]))
        };
        let label = |index: Index| *index.get(labels);
        match *step {
            Step::Copy(to, from) => builder.assign(locals[to], atom(from)),
            Step::Swap(first, second) => {
                builder.assign(locals[LOCALS], locals[first]);
                builder.assign(locals[first], locals[second]);
                builder.assign(locals[second], locals[LOCALS])
            }
            Step::Binary(to, op, a, b) => {
                builder.assign(locals[to], Value::Binary(op, atom(a), atom(b)))
            }
            Step::Call(to, it) => builder
                .assign(locals[to], Invoke::new(InvokeKind::Static, *callee, None, &[atom(it)])),
            Step::If(a, b, to) => {
                builder.push(Stmt::If(Condition::new(atom(a), Comparison::Lt, atom(b)), label(to)))
            }
            Step::Goto(to) => builder.push(Stmt::Goto(label(to))),
            Step::Switch(key, to) => {
                let [default, targets @ ..] = &to.map(label);
                builder.push(Stmt::TableSwitch {
                    key: atom(key),
                    low: 0,
                    targets,
                    default: *default,
                })
            }
            Step::Return(value) => builder.push(Stmt::Return(atom(value))),
            Step::Throw => builder.push(Stmt::Throw(Constant::Null.into())),
            Step::Catch(exception, ref ranges, elsewhere) => {
                builder.push(Stmt::Goto(elsewhere.map_or(labels[index + 1], label)));
                let handler = builder.here();
                for &[a, b] in ranges {
                    let (begin, end) = (label(a).min(label(b)), Some(label(a).max(label(b))));
                    builder.trap(Trap { exception, begin, end, handler });
                }
                builder.push(Stmt::Identity(locals[LOCALS + 1], Binding::CaughtException))
            }
        };
    }
}
