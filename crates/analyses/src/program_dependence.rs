//! The program dependence graph of a body.
//!
//! A read of a local depends on the definitions that reach it. A read of the heap depends on every
//! write that may alias it and from which a path leads to it: without knowing which object is
//! written, no write hides another. Those pairs can be quadratic, so each region of the heap is put
//! in SSA form, and its versions are the junctions of the graph.

use flowthrough_cfg::{
    DataDependences, Exceptions, Junction, ProgramDependenceGraph, UnitGraph, UnitThrowAnalysis,
    Vertex,
};
use flowthrough_core::DenseId;
use flowthrough_core::flow::SolveError;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Binding, Scene, Stmt, Unit};
use flowthrough_ssa::{Placement, Renaming, Variables, Version};

use crate::UseDefChains;
use crate::expressions::{HEAP, Region, Regions};

/// The control and data dependences of a body's units, for slicing.
///
/// Data passes through locals, from a unit that throws to the `@caughtexception` of its handler, and
/// through the heap. What may touch the same part of the heap is as in
/// [`Expressions`](crate::Expressions): calls read and write all of it.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::ir::*};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int first(int[], long[]) {
///         int[] a; long[] b; int x;
///         a := @parameter0: int[];
///         b := @parameter1: long[];
///         a[0] = 1;
///         b[0] = 2L;
///         x = a[0];
///         return x;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let dependences = program_dependences(&scene, &graph, Exceptions::Caught)?;
/// let slice = dependences.backward_slice(body.last_unit());
/// assert_eq!(slice, [0, 2, 4, 5].map(|index| body.unit_at(index)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "HashMutablePDG", alias = "slice")]
pub fn program_dependences<'g>(
    scene: &Scene,
    graph: &'g UnitGraph<'g>,
    exceptions: Exceptions,
) -> Result<ProgramDependenceGraph<'g, UnitGraph<'g>>, SolveError> {
    let data = Data { graph, chains: UseDefChains::new(graph)?, heap: Heap::new(scene, graph) };
    Ok(ProgramDependenceGraph::new(graph, exceptions, data))
}

struct Data<'g> {
    graph: &'g UnitGraph<'g>,
    chains: UseDefChains<'g>,
    heap: Heap<'g>,
}

impl DataDependences<Unit> for Data<'_> {
    fn add_each(self, mut add: impl FnMut(Vertex<Unit>, Vertex<Unit>)) {
        let (graph, body) = (self.graph, self.graph.body());
        let mut join = None;
        for unit in body.units() {
            let start = *join.get_or_insert(unit);
            join = join.filter(|_| body.is_phi(unit));
            // What a phi or a handler receives depends on the way by which control arrives.
            let catches = matches!(body.stmt(unit), Stmt::Identity(_, Binding::CaughtException));
            let ways_in = (catches || body.is_phi(unit)).then(|| graph.edges_to(start));
            let deciders = ways_in.into_iter().flatten().map(|edge| edge.from);
            let definitions =
                body.operand_boxes(unit).flat_map(|it| self.chains.definitions_of(it));
            for source in definitions.chain(deciders.filter(|&it| graph.is_reachable(it))) {
                add(Vertex::Node(source), Vertex::Node(unit));
            }
        }
        self.heap.add_each(add);
    }
}

#[derive(Clone, Copy)]
enum Access {
    None,
    Read(Region),
    Write(Region),
    Anything,
}

/// The graph with edges to handlers as plain ones, as a call may write and then throw. Its variables
/// are the regions, of which `HEAP` is written by what may write anything, and one that every write
/// changes.
struct Heap<'g> {
    graph: &'g UnitGraph<'g>,
    /// In the order of the body.
    accesses: Vec<Access>,
    any_write: usize,
}

impl<'g> Heap<'g> {
    fn new(scene: &Scene, graph: &'g UnitGraph<'g>) -> Self {
        let body = graph.body();
        let (throws, mut regions) =
            (UnitThrowAnalysis::new(scene, body), Regions::new(scene, body));
        let access = |unit| {
            let stmt = body.stmt(unit);
            match (stmt, stmt.place().map(|place| regions.locate(place))) {
                _ if !graph.is_reachable(unit) => Access::None,
                _ if throws.may_run_code(unit) => Access::Anything,
                (Stmt::EnterMonitor(_) | Stmt::ExitMonitor(_), _) => Access::Anything,
                (_, Some(None | Some((_, HEAP)))) => Access::Anything,
                (Stmt::Store(..), Some(Some((_, region)))) => Access::Write(region),
                (_, Some(Some((_, region)))) => Access::Read(region),
                (_, None) => Access::None,
            }
        };
        let accesses = body.units().map(access).collect();
        Self { graph, accesses, any_write: regions.count() }
    }

    fn reads(&self, index: usize) -> impl Iterator<Item = usize> {
        let variables = match self.accesses[index] {
            Access::None | Access::Write(_) => [None, None],
            Access::Read(region) => [Some(region.index()), Some(HEAP.index())],
            Access::Anything => [Some(self.any_write), None],
        };
        variables.into_iter().flatten()
    }

    fn add_each(&self, mut add: impl FnMut(Vertex<Unit>, Vertex<Unit>)) {
        let renaming = Renaming::new(self, self, Placement::Pruned);
        let junction = |version: Version| Vertex::Junction(Junction(version.index() as u32));
        for phi in renaming.phis() {
            phi.operands.iter().for_each(|it| add(junction(it.version), junction(phi.version)));
        }
        for (index, unit) in self.graph.nodes().map(Vertex::Node).enumerate() {
            let (overwritten, read) = renaming.used(index).split_at(renaming.defined(index).len());
            for (&old, new) in overwritten.iter().zip(renaming.defined(index)) {
                add(junction(old), junction(new));
                add(unit, junction(new));
            }
            read.iter().for_each(|&version| add(junction(version), unit));
        }
    }
}

impl Variables for Heap<'_> {
    type Node = usize;

    fn variable_count(&self) -> usize {
        self.any_write + 1
    }

    fn uses(&self, index: usize) -> impl Iterator<Item = usize> {
        self.definitions(index).chain(self.reads(index))
    }

    fn definitions(&self, index: usize) -> impl Iterator<Item = usize> {
        let region = match self.accesses[index] {
            Access::None | Access::Read(_) => None,
            Access::Write(region) => Some(region),
            Access::Anything => Some(HEAP),
        };
        region.map(|region| [region.index(), self.any_write]).into_iter().flatten()
    }
}

impl DirectedGraph for Heap<'_> {
    type Node = usize;

    fn node_count(&self) -> usize {
        self.accesses.len()
    }

    fn index_of(&self, index: usize) -> usize {
        index
    }

    fn node_at(&self, index: usize) -> usize {
        index
    }

    fn heads(&self) -> impl Iterator<Item = usize> {
        self.graph.heads().map(|head| self.graph.index_of(head))
    }

    fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.graph.edges(self.graph.node_at(index)).map(|edge| self.graph.index_of(edge.to))
    }
}
