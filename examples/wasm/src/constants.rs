//! Sparse conditional constant propagation. An `i32` is kept sign-extended.

use std::convert::Infallible;

use flowthrough_core::flow::Feasibility;
use flowthrough_core::flow::lattice::{Flat, Lattice};
use flowthrough_core::graph::{AdjacencyGraph, Edge};
use flowthrough_ssa::{Renaming, SparseAnalysis, SsaNode, Values, Version};
use wasmparser::Operator;

use crate::code::{Action, Function};

pub type Known = Flat<i64>;

pub struct Constants<'a> {
    pub function: &'a Function<'a>,
    pub renaming: &'a Renaming<'a, AdjacencyGraph>,
}

impl SparseAnalysis for Constants<'_> {
    type Node = SsaNode<usize>;
    type Variable = Version;
    type Constant = Infallible;
    type Value = Known;

    fn new_initial_value(&self) -> Known {
        Flat::Bottom
    }

    fn entry_value(&self, _: Version) -> Known {
        Flat::Top
    }

    fn constant_value(&self, constant: Infallible) -> Known {
        match constant {}
    }

    fn merge(&self, into: &mut Known, other: &Known) {
        into.join(other);
    }

    fn evaluate(&self, node: SsaNode<usize>, values: &Values<Version, Known>) -> Known {
        let SsaNode::Definition(node, position) = node else { return Flat::Top };
        let reads = self.renaming.used(node);
        let Action::Compute(operator) = &self.function.instructions[node].action else {
            return values[reads[position]];
        };
        let known = |number: Option<i64>| number.map_or(Flat::Top, Flat::Value);
        match (operator, reads) {
            (Operator::I32Const { value }, _) => Flat::Value((*value).into()),
            (Operator::I64Const { value }, _) => Flat::Value(*value),
            (Operator::Select | Operator::TypedSelect { .. }, &[first, second, test]) => {
                match values[test] {
                    Flat::Bottom => Flat::Bottom,
                    Flat::Value(test) => values[if test == 0 { second } else { first }],
                    Flat::Top => {
                        let mut either = values[first];
                        either.join(&values[second]);
                        either
                    }
                }
            }
            (_, &[operand]) => values[operand].and_then(|it| known(unary(operator, it))),
            (_, &[left, right]) => {
                values[left].zip_with(values[right], |a, b| known(binary(operator, a, b)))
            }
            _ => Flat::Top,
        }
    }

    fn feasibility(&self, edge: Edge<Self::Node>, values: &Values<Version, Known>) -> Feasibility {
        let is_taken = |node: usize| match (
            &self.function.instructions[node].action,
            self.renaming.used(node),
        ) {
            (Action::Jump(labels), &[selector]) => match values[selector] {
                Flat::Value(it) => edge.index == (it as u32 as usize).min(labels.len() - 1),
                other => other == Flat::Top,
            },
            _ => true,
        };
        match edge.from {
            SsaNode::Node(node) if !is_taken(node) => Feasibility::Infeasible,
            _ => Feasibility::Feasible,
        }
    }
}

fn unary(operator: &Operator<'_>, operand: i64) -> Option<i64> {
    use Operator::*;
    Some(match operator {
        I32Eqz | I64Eqz => (operand == 0).into(),
        I32WrapI64 | I64ExtendI32S | I64Extend32S => (operand as i32).into(),
        I64ExtendI32U => (operand as u32).into(),
        I32Extend8S | I64Extend8S => (operand as i8).into(),
        I32Extend16S | I64Extend16S => (operand as i16).into(),
        _ => return None,
    })
}

/// `None` for a division that traps, and for an operator that is not folded.
fn binary(operator: &Operator<'_>, left: i64, right: i64) -> Option<i64> {
    use Operator::*;
    let (a, b) = (left as i32, right as i32);
    Some(match operator {
        I32Add => a.wrapping_add(b).into(),
        I32Sub => a.wrapping_sub(b).into(),
        I32Mul => a.wrapping_mul(b).into(),
        I32DivS => a.checked_div(b)?.into(),
        I32DivU => ((a as u32).checked_div(b as u32)? as i32).into(),
        I32Shl => a.wrapping_shl(b as u32).into(),
        I32ShrS => a.wrapping_shr(b as u32).into(),
        I32ShrU => ((a as u32).wrapping_shr(b as u32) as i32).into(),
        I64Add => left.wrapping_add(right),
        I64Sub => left.wrapping_sub(right),
        I64Mul => left.wrapping_mul(right),
        I64DivS => left.checked_div(right)?,
        I64DivU => (left as u64).checked_div(right as u64)? as i64,
        I64Shl => left.wrapping_shl(b as u32),
        I64ShrS => left.wrapping_shr(b as u32),
        I64ShrU => (left as u64).wrapping_shr(b as u32) as i64,
        // Extending the sign keeps these, the unsigned order included.
        I32And | I64And => left & right,
        I32Or | I64Or => left | right,
        I32Xor | I64Xor => left ^ right,
        I32Eq | I64Eq => (left == right).into(),
        I32Ne | I64Ne => (left != right).into(),
        I32LtS | I64LtS => (left < right).into(),
        I32LeS | I64LeS => (left <= right).into(),
        I32GtS | I64GtS => (left > right).into(),
        I32GeS | I64GeS => (left >= right).into(),
        I32LtU | I64LtU => ((left as u64) < right as u64).into(),
        I32LeU | I64LeU => (left as u64 <= right as u64).into(),
        I32GtU | I64GtU => (left as u64 > right as u64).into(),
        I32GeU | I64GeU => (left as u64 >= right as u64).into(),
        _ => return None,
    })
}
