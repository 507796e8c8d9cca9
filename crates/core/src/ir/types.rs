//! Types, packed into 32 bits.

use std::fmt;

use super::ClassName;

/// The type of a local, field or value.
///
/// Match on the constants (`Type::INT`), or on [`Type::kind`] to take classes and arrays apart.
// The top byte counts array dimensions. The rest is a keyword's position or a class's id.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

/// A [`Type`] taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// A type that a keyword spells: a primitive, `void`, `null_type`, `unknown` or `word`.
    Keyword(&'static str),
    /// A class or interface.
    #[doc(alias = "RefType")]
    Class(ClassName),
    /// An array of this element type, which may itself be an array.
    #[doc(alias = "ArrayType")]
    Array(Type),
}

const KEYWORDS: [&str; 12] = [
    "boolean",
    "byte",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "void",
    "unknown",
    "word",
    "null_type",
];
const FIRST_CLASS: u32 = KEYWORDS.len() as u32;
const DIMENSION: u32 = 1 << 24;

impl Type {
    /// `boolean`
    pub const BOOLEAN: Self = Self(0);
    /// `byte`
    pub const BYTE: Self = Self(1);
    /// `char`
    pub const CHAR: Self = Self(2);
    /// `short`
    pub const SHORT: Self = Self(3);
    /// `int`
    pub const INT: Self = Self(4);
    /// `long`
    pub const LONG: Self = Self(5);
    /// `float`
    pub const FLOAT: Self = Self(6);
    /// `double`
    pub const DOUBLE: Self = Self(7);
    /// `void`, which only a method's result has.
    pub const VOID: Self = Self(8);
    /// The type of a local in untyped Jimple.
    pub const UNKNOWN: Self = Self(9);
    /// The one type of the textbook dialect: a 64-bit integer, or an array of them.
    pub const WORD: Self = Self(10);
    /// The type of `null`, a subtype of every reference type.
    pub const NULL: Self = Self(11);
    /// `java.lang.Object`
    pub const OBJECT: Self = Self::class(ClassName::OBJECT);
    /// `java.lang.String`
    pub const STRING: Self = Self::class(ClassName::STRING);
    /// `java.lang.Throwable`
    pub const THROWABLE: Self = Self::class(ClassName::THROWABLE);

    /// The type of a class's instances.
    ///
    /// # Panics
    /// If a scene has interned some 16 million class names.
    #[inline]
    pub const fn class(name: ClassName) -> Self {
        assert!(name.index() < (DIMENSION - FIRST_CLASS) as usize, "too many class names");
        Self(name.index() as u32 + FIRST_CLASS)
    }

    /// The type as a number, to pack into a table. Like an id, it means nothing in another scene.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The type whose [`to_bits`](Self::to_bits) gave this number.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The type that a keyword such as `int` spells.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        KEYWORDS.iter().position(|known| *known == keyword).map(|position| Self(position as u32))
    }

    /// An array of this type, or `None` past the JVM's limit of 255 dimensions.
    #[inline]
    pub fn array(self) -> Option<Self> {
        self.0.checked_add(DIMENSION).map(Self)
    }

    /// The type of this array's elements, or `None` if it is not an array.
    #[inline]
    pub fn element(self) -> Option<Self> {
        self.0.checked_sub(DIMENSION).map(Self)
    }

    /// The number of array dimensions; 0 if it is not an array.
    #[inline]
    pub fn dimensions(self) -> u8 {
        (self.0 / DIMENSION) as u8
    }

    /// The type without any of its array dimensions.
    #[inline]
    pub fn base(self) -> Self {
        Self(self.0 % DIMENSION)
    }

    /// The class, if this is a class type.
    #[inline]
    pub fn as_class(self) -> Option<ClassName> {
        (FIRST_CLASS..DIMENSION)
            .contains(&self.0)
            .then(|| ClassName::new((self.0 - FIRST_CLASS) as usize))
    }

    /// Takes the type apart.
    #[inline]
    pub fn kind(self) -> TypeKind {
        match (self.element(), self.as_class()) {
            (Some(element), _) => TypeKind::Array(element),
            (_, Some(name)) => TypeKind::Class(name),
            _ => TypeKind::Keyword(KEYWORDS[self.0 as usize]),
        }
    }

    /// Whether this is one of Java's eight primitive types.
    #[inline]
    pub fn is_primitive(self) -> bool {
        self <= Self::DOUBLE
    }

    /// Whether the JVM computes with it as an `int`: `boolean`, `byte`, `char`, `short` or `int`.
    #[inline]
    pub fn is_int_like(self) -> bool {
        self <= Self::INT
    }

    /// Whether this is a class, an array or the type of `null`.
    #[inline]
    pub fn is_reference(self) -> bool {
        self >= Self::NULL
    }
}

impl From<ClassName> for Type {
    #[inline]
    fn from(name: ClassName) -> Self {
        Self::class(name)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Keyword(keyword) => f.write_str(keyword),
            TypeKind::Class(name) => name.fmt(f),
            TypeKind::Array(element) => write!(f, "{element:?}[]"),
        }
    }
}
