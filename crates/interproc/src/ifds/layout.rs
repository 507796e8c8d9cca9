//! What a solve works out once for each method that facts reach.
//!
//! A method's stages are numbered as *positions* in the direction of the flow: four for its
//! boundary, then for each node one where facts come in and one where they go out. So in straight
//! code a fact goes from each position to the next, in either direction.

use std::borrow::Cow;
use std::sync::OnceLock;

use flowthrough_core::DenseId;
use flowthrough_core::flow::Direction;
use flowthrough_core::graph::{DirectedGraph, Skeleton};

use super::{Call, Exit, InterproceduralGraph, Point, Stage};

pub(super) type Position = u32;

/// The first position that belongs to a node.
pub(super) const FIRST_NODE: Position = 4;

/// Where facts come into a method. Going forwards there is only the one for [`Exit::Return`].
#[inline]
pub(super) const fn start(exit: Exit) -> Position {
    exit as Position
}

/// Where facts go out of a method. Going backwards there is only the one for [`Exit::Return`].
#[inline]
pub(super) const fn end(exit: Exit) -> Position {
    2 + exit as Position
}

/// The exit that [`start`] or [`end`] was given.
#[inline]
pub(super) const fn exit_of(boundary: Position) -> Exit {
    if boundary & 1 == 0 { Exit::Return } else { Exit::Throw }
}

/// What is done with a callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Treatment {
    Entered,
    /// It is entered ahead of the node.
    Prelude,
    Summarised,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Callee {
    pub method: u32,
    pub treatment: Treatment,
    node: u32,
    index: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeShape {
    first_callee: u32,
    /// It has a callee that is no prelude, or is unresolved.
    pub is_call: bool,
    pub is_unresolved: bool,
    pub has_preludes: bool,
    pub has_handlers: bool,
    pub escapes: bool,
    /// The only edge that the flow takes from it, handlers aside, leads to the next position.
    pub is_straight: bool,
}

pub(super) struct Layout<'g, G: InterproceduralGraph> {
    pub method: G::Method,
    pub graph: &'g G::Graph,
    pub skeleton: Cow<'g, Skeleton>,
    direction: Direction,
    /// By node, and one more that ends the callees.
    shapes: Vec<NodeShape>,
    callees: Vec<Callee>,
}

impl<'g, G: InterproceduralGraph> Layout<'g, G> {
    fn new(program: &'g G, method: G::Method, direction: Direction) -> Option<Self> {
        let graph = program.graph(method)?;
        let shapes = Vec::with_capacity(graph.node_count() + 1);
        let (skeleton, callees) = (graph.skeleton(), Vec::new());
        let mut layout = Self { method, graph, skeleton, direction, shapes, callees };
        for segment in layout.skeleton.segments() {
            let nodes = layout.skeleton.nodes(segment);
            for node in nodes.clone() {
                let (is_first, is_last) = (node == nodes.start, node + 1 == nodes.end);
                let shape = NodeShape {
                    has_handlers: is_last && layout.skeleton.throws_to_handler(segment),
                    escapes: layout.skeleton.escapes(node),
                    is_straight: if direction == Direction::Forward { !is_last } else { !is_first },
                    ..layout.add_callees(program, node)
                };
                layout.shapes.push(shape);
            }
        }
        let first_callee = layout.callees.len() as u32;
        layout.shapes.push(NodeShape { first_callee, ..NodeShape::default() });
        Some(layout)
    }

    fn add_callees(&mut self, program: &G, node: usize) -> NodeShape {
        let site = self.point(node);
        let is_unresolved = program.is_unresolved(site);
        let first_callee = self.callees.len() as u32;
        let mut shape =
            NodeShape { first_callee, is_unresolved, is_call: is_unresolved, ..Default::default() };
        for (index, callee) in program.callees(site).enumerate() {
            let is_prelude = program.runs_before(Call { site, callee, index });
            let treatment = match (is_prelude, program.is_entered(callee)) {
                (true, false) => continue,
                (true, true) => Treatment::Prelude,
                (false, true) => Treatment::Entered,
                (false, false) => Treatment::Summarised,
            };
            shape.has_preludes |= is_prelude;
            shape.is_call |= !is_prelude;
            let (method, node, index) = (callee.index() as u32, node as u32, index as u32);
            self.callees.push(Callee { method, treatment, node, index });
        }
        shape
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.shapes.len() - 1
    }

    #[inline]
    pub fn shape(&self, node: usize) -> NodeShape {
        self.shapes[node]
    }

    #[inline]
    pub fn point(&self, node: usize) -> Point<G::Method, G::Node> {
        Point { method: self.method, node: self.graph.node_at(node) }
    }

    #[inline]
    pub fn is_reachable(&self, node: usize) -> bool {
        self.skeleton.is_reachable(self.skeleton.segment_of(node))
    }

    pub fn reaches(&self, node: G::Node) -> bool {
        self.is_reachable(self.graph.index_of(node))
    }

    /// Whether an exception from a callee of the node goes on out of this method.
    #[inline]
    pub fn passes_exceptions_on(&self, node: usize) -> bool {
        self.shapes[node].escapes || !self.shapes[node].has_handlers
    }

    /// The numbers of a node's calls, among those of the method.
    #[inline]
    pub fn calls_of(&self, node: usize) -> std::ops::Range<u32> {
        self.shapes[node].first_callee..self.shapes[node + 1].first_callee
    }

    #[inline]
    pub fn callee(&self, call: u32) -> Callee {
        self.callees[call as usize]
    }

    #[inline]
    pub fn node_of_call(&self, call: u32) -> usize {
        self.callee(call).node as usize
    }

    #[inline]
    pub fn call(&self, call: u32) -> Call<G::Method, G::Node> {
        let Callee { method, node, index, .. } = self.callee(call);
        let callee = G::Method::from_index(method as usize);
        Call { site: self.point(node as usize), callee, index: index as usize }
    }

    /// The calls that are entered from reachable code, each with its callee.
    pub fn entered_calls(&self) -> impl Iterator<Item = (u32, u32)> {
        let calls = (0..).zip(&self.callees);
        calls
            .filter(|(_, it)| it.treatment != Treatment::Summarised)
            .filter(|(_, it)| self.is_reachable(it.node as usize))
            .map(|(call, callee)| (call, callee.method))
    }

    /// Turns the number of a node into its rank in the direction of the flow, or back.
    #[inline]
    fn turn(&self, number: usize) -> usize {
        match self.direction {
            Direction::Forward => number,
            Direction::Backward => self.node_count() - 1 - number,
        }
    }

    /// Where facts come into a node.
    #[inline]
    pub fn input(&self, node: usize) -> Position {
        FIRST_NODE + 2 * self.turn(node) as Position
    }

    /// Where facts go out of a node.
    #[inline]
    pub fn output(&self, node: usize) -> Position {
        self.input(node) + 1
    }

    #[inline]
    pub fn node_at(&self, position: Position) -> usize {
        self.turn((position - FIRST_NODE) as usize / 2)
    }

    pub fn position_of(&self, stage: Stage<G::Node>) -> Position {
        let is_forward = self.direction == Direction::Forward;
        let input = |node| self.input(self.graph.index_of(node));
        match stage {
            Stage::Entry if is_forward => start(Exit::Return),
            Stage::Entry => end(Exit::Return),
            Stage::Exit(exit) if is_forward => end(exit),
            Stage::Exit(exit) => start(exit),
            Stage::Before(node) => input(node) + Position::from(!is_forward),
            Stage::After(node) => input(node) + Position::from(is_forward),
        }
    }

    pub fn stage_at(&self, position: Position) -> Stage<G::Node> {
        let is_forward = self.direction == Direction::Forward;
        if position < FIRST_NODE {
            let is_start = position < end(Exit::Return);
            return if is_start == is_forward {
                Stage::Entry
            } else {
                Stage::Exit(exit_of(position))
            };
        }
        let node = self.graph.node_at(self.node_at(position));
        if (position & 1 == 0) == is_forward { Stage::Before(node) } else { Stage::After(node) }
    }
}

/// The layouts of a program, each made when it is first needed.
pub(super) struct Layouts<'g, G: InterproceduralGraph> {
    pub program: &'g G,
    direction: Direction,
    methods: Vec<OnceLock<Option<Box<Layout<'g, G>>>>>,
}

impl<'g, G: InterproceduralGraph> Layouts<'g, G> {
    pub fn new(program: &'g G, direction: Direction) -> Self {
        let methods = (0..program.method_count()).map(|_| OnceLock::new()).collect();
        Self { program, direction, methods }
    }

    pub fn make(&self, method: u32) -> Option<&Layout<'g, G>> {
        let id = G::Method::from_index(method as usize);
        let make = || Layout::new(self.program, id, self.direction).map(Box::new);
        self.methods[method as usize].get_or_init(make).as_deref()
    }

    #[inline]
    pub fn get(&self, method: u32) -> Option<&Layout<'g, G>> {
        self.methods[method as usize].get()?.as_deref()
    }

    /// The layout of a method that has a context.
    #[inline]
    pub fn of(&self, method: u32) -> &Layout<'g, G> {
        self.get(method).expect("a method is laid out before it has a context")
    }

    pub fn describe(&self, method: u32) -> String {
        self.program.describe(G::Method::from_index(method as usize))
    }
}
