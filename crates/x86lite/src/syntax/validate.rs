//! The rules that make a program one that `gcc` assembles and links.

use super::{
    Datum, Displacement, Error, Errors, Instruction, Label, Memory, Opcode, Operand, Place,
    Program, Register, Section,
};

/// The C functions that the simulator knows. A `jmp` to one is a tail call, and not a misspelling.
pub(crate) const C_FUNCTIONS: [&str; 16] = [
    "abort", "atol", "calloc", "dprintf", "exit", "free", "labs", "malloc", "memcpy", "memset",
    "printf", "putchar", "puts", "strcmp", "strlen", "write",
];

/// Symbols of the assembler itself.
const RESERVED: [&str; 8] =
    [".", ".text", ".data", ".bss", ".rodata", "_GLOBAL_OFFSET_TABLE_", ".startof.", ".sizeof."];

/// Symbols that the linker or C's start-up code define or call.
const RESERVED_GLOBALS: [&str; 14] = [
    "_start",
    "_init",
    "_fini",
    "_end",
    "_edata",
    "_DYNAMIC",
    "_IO_stdin_used",
    "__bss_start",
    "__data_start",
    "__dso_handle",
    "__TMC_END__",
    "__libc_start_main",
    "__cxa_finalize",
    "__gmon_start__",
];

/// Finds the errors, and marks the labels that are external.
pub(super) fn validate(program: &mut Program) -> Vec<Error> {
    mark_external_labels(program);
    let program = &*program;
    let elements = program.elements.iter().enumerate().filter_map(|(index, element)| {
        let message = check_element(program, index).err()?;
        Some(Error { place: program.place_of_element(element), message })
    });
    let text = program.instructions.iter().enumerate().filter_map(|(index, instruction)| {
        let checked = check_operands(instruction).and_then(|()| check_labels(program, instruction));
        let (operand, message) = checked.err()?;
        Some(Error { place: program.place_of_item(Section::Text, index, Some(operand)), message })
    });
    let data = [Section::Data, Section::ReadOnlyData].into_iter().flat_map(|section| {
        program.data[section as usize].iter().enumerate().filter_map(move |(index, datum)| {
            let message = check_datum(program, section, datum).err()?;
            Some(Error { place: program.place_of_item(section, index, None), message })
        })
    });
    unlabelled(program).chain(elements).chain(text).chain(data).take(Errors::LIMIT).collect()
}

fn mark_external_labels(program: &mut Program) {
    for instruction in &program.instructions {
        if let (Opcode::Callq, Some(label)) = (instruction.opcode(), instruction.target()) {
            program.labels[label].external = true;
        }
    }
    for label in program.labels.iter() {
        let entry = &mut program.labels[label];
        entry.external = entry.element.is_none()
            && !entry.name.starts_with(".L")
            && (entry.external || entry.global);
    }
}

fn unlabelled(program: &Program) -> impl Iterator<Item = Error> {
    let sizes = [
        (Section::Text, program.instructions.len(), "an instruction comes before any text label"),
        (Section::Data, program.data[Section::Data as usize].len(), "data comes before any label"),
    ];
    let is_unlabelled = |section, size| size > 0 && program.element_of_item(section, 0).is_none();
    (sizes.into_iter().filter(move |&(section, size, _)| is_unlabelled(section, size)))
        .map(|(.., message)| Error { place: Place::default(), message: message.into() })
}

fn check_element(program: &Program, index: usize) -> Result<(), String> {
    let label = program.elements[index].label;
    let name = program.name(label);
    check_name(name)?;
    if program.is_global(label) && RESERVED_GLOBALS.contains(&name) {
        return Err(format!("`{name}` cannot be global: gcc's start-up code has that name"));
    }
    match program.labels[label].element.map(|first| first as usize) {
        Some(first) if first != index => Err(match program.elements[first].position {
            Some(position) => format!("`{name}` is already defined on line {}", position.line),
            None => format!("`{name}` is already defined"),
        }),
        _ => Ok(()),
    }
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$')
}

/// The assembler takes other names in quotes, but not in every operand, so they are refused.
fn check_name(name: &str) -> Result<(), String> {
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit() && first != '$');
    if !starts_well || !name.chars().all(is_name_character) {
        return Err(format!(
            "{name:?} cannot be a label: use letters, digits, `_`, `.` and `$`, and do not start \
             with a digit or `$`"
        ));
    }
    if RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        return Err(format!("`{name}` cannot be a label: the assembler keeps that name"));
    }
    Ok(())
}

/// The index of an operand, and what is wrong with it.
type Fault = (usize, String);

fn check_operands(instruction: &Instruction) -> Result<(), Fault> {
    use Opcode::*;
    let (opcode, operands) = (instruction.opcode(), instruction.operands());
    for (index, &operand) in operands.iter().enumerate() {
        check_rip(operand).map_err(|message| (index, message.into()))?;
    }
    let last = operands.len().saturating_sub(1);
    let fail = |index, rest: &str| Err((index, format!("`{}` {rest}", opcode.mnemonic())));
    match (opcode, operands) {
        (J(_), [Operand::Address(_)]) => Ok(()),
        (J(_), _) => fail(0, "can only go to a label"),
        (Jmp | Callq, [Operand::Number(_)]) => fail(0, "needs a label, not a number"),
        (Jmp | Callq, _) => Ok(()),
        (Cmpq, [_, left]) if left.is_immediate() => {
            fail(1, "cannot take an immediate as its second operand; put it first")
        }
        (_, [.., destination]) if opcode != Pushq && destination.is_immediate() => {
            fail(last, "cannot write to an immediate")
        }
        (Shlq | Sarq | Shrq, [count, _]) => match count {
            Operand::Number(0..=255) | Operand::Register(Register::Rcx) => Ok(()),
            _ => fail(0, "needs a shift count that is %cl or a number from 0 to 255"),
        },
        (Leaq, [source, _]) if !source.is_memory() => fail(0, "needs a memory operand first"),
        (Leaq | Imulq, [_, Operand::Memory(_)]) => fail(1, "can only write to a register"),
        (_, [Operand::Memory(_), Operand::Memory(_)]) => {
            fail(1, "cannot have two memory operands; go through a register")
        }
        (Movq, [_, Operand::Register(_)]) => Ok(()),
        (_, [Operand::Number(number), ..]) if i32::try_from(*number).is_err() => fail(
            0,
            &format!("cannot take {number}, which does not fit 32 bits; move it to a register"),
        ),
        _ => Ok(()),
    }
}

fn check_rip(operand: Operand) -> Result<(), &'static str> {
    match operand {
        Operand::Register(Register::Rip) => Err("%rip can only be used as in `label(%rip)`"),
        Operand::Memory(Memory {
            displacement: Displacement::Number(_),
            base: Some(Register::Rip),
        }) => Err("%rip needs a label before it: X86lite does not say how long instructions are"),
        _ => Ok(()),
    }
}

fn check_labels(program: &Program, instruction: &Instruction) -> Result<(), Fault> {
    for (index, operand) in instruction.operands().iter().enumerate() {
        let Some(label) = operand.label() else { continue };
        let name = program.name(label);
        let is_target = instruction.target().is_some();
        let checked = match program.element(label) {
            Some(element) if is_target && element.section != Section::Text => {
                Err(format!("`{name}` is data, which cannot be run"))
            }
            Some(_) => Ok(()),
            None if instruction.opcode() == Opcode::Jmp && is_target => {
                check_external(program, label, C_FUNCTIONS.contains(&name))
            }
            None if is_target => check_external(program, label, false),
            None if program.labels[label].external => Err(format!(
                "`{name}` is external, so it can only be called, jumped to, or put in a `.quad`"
            )),
            None => Err(format!("the label `{}` is not defined", name.escape_debug())),
        };
        checked.map_err(|message| (index, message))?;
    }
    Ok(())
}

fn check_external(program: &Program, label: Label, is_known: bool) -> Result<(), String> {
    let name = program.name(label);
    check_name(name)?;
    if is_known || program.labels[label].external {
        Ok(())
    } else if name.starts_with(".L") {
        Err(format!("the label `{name}` is not defined"))
    } else {
        Err(format!("the label `{name}` is not defined, nor declared by `.extern {name}`"))
    }
}

fn check_datum(program: &Program, section: Section, datum: &Datum) -> Result<(), String> {
    match *datum {
        Datum::Address(_) if section == Section::ReadOnlyData => {
            Err("an address is filled in at load time, so it belongs in `.data`".into())
        }
        Datum::Address(label) if program.element(label).is_none() => {
            check_external(program, label, C_FUNCTIONS.contains(&program.name(label)))
        }
        Datum::Align(bytes) if !bytes.is_power_of_two() || bytes > 4096 => {
            Err("an alignment must be a power of two, and at most 4096".into())
        }
        _ => Ok(()),
    }
}
