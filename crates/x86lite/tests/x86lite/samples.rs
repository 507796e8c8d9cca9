//! The programs in `tests/programs`, and seeded random ones.

use flowthrough_x86lite::Register::{self, *};
use flowthrough_x86lite::*;

/// Each program's name, and what `program` returns. The first four are the course's table.
pub const SAMPLES: [(&str, i64); 7] = [
    ("factorial-loop", 720),
    ("factorial-recursive", 720),
    ("relative", 99),
    ("absolute", 99),
    ("spellings", 42),
    ("tables", 1136),
    ("c-library", 221),
];

pub fn path(name: &str) -> String {
    format!("{}/tests/programs/{name}.s", env!("CARGO_MANIFEST_DIR"))
}

pub fn sample(name: &str) -> Program {
    read_file(path(name)).unwrap()
}

/// What `program` returns and prints.
pub fn simulate(program: &Program) -> (i64, String) {
    let mut output = Vec::new();
    let result = Simulator::new(program).output(&mut output).call("program", &[]).unwrap();
    (result, String::from_utf8(output).unwrap())
}

/// The SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    fn quad(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.quad() % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> i64 {
        let any = self.quad() as i64;
        self.pick(&[0, 0, 1, -1, 2, 64, i64::MIN, i64::MAX, 1 << 62, any, any, any >> 40])
    }
}

/// The registers that hold numbers. `%r15` points at `cells`, and `%r14` is an offset into them.
pub const FREE: [Register; 13] = [Rax, Rbx, Rcx, Rdx, Rsi, Rdi, Rbp, R8, R9, R10, R11, R12, R13];

/// The number of quads at the label `cells`.
pub const CELLS: usize = 4;

/// Functions `case0`, `case1`, ..., each of which sets all registers and cells, and then runs a few
/// random instructions. With `is_absolute` some addresses are absolute.
pub fn random_cases(seed: u64, count: usize, is_absolute: bool) -> Program {
    let (random, code) = (Random(seed), Builder::new());
    let mut generator = Generator { random, code, is_absolute, pushed: 0, has_flags: false };
    generator.code.global("cells").data("cells");
    (0..CELLS).for_each(|_| _ = generator.code.quad(0));
    (0..count).for_each(|index| generator.case(index));
    generator.code.finish().unwrap()
}

/// The free registers and the cells, and the flags, after a case.
pub fn outcome(simulator: &mut Simulator<'_>, case: usize) -> (Vec<i64>, [Option<bool>; 3]) {
    simulator.call(&format!("case{case}"), &[]).unwrap();
    let (machine, cells) = (simulator.machine(), simulator.address("cells").unwrap());
    let cells = (0..CELLS as i64).map(|index| machine.quad(cells + 8 * index).unwrap());
    let quads = FREE.iter().map(|&it| machine.register(it)).chain(cells);
    (quads.collect(), Flag::ALL.map(|flag| machine.flag(flag)))
}

struct Generator {
    random: Random,
    code: Builder,
    is_absolute: bool,
    pushed: usize,
    /// All flags are sure to be defined.
    has_flags: bool,
}

impl Generator {
    fn case(&mut self, index: usize) {
        let Self { random, code, .. } = self;
        code.function(&*format!("case{index}")).leaq(("cells", Rip), R15);
        code.movq(random.below(24) as i64, R14);
        for cell in 0..CELLS as i32 {
            code.movq(random.number(), Rax).movq(Rax, (8 * cell, R15));
        }
        FREE.iter().for_each(|&register| _ = code.movq(random.number(), register));
        code.pushq(Rsi).pushq(Rdi).cmpq(Rax, Rbx);
        (self.pushed, self.has_flags) = (2, true);
        let opcodes: Vec<_> =
            Opcode::all().filter(|it| !matches!(it, Opcode::Retq | Opcode::Callq)).collect();
        for _ in 0..=self.random.below(12) {
            let opcode = self.random.pick(&opcodes);
            self.instruction(opcode);
        }
        self.code.leaq((8 * self.pushed as i32, Rsp), Rsp).retq();
    }

    fn memory(&mut self) -> Operand {
        let (cells, offset) = (self.code.label("cells"), self.random.below(24) as i32);
        match self.random.below(if self.is_absolute { 7 } else { 3 }) {
            0 => (offset, R15).into(),
            1 => (offset % 8, Rsp).into(),
            2 => (cells, Rip).into(),
            3 => Memory { displacement: Displacement::Label(cells), base: None }.into(),
            _ => (cells, R14).into(),
        }
    }

    fn register(&mut self) -> Operand {
        self.random.pick(&FREE).into()
    }

    fn destination(&mut self) -> Operand {
        if self.random.below(3) == 0 { self.memory() } else { self.register() }
    }

    fn source(&mut self, destination: Operand) -> Operand {
        match self.random.below(5) {
            0 => (self.random.number() as i32).into(),
            1 if !destination.is_memory() => self.memory(),
            2 if !destination.is_memory() && self.random.below(3) == 0 => destination,
            _ => self.register(),
        }
    }

    fn instruction(&mut self, opcode: Opcode) {
        use Opcode::*;
        let (destination, register) = (self.destination(), self.register());
        let operands = match opcode {
            J(_) | Set(_) if !self.has_flags => return self.instruction(Cmpq),
            J(_) | Jmp => return self.skip(opcode),
            Popq if self.pushed <= 3 => return self.instruction(Pushq),
            Pushq => vec![self.source(register)],
            Leaq => vec![(self.random.number() as i32, self.random.pick(&FREE)).into(), register],
            Imulq => vec![self.source(register), register],
            Shlq | Sarq | Shrq => {
                let count = self.random.pick(&[0, 1, 1, 1, 2, 31, 63, 64, 65, 255]);
                vec![self.random.pick(&[Operand::Number(count), Rcx.into()]), destination]
            }
            _ if opcode.arity() == 1 => vec![destination],
            _ => vec![self.source(destination), destination],
        };
        self.code.instruction(Instruction::new(opcode, &operands));
        match opcode {
            Pushq => self.pushed += 1,
            Popq => self.pushed -= 1,
            Shlq | Sarq | Shrq => {
                self.has_flags &= matches!(operands[0], Operand::Number(0 | 1 | 64 | 65))
            }
            Imulq => self.has_flags = false,
            Movq | Leaq | Notq | Set(_) => {}
            _ => self.has_flags = true,
        }
    }

    fn skip(&mut self, jump: Opcode) {
        let (label, had_flags) = (self.code.fresh_label(), self.has_flags);
        self.code.unary(jump, label);
        let skipped = self.random.pick(&[Opcode::Movq, Opcode::Addq, Opcode::Notq]);
        self.instruction(skipped);
        self.code.text(label);
        self.has_flags = had_flags;
    }
}
