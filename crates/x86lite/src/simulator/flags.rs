//! The flags, each of which may be undefined.

use crate::{Condition, Flag};

/// Indexed by [`Flag`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Flags([Option<bool>; 3]);

impl Flags {
    pub const UNDEFINED: Self = Self([None; 3]);

    /// The flags that most instructions leave.
    #[inline(always)]
    pub fn of(result: i64, overflow: Option<bool>) -> Self {
        Self([Some(result == 0), Some(result < 0), overflow])
    }

    /// The flags that a multiplication leaves.
    #[inline(always)]
    pub fn only_overflow(overflow: bool) -> Self {
        Self([None, None, Some(overflow)])
    }

    #[inline(always)]
    pub fn get(self, flag: Flag) -> Option<bool> {
        self.0[flag as usize]
    }

    /// Whether a condition holds, or an undefined flag on which that depends.
    #[inline(always)]
    pub fn satisfy(self, condition: Condition) -> Result<bool, Flag> {
        let get = |flag| self.get(flag).ok_or(flag);
        let less = || Ok(get(Flag::Sign)? != get(Flag::Overflow)?);
        Ok(match condition {
            Condition::Equal => get(Flag::Zero)?,
            Condition::NotEqual => !get(Flag::Zero)?,
            Condition::Less => less()?,
            Condition::GreaterOrEqual => !less()?,
            Condition::LessOrEqual => get(Flag::Zero)? || less()?,
            Condition::Greater => !(get(Flag::Zero)? || less()?),
        })
    }
}
