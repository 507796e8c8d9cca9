//! The verifier of SSA form.

use flowthrough_cfg::{Dominators, UnitGraph};
use flowthrough_core::graph::{DirectedGraph, EdgeKind};
use flowthrough_core::ir::{Body, InvalidBody, Local, Location, Scene, Stmt, Unit, Violation};
use foldhash::{HashMap, HashSet};

/// Checks that a body is valid and in SSA form, and reports every fault with its unit.
///
/// Besides what [`Body::validate`] checks: no local is assigned twice, and no input at all; on every
/// path to a use the definition has completed, without throwing; a phi has a value for each unit
/// that may throw to it, and has no constant that could throw. Unreachable code may read any local.
pub fn verify(scene: &Scene, body: &Body) -> Result<(), InvalidBody> {
    body.validate(scene)?;
    check_form(scene, &UnitGraph::exceptional(scene, body))
}

/// The checks that the validator does not make.
pub(super) fn check_form(scene: &Scene, graph: &UnitGraph<'_>) -> Result<(), InvalidBody> {
    let body = graph.body();
    let mut verifier = Verifier {
        graph,
        body,
        dominators: Dominators::new(graph),
        definitions: vec![None; body.local_count()],
        violations: Vec::new(),
    };
    verifier.check_definitions();
    // With two definitions of a local there is no telling which one a use means.
    if verifier.violations.is_empty() {
        verifier.check_uses();
    }
    if verifier.violations.is_empty() {
        return Ok(());
    }
    let method = scene.display(body.signature()).to_string();
    Err(InvalidBody { method, violations: verifier.violations })
}

struct Verifier<'a> {
    graph: &'a UnitGraph<'a>,
    body: &'a Body,
    dominators: Dominators<'a, UnitGraph<'a>>,
    definitions: Vec<Option<Unit>>,
    violations: Vec<Violation>,
}

impl Verifier<'_> {
    fn report(&mut self, unit: Unit, message: String) {
        let location = Location::Unit(self.body.index_of(unit));
        self.violations.push(Violation { location, message });
    }

    fn check_definitions(&mut self) {
        let body = self.body;
        for unit in body.units() {
            let Some(local) = body.defined_local(unit) else { continue };
            let name = body.local_name(local);
            let first = *self.definitions[local.index()].get_or_insert(unit);
            if body.is_input(local) {
                self.report(unit, format!("{name} is an input, and is assigned"));
            } else if first != unit {
                let index = body.index_of(first);
                self.report(unit, format!("{name} is assigned again, after unit {index}"));
            }
        }
    }

    fn check_uses(&mut self) {
        let (body, graph) = (self.body, self.graph);
        // The reachable units that lead to the current join, and whether they do so by throwing.
        let mut ways_in = HashMap::default();
        for unit in body.units().filter(|&unit| graph.is_reachable(unit)) {
            if body.is_phi(unit) {
                if !body.previous(unit).is_some_and(|previous| body.is_phi(previous)) {
                    let edges = graph.edges_to(unit).filter(|edge| graph.is_reachable(edge.from));
                    ways_in = edges.map(|it| (it.from, it.kind == EdgeKind::Handler)).collect();
                }
                self.check_phi(unit, &ways_in);
            } else if let Some(local) = body.used_locals(unit).find(|&it| !self.is_set(it, unit)) {
                let name = body.local_name(local);
                self.report(unit, format!("{name} is read, but not assigned on every path here"));
            }
        }
    }

    fn check_phi(&mut self, phi: Unit, ways_in: &HashMap<Unit, bool>) {
        let (body, graph) = (self.body, self.graph);
        let Stmt::Phi { values, predecessors, .. } = body.stmt(phi) else { return };
        if graph.escapes(phi) || graph.handlers(phi).next().is_some() {
            self.report(phi, "the phi has a constant that may fail to resolve".into());
        }
        let named: HashSet<_> = predecessors.iter().take(values.len()).collect();
        let missing = ways_in.keys().filter(|from| !named.contains(from));
        if let Some(index) = missing.map(|&from| body.index_of(from)).min() {
            self.report(phi, format!("the phi has no value for unit {index}"));
        }
        for (value, &from) in values.iter().zip(predecessors) {
            if let (Some(local), Some(&throws)) = (value.as_local(), ways_in.get(&from))
                && !self.is_set(local, from)
                && (throws || body.defined_local(from) != Some(local))
            {
                let (name, index) = (body.local_name(local), body.index_of(from));
                let message =
                    format!("{name} is not assigned on every path here from unit {index}");
                self.report(phi, message);
            }
        }
    }

    /// Whether a local has its value when `unit` starts.
    fn is_set(&self, local: Local, unit: Unit) -> bool {
        match self.definitions[local.index()] {
            None => self.body.is_input(local),
            Some(it) if self.graph.handlers(it).next().is_some() => {
                self.dominators.completes_before(it, unit)
            }
            Some(it) => self.dominators.strictly_dominates(it, unit),
        }
    }
}
