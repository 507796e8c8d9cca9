//! The side-by-side table, in Markdown.

pub fn heading(unit: &str) {
    println!("| Job | Soot, {unit} | Flowthrough, {unit} | Ratio |\n|---|--:|--:|--:|");
}

pub fn row(job: &str, soot: f64, ours: f64) {
    println!("| {job} | {soot:.0} | {ours:.1} | {:.1} |", soot / ours);
}
