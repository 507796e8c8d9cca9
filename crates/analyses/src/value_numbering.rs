//! Global value numbering: forward and optimistic, over partitions of the locals of a body in SSA
//! form (Simpson, "Value-driven redundancy elimination", 1996).
//!
//! ```text
//! number(x = y)          = number(y), and so for a checked cast
//! number(x = a op b)     = the constant that it folds to, or lookup(op, number(a), number(b))
//! number(x = Phi(a, b…)) = their number, if all have one, or lookup(join, number(a), number(b)…)
//! number(x = e)          = a new one, for any other e
//! ```
//!
//! Each pass goes over the body in reverse postorder with an empty table, until no number changes.
//! The first ignores the operands that come round a loop, so equal induction variables are found.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::FlowSet;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{BinaryOp, Body, Constant, Immediate, Local, Stmt, Unit, Value};
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use crate::single_assignment::assigned_once;
use crate::{NotInSsaForm, evaluate};

/// A chain of phis can take a pass for each link. After so many, loops are given up on.
const MOST_PASSES: usize = 32;

/// Names a value in a [`ValueNumbering`]. It says nothing of where the value is available.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ValueNumber {
    /// The value of this local, which is the first in reverse postorder to have it.
    Local(Local),
    /// A number, string or `null`.
    Constant(Constant),
}

/// Which locals of a body in SSA form are equal. Two with the same number hold the same value at
/// every unit that both their definitions dominate, apart from the payload of a NaN.
///
/// It sees through copies, checked casts and the order of commutative operands, and folds constants.
/// Each call, allocation and read of a field or array element gives a new value;
/// [`AvailableExpressions`](crate::AvailableExpressions) finds the reads that repeat.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::ir::*, flowthrough_ssa::*};
/// # let scene = Scene::new();
/// let mut body = flowthrough_jimple::parse_body(&scene, "
///     static void f(int) {
///         int step, i, j;
///         step := @parameter0: int;
///         i = 0;
///         j = 0;
///       again:
///         i = i + step;
///         j = step + j;
///         if i == j goto again;
///         return;
///     }")?;
/// let test = body.unit_at(5);
/// into_ssa(&scene, &mut body, Placement::Pruned)?;
/// let numbering = ValueNumbering::new(&UnitGraph::exceptional(&scene, &body))?;
/// let numbers: Vec<_> = body.used_locals(test).map(|local| numbering.number(local)).collect();
/// assert_eq!(numbers[0], numbers[1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "GlobalValueNumberer", alias = "SimpleGlobalValueNumberer", alias = "GVN")]
#[derive(Clone, Debug)]
pub struct ValueNumbering {
    /// By local. `None` if its definition has not been reached.
    numbers: Vec<Option<Immediate>>,
}

impl ValueNumbering {
    /// Numbers the locals of a graph's body, which is in SSA form.
    pub fn new(graph: &UnitGraph<'_>) -> Result<Self, NotInSsaForm> {
        let (body, assigned) = (graph.body(), assigned_once(graph.body())?);
        let inputs =
            || body.locals().map(|it| (!assigned.contains(it)).then_some(it.into())).collect();
        let mut pass = Pass {
            body,
            numbers: inputs(),
            values: HashMap::new(),
            phis: HashMap::new(),
            is_optimistic: true,
        };
        let has_cycle = graph.skeleton().has_cycle();
        if (0..MOST_PASSES).all(|_| pass.run(graph) && has_cycle) {
            (pass.numbers, pass.is_optimistic) = (inputs(), false);
            pass.run(graph);
        }
        Ok(Self { numbers: pass.numbers })
    }

    /// The number of a local. One whose definition is unreachable has its own.
    #[doc(alias = "getGlobalValueNumber")]
    #[inline]
    pub fn number(&self, local: Local) -> ValueNumber {
        match self.numbers[local.index()].unwrap_or(local.into()) {
            Immediate::Local(local) => ValueNumber::Local(local),
            Immediate::Constant(constant) => ValueNumber::Constant(constant),
        }
    }

    /// Whether two locals have the same number.
    #[inline]
    pub fn are_equal(&self, one: Local, other: Local) -> bool {
        self.number(one) == self.number(other)
    }
}

/// The numbers of a phi's operands, each with the unit that it comes from.
type PhiOperands = SmallVec<[(Unit, Option<Immediate>); 2]>;

struct Pass<'b> {
    body: &'b Body,
    numbers: Vec<Option<Immediate>>,
    values: HashMap<Value<'b>, Local>,
    /// Only those of the current join.
    phis: HashMap<PhiOperands, Local>,
    /// Whether an operand that has no number yet may be taken to equal anything.
    is_optimistic: bool,
}

impl<'b> Pass<'b> {
    /// Returns whether a number has changed.
    fn run(&mut self, graph: &UnitGraph<'_>) -> bool {
        let (body, skeleton, mut has_changed) = (self.body, graph.skeleton(), false);
        self.values.clear();
        for &segment in skeleton.reverse_postorder() {
            let mut units = skeleton.nodes(segment).map(|index| body.unit_at(index)).peekable();
            while let Some(first) = units.next() {
                // Phis take effect at once, so none of them sees the new number of another.
                let mut found = SmallVec::<[_; 4]>::from_iter(self.number_unit(first));
                while let Some(phi) = units.next_if(|&it| body.is_phi(it) && body.is_phi(first)) {
                    found.extend(self.number_unit(phi));
                }
                for (local, number) in found {
                    has_changed |= self.numbers[local.index()].replace(number) != Some(number);
                }
                if !self.phis.is_empty() {
                    self.phis = HashMap::new();
                }
            }
        }
        has_changed
    }

    /// The local that a unit defines, with its number.
    #[inline]
    fn number_unit(&mut self, unit: Unit) -> Option<(Local, Immediate)> {
        let local = self.body.defined_local(unit)?;
        let number = match self.body.stmt(unit) {
            _ if self.body.operands(unit).iter().any(|&it| is_opaque(it)) => None,
            Stmt::Assign(_, value) => self.number_value(local, value),
            Stmt::Phi { values, predecessors, .. } => self.number_phi(local, values, predecessors),
            _ => None,
        };
        Some((local, number.unwrap_or(local.into())))
    }

    fn number_value(&mut self, local: Local, value: Value<'_>) -> Option<Immediate> {
        let number = |operand| self.number_operand(operand);
        let value = match value {
            Value::Local(_) | Value::Constant(_) => return number(value.as_immediate()?),
            Value::Cast(ty, operand) if ty.is_reference() => return number(operand),
            Value::Binary(op, left, right) => in_normal_order(op, number(left)?, number(right)?),
            Value::Unary(op, operand) => Value::Unary(op, number(operand)?),
            Value::Cast(ty, operand) => Value::Cast(ty, number(operand)?),
            Value::InstanceOf(operand, ty) => Value::InstanceOf(number(operand)?, ty),
            _ => return None,
        };
        let folded = evaluate(value, |_| None).map(Immediate::from);
        folded.or_else(|| Some((*self.values.entry(value).or_insert(local)).into()))
    }

    fn number_phi(
        &mut self,
        local: Local,
        values: &[Immediate],
        from: &[Unit],
    ) -> Option<Immediate> {
        let numbers = values.iter().map(|&value| self.number_operand(value));
        let mut operands: PhiOperands = from.iter().copied().zip(numbers).collect();
        if !self.is_optimistic && operands.iter().any(|(_, number)| number.is_none()) {
            return None;
        }
        let mut numbers = operands.iter().filter_map(|&(_, number)| number);
        let first = numbers.next()?;
        if numbers.all(|number| number == first) {
            return Some(first);
        }
        operands.sort_unstable();
        Some((*self.phis.entry(operands).or_insert(local)).into())
    }

    #[inline]
    fn number_operand(&self, operand: Immediate) -> Option<Immediate> {
        operand.as_local().map_or(Some(operand), |local| self.numbers[local.index()])
    }
}

/// Whether an operand is a constant that the evaluator does not know, such as a method handle.
#[inline]
fn is_opaque(operand: Immediate) -> bool {
    operand.as_local().is_none() && evaluate(operand.into(), |_| None).is_none()
}

fn in_normal_order(op: BinaryOp, left: Immediate, right: Immediate) -> Value<'static> {
    use BinaryOp::{Add, And, Compare, Mul, Or, Xor};
    match op {
        Add | Mul | And | Or | Xor if right < left => Value::Binary(op, right, left),
        Compare(it) if right < left => Value::Binary(Compare(it.swapped()), right, left),
        _ => Value::Binary(op, left, right),
    }
}
