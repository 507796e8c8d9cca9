//! What the tools need to know of a function, whatever its IR.

mod assembly;
mod method;

pub use self::method::MethodGraph;
use crate::graph::DirectedGraph;
use crate::notation::place;
use crate::view::Listing;

/// The graph of a function, with the way in which it reads: a [`MethodGraph`] for Jimple and
/// three-address code, or a [`FunctionGraph`](crate::x86lite::FunctionGraph) for X86lite.
pub trait Subject {
    /// A statement or instruction.
    type Node: Copy;

    /// The type of its graph.
    type Graph: DirectedGraph<Node = Self::Node>;

    /// Its graph.
    fn graph(&self) -> &Self::Graph;

    /// Its name, such as the signature of a method.
    fn title(&self) -> String;

    /// The line of the source that a node comes from.
    fn line(&self, node: Self::Node) -> Option<u32>;

    /// A function that appends the text of a node. Making it may cost a pass over the graph.
    fn printer(&self) -> impl Fn(&mut String, Self::Node);

    /// The graph with its statements and their labels, and what `annotate` appends to each.
    fn annotated_listing(&self, annotate: impl FnMut(&mut String, Self::Node)) -> Listing<'_>;

    /// The graph by basic block, with jumps to blocks.
    fn block_listing(&self) -> Listing<'_>;

    /// The graph with its statements and their labels.
    fn listing(&self) -> Listing<'_> {
        self.annotated_listing(|_, _| {})
    }

    /// A function that names a node in a sentence, by its index, its text and its line.
    fn places(&self) -> impl Fn(Self::Node) -> String {
        let write = self.printer();
        move |node| place(self.graph().index_of(node), |out| write(out, node), self.line(node))
    }
}
