//! The entries. Each makes its analysis, and says how the facts of a flow read.

use std::collections::HashMap;

use super::request::Done;
use super::task::Task;
use super::writer::Writer;
use super::{Analysis, assembly};
use crate::Notation;
use crate::analyses::*;
use crate::flow::{FlowSet, ForwardBranchedFlowAnalysis, Statistics};
use crate::graph::{Edge, EdgeKind};
use crate::ir::{Dialect, Unit, Value};
use crate::ssa::SparseAnalysis;

pub(super) const ENTRIES: &[Analysis] = &[
    Analysis::new("live-variables", "Locals whose values may still be read", live_variables)
        .and_assembly(assembly::liveness),
    Analysis::new(
        "reaching-definitions",
        "Assignments whose values a local may still hold",
        reaching_definitions,
    )
    .and_assembly(assembly::definitions),
    Analysis::new(
        "available-expressions",
        "Expressions that every path has computed, and not changed since",
        available_expressions,
    ),
    Analysis::new(
        "very-busy-expressions",
        "Expressions that every path will compute before they change",
        very_busy_expressions,
    ),
    Analysis::new("definite-assignment", "Locals that every path has assigned", assigned_locals),
    Analysis::new("strong-liveness", "Locals that more than dead code may read", strong_liveness),
    Analysis::new("available-copies", "Copies `x = y` that hold on every path", available_copies),
    Analysis::new("constants", "Locals that hold one known value", constants),
    Analysis::new("sparse-constants", "Constants, found on SSA form", sparse_constants).on_ssa(),
    Analysis::new("value-numbering", "Locals of SSA form that are equal", value_numbering).on_ssa(),
    Analysis::new("nullness", "Locals that are surely null, or surely not", nullness),
    Analysis::new("intervals", "The ranges of integers, and of the lengths of arrays", intervals),
    Analysis::new("array-bounds", "Whether each index is within its array", array_bounds),
    Analysis::new("types", "The classes that objects have at run time", types),
    Analysis::new("must-alias", "Locals that surely hold the same reference", must_alias),
    Analysis::new("dead-code", "Unreachable code, fixed branches and dead assignments", dead_code),
    Analysis::named("stack-height", "How far down the stack registers point")
        .and_assembly(assembly::stack_height),
];

fn live_variables(task: Task<'_>) -> Done {
    task.flows(|_, body| LiveVariables::new(body), |_, live, out| out.locals(live.iter()))
}

fn reaching_definitions(mut task: Task<'_>) -> Done {
    /// A longer vector is harder to read than a set.
    const MOST_BITS: usize = 64;
    let body = task.body;
    let definitions = || body.units().filter(|&unit| body.defined_local(unit).is_some());
    if body.dialect() == Dialect::Textbook && definitions().count() <= MOST_BITS {
        let notation = Notation::new(task.scene, body);
        task.bits = Some(definitions().map(|it| notation.definition(it).to_owned()).collect());
    }
    let new = |_, body| ReachingDefinitions::new(body);
    task.flows(new, |analysis, set, out| out.definitions(analysis.units(set)))
}

fn available_expressions(task: Task<'_>) -> Done {
    task.flows(AvailableExpressions::new, |it, set, out| expressions(it.expressions(), set, out))
}

fn very_busy_expressions(task: Task<'_>) -> Done {
    task.flows(VeryBusyExpressions::new, |it, set, out| expressions(it.expressions(), set, out))
}

fn expressions(all: &Expressions<'_>, set: &ExpressionSet, out: &mut Writer<'_>) {
    all.members(set).for_each(|expression| out.joined([all.value(expression)], ""));
}

fn assigned_locals(task: Task<'_>) -> Done {
    let new = |_, body| DefiniteAssignment::new(body);
    task.flows(new, |_, set, out| match set.members() {
        Some(members) => out.locals(members.iter()),
        None => out.locals(out.body.locals().filter(|&local| set.contains(local))),
    })
}

fn strong_liveness(task: Task<'_>) -> Done {
    task.flows(StrongLiveness::new, |_, live, out| out.locals(live.iter()))
}

fn available_copies(task: Task<'_>) -> Done {
    let new = |_, body| AvailableCopies::new(body);
    task.flows(new, |copies, set, out| {
        for (target, source) in copies.members(set).map(|copy| copies.locals(copy)) {
            out.joined([target.into(), source.into()], " = ");
        }
    })
}

fn constants(task: Task<'_>) -> Done {
    let new = |_, body| Constants::new(body);
    task.flows(new, |_, known, out| {
        known.iter().for_each(|(local, value)| out.joined([local.into(), value.into()], " = "));
    })
}

fn sparse_constants(task: Task<'_>) -> Done {
    let (body, notation) = (task.body, Notation::new(task.scene, task.body));
    let result = SparseConstants::new(body)?.solve_with(task.graph, task.options)?;
    let remark = |unit| {
        if !result.is_executable(unit) {
            return Some("unreachable".to_owned());
        }
        let local = body.defined_local(unit)?;
        let &value = result.value(local).value()?;
        let mut remark = format!("{} = ", body.local_name(local));
        notation.write_value(&mut remark, value);
        Some(remark)
    };
    task.findings(result.statistics(), body.units().filter_map(|it| Some((it, remark(it)?))))
}

fn value_numbering(task: Task<'_>) -> Done {
    let (body, numbering) = (task.body, ValueNumbering::new(task.graph)?);
    let inputs = body.locals().filter(|&local| body.is_input(local));
    let mut firsts: HashMap<_, _> = inputs.map(|local| (numbering.number(local), local)).collect();
    let remarks = body.units().filter_map(|unit| {
        let local = body.defined_local(unit)?;
        let first = *firsts.entry(numbering.number(local)).or_insert(local);
        let [name, other] = [local, first].map(|local| body.local_name(local));
        (first != local).then(|| (unit, format!("{name} == {other}")))
    });
    task.findings(Statistics::default(), remarks)
}

fn nullness(task: Task<'_>) -> Done {
    let new = |_, body| Nullness::new(body);
    task.flows(new, |_, known, out| {
        known.null_locals().iter().for_each(|local| out.about(local, " == null"));
        known.non_null_locals().iter().for_each(|local| out.about(local, " != null"));
    })
}

fn intervals(task: Task<'_>) -> Done {
    task.flows(Intervals::new, |_, ranges, out| {
        ranges.iter().for_each(|(local, range)| out.about(local, format_args!(" in {range}")));
        ranges.lengths().for_each(|(array, it)| out.about(array, format_args!(".length in {it}")));
    })
}

fn array_bounds(task: Task<'_>) -> Done {
    let result = ArrayBounds::new(task.scene, task.body).solve_with(task.graph, task.options)?;
    let mut cursor = result.cursor();
    let remarks = task.body.units().filter_map(|unit| {
        let remark = match result.analysis().check(cursor.flow_before(unit)?, unit)? {
            BoundsCheck::Passes => "within bounds",
            BoundsCheck::Fails => "out of bounds",
            BoundsCheck::Unknown => "not proved",
        };
        Some((unit, remark.to_owned()))
    });
    task.findings(result.statistics(), remarks)
}

fn types(task: Task<'_>) -> Done {
    let scene = task.scene;
    task.flows(RuntimeTypes::new, |_, known, out| {
        for (local, ty) in known.iter() {
            let exactly = if ty.exact().is_some() { "exactly " } else { "" };
            let name = scene.display(ty.exact().unwrap_or(ty.bound()));
            out.about(local, format_args!(": {exactly}{name}"));
        }
    })
}

fn must_alias(task: Task<'_>) -> Done {
    let new = |_, body| MustAlias::new(body);
    task.flows(new, |_, aliases, out| {
        aliases.classes().for_each(|class| out.joined(class.map(Value::Local), " == "));
    })
}

fn dead_code(task: Task<'_>) -> Done {
    let (body, dead) = (task.body, DeadCode::new(task.scene, task.graph)?);
    let never = |edge: &Edge<Unit>| match edge.kind {
        EdgeKind::Taken => "never jumps".to_owned(),
        EdgeKind::FallThrough => "always jumps".to_owned(),
        EdgeKind::Case => format!("never takes its case for unit {}", body.index_of(edge.to)),
        _ => "never takes its default".to_owned(),
    };
    let remark = |remark: &'static str| move |&unit| (unit, remark.to_owned());
    let unreachable = dead.unreachable_units.iter().map(remark("unreachable"));
    let assignments = dead.dead_assignments.iter().map(remark("dead assignment"));
    let edges = dead.infeasible_edges.iter().map(|edge| (edge.from, never(edge)));
    task.findings(Statistics::default(), unreachable.chain(assignments).chain(edges))
}
