//! The words and characters that the parser and the printer must agree on.

use flowthrough_core::ir::{HandleKind, MethodSignature, Modifiers, Symbol, Type};

/// How deeply dynamic constants may nest.
pub(crate) const MAX_NESTING: usize = 100;

/// The kinds of name, which differ in the characters that they hold without quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameKind {
    /// Letters, digits, `_`, `$` and `#`.
    Local = 1,
    /// Those and `-`, as in Kotlin's `box-impl`.
    Member = 2,
    /// Those and `.`.
    Class = 4,
}

impl NameKind {
    /// Whether this ASCII character needs no quotes.
    #[inline]
    pub(crate) fn allows(self, byte: u8) -> bool {
        static KINDS: [u8; 256] = {
            let mut kinds = [0; 256];
            let mut byte = 0;
            while byte < 128 {
                kinds[byte as usize] = match byte {
                    b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'#' => 7,
                    b'-' => 6,
                    b'.' => 4,
                    _ => 0,
                };
                byte += 1;
            }
            kinds
        };
        KINDS[usize::from(byte)] & self as u8 != 0
    }
}

/// Whether Soot quotes this word, as a name or as a part of a class's name.
#[inline]
#[rustfmt::skip]
pub(crate) fn is_reserved(word: &[u8]) -> bool {
    matches!(
        word,
        b"abstract" | b"annotation" | b"boolean" | b"break" | b"breakpoint" | b"byte" | b"case"
            | b"catch" | b"char" | b"class" | b"cls" | b"cmp" | b"cmpg" | b"cmpl" | b"default"
            | b"double" | b"dynamicinvoke" | b"entermonitor" | b"enum" | b"exitmonitor"
            | b"extends" | b"final" | b"float" | b"from" | b"goto" | b"if" | b"implements"
            | b"instanceof" | b"int" | b"interface" | b"interfaceinvoke" | b"lengthof" | b"long"
            | b"lookupswitch" | b"native" | b"neg" | b"new" | b"newarray" | b"newmultiarray"
            | b"nop" | b"null" | b"null_type" | b"private" | b"protected" | b"public" | b"ret"
            | b"return" | b"short" | b"specialinvoke" | b"static" | b"staticinvoke" | b"strictfp"
            | b"synchronized" | b"tableswitch" | b"throw" | b"throws" | b"to" | b"transient"
            | b"unknown" | b"virtualinvoke" | b"void" | b"volatile" | b"with"
    )
}

/// Whether this is one of the further words that have a meaning where a local or a type can stand.
#[inline]
#[rustfmt::skip]
pub(crate) fn is_contextual_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"Phi" | b"bridge" | b"dynamicconstant" | b"false" | b"import" | b"methodhandle"
            | b"methodtype" | b"super" | b"switch" | b"synthetic" | b"true" | b"varargs"
    )
}

/// The modifiers that are printed, in order. A method's `varargs` and `bridge` have the bits of
/// `transient` and `volatile`, and Soot prints them so.
pub(crate) const MODIFIERS: [(&str, Modifiers); 13] = [
    ("public", Modifiers::PUBLIC),
    ("private", Modifiers::PRIVATE),
    ("protected", Modifiers::PROTECTED),
    ("abstract", Modifiers::ABSTRACT),
    ("static", Modifiers::STATIC),
    ("final", Modifiers::FINAL),
    ("synchronized", Modifiers::SYNCHRONIZED),
    ("native", Modifiers::NATIVE),
    ("transient", Modifiers::TRANSIENT),
    ("volatile", Modifiers::VOLATILE),
    ("strictfp", Modifiers::STRICT),
    ("annotation", Modifiers::ANNOTATION),
    ("enum", Modifiers::ENUM),
];

/// The modifiers that are only read.
pub(crate) const UNPRINTED_MODIFIERS: [(&str, Modifiers); 4] = [
    ("super", Modifiers::SUPER),
    ("synthetic", Modifiers::SYNTHETIC),
    ("bridge", Modifiers::BRIDGE),
    ("varargs", Modifiers::VARARGS),
];

/// The kinds of method handle, in the order of their numbers.
pub(crate) const HANDLE_KINDS: [(&str, HandleKind); 9] = [
    ("REF_GET_FIELD", HandleKind::GetField),
    ("REF_GET_FIELD_STATIC", HandleKind::GetStatic),
    ("REF_PUT_FIELD", HandleKind::PutField),
    ("REF_PUT_FIELD_STATIC", HandleKind::PutStatic),
    ("REF_INVOKE_VIRTUAL", HandleKind::InvokeVirtual),
    ("REF_INVOKE_STATIC", HandleKind::InvokeStatic),
    ("REF_INVOKE_SPECIAL", HandleKind::InvokeSpecial),
    ("REF_INVOKE_CONSTRUCTOR", HandleKind::NewInvokeSpecial),
    ("REF_INVOKE_INTERFACE", HandleKind::InvokeInterface),
];

/// The kind of handle that a bootstrap method has when only its signature is written.
pub(crate) fn usual_bootstrap_kind(method: MethodSignature) -> HandleKind {
    match method.name {
        Symbol::INIT => HandleKind::NewInvokeSpecial,
        _ => HandleKind::InvokeStatic,
    }
}

/// The letters that stand for types in the descriptor of a class constant.
pub(crate) const DESCRIPTORS: [(&str, Type); 9] = [
    ("Z", Type::BOOLEAN),
    ("B", Type::BYTE),
    ("C", Type::CHAR),
    ("S", Type::SHORT),
    ("I", Type::INT),
    ("J", Type::LONG),
    ("F", Type::FLOAT),
    ("D", Type::DOUBLE),
    ("V", Type::VOID),
];
