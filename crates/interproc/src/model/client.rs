//! The code that calls a program's entry points and callbacks.

use flowthrough_core::ir::{
    Class, ClassKind, ClassName, InvokeKind, Local, Method, Modifiers, Symbol, Type,
};
use foldhash::HashSet;

use super::globals::Global;
use super::is_concrete;
use super::natives::make;
use super::script::Script;
use crate::program::{Entries, Program, exported_classes, is_exported};

/// Writes the calls of `entries` and `callbacks`. Whatever the client makes or gets is supplied;
/// its arguments are that and whatever has escaped.
pub(super) fn write<'s>(
    script: &mut Script<'s>,
    program: &Program<'s>,
    entries: &[&'s Method],
    callbacks: &[&'s Method],
) {
    let mut client = Client { script, pending: Vec::new(), types: HashSet::default() };
    match &program.entries {
        Entries::Mains(classes) => {
            classes.iter().zip(entries).for_each(|(&class, main)| client.launch(class, main));
        }
        Entries::Methods(_) => client.call_with_stand_ins(entries),
        Entries::Library => {
            exported_classes(program.scene).for_each(|class| client.use_fields(class));
            client.call_with_stand_ins(entries);
        }
    }
    callbacks.iter().for_each(|callback| client.call(callback, true));
    if !callbacks.is_empty() || !matches!(program.entries, Entries::Mains(_)) {
        client.circulate();
    }
}

struct Client<'a, 's> {
    script: &'a mut Script<'s>,
    /// The methods that are still to be called with stand-ins.
    pending: Vec<&'s Method>,
    /// The types that have stand-ins.
    types: HashSet<Type>,
}

impl<'s> Client<'_, 's> {
    fn launch(&mut self, class: ClassName, main: &Method) {
        let (scene, script) = (self.script.scene, &mut *self.script);
        let mut operands = Vec::new();
        if !main.is_static() {
            operands.push(script.allocate(class.into()));
            let ty = scene.method_type(&[], Type::VOID);
            if let Some(constructor) = scene.class(class).method(Symbol::INIT, ty) {
                script.call_method(constructor, &operands);
            }
        }
        operands.extend(scene[main.signature.ty].parameters.iter().map(|&ty| make(script, ty)));
        script.call_method(main, &operands);
    }

    fn call_with_stand_ins(&mut self, entries: &[&'s Method]) {
        let scene = self.script.scene;
        let mut called = HashSet::default();
        self.pending.extend(entries.iter().rev());
        while let Some(method) = self.pending.pop() {
            let signature = method.signature;
            if called.insert(signature) {
                if !method.is_static() && signature.name != Symbol::INIT {
                    self.supply(signature.class.into());
                }
                scene[signature.ty].parameters.iter().for_each(|&ty| self.supply(ty));
                self.call(method, false);
            }
        }
    }

    /// Makes the objects that a client may have of a type.
    fn supply(&mut self, ty: Type) {
        let scene = self.script.scene;
        for ty in std::iter::successors(Some(ty), |ty| ty.element()) {
            if !ty.is_reference() || !self.types.insert(ty) {
                continue;
            }
            let class = ty.as_class().map(|it| scene.class(it));
            let own = class.filter(|class| class.kind == ClassKind::Application);
            for name in own.into_iter().flat_map(|class| scene.subtypes().all(class.name)) {
                self.instantiate(scene.class(name));
            }
            if !own.is_some_and(is_concrete) {
                let unknown = self.script.stand_in(ty);
                self.script.write(Global::Supplied, unknown);
            }
        }
    }

    fn instantiate(&mut self, class: &'s Class) {
        if is_concrete(class) {
            let is_constructor = |method: &&Method| method.signature.name == Symbol::INIT;
            let constructors = class.methods.iter().filter(is_constructor);
            if constructors.clone().next().is_none() {
                let object = self.script.allocate(class.name.into());
                self.script.write(Global::Supplied, object);
            }
            self.pending.extend(constructors);
        }
    }

    fn call(&mut self, method: &Method, is_callback: bool) {
        let (scene, signature) = (self.script.scene, method.signature);
        let attempt = |script: &mut Script| {
            let is_new =
                signature.name == Symbol::INIT && is_concrete(scene.class(signature.class));
            let object = is_new.then(|| script.allocate(signature.class.into()));
            let held = (!method.is_static() && !is_new).then_some(Type::from(signature.class));
            let types = held.iter().chain(&scene[signature.ty].parameters);
            let arguments = types.map(|&ty| script.read(Global::Escaped, ty));
            let operands: Vec<Local> = object.into_iter().chain(arguments).collect();
            let kind = match method.modifiers {
                _ if method.is_static() => InvokeKind::Static,
                it if it.contains(Modifiers::ABSTRACT) => script.dispatch_kind(signature.class),
                _ => InvokeKind::Special,
            };
            if let Some(result) = script.call(kind, signature, &operands).or(object) {
                // Reflection boxes what a callback returns.
                let can_box = script.class("java.lang.Integer").is_some() && is_callback;
                let result = if can_box { script.convert(result, Type::OBJECT) } else { result };
                script.write(Global::Supplied, result);
            }
        };
        self.script.maybe(attempt);
    }

    fn use_fields(&mut self, class: &Class) {
        for field in class.fields.iter().filter(|it| is_exported(it.modifiers)) {
            let (script, signature) = (&mut *self.script, field.signature);
            let is_static = field.modifiers.contains(Modifiers::STATIC);
            let object = (!is_static).then(|| script.read(Global::Supplied, class.name.into()));
            let old = script.load(object, signature);
            script.write(Global::Supplied, old);
            if !field.modifiers.contains(Modifiers::FINAL) {
                let new = script.read(Global::Escaped, signature.ty);
                script.store(object, signature, new);
                self.supply(signature.ty);
            }
        }
    }

    /// What the client holds, it can pass on, and it can fill and empty arrays.
    fn circulate(&mut self) {
        let script = &mut *self.script;
        let supplied = script.read(Global::Supplied, Type::OBJECT);
        let escaped = script.read(Global::Escaped, Type::OBJECT);
        let caught = script.read(Global::Uncaught, Type::THROWABLE);
        for value in [caught, script.default(Type::STRING), script.default(ClassName::CLASS.into())]
        {
            script.write(Global::Supplied, value);
        }
        for value in [supplied, script.element(escaped)] {
            script.write(Global::Escaped, value);
        }
        if !self.types.is_empty() {
            script.set_element(supplied, supplied);
        }
    }
}
