//! Every method is built, is valid, and prints as text that reads back.

use anyhow::Result;
use flowthrough::jimple;
use flowthrough::prelude::*;
use rayon::prelude::*;

use crate::harness::Corpus;
use crate::tally::Tally;

pub fn check(corpus: &Corpus<'_>) -> Result<()> {
    check_scene(&corpus.lifted()?).finish()
}

pub fn check_scene(scene: &Scene) -> Tally {
    let names: Vec<_> = scene.application_class_names().collect();
    let check = |mut tally: Tally, &name| {
        if let Some(class) = tally.expect("classes load", scene.try_class(name)) {
            check_class(scene, class, &mut tally);
        }
        tally
    };
    names.par_iter().fold(Tally::default, check).reduce(Tally::default, Tally::merge)
}

fn check_class(scene: &Scene, class: &Class, tally: &mut Tally) {
    for method in class.methods.iter().filter(|method| method.has_body()) {
        if let Some(body) = tally.expect("bodies are built", method.transient_body(scene)) {
            tally.add("units", body.unit_count());
            tally.expect("bodies validate", body.validate(scene));
        }
    }
    tally.expect("classes print, parse and print the same", round_trip(scene, class));
}

fn round_trip(scene: &Scene, class: &Class) -> Result<()> {
    let text = jimple::print_class(scene, class)?;
    let classes = jimple::parse(scene, &text)?;
    let again =
        classes.iter().map(|it| jimple::print_class(scene, it)).collect::<Result<String, _>>()?;
    anyhow::ensure!(again == text, "{} changes", &scene[class.name]);
    Ok(())
}
