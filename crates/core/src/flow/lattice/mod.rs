//! Lattices to build facts from.
//!
//! | Lattice | Bottom | Join |
//! |---|---|---|
//! | [`Flat<T>`] | no value yet | two different values give top |
//! | [`BitSet`](super::BitSet), [`SparseSet`](super::SparseSet), [`ToppedSet`](super::ToppedSet) | the empty set | union |
//! | [`Dual<L>`], such as `Dual<ToppedSet<_>>` | the top of `L` | the meet of `L` |
//! | [`Environment<K, V>`] | every key at bottom | key by key |
//! | tuples of two to four | every part at bottom | part by part |
//! | [`Lifted<L>`] | a new one, below that of `L` | that of `L` |
//! | [`Interval`] | the empty interval | the smallest that holds both |
//! | `bool` | `false` | or |
//!
//! Bottom is `new_initial_flow` and join is `merge`. This is a whole sign analysis:
//!
//! ```
//! use flowthrough_core::flow::lattice::{Environment, Flat, Lattice};
//! use flowthrough_core::flow::ForwardFlowAnalysis;
//! use flowthrough_core::graph::AdjacencyGraph;
//!
//! enum Value { Number(i64), Sum(usize, usize), Product(usize, usize) }
//!
//! /// For each node, the variable that it assigns and the value.
//! struct Signs(Vec<(usize, Value)>);
//!
//! impl ForwardFlowAnalysis for Signs {
//!     type Node = usize;
//!     type Flow = Environment<usize, Flat<i64>>;
//!
//!     fn new_initial_flow(&self) -> Self::Flow { Environment::bottom() }
//!     fn entry_initial_flow(&self) -> Self::Flow { Environment::bottom() }
//!     fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) { into.join(other) }
//!
//!     fn flow_through(&self, signs: &mut Self::Flow, node: usize) {
//!         let (variable, value) = &self.0[node];
//!         let sign = match *value {
//!             Value::Number(number) => Flat::Value(number.signum()),
//!             Value::Product(x, y) => signs.get(x).zip_with(signs.get(y), |x, y| Flat::Value(x * y)),
//!             Value::Sum(x, y) => signs.get(x).zip_with(signs.get(y), |x, y| {
//!                 if x * y < 0 { Flat::Top } else { Flat::Value((x + y).signum()) }
//!             }),
//!         };
//!         signs.set(*variable, sign);
//!     }
//! }
//!
//! // a = -3; b = 2; do { b = b + b; c = a * b } while (..); a = a + b
//! use Value::*;
//! let program = [(0, Number(-3)), (1, Number(2)), (1, Sum(1, 1)), (2, Product(0, 1)), (0, Sum(0, 1))];
//! let graph = AdjacencyGraph::from_edges(5, [(0, 1), (1, 2), (2, 3), (3, 2), (3, 4)]);
//! let signs = Signs(program.into()).solve(&graph)?.flow_after(4).unwrap();
//! assert_eq!(format!("{signs:?}"), "{0: ⊤, 1: 1, 2: -1}");
//! # Ok::<(), flowthrough_core::flow::SolveError>(())
//! ```

mod dual;
mod environment;
mod flat;
mod interval;
mod lifted;
mod powerset;
mod product;

use std::fmt::Debug;

pub use crate::comparison::Comparison;
pub use dual::Dual;
pub use environment::Environment;
pub use flat::Flat;
pub use interval::{Interval, Width};
pub use lifted::Lifted;

/// Values that are ordered by how much they allow, and are changed in place.
///
/// Values that mean the same must be equal, as that is how the solver sees a fixed point.
pub trait Lattice: Clone + Eq + Debug {
    /// The least value: the identity of [`join`](Self::join).
    fn bottom() -> Self;

    /// Becomes the least value that is at least this one and `other`.
    #[doc(alias = "merge", alias = "lub")]
    fn join(&mut self, other: &Self);

    /// Whether this is the least value.
    #[inline]
    fn is_bottom(&self) -> bool {
        *self == Self::bottom()
    }

    /// The order: whether joining this value into `other` would leave that as it is.
    #[doc(alias = "leq")]
    #[inline]
    fn is_at_most(&self, other: &Self) -> bool {
        let mut joined = other.clone();
        joined.join(self);
        joined == *other
    }

    /// Enlarges this value, which has grown from `previous`, so that it cannot grow for ever. By
    /// default it stays, which suits a lattice without long ascending chains.
    #[inline]
    fn widen(&mut self, previous: &Self) {
        let _ = previous;
    }

    /// Becomes a value between this one and `previous`, from which it has shrunk, so that it
    /// cannot shrink for ever. By default it stays.
    #[inline]
    fn narrow(&mut self, previous: &Self) {
        let _ = previous;
    }
}

/// A lattice that can combine two things that are both known.
pub trait Meet: Lattice {
    /// Becomes the greatest value that is at most this one and `other`.
    #[doc(alias = "glb")]
    fn meet(&mut self, other: &Self);
}

/// A lattice with a greatest value.
pub trait Top: Lattice {
    /// The value that allows everything.
    fn top() -> Self;

    /// Whether this is the greatest value.
    #[inline]
    fn is_top(&self) -> bool {
        *self == Self::top()
    }
}
