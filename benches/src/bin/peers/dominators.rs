//! Our dominators against Soot's, on Soot's exceptional graph.

use flowthrough::prelude::*;

use crate::answers::Comparison;
use crate::facts::SootGraph;
use crate::tally::Tally;

pub fn compare(method: &Comparison<'_>, tally: &mut Tally) {
    let Comparison { body, facts, .. } = *method;
    let graph = SootGraph { body, facts: &facts.exceptional };
    let mut report = |subject: &str, ours: &dyn Fn(Unit) -> Option<Unit>, soots: &[Option<usize>]| {
        let ours = body.units().map(|unit| ours(unit).map(|it| body.index_of(it)));
        match ours.eq(soots.iter().copied()) {
            true => tally.add(format_args!("methods, {subject}: equal"), 1),
            false => tally.fail(subject, method.name()),
        }
    };
    let dominators = Dominators::new(&graph);
    report("dominators", &|unit| dominators.immediate_dominator(unit), &facts.dominators);
    if crate::answers::has_endless_loop(&graph.skeleton()) {
        return tally.add("methods, post-dominators: Soot has none for a loop without an exit", 1);
    }
    let after = PostDominators::new(&graph, Exceptions::All);
    report("post-dominators", &|unit| after.immediate_post_dominator(unit), &facts.post_dominators);
}
