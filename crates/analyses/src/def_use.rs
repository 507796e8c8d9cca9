//! Use-def and def-use chains, from reaching definitions.
//!
//! Most locals are assigned once, ahead of all their uses. The JVM lets no local be read before it
//! is assigned, so that one definition reaches every use, and only the other locals are solved for.

use std::ops::Range;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{ForwardFlowAnalysis, SolveError};
use flowthrough_core::graph::EdgeKind;
use flowthrough_core::ir::{Body, Dialect, Local, Stmt, Unit, ValueBox};
use smallvec::{SmallVec, smallvec};

use crate::ReachingDefinitions;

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
/// assert_eq!(use_def.definitions(n, unit(3)), [unit(0), unit(2)]);
/// let def_use = DefUseChains::new(&use_def);
/// let readers: Vec<_> = def_use.uses(unit(0)).iter().map(|slot| slot.unit()).collect();
/// assert_eq!(readers, [unit(1), unit(2), unit(3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "SimpleLocalDefs", alias = "LocalDefs")]
#[derive(Clone, Debug)]
pub struct UseDefChains<'g> {
    graph: &'g UnitGraph<'g>,
    /// By local.
    locals: SmallVec<[Assignments; 16]>,
    /// The uses of the locals that were solved for, in the order of the body.
    uses: Vec<Use>,
    definitions: Vec<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Assignments {
    None,
    /// One, which stands before every use.
    Sole(Unit),
    Other,
}

#[derive(Clone, Debug)]
struct Use {
    /// The unit's index in the body, and the operand's in the unit.
    place: (u32, u32),
    definitions: Range<u32>,
}

impl<'g> UseDefChains<'g> {
    /// Finds the chains on a graph.
    pub fn new(graph: &'g UnitGraph<'g>) -> Result<Self, SolveError> {
        let locals = classify(graph);
        let mut chains = Self { graph, locals, uses: Vec::new(), definitions: Vec::new() };
        if chains.locals.contains(&Assignments::Other) {
            chains.solve()?;
        }
        Ok(chains)
    }

    fn solve(&mut self) -> Result<(), SolveError> {
        let (graph, body, locals) = (self.graph, self.graph.body(), self.locals.as_slice());
        let is_solved = |local: Local| locals[local.index()] == Assignments::Other;
        let result = ReachingDefinitions::of_locals(body, is_solved).solve(graph)?;
        let mut cursor = result.cursor();
        self.uses.reserve(body.unit_count() / 2);
        self.definitions.reserve(body.unit_count());
        for (index, unit) in (0..).zip(body.units()) {
            for (position, operand) in (0..).zip(body.operands(unit)) {
                let Some(local) = operand.as_local().filter(|&it| is_solved(it)) else { continue };
                let reaching = match phi_source(graph, unit, position as usize) {
                    None => cursor.flow_before(unit),
                    Some((source, EdgeKind::Handler)) => cursor.flow_before(source),
                    Some((source, _)) => cursor.flow_after(source),
                };
                let start = self.definitions.len() as u32;
                if let Some(reaching) = reaching {
                    self.definitions.extend(result.analysis().units_for(local, reaching));
                }
                let definitions = start..self.definitions.len() as u32;
                self.uses.push(Use { place: (index, position), definitions });
            }
        }
        Ok(())
    }

    /// The definitions that reach the place where `unit` first reads `local`, in the order of the
    /// body. There are none if it does not read it.
    #[doc(alias = "getDefsOfAt")]
    #[inline]
    pub fn definitions(&self, local: Local, unit: Unit) -> &[Unit] {
        let position = self.graph.body().operands(unit).iter().position(|&it| it == local.into());
        position.map_or(&[], |position| self.of_operand(unit, position, local))
    }

    /// The definitions that reach a use box. There are none if it does not hold a local.
    #[inline]
    pub fn definitions_of(&self, slot: ValueBox) -> &[Unit] {
        let operands = self.graph.body().operands(slot.unit());
        let used =
            slot.operand().and_then(|position| Some((position, operands[position].as_local()?)));
        used.map_or(&[], |(position, local)| self.of_operand(slot.unit(), position, local))
    }

    #[inline]
    fn of_operand(&self, unit: Unit, position: usize, local: Local) -> &[Unit] {
        match &self.locals[local.index()] {
            Assignments::Sole(only) if self.graph.is_reachable(unit) => std::slice::from_ref(only),
            Assignments::Other => {
                let place = (self.graph.body().index_of(unit) as u32, position as u32);
                let range =
                    &self.uses[self.uses.partition_point(|it| it.place < place)].definitions;
                &self.definitions[range.start as usize..range.end as usize]
            }
            _ => &[],
        }
    }
}

fn classify(graph: &UnitGraph<'_>) -> SmallVec<[Assignments; 16]> {
    use flowthrough_core::graph::DirectedGraph;
    let (body, skeleton) = (graph.body(), graph.skeleton());
    // The JVM's guarantee covers the paths from the entry, and says nothing of dead code.
    let is_guaranteed = body.dialect() == Dialect::Jvm
        && skeleton.heads().count() == 1
        && skeleton.reverse_postorder().len() == skeleton.segment_count();
    let start = if is_guaranteed { Assignments::None } else { Assignments::Other };
    let mut locals: SmallVec<_> = smallvec![start; body.local_count()];
    let states = locals.as_mut_slice();
    for unit in body.units() {
        for local in body.used_locals(unit) {
            if states[local.index()] == Assignments::None {
                states[local.index()] = Assignments::Other;
            }
        }
        if let Some(local) = body.defined_local(unit) {
            let state = &mut states[local.index()];
            *state = if *state == Assignments::None {
                Assignments::Sole(unit)
            } else {
                Assignments::Other
            };
        }
    }
    locals
}

/// The unit on whose outgoing edge a phi reads an operand, and the kind of that edge.
#[inline]
fn phi_source(graph: &UnitGraph<'_>, unit: Unit, position: usize) -> Option<(Unit, EdgeKind)> {
    let body = graph.body();
    let Stmt::Phi { predecessors, .. } = body.stmt(unit) else { return None };
    let after_phis = body.phis_at(unit).last().and_then(|last| body.next(last));
    let is_handler = after_phis.is_some_and(|it| matches!(body.stmt(it), Stmt::Identity(..)));
    Some((
        *predecessors.get(position)?,
        if is_handler { EdgeKind::Handler } else { EdgeKind::Taken },
    ))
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
        let body: &Body = chains.graph.body();
        let mut links = Vec::with_capacity(2 * body.unit_count());
        let mut starts = vec![0; body.unit_id_bound() + 1];
        for unit in body.units() {
            for slot in body.operand_boxes(unit) {
                for &definition in chains.definitions_of(slot) {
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
