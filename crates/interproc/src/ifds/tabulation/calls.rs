//! Facts between methods: into callees, and back by their summaries.

use flowthrough_core::DenseId;

use super::{Carried, Solver};
use crate::ifds::layout::{Layout, Treatment, exit_of, start};
use crate::ifds::table::{Cause, Departure, Entrance, NONE, SEEDED, ZERO};
use crate::ifds::{EdgeFunction, Exit, Facts, IdeProblem, InterproceduralGraph};

/// The calls to each method, as far as returns past the seeds have needed them.
#[derive(Default)]
pub(super) struct Callers {
    /// By callee, each caller with the number of its call.
    calls: Vec<Vec<(u32, u32)>>,
    /// By method, whether its calls are among those.
    is_listed: Vec<bool>,
    /// By callee, whether all the calls to it are.
    is_complete: Vec<bool>,
}

impl<'g, P, G> Solver<'_, 'g, P, G>
where
    P: IdeProblem + ?Sized,
    G: InterproceduralGraph<Method = P::Method, Node = P::Node>,
{
    /// Takes a fact into the callees of one treatment; going backwards, by the given exit.
    #[inline]
    pub(super) fn enter_callees(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        here: &Carried<P::Function>,
        treatment: Treatment,
        exit: Exit,
    ) {
        for call in layout.calls_of(node) {
            if layout.callee(call).treatment == treatment {
                let flow = |problem: &P, fact: Option<&P::Fact>, out: &mut Facts<_, _>| {
                    if Self::IS_FORWARD {
                        problem.call_flow(layout.call(call), fact, out);
                    } else {
                        problem.return_flow(layout.call(call), exit, fact, out);
                    }
                };
                self.flow(here, flow, |solver, entering| {
                    solver.enter(layout, call, entering, exit)
                });
            }
        }
    }

    fn enter(&mut self, layout: &Layout<'g, G>, call: u32, at: Carried<P::Function>, exit: Exit) {
        let Carried { context: caller, fact, function, cause: Cause::Flow(from) } = at else {
            unreachable!("a call is entered from a position");
        };
        // One context has the zero fact from both exits, and every call enters it by the first.
        if fact == ZERO && exit == Exit::Throw {
            return;
        }
        let entrance = self.table.entrances.len() as u32;
        let method = layout.callee(call).method;
        let Some(callee) = self.open(method, fact, exit, Cause::Call { entrance }) else { return };
        let context = &mut self.table.contexts[callee as usize];
        let previous = std::mem::replace(&mut context.last_entrance, entrance);
        let mut departure = context.last_departure;
        self.table.entrances.push(Entrance { from, caller, call, callee, function, previous });
        while departure != NONE {
            self.return_to(entrance, departure);
            departure = self.table.departures[departure as usize].previous;
        }
    }

    /// The context of a method for an entering fact, which is started if it is new.
    pub(super) fn open(&mut self, method: u32, fact: u32, exit: Exit, cause: Cause) -> Option<u32> {
        if !self.table.has_reached(method) {
            self.reach(method)?;
        }
        let (context, is_new) = self.table.context(method, fact, exit);
        if is_new {
            let entering = Carried { context, fact, function: P::Function::identity(), cause };
            if !Self::IS_FORWARD && fact == ZERO {
                self.propagate(entering.clone(), start(Exit::Throw));
            }
            self.propagate(entering, start(exit));
        }
        Some(context)
    }

    /// Records a walk at the end of a context as a summary, and returns its fact to the callers.
    pub(super) fn depart(&mut self, context: u32, walk: u32) {
        let departure = self.table.departures.len() as u32;
        let context = &mut self.table.contexts[context as usize];
        let previous = std::mem::replace(&mut context.last_departure, departure);
        let context = *context;
        self.table.departures.push(Departure { walk, previous });
        let mut entrance = context.last_entrance;
        while entrance != NONE {
            self.return_to(entrance, departure);
            entrance = self.table.entrances[entrance as usize].previous;
        }
        if context.has_seeds && self.options.returns_past_seeds {
            self.list_callers(context.method);
            for index in 0..self.callers.calls[context.method as usize].len() {
                let (caller, call) = self.callers.calls[context.method as usize][index];
                self.reach(caller);
                let (context, _) = self.table.context(caller, SEEDED, Exit::Return);
                let cause = Cause::Unbalanced { call, departure };
                self.give_back(context, call, &P::Function::identity(), departure, cause);
            }
        }
    }

    #[inline]
    fn return_to(&mut self, entrance: u32, departure: u32) {
        let Entrance { caller, call, function, .. } =
            self.table.entrances[entrance as usize].clone();
        self.give_back(caller, call, &function, departure, Cause::Return { entrance, departure });
    }

    /// Takes the fact of a departure into a caller, whose function up to the callee is `entering`.
    fn give_back(
        &mut self,
        context: u32,
        call: u32,
        entering: &P::Function,
        departure: u32,
        cause: Cause,
    ) {
        let walk = self.table.departures[departure as usize].walk;
        let (row, position) = self.table.start_of(walk);
        let summary = self.table.function(self.table.walks[walk as usize].row, position);
        let leaving = Carried { context, fact: row.fact, function: entering.then(&summary), cause };
        let layout = self.layouts.of(self.table.contexts[context as usize].method);
        let (node, exit) = (layout.node_of_call(call), exit_of(position));
        let flow = |problem: &P, fact: Option<&P::Fact>, out: &mut Facts<_, _>| {
            if Self::IS_FORWARD {
                problem.return_flow(layout.call(call), exit, fact, out);
            } else {
                problem.call_flow(layout.call(call), fact, out);
            }
        };
        // The zero fact gets to after the call by itself, and never goes past the seeds.
        let returns_zero = exit == Exit::Throw && matches!(cause, Cause::Return { .. });
        self.flow(&leaving, flow, |solver, back| match exit {
            _ if back.fact == ZERO && !returns_zero => {}
            Exit::Throw => solver.throw(layout, node, &back, layout.passes_exceptions_on(node)),
            _ if Self::IS_FORWARD && layout.callee(call).treatment == Treatment::Prelude => {
                solver.propagate(back, layout.input(node));
            }
            _ => solver.propagate(back, layout.output(node)),
        });
    }

    fn list_callers(&mut self, callee: u32) {
        let (program, callers) = (self.layouts.program, &mut self.callers);
        let count = program.method_count();
        callers.calls.resize(count, Vec::new());
        callers.is_listed.resize(count, false);
        callers.is_complete.resize(count, false);
        if std::mem::replace(&mut callers.is_complete[callee as usize], true) {
            return;
        }
        let methods =
            program.callers(G::Method::from_index(callee as usize)).unwrap_or_else(|| {
                callers.is_complete.fill(true);
                (0..count).map(G::Method::from_index).collect()
            });
        for method in methods.into_iter().filter(|&method| program.is_entered(method)) {
            if std::mem::replace(&mut callers.is_listed[method.index()], true) {
                continue;
            }
            let caller = method.index() as u32;
            let Some(layout) = self.layouts.make(caller) else {
                self.method_without_graph.get_or_insert(caller);
                continue;
            };
            for (call, callee) in layout.entered_calls() {
                callers.calls[callee as usize].push((caller, call));
            }
        }
    }
}
