//! What def-use chains and the sparse solver need to know of a program in SSA form.

use flowthrough_core::DenseId;
use flowthrough_core::graph::DirectedGraph;

/// Something that a node reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand<Variable, Constant> {
    /// A variable.
    Variable(Variable),
    /// A constant.
    Constant(Constant),
}

/// The control-flow graph of a program in SSA form. `UnitGraph` is one.
///
/// Phis are nodes. Those of a join have consecutive numbers, edges lead only to the first, and none
/// is a head. Each variable is defined at most once, by a node that dominates its uses.
pub trait SsaGraph: DirectedGraph {
    /// A variable, with an index below [`variable_count`](Self::variable_count).
    type Variable: DenseId;

    /// A constant operand.
    type Constant: Copy;

    /// The number of variables.
    fn variable_count(&self) -> usize;

    /// The variable that a node defines.
    fn defined_variable(&self, node: Self::Node) -> Option<Self::Variable>;

    /// What a node reads.
    fn operands(
        &self,
        node: Self::Node,
    ) -> impl Iterator<Item = Operand<Self::Variable, Self::Constant>>;

    /// For a phi, the node from which each of its operands arrives.
    fn phi_predecessors(&self, node: Self::Node) -> Option<&[Self::Node]>;
}
