//! Our use-def chains, on our own exceptional graph, against `SimpleLocalDefs` on Soot's.
//!
//! The graphs differ in what throws: Soot lets every unit throw the JVM's errors. So a difference
//! must vanish when our graph is given that view, or else come from an edge that Soot's graph has
//! from an assignment straight to a handler, which it adds where one handler is covered by another.

use anyhow::Result;
use flowthrough::prelude::*;

use crate::answers::Comparison;
use crate::facts::SootGraph;
use crate::tally::Tally;

/// Our view of what throws, and any `Error` at every unit.
struct ErrorsEverywhere<'a>(UnitThrowAnalysis<'a>);

impl ThrowAnalysis for ErrorsEverywhere<'_> {
    fn might_throw(&self, unit: Unit) -> ThrowSet {
        self.0.might_throw(unit) | ThrowSet::instances_of(ClassName::ERROR)
    }
}

pub fn compare(method: &Comparison<'_>, tally: &mut Tally) -> Result<()> {
    let Comparison { scene, body, facts } = *method;
    let graph = UnitGraph::exceptional(scene, body);
    let throws = ErrorsEverywhere(UnitThrowAnalysis::new(scene, body));
    let pedantic_graph = UnitGraph::with_throw_analysis(scene, body, &throws);
    let (chains, pedantic) = (UseDefChains::new(&graph)?, UseDefChains::new(&pedantic_graph)?);
    let soots_graph = SootGraph { body, facts: &facts.exceptional };
    let leads_to_handler =
        |index| soots_graph.successors(body.unit_at(index)).any(|it| body.is_handler(it));
    let mut equal = 0;
    for (unit, uses) in body.units().zip(&facts.local_definitions) {
        for (name, soots) in uses {
            let local = body.used_locals(unit).find(|&local| body.local_name(local) == name);
            let indices = |chains: &UseDefChains<'_>| -> Vec<_> {
                let units = local.map(|local| chains.definitions(local, unit)).unwrap_or_default();
                units.iter().map(|&unit| body.index_of(unit)).collect()
            };
            let (ours, with_errors) = (indices(&chains), indices(&pedantic));
            let within =
                |inner: &[usize], outer: &[usize]| inner.iter().all(|it| outer.contains(it));
            if ours == *soots {
                equal += 1;
            } else if within(&ours, soots) && within(soots, &with_errors) {
                tally.add(match graph.is_reachable(unit) {
                    true => "uses: Soot has more definitions, from units that throw only asynchronously",
                    false => "uses: in a handler that only an asynchronous error reaches",
                }, 1);
            } else if within(&ours, soots)
                && soots.iter().all(|it| with_errors.contains(it) || leads_to_handler(*it))
            {
                tally.add("uses: Soot lets a handler see what the throwing unit assigns", 1);
            } else {
                let place = format!("{} unit {} {name}", method.name(), body.index_of(unit));
                tally.fail("uses", format_args!("{place}: ours {ours:?}, Soot's {soots:?}"));
            }
        }
    }
    tally.add("uses: the same definitions as SimpleLocalDefs", equal);
    Ok(())
}
