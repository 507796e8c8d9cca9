//! Local variables, with their names and types.

use super::{Body, Capacity};
use crate::ir::id::define_id;
use crate::ir::{Immediate, Type};

define_id! {
    /// A local variable of a [`Body`]. Locals are numbered from 0, without gaps.
    #[doc(alias = "JimpleLocal")]
    Local
}

/// All names lie in one string, so a local costs no allocation and no interning.
#[derive(Clone, Debug, Default)]
pub(super) struct Locals {
    entries: Vec<Entry>,
    text: String,
}

/// The name is `text[start..middle]`, and the source name, if not empty, `text[middle..end]`.
#[derive(Clone, Copy, Debug)]
struct Entry {
    ty: Type,
    start: u32,
    middle: u32,
    end: u32,
    is_input: bool,
}

impl Locals {
    #[inline]
    pub(super) fn reserve(&mut self, capacity: &Capacity) {
        self.entries.reserve_exact(capacity.locals);
        self.text.reserve_exact(capacity.name_bytes);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.text.shrink_to_fit();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, name: &str, source_name: &str, ty: Type) -> Local {
        let start = self.text.len() as u32;
        let (middle, end) = (self.append(name), self.append(source_name));
        self.entries.push(Entry { ty, start, middle, end, is_input: false });
        Local::new(self.entries.len() - 1)
    }

    #[inline]
    fn append(&mut self, name: &str) -> u32 {
        self.text.push_str(name);
        u32::try_from(self.text.len()).expect("a body's names take less than 4 GiB")
    }
}

/// Locals.
impl Body {
    /// The locals, in the order of their ids.
    #[doc(alias = "getLocals")]
    #[inline]
    pub fn locals(&self) -> impl DoubleEndedIterator<Item = Local> + ExactSizeIterator + use<> {
        (0..self.local_count()).map(Local::new)
    }

    /// The number of locals.
    #[inline]
    pub fn local_count(&self) -> usize {
        self.locals.entries.len()
    }

    /// A local's type.
    #[inline]
    pub fn local_type(&self, local: Local) -> Type {
        self.locals.entries[local.index()].ty
    }

    /// A local's name, which is unique in a valid body.
    #[inline]
    pub fn local_name(&self, local: Local) -> &str {
        let entry = &self.locals.entries[local.index()];
        &self.locals.text[entry.start as usize..entry.middle as usize]
    }

    /// The name of the source variable that a local stands for. Several locals may share one.
    #[inline]
    pub fn source_name(&self, local: Local) -> Option<&str> {
        let entry = &self.locals.entries[local.index()];
        Some(&self.locals.text[entry.middle as usize..entry.end as usize])
            .filter(|it| !it.is_empty())
    }

    /// The local with this name, by a linear search.
    pub fn local_named(&self, name: &str) -> Option<Local> {
        self.locals().find(|&local| self.local_name(local) == name)
    }

    /// Whether a local of the textbook dialect has an unknown value at entry, which no unit defines.
    #[inline]
    pub fn is_input(&self, local: Local) -> bool {
        self.locals.entries[local.index()].is_input
    }

    /// Adds a local.
    #[inline]
    pub fn add_local(&mut self, name: &str, ty: Type) -> Local {
        self.locals.push(name, "", ty)
    }

    /// Changes a local's type.
    #[inline]
    pub fn set_local_type(&mut self, local: Local, ty: Type) {
        self.locals.entries[local.index()].ty = ty;
    }

    /// Changes a local's name and source name.
    #[inline]
    pub fn rename_local(&mut self, local: Local, name: &str, source_name: Option<&str>) {
        let start = self.locals.text.len() as u32;
        let middle = self.locals.append(name);
        let end = self.locals.append(source_name.unwrap_or_default());
        let entry = &mut self.locals.entries[local.index()];
        *entry = Entry { start, middle, end, ..*entry };
    }

    /// Says whether a local of the textbook dialect is an input.
    pub fn set_input(&mut self, local: Local, is_input: bool) {
        self.locals.entries[local.index()].is_input = is_input;
    }

    /// Removes the locals that no unit mentions, and returns how many. The others keep their
    /// order but get new ids.
    pub fn remove_unused_locals(&mut self) -> usize {
        let mut is_used = vec![false; self.local_count()];
        for unit in self.units() {
            for local in self.used_locals(unit).chain(self.defined_local(unit)) {
                is_used[local.index()] = true;
            }
        }
        let mut renumbered = Vec::with_capacity(is_used.len());
        let mut kept = 0;
        self.locals.entries.retain(|_| {
            let keep = is_used[renumbered.len()];
            renumbered.push(Local::new(kept));
            kept += usize::from(keep);
            keep
        });
        self.map_locals(|local| renumbered[local.index()]);
        renumbered.len() - kept
    }

    /// Replaces every mention of a local, read or written, with what `replacement` gives for it.
    pub fn map_locals(&mut self, mut replacement: impl FnMut(Local) -> Local) {
        self.revise();
        let mut next = self.first_unit();
        while let Some(unit) = next {
            for operand in self.store.operands_mut(unit) {
                if let Immediate::Local(local) = operand {
                    *local = replacement(*local);
                }
            }
            if let Some(local) = self.store.defined_mut(unit) {
                *local = replacement(*local);
            }
            next = self.next(unit);
        }
    }
}
