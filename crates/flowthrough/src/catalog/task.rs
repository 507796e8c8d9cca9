//! What an entry of the catalog is given for a body, and how it answers.

use super::request::{Done, Request};
use super::writer::Writer;
use crate::cfg::UnitGraph;
use crate::flow::{Options, Problem, Statistics};
use crate::ir::{Body, Scene, Unit};
use crate::{MethodGraph, Notation};

/// One analysis to be solved on one body. It ends in [`flows`](Self::flows) or
/// [`findings`](Self::findings).
pub(super) struct Task<'a> {
    pub(super) scene: &'a Scene,
    pub(super) body: &'a Body,
    pub(super) graph: &'a UnitGraph<'a>,
    pub(super) options: &'a Options,
    /// See [`Outcome::Flows`](super::Outcome::Flows).
    pub(super) bits: Option<Vec<String>>,
    request: Request<'a, Unit>,
}

impl<'a> Task<'a> {
    pub(super) fn new(method: MethodGraph<'a>, request: Request<'a, Unit>) -> Self {
        let MethodGraph { scene, graph } = method;
        Self { scene, body: graph.body(), graph, options: request.options, bits: None, request }
    }

    /// Solves the analysis that `new` makes. `describe` lists the facts of one of its flows.
    pub(super) fn flows<Kind, P: Problem<Kind, Point = Unit>>(
        self,
        new: impl FnOnce(&'a Scene, &'a Body) -> P,
        describe: impl Fn(&P, &P::Fact, &mut Writer<'_>),
    ) -> Done {
        let Self { scene, body, graph, bits, request, .. } = self;
        let (method, notation) = (MethodGraph { scene, graph }, Notation::new(scene, body));
        request.flows(&method, new(scene, body), bits.as_deref(), |analysis, flow, mut sink| {
            describe(analysis, flow, &mut Writer::new(&notation, sink.reborrow()));
        })
    }

    pub(super) fn findings(
        self,
        statistics: Statistics,
        remarks: impl Iterator<Item = (Unit, String)>,
    ) -> Done {
        self.request.findings(self.graph, statistics, remarks)
    }
}
