//! A backward must-analysis, written with gen and kill: which locals are sure to be closed?
//!
//! An exception that leaves the method closes nothing, so the answer differs between the brief
//! graph and the exceptional one.

use flowthrough::jimple::parse_body;
use flowthrough::prelude::*;

struct WillBeClosed<'a> {
    scene: &'a Scene,
    body: &'a Body,
}

impl GenKill for WillBeClosed<'_> {
    type Node = Unit;
    type Fact = Local;
    type Direction = Backward;
    type Paths = Must;

    fn effects(&self, unit: Unit, closed: &mut impl Effects<Local>) {
        if let Some(local) = self.body.defined_local(unit) {
            closed.kill(local);
        }
        if let Some(Invoke { method, receiver: Some(receiver), .. }) = self.body.stmt(unit).invoke()
            && &self.scene[method.name] == "close"
        {
            closed.generate(receiver);
        }
    }
}

const METHOD: &str = "
    static int first(java.io.Reader) {
        java.io.Reader reader;
        int first;
        reader := @parameter0: java.io.Reader;
        first = virtualinvoke reader.<java.io.Reader: int read()>();
        virtualinvoke reader.<java.io.Reader: void close()>();
        return first;
    }";

/// Whether the reader is sure to be closed, without and with exceptions.
fn is_closed() -> Result<[bool; 2], Box<dyn std::error::Error>> {
    let scene = &Scene::new();
    let body = &parse_body(scene, METHOD)?;
    let reader = body.parameter_local(0).ok_or("the method has a parameter")?;
    let on = |graph: UnitGraph<'_>| -> Result<bool, SolveError> {
        let result = WillBeClosed { scene, body }.into_analysis().solve(&graph)?;
        Ok(result.flow_after(body.unit_at(0)).is_some_and(|closed| closed.contains(reader)))
    };
    Ok([on(UnitGraph::brief(body))?, on(UnitGraph::exceptional(scene, body))?])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [normally, always] = is_closed()?;
    println!("closed if nothing throws: {normally}\nclosed in any case: {always}");
    Ok(())
}

#[test]
fn the_reader_leaks_when_read_throws() {
    assert_eq!(is_closed().unwrap(), [true, false]);
}
