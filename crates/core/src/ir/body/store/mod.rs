//! Statements packed into flat arenas, and unpacked again.
//!
//! A unit is a fixed-size record. Its operands lie side by side in one arena and the units that
//! it names in another, so that scanning uses or jumps never decodes a statement.

mod encode;

use std::ops::Range;

use super::Capacity;
use crate::ir::{
    BinaryOp, Binding, Bootstrap, ClassName, Comparison, Condition, FieldSignature, Immediate,
    Invoke, InvokeKind, Local, MethodSignature, MethodType, Operation, Place, Stmt, Symbol, Type,
    UnaryOp, Unit, Value,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    records: Vec<Record>,
    operands: Vec<Immediate>,
    targets: Vec<Unit>,
    case_values: Vec<i32>,
    /// Whether a phi has ever been stored.
    pub(super) has_had_phi: bool,
}

#[derive(Clone, Copy, Debug)]
struct Record {
    form: Form,
    defined: Option<Local>,
    operands: Span,
}

/// A range of an arena.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: u32::try_from(end).expect("arenas have 32-bit indices") }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A statement without its operands. The forms of values are assignments if the record defines a
/// local; otherwise a call drops its result and a place is written.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Copy,
    Binary(BinaryOp),
    Unary(UnaryOp),
    Cast(Type),
    InstanceOf(Type),
    New(ClassName),
    NewArray(Type),
    NewMultiArray(Type),
    Invoke {
        dispatch: Dispatch,
        has_receiver: bool,
        on_interface: bool,
        method: MethodSignature,
    },
    DynamicInvoke {
        has_receiver: bool,
        bootstrap: Bootstrap,
        name: Symbol,
        ty: MethodType,
    },
    InstanceField(FieldSignature),
    StaticField(FieldSignature),
    ArrayElement,
    Identity(Binding),
    EnterMonitor,
    ExitMonitor,
    Nop,
    Breakpoint,
    Ret,
    Phi(Span),
    If(Comparison, Span),
    Goto(Span),
    TableSwitch {
        low: i32,
        targets: Span,
    },
    /// The case values are preceded by their number.
    LookupSwitch {
        values: u32,
        targets: Span,
    },
    Return,
    ReturnVoid,
    Throw,
}

/// The kinds of call that need no bootstrap, in one byte.
#[derive(Clone, Copy, Debug)]
pub(super) enum Dispatch {
    Static,
    Virtual,
    Interface,
    Special,
}

impl Form {
    #[inline]
    pub(super) fn operation(&self) -> Operation {
        match self {
            Self::Copy => Operation::Copy,
            Self::Binary(_) => Operation::Binary,
            Self::Unary(_) => Operation::Unary,
            Self::Cast(_) => Operation::Cast,
            Self::InstanceOf(_) => Operation::InstanceOf,
            Self::New(_) | Self::NewArray(_) | Self::NewMultiArray(_) => Operation::Allocate,
            Self::Invoke { .. } | Self::DynamicInvoke { .. } => Operation::Invoke,
            Self::InstanceField(_) | Self::StaticField(_) | Self::ArrayElement => Operation::Access,
            Self::Identity(_) => Operation::Identity,
            Self::EnterMonitor | Self::ExitMonitor => Operation::Monitor,
            Self::Nop | Self::Breakpoint | Self::Ret => Operation::Nothing,
            Self::Phi(_) => Operation::Phi,
            Self::If(..) => Operation::If,
            Self::Goto(_) => Operation::Goto,
            Self::TableSwitch { .. } | Self::LookupSwitch { .. } => Operation::Switch,
            Self::Return | Self::ReturnVoid => Operation::Return,
            Self::Throw => Operation::Throw,
        }
    }

    #[inline]
    fn targets(&self) -> Range<usize> {
        match *self {
            Self::Phi(targets)
            | Self::If(_, targets)
            | Self::Goto(targets)
            | Self::TableSwitch { targets, .. }
            | Self::LookupSwitch { targets, .. } => targets.range(),
            _ => 0..0,
        }
    }
}

/// Reading.
impl Store {
    /// The number of ids handed out, those of removed units included.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub(super) fn form(&self, unit: Unit) -> &Form {
        &self.records[unit.index()].form
    }

    #[inline]
    pub(super) fn defined(&self, unit: Unit) -> Option<Local> {
        self.records[unit.index()].defined
    }

    #[inline]
    pub(super) fn operands(&self, unit: Unit) -> &[Immediate] {
        &self.operands[self.records[unit.index()].operands.range()]
    }

    /// The operands of all units, and of those that were replaced.
    #[inline]
    pub(super) fn all_operands(&self) -> &[Immediate] {
        &self.operands
    }

    /// The jump targets of a branch, or the predecessors of a phi.
    #[inline]
    pub(super) fn targets(&self, unit: Unit) -> &[Unit] {
        &self.targets[self.form(unit).targets()]
    }

    /// Inlined always, so that a caller's `match` keeps only the arms that it looks at.
    #[inline(always)]
    pub(super) fn stmt(&self, unit: Unit) -> Stmt<'_> {
        let record = &self.records[unit.index()];
        let operands = &self.operands[record.operands.range()];
        let defined = || record.defined.expect("this form defines a local");
        let assign = |value| Stmt::Assign(defined(), value);
        let base = || operands[0].as_local().expect("a base is a local");
        let access = |place| match record.defined {
            Some(local) => Stmt::Assign(local, Value::Load(place)),
            None => Stmt::Store(place, operands[operands.len() - 1]),
        };
        let call = |kind, method, has_receiver: bool, on_interface| {
            let arguments = &operands[usize::from(has_receiver)..];
            let receiver = has_receiver.then(base);
            let invoke = Invoke { kind, method, receiver, arguments, on_interface };
            record.defined.map_or(Stmt::Invoke(invoke), |it| Stmt::Assign(it, invoke.into()))
        };
        let cases = |targets: Span| {
            let (default, cases) = self.targets[targets.range()].split_last().expect("a default");
            (cases, *default)
        };
        match record.form {
            Form::Copy => assign(operands[0].into()),
            Form::Binary(op) => assign(Value::Binary(op, operands[0], operands[1])),
            Form::Unary(op) => assign(Value::Unary(op, operands[0])),
            Form::Cast(ty) => assign(Value::Cast(ty, operands[0])),
            Form::InstanceOf(ty) => assign(Value::InstanceOf(operands[0], ty)),
            Form::New(class) => assign(Value::New(class)),
            Form::NewArray(element) => assign(Value::NewArray(element, operands[0])),
            Form::NewMultiArray(ty) => assign(Value::NewMultiArray(ty, operands)),
            Form::Invoke { dispatch, has_receiver, on_interface, method } => {
                let kind = match dispatch {
                    Dispatch::Static => InvokeKind::Static,
                    Dispatch::Virtual => InvokeKind::Virtual,
                    Dispatch::Interface => InvokeKind::Interface,
                    Dispatch::Special => InvokeKind::Special,
                };
                call(kind, method, has_receiver, on_interface)
            }
            Form::DynamicInvoke { has_receiver, bootstrap, name, ty } => {
                let method = MethodSignature { class: ClassName::CALL_SITE, name, ty };
                call(InvokeKind::Dynamic(bootstrap), method, has_receiver, false)
            }
            Form::InstanceField(field) => access(Place::InstanceField(base(), field)),
            Form::StaticField(field) => access(Place::StaticField(field)),
            Form::ArrayElement => access(Place::ArrayElement(base(), operands[1])),
            Form::Identity(binding) => Stmt::Identity(defined(), binding),
            Form::EnterMonitor => Stmt::EnterMonitor(operands[0]),
            Form::ExitMonitor => Stmt::ExitMonitor(operands[0]),
            Form::Nop => Stmt::Nop,
            Form::Breakpoint => Stmt::Breakpoint,
            Form::Ret => Stmt::Ret(base()),
            Form::Phi(span) => {
                let predecessors = &self.targets[span.range()];
                Stmt::Phi { local: defined(), values: operands, predecessors }
            }
            Form::If(comparison, span) => {
                let condition = Condition::new(operands[0], comparison, operands[1]);
                Stmt::If(condition, self.targets[span.start as usize])
            }
            Form::Goto(span) => Stmt::Goto(self.targets[span.start as usize]),
            Form::TableSwitch { low, targets } => {
                let (targets, default) = cases(targets);
                Stmt::TableSwitch { key: operands[0], low, targets, default }
            }
            Form::LookupSwitch { values, targets } => {
                let (targets, default) = cases(targets);
                let counted = &self.case_values[values as usize..];
                let values = &counted[1..=counted[0] as usize];
                Stmt::LookupSwitch { key: operands[0], values, targets, default }
            }
            Form::Return => Stmt::Return(operands[0]),
            Form::ReturnVoid => Stmt::ReturnVoid,
            Form::Throw => Stmt::Throw(operands[0]),
        }
    }
}

/// Writing. What a replaced statement held stays in the arenas, unused.
impl Store {
    #[inline]
    pub(super) fn reserve(&mut self, capacity: &Capacity) {
        self.records.reserve_exact(capacity.units);
        self.operands.reserve_exact(capacity.operands);
        self.targets.reserve_exact(capacity.jump_targets);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.records.shrink_to_fit();
        self.operands.shrink_to_fit();
        self.targets.shrink_to_fit();
        self.case_values.shrink_to_fit();
    }

    #[inline(always)]
    pub(super) fn push<T: Copy>(&mut self, stmt: Stmt<'_, T>, resolve: impl Fn(T) -> Unit) -> Unit {
        let record = self.encode(stmt, resolve);
        self.records.push(record);
        Unit::new(self.records.len() - 1)
    }

    /// Forgets the unit that was pushed last.
    pub(super) fn pop(&mut self) {
        self.records.pop();
    }

    /// Moves the statement that was pushed last into `unit`.
    pub(super) fn pop_into(&mut self, unit: Unit) {
        self.records.swap_remove(unit.index());
    }

    pub(super) fn defined_mut(&mut self, unit: Unit) -> &mut Option<Local> {
        &mut self.records[unit.index()].defined
    }

    pub(super) fn operands_mut(&mut self, unit: Unit) -> &mut [Immediate] {
        &mut self.operands[self.records[unit.index()].operands.range()]
    }

    pub(super) fn targets_mut(&mut self, unit: Unit) -> &mut [Unit] {
        &mut self.targets[self.records[unit.index()].form.targets()]
    }

    /// Takes an operand out of a phi, and puts the last one in its place.
    pub(super) fn swap_remove_phi_operand(&mut self, phi: Unit, position: usize) {
        let Record { form: Form::Phi(targets), operands, .. } = &mut self.records[phi.index()]
        else {
            unreachable!("only a phi has predecessors");
        };
        targets.end -= 1;
        self.targets[targets.start as usize + position] = self.targets[targets.end as usize];
        // A phi with too few values is invalid, and stays so.
        if position < operands.range().len() {
            operands.end -= 1;
            self.operands[operands.start as usize + position] =
                self.operands[operands.end as usize];
        }
    }

    /// The targets of all units.
    pub(super) fn all_targets_mut(&mut self) -> &mut [Unit] {
        &mut self.targets
    }
}
