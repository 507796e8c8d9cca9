//! `dynamicinvoke`, dynamic constants and `VarHandle`s.

use flowthrough_core::ir::{
    Bootstrap, Class, ClassName, Constant, DynamicConstantData, FieldSignature, InvokeKind, Local,
    Member, Method, MethodHandleData, MethodSignature, Modifiers, Scene, Type,
};

use super::globals::Global;
use super::lambdas;
use super::script::Script;
use super::site::{Site, shared_model};

const BUILDER: &str = "java.lang.StringBuilder";

/// The model of a `dynamicinvoke`, and whether that is all that the site does.
pub(super) fn call_site<'s>(
    site: Site<'s>,
    bootstrap: Bootstrap,
    call: MethodSignature,
) -> (&'s Method, bool) {
    let scene = site.scene;
    let arguments = &scene[bootstrap].arguments;
    let known = match names(scene, scene[scene[bootstrap].method]) {
        ("java.lang.invoke.LambdaMetafactory", _) => lambdas::factory(site, call, arguments),
        ("java.lang.invoke.StringConcatFactory", _) => Some(concatenation(site, call)),
        ("java.lang.runtime.ObjectMethods", _) => {
            let write = |script: &mut Script| record_method(script, &scene[call.name], arguments);
            Some(site.model("Record", with_method(scene, call, write)))
        }
        ("java.lang.runtime.SwitchBootstraps", _) => {
            Some(shared_model(scene, "Switch", call, with_method(scene, call, |_| None)))
        }
        _ => None,
    };
    let link = |script: &mut Script| {
        let ty = script.constant(Constant::MethodType(call.ty));
        call_bootstrap(script, bootstrap, ty);
        None
    };
    let unknown = || (site.model("Link", with_method(scene, call, link)), false);
    known.map_or_else(unknown, |model| (model, true))
}

pub(super) fn concatenates(scene: &Scene, bootstrap: Bootstrap) -> bool {
    names(scene, scene[scene[bootstrap].method]).0 == "java.lang.invoke.StringConcatFactory"
}

/// A method without parameters that computes a dynamic constant.
pub(super) fn constant(site: Site<'_>, constant: DynamicConstantData) -> &Method {
    let (scene, DynamicConstantData { name, ty, bootstrap }) = (site.scene, constant);
    let compute = |script: &mut Script| {
        let (class, method) = names(scene, scene[scene[bootstrap].method]);
        let method = if class == "java.lang.invoke.ConstantBootstraps" { method } else { "" };
        match (method, &*scene[bootstrap].arguments) {
            ("invoke", [Constant::MethodHandle(handle), rest @ ..]) => {
                call_with_constants(script, scene[*handle], Vec::new(), rest)
            }
            ("enumConstant" | "getStaticFinal", arguments) => {
                let owner = if let [Constant::Class(owner)] = *arguments { owner } else { ty };
                Some(script.load(None, FieldSignature { class: owner.as_class()?, name, ty }))
            }
            _ => {
                let ty = script.default(ClassName::CLASS.into());
                call_bootstrap(script, bootstrap, ty)
            }
        }
    };
    let call =
        MethodSignature { class: ClassName::CALL_SITE, name, ty: scene.method_type(&[], ty) };
    site.model("Constant", with_method(scene, call, compute))
}

/// The model of an access through a `VarHandle`. It does not know the handle's field, and so takes
/// any of the first coordinate's, or any static field that has a handle.
pub(super) fn variable_access(scene: &Scene, call: MethodSignature) -> &Method {
    let value_count = match &scene[call.name] {
        name if name.contains("ompareAnd") => 2,
        name => usize::from(name.starts_with("set") || name.starts_with("getAnd")),
    };
    shared_model(scene, "Variable", call, |class| {
        let mut script = Script::new(scene, MethodSignature { class: class.name, ..call }, false);
        let operands = script.inputs[1..].to_vec();
        let holder = operands.first().copied().filter(|_| operands.len() > value_count);
        let field = if holder.is_some() { Global::AnyField } else { Global::Handled }.field(scene);
        let is_reference = |script: &Script, local| script.type_of(local).is_reference();
        let mut old = None;
        if holder.is_none_or(|it| is_reference(&script, it)) {
            old = scene[call.ty].result.is_reference().then(|| script.load(holder, field));
            let new = operands.last().filter(|&&it| value_count > 0 && is_reference(&script, it));
            if let Some(&new) = new {
                script.maybe(|script| script.store(holder, field, new));
            }
        }
        class.methods.push(script.into_method(old));
    })
}

/// Gives a class a static method with the name and type of `call`.
fn with_method<'s>(
    scene: &'s Scene,
    call: MethodSignature,
    write: impl FnOnce(&mut Script<'s>) -> Option<Local>,
) -> impl FnOnce(&mut Class) {
    move |class| {
        let mut script = Script::new(scene, MethodSignature { class: class.name, ..call }, true);
        let result = write(&mut script);
        class.methods.push(script.into_method(result));
    }
}

fn names(scene: &Scene, handle: MethodHandleData) -> (&str, &str) {
    match handle.member {
        Member::Method(method) => (&scene[method.class], &scene[method.name]),
        Member::Field(field) => (&scene[field.class], &scene[field.name]),
    }
}

/// Sites share a model unless it calls `toString`, whose targets should be the site's own.
fn concatenation(site: Site<'_>, call: MethodSignature) -> &Method {
    let fill = with_method(site.scene, call, |script| join(script, &script.inputs.clone()));
    match site.scene[call.ty].parameters.iter().any(|&ty| needs_to_string(ty)) {
        true => site.model("Concat", fill),
        false => shared_model(site.scene, "Concat", call, fill),
    }
}

fn needs_to_string(ty: Type) -> bool {
    ty.is_reference() && ty != Type::STRING
}

/// Joins values with a `StringBuilder`, as compilers did before Java 9.
fn join(script: &mut Script, parts: &[Local]) -> Option<Local> {
    let (scene, builder) = (script.scene, script.construct(BUILDER, &[]));
    for &part in parts {
        let part = match needs_to_string(script.type_of(part)) {
            true => call_object_method(script, "toString", &[part], Type::STRING)?,
            false => part,
        };
        let Some(builder) = builder else { continue };
        let ty = script.type_of(part);
        // The JDK asks even a string, which gives itself.
        if ty == Type::STRING {
            call_object_method(script, "toString", &[part], ty);
        }
        let ty = if matches!(ty, Type::BYTE | Type::SHORT) { Type::INT } else { ty };
        let append = scene.method_signature(BUILDER, "append", &[ty], script.type_of(builder));
        script.call(InvokeKind::Virtual, append, &[builder, part]);
    }
    match builder {
        Some(builder) => call_object_method(script, "toString", &[builder], Type::STRING),
        None => Some(script.allocate(Type::STRING)),
    }
}

/// Calls a method of `Object` on the first operand, as one of that operand's own class.
fn call_object_method(
    script: &mut Script,
    name: &str,
    operands: &[Local],
    result: Type,
) -> Option<Local> {
    let scene = script.scene;
    let class = script.type_of(operands[0]).as_class().unwrap_or(ClassName::OBJECT);
    let ty = scene.method_type(&[Type::OBJECT][..operands.len() - 1], result);
    let method = MethodSignature { class, name: scene.symbol(name), ty };
    script.call(script.dispatch_kind(class), method, operands)
}

/// `toString`, `hashCode` or `equals` of a record, which calls the same on its components.
fn record_method(script: &mut Script, name: &str, arguments: &[Constant]) -> Option<Local> {
    let (scene, inputs) = (script.scene, script.inputs.clone());
    let mut parts = Vec::new();
    for argument in arguments {
        let &Constant::MethodHandle(getter) = argument else { continue };
        let values = inputs.iter().take(2).map(|&it| script.call_handle(scene[getter], &[it]));
        let values: Vec<_> = values.collect::<Option<_>>()?;
        parts.push(*values.first()?);
        if name != "toString" && script.type_of(values[0]).is_reference() {
            let result = if name == "equals" { Type::BOOLEAN } else { Type::INT };
            script.maybe(|script| _ = call_object_method(script, name, &values, result));
        }
    }
    if name != "toString" {
        return None;
    }
    // The JDK formats each component, even a number, by way of a string. This stands for those.
    parts.push(script.default(Type::STRING));
    join(script, &parts)
}

fn call_bootstrap(script: &mut Script, bootstrap: Bootstrap, ty: Local) -> Option<Local> {
    let (scene, class) = (script.scene, script.default(ClassName::CLASS.into()));
    let lookup = script.construct("java.lang.invoke.MethodHandles$Lookup", &[class]);
    let lookup = lookup.unwrap_or_else(|| script.constant(Constant::Null));
    let operands = vec![lookup, script.default(Type::STRING), ty];
    let call = &scene[bootstrap];
    call_with_constants(script, scene[call.method], operands, &call.arguments)
}

/// Calls a handle with `operands` and then `constants`, which a variable arity collects.
fn call_with_constants(
    script: &mut Script,
    handle: MethodHandleData,
    mut operands: Vec<Local>,
    constants: &[Constant],
) -> Option<Local> {
    let scene = script.scene;
    operands.extend(constants.iter().map(|&constant| script.constant(constant)));
    if let Member::Method(method) = handle.member
        && let Some(method) = scene.resolve_method(method).candidate()
        && method.modifiers.contains(Modifiers::VARARGS | Modifiers::STATIC)
        && let Some((&array, fixed)) = scene[method.signature.ty].parameters.split_last()
    {
        let rest = operands.split_off(fixed.len().min(operands.len()));
        operands.push(script.array(array, &rest));
    }
    script.call_handle(handle, &operands)
}
