//! A pass that edits a body by what an analysis says of it, without cloning it.
//!
//! The result borrows the body, so the edits go into a `Patch`, which is applied afterwards.

use flowthrough::jimple::{parse_body, print_body};
use flowthrough::prelude::*;
use flowthrough::transform::passes::UnusedLocals;
use flowthrough::transform::{Pass, PassError, Pipeline};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Removes each assignment whose value is never read and that cannot throw.
struct RemoveDeadAssignments;

impl Pass for RemoveDeadAssignments {
    fn name(&self) -> &str {
        "remove-dead-assignments"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let patch = dead_assignments(scene, body)?;
        let changes = !patch.is_empty();
        patch.apply(body)?;
        Ok(changes)
    }
}

fn dead_assignments(scene: &Scene, body: &Body) -> Result<Patch, SolveError> {
    let graph = UnitGraph::exceptional(scene, body);
    let live = LiveVariables::new(body).solve(&graph)?;
    let throws = UnitThrowAnalysis::new(scene, body);
    let (mut cursor, mut patch) = (live.cursor(), Patch::new(body));
    for unit in body.units().rev() {
        if let Stmt::Assign(local, _) = body.stmt(unit)
            && cursor.flow_after(unit).is_some_and(|live| !live.contains(local))
            && !throws.can_throw(unit)
        {
            patch.remove(unit);
        }
    }
    Ok(patch)
}

const METHOD: &str = "
    static int f(int) {
        int n, square, cube, inverse;
        n := @parameter0: int;
        if n > 0 goto positive;
        inverse = 1 / n;
      positive:
        square = n * n;
        cube = square * n;
        return n;
    }";

fn optimized(scene: &Scene) -> Result<Body> {
    let mut body = parse_body(scene, METHOD)?;
    // Removing one assignment can leave those of its operands dead, so the pass repeats.
    let removal = Pipeline::new().then(RemoveDeadAssignments).repeated(10);
    removal.then(UnusedLocals).validating(true).run(scene, &mut body)?;
    Ok(body)
}

fn main() -> Result<()> {
    let scene = Scene::new();
    print!("{}", print_body(&scene, &optimized(&scene)?));
    Ok(())
}

#[test]
fn the_powers_go_and_the_division_stays() {
    let scene = Scene::new();
    let body = optimized(&scene).unwrap();
    let printer = flowthrough::jimple::Printer::new(&scene, &body);
    let lines: Vec<_> = body.units().skip(1).map(|unit| printer.stmt(unit).to_string()).collect();
    assert_eq!(lines, ["if n > 0 goto label1", "inverse = 1 / n", "return n"]);
    assert_eq!(body.jump_targets(body.unit_at(1)), [body.unit_at(3)]);
}
