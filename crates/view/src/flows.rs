//! Flows as numbers: each distinct fact and each distinct list of facts is kept once.

use indexmap::IndexSet;

use crate::facts::Facts;

/// The number of a list of facts in [`Flows`].
pub(crate) type FlowId = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Flows {
    pub(crate) facts: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// Indices into `facts`, in the order of showing.
    pub(crate) lists: IndexSet<Box<[u32]>, foldhash::fast::RandomState>,
    /// For each list, the one that was met just before it, from which it likely differs little.
    pub(crate) bases: Vec<Option<FlowId>>,
    last: Option<FlowId>,
    scratch: Vec<u32>,
}

impl Flows {
    pub(crate) fn add(&mut self, facts: &Facts) -> FlowId {
        self.scratch.clear();
        for fact in (0..facts.len()).map(|index| facts.get(index)) {
            let known = self.facts.get_index_of(fact);
            let number = known.unwrap_or_else(|| self.facts.insert_full(fact.into()).0);
            self.scratch.push(number as u32);
        }
        let id = self.lists.get_index_of(&self.scratch[..]).unwrap_or_else(|| {
            self.bases.push(self.last);
            self.lists.insert_full(self.scratch[..].into()).0
        });
        *self.last.insert(id as FlowId)
    }

    pub(crate) fn texts(&self, id: FlowId) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.lists[id as usize].iter().map(|&fact| &*self.facts[fact as usize])
    }
}
