//! The interprocedural graph of a Jimple program.

use std::sync::OnceLock;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Binding, Body, ClassKind, Immediate, Local, Method, Scene, Stmt, Unit};

use super::{Call, InterproceduralGraph, Point};
use crate::{CallGraph, CallKind, CallSite, MethodId};

/// The exceptional unit graphs of a program, joined by the edges of a [`CallGraph`].
///
/// A method's body and graph are built when a fact first reaches it, and serve every later solve.
/// The methods that take a method, point or call panic if its method has no body.
#[doc(alias = "JimpleBasedInterproceduralCFG", alias = "BackwardsInterproceduralCFG")]
#[derive(Debug)]
pub struct JimpleGraph<'c> {
    calls: &'c CallGraph<'c>,
    is_entered: Vec<bool>,
    is_partly_unknown: Vec<bool>,
    methods: Vec<OnceLock<Option<Box<MethodGraph<'c>>>>>,
}

/// Where a method keeps a value: in a local, or at its boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    /// A local.
    Local(Local),
    /// `@this`, from the entry until it is bound.
    This,
    /// A parameter, counted from 0, from the entry until it is bound.
    Parameter(u32),
    /// What is returned, from the `return` to the exit.
    Result,
    /// The exception, from where it is thrown until a handler binds it.
    Thrown,
}

impl From<Local> for Variable {
    #[inline]
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

#[derive(Debug)]
struct MethodGraph<'c> {
    units: UnitGraph<'c>,
    /// By the index of a unit, where its callees start; one more ends them.
    starts: Vec<u32>,
    callees: Vec<(MethodId, CallKind)>,
    /// The locals that nothing assigns but the binding of `this` or a parameter, with what they bind.
    parameters: OnceLock<Vec<(Local, Variable)>>,
}

impl<'c> JimpleGraph<'c> {
    /// The graph that enters every method whose code is known.
    pub fn new(calls: &'c CallGraph<'c>) -> Self {
        let mut is_partly_unknown = vec![false; calls.method_count()];
        for unknown in calls.unresolved().iter().filter(|it| it.unit.is_none()) {
            is_partly_unknown[unknown.method.index()] = true;
        }
        let has_code = |method: MethodId| {
            (calls.method(method).has_body() && !is_partly_unknown[method.index()])
                || calls.body(method).is_some()
        };
        let is_entered = calls.methods().map(has_code).collect();
        let methods = calls.methods().map(|_| OnceLock::new()).collect();
        Self { calls, is_entered, is_partly_unknown, methods }
    }

    /// Leaves out the methods that the predicate accepts, such as those of libraries. A problem's
    /// `summary_flow` stands in for calls to them; their class initialisers do nothing.
    pub fn without(mut self, mut is_left_out: impl FnMut(&Method) -> bool) -> Self {
        for (method, is_entered) in self.calls.methods().zip(&mut self.is_entered) {
            *is_entered = *is_entered && !is_left_out(self.calls.method(method));
        }
        self
    }

    /// Leaves out all but the methods of the application's classes and of their lambdas.
    pub fn without_libraries(self) -> Self {
        let scene = self.scene();
        self.without(|method| scene.class(method.signature.class).kind != ClassKind::Application)
    }

    /// The call graph.
    pub fn call_graph(&self) -> &'c CallGraph<'c> {
        self.calls
    }

    /// The scene.
    pub fn scene(&self) -> &'c Scene {
        self.calls.scene()
    }

    /// The methods that control can come to from outside the graph: the call graph's roots, and
    /// those that a method which is left out may call. Seed these to cover the whole program.
    pub fn roots(&self) -> Vec<MethodId> {
        let left_out = self.calls.methods().filter(|&method| !self.is_entered(method));
        let called_back = left_out.flat_map(|method| self.calls.callees(method));
        let mut is_root = vec![false; self.calls.method_count()];
        for method in self.calls.roots().iter().copied().chain(called_back) {
            is_root[method.index()] = self.is_entered(method);
        }
        self.calls.methods().filter(|method| is_root[method.index()]).collect()
    }

    /// A method's body.
    #[inline]
    pub fn body(&self, method: MethodId) -> &'c Body {
        self.method_graph(method).expect("the method has a body").units.body()
    }

    /// What a unit does.
    #[inline]
    pub fn stmt(&self, at: Point) -> Stmt<'c> {
        self.body(at.method).stmt(at.node)
    }

    /// The units of a method, in order.
    pub fn points(&self, method: MethodId) -> impl Iterator<Item = Point> + use<'c> {
        self.body(method).units().map(move |node| Point { method, node })
    }

    /// Why a site runs a callee.
    #[inline]
    pub fn kind(&self, call: Call) -> CallKind {
        self.callees_of(call.site)[call.index].1
    }

    /// What a call passes: each operand of the site with the callee's variable for it.
    ///
    /// The call graph writes lambdas, threads and reflection out as ordinary methods, so calls
    /// through them pass their operands one for one. Class initialisers and finalisers get none.
    #[inline]
    pub fn arguments(&self, call: Call) -> impl Iterator<Item = (Immediate, Variable)> + use<'c> {
        let invoke = self.stmt(call.site).invoke().filter(|_| self.kind(call).passes_arguments());
        let receiver = invoke.and_then(|it| it.receiver).map(|it| (it.into(), Variable::This));
        let arguments = invoke.map_or(&[][..], |invoke| invoke.arguments).iter().copied();
        receiver.into_iter().chain(arguments.zip((0..).map(Variable::Parameter)))
    }

    /// The local of the caller that gets the callee's [`Variable::Result`], if any does.
    #[inline]
    pub fn result(&self, call: Call) -> Option<Local> {
        let local = self.body(call.site.method).defined_local(call.site.node);
        local.filter(|_| self.kind(call).passes_arguments())
    }

    /// The local of the caller whose object a variable of the callee holds wherever it is set: the
    /// argument for a parameter or `this`, or for a local that is bound to one and never assigned
    /// again. So a fact about the object at the callee's exit is one about that argument, unless
    /// the call [overwrites](Self::preserves) it.
    pub fn argument_in(&self, call: Call, variable: Variable) -> Option<Local> {
        let callee = self.method_graph(call.callee)?;
        let parameters = callee.parameters.get_or_init(|| fixed_parameters(callee.units.body()));
        let bound = parameters.iter().find(|it| variable == it.0.into());
        let parameter = bound.map_or(variable, |it| it.1);
        self.arguments(call).find(|it| it.1 == parameter)?.0.as_local()
    }

    #[inline]
    fn callees_of(&self, at: Point) -> &[(MethodId, CallKind)] {
        let Some(graph) = self.method_graph(at.method) else { return &[] };
        let index = graph.units.body().index_of(at.node);
        &graph.callees[graph.starts[index] as usize..graph.starts[index + 1] as usize]
    }

    #[inline]
    fn method_graph(&self, method: MethodId) -> Option<&MethodGraph<'c>> {
        self.methods[method.index()].get_or_init(|| self.build(method)).as_deref()
    }

    fn build(&self, method: MethodId) -> Option<Box<MethodGraph<'c>>> {
        let body = self.calls.body(method)?;
        let (mut starts, mut callees) = (Vec::with_capacity(body.unit_count() + 1), Vec::new());
        for edge in self.calls.edges_from(method) {
            starts.resize(body.index_of(edge.site.unit) + 1, callees.len() as u32);
            callees.push((edge.callee, edge.kind));
        }
        starts.resize(body.unit_count() + 1, callees.len() as u32);
        Some(Box::new(MethodGraph {
            units: UnitGraph::exceptional(self.scene(), body),
            starts,
            callees,
            parameters: OnceLock::new(),
        }))
    }
}

fn fixed_parameters(body: &Body) -> Vec<(Local, Variable)> {
    let (mut parameters, mut assigned) = (Vec::new(), BitSet::new());
    for unit in body.units() {
        match (body.defined_local(unit), body.stmt(unit)) {
            (Some(local), _) if assigned.contains(local) => {
                parameters.retain(|&(it, _)| it != local)
            }
            (_, Stmt::Identity(local, binding @ (Binding::This(_) | Binding::Parameter(..)))) => {
                parameters.push((local, binding.into()));
            }
            _ => {}
        }
        assigned.extend(body.defined_local(unit));
    }
    parameters
}

impl<'c> InterproceduralGraph for JimpleGraph<'c> {
    type Method = MethodId;
    type Node = Unit;
    type Graph = UnitGraph<'c>;

    fn method_count(&self) -> usize {
        self.methods.len()
    }

    fn graph(&self, method: MethodId) -> Option<&UnitGraph<'c>> {
        self.method_graph(method).map(|graph| &graph.units)
    }

    #[inline]
    fn callees(&self, at: Point) -> impl Iterator<Item = MethodId> {
        self.callees_of(at).iter().map(|&(callee, _)| callee)
    }

    #[inline]
    fn is_entered(&self, method: MethodId) -> bool {
        self.is_entered[method.index()]
    }

    /// That is also so for a call without a callee, and one to a native with an incomplete model.
    fn is_unresolved(&self, at: Point) -> bool {
        let mut callees =
            self.callees_of(at).iter().filter(|it| it.1.passes_arguments()).peekable();
        (callees.peek().is_none() && self.stmt(at).invoke().is_some())
            || callees.any(|&(it, _)| self.is_entered(it) && self.is_partly_unknown[it.index()])
            || self.calls.is_unresolved(at.into())
    }

    /// A finaliser is taken to run where its object is allocated.
    #[inline]
    fn runs_before(&self, call: Call) -> bool {
        !self.kind(call).passes_arguments()
    }

    fn callers(&self, method: MethodId) -> Option<Vec<MethodId>> {
        Some(self.calls.callers(method).collect())
    }

    fn describe(&self, method: MethodId) -> String {
        self.calls.display(method).to_string()
    }
}

impl From<CallSite> for Point {
    #[inline]
    fn from(site: CallSite) -> Self {
        Self { method: site.method, node: site.unit }
    }
}

impl From<Point> for CallSite {
    #[inline]
    fn from(at: Point) -> Self {
        Self { method: at.method, unit: at.node }
    }
}
