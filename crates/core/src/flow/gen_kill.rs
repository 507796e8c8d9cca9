//! Gen/kill problems, as a short way to write a plain analysis.

use std::fmt::Debug;
use std::ops::Range;

use super::{
    Backward, BackwardsFlowAnalysis, BitSet, ExceptionPolicy, FlowSet, Forward,
    ForwardFlowAnalysis, ToppedSet,
};
use crate::DenseId;

/// An analysis in which each node adds some facts to a set and removes others, whatever the set.
///
/// ```
/// use flowthrough_core::flow::*;
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// /// The nodes that lie on every path to a node.
/// struct Dominators;
///
/// impl GenKill for Dominators {
///     type Node = usize;
///     type Fact = usize;
///     type Direction = Forward;
///     type Paths = Must;
///
///     fn effects(&self, node: usize, facts: &mut impl Effects<usize>) {
///         facts.generate(node);
///     }
/// }
///
/// let diamond = AdjacencyGraph::from_edges(4, [(0, 1), (0, 2), (1, 3), (2, 3)]);
/// let result = Dominators.into_analysis().solve(&diamond)?;
/// assert_eq!(result.flow_after(3), Some(ToppedSet::from_iter([0, 3])));
/// # Ok::<(), SolveError>(())
/// ```
pub trait GenKill: Sized {
    /// The nodes of the graphs that it runs on.
    type Node: Copy;

    /// A member of the set. A [`Universe`](super::Universe) numbers facts of any other type.
    type Fact: DenseId + Debug;

    /// [`Forward`] or [`Backward`].
    type Direction;

    /// [`May`] or [`Must`].
    type Paths: Confluence<Self::Fact>;

    /// Says what a node kills and generates. The effects happen in the order of the calls.
    fn effects(&self, node: Self::Node, facts: &mut impl Effects<Self::Fact>);

    /// The facts that hold where the analysis starts; by default none.
    fn entry_facts(&self) -> impl Iterator<Item = Self::Fact> {
        std::iter::empty()
    }

    /// How much of a node has happened when it throws.
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::default()
    }

    /// The plain analysis, which can be solved.
    fn into_analysis(self) -> GenKillAnalysis<Self> {
        GenKillAnalysis(self)
    }
}

/// What a node can do to a set of facts.
pub trait Effects<Fact: DenseId> {
    /// Makes a fact hold.
    #[doc(alias = "gen")]
    fn generate(&mut self, fact: Fact);

    /// Makes a fact no longer hold.
    fn kill(&mut self, fact: Fact);

    /// Kills the facts with these indices.
    fn kill_range(&mut self, indices: Range<usize>);

    /// Kills these facts.
    fn kill_all(&mut self, facts: &BitSet<Fact>);
}

/// How the sets of two paths combine.
pub trait Confluence<Fact: DenseId> {
    /// The set of facts at a point.
    type Set: Effects<Fact> + FromIterator<Fact> + Clone + Eq + Debug;

    /// The identity of [`merge`](Self::merge).
    fn identity() -> Self::Set;

    /// Combines two sets.
    fn merge(into: &mut Self::Set, other: &Self::Set);
}

/// A fact holds if it does on some path. The sets are [`BitSet`]s.
#[derive(Clone, Copy, Debug)]
pub enum May {}

/// A fact holds if it does on every path. The sets are [`ToppedSet`]s.
#[derive(Clone, Copy, Debug)]
pub enum Must {}

macro_rules! confluence {
    ($paths:ident, $set:ty, $identity:expr, $merge:ident) => {
        impl<Fact: DenseId + Debug> Confluence<Fact> for $paths {
            type Set = $set;

            #[inline]
            fn identity() -> $set {
                $identity
            }

            #[inline]
            fn merge(into: &mut $set, other: &$set) {
                into.$merge(other);
            }
        }

        impl<Fact: DenseId + Debug> Effects<Fact> for $set {
            #[inline]
            fn generate(&mut self, fact: Fact) {
                self.insert(fact);
            }

            #[inline]
            fn kill(&mut self, fact: Fact) {
                self.remove(fact);
            }

            #[inline]
            fn kill_range(&mut self, indices: Range<usize>) {
                self.remove_range(indices);
            }

            #[inline]
            fn kill_all(&mut self, facts: &BitSet<Fact>) {
                self.subtract(facts);
            }
        }
    };
}

confluence!(May, BitSet<Fact>, BitSet::new(), union_with);
confluence!(Must, ToppedSet<BitSet<Fact>>, ToppedSet::everything(), intersect_with);

/// A [`GenKill`] problem as a forward or backward analysis.
#[derive(Clone, Copy, Debug)]
pub struct GenKillAnalysis<P>(pub P);

macro_rules! gen_kill_analysis {
    ($analysis:ident, $direction:ident) => {
        impl<P: GenKill<Direction = $direction>> $analysis for GenKillAnalysis<P> {
            type Node = P::Node;
            type Flow = <P::Paths as Confluence<P::Fact>>::Set;

            #[inline]
            fn new_initial_flow(&self) -> Self::Flow {
                P::Paths::identity()
            }

            #[inline]
            fn entry_initial_flow(&self) -> Self::Flow {
                self.0.entry_facts().collect()
            }

            #[inline]
            fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
                P::Paths::merge(into, other);
            }

            #[inline]
            fn flow_through(&self, flow: &mut Self::Flow, node: P::Node) {
                self.0.effects(node, flow);
            }

            #[inline]
            fn exception_policy(&self) -> ExceptionPolicy {
                self.0.exception_policy()
            }
        }
    };
}

gen_kill_analysis!(ForwardFlowAnalysis, Forward);
gen_kill_analysis!(BackwardsFlowAnalysis, Backward);
