//! SSA form and constant propagation for WebAssembly, with nothing of Flowthrough's own IR.
//!
//! `cargo run -p flowthrough-example-wasm -- FILE` lists each function of a `.wasm` or `.wat` file.

mod code;
mod constants;

use std::error::Error;

use flowthrough_cfg::LoopForest;
use flowthrough_core::flow::lattice::Flat;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_ssa::{Origin, Placement, Renaming, SparseAnalysis, SsaForm, SsaNode, Version};

use crate::code::{Action, Function};
use crate::constants::Constants;

/// The instructions that can run, in SSA form, with each constant in place of its variable.
fn listing(function: &Function<'_>) -> Result<Vec<String>, Box<dyn Error>> {
    let graph = function.graph();
    let renaming = Renaming::new(&graph, function, Placement::Pruned);
    let form = SsaForm::new(&renaming);
    let constants = Constants { function, renaming: &renaming }.solve(&form)?;
    let loops = LoopForest::new(&graph);

    let is_unknown = |version: &Version| *constants.value(*version) == Flat::Top;
    let name = |version: Version| {
        let variable = match renaming.variable(version) {
            local if local < function.local_count => format!("l{local}"),
            slot => format!("s{}", slot - function.local_count),
        };
        match (constants.value(version), renaming.origin(version)) {
            (Flat::Value(number), _) => number.to_string(),
            (Flat::Bottom, _) => "_".to_owned(),
            (_, Origin::Entry) => variable,
            (_, Origin::Node(node)) => format!("{variable}.{node}"),
            (_, Origin::Phi(node)) => format!("{variable}.phi{node}"),
        }
    };
    let names = |versions: &[Version]| versions.iter().map(|&it| name(it)).collect::<Vec<_>>();

    let mut lines = Vec::new();
    for node in graph.nodes().filter(|&node| constants.is_executable(SsaNode::Node(node))) {
        if loops.innermost(node).is_some_and(|it| it.header() == node) {
            lines.push(format!("{node}: loop"));
        }
        for phi in renaming.phis_at(node).filter(|phi| is_unknown(&phi.version)) {
            let operands: Vec<_> = phi.operands.iter().map(|it| name(it.version)).collect();
            lines.push(format!("{node}: {} = phi({})", name(phi.version), operands.join(", ")));
        }
        let reads = names(renaming.used(node)).join(", ");
        let writes: Vec<_> = renaming.defined(node).collect();
        let text = match &function.instructions[node].action {
            Action::Jump(_) => {
                let edges = form.edges(SsaNode::Node(node)).zip(graph.successors(node));
                let taken = edges.filter(|&(edge, _)| constants.is_edge_executable(edge));
                format!("jump({reads}) to {:?}", taken.map(|(_, to)| to).collect::<Vec<_>>())
            }
            Action::Return => format!("return({reads})"),
            Action::Compute(operator) if writes.is_empty() => format!("{operator:?}({reads})"),
            _ if !writes.iter().any(is_unknown) => continue,
            Action::Compute(it) => format!("{} = {it:?}({reads})", names(&writes).join(", ")),
            Action::Copy => format!("{} = {reads}", names(&writes).join(", ")),
        };
        lines.push(format!("{node}: {text}"));
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a .wasm or .wat file")?;
    for function in code::read(&wat::parse_file(path)?)? {
        println!("function {}\n  {}", function.index, listing(&function)?.join("\n  "));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
