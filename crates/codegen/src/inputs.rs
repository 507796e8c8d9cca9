//! Values for the variables that are read before they are assigned.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{Body, Constant, Local, Operation, Stmt, Unit};
use foldhash::HashMap;

use crate::error::{Fault, Result};

const MOST_NAMED: usize = 20;

pub(crate) struct Inputs<'a> {
    given: &'a [(String, i64)],
    /// The last value for each name, and whether a function has taken it.
    values: HashMap<&'a str, (i64, bool)>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(given: &'a [(String, i64)]) -> Self {
        Self { given, values: given.iter().map(|(name, it)| (&**name, (*it, false))).collect() }
    }

    /// Assigns each input at the start of the body.
    pub(crate) fn bind(&mut self, body: &mut Body) -> Result {
        let parameters = body.units().take_while(|&it| body.operation(it) == Operation::Identity);
        let last_parameter = parameters.last();
        let mut missing = Vec::new();
        for (local, read) in first_reads(body) {
            let Some((value, is_taken)) = self.values.get_mut(body.local_name(local)) else {
                missing.push((local, read));
                continue;
            };
            *is_taken = true;
            let assignment = Stmt::Assign(local, Constant::Long(*value).into());
            let inserted = match last_parameter {
                Some(unit) => body.insert_after(unit, assignment),
                None => body.push_front(assignment),
            };
            inserted.map_err(Fault::new)?;
            body.set_input(local, false);
        }
        let Some(&(_, read)) = missing.first() else { return Ok(()) };
        let names = missing.iter().take(MOST_NAMED).map(|&(local, _)| body.local_name(local));
        Err(Fault::at(body, read, without_values(&names.collect::<Vec<_>>())))
    }

    /// A value that nothing takes is a mistyped name, or would be overwritten unread.
    pub(crate) fn check_all_are_used(&self) -> Result {
        match self.given.iter().find(|(name, _)| !self.values[&**name].1) {
            Some((name, _)) => Err(Fault::new(format!("no function reads an input `{name}`"))),
            None => Ok(()),
        }
    }
}

fn without_values(names: &[&str]) -> String {
    let advice = match names {
        [_] => "it is assigned: assign it, or give it a value",
        _ => "they are assigned: assign them, or give them values",
    };
    let (listed, option) = (names.join("`, `"), names.join("=NUMBER,"));
    format!("`{listed}` may be read before {advice} with `--input {option}=NUMBER`")
}

/// The inputs that reachable code reads, each with the first statement that does.
fn first_reads(body: &Body) -> Vec<(Local, Unit)> {
    let mut is_pending: Vec<_> = body.locals().map(|local| body.is_input(local)).collect();
    if !is_pending.contains(&true) {
        return Vec::new();
    }
    let graph = UnitGraph::brief(body);
    let units = body.units().filter(|&unit| graph.is_reachable(unit));
    let reads = units.flat_map(|unit| body.used_locals(unit).map(move |local| (local, unit)));
    reads.filter(|(local, _)| std::mem::take(&mut is_pending[local.index()])).collect()
}
