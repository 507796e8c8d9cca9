//! A graph with the text of its nodes.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use flowthrough_cfg::{Block, BlockGraph};
use flowthrough_core::graph::{DirectedGraph, Skeleton};

use crate::diagram::Diagram;
use crate::strings::{Strings, append};
use crate::{Solution, dot, escape, json, svg, text};

/// A way to show a graph, with or without facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Aligned columns, for a person to read.
    Text,
    /// One line of JSON.
    Json,
    /// A `digraph` for Graphviz.
    Dot,
    /// A picture, which needs no Graphviz.
    Svg,
}

/// A graph with the text of its nodes, ready to be shown. As a [`DirectedGraph`] it has the edges
/// of the original, and its nodes are the original's numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct Listing<'g> {
    pub(crate) skeleton: Cow<'g, Skeleton>,
    pub(crate) title: String,
    pub(crate) texts: Strings,
    pub(crate) labels: Strings,
    pub(crate) is_by_block: bool,
}

impl<'g> Listing<'g> {
    /// `text` says how a node reads.
    pub fn new<G: DirectedGraph, Text: Display>(
        graph: &'g G,
        mut text: impl FnMut(G::Node) -> Text,
    ) -> Self {
        Self::written(graph, |out, node| append(out, text(node)))
    }

    /// As [`new`](Self::new), for a printer that appends to a buffer.
    pub fn written<G: DirectedGraph>(
        graph: &'g G,
        mut write: impl FnMut(&mut String, G::Node),
    ) -> Self {
        let mut texts = Strings::default();
        graph.nodes().for_each(|node| texts.push_with(|out| write(out, node)));
        let (title, labels) = Default::default();
        Self { skeleton: graph.skeleton(), title, texts, labels, is_by_block: false }
    }

    /// Names the graph, such as by the signature of its method. JSON has it as `method`.
    pub fn title(self, title: impl Display) -> Self {
        Self { title: title.to_string(), ..self }
    }

    /// Gives nodes labels of their own, such as `label1` or `D3`: an item for each node, in order.
    pub fn labels<Label: Display>(self, labels: impl IntoIterator<Item = Option<Label>>) -> Self {
        let mut written = Strings::default();
        for label in labels {
            written.push_with(|out| label.into_iter().for_each(|label| append(out, label)));
        }
        Self { labels: written, ..self }
    }

    /// Groups the nodes into the blocks of [`BlockGraph::without_escapes`]. For `goto B4`, have the
    /// text of a node name its targets with [`BlockGraph::block_of`].
    pub fn by_block(self) -> Self {
        Self { is_by_block: true, ..self }
    }

    /// Appends the graph to a buffer, with the facts of a solution if one is given.
    ///
    /// # Panics
    /// If the solution is of a graph with another number of nodes.
    pub fn write(&self, out: &mut String, format: Format, solution: Option<&Solution<'_>>) {
        solution.inspect(|solution| self.check_size(solution.node_count));
        match (format, solution) {
            (Format::Text, None) => text::write_graph(out, self),
            (Format::Text, Some(solution)) => text::write_solution(out, self, solution),
            (Format::Json, None) => json::write_graph(out, self),
            (Format::Json, Some(solution)) => json::write_solution(out, self, solution),
            (Format::Svg, _) => svg::write(out, &Diagram::new(self, solution).with_near_exits()),
            (Format::Dot, _) => dot::write(out, &Diagram::new(self, solution)),
        }
    }

    /// As [`write`](Self::write), into a new string.
    pub fn render(&self, format: Format, solution: Option<&Solution<'_>>) -> String {
        let mut out = String::new();
        self.write(&mut out, format, solution);
        out
    }

    pub(crate) fn check_size(&self, node_count: usize) {
        assert_eq!(
            node_count,
            self.node_count(),
            "the facts are of another graph than the listing"
        );
    }

    /// The text of a node after its label, for a person to read.
    pub(crate) fn labelled(&self, node: usize) -> Cow<'_, str> {
        let [label, text] = [&self.labels, &self.texts].map(|it| escape::visible(it.get(node)));
        if label.is_empty() { text } else { format!("{label}: {text}").into() }
    }

    /// Whether a head leads to the node.
    pub(crate) fn is_reachable(&self, node: usize) -> bool {
        self.skeleton.is_reachable(self.skeleton.segment_of(node))
    }
}

/// The nodes of a block. Entry and Exit have none.
pub(crate) fn members(blocks: &BlockGraph<'_, Listing<'_>>, block: Block) -> Range<usize> {
    let mut nodes = blocks.members(block);
    let count = nodes.len();
    nodes.next().map_or(0..0, |first| first..first + count)
}

impl DirectedGraph for Listing<'_> {
    type Node = usize;

    flowthrough_core::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, node: usize) -> usize {
        node
    }

    #[inline]
    fn node_at(&self, index: usize) -> usize {
        index
    }
}
