//! Putting a new body together from the statements of others.

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{
    Body, BodyBuilder, ClassName, Dialect, Label, Local, Position, Stmt, Trap, Type, UnboundLabel,
    Unit, Value,
};

/// Names that no local of a body has: `$t0`, `$t1` and so on, or in textbook code `t1`, `t2`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FreshNames {
    prefix: &'static str,
    next: u64,
}

impl FreshNames {
    pub(crate) fn new(body: &Body) -> Self {
        let (prefix, first) = if body.dialect() == Dialect::Jvm { ("$t", 0) } else { ("t", 1) };
        let number = |local| body.local_name(local).strip_prefix(prefix)?.parse::<u32>().ok();
        let last = body.locals().filter_map(number).max();
        Self { prefix, next: last.map_or(first, |last| u64::from(last) + 1) }
    }

    pub(crate) fn take(&mut self) -> String {
        self.next += 1;
        format!("{}{}", self.prefix, self.next - 1)
    }
}

/// A builder that starts with the locals of a body, under their ids. It counts statements, so
/// that traps can be given as ranges of them.
#[derive(Debug)]
pub(crate) struct Assembly {
    builder: BodyBuilder,
    names: FreshNames,
    length: usize,
    traps: Vec<(ClassName, Range<usize>, usize)>,
}

impl Assembly {
    pub(crate) fn new(body: &Body) -> Self {
        let mut builder = BodyBuilder::new(body.signature(), body.dialect());
        builder.reserve(body.unit_count(), body.local_count());
        for local in body.locals() {
            let source_name = body.source_name(local).unwrap_or_default();
            builder.source_local(body.local_name(local), source_name, body.local_type(local));
        }
        Self { builder, names: FreshNames::new(body), length: 0, traps: Vec::new() }
    }

    /// The number of statements so far, which is the index of the next.
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    pub(crate) fn temporary(&mut self, ty: Type) -> Local {
        self.builder.local(&self.names.take(), ty)
    }

    pub(crate) fn label(&mut self) -> Label {
        self.builder.label()
    }

    /// New labels, as a function from `0..count`.
    pub(crate) fn labels(&mut self, count: usize) -> impl Fn(usize) -> Label + Copy + use<> {
        let first = self.label().index();
        (1..count).for_each(|_| _ = self.label());
        move |index| Label::from_index(first + index)
    }

    pub(crate) fn bind(&mut self, label: Label) {
        self.builder.bind(label);
    }

    pub(crate) fn set_position(&mut self, position: Position) {
        self.builder.set_position(position);
    }

    pub(crate) fn push(&mut self, stmt: Stmt<'_, Label>) {
        self.builder.push(stmt);
        self.length += 1;
    }

    /// Adds a unit of another body. `target` is asked for each unit that it names, in order.
    pub(crate) fn copy(&mut self, body: &Body, unit: Unit, mut target: impl FnMut(Unit) -> Label) {
        let stmt = body.stmt(unit);
        if let Stmt::Assign(local, Value::Cast(ty, operand)) = stmt
            && body.is_implied_cast(unit)
        {
            self.builder.implied_cast(local, ty, operand);
            self.length += 1;
            return;
        }
        let labels: Vec<_> = match stmt {
            Stmt::TableSwitch { targets, .. }
            | Stmt::LookupSwitch { targets, .. }
            | Stmt::Phi { predecessors: targets, .. } => {
                targets.iter().map(|&unit| target(unit)).collect()
            }
            _ => Vec::new(),
        };
        self.push(match stmt {
            Stmt::Assign(local, value) => Stmt::Assign(local, value),
            Stmt::Store(place, value) => Stmt::Store(place, value),
            Stmt::Identity(local, binding) => Stmt::Identity(local, binding),
            Stmt::Invoke(call) => Stmt::Invoke(call),
            Stmt::If(condition, to) => Stmt::If(condition, target(to)),
            Stmt::Goto(to) => Stmt::Goto(target(to)),
            Stmt::TableSwitch { key, low, default, .. } => {
                Stmt::TableSwitch { key, low, targets: &labels, default: target(default) }
            }
            Stmt::LookupSwitch { key, values, default, .. } => {
                Stmt::LookupSwitch { key, values, targets: &labels, default: target(default) }
            }
            Stmt::Return(value) => Stmt::Return(value),
            Stmt::ReturnVoid => Stmt::ReturnVoid,
            Stmt::Throw(value) => Stmt::Throw(value),
            Stmt::EnterMonitor(value) => Stmt::EnterMonitor(value),
            Stmt::ExitMonitor(value) => Stmt::ExitMonitor(value),
            Stmt::Nop => Stmt::Nop,
            Stmt::Breakpoint => Stmt::Breakpoint,
            Stmt::Ret(local) => Stmt::Ret(local),
            Stmt::Phi { local, values, .. } => Stmt::Phi { local, values, predecessors: &labels },
        });
    }

    /// Adds a trap with the lowest precedence so far, unless it covers nothing.
    pub(crate) fn trap(&mut self, exception: ClassName, covered: Range<usize>, handler: usize) {
        if !covered.is_empty() {
            self.traps.push((exception, covered, handler));
        }
    }

    pub(crate) fn finish(mut self) -> Result<Body, UnboundLabel> {
        let mut body = self.builder.finish()?;
        for (exception, covered, handler) in self.traps.drain(..) {
            let end = (covered.end < self.length).then(|| body.unit_at(covered.end));
            let (begin, handler) = (body.unit_at(covered.start), body.unit_at(handler));
            body.add_trap(Trap { exception, begin, end, handler }).expect("the units exist");
        }
        Ok(body)
    }
}
