//! Laying a program out in memory, and decoding its instructions once.

use super::memory::{DATA, EXTERNAL, Memory, READ_ONLY_DATA, TEXT};
use crate::{Datum, Displacement, Label, Opcode, Operand, Program, Register, Section};

/// How far apart instructions lie, and external functions.
pub(super) const STRIDE: u64 = 8;

/// A program reads a byte by reading the quad that starts there, also at the end of its data.
const PADDING: usize = 7;

/// Every operand is `register + offset`, or the quad at that address.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decoded {
    pub offset: i64,
    pub register: Register,
    pub is_memory: bool,
}

/// An instruction with one operand has it as both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operation {
    pub opcode: Opcode,
    pub source: Decoded,
    pub destination: Decoded,
}

#[derive(Debug)]
pub(super) struct Image {
    pub code: Vec<Operation>,
    /// By label.
    addresses: Vec<u64>,
    /// By their places in their block.
    pub externals: Vec<Label>,
}

impl Image {
    /// Decodes the text, and puts the data into memory.
    pub fn load(program: &Program, memory: &mut Memory) -> Self {
        let externals: Vec<_> =
            program.labels().filter(|&it| program.element(it).is_none()).collect();
        let mut addresses = vec![0; program.labels().count()];
        for (index, label) in externals.iter().enumerate() {
            addresses[label.index()] = EXTERNAL + STRIDE * index as u64;
        }
        for element in program.elements().iter().filter(|it| it.section == Section::Text) {
            addresses[element.label.index()] = TEXT + STRIDE * u64::from(element.items.start);
        }
        let mut image = Self { code: Vec::new(), addresses, externals };
        // The first round places the labels, which the second needs for `.quad label`.
        for _ in 0..2 {
            for (section, base) in [(Section::Data, DATA), (Section::ReadOnlyData, READ_ONLY_DATA)]
            {
                memory.set_block(base, image.lay_out(program, section, base));
            }
        }
        let operation = |instruction: &crate::Instruction| {
            let operands = instruction.operands();
            let [source, destination] = [operands.first(), operands.last()]
                .map(|operand| image.decode(operand.copied().unwrap_or(Operand::Number(0))));
            Operation { opcode: instruction.opcode(), source, destination }
        };
        image.code = program.instructions().iter().map(operation).collect();
        image
    }

    pub fn address(&self, label: Label) -> u64 {
        self.addresses[label.index()]
    }

    fn lay_out(&mut self, program: &Program, section: Section, base: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        for element in program.elements().iter().filter(|element| element.section == section) {
            self.addresses[element.label.index()] = base + bytes.len() as u64;
            for datum in program.data(element) {
                match datum {
                    Datum::Quad(number) => bytes.extend(number.to_le_bytes()),
                    Datum::Address(label) => bytes.extend(self.address(*label).to_le_bytes()),
                    Datum::Asciz(text) => bytes.extend(text.iter().chain(&[0])),
                    Datum::Align(to) => bytes.resize(bytes.len().next_multiple_of((*to).into()), 0),
                }
            }
        }
        bytes.extend([0; PADDING]);
        bytes
    }

    fn decode(&self, operand: Operand) -> Decoded {
        let (offset, register) = match operand {
            Operand::Number(number) => (number, None),
            Operand::Address(label) => (self.address(label) as i64, None),
            Operand::Register(register) => (0, Some(register)),
            Operand::Memory(memory) => match memory.displacement {
                Displacement::Number(number) => (number.into(), memory.base),
                Displacement::Label(label) => (self.address(label) as i64, memory.base),
            },
        };
        Decoded {
            offset,
            register: register.unwrap_or(Register::Rip),
            is_memory: operand.is_memory(),
        }
    }
}
