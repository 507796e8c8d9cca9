//! The entries. Each makes its analysis, and says how the facts of a flow read.

use super::Analysis;
use super::task::{Done, Task, Writer};
use crate::Notation;
use crate::analyses::*;
use crate::flow::FlowSet;
use crate::graph::{Edge, EdgeKind};
use crate::ir::{Dialect, Unit, Value};

pub(super) const ENTRIES: &[Analysis] = &[
    Analysis {
        name: "live-variables",
        description: "Locals whose values may still be read",
        run: |task| {
            task.flows(|_, body| LiveVariables::new(body), |_, live, out| out.locals(live.iter()))
        },
    },
    Analysis {
        name: "reaching-definitions",
        description: "Assignments whose values a local may still hold",
        run: reaching_definitions,
    },
    Analysis {
        name: "available-expressions",
        description: "Expressions that every path has computed, and not changed since",
        run: |task| {
            task.flows(AvailableExpressions::new, |it, set, out| {
                expressions(it.expressions(), set, out)
            })
        },
    },
    Analysis {
        name: "very-busy-expressions",
        description: "Expressions that every path will compute before they change",
        run: |task| {
            task.flows(VeryBusyExpressions::new, |it, set, out| {
                expressions(it.expressions(), set, out)
            })
        },
    },
    Analysis {
        name: "definite-assignment",
        description: "Locals that every path has assigned",
        run: |task| {
            task.flows(
                |_, body| DefiniteAssignment::new(body),
                |_, set, out| out.locals(Writer::members(set)),
            )
        },
    },
    Analysis {
        name: "strong-liveness",
        description: "Locals whose values may matter, and not only to dead assignments",
        run: |task| task.flows(StrongLiveness::new, |_, live, out| out.locals(live.iter())),
    },
    Analysis {
        name: "available-copies",
        description: "Copies `x = y` that hold on every path",
        run: |task| {
            task.flows(
                |_, body| AvailableCopies::new(body),
                |copies, set, out| {
                    for (target, source) in Writer::members(set).map(|copy| copies.locals(copy)) {
                        out.joined([target.into(), source.into()], " = ");
                    }
                },
            )
        },
    },
    Analysis {
        name: "constants",
        description: "Locals that hold one known value, on the branches that can be taken",
        run: |task| {
            task.flows(
                |_, body| Constants::new(body),
                |_, known, out| {
                    known
                        .iter()
                        .for_each(|(local, it)| out.joined([local.into(), it.into()], " = "));
                },
            )
        },
    },
    Analysis {
        name: "must-alias",
        description: "Locals that surely hold the same reference",
        run: |task| {
            task.flows(
                |_, body| MustAlias::new(body),
                |_, aliases, out| {
                    aliases.classes().for_each(|class| out.joined(class.map(Value::Local), " == "));
                },
            )
        },
    },
    Analysis {
        name: "dead-code",
        description: "Unreachable statements, branches that are never taken, and dead assignments",
        run: dead_code,
    },
];

fn reaching_definitions(mut task: Task<'_>) -> Done {
    /// A longer vector is harder to read than a set.
    const MOST_BITS: usize = 64;
    let body = task.body;
    let definitions = || body.units().filter(|&unit| body.defined_local(unit).is_some());
    if body.dialect() == Dialect::Textbook && definitions().count() <= MOST_BITS {
        let notation = Notation::new(task.scene, body);
        task.bits = Some(definitions().map(|it| notation.definition(it).to_string()).collect());
    }
    task.flows(
        |_, body| ReachingDefinitions::new(body),
        |it, set, out| out.definitions(it.units(set)),
    )
}

fn expressions(all: &Expressions<'_>, set: &ExpressionSet, out: &mut Writer<'_>) {
    out.values(all.members(set).map(|expression| all.value(expression)));
}

fn dead_code(task: Task<'_>) -> Done {
    let (body, dead) = (task.body, DeadCode::new(task.scene, task.graph)?);
    let never = |edge: &Edge<Unit>| match edge.kind {
        EdgeKind::Taken => "never jumps".to_owned(),
        EdgeKind::FallThrough => "always jumps".to_owned(),
        _ => format!("never leads to unit {}", body.index_of(edge.to)),
    };
    let remark = |remark: &'static str| move |&unit| (unit, remark.to_owned());
    let unreachable = dead.unreachable_units.iter().map(remark("unreachable"));
    let assignments = dead.dead_assignments.iter().map(remark("dead assignment"));
    let edges = dead.infeasible_edges.iter().map(|edge| (edge.from, never(edge)));
    task.findings(unreachable.chain(assignments).chain(edges))
}
