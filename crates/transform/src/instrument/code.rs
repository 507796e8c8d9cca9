//! The builder of inserted code.

use flowthrough_core::DenseId;
use flowthrough_core::ir::{
    BinaryOp, Binding, Body, ClassName, Condition, Constant, Immediate, Invoke, InvokeKind, Label,
    Local, MethodSignature, Place, Scene, Stmt, Type, UnboundLabel, Value,
};

use super::Snippet;
use crate::assembly::Assembly;

/// Writes a piece of code to insert. It may use the locals of the body, and when it runs off its
/// end, the program goes on.
///
/// ```
/// # use flowthrough_core::ir::*;
/// # use flowthrough_transform::instrument::Instrumentation;
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "int f(int a) { b = 6 / a; return b; }")?;
/// let zeros = scene.field_signature("Statistics", "zeros", Type::LONG);
/// let divisor = body.local_named("a").unwrap();
///
/// let mut probes = Instrumentation::new(&scene, &body);
/// probes.before(body.unit_at(1), |code| {
///     let is_zero = Condition::new(divisor, Comparison::Eq, Constant::Int(0));
///     code.when(is_zero, |code| code.increment(Place::StaticField(zeros), Constant::Long(1)));
/// });
/// probes.finish()?.validate(&scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// All pieces for one body are recorded in a row, as a body of their own. A `nop` ends each, for
// labels to stand at, and the first statement stands for the bailout.
#[derive(Debug)]
pub struct Code<'a> {
    scene: &'a Scene,
    recorded: Assembly,
    trap_count: usize,
    is_caught: bool,
}

/// The index of the statement that stands for the bailout, and of its label.
pub(super) const BAILOUT: usize = 0;

impl<'a> Code<'a> {
    pub(super) fn new(scene: &'a Scene, body: &Body) -> Self {
        let mut recorded = Assembly::new(body);
        let bailout = recorded.label();
        recorded.bind(bailout);
        recorded.push(Stmt::Nop);
        Self { scene, recorded, trap_count: 0, is_caught: false }
    }

    pub(super) fn record(&mut self, write: impl FnOnce(&mut Self)) -> Snippet {
        let (first_unit, first_trap) = (self.recorded.len(), self.trap_count);
        write(self);
        let (units, traps) = (first_unit..self.recorded.len(), first_trap..self.trap_count);
        self.push(Stmt::Nop);
        Snippet { units, traps, is_caught: std::mem::take(&mut self.is_caught) }
    }

    pub(super) fn finish(self) -> Result<Body, UnboundLabel> {
        self.recorded.finish()
    }

    /// The scene, to make signatures with.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// A string constant.
    pub fn string(&self, text: &str) -> Immediate {
        Constant::String(self.scene.string(text)).into()
    }

    /// A new local.
    pub fn local(&mut self, ty: Type) -> Local {
        self.recorded.temporary(ty)
    }

    /// Adds any statement.
    pub fn push(&mut self, stmt: Stmt<'_, Label>) {
        self.recorded.push(stmt);
    }

    /// Adds `local = value`.
    pub fn assign<'v>(&mut self, local: Local, value: impl Into<Value<'v>>) {
        self.push(Stmt::Assign(local, value.into()));
    }

    /// Computes a value, or reads a [`Place`], into a new local of this type.
    pub fn compute<'v>(&mut self, ty: Type, value: impl Into<Value<'v>>) -> Local {
        let local = self.local(ty);
        self.assign(local, value);
        local
    }

    /// Writes a field or an array element.
    pub fn store(&mut self, place: Place, value: impl Into<Immediate>) {
        self.push(Stmt::Store(place, value.into()));
    }

    /// Adds a number to a field or an array element of its type. It is not atomic.
    pub fn increment(&mut self, place: Place, amount: Constant) {
        let ty = amount.ty(self.scene);
        let old = self.compute(ty, place);
        let new = self.compute(ty, Value::Binary(BinaryOp::Add, old.into(), amount.into()));
        self.store(place, new);
    }

    /// Calls a static method, and drops any result.
    pub fn call(&mut self, method: MethodSignature, arguments: &[Immediate]) {
        self.push(Stmt::Invoke(self.invoke(None, method, arguments)));
    }

    /// Calls a method of an object, and drops any result.
    pub fn call_on(&mut self, receiver: Local, method: MethodSignature, arguments: &[Immediate]) {
        self.push(Stmt::Invoke(self.invoke(Some(receiver), method, arguments)));
    }

    /// Calls a static method, and gives the new local that holds its result.
    pub fn result_of(&mut self, method: MethodSignature, arguments: &[Immediate]) -> Local {
        self.compute(self.scene[method.ty].result, self.invoke(None, method, arguments))
    }

    /// Calls a method of an object, and gives the new local that holds its result.
    pub fn result_on(
        &mut self,
        receiver: Local,
        method: MethodSignature,
        arguments: &[Immediate],
    ) -> Local {
        self.compute(self.scene[method.ty].result, self.invoke(Some(receiver), method, arguments))
    }

    /// Makes an object with this constructor, and gives the new local that holds it.
    pub fn construct(&mut self, constructor: MethodSignature, arguments: &[Immediate]) -> Local {
        let object = self.compute(constructor.class.into(), Value::New(constructor.class));
        let call = Invoke::new(InvokeKind::Special, constructor, Some(object), arguments);
        self.push(Stmt::Invoke(call));
        object
    }

    /// Runs what `then` writes only if the condition holds.
    pub fn when(&mut self, condition: Condition, then: impl FnOnce(&mut Self)) {
        let done = self.label();
        self.push(Stmt::If(condition.negated(), done));
        then(self);
        self.bind(done);
    }

    /// A new label, which this same piece of code has to [`bind`](Self::bind).
    pub fn label(&mut self) -> Label {
        self.recorded.label()
    }

    /// Puts a label on the next statement, or on the end of this piece of code.
    pub fn bind(&mut self, label: Label) {
        self.recorded.bind(label);
    }

    /// Runs what `attempt` writes, and goes on even if that throws.
    pub fn ignoring_exceptions(&mut self, attempt: impl FnOnce(&mut Self)) {
        let start = self.recorded.len();
        attempt(self);
        let end = self.recorded.len();
        if start < end {
            let (done, ignored) = (self.label(), self.local(Type::THROWABLE));
            self.push(Stmt::Goto(done));
            self.push(Stmt::Identity(ignored, Binding::CaughtException));
            self.bind(done);
            self.recorded.trap(ClassName::THROWABLE, start..end, end + 1);
            self.trap_count += 1;
        }
    }

    /// Has the handlers of the unit at which this piece of code stands catch its exceptions too.
    /// The entry and the way out of an exception have none.
    pub fn let_handlers_catch(&mut self) {
        self.is_caught = true;
    }

    /// The label of the code that was given to `Instrumentation::on_bailout`.
    pub(crate) fn bail_out(&self) -> Label {
        Label::from_index(BAILOUT)
    }

    fn invoke<'v>(
        &self,
        receiver: Option<Local>,
        method: MethodSignature,
        arguments: &'v [Immediate],
    ) -> Invoke<'v> {
        let on_interface = self.scene.class(method.class).is_interface();
        let kind = match receiver {
            None => InvokeKind::Static,
            Some(_) if on_interface => InvokeKind::Interface,
            Some(_) => InvokeKind::Virtual,
        };
        Invoke { kind, method, receiver, arguments, on_interface }
    }
}
