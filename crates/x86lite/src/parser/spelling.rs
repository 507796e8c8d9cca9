//! The ways to spell mnemonics and registers, and what to say of those that X86lite lacks.

use super::scanner::quoted;
use crate::{Condition, Opcode, Register};

/// The opcode, and whether its spelling fixes the size of its operands.
pub(super) fn opcode(word: &str) -> Option<(Opcode, bool)> {
    use Opcode::*;
    if let Some(condition) = word.strip_prefix('j').and_then(condition) {
        return Some((J(condition), true));
    }
    if let Some(condition) = word.strip_prefix("set").and_then(condition) {
        return Some((Set(condition), true));
    }
    let stem = word.strip_suffix('q');
    let opcode = match stem.unwrap_or(word) {
        "mov" | "movabs" => Movq,
        "push" => Pushq,
        "pop" => Popq,
        "lea" => Leaq,
        "inc" => Incq,
        "dec" => Decq,
        "neg" => Negq,
        "not" => Notq,
        "add" => Addq,
        "sub" => Subq,
        "imul" => Imulq,
        "xor" => Xorq,
        "or" => Orq,
        "and" => Andq,
        "shl" | "sal" => Shlq,
        "sar" => Sarq,
        "shr" => Shrq,
        "jmp" => Jmp,
        "cmp" => Cmpq,
        "call" => Callq,
        "ret" => Retq,
        _ => return None,
    };
    Some((opcode, stem.is_some() || matches!(opcode, Pushq | Popq | Jmp | Callq | Retq)))
}

fn condition(suffix: &str) -> Option<Condition> {
    Some(match suffix {
        "e" | "z" => Condition::Equal,
        "ne" | "nz" => Condition::NotEqual,
        "g" | "nle" => Condition::Greater,
        "ge" | "nl" => Condition::GreaterOrEqual,
        "l" | "nge" => Condition::Less,
        "le" | "ng" => Condition::LessOrEqual,
        _ => return None,
    })
}

pub(super) fn unknown_instruction(word: &str, follows_semicolon: bool) -> String {
    let narrow = word.strip_suffix(['b', 'w', 'l']).and_then(opcode);
    let hint = match word {
        _ if follows_semicolon => "; note that `;` ends a statement, and `#` starts a comment",
        _ if word.starts_with("div") || word.starts_with("idiv") || word == "cqto" => {
            ", which has no division"
        }
        _ if narrow.is_some() || word.starts_with("movz") || word.starts_with("movs") => {
            ", whose only data type is the quad"
        }
        _ if word.starts_with('j') || word.starts_with("set") => {
            ", whose conditions are e, ne, g, ge, l and le"
        }
        "leave" | "leaveq" => "; write `movq %rbp, %rsp` and `popq %rbp`",
        "test" | "testq" => "; use `cmpq` or `andq`",
        "syscall" | "int" => "; call a C function such as `write` or `exit`",
        _ => "",
    };
    format!("{} is not an instruction of X86lite{hint}", quoted(word))
}

/// The register, and whether the name is that of its lowest byte.
pub(super) fn register(name: &str) -> Result<(Register, bool), String> {
    let is = |other: &str| other.eq_ignore_ascii_case(name);
    let all = || Register::ALL.into_iter().chain([Register::Rip]);
    let quad = all().find(|it| is(it.name())).map(|it| (it, false));
    let byte = || all().find(|it| it.byte_name().is_some_and(is)).map(|it| (it, true));
    quad.or_else(byte).ok_or_else(|| {
        let name = quoted(&format!("%{name}"));
        format!("{name} is not a register of X86lite, which has the 64-bit ones such as %rax")
    })
}
