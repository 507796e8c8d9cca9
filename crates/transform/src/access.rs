//! What the code of a class may name (JVMS 5.4.4), wherever the program is later run.

use flowthrough_core::ir::{Class, ClassKind, ClassName, Modifiers, Scene, Type};

/// The first version of class files that has nests.
const NESTS: u16 = 55;

/// The rights of the code in one class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access<'a> {
    scene: &'a Scene,
    pub(crate) class: &'a Class,
}

impl<'a> Access<'a> {
    pub(crate) fn new(scene: &'a Scene, class: ClassName) -> Self {
        Self { scene, class: scene.class(class) }
    }

    /// Whether a class is rewritten and deployed together with this one, so that it is at run time
    /// just what the scene shows.
    pub(crate) fn is_companion(&self, other: &Class) -> bool {
        other.kind == ClassKind::Application
            && other.root == self.class.root
            && !other.has_other_versions
    }

    /// Whether the class of a type is sure to be found, as a companion or a part of `java.base`.
    pub(crate) fn can_find(&self, ty: Type) -> bool {
        ty.base().as_class().is_none_or(|name| {
            let class = self.scene.class(name);
            name == self.class.name || self.is_companion(class) || self.is_exported_to_all(class)
        })
    }

    /// Whether its supertypes are sure to be found too. A companion may extend a class of a library
    /// that is optional, and the verifier must not be made to load either.
    pub(crate) fn can_load(&self, ty: Type) -> bool {
        let scene = self.scene;
        let is_there = |name| {
            self.can_find(Type::from(name))
                || scene.supertypes(self.class.name).any(|it| it == name)
        };
        self.can_find(ty)
            && ty.base().as_class().is_none_or(|name| {
                name == self.class.name
                    || !self.is_companion(scene.class(name))
                    || scene.supertypes(name).all(is_there)
            })
    }

    /// Whether resolving a type is sure to succeed.
    pub(crate) fn can_name(&self, ty: Type) -> bool {
        self.can_load(ty) && self.is_visible(ty)
    }

    /// Whether the class of a type is public or in this package. Modules may still forbid it.
    pub(crate) fn is_visible(&self, ty: Type) -> bool {
        ty.base().as_class().map(|name| self.scene.class(name)).is_none_or(|class| {
            class.name == self.class.name
                || matches!(class.name, ClassName::OBJECT | ClassName::STRING)
                || class.modifiers.contains(Modifiers::PUBLIC) && !class.has_other_versions
                || self.shares_package(class)
        })
    }

    /// Whether a member that `owner` declares may be used on any object. For a protected member,
    /// that takes the same package.
    pub(crate) fn can_use(&self, owner: ClassName, member: Modifiers) -> bool {
        let owner = self.scene.class(owner);
        match member.contains(Modifiers::PRIVATE) {
            _ if owner.has_other_versions => false,
            true => owner.name == self.class.name || self.shares_nest(owner),
            false => member.contains(Modifiers::PUBLIC) || self.shares_package(owner),
        }
    }

    fn shares_package(&self, other: &Class) -> bool {
        let package = |class: &Class| self.scene[class.name].rsplit_once('.').map(|it| it.0);
        self.is_companion(other) && package(other) == package(self.class)
    }

    /// The JVM asks the host who its members are, so the host has to be there.
    fn shares_nest(&self, other: &Class) -> bool {
        let host = |class: &Class| class.nest_host.unwrap_or(class.name);
        let named = self.scene.class(host(other));
        named.name == host(self.class) && self.shares_package(named) && named.version >= Some(NESTS)
    }

    /// `java.base` exports all of its `java` packages, and every module reads it.
    fn is_exported_to_all(&self, class: &Class) -> bool {
        matches!(class.name, ClassName::OBJECT | ClassName::STRING)
            || !class.is_phantom()
                && class.root == self.scene.class(ClassName::OBJECT).root
                && self.scene[class.name].starts_with("java.")
    }
}
