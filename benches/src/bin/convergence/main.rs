//! Measures the iteration strategies, for the tables and the plot of docs/convergence.md.

mod measure;
mod plot;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, value_parser};

/// The lines of a page between which the tables stand.
const MARKS: [&str; 2] = ["<!-- measurements -->", "<!-- end of measurements -->"];

/// Compares the iteration strategies on generated graphs and real methods, and prints Markdown.
#[derive(Parser)]
struct Arguments {
    /// Jars, folders of class files, or jrt:MODULE.
    inputs: Vec<PathBuf>,
    /// Generate graphs with each power of ten from 100 to this many nodes.
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u32).range(100..))]
    largest: u32,
    /// Keep the best time of this many rounds.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Write the plot to this SVG file.
    #[arg(long)]
    plot: Option<PathBuf>,
    /// Also put the tables into this page, in place of those that it has.
    #[arg(long)]
    page: Option<PathBuf>,
    /// The hardware, to be named above the tables.
    #[arg(long)]
    machine: Option<String>,
}

fn main() -> Result<()> {
    let Arguments { inputs, largest, rounds, plot, page, machine } = Arguments::parse();
    let mut real = Vec::new();
    for input in &inputs {
        let name = input.file_name().unwrap_or(input.as_os_str()).to_string_lossy();
        real.push(tables::real(&name, &measure::real(input, rounds)?));
    }
    let series = measure::generated(largest as usize, rounds)?;
    let machine = machine.map(|it| format!(" Measured on {it}.")).unwrap_or_default();
    let text = format!(
        "Times are the best of {rounds} rounds on one thread.{machine}\n\n{}{}",
        real.concat(),
        tables::generated(&series)
    );
    print!("{text}");
    if let Some(path) = plot {
        fs::write(&path, plot::svg(&series)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if let Some(path) = page {
        replace_tables(&path, &text)
            .with_context(|| format!("cannot update {}", path.display()))?;
    }
    Ok(())
}

fn replace_tables(path: &Path, tables: &str) -> Result<()> {
    let (page, [start, end]) = (fs::read_to_string(path)?, MARKS);
    let (before, rest) = page.split_once(start).with_context(|| format!("it has no {start}"))?;
    let (_, after) = rest.split_once(end).with_context(|| format!("it has no {end}"))?;
    Ok(fs::write(path, format!("{before}{start}\n\n{tables}\n{end}{after}"))?)
}
