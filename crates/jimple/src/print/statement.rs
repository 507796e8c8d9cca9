//! Statements and values.

use flowthrough_core::ir::{
    Binding, Comparison, Condition, Constant, Immediate, Invoke, InvokeKind, Local, Place, Stmt,
    Symbol, Type, UnaryOp, Unit, Value,
};

use super::constant::ConstantPrinter;
use super::names::{
    write_class_name, write_field, write_local_name, write_member_name, write_method,
    write_prototype, write_quoted, write_type,
};
use super::{Printer, append, separated};

/// Where a statement is to stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// By itself, on one line.
    Alone,
    /// In the text of a body, exactly as Soot has it.
    Listing,
}

/// Appending to a `String`, which is quicker than going through `Display`.
impl Printer<'_> {
    /// Appends a unit's statement.
    pub fn write_stmt(&self, out: &mut String, unit: Unit) {
        self.write_stmt_in(out, unit, Setting::Alone);
    }

    pub(super) fn write_stmt_in(&self, out: &mut String, unit: Unit, setting: Setting) {
        let mut keyword_and = |keyword, operand| {
            out.push_str(keyword);
            self.write_operand(out, operand);
        };
        match self.body.stmt(unit) {
            Stmt::Assign(local, value) => self.write_assignment(out, local, " = ", value),
            Stmt::Identity(local, it) => self.write_assignment(out, local, " := ", it.into()),
            Stmt::Store(place, value) => {
                self.write_place(out, place);
                out.push_str(" = ");
                self.write_operand(out, value);
            }
            Stmt::Invoke(invoke) => self.write_invoke(out, invoke),
            Stmt::If(condition, target) => {
                out.push_str("if ");
                self.write_condition(out, condition, setting);
                out.push(' ');
                self.write_goto(out, target);
            }
            Stmt::Goto(target) => self.write_goto(out, target),
            Stmt::TableSwitch { key, .. } => {
                keyword_and("tableswitch(", key);
                out.push(')');
                self.write_cases_in(out, unit, setting);
            }
            Stmt::LookupSwitch { key, .. } => {
                keyword_and("lookupswitch(", key);
                out.push(')');
                self.write_cases_in(out, unit, setting);
            }
            Stmt::Return(value) => keyword_and("return ", value),
            Stmt::Throw(value) => keyword_and("throw ", value),
            Stmt::EnterMonitor(value) => keyword_and("entermonitor ", value),
            Stmt::ExitMonitor(value) => keyword_and("exitmonitor ", value),
            Stmt::Ret(local) => keyword_and("ret ", local.into()),
            Stmt::ReturnVoid => out.push_str("return"),
            Stmt::Nop => out.push_str("nop"),
            Stmt::Breakpoint => out.push_str("breakpoint"),
            Stmt::Phi { local, values, predecessors } => {
                self.write_phi(out, local, values, predecessors);
            }
        }
    }

    fn write_assignment(&self, out: &mut String, local: Local, sign: &str, value: Value<'_>) {
        self.write_local(out, local);
        out.push_str(sign);
        self.write_value(out, value);
    }

    /// Soot writes `== false` for every `== 0`. Outside a listing, only a boolean is shown so.
    fn write_condition(&self, out: &mut String, condition: Condition, setting: Setting) {
        let Condition { comparison, left, right } = condition;
        self.write_operand(out, left);
        let is_boolean = |local| self.body.local_type(local) == Type::BOOLEAN;
        if (comparison, right) == (Comparison::Eq, Constant::Int(0).into())
            && (setting == Setting::Listing || left.as_local().is_some_and(is_boolean))
        {
            return out.push_str(" == false");
        }
        out.extend([" ", comparison.symbol(), " "]);
        self.write_operand(out, right);
    }

    fn write_goto(&self, out: &mut String, target: Unit) {
        out.push_str("goto ");
        self.write_target(out, target);
    }

    /// Appends the braces of a switch with its cases, on lines of their own as in a listing. For
    /// another statement it appends nothing.
    pub fn write_cases(&self, out: &mut String, switch: Unit) {
        self.write_cases_in(out, switch, Setting::Listing);
    }

    fn write_cases_in(&self, out: &mut String, switch: Unit, setting: Setting) {
        let (cases, default): (Vec<(i64, _)>, _) = match self.body.stmt(switch) {
            Stmt::TableSwitch { low, targets, default, .. } => {
                ((low.into()..).zip(targets).collect(), default)
            }
            Stmt::LookupSwitch { values, targets, default, .. } => {
                (values.iter().map(|&value| value.into()).zip(targets).collect(), default)
            }
            _ => return,
        };
        let (outer, inner) = match setting {
            Setting::Alone => (" ", " "),
            Setting::Listing => ("\n        ", "\n            "),
        };
        out.extend([outer, "{"]);
        for (value, &target) in cases {
            append(out, format_args!("{inner}case {value}: "));
            self.write_goto(out, target);
            out.push(';');
        }
        out.extend([inner, "default: "]);
        self.write_goto(out, default);
        out.extend([";", outer, "}"]);
    }

    fn write_phi(&self, out: &mut String, local: Local, values: &[Immediate], from: &[Unit]) {
        self.write_local(out, local);
        out.push_str(" = Phi(");
        separated(out, ", ", values.iter().zip(from), |out, (&value, &predecessor)| {
            self.write_operand(out, value);
            out.push_str(" #");
            match &self.targets {
                Some(write) => write(out, predecessor),
                None => append(out, self.mark(predecessor).expect("a phi names it")),
            }
        });
        out.push(')');
    }

    /// Appends a value: a local, a constant, a place, a call or any other.
    pub fn write_value<'v>(&self, out: &mut String, value: impl Into<Value<'v>>) {
        match value.into() {
            Value::Local(local) => self.write_local(out, local),
            Value::Constant(constant) => self.write_operand(out, constant.into()),
            Value::Binary(operator, left, right) => {
                self.write_operand(out, left);
                out.extend([" ", operator.symbol(), " "]);
                self.write_operand(out, right);
            }
            Value::Unary(operator, operand) => {
                out.push_str(match operator {
                    UnaryOp::Neg => "neg ",
                    UnaryOp::Length => "lengthof ",
                    UnaryOp::Not => "!",
                    UnaryOp::Complement => "~",
                });
                self.write_operand(out, operand);
            }
            Value::Cast(ty, operand) => {
                out.push('(');
                self.write_type(out, ty);
                out.push_str(") ");
                self.write_operand(out, operand);
            }
            Value::InstanceOf(operand, ty) => {
                self.write_operand(out, operand);
                out.push_str(" instanceof ");
                self.write_type(out, ty);
            }
            Value::New(class) => {
                out.push_str("new ");
                write_class_name(out, self.scene, class);
            }
            Value::NewArray(ty, length) => self.write_new_array(out, "newarray", ty, &[length]),
            Value::NewMultiArray(ty, lengths) => {
                self.write_new_array(out, "newmultiarray", ty.base(), lengths);
                (lengths.len()..ty.dimensions().into()).for_each(|_| out.push_str("[]"));
            }
            Value::Invoke(invoke) => self.write_invoke(out, invoke),
            Value::Load(place) => self.write_place(out, place),
            Value::Binding(binding) => self.write_binding(out, binding),
        }
    }

    /// Appends a type, quoted where Jimple needs it.
    pub fn write_type(&self, out: &mut String, ty: Type) {
        write_type(out, self.scene, ty);
    }

    /// Appends the name of a field or method, quoted where Jimple needs it.
    pub fn write_name(&self, out: &mut String, name: Symbol) {
        write_member_name(out, self.scene, name);
    }

    fn write_new_array(&self, out: &mut String, keyword: &str, ty: Type, lengths: &[Immediate]) {
        out.extend([keyword, " ("]);
        self.write_type(out, ty);
        out.push(')');
        lengths.iter().for_each(|&length| self.write_index(out, length));
    }

    fn write_index(&self, out: &mut String, index: Immediate) {
        out.push('[');
        self.write_operand(out, index);
        out.push(']');
    }

    fn write_binding(&self, out: &mut String, binding: Binding) {
        match binding {
            Binding::This(ty) => {
                out.push_str("@this: ");
                self.write_type(out, ty);
            }
            Binding::Parameter(index, ty) => {
                append(out, format_args!("@parameter{index}: "));
                self.write_type(out, ty);
            }
            Binding::CaughtException => out.push_str("@caughtexception"),
        }
    }

    fn write_place(&self, out: &mut String, place: Place) {
        match place {
            Place::InstanceField(base, field) => {
                self.write_local(out, base);
                out.push('.');
                write_field(out, self.scene, field);
            }
            Place::StaticField(field) => write_field(out, self.scene, field),
            Place::ArrayElement(base, index) => {
                self.write_local(out, base);
                self.write_index(out, index);
            }
        }
    }

    fn write_invoke(&self, out: &mut String, invoke: Invoke<'_>) {
        let Invoke { kind, method, receiver, arguments, .. } = invoke;
        out.push_str(match kind {
            InvokeKind::Static => "staticinvoke ",
            InvokeKind::Virtual => "virtualinvoke ",
            InvokeKind::Interface => "interfaceinvoke ",
            InvokeKind::Special => "specialinvoke ",
            InvokeKind::Dynamic(_) => "dynamicinvoke ",
        });
        if let Some(receiver) = receiver {
            self.write_local(out, receiver);
            out.push('.');
        }
        if let InvokeKind::Dynamic(_) = kind {
            write_quoted(out, '"', self.scene[method.name].encode_utf16());
            out.push_str(" <");
            write_prototype(out, self.scene, method.ty, ",", |_| {});
            out.push('>');
        } else {
            write_method(out, self.scene, method);
        }
        out.push('(');
        separated(out, ", ", arguments, |out, &argument| self.write_operand(out, argument));
        out.push(')');
        if let InvokeKind::Dynamic(bootstrap) = kind {
            out.push(' ');
            ConstantPrinter::new(self.scene).write_bootstrap(out, bootstrap);
        }
    }

    pub(super) fn write_local(&self, out: &mut String, local: Local) {
        write_local_name(out, self.body.local_name(local));
    }

    fn write_operand(&self, out: &mut String, operand: Immediate) {
        match operand {
            Immediate::Local(local) => self.write_local(out, local),
            Immediate::Constant(constant) => ConstantPrinter::new(self.scene).write(out, constant),
        }
    }
}
