//! Use-def and def-use chains, from reaching definitions.
//!
//! Most locals are assigned once, and only the others are solved for. Nothing kills a sole
//! definition, so it reaches a use if any path leads there. A spanning tree shows that path whenever
//! the local is assigned before it is read, as the JVM demands. For any other use, the rest are
//! solved for too.

use std::sync::OnceLock;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{FlowResult, Forward, ForwardFlowAnalysis, Options, SolveError};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Local, Operation, Stmt, Unit, ValueBox};
use smallvec::{SmallVec, smallvec};

use crate::ReachingDefinitions;
use crate::spanning_tree::SpanningTree;

/// The definitions that reach a use, in the order of the body. It reads like a slice.
pub type Definitions = SmallVec<[Unit; 4]>;

/// For each use of a local, the definitions whose value it may read.
///
/// An unreachable unit reads nothing, and nothing reads from it.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::ir::*};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int abs(int) {
///         int n;
///         n := @parameter0: int;
///         if n >= 0 goto done;
///         n = neg n;
///       done:
///         return n;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let (n, unit) = (body.local_named("n").unwrap(), |index| body.unit_at(index));
/// let use_def = UseDefChains::new(&graph)?;
/// assert_eq!(use_def.definitions(n, unit(3))[..], [unit(0), unit(2)]);
/// let def_use = DefUseChains::new(&use_def);
/// let readers: Vec<_> = def_use.uses(unit(0)).iter().map(|slot| slot.unit()).collect();
/// assert_eq!(readers, [unit(1), unit(2), unit(3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "SimpleLocalDefs", alias = "LocalDefs")]
#[derive(Debug)]
pub struct UseDefChains<'g> {
    graph: &'g UnitGraph<'g>,
    /// From position 1, by local.
    assignments: Vec<Assignments>,
    tree: SpanningTree,
    /// For the locals that are assigned more than once, if there are any.
    repeated: Option<Reaching<'g>>,
    /// For those that are assigned once, when the tree does not settle a use.
    sole: OnceLock<Reaching<'g>>,
}

type Reaching<'g> = Box<FlowResult<'g, ReachingDefinitions<'g>, UnitGraph<'g>, Forward>>;

/// A point of a body: before a unit or, with `true`, after it.
type Point = (Unit, bool);

#[derive(Clone, Copy, Debug)]
struct Assignments {
    count: u32,
    last: Option<Unit>,
}

impl<'g> UseDefChains<'g> {
    /// Finds the chains on a graph.
    pub fn new(graph: &'g UnitGraph<'g>) -> Result<Self, SolveError> {
        let body = graph.body();
        let none = Assignments { count: 0, last: None };
        let mut assignments = vec![none; body.local_count() + 1];
        for unit in body.units() {
            let entry = &mut assignments[body.defined_local(unit).map_or(0, |it| it.index() + 1)];
            *entry = Assignments { count: entry.count + 1, last: Some(unit) };
        }
        let is_solved = |local: Local| assignments[local.index() + 1].count > 1;
        let repeated = match body.locals().any(is_solved) {
            true => Some(Box::new(ReachingDefinitions::of_locals(body, is_solved).solve(graph)?)),
            false => None,
        };
        let tree = SpanningTree::new(&graph.skeleton());
        Ok(Self { graph, assignments, tree, repeated, sole: OnceLock::new() })
    }

    /// The definitions that reach the place where `unit` first reads `local`. There are none if it
    /// does not read it.
    #[doc(alias = "getDefsOfAt")]
    #[inline]
    pub fn definitions(&self, local: Local, unit: Unit) -> Definitions {
        let position = self.graph.body().operands(unit).iter().position(|&it| it == local.into());
        position.map(|position| self.of_operand(unit, position, local)).unwrap_or_default()
    }

    /// The definitions that reach a use box. There are none if it does not hold a local.
    #[inline]
    pub fn definitions_of(&self, slot: ValueBox) -> Definitions {
        let operands = self.graph.body().operands(slot.unit());
        let used =
            slot.operand().and_then(|position| Some((position, operands[position].as_local()?)));
        used.map(|(position, local)| self.of_operand(slot.unit(), position, local))
            .unwrap_or_default()
    }

    #[inline]
    fn of_operand(&self, unit: Unit, position: usize, local: Local) -> Definitions {
        let Assignments { count, last } = self.assignments[local.index() + 1];
        let (Some(last), Some(point)) = (last, self.reading_point(unit, position, local)) else {
            return Definitions::new();
        };
        let result = match &self.repeated {
            Some(result) if count > 1 => result,
            _ if self.surely_leads(last, point) => return smallvec![last],
            _ if !self.graph.is_reachable(point.0) => return Definitions::new(),
            _ => self.solve_sole_definitions(),
        };
        self.solved(result, local, point).unwrap_or_default()
    }

    /// Whether the tree shows a path from a head, through a whole definition, to a point.
    #[inline]
    fn surely_leads(&self, definition: Unit, (reader, is_after): Point) -> bool {
        let (from, to) = (self.graph.index_of(definition), self.graph.index_of(reader));
        let skeleton = self.graph.skeleton();
        // The path goes on from the next unit, as a definition that throws assigns nothing.
        skeleton.is_reachable(skeleton.segment_of(from))
            && (from == to && is_after
                || from + 1 < skeleton.node_count() && self.tree.leads(&skeleton, from + 1, to))
    }

    #[cold]
    fn solve_sole_definitions(&self) -> &Reaching<'g> {
        self.sole.get_or_init(|| {
            let is_sole = |local: Local| self.assignments[local.index() + 1].count == 1;
            let analysis = ReachingDefinitions::of_locals(self.graph.body(), is_sole);
            let result = analysis.solve_with(self.graph, &Options::new().visit_budget(u64::MAX));
            Box::new(result.expect("finite sets converge, and there is no budget"))
        })
    }

    /// The last definition earlier in the reader's block or, failing that, those that enter it.
    fn solved(&self, result: &Reaching<'g>, local: Local, point: Point) -> Option<Definitions> {
        let (body, (reader, is_after)) = (self.graph.body(), point);
        let (block, entering) = result.block_input(reader)?;
        let end = body.index_of(reader) + usize::from(is_after);
        let all = result.analysis().assignments(local);
        Some(match all[..all.partition_point(|&it| body.index_of(it) < end)].last() {
            Some(&last) if body.index_of(last) >= block.start => smallvec![last],
            _ => result.analysis().units_for(local, entering).collect(),
        })
    }

    #[inline]
    fn reading_point(&self, unit: Unit, position: usize, local: Local) -> Option<Point> {
        match self.graph.body().is_phi(unit) {
            true => self.phi_reading_point(unit, position, local),
            false => Some((unit, false)),
        }
    }

    /// A phi reads after its predecessor, or before one that throws. That differs only if the
    /// predecessor assigns the local, which spares most operands a walk along the join.
    fn phi_reading_point(&self, phi: Unit, position: usize, local: Local) -> Option<Point> {
        let body = self.graph.body();
        let Stmt::Phi { predecessors, .. } = body.stmt(phi) else { return None };
        let predecessor = *predecessors.get(position).filter(|_| self.graph.is_reachable(phi))?;
        let is_handler = || {
            let after_phis = body.phis_at(phi).last().and_then(|last| body.next(last));
            after_phis.is_some_and(|it| body.operation(it) == Operation::Identity)
        };
        Some((predecessor, body.defined_local(predecessor) == Some(local) && !is_handler()))
    }
}

/// For each definition, the uses that may read its value. See the example of [`UseDefChains`].
#[doc(alias = "SimpleLocalUses", alias = "LocalUses")]
#[derive(Clone, Debug)]
pub struct DefUseChains {
    /// By unit id, where its uses start; then the number of uses.
    starts: Vec<u32>,
    uses: Vec<ValueBox>,
}

impl DefUseChains {
    /// Turns use-def chains round. The result borrows nothing, and stays true while the units that
    /// it names are not edited.
    pub fn new(chains: &UseDefChains<'_>) -> Self {
        let body = chains.graph.body();
        let mut links = Vec::with_capacity(2 * body.unit_count());
        let mut starts = vec![0; body.unit_id_bound() + 1];
        for unit in body.units() {
            for slot in body.operand_boxes(unit) {
                for definition in chains.definitions_of(slot) {
                    starts[definition.index()] += 1;
                    links.push((definition, slot));
                }
            }
        }
        let mut count = 0;
        for end in &mut starts {
            count += *end;
            *end = count;
        }
        let mut uses: Vec<_> = links.iter().map(|&(_, slot)| slot).collect();
        for &(definition, slot) in links.iter().rev() {
            starts[definition.index()] -= 1;
            uses[starts[definition.index()] as usize] = slot;
        }
        Self { starts, uses }
    }

    /// The use boxes that a unit's definition reaches, in the order of the body.
    #[doc(alias = "getUsesOf")]
    #[inline]
    pub fn uses(&self, definition: Unit) -> &[ValueBox] {
        match self.starts.get(definition.index()..definition.index() + 2) {
            Some(&[start, end]) => &self.uses[start as usize..end as usize],
            _ => &[],
        }
    }
}
