//! Packs a statement into a record, and its operands and targets into the arenas.

use super::{Dispatch, Form, Record, Span, Store};
use crate::ir::{
    Condition, Immediate, Invoke, InvokeKind, MethodSignature, Place, Stmt, Unit, Value,
};

impl Store {
    #[inline(always)]
    pub(super) fn encode<T: Copy>(
        &mut self,
        stmt: Stmt<'_, T>,
        resolve: impl Fn(T) -> Unit,
    ) -> Record {
        let start = self.operands.len();
        let mut defined = None;
        let form = match stmt {
            Stmt::Assign(local, value) => {
                defined = Some(local);
                self.encode_value(value)
            }
            Stmt::Identity(local, binding) => {
                defined = Some(local);
                Form::Identity(binding)
            }
            Stmt::Phi { local, values, predecessors } => {
                defined = Some(local);
                self.has_had_phi = true;
                let span = self.push_targets(predecessors.iter().copied().map(resolve));
                self.with(values, Form::Phi(span))
            }
            Stmt::Store(place, value) => {
                let form = self.encode_place(place);
                self.with(&[value], form)
            }
            Stmt::Invoke(invoke) => self.encode_invoke(invoke),
            Stmt::If(Condition { comparison, left, right }, target) => {
                let span = self.push_targets([resolve(target)]);
                self.with(&[left, right], Form::If(comparison, span))
            }
            Stmt::Goto(target) => Form::Goto(self.push_targets([resolve(target)])),
            Stmt::TableSwitch { key, low, targets, default } => {
                let all = targets.iter().copied().chain([default]);
                let targets = self.push_targets(all.map(resolve));
                self.with(&[key], Form::TableSwitch { low, targets })
            }
            Stmt::LookupSwitch { key, values, targets, default } => {
                let all = targets.iter().copied().chain([default]);
                let targets = self.push_targets(all.map(resolve));
                let form = Form::LookupSwitch { values: self.case_values.len() as u32, targets };
                self.case_values.push(values.len() as i32);
                self.case_values.extend(values);
                self.with(&[key], form)
            }
            Stmt::Return(value) => self.with(&[value], Form::Return),
            Stmt::ReturnVoid => Form::ReturnVoid,
            Stmt::Throw(value) => self.with(&[value], Form::Throw),
            Stmt::EnterMonitor(value) => self.with(&[value], Form::EnterMonitor),
            Stmt::ExitMonitor(value) => self.with(&[value], Form::ExitMonitor),
            Stmt::Nop => Form::Nop,
            Stmt::Breakpoint => Form::Breakpoint,
            Stmt::Ret(local) => self.with(&[local.into()], Form::Ret),
        };
        Record { form, defined, operands: Span::new(start, self.operands.len()) }
    }

    #[inline(always)]
    fn encode_value(&mut self, value: Value<'_>) -> Form {
        match value {
            Value::Local(local) => self.with(&[local.into()], Form::Copy),
            Value::Constant(constant) => self.with(&[constant.into()], Form::Copy),
            Value::Binary(op, left, right) => self.with(&[left, right], Form::Binary(op)),
            Value::Unary(op, operand) => self.with(&[operand], Form::Unary(op)),
            Value::Cast(ty, operand) => self.with(&[operand], Form::Cast(ty)),
            Value::InstanceOf(operand, ty) => self.with(&[operand], Form::InstanceOf(ty)),
            Value::New(class) => Form::New(class),
            Value::NewArray(element, length) => self.with(&[length], Form::NewArray(element)),
            Value::NewMultiArray(ty, lengths) => self.with(lengths, Form::NewMultiArray(ty)),
            Value::Invoke(invoke) => self.encode_invoke(invoke),
            Value::Load(place) => self.encode_place(place),
            Value::Binding(binding) => Form::Identity(binding),
        }
    }

    #[inline(always)]
    fn encode_place(&mut self, place: Place) -> Form {
        match place {
            Place::InstanceField(base, field) => {
                self.with(&[base.into()], Form::InstanceField(field))
            }
            Place::StaticField(field) => Form::StaticField(field),
            Place::ArrayElement(base, index) => {
                self.with(&[base.into(), index], Form::ArrayElement)
            }
        }
    }

    #[inline(always)]
    fn encode_invoke(&mut self, invoke: Invoke<'_>) -> Form {
        let Invoke { kind, method, receiver, arguments, on_interface } = invoke;
        let has_receiver = receiver.is_some();
        if let Some(receiver) = receiver {
            self.operands.push(receiver.into());
        }
        self.operands.extend(arguments.iter().copied());
        let dispatch = match kind {
            InvokeKind::Static => Dispatch::Static,
            InvokeKind::Virtual => Dispatch::Virtual,
            InvokeKind::Interface => Dispatch::Interface,
            InvokeKind::Special => Dispatch::Special,
            InvokeKind::Dynamic(bootstrap) => {
                let MethodSignature { name, ty, .. } = method;
                return Form::DynamicInvoke { has_receiver, bootstrap, name, ty };
            }
        };
        Form::Invoke { dispatch, has_receiver, on_interface, method }
    }

    #[inline(always)]
    fn with(&mut self, operands: &[Immediate], form: Form) -> Form {
        self.operands.extend_from_slice(operands);
        form
    }

    #[inline]
    fn push_targets(&mut self, targets: impl IntoIterator<Item = Unit>) -> Span {
        let start = self.targets.len();
        self.targets.extend(targets);
        Span::new(start, self.targets.len())
    }
}
