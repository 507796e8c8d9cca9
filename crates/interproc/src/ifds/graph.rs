//! What the solvers need to know of a program.

use flowthrough_core::DenseId;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::Unit;

use crate::MethodId;

/// A control-flow graph for each method, and the calls between them.
///
/// A method has one entry, which leads to the heads of its graph, and two exits: its tails lead to
/// [`Exit::Return`], and the exceptions that escape to [`Exit::Throw`]. An exception that leaves a
/// callee goes to the handlers of the call. It leaves the caller too if the call
/// [`escapes`](DirectedGraph::escapes) or has no handlers.
#[doc(alias = "InterproceduralCFG", alias = "BiDiInterproceduralCFG", alias = "icfg")]
pub trait InterproceduralGraph {
    /// A method, numbered densely from 0.
    type Method: DenseId;

    /// A statement within a method.
    type Node: Copy;

    /// The control-flow graph of one method.
    type Graph: DirectedGraph<Node = Self::Node>;

    /// The number of methods.
    fn method_count(&self) -> usize;

    /// A method's graph. A solve asks for it once, when the first fact arrives there.
    fn graph(&self, method: Self::Method) -> Option<&Self::Graph>;

    /// The methods that a node may run, in a fixed order.
    #[doc(alias = "getCalleesOfCallAt")]
    fn callees(&self, at: Point<Self::Method, Self::Node>) -> impl Iterator<Item = Self::Method>;

    /// Whether facts follow calls into the method, which then must have a graph. Calls to any
    /// other are summarised. A graph that is built lazily should answer without building it.
    fn is_entered(&self, method: Self::Method) -> bool {
        self.graph(method).is_some()
    }

    /// Whether a node may also call code that is not among its callees. By default none does.
    fn is_unresolved(&self, at: Point<Self::Method, Self::Node>) -> bool {
        let _ = at;
        false
    }

    /// Whether the callee is no part of the node's own work but, as a class initialiser, may or may
    /// not run ahead of it. It then returns to before the node. By default none does.
    fn runs_before(&self, call: Call<Self::Method, Self::Node>) -> bool {
        let _ = call;
        false
    }

    /// The methods that may call this one, if the graph knows. Only returns past the seeds need
    /// them; by default those look through every method once.
    #[doc(alias = "getCallersOf")]
    fn callers(&self, method: Self::Method) -> Option<Vec<Self::Method>> {
        let _ = method;
        None
    }

    /// How errors name the method. By default, `method 7`.
    fn describe(&self, method: Self::Method) -> String {
        format!("method {}", method.index())
    }
}

/// A node of a method. The default types are those of a [`JimpleGraph`](super::JimpleGraph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point<Method = MethodId, Node = Unit> {
    /// The method.
    #[doc(alias = "getMethodOf")]
    pub method: Method,
    /// The node in its graph.
    pub node: Node,
}

/// A node with one of its callees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call<Method = MethodId, Node = Unit> {
    /// Where the call stands.
    pub site: Point<Method, Node>,
    /// What it runs.
    pub callee: Method,
    /// The position among the site's [`callees`](InterproceduralGraph::callees).
    pub index: usize,
}

/// How a method ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Exit {
    /// It returns.
    Return,
    /// An exception leaves it.
    Throw,
}

/// Where in a method a fact holds, in program order whatever the direction of the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage<Node = Unit> {
    /// As the method starts.
    Entry,
    /// Before a node.
    Before(Node),
    /// After a node has completed without throwing.
    After(Node),
    /// As the method ends.
    Exit(Exit),
}

impl<Node> Stage<Node> {
    /// The node, unless this is the entry or an exit.
    pub fn node(self) -> Option<Node> {
        match self {
            Self::Before(node) | Self::After(node) => Some(node),
            Self::Entry | Self::Exit(_) => None,
        }
    }
}
