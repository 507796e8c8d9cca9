//! The answers of `flowthrough callgraph`.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io::{self, BufWriter, StdoutLock, Write};

use flowthrough::interproc::{CallGraph, CallListing, ListedCall, MethodId, Reason, Unresolved};
use flowthrough::view::calls::{Format, Name, Writer};
use rayon::prelude::*;

use crate::output::diagnose;
use crate::selection::{MethodPattern, Selection};

/// How many methods have their calls listed in parallel before those are printed.
const BATCH: usize = 2048;

type Out = Writer<BufWriter<StdoutLock<'static>>>;

pub(super) struct Printer<'a, 's> {
    listing: &'a CallListing<'a, 's>,
    graph: &'a CallGraph<'s>,
    selection: &'a Selection<'a>,
    /// By method, whether `selection` has it.
    is_chosen: Vec<bool>,
    format: Format,
    /// By method.
    names: Vec<OnceCell<Name>>,
}

impl<'a, 's> Printer<'a, 's> {
    pub(super) fn new(
        listing: &'a CallListing<'a, 's>,
        selection: &'a Selection<'a>,
        format: Format,
    ) -> Self {
        let graph = listing.graph();
        let names = vec![OnceCell::new(); graph.method_count()];
        Self { listing, graph, selection, is_chosen: choose(graph, selection), format, names }
    }

    /// Whether any reachable method is chosen. If none is, it says so.
    pub(super) fn has_callers(&self) -> bool {
        let has_any = self.chosen(self.listing.methods()).next().is_some();
        if !has_any {
            diagnose("error", format_args!("no reachable method matches {}", self.selection));
        }
        has_any
    }

    pub(super) fn summary(&self, failed: usize) -> io::Result<()> {
        let chosen: Vec<_> = self.chosen(self.listing.methods()).collect();
        let classes = chosen.iter().map(|&it| self.graph.method(it).signature.class);
        let (classes, methods) = (classes.collect::<HashSet<_>>().len(), chosen.len());
        let edges: usize = chosen.iter().map(|&it| self.listing.call_count(it)).sum();
        let unresolved = self.chosen(self.graph.unresolved().iter().map(|it| it.method)).count();
        writeln!(
            io::stdout(),
            "{{\"classes\": {classes}, \"methods\": {methods}, \"edges\": {edges}, \
             \"unresolved\": {unresolved}, \"failed\": {failed}}}"
        )
    }

    /// Prints the calls of the methods that match, and without patterns all calls.
    pub(super) fn calls_of(&self, patterns: &[MethodPattern]) -> io::Result<bool> {
        let Some(is_wanted) = self.matching(patterns) else { return Ok(false) };
        let (listing, graph) = (self.listing, self.graph);
        let callers = match patterns {
            [] => listing.methods().collect(),
            _ => listing.callers(listing.methods().filter(|it| is_wanted[it.index()])),
        };
        let mut callers: Vec<_> = self.chosen(callers).collect();
        callers.par_sort_by_cached_key(|&it| graph.display(it).to_string());
        let mut out = self.open()?;
        for batch in callers.chunks(BATCH) {
            let lists: Vec<_> = batch.par_iter().map(|&it| listing.calls_from(it)).collect();
            for (&caller, mut calls) in batch.iter().zip(lists) {
                calls.retain(|call| is_wanted[call.callee.index()]);
                if self.format == Format::Dot {
                    calls.sort_by_key(|call| call.callee);
                    calls.dedup_by_key(|call| call.callee);
                }
                calls.iter().try_for_each(|call| self.write(&mut out, caller, call))?;
            }
        }
        out.finish().map(|_| true)
    }

    pub(super) fn path_to(&self, patterns: &[MethodPattern]) -> io::Result<bool> {
        let Some(is_goal) = self.matching(patterns) else { return Ok(false) };
        let from = |starts: &[MethodId]| {
            self.listing.shortest_path(starts.iter().copied(), |it| is_goal[it.index()])
        };
        let path = match self.selection.is_everything() {
            true => from(self.graph.entry_points()).or_else(|| from(self.graph.roots())),
            false => from(&self.chosen(self.listing.methods()).collect::<Vec<_>>()),
        };
        let Some(path) = path else {
            diagnose("error", "no chain of calls leads there from the chosen methods");
            return Ok(false);
        };
        if path.is_empty() {
            diagnose("notice", "the path is empty, as it starts at such a method");
        }
        let mut out = self.open()?;
        path.iter().try_for_each(|(caller, call)| self.write(&mut out, *caller, call))?;
        out.finish().map(|_| true)
    }

    pub(super) fn unresolved(&self) -> io::Result<()> {
        let (graph, scene) = (self.graph, self.graph.scene());
        let places = graph.unresolved().iter();
        let mut places: Vec<_> = places.filter(|it| self.is_chosen[it.method.index()]).collect();
        places.sort_by_cached_key(|it| graph.display(it.method).to_string());
        let mut out = self.open()?;
        for Unresolved { method, unit, reason } in places {
            let site = unit.and_then(|unit| Some((graph.body(*method)?, unit)));
            let call = site.and_then(|(body, unit)| body.stmt(unit).invoke());
            let subject = match *reason {
                Reason::MissingClass(class) => Some(scene[class].to_owned()),
                _ => call.map(|call| scene.display(call.method).to_string()),
            };
            let line = site.and_then(|(body, unit)| body.position(unit).line);
            out.unresolved(self.name(*method), subject.as_deref(), reason.name(), line)?;
        }
        out.finish().map(drop)
    }

    fn chosen(
        &self,
        methods: impl IntoIterator<Item = MethodId>,
    ) -> impl Iterator<Item = MethodId> {
        methods.into_iter().filter(|method| self.is_chosen[method.index()])
    }

    /// By method, whether it matches. If none does, it says so.
    fn matching(&self, patterns: &[MethodPattern]) -> Option<Vec<bool>> {
        let matches = choose(self.graph, &Selection { classes: &[], methods: patterns });
        if self.listing.methods().any(|method| matches[method.index()]) {
            return Some(matches);
        }
        let written: Vec<_> = patterns.iter().map(|it| format!("'{it}'")).collect();
        diagnose("error", format_args!("no reachable method matches {}", written.join(" or ")));
        None
    }

    fn open(&self) -> io::Result<Out> {
        Writer::new(BufWriter::with_capacity(1 << 18, io::stdout().lock()), self.format)
    }

    fn write(&self, out: &mut Out, caller: MethodId, call: &ListedCall) -> io::Result<()> {
        out.call(self.name(caller), self.name(call.callee), call.kind_name(), call.line)
    }

    fn name(&self, method: MethodId) -> &Name {
        let escape = || self.format.name(&self.graph.display(method).to_string());
        self.names[method.index()].get_or_init(escape)
    }
}

fn choose(graph: &CallGraph<'_>, selection: &Selection<'_>) -> Vec<bool> {
    let scene = graph.scene();
    let signatures = graph.methods().map(|it| graph.method(it).signature);
    signatures
        .map(|it| selection.has_class(&scene[it.class]) && selection.has_method(scene, it))
        .collect()
}
