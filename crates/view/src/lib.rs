//! Shows any graph, result or trace as text, JSON, DOT, SVG or HTML.
//!
//! - A [`Listing`] is a graph with the text of its nodes. It writes every [`Format`].
//! - A [`Solution`] is a result, with a function that lists the [`Facts`] of a flow.
//! - A [`History`] is the steps of a solve. It prints the textbook's table of IN and OUT by pass.
//! - A [`Page`] is one HTML file, in which a reader steps through the solves of each [`Section`].
//!
//! None has the type of the graph or of the analysis, so a tool passes them around as they are.
//!
//! ```
//! use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};
//! use flowthrough_core::graph::AdjacencyGraph;
//! use flowthrough_view::{Format, Listing, Solution};
//! # struct Ancestors;
//! # impl ForwardFlowAnalysis for Ancestors {
//! #     type Node = usize;
//! #     type Flow = BitSet<usize>;
//! #     fn new_initial_flow(&self) -> Self::Flow { BitSet::new() }
//! #     fn entry_initial_flow(&self) -> Self::Flow { BitSet::new() }
//! #     fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) { into.union_with(other) }
//! #     fn flow_through(&self, flow: &mut Self::Flow, node: usize) { flow.insert(node) }
//! # }
//!
//! let graph = AdjacencyGraph::from_edges(3, [(0, 1), (1, 2), (1, 0)]);
//! let result = Ancestors.solve(&graph)?;
//! let listing = Listing::new(&graph, |node| ["work", "again?", "done"][node]);
//! let text = listing.render(Format::Text, Some(&Solution::debug("ancestors", &result)));
//! assert!(text.contains("2  done       {0, 1}  {0, 1, 2}  +2"));
//! # Ok::<(), flowthrough_core::flow::SolveError>(())
//! ```

pub mod calls;
mod changes;
mod diagram;
mod dot;
mod escape;
mod facts;
mod flows;
mod history;
mod json;
mod layout;
mod listing;
mod page;
pub mod report;
mod solution;
mod strings;
mod svg;
mod table;
mod text;

pub use facts::Facts;
pub use history::History;
pub use listing::{Format, Listing};
pub use page::{Page, Section};
pub use solution::Solution;
