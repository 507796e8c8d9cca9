//! How the solver iterates, and when it gives up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::graph::DirectedGraph;

/// The order in which the solver visits blocks. Without widening, all find the same fixed point.
/// A backward analysis takes each order from its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// The textbook's: every block in reverse postorder, until a whole pass changes nothing.
    RoundRobin,
    /// A worklist that is a queue.
    Fifo,
    /// A worklist that is a stack.
    Lifo,
    /// A worklist that always yields its earliest block in reverse postorder.
    ReversePostorder,
    /// Bourdoncle's recursive strategy: it stabilises each loop, inner ones first, before going on.
    #[default]
    WeakTopological,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 5] =
        [Self::RoundRobin, Self::Fifo, Self::Lifo, Self::ReversePostorder, Self::WeakTopological];

    /// Its name in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Fifo => "fifo",
            Self::Lifo => "lifo",
            Self::ReversePostorder => "reverse-postorder",
            Self::WeakTopological => "weak-topological",
        }
    }
}

/// Settings for one solve.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) strategy: Strategy,
    pub(super) order: Option<Arc<[usize]>>,
    widening_delay: u32,
    pub(super) narrowing_passes: u32,
    visit_budget: Option<u64>,
    cancellation: Option<Cancellation>,
}

impl Options {
    /// The defaults.
    #[inline]
    pub fn new() -> Self {
        Self {
            strategy: Strategy::default(),
            order: None,
            widening_delay: 1,
            narrowing_passes: 8,
            visit_budget: None,
            cancellation: None,
        }
    }

    /// Chooses the iteration strategy.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Replaces the strategy's order with this one, whatever the direction: round-robin sweeps in
    /// it, a queue or stack starts in it, and the other two take it as their priority. A block
    /// stands where the first of its nodes is listed; blocks that are not listed come last.
    pub fn order<G: DirectedGraph>(
        self,
        graph: &G,
        nodes: impl IntoIterator<Item = G::Node>,
    ) -> Self {
        Self { order: Some(nodes.into_iter().map(|node| graph.index_of(node)).collect()), ..self }
    }

    /// Lets the fact at a loop head grow this many times before it is widened. The default is 1.
    pub fn widening_delay(self, widening_delay: u32) -> Self {
        Self { widening_delay, ..self }
    }

    /// Limits the passes that win back precision after widening. The default is 8.
    pub fn narrowing_passes(self, narrowing_passes: u32) -> Self {
        Self { narrowing_passes, ..self }
    }

    /// Gives up rather than visit more nodes than this on the way to a fixed point.
    ///
    /// The default for `n` nodes is 20,000 and the larger of `1,000 n` and `n²`, the square
    /// counting up to 10⁸: room for a loop that learns about one more node on each trip. The
    /// default also ends a solve whose fact at one loop head has grown `20,000 + n` times.
    pub fn visit_budget(self, visits: u64) -> Self {
        Self { visit_budget: Some(visits), ..self }
    }

    /// Gives up at the next block once this token is cancelled.
    pub fn cancellation(self, token: &Cancellation) -> Self {
        Self { cancellation: Some(token.clone()), ..self }
    }

    /// Whether a fact at a loop head is widened once it has grown this many times, for a solver of
    /// your own.
    #[inline]
    pub fn widens_after(&self, growths: u32) -> bool {
        growths > self.widening_delay
    }

    /// The visit budget for a graph with this many nodes.
    #[inline]
    pub fn budget_for(&self, nodes: usize) -> u64 {
        let nodes = nodes as u64;
        self.visit_budget.unwrap_or_else(|| 20_000 + (1_000 * nodes).max(nodes.min(10_000).pow(2)))
    }

    /// Whether to give up on a fact that a loop has made grow this often. One that grows in size
    /// makes each visit dearer, so a small loop must not get the budget of a large graph.
    #[inline]
    pub(super) fn gives_up_after(&self, growths: u32, nodes: usize) -> bool {
        growths as usize > 20_000 + nodes && self.visit_budget.is_none()
    }

    /// Whether the solve is to give up.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.as_ref().is_some_and(Cancellation::is_cancelled)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

/// A switch that stops solves, from any thread. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every solve that has this token, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
