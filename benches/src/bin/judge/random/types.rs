//! The types of random programs, and their literals and fields.

use Type::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    /// The program's own class.
    Node,
    Object,
    Text,
    Function,
    Array(&'static Type),
}

// A type that is listed more often is chosen more often.
pub const NUMBERS: &[Type] = &[Int, Int, Int, Int, Long, Long, Float, Double, Byte, Char, Short];
pub const PRIMITIVES: &[Type] =
    &[Int, Int, Int, Int, Long, Float, Double, Byte, Char, Short, Boolean];
pub const REFERENCES: &[Type] = &[Node, Node, Node, Object, Object, Text, Function, Array(&Int)];
pub const ELEMENTS: &[Type] =
    &[Int, Long, Float, Double, Byte, Char, Short, Boolean, Node, Object, Array(&Int)];

impl Type {
    /// As in source, but for the name of the program's class.
    pub fn name(self) -> String {
        let name = match self {
            Boolean => "boolean",
            Byte => "byte",
            Char => "char",
            Short => "short",
            Int => "int",
            Long => "long",
            Float => "float",
            Double => "double",
            Node => "@Node",
            Object => "Object",
            Text => "String",
            Function => "IntUnaryOperator",
            Array(element) => return format!("{}[]", element.name()),
        };
        name.into()
    }

    pub fn is_integral(self) -> bool {
        matches!(self, Byte | Char | Short | Int | Long)
    }

    pub fn is_reference(self) -> bool {
        !PRIMITIVES.contains(&self)
    }

    /// Identities, the limits of each encoding, and values on which folding goes wrong.
    #[rustfmt::skip]
    pub fn literals(self) -> &'static [&'static str] {
        match self {
            Boolean => &["true", "false"],
            Byte => &["((byte) 0)", "((byte) 1)", "((byte) -1)", "((byte) 127)", "((byte) -128)"],
            Char => &["'\\0'", "'a'", "'\\u00ff'", "'\\u8000'", "'\\uffff'"],
            Short => &["((short) 0)", "((short) -3)", "((short) 32767)", "((short) -32768)"],
            Int => &[
                "0", "0", "1", "1", "2", "2", "3", "4", "5", "7", "(-1)", "(-1)", "(-2)", "31", "32", "33", "64",
                "127", "128", "(-129)", "255", "32767", "32768", "(-32768)", "65535", "0x7fffffff", "0x80000000",
            ],
            Long => &[
                "0L", "1L", "(-1L)", "2L", "7L", "64L", "0x80000000L", "0x100000000L", "0x20000000000001L",
                "Long.MAX_VALUE", "Long.MIN_VALUE",
            ],
            Float => &[
                "0f", "(-0f)", "1f", "2f", "(-1.5f)", "0.1f", "3e9f", "Float.NaN", "Float.MIN_VALUE",
                "Float.MAX_VALUE", "Float.NEGATIVE_INFINITY",
            ],
            Double => &[
                "0d", "(-0d)", "1d", "(-1d)", "2.5", "0.1", "1e19", "Double.NaN", "Double.MIN_VALUE",
                "Double.MAX_VALUE", "Double.POSITIVE_INFINITY",
            ],
            // "Aa" and "BB" have one hash code.
            Text => &["\"\"", "\"a\"", "\"Aa\"", "\"BB\"", "\"\\0\\ud800\""],
            _ => &[],
        }
    }

    /// The skeleton's fields of this type. An instance field starts with a dot.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Boolean => &[".z"],
            Byte => &["sb"],
            Char => &[".c"],
            Short => &[".s"],
            Int => &[".i", ".i", ".i", ".k", "si", "si", "Lazy.value"],
            Long => &[".l", "sl"],
            Float => &[".f"],
            Double => &["sd"],
            Node => &[".next", "sn"],
            _ => &[],
        }
    }
}
