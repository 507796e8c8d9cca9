//! Linear constants, against the arithmetic that they stand for and against an interpreter.

use std::collections::HashMap;
use std::fmt::Write;

use flowthrough_analyses::{evaluate, evaluate_condition};
use flowthrough_core::flow::lattice::{Flat, Lattice, Width};
use flowthrough_core::ir::{Binding, Constant, Immediate, Scene, Stmt, Value};
use flowthrough_interproc::ifds::*;
use flowthrough_interproc::{LinearConstants, LinearFunction, MethodId};

use crate::jimple::{calls_from, definition, method_named, scene_of};
use crate::random::Random;

const NUMBERS: [i64; 12] =
    [0, 1, -1, 2, 3, 4, 6, 1 << 16, 1 << 30, i32::MIN as i64, i32::MAX as i64, i32::MIN as i64 + 1];

#[test]
fn functions_compose_and_join_as_their_values_do() {
    let mut partial = 0;
    for seed in 0..4000 {
        let random = &mut Random::of(seed);
        let (width, scale) = random.pick(&[(Width::Bits32, 1), (Width::Bits64, (1 << 32) + 1)]);
        let mut line = || {
            let [factor, offset] = [(); 2].map(|()| random.pick(&NUMBERS).wrapping_mul(scale));
            let function = LinearFunction::new(factor, offset, width);
            let exact = factor.wrapping_mul(5).wrapping_add(offset);
            let exact = if width == Width::Bits32 { i64::from(exact as i32) } else { exact };
            assert_eq!(function.apply(&Flat::Value(5)), Flat::Value(exact));
            function
        };
        let [a, b, c, d] = [(); 4].map(|()| line());
        let (first, second) = (a.join(&b), c.join(&d));
        assert_eq!((first, first.join(&a)), (b.join(&a), first));
        for x in (-4..5).chain(NUMBERS).map(Flat::Value) {
            let mut joined = a.apply(&x);
            joined.join(&b.apply(&x));
            assert_eq!(first.apply(&x), joined, "{a:?} and {b:?} at {x:?}");
            assert_eq!(
                first.then(&second).apply(&x),
                second.apply(&joined),
                "{first:?}, {second:?}"
            );
            partial += usize::from(a != b && joined != Flat::Top);
        }
    }
    assert!(partial > 1000, "{partial}");
}

/// The value after the first assignment to each local, which is named after its method.
fn check(scene: &Scene, entry: &str, expected: &[(&str, &str, Flat<i64>)]) {
    let calls = calls_from(scene, entry);
    let graph = JimpleGraph::new(&calls);
    let result = LinearConstants::new(&graph).solve(&graph).unwrap();
    for &(method, local, value) in expected {
        let (at, variable) = definition(&graph, method, local);
        assert_eq!(result.value_after(at, &variable), value, "{method}.{local}");
    }
}

#[test]
fn each_call_has_its_own_result() {
    let scene = scene_of(
        "class A extends java.lang.Object {
            static int line(int) { int x, y; x := @parameter0: int; y = x * 2; y = y + 1; return y; }
            static int cross(int, int) {
                int x, c, y;
                x := @parameter0: int; c := @parameter1: int;
                y = x * 3; if c == 0 goto done; y = x + 4; done: return y;
            }
            static void main(int) {
                int p, a, wrapped, meeting, apart, missing; long wide;
                p := @parameter0: int;
                a = staticinvoke <A: int line(int)>(3);
                wrapped = staticinvoke <A: int line(int)>(2147483647);
                wide = (long) wrapped;
                meeting = staticinvoke <A: int cross(int, int)>(2, p);
                apart = staticinvoke <A: int cross(int, int)>(3, p);
                missing = staticinvoke <B: int f()>();
                return;
            }
        }",
    );
    let values = [("a", 7), ("wrapped", -1), ("wide", -1), ("meeting", 6)];
    check(&scene, "main", &values.map(|(local, value)| ("main", local, Flat::Value(value))));
    let unknown = [("main", "p"), ("main", "apart"), ("main", "missing"), ("line", "x")];
    check(&scene, "main", &unknown.map(|(method, local)| (method, local, Flat::Top)));
}

#[test]
fn textbook_functions_have_inputs_and_return_zero() {
    let text = "fn down(n, k) { m = k; if (n > 0) { r = down(n - 1, k); return r; } return k + 1; }
                fn nothing(a) { b = a; }
                fn maybe(a) { if (a) { input = 1; } return input; }
                x = down(n, 7); y = nothing(x); z = maybe(x);";
    let mut scene = Scene::new();
    scene.add_class(flowthrough_tac::parse(&scene, "Text", text).unwrap()).unwrap();
    let expected = [
        ("down", "m", Flat::Value(7)),
        ("down", "n", Flat::Top),
        ("nothing", "b", Flat::Value(8)),
        ("program", "y", Flat::Value(0)),
        ("program", "z", Flat::Top),
    ];
    check(&scene, "program", &expected);
}

#[test]
fn a_huge_method_takes_linear_work() {
    let text: String = (0..10_000).map(|n| format!("x{} = x{n} + 2;\n", n + 1)).collect();
    let mut scene = Scene::new();
    scene
        .add_class(flowthrough_tac::parse(&scene, "Text", &format!("x0 = 0; {text}")).unwrap())
        .unwrap();
    let calls = calls_from(&scene, "program");
    let graph = JimpleGraph::new(&calls);
    let result = LinearConstants::new(&graph).solve(&graph).unwrap();
    let (at, last) = definition(&graph, "program", "x10000");
    assert_eq!(result.value_after(at, &last), Flat::Value(20_000));
    assert!(result.facts().statistics().path_edges < 100_000, "{result:?}");
}

const METHODS: usize = 4;
const LENGTH: usize = 8;

fn random_statement(random: &mut Random, method: usize) -> String {
    let [x, y] = [(); 2].map(|()| random.pick(&["a", "b", "c"]));
    let [l, m] = [(); 2].map(|()| random.pick(&["v", "w"]));
    let (n, operator) = (random.pick(&NUMBERS), random.pick(&["+", "-", "*"]));
    let later = (method + 1 + random.below(2)).min(METHODS - 1);
    let callee = if random.one_in(6) { random.below(METHODS) } else { later };
    match random.below(16) {
        0 => format!("{x} = {n}"),
        1 => format!("{x} = {y}"),
        2 | 3 => format!("{x} = {y} {operator} {n}"),
        4 => format!("{x} = {n} {operator} {y}"),
        5 => format!("{x} = {y} {} {x}", random.pick(&["+", "-", "*", "/"])),
        6 => format!(
            "{x} = {}",
            random.pick(&["neg a", "b << 33", "c << 31", "(byte) a", "(int) v"])
        ),
        7 => format!("{l} = (long) {x}"),
        8 => format!("{l} = {m} {operator} {}L", n.wrapping_mul(n + 2)),
        9 => format!("{l} = {m} << 33"),
        10 | 11 => format!("if q > {} goto at{}", random.below(3), random.below(LENGTH)),
        12 => "q = q - 1".to_owned(),
        _ if callee == method && method == METHODS - 1 => "nop".to_owned(),
        _ => format!("{x} = staticinvoke <A: int m{callee}(int, int, long)>(q, {y}, {l})"),
    }
}

fn random_method(random: &mut Random, method: usize) -> String {
    let mut text = format!(
        "static int m{method}(int, int, long) {{ int q, a, b, c; long v, w; java.lang.Throwable e;
         q := @parameter0: int; a := @parameter1: int; v := @parameter2: long; b = 0; c = 5; w = 1L;"
    );
    for label in 0..LENGTH {
        writeln!(text, "at{label}: {};", random_statement(random, method)).unwrap();
    }
    text += "end: return a;";
    if random.one_in(2) {
        text += "handler: e := @caughtexception; return b; catch java.lang.Throwable from at0 to end with handler;";
    }
    text + "}"
}

struct Interpreter<'a> {
    graph: &'a JimpleGraph<'a>,
    result: IdeResult<'a, JimpleGraph<'a>, Variable, LinearFunction>,
    fuel: usize,
    constants_seen: usize,
}

enum Stop {
    Thrown,
    OutOfFuel,
}

impl Interpreter<'_> {
    fn observe(&mut self, at: Point, variable: Variable, actual: Constant) {
        let actual = match actual {
            Constant::Int(number) => number.into(),
            Constant::Long(number) => number,
            _ => unreachable!("programs use only integers"),
        };
        let claimed = self.result.value_before(at, &variable);
        assert!(Flat::Value(actual).is_at_most(&claimed), "{actual} is not {claimed:?} at {at:?}");
        self.constants_seen += usize::from(claimed != Flat::Top);
    }

    fn run(&mut self, method: MethodId, arguments: &[Constant]) -> Result<Constant, Stop> {
        let body = self.graph.body(method);
        let (mut locals, mut next) = (HashMap::new(), body.unit_at(0));
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
            let at = Point { method, node: next };
            body.used_locals(at.node).for_each(|it| self.observe(at, it.into(), locals[&it]));
            let known = |local| locals.get(&local).copied();
            let read = |&operand: &Immediate| evaluate(operand.into(), known).unwrap();
            next = body.next(at.node).unwrap_or(next);
            let outcome = match body.stmt(at.node) {
                Stmt::Return(operand) => return Ok(read(&operand)),
                Stmt::Identity(_, Binding::Parameter(position, _)) => {
                    Ok(arguments[position as usize])
                }
                Stmt::Assign(_, Value::Invoke(call)) => {
                    let callee = self.graph.call_graph().id_of(call.method).unwrap();
                    self.run(callee, &Vec::from_iter(call.arguments.iter().map(read)))
                }
                Stmt::Assign(_, value) => evaluate(value, known).ok_or(Stop::Thrown),
                Stmt::If(condition, target) if evaluate_condition(condition, known).unwrap() => {
                    next = target;
                    continue;
                }
                _ => continue,
            };
            match (outcome, body.traps()) {
                (Ok(value), _) => _ = locals.insert(body.defined_local(at.node).unwrap(), value),
                (Err(Stop::Thrown), [trap]) => next = trap.handler,
                (Err(stop), _) => return Err(stop),
            }
        }
    }
}

#[test]
fn every_constant_is_what_an_interpreter_sees() {
    let mut constants_seen = 0;
    for seed in 0..300 {
        let random = &mut Random::of(seed);
        let methods: String = (0..METHODS).map(|method| random_method(random, method)).collect();
        let scene = scene_of(&format!(
            "class A extends java.lang.Object {{ {methods} static int main(int) {{ int q, r; q := @parameter0: int;
             r = staticinvoke <A: int m0(int, int, long)>(q, {}, 3L); return r; }} }}",
            random.pick(&NUMBERS)
        ));
        let calls = calls_from(&scene, "main");
        let graph = JimpleGraph::new(&calls);
        let result = LinearConstants::new(&graph).solve(&graph).unwrap();
        let mut interpreter = Interpreter { graph: &graph, result, fuel: 0, constants_seen };
        for input in 0..4 {
            interpreter.fuel = 200;
            _ = interpreter.run(method_named(&calls, "main"), &[Constant::Int(input)]);
        }
        constants_seen = interpreter.constants_seen;
    }
    assert!(constants_seen > 10_000, "{constants_seen}");
}
