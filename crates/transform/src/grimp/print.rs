//! Trees as text, in Java's syntax and with its precedence where Java has the construct.

use std::borrow::Cow;
use std::fmt::{self, Display};

use flowthrough_core::ir::{
    BinaryOp, Body, BodyError, Bootstrap, Class, ClassName, Comparison, Condition, Constant,
    Immediate, Invoke, InvokeKind, Member, Method, Place, Scene, Stmt, Symbol, Type, UnaryOp, Unit,
    Value,
};
use flowthrough_jimple::{ClassPrinter, Printer, print_method_with};

use super::{Grimp, Operand, Tree};

/// A class as Grimp, or the error of its first body that cannot be built. To choose methods and go
/// on past errors, call [`Grimp::write_body`] from [`ClassPrinter::write_with`].
pub fn print_class(scene: &Scene, class: &Class) -> Result<String, BodyError> {
    let mut out = String::new();
    let errors = ClassPrinter::new(scene, class).write_with(&mut out, body_writer(scene));
    errors.into_iter().next().map_or(Ok(out), Err)
}

/// A method as Grimp, indented as in its class.
pub fn print_method(scene: &Scene, method: &Method) -> Result<String, BodyError> {
    print_method_with(scene, method, body_writer(scene))
}

fn body_writer(scene: &Scene) -> impl Fn(&mut String, Cow<'_, Body>) -> Result<(), BodyError> {
    |out, body| {
        Grimp::new(&body).write_body(scene, out);
        Ok(())
    }
}

impl Grimp<'_> {
    /// Appends the body as it stands between a method's braces.
    pub fn write_body(&self, scene: &Scene, out: &mut String) {
        let jimple = &Printer::new(scene, self.body);
        jimple.write_locals(out, self.locals());
        for unit in self.body.units() {
            jimple.write_label_line(out, unit);
            if let Some(tree) = self.statement(unit) {
                jimple.write_line(out, unit, |out| {
                    Writer { scene, grimp: self, jimple, out }.statement(tree);
                });
            }
        }
        jimple.write_traps(out);
    }
}

impl Tree<'_> {
    /// Shows the tree as a statement, without its `;`. To show them all, [`Grimp::write_body`] is
    /// quicker, as it numbers the labels once.
    pub fn display(self, scene: &Scene) -> impl Display {
        fmt::from_fn(move |f| {
            let (jimple, mut text) = (&Printer::new(scene, self.grimp.body), String::new());
            Writer { scene, grimp: self.grimp, jimple, out: &mut text }.statement(self);
            f.pad(&text)
        })
    }
}

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Any,
    Or,
    Xor,
    And,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Precedence {
    /// That of the operator, and the least that its right operand needs.
    fn of_operator(operator: BinaryOp) -> (Self, Self) {
        match operator {
            BinaryOp::Or => (Self::Or, Self::Xor),
            BinaryOp::Xor => (Self::Xor, Self::And),
            BinaryOp::And => (Self::And, Self::Comparison),
            BinaryOp::Compare(_) | BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg => {
                (Self::Comparison, Self::Shift)
            }
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr => (Self::Shift, Self::Sum),
            BinaryOp::Add | BinaryOp::Sub => (Self::Sum, Self::Product),
            BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => (Self::Product, Self::Prefix),
        }
    }

    fn of(value: Value<'_>) -> Self {
        match value {
            Value::Binary(operator, ..) => Self::of_operator(operator).0,
            Value::InstanceOf(..) => Self::Comparison,
            Value::Invoke(Invoke { kind: InvokeKind::Dynamic(_), .. })
            | Value::Constant(
                Constant::MethodType(_) | Constant::MethodHandle(_) | Constant::Dynamic(_),
            ) => Self::Any,
            Value::Local(_)
            | Value::Constant(Constant::String(_) | Constant::Null)
            | Value::Unary(UnaryOp::Length, _)
            | Value::Invoke(_)
            | Value::Load(_) => Self::Postfix,
            _ => Self::Prefix,
        }
    }
}

struct Writer<'a> {
    scene: &'a Scene,
    grimp: &'a Grimp<'a>,
    jimple: &'a Printer<'a>,
    out: &'a mut String,
}

impl Writer<'_> {
    fn statement(&mut self, tree: Tree<'_>) {
        if let Some(local) = tree.defined_local()
            && matches!(tree.stmt(), Stmt::Assign(..) | Stmt::Invoke(_))
        {
            self.jimple.write_value(self.out, local);
            self.out.push_str(" = ");
            return self.expression(tree, Precedence::Any);
        }
        match tree.stmt() {
            Stmt::Store(place, value) => {
                self.place(place);
                self.after(" = ", value);
            }
            Stmt::Invoke(call) => self.call(call),
            Stmt::If(condition, target) => self.branch(condition, target),
            Stmt::TableSwitch { key, .. } | Stmt::LookupSwitch { key, .. } => {
                self.after("switch (", key);
                self.out.push(')');
                self.jimple.write_cases(self.out, tree.unit);
            }
            Stmt::Return(value) => self.after("return ", value),
            Stmt::Throw(value) => self.after("throw ", value),
            Stmt::EnterMonitor(value) => self.after("entermonitor ", value),
            Stmt::ExitMonitor(value) => self.after("exitmonitor ", value),
            Stmt::Ret(local) => self.after("ret ", local.into()),
            _ => self.jimple.write_stmt(self.out, tree.unit),
        }
    }

    fn after(&mut self, text: &str, operand: Immediate) {
        self.out.push_str(text);
        self.operand(operand, Precedence::Any);
    }

    fn branch(&mut self, Condition { comparison, left, right }: Condition, target: Unit) {
        self.out.push_str("if ");
        let is_boolean = |local| self.grimp.body.local_type(local) == Type::BOOLEAN;
        let is_test = right == Constant::Int(0).into() && left.as_local().is_some_and(is_boolean);
        match comparison {
            Comparison::Eq if is_test => self.prefixed("!", left),
            Comparison::Ne if is_test => self.operand(left, Precedence::Any),
            _ => self.binary(BinaryOp::Compare(comparison), left, right),
        }
        let label = self.jimple.label(target).expect("a jump's target has a label");
        self.out.extend([" goto ", &label.to_string()]);
    }

    /// Writes an operand, in parentheses unless it binds at least as tightly as `needed`.
    fn operand(&mut self, operand: Immediate, needed: Precedence) {
        match self.grimp.operand(operand) {
            Operand::Tree(tree) => self.expression(tree, needed),
            Operand::Leaf(leaf) => self.enclosed(Precedence::of(leaf.into()) < needed, |this| {
                this.jimple.write_value(this.out, leaf);
            }),
        }
    }

    fn enclosed(&mut self, has_parentheses: bool, write: impl FnOnce(&mut Self)) {
        self.out.extend(has_parentheses.then_some('('));
        write(self);
        self.out.extend(has_parentheses.then_some(')'));
    }

    fn expression(&mut self, tree: Tree<'_>, needed: Precedence) {
        match tree.stmt() {
            Stmt::Assign(_, value) => match value.as_immediate() {
                Some(copied) => self.operand(copied, needed),
                None => self.enclosed(Precedence::of(value) < needed, |this| this.value(value)),
            },
            Stmt::Invoke(constructor) => {
                self.jimple.write_value(self.out, Value::New(constructor.method.class));
                self.arguments(constructor.arguments.iter().copied());
            }
            _ => unreachable!("only assignments and constructor calls have a value"),
        }
    }

    fn value(&mut self, value: Value<'_>) {
        match value {
            Value::Binary(operator, left, right) => self.binary(operator, left, right),
            Value::Unary(UnaryOp::Length, array) => {
                self.operand(array, Precedence::Postfix);
                self.out.push_str(".length");
            }
            Value::Unary(UnaryOp::Neg, operand) => self.prefixed("-", operand),
            Value::Unary(UnaryOp::Not, operand) => self.prefixed("!", operand),
            Value::Unary(UnaryOp::Complement, operand) => self.prefixed("~", operand),
            Value::Cast(ty, operand) => {
                self.enclosed(true, |this| this.jimple.write_type(this.out, ty));
                self.out.push(' ');
                self.operand(operand, Precedence::Prefix);
            }
            Value::InstanceOf(operand, ty) => {
                self.operand(operand, Precedence::Shift);
                self.out.push_str(" instanceof ");
                self.jimple.write_type(self.out, ty);
            }
            Value::NewArray(ty, length) => self.new_array(ty, &[length], ty.dimensions().into()),
            Value::NewMultiArray(ty, lengths) => {
                let open = usize::from(ty.dimensions()).saturating_sub(lengths.len());
                self.new_array(ty, lengths, open);
            }
            Value::Invoke(call) => self.call(call),
            Value::Load(place) => self.place(place),
            _ => self.jimple.write_value(self.out, value),
        }
    }

    /// Operators group to the left, but comparisons do not chain.
    fn binary(&mut self, operator: BinaryOp, left: Immediate, right: Immediate) {
        let (own, tighter) = Precedence::of_operator(operator);
        self.operand(left, if own == Precedence::Comparison { tighter } else { own });
        self.out.extend([" ", operator.symbol(), " "]);
        self.operand(right, tighter);
    }

    /// Another prefix is put in parentheses, so that two signs never read as `--`.
    fn prefixed(&mut self, sign: &str, operand: Immediate) {
        self.out.push_str(sign);
        self.operand(operand, Precedence::Postfix);
    }

    fn new_array(&mut self, ty: Type, lengths: &[Immediate], open_dimensions: usize) {
        self.out.push_str("new ");
        self.jimple.write_type(self.out, ty.base());
        lengths.iter().for_each(|&length| self.index(length));
        self.out.extend(std::iter::repeat_n("[]", open_dimensions));
    }

    fn index(&mut self, index: Immediate) {
        self.after("[", index);
        self.out.push(']');
    }

    fn place(&mut self, place: Place) {
        match place {
            Place::InstanceField(object, field) => {
                self.operand(object.into(), Precedence::Postfix);
                self.out.push('.');
                self.jimple.write_name(self.out, field.name);
            }
            Place::StaticField(field) => self.qualified(field.class, ".", field.name),
            Place::ArrayElement(array, index) => {
                self.operand(array.into(), Precedence::Postfix);
                self.index(index);
            }
        }
    }

    fn qualified(&mut self, class: ClassName, separator: &str, name: Symbol) {
        self.jimple.write_type(self.out, class.into());
        self.out.push_str(separator);
        self.jimple.write_name(self.out, name);
    }

    fn call(&mut self, Invoke { kind, method, receiver, arguments, .. }: Invoke<'_>) {
        if let Some(receiver) = receiver {
            self.operand(receiver.into(), Precedence::Postfix);
            self.out.push('.');
        }
        match kind {
            InvokeKind::Static => self.qualified(method.class, ".", method.name),
            InvokeKind::Special => self.qualified(method.class, "::", method.name),
            InvokeKind::Virtual | InvokeKind::Interface => {
                self.jimple.write_name(self.out, method.name);
            }
            InvokeKind::Dynamic(_) => {
                self.out.push_str("dynamicinvoke ");
                self.jimple.write_name(self.out, method.name);
            }
        }
        self.arguments(arguments.iter().copied());
        if let InvokeKind::Dynamic(bootstrap) = kind {
            self.bootstrap(bootstrap);
        }
    }

    fn bootstrap(&mut self, bootstrap: Bootstrap) {
        let call = &self.scene[bootstrap];
        self.out.push_str(" via ");
        match self.scene[call.method].member {
            Member::Method(method) => self.qualified(method.class, ".", method.name),
            Member::Field(field) => self.qualified(field.class, ".", field.name),
        }
        self.arguments(call.arguments.iter().map(|&constant| constant.into()));
    }

    fn arguments(&mut self, arguments: impl Iterator<Item = Immediate>) {
        self.enclosed(true, |this| {
            for (position, argument) in arguments.enumerate() {
                this.after(if position == 0 { "" } else { ", " }, argument);
            }
        });
    }
}
