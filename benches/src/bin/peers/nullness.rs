//! Our nullness against Soot's, on methods without traps.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use flowthrough::prelude::*;

use crate::answers::Comparison;
use crate::tally::Tally;

pub fn compare(method: &Comparison<'_>, tally: &mut Tally) -> Result<()> {
    let Comparison { scene, body, facts } = *method;
    let Some((null, non_null)) = facts.always_null.as_ref().zip(facts.always_non_null.as_ref())
    else {
        return Ok(());
    };
    let by_name: HashMap<_, _> = body.locals().map(|it| (body.local_name(it), it)).collect();
    let graph = UnitGraph::exceptional(scene, body);
    let nullness = Nullness::new(body).solve(&graph)?;
    let assignment = DefiniteAssignment::new(body).solve(&graph)?;
    let (mut cursor, mut assigned) = (nullness.cursor(), assignment.cursor());
    let (mut counts, mut missed) = (HashMap::<_, usize>::new(), None);
    for ((unit, null), non_null) in body.units().zip(null.sets()).zip(non_null.sets()) {
        let Some((known, assigned)) = cursor.flow_before(unit).zip(assigned.flow_before(unit))
        else {
            *counts.entry("Soot's, where we prove that control never arrives").or_default() +=
                null.len() + non_null.len();
            continue;
        };
        for (soots, ours) in [(null, known.null_locals()), (non_null, known.non_null_locals())] {
            let soots: BTreeSet<_> = soots.iter().map(|&it| by_name[&*facts.locals[it]]).collect();
            for local in soots.iter().copied().chain(ours.iter().filter(|it| !soots.contains(it))) {
                let verdict = match (soots.contains(&local), ours.contains(local)) {
                    (true, true) => "both",
                    (false, _) => "ours alone",
                    _ if !assigned.contains(local) => "Soot's, of a local that may be unassigned",
                    _ => {
                        missed.get_or_insert((body.index_of(unit), body.local_name(local)));
                        continue;
                    }
                };
                *counts.entry(verdict).or_default() += 1;
            }
        }
    }
    counts
        .into_iter()
        .for_each(|(it, count)| tally.add(format_args!("nullness claims: {it}"), count));
    if let Some((unit, local)) = missed {
        let example = format_args!("{local} before unit {unit} of {}", method.name());
        tally.fail("methods in which Soot proves more nullness", example);
    }
    Ok(())
}
