//! A call graph as people read it: with source lines, and without synthetic methods.

use std::collections::VecDeque;
use std::fmt;
use std::sync::OnceLock;

use flowthrough_core::ir::{Spot, Symbol};
use foldhash::{HashMap, HashSet};

use super::{CallGraph, CallKind, MethodId, Site, Targets};

/// The calls of a [`CallGraph`], for reports. It keeps no body, and threads can share it.
///
/// A call of a [synthetic](CallGraph::is_synthetic) method is *folded*: in its place stand calls
/// of all that the method runs. So `task.run()` calls the body of a lambda, and `"" + point` calls
/// `toString`.
pub struct CallListing<'g, 's> {
    graph: &'g CallGraph<'s>,
    /// By method, its callees if it is folded.
    folded: Vec<Option<Box<[MethodId]>>>,
    /// By shared set of targets, what it comes to.
    shared: Vec<OnceLock<Vec<Callee>>>,
}

/// A method, and whether only a folded one calls it.
type Callee = (MethodId, bool);

/// A site of some method, with one method that it may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedCall {
    /// The site's line in the source.
    pub line: Option<u32>,
    /// What runs.
    pub callee: MethodId,
    /// Why it runs.
    pub kind: CallKind,
    /// Whether synthetic methods stand between the site and the callee.
    pub is_folded: bool,
}

impl ListedCall {
    /// The name of its kind, or `lambda` for a call through a lambda or method reference.
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            CallKind::Virtual if self.is_folded => "lambda",
            kind => kind.name(),
        }
    }
}

impl<'g, 's> CallListing<'g, 's> {
    /// A listing in which synthetic methods are folded.
    pub fn new(graph: &'g CallGraph<'s>) -> Self {
        Self::folding(graph, |method| graph.is_synthetic(method))
    }

    /// A listing of the graph's own edges.
    pub fn with_models(graph: &'g CallGraph<'s>) -> Self {
        Self::folding(graph, |_| false)
    }

    fn folding(graph: &'g CallGraph<'s>, is_folded: impl Fn(MethodId) -> bool) -> Self {
        let folded = graph.methods().map(|it| is_folded(it).then(|| graph.callees(it).collect()));
        let shared = vec![OnceLock::new(); graph.target_sets.len()];
        Self { graph, folded: folded.collect(), shared }
    }

    /// The graph that it lists.
    pub fn graph(&self) -> &'g CallGraph<'s> {
        self.graph
    }

    /// The methods that are not folded, by id.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        self.graph.methods().filter(|method| self.folded[method.index()].is_none())
    }

    /// The calls that a method makes, in the order of its code.
    pub fn calls_from(&self, method: MethodId) -> Vec<ListedCall> {
        let (lines, mut calls) = (self.lines(method), Vec::new());
        self.for_each_site(method, |site, callees| {
            let line = lines.get(&site.spot).copied();
            calls.extend(callees.iter().map(|&(callee, is_folded)| {
                let is_initializer =
                    is_folded && self.graph.method(callee).signature.name == Symbol::CLINIT;
                let kind = if is_initializer { CallKind::Initializer } else { site.kind };
                ListedCall { line, callee, kind, is_folded }
            }));
        });
        calls
    }

    /// How many calls [`calls_from`](Self::calls_from) gives. It builds no body.
    pub fn call_count(&self, method: MethodId) -> usize {
        let mut count = 0;
        self.for_each_site(method, |_, callees| count += callees.len());
        count
    }

    /// The methods that call any of these, each once, by id.
    pub fn callers(&self, methods: impl IntoIterator<Item = MethodId>) -> Vec<MethodId> {
        let mut is_caller = vec![false; self.folded.len()];
        let mut pending = Vec::from_iter(methods);
        while let Some(method) = pending.pop() {
            for caller in self.graph.callers(method) {
                let is_new = !std::mem::replace(&mut is_caller[caller.index()], true);
                pending.extend((is_new && self.folded[caller.index()].is_some()).then_some(caller));
            }
        }
        self.methods().filter(|method| is_caller[method.index()]).collect()
    }

    /// A shortest chain of calls from any of the methods `from` to one that `is_goal`, each call
    /// with its caller. It is empty if one of `from` is a goal.
    pub fn shortest_path(
        &self,
        from: impl IntoIterator<Item = MethodId>,
        is_goal: impl Fn(MethodId) -> bool,
    ) -> Option<Vec<(MethodId, ListedCall)>> {
        let mut parents = vec![None; self.folded.len()];
        let is_new = |start: &MethodId| parents[start.index()].replace(*start).is_none();
        let mut pending: VecDeque<_> = from.into_iter().filter(is_new).collect();
        let mut method = pending.pop_front()?;
        while !is_goal(method) {
            self.for_each_site(method, |_, callees| {
                for &(callee, _) in callees {
                    parents[callee.index()].get_or_insert_with(|| {
                        pending.push_back(callee);
                        method
                    });
                }
            });
            method = pending.pop_front()?;
        }
        let mut path = Vec::new();
        while let Some(caller) = parents[method.index()].filter(|&it| it != method) {
            path.push((
                caller,
                self.calls_from(caller).into_iter().find(|it| it.callee == method)?,
            ));
            method = caller;
        }
        path.reverse();
        Some(path)
    }

    /// Visits each place of a method once for each kind of call that it makes.
    fn for_each_site(&self, method: MethodId, mut visit: impl FnMut(&Site, &[Callee])) {
        let graph = self.graph;
        let is_one_place = |a: &Site, b: &Site| (a.spot, a.kind) == (b.spot, b.kind);
        for sites in graph.sites_of(method).chunk_by(is_one_place) {
            let fold = || self.fold(sites.iter().flat_map(|site| graph.targets(site)));
            match (sites[0].targets, sites.len()) {
                (Targets::One(callee), 1) if self.folded[callee.index()].is_none() => {
                    visit(&sites[0], &[(callee, false)]);
                }
                (Targets::Shared(set), 1) => {
                    visit(&sites[0], self.shared[set as usize].get_or_init(fold));
                }
                _ => visit(&sites[0], &fold()),
            }
        }
    }

    /// The methods that these come to, each once, by id.
    fn fold<'a>(&self, targets: impl Iterator<Item = &'a MethodId>) -> Vec<Callee> {
        let mut pending: Vec<Callee> = targets.map(|&it| (it, false)).collect();
        let (mut found, mut seen) = (Vec::new(), HashSet::default());
        while let Some((method, is_folded)) = pending.pop() {
            match &self.folded[method.index()] {
                None => found.push((method, is_folded)),
                Some(_) if !seen.insert(method) => {}
                Some(callees) => pending.extend(callees.iter().map(|&it| (it, true))),
            }
        }
        found.sort_unstable();
        found.dedup_by_key(|callee| callee.0);
        found
    }

    /// The lines of a method's sites. A model has none.
    fn lines(&self, method: MethodId) -> HashMap<Spot, u32> {
        let (graph, mut lines) = (self.graph, HashMap::default());
        if !graph.sites_of(method).is_empty()
            && graph.replacement(method).is_none()
            && let Ok(body) = graph.method(method).transient_body(graph.scene)
        {
            for unit in body.units() {
                if let Some(line) = body.position(unit).line {
                    lines.extend(super::spots(&body, unit).map(|spot| (spot, line)));
                }
            }
        }
        lines
    }
}

impl fmt::Debug for CallListing<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallListing").field("graph", self.graph).finish_non_exhaustive()
    }
}
