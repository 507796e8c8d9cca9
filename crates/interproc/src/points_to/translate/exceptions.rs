//! Where the exceptions of each unit go.

use flowthrough_core::ir::{Binding, ClassName, Stmt, Unit};
use smallvec::SmallVec;

use super::Translator;
use crate::points_to::filters::Filter;
use crate::points_to::template::Variable;

/// How many earlier traps are taken into account for what a later one can catch.
const MAX_SHADOWING: usize = 8;

impl Translator<'_, '_, '_> {
    /// The variable for what leaves the method.
    fn escaping(&mut self) -> Variable {
        if self.template.thrown == Variable::NONE {
            self.template.thrown = self.fresh();
        }
        self.template.thrown
    }

    /// The variable that a handler binds.
    pub(super) fn caught(&mut self, handler: Unit) -> Variable {
        let body = self.body;
        let first =
            std::iter::successors(Some(handler), |&it| body.next(it)).find(|&it| !body.is_phi(it));
        match first.map(|unit| body.stmt(unit)) {
            Some(Stmt::Identity(local, Binding::CaughtException)) => self.local(local),
            _ => Variable::NONE,
        }
    }

    /// The variable for what a unit throws. Units must be asked for in order.
    pub(super) fn thrown(&mut self, unit: Unit) -> Variable {
        let (body, index) = (self.body, self.body.index_of(unit));
        if let Some((variable, _)) = self.cover.filter(|&(_, end)| index < end) {
            return variable;
        }
        let (mut traps, mut end) = (SmallVec::new(), usize::MAX);
        for (number, range) in (0..).zip(body.traps().iter().map(|trap| body.covered_range(trap))) {
            traps.extend(range.contains(&index).then_some(number));
            end =
                [range.start, range.end].into_iter().filter(|&it| it > index).fold(end, usize::min);
        }
        let variable = match self.covers.get(&traps) {
            Some(&variable) => variable,
            None if traps.is_empty() => self.escaping(),
            None => self.dispatch_exceptions(&traps),
        };
        if !traps.is_empty() {
            self.covers.insert(traps, variable);
        }
        self.cover.insert((variable, end)).0
    }

    /// A variable whose objects go to the first of these traps that catches them.
    fn dispatch_exceptions(&mut self, traps: &[u32]) -> Variable {
        let (from, mut earlier) = (self.fresh(), SmallVec::<[Filter; MAX_SHADOWING]>::new());
        for trap in traps.iter().map(|&number| self.body.traps()[number as usize]) {
            let (to, catches_all) =
                (self.caught(trap.handler), trap.exception == ClassName::THROWABLE);
            let filters = &mut self.world.flow.filters;
            let caught =
                if catches_all { Filter::NONE } else { filters.instance_of(trap.exception.into()) };
            let filter = filters.difference(caught, &earlier);
            self.copy(from, to, filter);
            if catches_all {
                return from;
            }
            earlier.extend((earlier.len() < MAX_SHADOWING).then_some(caught));
        }
        let (to, filter) =
            (self.escaping(), self.world.flow.filters.difference(Filter::NONE, &earlier));
        self.copy(from, to, filter);
        from
    }
}
