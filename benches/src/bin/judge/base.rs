//! The cases print the same on a rewritten `java.base`.

use anyhow::Result;

use crate::cases::{Cases, MEASURE};
use crate::court::Court;
use crate::patch::Patch;
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

pub fn check(court: &Court, modes: &[Mode], names: &[String]) -> Result<Report> {
    let cases = Cases::compile(court, names)?;
    let folder = court.subfolder("java.base")?;
    let mut rows: Vec<_> = modes.iter().map(|mode| Row::new("java.base", mode)).collect();
    for row in &mut rows {
        if let Some(jar) = rewrite(court, row, "jrt:java.base", &[], &folder)? {
            let patch = Patch { module: "java.base", jar: &jar };
            cases.run(court, row, &patch.logging_options()?, &cases.classes);
            patch.prove_use(row);
        }
    }
    Ok(Report { measure: MEASURE, rows })
}
