//! Our facts against Soot's, on the Jimple that Soot printed.

use std::collections::HashMap;

use anyhow::{Context, Result};
use flowthrough::prelude::*;
use rayon::prelude::*;

use crate::facts::{GraphFacts, MethodFacts, SetSequence, SootGraph};
use crate::harness::{Corpus, json_lines};
use crate::tally::Tally;
use crate::{chains, dominators, front_end, ssa};

pub fn check(corpus: &Corpus<'_>) -> Result<()> {
    let scene = corpus.soots_jimple()?;
    let by_signature = |method: &Method| scene.display(method.signature).to_string();
    let methods: HashMap<_, _> =
        scene.concrete_methods().map(|it| (by_signature(it), it)).collect();
    let check_line = |mut tally: Tally, facts: Result<MethodFacts>| -> Result<Tally> {
        let facts = facts?;
        let signature = facts.signature();
        let method = methods.get(&signature).with_context(|| format!("{signature} is missing"))?;
        Comparison { scene: &scene, body: method.body(&scene)?, facts: &facts }.run(&mut tally)?;
        Ok(tally)
    };
    let tally = json_lines(&corpus.export()?.join("facts.jsonl"))?
        .par_bridge()
        .try_fold(Tally::default, check_line)
        .try_reduce(Tally::default, |left, right| Ok(left.merge(right)))?;
    tally.merge(front_end::check_scene(&scene)).merge(ssa::check(&scene)).finish()
}

/// One method, with what Soot says of it.
pub struct Comparison<'a> {
    pub scene: &'a Scene,
    pub body: &'a Body,
    pub facts: &'a MethodFacts,
}

/// How our sets stand to Soot's at all units, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    Equal,
    EqualWhereReachable,
    Superset,
    Different,
}

impl Comparison<'_> {
    pub fn name(&self) -> String {
        self.facts.signature()
    }

    fn run(&self, tally: &mut Tally) -> Result<()> {
        let Self { body, facts, .. } = *self;
        self.compare(tally, "our brief graph", &UnitGraph::brief(body), &facts.brief)?;
        for (name, facts) in
            [("Soot's brief graph", &facts.brief), ("Soot's exceptional graph", &facts.exceptional)]
        {
            let [live, reaching] = self.compare(tally, name, &SootGraph { body, facts }, facts)?;
            tally.add(format_args!("visits on {name}, live variables: ours"), live);
            tally.add(format_args!("visits on {name}, live variables: Soot's"), facts.live_visits);
            tally.add(format_args!("visits on {name}, reaching definitions: ours"), reaching);
            tally.add(
                format_args!("visits on {name}, reaching definitions: Soot's"),
                facts.reaching_visits,
            );
        }
        dominators::compare(self, tally);
        crate::nullness::compare(self, tally)?;
        chains::compare(self, tally)
    }

    /// Compares both analyses on a graph, and returns their visits.
    fn compare(
        &self,
        tally: &mut Tally,
        graph_name: &str,
        graph: &impl DirectedGraph<Node = Unit>,
        soots: &GraphFacts,
    ) -> Result<[usize; 2]> {
        let body = self.body;
        let numbers: HashMap<_, _> =
            self.facts.locals.iter().map(String::as_str).zip(0..).collect();
        let live = LiveVariables::new(body).solve(graph)?;
        let reaching = ReachingDefinitions::new(body).solve(graph)?;
        let live_agreement = agreement(&live, &soots.live, |local| numbers[body.local_name(local)]);
        let unit_of = |definition| body.index_of(reaching.analysis().unit(definition));
        let reaching_agreement = agreement(&reaching, &soots.reaching, unit_of);
        let skeleton = live.skeleton();
        let is_virtual_exit =
            |it| skeleton.is_exit(it) && !skeleton.is_tail(skeleton.nodes(it).end - 1);
        let has_endless_loop = skeleton.segments().any(is_virtual_exit);
        for (name, agreement, is_backward) in [
            ("live variables", live_agreement, true),
            ("reaching definitions", reaching_agreement, false),
        ] {
            let subject = format!("methods, {name} on {graph_name}");
            let verdict = match agreement {
                Agreement::Equal => "equal",
                Agreement::EqualWhereReachable => {
                    "equal, but Soot also has facts in unreachable code"
                }
                Agreement::Superset if is_backward && has_endless_loop => {
                    "Soot misses what a loop without an exit reads"
                }
                _ => {
                    tally.fail(subject, self.name());
                    continue;
                }
            };
            tally.add(format_args!("{subject}: {verdict}"), 1);
        }
        Ok([live.statistics(), reaching.statistics()].map(|it| it.visits as usize))
    }
}

fn agreement<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    soots: &SetSequence,
    number: impl Fn(<P::Fact as FlowSet>::Item) -> usize,
) -> Agreement
where
    P: Problem<Kind, Fact: FlowSet>,
    G: DirectedGraph<Node = P::Point>,
{
    let (mut cursor, mut sets) = (result.cursor(), soots.sets());
    let mut compare = |ours: Option<&P::Fact>| {
        let Some(theirs) = sets.next() else { return Agreement::Different };
        let Some(ours) = ours else { return Agreement::EqualWhereReachable };
        let mut ours: Vec<_> = ours.iter().map(&number).collect();
        ours.sort_unstable();
        match theirs.iter().all(|member| ours.binary_search(member).is_ok()) {
            true if ours.len() == theirs.len() => Agreement::Equal,
            true => Agreement::Superset,
            false => Agreement::Different,
        }
    };
    let at = |node| compare(cursor.flow_before(node)).max(compare(cursor.flow_after(node)));
    result.graph().nodes().map(at).max().unwrap_or(Agreement::Different)
}
