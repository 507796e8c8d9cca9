//! Printing bodies of the textbook dialect in the notation that the parser reads.

use std::cell::OnceCell;
use std::fmt::{self, Display, Formatter, Write};

use flowthrough_core::ir::{
    Binding, Body, Class, Comparison, Condition, Constant, Immediate, Place, Scene, Stmt, UnaryOp,
    Unit, Value,
};
use foldhash::HashSet;

use crate::PROGRAM;

/// The functions of a class that have a body, with a blank line between them.
pub fn print_class(scene: &Scene, class: &Class) -> String {
    let bodies = class.methods.iter().filter_map(|method| method.body(scene).ok());
    bodies.map(|body| print_body(scene, body)).collect::<Vec<_>>().join("\n")
}

/// A function: the bare statements of `program`, or a `fn` with its parameters.
pub fn print_body(scene: &Scene, body: &Body) -> String {
    Printer::new(scene, body).function().to_string()
}

/// Prints the statements and values of one body of the textbook dialect.
///
/// Units keep their [`source_label`](Body::source_label)s, and other targets of jumps are called
/// `L1`, `L2` and so on. If there are jumps but no labels, all statements are numbered from 1.
///
/// ```
/// # use flowthrough_core::ir::Scene;
/// # use flowthrough_tac::{Printer, parse_body};
/// let scene = Scene::new();
/// let body = parse_body(&scene, "D1: x = x - 1; if x > 0 goto D1")?;
/// let jump = body.unit_at(1);
/// assert_eq!(Printer::new(&scene, &body).stmt(jump).to_string(), "if x > 0 goto D1");
///
/// let printer = Printer::new(&scene, &body).with_targets(|unit| format!("B{}", unit.index() + 1));
/// assert_eq!(printer.stmt(jump).to_string(), "if x > 0 goto B1");
/// # Ok::<(), flowthrough_tac::ParseError>(())
/// ```
pub struct Printer<'a> {
    scene: &'a Scene,
    body: &'a Body,
    /// By unit id, the labels that the text did not give.
    invented: OnceCell<Vec<Option<String>>>,
    targets: Option<Box<dyn Fn(Unit) -> String + 'a>>,
}

impl<'a> Printer<'a> {
    /// A printer that names the targets of jumps by their labels.
    pub fn new(scene: &'a Scene, body: &'a Body) -> Self {
        Self { scene, body, invented: OnceCell::new(), targets: None }
    }

    /// Has `name` name the targets of jumps.
    #[must_use]
    pub fn with_targets<Name: Display>(self, name: impl Fn(Unit) -> Name + 'a) -> Self {
        Self { targets: Some(Box::new(move |unit| name(unit).to_string())), ..self }
    }

    /// A unit's label as a jump names it: `D1`, `3` or `(3)`.
    pub fn label(&self, unit: Unit) -> Option<&str> {
        let invented = || self.invented.get_or_init(|| invent_labels(self.body));
        self.body.source_label(unit).or_else(|| invented()[unit.index()].as_deref())
    }

    /// A unit's label as it stands before the statement: `D1:`, `3:` or `(3)`.
    pub fn label_definition(&self, unit: Unit) -> Option<String> {
        self.label(unit)
            .map(|label| [label, if label.starts_with('(') { "" } else { ":" }].concat())
    }

    /// Shows a unit's statement, without its label. The unit that binds a function's parameter
    /// `a` shows as `parameter a`.
    pub fn stmt(&self, unit: Unit) -> impl Display {
        fmt::from_fn(move |f| match self.body.stmt(unit) {
            Stmt::Assign(local, value) => {
                write!(f, "{} = {}", self.value(local), self.value(value))
            }
            Stmt::Store(place, value) => write!(f, "{} = {}", self.value(place), self.value(value)),
            Stmt::Identity(local, _) => write!(f, "parameter {}", self.value(local)),
            Stmt::Invoke(invoke) => self.value(invoke).fmt(f),
            Stmt::If(condition, target) => {
                write!(f, "if {} goto {}", self.condition(condition), self.target(target))
            }
            Stmt::Goto(target) => write!(f, "goto {}", self.target(target)),
            Stmt::Return(value) => write!(f, "return {}", self.value(value)),
            Stmt::ReturnVoid => f.write_str("return"),
            Stmt::Nop => f.write_str("nop"),
            Stmt::Phi { local, values, predecessors } => {
                let mut operands: Vec<_> = predecessors.iter().zip(values).collect();
                operands.sort_unstable_by_key(|&(&from, _)| self.body.index_of(from));
                write!(f, "{} = ", self.value(local))?;
                self.write_call(f, "phi", operands.into_iter().map(|(_, &value)| value))
            }
            foreign => write!(f, "{foreign:?}"),
        })
    }

    /// Shows a value: a variable, a number, an operation, an element or a call.
    pub fn value<'v>(&self, value: impl Into<Value<'v>>) -> impl Display {
        let value = value.into();
        fmt::from_fn(move |f| self.write_value(f, value))
    }

    fn write_value(&self, f: &mut Formatter<'_>, value: Value<'_>) -> fmt::Result {
        match value {
            Value::Local(local) => f.write_str(self.body.local_name(local)),
            Value::Constant(Constant::Long(number)) => write!(f, "{number}"),
            Value::Binary(op, left, right) => {
                write!(f, "{} {} {}", self.value(left), op.symbol(), self.value(right))
            }
            Value::Unary(op, operand) => match (op, self.value(operand)) {
                (UnaryOp::Neg, shown) if operand.as_local().is_none() => write!(f, "-({shown})"),
                (UnaryOp::Neg, shown) => write!(f, "-{shown}"),
                (UnaryOp::Not, shown) => write!(f, "!{shown}"),
                (UnaryOp::Complement, shown) => write!(f, "~{shown}"),
                (UnaryOp::Length, shown) => write!(f, "{shown}.length"),
            },
            Value::NewArray(_, length) => write!(f, "new[{}]", self.value(length)),
            Value::Load(Place::ArrayElement(array, index)) => {
                write!(f, "{}[{}]", self.value(array), self.value(index))
            }
            Value::Invoke(invoke) => self.write_call(
                f,
                &self.scene[invoke.method.name],
                invoke.arguments.iter().copied(),
            ),
            Value::Binding(Binding::Parameter(position, _)) => write!(f, "parameter {position}"),
            foreign => write!(f, "{foreign:?}"),
        }
    }

    fn write_call(
        &self,
        f: &mut Formatter<'_>,
        name: &str,
        arguments: impl Iterator<Item = Immediate>,
    ) -> fmt::Result {
        write!(f, "{name}(")?;
        for (position, argument) in arguments.enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { ", " }, self.value(argument))?;
        }
        f.write_char(')')
    }

    fn condition(&self, Condition { comparison, left, right }: Condition) -> impl Display {
        fmt::from_fn(move |f| match (left, comparison) {
            (Immediate::Constant(Constant::Long(0)), Comparison::Ne) => self.value(right).fmt(f),
            _ => write!(f, "{} {} {}", self.value(left), comparison.symbol(), self.value(right)),
        })
    }

    fn target(&self, unit: Unit) -> impl Display {
        fmt::from_fn(move |f| match &self.targets {
            Some(name) => f.write_str(&name(unit)),
            None => f.write_str(self.label(unit).unwrap_or_default()),
        })
    }

    fn function(&self) -> impl Display {
        fmt::from_fn(move |f| {
            let name = &self.scene[self.body.signature().name];
            let bindings = self.body.units().take_while(|&unit| binds(self.body, unit));
            let mut parameters =
                bindings.filter_map(|unit| self.body.defined_local(unit)).peekable();
            if name == PROGRAM && parameters.peek().is_none() && self.body.unit_count() > 0 {
                return self.write_statements(f, "");
            }
            f.write_str("fn ")?;
            self.write_call(f, name, parameters.map(Immediate::Local))?;
            f.write_str(" {\n")?;
            self.write_statements(f, "    ")?;
            f.write_str("}\n")
        })
    }

    fn write_statements(&self, f: &mut Formatter<'_>, indent: &str) -> fmt::Result {
        /// A longer label pushes its own statement along, and no other.
        const WIDEST: usize = 12;
        let width = |unit| self.label_definition(unit).map_or(0, |it| it.chars().count() + 1);
        let margin = self.body.units().map(width).max().unwrap_or(0).min(WIDEST);
        for unit in statements(self.body) {
            let label = self.label_definition(unit).map(|label| label + " ").unwrap_or_default();
            writeln!(f, "{indent}{label:margin$}{}", self.stmt(unit))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("function", &self.body.signature()).finish_non_exhaustive()
    }
}

fn binds(body: &Body, unit: Unit) -> bool {
    matches!(body.stmt(unit), Stmt::Identity(..))
}

fn statements(body: &Body) -> impl Iterator<Item = Unit> {
    body.units().filter(|&unit| !binds(body, unit))
}

fn invent_labels(body: &Body) -> Vec<Option<String>> {
    let mut labels = vec![None; body.unit_id_bound()];
    let given = body.units().filter_map(|unit| body.source_label(unit));
    let given: HashSet<_> = given.map(|label| label.trim_matches(['(', ')'])).collect();
    let mut targets: Vec<_> = body.units().flat_map(|unit| body.jump_targets(unit)).collect();
    if given.is_empty() && !targets.is_empty() {
        for (number, unit) in (1u64..).zip(statements(body)) {
            labels[unit.index()] = Some(number.to_string());
        }
        return labels;
    }
    targets.retain(|&&unit| body.source_label(unit).is_none());
    targets.sort_unstable_by_key(|&&unit| body.index_of(unit));
    targets.dedup();
    let names = (1u64..).map(|number| format!("L{number}"));
    for (unit, name) in targets.into_iter().zip(names.filter(|it| !given.contains(it.as_str()))) {
        labels[unit.index()] = Some(name);
    }
    labels
}
