//! Available copies: forward, over sets of copies `x = y`, merged by intersection.
//!
//! ```text
//! after(u)  = (before(u) − the copies from or to def(u)) ∪ {u}, if u is a copy
//! before(u) = ⋂ after(p), for each predecessor p; nothing is available at the entry
//! ```

use flowthrough_core::flow::{ExceptionPolicy, FlowSet, ForwardFlowAnalysis, SharedSet, ToppedSet};
use flowthrough_core::ir::{Body, Local, Stmt, Unit, Value};

use crate::fact_table::{Fact, FactTable, fact_id};

fact_id! {
    /// An assignment of one local to another, as [`AvailableCopies`] numbers it.
    LocalCopy
}

/// The copies `x = y` that every path has made, with neither local assigned since. Where one is
/// available, `y` can be read in place of `x`. A phi is not a copy.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f(int) { int x, y; y := @parameter0: int; x = y; y = 0; return x; }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let result = AvailableCopies::new(&body).solve(&graph)?;
/// let x = body.local_named("x").unwrap();
/// let source = |at| result.analysis().source_of(x, &result.flow_before(body.unit_at(at))?);
/// assert_eq!([source(2), source(3)], [body.local_named("y"), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct AvailableCopies<'b> {
    body: &'b Body,
    table: FactTable<LocalCopy, (Local, Local)>,
}

impl Fact for (Local, Local) {
    #[inline]
    fn locals(self) -> [Option<Local>; 2] {
        [Some(self.0), Some(self.1)]
    }
}

impl<'b> AvailableCopies<'b> {
    /// The analysis for a body.
    pub fn new(body: &'b Body) -> Self {
        let table = FactTable::new(body, |unit| match body.stmt(unit) {
            Stmt::Assign(target, Value::Local(source)) if target != source => {
                Some((target, source))
            }
            _ => None,
        });
        Self { body, table }
    }

    /// The local that a copy assigns, and the one that it reads.
    #[inline]
    pub fn locals(&self, copy: LocalCopy) -> (Local, Local) {
        self.table.get(copy).0
    }

    /// The members of a set.
    pub fn members(
        &self,
        set: &ToppedSet<SharedSet<LocalCopy>>,
    ) -> impl Iterator<Item = LocalCopy> {
        self.table.members(set)
    }

    /// The local of which `local` is a copy, in a set of available copies.
    pub fn source_of(
        &self,
        local: Local,
        available: &ToppedSet<SharedSet<LocalCopy>>,
    ) -> Option<Local> {
        let mut copies = self.table.mentioning(local)?.clone();
        copies.intersect_with(available.members()?);
        let copy = copies.iter().map(|copy| self.locals(copy)).find(|&(target, _)| target == local);
        copy.map(|(_, source)| source)
    }
}

impl ForwardFlowAnalysis for AvailableCopies<'_> {
    type Node = Unit;
    type Flow = ToppedSet<SharedSet<LocalCopy>>;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        ToppedSet::everything()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        ToppedSet::new()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    #[inline]
    fn flow_through(&self, available: &mut Self::Flow, unit: Unit) {
        if let Some(stale) = self.body.defined_local(unit).and_then(|it| self.table.mentioning(it))
        {
            available.subtract(stale);
        }
        if let Some(copy) = self.table.stated_by(unit) {
            available.insert(copy);
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
