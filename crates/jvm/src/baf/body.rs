//! A method's code in Baf.

use std::any::Any;

use flowthrough_core::ir::{BodyError, Method, MethodSignature, Position, Scene, Trap};

use super::graph::Detours;
use super::{BafUnit, Cases, Decoder, Instruction, Listing};
use crate::classfile::{ClassFile, Code};
use crate::fault::{Fault, Result};

/// The instructions and traps of a method, as its class file has them: with subroutines and
/// unreachable code.
///
/// It is a [`DirectedGraph`](flowthrough_core::graph::DirectedGraph) of its units. As for the
/// JVM's verifier, every instruction that a trap covers leads to the handler. A `jsr` leads to its
/// subroutine, and a `ret` to the instruction after each `jsr` that may have filled its slot.
#[derive(Clone, Debug)]
pub struct BafBody {
    signature: MethodSignature,
    max_stack: u16,
    max_locals: u16,
    pub(super) listing: Listing,
    pub(super) detours: Detours,
}

impl BafBody {
    /// Decodes a method that `scene` has loaded from a class file.
    pub fn of(scene: &Scene, method: &Method) -> std::result::Result<Self, BodyError> {
        Self::decode(scene, method).map_err(|fault| fault.in_method(scene, method.signature))
    }

    fn decode(scene: &Scene, method: &Method) -> Result<Self> {
        let (file, key) = (method.body_source())
            .and_then(|(source, key)| {
                Some(((source as &dyn Any).downcast_ref::<ClassFile>()?, key))
            })
            .ok_or_else(|| Fault::new("it has no bytecode"))?;
        let pool = file.pool(scene);
        let code = Code::read(&pool, key)?;
        let mut listing = Listing::default();
        Decoder::default().decode(&pool, &code, &mut listing)?;
        let detours = Detours::of(&listing)?;
        let Code { max_stack, max_locals, .. } = code;
        Ok(Self { signature: method.signature, max_stack, max_locals, listing, detours })
    }

    /// The method that this is the code of.
    pub fn signature(&self) -> MethodSignature {
        self.signature
    }

    /// The most words on the stack that the class file allows.
    pub fn max_stack(&self) -> u16 {
        self.max_stack
    }

    /// The number of slots that the class file declares.
    pub fn max_locals(&self) -> u16 {
        self.max_locals
    }

    /// The units, in order.
    #[inline]
    pub fn units(&self) -> impl DoubleEndedIterator<Item = BafUnit> + ExactSizeIterator + use<> {
        (0..self.listing.instructions.len() as u32).map(BafUnit)
    }

    #[inline]
    pub(super) fn unit_at(&self, index: usize) -> Option<BafUnit> {
        (index < self.listing.instructions.len()).then_some(BafUnit(index as u32))
    }

    /// What a unit does.
    #[inline]
    pub fn instruction(&self, unit: BafUnit) -> Instruction {
        self.listing.instructions[unit.index()]
    }

    /// A unit's offset and line.
    #[inline]
    pub fn position(&self, unit: BafUnit) -> Position {
        self.listing.origins[unit.index()].into()
    }

    /// The values of a switch in ascending order, each with where it leads.
    pub fn cases(&self, cases: Cases) -> impl ExactSizeIterator<Item = (i32, BafUnit)> {
        let targets = self.listing.case_targets[cases.range()].iter().copied();
        self.listing.case_values[cases.range()].iter().copied().zip(targets)
    }

    /// The traps, in order of precedence. One that catches anything names `Throwable`.
    pub fn traps(&self) -> impl ExactSizeIterator<Item = Trap<BafUnit>> {
        self.listing.guards.iter().map(|guard| Trap {
            exception: guard.exception,
            begin: BafUnit(guard.covered.start as u32),
            end: self.unit_at(guard.covered.end),
            handler: guard.handler,
        })
    }
}
