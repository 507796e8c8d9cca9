//! Checks of how control enters, crosses and leaves a body.

use indexmap::IndexSet;

use super::{Location, Validator};
use crate::ir::{Binding, Dialect, Local, Stmt, Unit};

/// The ways in which control can arrive at a unit other than by falling through.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    by_jump: bool,
    by_exception: bool,
}

impl Validator<'_> {
    pub(super) fn check_control(&mut self) {
        let body = self.body;
        match (body.dialect(), body.last_unit()) {
            (Dialect::Jvm, None) => self.report(Location::Body, "the body has no statements"),
            (Dialect::Jvm, Some(last)) if body.falls_through(last) => {
                self.report_unit(last, "control runs off the end of the body");
            }
            (Dialect::Textbook, _) if !body.traps().is_empty() => {
                self.report(Location::Trap(0), "the textbook dialect has no traps");
            }
            _ => {}
        }
        let mut arrivals = vec![Arrivals::default(); body.unit_id_bound()];
        for &target in body.units().flat_map(|unit| body.jump_targets(unit)) {
            arrivals[target.index()].by_jump = true;
        }
        for trap in body.traps() {
            arrivals[trap.handler.index()].by_exception = true;
        }
        self.check_traps();
        self.check_bindings(&arrivals);
        self.check_phis(&arrivals);
    }

    fn check_traps(&mut self) {
        let body = self.body;
        for (index, trap) in body.traps().iter().enumerate() {
            let range = body.covered_range(trap);
            if range.start > range.end {
                self.report(Location::Trap(index), "the range ends before it begins");
            }
            if self.caught_local(trap.handler).is_none() {
                let message = "the handler does not start with @caughtexception";
                self.report(Location::Trap(index), message);
            }
        }
    }

    /// The local that takes the exception at the start of a handler.
    pub(super) fn caught_local(&self, handler: Unit) -> Option<Local> {
        let body = self.body;
        match body.stmt(body.phis_at(handler).last().map_or(Some(handler), |it| body.next(it))?) {
            Stmt::Identity(local, Binding::CaughtException) => Some(local),
            _ => None,
        }
    }

    fn check_bindings(&mut self, arrivals: &[Arrivals]) {
        let body = self.body;
        let parameters = &self.scene[body.signature().ty].parameters;
        let mut in_prologue = true;
        for unit in body.units() {
            let Stmt::Identity(_, binding) = body.stmt(unit) else {
                in_prologue = false;
                continue;
            };
            in_prologue &= !arrivals[unit.index()].by_jump;
            let problem = match binding {
                Binding::CaughtException => {
                    in_prologue = false;
                    let start = body.join_start(unit);
                    let is_entered = body.previous(start).is_none_or(|it| body.falls_through(it))
                        || arrivals[start.index()].by_jump;
                    if !is_entered {
                        continue;
                    }
                    "@caughtexception can be reached without an exception"
                }
                _ if !in_prologue => {
                    "@this and parameters must be bound first, where no jump leads"
                }
                Binding::Parameter(index, ty) if parameters.get(index as usize) != Some(&ty) => {
                    "the method has no parameter of this number and type"
                }
                _ => continue,
            };
            self.report_unit(unit, problem);
        }
    }

    fn check_phis(&mut self, arrivals: &[Arrivals]) {
        let body = self.body;
        let mut start = None;
        let mut expected = IndexSet::new();
        for unit in body.units() {
            let Arrivals { by_jump, by_exception } = arrivals[unit.index()];
            if start.is_some() && (by_jump || by_exception) {
                self.report_unit(unit, "control enters here, past the phis that stand before it");
            }
            let Stmt::Phi { predecessors, .. } = body.stmt(unit) else {
                start = None;
                continue;
            };
            let start = *start.get_or_insert_with(|| {
                expected = body.normal_predecessors(unit).into_iter().collect();
                unit
            });
            if body.first_unit() == Some(start) {
                self.report_unit(unit, "a phi at the entry has no value to start with");
            }
            self.check_phi_operands(unit, predecessors, &expected, arrivals[start.index()]);
        }
    }

    /// Which covered units throw to a handler is for a throw analysis to say, so a handler's phis
    /// may name any unit.
    fn check_phi_operands(
        &mut self,
        phi: Unit,
        named: &[Unit],
        expected: &IndexSet<Unit>,
        arrivals: Arrivals,
    ) {
        let body = self.body;
        let distinct: IndexSet<_> = named.iter().copied().collect();
        if distinct.len() != named.len() {
            self.report_unit(phi, "the phi names a predecessor twice");
        }
        for &unit in expected.difference(&distinct) {
            let index = body.index_of(unit);
            self.report_unit(phi, format_args!("the phi has no value for unit {index}"));
        }
        for &unit in distinct.difference(expected).filter(|_| !arrivals.by_exception) {
            let index = body.index_of(unit);
            self.report_unit(phi, format_args!("unit {index} does not lead to the phi"));
        }
    }
}
