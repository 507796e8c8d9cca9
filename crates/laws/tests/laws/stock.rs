//! Stock analyses on a method with a loop, a handler and a loop without an exit.

use flowthrough_analyses::{LiveVariables, ReachingDefinitions};
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::ir::Scene;
use flowthrough_laws::{FixedPoint, check, check_fixed_point};

const METHOD: &str = "
    static int f(int) {
        int n, i, sum;
        java.lang.Throwable error;
        n := @parameter0: int;
        i = 0;
        sum = 0;
      head:
        if i >= n goto done;
      guarded:
        sum = n / i;
      next:
        i = i + 1;
        goto head;
      handler:
        error := @caughtexception;
        if sum > 0 goto next;
      forever:
        sum = sum + i;
        goto forever;
      done:
        return sum;
        catch java.lang.Throwable from guarded to next with handler;
    }";

#[test]
fn live_variables_and_reaching_definitions_pass() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::new();
    let body = flowthrough_jimple::parse_body(&scene, METHOD)?;
    let graph = UnitGraph::exceptional(&scene, &body);
    let (live, reaching) = (LiveVariables::new(&body), ReachingDefinitions::new(&body));
    check(&live, &graph)?;
    check(&reaching, &graph)?;
    assert_eq!(check_fixed_point(&live.solve(&graph)?)?, FixedPoint::Exact);
    assert_eq!(check_fixed_point(&reaching.solve(&graph)?)?, FixedPoint::Exact);
    Ok(())
}
