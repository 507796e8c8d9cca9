//! A body as its programmer knows it: variables by their names, and expressions for temporaries.

use flowthrough_core::ir::{
    BinaryOp, Body, Constant, Immediate, Local, Place, Scene, Stmt, Symbol, UnaryOp, Value,
};

use crate::origins::Origins;

/// How many temporaries deep an expression is spelled out.
const DEPTH: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) scene: &'a Scene,
    pub(super) body: &'a Body,
    pub(super) origins: &'a Origins<'a>,
    /// Whether the body was lifted from bytecode. Otherwise it is its own source.
    pub(super) is_compiled: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(scene: &'a Scene, body: &'a Body, origins: &'a Origins<'a>) -> Self {
        let is_compiled = body.units().any(|unit| body.position(unit).offset.is_some());
        Self { scene, body, origins, is_compiled }
    }

    /// The name of the variable that a local stands for. Names with `$` are those of tools.
    pub(super) fn variable(&self, local: Local) -> Option<&'a str> {
        let own = (!self.is_compiled).then(|| self.body.local_name(local));
        self.body.source_name(local).or(own).filter(|name| !name.contains('$'))
    }

    pub(super) fn expression(&self, operand: Immediate) -> String {
        self.spell(operand, DEPTH, false)
    }

    /// As [`expression`](Self::expression), in parentheses if it has an operator.
    pub(super) fn operand(&self, operand: Immediate) -> String {
        self.spell(operand, DEPTH, true)
    }

    fn spell(&self, operand: Immediate, depth: usize, is_operand: bool) -> String {
        let local = match operand {
            Immediate::Local(local) => local,
            Immediate::Constant(constant) => return self.constant(constant),
        };
        let name = self.body.local_name(local);
        let is_temporary = self.is_compiled && name.starts_with('$') && depth > 0;
        match self
            .origins
            .sole_definition(local)
            .filter(|_| is_temporary)
            .map(|it| self.body.stmt(it))
        {
            Some(Stmt::Assign(_, value)) => self.value(value, depth - 1, is_operand),
            _ => self.variable(local).map(str::to_owned),
        }
        .unwrap_or_else(|| name.to_owned())
    }

    fn value(&self, value: Value<'_>, depth: usize, is_operand: bool) -> Option<String> {
        let part = |operand: Immediate| self.spell(operand, depth, true);
        let group = |text: String| if is_operand { format!("({text})") } else { text };
        let member = |owner: Option<Local>, name: Symbol| match owner.map(|it| part(it.into())) {
            Some(owner) => format!("{owner}.{}", &self.scene[name]),
            None => self.scene[name].to_owned(),
        };
        Some(match value {
            Value::Local(local) => self.spell(local.into(), depth, is_operand),
            Value::Constant(constant) => self.constant(constant),
            Value::Cast(_, operand) => self.spell(operand, depth, is_operand),
            Value::Binary(BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg, ..) => return None,
            Value::Binary(op, left, right) => {
                group(format!("{} {} {}", part(left), op.symbol(), part(right)))
            }
            Value::Unary(UnaryOp::Length, array) => format!("{}.length", part(array)),
            Value::Unary(UnaryOp::Neg, operand) => format!("-{}", part(operand)),
            Value::InstanceOf(operand, ty) => {
                group(format!("{} instanceof {}", part(operand), self.scene.display(ty)))
            }
            Value::New(class) => format!("new {}(...)", &self.scene[class]),
            Value::Load(Place::InstanceField(object, field)) => member(Some(object), field.name),
            Value::Load(Place::StaticField(field)) => member(None, field.name),
            Value::Load(Place::ArrayElement(array, index)) => {
                format!("{}[{}]", part(array.into()), self.spell(index, depth, false))
            }
            Value::Invoke(call) => {
                let arguments = if call.arguments.is_empty() { "()" } else { "(...)" };
                member(call.receiver, call.method.name) + arguments
            }
            _ => return None,
        })
    }

    fn constant(&self, constant: Constant) -> String {
        match constant {
            Constant::Int(number) => number.to_string(),
            Constant::Long(number) => number.to_string(),
            Constant::Null => "null".to_owned(),
            Constant::String(text) => format!("{:?}", self.scene[text]),
            Constant::Class(ty) => format!("{}.class", self.scene.display(ty)),
            _ => "...".to_owned(),
        }
    }
}
