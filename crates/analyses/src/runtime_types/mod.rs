//! Run-time types: forward and branched, over maps from locals to the classes that their objects
//! can have. A merge keeps an exact class that both have, the lowest common superclass, and the
//! type tests that both pass.
//!
//! ```text
//! after(x = new C)      = before[x ↦ exactly C]
//! after(x = (T) y)      = before[x, y ↦ the instances of T among y]
//! after(x = e)          = before[x ↦ what the JVM verifies of the declared type of e]
//! along(x instanceof T) = after[x ↦ the instances of T among x]
//! before(u)             = the merge of along(edge), for each edge to u
//! ```
//!
//! The phis of a join take effect together, on the edge that leads to them.

mod lattice;

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Environment, Flat};
use flowthrough_core::flow::{ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{
    Binding, Body, Constant, Dialect, Immediate, Invoke, InvokeKind, Local, Method, Modifiers,
    Place, Scene, Stmt, Type, Unit, Value,
};
use foldhash::HashMap;

use self::lattice::Hierarchy;
pub use self::lattice::RuntimeType;
use crate::clone_by_field::clone_by_field;
use crate::edge_condition;
use crate::origins::Origins;
use crate::phis::phi_values;

/// The classes of the objects in locals, to devirtualise calls and to prove casts.
///
/// It trusts only what the JVM enforces: allocations, casts, `instanceof`, handlers, and declared
/// types that are classes. A declared interface proves nothing, and any class that is not final may
/// have subclasses that the scene does not know. A name is taken to mean one class.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// let mut scene = Scene::new();
/// for class in flowthrough_jimple::parse(&scene, "
///     class Shape extends java.lang.Object { public native int sides(); }
///     class Square extends Shape { public native int sides(); }")? {
///     scene.add_class(class)?;
/// }
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static void f() {
///         Shape shape;
///         shape = new Square;
///         virtualinvoke shape.<Shape: int sides()>();
///         return;
///     }")?;
/// let (graph, call) = (UnitGraph::exceptional(&scene, &body), body.unit_at(1));
/// let types = RuntimeTypes::new(&scene, &body).solve(&graph)?;
/// let known = types.flow_before(call).unwrap();
/// let target = types.analysis().target(&known, body.stmt(call).invoke().unwrap()).unwrap();
/// assert_eq!(target.signature.class, scene.class_name("Square"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "CastCheckEliminator", alias = "TypeAnalysis")]
#[derive(Clone, Debug)]
pub struct RuntimeTypes<'b> {
    body: &'b Body,
    hierarchy: Hierarchy<'b>,
    origins: Origins<'b>,
    /// What each `@caughtexception` can be.
    caught: HashMap<Unit, RuntimeType>,
}

impl<'b> RuntimeTypes<'b> {
    /// The analysis for a body.
    pub fn new(scene: &'b Scene, body: &'b Body) -> Self {
        let (hierarchy, mut caught) = (Hierarchy::new(scene, body), HashMap::default());
        for trap in body.traps() {
            let last_phi = body.phis_at(trap.handler).last();
            let binding = last_phi.and_then(|phi| body.next(phi)).unwrap_or(trap.handler);
            let known = caught.entry(binding).or_insert(RuntimeType::NULL);
            *known = hierarchy.join(*known, hierarchy.instance_of(trap.exception.into()));
        }
        Self { body, hierarchy, origins: Origins::new(body), caught }
    }

    /// Whether an operand is surely `null` or an instance of a type, so that a cast cannot fail.
    pub fn proves_cast(&self, known: &KnownTypes, operand: impl Into<Immediate>, ty: Type) -> bool {
        self.hierarchy.proves(self.of_operand(known, operand.into()), ty)
    }

    /// The one method that a virtual or interface call runs, unless its receiver is `null`.
    pub fn target(&self, known: &KnownTypes, call: Invoke<'_>) -> Option<&'b Method> {
        let (scene, named) = (self.hierarchy.scene, Type::from(call.method.class));
        let receiver = known.get(call.receiver.filter(|_| call.kind != InvokeKind::Special)?);
        let receiver = match call.kind {
            InvokeKind::Virtual => self.hierarchy.cast(receiver, named),
            _ => receiver,
        };
        if let Some(exact) = receiver.exact() {
            let fits = scene.is_subtype(exact, named) == Some(true);
            return scene.dispatch(exact, call.method).found().filter(|_| fits);
        }
        let fits = scene.is_subtype(receiver.bound(), named) == Some(true);
        let lowest = if fits { receiver.bound() } else { named };
        let method = scene.dispatch(lowest, call.method).found()?;
        let has = |modifier| method.modifiers.contains(modifier);
        // Another package can override a public method past a final one that it cannot see.
        let hides_none = has(Modifiers::PUBLIC)
            || has(Modifiers::PROTECTED)
            || method.signature.class == call.method.class;
        let is_last = has(Modifiers::PRIVATE) || has(Modifiers::FINAL) && hides_none;
        (is_last && (fits || call.kind == InvokeKind::Virtual)).then_some(method)
    }

    fn of_operand(&self, known: &KnownTypes, operand: Immediate) -> RuntimeType {
        match operand {
            Immediate::Local(local) => known.get(local),
            Immediate::Constant(Constant::Null) => RuntimeType::NULL,
            Immediate::Constant(it) => self.hierarchy.declared(it.ty(self.hierarchy.scene)),
        }
    }

    fn evaluate(&self, known: &KnownTypes, value: Value<'_>, unit: Unit) -> RuntimeType {
        let types = &self.hierarchy;
        match value {
            Value::Local(local) => known.get(local),
            Value::Constant(constant) => self.of_operand(known, constant.into()),
            Value::Cast(ty, it) if ty.is_reference() => types.cast(self.of_operand(known, it), ty),
            Value::New(class) => types.exactly(class.into()),
            Value::NewArray(ty, _) => ty.array().map_or(RuntimeType::ANY, |it| types.exactly(it)),
            Value::NewMultiArray(ty, _) => types.exactly(ty),
            Value::Invoke(call) => types.declared(types.scene[call.method.ty].result),
            Value::Load(Place::InstanceField(_, it) | Place::StaticField(it)) => {
                types.declared(it.ty)
            }
            Value::Load(Place::ArrayElement(array, _)) => types.element_of(known.get(array)),
            Value::Binding(Binding::This(ty) | Binding::Parameter(_, ty)) => types.declared(ty),
            Value::Binding(Binding::CaughtException) => {
                self.caught.get(&unit).copied().unwrap_or(RuntimeType::ANY)
            }
            _ => RuntimeType::ANY,
        }
    }

    fn assume_cast(&self, known: &mut KnownTypes, local: Local, ty: Type, unit: Unit) {
        for local in self.origins.copies(local, unit) {
            known.set(local, self.hierarchy.cast(known.get(local), ty));
        }
    }

    fn assume_test(&self, known: &mut KnownTypes, edge: Edge<Unit>) {
        let condition = edge_condition(self.body, edge);
        match condition.and_then(|it| self.origins.type_test(it, edge.from)) {
            Some((local, ty, true)) => {
                self.assume_cast(known, local, ty, edge.from);
                if known.get(local) == RuntimeType::NULL {
                    *known = self.new_initial_flow();
                }
            }
            Some((local, ty, false)) if self.proves_cast(known, local, ty) => {
                known.set(local, RuntimeType::NULL);
            }
            _ => {}
        }
    }
}

impl ForwardBranchedFlowAnalysis for RuntimeTypes<'_> {
    type Node = Unit;
    type Flow = KnownTypes;

    #[inline]
    fn new_initial_flow(&self) -> KnownTypes {
        KnownTypes { is_reached: false, types: Environment::new() }
    }

    #[inline]
    fn entry_initial_flow(&self) -> KnownTypes {
        KnownTypes { is_reached: true, types: Environment::new() }
    }

    fn merge(&self, into: &mut KnownTypes, other: &KnownTypes) {
        if !into.is_reached {
            into.clone_from(other);
        } else if other.is_reached {
            into.types.meet_with(&other.types, |_, ours, theirs| {
                *ours = stored(self.hierarchy.join(loaded(ours), loaded(theirs)));
            });
        }
    }

    fn flow_through(&self, known: &mut KnownTypes, unit: Unit) {
        let (local, value) = match self.body.stmt(unit) {
            Stmt::Assign(local, Value::Cast(_, operand)) if self.body.is_implied_cast(unit) => {
                (local, operand.into())
            }
            Stmt::Assign(local, value) => (local, value),
            Stmt::Identity(local, binding) => (local, binding.into()),
            _ => return,
        };
        if self.body.local_type(local).is_primitive() || self.body.dialect() != Dialect::Jvm {
            return;
        }
        if let Value::Cast(ty, Immediate::Local(source)) = value
            && ty.is_reference()
        {
            self.assume_cast(known, source, ty, unit);
        }
        known.set(local, self.evaluate(known, value, unit));
    }

    #[inline]
    fn flow_through_edge(&self, known: &mut KnownTypes, edge: Edge<Unit>) -> Feasibility {
        if self.body.branches(edge.from) {
            self.assume_test(known, edge);
        }
        if self.body.is_phi(edge.to) {
            for (local, ty) in phi_values(self.body, edge, |it| self.of_operand(known, it)) {
                known.set(local, ty.unwrap_or(RuntimeType::ANY));
            }
        }
        if known.is_reached { Feasibility::Feasible } else { Feasibility::Infeasible }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

/// The run-time types of the locals at a point.
#[derive(PartialEq, Eq)]
pub struct KnownTypes {
    /// False for the identity of the merge, whose map stays empty.
    is_reached: bool,
    /// A local of which nothing is known has no entry.
    types: Environment<Local, Flat<RuntimeType>>,
}

clone_by_field!(KnownTypes { is_reached, types });

impl KnownTypes {
    /// What is known of a local, which may be no more than that it is an `Object`.
    #[inline]
    pub fn get(&self, local: Local) -> RuntimeType {
        loaded(&self.types.get(local))
    }

    /// The locals of which more is known, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Local, RuntimeType)> {
        self.types.iter().map(|(local, ty)| (local, loaded(ty)))
    }

    #[inline]
    fn set(&mut self, local: Local, ty: RuntimeType) {
        if self.is_reached {
            self.types.set(local, stored(ty));
        }
    }
}

#[inline]
fn stored(ty: RuntimeType) -> Flat<RuntimeType> {
    if ty == RuntimeType::ANY { Flat::Bottom } else { Flat::Value(ty) }
}

#[inline]
fn loaded(entry: &Flat<RuntimeType>) -> RuntimeType {
    entry.value().copied().unwrap_or(RuntimeType::ANY)
}

impl Debug for KnownTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_reached {
            true => f.debug_map().entries(self.iter()).finish(),
            false => f.write_str("unreached"),
        }
    }
}
