//! The tabulation algorithm, for IFDS and for the first phase of IDE.
//!
//! It is that of Reps, Horwitz and Sagiv, with the exploded graph built on demand and summaries
//! kept by callee (Naeem, Lhoták and Rodriguez, 2010). Work is taken in a fixed order, and nothing
//! iterates over a hash table, so each solve of a problem gives the same tables.

mod calls;
mod nodes;

use flowthrough_core::DenseId;
use flowthrough_core::flow::Direction;

use super::layout::{FIRST_NODE, Layout, Layouts, Position};
use super::table::{Cause, Mark, NONE, ROW_LENGTH, SEEDED, Table, ZERO};
use super::{
    EdgeFunction, Exit, Facts, IdeProblem, IfdsError, IfdsOptions, InterproceduralGraph, Seeds,
};

/// All that a solve leaves behind.
pub(super) struct Solution<'g, G: InterproceduralGraph, Fact, Function> {
    pub layouts: Layouts<'g, G>,
    pub table: Table<Fact, Function>,
}

pub(super) fn solve<'g, P, G>(
    problem: &P,
    graph: &'g G,
    options: &IfdsOptions,
) -> Result<Solution<'g, G, P::Fact, P::Function>, IfdsError>
where
    P: IdeProblem + ?Sized,
    G: InterproceduralGraph<Method = P::Method, Node = P::Node>,
{
    let layouts = Layouts::new(graph, P::DIRECTION);
    let mut solver = Solver {
        problem,
        options,
        layouts: &layouts,
        table: Table::new(graph.method_count()),
        pending: Vec::new(),
        out: Facts::new(),
        generated: Vec::new(),
        current_row: NONE,
        last_escaped: (NONE, NONE),
        callers: calls::Callers::default(),
        method_without_graph: None,
    };
    solver.sow(P::seeds);
    solver.run()?;
    let table = solver.table;
    Ok(Solution { layouts, table })
}

struct Solver<'a, 'g, P: IdeProblem + ?Sized, G: InterproceduralGraph> {
    problem: &'a P,
    options: &'a IfdsOptions,
    layouts: &'a Layouts<'g, G>,
    table: Table<P::Fact, P::Function>,
    /// The walks that are yet to be taken. Taking the latest keeps the work in one method.
    pending: Vec<u32>,
    out: Facts<P::Fact, P::Function>,
    /// A stack, as the facts from one flow may each go through another.
    generated: Vec<(u32, P::Function)>,
    /// The row of the walk under way, which most jumps stay in.
    current_row: u32,
    /// The context and fact that last left with an exception, as they do at most statements.
    last_escaped: (u32, u32),
    callers: calls::Callers,
    method_without_graph: Option<u32>,
}

/// A fact on its way to a position.
#[derive(Clone)]
struct Carried<Function> {
    context: u32,
    fact: u32,
    /// From the start of the context.
    function: Function,
    cause: Cause,
}

impl<'a, 'g, P, G> Solver<'a, 'g, P, G>
where
    P: IdeProblem + ?Sized,
    G: InterproceduralGraph<Method = P::Method, Node = P::Node>,
{
    const IS_FORWARD: bool = matches!(P::DIRECTION, Direction::Forward);

    fn sow(&mut self, ask: impl FnOnce(&P, &mut Seeds<P::Fact, P::Function, P::Method, P::Node>)) {
        let mut seeds = Seeds::new();
        ask(self.problem, &mut seeds);
        let program = self.layouts.program;
        for method in seeds.methods.into_iter().filter(|&method| program.is_entered(method)) {
            if let Some(context) = self.open(method.index() as u32, ZERO, Exit::Return, Cause::Seed)
            {
                self.table.contexts[context as usize].has_seeds = true;
            }
        }
        for (method, stage, fact, function) in seeds.facts {
            let index = method.index() as u32;
            if program.is_entered(method)
                && let Some(layout) = self.reach(index)
                && stage.node().is_none_or(|node| layout.reaches(node))
            {
                let (context, _) = self.table.context(index, SEEDED, Exit::Return);
                let fact = self.table.intern(fact);
                let seed = Carried { context, fact, function, cause: Cause::Seed };
                self.propagate(seed, layout.position_of(stage));
            }
        }
    }

    fn run(&mut self) -> Result<(), IfdsError> {
        let seeds = self.table.fact_count() as u64;
        while let Some(walk) = self.next_walk() {
            self.walk(walk);
            self.check_limits(walk, seeds)?;
        }
        let missing = self.method_without_graph.map(|method| self.layouts.describe(method));
        missing.map_or(Ok(()), |method| Err(IfdsError::NoGraph(method)))
    }

    #[inline]
    fn next_walk(&mut self) -> Option<u32> {
        if self.pending.is_empty() {
            self.sow(P::later_seeds);
        }
        self.pending.pop()
    }

    #[inline]
    fn check_limits(&self, walk: u32, seeds: u64) -> Result<(), IfdsError> {
        let table = &self.table;
        let row = || table.start_of(walk).0;
        let method = || self.layouts.describe(table.contexts[row().context as usize].method);
        let limit = self.options.facts_allowed(table.node_count);
        if table.fact_count() as u64 - seeds > limit {
            let fact = table.describe(table.fact_count() as u32);
            return Err(IfdsError::TooManyFacts { limit, method: method(), fact });
        }
        let limit = self.options.steps_allowed(table.node_count);
        if table.walks.len().max(table.entrances.len()) as u64 > limit {
            let fact = table.describe(row().fact);
            return Err(IfdsError::NotConverged { limit, method: method(), fact });
        }
        if self.options.is_cancelled() { Err(IfdsError::Cancelled) } else { Ok(()) }
    }

    /// The layout of a method that is about to have a context.
    fn reach(&mut self, method: u32) -> Option<&'a Layout<'g, G>> {
        let layout = self.layouts.make(method);
        match layout {
            Some(_) if self.table.has_reached(method) => {}
            Some(layout) => self.table.add_method(method, layout.node_count()),
            None => _ = self.method_without_graph.get_or_insert(method),
        }
        layout
    }

    /// Carries one fact from position to position, for as long as that is news.
    fn walk(&mut self, walk: u32) {
        let (row, mut position) = self.table.start_of(walk);
        let row_id = self.table.walks[walk as usize].row;
        let layout = self.layouts.of(self.table.contexts[row.context as usize].method);
        let mut function = self.table.function(row_id, position);
        self.current_row = row_id;
        loop {
            let cause = Cause::Flow(Mark { walk, position });
            let here = Carried { context: row.context, fact: row.fact, function, cause };
            if position < FIRST_NODE {
                return self.at_boundary(layout, &here, walk, position);
            }
            let node = layout.node_at(position);
            let next = match position & 1 {
                0 => self.through_node(layout, node, &here),
                _ => self.along_edges(layout, node, &here),
            };
            let Some(next) = next else { break };
            if (position + 1) % ROW_LENGTH == 0 {
                self.propagate(Carried { function: next, ..here }, position + 1);
                break;
            }
            let Some(joined) = self.table.update(row_id, position + 1, next) else { break };
            (position, function) = (position + 1, joined);
        }
        self.table.walks[walk as usize].last = (position % ROW_LENGTH) as u8;
    }

    /// Adds a path edge, and a walk from there if it is news.
    #[inline]
    fn propagate(&mut self, carried: Carried<P::Function>, position: Position) {
        let Carried { context, fact, function, cause } = carried;
        let key = (context, fact, position - position % ROW_LENGTH);
        let row = match self.table.rows.get(self.current_row as usize) {
            Some(row) if (row.context, row.fact, row.base) == key => self.current_row,
            _ => self.table.row(context, fact, position),
        };
        if self.table.update(row, position, function).is_some() {
            self.pending.push(self.table.begin_walk(row, position, cause));
        }
    }

    /// Applies a flow function and hands the other facts that it gives to `then`. If the fact
    /// itself is kept, returns its new jump function.
    #[inline(always)]
    fn flow_to_others(
        &mut self,
        from: &Carried<P::Function>,
        flow: impl FnOnce(&P, Option<&P::Fact>, &mut Facts<P::Fact, P::Function>),
        mut then: impl FnMut(&mut Self, Carried<P::Function>),
    ) -> Option<P::Function> {
        flow(self.problem, self.table.fact(from.fact), &mut self.out);
        let (first, last) = match self.out.pushed.is_empty() {
            true => (0, 0),
            false => self.intern_pushed(from.fact),
        };
        let kept = self.out.kept.take();
        if first < last {
            for index in first..last {
                let (fact, function) = &self.generated[index];
                let function = from.function.then(function);
                then(self, Carried { fact: *fact, function, ..*from });
            }
            self.generated.truncate(first);
        }
        match from.fact {
            ZERO => Some(P::Function::identity()),
            _ => kept.map(|function| from.function.then(&function)),
        }
    }

    /// Applies a flow function and hands each fact that it gives to `then`.
    #[inline(always)]
    fn flow(
        &mut self,
        from: &Carried<P::Function>,
        flow: impl FnOnce(&P, Option<&P::Fact>, &mut Facts<P::Fact, P::Function>),
        mut then: impl FnMut(&mut Self, Carried<P::Function>),
    ) {
        if let Some(function) = self.flow_to_others(from, flow, &mut then) {
            then(self, Carried { function, ..*from });
        }
    }

    /// Moves the pushed facts to the top of `generated`, and returns where they lie there.
    fn intern_pushed(&mut self, source: u32) -> (usize, usize) {
        let (first, mut pushed) = (self.generated.len(), std::mem::take(&mut self.out.pushed));
        for (fact, function) in pushed.drain(..) {
            if self.table.fact(source) == Some(&fact) {
                self.out.keep_with(function);
            } else {
                self.generated.push((self.table.intern(fact), function));
            }
        }
        self.out.pushed = pushed;
        (first, self.generated.len())
    }
}
