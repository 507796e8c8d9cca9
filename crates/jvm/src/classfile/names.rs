//! Names and descriptors (JVMS 4.2, 4.3), from modified UTF-8 to interned ids.

use std::borrow::Cow;

use flowthrough_core::ir::{ClassName, MethodType, Scene, Type};
use smallvec::SmallVec;

/// Modified UTF-8 as text, or `None` if it is malformed.
///
/// Rust's text cannot hold a lone surrogate, so one is spelled like `\uD800;`. No legal name has a
/// semicolon, so distinct names stay distinct.
#[inline]
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    str::from_utf8(bytes).map(Cow::Borrowed).ok().or_else(|| decode_unusual(bytes).map(Cow::Owned))
}

#[cold]
fn decode_unusual(mut bytes: &[u8]) -> Option<String> {
    let surrogate =
        |high: u8, low: u8| 0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f);
    let mut text = String::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text += chunk.valid();
        bytes = &bytes[chunk.valid().len()..];
        let length = match *bytes {
            [] => 0,
            [0xc0, 0x80, ..] => {
                text.push('\0');
                2
            }
            [0xed, a @ 0xa0..0xb0, b @ 0x80..0xc0, 0xed, c @ 0xb0..0xc0, d @ 0x80..0xc0, ..] => {
                text.extend(char::decode_utf16([surrogate(a, b), surrogate(c, d)]).flatten());
                6
            }
            [0xed, a @ 0xa0..0xc0, b @ 0x80..0xc0, ..] => {
                text += &format!("\\u{:04X};", surrogate(a, b));
                3
            }
            _ => return None,
        };
        bytes = &bytes[length..];
    }
    Some(text)
}

/// Calls `consume` with a class's internal name, `java/lang/Object`, spelled with dots.
#[inline]
pub(crate) fn with_dots<T>(internal: &[u8], consume: impl FnOnce(&str) -> T) -> Option<T> {
    let mut dotted = SmallVec::<[u8; 128]>::from_slice(internal);
    for byte in &mut dotted {
        *byte = if *byte == b'/' { b'.' } else { *byte };
    }
    decode(&dotted).filter(|text| !text.is_empty()).map(|text| consume(&text))
}

fn class_name(scene: &Scene, internal: &[u8]) -> Option<ClassName> {
    match internal {
        b"java/lang/Object" => Some(ClassName::OBJECT),
        b"java/lang/String" => Some(ClassName::STRING),
        _ => with_dots(internal, |name| scene.class_name(name)),
    }
}

/// The type that a `CONSTANT_Class` names: a class, or an array by its descriptor.
pub(crate) fn class_or_array(scene: &Scene, name: &[u8]) -> Option<Type> {
    match name {
        [b'[', ..] => field_type(scene, name),
        _ => class_name(scene, name).map(Type::from),
    }
}

/// The type of a field descriptor, such as `[I`.
pub(crate) fn field_type(scene: &Scene, mut descriptor: &[u8]) -> Option<Type> {
    take_type(scene, &mut descriptor).filter(|_| descriptor.is_empty())
}

/// The type of a return descriptor: a field descriptor, or `V`.
pub(crate) fn result_type(scene: &Scene, descriptor: &[u8]) -> Option<Type> {
    if descriptor == b"V" { Some(Type::VOID) } else { field_type(scene, descriptor) }
}

/// The type of a method descriptor, such as `(IJ)V`.
pub(crate) fn method_type(scene: &Scene, descriptor: &[u8]) -> Option<MethodType> {
    let mut rest = descriptor.strip_prefix(b"(")?;
    let mut parameters = SmallVec::<[Type; 16]>::new();
    while *rest.first()? != b')' {
        parameters.push(take_type(scene, &mut rest)?);
    }
    let result = result_type(scene, &rest[1..]).filter(|_| parameters.len() <= 255)?;
    Some(scene.method_type(&parameters, result))
}

fn take_type(scene: &Scene, rest: &mut &[u8]) -> Option<Type> {
    let dimensions = rest.iter().position(|&byte| byte != b'[')?;
    let letter = rest[dimensions];
    *rest = &rest[dimensions + 1..];
    let base = match letter {
        b'Z' => Type::BOOLEAN,
        b'B' => Type::BYTE,
        b'C' => Type::CHAR,
        b'S' => Type::SHORT,
        b'I' => Type::INT,
        b'J' => Type::LONG,
        b'F' => Type::FLOAT,
        b'D' => Type::DOUBLE,
        b'L' => {
            let (name, after) = rest.split_at(rest.iter().position(|&byte| byte == b';')?);
            *rest = &after[1..];
            class_name(scene, name)?.into()
        }
        _ => return None,
    };
    (0..dimensions).try_fold(base, |ty, _| ty.array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modified_utf8_decodes_without_merging_names() {
        assert_eq!(decode(b"a\xc0\x80b").unwrap(), "a\0b");
        assert_eq!(decode(b"\xed\xa0\xbd\xed\xb8\x80!").unwrap(), "\u{1f600}!");
        assert_eq!(decode(b"x\xed\xa0\x80").unwrap(), "x\\uD800;");
        assert_eq!(decode(b"x\xed\xb0\x80\xed\xa0\x81").unwrap(), "x\\uDC00;\\uD801;");
        assert_eq!(decode(b"x\xff"), None);
    }

    #[test]
    fn descriptors_parse_whole_or_not_at_all() {
        let scene = Scene::new();
        let matrix = scene.class_type("a.B").array().and_then(Type::array).unwrap();
        let expected = scene.method_type(&[Type::LONG, matrix], Type::VOID);
        assert_eq!(method_type(&scene, b"(J[[La/B;)V"), Some(expected));
        for bad in ["", "(", "()", "(V)V", "(L;)V", "(La)V", "()II", "()[V"] {
            assert_eq!(method_type(&scene, bad.as_bytes()), None, "{bad}");
        }
        assert_eq!(field_type(&scene, format!("{}I", "[".repeat(256)).as_bytes()), None);
    }
}
