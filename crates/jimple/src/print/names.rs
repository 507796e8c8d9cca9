//! Names, types and signatures, quoted and escaped so that they parse back.

use flowthrough_core::ir::{
    ClassName, FieldSignature, MethodSignature, MethodType, Scene, Symbol, Type, TypeKind,
};

use super::{append, separated};
use crate::spelling::{NameKind, is_contextual_keyword, is_reserved};

/// Appends code units between quotes, in ASCII.
pub(super) fn write_quoted(out: &mut String, quote: char, units: impl Iterator<Item = u16>) {
    out.push(quote);
    for unit in units {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\'' | b'\\')) => out.extend(['\\', byte.into()]),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(b'\r') => out.push_str("\\r"),
            Ok(b'\t') => out.push_str("\\t"),
            Ok(0x0c) => out.push_str("\\f"),
            Ok(byte @ b' '..=b'~') => out.push(byte.into()),
            _ => write_escaped(out, unit),
        }
    }
    out.push(quote);
}

fn write_escaped(out: &mut String, unit: u16) {
    append(out, format_args!("\\u{unit:04x}"));
}

/// Whether a word can do without quotes, if its characters can.
#[inline]
fn is_ordinary(word: &[u8]) -> bool {
    !matches!(word, [] | [b'-', ..]) && !is_reserved(word)
}

/// Appends a name that has no parts.
#[inline]
fn write_word(out: &mut String, word: &str, kind: NameKind, needs_quotes: bool) {
    let bytes = word.as_bytes();
    let needs_quotes = needs_quotes || !is_ordinary(bytes);
    if !needs_quotes && bytes.iter().all(|&byte| kind.allows(byte)) {
        out.push_str(word);
    } else {
        write_unusual_word(out, word, kind, needs_quotes);
    }
}

#[cold]
fn write_unusual_word(out: &mut String, word: &str, kind: NameKind, needs_quotes: bool) {
    if needs_quotes || word.bytes().any(|byte| byte.is_ascii() && !kind.allows(byte)) {
        return write_quoted(out, '\'', word.encode_utf16());
    }
    for unit in word.encode_utf16() {
        match unit {
            ..0x80 => out.push(char::from(unit as u8)),
            _ => write_escaped(out, unit),
        }
    }
}

pub(super) fn write_local_name(out: &mut String, name: &str) {
    let looks_like_constant = matches!(name.as_bytes(), [b'0'..=b'9' | b'#', ..]);
    let needs_quotes = looks_like_constant || is_contextual_keyword(name.as_bytes());
    write_word(out, name, NameKind::Local, needs_quotes);
}

pub(super) fn write_member_name(out: &mut String, scene: &Scene, name: Symbol) {
    match name {
        Symbol::INIT | Symbol::CLINIT => out.push_str(&scene[name]),
        _ => write_word(out, &scene[name], NameKind::Member, false),
    }
}

pub(super) fn write_class_name(out: &mut String, scene: &Scene, name: ClassName) {
    let name = &scene[name];
    let needs_quotes = is_contextual_keyword(name.as_bytes());
    if !needs_quotes
        && name.bytes().all(|byte| NameKind::Class.allows(byte))
        && name.as_bytes().split(|&byte| byte == b'.').all(is_ordinary)
    {
        return out.push_str(name);
    }
    separated(out, ".", name.split('.'), |out, part| {
        write_word(out, part, NameKind::Member, needs_quotes);
    });
}

pub(super) fn write_type(out: &mut String, scene: &Scene, ty: Type) {
    match ty.base().kind() {
        TypeKind::Keyword(keyword) => out.push_str(keyword),
        TypeKind::Class(name) => write_class_name(out, scene, name),
        TypeKind::Array(_) => unreachable!("the base of a type is no array"),
    }
    (0..ty.dimensions()).for_each(|_| out.push_str("[]"));
}

/// Appends `result name(parameters)`.
pub(super) fn write_prototype(
    out: &mut String,
    scene: &Scene,
    ty: MethodType,
    separator: &str,
    write_name: impl FnOnce(&mut String),
) {
    let prototype = &scene[ty];
    write_type(out, scene, prototype.result);
    out.push(' ');
    write_name(out);
    out.push('(');
    separated(out, separator, &prototype.parameters, |out, &ty| write_type(out, scene, ty));
    out.push(')');
}

/// Appends `type name`.
pub(super) fn write_typed_name(out: &mut String, scene: &Scene, field: FieldSignature) {
    write_type(out, scene, field.ty);
    out.push(' ');
    write_member_name(out, scene, field.name);
}

pub(super) fn write_field(out: &mut String, scene: &Scene, field: FieldSignature) {
    out.push('<');
    write_class_name(out, scene, field.class);
    out.push_str(": ");
    write_typed_name(out, scene, field);
    out.push('>');
}

pub(super) fn write_method(out: &mut String, scene: &Scene, method: MethodSignature) {
    out.push('<');
    write_class_name(out, scene, method.class);
    out.push_str(": ");
    write_prototype(out, scene, method.ty, ",", |out| write_member_name(out, scene, method.name));
    out.push('>');
}
