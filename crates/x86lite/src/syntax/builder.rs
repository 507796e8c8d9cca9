//! Making programs in code.

use super::validate::validate;
use super::{
    Condition, Datum, Element, Errors, Instruction, InstructionId, Label, Opcode, Operand,
    Position, Program, Register, Section, Span,
};

/// A [`Label`], or its name.
pub trait IntoLabel {
    /// The label, in this builder.
    fn into_label(self, builder: &mut Builder) -> Label;
}

impl IntoLabel for Label {
    fn into_label(self, _: &mut Builder) -> Label {
        self
    }
}

impl IntoLabel for &str {
    fn into_label(self, builder: &mut Builder) -> Label {
        builder.label(self)
    }
}

/// A short way to write an [`Operand`].
///
/// | Rust | Assembly |
/// |---|---|
/// | `5` | `$5` |
/// | `Rax` | `%rax` |
/// | `(0, Rax)`, `(-8, Rbp)` | `(%rax)`, `-8(%rbp)` |
/// | `"name"`, or a `Label` | `$name`; in a jump or call, `name` |
/// | `("name", Rip)` | `name(%rip)` |
pub trait IntoOperand {
    /// The operand, with its label in this builder.
    fn into_operand(self, builder: &mut Builder) -> Operand;
}

impl<T: Into<Operand>> IntoOperand for T {
    fn into_operand(self, _: &mut Builder) -> Operand {
        self.into()
    }
}

impl IntoOperand for &str {
    fn into_operand(self, builder: &mut Builder) -> Operand {
        builder.label(self).into()
    }
}

impl IntoOperand for (&str, Register) {
    fn into_operand(self, builder: &mut Builder) -> Operand {
        (builder.label(self.0), self.1).into()
    }
}

/// Makes a [`Program`]. An instruction joins the last text element, and a datum the last data
/// element. Nothing is checked before [`finish`](Self::finish).
#[derive(Clone, Debug)]
pub struct Builder {
    program: Program,
    data_section: Section,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// Starts an empty program.
    pub fn new() -> Self {
        let program = Program {
            file: None,
            labels: Default::default(),
            elements: Vec::new(),
            instructions: Vec::new(),
            data: Default::default(),
            spans: Default::default(),
            sections: Default::default(),
        };
        Self { program, data_section: Section::Data }
    }

    /// The label with this name. A name has letters, digits, `_`, `.` and `$`, and does not start
    /// with a digit or `$`. One that starts with `.L` stays out of the object file.
    pub fn label(&mut self, name: &str) -> Label {
        self.program.labels.intern(name)
    }

    /// A local label that differs from every other.
    pub fn fresh_label(&mut self) -> Label {
        self.program.labels.fresh()
    }

    /// Lets other files use a label.
    pub fn global(&mut self, label: impl IntoLabel) -> &mut Self {
        let label = label.into_label(self);
        self.program.labels[label].global = true;
        self
    }

    /// Says that a label that the program does not define is an external function. The target of
    /// a `callq` is taken for one anyway.
    pub fn external(&mut self, label: impl IntoLabel) -> &mut Self {
        let label = label.into_label(self);
        self.program.labels[label].external = true;
        self
    }

    /// Starts an element.
    pub fn element(&mut self, section: Section, label: impl IntoLabel) -> &mut Self {
        let label = label.into_label(self);
        let program = &mut self.program;
        let start = match section {
            Section::Text => program.instructions.len(),
            _ => {
                self.data_section = section;
                program.data[section as usize].len()
            }
        } as u32;
        let index = program.elements.len() as u32;
        program.labels[label].element.get_or_insert(index);
        program.sections[section as usize].push(index);
        program.elements.push(Element { label, section, items: start..start, position: None });
        self
    }

    /// Starts a text element, into which the one before it falls through.
    pub fn text(&mut self, label: impl IntoLabel) -> &mut Self {
        self.element(Section::Text, label)
    }

    /// Starts a global text element.
    pub fn function(&mut self, label: impl IntoLabel) -> &mut Self {
        let label = label.into_label(self);
        self.global(label).text(label)
    }

    /// Starts a data element.
    pub fn data(&mut self, label: impl IntoLabel) -> &mut Self {
        self.element(Section::Data, label)
    }

    /// Adds an instruction.
    pub fn instruction(&mut self, instruction: Instruction) -> &mut Self {
        self.program.instructions.push(instruction);
        self.grow(Section::Text)
    }

    /// Adds a datum.
    pub fn datum(&mut self, datum: Datum) -> &mut Self {
        self.program.data[self.data_section as usize].push(datum);
        self.grow(self.data_section)
    }

    fn grow(&mut self, section: Section) -> &mut Self {
        if let Some(&last) = self.program.sections[section as usize].last() {
            self.program.elements[last as usize].items.end += 1;
        }
        self
    }

    /// Adds `.quad number`.
    pub fn quad(&mut self, number: i64) -> &mut Self {
        self.datum(Datum::Quad(number))
    }

    /// Adds `.quad label`.
    pub fn address(&mut self, label: impl IntoLabel) -> &mut Self {
        let label = label.into_label(self);
        self.datum(Datum::Address(label))
    }

    /// Adds `.asciz "text"`.
    pub fn asciz(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.datum(Datum::Asciz(text.as_ref().into()))
    }

    /// Adds `jCC target`.
    pub fn j(&mut self, condition: Condition, target: impl IntoLabel) -> &mut Self {
        let target = target.into_label(self);
        self.unary(Opcode::J(condition), target)
    }

    /// Adds `setCC destination`, which writes only the lowest byte.
    pub fn set(&mut self, condition: Condition, destination: impl IntoOperand) -> &mut Self {
        self.unary(Opcode::Set(condition), destination)
    }

    /// Adds `retq`.
    pub fn retq(&mut self) -> &mut Self {
        self.instruction(Instruction::new(Opcode::Retq, &[]))
    }

    /// Adds an instruction with one operand, and panics if the opcode takes another number.
    pub fn unary(&mut self, opcode: Opcode, operand: impl IntoOperand) -> &mut Self {
        let operand = operand.into_operand(self);
        self.instruction(Instruction::new(opcode, &[operand]))
    }

    /// Adds an instruction with two operands, and panics if the opcode takes another number.
    pub fn binary(
        &mut self,
        opcode: Opcode,
        source: impl IntoOperand,
        destination: impl IntoOperand,
    ) -> &mut Self {
        let operands = [source.into_operand(self), destination.into_operand(self)];
        self.instruction(Instruction::new(opcode, &operands))
    }

    /// The program, or all that is wrong with it.
    pub fn finish(mut self) -> Result<Program, Errors> {
        self.program.labels.name_fresh_labels();
        let errors = validate(&mut self.program);
        if errors.is_empty() { Ok(self.program) } else { Err(Errors(errors)) }
    }
}

impl Program {
    /// A copy in which each instruction is replaced by those that `rewrite` adds for it. They keep
    /// its position.
    pub(crate) fn with_text(
        &self,
        mut rewrite: impl FnMut(&mut Builder, InstructionId),
    ) -> Result<Self, Errors> {
        const TEXT: usize = Section::Text as usize;
        let mut builder = Builder { program: self.clone(), data_section: Section::Data };
        builder.program.instructions.clear();
        builder.program.spans[TEXT].clear();
        builder.program.sections[TEXT].clear();
        for &index in &self.sections[TEXT] {
            let start = builder.program.instructions.len() as u32;
            builder.program.elements[index as usize].items = start..start;
            builder.program.sections[TEXT].push(index);
            for id in self.elements[index as usize].items.clone().map(InstructionId) {
                rewrite(&mut builder, id);
                let Program { instructions, spans, .. } = &mut builder.program;
                let span = self.spans[TEXT].get(id.index());
                span.inspect(|&&span| spans[TEXT].resize(instructions.len(), span));
            }
        }
        builder.finish()
    }
}

/// What the parser needs: the same steps, with their positions.
impl Builder {
    pub(crate) fn for_file(file: Option<&str>) -> Self {
        let mut builder = Self::new();
        builder.program.file = file.map(Box::from);
        builder
    }

    pub(crate) fn has_element(&self, section: Section) -> bool {
        !self.program.sections[section as usize].is_empty()
    }

    /// Makes a fresh label a global one with this name, unless the name is in use.
    pub(crate) fn name_if_free(&mut self, label: Label, name: &str) {
        let labels = &mut self.program.labels;
        match labels.find(name) {
            None => {
                labels.set_name(label, name.into());
                labels[label].global = true;
            }
            // Only `.globl` or a call has named it, so the element takes that label instead.
            Some(named) if labels[named].element.is_none() => {
                let index = labels[label].element.take();
                (labels[named].element, labels[named].global) = (index, true);
                index.inspect(|&index| self.program.elements[index as usize].label = named);
            }
            Some(_) => {}
        }
    }

    pub(crate) fn element_at(&mut self, section: Section, label: Label, position: Position) {
        let index = self.program.elements.len();
        self.element(section, label).program.elements[index].position = Some(position);
    }

    pub(crate) fn instruction_at(&mut self, instruction: Instruction, span: Span) {
        self.instruction(instruction).program.spans[Section::Text as usize].push(span);
    }

    pub(crate) fn datum_at(&mut self, section: Section, datum: Datum, start: Position) {
        self.data_section = section;
        self.datum(datum).program.spans[section as usize]
            .push(Span { start, operands: [start; 2] });
    }
}

macro_rules! mnemonics {
    ($shape:ident $operands:tt: $($name:ident $opcode:ident),*) => {
        $(mnemonics!($name $opcode $shape $operands);)*
    };
    ($name:ident $opcode:ident $shape:ident ($($operand:ident),*)) => {
        #[doc = concat!("Adds `", stringify!($name), "`.")]
        pub fn $name(&mut self, $($operand: impl IntoOperand),*) -> &mut Self {
            self.$shape(Opcode::$opcode, $($operand),*)
        }
    };
}

impl Builder {
    mnemonics!(binary(source, destination):
        movq Movq, leaq Leaq, addq Addq, subq Subq, imulq Imulq, xorq Xorq, orq Orq, andq Andq);
    mnemonics!(binary(count, destination): shlq Shlq, sarq Sarq, shrq Shrq);
    mnemonics!(binary(right, left): cmpq Cmpq);
    mnemonics!(unary(operand): pushq Pushq, popq Popq, incq Incq, decq Decq, negq Negq, notq Notq);
    mnemonics!(unary(target): jmp Jmp, callq Callq);
}
