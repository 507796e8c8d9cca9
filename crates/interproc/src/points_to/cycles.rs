//! Merges the nodes of cycles, which must end up with equal sets, and orders the rest so that most
//! edges lead forwards.

use std::mem;

use super::filters::Filter;
use super::flow::{Edge, Flow, NodeId, Use};
use super::set::{Block, ObjectSet};

/// The objects that some uses have not seen, though the node that they now belong to has.
pub(super) type Arrears = (Vec<Block>, Vec<Use>);

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

impl Flow<'_> {
    /// It takes time in proportion to the whole graph.
    pub(super) fn collapse_cycles(&mut self) -> Vec<Arrears> {
        let (mut offers, mut arrears) = (Vec::new(), Vec::new());
        for cycle in self.cycles() {
            self.merge(&cycle, &mut offers, &mut arrears);
        }
        for node in 0..self.nodes.len() {
            self.leaders[node] = self.leader(self.leaders[node]);
        }
        for (id, node) in (0..).zip(&mut self.nodes) {
            node.edges.iter_mut().for_each(|edge| edge.to = self.leaders[edge.to as usize]);
            node.edges.retain(|edge| edge.to != id);
            node.edges.sort_unstable();
            node.edges.dedup();
        }
        self.rank();
        self.restart();
        for (blocks, edges) in offers {
            edges.into_iter().for_each(|edge| self.offer(&blocks, edge));
        }
        arrears
    }

    /// Makes the first node stand for all. Only the edges and uses of a node that lacks some of
    /// the cycle's objects are told of them, so a small node joins a large one cheaply.
    fn merge(
        &mut self,
        cycle: &[NodeId],
        offers: &mut Vec<(Vec<Block>, Vec<Edge>)>,
        arrears: &mut Vec<Arrears>,
    ) {
        let (leader, mut all) = (cycle[0] as usize, ObjectSet::default());
        for &member in cycle {
            all.extend(self.nodes[member as usize].set.blocks());
            self.leaders[member as usize] = leader as NodeId;
        }
        for &member in cycle {
            let mut node = mem::take(&mut self.nodes[member as usize]);
            node.edges.retain(|edge| self.leader(edge.to) as usize != leader);
            if node.edges.is_empty() && node.uses.is_empty() {
                continue;
            }
            let mut seen = node.passed_on().into_iter().peekable();
            let mut unseen = |block: Block| {
                let seen = seen.next_if(|it| it.index == block.index).map_or(0, |it| it.bits);
                Some(block.with(block.bits & !seen)).filter(|it| it.bits != 0)
            };
            let blocks: Vec<_> = all.blocks().filter_map(&mut unseen).collect();
            self.nodes[leader].edges.extend_from_slice(&node.edges);
            self.nodes[leader].uses.extend_from_slice(&node.uses);
            if !blocks.is_empty() {
                arrears.extend((!node.uses.is_empty()).then(|| (blocks.clone(), node.uses)));
                offers.push((blocks, node.edges.into_vec()));
            }
        }
        self.nodes[leader].set = all;
    }

    /// The strongly connected components of several nodes, over the edges without a filter, by
    /// Tarjan's algorithm.
    fn cycles(&self) -> Vec<Vec<NodeId>> {
        // A node's mark is the lowest position on the stack, from 1, that it is known to reach.
        let mut marks = vec![UNSEEN; self.nodes.len()];
        let (mut cycles, mut stack, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for start in 0..self.nodes.len() as NodeId {
            let mut next = (marks[start as usize] == UNSEEN).then_some(start);
            loop {
                if let Some(node) = next.take() {
                    stack.push(node);
                    marks[node as usize] = stack.len() as u32;
                    path.push((node as usize, stack.len(), self.nodes[node as usize].edges.iter()));
                }
                let Some((node, position, edges)) = path.last_mut() else { break };
                let (node, position) = (*node, *position);
                if let Some(edge) = edges.find(|edge| edge.filter == Filter::NONE) {
                    match marks[edge.to as usize] {
                        UNSEEN => next = Some(edge.to),
                        mark => marks[node] = marks[node].min(mark),
                    }
                    continue;
                }
                path.pop();
                if marks[node] as usize == position {
                    let members = &stack[position - 1..];
                    members.iter().for_each(|&member| marks[member as usize] = DONE);
                    cycles.extend((members.len() > 1).then(|| members.to_vec()));
                    stack.truncate(position - 1);
                } else if let Some(&(parent, ..)) = path.last() {
                    marks[parent] = marks[parent].min(marks[node]);
                }
            }
        }
        cycles
    }

    /// Ranks the nodes in reverse postorder over all edges.
    fn rank(&mut self) {
        let (mut is_seen, mut path) = (vec![false; self.nodes.len()], Vec::new());
        let mut rank = self.nodes.len() as u32;
        for start in (0..self.nodes.len()).rev() {
            if !mem::replace(&mut is_seen[start], true) {
                path.push((start, self.nodes[start].edges.iter()));
            }
            while let Some((node, edges)) = path.last_mut() {
                match edges.find(|edge| !mem::replace(&mut is_seen[edge.to as usize], true)) {
                    Some(edge) => {
                        path.push((edge.to as usize, self.nodes[edge.to as usize].edges.iter()))
                    }
                    None => {
                        rank -= 1;
                        self.ranks[*node] = rank;
                        path.pop();
                    }
                }
            }
        }
    }
}
