//! A branched analysis: which locals cannot be zero, and so are safe to divide by?

use flowthrough::jimple::{Printer, parse_body};
use flowthrough::prelude::*;

const ZERO: Immediate = Immediate::Constant(Constant::Int(0));

struct NonZero<'b>(&'b Body);

impl ForwardBranchedFlowAnalysis for NonZero<'_> {
    type Node = Unit;
    type Flow = ToppedSet<BitSet<Local>>;

    fn new_initial_flow(&self) -> Self::Flow {
        ToppedSet::everything()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        ToppedSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    fn flow_through(&self, non_zero: &mut Self::Flow, unit: Unit) {
        match (self.0.defined_local(unit), self.0.stmt(unit)) {
            (Some(local), Stmt::Assign(_, Value::Constant(Constant::Int(..=-1 | 1..)))) => {
                non_zero.insert(local);
            }
            (Some(local), _) => non_zero.remove(local),
            (None, _) => {}
        }
    }

    fn flow_through_edge(&self, non_zero: &mut Self::Flow, edge: Edge<Unit>) -> Feasibility {
        let holds = match (self.0.stmt(edge.from), edge.kind) {
            (Stmt::If(condition, _), EdgeKind::Taken) => condition,
            (Stmt::If(condition, _), EdgeKind::FallThrough) => condition.negated(),
            _ => return Feasibility::Feasible,
        };
        if let Condition { comparison, left: Immediate::Local(local), right: ZERO } = holds {
            match comparison {
                Comparison::Eq if non_zero.contains(local) => return Feasibility::Infeasible,
                Comparison::Ne | Comparison::Lt | Comparison::Gt => non_zero.insert(local),
                _ => {}
            }
        }
        Feasibility::Feasible
    }
}

const METHOD: &str = "
    static int share(int) {
        int n, part;
        n := @parameter0: int;
        if n <= 0 goto unsure;
        if n == 0 goto never;
        part = 100 / n;
        return part;
      never:
        part = 200 / n;
        return part;
      unsure:
        part = 300 / n;
        return part;
    }";

fn report() -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let scene = Scene::new();
    let body = parse_body(&scene, METHOD)?;
    let graph = UnitGraph::exceptional(&scene, &body);
    let result = NonZero(&body).solve(&graph)?;
    let (printer, mut lines) = (Printer::new(&scene, &body), Vec::new());
    for unit in body.units() {
        if let Stmt::Assign(_, Value::Binary(BinaryOp::Div, _, Immediate::Local(divisor))) =
            body.stmt(unit)
        {
            let verdict = match result.flow_before(unit) {
                None => "never runs",
                Some(non_zero) if non_zero.contains(divisor) => "is safe",
                Some(_) => "may throw",
            };
            lines.push(format!("{} {verdict}", printer.stmt(unit)));
        }
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", report()?.join("\n"));
    Ok(())
}

#[test]
fn each_branch_has_its_own_facts() {
    let expected =
        ["part = 100 / n is safe", "part = 200 / n never runs", "part = 300 / n may throw"];
    assert_eq!(report().unwrap(), expected);
}
