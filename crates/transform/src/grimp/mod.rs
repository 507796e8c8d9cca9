//! Grimp: a body with its single-use temporaries folded into nested expressions, for reading.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_transform::grimp::Grimp;
//!
//! let scene = Scene::new();
//! let body = flowthrough_jimple::parse_body(&scene, "
//!     static int area(int a, int b) {
//!         $sum = a + b;
//!         $half = $sum / 2;
//!         return $half;
//!     }")?;
//! let last = Grimp::new(&body).statements().last().unwrap().display(&scene).to_string();
//! assert_eq!(last, "return (a + b) / 2");
//! # Ok::<(), flowthrough_jimple::ParseError>(())
//! ```

mod fold;
mod print;

use flowthrough_core::ir::{Body, Immediate, Local, Stmt, Unit};

pub use self::print::{print_class, print_method};

/// A read-only view of a body as a list of [`Tree`]s.
///
/// A temporary is a local without a source name that is assigned once and read once. It is folded
/// into its reader if evaluating the trees from left to right does what the body does: calls, heap
/// accesses and all that can throw keep their order, and nothing moves across a jump, a jump's
/// target or the edge of a trap. No tree is deeper than [`MAX_DEPTH`](Self::MAX_DEPTH).
#[doc(alias = "GrimpBody")]
#[derive(Debug)]
pub struct Grimp<'a> {
    body: &'a Body,
    /// By local: the unit that computes it, if it is folded.
    definitions: Vec<Option<Unit>>,
    /// By unit id.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Whether it is part of another unit's tree.
    is_folded: bool,
    /// For a constructor call, the `new` that it has taken in.
    allocation: Option<Unit>,
}

impl<'a> Grimp<'a> {
    /// The most levels that a tree has, so that code which walks one can recurse.
    pub const MAX_DEPTH: u8 = 32;

    /// Folds a body, in time proportional to its size.
    pub fn new(body: &'a Body) -> Self {
        fold::fold(body)
    }

    /// The body that this is a view of.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    /// The statements that remain, in order. A jump to a folded unit leads to the first of them
    /// that comes after it.
    pub fn statements(&self) -> impl Iterator<Item = Tree<'_>> {
        self.body.units().filter_map(|unit| self.statement(unit))
    }

    /// The statement whose root is this unit, unless the unit is folded into another.
    pub fn statement(&self, unit: Unit) -> Option<Tree<'_>> {
        (!self.nodes[unit.index()].is_folded).then_some(Tree { grimp: self, unit })
    }

    /// The locals that are not folded away.
    pub fn locals(&self) -> impl Iterator<Item = Local> {
        self.body.locals().filter(|local| self.definitions[local.index()].is_none())
    }

    /// What stands in place of an operand of the body.
    pub fn operand(&self, operand: Immediate) -> Operand<'_> {
        let unit = operand.as_local().and_then(|local| self.definitions[local.index()]);
        unit.map_or(Operand::Leaf(operand), |unit| Operand::Tree(Tree { grimp: self, unit }))
    }
}

/// A unit with the units that are folded into it. It evaluates its
/// [`allocation`](Self::allocation), then its [`operands`](Self::operands) in order, and then does
/// what the unit does.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a> {
    grimp: &'a Grimp<'a>,
    unit: Unit,
}

/// An operand of a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    /// A local or a constant.
    Leaf(Immediate),
    /// A nested expression: the right side of its assignment, or the object that it constructs.
    Tree(Tree<'a>),
}

impl<'a> Tree<'a> {
    /// The unit at the root.
    pub fn unit(self) -> Unit {
        self.unit
    }

    /// What that unit does. [`Grimp::operand`] gives the trees for its operands.
    pub fn stmt(self) -> Stmt<'a> {
        self.grimp.body.stmt(self.unit)
    }

    /// If the tree is `new C(...)`, the unit that allocates. The root calls the constructor.
    #[doc(alias = "NewInvokeExpr")]
    pub fn allocation(self) -> Option<Unit> {
        self.grimp.nodes[self.unit.index()].allocation
    }

    /// The local that gets the tree's value in the body.
    pub fn defined_local(self) -> Option<Local> {
        self.grimp.body.defined_local(self.allocation().unwrap_or(self.unit))
    }

    /// The operands from left to right. Those of `new C(...)` are just the arguments.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Operand<'a>> {
        let skipped = usize::from(self.allocation().is_some());
        self.grimp.body.operands(self.unit)[skipped..].iter().map(|&it| self.grimp.operand(it))
    }
}
