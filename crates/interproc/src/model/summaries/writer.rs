//! The statements that summaries are made of.

use flowthrough_core::ir::{
    Class, ClassName, Field, Local, Method, MethodSignature, Modifiers, Scene, Symbol, Type,
};

use super::callbacks::Callbacks;
use super::{Part, is_one_of, is_value};
use crate::model::script::Script;

const CONTAINERS: [&str; 6] = [
    "java.lang.Iterable",
    "java.util.Iterator",
    "java.util.Enumeration",
    "java.util.Spliterator",
    "java.util.Map",
    "java.util.stream.BaseStream",
];

pub(super) struct Writer<'a, 's> {
    pub(super) scene: &'s Scene,
    pub(super) script: Script<'s>,
    pub(super) callbacks: &'a Callbacks,
    pub(super) named: MethodSignature,
    pub(super) this: Option<Local>,
    pub(super) arguments: Vec<Local>,
    /// What a closure is called with.
    pub(super) inputs: Vec<Local>,
    pub(super) result_type: Type,
    pub(super) is_deferred: bool,
    /// What it may return.
    pub(super) results: Vec<Local>,
}

impl<'a, 's> Writer<'a, 's> {
    pub(super) fn new(
        scene: &'s Scene,
        callbacks: &'a Callbacks,
        class: ClassName,
        named: MethodSignature,
        has_receiver: bool,
    ) -> Self {
        let prototype = &scene[named.ty];
        let receiver = has_receiver.then_some(Type::from(named.class));
        let inputs: Vec<_> = receiver.iter().chain(&prototype.parameters).copied().collect();
        let name = if named.name == Symbol::INIT { scene.symbol("new") } else { named.name };
        let ty = scene.method_type(&inputs, prototype.result);
        let script = Script::new(scene, MethodSignature { class, name, ty }, true);
        Self {
            this: script.inputs.first().copied().filter(|_| has_receiver),
            arguments: script.inputs[usize::from(has_receiver)..].to_vec(),
            result_type: prototype.result,
            inputs: Vec::new(),
            is_deferred: false,
            results: Vec::new(),
            scene,
            script,
            callbacks,
            named,
        }
    }

    /// Adds the summary to its class.
    pub(super) fn complete(self, class: &mut Class) {
        if self.is_deferred {
            let scene = self.scene;
            let mark = scene.field_signature(&scene[class.name], "deferred", Type::BOOLEAN);
            class.fields.push(Field::new(mark, Modifiers::STATIC));
        }
        class.methods.push(self.finish());
    }

    pub(super) fn finish(mut self) -> Method {
        let ty = self.result_type;
        if ty.is_reference() && is_value(self.scene, ty) {
            self.results.push(self.script.allocate(ty));
        }
        let results = if self.only_tests() { &[][..] } else { &self.results };
        let result = self.script.either(results).filter(|_| ty != Type::VOID);
        let result = result.map(|it| self.script.cast(it, ty));
        self.script.into_method(result)
    }

    /// Whether the result tells something about the operands, and has none of their data.
    fn only_tests(&self) -> bool {
        let name = &self.scene[self.named.name];
        let converts = ["parse", "read", "get", "next", "boolean"];
        match self.result_type {
            Type::BOOLEAN => !converts.iter().any(|it| name.starts_with(it)),
            Type::INT | Type::LONG => {
                matches!(name, "size" | "length" | "count" | "indexOf" | "lastIndexOf" | "ordinal")
                    || name.starts_with("compare")
            }
            _ => false,
        }
    }

    pub(super) fn type_of(&self, value: Local) -> Type {
        self.script.type_of(value)
    }

    /// Whether values of the type exist to hold others.
    pub(super) fn is_container(&self, ty: Type) -> bool {
        ty.element().is_some()
            || is_one_of(self.scene, ty, &CONTAINERS) && !is_value(self.scene, ty)
    }

    /// Whether the method has code of its own, whatever the receiver is.
    pub(super) fn is_concrete(&self) -> bool {
        let declared = self.scene.resolve_method(self.named).candidate();
        declared.is_none_or(|it| !it.modifiers.contains(Modifiers::ABSTRACT))
    }

    /// The objects that hold what `object` holds.
    fn backing(&mut self, object: Local) -> Local {
        self.script.load(Some(object), Part::Backing.field(self.scene))
    }

    pub(super) fn read(&mut self, object: Local, part: Part) -> Local {
        if !self.type_of(object).is_reference() {
            return object;
        }
        let holder = if part.is_stored() { self.backing(object) } else { object };
        self.script.load(Some(holder), part.field(self.scene))
    }

    pub(super) fn write(&mut self, object: Local, part: Part, value: Local) {
        if self.type_of(object).is_reference() {
            let (holder, value) = (self.backing(object), self.script.cast(value, Type::OBJECT));
            self.script.store(Some(holder), part.field(self.scene), value);
        }
    }

    /// Makes `view` share what `object` holds.
    pub(super) fn share(&mut self, view: Local, object: Local) {
        let holder = self.backing(object);
        self.script.store(Some(view), Part::Backing.field(self.scene), holder);
    }

    /// The data of a value, with what `toString` gives for it or for its elements.
    pub(super) fn show(&mut self, value: Local, part: Part) -> Local {
        let (ty, data) = (self.type_of(value), self.read(value, part));
        if is_value(self.scene, ty.base()) {
            return data;
        }
        self.drain(value);
        let object = if self.is_container(ty) { self.read(value, Part::Contents) } else { value };
        let method = self.scene.method_signature("java.lang.Object", "toString", &[], Type::STRING);
        let string = self.call(method, object, &[]).expect("it has a result");
        let shown = self.read(string, Part::Text);
        let mut data = self.script.mix(data, shown);
        for method in self.callbacks.overridden(self.scene, ty) {
            if &self.scene[method.name] == "charAt" {
                let letter = self.call(method, value, &[]);
                data = letter.map_or(data, |it| self.script.mix(data, it));
            }
        }
        data
    }

    /// Puts what a container of the application would hand out where a library's keeps it.
    pub(super) fn drain(&mut self, container: Local) {
        let (scene, ty) = (self.scene, self.type_of(container));
        let mut methods = self.callbacks.overridden(scene, ty);
        // A lambda may be one, and is no class of the application.
        if ty.as_class().is_some_and(|it| scene[it] == *CONTAINERS[0]) {
            let iterator = scene.class_type(CONTAINERS[1]);
            let method = scene.method_signature(CONTAINERS[0], "iterator", &[], iterator);
            methods.extend(Some(method).filter(|it| !methods.contains(it)));
        }
        for method in methods {
            let name = &self.scene[method.name];
            if !matches!(
                name,
                "iterator" | "entrySet" | "get" | "next" | "nextElement" | "initialValue"
            ) {
                continue;
            }
            let Some(mut element) = self.call(method, container, &[]) else { continue };
            if name == "entrySet" {
                let entries = self.read(element, Part::Contents);
                self.share(container, entries);
                continue;
            } else if name == "iterator" {
                let next =
                    self.scene.method_signature("java.util.Iterator", "next", &[], Type::OBJECT);
                let own = self.call(next, element, &[]).expect("it has a result");
                self.write(container, Part::Contents, own);
                element = self.read(element, Part::Contents);
            }
            self.write(container, Part::Contents, element);
        }
    }

    /// A virtual call, with as many of the arguments as it takes.
    pub(super) fn call(
        &mut self,
        method: MethodSignature,
        receiver: Local,
        arguments: &[Local],
    ) -> Option<Local> {
        let types = std::iter::once(method.class.into());
        let types = types.chain(self.scene[method.ty].parameters.iter().copied());
        let operands = std::iter::once(&receiver).chain(arguments).zip(types);
        let operands: Vec<_> = operands.map(|(&it, ty)| self.script.cast(it, ty)).collect();
        self.script.call(self.script.dispatch_kind(method.class), method, &operands)
    }

    /// A new object that it may return.
    pub(super) fn fresh_result(&mut self) -> Local {
        let object = match self.result_type {
            ty if is_value(self.scene, ty) => return self.script.allocate(Type::OBJECT),
            Type::OBJECT => return self.script.allocate(Type::OBJECT),
            ty => self.script.allocate(ty),
        };
        self.results.push(object);
        object
    }
}
