//! Real methods to measure on.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use flowthrough::prelude::*;

/// The input of the criterion benchmarks: what `FLOWTHROUGH_BENCH_INPUT` names, such as a jar or
/// `jrt:java.base`, or else the class files that the lifter is tested on.
pub fn input() -> PathBuf {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/jvm/tests/lifting/cases");
    std::env::var_os("FLOWTHROUGH_BENCH_INPUT").unwrap_or_else(|| OsString::from(committed)).into()
}

/// The bodies of all methods of the application classes. There is at least one.
pub fn bodies(scene: &Scene) -> Result<Vec<&Body>> {
    for name in scene.application_class_names() {
        scene.try_class(name).map_err(|error| anyhow::anyhow!("{error}"))?;
    }
    let bodies =
        scene.concrete_methods().map(|it| it.body(scene)).collect::<Result<Vec<_>, _>>()?;
    ensure!(!bodies.is_empty(), "the input has no method with a body");
    Ok(bodies)
}

/// The exceptional graph of each of [`bodies`].
pub fn graphs(scene: &Scene) -> Result<Vec<UnitGraph<'_>>> {
    Ok(bodies(scene)?.into_iter().map(|body| UnitGraph::exceptional(scene, body)).collect())
}
