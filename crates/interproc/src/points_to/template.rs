//! What a method does with references, whatever its context. The body is not needed after this.

use flowthrough_core::ir::{MethodSignature, Spot, Type, Unit};
use smallvec::SmallVec;

use super::filters::Filter;
use super::flow::NodeId;
use super::heap::{AllocationId, Origin};
use crate::model::{Host, Link};

/// A node that each context of the method has one of, or a node that all share, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variable(u32);

const SHARED: u32 = 1 << 31;

impl Variable {
    /// A number, `null`, or a value that is dropped.
    pub(super) const NONE: Self = Self(u32::MAX);

    pub(super) fn own(index: u32) -> Self {
        Self(index)
    }

    pub(super) fn shared(node: NodeId) -> Self {
        Self(node | SHARED)
    }

    /// Its node, in the context whose nodes start at `base`.
    #[inline]
    pub(super) fn node(self, base: NodeId) -> Option<NodeId> {
        match self.0 {
            u32::MAX => None,
            SHARED.. => Some(self.0 - SHARED),
            index => Some(base + index),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Constraint {
    Allocate {
        to: Variable,
        allocation: AllocationId,
    },
    Copy {
        from: Variable,
        to: Variable,
        filter: Filter,
    },
    Load {
        base: Variable,
        field: u32,
        to: Variable,
        filter: Filter,
    },
    Store {
        base: Variable,
        field: u32,
        from: Variable,
    },
    /// The number of an [`Invocation`].
    Invoke(u32),
}

/// A site that runs methods.
pub(super) struct Invocation<'s> {
    pub(super) host: Host,
    pub(super) spot: Spot,
    pub(super) unit: Unit,
    /// The method that it names, if a summary may stand for that.
    pub(super) named: Option<MethodSignature>,
    pub(super) link: Link<'s>,
    /// The receiver, if there is one, and the arguments.
    pub(super) operands: SmallVec<[Variable; 4]>,
    pub(super) has_receiver: bool,
    pub(super) result: Variable,
    pub(super) thrown: Variable,
    pub(super) result_type: Type,
    /// The origin of what unknown code returns here, if that gets an object.
    pub(super) unknown: Option<Origin>,
}

pub(super) struct Template {
    /// The number of its own variables.
    pub(super) size: u32,
    /// By local.
    pub(super) locals: Box<[Variable]>,
    /// `this`, if there is one, and the parameters.
    pub(super) inputs: SmallVec<[Variable; 4]>,
    pub(super) result: Variable,
    pub(super) thrown: Variable,
    pub(super) constraints: Box<[Constraint]>,
    /// Whether the method may run unknown code with its operands.
    pub(super) is_incomplete: bool,
    /// Whether it is analysed for each call on its own.
    pub(super) is_conduit: bool,
    /// Whether it is a summary that takes nothing but text and numbers.
    pub(super) is_textual: bool,
    pub(super) is_summary: bool,
    /// If libraries are summarized, the receivers of calls and the bases of fields and elements.
    pub(super) dereferenced: Vec<(Variable, Type)>,
}

impl Template {
    /// That of a method that does nothing.
    pub(super) fn empty() -> Self {
        Self {
            size: 0,
            locals: Box::default(),
            inputs: SmallVec::new(),
            result: Variable::NONE,
            thrown: Variable::NONE,
            constraints: Box::default(),
            is_incomplete: false,
            is_conduit: false,
            is_textual: false,
            is_summary: false,
            dereferenced: Vec::new(),
        }
    }
}
