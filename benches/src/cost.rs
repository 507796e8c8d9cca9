//! What a whole process takes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

/// The cost of one run.
pub struct Cost {
    /// From its start to its end.
    pub wall_milliseconds: f64,
    /// User and system time, on all threads.
    pub cpu_milliseconds: f64,
    /// The most resident memory.
    pub peak_mebibytes: f64,
}

/// Runs a program once, and drops what it prints.
pub fn measure(command: &mut Command) -> Result<Cost> {
    measure_into(command, Stdio::null())
}

/// Runs a program once, and gives what it prints too.
pub fn measure_printing(command: &mut Command) -> Result<(Cost, String)> {
    let printed = tempfile::NamedTempFile::new()?;
    let cost = measure_into(command, printed.reopen()?.into())?;
    Ok((cost, std::fs::read_to_string(printed)?))
}

fn measure_into(command: &mut Command, out: Stdio) -> Result<Cost> {
    let start = Instant::now();
    let ended = command.stdout(out).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Cost {
        wall_milliseconds: 1e3 * start.elapsed().as_secs_f64(),
        cpu_milliseconds: 1e3 * (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak_mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// The run with the median wall time, of five.
pub fn typical(command: &mut Command) -> Result<Cost> {
    let mut runs = (0..5).map(|_| measure(command)).collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| a.wall_milliseconds.total_cmp(&b.wall_milliseconds));
    Ok(runs.swap_remove(2))
}
