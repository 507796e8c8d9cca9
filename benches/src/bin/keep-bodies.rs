//! Builds and keeps every body of an input, as a user of the library would, for an outside timer.

use anyhow::{Context, Result};
use rayon::prelude::*;

fn main() -> Result<()> {
    let input = std::env::args_os().nth(1).context("usage: keep-bodies INPUT")?;
    let scene = flowthrough::jvm::open(input)?;
    let names: Vec<_> = scene.application_class_names().collect();
    let methods = names.par_iter().flat_map_iter(|&name| &scene.class(name).methods);
    let bodies = methods.filter(|method| method.has_body()).map(|method| method.body(&scene));
    let units = bodies.map(|body| Ok(body?.unit_count())).sum::<Result<usize>>()?;
    println!("{units} units");
    // Like the JVM, this leaves freeing to the end of the process.
    std::process::exit(0)
}
