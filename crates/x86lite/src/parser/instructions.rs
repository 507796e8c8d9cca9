//! Instructions and their operands.

use super::scanner::{Parsed, quoted};
use super::{Parser, spelling};
use crate::syntax::{Span, is_name_character};
use crate::{Displacement, Instruction, Label, Memory, Opcode, Operand, Position, Register};

/// An operand as it is written, before its instruction says what it means.
#[derive(Clone, Copy)]
struct Written {
    operand: Operand,
    position: Position,
    has_star: bool,
    is_byte: bool,
}

/// A number or a label.
pub(super) enum Constant {
    Number(i64),
    Label(Label),
}

impl Parser<'_> {
    /// The rest of an instruction, after its mnemonic, which is in lower case.
    pub(super) fn instruction(&mut self, mnemonic: &str, start: Position) -> Parsed<()> {
        let (opcode, is_sized) = spelling::opcode(mnemonic).ok_or_else(|| {
            (start, spelling::unknown_instruction(mnemonic, self.follows_semicolon))
        })?;
        // A shift without a count shifts by one.
        let one = Written {
            operand: Operand::Number(1),
            position: start,
            has_star: false,
            is_byte: false,
        };
        let (mut written, mut count) = ([one; 2], 0);
        while !self.scanner.is_at_statement_end() && (count == 0 || self.scanner.eat(',')) {
            written[count.min(1)] = self.operand(opcode)?;
            count += 1;
        }
        self.expect_statement_end()?;
        if opcode.is_shift() && count == 1 {
            (written, count) = ([one, written[0]], 2);
        }
        if count != opcode.arity() {
            let arity = ["no operands", "one operand", "two operands"][opcode.arity()];
            return Err((start, format!("`{mnemonic}` takes {arity} in X86lite")));
        }
        let mut operands = written.map(|it| it.operand);
        for index in 0..count {
            let meaning = meaning(opcode, index, written[index]);
            operands[index] = meaning.map_err(|it| (written[index].position, it.to_owned()))?;
        }
        let sized = &operands[usize::from(opcode.is_shift())..count];
        if !is_sized && !sized.iter().any(|it| matches!(it, Operand::Register(_))) {
            return Err((start, format!("nothing gives `{mnemonic}` a size; write `{mnemonic}q`")));
        }
        let span = Span { start, operands: written.map(|it| it.position) };
        self.add_instruction(Instruction::new(opcode, &operands[..count]), span)
    }

    fn operand(&mut self, opcode: Opcode) -> Parsed<Written> {
        let position = self.scanner.position;
        let (has_star, mut is_byte) = (self.scanner.eat('*'), false);
        let operand = match self.scanner.peek() {
            Some('$') => {
                self.scanner.advance();
                match self.constant()? {
                    Constant::Number(number) => Operand::Number(number),
                    Constant::Label(label) => Operand::Address(label),
                }
            }
            Some('%') => {
                let register;
                (register, is_byte) = self.register()?;
                Operand::Register(register)
            }
            Some('[') => return Err((position, "X86lite is AT&T syntax: write `8(%rax)`".into())),
            _ => Operand::Memory(self.memory(opcode.has_target() && !has_star)?),
        };
        Ok(Written { operand, position, has_star, is_byte })
    }

    fn register(&mut self) -> Parsed<(Register, bool)> {
        let position = self.scanner.position;
        if !self.scanner.eat('%') {
            return self.scanner.expected("a register such as %rax");
        }
        spelling::register(self.scanner.word()).map_err(|message| (position, message))
    }

    fn memory(&mut self, is_target: bool) -> Parsed<Memory> {
        let start = self.scanner.position;
        let has_displacement = self.scanner.peek() != Some('(');
        let displacement = match has_displacement.then(|| self.constant()).transpose()? {
            None => Displacement::Number(0),
            Some(Constant::Label(label)) => Displacement::Label(label),
            Some(Constant::Number(number)) => Displacement::Number(
                (number.try_into())
                    .map_err(|_| (start, format!("the address {number} does not fit 32 bits")))?,
            ),
        };
        if self.scanner.eat('@') {
            let (Displacement::Label(label), true) =
                (displacement, is_target && self.scanner.word().eq_ignore_ascii_case("plt"))
            else {
                return Err((start, "X86lite has `@` only in a jump or call to `name@PLT`".into()));
            };
            self.builder.external(label);
            return Ok(Memory { displacement, base: None });
        }
        let base = self.scanner.eat('(').then(|| self.base(start)).transpose()?;
        Ok(Memory { displacement, base })
    }

    fn base(&mut self, start: Position) -> Parsed<Register> {
        let position = self.scanner.position;
        let base = (self.scanner.peek() != Some(',')).then(|| self.register()).transpose()?;
        match base {
            Some((_, true)) => Err((position, "an address needs a 64-bit register".into())),
            Some((base, _)) if self.scanner.eat(')') => Ok(base),
            _ if self.scanner.peek() == Some(',') => {
                Err((start, "an index register is outside X86lite; compute the address".into()))
            }
            _ => self.scanner.expected("`)`"),
        }
    }

    pub(super) fn constant(&mut self) -> Parsed<Constant> {
        let start = self.scanner.position;
        let constant = match self.scanner.peek() {
            Some('0'..='9') if let Some(label) = self.numeric_reference()? => {
                Constant::Label(label)
            }
            Some('0'..='9' | '-' | '+' | '\'') => Constant::Number(self.scanner.number()?),
            Some(first) if is_name_character(first) => Constant::Label(self.label()?),
            _ => return self.scanner.expected("an operand"),
        };
        match self.scanner.peek() {
            Some('+' | '-' | '*' | '<' | '>' | '|' | '&') => {
                Err((start, "arithmetic in an operand is outside X86lite".into()))
            }
            _ => Ok(constant),
        }
    }

    pub(super) fn label(&mut self) -> Parsed<Label> {
        match self.scanner.word() {
            "" => self.scanner.expected("a label"),
            name => Ok(self.builder.label(name)),
        }
    }

    /// `1b` or `1f`: the last or the next label `1:`.
    fn numeric_reference(&mut self) -> Parsed<Option<Label>> {
        let (position, mut ahead) = (self.scanner.position, self.scanner.clone());
        let word = ahead.word();
        let Some(Ok(number)) = word.strip_suffix(['b', 'f']).map(str::parse) else {
            return Ok(None);
        };
        self.scanner = ahead;
        let labels = self.numeric.entry(number).or_default();
        let label = match word.ends_with('f') {
            true => {
                Some(labels.next.get_or_insert_with(|| (self.builder.fresh_label(), position)).0)
            }
            false => labels.last,
        };
        let missing = || format!("there is no label `{number}:` before {}", quoted(word));
        label.map(Some).ok_or_else(|| (position, missing()))
    }
}

fn meaning(opcode: Opcode, index: usize, written: Written) -> Result<Operand, &'static str> {
    let takes_byte = index == 0 && (opcode.is_shift() || matches!(opcode, Opcode::Set(_)));
    match written.operand {
        _ if written.is_byte && !takes_byte => {
            Err("X86lite has byte registers only in `setCC`, and %cl as a shift count")
        }
        _ if written.has_star && !opcode.has_target() => Err("`*` belongs only in a jump or call"),
        operand if !opcode.has_target() => Ok(operand),
        operand if operand.is_immediate() => Err("the target of a jump or call has no `$`"),
        Operand::Memory(Memory { displacement, base: None }) if !written.has_star => {
            Ok(match displacement {
                Displacement::Label(label) => Operand::Address(label),
                Displacement::Number(number) => number.into(),
            })
        }
        operand => Ok(operand),
    }
}
