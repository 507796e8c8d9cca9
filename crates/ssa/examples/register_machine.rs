//! SSA form for an IR that Flowthrough knows nothing of. It needs none of the default features.
//!
//! Run it with `cargo run -p flowthrough-ssa --no-default-features --example register_machine`.

use flowthrough_core::graph::DirectedGraph;
use flowthrough_ssa::{Origin, Placement, Renaming, Variables, Version};

const REGISTERS: [&str; 3] = ["a", "b", "q"];

struct Instruction {
    mnemonic: &'static str,
    writes: &'static [usize],
    reads: &'static [usize],
    next: &'static [usize],
}

struct Program(&'static [Instruction]);

/// Euclid's algorithm on `a` and `b`. `divmod` writes two registers.
const EUCLID: Program = Program(&[
    Instruction { mnemonic: "jz 4", writes: &[], reads: &[1], next: &[1, 4] },
    Instruction { mnemonic: "divmod", writes: &[2, 0], reads: &[0, 1], next: &[2] },
    Instruction { mnemonic: "swap", writes: &[0, 1], reads: &[0, 1], next: &[3] },
    Instruction { mnemonic: "jmp 0", writes: &[], reads: &[], next: &[0] },
    Instruction { mnemonic: "ret", writes: &[], reads: &[0], next: &[] },
]);

impl DirectedGraph for Program {
    type Node = usize;

    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn index_of(&self, node: usize) -> usize {
        node
    }

    fn node_at(&self, index: usize) -> usize {
        index
    }

    fn heads(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0)
    }

    fn successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0[node].next.iter().copied()
    }
}

impl Variables for Program {
    type Node = usize;

    fn variable_count(&self) -> usize {
        REGISTERS.len()
    }

    fn uses(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0[node].reads.iter().copied()
    }

    fn definitions(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0[node].writes.iter().copied()
    }
}

/// Names each version after its register and where it is defined.
fn names(renaming: &Renaming<'_, Program>, versions: impl IntoIterator<Item = Version>) -> String {
    let name = |version| {
        let register = REGISTERS[renaming.variable(version)];
        match renaming.origin(version) {
            Origin::Entry => format!("{register}.in"),
            Origin::Node(node) => format!("{register}.{node}"),
            Origin::Phi(node) => format!("{register}.phi{node}"),
        }
    };
    versions.into_iter().map(name).collect::<Vec<_>>().join(", ")
}

fn listing(program: &Program) -> Vec<String> {
    let renaming = Renaming::new(program, program, Placement::Pruned);
    let mut lines = Vec::new();
    for (node, instruction) in program.0.iter().enumerate() {
        for phi in renaming.phis_at(node) {
            let operands = names(&renaming, phi.operands.iter().map(|operand| operand.version));
            lines
                .push(format!("{node}: phi ({operands}) -> ({})", names(&renaming, [phi.version])));
        }
        let reads = names(&renaming, renaming.used(node).iter().copied());
        let writes = names(&renaming, renaming.defined(node));
        lines.push(format!("{node}: {} ({reads}) -> ({writes})", instruction.mnemonic));
    }
    lines
}

fn main() {
    println!("{}", listing(&EUCLID).join("\n"));
}

#[test]
fn the_loop_needs_phis_for_the_live_registers() {
    let expected = [
        "0: phi (a.in, a.2) -> (a.phi0)",
        "0: phi (b.in, b.2) -> (b.phi0)",
        "0: jz 4 (b.phi0) -> ()",
        "1: divmod (a.phi0, b.phi0) -> (q.1, a.1)",
        "2: swap (a.1, b.phi0) -> (a.2, b.2)",
        "3: jmp 0 () -> ()",
        "4: ret (a.phi0) -> ()",
    ];
    assert_eq!(listing(&EUCLID), expected);
}
