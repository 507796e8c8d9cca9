//! Flags, and the conditions on them.

use std::fmt;

/// One of the flags that a [`Condition`] can see. It prints as `ZF`, `SF` or `OF`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flag {
    /// The result was zero.
    Zero,
    /// The result was negative.
    Sign,
    /// The signed result did not fit.
    Overflow,
}

impl Flag {
    /// Every flag.
    pub const ALL: [Self; 3] = [Self::Zero, Self::Sign, Self::Overflow];
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(["ZF", "SF", "OF"][*self as usize])
    }
}

/// A signed condition on the flags. After `cmpq a, b` it compares `b` with `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `e`: ZF.
    Equal,
    /// `ne`: not ZF.
    NotEqual,
    /// `g`: not ZF, and SF = OF.
    Greater,
    /// `ge`: SF = OF.
    GreaterOrEqual,
    /// `l`: SF ≠ OF.
    Less,
    /// `le`: ZF, or SF ≠ OF.
    LessOrEqual,
}

impl Condition {
    /// Every condition.
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Greater,
        Self::GreaterOrEqual,
        Self::Less,
        Self::LessOrEqual,
    ];

    /// The flags that it looks at.
    pub fn flags(self) -> &'static [Flag] {
        match self {
            Self::Equal | Self::NotEqual => &[Flag::Zero],
            Self::Less | Self::GreaterOrEqual => &[Flag::Sign, Flag::Overflow],
            Self::Greater | Self::LessOrEqual => &Flag::ALL,
        }
    }

    /// The condition that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
        }
    }

    /// The condition that says the same when the operands of `cmpq` change places.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
        }
    }
}
