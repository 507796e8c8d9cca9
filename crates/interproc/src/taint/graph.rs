//! The frames of points-to analysis as an interprocedural graph.

use std::cell::OnceCell;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{Body, Method, Scene, Symbol, Unit};

use super::code::Code;
use crate::ifds::{Call, InterproceduralGraph, Point};
use crate::model::summaries::{is_deferred, is_relay, is_summary};
use crate::points_to::frames::{DRIVERS, Frame, FrameCall, Frames};
use crate::{CallKind, MethodId};

/// A unit in a frame.
pub(super) type At = Point<Frame, Unit>;

/// When a frame runs, beside being called in order from a `main`.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    /// At any time: in a thread, a lazy stream or another callback that a library keeps.
    pub(super) is_deferred: bool,
    /// From an entry point that may be called again, and at the same time.
    pub(super) is_served: bool,
    /// In a class initialiser that runs before `main`.
    pub(super) is_early: bool,
}

pub(super) struct FrameGraph<'a> {
    pub(super) frames: &'a Frames<'a>,
    pub(super) scene: &'a Scene,
    /// By method.
    codes: Vec<Option<(Code<'a>, OnceCell<UnitGraph<'a>>)>>,
    is_summary: Vec<bool>,
    /// By frame, sorted by unit. Only frames with code call and are called.
    outgoing: Vec<Vec<FrameCall>>,
    incoming: Vec<Vec<FrameCall>>,
    timings: Vec<Timing>,
}

impl<'a> FrameGraph<'a> {
    pub(super) fn new(frames: &'a Frames<'a>, starts_at_main: bool) -> Self {
        let (calls, count) = (&frames.graph, frames.count() as usize);
        let code =
            |it| Some((Code::new(calls.body(it)?, calls.method(it).is_static()), OnceCell::new()));
        let summarizes = |it| is_summary(calls.scene(), calls.method(it).signature.class);
        let mut graph = Self {
            frames,
            scene: calls.scene(),
            codes: calls.methods().map(code).collect(),
            is_summary: calls.methods().map(summarizes).collect(),
            outgoing: vec![Vec::new(); count],
            incoming: vec![Vec::new(); count],
            timings: vec![Timing::default(); count],
        };
        for call in graph.initializations().into_iter().chain(frames.calls.iter().copied()) {
            if graph.is_entered(call.caller) && graph.is_entered(call.callee) {
                graph.outgoing[call.caller as usize].push(call);
                graph.incoming[call.callee as usize].push(call);
            }
        }
        graph.outgoing.iter_mut().for_each(|calls| calls.sort_by_key(|it| it.unit));
        graph.find_timings(starts_at_main);
        graph
    }

    /// The calls of class initialisers, each of which has one frame.
    fn initializations(&self) -> Vec<FrameCall> {
        let calls = &self.frames.graph;
        let mut frame_of = vec![0; calls.method_count()];
        self.all().for_each(|frame| frame_of[self.frames.method(frame).index()] = frame);
        let of_method = |method: MethodId| -> Vec<_> {
            let has_code = |it: MethodId| self.codes[it.index()].is_some();
            let has_any = !self.is_summary[method.index()]
                && calls
                    .callees(method)
                    .any(|it| calls.method(it).signature.name == Symbol::CLINIT && has_code(it));
            let edges = has_any.then(|| calls.edges_from(method)).into_iter().flatten();
            edges.filter(|it| it.kind == CallKind::Initializer && has_code(it.callee)).collect()
        };
        let edges: Vec<_> = calls.methods().map(of_method).collect();
        let of_frame = |caller| {
            let frame_of = &frame_of;
            edges[self.frames.method(caller).index()].iter().map(move |it| FrameCall {
                caller,
                unit: it.site.unit,
                callee: frame_of[it.callee.index()],
                kind: it.kind,
            })
        };
        self.all().flat_map(of_frame).collect()
    }

    fn find_timings(&mut self, starts_at_main: bool) {
        let (scene, calls) = (self.scene, &self.frames.graph);
        let is_later = |&frame: &Frame| {
            self.is_summary(frame) && is_deferred(scene.class(self.method(frame).signature.class))
                || self.incoming(frame).iter().any(|it| it.kind == CallKind::Finalizer)
        };
        let deferred = self.all().filter(is_later).collect();
        let is_main = |frame| starts_at_main && &scene[self.method(frame).signature.name] == "main";
        let driven =
            self.frames.calls.iter().take_while(|it| it.caller < DRIVERS).map(|it| it.callee);
        let served = driven.filter(|&it| !is_main(it)).collect();
        let is_early = |&frame: &Frame| {
            self.method(frame).signature.name == Symbol::CLINIT
                && calls.roots().contains(&self.frames.method(frame))
        };
        let early = self.all().filter(is_early).collect();
        self.spread(deferred, |it| &mut it.is_deferred);
        self.spread(served, |it| &mut it.is_served);
        self.spread(early, |it| &mut it.is_early);
    }

    fn spread(&mut self, mut pending: Vec<Frame>, flag: impl Fn(&mut Timing) -> &mut bool) {
        while let Some(frame) = pending.pop() {
            if !std::mem::replace(flag(&mut self.timings[frame as usize]), true) {
                pending.extend(self.outgoing[frame as usize].iter().map(|it| it.callee));
            }
        }
    }

    /// The frames that have code.
    pub(super) fn all(&self) -> impl Iterator<Item = Frame> {
        (DRIVERS..self.frames.count()).filter(|&it| self.is_entered(it))
    }

    pub(super) fn method(&self, frame: Frame) -> &'a Method {
        self.frames.graph.method(self.frames.method(frame))
    }

    #[inline]
    pub(super) fn code(&self, frame: Frame) -> &Code<'a> {
        &self.codes[self.frames.method(frame).index()].as_ref().expect("it has code").0
    }

    #[inline]
    pub(super) fn body(&self, frame: Frame) -> &'a Body {
        self.code(frame).body
    }

    pub(super) fn is_summary(&self, frame: Frame) -> bool {
        self.is_summary[self.frames.method(frame).index()]
    }

    /// Whether a frame only passes on a call, which stands where it was made.
    pub(super) fn is_relay(&self, frame: Frame) -> bool {
        self.is_summary(frame) && is_relay(self.scene, self.method(frame).signature.class)
    }

    pub(super) fn timing(&self, frame: Frame) -> Timing {
        self.timings[frame as usize]
    }

    pub(super) fn incoming(&self, frame: Frame) -> &[FrameCall] {
        &self.incoming[frame as usize]
    }

    pub(super) fn calls_at(&self, at: At) -> &[FrameCall] {
        let calls = &self.outgoing[at.method as usize];
        let rest = &calls[calls.partition_point(|it| it.unit < at.node)..];
        &rest[..rest.partition_point(|it| it.unit == at.node)]
    }

    /// The frames that get the operands of a call.
    pub(super) fn targets(&self, at: At) -> impl Iterator<Item = Frame> {
        self.calls_at(at).iter().filter(|it| it.kind.passes_arguments()).map(|it| it.callee)
    }
}

impl<'a> InterproceduralGraph for FrameGraph<'a> {
    type Method = Frame;
    type Node = Unit;
    type Graph = UnitGraph<'a>;

    fn method_count(&self) -> usize {
        self.outgoing.len()
    }

    fn graph(&self, frame: Frame) -> Option<&UnitGraph<'a>> {
        let (code, units) = self.codes[self.frames.method(frame).index()].as_ref()?;
        Some(units.get_or_init(|| UnitGraph::exceptional(self.scene, code.body)))
    }

    fn callees(&self, at: At) -> impl Iterator<Item = Frame> {
        self.calls_at(at).iter().map(|it| it.callee)
    }

    fn is_entered(&self, frame: Frame) -> bool {
        frame >= DRIVERS && self.codes[self.frames.method(frame).index()].is_some()
    }

    fn runs_before(&self, call: Call<Frame, Unit>) -> bool {
        !self.calls_at(call.site)[call.index].kind.passes_arguments()
    }

    fn callers(&self, frame: Frame) -> Option<Vec<Frame>> {
        Some(self.incoming(frame).iter().map(|it| it.caller).collect())
    }

    fn describe(&self, frame: Frame) -> String {
        self.scene.display(self.method(frame).signature).to_string()
    }
}

impl FrameCall {
    pub(super) fn site(&self) -> At {
        At { method: self.caller, node: self.unit }
    }
}
