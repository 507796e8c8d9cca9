//! The six relations, which conditions state and intervals are refined by.

/// A relation between two signed integers, or two references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
}

impl Comparison {
    /// How the relation is written.
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }

    /// The relation that holds exactly when this one does not.
    #[inline]
    pub fn negated(self) -> Self {
        [Self::Ne, Self::Eq, Self::Ge, Self::Gt, Self::Le, Self::Lt][self as usize]
    }

    /// The same relation with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        [Self::Eq, Self::Ne, Self::Gt, Self::Ge, Self::Lt, Self::Le][self as usize]
    }
}

/// The relations under their names in full.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
impl Comparison {
    pub const Equal: Self = Self::Eq;
    pub const NotEqual: Self = Self::Ne;
    pub const Less: Self = Self::Lt;
    pub const LessOrEqual: Self = Self::Le;
    pub const Greater: Self = Self::Gt;
    pub const GreaterOrEqual: Self = Self::Ge;
}
