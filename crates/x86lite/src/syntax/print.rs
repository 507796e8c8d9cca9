//! Programs as AT&T assembly, for the GNU assembler on Linux.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    Datum, Displacement, Instruction, Memory, Opcode, Operand, Program, Register, Section,
};

impl Program {
    /// An instruction as assembly, with the names of this program's labels.
    pub fn display<'a>(&'a self, instruction: &'a Instruction) -> impl Display + 'a {
        fmt::from_fn(move |out| self.write_instruction(out, instruction))
    }

    fn write_instruction(&self, out: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
        let opcode = instruction.opcode();
        out.write_str(opcode.mnemonic())?;
        if let Some(label) = instruction.target() {
            let suffix = if self.element(label).is_some() { "" } else { "@PLT" };
            return write!(out, " {}{suffix}", self.name(label));
        }
        for (index, &operand) in instruction.operands().iter().enumerate() {
            out.write_str(if index == 0 { " " } else { ", " })?;
            if opcode.has_target() {
                out.write_char('*')?;
            }
            let is_byte = index == 0 && (opcode.is_shift() || matches!(opcode, Opcode::Set(_)));
            match operand {
                Operand::Number(number) => write!(out, "${number}")?,
                Operand::Address(label) => write!(out, "${}", self.name(label))?,
                Operand::Register(register) => write_register(out, register, is_byte)?,
                Operand::Memory(memory) => self.write_memory(out, memory)?,
            }
        }
        Ok(())
    }

    fn write_memory(&self, out: &mut Formatter<'_>, memory: Memory) -> fmt::Result {
        match memory.displacement {
            Displacement::Number(0) if memory.base.is_some() => {}
            Displacement::Number(number) => write!(out, "{number}")?,
            Displacement::Label(label) => out.write_str(self.name(label))?,
        }
        memory.base.map_or(Ok(()), |base| write!(out, "({base})"))
    }

    fn write_datum(&self, out: &mut Formatter<'_>, datum: &Datum) -> fmt::Result {
        match datum {
            Datum::Quad(number) => writeln!(out, "\t.quad {number}"),
            Datum::Address(label) => {
                let name = self.name(*label);
                if self.element(*label).is_none() {
                    writeln!(out, "\t.extern {name}")?;
                }
                writeln!(out, "\t.quad {name}")
            }
            Datum::Asciz(bytes) => {
                out.write_str("\t.asciz \"")?;
                bytes.iter().try_for_each(|&byte| write_escaped(out, byte))?;
                out.write_str("\"\n")
            }
            Datum::Align(bytes) => writeln!(out, "\t.balign {bytes}"),
        }
    }
}

fn write_register(out: &mut Formatter<'_>, register: Register, is_byte: bool) -> fmt::Result {
    out.write_char('%')?;
    out.write_str(register.byte_name().filter(|_| is_byte).unwrap_or(register.name()))
}

/// Octal escapes, because a hexadecimal one takes in every digit that follows it.
fn write_escaped(out: &mut Formatter<'_>, byte: u8) -> fmt::Result {
    match byte {
        b'"' | b'\\' => write!(out, "\\{}", byte as char),
        b'\n' => out.write_str("\\n"),
        b'\t' => out.write_str("\\t"),
        b' '..=b'~' => out.write_char(byte as char),
        _ => write!(out, "\\{byte:03o}"),
    }
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut section = None;
        for element in self.elements() {
            if section.replace(element.section) != Some(element.section) {
                out.write_str(match element.section {
                    Section::Text => "\t.text\n",
                    Section::Data => "\t.data\n",
                    Section::ReadOnlyData => "\t.section .rodata\n",
                })?;
            }
            let name = self.name(element.label);
            if self.is_global(element.label) {
                writeln!(out, "\t.globl {name}")?;
            }
            writeln!(out, "{name}:")?;
            for instruction in self.text(element) {
                out.write_char('\t')?;
                self.write_instruction(out, instruction)?;
                out.write_char('\n')?;
            }
            self.data(element).iter().try_for_each(|datum| self.write_datum(out, datum))?;
        }
        // Without this the linker warns, and makes the stack executable.
        out.write_str("\t.section .note.GNU-stack,\"\",@progbits\n")
    }
}
