//! Soot's answers for one method, as `benches/peers/README.md` describes them.

use std::collections::{BTreeMap, BTreeSet};

use flowthrough::graph::{DirectedGraph, EdgeKind};
use flowthrough::ir::{Body, Unit};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct MethodFacts {
    class: String,
    name: String,
    parameters: Vec<String>,
    returns: String,
    pub locals: Vec<String>,
    pub brief: GraphFacts,
    pub exceptional: GraphFacts,
    pub dominators: Vec<Option<usize>>,
    pub post_dominators: Vec<Option<usize>>,
    pub always_null: Option<SetSequence>,
    pub always_non_null: Option<SetSequence>,
    pub local_definitions: Vec<BTreeMap<String, Vec<usize>>>,
}

impl MethodFacts {
    /// As [`Scene::display`](flowthrough::ir::Scene::display) shows it.
    pub fn signature(&self) -> String {
        format!("<{}: {} {}({})>", self.class, self.returns, self.name, self.parameters.join(","))
    }
}

#[derive(Deserialize)]
pub struct GraphFacts {
    heads: Vec<usize>,
    tails: Vec<usize>,
    successors: Vec<Vec<usize>>,
    pub live: SetSequence,
    pub reaching: SetSequence,
    pub live_visits: usize,
    pub reaching_visits: usize,
}

/// Sets, each given by how it differs from the one before.
#[derive(Deserialize)]
pub struct SetSequence(Vec<Vec<usize>>);

impl SetSequence {
    /// Each set, in ascending order.
    pub fn sets(&self) -> impl Iterator<Item = Vec<usize>> {
        self.0.iter().scan(BTreeSet::new(), |set, toggled| {
            for &member in toggled {
                if !set.remove(&member) {
                    set.insert(member);
                }
            }
            Some(set.iter().copied().collect())
        })
    }
}

/// One of Soot's graphs over the units of our body, with every edge a plain one.
pub struct SootGraph<'a> {
    pub body: &'a Body,
    pub facts: &'a GraphFacts,
}

impl DirectedGraph for SootGraph<'_> {
    type Node = Unit;

    fn node_count(&self) -> usize {
        self.facts.successors.len()
    }

    fn index_of(&self, unit: Unit) -> usize {
        self.body.index_of(unit)
    }

    fn node_at(&self, index: usize) -> Unit {
        self.body.unit_at(index)
    }

    fn heads(&self) -> impl Iterator<Item = Unit> {
        self.facts.heads.iter().map(|&index| self.node_at(index))
    }

    fn successors(&self, unit: Unit) -> impl Iterator<Item = Unit> {
        self.facts.successors[self.index_of(unit)].iter().map(|&index| self.node_at(index))
    }

    fn edge_kind(&self, unit: Unit, index: usize) -> EdgeKind {
        let from = self.index_of(unit);
        let is_next = self.facts.successors[from][index] == from + 1;
        if is_next { EdgeKind::FallThrough } else { EdgeKind::Taken }
    }

    fn is_tail(&self, unit: Unit) -> bool {
        self.facts.tails.binary_search(&self.index_of(unit)).is_ok()
    }
}
