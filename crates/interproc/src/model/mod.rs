//! One model of the JVM for all three kinds of call graph.
//!
//! Whatever the JVM does beyond running bytecode is written as Jimple: the bodies of native
//! methods, a class for each lambda, the start-up. An algorithm therefore only has to ask the
//! [`Linker`] what each site runs, and decide which classes a virtual call is made on. The
//! answers depend on the site alone, which is why points-to ⊆ RTA ⊆ CHA.

mod client;
mod dynamic;
mod globals;
mod lambdas;
mod linker;
mod natives;
mod reflection;
mod script;
mod site;
mod start_up;
pub(crate) mod summaries;
mod tracing;

use flowthrough_core::ir::{Class, Method, Modifiers, Scene};

pub(crate) use self::globals::Global;
pub(crate) use self::linker::{Host, Link, Linker, Selector, Target};

/// Whether a class is known to be one that can have instances.
pub(crate) fn is_concrete(class: &Class) -> bool {
    !class.is_phantom() && !class.is_interface() && !class.modifiers.contains(Modifiers::ABSTRACT)
}

/// Whether a method only passes its operands on, so that analysing all its calls together would
/// mix up objects from all over the program.
pub(crate) fn is_conduit(scene: &Scene, method: &Method) -> bool {
    let name = &scene[method.signature.name];
    match &scene[method.signature.class] {
        "java.lang.Object" => name == "clone",
        "java.lang.Class" => name == "cast",
        "java.lang.System" => name == "arraycopy",
        "java.lang.Throwable" => name == "fillInStackTrace",
        "java.lang.reflect.Array" => {
            matches!(name, "get" | "set" | "newInstance" | "newArray" | "multiNewArray")
        }
        "java.security.AccessController" => name.contains("Privileged"),
        "java.util.Arrays" => name.starts_with("copyOf") || name == "fill",
        "java.util.Objects" => name.starts_with("requireNonNull"),
        "jdk.internal.misc.Unsafe" | "sun.misc.Unsafe" => {
            name.contains("Reference") || name.contains("Object")
        }
        class => class.strip_prefix(globals::JVM).is_some_and(|it| it.starts_with("Variable")),
    }
}
