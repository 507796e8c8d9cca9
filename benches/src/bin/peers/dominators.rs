//! Our dominators and post-dominators against Soot's, on Soot's exceptional graph.

use flowthrough::prelude::*;

use crate::answers::Comparison;
use crate::facts::SootGraph;
use crate::tally::Tally;

pub fn compare(method: &Comparison<'_>, tally: &mut Tally) {
    let Comparison { body, facts, .. } = *method;
    let graph = SootGraph { body, facts: &facts.exceptional };
    let agrees = |ours: &Dominators<'_, _>, soots: &[Option<usize>]| {
        let parent = |unit| ours.immediate_dominator(unit).map(|it| body.index_of(it));
        ours.preorder().all(|unit| parent(unit) == soots[body.index_of(unit)])
    };
    let post = PostDominators::new(&graph, Exceptions::All);
    let has_virtual_exit = post.exits().any(|unit| !graph.is_tail(unit));
    for (name, is_equal, may_differ) in [
        ("dominators", agrees(&Dominators::new(&graph), &facts.dominators), false),
        ("post-dominators", agrees(post.tree(), &facts.post_dominators), has_virtual_exit),
    ] {
        let subject = format!("methods, {name} on Soot's exceptional graph");
        match (is_equal, may_differ) {
            (true, _) => tally.add(format_args!("{subject}: equal"), 1),
            (_, true) => {
                tally.add(format_args!("{subject}: Soot gives an endless loop no exit"), 1)
            }
            _ => tally.fail(subject, method.name()),
        }
    }
}
