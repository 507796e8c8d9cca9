//! A short way to write the bodies of models.

use flowthrough_core::ir::{
    BinaryOp, Binding, Body, BodyBuilder, Class, ClassName, Comparison, Condition, Constant,
    Dialect, FieldSignature, HandleKind, Immediate, Invoke, InvokeKind, Label, Local, Member,
    Method, MethodHandleData, MethodSignature, Modifiers, Place, Scene, Stmt, Symbol, Trap, Type,
    Value,
};
use smallvec::SmallVec;

use super::globals::{self, Global, PRIMITIVES};

/// Writes a body in which every value has a local of its own. What it names in the JDK by text is
/// left out if this JDK does not have it.
pub(super) struct Script<'s> {
    pub(super) scene: &'s Scene,
    /// `this`, if there is one, and the parameters.
    pub(super) inputs: SmallVec<[Local; 4]>,
    signature: MethodSignature,
    builder: BodyBuilder,
    types: Vec<Type>,
}

/// Structure.
impl<'s> Script<'s> {
    pub(super) fn new(scene: &'s Scene, signature: MethodSignature, is_static: bool) -> Self {
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        builder.reserve(12, 8);
        let types = Vec::with_capacity(8);
        let mut script = Self { scene, inputs: SmallVec::new(), signature, builder, types };
        let class = Type::from(signature.class);
        let this = (!is_static).then_some((Binding::This(class), class));
        let parameters = (0..).zip(&scene[signature.ty].parameters);
        let parameters = parameters.map(|(index, &ty)| (Binding::Parameter(index, ty), ty));
        for (binding, ty) in this.into_iter().chain(parameters) {
            let local = script.local(ty);
            script.builder.push(Stmt::Identity(local, binding));
            script.inputs.push(local);
        }
        script
    }

    /// The body, which ends by returning `result`, or else `null` or an unknown number.
    pub(super) fn finish(mut self, result: Option<Local>) -> Body {
        self.leave(result);
        self.builder.finish().expect("each label is followed by the return")
    }

    /// The method that has this body.
    pub(super) fn into_method(self, result: Option<Local>) -> Method {
        let is_static = self.inputs.len() == self.scene[self.signature.ty].parameters.len();
        let flags = if is_static { Modifiers::STATIC } else { Modifiers::NONE };
        let flags = flags | Modifiers::PUBLIC | Modifiers::SYNTHETIC;
        let mut method = Method::new(self.signature, flags);
        method.set_body(self.finish(result));
        method
    }

    /// Writes statements that may be skipped.
    pub(super) fn maybe(&mut self, write: impl FnOnce(&mut Self)) {
        let (choice, after) = (self.default(Type::INT), self.builder.label());
        let condition = Condition::new(choice, Comparison::Eq, Constant::Int(0));
        self.builder.push(Stmt::If(condition, after));
        write(self);
        self.builder.bind(after);
    }

    /// Starts statements that may be repeated.
    pub(super) fn begin_loop(&mut self) -> Label {
        self.builder.here()
    }

    /// Ends them.
    pub(super) fn end_loop(&mut self, start: Label) {
        self.maybe(|script| _ = script.builder.push(Stmt::Goto(start)));
    }

    /// Returns `result`, or goes on.
    pub(super) fn may_return(&mut self, result: Option<Local>) {
        self.maybe(|script| script.leave(result));
    }

    /// Throws `exception`, or goes on.
    pub(super) fn may_throw(&mut self, exception: Local) {
        self.maybe(|script| _ = script.builder.push(Stmt::Throw(exception.into())));
    }

    /// `try { attempt } catch (Throwable) { handle }`
    pub(super) fn catching(
        &mut self,
        attempt: impl FnOnce(&mut Self),
        handle: impl FnOnce(&mut Self, Local),
    ) {
        let begin = self.begin_attempt();
        attempt(self);
        let (exception, after) = self.begin_handler(begin);
        handle(self, exception);
        self.end_handler(after);
    }

    /// Starts statements whose exceptions are caught.
    pub(super) fn begin_attempt(&mut self) -> Label {
        self.builder.here()
    }

    /// Ends them, and gives the exception and the label that follows the handler.
    pub(super) fn begin_handler(&mut self, begin: Label) -> (Local, Label) {
        let after = self.builder.label();
        self.builder.push(Stmt::Goto(after));
        let (handler, exception) = (self.builder.here(), self.local(Type::THROWABLE));
        self.builder.push(Stmt::Identity(exception, Binding::CaughtException));
        let end = Some(handler);
        self.builder.trap(Trap { exception: ClassName::THROWABLE, begin, end, handler });
        (exception, after)
    }

    /// Ends the handler.
    pub(super) fn end_handler(&mut self, after: Label) {
        self.builder.bind(after);
    }

    fn leave(&mut self, result: Option<Local>) {
        let stmt = match (self.scene[self.signature.ty].result, result) {
            (Type::VOID, _) => Stmt::ReturnVoid,
            (ty, Some(result)) => Stmt::Return(self.convert(result, ty).into()),
            (ty, None) => Stmt::Return(self.default(ty).into()),
        };
        self.builder.push(stmt);
    }

    fn local(&mut self, ty: Type) -> Local {
        self.types.push(ty);
        self.builder.local(&format!("v{}", self.types.len() - 1), ty)
    }

    pub(super) fn type_of(&self, local: Local) -> Type {
        self.types[local.index()]
    }

    fn value<'a>(&mut self, ty: Type, value: impl Into<Value<'a>>) -> Local {
        let local = self.local(ty);
        self.builder.assign(local, value);
        local
    }
}

/// Values.
impl<'s> Script<'s> {
    pub(super) fn constant(&mut self, constant: Constant) -> Local {
        self.value(constant.ty(self.scene), constant)
    }

    /// Any number, some string or class, or else `null`.
    pub(super) fn default(&mut self, ty: Type) -> Local {
        match ty.as_class() {
            Some(ClassName::STRING) => self.constant(Constant::String(self.scene.string(""))),
            Some(ClassName::CLASS) => self.constant(Constant::Class(Type::OBJECT)),
            _ if ty.is_primitive() => self.load(None, globals::unknown_value(self.scene, ty)),
            _ => self.constant(Constant::Null),
        }
    }

    /// A new object or array, on which no constructor has run.
    pub(super) fn allocate(&mut self, ty: Type) -> Local {
        match (ty.as_class(), ty.element()) {
            (Some(class), _) => self.value(ty, Value::New(class)),
            (_, Some(element)) => {
                let length = self.default(Type::INT);
                self.value(ty, Value::NewArray(element, length.into()))
            }
            _ => self.default(ty),
        }
    }

    /// A new array of these values.
    pub(super) fn array(&mut self, ty: Type, values: &[Local]) -> Local {
        let array = self.allocate(ty);
        values.iter().for_each(|&value| self.set_element(array, value));
        array
    }

    /// An object that nothing is known of but its type.
    pub(super) fn stand_in(&mut self, ty: Type) -> Local {
        let method = globals::stand_in(self.scene, ty);
        self.value(ty, Invoke::new(InvokeKind::Static, method, None, &[]))
    }

    /// The value under another type, even if no cast can do that.
    pub(super) fn cast(&mut self, value: Local, to: Type) -> Local {
        if self.type_of(value) == to {
            value
        } else {
            self.value(to, Value::Cast(to, value.into()))
        }
    }

    /// Any one of the values.
    pub(super) fn either(&mut self, values: &[Local]) -> Option<Local> {
        let (&first, others) = values.split_first()?;
        if others.is_empty() {
            return Some(first);
        }
        let chosen = self.value(Type::OBJECT, first);
        for &other in others {
            self.maybe(|script| _ = script.builder.assign(chosen, other));
        }
        Some(chosen)
    }

    /// No object, but the data of two values.
    pub(super) fn mix(&mut self, left: Local, right: Local) -> Local {
        self.value(Type::OBJECT, Value::Binary(BinaryOp::Or, left.into(), right.into()))
    }

    /// The value as another type: cast, boxed or unboxed.
    pub(super) fn convert(&mut self, value: Local, to: Type) -> Local {
        let (scene, from) = (self.scene, self.type_of(value));
        let wrapper = |ty| PRIMITIVES.into_iter().find(|it| it.0 == ty).map(|it| it.1);
        match (wrapper(from), wrapper(to)) {
            _ if from == to => value,
            (None, None) if to == Type::OBJECT || from == Type::NULL => value,
            (None, None) | (Some(_), Some(_)) => self.value(to, Value::Cast(to, value.into())),
            (Some(class), None) => {
                let ty = scene.class_type(class);
                let method = scene.method_signature(class, "valueOf", &[from], ty);
                let boxed = self.call(InvokeKind::Static, method, &[value]).unwrap_or(value);
                self.convert(boxed, to)
            }
            (None, Some(class)) => {
                let own = PRIMITIVES.into_iter().find(|it| scene.class_type(it.1) == from);
                // The wrappers of numbers widen by themselves, as in `Integer.longValue`.
                let (ty, class) = match own {
                    Some(own @ (Type::BOOLEAN | Type::CHAR, _)) => own,
                    Some((_, own)) if !matches!(to, Type::BOOLEAN | Type::CHAR) => (to, own),
                    _ => own.unwrap_or((to, class)),
                };
                let name = format!("{}Value", scene.display(ty));
                let method = scene.method_signature(class, &name, &[], ty);
                let number = self.call(InvokeKind::Virtual, method, &[value]).unwrap_or(value);
                self.convert(number, to)
            }
        }
    }

    /// Reads a field of `object`, or a static one.
    pub(super) fn load(&mut self, object: Option<Local>, field: FieldSignature) -> Local {
        let place = self.place(object, field);
        self.value(field.ty, place)
    }

    /// Writes a field of `object`, or a static one.
    pub(super) fn store(&mut self, object: Option<Local>, field: FieldSignature, value: Local) {
        let (place, value) = (self.place(object, field), self.convert(value, field.ty));
        self.builder.push(Stmt::Store(place, value.into()));
    }

    fn place(&mut self, object: Option<Local>, field: FieldSignature) -> Place {
        let Some(object) = object else { return Place::StaticField(field) };
        Place::InstanceField(self.convert(object, field.class.into()), field)
    }

    /// The objects of this type that a global holds.
    pub(super) fn read(&mut self, global: Global, ty: Type) -> Local {
        if !ty.is_reference() {
            return self.default(ty);
        }
        let content = self.load(None, global.field(self.scene));
        self.convert(content, ty)
    }

    /// Adds a value to a global, if it is a reference.
    pub(super) fn write(&mut self, global: Global, value: Local) {
        if self.type_of(value).is_reference() {
            self.maybe(|script| script.store(None, global.field(script.scene), value));
        }
    }

    /// Any element of an array. A value of another type is taken to be an `Object[]`.
    pub(super) fn element(&mut self, array: Local) -> Local {
        let (place, ty) = self.any_element(array);
        self.value(ty, place)
    }

    /// Writes any element, as [`element`](Self::element) reads it.
    pub(super) fn set_element(&mut self, array: Local, value: Local) {
        let (place, ty) = self.any_element(array);
        let value = self.convert(value, ty);
        self.builder.push(Stmt::Store(place, value.into()));
    }

    fn any_element(&mut self, array: Local) -> (Place, Type) {
        let element = self.type_of(array).element().unwrap_or(Type::OBJECT);
        let array = element.array().map_or(array, |ty| self.convert(array, ty));
        (Place::ArrayElement(array, self.default(Type::INT).into()), element)
    }
}

/// Calls.
impl<'s> Script<'s> {
    /// Calls a method with these operands, the receiver first. They are converted as need be, and
    /// those that are missing get defaults.
    pub(super) fn call(
        &mut self,
        kind: InvokeKind,
        method: MethodSignature,
        operands: &[Local],
    ) -> Option<Local> {
        let prototype = &self.scene[method.ty];
        let mut operands = operands.iter().copied();
        let mut next = |ty| match operands.next() {
            Some(operand) => self.convert(operand, ty),
            None => self.default(ty),
        };
        let receiver = kind.has_receiver().then(|| next(method.class.into()));
        let arguments: SmallVec<[Immediate; 4]> =
            prototype.parameters.iter().map(|&ty| next(ty).into()).collect();
        let call = Invoke::new(kind, method, receiver, &arguments);
        if prototype.result == Type::VOID {
            self.builder.push(Stmt::Invoke(call));
            return None;
        }
        Some(self.value(prototype.result, call))
    }

    /// Calls a method as Java code would: with dispatch, unless it is static or a constructor.
    pub(super) fn call_method(&mut self, method: &Method, operands: &[Local]) -> Option<Local> {
        let kind = match method.signature {
            _ if method.is_static() => InvokeKind::Static,
            MethodSignature { name: Symbol::INIT, .. } => InvokeKind::Special,
            MethodSignature { class, .. } => self.dispatch_kind(class),
        };
        self.call(kind, method.signature, operands)
    }

    pub(super) fn dispatch_kind(&self, class: ClassName) -> InvokeKind {
        let is_interface = self.scene.class(class).is_interface();
        if is_interface { InvokeKind::Interface } else { InvokeKind::Virtual }
    }

    /// Calls the method of this name that takes `operands` and as few more as possible.
    pub(super) fn call_named(
        &mut self,
        class: &str,
        name: &str,
        operands: &[Local],
    ) -> Option<Local> {
        let (scene, name) = (self.scene, self.scene.symbol(name));
        let fits = |method: &&Method| {
            let arguments = &operands[usize::from(!method.is_static()).min(operands.len())..];
            let parameters = &scene[method.signature.ty].parameters;
            let accepts = |(&it, &ty)| scene.is_subtype(self.type_of(it), ty) == Some(true);
            arguments.len() <= parameters.len() && arguments.iter().zip(parameters).all(accepts)
        };
        let named = self.class(class)?.methods.iter().filter(|it| it.signature.name == name);
        let method = named.filter(fits).min_by_key(|it| scene[it.signature.ty].parameters.len())?;
        self.call_method(method, operands)
    }

    /// A new object of the class with this name, and a call of its constructor.
    pub(super) fn construct(&mut self, class: &str, arguments: &[Local]) -> Option<Local> {
        let object = self.allocate(self.class(class)?.name.into());
        self.call_named(class, "<init>", &[&[object], arguments].concat());
        Some(object)
    }

    /// Does what a method handle does.
    pub(super) fn call_handle(
        &mut self,
        handle: MethodHandleData,
        operands: &[Local],
    ) -> Option<Local> {
        match (handle.kind, handle.member) {
            (HandleKind::NewInvokeSpecial, Member::Method(method)) => {
                let object = self.allocate(method.class.into());
                self.call(InvokeKind::Special, method, &[&[object], operands].concat());
                Some(object)
            }
            (kind, Member::Method(method)) => {
                let is_private = |it: &Method| it.modifiers.contains(Modifiers::PRIVATE);
                let kind = match kind {
                    // A model calls a private method of its host as a nestmate does.
                    HandleKind::InvokeSpecial
                        if self.scene.resolve_method(method).found().is_some_and(is_private) =>
                    {
                        self.dispatch_kind(method.class)
                    }
                    HandleKind::InvokeStatic => InvokeKind::Static,
                    HandleKind::InvokeSpecial => InvokeKind::Special,
                    HandleKind::InvokeInterface => InvokeKind::Interface,
                    _ => InvokeKind::Virtual,
                };
                self.call(kind, method, operands)
            }
            (HandleKind::GetStatic, Member::Field(field)) => Some(self.load(None, field)),
            (HandleKind::GetField, Member::Field(field)) => {
                Some(self.load(Some(*operands.first()?), field))
            }
            (kind, Member::Field(field)) => {
                let object = operands.first().filter(|_| kind == HandleKind::PutField);
                self.store(object.copied(), field, *operands.last()?);
                None
            }
        }
    }

    /// The class of this name, if it exists. Without a JDK, the scene is not asked.
    pub(super) fn class(&self, name: &str) -> Option<&'s Class> {
        let scene = self.scene;
        let has_jdk = !scene.class(ClassName::OBJECT).is_phantom();
        has_jdk.then(|| scene.class(scene.class_name(name))).filter(|class| !class.is_phantom())
    }

    /// The field that a class declares under this name.
    pub(super) fn field(&self, class: &str, name: &str) -> Option<FieldSignature> {
        let mut fields = self.class(class)?.fields.iter().map(|field| field.signature);
        fields.find(|field| self.scene[field.name] == *name)
    }
}
