//! Linear constant propagation across calls (Sagiv, Reps and Horwitz, 1996).
//!
//! Forward IDE. A fact is an integer variable, its value a [`Flat`] number, and each assignment
//! `y = a·x + b` an edge from `x` to `y`. Constants, and whatever is not linear in one variable,
//! come from the zero fact.

mod function;
mod lifetimes;

use std::sync::OnceLock;

use flowthrough_analyses::evaluate;
use flowthrough_core::flow::ExceptionPolicy;
use flowthrough_core::flow::lattice::{Flat, Width};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{
    BinaryOp, Body, Constant, Dialect, Immediate, Local, Stmt, Type, UnaryOp, Unit, Value,
};

pub use self::function::LinearFunction;
use self::lifetimes::Lifetimes;
use crate::MethodId;
use crate::ifds::{
    Call, EdgeFunction, Exit, Facts, IdeProblem, InterproceduralGraph, JimpleGraph, Point, Seeds,
    Stage, Variable,
};

/// The integer locals, parameters and results that have one value on every realisable path.
///
/// A local has its value wherever it is live; after its last mention it is dropped, and reads as
/// [`Flat::Bottom`]. Fields, elements, the parameters of roots and the results of calls that are
/// not entered are [`Flat::Top`].
#[derive(Debug)]
pub struct LinearConstants<'a, 'c> {
    graph: &'a JimpleGraph<'c>,
    lifetimes: Vec<OnceLock<Lifetimes>>,
}

type Out = Facts<Variable, LinearFunction>;

/// A function of a variable or, with none, of the zero fact.
type Term = (Option<Variable>, LinearFunction);

const UNKNOWN: Term = (None, LinearFunction::UNKNOWN);

impl<'a, 'c> LinearConstants<'a, 'c> {
    /// The problem for a program, which starts at the graph's [roots](JimpleGraph::roots).
    pub fn new(graph: &'a JimpleGraph<'c>) -> Self {
        Self { graph, lifetimes: (0..graph.method_count()).map(|_| OnceLock::new()).collect() }
    }

    fn parameter_types(&self, method: MethodId) -> &[Type] {
        &self.graph.scene()[self.graph.call_graph().method(method).signature.ty].parameters
    }

    /// The locals of textbook code that have a value without being assigned.
    fn inputs(&self, method: MethodId) -> impl Iterator<Item = Variable> {
        let body = self.graph.body(method);
        body.locals().filter(|&local| body.is_input(local)).map(Variable::Local)
    }

    /// Textbook code returns 0 unless it says otherwise. The next unit, if any, kills the result.
    fn return_zero(&self, at: Point, fact: Option<&Variable>, out: &mut Out) {
        let body = self.graph.body(at.method);
        if body.dialect() == Dialect::Textbook && !matches!(body.stmt(at.node), Stmt::Return(_)) {
            give(Variable::Result, constant(Constant::Long(0)), fact, out);
        }
    }
}

impl IdeProblem for LinearConstants<'_, '_> {
    type Method = MethodId;
    type Node = Unit;
    type Fact = Variable;
    type Value = Flat<i64>;
    type Function = LinearFunction;

    fn zero_value(&self) -> Flat<i64> {
        Flat::Top
    }

    fn seeds(&self, seeds: &mut Seeds<Variable, LinearFunction>) {
        for root in self.graph.roots() {
            seeds.methods([root]);
            let types = (0..).zip(self.parameter_types(root));
            let parameters =
                types.filter(|it| is_tracked(*it.1)).map(|it| Variable::Parameter(it.0));
            parameters.chain(self.inputs(root)).for_each(|it| seeds.at(root, Stage::Entry, it));
        }
    }

    fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Out) {
        self.call_to_return_flow(at, fact, out);
        let body = self.graph.body(at.method);
        match body.stmt(at.node) {
            Stmt::Return(value) if is_tracked(self.graph.scene()[body.signature().ty].result) => {
                give(Variable::Result, operand(body, value), fact, out);
            }
            _ if !body.defined_local(at.node).is_some_and(|it| is_tracked(body.local_type(it))) => {
            }
            Stmt::Assign(local, value) => give(local.into(), term(body, local, value), fact, out),
            Stmt::Identity(local, binding) => {
                give(local.into(), (Some(binding.into()), LinearFunction::identity()), fact, out);
            }
            Stmt::Phi { local, values, .. } => {
                values.iter().for_each(|&it| give(local.into(), operand(body, it), fact, out));
            }
            _ => {}
        }
    }

    fn call_to_return_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Out) {
        match fact {
            Some(&variable) if self.graph.preserves(at, variable) => out.keep(),
            Some(_) => {}
            None => self.return_zero(at, fact, out),
        }
    }

    fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Out) {
        let (body, types) = (self.graph.body(call.site.method), self.parameter_types(call.callee));
        for (argument, parameter) in self.graph.arguments(call) {
            if let Variable::Parameter(position) = parameter
                && types.get(position as usize).is_some_and(|&ty| is_tracked(ty))
            {
                give(parameter, operand(body, argument), fact, out);
            }
        }
        if fact.is_none() && body.dialect() == Dialect::Textbook {
            self.inputs(call.callee).for_each(|input| give(input, UNKNOWN, fact, out));
        }
    }

    fn return_flow(&self, call: Call, exit: Exit, fact: Option<&Variable>, out: &mut Out) {
        if let Some(&variable) = fact {
            out.extend(self.graph.forwards().returned(call, exit, variable));
        }
    }

    fn edge_flow(
        &self,
        method: MethodId,
        edge: Edge<Unit>,
        fact: Option<&Variable>,
        out: &mut Out,
    ) {
        let Some(&Variable::Local(local)) = fact else { return out.keep() };
        let graph = self.graph.graph(method).expect("a fact is in the method");
        let lifetimes = self.lifetimes[method.index()].get_or_init(|| Lifetimes::new(graph));
        if !lifetimes.is_over(local, graph.body().index_of(edge.to)) {
            out.keep();
        }
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

/// Makes `target` the term, if that is a function of this fact.
fn give(target: Variable, (source, function): Term, fact: Option<&Variable>, out: &mut Out) {
    if source.as_ref() == fact {
        out.push_with(target, function);
    }
}

fn width_of(ty: Type) -> Option<Width> {
    match ty {
        Type::LONG | Type::WORD => Some(Width::Bits64),
        _ => ty.is_int_like().then_some(Width::Bits32),
    }
}

/// A local without a type may be an integer, so it has to be unknown rather than absent.
fn is_tracked(ty: Type) -> bool {
    ty == Type::UNKNOWN || width_of(ty).is_some()
}

fn constant(constant: Constant) -> Term {
    match constant {
        Constant::Int(number) => (None, LinearFunction::new(0, number.into(), Width::Bits32)),
        Constant::Long(number) => (None, LinearFunction::new(0, number, Width::Bits64)),
        _ => UNKNOWN,
    }
}

fn operand(body: &Body, operand: Immediate) -> Term {
    match operand {
        Immediate::Constant(it) => constant(it),
        Immediate::Local(it) if is_tracked(body.local_type(it)) => {
            (Some(it.into()), LinearFunction::identity())
        }
        Immediate::Local(_) => UNKNOWN,
    }
}

fn term(body: &Body, target: Local, value: Value<'_>) -> Term {
    if let Some(immediate) = value.as_immediate() {
        return operand(body, immediate);
    }
    if let Some(known) = evaluate(value, |_| None) {
        return constant(known);
    }
    let linear = width_of(body.local_type(target)).and_then(|width| {
        let (source, factor, offset) = line(value, width)?;
        width_of(body.local_type(source))?;
        Some((Some(source.into()), LinearFunction::new(factor, offset, width)))
    });
    linear.unwrap_or(UNKNOWN)
}

/// The value as `factor · local + offset`.
fn line(value: Value<'_>, width: Width) -> Option<(Local, i64, i64)> {
    use Immediate::Local as Of;
    let number = |operand| match operand {
        Immediate::Constant(Constant::Int(number)) => Some(i64::from(number)),
        Immediate::Constant(Constant::Long(number)) => Some(number),
        _ => None,
    };
    Some(match value {
        Value::Binary(BinaryOp::Add, Of(x), Of(y)) if x == y => (x, 2, 0),
        Value::Binary(BinaryOp::Sub, Of(x), Of(y)) if x == y => (x, 0, 0),
        Value::Binary(BinaryOp::Add, Of(x), c) | Value::Binary(BinaryOp::Add, c, Of(x)) => {
            (x, 1, number(c)?)
        }
        Value::Binary(BinaryOp::Mul, Of(x), c) | Value::Binary(BinaryOp::Mul, c, Of(x)) => {
            (x, number(c)?, 0)
        }
        Value::Binary(BinaryOp::Sub, Of(x), c) => (x, 1, number(c)?.wrapping_neg()),
        Value::Binary(BinaryOp::Sub, c, Of(x)) => (x, -1, number(c)?),
        Value::Binary(BinaryOp::Shl, Of(x), c) => (x, 1 << (number(c)? as u32 % width.bits()), 0),
        Value::Unary(UnaryOp::Neg, Of(x)) => (x, -1, 0),
        Value::Unary(UnaryOp::Complement, Of(x)) => (x, -1, -1),
        Value::Cast(Type::INT | Type::LONG, Of(x)) => (x, 1, 0),
        _ => return None,
    })
}
