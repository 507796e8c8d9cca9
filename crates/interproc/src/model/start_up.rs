//! What the JVM does before, beside and after the program.

use flowthrough_core::ir::{ClassName, Constant, Local, Type};

use super::globals::Global;
use super::natives::fill;
use super::script::Script;

const SYSTEM: &str = "java.lang.System";
const THREAD: &str = "java.lang.Thread";
const GROUP: &str = "java.lang.ThreadGroup";
const LOADER: &str = "java.lang.ClassLoader";

/// What instructions throw. The scene knows these even without a JDK.
const EXCEPTIONS: [ClassName; 17] = [
    ClassName::ARITHMETIC_EXCEPTION,
    ClassName::ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION,
    ClassName::ARRAY_STORE_EXCEPTION,
    ClassName::CLASS_CAST_EXCEPTION,
    ClassName::CLASS_CIRCULARITY_ERROR,
    ClassName::CLASS_FORMAT_ERROR,
    ClassName::ILLEGAL_ACCESS_ERROR,
    ClassName::ILLEGAL_MONITOR_STATE_EXCEPTION,
    ClassName::INCOMPATIBLE_CLASS_CHANGE_ERROR,
    ClassName::NEGATIVE_ARRAY_SIZE_EXCEPTION,
    ClassName::NO_CLASS_DEF_FOUND_ERROR,
    ClassName::NO_SUCH_FIELD_ERROR,
    ClassName::NO_SUCH_METHOD_ERROR,
    ClassName::NULL_POINTER_EXCEPTION,
    ClassName::OUT_OF_MEMORY_ERROR,
    ClassName::UNSUPPORTED_CLASS_VERSION_ERROR,
    ClassName::VERIFY_ERROR,
];
const MORE_EXCEPTIONS: [&str; 7] = [
    "java.lang.AbstractMethodError",
    "java.lang.BootstrapMethodError",
    "java.lang.ExceptionInInitializerError",
    "java.lang.InstantiationError",
    "java.lang.StackOverflowError",
    "java.lang.UnsatisfiedLinkError",
    "java.lang.invoke.WrongMethodTypeException",
];

/// Writes the objects that exist in any run, and with `has_start_up` the calls that the JVM makes.
pub(super) fn write(script: &mut Script, has_start_up: bool) {
    let text = script.default(Type::STRING);
    let mirror = script.default(ClassName::CLASS.into());
    script.write(Global::Interned, text);
    for constant in [text, mirror] {
        // This makes the class one that has instances.
        script.allocate(script.type_of(constant));
        fill(script, constant);
    }
    exceptions(script, has_start_up);
    if has_start_up {
        start_up(script, mirror);
    } else {
        stand_ins(script);
    }
}

fn exceptions(script: &mut Script, runs_constructors: bool) {
    let more = MORE_EXCEPTIONS.map(|name| script.class(name).map(|class| class.name));
    let (message, cause) =
        (script.default(Type::STRING), script.read(Global::Uncaught, Type::THROWABLE));
    for class in EXCEPTIONS.into_iter().chain(more.into_iter().flatten()) {
        let (exception, name) = (script.allocate(class.into()), &script.scene[class]);
        let wraps = name.ends_with("InitializerError");
        if runs_constructors {
            script.call_named(name, "<init>", &[exception]);
            script.call_named(name, "<init>", &[exception, if wraps { cause } else { message }]);
        } else {
            set(script, exception, "java.lang.Throwable", "detailMessage", message);
        }
        if wraps {
            set(script, exception, "java.lang.Throwable", "cause", cause);
        }
        script.write(Global::Thrown, exception);
    }
    // An error leaves a class initialiser unwrapped.
    let error = script.convert(cause, ClassName::ERROR.into());
    script.write(Global::Thrown, error);
}

fn start_up(script: &mut Script, mirror: Local) -> Option<()> {
    let (text, null) = (script.default(Type::STRING), script.constant(Constant::Null));
    let system_group = script.construct(GROUP, &[])?;
    let group = script.construct(GROUP, &[null, system_group, text])?;
    let thread = script.construct(THREAD, &[group, text])?;
    script.write(Global::Kept, thread);
    // The first of these is Java 8's.
    for phase in ["initializeSystemClass", "initPhase1", "initPhase2", "initPhase3"] {
        script.call_named(SYSTEM, phase, &[]);
    }
    script.call_named("sun.launcher.LauncherHelper", "checkAndLoadMain", &[]);

    let loader = script.read(Global::Kept, script.class(LOADER)?.name.into());
    script.call_named(LOADER, "loadClass", &[loader, text]);
    script.call_named(LOADER, "addClass", &[loader, mirror]);
    script.call_named(LOADER, "findNative", &[loader]);
    set(script, mirror, "java.lang.Class", "classLoader", loader);
    if let Some(field) = script.field(LOADER, "unnamedModule") {
        for module in [script.load(Some(loader), field), script.read(Global::Kept, field.ty)] {
            set(script, mirror, "java.lang.Class", "module", module);
        }
    }

    let finalizable = script.read(Global::Finalizable, Type::OBJECT);
    script.call_named("java.lang.ref.Finalizer", "register", &[finalizable]);
    let uncaught = script.read(Global::Uncaught, Type::THROWABLE);
    script.call_named(THREAD, "dispatchUncaughtException", &[thread, uncaught]);
    script.call_named(THREAD, "exit", &[thread]);
    script.call_named("java.lang.Shutdown", "shutdown", &[]);
    Some(())
}

/// Puts unknown objects where the start-up would leave real ones.
fn stand_ins(script: &mut Script) -> Option<()> {
    for name in ["in", "out", "err", "props", "lineSeparator"] {
        let field = script.field(SYSTEM, name)?;
        let value = script.stand_in(field.ty);
        script.store(None, field, value);
    }
    let thread = script.allocate(script.class(THREAD)?.name.into());
    fill(script, thread);
    script.write(Global::Kept, thread);
    Some(())
}

fn set(script: &mut Script, object: Local, class: &str, field: &str, value: Local) {
    if let Some(field) = script.field(class, field) {
        script.store(Some(object), field, value);
    }
}
