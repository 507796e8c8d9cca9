//! Sets of exceptions, and which handlers catch them.

use std::ops::BitOr;

use flowthrough_core::ir::{ClassName, Scene};

/// The exceptions that a unit may throw: some of those that the JVM raises itself, and perhaps any
/// instance of one class.
#[doc(alias = "ThrowableSet")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThrowSet {
    raised: u16,
    instances_of: Option<ClassName>,
}

macro_rules! raised_by_the_jvm {
    ($($name:ident = $bit:literal, $meaning:literal;)*) => {
        impl ThrowSet {$(
            #[doc = $meaning]
            pub const $name: Self = Self { raised: 1 << $bit, instances_of: None };
        )*}
    };
}

raised_by_the_jvm! {
    ARITHMETIC = 0, "An `ArithmeticException`.";
    ARRAY_INDEX = 1, "An `ArrayIndexOutOfBoundsException`.";
    ARRAY_STORE = 2, "An `ArrayStoreException`.";
    CLASS_CAST = 3, "A `ClassCastException`.";
    MONITOR_STATE = 4, "An `IllegalMonitorStateException`.";
    NEGATIVE_SIZE = 5, "A `NegativeArraySizeException`.";
    NULL_POINTER = 6, "A `NullPointerException`.";
    OUT_OF_MEMORY = 7, "An `OutOfMemoryError`.";
    LINKAGE = 8, "A `LinkageError`, or one of its subclasses in `java.lang`.";
}

const ERRORS: u16 = ThrowSet::OUT_OF_MEMORY.raised | ThrowSet::LINKAGE.raised;

impl ThrowSet {
    /// No exception.
    pub const NOTHING: Self = Self { raised: 0, instances_of: None };

    /// Every exception.
    pub const ANYTHING: Self = Self::instances_of(ClassName::THROWABLE);

    /// Every instance of a class and of its subclasses.
    #[inline]
    pub const fn instances_of(class: ClassName) -> Self {
        Self { raised: 0, instances_of: Some(class) }
    }

    /// Whether there is no exception in the set.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NOTHING
    }

    /// Offers the exceptions to a handler for `class`. Returns whether it may catch any, and
    /// removes those that it surely catches. Where a class is missing, it may but need not.
    #[doc(alias = "catchableAs", alias = "whichCatchableAs")]
    pub fn catch(&mut self, class: ClassName, scene: &Scene) -> bool {
        let surely = surely_caught(class);
        let may_catch_raised = self.raised & surely != 0
            || self.raised & Self::LINKAGE.raised != 0 && may_be_linkage_error(class, scene);
        self.raised &= !surely;
        let Some(thrown) = self.instances_of else { return may_catch_raised };
        let catches_all = match (class, thrown) {
            (ClassName::THROWABLE, _) => Some(true),
            (_, ClassName::THROWABLE) => return true,
            _ => scene.is_subclass(thrown, class),
        };
        if catches_all == Some(true) {
            self.instances_of = None;
        }
        may_catch_raised
            || catches_all != Some(false)
            || scene.is_subclass(class, thrown) != Some(false)
    }
}

/// The JVM's own exceptions have fixed superclasses, so this needs no class path.
fn surely_caught(class: ClassName) -> u16 {
    let one = match class {
        ClassName::THROWABLE => return !0,
        ClassName::EXCEPTION | ClassName::RUNTIME_EXCEPTION => return !ERRORS,
        ClassName::ERROR => return ERRORS,
        ClassName::ARITHMETIC_EXCEPTION => ThrowSet::ARITHMETIC,
        ClassName::INDEX_OUT_OF_BOUNDS_EXCEPTION
        | ClassName::ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION => ThrowSet::ARRAY_INDEX,
        ClassName::ARRAY_STORE_EXCEPTION => ThrowSet::ARRAY_STORE,
        ClassName::CLASS_CAST_EXCEPTION => ThrowSet::CLASS_CAST,
        ClassName::ILLEGAL_MONITOR_STATE_EXCEPTION => ThrowSet::MONITOR_STATE,
        ClassName::NEGATIVE_ARRAY_SIZE_EXCEPTION => ThrowSet::NEGATIVE_SIZE,
        ClassName::NULL_POINTER_EXCEPTION => ThrowSet::NULL_POINTER,
        ClassName::VIRTUAL_MACHINE_ERROR | ClassName::OUT_OF_MEMORY_ERROR => {
            ThrowSet::OUT_OF_MEMORY
        }
        ClassName::LINKAGE_ERROR => ThrowSet::LINKAGE,
        _ => ThrowSet::NOTHING,
    };
    one.raised
}

fn may_be_linkage_error(class: ClassName, scene: &Scene) -> bool {
    let name = &scene[class];
    name.starts_with("java.lang.")
        && name.ends_with("Error")
        && scene.is_subclass(class, ClassName::LINKAGE_ERROR) != Some(false)
}

impl BitOr for ThrowSet {
    type Output = Self;

    /// A set that holds both. The instances of two different classes widen to everything.
    #[inline]
    fn bitor(self, other: Self) -> Self {
        let instances_of = match (self.instances_of, other.instances_of) {
            (Some(ours), Some(theirs)) if ours != theirs => Some(ClassName::THROWABLE),
            (ours, theirs) => ours.or(theirs),
        };
        Self { raised: self.raised | other.raised, instances_of }
    }
}
