//! Testing rules on the facts that a solve meets.

use flowthrough_core::flow::{Cancellation, Direction, Observer, Problem};
use flowthrough_core::graph::DirectedGraph;
use proptest::test_runner::TestRunner;

use crate::Violation;
use crate::checker::below;
use crate::rules::{Rule, Subject};
use crate::sites;

/// The most outputs that are kept to be tried everywhere.
const POOL_SIZE: usize = 32;
/// The most nodes that keep their own facts. In a larger graph they are spread evenly.
const OWN_NODES: usize = 8192;
/// The pool starts with the initial flow, the entry flow and, once it is closed, the merge of all.
const FIXED: usize = 3;
/// However large the graph, each rule is tried on this many random facts.
const MIN_TRIALS: usize = 3;

/// A sample of bounded size from the facts of a solve.
pub(crate) struct Met<'a, P: Problem<Kind>, G, Kind> {
    subject: &'a Subject<'a, P, Kind>,
    graph: &'a G,
    random: TestRunner,
    pool: Vec<P::Fact>,
    outputs_seen: usize,
    /// For each node whose number is a multiple of `stride`, its last input and output.
    own: Vec<[Option<P::Fact>; 2]>,
    stride: usize,
    /// Stops a solve whose merge is not idempotent, as its facts may double at every join.
    pub(crate) stop: Cancellation,
}

impl<'a, P, G, Kind> Met<'a, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    pub(crate) fn new(subject: &'a Subject<'a, P, Kind>, graph: &'a G, random: TestRunner) -> Self {
        let stride = graph.node_count().div_ceil(OWN_NODES).max(1);
        let problem = subject.problem;
        Self {
            subject,
            graph,
            random,
            pool: vec![problem.identity(), problem.boundary(), problem.identity()],
            outputs_seen: 0,
            own: vec![[None, None]; graph.node_count().div_ceil(stride)],
            stride,
            stop: Cancellation::new(),
        }
    }

    fn slot_of(&self, node: P::Point) -> Option<usize> {
        let index = self.graph.index_of(node);
        index.is_multiple_of(self.stride).then(|| index / self.stride)
    }

    fn keep_own(&mut self, node: P::Point, side: usize, fact: &P::Fact) {
        if let Some(slot) = self.slot_of(node) {
            self.own[slot][side] = Some(fact.clone());
        }
    }

    /// The fact that the solver last gave to the hook of a rule.
    fn own_fact(&self, rule: Rule<P::Point>) -> Option<&P::Fact> {
        let (node, side) = match rule {
            Rule::Edge(edge) if P::DIRECTION == Direction::Backward => (edge.to, 1),
            Rule::Edge(edge) => (edge.from, 1),
            _ => (sites::node_of(rule)?, 0),
        };
        self.own[self.slot_of(node)?][side].as_ref()
    }

    /// Tests each group of rules about `cases` times, and each rule at least a few times.
    pub(crate) fn test(
        mut self,
        groups: &[Vec<Rule<P::Point>>],
        cases: usize,
    ) -> Result<(), Violation> {
        let all =
            self.pool.iter().fold(self.pool[0].clone(), |all, it| self.subject.merged(&all, it));
        self.pool[FIXED - 1] = all;
        self.add_atoms();
        let mut random = self.random.clone();
        for group in groups {
            let trials = cases.div_ceil(group.len()).max(MIN_TRIALS);
            group.iter().try_for_each(|&rule| self.test_rule(rule, trials, &mut random))?;
        }
        Ok(())
    }

    /// Adds what single nodes make of the entry flow. Those facts are small, and come in
    /// combinations that no path of the graph gives.
    fn add_atoms(&mut self) {
        let visited: Vec<_> = (0..self.own.len()).filter(|&it| self.own[it][0].is_some()).collect();
        for slot in visited.iter().step_by(visited.len().div_ceil(POOL_SIZE / 2).max(1)) {
            let atom = self.subject.through(&self.pool[1], self.graph.node_at(slot * self.stride));
            if !self.pool.contains(&atom) {
                self.pool.push(atom);
            }
        }
    }

    fn test_rule(
        &self,
        rule: Rule<P::Point>,
        trials: usize,
        random: &mut TestRunner,
    ) -> Result<(), Violation> {
        let (own, size) = (self.own_fact(rule), self.pool.len());
        let test =
            |facts| self.subject.test(rule, facts).map_err(|it| self.shrink(rule, facts, it));
        let combinations = size.pow(rule.arity());
        let is_exhaustive = combinations <= trials;
        // The rule's own fact and the initial flow each meet as much of the pool as time allows.
        let offset = below(random, size);
        let some = self.pool.iter().cycle().skip(offset).take(size.min(trials / 3));
        let others = self.pool[..FIXED].iter().chain(some);
        for anchor in own.into_iter().chain((!is_exhaustive).then_some(&self.pool[0])) {
            others.clone().try_for_each(|other| test([anchor, other, anchor]))?;
        }
        (0..trials.min(combinations)).try_for_each(|trial| {
            let choice = if is_exhaustive { trial } else { below(random, combinations) };
            test([1, size, size * size].map(|step| &self.pool[choice / step % size]))
        })
    }

    /// Replaces each fact of a counterexample with the shortest that still fails.
    #[cold]
    fn shrink<'f>(
        &'f self,
        rule: Rule<P::Point>,
        mut facts: [&'f P::Fact; 3],
        mut violation: Violation,
    ) -> Violation {
        let length = |fact: &P::Fact| format!("{fact:?}").len();
        let early = self.own.iter().flatten().flatten().take(4 * POOL_SIZE);
        let mut candidates: Vec<_> =
            self.pool.iter().chain(early).map(|it| (length(it), it)).collect();
        candidates.sort_by_key(|&(length, _)| length);
        for position in (0..facts.len()).cycle().take(3 * facts.len()) {
            let current = length(facts[position]);
            for &(_, candidate) in candidates.iter().take_while(|(length, _)| *length < current) {
                let mut smaller = facts;
                smaller[position] = candidate;
                if let Err(found) = self.subject.test(rule, smaller) {
                    (facts, violation) = (smaller, found);
                    break;
                }
            }
        }
        violation.at(sites::describe(self.graph, rule))
    }
}

impl<P, G, Kind> Observer<P::Point, P::Fact> for Met<'_, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    fn input(&mut self, node: P::Point, flow: &P::Fact) {
        self.keep_own(node, 0, flow);
    }

    /// Samples the outputs by reservoir, so that each has the same chance to stay.
    fn output(&mut self, node: P::Point, flow: &P::Fact) {
        self.keep_own(node, 1, flow);
        if self.stop.is_cancelled() {
            return;
        }
        if self.subject.test(Rule::Idempotent, [flow; 3]).is_err() {
            self.stop.cancel();
            self.pool.push(flow.clone());
            return;
        }
        self.outputs_seen += 1;
        let slot = match self.pool.len() {
            POOL_SIZE => FIXED + below(&mut self.random, self.outputs_seen),
            length => length,
        };
        if slot < POOL_SIZE && !self.pool.contains(flow) {
            self.pool.push(flow.clone());
            if self.pool.len() > POOL_SIZE {
                self.pool.swap_remove(slot);
            }
        }
    }
}
