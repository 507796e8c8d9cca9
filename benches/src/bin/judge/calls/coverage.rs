//! Whether a call graph accounts for the calls that ran.

use std::collections::HashSet;

use flowthrough::interproc::{CallEdge, CallGraph, CallKind, CallSite, MethodId};
use flowthrough::prelude::*;

use super::probes::names;
use super::recording::Recording;

/// A call that ran.
pub struct Observed {
    /// The caller and the offset, if it has probes at its sites.
    site: Option<(MethodSignature, Option<u32>)>,
    pub callee: MethodSignature,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The site has an edge to the callee, or to models that have.
    Edge,
    /// The JVM made the call of its own accord.
    Upcall,
    /// The site is listed as unresolved, or a model or native method that it calls is.
    Unresolved,
    Missed,
}

/// What a control takes away from a graph.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Kind(CallKind),
    /// The models that have this in their signature.
    Model(&'static str),
}

impl Observed {
    /// Those of one site are next to each other.
    pub fn all(scene: &Scene, recording: &Recording) -> Vec<Self> {
        let calls = recording.calls.iter().map(|(site, callee)| Self {
            site: site.as_ref().map(|(caller, offset)| (caller.signature(scene), *offset)),
            callee: callee.signature(scene),
        });
        calls.collect()
    }

    pub fn describe(&self, graph: &CallGraph<'_>) -> String {
        let (scene, callee) = (graph.scene(), graph.scene().display(self.callee));
        let Some((caller, offset)) = self.site else { return format!("the JVM -> {callee}") };
        let remark = if graph.id_of(caller).is_some() { "" } else { "(unreachable) " };
        let place = offset.map_or(String::new(), |it| format!(" at {it}"));
        format!("{remark}{}{place} -> {callee}", scene.display(caller))
    }

    /// It does not depend on a graph. A method that the site names is never one.
    fn is_upcall(&self, scene: &Scene) -> bool {
        let Some((caller, offset)) = self.site else { return true };
        let body = scene.resolve_method(caller).found().and_then(|it| it.body(scene).ok());
        let named = body.zip(offset).and_then(|(body, offset)| {
            let units = body.units().filter(|&it| body.position(it).offset == Some(offset));
            units.filter_map(|unit| body.stmt(unit).invoke()).map(|call| call.method).next()
        });
        let target = named.and_then(|it| scene.resolve_method(it).found());
        match names(scene, self.callee) {
            _ if named == Some(self.callee) => false,
            ("java.lang.ClassLoader", "loadClass" | "addClass" | "findNative")
            // It keeps the reason why an initialiser has failed.
            | ("java.lang.Throwable", "getStackTrace" | "initCause")
            | ("java.lang.ref.Finalizer", "register") => true,
            // An instruction throws, or native code makes an object.
            (class, "<init>" | "<clinit>") => {
                let is_exception = scene.is_subtype(self.callee.class.into(), Type::THROWABLE);
                is_exception == Some(true) && class.starts_with("java.lang.")
                    || target.is_some_and(|it| {
                        it.modifiers.contains(Modifiers::NATIVE)
                            && it.signature.class != self.callee.class
                    })
            }
            _ => false,
        }
    }
}

/// The verdict on each call.
pub fn judge(graph: &CallGraph<'_>, calls: &[Observed], cut: Option<Cut>) -> Vec<Verdict> {
    let has_gap: HashSet<_> = graph.unresolved().iter().map(|it| it.method).collect();
    let mut verdicts = Vec::new();
    for calls in calls.chunk_by(|left, right| left.site == right.site) {
        let sites = calls[0].site.map_or(Vec::new(), |(method, at)| sites(graph, method, at));
        let reached = reached(graph, &sites, cut);
        let is_opaque = |&it: &MethodId| is_transparent(graph, it) && has_gap.contains(&it);
        let is_unresolved =
            || sites.iter().any(|&it| graph.is_unresolved(it)) || reached.iter().any(is_opaque);
        verdicts.extend(calls.iter().map(|call| match graph.id_of(call.callee) {
            Some(callee) if reached.contains(&callee) => Verdict::Edge,
            _ if call.is_upcall(graph.scene()) => Verdict::Upcall,
            _ if is_unresolved() => Verdict::Unresolved,
            _ => Verdict::Missed,
        }));
    }
    verdicts
}

fn sites(graph: &CallGraph<'_>, caller: MethodSignature, offset: Option<u32>) -> Vec<CallSite> {
    let Some((method, body)) = graph.id_of(caller).and_then(|it| Some((it, graph.body(it)?)))
    else {
        return Vec::new();
    };
    let units = body.units().filter(|&it| offset.is_none() || body.position(it).offset == offset);
    units.map(|unit| CallSite { method, unit }).collect()
}

/// The methods that sites call, directly or through methods that have no probes.
fn reached(graph: &CallGraph<'_>, sites: &[CallSite], cut: Option<Cut>) -> HashSet<MethodId> {
    let is_cut = |edge: &CallEdge| match cut {
        None => false,
        Some(Cut::Kind(kind)) => edge.kind == kind,
        Some(Cut::Model(name)) => {
            graph.is_model(edge.callee) && graph.display(edge.callee).to_string().contains(name)
        }
    };
    let mut pending: Vec<_> = sites.iter().flat_map(|&site| graph.edges_at(site)).collect();
    let mut reached = HashSet::new();
    while let Some(edge) = pending.pop() {
        if !is_cut(&edge) && reached.insert(edge.callee) && is_transparent(graph, edge.callee) {
            pending.extend(graph.edges_from(edge.callee));
        }
    }
    reached
}

fn is_transparent(graph: &CallGraph<'_>, method: MethodId) -> bool {
    graph.is_synthetic(method) || graph.method(method).modifiers.contains(Modifiers::NATIVE)
}

/// The methods and edges of `inner` that `outer` lacks.
pub fn excess(inner: &CallGraph<'_>, outer: &CallGraph<'_>) -> Vec<String> {
    let counterparts: Vec<_> =
        inner.methods().map(|it| outer.id_of(inner.method(it).signature)).collect();
    let mut excess = Vec::new();
    for (method, &same) in inner.methods().zip(&counterparts) {
        let Some(same) = same else {
            excess.push(inner.display(method).to_string());
            continue;
        };
        let mut edges: Vec<_> =
            outer.edges_from(same).map(|it| (it.site.unit, it.kind, Some(it.callee))).collect();
        edges.sort();
        for CallEdge { site, callee, kind } in inner.edges_from(method) {
            if edges.binary_search(&(site.unit, kind, counterparts[callee.index()])).is_err() {
                excess.push(format!("{} -> {}", inner.display(method), inner.display(callee)));
            }
        }
    }
    excess
}
