//! What the linter calls certain happens in every run.

use flowthrough_analyses::lint::{self, Rule};
use flowthrough_core::ir::*;

use crate::program::for_all;

#[test]
fn findings_come_true() {
    for_all(1_000, |program| {
        let (body, runs, mut claims) = (program.body, program.runs(), 0);
        for finding in lint::check(program.scene, &program.graph).unwrap() {
            let mut ways = Vec::new();
            let visits = runs.iter().flat_map(|run| (0..run.len()).map(|start| &run[start..]));
            for steps in visits.filter(|steps| steps[0].unit == finding.unit) {
                claims += 1;
                match (finding.rule, body.stmt(finding.unit)) {
                    (Rule::ConstantCondition, Stmt::If(condition, _)) => {
                        ways.push(steps[0].before.holds(condition));
                    }
                    (Rule::DeadStore, Stmt::Assign(local, _)) if steps[0].after.is_ok() => {
                        for step in &steps[1..] {
                            assert!(
                                body.used_locals(step.unit).all(|it| it != local),
                                "{finding:?}"
                            );
                            if step.after.is_ok() && body.defined_local(step.unit) == Some(local) {
                                break;
                            }
                        }
                    }
                    _ => assert!(steps[0].after.is_err(), "{finding:?}"),
                }
            }
            assert!(ways.iter().all(|&way| way == ways[0]), "{finding:?}");
        }
        claims
    });
}
