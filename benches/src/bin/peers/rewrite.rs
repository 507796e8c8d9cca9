//! Whole processes from a jar to a jar: `flowthrough rewrite` beside Soot's own main class.

use std::process::Command;

use anyhow::{Result, ensure};
use flowthrough_benches::cost::{measure, typical};
use flowthrough_benches::harness::release_build;

use crate::harness::Corpus;
use crate::table;

/// Our passes, each with Soot's options for the same job.
const JOBS: [(&str, &[&str]); 2] =
    [("none", &["-f", "class"]), ("optimize", &["-f", "class", "-O"])];

pub fn compare(corpus: &Corpus<'_>) -> Result<()> {
    let command_line = release_build("flowthrough-cli", "flowthrough")?;
    let folder = tempfile::tempdir()?;
    table::heading("ms or MiB");
    for (passes, options) in JOBS {
        let [theirs, ours] =
            ["soot", "ours"].map(|it| folder.path().join(format!("{it}-{passes}.jar")));
        let mut soot = corpus.soot_main()?;
        let soot = measure(soot.args(options).args(["-output-jar", "-d"]).arg(&theirs))?;
        let mut command = Command::new(&command_line);
        command.arg("rewrite").arg(&corpus.input).arg("--classpath").arg(&corpus.library);
        let cost = typical(command.args(["--passes", passes, "--out"]).arg(&ours))?;
        let sizes = [theirs.metadata()?.len(), ours.metadata()?.len()];
        ensure!(2 * sizes[0] > sizes[1], "Soot wrote only {} bytes", sizes[0]);
        let job = format!("`{passes}` against `{}`: CPU", options.join(" "));
        table::row(&job, soot.cpu_milliseconds, cost.cpu_milliseconds);
        table::row("Wall time", soot.wall_milliseconds, cost.wall_milliseconds);
        table::row("Peak memory", soot.peak_mebibytes, cost.peak_mebibytes);
        table::row("The jar, in KiB", sizes[0] as f64 / 1024.0, sizes[1] as f64 / 1024.0);
    }
    Ok(())
}
