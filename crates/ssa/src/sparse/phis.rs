//! The phis of a graph, arranged so that each operand can be merged on its own. A phi in a handler
//! may have thousands, which become executable one by one.

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::graph::Skeleton;

use crate::{Operand, SsaGraph};

pub(super) struct Phis<G: SsaGraph, Value> {
    /// In the order of their nodes.
    pub(super) states: Vec<PhiState<Value>>,
    /// By phi, and then by position.
    pub(super) inputs: Vec<Input<G>>,
    /// The ends of an edge and an index into `inputs`, sorted.
    by_edge: Vec<((u32, u32), u32)>,
}

pub(super) struct PhiState<Value> {
    pub(super) node: u32,
    pub(super) first_input: u32,
    /// The merge of all that has arrived, and of what widening has added.
    pub(super) merged: Value,
    /// Whether `merged` has grown along a retreating edge since the last visit.
    pub(super) has_looped: bool,
    pub(super) growths: u32,
}

pub(super) struct Input<G: SsaGraph> {
    pub(super) phi: u32,
    pub(super) operand: Operand<G::Variable, G::Constant>,
    pub(super) is_retreating: bool,
    pub(super) is_executable: bool,
}

impl<G: SsaGraph, Value> Phis<G, Value> {
    pub(super) fn new(graph: &G, skeleton: &Skeleton, initial: impl Fn() -> Value) -> Self {
        let mut phis = Self { states: Vec::new(), inputs: Vec::new(), by_edge: Vec::new() };
        let place = |node: usize| (skeleton.rank(skeleton.segment_of(node)), node);
        let mut start = 0;
        for (index, node) in graph.nodes().enumerate() {
            let Some(predecessors) = graph.phi_predecessors(node) else {
                start = index + 1;
                continue;
            };
            let (phi, first_input) = (phis.states.len() as u32, phis.inputs.len() as u32);
            for (operand, &predecessor) in graph.operands(node).zip(predecessors) {
                let from = graph.index_of(predecessor);
                phis.by_edge.push(((from as u32, start as u32), phis.inputs.len() as u32));
                let is_retreating = place(from) >= place(start);
                phis.inputs.push(Input { phi, operand, is_retreating, is_executable: false });
            }
            let (node, merged) = (index as u32, initial());
            phis.states.push(PhiState { node, first_input, merged, has_looped: false, growths: 0 });
        }
        phis.by_edge.sort_unstable();
        phis
    }

    /// The position in `states` of the phi at a node.
    pub(super) fn at(&self, node: usize) -> usize {
        self.states.partition_point(|state| state.node.index() < node)
    }

    /// The arguments for [`input`](Self::input) that give the inputs along an edge.
    #[inline]
    pub(super) fn along(&self, from: usize, to: usize) -> Range<usize> {
        let edge = (from as u32, to as u32);
        let start = self.by_edge.partition_point(|entry| entry.0 < edge);
        start..start + self.by_edge[start..].iter().take_while(|entry| entry.0 == edge).count()
    }

    pub(super) fn input(&self, entry: usize) -> usize {
        self.by_edge[entry].1.index()
    }
}
