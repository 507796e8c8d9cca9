//! Def-use chains in SSA form.

use std::marker::PhantomData;

use flowthrough_core::DenseId;

use crate::{Operand, SsaGraph};

/// An operand that reads a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use<Node> {
    /// The node that reads it.
    pub node: Node,
    /// Its position among the node's operands.
    pub operand: u32,
}

/// The one definition and all uses of each variable of a program in SSA form.
///
/// It does not borrow the program, and describes it as it was.
#[doc(alias = "ShimpleLocalDefs", alias = "ShimpleLocalUses")]
#[derive(Clone, Debug)]
pub struct SsaDefUse<Node, Variable> {
    /// By variable and one more: its definition, and where its uses start.
    entries: Vec<(Option<Node>, u32)>,
    uses: Vec<Use<Node>>,
    variable: PhantomData<fn(Variable)>,
}

impl<Node: Copy, Variable: DenseId> SsaDefUse<Node, Variable> {
    /// Finds the chains in linear time. Unreachable code takes part.
    pub fn new(graph: &impl SsaGraph<Node = Node, Variable = Variable>) -> Self {
        let mut entries = vec![(None, 0); graph.variable_count() + 1];
        let mut unsorted = Vec::with_capacity(2 * graph.node_count());
        for node in graph.nodes() {
            if let Some(variable) = graph.defined_variable(node) {
                entries[variable.index()].0 = Some(node);
            }
            for (operand, read) in (0..).zip(graph.operands(node)) {
                if let Operand::Variable(variable) = read {
                    entries[variable.index()].1 += 1;
                    unsorted.push((variable, Use { node, operand }));
                }
            }
        }
        // A counting sort, which moves each variable's end back to its start.
        for index in 1..entries.len() {
            entries[index].1 += entries[index - 1].1;
        }
        let mut uses: Vec<_> = unsorted.iter().map(|&(_, it)| it).collect();
        for &(variable, it) in unsorted.iter().rev() {
            let start = &mut entries[variable.index()].1;
            *start -= 1;
            uses[start.index()] = it;
        }
        Self { entries, uses, variable: PhantomData }
    }

    /// The node that defines a variable. An input has none.
    #[doc(alias = "getDefsOf")]
    #[inline]
    pub fn definition(&self, variable: Variable) -> Option<Node> {
        self.entries[variable.index()].0
    }

    /// The operands that read a variable, in the graph's order.
    #[doc(alias = "getUsesOf")]
    #[inline]
    pub fn uses(&self, variable: Variable) -> &[Use<Node>] {
        let index = variable.index();
        &self.uses[self.entries[index].1.index()..self.entries[index + 1].1.index()]
    }
}
