//! The effects of one method or unit, and the questions that they answer.

use std::borrow::Cow;
use std::fmt;

use flowthrough_core::flow::FlowSet;
use flowthrough_core::ir::{FieldSignature, Type};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::summary::{Accesses, Summary};

/// A part of the heap, whatever the object that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HeapLocation {
    /// A static field, as it is declared.
    Static(FieldSignature),
    /// An instance field, as it is declared.
    Field(FieldSignature),
    /// The elements of arrays of a primitive type, or for [`Type::OBJECT`], of any references.
    Elements(Type),
}

/// What a method or unit may do to the heap. Compare only those of one
/// [`SideEffects`](super::SideEffects).
#[doc(alias = "RWSet")]
#[derive(Clone)]
pub struct HeapEffects<'e> {
    pub(super) locations: &'e IndexSet<HeapLocation, RandomState>,
    pub(super) summary: Cow<'e, Summary>,
}

impl HeapEffects<'_> {
    /// The locations that the code which is known may read.
    pub fn reads(&self) -> impl Iterator<Item = HeapLocation> {
        self.summary.reads.locations.iter().map(|it| self.locations[it as usize])
    }

    /// The locations that the code which is known may write.
    pub fn writes(&self) -> impl Iterator<Item = HeapLocation> {
        self.summary.writes.locations.iter().map(|it| self.locations[it as usize])
    }

    /// Whether it may run a native method, an unresolved call or other code whose effects are not
    /// known. Every question below then takes it to read and write anything.
    #[doc(alias = "getCallsNative")]
    pub fn runs_unknown_code(&self) -> bool {
        self.summary.runs_unknown_code
    }

    /// Whether it may read a location, of any object.
    pub fn may_read(&self, location: HeapLocation) -> bool {
        self.may_access(&self.summary.reads, location)
    }

    /// Whether it may write a location, of any object.
    pub fn may_write(&self, location: HeapLocation) -> bool {
        self.may_access(&self.summary.writes, location)
    }

    /// Whether it writes nothing, not even to objects that it allocates.
    pub fn is_read_only(&self) -> bool {
        !self.runs_unknown_code() && self.summary.writes.locations.is_empty()
    }

    /// Whether it may write something that `reader` reads.
    #[doc(alias = "unitCanWriteTo")]
    pub fn may_affect(&self, reader: &Self) -> bool {
        self.may_write_any_of(reader, &reader.summary.reads)
    }

    /// Whether the order of the two may matter: one may write what the other reads or writes.
    #[doc(alias = "hasNonEmptyIntersection")]
    pub fn interferes_with(&self, other: &Self) -> bool {
        self.may_affect(other)
            || other.may_affect(self)
            || self.may_write_any_of(other, &other.summary.writes)
    }

    fn may_access(&self, accesses: &Accesses, location: HeapLocation) -> bool {
        let location = match location {
            HeapLocation::Elements(ty) if ty.is_reference() => HeapLocation::Elements(Type::OBJECT),
            _ => location,
        };
        let number = self.locations.get_index_of(&location);
        self.runs_unknown_code() || number.is_some_and(|it| accesses.locations.contains(it as u32))
    }

    fn may_write_any_of(&self, other: &Self, accesses: &Accesses) -> bool {
        (other.runs_unknown_code() && !self.is_read_only())
            || (self.runs_unknown_code() && !accesses.locations.is_empty())
            || self.summary.writes.overlaps(accesses)
    }
}

impl fmt::Debug for HeapEffects<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeapEffects")
            .field("reads", &Vec::from_iter(self.reads()))
            .field("writes", &Vec::from_iter(self.writes()))
            .field("runs_unknown_code", &self.runs_unknown_code())
            .finish()
    }
}
