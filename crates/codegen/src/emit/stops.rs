//! Where failed checks lead. That code follows the function, out of the way of the rest.

use flowthrough_x86lite::Register::Rdx;
use flowthrough_x86lite::{Builder, Condition, Label};

use super::Emitter;
use crate::routines::{Routines, Stop};

#[derive(Default)]
pub(super) struct Stops {
    /// The line of the statement that is being emitted.
    pub(super) line: u32,
    /// For each reason, the lines that stop for it, with their labels.
    sites: [Vec<(u32, Label)>; Stop::ALL.len()],
}

impl Stops {
    pub(super) fn emit(&self, routines: &mut Routines, code: &mut Builder) {
        for (stop, sites) in Stop::ALL.into_iter().zip(&self.sites) {
            let Some((&(line, label), others)) = sites.split_last() else { continue };
            let report = code.fresh_label();
            for &(line, label) in others {
                code.text(label).movq(i64::from(line), Rdx).jmp(report);
            }
            code.text(label).movq(i64::from(line), Rdx).text(report);
            routines.stop(stop, code);
        }
    }
}

impl Emitter<'_> {
    pub(super) fn stop_if(&mut self, condition: Condition, stop: Stop) {
        let (line, sites) = (self.stops.line, &mut self.stops.sites[stop as usize]);
        if sites.last().is_none_or(|site| site.0 != line) {
            sites.push((line, self.code.fresh_label()));
        }
        self.code.j(condition, sites[sites.len() - 1].1);
    }
}
