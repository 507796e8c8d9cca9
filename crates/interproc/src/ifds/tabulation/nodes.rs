//! Facts within one method: across nodes, along edges, and with exceptions.

use flowthrough_core::flow::ExceptionPolicy;
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind};

use super::{Carried, Solver};
use crate::ifds::layout::{Layout, Position, Treatment, end, exit_of};
use crate::ifds::table::{Table, ZERO};
use crate::ifds::{Exit, Facts, IdeProblem, InterproceduralGraph};

type Out<P> = Facts<<P as IdeProblem>::Fact, <P as IdeProblem>::Function>;

impl<'g, P, G> Solver<'_, 'g, P, G>
where
    P: IdeProblem + ?Sized,
    G: InterproceduralGraph<Method = P::Method, Node = P::Node>,
{
    /// Takes a fact from where it comes into a node. Returns its function if it comes out too.
    #[inline(always)]
    pub(super) fn through_node(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        here: &Carried<P::Function>,
    ) -> Option<P::Function> {
        let shape = layout.shape(node);
        let throws = Self::IS_FORWARD && (shape.escapes || shape.has_handlers);
        if throws {
            self.flow(
                here,
                |problem, fact, out| problem.exception_flow(layout.point(node), fact, out),
                |solver, thrown| solver.throw(layout, node, &thrown, shape.escapes),
            );
        }
        if Self::IS_FORWARD && shape.has_preludes {
            self.enter_callees(layout, node, here, Treatment::Prelude, Exit::Return);
        }
        if shape.is_call {
            self.enter_callees(layout, node, here, Treatment::Entered, Exit::Return);
        }
        let effect_is_thrown = throws && self.throws_effects();
        let kept = self.flow_to_others(
            here,
            |problem, fact, out| Self::own_effect(problem, layout, node, fact, out),
            |solver, after| {
                if effect_is_thrown {
                    solver.throw(layout, node, &after, shape.escapes);
                }
                solver.propagate(after, layout.output(node));
            },
        );
        if effect_is_thrown && let Some(function) = kept.clone() {
            self.throw(layout, node, &Carried { function, ..*here }, shape.escapes);
        }
        kept
    }

    #[inline(always)]
    fn throws_effects(&self) -> bool {
        self.problem.exception_policy() == ExceptionPolicy::BeforeAndAfter
    }

    /// What a node does, apart from the callees that are entered.
    #[inline(always)]
    fn own_effect(
        problem: &P,
        layout: &Layout<'g, G>,
        node: usize,
        fact: Option<&P::Fact>,
        out: &mut Out<P>,
    ) {
        let (shape, at) = (layout.shape(node), layout.point(node));
        if !shape.is_call {
            return problem.normal_flow(at, fact, out);
        }
        problem.call_to_return_flow(at, fact, out);
        for call in layout.calls_of(node) {
            if layout.callee(call).treatment == Treatment::Summarised {
                problem.summary_flow(at, Some(layout.call(call)), fact, out);
            }
        }
        if shape.is_unresolved {
            problem.summary_flow(at, None, fact, out);
        }
    }

    /// Takes a fact from where it goes out of a node. Returns its function if it comes into the
    /// node that is next in the direction of the flow.
    #[inline(always)]
    pub(super) fn along_edges(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        here: &Carried<P::Function>,
    ) -> Option<P::Function> {
        let shape = layout.shape(node);
        if !Self::IS_FORWARD && shape.has_preludes {
            self.enter_callees(layout, node, here, Treatment::Prelude, Exit::Return);
        }
        if shape.is_straight {
            let from = if Self::IS_FORWARD { node } else { node - 1 };
            let edge = Edge { from, to: from + 1, index: 0, kind: EdgeKind::FallThrough };
            return self.along_edge(layout, edge, here);
        }
        if Self::IS_FORWARD {
            self.reach_successors(layout, node, here)
        } else {
            self.reach_predecessors(layout, node, here)
        }
    }

    /// Propagates the other facts that an edge gives, and returns the function of the fact itself.
    #[inline(always)]
    fn along_edge(
        &mut self,
        layout: &Layout<'g, G>,
        edge: Edge<usize>,
        here: &Carried<P::Function>,
    ) -> Option<P::Function> {
        let target = if Self::IS_FORWARD { edge.to } else { edge.from };
        self.flow_to_others(here, Self::edge_flow(layout, edge), |solver, other| {
            solver.propagate(other, layout.input(target));
        })
    }

    #[inline(always)]
    fn edge_flow(
        layout: &Layout<'g, G>,
        edge: Edge<usize>,
    ) -> impl FnOnce(&P, Option<&P::Fact>, &mut Out<P>) {
        move |problem, fact, out| {
            problem.edge_flow(layout.method, edge.map(|it| layout.graph.node_at(it)), fact, out);
        }
    }

    fn reach_successors(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        here: &Carried<P::Function>,
    ) -> Option<P::Function> {
        let (skeleton, mut next) = (&*layout.skeleton, None);
        let links = skeleton.outgoing(skeleton.segment_of(node));
        for link in links.iter().take_while(|link| link.kind != EdgeKind::Handler) {
            let edge = skeleton.edge(link);
            match self.along_edge(layout, edge, here) {
                Some(function) if edge.to == node + 1 && next.is_none() => next = Some(function),
                Some(function) => {
                    self.propagate(Carried { function, ..*here }, layout.input(edge.to))
                }
                None => {}
            }
        }
        if skeleton.is_tail(node) {
            self.propagate(here.clone(), end(Exit::Return));
        }
        next
    }

    fn reach_predecessors(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        here: &Carried<P::Function>,
    ) -> Option<P::Function> {
        let (skeleton, mut next) = (&*layout.skeleton, None);
        let segment = skeleton.segment_of(node);
        for link in skeleton.incoming(segment).filter(|link| skeleton.is_reachable(link.from)) {
            let edge = skeleton.edge(link);
            if edge.kind == EdgeKind::Handler {
                self.flow(here, Self::edge_flow(layout, edge), |solver, caught| {
                    solver.back_into_thrower(layout, edge.from, &caught);
                });
                continue;
            }
            match self.along_edge(layout, edge, here) {
                Some(function) if edge.from + 1 == node && next.is_none() => next = Some(function),
                Some(function) => {
                    self.propagate(Carried { function, ..*here }, layout.input(edge.from));
                }
                None => {}
            }
        }
        if skeleton.is_entry(segment) {
            self.propagate(here.clone(), end(Exit::Return));
        }
        next
    }

    /// Going forwards, takes a fact that leaves a node with an exception to where that goes.
    #[inline(always)]
    pub(super) fn throw(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        thrown: &Carried<P::Function>,
        escapes: bool,
    ) {
        if layout.shape(node).has_handlers {
            self.reach_handlers(layout, node, thrown);
        }
        let key = (thrown.context, thrown.fact);
        if escapes && (Table::<P::Fact, P::Function>::HAS_FUNCTIONS || self.last_escaped != key) {
            self.last_escaped = key;
            self.propagate(thrown.clone(), end(Exit::Throw));
        }
    }

    fn reach_handlers(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        thrown: &Carried<P::Function>,
    ) {
        for edge in layout.skeleton.edges_from(node).filter(|it| it.kind == EdgeKind::Handler) {
            self.flow(thrown, Self::edge_flow(layout, edge), |solver, caught| {
                solver.propagate(caught, layout.input(edge.to));
            });
        }
    }

    /// Going backwards, takes a fact from where a node's exception goes.
    fn back_into_thrower(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        caught: &Carried<P::Function>,
    ) {
        let throws_effects = self.throws_effects();
        let flow = |problem: &P, fact: Option<&P::Fact>, out: &mut Facts<_, _>| {
            problem.exception_flow(layout.point(node), fact, out);
            if throws_effects {
                Self::own_effect(problem, layout, node, fact, out);
            }
        };
        self.flow(caught, flow, |solver, before| solver.propagate(before, layout.output(node)));
        self.back_into_throwing_callees(layout, node, caught);
        // A node that never completes still generates facts, as `throw x` reads `x`.
        let is_normal = |edge: Edge<usize>| edge.kind != EdgeKind::Handler;
        if caught.fact == ZERO && !layout.skeleton.edges_from(node).any(is_normal) {
            self.propagate(caught.clone(), layout.input(node));
        }
    }

    fn back_into_throwing_callees(
        &mut self,
        layout: &Layout<'g, G>,
        node: usize,
        caught: &Carried<P::Function>,
    ) {
        self.enter_callees(layout, node, caught, Treatment::Prelude, Exit::Throw);
        self.enter_callees(layout, node, caught, Treatment::Entered, Exit::Throw);
    }

    /// Takes a fact from the start of a method to its nodes, or from its end to its callers.
    pub(super) fn at_boundary(
        &mut self,
        layout: &Layout<'g, G>,
        here: &Carried<P::Function>,
        walk: u32,
        position: Position,
    ) {
        let skeleton = &*layout.skeleton;
        let segments = skeleton.reverse_postorder().iter().copied();
        if position >= end(Exit::Return) {
            self.depart(here.context, walk);
        } else if Self::IS_FORWARD {
            skeleton.heads().for_each(|head| self.propagate(here.clone(), layout.input(head)));
        } else if exit_of(position) == Exit::Return {
            // Only the zero fact takes the virtual edge into a loop that has no exit.
            for segment in segments.filter(|&segment| skeleton.is_exit(segment)) {
                let last = skeleton.nodes(segment).end - 1;
                if here.fact == ZERO || skeleton.is_tail(last) {
                    self.propagate(here.clone(), layout.input(last));
                }
            }
        } else {
            for node in segments.flat_map(|segment| skeleton.nodes(segment)) {
                if layout.shape(node).escapes {
                    self.back_into_thrower(layout, node, here);
                } else if layout.passes_exceptions_on(node) {
                    self.back_into_throwing_callees(layout, node, here);
                }
            }
        }
    }
}
