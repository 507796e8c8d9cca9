//! Why a solve ends without a result.

use std::fmt::{self, Debug};

/// A solve ended without a fixed point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The visit budget ran out.
    #[error("{0}")]
    NotConverged(Box<Divergence>),
    /// The solve was cancelled.
    #[error("the analysis was cancelled")]
    Cancelled,
}

/// Where an analysis was still changing when its visit budget ran out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The visits that it was allowed.
    pub budget: u64,
    /// The number of the node at which a loop last changed a fact or, if none has, of the node
    /// that was next.
    pub node: usize,
    /// That node, as the graph describes it.
    pub description: String,
    /// The fact there before and after that change, as `Debug` shows them.
    pub change: Option<(String, String)>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { budget, description, .. } = self;
        write!(f, "no fixed point within {budget} visits")?;
        match &self.change {
            None => write!(f, ": the budget ran out before {description}"),
            Some((previous, latest)) => write!(
                f,
                ": the fact at {description} keeps changing\n  from {previous}\n  to   {latest}\n\
                 An infinite lattice needs `widen`; a slow one, a larger visit budget."
            ),
        }
    }
}

/// Shows two facts, leaving out long stretches in which they agree.
pub(super) fn contrast(previous: &dyn Debug, latest: &dyn Debug) -> (String, String) {
    const CONTEXT: usize = 80;
    const LENGTH: usize = 400;
    let texts = [format!("{previous:?}"), format!("{latest:?}")];
    let common = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = common.saturating_sub(CONTEXT);
    let excerpt = |text: String| {
        let mut rest = text.chars().skip(skipped);
        let shown: String = rest.by_ref().take(LENGTH).collect();
        let dots = |is_cut| if is_cut { "..." } else { "" };
        format!("{}{shown}{}", dots(skipped > 0), dots(rest.next().is_some()))
    };
    texts.map(excerpt).into()
}
