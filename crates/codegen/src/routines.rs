//! The routines and messages that compiled code needs. A program gets those that it uses, so it
//! links against the C library alone.

use flowthrough_x86lite::Condition::*;
use flowthrough_x86lite::Register::*;
use flowthrough_x86lite::{Builder, Label, Section};

/// Why a program stops.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stop {
    DivisionByZero,
    BadIndex,
    NotAnArray,
    NegativeLength,
    OutOfMemory,
}

impl Stop {
    pub(crate) const ALL: [Self; 5] = [
        Self::DivisionByZero,
        Self::BadIndex,
        Self::NotAnArray,
        Self::NegativeLength,
        Self::OutOfMemory,
    ];

    /// The label of the message, and its text.
    fn message(self) -> (&'static str, &'static str) {
        match self {
            Self::DivisionByZero => (".Ldivision_by_zero", "division by zero"),
            Self::BadIndex => (".Lbad_index", "the index is out of bounds"),
            Self::NotAnArray => (".Lnot_an_array", "a number is used as an array"),
            Self::NegativeLength => (".Lnegative_length", "the length of a new array is negative"),
            Self::OutOfMemory => (".Lout_of_memory", "there is no memory for the array"),
        }
    }
}

const DIVIDE: &str = "routine.divide";
const NEW_ARRAY: &str = "routine.new_array";

/// Which are in use.
#[derive(Default)]
pub(crate) struct Routines {
    divides: bool,
    allocates: bool,
    stops: [bool; Stop::ALL.len()],
}

impl Routines {
    /// Divides `%rdi` by `%rsi`, which is not zero. The quotient is in `%rax`, and the remainder in
    /// `%rdx`.
    pub(crate) fn divide(&mut self, code: &mut Builder) -> Label {
        self.divides = true;
        code.label(DIVIDE)
    }

    /// Makes `%rdi` zeros, with their number before them. It returns the address of the first, or 0
    /// if there is no memory.
    pub(crate) fn new_array(&mut self, code: &mut Builder) -> Label {
        self.allocates = true;
        code.label(NEW_ARRAY)
    }

    /// Emits code that reports the line in `%rdx`, and ends the process with status 1.
    pub(crate) fn stop(&mut self, stop: Stop, code: &mut Builder) {
        self.stops[stop as usize] = true;
        code.movq(2, Rdi).leaq((stop.message().0, Rip), Rsi).movq(0, Rax).callq("dprintf");
        code.movq(1, Rdi).callq("exit");
    }

    pub(crate) fn emit(self, code: &mut Builder) {
        if self.divides {
            divide(code);
        }
        if self.allocates {
            new_array(code);
        }
        for stop in Stop::ALL.into_iter().filter(|&stop| self.stops[stop as usize]) {
            let (label, text) = stop.message();
            code.element(Section::ReadOnlyData, label).asciz(format!("error: line %ld: {text}\n"));
        }
    }
}

/// Long division, with one step for each bit of the quotient. X86lite compares only signed numbers,
/// and the least has no opposite, so both operands are made negative.
fn divide(code: &mut Builder) {
    let [dividend, divisor, steps, signs, original] = [Rdi, Rsi, Rcx, R8, R9];
    code.text(DIVIDE).movq(dividend, original).movq(dividend, signs).xorq(divisor, signs);
    for operand in [dividend, divisor] {
        let is_negative = code.fresh_label();
        code.cmpq(0, operand).j(LessOrEqual, is_negative).negq(operand).text(is_negative);
    }

    // Doubles the divisor for as long as it fits into the dividend.
    let [grow, step, has_remainder, done] = [(); 4].map(|()| code.fresh_label());
    code.movq(0, Rax).movq(1, steps).leaq((1, dividend), Rdx).sarq(1, Rdx);
    code.text(grow).cmpq(Rdx, divisor).j(Less, step).addq(divisor, divisor).incq(steps).jmp(grow);

    code.text(step).movq(0, Rdx).cmpq(divisor, dividend).set(LessOrEqual, Rdx);
    code.addq(Rax, Rax).addq(Rdx, Rax);
    code.negq(Rdx).andq(divisor, Rdx).subq(Rdx, dividend);
    code.sarq(1, divisor).decq(steps).j(Greater, step);

    code.movq(dividend, Rdx).cmpq(0, original).j(Less, has_remainder).negq(Rdx);
    code.text(has_remainder).cmpq(0, signs).j(GreaterOrEqual, done).negq(Rax);
    code.text(done).retq();
}

fn new_array(code: &mut Builder) {
    let done = code.fresh_label();
    code.text(NEW_ARRAY).pushq(Rdi).incq(Rdi).movq(8, Rsi).callq("calloc").popq(Rdi);
    code.cmpq(0, Rax).j(Equal, done).movq(Rdi, (0, Rax)).addq(8, Rax);
    code.text(done).retq();
}
