//! Arrays. One is the address of its first element, and its length lies in the quad before that.

use flowthrough_analyses::{ArrayBounds, BoundsCheck};
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::ForwardBranchedFlowAnalysis;
use flowthrough_core::ir::{Immediate, Local, Operation, Scene, Unit};
use flowthrough_x86lite::Condition::{Equal, GreaterOrEqual, Less, LessOrEqual};
use flowthrough_x86lite::Operand;
use flowthrough_x86lite::Register::{self, Rax, Rcx, Rdi};
use foldhash::HashSet;

use super::Emitter;
use crate::error::{Fault, Result};
use crate::kinds::Kinds;
use crate::routines::Stop;

const LENGTH: i32 = -8;
/// Linux maps nothing below this address, so a smaller value is certainly a number.
const LOWEST_ADDRESS: i64 = 1 << 16;
/// In a larger function, proving indexes would take longer than all the rest of compiling.
const MOST_UNITS_FOR_PROOFS: usize = 5_000;

/// What need not be checked.
pub(super) struct ArrayFacts {
    kinds: Kinds,
    /// The statements whose index is always within bounds.
    proved: HashSet<Unit>,
    /// The locals that have been found to be arrays since the last label.
    checked: HashSet<Local>,
}

impl ArrayFacts {
    pub(super) fn new(
        scene: &Scene,
        graph: &UnitGraph<'_>,
        kinds: Kinds,
        proves: bool,
    ) -> Result<Self> {
        let (body, mut proved) = (graph.body(), HashSet::default());
        let mut accesses =
            body.units().filter(|&it| body.operation(it) == Operation::Access).peekable();
        if proves && body.unit_count() <= MOST_UNITS_FOR_PROOFS && accesses.peek().is_some() {
            let bounds = ArrayBounds::new(scene, body).solve(graph).map_err(Fault::new)?;
            let mut cursor = bounds.cursor();
            proved.extend(accesses.filter(|&unit| {
                let check =
                    cursor.flow_before(unit).and_then(|it| bounds.analysis().check(it, unit));
                check == Some(BoundsCheck::Passes)
            }));
        }
        Ok(Self { kinds, proved, checked: HashSet::default() })
    }

    pub(super) fn forget(&mut self) {
        self.checked = HashSet::default();
    }

    pub(super) fn forget_local(&mut self, local: Local) {
        self.checked.remove(&local);
    }
}

impl Emitter<'_> {
    pub(super) fn new_array(&mut self, length: Immediate) -> Operand {
        let length = self.operand(length);
        self.pass(&[length]);
        if !matches!(length, Operand::Number(0..)) {
            self.code.cmpq(0, Rdi);
            self.stop_if(Less, Stop::NegativeLength);
        }
        let routine = self.routines.new_array(self.code);
        self.code.callq(routine).cmpq(0, Rax);
        self.stop_if(Equal, Stop::OutOfMemory);
        Rax.into()
    }

    pub(super) fn length(&mut self, array: Immediate) -> Operand {
        (LENGTH, self.checked_array(array)).into()
    }

    /// Checks the index, and gives the element.
    pub(super) fn element(&mut self, unit: Unit, array: Local, index: Immediate) -> Operand {
        let is_proved = self.arrays.proved.contains(&unit);
        let base = match is_proved {
            true => self.in_register(self.location(array), Rcx),
            false => self.checked_array(array.into()),
        };
        let index = self.operand(index);
        if let Operand::Number(number @ 0..0x1000_0000) = index {
            if !is_proved {
                self.code.cmpq(number, (LENGTH, base));
                self.stop_if(LessOrEqual, Stop::BadIndex);
            }
            return (8 * number as i32, base).into();
        }
        self.code.movq(index, Rax);
        if !is_proved {
            self.code.cmpq(0, Rax);
            self.stop_if(Less, Stop::BadIndex);
            self.code.cmpq((LENGTH, base), Rax);
            self.stop_if(GreaterOrEqual, Stop::BadIndex);
        }
        self.code.shlq(3, Rax).addq(base, Rax);
        (0, Rax).into()
    }

    /// The usual number to be taken for an array is the 0 of an element that was never assigned.
    fn checked_array(&mut self, array: Immediate) -> Register {
        let base = self.in_register(self.operand(array), Rcx);
        let ArrayFacts { kinds, checked, .. } = &mut self.arrays;
        if array.as_local().is_none_or(|local| !kinds.is_array(local) && checked.insert(local)) {
            self.code.cmpq(LOWEST_ADDRESS, base);
            self.stop_if(Less, Stop::NotAnArray);
        }
        base
    }
}
