//! What each site runs, as far as that does not depend on the algorithm.

use std::collections::hash_map::Entry;

use flowthrough_core::ir::{
    Body, ClassName, Constant, Field, InvokeKind, Mention, Method, MethodSignature, Modifiers,
    Resolution, Scene, Spot, Symbol, Type,
};
use foldhash::HashMap;

use super::reflection::{self, Request};
use super::script::Script;
use super::site::Site;
use super::{client, dynamic, globals, natives, start_up};
use crate::call_graph::{CallKind, Caller, GraphBuilder, MethodId, Reason};
use crate::program::{Entries, Program, ProgramError};

/// A body that the JVM or a client runs. It is in no method, and what it calls are roots.
pub(crate) struct Driver {
    pub(crate) body: Body,
    pub(crate) host: Host,
}

/// The code that a site stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Host {
    Method(MethodId),
    Driver,
    /// A driver that only makes objects, and initialises no class.
    QuietDriver,
}

impl Host {
    pub(crate) fn at(self, spot: Spot) -> Option<Caller> {
        if let Self::Method(method) = self { Some((method, spot)) } else { None }
    }
}

/// The number of a method that virtual calls name.
pub(crate) type Selector = u32;

/// What a site runs, beside class initialisers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link<'s> {
    pub(crate) target: Target<'s>,
    /// A model that runs as well as the target.
    pub(crate) reflective: Option<&'s Method>,
    /// Whether it may run unknown code too.
    pub(crate) is_unresolved: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Target<'s> {
    #[default]
    Nothing,
    Method(CallKind, &'s Method),
    Virtual(Selector),
    /// Each of [`Linker::enum_values`].
    EnumValues,
    /// An unknown object of this type comes back.
    StandIn(Type),
}

/// What is the same for all sites that name one method.
#[derive(Clone, Copy, Default)]
struct Call<'s> {
    target: Target<'s>,
    fault: Option<Fault>,
    request: Option<Request>,
}

/// A [`Reason`] that is cheap to copy.
#[derive(Clone, Copy)]
enum Fault {
    Class(ClassName),
    Method,
    Handle,
}

/// What the first use of a class does.
#[derive(Clone, Default)]
struct Initialization<'s> {
    initializers: Vec<&'s Method>,
    missing: Option<ClassName>,
}

/// Links sites, and adds the edges to class initialisers and the unresolved places to its graph.
pub(crate) struct Linker<'p, 's> {
    pub(crate) scene: &'s Scene,
    pub(crate) graph: GraphBuilder<'s>,
    /// By selector, the signature that calls name.
    pub(crate) selectors: Vec<MethodSignature>,
    /// `values()` of the enums that have been mentioned.
    pub(crate) enum_values: Vec<&'s Method>,
    pub(crate) program: &'p Program<'s>,
    calls: HashMap<(CallKind, MethodSignature), Call<'s>>,
    initializations: HashMap<ClassName, Initialization<'s>>,
    finalizers: HashMap<ClassName, Option<&'s Method>>,
    seen_enums: foldhash::HashSet<ClassName>,
    reflection_classes: [ClassName; reflection::CLASSES.len()],
    jvm: ClassName,
}

impl<'p, 's> Linker<'p, 's> {
    /// A linker whose graph has the entry points, and the code that calls those.
    pub(crate) fn new(program: &'p Program<'s>) -> Result<(Self, [Driver; 2]), ProgramError> {
        let scene = program.scene;
        let (entries, callbacks) = (program.entry_methods()?, program.resolve(&program.callbacks)?);
        let mut linker = Self {
            scene,
            graph: GraphBuilder::new(scene),
            selectors: Vec::new(),
            enum_values: Vec::new(),
            program,
            calls: HashMap::default(),
            initializations: HashMap::default(),
            finalizers: HashMap::default(),
            seen_enums: Default::default(),
            reflection_classes: reflection::CLASSES.map(|name| scene.class_name(name)),
            jvm: globals::jvm_class(scene),
        };
        entries.iter().for_each(|entry| linker.graph.add_entry_point(entry));
        for method in entries.iter().chain(&callbacks) {
            let id = linker.graph.reach(method);
            linker.graph.add_edge(None, CallKind::Static, id);
            linker.initialize(Host::Driver, Spot::Offset(0), method.signature.class);
        }
        if let Entries::Mains(classes) = &program.entries {
            classes.iter().for_each(|&it| linker.initialize(Host::Driver, Spot::Offset(0), it));
        }
        let signature = scene.method_signature(globals::JVM, "run", &[], Type::VOID);
        let [mut calls, mut jvm] = [(); 2].map(|()| Script::new(scene, signature, true));
        client::write(&mut calls, program, &entries, &callbacks);
        start_up::write(&mut jvm, program.has_start_up);
        let host = if program.has_start_up { Host::Driver } else { Host::QuietDriver };
        let calls = Driver { body: calls.finish(None), host: Host::Driver };
        Ok((linker, [calls, Driver { body: jvm.finish(None), host }]))
    }

    /// Settles which body a method has, if any, and says whether that is all that it does. It is
    /// asked once for each.
    pub(crate) fn enter(&mut self, id: MethodId) -> bool {
        let method = self.graph.partial().method(id);
        let is_excluded = self.program.excludes(method) && !self.graph.partial().is_synthetic(id);
        if method.has_body() && !is_excluded {
            return true;
        }
        let (body, is_complete, reason) = match method.modifiers {
            _ if is_excluded => (None, false, Reason::Excluded),
            it if it.contains(Modifiers::ABSTRACT) => (None, true, Reason::Native),
            _ => {
                let (body, is_complete) = natives::model(self.scene, method);
                (body, is_complete, Reason::Native)
            }
        };
        if !is_complete {
            self.graph.add_gap(id, None, reason);
        }
        self.graph.replace_body(id, body);
        is_complete
    }

    pub(crate) fn link(&mut self, host: Host, spot: Spot, mention: Mention) -> Link<'s> {
        let scene = self.scene;
        let mut link = Link::default();
        match mention {
            // A summary joins strings.
            Mention::Invoke(InvokeKind::Dynamic(bootstrap), _)
                if self.program.summarizes && dynamic::concatenates(scene, bootstrap) =>
            {
                link.is_unresolved = true;
            }
            Mention::Invoke(InvokeKind::Dynamic(bootstrap), call) => {
                let (model, is_complete) =
                    dynamic::call_site(self.site(host, spot), bootstrap, call);
                // A lambda's class initialises its interfaces that have default methods.
                let class = scene.class(model.signature.class);
                if !class.interfaces.is_empty() && scene.has_complete_hierarchy(class.name) {
                    self.initialize(host, spot, class.name);
                }
                link.target = Target::Method(CallKind::Dynamic, model);
                link.is_unresolved =
                    self.list(host, spot, (!is_complete).then_some(Reason::Bootstrap));
            }
            Mention::Invoke(kind, method) => return self.link_call(host, spot, kind, method),
            Mention::New(class) => {
                self.initialize(host, spot, class);
                let finalizer = self.finalizer(class);
                link.target =
                    finalizer.map_or(link.target, |it| Target::Method(CallKind::Finalizer, it));
            }
            Mention::StaticField(field) if field.class == self.jvm => {}
            Mention::StaticField(field) => {
                let found = scene.resolve_field(field).candidate();
                self.initialize(host, spot, found.map_or(field.class, |it| it.signature.class));
                let is_excluded =
                    |it: &Field| self.program.excludes_initializer(it.signature.class);
                link.is_unresolved = found.is_none_or(is_excluded);
            }
            Mention::Constant(Constant::Dynamic(constant)) => {
                let model = dynamic::constant(self.site(host, spot), scene[constant]);
                link.target = Target::Method(CallKind::Dynamic, model);
            }
            Mention::Constant(Constant::Class(ty)) => {
                ty.as_class().into_iter().for_each(|class| self.note_enum(class));
            }
            Mention::Constant(_) => {}
        }
        link
    }

    /// The method that a virtual call runs on an object of this type, and the missing class that
    /// may hide another.
    pub(crate) fn dispatch(
        &self,
        selector: Selector,
        receiver: Type,
    ) -> (Option<&'s Method>, Option<ClassName>) {
        match self.scene.dispatch(receiver, self.selectors[selector as usize]) {
            Resolution::Hidden { phantom, candidate } => (candidate, Some(phantom)),
            other => (other.found(), None),
        }
    }

    /// Lists a site as unresolved if there is a reason, and says whether there is.
    pub(crate) fn list(&mut self, host: Host, spot: Spot, reason: Option<Reason>) -> bool {
        let has_reason = reason.is_some();
        if let (Host::Method(method), Some(reason)) = (host, reason) {
            self.graph.add_gap(method, Some(spot), reason);
        }
        has_reason
    }

    fn site(&self, host: Host, spot: Spot) -> Site<'s> {
        let Host::Method(method) = host else { unreachable!("drivers need no models") };
        Site { scene: self.scene, host: self.graph.partial().method(method), spot }
    }
}

/// Calls.
impl<'s> Linker<'_, 's> {
    fn link_call(
        &mut self,
        host: Host,
        spot: Spot,
        kind: InvokeKind,
        method: MethodSignature,
    ) -> Link<'s> {
        let kind = match kind {
            InvokeKind::Static => CallKind::Static,
            InvokeKind::Special => CallKind::Special,
            _ => CallKind::Virtual,
        };
        let call = match host {
            // What a call through `super` runs depends on the class that makes it.
            Host::Method(caller) if kind == CallKind::Special && method.name != Symbol::INIT => {
                self.resolve(kind, method, self.graph.partial().method(caller).signature.class)
            }
            _ => self.calls.get(&(kind, method)).copied().unwrap_or_else(|| {
                let call = self.resolve(kind, method, method.class);
                *self.calls.entry((kind, method)).or_insert(call)
            }),
        };
        let reason = call.fault.map(|fault| match fault {
            Fault::Class(class) => Reason::MissingClass(class),
            Fault::Method => Reason::MissingMethod,
            Fault::Handle => Reason::MethodHandle,
        });
        let mut link = Link { target: call.target, ..Link::default() };
        if let Target::Method(CallKind::Static, callee) = call.target {
            self.initialize(host, spot, callee.signature.class);
        }
        link.is_unresolved = self.list(host, spot, reason);
        if let (Some(request), Host::Method(_)) = (call.request, host) {
            let outcome = request.resolve(self.site(host, spot));
            outcome.initialized.iter().for_each(|&class| self.initialize(host, spot, class));
            link.reflective = outcome.model;
            link.is_unresolved |= self.list(host, spot, outcome.gap);
        }
        link
    }

    fn resolve(&mut self, kind: CallKind, method: MethodSignature, caller: ClassName) -> Call<'s> {
        let scene = self.scene;
        let only = |target| Call { target, ..Call::default() };
        match method.class {
            class if class == self.jvm && method == globals::enum_values(scene) => {
                return only(Target::EnumValues);
            }
            class if class == self.jvm => return only(Target::StandIn(scene[method.ty].result)),
            ClassName::VAR_HANDLE | ClassName::METHOD_HANDLE if is_polymorphic(scene, method) => {
                return match method.class {
                    ClassName::METHOD_HANDLE => {
                        Call { fault: Some(Fault::Handle), ..Call::default() }
                    }
                    _ => only(Target::Method(
                        CallKind::Dynamic,
                        dynamic::variable_access(scene, method),
                    )),
                };
            }
            // This constructor does nothing, in any JDK.
            ClassName::OBJECT
                if method.name == Symbol::INIT && scene.class(method.class).is_phantom() =>
            {
                return Call::default();
            }
            _ => {}
        }
        let resolution = match kind {
            CallKind::Special => scene.dispatch_special(caller, method),
            _ => scene.resolve_method(method),
        };
        let found =
            resolution.candidate().filter(|it| it.is_static() == (kind == CallKind::Static));
        let fault = match resolution {
            Resolution::Hidden { phantom, .. } => Some(Fault::Class(phantom)),
            _ => found.is_none().then_some(Fault::Method),
        };
        let target = match found {
            Some(found) if kind != CallKind::Virtual || has_one_target(scene, method, found) => {
                Target::Method(kind, found)
            }
            _ if kind == CallKind::Virtual => {
                self.selectors.push(method);
                Target::Virtual(self.selectors.len() as Selector - 1)
            }
            _ => Target::Nothing,
        };
        let is_reflective = self.reflection_classes.contains(&method.class);
        Call { target, fault, request: is_reflective.then(|| Request::of(scene, method)).flatten() }
    }
}

/// The life of classes and objects.
impl<'s> Linker<'_, 's> {
    /// Adds edges to the initialisers that the first use of a class runs, except those that have
    /// begun before the host could run.
    pub(crate) fn initialize(&mut self, host: Host, spot: Spot, class: ClassName) {
        let scene = self.scene;
        let own = match host {
            Host::Method(method) => self.graph.partial().method(method).signature.class,
            Host::Driver => self.jvm,
            Host::QuietDriver => return,
        };
        if own == class {
            return;
        }
        if let Entry::Vacant(entry) = self.initializations.entry(class) {
            entry.insert(Initialization::of(scene, class));
            scene.superclasses(class).take(2).for_each(|class| self.note_enum(class));
        }
        let Initialization { initializers, missing } = &self.initializations[&class];
        let is_pending = |class| scene.superclasses(own).all(|it| it != class);
        for initializer in initializers.iter().filter(|it| is_pending(it.signature.class)) {
            let id = self.graph.reach(initializer);
            self.graph.add_edge(host.at(spot), CallKind::Initializer, id);
        }
        let missing = missing.filter(|&class| is_pending(class));
        self.list(host, spot, missing.map(Reason::MissingClass));
    }

    fn note_enum(&mut self, class: ClassName) {
        let scene = self.scene;
        if scene.class(class).modifiers.contains(Modifiers::ENUM) && self.seen_enums.insert(class) {
            let ty = Type::from(class).array().map(|array| scene.method_type(&[], array));
            let values = ty.and_then(|ty| scene.class(class).method(scene.symbol("values"), ty));
            self.enum_values.extend(values.filter(|it| it.is_static()));
        }
    }

    /// The finalizer of a class's instances, unless it is the empty one of `Object` or `Enum`.
    fn finalizer(&mut self, class: ClassName) -> Option<&'s Method> {
        let scene = self.scene;
        *self.finalizers.entry(class).or_insert_with(|| {
            let (name, ty) = (scene.symbol("finalize"), scene.method_type(&[], Type::VOID));
            let mut declared =
                scene.superclasses(class).filter_map(|it| scene.class(it).method(name, ty));
            let method = declared.find(|it| !it.is_static())?;
            let is_empty =
                matches!(&scene[method.signature.class], "java.lang.Object" | "java.lang.Enum");
            (!is_empty && !method.modifiers.contains(Modifiers::ABSTRACT)).then_some(method)
        })
    }
}

impl<'s> Initialization<'s> {
    /// A class brings its superclasses, and its interfaces that have default methods (JVMS 5.5).
    fn of(scene: &'s Scene, class: ClassName) -> Self {
        let is_default =
            |it: &Method| !it.is_static() && !it.modifiers.contains(Modifiers::ABSTRACT);
        let count = if scene.class(class).is_interface() { 1 } else { usize::MAX };
        let mut initialization = Self::default();
        for it in scene.supertypes(class).take(count).map(|it| scene.class(it)) {
            if it.is_phantom() && !scene.has_complete_hierarchy(it.name) {
                initialization.missing.get_or_insert(it.name);
            } else if it.name == class || !it.is_interface() || it.methods.iter().any(is_default) {
                let initializer = it.methods.iter().find(|it| it.signature.name == Symbol::CLINIT);
                initialization.initializers.extend(initializer);
            }
        }
        initialization
    }
}

fn is_polymorphic(scene: &Scene, method: MethodSignature) -> bool {
    scene.resolve_method(method).found().is_some_and(|it| scene.is_signature_polymorphic(it))
}

/// Whether a virtual call of `named` can only run the method that it resolves to.
fn has_one_target(scene: &Scene, named: MethodSignature, resolved: &Method) -> bool {
    let has = |flag| resolved.modifiers.contains(flag);
    let is_final_class = scene.class(named.class).modifiers.contains(Modifiers::FINAL);
    has(Modifiers::PRIVATE) || has(Modifiers::FINAL) || is_final_class && !has(Modifiers::ABSTRACT)
}
