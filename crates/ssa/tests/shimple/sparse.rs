//! The sparse solver, against the interpreter and against sweeping until nothing changes.

use std::collections::HashSet;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{Cancellation, Feasibility, Options, SolveError};
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind};
use flowthrough_core::ir::*;
use flowthrough_laws::graphs::seeded;
use flowthrough_ssa::{Placement, SparseAnalysis, Values, into_ssa};
use proptest::prelude::*;

use crate::interpreter::{INPUTS, Run, apply};
use crate::programs::any_program;
use crate::round_trip::propagate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Nothing,
    Exactly(i32),
    Anything,
}

pub struct Constants<'b>(pub &'b Body);

impl Constants<'_> {
    fn operands(&self, unit: Unit, known: impl Fn(Local) -> Known) -> Vec<Known> {
        let value = |operand: &Immediate| match *operand {
            Immediate::Local(local) => known(local),
            Immediate::Constant(constant) => self.constant_value(constant),
        };
        self.0.operands(unit).iter().map(value).collect()
    }

    fn result(&self, unit: Unit, known: impl Fn(Local) -> Known) -> Known {
        match (self.0.stmt(unit), &self.operands(unit, known)[..]) {
            (Stmt::Assign(_, Value::Local(_) | Value::Constant(_)), &[value]) => value,
            (Stmt::Assign(_, Value::Binary(op, ..)), &[Known::Exactly(a), Known::Exactly(b)]) => {
                apply(op, a, b).map_or(Known::Nothing, Known::Exactly)
            }
            _ => Known::Anything,
        }
    }

    fn allows(&self, edge: Edge<Unit>, known: impl Fn(Local) -> Known) -> bool {
        match (self.0.stmt(edge.from), &self.operands(edge.from, known)[..]) {
            (Stmt::If(..), &[Known::Exactly(a), Known::Exactly(b)]) => {
                (a < b) == (edge.kind == EdgeKind::Taken)
            }
            (Stmt::TableSwitch { targets, .. }, &[Known::Exactly(key)]) => {
                edge.index == targets.len().min(key as usize)
            }
            (Stmt::Assign(_, Value::Binary(op, ..)), &[_, Known::Exactly(divisor)]) => {
                apply(op, 1, divisor).is_none() == (edge.kind == EdgeKind::Handler)
            }
            _ => true,
        }
    }

    fn sweep(&self, graph: &UnitGraph<'_>) -> (Vec<Known>, HashSet<Edge<Unit>>) {
        let (body, mut edges) = (self.0, HashSet::<Edge<Unit>>::new());
        let mut values = vec![Known::Nothing; body.local_count()];
        loop {
            let (before, mut join) = ((values.clone(), edges.len()), None);
            for unit in body.units() {
                join = join.or(Some(unit)).filter(|_| body.is_phi(unit));
                let ways_in = graph.edges_to(join.unwrap_or(unit)).filter(|it| edges.contains(it));
                let sources: Vec<_> = ways_in.map(|edge| edge.from).collect();
                if sources.is_empty() && body.first_unit() != Some(unit) {
                    continue;
                }
                let known = |local: Local| values[local.index()];
                edges.extend(graph.edges(unit).filter(|&edge| self.allows(edge, known)));
                let mut value = self.result(unit, known);
                if let Stmt::Phi { predecessors, .. } = body.stmt(unit) {
                    value = Known::Nothing;
                    let operands = self.operands(unit, known).into_iter().zip(predecessors);
                    operands
                        .filter(|it| sources.contains(it.1))
                        .for_each(|it| self.merge(&mut value, &it.0));
                }
                body.defined_local(unit).inspect(|local| values[local.index()] = value);
            }
            if before == (values.clone(), edges.len()) {
                return (values, edges);
            }
        }
    }
}

impl SparseAnalysis for Constants<'_> {
    type Node = Unit;
    type Variable = Local;
    type Constant = Constant;
    type Value = Known;

    fn new_initial_value(&self) -> Known {
        Known::Nothing
    }

    fn entry_value(&self, _: Local) -> Known {
        Known::Anything
    }

    fn constant_value(&self, constant: Constant) -> Known {
        if let Constant::Int(value) = constant { Known::Exactly(value) } else { Known::Anything }
    }

    fn merge(&self, into: &mut Known, other: &Known) {
        if *other != Known::Nothing && into != other {
            *into = if *into == Known::Nothing { *other } else { Known::Anything };
        }
    }

    fn evaluate(&self, unit: Unit, values: &Values<Local, Known>) -> Known {
        self.result(unit, |local| values[local])
    }

    fn feasibility(&self, edge: Edge<Unit>, values: &Values<Local, Known>) -> Feasibility {
        match self.allows(edge, |local| values[local]) {
            true => Feasibility::Feasible,
            false => Feasibility::Infeasible,
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_result_is_the_least_fixed_point_and_true(program in any_program(), chosen in any::<u64>()) {
        let scene = Scene::new();
        let mut body = program.build(&scene);
        into_ssa(&scene, &mut body, Placement::Pruned).unwrap();
        propagate(&scene, &mut body, chosen);
        let graph = UnitGraph::exceptional(&scene, &body);
        let result = Constants(&body).solve(&graph).unwrap();

        let (values, edges) = Constants(&body).sweep(&graph);
        for local in body.units().filter_map(|unit| body.defined_local(unit)) {
            prop_assert_eq!(*result.value(local), values[local.index()]);
        }
        for edge in body.units().flat_map(|unit| graph.edges(unit)) {
            prop_assert_eq!(result.is_edge_executable(edge), edges.contains(&edge));
        }
        for run in INPUTS.iter().map(|inputs| Run::new(&body, inputs, None)) {
            prop_assert!(run.visited.iter().all(|&unit| result.is_executable(unit)));
            for (local, value) in run.assigned {
                prop_assert!([Known::Anything, Known::Exactly(value)].contains(result.value(local)));
            }
        }
    }
}

/// An upper bound on each local of a program that only adds.
struct Bounds<'b> {
    body: &'b Body,
    widens: bool,
}

impl SparseAnalysis for Bounds<'_> {
    type Node = Unit;
    type Variable = Local;
    type Constant = Constant;
    type Value = i64;

    fn new_initial_value(&self) -> i64 {
        i64::MIN
    }

    fn entry_value(&self, _: Local) -> i64 {
        1000
    }

    fn constant_value(&self, constant: Constant) -> i64 {
        if let Constant::Long(value) = constant { value } else { i64::MAX }
    }

    fn merge(&self, into: &mut i64, other: &i64) {
        *into = *other.max(into);
    }

    fn evaluate(&self, unit: Unit, values: &Values<Local, i64>) -> i64 {
        self.body.operands(unit).iter().fold(0, |sum, &operand| match operand {
            Immediate::Local(local) => sum.saturating_add(values[local]),
            Immediate::Constant(constant) => sum.saturating_add(self.constant_value(constant)),
        })
    }

    fn widen(&self, next: &mut i64, _: &i64, _: Unit) {
        *next = if self.widens { i64::MAX } else { *next };
    }
}

#[test]
fn a_growing_value_is_widened_or_reported() {
    let scene = Scene::new();
    let text = "i = 0; j = 0; while (i < n) { i = i + 1; j = 5; } k = j + n; return i;";
    let mut body = flowthrough_tac::parse_body(&scene, text).unwrap();
    into_ssa(&scene, &mut body, Placement::Pruned).unwrap();
    let graph = UnitGraph::exceptional(&scene, &body);

    let result = Bounds { body: &body, widens: true }.solve(&graph).unwrap();
    let bound = |name| *result.value(body.local_named(name).unwrap());
    assert_eq!([bound("i_1"), bound("j_1"), bound("k")], [i64::MAX, 5, 1005]);
    assert_eq!(result.statistics().widenings, 1);

    let endless = Bounds { body: &body, widens: false };
    let error = endless.solve_with(&graph, &Options::new().visit_budget(100)).unwrap_err();
    assert!(
        error.to_string().starts_with("no fixed point within 100 visits: the fact at unit 2"),
        "{error}"
    );

    let token = Cancellation::new();
    token.cancel();
    let error = endless.solve_with(&graph, &Options::new().cancellation(&token)).unwrap_err();
    assert_eq!(error, SolveError::Cancelled);
}
