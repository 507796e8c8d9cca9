//! Random Jimple must make the same calls, in the same order, once it is written and lifted again.
//!
//! Its temporaries are used any number of times, mostly soon, with one and two words mixed, and
//! across every kind of control flow. The lifter refuses stacks and slots that make no sense.

use flowthrough_core::ir::{Body, ClassName, Method, Position, Scene};
use flowthrough_jvm::ClassWriter;
use flowthrough_ssa::{Placement, into_ssa, out_of_ssa};

use crate::Random;
use crate::assembler::scene_of;
use crate::interpreter::{Abort, Datum, Interpreter, Outcome};

/// The scene of one class, as it is written after an edit of each body.
pub fn rewritten(scene: &Scene, class: &str, edit: impl Fn(&mut Body)) -> Scene {
    let class = scene.class(scene.class_name(class));
    let written = ClassWriter::new(scene).write_with(class, |_, body| {
        edit(body);
        Ok(())
    });
    let written = written.unwrap();
    assert_eq!(written.notices, []);
    scene_of(&written.bytes).unwrap()
}

pub fn through_ssa(scene: &Scene, body: &mut Body) {
    into_ssa(scene, body, Placement::Pruned).unwrap();
    out_of_ssa(scene, body).unwrap();
}

const TYPES: [&str; 3] = ["int", "long", "Thing"];
const INT: usize = 0;
const LONG: usize = 1;
const THING: usize = 2;

struct Generator {
    random: Random,
    lines: Vec<String>,
    traps: Vec<String>,
    /// The temporaries that are certain to be assigned, with their types.
    visible: Vec<(String, usize)>,
    names: usize,
}

impl Generator {
    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, ty: usize) -> String {
        let name = self.fresh("t");
        self.lines.push(format!("{} {name}", TYPES[ty]));
        name
    }

    fn variable(&mut self, ty: usize) -> String {
        format!("{}{}", ["a", "w", "r"][ty], self.random.below(2))
    }

    /// Mostly one of the latest temporaries, which is then often never used again.
    fn operand(&mut self, ty: usize) -> String {
        let skipped = [0, 0, 0, 1, 2][self.random.below(5)];
        let mut candidates = (0..self.visible.len()).rev().filter(|&it| self.visible[it].1 == ty);
        match (candidates.nth(skipped), self.random.below(8)) {
            (Some(position), 0..=2) => self.visible.remove(position).0,
            (Some(position), 3..=5) => self.visible[position].0.clone(),
            (_, 0 | 6) => [["0", "2"], ["0L", "7L"], ["null"; 2]][ty][self.random.below(2)].into(),
            _ => self.variable(ty),
        }
    }

    /// The parameter types and the arguments of a call, which takes older temporaries first.
    fn arguments(&mut self) -> String {
        let types: Vec<_> = (0..self.random.below(4)).map(|_| self.random.below(4) % 3).collect();
        let mut values: Vec<_> = types.iter().rev().map(|&ty| self.operand(ty)).collect();
        values.reverse();
        let types: Vec<_> = types.iter().map(|&ty| TYPES[ty]).collect();
        format!("({})>({})", types.join(","), values.join(", "))
    }

    fn value(&mut self, ty: usize) -> String {
        match (self.random.below(6), ty) {
            (0, _) => self.operand(ty),
            (1 | 2, INT | LONG) => {
                let (right, operator) = (self.operand(ty), ["+", "-"][self.random.below(2)]);
                format!("{} {operator} {right}", self.operand(ty))
            }
            (3, INT | LONG) => format!("({}) {}", TYPES[ty], self.operand(1 - ty)),
            _ => format!("staticinvoke <Library: {0} get{0}{1}", TYPES[ty], self.arguments()),
        }
    }

    fn assign(&mut self, local: &str, ty: usize) {
        let value = self.value(ty);
        self.lines.push(format!("{local} = {value}"));
    }

    fn block(&mut self, depth: usize) {
        (0..self.random.below(5)).for_each(|_| self.statement(depth + 1));
    }

    /// What one of several paths assigns is not visible after it.
    fn arm(&mut self, depth: usize, result: Option<(&str, usize)>, end: &str) {
        let before = self.visible.clone();
        self.block(depth);
        if let Some((local, ty)) = result {
            self.assign(local, ty);
        }
        self.lines.push(end.into());
        self.visible.retain(|it| before.contains(it));
    }

    fn test(&mut self, label: &str) {
        let (right, relation) = (self.operand(INT), ["<", ">=", "!="][self.random.below(3)]);
        let left = self.operand(INT);
        self.lines.push(format!("if {left} {relation} {right} goto {label}"));
    }

    fn statement(&mut self, depth: usize) {
        let ty = self.random.below(4) % 3;
        match self.random.below(if depth < 3 { 16 } else { 11 }) {
            0..=6 => {
                let local = self.declare(ty);
                self.assign(&local, ty);
                self.visible.push((local, ty));
            }
            7 if ty == INT && self.random.below(2) == 0 => {
                let (old, new) = (self.operand(INT), self.variable(INT));
                self.lines.push(format!("{new} = {old} + 1"));
                self.visible.push((old, INT));
            }
            7 if ty == THING => {
                let variable = self.variable(ty);
                self.lines.push(format!("{variable} = null"));
            }
            7 => {
                let variable = self.variable(ty);
                self.assign(&variable, ty);
            }
            8..=10 => {
                let arguments = self.arguments();
                self.lines.push(format!("staticinvoke <Library: void take{arguments}"));
            }
            11 => {
                let local = self.declare(THING);
                self.lines.push(format!("{local} = new Thing"));
                self.block(depth);
                let arguments = self.arguments();
                self.lines.push(format!("specialinvoke {local}.<Thing: void <init>{arguments}"));
                self.visible.push((local, THING));
            }
            _ => self.choice(depth, ty),
        }
    }

    /// Two paths that meet again, most often with a result.
    fn choice(&mut self, depth: usize, ty: usize) {
        let [first, second, end] = ["l"; 3].map(|prefix| self.fresh(prefix));
        let local = (self.random.below(4) > 0).then(|| self.declare(ty));
        let (result, leave) = (local.as_deref().map(|it| (it, ty)), format!("goto {end}"));
        let form = self.random.below(8);
        match form {
            0 => {
                // The handler reads a local that the verifier does not see assigned.
                let seen = self.declare(INT);
                self.lines
                    .push(format!("{first}: {seen} = a0\nstaticinvoke <Library: void take()>()"));
                self.arm(depth, result, &leave);
                let caught = self.fresh("e");
                self.lines.push(format!("java.lang.Throwable {caught}"));
                self.lines.push(format!("{second}: {caught} := @caughtexception\na1 = {seen}"));
                self.traps.push(format!(
                    "catch java.lang.Throwable from {first} to {second} with {second}"
                ));
            }
            1 => {
                let (key, last) = (self.operand(INT), [2, 90][self.random.below(2)]);
                let cases = format!(
                    "case {last}: goto {first}; case 1: goto {first}; default: goto {second};"
                );
                self.lines.push(format!("lookupswitch({key}) {{ {cases} }};\n{first}:"));
            }
            2 => {
                self.lines.push(format!("{first}: staticinvoke <Library: void take()>()"));
                self.arm(depth, None, "nop");
                self.test(&first);
                self.test(&second);
            }
            3 => {
                self.test(&first);
                self.arm(depth, None, "nop");
                self.test(&second);
                self.lines.push(format!("{first}:"));
            }
            _ => self.test(&second),
        }
        if form == 3 {
            self.visible.clear();
        }
        if form > 0 {
            self.arm(depth, result, if form == 4 { "return a1" } else { &leave });
            self.lines.push(format!("{second}:"));
        }
        self.arm(depth, result, &format!("{end}:"));
        self.visible.extend(local.map(|it| (it, ty)));
    }

    fn method(seed: u64) -> String {
        let (random, lines, traps, visible) = (Random::new(seed), vec![], vec![], vec![]);
        let mut this = Self { random, lines, traps, visible, names: 0 };
        (0..12).for_each(|_| this.statement(0));
        let (result, lines, traps) =
            (this.operand(INT), this.lines.join("\n"), this.traps.join("\n"));
        let variables = "long w1 = 5L\nThing r0 = null\nThing r1 = null";
        format!(
            "static int seed{seed}(int a0, long w0, int a1) {{\n{variables}\n{lines}\nreturn {result}\n{traps}\n}}\n"
        )
    }
}

/// The outcome of a run, and its calls.
fn run(scene: &Scene, method: &Method, first: i32) -> (Outcome, Vec<(String, Vec<i64>)>) {
    let mut calls = Vec::new();
    let library = &mut |name: &str, arguments: &[Datum]| {
        let number = |datum: &Datum| match *datum {
            Datum::Int(it) => i64::from(it),
            Datum::Long(it) => it,
            other => (other == Datum::Null).into(),
        };
        calls.push((name.to_owned(), arguments.iter().map(number).collect()));
        let result = arguments.iter().map(number).fold(calls.len() as i64 * 5, |a, b| a ^ b) % 31;
        match name {
            _ if calls.len() == 60 => Err(Abort::Stopped),
            _ if result == 4 => Err(Abort::Thrown(ClassName::ERROR)),
            "getint" => Ok(Datum::Int(result as i32 - 9)),
            "getlong" => Ok(Datum::Long(result)),
            _ => Ok([Datum::Null, Datum::Object(ClassName::OBJECT)][result as usize % 2]),
        }
    };
    let arguments = [Datum::Int(first), Datum::Long(40), Datum::Int(1)];
    (Interpreter { scene, library }.run(method, &arguments), calls)
}

/// Gives some locals a source name, which several share, and puts all units on one line.
fn name_locals(body: &mut Body) {
    for unit in body.units().collect::<Vec<_>>() {
        body.set_position(unit, Position { line: Some(1), offset: None });
    }
    for local in body.locals().filter(|it| it.index() % 3 == 0) {
        let name = body.local_name(local).to_owned();
        body.rename_local(local, &name, Some(["x", "y"][local.index() % 2]));
    }
}

#[test]
fn written_programs_behave_like_their_jimple() {
    let mut scene = Scene::new();
    let text = format!("class T {{\n{}}}", (0..600).map(Generator::method).collect::<String>());
    let class = flowthrough_jimple::parse(&scene, &text).unwrap().remove(0);
    scene.add_class(class).unwrap();
    let scene = &scene;
    let methods = |scene| Scene::class(scene, scene.class_name("T")).methods.iter();
    let edits: [&dyn Fn(&mut Body); 3] = [&|_| {}, &name_locals, &|body| through_ssa(scene, body)];
    let mut total_calls = 0;
    for written in &edits.map(|edit| rewritten(scene, "T", edit)) {
        for (original, method) in methods(scene).zip(methods(written)) {
            for first in [-3, 1, 12] {
                let expected = run(scene, original, first);
                assert_eq!(
                    run(written, method, first),
                    expected,
                    "{}",
                    &scene[original.signature.name]
                );
                total_calls += expected.1.len();
            }
        }
    }
    assert!(total_calls > 40_000, "{total_calls}");
}
