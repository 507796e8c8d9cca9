//! The second phase of IDE: from jump functions to values.

use std::collections::VecDeque;
use std::fmt::{self, Debug};
use std::hash::Hash;

use flowthrough_core::flow::lattice::Lattice;

use super::table::{Row, ZERO};
use super::tabulation::Solution;
use super::{EdgeFunction, IfdsError, IfdsOptions, IfdsResult, InterproceduralGraph, Point, Stage};

/// The value of each fact at every point, joined over all the calls that lead there.
pub struct IdeResult<'g, G: InterproceduralGraph, Fact, Function: EdgeFunction> {
    facts: IfdsResult<'g, G, Fact, Function>,
    /// By context, the value of the fact that enters it. Any other is worked out when asked for.
    entering: Vec<Function::Value>,
}

impl<'g, G, Fact, Function> IdeResult<'g, G, Fact, Function>
where
    G: InterproceduralGraph,
    Fact: Eq + Hash + Debug,
    Function: EdgeFunction<Value: Lattice>,
{
    pub(super) fn new(
        solution: Solution<'g, G, Fact, Function>,
        zero: &Function::Value,
        options: &IfdsOptions,
    ) -> Result<Self, IfdsError> {
        let Solution { layouts, table } = &solution;
        let mut calls: Vec<_> = table.entrances.iter().collect();
        calls.sort_by_key(|entrance| entrance.caller);
        let initial = table.contexts.iter().map(|it| match it.has_seeds || it.fact == ZERO {
            true => zero.clone(),
            false => Lattice::bottom(),
        });
        let mut entering: Vec<Function::Value> = initial.collect();
        // A context was made after its first caller, so this order settles most in one pass.
        let mut pending: VecDeque<u32> = (0..entering.len() as u32).collect();
        let mut is_pending = vec![true; entering.len()];
        let (limit, mut steps) = (options.steps_allowed(table.node_count), 0);
        while let Some(caller) = pending.pop_front() {
            is_pending[caller as usize] = false;
            let first = calls.partition_point(|entrance| entrance.caller < caller);
            for entrance in calls[first..].iter().take_while(|it| it.caller == caller) {
                let callee = entrance.callee as usize;
                let mut value = entrance.function.apply(&entering[caller as usize]);
                value.join(&entering[callee]);
                if value == entering[callee] {
                    continue;
                }
                entering[callee] = value;
                if !std::mem::replace(&mut is_pending[callee], true) {
                    pending.push_back(entrance.callee);
                }
                steps += 1;
                if steps > limit {
                    let context = table.contexts[callee];
                    let (method, fact) =
                        (layouts.describe(context.method), table.describe(context.fact));
                    return Err(IfdsError::NotConverged { limit, method, fact });
                }
            }
            if options.is_cancelled() {
                return Err(IfdsError::Cancelled);
            }
        }
        Ok(Self { facts: IfdsResult::new(solution), entering })
    }

    /// The value of a fact before a node, in program order.
    #[doc(alias = "resultAt")]
    pub fn value_before(&self, at: Point<G::Method, G::Node>, fact: &Fact) -> Function::Value {
        self.value_at(at.method, Stage::Before(at.node), fact)
    }

    /// The value of a fact after a node, in program order.
    pub fn value_after(&self, at: Point<G::Method, G::Node>, fact: &Fact) -> Function::Value {
        self.value_at(at.method, Stage::After(at.node), fact)
    }

    /// The value of a fact at any stage of a method: bottom if it does not hold there.
    pub fn value_at(
        &self,
        method: G::Method,
        stage: Stage<G::Node>,
        fact: &Fact,
    ) -> Function::Value {
        let fact = self.facts.solution.table.id_of(fact);
        self.join(self.facts.rows(method, stage).filter(|(_, row, _)| Some(row.fact) == fact))
    }

    /// The facts before a node, in program order, with their values.
    #[doc(alias = "resultsAt")]
    pub fn flow_before(&self, at: Point<G::Method, G::Node>) -> Vec<(&Fact, Function::Value)> {
        self.flow_at(at.method, Stage::Before(at.node))
    }

    /// The facts after a node, in program order, with their values.
    pub fn flow_after(&self, at: Point<G::Method, G::Node>) -> Vec<(&Fact, Function::Value)> {
        self.flow_at(at.method, Stage::After(at.node))
    }

    /// The facts at any stage of a method, with their values.
    pub fn flow_at(
        &self,
        method: G::Method,
        stage: Stage<G::Node>,
    ) -> Vec<(&Fact, Function::Value)> {
        let table = &self.facts.solution.table;
        let mut rows: Vec<_> = self.facts.rows(method, stage).collect();
        rows.sort_unstable_by_key(|(id, row, _)| (row.fact, *id));
        rows.chunk_by(|left, right| left.1.fact == right.1.fact)
            .filter_map(|rows| Some((table.fact(rows[0].1.fact)?, self.join(rows.iter().copied()))))
            .collect()
    }

    /// The facts without their values, with witnesses and statistics.
    pub fn facts(&self) -> &IfdsResult<'g, G, Fact, Function> {
        &self.facts
    }

    fn join<'r>(&self, rows: impl Iterator<Item = (u32, &'r Row, u32)>) -> Function::Value {
        let mut value = Function::Value::bottom();
        for (id, row, position) in rows {
            let function = self.facts.solution.table.function(id, position);
            value.join(&function.apply(&self.entering[row.context as usize]));
        }
        value
    }
}

impl<G, Fact, Function> Debug for IdeResult<'_, G, Fact, Function>
where
    G: InterproceduralGraph,
    Fact: Eq + Hash + Debug,
    Function: EdgeFunction,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IdeResult").field(&self.facts.statistics()).finish()
    }
}
