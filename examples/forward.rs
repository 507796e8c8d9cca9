//! A forward analysis: which locals may hold a value computed from a parameter?

use flowthrough::jimple::{Printer, parse_body};
use flowthrough::prelude::*;

struct FromParameters<'b>(&'b Body);

impl ForwardFlowAnalysis for FromParameters<'_> {
    type Node = Unit;
    type Flow = BitSet<Local>;

    fn new_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }

    fn flow_through(&self, derived: &mut Self::Flow, unit: Unit) {
        let Some(local) = self.0.defined_local(unit) else { return };
        let is_parameter = matches!(self.0.stmt(unit), Stmt::Identity(_, Binding::Parameter(..)));
        if is_parameter || self.0.used_locals(unit).any(|used| derived.contains(used)) {
            derived.insert(local);
        } else {
            derived.remove(local);
        }
    }
}

const METHOD: &str = "
    static int scale(int) {
        int n, factor, result;
        n := @parameter0: int;
        factor = 10;
        result = n * factor;
        n = 0;
        return result;
    }";

fn report() -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let scene = Scene::new();
    let body = parse_body(&scene, METHOD)?;
    let graph = UnitGraph::exceptional(&scene, &body);
    let result = FromParameters(&body).solve(&graph)?;
    let (printer, mut cursor) = (Printer::new(&scene, &body), result.cursor());
    let lines = body.units().filter_map(|unit| {
        let names: Vec<_> = cursor.flow_after(unit)?.iter().map(|it| body.local_name(it)).collect();
        Some(format!("{}  // {}", printer.stmt(unit), names.join(", ")))
    });
    Ok(lines.collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", report()?.join("\n"));
    Ok(())
}

#[test]
fn values_flow_through_arithmetic_until_they_are_overwritten() {
    assert_eq!(report().unwrap()[2..4], ["result = n * factor  // n, result", "n = 0  // result"]);
}
