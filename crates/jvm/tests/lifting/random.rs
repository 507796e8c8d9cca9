//! Random stack programs must make the same calls, in the same order, once they are lifted, and
//! once they are written and lifted again.
//!
//! They keep values on the stack across any edge, shuffle them, overwrite slots that the stack
//! refers to, and have traps that begin and end anywhere.

use std::ops::Range;

use flowthrough_core::ir::{BinaryOp, ClassName, Scene};

use crate::assembler::{Assembler, with};
use crate::interpreter::{Abort, Datum, Interpreter, Outcome, binary};
use crate::round_trips::{rewritten, through_ssa};
use crate::{Random, method};

const SLOTS: usize = 3;
const MAX_CALLS: usize = 40;

/// Jumps name blocks.
#[derive(Clone, Copy)]
enum Op {
    Push(i8),
    Null,
    Load(usize),
    Store(usize),
    Increment(usize),
    Pop,
    /// So many words, put beneath so many more.
    Dup(usize, usize),
    Swap,
    Binary(BinaryOp, u8),
    ToByte,
    Call,
    IfPositive(usize),
    Goto(usize),
    Return,
}

#[derive(Default)]
struct Program {
    ops: Vec<Op>,
    /// The first op of each block. The one before it drops a reference, and serves as a handler.
    starts: Vec<usize>,
    traps: Vec<(Range<usize>, usize)>,
}

struct Generator {
    random: Random,
    program: Program,
    depth: usize,
}

impl Generator {
    fn add(&mut self, op: Op, pops: usize, pushes: usize) {
        while self.depth < pops {
            self.operand();
        }
        self.program.ops.push(op);
        self.depth = self.depth - pops + pushes;
    }

    fn operand(&mut self) {
        let choices =
            [Op::Load(self.random.below(SLOTS)), Op::Push(self.random.below(4) as i8 - 1)];
        let op = choices[usize::from(self.random.below(3) == 0)];
        self.add(op, 0, 1);
    }

    fn computation(&mut self) {
        use BinaryOp::*;
        let slot = self.random.below(SLOTS);
        match self.random.below(12) {
            0..=1 => self.operand(),
            2..=4 => self.add(Op::Store(slot), 1, 0),
            5 => self.add(Op::Increment(slot), 0, 0),
            6 => {
                let (words, beneath) = (1 + self.random.below(2), self.random.below(3));
                self.add(Op::Dup(words, beneath), words + beneath, 2 * words + beneath);
            }
            7 => self.add(Op::Swap, 2, 2),
            8 => self.add(Op::Call, 1, 1),
            9 => self.add(Op::ToByte, 1, 1),
            _ => {
                let (op, opcode) =
                    [(Add, 96), (Sub, 100), (Div, 108), (Xor, 130)][self.random.below(4)];
                self.add(Op::Binary(op, opcode), 2, 1);
            }
        }
    }

    fn reach_depth(&mut self, depth: usize) {
        while self.depth != depth {
            match self.random.below(2) {
                _ if self.depth < depth => self.operand(),
                0 if self.depth > 1 => self.add(Op::Binary(BinaryOp::Sub, 100), 2, 1),
                _ => self.add(Op::Pop, 1, 0),
            }
        }
    }

    fn generate(seed: u64) -> Program {
        let mut this = Self { random: Random::new(seed), program: Program::default(), depth: 0 };
        let depths: Vec<_> = (0..2 + this.random.below(6)).map(|_| this.random.below(3)).collect();
        for &depth in &depths {
            this.reach_depth(depth);
            let target = this.random.below(depths.len());
            match this.random.below(4) {
                0 => {
                    this.reach_depth(depths[target]);
                    this.add(Op::Goto(target), 0, 0);
                    this.depth = depth;
                }
                1 | 2 if depths[target] == depth => {
                    this.reach_depth(depth + 1);
                    this.add(Op::IfPositive(target), 1, 0);
                }
                _ => {}
            }
            this.program.ops.extend([Op::Null, Op::Pop]);
            this.program.starts.push(this.program.ops.len());
            // A call in every block bounds every run.
            this.operand();
            this.add(Op::Call, 1, 1);
            (0..this.random.below(8)).for_each(|_| this.computation());
        }
        this.add(Op::Return, 1, 0);
        for block in (0..depths.len()).filter(|&it| depths[it] == 0) {
            for _ in 0..this.random.below(3) {
                let length = this.program.ops.len();
                let begin = this.random.below(length);
                let covered = begin..begin + 1 + this.random.below(length - begin);
                this.program.traps.push((covered, this.program.starts[block] - 1));
            }
        }
        this.program
    }
}

impl Program {
    fn assemble(&self, class: &mut Assembler, name: &str, callee: u16) {
        let encode = |op: &Op, distance: &dyn Fn(usize) -> u16| match *op {
            Op::Push(value) => vec![16, value as u8],
            Op::Null => vec![1],
            Op::Load(slot) => vec![26 + slot as u8],
            Op::Store(slot) => vec![54, slot as u8],
            Op::Increment(slot) => vec![132, slot as u8, 1],
            Op::Pop => vec![87],
            Op::Dup(words, beneath) => vec![(86 + 3 * words + beneath) as u8],
            Op::Swap => vec![95],
            Op::Binary(_, opcode) => vec![opcode],
            Op::ToByte => vec![145],
            Op::Call => with(184, callee),
            Op::IfPositive(block) => with(157, distance(block)),
            Op::Goto(block) => with(167, distance(block)),
            Op::Return => vec![172],
        };
        let mut offsets = vec![0u16];
        for (index, op) in self.ops.iter().enumerate() {
            offsets.push(offsets[index] + encode(op, &|_| 0).len() as u16);
        }
        let ops = self.ops.iter().zip(&offsets);
        let code: Vec<_> = ops
            .flat_map(|(op, &at)| encode(op, &|it| offsets[self.starts[it]].wrapping_sub(at)))
            .collect();
        let row = |(covered, handler): &(Range<usize>, usize)| {
            [offsets[covered.start], offsets[covered.end], offsets[*handler], 0]
        };
        class.method(name, "(III)I", &code, &self.traps.iter().map(row).collect::<Vec<_>>());
    }

    fn run(&self, mut slots: [Datum; SLOTS], calls: &mut Vec<i32>) -> Outcome {
        let (mut stack, mut next) = (Vec::new(), 0);
        loop {
            let (index, top) = (next, stack.len());
            next += 1;
            let mut pop = || stack.pop().unwrap();
            let result = match self.ops[index] {
                Op::Push(value) => Some(Ok(Datum::Int(value.into()))),
                Op::Null => Some(Ok(Datum::Null)),
                Op::Load(slot) => Some(Ok(slots[slot])),
                Op::Binary(op, _) => {
                    let right = pop();
                    Some(binary(op, pop(), right))
                }
                Op::ToByte => Some(Ok(Datum::Int((int(pop()) as i8).into()))),
                Op::Call => Some(call(calls, pop())),
                Op::Return => return Ok(pop()),
                op => {
                    match op {
                        Op::Store(slot) => slots[slot] = pop(),
                        Op::Increment(slot) => {
                            slots[slot] = Datum::Int(int(slots[slot]).wrapping_add(1))
                        }
                        Op::IfPositive(block) => {
                            next = if int(pop()) > 0 { self.starts[block] } else { next }
                        }
                        Op::Goto(block) => next = self.starts[block],
                        Op::Swap => stack.swap(top - 1, top - 2),
                        Op::Dup(words, beneath) => {
                            let (copy, at) = (stack[top - words..].to_vec(), top - words - beneath);
                            stack.splice(at..at, copy);
                        }
                        _ => _ = pop(),
                    }
                    None
                }
            };
            match (result.transpose(), self.traps.iter().find(|it| it.0.contains(&index))) {
                (Ok(result), _) => stack.extend(result),
                (Err(Abort::Thrown(_)), Some(trap)) => (stack, next) = (vec![Datum::Null], trap.1),
                (Err(abort), _) => return Err(abort),
            }
        }
    }
}

fn int(datum: Datum) -> i32 {
    let Datum::Int(number) = datum else { panic!("{datum:?} is no int") };
    number
}

/// The one method that programs call. It records its argument, and sometimes throws.
fn call(calls: &mut Vec<i32>, argument: Datum) -> Outcome {
    calls.push(int(argument));
    match int(argument).wrapping_mul(3).wrapping_add(calls.len() as i32) {
        _ if calls.len() == MAX_CALLS => Err(Abort::Stopped),
        result if result % 9 == 0 => Err(Abort::Thrown(ClassName::ERROR)),
        result => Ok(Datum::Int(result % 200 - 20)),
    }
}

#[test]
fn lifted_and_rewritten_programs_behave_like_their_bytecode() {
    let programs: Vec<_> = (0..3000).map(Generator::generate).collect();
    let mut class = Assembler::default();
    let callee = class.method_reference("Library", "call", "(I)I");
    for (seed, program) in programs.iter().enumerate() {
        program.assemble(&mut class, &format!("seed{seed}"), callee);
    }
    let scene = &class.into_scene();
    check(scene, &programs);
    check(&rewritten(scene, "T", |_| {}), &programs);
    check(&rewritten(scene, "T", |body| through_ssa(scene, body)), &programs);
}

fn check(scene: &Scene, programs: &[Program]) {
    let mut total_calls = 0;
    for (seed, program) in programs.iter().enumerate() {
        let method = method(scene, "T", &format!("seed{seed}"));
        method.body(scene).unwrap().validate(scene).unwrap();
        for arguments in [[1, 20, 300], [7, -5, 2], [-4, 11, 0]].map(|it| it.map(Datum::Int)) {
            let (mut expected, mut calls) = (Vec::new(), Vec::new());
            let library = &mut |_: &str, arguments: &[Datum]| call(&mut calls, arguments[0]);
            let outcome = Interpreter { scene, library }.run(method, &arguments);
            assert_eq!(outcome, program.run(arguments, &mut expected), "seed {seed}");
            assert_eq!(calls, expected, "seed {seed}");
            total_calls += calls.len();
        }
    }
    assert!(total_calls > 50_000, "{total_calls}");
}
