//! Checks of types, by the rules of the JVM's verifier (JVMS 4.10).
//!
//! Like the verifier, they let `boolean`, `byte`, `char`, `short` and `int` stand for each other,
//! and any class for an interface. What a missing class or the type `unknown` hides is let through.

use std::fmt::Display;

use super::{Location, Validator};
use crate::ir::{
    BinaryOp, Binding, ClassName, Comparison, Constant, Dialect, Immediate, Invoke, InvokeKind,
    Local, MethodType, Place, Stmt, Symbol, Type, UnaryOp, Unit, Value,
};

/// An error is the message for the first fault of a statement.
type Checked<T = ()> = Result<T, String>;

const NUMBERS: &[Type] = &[Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE];
const INTEGERS: &[Type] = &[Type::INT, Type::LONG];

impl Validator<'_> {
    pub(super) fn check_types(&mut self) {
        let body = self.body;
        for unit in body.units() {
            let checked = match body.dialect() {
                Dialect::Jvm => self.check_stmt_types(body.stmt(unit)),
                Dialect::Textbook => self.check_words(unit),
            };
            if let Err(problem) = checked {
                self.report_unit(unit, problem);
            }
        }
        for (index, trap) in body.traps().iter().enumerate() {
            if let Err(problem) = self.check_caught(trap.exception.into(), trap.handler) {
                self.report(Location::Trap(index), problem);
            }
        }
    }

    /// The locals of a textbook body are words by their declarations; so must the rest be.
    fn check_words(&self, unit: Unit) -> Checked {
        let stmt = self.body.stmt(unit);
        let word = |ty: Type, role: &str| match ty {
            Type::WORD => Ok(()),
            _ => Err(self.mismatch(role, ty, "word")),
        };
        for operand in self.body.operands(unit) {
            match operand {
                Immediate::Local(_) | Immediate::Constant(Constant::Long(_)) => {}
                Immediate::Constant(constant) => word(constant.ty(self.scene), "the constant")?,
            }
        }
        if let Some(invoke) = stmt.invoke() {
            let prototype = &self.scene[invoke.method.ty];
            prototype.parameters.iter().try_for_each(|&ty| word(ty, "a parameter"))?;
            if prototype.result != Type::VOID {
                word(prototype.result, "the result")?;
            }
        }
        match stmt {
            Stmt::Identity(_, Binding::Parameter(_, ty)) => word(ty, "the parameter"),
            Stmt::Assign(_, Value::NewArray(element, _)) => word(element, "the element"),
            _ => Ok(()),
        }
    }

    fn check_stmt_types(&self, stmt: Stmt<'_>) -> Checked {
        match stmt {
            Stmt::Assign(local, value) => self.check_assigned(self.value_type(value)?, local),
            Stmt::Identity(local, binding) => {
                self.check_assigned(self.binding_type(binding)?, local)
            }
            Stmt::Store(place, value) => {
                let ty = self.place_type(place)?;
                // Which references an array takes is checked as the program runs.
                let is_checked_later =
                    matches!(place, Place::ArrayElement(..)) && ty.is_reference();
                self.expect(value, if is_checked_later { Type::OBJECT } else { ty }, "the value")
            }
            Stmt::Invoke(invoke) => self.invoke_type(invoke).map(drop),
            Stmt::If(test, _) => self.check_comparison(test.comparison, test.left, test.right),
            Stmt::TableSwitch { key, .. } | Stmt::LookupSwitch { key, .. } => {
                self.expect(key, Type::INT, "the key")
            }
            Stmt::Return(value) => {
                self.expect(value, self.result_type(self.body.signature().ty), "the result")
            }
            Stmt::Throw(value) => self.expect(value, Type::THROWABLE, "the exception"),
            Stmt::EnterMonitor(value) | Stmt::ExitMonitor(value) => {
                self.expect(value, Type::OBJECT, "the monitor")
            }
            Stmt::Phi { local, values, .. } => {
                values.iter().try_for_each(|&it| self.check_assigned(self.type_of(it), local))
            }
            Stmt::Goto(_) | Stmt::ReturnVoid | Stmt::Nop | Stmt::Breakpoint | Stmt::Ret(_) => {
                Ok(())
            }
        }
    }

    fn check_caught(&self, exception: Type, handler: Unit) -> Checked {
        self.expect_type(exception, Type::THROWABLE, "the exception")?;
        self.caught_local(handler).map_or(Ok(()), |local| self.check_assigned(exception, local))
    }

    fn value_type(&self, value: Value<'_>) -> Checked<Type> {
        match value {
            Value::Local(local) => Ok(self.body.local_type(local)),
            Value::Constant(constant) => Ok(constant.ty(self.scene)),
            Value::Binary(op, left, right) => self.binary_type(op, left, right),
            Value::Unary(UnaryOp::Length, array) => self.element_type(array).and(Ok(Type::INT)),
            Value::Unary(_, operand) => self.number_type(operand, NUMBERS),
            Value::Cast(ty, operand) if ty.is_primitive() => {
                self.number_type(operand, NUMBERS).and(Ok(ty))
            }
            Value::Cast(ty, operand) => self.check_test(operand, ty).and(Ok(ty)),
            Value::InstanceOf(operand, ty) => self.check_test(operand, ty).and(Ok(Type::BOOLEAN)),
            Value::New(class) => Ok(class.into()),
            Value::NewArray(element, length) => {
                let ty = element.array().ok_or("an array has at most 255 dimensions")?;
                self.allocation_type(ty, &[length])
            }
            Value::NewMultiArray(ty, lengths) => self.allocation_type(ty, lengths),
            Value::Invoke(invoke) => self.invoke_type(invoke),
            Value::Load(place) => self.place_type(place),
            Value::Binding(binding) => self.binding_type(binding),
        }
    }

    fn binding_type(&self, binding: Binding) -> Checked<Type> {
        match binding {
            Binding::This(ty) => {
                self.expect_type(self.body.signature().class.into(), ty, "@this").and(Ok(ty))
            }
            Binding::Parameter(_, ty) => Ok(ty),
            // Each trap is checked with its own class.
            Binding::CaughtException => Ok(Type::UNKNOWN),
        }
    }

    fn binary_type(&self, op: BinaryOp, left: Immediate, right: Immediate) -> Checked<Type> {
        use BinaryOp::*;
        let allowed = match op {
            Add | Sub | Mul | Div | Rem => NUMBERS,
            And | Or | Xor => INTEGERS,
            Cmp => &[Type::LONG],
            Cmpl | Cmpg => &[Type::FLOAT, Type::DOUBLE],
            Shl | Shr | Ushr => {
                self.expect(right, Type::INT, "the distance")?;
                return self.number_type(left, INTEGERS);
            }
            // This is no value in the JVM dialect, which is reported as such.
            Compare(_) => return Ok(Type::UNKNOWN),
        };
        let ty = match (self.number_type(left, allowed)?, self.number_type(right, allowed)?) {
            (Type::UNKNOWN, ty) => ty,
            (ty, other) => self.expect_type(other, ty, "the right operand").and(Ok(ty))?,
        };
        Ok(if matches!(op, Cmp | Cmpl | Cmpg) { Type::INT } else { ty })
    }

    fn check_comparison(&self, relation: Comparison, left: Immediate, right: Immediate) -> Checked {
        let on_references = matches!(relation, Comparison::Eq | Comparison::Ne)
            && [left, right].iter().any(|&it| self.type_of(it).is_reference());
        let ty = if on_references { Type::OBJECT } else { Type::INT };
        self.expect(left, ty, "the left operand")?;
        self.expect(right, ty, "the right operand")
    }

    /// A checked cast or an `instanceof`.
    fn check_test(&self, operand: Immediate, ty: Type) -> Checked {
        if ty != Type::UNKNOWN && (!ty.is_reference() || ty.base() == Type::VOID) {
            return Err(self.mismatch("the tested type", ty, "a class or array"));
        }
        self.expect(operand, Type::OBJECT, "the operand")
    }

    fn allocation_type(&self, ty: Type, lengths: &[Immediate]) -> Checked<Type> {
        if matches!(ty.base(), Type::VOID | Type::WORD | Type::NULL) {
            return Err(format!("there are no arrays of {}", self.scene.display(ty.base())));
        }
        lengths.iter().try_for_each(|&it| self.expect(it, Type::INT, "the length")).and(Ok(ty))
    }

    fn invoke_type(&self, invoke: Invoke<'_>) -> Checked<Type> {
        let Invoke { kind, method, receiver, arguments, .. } = invoke;
        let is_constructor = method.name == Symbol::INIT;
        if method.name == Symbol::CLINIT || is_constructor && kind != InvokeKind::Special {
            return Err(format!("this kind of call cannot call {}", &self.scene[method.name]));
        }
        if let Some(receiver) = receiver {
            self.expect(receiver, method.class.into(), "the receiver")?;
            if kind == InvokeKind::Special && !is_constructor {
                self.expect(receiver, self.body.signature().class.into(), "the receiver")?;
            }
        }
        let parameters = &self.scene[method.ty].parameters;
        for (position, (&argument, &ty)) in arguments.iter().zip(parameters).enumerate() {
            self.expect(argument, ty, format_args!("argument {position}"))?;
        }
        Ok(self.result_type(method.ty))
    }

    /// Misuse of `void` is reported with the statement's shape, so here it fits anything.
    fn result_type(&self, method: MethodType) -> Type {
        Some(self.scene[method].result).filter(|&ty| ty != Type::VOID).unwrap_or(Type::UNKNOWN)
    }

    fn place_type(&self, place: Place) -> Checked<Type> {
        match place {
            Place::StaticField(field) => Ok(field.ty),
            Place::InstanceField(object, field) => {
                self.expect(object, field.class.into(), "the object").and(Ok(field.ty))
            }
            Place::ArrayElement(array, index) => {
                self.expect(index, Type::INT, "the index")?;
                self.element_type(array.into())
            }
        }
    }

    /// `null` passes for an array of anything.
    fn element_type(&self, array: Immediate) -> Checked<Type> {
        match self.type_of(array) {
            Type::NULL | Type::UNKNOWN => Ok(Type::UNKNOWN),
            ty => ty.element().ok_or_else(|| self.mismatch("the operand", ty, "an array")),
        }
    }

    /// The type that the JVM computes with for an operand, which must be among those `allowed`.
    fn number_type(&self, operand: Immediate, allowed: &[Type]) -> Checked<Type> {
        let declared = self.type_of(operand);
        let ty = if declared.is_int_like() { Type::INT } else { declared };
        if ty == Type::UNKNOWN || allowed.contains(&ty) {
            return Ok(ty);
        }
        let names: Vec<_> = allowed.iter().map(|&it| self.scene.display(it).to_string()).collect();
        Err(self.mismatch("the operand", declared, names.join(" or ")))
    }

    fn type_of(&self, operand: Immediate) -> Type {
        match operand {
            Immediate::Local(local) => self.body.local_type(local),
            Immediate::Constant(constant) => constant.ty(self.scene),
        }
    }

    fn check_assigned(&self, ty: Type, local: Local) -> Checked {
        let name = self.body.local_name(local);
        self.expect_type(ty, self.body.local_type(local), format_args!("the value for {name}"))
    }

    fn expect(&self, operand: impl Into<Immediate>, wanted: Type, role: impl Display) -> Checked {
        self.expect_type(self.type_of(operand.into()), wanted, role)
    }

    fn expect_type(&self, ty: Type, wanted: Type, role: impl Display) -> Checked {
        if self.is_assignable(ty, wanted) {
            return Ok(());
        }
        Err(self.mismatch(role, ty, self.scene.display(wanted)))
    }

    fn mismatch(&self, role: impl Display, ty: Type, wanted: impl Display) -> String {
        format!("{role} is of type {}, but must be {wanted}", self.scene.display(ty))
    }

    fn is_assignable(&self, mut ty: Type, mut wanted: Type) -> bool {
        if ty.is_int_like() && wanted.is_int_like()
            || self.scene.is_subtype(ty, wanted) != Some(false)
        {
            return true;
        }
        while let (Some(element), Some(other)) = (ty.element(), wanted.element()) {
            (ty, wanted) = (element, other);
        }
        let may_be_interface = |it: ClassName| !self.scene.class(it).is_known_not_to_be_interface();
        ty.as_class().is_some() && wanted.as_class().is_some_and(may_be_interface)
    }
}
