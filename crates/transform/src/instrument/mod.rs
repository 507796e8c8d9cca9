//! Inserting code into a body so that it still verifies, and does what it did.
//!
//! Tell an [`Instrumentation`] where code goes, and write that code with a [`Code`]:
//!
//! ```
//! # use flowthrough_core::ir::*;
//! # use flowthrough_transform::instrument::Instrumentation;
//! # let scene = Scene::new();
//! let body = flowthrough_jimple::parse_body(&scene, "int f(int a) { b = 6 / a; return b; }")?;
//! let log = scene.method_signature("Log", "write", &[Type::STRING], Type::VOID);
//!
//! let mut probes = Instrumentation::new(&scene, &body);
//! probes.at_entry(|code| code.call(log, &[code.string("enter")]));
//! probes.on_exit(|code| code.call(log, &[code.string("leave")]));
//! probes.finish()?.validate(&scene)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod traps;
mod weave;

use std::ops::Range;

use flowthrough_core::graph::{Edge, EdgeKind};
use flowthrough_core::ir::{
    Body, Dialect, Immediate, Local, Operation, Scene, Stmt, Type, UnboundLabel, Unit,
};

pub use self::code::Code;
use crate::frames::Frames;

/// Why code cannot be inserted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InstrumentError {
    /// The body is in SSA form or in the textbook dialect, or runs off its end.
    #[error("only a valid Jimple body that is not in SSA form can be instrumented")]
    UnsupportedBody,
    /// Code was to follow a `return` or a `throw`, whose index this is.
    #[error("nothing runs after unit {0}; use `on_return`, `on_throw` or a handler's edge")]
    NeverCompletes(usize),
    /// The edge, which leaves the unit with this index, is not one of the body's.
    #[error("unit {0} has no such edge")]
    UnknownEdge(usize),
    /// Inserted code uses an object before its constructor has run, which the JVM forbids.
    #[error("the code at unit {unit} uses {local} before its constructor has run")]
    Unconstructed {
        /// The index of the unit at which the code was to go.
        unit: usize,
        /// The name of the local that holds the object.
        local: String,
    },
    /// Inserted code jumps to a label that the same piece of code does not bind.
    #[error("inserted code jumps to a label that it does not bind")]
    UnboundLabel,
}

impl From<UnboundLabel> for InstrumentError {
    fn from(_: UnboundLabel) -> Self {
        Self::UnboundLabel
    }
}

/// Code to insert into one body. Nothing changes until [`finish`](Self::finish), so graphs and
/// results of the body can be used meanwhile. Code for one place runs in the order of insertion.
///
/// An exception from inserted code passes the method's handlers by, unless that code
/// [asks otherwise](Code::let_handlers_catch), and releases the monitors that the method holds.
#[derive(Debug)]
#[must_use = "nothing is inserted until `finish`"]
pub struct Instrumentation<'a> {
    scene: &'a Scene,
    body: &'a Body,
    frames: Frames,
    code: Code<'a>,
    /// The number of units that bind `this` and the parameters.
    prologue: usize,
    insertions: Vec<Insertion>,
    /// Each with the local in which it expects the exception.
    on_throw: Vec<(Local, Snippet)>,
    bailout: Option<Snippet>,
    error: Option<InstrumentError>,
}

/// A run of the statements that a [`Code`] has recorded.
#[derive(Clone, Debug)]
struct Snippet {
    units: Range<usize>,
    traps: Range<usize>,
    is_caught: bool,
}

#[derive(Debug)]
struct Insertion {
    /// The index of a unit.
    index: usize,
    slot: Slot,
    snippet: Snippet,
}

/// The places around a unit, in the order in which they are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// Where no jump to the unit leads. The unit is the first after the prologue.
    Entry,
    AfterPrologue,
    /// The edge to this handler from the unit with that index.
    Landing(usize),
    Before,
    Return,
    /// The jump at this position among the unit's targets.
    Jump(usize),
    FallThrough,
}

impl<'a> Instrumentation<'a> {
    /// Starts to instrument a valid body.
    pub fn new(scene: &'a Scene, body: &'a Body) -> Self {
        let is_supported = body.dialect() == Dialect::Jvm
            && body.last_unit().is_some_and(|last| !body.falls_through(last))
            && !body.units().any(|unit| body.is_phi(unit));
        Self {
            scene,
            body,
            frames: Frames::new(scene, body),
            code: Code::new(scene, body),
            prologue: body.first_non_identity().map_or(0, |unit| body.index_of(unit)),
            insertions: Vec::new(),
            on_throw: Vec::new(),
            bailout: None,
            error: (!is_supported).then_some(InstrumentError::UnsupportedBody),
        }
    }

    /// A new local, by which one piece of inserted code can hand a value to another.
    pub fn local(&mut self, ty: Type) -> Local {
        self.code.local(ty)
    }

    /// Whether a local holds, before a unit, an object whose constructor has not yet run. Code can
    /// copy and compare such an object, but not pass it or look at it.
    pub fn is_unconstructed(&self, local: Local, unit: Unit) -> bool {
        self.frames.before(unit).is_unconstructed(local)
    }

    /// Runs code once when the method starts: in a constructor, before `super(…)`.
    pub fn at_entry(&mut self, write: impl FnOnce(&mut Code<'a>)) {
        let snippet = self.code.record(write);
        self.insert(self.prologue, Slot::Entry, snippet);
    }

    /// Runs code as soon as `this` can be used: in a constructor after `super(…)` or `this(…)`,
    /// and in any other method at the entry.
    pub fn once_constructed(&mut self, write: impl FnOnce(&mut Code<'a>)) {
        let (body, snippet) = (self.body, self.code.record(write));
        if !body.first_unit().is_some_and(|first| self.frames.before(first).awaits_super) {
            return self.insert(self.prologue, Slot::Entry, snippet);
        }
        for (index, unit) in body.units().enumerate() {
            if self.frames.before(unit).awaits_super && !self.frames.after(unit).awaits_super {
                self.insert(index, Slot::FallThrough, snippet.clone());
            }
        }
    }

    /// Runs code whenever a unit is about to, however control reaches it. Nothing can precede an
    /// identity statement, so code for one runs right after it, or after all the parameters.
    #[doc(alias = "insertBefore")]
    pub fn before(&mut self, unit: Unit, write: impl FnOnce(&mut Code<'a>)) {
        let snippet = self.code.record(write);
        match self.body.operation(unit) {
            Operation::Identity => self.insert_falling_through(unit, snippet),
            _ => self.insert(self.body.index_of(unit), Slot::Before, snippet),
        }
    }

    /// Runs code whenever a unit has completed without an exception; for a branch, on each edge.
    #[doc(alias = "insertAfter")]
    pub fn after(&mut self, unit: Unit, write: impl FnOnce(&mut Code<'a>)) {
        let (index, snippet) = (self.body.index_of(unit), self.code.record(write));
        for position in 0..self.body.jump_targets(unit).len() {
            self.insert(index, Slot::Jump(position), snippet.clone());
        }
        if self.body.falls_through(unit) {
            self.insert_falling_through(unit, snippet);
        } else if !self.body.branches(unit) {
            self.error.get_or_insert(InstrumentError::NeverCompletes(index));
        }
    }

    /// Runs code when control takes one edge of the body's `UnitGraph`, and not when it takes
    /// another between the same units. On an edge to a handler, the handler's local already holds
    /// the exception.
    #[doc(alias = "insertOnEdge")]
    pub fn on_edge(&mut self, edge: Edge<Unit>, write: impl FnOnce(&mut Code<'a>)) {
        let (body, snippet) = (self.body, self.code.record(write));
        let from = body.index_of(edge.from);
        // Among the successors of an `if`, its one target comes second.
        let position = edge.index.wrapping_sub(body.falls_through(edge.from).into());
        let falls_to = body.next(edge.from).filter(|_| body.falls_through(edge.from));
        match edge.kind {
            EdgeKind::FallThrough if falls_to == Some(edge.to) => {
                self.insert_falling_through(edge.from, snippet);
            }
            EdgeKind::Handler if body.is_handler(edge.to) => {
                self.insert(body.index_of(edge.to), Slot::Landing(from), snippet);
            }
            EdgeKind::Taken | EdgeKind::Case | EdgeKind::Default
                if body.jump_targets(edge.from).get(position) == Some(&edge.to) =>
            {
                self.insert(from, Slot::Jump(position), snippet);
            }
            _ => _ = self.error.get_or_insert(InstrumentError::UnknownEdge(from)),
        }
    }

    /// Runs code when the method returns. `write` is called for each `return`, with its operand.
    pub fn on_return(&mut self, mut write: impl FnMut(&mut Code<'a>, Option<Immediate>)) {
        let (scene, body) = (self.scene, self.body);
        for (index, unit) in body.units().enumerate() {
            let result = match body.stmt(unit) {
                Stmt::Return(result) => Some(result),
                Stmt::ReturnVoid => None,
                _ => continue,
            };
            // A constant that fails to link must do so before the method counts as returning.
            if let Some(Immediate::Constant(constant)) = result
                && constant.needs_linking()
            {
                self.before(unit, |code| {
                    code.let_handlers_catch();
                    code.compute(constant.ty(scene), constant);
                });
            }
            let snippet = self.code.record(|code| write(code, result));
            self.insert(index, Slot::Return, snippet);
        }
    }

    /// Runs code when an exception leaves the method, which then goes on its way. `write` gets the
    /// local that holds it.
    ///
    /// Exceptions from inserted code count too, but for code at the entry and at exits. The JVM
    /// lets no handler cover a constructor's call of `super(…)` or `this(…)`.
    pub fn on_throw(&mut self, write: impl FnOnce(&mut Code<'a>, Local)) {
        let exception = self.local(Type::THROWABLE);
        self.on_throw.push((exception, self.code.record(|code| write(code, exception))));
    }

    /// Runs code exactly once when the method ends: [`on_return`](Self::on_return) and
    /// [`on_throw`](Self::on_throw) in one.
    pub fn on_exit(&mut self, mut write: impl FnMut(&mut Code<'a>)) {
        self.on_return(|code, _| write(code));
        self.on_throw(|code, _| write(code));
    }

    /// Gives the code that [`Code::bail_out`] leads to, with no monitor held and no handler in
    /// force. It must not run off its end.
    pub(crate) fn on_bailout(&mut self, write: impl FnOnce(&mut Code<'a>)) {
        self.bailout = Some(self.code.record(write));
    }

    /// A copy of the body with the code inserted. Locals keep their ids, and units do not.
    pub fn finish(self) -> Result<Body, InstrumentError> {
        match self.error {
            Some(error) => Err(error),
            None if self.insertions.is_empty() && self.on_throw.is_empty() => Ok(self.body.clone()),
            None => weave::weave(self),
        }
    }

    fn insert(&mut self, index: usize, slot: Slot, snippet: Snippet) {
        if !snippet.units.is_empty() {
            self.insertions.push(Insertion { index, slot, snippet });
        }
    }

    fn insert_falling_through(&mut self, unit: Unit, snippet: Snippet) {
        match self.body.index_of(unit) {
            index if index < self.prologue => {
                self.insert(self.prologue, Slot::AfterPrologue, snippet)
            }
            index => self.insert(index, Slot::FallThrough, snippet),
        }
    }
}
