//! Must-alias for locals: forward, over partitions of the locals. A merge keeps two locals together
//! if both partitions do.
//!
//! ```text
//! after(x = y) = after(x = (T) y) = before, with x moved to the class of y
//! after(x = e) = before, with x alone, for any other e
//! before(u)    = the merge of after(p), for each predecessor p; at the entry each local is alone
//! ```
//!
//! The phis of a join take effect together, on the edge that leads to them.

use flowthrough_core::flow::{ExceptionPolicy, ForwardFlowAnalysis};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Immediate, Local, Stmt, Unit, Value};

use crate::Aliases;
use crate::phis::{enters_phis, phi_assignments};

/// The locals that hold the same reference on every path, because one is a copy or a cast of the
/// other. The reference may be `null`.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static void f(java.lang.Object) {
///         java.lang.Object a, b; java.lang.String c;
///         a := @parameter0: java.lang.Object;
///         b = a;
///         c = (java.lang.String) a;
///         a = null;
///         return;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let aliases = MustAlias::new(&body).solve(&graph)?.flow_at_exit().unwrap();
/// let [a, b, c] = ["a", "b", "c"].map(|name| body.local_named(name).unwrap());
/// assert!(aliases.are_aliases(b, c) && !aliases.are_aliases(a, b));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "LocalMustAliasAnalysis")]
#[derive(Clone, Copy, Debug)]
pub struct MustAlias<'b> {
    body: &'b Body,
}

impl<'b> MustAlias<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body }
    }

    #[inline]
    fn is_tracked(&self, local: Local) -> bool {
        !self.body.local_type(local).is_primitive()
    }
}

/// The local whose reference a unit copies.
#[inline]
fn source(body: &Body, unit: Unit) -> Option<Local> {
    match body.stmt(unit) {
        Stmt::Assign(_, Value::Local(source)) => Some(source),
        Stmt::Assign(_, Value::Cast(ty, Immediate::Local(source))) if ty.is_reference() => {
            Some(source)
        }
        _ => None,
    }
}

impl ForwardFlowAnalysis for MustAlias<'_> {
    type Node = Unit;
    type Flow = Aliases;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        Aliases::unreached()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        Aliases::apart()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    #[inline]
    fn flow_through(&self, aliases: &mut Self::Flow, unit: Unit) {
        if let Some(local) = self.body.defined_local(unit)
            && self.is_tracked(local)
            && !self.body.is_phi(unit)
        {
            aliases.assign(local, source(self.body, unit));
        }
    }

    #[inline]
    fn flow_through_edge(&self, aliases: &mut Self::Flow, edge: Edge<Unit>) {
        if enters_phis(self.body, edge) {
            let phis =
                phi_assignments(self.body, edge).filter(|&(local, _)| self.is_tracked(local));
            aliases.assign_at_once(
                phis.map(|(local, value)| (local, value.and_then(Immediate::as_local))),
            );
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
