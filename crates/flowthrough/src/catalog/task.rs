//! What an entry of the catalog is given, and how it answers.

use super::{Finding, Outcome};
use crate::Notation;
use crate::cfg::UnitGraph;
use crate::flow::{self, FlowSet, Options, Problem, SolveError, ToppedSet};
use crate::ir::{Body, Local, Scene, Unit, Value};
use crate::view::{Facts, Solution};

pub(super) type Done = Result<(), SolveError>;

/// One analysis to be solved on one graph. It ends in [`flows`](Self::flows) or
/// [`findings`](Self::findings).
pub(super) struct Task<'a> {
    pub(super) scene: &'a Scene,
    pub(super) body: &'a Body,
    pub(super) graph: &'a UnitGraph<'a>,
    pub(super) options: &'a Options,
    /// See [`Outcome::Flows`].
    pub(super) bits: Option<Vec<String>>,
    name: &'static str,
    deliver: &'a mut dyn FnMut(Outcome<'_>),
}

impl<'a> Task<'a> {
    pub(super) fn new(
        name: &'static str,
        scene: &'a Scene,
        graph: &'a UnitGraph<'a>,
        options: &'a Options,
        deliver: &'a mut dyn FnMut(Outcome<'_>),
    ) -> Self {
        Self { scene, body: graph.body(), graph, options, bits: None, name, deliver }
    }

    /// Solves the analysis that `new` makes. `describe` lists the facts of one of its flows.
    pub(super) fn flows<Kind, P: Problem<Kind, Point = Unit>>(
        self,
        new: impl FnOnce(&'a Scene, &'a Body) -> P,
        describe: impl Fn(&P, &P::Fact, &mut Writer<'_>),
    ) -> Done {
        let result = flow::solve(new(self.scene, self.body), self.graph, self.options, &mut ())?;
        let (body, notation) = (self.body, &Notation::new(self.scene, self.body));
        let solution = &Solution::new(self.name, &result, |flow, facts| {
            describe(result.analysis(), flow, &mut Writer { body, notation, facts });
        });
        (self.deliver)(Outcome::Flows {
            solution,
            statistics: result.statistics(),
            bits: self.bits.as_deref(),
        });
        Ok(())
    }

    pub(super) fn findings(
        self,
        remarks: impl IntoIterator<Item = (Unit, impl Into<String>)>,
    ) -> Done {
        let finding = |(unit, remark): (_, _)| Finding { unit, remark: Into::into(remark) };
        let mut findings: Vec<_> = remarks.into_iter().map(finding).collect();
        findings.sort_by_key(|finding| self.body.index_of(finding.unit));
        (self.deliver)(Outcome::Findings(&findings));
        Ok(())
    }
}

/// Takes the facts of one flow, and spells them in the notation of the body.
pub(super) struct Writer<'a> {
    body: &'a Body,
    notation: &'a Notation<'a>,
    facts: &'a mut Facts,
}

impl Writer<'_> {
    pub(super) fn locals(&mut self, locals: impl Iterator<Item = Local>) {
        locals.for_each(|local| self.facts.push_str(self.body.local_name(local)));
    }

    /// A must-analysis has everything only where nothing flows.
    pub(super) fn members<S: FlowSet>(set: &ToppedSet<S>) -> impl Iterator<Item = S::Item> {
        set.members().into_iter().flat_map(FlowSet::iter)
    }

    pub(super) fn values<'v>(&mut self, values: impl Iterator<Item = Value<'v>>) {
        values.for_each(|value| self.joined([value], ""));
    }

    /// One fact of several values: `x = 1`.
    pub(super) fn joined<'v>(&mut self, values: impl IntoIterator<Item = Value<'v>>, by: &str) {
        self.facts.push_with(|out| {
            for (position, value) in values.into_iter().enumerate() {
                out.push_str(if position == 0 { "" } else { by });
                self.notation.write_value(out, value);
            }
        });
    }

    /// Units that assign a local, which it puts in the order of the body.
    pub(super) fn definitions(&mut self, units: impl Iterator<Item = Unit>) {
        let mut indices: Vec<_> = units.map(|unit| self.body.index_of(unit)).collect();
        indices.sort_unstable();
        for index in indices {
            self.facts.push_numbered(index, self.notation.definition(self.body.unit_at(index)));
        }
    }
}
