//! Questions about the class hierarchy, which is loaded as far as they need it.
//!
//! Where a missing class hides an answer, a query says so and does not guess. A class that
//! inherits from itself, or from one that does, counts as having unknown supertypes.

mod dispatch;
mod lineage;
mod resolve;
mod subtypes;
mod well_known;

use indexmap::IndexSet;

pub(super) use lineage::Lineage;
pub use resolve::Resolution;
pub use subtypes::Subtypes;

use super::{ClassName, Modifiers, Scene, Type};

type ClassSet = IndexSet<ClassName, foldhash::fast::RandomState>;

/// Subtyping.
impl Scene {
    /// Whether every value of type `ty` is also of type `supertype`, as `instanceof` decides it.
    /// A primitive type is a subtype only of itself. `None` means that a missing class, or the
    /// type `unknown`, hides the answer.
    #[doc(alias = "canStoreType", alias = "isSubtype")]
    #[inline]
    pub fn is_subtype(&self, mut ty: Type, mut supertype: Type) -> Option<bool> {
        if ty == supertype {
            return Some(true);
        }
        while let (Some(element), Some(other)) = (ty.element(), supertype.element()) {
            (ty, supertype) = (element, other);
        }
        if ty == Type::UNKNOWN || supertype == Type::UNKNOWN {
            return None;
        }
        match (ty.as_class(), supertype.as_class()) {
            (Some(class), Some(ancestor)) => self.inherits(class, ancestor),
            _ if ty == Type::NULL => Some(supertype.is_reference()),
            (None, Some(ClassName::OBJECT | ClassName::CLONEABLE | ClassName::SERIALIZABLE)) => {
                Some(ty.is_reference())
            }
            _ => Some(false),
        }
    }

    /// Whether `class` is `ancestor` or extends it, directly or not; interfaces do not count.
    /// `None` means that a missing class hides the answer.
    pub fn is_subclass(&self, class: ClassName, ancestor: ClassName) -> Option<bool> {
        if class == ancestor || ancestor == ClassName::OBJECT {
            return Some(true);
        }
        if self.superclasses(class).any(|it| it == ancestor) {
            return Some(true);
        }
        let is_certain = self.lineage(class).has_all_superclasses
            || self.class(ancestor).is_interface()
            || self.cannot_be_supertype(ancestor, class);
        is_certain.then_some(false)
    }

    /// `class`, its superclass, and so on up to `java.lang.Object` or to the first class whose
    /// superclass is not known.
    #[doc(alias = "getSuperclassesOfIncluding")]
    pub fn superclasses(&self, class: ClassName) -> impl Iterator<Item = ClassName> {
        let is_cyclic = self.lineage(class).is_cyclic();
        let superclass = move |&it: &ClassName| self.class(it).superclass.filter(|_| !is_cyclic);
        std::iter::successors(Some(class), superclass)
    }

    /// `class` and all the classes and interfaces that it is known to extend or implement, each
    /// once: depth first, with a class's interfaces before its superclass.
    pub fn supertypes(&self, class: ClassName) -> impl Iterator<Item = ClassName> {
        let listed = self.lineage(class).supertypes.as_deref();
        let walked = listed.is_none().then(|| self.walk_supertypes([class]));
        listed.into_iter().flatten().copied().chain(walked.into_iter().flatten())
    }

    /// Whether [`supertypes`](Self::supertypes) lists them all, as no missing class hides any.
    pub fn has_complete_hierarchy(&self, class: ClassName) -> bool {
        self.lineage(class).has_all_supertypes
    }

    fn inherits(&self, class: ClassName, ancestor: ClassName) -> Option<bool> {
        if ancestor == ClassName::OBJECT || self.is_known_to_inherit(class, ancestor) {
            return Some(true);
        }
        let lineage = self.lineage(class);
        let is_certain = lineage.has_all_supertypes
            || lineage.has_all_superclasses && self.class(ancestor).is_known_not_to_be_interface()
            || self.cannot_be_supertype(ancestor, class);
        is_certain.then_some(false)
    }

    fn is_known_to_inherit(&self, class: ClassName, ancestor: ClassName) -> bool {
        match &self.lineage(class).supertypes {
            Some(listed) => listed.contains(&ancestor),
            None => self.walk_supertypes([class]).contains(&ancestor),
        }
    }

    /// Whether what is known of `ancestor` rules out that it is a proper supertype of `class`.
    fn cannot_be_supertype(&self, ancestor: ClassName, class: ClassName) -> bool {
        self.class(ancestor).modifiers.contains(Modifiers::FINAL)
            || self.is_known_to_inherit(ancestor, class)
    }

    /// `classes` and their supertypes, in depth-first order.
    fn walk_supertypes(&self, classes: impl IntoIterator<Item = ClassName>) -> ClassSet {
        let mut found = ClassSet::default();
        let mut pending = Vec::new();
        for start in classes {
            pending.push(start);
            while let Some(class) = pending.pop() {
                if found.insert(class) && !self.lineage(class).is_cyclic() {
                    pending.extend(self.class(class).direct_supertypes().rev());
                }
            }
        }
        found
    }
}
