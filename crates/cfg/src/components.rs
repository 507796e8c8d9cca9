//! Strongly connected components.

use std::borrow::Cow;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, Skeleton, SkeletonBuilder};

/// The largest sets of nodes that all reach one another. Every node is in one, reachable or not,
/// and edges to handlers count.
///
/// Components are numbered from 0 in topological order: no edge leads to an earlier one.
///
/// ```
/// use flowthrough_cfg::StronglyConnectedComponents;
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// let graph = AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 1), (2, 3)]);
/// let components = StronglyConnectedComponents::new(&graph);
/// assert_eq!(components.iter().collect::<Vec<_>>(), [&[0][..], &[1, 2], &[3]]);
/// assert!(components.is_cyclic(components.component_of(2)));
/// ```
#[doc(alias = "StronglyConnectedComponentsFast", alias = "scc")]
#[derive(Debug)]
pub struct StronglyConnectedComponents<'g, G: DirectedGraph> {
    graph: &'g G,
    /// By component.
    members: Vec<G::Node>,
    /// By component, where it starts in `members`, and whether it has a cycle.
    components: Vec<(u32, bool)>,
    /// By node.
    numbers: Vec<u32>,
}

impl<'g, G: DirectedGraph> StronglyConnectedComponents<'g, G> {
    /// Finds the components in near-linear time.
    pub fn new(graph: &'g G) -> Self {
        let skeleton = wholly_reachable(graph.skeleton());
        let mut members = Vec::with_capacity(graph.node_count());
        let (mut components, mut numbers) = (Vec::new(), vec![0; graph.node_count()]);
        // The components with cycles are the outermost loops, which stand together in this order.
        for &segment in skeleton.weak_topological_order() {
            let is_inside = skeleton.enclosing_loop(segment).is_some();
            let is_header = !is_inside && skeleton.is_loop_header(segment);
            for (offset, node) in skeleton.nodes(segment).enumerate() {
                if !is_inside && (!is_header || offset == 0) {
                    components.push((members.len() as u32, is_header));
                }
                numbers[node] = components.len() as u32 - 1;
                members.push(graph.node_at(node));
            }
        }
        Self { graph, members, components, numbers }
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.components.len()
    }

    /// The number of the component that holds a node.
    #[inline]
    pub fn component_of(&self, node: G::Node) -> usize {
        self.numbers[self.graph.index_of(node)].index()
    }

    /// The nodes of a component.
    pub fn members(&self, component: usize) -> &[G::Node] {
        let end = self.components.get(component + 1).map_or(self.members.len(), |it| it.0.index());
        &self.members[self.components[component].0.index()..end]
    }

    /// Whether a component has several nodes, or one with an edge to itself.
    #[doc(alias = "getTrueComponents")]
    pub fn is_cyclic(&self, component: usize) -> bool {
        self.components[component].1
    }

    /// The nodes of each component in turn.
    #[doc(alias = "getComponents")]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[G::Node]> + ExactSizeIterator {
        (0..self.count()).map(|component| self.members(component))
    }
}

/// The same edges, with as many more heads as it takes.
fn wholly_reachable(skeleton: Cow<'_, Skeleton>) -> Cow<'_, Skeleton> {
    if skeleton.reverse_postorder().len() == skeleton.segment_count() {
        return skeleton;
    }
    let mut builder = SkeletonBuilder::new(skeleton.node_count());
    skeleton.segments().for_each(|segment| builder.head(skeleton.nodes(segment).start));
    for node in 0..skeleton.node_count() {
        skeleton.edges_from(node).for_each(|edge| builder.edge(edge.to, edge.kind));
        builder.end_node(true);
    }
    Cow::Owned(builder.finish())
}
