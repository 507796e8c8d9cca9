//! Making a body in code.

use super::layout::Layout;
use super::{Body, Dialect, Local, Position, Trap, Unit};
use crate::ir::id::define_id;
use crate::ir::{Binding, Immediate, MethodSignature, Stmt, Type, Value};

define_id! {
    /// A place in a body under construction, which can be jumped to before it is reached.
    Label
}

/// A label was used, but no statement stands at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is used, but no statement stands at it")]
pub struct UnboundLabel(pub Label);

/// The sizes that [`BodyBuilder::reserve_exact`] makes room for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capacity {
    /// Statements.
    pub units: usize,
    /// Locals and constants that statements read.
    pub operands: usize,
    /// Targets of jumps and switches.
    pub jump_targets: usize,
    /// Labels.
    pub labels: usize,
    /// Locals.
    pub locals: usize,
    /// Bytes of the locals' names and source names.
    pub name_bytes: usize,
}

/// Makes a [`Body`] from first statement to last. See the [module's example](crate::ir).
///
/// It checks only that labels are bound; [`Body::validate`] checks the rest.
#[derive(Debug)]
pub struct BodyBuilder {
    /// Until `finish`, its jumps hold the indices of labels in place of units.
    body: Body,
    labels: Vec<Option<Unit>>,
    traps: Vec<Trap<Label>>,
    position: Position,
}

impl BodyBuilder {
    /// Starts the body of this method.
    pub fn new(signature: MethodSignature, dialect: Dialect) -> Self {
        let body = Body {
            signature,
            dialect,
            revision: 0,
            is_verified: false,
            store: Default::default(),
            layout: Default::default(),
            locals: Default::default(),
            traps: Vec::new(),
            positions: Vec::new(),
            source_labels: Vec::new(),
            implied_casts: Vec::new(),
            references: Default::default(),
        };
        Self { body, labels: Vec::new(), traps: Vec::new(), position: Position::default() }
    }

    /// Makes room for about this many more units and locals.
    pub fn reserve(&mut self, units: usize, locals: usize) {
        let (operands, name_bytes) = (units + units / 2, 4 * locals);
        self.reserve_exact(Capacity { units, operands, locals, name_bytes, ..Capacity::default() });
    }

    /// Makes room for exactly so much more. A body that gets no more than that never reallocates.
    #[inline]
    pub fn reserve_exact(&mut self, capacity: Capacity) {
        self.body.store.reserve(&capacity);
        self.body.locals.reserve(&capacity);
        self.body.positions.reserve_exact(capacity.units);
        self.labels.reserve_exact(capacity.labels);
    }

    /// Adds a local.
    #[inline]
    pub fn local(&mut self, name: &str, ty: Type) -> Local {
        self.body.add_local(name, ty)
    }

    /// Adds a local that stands for a variable of the source.
    #[inline]
    pub fn source_local(&mut self, name: &str, source_name: &str, ty: Type) -> Local {
        self.body.locals.push(name, source_name, ty)
    }

    /// Adds a local, and the statement that binds `@this` to it.
    pub fn this(&mut self, name: &str) -> Local {
        let ty = self.body.signature.class.into();
        let local = self.local(name, ty);
        self.push(Stmt::Identity(local, Binding::This(ty)));
        local
    }

    /// Adds a local, and the statement that binds a parameter, counted from 0, to it.
    pub fn parameter(&mut self, name: &str, parameter: u32, ty: Type) -> Local {
        let local = self.local(name, ty);
        self.push(Stmt::Identity(local, Binding::Parameter(parameter, ty)));
        local
    }

    /// A new label, to [`bind`](Self::bind) before or after it is used.
    #[inline]
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label::new(self.labels.len() - 1)
    }

    /// Puts a label on the next statement.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.labels[label.index()] = Some(Unit::new(self.body.store.len()));
    }

    /// A new label on the next statement.
    #[inline]
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Gives this position to the statements that follow.
    #[inline]
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// Adds a statement.
    // Inlined always, so that a statement of a known form is packed without being built first.
    #[inline(always)]
    pub fn push(&mut self, stmt: Stmt<'_, Label>) -> Unit {
        let unit = self.body.store.push(stmt, |label| Unit::new(label.index()));
        self.body.set_position(unit, self.position);
        unit
    }

    /// Adds `local = value`.
    #[inline(always)]
    pub fn assign<'a>(&mut self, local: Local, value: impl Into<Value<'a>>) -> Unit {
        self.push(Stmt::Assign(local, value.into()))
    }

    /// Adds `local = (ty) operand`, as a cast that is [implied](Body::is_implied_cast).
    pub fn implied_cast(&mut self, local: Local, ty: Type, operand: Immediate) -> Unit {
        let unit = self.assign(local, Value::Cast(ty, operand));
        self.body.implied_casts.push((unit, ty));
        unit
    }

    /// Says that the code is [verified](Body::is_verified), which spares analyses a check.
    pub fn assume_verified(&mut self) {
        self.body.is_verified = true;
    }

    /// Adds a trap. Its end may be a label that is bound after the last statement.
    pub fn trap(&mut self, trap: Trap<Label>) {
        self.traps.push(trap);
    }

    /// The finished body.
    pub fn finish(self) -> Result<Body, UnboundLabel> {
        let Self { mut body, labels, traps, .. } = self;
        let count = body.store.len();
        let bound = |label: Label| labels.get(label.index()).copied().flatten();
        let resolve =
            |label| bound(label).filter(|it| it.index() < count).ok_or(UnboundLabel(label));
        for target in body.store.all_targets_mut() {
            *target = resolve(Label::new(target.index()))?;
        }
        body.traps.reserve_exact(traps.len());
        for Trap { exception, begin, end, handler } in traps {
            let end = end.filter(|&end| bound(end) != Some(Unit::new(count)));
            let (begin, handler) = (resolve(begin)?, resolve(handler)?);
            body.traps.push(Trap { exception, begin, end: end.map(resolve).transpose()?, handler });
        }
        body.layout = Layout::sequential(count);
        Ok(body)
    }
}

impl Body {
    /// Gives back spare capacity, for a body that will be kept.
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink_to_fit();
        self.locals.shrink_to_fit();
        self.positions.shrink_to_fit();
    }
}
