//! Functions of X86lite as subjects.

use super::Subject;
use crate::cfg::BlockGraph;
use crate::graph::DirectedGraph;
use crate::notation::append;
use crate::view::Listing;
use crate::x86lite::{FunctionGraph, InstructionId};

impl Subject for FunctionGraph<'_> {
    type Node = InstructionId;
    type Graph = Self;

    fn graph(&self) -> &Self {
        self
    }

    fn title(&self) -> String {
        self.program().qualified_name(self.function().label)
    }

    fn line(&self, id: InstructionId) -> Option<u32> {
        self.program().place(id).position.map(|position| position.line)
    }

    fn printer(&self) -> impl Fn(&mut String, InstructionId) {
        let program = self.program();
        |out, id| append(out, program.display(&program[id]))
    }

    fn annotated_listing(
        &self,
        mut annotate: impl FnMut(&mut String, InstructionId),
    ) -> Listing<'_> {
        let write = self.printer();
        list(self, |out, id| {
            write(out, id);
            annotate(out, id);
        })
    }

    fn block_listing(&self) -> Listing<'_> {
        let (blocks, write) = (BlockGraph::without_escapes(self), self.printer());
        let listing = list(self, |out, id| match self.jump_target(id) {
            Some(target) => {
                let mnemonic = self.program()[id].opcode().mnemonic();
                append(out, format_args!("{mnemonic} {}", blocks.block_of(target)));
            }
            None => write(out, id),
        });
        listing.by_block()
    }
}

fn list<'g>(
    graph: &'g FunctionGraph<'_>,
    write: impl FnMut(&mut String, InstructionId),
) -> Listing<'g> {
    let program = graph.program();
    let labels = graph.nodes().map(|id| {
        let names: Vec<_> = program.labels_at(id).map(|label| program.name(label)).collect();
        (!names.is_empty()).then(|| names.join(": "))
    });
    Listing::written(graph, write).title(graph.title()).labels(labels)
}
