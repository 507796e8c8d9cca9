//! What is true of a few classes in every JDK, and so is known when there is none.

use crate::ir::{Class, ClassKind, ClassName, Modifiers};

/// The names of the methods of `java.lang.Object` that other classes can see.
const OBJECT_METHODS: [&str; 10] = [
    "<init>",
    "clone",
    "equals",
    "finalize",
    "getClass",
    "hashCode",
    "notify",
    "notifyAll",
    "toString",
    "wait",
];

impl Class {
    /// A missing class, with what is known of it all the same.
    pub(in crate::ir) fn phantom(name: ClassName) -> Self {
        let mut class = Self::new(name);
        class.kind = ClassKind::Phantom;
        match name {
            ClassName::CLONEABLE | ClassName::SERIALIZABLE => {
                class.modifiers = Modifiers::INTERFACE | Modifiers::ABSTRACT;
            }
            ClassName::STRING | ClassName::CLASS | ClassName::METHOD_TYPE => {
                class.modifiers = Modifiers::FINAL;
                class.interfaces.push(ClassName::SERIALIZABLE);
            }
            ClassName::THROWABLE => class.interfaces.push(ClassName::SERIALIZABLE),
            ClassName::METHOD_HANDLE | ClassName::VAR_HANDLE | ClassName::CALL_SITE => {}
            _ => class.superclass = exception_superclass(name),
        }
        class
    }

    /// Whether `superclass` and `interfaces` are all of its direct supertypes.
    pub(super) fn has_known_supertypes(&self) -> bool {
        !self.is_phantom()
            || self.is_interface()
            || matches!(self.name, ClassName::OBJECT | ClassName::THROWABLE)
            || exception_superclass(self.name).is_some()
    }

    /// False for interfaces, and for missing classes that may be interfaces.
    pub(in crate::ir) fn is_known_not_to_be_interface(&self) -> bool {
        !self.is_interface()
            && (!self.is_phantom() || self.superclass.is_some() || self.name == ClassName::OBJECT)
    }

    /// Whether it is missing, and may have fields.
    pub(super) fn may_hide_field(&self) -> bool {
        self.is_phantom() && !self.is_interface() && self.name != ClassName::OBJECT
    }

    /// Whether it is missing, and may have a method of this name.
    pub(super) fn may_hide_method(&self, name: &str) -> bool {
        self.may_hide_field()
            || self.is_phantom() && self.name == ClassName::OBJECT && OBJECT_METHODS.contains(&name)
    }
}

fn exception_superclass(name: ClassName) -> Option<ClassName> {
    use ClassName as Name;
    Some(match name {
        Name::EXCEPTION | Name::ERROR => Name::THROWABLE,
        Name::RUNTIME_EXCEPTION => Name::EXCEPTION,
        Name::ARITHMETIC_EXCEPTION
        | Name::ARRAY_STORE_EXCEPTION
        | Name::CLASS_CAST_EXCEPTION
        | Name::ILLEGAL_MONITOR_STATE_EXCEPTION
        | Name::INDEX_OUT_OF_BOUNDS_EXCEPTION
        | Name::NEGATIVE_ARRAY_SIZE_EXCEPTION
        | Name::NULL_POINTER_EXCEPTION => Name::RUNTIME_EXCEPTION,
        Name::ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION => Name::INDEX_OUT_OF_BOUNDS_EXCEPTION,
        Name::VIRTUAL_MACHINE_ERROR | Name::LINKAGE_ERROR => Name::ERROR,
        Name::OUT_OF_MEMORY_ERROR => Name::VIRTUAL_MACHINE_ERROR,
        Name::CLASS_CIRCULARITY_ERROR
        | Name::CLASS_FORMAT_ERROR
        | Name::INCOMPATIBLE_CLASS_CHANGE_ERROR
        | Name::NO_CLASS_DEF_FOUND_ERROR
        | Name::VERIFY_ERROR => Name::LINKAGE_ERROR,
        Name::ILLEGAL_ACCESS_ERROR | Name::NO_SUCH_FIELD_ERROR | Name::NO_SUCH_METHOD_ERROR => {
            Name::INCOMPATIBLE_CLASS_CHANGE_ERROR
        }
        Name::UNSUPPORTED_CLASS_VERSION_ERROR => Name::CLASS_FORMAT_ERROR,
        _ => return None,
    })
}
