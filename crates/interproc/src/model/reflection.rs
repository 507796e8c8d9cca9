//! Calls of the reflection API, resolved where their names are constants.

use flowthrough_core::ir::{
    Body, ClassName, Constant, Field, Invoke, InvokeKind, Local, Method, MethodSignature,
    Modifiers, Scene, Spot, Symbol, Type,
};

use super::globals::{self, Global};
use super::script::Script;
use super::site::Site;
use super::tracing::{Operand, Query};
use crate::call_graph::Reason;

/// The classes whose methods can be a [`Request`].
pub(super) const CLASSES: [&str; 8] = [
    "java.lang.Class",
    "java.lang.invoke.MethodHandles$Lookup",
    "java.lang.reflect.Constructor",
    "java.lang.reflect.Field",
    "java.lang.reflect.Method",
    "java.lang.reflect.Proxy",
    "jdk.internal.misc.Unsafe",
    "sun.misc.Unsafe",
];

/// What a reflective call asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    InitializeByName,
    Initialize,
    Instantiate,
    Allocate,
    Invoke,
    Get,
    Set,
    StaticHandle,
    Proxy,
}

/// What a reflective site does, beside running the JDK's method.
#[derive(Default)]
pub(super) struct Outcome<'s> {
    pub(super) model: Option<&'s Method>,
    pub(super) initialized: Vec<ClassName>,
    pub(super) gap: Option<Reason>,
}

impl Request {
    pub(super) fn of(scene: &Scene, method: MethodSignature) -> Option<Self> {
        let class = scene[method.class].rsplit('.').next()?;
        Some(match (class, &scene[method.name]) {
            ("Class", "forName") if scene[method.ty].parameters.first() == Some(&Type::STRING) => {
                Self::InitializeByName
            }
            (_, "ensureInitialized" | "ensureClassInitialized") => Self::Initialize,
            ("Class", "newInstance") => Self::Instantiate,
            ("Unsafe", "allocateInstance") => Self::Allocate,
            ("Constructor", "newInstance") | ("Method", "invoke") => Self::Invoke,
            ("Field", "get") => Self::Get,
            ("Field", "set") => Self::Set,
            (_, "findStaticVarHandle") => Self::StaticHandle,
            ("Proxy", "newProxyInstance") => Self::Proxy,
            _ => return None,
        })
    }

    pub(super) fn resolve(self, site: Site<'_>) -> Outcome<'_> {
        let traced = site.host.body(site.scene).ok().and_then(|body| {
            let operand = Operand { scene: site.scene, body, value: Constant::Null.into() };
            self.trace(site, operand, only_call(body, site.spot)?)
        });
        traced.unwrap_or(Outcome { gap: Some(Reason::Reflection), ..Outcome::default() })
    }

    fn trace<'s>(self, site: Site<'s>, at: Operand<'s>, call: Invoke) -> Option<Outcome<'s>> {
        let (scene, host) = (site.scene, site.host.signature);
        let receiver = || call.receiver.map(|it| at.with(it));
        let first = || call.arguments.first().map(|&it| at.with(it));
        let query =
            |class, name| Query { class, name, arity: Some(0), inherits: name != Symbol::INIT };
        let constructors = |it: Vec<_>| it.into_iter().map(|it| query(it, Symbol::INIT)).collect();
        let queries: Vec<Query> = match self {
            Self::Invoke if host.class == ClassName::CLASS && scene[host.name].contains("Enum") => {
                let values = globals::enum_values(scene);
                let model = model(site, call, |script| {
                    let result = script.call(InvokeKind::Static, values, &[]);
                    script.may_return(result);
                });
                return Some(Outcome { model, ..Outcome::default() });
            }
            Self::InitializeByName => constructors(first()?.named_classes()?),
            Self::Initialize | Self::Allocate => constructors(first()?.classes()?),
            Self::Instantiate => constructors(receiver()?.classes()?),
            Self::Invoke | Self::Get | Self::Set => receiver()?.queries()?,
            Self::StaticHandle => {
                let (classes, names) = (first()?.classes()?, at.name(call)?.texts()?);
                let names = names.iter().map(|name| scene.symbol(name));
                names.flat_map(|name| classes.iter().map(move |&it| query(it, name))).collect()
            }
            Self::Proxy => return None,
        };
        let mut supertypes = queries.iter().flat_map(|it| scene.supertypes(it.class));
        let is_missing = |&it: &ClassName| it != ClassName::OBJECT && scene.class(it).is_phantom();
        let gap = supertypes.find(is_missing).map(Reason::MissingClass);
        Some(if matches!(self, Self::Initialize | Self::InitializeByName) {
            Outcome { model: None, initialized: queries.iter().map(|it| it.class).collect(), gap }
        } else {
            let write =
                |script: &mut Script<'s>| queries.iter().for_each(|it| self.serve(script, it));
            Outcome { model: model(site, call, write), initialized: Vec::new(), gap }
        })
    }

    /// Writes what the call does if its member is one that `query` finds.
    fn serve(self, script: &mut Script, query: &Query) {
        let scene = script.scene;
        let is_instantiable = super::is_concrete(scene.class(query.class));
        let searched = if query.inherits { usize::MAX } else { 1 };
        let classes = scene.supertypes(query.class).take(searched).map(|it| scene.class(it));
        match self {
            Self::Allocate | Self::Instantiate | Self::Invoke
                if query.name == Symbol::INIT && !is_instantiable => {}
            Self::Allocate => {
                let object = script.allocate(query.class.into());
                script.may_return(Some(object));
            }
            Self::Instantiate | Self::Invoke => {
                let fits = |method: &&Method| {
                    let arity = scene[method.signature.ty].parameters.len();
                    method.signature.name == query.name && query.arity.is_none_or(|it| it == arity)
                };
                for method in classes.flat_map(|class| &class.methods).filter(fits) {
                    script.maybe(|script| self.invoke(script, method));
                }
            }
            _ => {
                let mut fields = classes.flat_map(|class| &class.fields);
                if let Some(field) = fields.find(|it| it.signature.name == query.name) {
                    script.maybe(|script| self.access(script, field));
                }
            }
        }
    }

    fn invoke(self, script: &mut Script, method: &Method) {
        let (inputs, signature) = (script.inputs.clone(), method.signature);
        let object =
            (signature.name == Symbol::INIT).then(|| script.allocate(signature.class.into()));
        let receiver = object.or(inputs.get(1).copied().filter(|_| !method.is_static()));
        let mut operands: Vec<Local> = receiver.into_iter().collect();
        for &ty in &script.scene[signature.ty].parameters {
            let array = inputs.last().filter(|_| ty.is_reference());
            operands.push(match array {
                Some(&array) => script.element(array),
                None => script.default(ty),
            });
        }
        let attempt = |script: &mut Script| {
            let result = script.call_method(method, &operands);
            script.may_return(object.or(result));
        };
        script.catching(attempt, |script, exception| match self {
            Self::Instantiate => script.may_throw(exception),
            _ => throw_wrapped(script, exception),
        });
    }

    fn access(self, script: &mut Script, field: &Field) {
        let (inputs, signature) = (script.inputs.clone(), field.signature);
        let object =
            inputs.get(1).copied().filter(|_| !field.modifiers.contains(Modifiers::STATIC));
        match (self, inputs.get(2)) {
            (Self::Set, Some(&value)) => script.store(object, signature, value),
            (Self::Get, _) => {
                let value = script.load(object, signature);
                script.may_return(Some(value));
            }
            _ => {
                let old = script.load(None, signature);
                script.write(Global::Handled, old);
                let new = script.read(Global::Handled, signature.ty);
                script.store(None, signature, new);
            }
        }
    }
}

/// Throws an `InvocationTargetException` with this cause, or goes on.
pub(super) fn throw_wrapped(script: &mut Script, cause: Local) {
    let wrapped = script.construct("java.lang.reflect.InvocationTargetException", &[cause]);
    script.may_throw(wrapped.unwrap_or(cause));
}

/// A method that takes the operands of `call`.
fn model<'s>(
    site: Site<'s>,
    call: Invoke,
    write: impl FnOnce(&mut Script<'s>),
) -> Option<&'s Method> {
    Some(site.model("Reflection", |class| {
        let signature = MethodSignature { class: class.name, ..call.method };
        let mut script = Script::new(site.scene, signature, call.receiver.is_none());
        write(&mut script);
        class.methods.push(script.into_method(None));
    }))
}

/// The call at a spot, unless a subroutine has made several of it.
fn only_call(body: &Body, spot: Spot) -> Option<Invoke<'_>> {
    match spot {
        Spot::Unit(unit) => body.stmt(unit).invoke(),
        Spot::Offset(offset) => {
            let units = body.units().filter(|&unit| body.position(unit).offset == Some(offset));
            let mut calls = units.filter_map(|unit| body.stmt(unit).invoke());
            calls.next().filter(|_| calls.next().is_none())
        }
    }
}
