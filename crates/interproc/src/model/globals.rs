//! The JVM's own state, as the fields of a synthetic class.

use flowthrough_core::ir::{
    Class, ClassKind, ClassName, Field, FieldSignature, MethodSignature, Modifiers, Scene, Type,
};

/// The name of that class, and the start of the names of the models that sites share.
pub(super) const JVM: &str = "flowthrough.$$Jvm";

/// A place where the JVM, or code that is not analysed, keeps references.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Global {
    /// Threads, class loaders, modules, `Reference`s and the like, to be told apart by type.
    Kept,
    /// Interned strings.
    Interned,
    /// Objects that have a finalizer.
    Finalizable,
    /// The exceptions that any instruction may throw.
    Thrown,
    /// The exceptions that leave an entry point, a class initialiser or a finalizer.
    Uncaught,
    /// The content of the static fields that have a `VarHandle`.
    Handled,
    /// What has been passed to unknown code.
    Escaped,
    /// What unknown code may return.
    Supplied,
    /// A made-up field of `Object` that stands for all of an object's fields or elements.
    AnyField,
}

const NAMES: [&str; 9] = [
    "kept",
    "interned",
    "finalizable",
    "thrown",
    "uncaught",
    "handled",
    "escaped",
    "supplied",
    "anyField",
];

/// Java's primitive types, each with its wrapper.
pub(super) const PRIMITIVES: [(Type, &str); 8] = [
    (Type::BOOLEAN, "java.lang.Boolean"),
    (Type::BYTE, "java.lang.Byte"),
    (Type::CHAR, "java.lang.Character"),
    (Type::SHORT, "java.lang.Short"),
    (Type::INT, "java.lang.Integer"),
    (Type::LONG, "java.lang.Long"),
    (Type::FLOAT, "java.lang.Float"),
    (Type::DOUBLE, "java.lang.Double"),
];

impl Global {
    pub(crate) fn field(self, scene: &Scene) -> FieldSignature {
        let name = scene.symbol(NAMES[self as usize]);
        let class =
            if matches!(self, Self::AnyField) { ClassName::OBJECT } else { jvm_class(scene) };
        FieldSignature { class, name, ty: Type::OBJECT }
    }
}

/// A static field that holds any value of a primitive type.
pub(super) fn unknown_value(scene: &Scene, ty: Type) -> FieldSignature {
    FieldSignature { class: jvm_class(scene), name: scene.symbol("unknown"), ty }
}

/// A static method that gives an unknown object of this type.
pub(super) fn stand_in(scene: &Scene, ty: Type) -> MethodSignature {
    let (name, ty) = (scene.symbol("standIn"), scene.method_type(&[], ty));
    MethodSignature { class: jvm_class(scene), name, ty }
}

/// A static method that stands for `values()` of every enum that the program mentions.
pub(super) fn enum_values(scene: &Scene) -> MethodSignature {
    let (name, ty) = (scene.symbol("enumValues"), scene.method_type(&[], Type::OBJECT));
    MethodSignature { class: jvm_class(scene), name, ty }
}

pub(super) fn jvm_class(scene: &Scene) -> ClassName {
    let name = scene.class_name(JVM);
    let make = || {
        let mut class = Class::new(name);
        class.kind = ClassKind::Library;
        let references = NAMES[..Global::AnyField as usize].iter().map(|&it| (it, Type::OBJECT));
        for (field, ty) in references.chain(PRIMITIVES.map(|it| ("unknown", it.0))) {
            class.fields.push(Field::new(scene.field_signature(JVM, field, ty), Modifiers::STATIC));
        }
        class
    };
    scene.synthetic_class(name, make).name
}
