//! Questions about methods, which build no body.

use std::collections::VecDeque;

use flowthrough_core::DenseId;
use flowthrough_core::graph::DirectedGraph;

use super::{CallGraph, MethodId, Targets};

/// The edges backwards, with shared sets of targets still shared.
pub(super) struct Inverse {
    /// By method: its callers at sites of their own, and the sets that have it.
    methods: Vec<(Vec<MethodId>, Vec<u32>)>,
    /// By set, the methods that call it.
    sets: Vec<Vec<MethodId>>,
}

impl CallGraph<'_> {
    /// The number of pairs of a site and a method that it may run.
    #[doc(alias = "size")]
    pub fn edge_count(&self) -> usize {
        self.sites.iter().map(|site| self.targets(site).len()).sum()
    }

    /// The methods that a method may run directly, each once, by id.
    #[doc(alias = "Targets")]
    pub fn callees(&self, method: MethodId) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        let targets = self.sites_of(method).iter().flat_map(|site| self.targets(site));
        distinct(targets.copied().collect())
    }

    /// The methods that may run a method directly, each once, by id. The first call indexes all
    /// sites.
    #[doc(alias = "Sources")]
    pub fn callers(&self, method: MethodId) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        let inverse = self.inverse.get_or_init(|| self.invert());
        let (direct, sets) = &inverse.methods[method.index()];
        let shared = sets.iter().flat_map(|&set| &inverse.sets[set as usize]);
        distinct(direct.iter().chain(shared).copied().collect())
    }

    /// These methods and all that they may run, directly or not, nearest first.
    #[doc(alias = "TransitiveTargets")]
    pub fn reachable_from(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<MethodId> {
        let mut found = Vec::new();
        self.search(methods, |method| {
            found.push(method);
            false
        });
        found
    }

    /// A shortest chain of calls from any of the methods `from` to the method `to`, with both its
    /// ends. Start from the [`roots`](Self::roots) to see why a method is reachable, and ask
    /// [`edges_between`](Self::edges_between) for the sites.
    pub fn shortest_path(
        &self,
        from: impl IntoIterator<Item = MethodId>,
        to: MethodId,
    ) -> Option<Vec<MethodId>> {
        let parents = self.search(from, |method| method == to);
        parents[to.index()]?;
        let parent = |&method: &MethodId| parents[method.index()].filter(|&it| it != method);
        let mut path: Vec<_> = std::iter::successors(Some(to), parent).collect();
        path.reverse();
        Some(path)
    }

    /// Searches breadth first until `is_goal` holds, and gives the method from which each was
    /// found; for a start, that is itself. A shared set is gone through once.
    fn search(
        &self,
        starts: impl IntoIterator<Item = MethodId>,
        mut is_goal: impl FnMut(MethodId) -> bool,
    ) -> Vec<Option<MethodId>> {
        let mut parents = vec![None; self.methods.len()];
        let mut is_done = vec![false; self.target_sets.len()];
        let is_new = |start: &MethodId| parents[start.index()].replace(*start).is_none();
        let mut pending: VecDeque<_> = starts.into_iter().filter(is_new).collect();
        while let Some(method) = pending.pop_front().filter(|&method| !is_goal(method)) {
            for site in self.sites_of(method) {
                if let Targets::Shared(set) = site.targets
                    && std::mem::replace(&mut is_done[set as usize], true)
                {
                    continue;
                }
                for &callee in self.targets(site) {
                    parents[callee.index()].get_or_insert_with(|| {
                        pending.push_back(callee);
                        method
                    });
                }
            }
        }
        parents
    }

    fn invert(&self) -> Inverse {
        let mut methods = vec![(Vec::new(), Vec::new()); self.methods.len()];
        let mut sets = vec![Vec::new(); self.target_sets.len()];
        for site in &self.sites {
            let callers = match site.targets {
                Targets::One(callee) => &mut methods[callee.index()].0,
                Targets::Shared(set) => &mut sets[set as usize],
            };
            if callers.last() != Some(&site.method) {
                callers.push(site.method);
            }
        }
        for (set, targets) in (0..).zip(&self.target_sets) {
            targets.iter().for_each(|callee| methods[callee.index()].1.push(set));
        }
        Inverse { methods, sets }
    }
}

fn distinct(mut methods: Vec<MethodId>) -> std::vec::IntoIter<MethodId> {
    methods.sort();
    methods.dedup();
    methods.into_iter()
}

impl DirectedGraph for CallGraph<'_> {
    type Node = MethodId;

    fn node_count(&self) -> usize {
        self.methods.len()
    }

    fn index_of(&self, method: MethodId) -> usize {
        method.index()
    }

    fn node_at(&self, index: usize) -> MethodId {
        MethodId::from_index(index)
    }

    fn heads(&self) -> impl Iterator<Item = MethodId> {
        self.roots.iter().copied()
    }

    fn successors(&self, method: MethodId) -> impl Iterator<Item = MethodId> {
        self.callees(method)
    }

    fn describe(&self, method: MethodId) -> String {
        self.display(method).to_string()
    }
}
