//! Programs: labelled elements of text and data.

use std::ops::Range;

use super::error::Span;
use super::labels::Labels;
use super::{Instruction, Label, Place, Position};

/// An instruction of a program, by its index in the whole text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstructionId(pub(crate) u32);

impl InstructionId {
    /// The index in [`Program::instructions`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an element lies. The elements of one section follow each other in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// `.text`: instructions.
    Text,
    /// `.data`.
    Data,
    /// `.section .rodata`: data that cannot be written.
    ReadOnlyData,
}

/// An item of a data element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// `.quad 5`.
    Quad(i64),
    /// `.quad label`.
    Address(Label),
    /// `.asciz "text"`: these bytes, and then a zero.
    Asciz(Box<[u8]>),
    /// `.balign 8`: zeros up to a multiple of this power of two.
    Align(u16),
}

/// A label, and the instructions or data up to the next label of its section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// Its name.
    pub label: Label,
    /// Whether it is text or data.
    pub section: Section,
    /// Its items among those of the section.
    pub(crate) items: Range<u32>,
    pub(crate) position: Option<Position>,
}

/// A valid X86lite program. It prints as assembly for `gcc`.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) file: Option<Box<str>>,
    pub(super) labels: Labels,
    pub(super) elements: Vec<Element>,
    pub(super) instructions: Vec<Instruction>,
    /// Indexed by `Section`; the text has none.
    pub(super) data: [Vec<Datum>; 3],
    /// Where the items of each section were parsed. Empty for a program that was built.
    pub(super) spans: [Vec<Span>; 3],
    /// The indices of each section's elements.
    pub(super) sections: [Vec<u32>; 3],
}

impl Program {
    /// The name of the file that it was parsed from.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The elements, in the order in which they were written.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// All instructions, in the order in which they fall through.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The instructions of an element; none if it is data.
    pub fn text(&self, element: &Element) -> &[Instruction] {
        match element.section {
            Section::Text => &self.instructions[element.range()],
            _ => &[],
        }
    }

    /// The data of an element; none if it is text.
    pub fn data(&self, element: &Element) -> &[Datum] {
        match element.section {
            Section::Text => &[],
            section => &self.data[section as usize][element.range()],
        }
    }

    /// The label with this name, if the program mentions it.
    pub fn label(&self, name: &str) -> Option<Label> {
        self.labels.find(name)
    }

    /// The name of a label.
    pub fn name(&self, label: Label) -> &str {
        &self.labels[label].name
    }

    /// The name of a label after that of the file, if there is one: `fac.s: fac`.
    pub fn qualified_name(&self, label: Label) -> String {
        let name = self.name(label);
        self.file().map_or_else(|| name.to_owned(), |file| format!("{file}: {name}"))
    }

    /// Whether other files can use the label.
    pub fn is_global(&self, label: Label) -> bool {
        self.labels[label].global
    }

    /// The element that has the label. An external function has none.
    pub fn element(&self, label: Label) -> Option<&Element> {
        self.labels[label].element.map(|index| &self.elements[index as usize])
    }

    /// The instruction at a label. There is none for data, for an external function, and for a
    /// label at the very end of the text.
    pub fn instruction_at(&self, label: Label) -> Option<InstructionId> {
        let element = self.element(label).filter(|element| element.section == Section::Text)?;
        let id = InstructionId(element.items.start);
        (id.index() < self.instructions.len()).then_some(id)
    }

    /// Where an instruction is.
    pub fn place(&self, id: InstructionId) -> Place {
        self.place_of_item(Section::Text, id.index(), None)
    }

    /// The labels of an instruction. It costs a binary search.
    pub fn labels_at(&self, id: InstructionId) -> impl Iterator<Item = Label> {
        let indices = &self.sections[Section::Text as usize];
        let element = |index: &u32| &self.elements[*index as usize];
        let first = indices.partition_point(|index| element(index).items.start < id.0);
        let here = indices[first..].iter().map(element);
        here.take_while(move |element| element.items.start == id.0).map(|element| element.label)
    }

    /// All labels, by index.
    pub(crate) fn labels(&self) -> impl Iterator<Item = Label> + use<> {
        self.labels.iter()
    }

    /// The labels that are used other than as the target of a jump or call, with repeats.
    pub(crate) fn taken_labels(&self) -> impl Iterator<Item = Label> {
        let text = self.instructions.iter().filter(|it| it.target().is_none());
        let data = self.data.iter().flatten().filter_map(|datum| match datum {
            Datum::Address(label) => Some(*label),
            _ => None,
        });
        text.flat_map(Instruction::operands).filter_map(|it| it.label()).chain(data)
    }

    /// The element that holds an item. It costs a binary search.
    pub(crate) fn element_of_item(&self, section: Section, item: usize) -> Option<&Element> {
        let indices = &self.sections[section as usize];
        let element = |index: &u32| &self.elements[*index as usize];
        let after = indices.partition_point(|index| element(index).range().start <= item);
        indices[..after].last().map(element)
    }

    pub(crate) fn place_of_item(
        &self,
        section: Section,
        item: usize,
        operand: Option<usize>,
    ) -> Place {
        let element = self.element_of_item(section, item);
        Place {
            file: self.file.clone(),
            position: self.spans[section as usize].get(item).map(|span| span.position(operand)),
            element: element.map(|element| self.name(element.label).into()),
            index: element.map(|element| item as u32 - element.items.start),
        }
    }

    pub(crate) fn place_of_element(&self, element: &Element) -> Place {
        let name = self.name(element.label).into();
        Place {
            file: self.file.clone(),
            position: element.position,
            element: Some(name),
            index: None,
        }
    }
}

impl Element {
    pub(crate) fn range(&self) -> Range<usize> {
        self.items.start as usize..self.items.end as usize
    }
}

impl std::ops::Index<InstructionId> for Program {
    type Output = Instruction;

    fn index(&self, id: InstructionId) -> &Instruction {
        &self.instructions[id.index()]
    }
}
