//! What the JDK's native methods do with references.

use flowthrough_core::ir::{Body, ClassName, Local, Method, Modifiers, Scene, Type};

use super::globals::{Global, PRIMITIVES};
use super::reflection::throw_wrapped;
use super::script::Script;

const THREAD: &str = "java.lang.Thread";

/// The packages whose native methods run no Java code and keep no reference, unless they have a
/// model or their signature suggests it.
const CORE_PACKAGES: [&str; 9] = [
    "java.io.",
    "java.lang.",
    "java.net.",
    "java.nio.",
    "java.security.",
    "java.util.",
    "jdk.internal.",
    "sun.misc.",
    "sun.nio.",
];

/// The body that stands for a native method, if it needs one, and whether that is all that the
/// method does.
pub(super) fn model(scene: &Scene, method: &Method) -> (Option<Body>, bool) {
    let signature = method.signature;
    let (class, name) = (&scene[signature.class], &scene[signature.name]);
    if !CORE_PACKAGES.iter().any(|package| class.starts_with(package)) {
        return (None, false);
    }
    let class = class.rsplit('.').next().unwrap_or(class);
    // A library's `JNI_OnLoad` and `JNI_OnUnload` may call anything.
    if class.contains("NativeLibrar") && matches!(name, "load" | "load0" | "unload") {
        return (None, false);
    }
    let mut script = Script::new(scene, signature, method.is_static());
    for &exception in &method.exceptions {
        throw_new(&mut script, &scene[exception]);
    }
    let result = scene[signature.ty].result;
    let known =
        moves(&mut script, class, name, result).or_else(|| upcalls(&mut script, class, name));
    if let Some(result) = known {
        // It may run the initialiser of the class that it defines.
        return (Some(script.finish(result)), name != "defineClass0");
    }
    let is_complete = only_inspects(class, name) && result.base() != Type::OBJECT
        || !may_be_subclassed(scene, result)
            && !scene[signature.ty].parameters.iter().any(|&ty| is_abstract(scene, ty));
    for input in script.inputs.clone() {
        if let Some(element) = script.type_of(input).element().filter(|it| it.is_primitive()) {
            let number = script.default(element);
            script.set_element(input, number);
        }
    }
    let made =
        (result.is_reference() && !is_abstract(scene, result)).then(|| make(&mut script, result));
    let is_needed = made.is_some() || is_complete && !method.exceptions.is_empty();
    (is_needed.then(|| script.finish(made)), is_complete)
}

/// Writes a method that moves references, and gives its result; `None` if it is not one.
fn moves(script: &mut Script, class: &str, name: &str, result: Type) -> Option<Option<Local>> {
    let (scene, inputs) = (script.scene, script.inputs.clone());
    match (class, name, &inputs[..]) {
        // A clone is the same abstract object as its original.
        ("Object", "clone", &[this]) | ("Throwable", "fillInStackTrace", &[this, ..]) => {
            return Some(Some(this));
        }
        ("String", "intern", &[this]) => {
            script.may_return(Some(this));
            script.write(Global::Interned, this);
            return Some(Some(script.read(Global::Interned, result)));
        }
        ("System", "arraycopy", &[source, _, target, ..]) => {
            let element = script.element(source);
            script.maybe(|script| script.set_element(target, element));
            for ty in PRIMITIVES.into_iter().filter_map(|(ty, _)| ty.array()) {
                script.maybe(|script| {
                    let [source, target] = [source, target].map(|it| script.convert(it, ty));
                    let element = script.element(source);
                    script.set_element(target, element);
                });
            }
            throw_new(script, "java.lang.ArrayIndexOutOfBoundsException");
        }
        ("System", "setIn0" | "setOut0" | "setErr0", &[stream]) => {
            let field =
                script.field("java.lang.System", &name[3..name.len() - 1].to_lowercase())?;
            script.store(None, field, stream);
        }
        ("Array", "get", &[array, _]) => {
            for (ty, _) in PRIMITIVES {
                let number = script.default(ty);
                script.may_return(Some(number));
            }
            return Some(Some(script.element(array)));
        }
        ("Array", "set", &[array, _, value]) => script.set_element(array, value),
        ("Array", "newArray" | "multiNewArray", _) => return Some(any_array(script, name)),
        ("Unsafe", "throwException", &[_, exception]) => script.may_throw(exception),
        ("Unsafe", _, &[_, holder, _, ref values @ ..])
            if script.type_of(holder) == Type::OBJECT
                && (name.contains("Reference") || name.contains("Object")) =>
        {
            let field = Global::AnyField.field(scene);
            let old = result.is_reference().then(|| script.load(Some(holder), field));
            if let Some(&new) = values.last() {
                script.maybe(|script| script.store(Some(holder), field, new));
            }
            return Some(old);
        }
        ("Reference", "get0", &[this]) => {
            return Some(Some(
                script.load(Some(this), script.field("java.lang.ref.Reference", "referent")?),
            ));
        }
        ("StackTraceElement", "initStackTraceElements", &[elements, ..]) => {
            let element = script.element(elements);
            fill(script, element);
        }
        ("StackTraceElement", "initStackTraceElement", &[element, ..]) => fill(script, element),
        ("Thread", "getThreads" | "getAllThreads", _) => {
            let thread = script.read(Global::Kept, result.base());
            return Some(Some(script.array(result, &[thread])));
        }
        ("Thread", "currentThread" | "currentCarrierThread", _)
        | ("Reference", "getAndClearReferencePendingList", _)
        | ("Class", "getProtectionDomain0", _)
        | ("AccessController", "getProtectionDomain", _)
        | ("VM", "latestUserDefinedLoader0", _) => {
            return Some(Some(script.read(Global::Kept, result)));
        }
        ("Thread", "setCurrentThread", _)
        | ("Module", "defineModule0", _)
        | ("BootLoader", "setBootLoaderUnnamedModule0", _)
        | ("ClassLoader" | "Unsafe", "defineClass0" | "defineClass1" | "defineClass2", _) => {
            for input in inputs {
                if script.type_of(input) != Type::OBJECT {
                    script.write(Global::Kept, input);
                }
            }
        }
        ("MethodHandleNatives", "resolve", &[member, ..]) => return Some(Some(member)),
        // The enclosing class, and the name and descriptor of the method.
        ("Class", "getEnclosingMethod0", _) => {
            let parts = [ClassName::CLASS.into(), Type::STRING].map(|ty| script.default(ty));
            return Some(Some(script.array(result, &parts)));
        }
        _ => return None,
    }
    Some(None)
}

/// Writes a method that runs Java code, and gives its result; `None` if it is not one.
fn upcalls(script: &mut Script, class: &str, name: &str) -> Option<Option<Local>> {
    let (scene, inputs) = (script.scene, script.inputs.clone());
    match (class, name, &inputs[..]) {
        ("Thread", "start0", &[thread]) => {
            script.write(Global::Kept, thread);
            script.catching(
                |script| _ = script.call_named(THREAD, "run", &[thread]),
                |script, it| {
                    _ = script.call_named(THREAD, "dispatchUncaughtException", &[thread, it])
                },
            );
            script.call_named(THREAD, "exit", &[thread]);
        }
        ("Continuation", "enterSpecial", &[continuation, ..]) => {
            script.call_named("jdk.internal.vm.Continuation", "enter", &[continuation]);
        }
        ("Class", "forName0", &[name, _, loader, ..]) => {
            script.call_named("java.lang.ClassLoader", "loadClass", &[loader, name]);
        }
        ("AccessController", "doPrivileged", &[action, ..]) => {
            let interface = &scene[script.type_of(action).as_class()?];
            return Some(script.call_named(interface, "run", &[action]));
        }
        ("Signal", "handle0", _) => {
            _ = script.call_named("jdk.internal.misc.Signal", "dispatch", &[])
        }
        ("StackStreamFactory$AbstractStackWalker", "callStackWalk", &[walker, ..]) => {
            let class = &scene[script.type_of(walker).as_class()?];
            return Some(script.call_named(class, "doStackWalk", &[walker]));
        }
        ("Perf", "createLong" | "createByteArray", _)
        | ("NativeImageBuffer", "getNativeMap", _) => {
            let address = script.default(Type::LONG);
            return Some(script.construct("java.nio.DirectByteBuffer", &[address]));
        }
        // The sites that ask for these calls have models of their own, or are unresolved.
        (_, "invoke0" | "newInstance0", _) if class.contains("Accessor") => {
            let cause = script.read(Global::Supplied, Type::THROWABLE);
            throw_wrapped(script, cause);
        }
        _ => return None,
    }
    Some(None)
}

/// Whether the method neither keeps nor calls the objects that it is given.
fn only_inspects(class: &str, name: &str) -> bool {
    match class {
        "Unsafe" => !name.starts_with("ensure"),
        _ => matches!(
            class,
            "Object"
                | "Class"
                | "System"
                | "Thread"
                | "Array"
                | "Module"
                | "AccessController"
                | "Reference"
                | "PhantomReference"
                | "Executable"
                | "ClassLoader"
                | "ConstantPool"
        ),
    }
}

/// Whether values of the type, or its elements, can be of classes that it tells nothing of.
fn is_abstract(scene: &Scene, ty: Type) -> bool {
    let class = ty.base().as_class();
    class.is_some_and(|it| it == ClassName::OBJECT || !super::is_concrete(scene.class(it)))
}

fn may_be_subclassed(scene: &Scene, ty: Type) -> bool {
    ty.base().as_class().is_some_and(|it| !scene.class(it).modifiers.contains(Modifiers::FINAL))
}

/// Points-to analysis takes this `Object[]` to be of every array type of references.
fn any_array(script: &mut Script, name: &str) -> Option<Local> {
    let array = script.allocate(Type::OBJECT.array()?);
    let is_nested = name == "multiNewArray";
    for (ty, _) in PRIMITIVES {
        let numbers = script.allocate(ty.array()?);
        script.may_return(Some(numbers));
        if is_nested {
            script.set_element(array, numbers);
        }
    }
    if is_nested {
        script.set_element(array, array);
    }
    Some(array)
}

fn throw_new(script: &mut Script, class: &str) {
    script.maybe(|script| {
        let message = script.default(Type::STRING);
        if let Some(exception) = script.construct(class, &[message]) {
            script.may_throw(exception);
        }
    });
}

/// An object as the JVM makes it, without a constructor. An array has such elements.
pub(super) fn make(script: &mut Script, ty: Type) -> Local {
    let base = ty.base();
    let mut made = if is_plain(base) { script.default(base) } else { script.allocate(base) };
    if !is_plain(base) {
        fill(script, made);
    }
    let arrays = std::iter::successors(base.array(), |it| it.array());
    for array in arrays.take(ty.dimensions().into()) {
        made = script.array(array, &[made]);
    }
    made
}

/// Gives values to the fields that hold strings, classes, or arrays of those or of numbers.
pub(super) fn fill(script: &mut Script, object: Local) {
    let scene = script.scene;
    let classes =
        script.type_of(object).as_class().into_iter().flat_map(|it| scene.superclasses(it));
    for field in classes.flat_map(|class| &scene.class(class).fields) {
        let ty = field.signature.ty;
        if ty.is_reference() && is_plain(ty.base()) && !field.modifiers.contains(Modifiers::STATIC)
        {
            let value = make(script, ty);
            script.store(Some(object), field.signature, value);
        }
    }
}

fn is_plain(ty: Type) -> bool {
    matches!(ty.as_class(), None | Some(ClassName::STRING | ClassName::CLASS))
}
