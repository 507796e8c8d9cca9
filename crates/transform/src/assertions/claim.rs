//! What can be claimed.

use std::fmt::{self, Display};

use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::ir::{Condition, Constant, Immediate, Local, Scene, Type};
use flowthrough_jimple::Printer;

/// Something that holds whenever control reaches a point, and that a JVM can check.
///
/// Claims about what a reference points to hold for `null` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Claim {
    /// Control never gets here.
    Unreachable,
    /// The local holds this number, string or `null`. The two zeros differ, and all NaNs are alike.
    Constant(Local, Constant),
    /// The local is `null`.
    Null(Local),
    /// The local is not `null`.
    NonNull(Local),
    /// The `int` or `long` lies in the interval.
    Within(Local, Interval),
    /// The length of the array lies in the interval.
    LengthWithin(Local, Interval),
    /// The array has an element at this index.
    InBounds(Local, Immediate),
    /// The array has no element at this index.
    OutOfBounds(Local, Immediate),
    /// The object is an instance of the type.
    InstanceOf(Local, Type),
    /// The object's class is this very one.
    ExactClass(Local, Type),
    /// The unit's expression has been computed before, and gives the same value now.
    Available,
    /// The comparison of two `int`s, two `long`s or two references holds.
    Holds(Condition),
    /// Of an `int` or a `long`, `local & mask == bits`.
    Bits {
        /// The number.
        local: Local,
        /// The bits that are known.
        mask: i64,
        /// Those of them that are set.
        bits: i64,
    },
}

/// The sorts of [`Claim`] that are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClaimKind {
    /// [`Claim::Constant`] and [`Claim::Bits`]
    Constant,
    /// [`Claim::Null`] and [`Claim::NonNull`]
    Nullness,
    /// [`Claim::Within`] and [`Claim::LengthWithin`]
    Interval,
    /// [`Claim::InBounds`] and [`Claim::OutOfBounds`]
    Index,
    /// [`Claim::InstanceOf`] and [`Claim::ExactClass`]
    Type,
    /// [`Claim::Unreachable`]
    Unreachable,
    /// [`Claim::Available`]
    Available,
    /// [`Claim::Holds`]
    Relation,
}

impl ClaimKind {
    /// Every kind.
    pub const ALL: [Self; 8] = {
        use ClaimKind::*;
        [Constant, Nullness, Interval, Index, Type, Unreachable, Available, Relation]
    };

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Nullness => "nullness",
            Self::Interval => "interval",
            Self::Index => "index",
            Self::Type => "type",
            Self::Unreachable => "unreachable",
            Self::Available => "available",
            Self::Relation => "relation",
        }
    }
}

impl Claim {
    /// What it is counted as.
    pub fn kind(self) -> ClaimKind {
        match self {
            Self::Constant(..) | Self::Bits { .. } => ClaimKind::Constant,
            Self::Null(_) | Self::NonNull(_) => ClaimKind::Nullness,
            Self::Within(..) | Self::LengthWithin(..) => ClaimKind::Interval,
            Self::InBounds(..) | Self::OutOfBounds(..) => ClaimKind::Index,
            Self::InstanceOf(..) | Self::ExactClass(..) => ClaimKind::Type,
            Self::Unreachable => ClaimKind::Unreachable,
            Self::Available => ClaimKind::Available,
            Self::Holds(_) => ClaimKind::Relation,
        }
    }

    /// The locals that its check reads.
    pub(super) fn locals(self) -> impl Iterator<Item = Local> {
        let locals = match self {
            Self::Unreachable | Self::Available => [None; 2],
            Self::InBounds(array, index) | Self::OutOfBounds(array, index) => {
                [Some(array), index.as_local()]
            }
            Self::Holds(test) => [test.left.as_local(), test.right.as_local()],
            Self::Constant(local, _)
            | Self::Null(local)
            | Self::NonNull(local)
            | Self::Within(local, _)
            | Self::LengthWithin(local, _)
            | Self::InstanceOf(local, _)
            | Self::ExactClass(local, _)
            | Self::Bits { local, .. } => [Some(local), None],
        };
        locals.into_iter().flatten()
    }

    /// The claim as a clause that can follow "claims that".
    pub(super) fn display(self, scene: &Scene, printer: &Printer<'_>) -> impl Display {
        let show = |operand: Immediate| printer.value(operand);
        let name = move |local: Local| show(local.into());
        fmt::from_fn(move |f| match self {
            Self::Unreachable => f.write_str("this is unreachable"),
            Self::Constant(local, it) => write!(f, "{} is {}", name(local), show(it.into())),
            Self::Null(local) => write!(f, "{} is null", name(local)),
            Self::NonNull(local) => write!(f, "{} is not null", name(local)),
            Self::Within(local, range) => write!(f, "{} is in {range:?}", name(local)),
            Self::LengthWithin(array, range) => {
                write!(f, "the length of {} is in {range:?}", name(array))
            }
            Self::InBounds(array, at) => write!(f, "{}[{}] is in bounds", name(array), show(at)),
            Self::OutOfBounds(array, at) => {
                write!(f, "{}[{}] is out of bounds", name(array), show(at))
            }
            Self::InstanceOf(local, ty) => {
                write!(f, "{} is an instance of {}", name(local), scene.display(ty))
            }
            Self::ExactClass(local, ty) => {
                write!(f, "the class of {} is {}", name(local), scene.display(ty))
            }
            Self::Available => f.write_str("the expression is available"),
            Self::Holds(Condition { comparison, left, right }) => {
                write!(f, "{} {} {}", show(left), comparison.symbol(), show(right))
            }
            Self::Bits { local, mask, bits } => write!(f, "{} & {mask} is {bits}", name(local)),
        })
    }
}
