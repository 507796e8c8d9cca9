//! What is known of the class of one reference.

use flowthrough_core::ir::{Body, ClassName, Modifiers, Operation, Scene, Stmt, Type, Value};

/// The classes that a reference can have. It may always be `null` as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuntimeType {
    exact: Option<Type>,
    bound: Type,
    /// A bit for each of [`Hierarchy::tested`] that it is an instance of.
    passes: u64,
}

impl RuntimeType {
    pub(super) const ANY: Self = Self { exact: None, bound: Type::OBJECT, passes: 0 };
    pub(super) const NULL: Self = Self { exact: None, bound: Type::NULL, passes: u64::MAX };

    /// The object's very class, if it is known where the object was made or the class is final.
    #[inline]
    pub fn exact(self) -> Option<Type> {
        self.exact
    }

    /// The lowest class or array type that the object is known to be an instance of. It is never
    /// an interface, and it is [`Type::NULL`] if there can be no object.
    #[inline]
    pub fn bound(self) -> Type {
        self.bound
    }
}

/// The lattice of [`RuntimeType`]s for one body.
///
/// Bounds form a tree: the classes whose superclasses are all known, and arrays of them. Two types
/// on different branches have no instance in common. Other types, interfaces above all, matter only
/// if the body tests for them, and the first 64 of those have a bit each.
#[derive(Clone, Debug)]
pub(super) struct Hierarchy<'b> {
    pub(super) scene: &'b Scene,
    tested: Vec<Type>,
}

impl<'b> Hierarchy<'b> {
    pub(super) fn new(scene: &'b Scene, body: &Body) -> Self {
        let mut hierarchy = Self { scene, tested: Vec::new() };
        let tests = |&it: &_| matches!(body.operation(it), Operation::Cast | Operation::InstanceOf);
        for unit in body.units().filter(tests) {
            if let Stmt::Assign(_, Value::Cast(ty, _) | Value::InstanceOf(_, ty)) = body.stmt(unit)
                && hierarchy.tested.len() < u64::BITS as usize
                && !hierarchy.tested.contains(&ty)
                && hierarchy.in_tree(ty) != ty
            {
                hierarchy.tested.push(ty);
            }
        }
        hierarchy
    }

    /// A reference that has passed a cast to this type.
    pub(super) fn instance_of(&self, ty: Type) -> RuntimeType {
        let bits = self.tested.iter().enumerate().filter(|it| self.is_subtype(ty, *it.1));
        let is_final = |class| self.scene.class(class).modifiers.contains(Modifiers::FINAL);
        RuntimeType {
            exact: ty.base().as_class().is_none_or(is_final).then_some(ty),
            bound: self.in_tree(ty),
            passes: bits.fold(0, |passes, (bit, _)| passes | 1 << bit),
        }
    }

    pub(super) fn exactly(&self, ty: Type) -> RuntimeType {
        RuntimeType { exact: Some(ty), ..self.instance_of(ty) }
    }

    /// A reference that is declared to have this type. The verifier lets any object stand for an
    /// interface, and a missing class may be one.
    pub(super) fn declared(&self, ty: Type) -> RuntimeType {
        let is_verified = |class| {
            let class = self.scene.class(class);
            !class.is_interface() && !class.is_phantom()
        };
        match ty.base().as_class() {
            _ if !ty.is_reference() || ty == Type::OBJECT => RuntimeType::ANY,
            Some(class) if !is_verified(class) => self.instance_of(self.in_tree(ty)),
            _ => self.instance_of(ty),
        }
    }

    pub(super) fn element_of(&self, array: RuntimeType) -> RuntimeType {
        match array.bound.element() {
            _ if array == RuntimeType::NULL => array,
            Some(element) => self.declared(element),
            None => RuntimeType::ANY,
        }
    }

    /// Whether the reference is surely `null` or an instance of the type.
    pub(super) fn proves(&self, known: RuntimeType, ty: Type) -> bool {
        let passed = self.tested.iter().enumerate().filter(|(bit, _)| known.passes >> bit & 1 == 1);
        let mut types = known.exact.into_iter().chain([known.bound]).chain(passed.map(|it| *it.1));
        types.any(|it| self.is_subtype(it, ty))
    }

    /// A reference that is one or the other.
    pub(super) fn join(&self, one: RuntimeType, other: RuntimeType) -> RuntimeType {
        if one == RuntimeType::NULL || other == RuntimeType::NULL {
            return if one == RuntimeType::NULL { other } else { one };
        }
        let common = self.ancestors(one.bound).find(|&it| self.is_below(other.bound, it));
        RuntimeType {
            exact: one.exact.filter(|_| one.exact == other.exact),
            bound: common.unwrap_or(Type::OBJECT),
            passes: one.passes & other.passes,
        }
    }

    /// What is left of a reference that passes a cast.
    pub(super) fn cast(&self, known: RuntimeType, ty: Type) -> RuntimeType {
        let target = self.instance_of(ty);
        let excludes = |exact| self.scene.is_subtype(exact, ty) == Some(false);
        let differs = known.exact.zip(target.exact).is_some_and(|(one, other)| one != other);
        let bound = match (known.bound, target.bound) {
            _ if known == RuntimeType::NULL || differs || known.exact.is_some_and(excludes) => None,
            (low, high) | (high, low) if self.is_below(low, high) => Some(low),
            _ => None,
        };
        bound.map_or(RuntimeType::NULL, |bound| RuntimeType {
            exact: known.exact.or(target.exact),
            bound,
            passes: known.passes | target.passes,
        })
    }

    fn is_subtype(&self, ty: Type, supertype: Type) -> bool {
        self.scene.is_subtype(ty, supertype) == Some(true)
    }

    fn is_below(&self, bound: Type, ancestor: Type) -> bool {
        ancestor == Type::OBJECT || self.ancestors(bound).any(|it| it == ancestor)
    }

    /// A type of the tree, and those above it.
    fn ancestors(&self, bound: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(bound), |&ty| {
            match ty.base().as_class().and_then(|class| self.scene.class(class).superclass) {
                Some(parent) if ty.base() != Type::OBJECT => {
                    Some(array_of(parent, ty.dimensions()))
                }
                _ => Some(array_of(ClassName::OBJECT, ty.dimensions().checked_sub(1)?)),
            }
        })
    }

    /// The type itself if it is in the tree, and otherwise a supertype that is.
    fn in_tree(&self, ty: Type) -> Type {
        let is_placed = |class| {
            !self.scene.class(class).is_interface()
                && self.scene.superclasses(class).last() == Some(ClassName::OBJECT)
        };
        match ty.base().as_class().is_none_or(is_placed) {
            true => ty,
            false => array_of(ClassName::OBJECT, ty.dimensions()),
        }
    }
}

fn array_of(class: ClassName, dimensions: u8) -> Type {
    (0..dimensions).fold(class.into(), |ty: Type, _| ty.array().unwrap_or(ty))
}
