//! The order of the opcodes within their families (JVMS 7), for decoding and for assembling.

use flowthrough_core::ir::{BinaryOp, Comparison, Type};

/// The types of a family of opcodes, in their order; only array opcodes have the last three.
pub(crate) const TYPES: [Type; 8] = [
    Type::INT,
    Type::LONG,
    Type::FLOAT,
    Type::DOUBLE,
    Type::OBJECT,
    Type::BYTE,
    Type::CHAR,
    Type::SHORT,
];
pub(crate) const NEW_ARRAY_TYPES: [Type; 8] = [
    Type::BOOLEAN,
    Type::CHAR,
    Type::FLOAT,
    Type::DOUBLE,
    Type::BYTE,
    Type::SHORT,
    Type::INT,
    Type::LONG,
];
pub(crate) const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Eq, Ne, Lt, Ge, Gt, Le]
};
pub(crate) const ARITHMETIC: [BinaryOp; 5] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, Rem]
};
pub(crate) const BITWISE: [BinaryOp; 6] = {
    use BinaryOp::*;
    [Shl, Shr, Ushr, And, Or, Xor]
};
