//! Names and descriptors (JVMS 4.2, 4.3), from interned ids to modified UTF-8.

use flowthrough_core::ir::{ClassName, JavaString, MethodType, Scene, Type};

/// Appends a name. The reader spells a lone surrogate like `\uD800;`, and this takes that back.
#[inline]
pub(super) fn name(out: &mut Vec<u8>, text: &str) {
    // Modified UTF-8 differs from UTF-8 only in NUL and in four-byte characters.
    let is_plain = |byte: u8| (1..0xf0).contains(&byte) & (byte != b'\\');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        out.extend_from_slice(text.as_bytes());
    } else {
        unusual_name(out, text);
    }
}

#[cold]
fn unusual_name(out: &mut Vec<u8>, mut text: &str) {
    let mut units = Vec::new();
    while let Some(first) = text.chars().next() {
        let digits = text.strip_prefix("\\u").and_then(|it| it.get(..5)?.strip_suffix(';'));
        let length = match digits.and_then(|it| u16::from_str_radix(it, 16).ok()) {
            Some(surrogate @ 0xd800..0xe000) => {
                units.push(surrogate);
                "\\uD800;".len()
            }
            _ => {
                units.extend_from_slice(first.encode_utf16(&mut [0; 2]));
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    out.extend(JavaString::encode(units));
}

/// Appends a class's name with slashes.
#[inline]
pub(super) fn class(out: &mut Vec<u8>, scene: &Scene, class: ClassName) {
    let start = out.len();
    name(out, &scene[class]);
    for byte in &mut out[start..] {
        *byte = if *byte == b'.' { b'/' } else { *byte };
    }
}

/// Appends a field or return descriptor. The error is a type that the JVM does not have.
pub(super) fn descriptor(out: &mut Vec<u8>, scene: &Scene, ty: Type) -> Result<(), Type> {
    out.extend(std::iter::repeat_n(b'[', ty.dimensions().into()));
    let letter = match ty.base() {
        Type::BOOLEAN => b'Z',
        Type::BYTE => b'B',
        Type::CHAR => b'C',
        Type::SHORT => b'S',
        Type::INT => b'I',
        Type::LONG => b'J',
        Type::FLOAT => b'F',
        Type::DOUBLE => b'D',
        Type::VOID if ty == Type::VOID => b'V',
        base => {
            out.push(b'L');
            class(out, scene, base.as_class().ok_or(ty)?);
            b';'
        }
    };
    out.push(letter);
    Ok(())
}

/// Appends a method descriptor. The error is a type that the JVM does not allow there.
pub(super) fn method_descriptor(
    out: &mut Vec<u8>,
    scene: &Scene,
    ty: MethodType,
) -> Result<(), Type> {
    let prototype = &scene[ty];
    out.push(b'(');
    for &parameter in &prototype.parameters {
        if parameter == Type::VOID {
            return Err(parameter);
        }
        descriptor(out, scene, parameter)?;
    }
    out.push(b')');
    descriptor(out, scene, prototype.result)
}

/// Whether the JVM takes this as the name of a field or variable, or as a part of a class's name.
pub(in crate::write) fn is_unqualified(text: &str) -> bool {
    let is_legal = |bytes: &[u8]| !bytes.iter().any(|it| matches!(it, b'.' | b';' | b'[' | b'/'));
    let encoded = || {
        let mut bytes = Vec::new();
        name(&mut bytes, text);
        bytes
    };
    !text.is_empty() && (is_legal(text.as_bytes()) || is_legal(&encoded()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_encode_as_the_reader_decodes_them() {
        let cases: [(&str, &[u8]); 5] = [
            ("a\0b", b"a\xc0\x80b"),
            ("\u{1f600}!", b"\xed\xa0\xbd\xed\xb8\x80!"),
            ("x\\uDC00;\\uD801;", b"x\xed\xb0\x80\xed\xa0\x81"),
            ("\\u0041;\\uD800", b"\\u0041;\\uD800"),
            ("\\u\u{e9}\u{e9}\u{e9}", "\\u\u{e9}\u{e9}\u{e9}".as_bytes()),
        ];
        for (text, expected) in cases {
            let mut bytes = Vec::new();
            name(&mut bytes, text);
            assert_eq!(bytes, expected, "{text}");
        }
        assert!(is_unqualified("x\\uD800;") && !is_unqualified("x;") && !is_unqualified(""));
    }
}
