//! The place for code that is to run once before a loop.

use flowthrough_cfg::{Dominators, Loop, LoopForest, UnitGraph};
use flowthrough_core::graph::{Edge, EdgeKind};
use flowthrough_core::ir::{Operation, Patch, Stmt, Unit, UnitBox};

use crate::passes::context::Context;

pub(super) enum Preheader {
    /// Before the header. The jumps that go round the loop are to pass the new code by.
    BeforeHeader { header: Unit, back_jumps: Vec<UnitBox> },
    /// Before the `goto` that alone enters the loop.
    BeforeGoto(Unit),
    /// After the unit that alone enters the loop, by falling through.
    After(Unit),
}

impl Preheader {
    /// There is none if the loop has several entries, or if it would take a new jump.
    pub(super) fn of(
        context: &Context<'_>,
        dominators: &Dominators<'_, UnitGraph<'_>>,
        forest: &LoopForest<'_, UnitGraph<'_>>,
        repeated: Loop<'_, UnitGraph<'_>>,
    ) -> Option<Self> {
        let (body, header) = (context.body, repeated.header());
        let (back_edges, entries): (Vec<Edge<Unit>>, Vec<_>) =
            context.graph().edges_to(header).partition(|edge| repeated.contains(edge.from));
        if body.is_handler(header)
            || back_edges.iter().any(|it| !dominators.dominates(header, it.from))
        {
            return None;
        }
        if !body.is_phi(header) && back_edges.iter().all(|it| it.kind != EdgeKind::FallThrough) {
            // The edge that an `if` falls through comes before that of its jump.
            let jump = |edge: &Edge<Unit>| match edge.kind {
                EdgeKind::Taken => UnitBox::Jump(edge.from, 0),
                _ => UnitBox::Jump(edge.from, edge.index as u32),
            };
            return Some(Self::BeforeHeader {
                header,
                back_jumps: back_edges.iter().map(jump).collect(),
            });
        }
        let [Edge { from, kind, .. }] = entries[..] else { return None };
        let is_header = forest.innermost(from).is_some_and(|it| it.header() == from);
        match kind {
            EdgeKind::FallThrough => Some(Self::After(from)),
            _ => (body.operation(from) == Operation::Goto && !is_header)
                .then_some(Self::BeforeGoto(from)),
        }
    }

    /// Whether a stack trace would show the header's line for the new code.
    pub(super) fn has_position_of_header(&self) -> bool {
        matches!(self, Self::BeforeHeader { .. })
    }

    /// Adds a statement after those that were added before.
    pub(super) fn push(&mut self, stmt: Stmt<'_>, patch: &mut Patch) {
        match self {
            Self::BeforeHeader { header, back_jumps } => {
                let header = *header;
                let first = patch.insert_before(header, stmt);
                back_jumps.iter().for_each(|&jump| patch.set_target(jump, header));
                *self = Self::After(first);
            }
            Self::BeforeGoto(goto) => *self = Self::After(patch.insert_before(*goto, stmt)),
            Self::After(last) => *last = patch.insert_after(*last, stmt),
        }
    }
}
