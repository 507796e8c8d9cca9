//! Paths from seeds to facts, read backwards off the causes of walks.

use std::fmt::Debug;
use std::hash::Hash;

use flowthrough_core::ir::Unit;
use foldhash::HashSet;

use super::layout::Position;
use super::table::{Cause, Mark};
use super::tabulation::Solution;
use super::{Call, EdgeFunction, InterproceduralGraph, Point, Stage};
use crate::MethodId;

/// Beyond this many steps, a witness goes through each summary only once. Otherwise a method that
/// calls the next twice, which calls the next twice, would double its length at each level.
const FULL_LENGTH: usize = 10_000;

/// The steps of a path from a seed to a fact, in the direction of the flow.
pub type Witness<'r, Fact, Method = MethodId, Node = Unit> = Vec<Step<'r, Fact, Method, Node>>;

/// A place on a [witness](super::IfdsResult::witness), and the fact that holds there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<'r, Fact, Method = MethodId, Node = Unit> {
    /// The method.
    pub method: Method,
    /// Where in it.
    pub stage: Stage<Node>,
    /// The fact, or `None` for the zero fact.
    pub fact: Option<&'r Fact>,
    /// How it got here from the previous step.
    pub via: Via<Method, Node>,
}

/// How a witness gets from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via<Method = MethodId, Node = Unit> {
    /// It starts here.
    Seed,
    /// Within a method: across a node, along an edge, or with an exception.
    Flow,
    /// Into the callee of this call.
    Callee(Call<Method, Node>),
    /// Out of the callee of this call, into the caller.
    Caller(Call<Method, Node>),
    /// Through the callee of this call, by a way that the witness spells out further on. Only
    /// witnesses of more than 10,000 steps have these.
    Summary(Call<Method, Node>),
}

/// What happens to a fact at one of a witness's [`events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The node, or an edge from it, makes the fact or turns it into another.
    Change,
    /// It goes into a callee of the node.
    Enter,
    /// It comes out of a callee of the node.
    Leave,
}

/// The points of a witness that a person wants to see: those where something happens to its fact.
/// The way of the zero fact is left out.
pub fn events<Fact: PartialEq, Method: Copy, Node: Copy>(
    witness: &[Step<'_, Fact, Method, Node>],
) -> impl Iterator<Item = (Point<Method, Node>, Event)> {
    witness.array_windows().filter_map(|[previous, step]| match step.via {
        _ if step.fact.is_none() => None,
        Via::Callee(call) => Some((call.site, Event::Enter)),
        Via::Caller(call) | Via::Summary(call) => Some((call.site, Event::Leave)),
        Via::Flow if step.fact != previous.fact => {
            let node = previous.stage.node().or(step.stage.node())?;
            Some((Point { method: step.method, node }, Event::Change))
        }
        Via::Flow | Via::Seed => None,
    })
}

pub(super) fn trace<'r, G, Fact, Function>(
    solution: &'r Solution<'_, G, Fact, Function>,
    walk: u32,
    position: Position,
) -> Witness<'r, Fact, G::Method, G::Node>
where
    G: InterproceduralGraph,
    Fact: Eq + Hash + Debug,
    Function: EdgeFunction,
{
    let Solution { layouts, table } = solution;
    let layout_of = |context: u32| layouts.of(table.contexts[context as usize].method);
    let call_of = |entrance: u32| {
        let entrance = &table.entrances[entrance as usize];
        (layout_of(entrance.caller).call(entrance.call), entrance.from)
    };
    let end_of = |departure: u32| {
        let walk = table.departures[departure as usize].walk;
        Mark { walk, position: table.start_of(walk).1 }
    };
    let (mut steps, mut spelt_out) = (Vec::new(), HashSet::default());
    // The entrances of the returns that have been passed, whose calls are yet to come.
    let mut open_calls = Vec::new();
    let mut next = Some(Mark { walk, position });
    while let Some(Mark { walk, position }) = next {
        let (row, first) = table.start_of(walk);
        let layout = layout_of(row.context);
        let cause = match table.walks[walk as usize].cause {
            // A context may have been started by another call, or by a seed.
            Cause::Seed | Cause::Call { .. } if let Some(entrance) = open_calls.pop() => {
                Cause::Call { entrance }
            }
            cause => cause,
        };
        let via;
        (via, next) = match cause {
            Cause::Seed => (Via::Seed, None),
            Cause::Flow(mark) => (Via::Flow, Some(mark)),
            Cause::Call { entrance } => {
                (Via::Callee(call_of(entrance).0), Some(call_of(entrance).1))
            }
            Cause::Return { entrance, departure } => {
                let (call, from) = call_of(entrance);
                if spelt_out.insert(departure) || steps.len() < FULL_LENGTH {
                    open_calls.push(entrance);
                    (Via::Caller(call), Some(end_of(departure)))
                } else {
                    (Via::Summary(call), Some(from))
                }
            }
            Cause::Unbalanced { call, departure } => {
                (Via::Caller(layout.call(call)), Some(end_of(departure)))
            }
        };
        steps.extend((first..=position).rev().map(|position| Step {
            method: layout.method,
            stage: layout.stage_at(position),
            fact: table.fact(row.fact),
            via: if position == first { via } else { Via::Flow },
        }));
    }
    steps.reverse();
    steps
}
