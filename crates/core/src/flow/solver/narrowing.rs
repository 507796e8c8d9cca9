//! Winning back precision after widening.
//!
//! Each pass computes every input afresh from what its predecessors last sent. The inputs start as
//! a post-fixed point and only descend, so the passes can stop anywhere and be sound.

use super::Solver;
use super::inputs::{Arrival, Inputs};
use super::visit::Visitor;
use crate::flow::{Observer, Phase, Problem, SolveError};
use crate::graph::{DirectedGraph, Segment};

impl<'a, P, G, Kind> Solver<'a, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    #[cold]
    pub(super) fn narrow<O: Observer<P::Point, P::Fact>>(
        &mut self,
        visitor: &mut Visitor<'a, P, G, Kind, O>,
    ) -> Result<(), SolveError> {
        let skeleton = self.transfer.skeleton;
        let mut order = skeleton.reverse_postorder().to_vec();
        if !Self::IS_FORWARD {
            order.reverse();
        }
        let sends_back = |&segment: &Segment| match Self::IS_FORWARD {
            true => skeleton.outgoing(segment).iter().any(|link| link.is_retreating),
            false => skeleton.is_loop_header(segment),
        };
        // A pass needs what the retreating links carried in the pass before it, so pass 0 does no
        // more than collect that.
        let mut gathered = Inputs::seeded(self.transfer);
        for pass in 0..=self.options.narrowing_passes {
            let mut for_next_pass = Inputs::seeded(self.transfer);
            let changes = self.statistics.changes;
            self.statistics.passes += 1;
            for &segment in order.iter().filter(|segment| pass > 0 || sends_back(segment)) {
                if pass > 0 {
                    self.descend(segment, &mut gathered);
                }
                if self.carry_through(visitor, segment, Phase::Narrowing)? {
                    visitor.send(segment, |arrival, fact| match arrival.is_retreating {
                        true => self.gather(&mut for_next_pass, arrival, fact),
                        false => self.gather(&mut gathered, arrival, fact),
                    });
                }
            }
            if pass > 0 && self.statistics.changes == changes {
                break;
            }
            gathered = for_next_pass;
        }
        Ok(())
    }

    fn gather(&mut self, gathered: &mut Inputs<P::Fact>, arrival: Arrival, fact: &mut P::Fact) {
        let problem = self.transfer.problem;
        match &mut gathered.get_mut(arrival).fact {
            Some(stored) => {
                self.statistics.merges += u64::from(stored != fact);
                problem.join(stored, fact);
            }
            empty => *empty = Some(std::mem::replace(fact, problem.identity())),
        }
    }

    /// Replaces a segment's inputs with what has been gathered for them.
    fn descend(&mut self, segment: Segment, gathered: &mut Inputs<P::Fact>) {
        let node = self.transfer.graph.node_at(self.input_node(segment));
        for (input, fresh) in self.inputs.of(segment).zip(gathered.of(segment)) {
            if let (Some(next), Some(previous)) = (&mut fresh.fact, &input.fact)
                && self.options.widens_after(input.growths)
            {
                self.transfer.problem.interpolate(next, previous, node);
            }
            // Of two equal facts the old one stays, as it shares storage with those that follow.
            let fresh = fresh.fact.take();
            if fresh != input.fact {
                self.statistics.changes += 1;
                input.fact = fresh;
            }
        }
    }
}
