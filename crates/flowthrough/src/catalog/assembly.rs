//! The entries' parts for X86lite.

use super::request::{Done, Request};
use crate::graph::DirectedGraph;
use crate::x86lite::analyses::{Height, Liveness, ReachingDefinitions, StackHeight};
use crate::x86lite::{FunctionGraph, InstructionId, Locations, Register};

pub(super) type Run = fn(&FunctionGraph<'_>, Request<'_, InstructionId>) -> Done;

pub(super) fn liveness(graph: &FunctionGraph<'_>, request: Request<'_, InstructionId>) -> Done {
    request.flows(graph, Liveness::new(graph), None, |_, live, mut out| {
        live.iter().for_each(|location| out.fact(location));
    })
}

/// An instruction can define several things, so its index alone would not name a definition.
pub(super) fn definitions(graph: &FunctionGraph<'_>, request: Request<'_, InstructionId>) -> Done {
    request.flows(graph, ReachingDefinitions::new(graph), None, |analysis, reaching, mut out| {
        for location in Locations::ALL.iter() {
            for id in analysis.definitions(reaching, location) {
                out.fact(format_args!("{location}@{}", graph.index_of(id)));
            }
        }
    })
}

pub(super) fn stack_height(graph: &FunctionGraph<'_>, request: Request<'_, InstructionId>) -> Done {
    request.flows(graph, StackHeight::new(graph), None, |_, heights, mut out| {
        for register in Register::ALL {
            match heights.of(register) {
                Height::Unknown => {}
                Height::Exact(bytes) => out.fact(format_args!("{register} at {bytes}")),
                vague => out.fact(format_args!("{register} {vague}")),
            }
        }
    })
}
