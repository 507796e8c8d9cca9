//! The facts that a solve has found.

use std::fmt::{self, Debug};
use std::hash::Hash;

use flowthrough_core::DenseId;

use super::table::{Row, ZERO};
use super::tabulation::Solution;
use super::{EdgeFunction, InterproceduralGraph, Point, Stage, Witness, witness};

/// The facts at every point, for all the calls that lead there together.
///
/// Facts come in the order in which the solve first made them. The zero fact is not among them.
pub struct IfdsResult<'g, G: InterproceduralGraph, Fact, Function = ()> {
    pub(super) solution: Solution<'g, G, Fact, Function>,
}

/// How much a solve had to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IfdsStatistics {
    /// The methods that facts reached.
    pub methods: usize,
    /// The different facts.
    pub facts: usize,
    /// The pairs of a method and a fact that entered it.
    pub contexts: usize,
    /// The triples of a context, a stage and a fact. A node has two stages.
    pub path_edges: u64,
    /// What [`step_limit`](super::IfdsOptions::step_limit) counts.
    pub steps: usize,
}

impl<'g, G, Fact, Function> IfdsResult<'g, G, Fact, Function>
where
    G: InterproceduralGraph,
    Fact: Eq + Hash + Debug,
    Function: EdgeFunction,
{
    pub(super) fn new(solution: Solution<'g, G, Fact, Function>) -> Self {
        Self { solution }
    }

    /// The facts before a node, in program order.
    #[doc(alias = "ifdsResultsAt")]
    pub fn flow_before(&self, at: Point<G::Method, G::Node>) -> Vec<&Fact> {
        self.flow_at(at.method, Stage::Before(at.node))
    }

    /// The facts after a node, in program order.
    pub fn flow_after(&self, at: Point<G::Method, G::Node>) -> Vec<&Fact> {
        self.flow_at(at.method, Stage::After(at.node))
    }

    /// The facts at any stage of a method.
    pub fn flow_at(&self, method: G::Method, stage: Stage<G::Node>) -> Vec<&Fact> {
        let mut facts: Vec<u32> = self.rows(method, stage).map(|(_, row, _)| row.fact).collect();
        facts.sort_unstable();
        facts.dedup();
        facts.into_iter().filter_map(|fact| self.solution.table.fact(fact)).collect()
    }

    /// Whether a fact holds at a stage of a method.
    pub fn holds(&self, method: G::Method, stage: Stage<G::Node>, fact: &Fact) -> bool {
        let fact = self.solution.table.id_of(fact);
        self.rows(method, stage).any(|(_, row, _)| Some(row.fact) == fact)
    }

    /// Whether the zero fact holds at a stage of a method.
    pub fn is_reached(&self, method: G::Method, stage: Stage<G::Node>) -> bool {
        self.rows(method, stage).any(|(_, row, _)| row.fact == ZERO)
    }

    /// The methods that facts reached, by number.
    pub fn methods(&self) -> impl Iterator<Item = G::Method> {
        let methods = 0..self.solution.layouts.program.method_count();
        methods.filter(|&it| self.solution.table.has_reached(it as u32)).map(G::Method::from_index)
    }

    /// A path from a seed to a fact, in the direction of the flow, on which each return goes to
    /// the call that it came from. `None` if the fact does not hold there.
    ///
    /// It is the path on which the solve first found the fact, and need not be the shortest.
    pub fn witness(
        &self,
        method: G::Method,
        stage: Stage<G::Node>,
        fact: &Fact,
    ) -> Option<Witness<'_, Fact, G::Method, G::Node>> {
        let table = &self.solution.table;
        let fact = table.id_of(fact)?;
        let rows = self.rows(method, stage).filter(|(_, row, _)| row.fact == fact);
        let walks = rows.filter_map(|(id, _, at)| Some((table.first_walk_to(id, at)?, at)));
        let (walk, position) = walks.min()?;
        Some(witness::trace(&self.solution, walk, position))
    }

    /// How much the solve had to do.
    pub fn statistics(&self) -> IfdsStatistics {
        let table = &self.solution.table;
        IfdsStatistics {
            methods: self.methods().count(),
            facts: table.fact_count(),
            contexts: table.contexts.len(),
            path_edges: table.rows.iter().map(|row| u64::from(row.bits.count_ones())).sum(),
            steps: table.walks.len().max(table.entrances.len()),
        }
    }

    /// The rows that have a path edge to a stage, each with its id and the stage's position.
    pub(super) fn rows(
        &self,
        method: G::Method,
        stage: Stage<G::Node>,
    ) -> impl Iterator<Item = (u32, &Row, u32)> {
        let (Solution { layouts, table }, method) = (&self.solution, method.index() as u32);
        let position = table.has_reached(method).then(|| layouts.of(method).position_of(stage));
        position
            .into_iter()
            .flat_map(move |at| table.rows_at(method, at).map(move |(id, row)| (id, row, at)))
    }
}

impl<G, Fact, Function> Debug for IfdsResult<'_, G, Fact, Function>
where
    G: InterproceduralGraph,
    Fact: Eq + Hash + Debug,
    Function: EdgeFunction,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IfdsResult").field(&self.statistics()).finish()
    }
}
