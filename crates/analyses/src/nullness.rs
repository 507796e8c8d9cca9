//! Nullness: forward and branched, over two sets of locals, those that are `null` and those that
//! are not. A merge intersects each.
//!
//! ```text
//! after(x = e)   = before[x ↦ the nullness of e]
//! after(… x.f …) = before[x ↦ non-null], and likewise for x[i], x.m(), lengthof x and monitors
//! along(x == y)  = after, in which each of the two has the nullness of the other
//! along(x != y)  = after[x ↦ non-null], if y is null
//! along(x instanceof T) = after[x ↦ non-null]
//! before(u)      = the merge of along(edge), for each edge to u; nothing is known at the entry
//! ```
//!
//! What is learned of a copy or cast is learned of its source too. Where it contradicts what is
//! known, control does not arrive. The phis of a join take effect on the edge that leads to them.

use std::fmt::{self, Debug};

use flowthrough_core::flow::{
    ExceptionPolicy, Feasibility, FlowSet, ForwardBranchedFlowAnalysis, SharedSet,
};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{
    Binding, Body, Comparison, Condition, Constant, Dialect, Immediate, Local, Place, Stmt,
    UnaryOp, Unit, Value,
};

use crate::clone_by_field::clone_by_field;
use crate::edge_condition;
use crate::origins::Origins;
use crate::phis::phi_values;

/// The locals that are `null` on every path that can be taken, and those that never are. Nothing
/// is assumed of parameters, fields or the results of calls. Textbook code has no `null`, and
/// nothing is found in it.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, r#"
///     static java.lang.String orEmpty(java.lang.String) {
///         java.lang.String text;
///         text := @parameter0: java.lang.String;
///         if text != null goto done;
///         text = "";
///       done:
///         return text;
///     }"#)?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let nullness = Nullness::new(&body).solve(&graph)?;
/// let text = body.local_named("text").unwrap();
/// assert!(nullness.flow_before(body.unit_at(2)).unwrap().is_null(text));
/// assert!(nullness.flow_before(body.unit_at(3)).unwrap().is_non_null(text));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "NullnessAnalysis")]
#[derive(Clone, Debug)]
pub struct Nullness<'b> {
    body: &'b Body,
    origins: Origins<'b>,
}

impl<'b> Nullness<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body, origins: Origins::new(body) }
    }

    /// The reference that a unit needs: if it is `null`, the unit throws.
    #[inline]
    pub fn dereferenced(&self, unit: Unit) -> Option<Immediate> {
        dereferenced(self.body.stmt(unit)).filter(|_| self.body.dialect() == Dialect::Jvm)
    }

    #[inline]
    fn learn(&self, known: &mut KnownNullness, operand: Immediate, is_null: bool, unit: Unit) {
        let Immediate::Local(local) = operand else {
            return known.require(known.of(operand.into()) != Some(!is_null));
        };
        for local in self.origins.copies(local, unit) {
            known.require(known.get(local) != Some(!is_null));
            known.set(local, Some(is_null));
        }
    }

    #[inline]
    fn assume(&self, known: &mut KnownNullness, condition: Condition, unit: Unit) {
        if let Some((local, _, true)) = self.origins.type_test(condition, unit) {
            return self.learn(known, local.into(), false, unit);
        }
        let Condition { comparison, left, right } = condition;
        for (operand, other) in [(left, right), (right, left)] {
            match (comparison, known.of(other.into())) {
                (Comparison::Eq, Some(is_null)) => self.learn(known, operand, is_null, unit),
                (Comparison::Ne, Some(true)) => self.learn(known, operand, false, unit),
                _ => {}
            }
        }
    }
}

#[inline(always)]
fn dereferenced(stmt: Stmt<'_>) -> Option<Immediate> {
    match stmt {
        Stmt::Invoke(call) | Stmt::Assign(_, Value::Invoke(call)) => call.receiver.map(Into::into),
        Stmt::Store(place, _) | Stmt::Assign(_, Value::Load(place)) => match place {
            Place::InstanceField(base, _) | Place::ArrayElement(base, _) => Some(base.into()),
            Place::StaticField(_) => None,
        },
        Stmt::Assign(_, Value::Unary(UnaryOp::Length, operand))
        | Stmt::EnterMonitor(operand)
        | Stmt::ExitMonitor(operand)
        | Stmt::Throw(operand) => Some(operand),
        _ => None,
    }
}

impl ForwardBranchedFlowAnalysis for Nullness<'_> {
    type Node = Unit;
    type Flow = KnownNullness;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        KnownNullness::empty(false)
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        KnownNullness::empty(true)
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        if !into.is_reached {
            into.clone_from(other);
        } else if other.is_reached {
            into.null.intersect_with(&other.null);
            into.non_null.intersect_with(&other.non_null);
        }
    }

    #[inline]
    fn flow_through(&self, known: &mut Self::Flow, unit: Unit) {
        if self.body.dialect() != Dialect::Jvm {
            return;
        }
        let stmt = self.body.stmt(unit);
        if let Some(reference) = dereferenced(stmt) {
            self.learn(known, reference, false, unit);
        }
        match stmt {
            Stmt::Assign(local, value) => known.set(local, known.of(value)),
            Stmt::Identity(local, binding) => known.set(local, known.of(binding.into())),
            _ => {}
        }
    }

    #[inline]
    fn flow_through_edge(&self, known: &mut Self::Flow, edge: Edge<Unit>) -> Feasibility {
        if self.body.branches(edge.from)
            && let Some(condition) = edge_condition(self.body, edge)
        {
            self.assume(known, condition, edge.from);
        }
        if self.body.is_phi(edge.to) {
            for (local, is_null) in phi_values(self.body, edge, |it| known.of(it.into())) {
                known.set(local, is_null.flatten());
            }
        }
        if known.is_reached { Feasibility::Feasible } else { Feasibility::Infeasible }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

/// The locals that are known to be `null` at a point, and those that are known not to be.
#[derive(PartialEq, Eq)]
pub struct KnownNullness {
    /// False for the identity of the merge, whose sets stay empty.
    is_reached: bool,
    null: SharedSet<Local>,
    non_null: SharedSet<Local>,
}

clone_by_field!(KnownNullness { is_reached, null, non_null });

impl KnownNullness {
    /// Whether a local or constant is surely `null`.
    #[doc(alias = "isAlwaysNullBefore")]
    #[inline]
    pub fn is_null(&self, operand: impl Into<Immediate>) -> bool {
        self.of(operand.into().into()) == Some(true)
    }

    /// Whether a local or constant is surely an object or an array.
    #[doc(alias = "isAlwaysNonNullBefore")]
    #[inline]
    pub fn is_non_null(&self, operand: impl Into<Immediate>) -> bool {
        self.of(operand.into().into()) == Some(false)
    }

    /// The locals that are `null`.
    #[inline]
    pub fn null_locals(&self) -> &SharedSet<Local> {
        &self.null
    }

    /// The locals that are not `null`.
    #[inline]
    pub fn non_null_locals(&self) -> &SharedSet<Local> {
        &self.non_null
    }

    #[inline]
    fn empty(is_reached: bool) -> Self {
        Self { is_reached, null: SharedSet::new(), non_null: SharedSet::new() }
    }

    /// Whether the local is `null`, if that is known.
    #[inline]
    fn get(&self, local: Local) -> Option<bool> {
        let is_null = self.null.contains(local);
        (is_null | self.non_null.contains(local)).then_some(is_null)
    }

    #[inline(always)]
    fn of(&self, value: Value<'_>) -> Option<bool> {
        use Constant::{Class, MethodHandle, MethodType, Null, String};
        match value.copied().map_or(value, Value::from) {
            Value::Local(local) => self.get(local),
            Value::Constant(Null) => Some(true),
            Value::Constant(String(_) | Class(_) | MethodType(_) | MethodHandle(_))
            | Value::New(_)
            | Value::NewArray(..)
            | Value::NewMultiArray(..)
            | Value::Binding(Binding::This(_) | Binding::CaughtException) => Some(false),
            _ => None,
        }
    }

    #[inline]
    fn set(&mut self, local: Local, is_null: Option<bool>) {
        for (set, members_are_null) in [(&mut self.null, true), (&mut self.non_null, false)] {
            match self.is_reached && is_null == Some(members_are_null) {
                true => set.insert(local),
                false => set.remove(local),
            }
        }
    }

    #[inline]
    fn require(&mut self, is_possible: bool) {
        if !is_possible {
            *self = Self::empty(false);
        }
    }
}

impl Debug for KnownNullness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_reached {
            true => write!(f, "null {:?}, non-null {:?}", self.null, self.non_null),
            false => f.write_str("unreached"),
        }
    }
}
