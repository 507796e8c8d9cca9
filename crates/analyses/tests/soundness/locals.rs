//! Definite assignment, available copies and must-alias.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;

use crate::program::{Program, for_all, parse};

#[test]
fn a_definitely_assigned_local_has_a_value() {
    for_all(100_000, |program| {
        let result = DefiniteAssignment::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |assigned, state, unit| {
            assert!(program.body.used_locals(unit).all(|it| assigned.contains(it)), "{unit:?}");
            let assigned = assigned.members().unwrap().iter();
            assigned
                .inspect(|it| assert!(state.locals[it.index()].is_some(), "{it:?} at {unit:?}"))
                .count()
        })
    });
}

#[test]
fn the_locals_of_an_available_copy_are_equal() {
    for_all(50_000, |program| {
        let result = AvailableCopies::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |available, state, unit| {
            let copies = available.members().unwrap();
            for (target, source) in copies.iter().map(|it| result.analysis().locals(it)) {
                assert_eq!(state.get(target), state.get(source), "{target:?} at {unit:?}");
                assert_eq!(result.analysis().source_of(target, available), Some(source));
            }
            copies.len()
        })
    });
}

#[test]
fn aliases_hold_one_reference() {
    for_all(50_000, |program| {
        let result = MustAlias::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |aliases, state, unit| {
            for class in aliases.classes().map(Vec::from_iter) {
                assert!(
                    class.iter().all(|&it| state.get(it) == state.get(class[0])),
                    "{class:?} at {unit:?}"
                );
                assert!(class.iter().all(|&it| aliases.are_aliases(it, class[0])));
            }
            aliases.classes().count()
        })
    });
}

/// Must-alias as the set of all pairs, for bodies without phis.
struct Pairs<'b>(&'b Body);

impl ForwardFlowAnalysis for Pairs<'_> {
    type Node = Unit;
    type Flow = Vec<Vec<bool>>;

    fn new_initial_flow(&self) -> Self::Flow {
        vec![vec![true; self.0.local_count()]; self.0.local_count()]
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        self.0.locals().map(|one| self.0.locals().map(|other| one == other).collect()).collect()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.iter_mut()
            .flatten()
            .zip(other.iter().flatten())
            .for_each(|(ours, theirs)| *ours &= theirs);
    }

    fn flow_through(&self, pairs: &mut Self::Flow, unit: Unit) {
        let Some(local) = self.0.defined_local(unit) else { return };
        let mut row = match self.0.stmt(unit) {
            Stmt::Assign(_, Value::Local(it) | Value::Cast(_, Immediate::Local(it)))
                if self.0.local_type(it).is_reference() =>
            {
                pairs[it.index()].clone()
            }
            _ => vec![false; pairs.len()],
        };
        row[local.index()] = true;
        pairs.iter_mut().zip(&row).for_each(|(other, &is_same)| other[local.index()] = is_same);
        pairs[local.index()] = row;
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

#[test]
fn aliases_are_all_that_a_set_of_pairs_finds() {
    for_all(5_000, |Program { body, graph, .. }| {
        if body.units().any(|unit| body.is_phi(unit)) {
            return 0;
        }
        let (result, naive) =
            (MustAlias::new(body).solve(graph).unwrap(), Pairs(body).solve(graph).unwrap());
        let (mut cursor, mut naive) = (result.cursor(), naive.cursor());
        for unit in body.units().filter(|&unit| graph.is_reachable(unit)) {
            let (aliases, pairs) =
                (cursor.flow_after(unit).unwrap(), naive.flow_after(unit).unwrap());
            for one in body.locals() {
                let class = body.locals().filter(|other| pairs[one.index()][other.index()]);
                assert!(aliases.class_of(one).eq(class), "{one:?} at {unit:?}");
            }
        }
        body.unit_count()
    });
}

#[test]
fn phis_that_swap_read_before_they_write() {
    let body = parse(
        "static void f(Cell, Cell) {
            Cell p, q, a, b, c; int i, j;
            p := @parameter0: Cell;
        (0) q := @parameter1: Cell;
          again:
            a = Phi(p #0, b #1); b = Phi(q #0, a #1); c = Phi(p #0, b #1);
            i = Phi(1 #0, j #1); j = Phi(1 #0, i #1);
        (1) if a != null goto again;
            return;
        }",
    );
    let Program { graph, scene, .. } = &Program::new(&body);
    let local = |name| body.local_named(name).unwrap();
    let aliases = MustAlias::new(&body).solve(graph).unwrap().flow_at_exit().unwrap();
    assert_eq!(aliases.classes().map(Vec::from_iter).collect::<Vec<_>>(), [["a", "c"].map(local)]);
    let known = Constants::new(&body).solve(graph).unwrap().flow_at_exit().unwrap();
    assert_eq!(["i", "j"].map(|it| known.get(local(it))), [Some(Constant::Int(1)); 2]);
    let dead = DeadCode::new(scene, graph).unwrap().dead_assignments;
    assert_eq!(dead, [4, 5, 6].map(|index| body.unit_at(index)));
}
