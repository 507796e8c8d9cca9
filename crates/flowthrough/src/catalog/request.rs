//! What a caller wants of an analysis, in any IR.

use super::sink::Sink;
use super::{AnalysisError, Answer, Finding, Outcome, Question};
use crate::Subject;
use crate::flow::{self, Options, Problem, Statistics};
use crate::graph::DirectedGraph;
use crate::view::Solution;

pub(super) type Done = Result<(), AnalysisError>;

pub(super) enum Goal<'a, Node> {
    Show(&'a mut dyn FnMut(Outcome<'_, Node>)),
    Explain(Question<'a, Node>, &'a mut Option<Answer>),
}

/// It ends in [`flows`](Self::flows) or [`findings`](Self::findings). It is public only because a
/// hidden method of a public trait takes it.
pub struct Request<'a, Node> {
    pub(super) name: &'static str,
    pub(super) options: &'a Options,
    pub(super) goal: Goal<'a, Node>,
}

impl<Node: Copy> Request<'_, Node> {
    /// Solves an analysis. `describe` lists the facts of one of its flows, and `bits` are those of
    /// [`Outcome::Flows`].
    pub(super) fn flows<Kind, P: Problem<Kind, Point = Node>>(
        self,
        subject: &impl Subject<Node = Node>,
        analysis: P,
        bits: Option<&[String]>,
        describe: impl Fn(&P, &P::Fact, Sink<'_>),
    ) -> Done {
        let result = flow::solve(analysis, subject.graph(), self.options, &mut ())?;
        let describe = |flow: &P::Fact, sink: Sink<'_>| describe(result.analysis(), flow, sink);
        match self.goal {
            Goal::Show(show) => show(Outcome::Flows {
                solution: &Solution::new(self.name, &result, |flow, facts| {
                    describe(flow, Sink::View(facts));
                }),
                statistics: result.statistics(),
                bits,
            }),
            Goal::Explain(question, answer) => {
                *answer = Some(question.answer(&subject.places(), &result, &describe));
            }
        }
        Ok(())
    }

    pub(super) fn findings(
        self,
        graph: &impl DirectedGraph<Node = Node>,
        statistics: Statistics,
        remarks: impl Iterator<Item = (Node, String)>,
    ) -> Done {
        if let Goal::Show(show) = self.goal {
            let mut findings: Vec<_> =
                remarks.map(|(unit, remark)| Finding { unit, remark }).collect();
            findings.sort_by_key(|finding| graph.index_of(finding.unit));
            show(Outcome::Findings { findings: &findings, statistics });
        }
        Ok(())
    }
}
