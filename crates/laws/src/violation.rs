//! The laws, and the report that one is broken.

use std::fmt::{self, Debug, Display};

/// Something that the solver relies on. `a ≤ b` means that merging `a` into `b` leaves `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Law {
    /// `copy` makes its target equal to its source.
    Copy,
    /// `merge(a, a) = a`.
    Idempotent,
    /// `merge(a, b) = merge(b, a)`.
    Commutative,
    /// Merging with `new_initial_flow` changes nothing.
    Identity,
    /// `merge(merge(a, b), c) = merge(a, merge(b, c))`.
    Associative,
    /// `flow_through` keeps the order of facts.
    MonotoneTransfer,
    /// `flow_through_edge` keeps the order of facts, in which "infeasible" is the least.
    MonotoneEdge,
    /// `flow_to_handler` or `flow_from_handlers` keeps the order of facts.
    MonotoneException,
    /// `flow_from_handlers`, given the initial flow for the handlers, is `flow_through`.
    QuietHandlers,
    /// `widen` only enlarges.
    WideningIsUpperBound,
    /// `narrow` stays between its arguments.
    NarrowingIsBetween,
    /// With `widen`, facts stop growing.
    WideningEnds,
    /// `is_at_most` and `is_bottom` agree with `join`.
    Order,
    /// `meet` gives the greatest value below both.
    Meet,
    /// Every value is at most `top`.
    Top,
    /// A result satisfies the equations of its analysis.
    FixedPoint,
}

impl Law {
    /// What is wrong, and what follows from that.
    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Copy => (
                "`copy` does not copy",
                "The solver reuses facts, so `copy` (by default `clone_from`) must overwrite all \
                 that its target held.",
            ),
            Self::Idempotent => (
                "`merge` is not idempotent",
                "The same fact may arrive many times, and must count once. Use a set rather than \
                 a list, or a maximum rather than a sum.",
            ),
            Self::Commutative => (
                "`merge` is not commutative",
                "The result would depend on which path is visited first. If both results mean \
                 the same, give them one representation, so that they are equal.",
            ),
            Self::Identity => (
                "`new_initial_flow` is not the identity of `merge`",
                "It stands for \"no path yet\": the empty set for a union, and everything for an \
                 intersection. What holds at the start belongs in `entry_initial_flow`.",
            ),
            Self::Associative => (
                "`merge` is not associative",
                "Where three paths meet, the result would depend on the order of the visits.",
            ),
            Self::MonotoneTransfer => (
                "`flow_through` is not monotone",
                "A fact that covers more paths must give a result that covers more, or the \
                 solver may oscillate or keep a stale fact. Look for a case that treats \"no \
                 value yet\" as \"any value\", or that acts on the absence of a fact.",
            ),
            Self::MonotoneEdge => (
                "`flow_through_edge` is not monotone",
                "A fact that covers more paths must give a result that covers more, and an edge \
                 that is feasible must stay so.",
            ),
            Self::MonotoneException => (
                "the exception hook is not monotone",
                "In `flow_to_handler` and `flow_from_handlers`, facts that cover more paths must \
                 give a result that covers more.",
            ),
            Self::QuietHandlers => (
                "`flow_from_handlers` differs from `flow_through` when the handlers say nothing",
                "The solver may call either then, so `flow_from_handlers` must also do all that \
                 the node does.",
            ),
            Self::WideningIsUpperBound => (
                "`widen` loses part of the fact",
                "It may only enlarge `next`. What it drops is missing from the result, which is \
                 then unsound.",
            ),
            Self::NarrowingIsBetween => (
                "`narrow` does not stay between its arguments",
                "Below `next` the result is unsound, and above `previous` it is no longer stable.",
            ),
            Self::WideningEnds => (
                "facts do not stop growing",
                "Whatever can grow for ever, `widen` must send to a limit in a few steps.",
            ),
            Self::Order => (
                "the order disagrees with `join`",
                "`a.is_at_most(b)` must say whether joining `a` into `b` leaves `b`, and \
                 `is_bottom` whether a value is `bottom()`.",
            ),
            Self::Meet => (
                "`meet` is not the greatest lower bound",
                "It must be at most both operands, and at least every value that is.",
            ),
            Self::Top => (
                "`top` is not the greatest value",
                "Every value must be at most `top()`, and `is_top` must hold for it alone.",
            ),
            Self::FixedPoint => (
                "the result is not a fixed point",
                "The fact here does not cover all that flows into it. Check the laws of the \
                 analysis, and that its hooks depend on nothing but their arguments.",
            ),
        }
    }
}

/// A counterexample to a law. `Debug` shows the same text as `Display`, so that `unwrap` and `?`
/// in a test print it well.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The node or edge, as the graph describes it, if the law is about one.
    pub place: Option<String>,
    /// The facts that show it: what each is, and its `Debug` text.
    pub facts: Vec<(&'static str, String)>,
}

/// Facts to show, each with its label.
pub(crate) type Evidence<'a> = [(&'static str, &'a dyn Debug)];

impl Violation {
    pub(crate) fn new(law: Law, facts: &Evidence<'_>) -> Self {
        let facts = facts.iter().map(|(label, fact)| (*label, format!("{fact:?}"))).collect();
        Self { law, place: None, facts }
    }

    pub(crate) fn at(self, place: Option<String>) -> Self {
        Self { place, ..self }
    }
}

impl Law {
    /// Fails with these facts unless the law holds.
    pub(crate) fn require(self, holds: bool, facts: &Evidence<'_>) -> Result<(), Violation> {
        if holds { Ok(()) } else { Err(Violation::new(self, facts)) }
    }
}

impl Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, advice) = self.law.texts();
        f.write_str(problem)?;
        if let Some(place) = &self.place {
            write!(f, " at {place}")?;
        }
        let width = self.facts.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        for (label, fact) in &self.facts {
            write!(f, "\n  {label:width$} = {fact}")?;
        }
        write!(f, "\n{advice}")
    }
}

impl Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
