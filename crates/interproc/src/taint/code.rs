//! What the analysis looks up in a body again and again.

use flowthrough_core::ir::{Binding, Body, Immediate, Local, Stmt, Unit, Value};

/// Where a frame keeps a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Carrier {
    Local(Local),
    /// An operand of the call that started the frame, the receiver first.
    Input(u32),
    Result,
    /// An exception from a `throw` of the application.
    Thrown,
    /// An exception from a library, which no handler for a class of the application catches.
    Raised,
}

pub(super) struct Code<'a> {
    pub(super) body: &'a Body,
    is_static: bool,
    /// Sorted.
    uses: Vec<(Local, Unit)>,
    /// The units that bind inputs and exceptions.
    pub(super) bindings: Vec<Unit>,
    /// By local.
    anchors: Vec<Carrier>,
}

impl<'a> Code<'a> {
    pub(super) fn new(body: &'a Body, is_static: bool) -> Self {
        let (mut uses, mut bindings) = (Vec::new(), Vec::new());
        let mut definitions = vec![0_u32; body.local_count()];
        for unit in body.units() {
            uses.extend(body.used_locals(unit).map(|local| (local, unit)));
            bindings.extend(matches!(body.stmt(unit), Stmt::Identity(..)).then_some(unit));
            body.defined_local(unit).into_iter().for_each(|it| definitions[it.index()] += 1);
        }
        uses.sort_unstable();
        uses.dedup();
        let anchors = body.locals().map(Carrier::Local).collect();
        let mut code = Self { body, is_static, uses, bindings, anchors };
        let is_fixed = |local: Local| definitions[local.index()] == 1;
        for unit in body.units() {
            let (local, anchor) = match body.stmt(unit) {
                Stmt::Identity(local, binding) => (local, code.input(binding).map(Carrier::Input)),
                Stmt::Assign(
                    local,
                    Value::Local(from) | Value::Cast(_, Immediate::Local(from)),
                ) => (local, is_fixed(from).then(|| code.anchor(from))),
                _ => continue,
            };
            if let Some(anchor) = anchor.filter(|_| is_fixed(local)) {
                code.anchors[local.index()] = anchor;
            }
        }
        code
    }

    pub(super) fn uses(&self, local: Local) -> impl Iterator<Item = Unit> {
        let rest = &self.uses[self.uses.partition_point(|it| it.0 < local)..];
        rest.iter().take_while(move |it| it.0 == local).map(|it| it.1)
    }

    /// A name for the local's value that its copies share: two locals with one anchor are certain
    /// to be the same object.
    pub(super) fn anchor(&self, local: Local) -> Carrier {
        self.anchors[local.index()]
    }

    pub(super) fn input(&self, binding: Binding) -> Option<u32> {
        match binding {
            Binding::This(_) => Some(0),
            Binding::Parameter(index, _) => Some(index + u32::from(!self.is_static)),
            Binding::CaughtException => None,
        }
    }

    /// The locals that a call passes, each with its position, the receiver first.
    pub(super) fn operands(&self, unit: Unit) -> impl Iterator<Item = (u32, Local)> + use<'a> {
        let call = self.body.stmt(unit).invoke();
        let receiver = call.and_then(|it| it.receiver).map(Immediate::from);
        let operands =
            receiver.into_iter().chain(call.map_or(&[][..], |it| it.arguments).iter().copied());
        (0..).zip(operands).filter_map(|(index, it)| Some((index, it.as_local()?)))
    }

    pub(super) fn operand(&self, unit: Unit, position: u32) -> Option<Local> {
        self.operands(unit).find(|it| it.0 == position).map(|it| it.1)
    }
}
