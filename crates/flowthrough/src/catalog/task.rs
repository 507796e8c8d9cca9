//! What an entry of the catalog is given, and how it answers.

use super::writer::Writer;
use super::{AnalysisError, Answer, Finding, Outcome, Question};
use crate::Notation;
use crate::cfg::UnitGraph;
use crate::flow::{self, Options, Problem, Statistics};
use crate::ir::{Body, Scene, Unit};
use crate::view::Solution;

pub(super) type Done = Result<(), AnalysisError>;

/// What the caller wants of an analysis.
pub(super) enum Goal<'a> {
    Show(&'a mut dyn FnMut(Outcome<'_>)),
    Explain(Question<'a>, &'a mut Option<Answer>),
}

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
    goal: Goal<'a>,
}

impl<'a> Task<'a> {
    pub(super) fn new(
        name: &'static str,
        scene: &'a Scene,
        graph: &'a UnitGraph<'a>,
        options: &'a Options,
        goal: Goal<'a>,
    ) -> Self {
        Self { scene, body: graph.body(), graph, options, bits: None, name, goal }
    }

    /// Solves the analysis that `new` makes. `describe` lists the facts of one of its flows.
    pub(super) fn flows<Kind, P: Problem<Kind, Point = Unit>>(
        self,
        new: impl FnOnce(&'a Scene, &'a Body) -> P,
        describe: impl Fn(&P, &P::Fact, &mut Writer<'_>),
    ) -> Done {
        let result = flow::solve(new(self.scene, self.body), self.graph, self.options, &mut ())?;
        let notation = &Notation::new(self.scene, self.body);
        let describe =
            |flow: &P::Fact, out: &mut Writer<'_>| describe(result.analysis(), flow, out);
        match self.goal {
            Goal::Show(show) => show(Outcome::Flows {
                solution: &Solution::new(self.name, &result, |flow, facts| {
                    describe(flow, &mut Writer::showing(notation, facts));
                }),
                statistics: result.statistics(),
                bits: self.bits.as_deref(),
            }),
            Goal::Explain(question, answer) => {
                *answer = Some(question.answer(notation, &result, &describe))
            }
        }
        Ok(())
    }

    pub(super) fn findings(
        self,
        statistics: Statistics,
        remarks: impl Iterator<Item = (Unit, String)>,
    ) -> Done {
        if let Goal::Show(show) = self.goal {
            let mut findings: Vec<_> =
                remarks.map(|(unit, remark)| Finding { unit, remark }).collect();
            findings.sort_by_key(|finding| self.body.index_of(finding.unit));
            show(Outcome::Findings { findings: &findings, statistics });
        }
        Ok(())
    }
}
