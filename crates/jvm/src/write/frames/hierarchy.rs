//! Subtyping as the verifier sees it, as far as the classes at hand prove it.

use flowthrough_core::ir::{Class, ClassName, Scene, Type};
use foldhash::HashMap;
use indexmap::IndexSet;

/// For some classes, the classes that they are known to be assignable to without the hierarchy.
#[derive(Default)]
pub(super) struct Facts(HashMap<ClassName, Vec<ClassName>>);

impl Facts {
    pub(super) fn add(&mut self, ty: Type, target: Type) {
        let (ty, target, _) = without_common_dimensions(ty, target);
        if let Some((class, target)) = ty.as_class().zip(target.as_class()).filter(|(a, b)| a != b)
        {
            let targets = self.0.entry(class).or_default();
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
    }
}

/// The scene's hierarchy, with the class that is being written in place of its namesake.
#[derive(Clone, Copy)]
pub(super) struct Hierarchy<'a> {
    pub(super) scene: &'a Scene,
    pub(super) class: &'a Class,
    pub(super) facts: Option<&'a Facts>,
}

impl<'a> Hierarchy<'a> {
    fn class(self, name: ClassName) -> &'a Class {
        if name == self.class.name { self.class } else { self.scene.class(name) }
    }

    /// `name` and its superclasses, up to `Object` or to a missing class.
    fn superclasses(self, name: ClassName) -> impl Iterator<Item = ClassName> {
        let own = self.class.name;
        let below = self.scene.superclasses(name).take_while(move |&it| it != own);
        let passes_own = self.scene.superclasses(name).any(|it| it == own);
        let above = self.class.superclass.into_iter().flat_map(|it| self.scene.superclasses(it));
        below.chain(passes_own.then(|| std::iter::once(own).chain(above)).into_iter().flatten())
    }

    /// The type with `Object` for an interface, as the verifier takes any object for one.
    pub(super) fn erased(self, ty: Type) -> Type {
        let is_interface = |it| it != ClassName::OBJECT && self.class(it).is_interface();
        match ty.base().as_class() {
            Some(base) if is_interface(base) => nested(Type::OBJECT, ty.dimensions()),
            _ => ty,
        }
    }

    /// Whether the verifier is known to take a value of type `ty` for one of type `target`.
    pub(super) fn is_assignable(self, ty: Type, target: Type) -> bool {
        let (ty, target, _) = without_common_dimensions(ty, self.erased(target));
        match (ty.as_class(), target.as_class()) {
            (_, Some(ClassName::OBJECT)) => ty.is_reference(),
            (Some(class), Some(ancestor)) if class != ancestor => {
                // A missing class among the interfaces is an interface.
                self.superclasses(class).any(|it| it == ancestor)
                    || self.class.interfaces.contains(&ancestor)
                    || self
                        .scene
                        .supertypes(class)
                        .any(|it| self.class(it).interfaces.contains(&ancestor))
                    || self.facts.is_some() && self.above(class).contains(&ancestor)
            }
            _ => ty == target,
        }
    }

    /// Whether the verifier is known to refuse a value of type `ty` for one of type `target`.
    pub(super) fn is_refused(self, ty: Type, target: Type) -> bool {
        let (ty, target, _) = without_common_dimensions(ty, target);
        let Some(ancestor) = target.as_class().filter(|_| ty.is_reference()) else {
            return ty != target;
        };
        if ty == target || ancestor == ClassName::OBJECT {
            return false;
        }
        let declared = self.class(ancestor);
        let is_known_class =
            !declared.is_interface() && (!declared.is_phantom() || declared.superclass.is_some());
        let ends_search = |it: &ClassName| [ancestor, ClassName::OBJECT].contains(it);
        is_known_class
            && ty
                .as_class()
                .is_none_or(|it| self.superclasses(it).find(ends_search) == Some(ClassName::OBJECT))
    }

    /// `class` and those that its superclasses and the facts make it assignable to.
    pub(super) fn above(self, class: ClassName) -> IndexSet<ClassName> {
        let mut found = IndexSet::from([class, ClassName::OBJECT]);
        let mut next = 0;
        while let Some(&class) = found.get_index(next) {
            found.extend(self.class(class).superclass);
            found.extend(self.facts.and_then(|it| it.0.get(&class)).into_iter().flatten());
            next += 1;
        }
        found
    }

    /// The least common supertype of two reference types, or a missing class that hides it.
    pub(super) fn join(self, first: Type, second: Type) -> Result<Type, ClassName> {
        let (first, second) = (self.erased(first), self.erased(second));
        if self.is_assignable(second, first) {
            return Ok(first);
        } else if self.is_assignable(first, second) {
            return Ok(second);
        }
        let (first, second, dimensions) = without_common_dimensions(first, second);
        Ok(match (first.as_class(), second.as_class()) {
            (Some(first), Some(second)) => {
                nested(self.common_superclass(first, second)?.into(), dimensions)
            }
            _ if first.is_reference() && second.is_reference() => nested(Type::OBJECT, dimensions),
            _ => nested(Type::OBJECT, dimensions.saturating_sub(1)),
        })
    }

    fn common_superclass(
        self,
        first: ClassName,
        second: ClassName,
    ) -> Result<ClassName, ClassName> {
        let ancestors: Vec<_> = self.superclasses(first).collect();
        self.superclasses(second).find(|it| ancestors.contains(it)).ok_or_else(|| {
            let top = ancestors.last().copied().filter(|&it| it != ClassName::OBJECT);
            top.or(self.superclasses(second).last()).unwrap_or(second)
        })
    }
}

fn without_common_dimensions(mut first: Type, mut second: Type) -> (Type, Type, u8) {
    let dimensions = first.dimensions().min(second.dimensions());
    while let (Some(a), Some(b)) = (first.element(), second.element()) {
        (first, second) = (a, b);
    }
    (first, second, dimensions)
}

/// An array of `ty` with so many more dimensions, as far as the JVM has them.
pub(super) fn nested(ty: Type, dimensions: u8) -> Type {
    (0..dimensions).fold(ty, |ty, _| ty.array().unwrap_or(ty))
}

/// The type of an array's elements so many dimensions down, or `Object` if it has none.
pub(super) fn element(array: Type, depth: u8) -> Type {
    (0..depth).try_fold(array, |ty, _| ty.element()).unwrap_or(Type::OBJECT)
}
