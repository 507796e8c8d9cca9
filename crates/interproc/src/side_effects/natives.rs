//! The native methods of the JDK whose effect on fields and elements is known.

use flowthrough_core::ir::{MethodSignature, Scene};

pub(super) enum Native {
    Harmless,
    CopiesElements,
    Unknown,
}

pub(super) fn classify(scene: &Scene, method: MethodSignature) -> Native {
    let Some(class) = scene[method.class].strip_prefix("java.lang.") else {
        return Native::Unknown;
    };
    match (class, &scene[method.name]) {
        ("System", "arraycopy") => Native::CopiesElements,
        ("Float" | "Double" | "StrictMath", _)
        | (_, "registerNatives")
        | ("Object", "hashCode" | "getClass")
        | ("StringUTF16", "isBigEndian")
        | ("System", "identityHashCode" | "nanoTime" | "currentTimeMillis")
        | ("Thread", "currentThread" | "holdsLock")
        | ("Class", "isInstance" | "isAssignableFrom" | "isInterface" | "isArray" | "isPrimitive")
        | ("Class", "getSuperclass" | "getModifiers" | "desiredAssertionStatus0")
        | ("reflect.Array", "getLength" | "newArray")
        // It writes only to an exception's private record of the stack.
        | ("Throwable", "fillInStackTrace") => Native::Harmless,
        _ => Native::Unknown,
    }
}
