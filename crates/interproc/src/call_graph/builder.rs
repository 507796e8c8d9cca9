//! A call graph while it grows.

use std::sync::OnceLock;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{Body, Method, Scene, Spot};

use super::{CallGraph, CallKind, Gap, MethodId, Reason, Site, Targets};

/// A site of a reachable method. Where one is optional, `None` stands for the JVM itself.
pub(crate) type Caller = (MethodId, Spot);

/// Collects methods and edges, in any order and with repeats.
pub(crate) struct GraphBuilder<'s>(CallGraph<'s>);

impl<'s> GraphBuilder<'s> {
    pub(crate) fn new(scene: &'s Scene) -> Self {
        Self(CallGraph {
            scene,
            methods: Vec::new(),
            ids: Default::default(),
            replaced: Default::default(),
            entry_points: Vec::new(),
            roots: Vec::new(),
            sites: Vec::new(),
            first_sites: Vec::new(),
            target_sets: Vec::new(),
            gaps: Vec::new(),
            unresolved: OnceLock::new(),
            inverse: OnceLock::new(),
        })
    }

    /// The methods so far. Its edges cannot be asked for yet.
    pub(crate) fn partial(&self) -> &CallGraph<'s> {
        &self.0
    }

    /// The id of a method, which is reachable from now on.
    #[inline]
    pub(crate) fn reach(&mut self, method: &'s Method) -> MethodId {
        *self.0.ids.entry(method.signature).or_insert_with(|| {
            self.0.methods.push(method);
            MethodId::from_index(self.0.methods.len() - 1)
        })
    }

    pub(crate) fn add_entry_point(&mut self, method: &'s Method) {
        let id = self.reach(method);
        self.0.entry_points.push(id);
        self.0.roots.push(id);
    }

    /// Gives a method other code than its own, or none.
    pub(crate) fn replace_body(&mut self, method: MethodId, body: Option<Body>) {
        self.0.replaced.insert(method, body.map(Box::new));
    }

    #[inline]
    pub(crate) fn add_edge(&mut self, caller: Option<Caller>, kind: CallKind, callee: MethodId) {
        self.add_site(caller, kind, Targets::One(callee));
    }

    /// Adds edges to all of a set of targets, which [`finish`](Self::finish) gets by its number.
    #[inline]
    pub(crate) fn add_edges(&mut self, caller: Caller, kind: CallKind, set: u32) {
        self.add_site(Some(caller), kind, Targets::Shared(set));
    }

    #[inline]
    fn add_site(&mut self, caller: Option<Caller>, kind: CallKind, targets: Targets) {
        match (caller, targets) {
            (Some((method, spot)), _) => {
                let is_call = kind != CallKind::Initializer;
                self.0.sites.push(Site { method, spot, is_call, kind, targets });
            }
            (None, Targets::One(root)) => self.0.roots.push(root),
            (None, Targets::Shared(_)) => unreachable!("shared sets have a caller"),
        }
    }

    /// Lists a site as unresolved, or without one the whole method.
    pub(crate) fn add_gap(&mut self, method: MethodId, spot: Option<Spot>, reason: Reason) {
        self.0.gaps.push(Gap { method, spot, reason });
    }

    /// The sites that have edges to a shared set, each with its number.
    pub(crate) fn sharing_sites(&self) -> impl Iterator<Item = (Caller, u32)> {
        self.0.sites.iter().filter_map(|site| match site.targets {
            Targets::Shared(set) => Some(((site.method, site.spot), set)),
            Targets::One(_) => None,
        })
    }

    pub(crate) fn finish(self, mut target_sets: Vec<Vec<MethodId>>) -> CallGraph<'s> {
        let mut graph = self.0;
        for set in target_sets.iter_mut().chain([&mut graph.roots, &mut graph.entry_points]) {
            set.sort_unstable();
            set.dedup();
        }
        graph.target_sets = target_sets;
        // This sort is linear on sites that are in order already, as most are.
        graph.sites.sort();
        graph.sites.dedup();
        graph.gaps.sort_by_key(|gap| (gap.method, gap.spot));
        graph.gaps.dedup_by_key(|gap| (gap.method, gap.spot));
        graph.first_sites = vec![0; graph.methods.len() + 1];
        for site in &graph.sites {
            graph.first_sites[site.method.index() + 1] += 1;
        }
        for method in 0..graph.methods.len() {
            graph.first_sites[method + 1] += graph.first_sites[method];
        }
        graph
    }
}
