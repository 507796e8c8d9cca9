//! Register allocation by priority, after Chow and Hennessy (1990), on live ranges with holes.
//!
//! No interference graph is built, since it is quadratic where many locals are live at once. Two
//! locals interfere if their ranges overlap, and the time is near-linear in the number of intervals.

mod assignment;
mod coalescing;
mod live_range;
mod liveness;

use flowthrough_cfg::{LoopForest, UnitGraph};
use flowthrough_core::ir::Local;
use flowthrough_x86lite::Register;

use self::coalescing::Groups;
use crate::error::Result;

/// Where a local is, for all of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Register(Register),
    /// A quad of the frame, counted from 0.
    Slot(u32),
}

pub(crate) struct Allocation {
    /// By local; `None` for one that no reachable statement has.
    locations: Vec<Option<Location>>,
    pub(crate) slot_count: u32,
}

impl Allocation {
    pub(crate) fn of(graph: &UnitGraph<'_>) -> Result<Self> {
        let (body, loops) = (graph.body(), LoopForest::new(graph));
        // A loop is taken to run eight times.
        let frequency = |unit| 1 << (3 * loops.depth(unit).min(10));
        let units = body.units().filter(|&unit| graph.is_reachable(unit));
        let weighted: Vec<_> = units.map(|unit| (unit, frequency(unit))).collect();

        let mut groups = Groups::new(liveness::live_ranges(graph)?);
        groups.coalesce(body, &weighted);
        Ok(assignment::assign(body, &weighted, &groups))
    }

    pub(crate) fn location(&self, local: Local) -> Location {
        self.locations[local.index()].expect("a reachable statement has the local")
    }

    /// The callee-saved registers that are in use.
    pub(crate) fn saved_registers(&self) -> Vec<Register> {
        let is_used = |&it: &Register| self.locations.contains(&Some(Location::Register(it)));
        Register::CALLEE_SAVED.into_iter().filter(is_used).collect()
    }
}
