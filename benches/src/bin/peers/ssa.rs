//! Every method goes into SSA form, verifies, comes out and validates.

use anyhow::{Result, ensure};
use flowthrough::prelude::*;
use flowthrough::ssa::{Placement, into_ssa, out_of_ssa, verify};
use rayon::prelude::*;

use crate::tally::Tally;

pub fn check(scene: &Scene) -> Tally {
    let methods: Vec<_> = scene.concrete_methods().collect();
    let check = |mut tally: Tally, method: &&Method| {
        if let Some(body) = tally.expect("bodies are built", method.transient_body(scene)) {
            if body.validate(scene).is_err() {
                tally.add("bodies are invalid before SSA form", 1);
                return tally;
            }
            for placement in [Placement::Minimal, Placement::Pruned] {
                let result = round_trip(scene, &body, placement, &mut tally);
                tally.expect(&format!("bodies go into {placement:?} SSA form and out"), result);
            }
        }
        tally
    };
    methods.par_iter().fold(Tally::default, check).reduce(Tally::default, Tally::merge)
}

fn round_trip(
    scene: &Scene,
    original: &Body,
    placement: Placement,
    tally: &mut Tally,
) -> Result<()> {
    let mut body = original.clone();
    into_ssa(scene, &mut body, placement)?;
    verify(scene, &body)?;
    let phis = |body: &Body| body.units().filter(|&unit| body.is_phi(unit)).count();
    tally.add(format_args!("phis in {placement:?} SSA form"), phis(&body));
    out_of_ssa(scene, &mut body)?;
    body.validate(scene)?;
    ensure!(phis(&body) == 0, "{} keeps a phi", scene.display(body.signature()));
    let added = body.units().filter(|&unit| !original.contains(unit)).count();
    tally.add(format_args!("units added by way of {placement:?} SSA form"), added);
    Ok(())
}
