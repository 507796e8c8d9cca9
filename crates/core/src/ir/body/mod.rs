//! A method's code, and the questions that it answers.

mod box_index;
mod boxes;
mod builder;
mod edit;
mod layout;
mod locals;
mod patch;
mod phi;
mod references;
mod store;

use std::sync::OnceLock;

pub use boxes::ValueBox;
pub use builder::{BodyBuilder, Capacity, Label, UnboundLabel};
pub use edit::EditError;
pub use layout::{Numbering, Units};
pub use locals::Local;
pub use patch::Patch;
pub use references::UnitBox;

use self::box_index::References;
use self::layout::Layout;
use self::locals::Locals;
use self::store::Store;
use super::id::define_id;
use super::{Binding, ClassName, Immediate, MethodSignature, Operation, Stmt, Type, Value};

define_id! {
    /// A statement of a [`Body`]. The id stays the same while the body is edited, so the order of
    /// ids is not the order of the body: [`Body::index_of`] gives that.
    Unit
}

/// The language that a body is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Jimple, with Java's types and exceptions.
    Jvm,
    /// Textbook three-address code. Every local is a [`Type::WORD`] and may be
    /// an input, nothing is caught, and running off the end returns 0.
    Textbook,
}

/// Where a unit came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The line in the source file, counted from 1.
    pub line: Option<u32>,
    /// The offset of the instruction in the method's bytecode.
    pub offset: Option<u32>,
}

/// Stands for `None` in a stored position, which is half the size of a [`Position`].
const NOWHERE: u32 = u32::MAX;

/// A range of units whose exceptions a handler catches. Earlier traps take precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trap<Target = Unit> {
    /// The class that is caught, with its subclasses.
    pub exception: ClassName,
    /// The first unit that is covered.
    pub begin: Target,
    /// The first unit after the range, or `None` if the range runs to the end of the body.
    pub end: Option<Target>,
    /// Where control goes.
    pub handler: Target,
}

/// The code of a method: locals, units in order, and traps.
///
/// Make one with a [`BodyBuilder`]. Graphs and results borrow the body, so none outlives an edit;
/// record edits in a [`Patch`] while one is in use. Queries panic on an id of another body.
#[doc(alias = "JimpleBody", alias = "UnitPatchingChain")]
#[derive(Clone, Debug)]
pub struct Body {
    signature: MethodSignature,
    dialect: Dialect,
    /// Counts edits, so that a patch for an earlier state is refused.
    revision: u32,
    /// Any edit clears it.
    is_verified: bool,
    store: Store,
    layout: Layout,
    locals: Locals,
    traps: Vec<Trap>,
    /// Line and offset by unit id. It may be shorter than the store.
    positions: Vec<[u32; 2]>,
    /// By unit id, up to the last unit that has one.
    source_labels: Vec<Option<Box<str>>>,
    /// Sorted, each with the type that it was made with.
    implied_casts: Vec<(Unit, Type)>,
    /// Built by the first question or edit that needs it, and kept up to date from then on.
    references: OnceLock<Box<References>>,
}

impl Body {
    /// The method that this is the code of.
    #[inline]
    pub fn signature(&self) -> MethodSignature {
        self.signature
    }

    /// The language that it is in.
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// A number that every edit changes, so that code can tell whether a body has been edited.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Whether the body is, without any edit, code that runs only if the JVM's verifier accepts it.
    /// No run of such code reads a local before it is assigned.
    #[inline]
    pub fn is_verified(&self) -> bool {
        self.is_verified
    }

    /// What a unit does.
    #[inline(always)]
    pub fn stmt(&self, unit: Unit) -> Stmt<'_> {
        self.store.stmt(unit)
    }

    /// The kind of thing that a unit does.
    #[inline]
    pub fn operation(&self, unit: Unit) -> Operation {
        self.store.form(unit).operation()
    }

    /// The local that a unit assigns.
    #[inline]
    pub fn defined_local(&self, unit: Unit) -> Option<Local> {
        self.store.defined(unit)
    }

    /// The locals and constants that a unit reads, from left to right as it is written.
    #[inline]
    pub fn operands(&self, unit: Unit) -> &[Immediate] {
        self.store.operands(unit)
    }

    /// Every operand of every unit, in no particular order, and perhaps some that edits have
    /// replaced. A scan of this is the quickest way to rule something out for a whole body.
    #[inline]
    pub fn all_operands(&self) -> &[Immediate] {
        self.store.all_operands()
    }

    /// The locals that a unit reads, once for each time that they appear.
    #[inline]
    pub fn used_locals(&self, unit: Unit) -> impl Iterator<Item = Local> {
        self.operands(unit).iter().filter_map(|operand| operand.as_local())
    }

    /// Whether control can go on to the next unit.
    #[doc(alias = "fallsThrough")]
    #[inline]
    pub fn falls_through(&self, unit: Unit) -> bool {
        self.operation(unit).falls_through()
    }

    /// Whether the unit is an `if`, a `goto` or a switch.
    #[inline]
    pub fn branches(&self, unit: Unit) -> bool {
        self.operation(unit).branches()
    }

    /// Where a unit jumps to. For a switch, the cases come first and the default last.
    #[inline]
    pub fn jump_targets(&self, unit: Unit) -> &[Unit] {
        if self.branches(unit) { self.store.targets(unit) } else { &[] }
    }

    /// Whether the unit is a phi.
    #[inline]
    pub fn is_phi(&self, unit: Unit) -> bool {
        self.store.has_had_phi && self.operation(unit) == Operation::Phi
    }

    /// The traps, in order of precedence.
    #[inline]
    pub fn traps(&self) -> &[Trap] {
        &self.traps
    }

    /// The indices, in the sense of [`index_of`](Self::index_of), of the units that a trap covers.
    #[inline]
    pub fn covered_range(&self, trap: &Trap) -> std::ops::Range<usize> {
        self.index_of(trap.begin)..trap.end.map_or(self.unit_count(), |end| self.index_of(end))
    }

    /// Where a unit came from.
    #[inline]
    pub fn position(&self, unit: Unit) -> Position {
        let stored = self.positions.get(unit.index()).unwrap_or(&[NOWHERE; 2]);
        let [line, offset] = stored.map(|part| (part != NOWHERE).then_some(part));
        Position { line, offset }
    }

    /// Records where a unit came from.
    #[inline]
    pub fn set_position(&mut self, unit: Unit, position: Position) {
        let stored = [position.line, position.offset].map(|part| part.unwrap_or(NOWHERE));
        if let Some(known) = self.positions.get_mut(unit.index()) {
            *known = stored;
        } else if stored != [NOWHERE; 2] {
            while self.positions.len() < unit.index() {
                self.positions.push([NOWHERE; 2]);
            }
            self.positions.push(stored);
        }
    }

    /// The label that the author of textbook code gave a unit, as it was written: `D1` or `(3)`.
    pub fn source_label(&self, unit: Unit) -> Option<&str> {
        self.source_labels.get(unit.index())?.as_deref()
    }

    /// Gives a unit a label that no other has.
    pub fn set_source_label(&mut self, unit: Unit, label: &str) {
        if self.source_labels.len() <= unit.index() {
            self.source_labels.resize(unit.index() + 1, None);
        }
        self.source_labels[unit.index()] = Some(label.into());
    }

    /// Whether a unit is a cast that is there only to give its operand a narrower type, which the
    /// JVM's verifier infers without it. The program makes no such check, so the class writer
    /// leaves the cast out wherever it could fail.
    #[inline]
    pub fn is_implied_cast(&self, unit: Unit) -> bool {
        !self.implied_casts.is_empty()
            && matches!(self.stmt(unit), Stmt::Assign(_, Value::Cast(ty, _))
                if self.implied_casts.binary_search(&(unit, ty)).is_ok())
    }

    /// The first unit after those that bind `this` and the parameters.
    #[doc(alias = "getFirstNonIdentityStmt")]
    pub fn first_non_identity(&self) -> Option<Unit> {
        self.units().find(|&unit| {
            !matches!(self.stmt(unit), Stmt::Identity(_, Binding::This(_) | Binding::Parameter(..)))
        })
    }

    /// The local that `@this` is bound to.
    pub fn this_local(&self) -> Option<Local> {
        self.bound_local(|binding| matches!(binding, Binding::This(_)))
    }

    /// The local that a parameter, counted from 0, is bound to.
    pub fn parameter_local(&self, parameter: u32) -> Option<Local> {
        self.bound_local(|binding| matches!(binding, Binding::Parameter(n, _) if n == parameter))
    }

    fn bound_local(&self, wanted: impl Fn(Binding) -> bool) -> Option<Local> {
        let mut bindings = self.units().map_while(|unit| match self.stmt(unit) {
            Stmt::Identity(local, binding) => Some((local, binding)),
            _ => None,
        });
        bindings.find(|&(_, binding)| wanted(binding)).map(|(local, _)| local)
    }
}
