//! What the manual says of flows, as a plain list of arcs in the direction of execution.

use flowthrough_core::flow::ExceptionPolicy;
use flowthrough_core::graph::{DirectedGraph, EdgeKind};
use flowthrough_interproc::ifds::{EdgeFunction, Exit, InterproceduralGraph, Stage};

use crate::toy::{Call, Hook, Mask, Point, Rules, Toy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    At(Stage<usize>),
    /// With the node's own exception.
    Raised(usize),
    /// With an exception from a callee of the node.
    PassedOn(usize),
}

pub type Location = (usize, Spot);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    Within,
    Down(Call),
    Up(Call),
}

#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub from: Location,
    pub to: Location,
    /// `None` keeps every fact.
    pub hook: Option<Hook>,
    pub crossing: Crossing,
}

impl Arc {
    pub fn reversed(self) -> Self {
        let crossing = match self.crossing {
            Crossing::Within => Crossing::Within,
            Crossing::Down(call) => Crossing::Up(call),
            Crossing::Up(call) => Crossing::Down(call),
        };
        Self { from: self.to, to: self.from, crossing, ..self }
    }

    /// Where a fact flows; `None` is zero.
    pub fn flow(&self, rules: &Rules, fact: Option<u8>) -> Vec<(Option<u8>, Mask)> {
        let made = self.hook.into_iter().flat_map(|hook| rules.flow(hook, fact));
        let kept = (fact.is_none() || self.hook.is_none()).then_some((fact, Mask::identity()));
        made.map(|(fact, mask)| (Some(fact), mask)).chain(kept).collect()
    }
}

pub fn reachable(toy: &Toy, method: usize) -> Vec<usize> {
    let Some(graph) = toy.graph(method) else { return Vec::new() };
    let (mut pending, mut seen): (Vec<_>, Vec<_>) = (graph.heads().collect(), Vec::new());
    while let Some(node) = pending.pop() {
        if !seen.contains(&node) {
            seen.push(node);
            pending.extend(graph.edges(node).map(|edge| edge.to));
        }
    }
    seen
}

/// The arcs within a method, and those of its calls.
pub fn arcs_of(toy: &Toy, rules: &Rules, method: usize) -> Vec<Arc> {
    let Some(graph) = toy.graph(method) else { return Vec::new() };
    let mut arcs = Vec::new();
    let at = |stage| (method, Spot::At(stage));
    let within = |from, to, hook| Arc { from, to, hook, crossing: Crossing::Within };
    arcs.extend(graph.heads().map(|head| within(at(Stage::Entry), at(Stage::Before(head)), None)));
    for node in reachable(toy, method) {
        let site = Point { method, node };
        let (before, after) = (at(Stage::Before(node)), at(Stage::After(node)));
        let (raised, passed_on) = ((method, Spot::Raised(node)), (method, Spot::PassedOn(node)));
        let effects = effects(toy, site);
        arcs.extend(effects.iter().map(|&hook| within(before, after, Some(hook))));
        arcs.push(within(before, raised, Some(Hook::Exception(site))));
        if rules.policy == ExceptionPolicy::BeforeAndAfter {
            arcs.extend(effects.iter().map(|&hook| within(before, raised, Some(hook))));
        }
        for edge in graph.edges(node) {
            let sources =
                if edge.kind == EdgeKind::Handler { vec![raised, passed_on] } else { vec![after] };
            let (to, hook) = (at(Stage::Before(edge.to)), Some(Hook::Edge(method, edge)));
            arcs.extend(sources.into_iter().map(|from| within(from, to, hook)));
        }
        let is_passed_out = graph.escapes(node) || graph.handlers(node).next().is_none();
        let exits = [
            (graph.is_tail(node), after, Exit::Return),
            (graph.escapes(node), raised, Exit::Throw),
            (is_passed_out, passed_on, Exit::Throw),
        ];
        let exits = exits.into_iter().filter(|it| it.0);
        arcs.extend(exits.map(|(_, from, exit)| within(from, at(Stage::Exit(exit)), None)));
        for call in calls(toy, site).filter(|call| toy.is_entered(call.callee)) {
            let inside = |stage| (call.callee, Spot::At(stage));
            let (hook, crossing) = (Some(Hook::Call(call)), Crossing::Down(call));
            arcs.push(Arc { from: before, to: inside(Stage::Entry), hook, crossing });
            let back = if toy.runs_before(call) { before } else { after };
            for (exit, to) in [(Exit::Return, back), (Exit::Throw, passed_on)] {
                let (hook, crossing) = (Some(Hook::Return(call, exit)), Crossing::Up(call));
                arcs.push(Arc { from: inside(Stage::Exit(exit)), to, hook, crossing });
            }
        }
    }
    // An exception that goes nowhere is not thrown.
    let sources: Vec<_> = arcs.iter().map(|arc| arc.from).collect();
    arcs.retain(|arc| !matches!(arc.to.1, Spot::Raised(_)) || sources.contains(&arc.to));
    arcs
}

fn calls(toy: &Toy, site: Point) -> impl Iterator<Item = Call> {
    toy.callees(site).enumerate().map(move |(index, callee)| Call { site, callee, index })
}

fn effects(toy: &Toy, site: Point) -> Vec<Hook> {
    let calls: Vec<_> = calls(toy, site).filter(|&call| !toy.runs_before(call)).collect();
    if calls.is_empty() && !toy.is_unresolved(site) {
        return vec![Hook::Normal(site)];
    }
    let left_out = calls.into_iter().filter(|call| !toy.is_entered(call.callee)).map(Some);
    let summaries = left_out.chain(toy.is_unresolved(site).then_some(None));
    summaries.map(|call| Hook::Summary(site, call)).chain([Hook::CallToReturn(site)]).collect()
}

/// The seeds that are not ignored.
pub fn live_seeds(toy: &Toy, rules: &Rules) -> Vec<(Location, u8)> {
    let is_live = |&&(method, stage, _): &&(usize, Stage<usize>, u8)| {
        toy.is_entered(method) && stage.node().is_none_or(|it| reachable(toy, method).contains(&it))
    };
    let seeds = rules.facts.iter().filter(is_live);
    seeds.map(|&(method, stage, fact)| ((method, Spot::At(stage)), fact)).collect()
}
