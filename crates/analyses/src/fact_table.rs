//! Numbering the facts that assignments make true, and finding those that mention a local.

use std::fmt::Debug;
use std::hash::Hash;

use flowthrough_core::DenseId;
use flowthrough_core::flow::{FlowSet, SharedSet, ToppedSet};
use flowthrough_core::ir::{Body, Local, Unit};
use foldhash::{HashMap, HashMapExt};

/// With more facts than this, their order decides what a kill costs.
const FEW_FACTS: usize = 128;

/// Defines the id of one kind of fact.
macro_rules! fact_id {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl flowthrough_core::DenseId for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use fact_id;

/// What units may state.
pub(crate) trait Fact: Copy + Eq + Hash {
    /// The locals whose assignment kills it.
    fn locals(self) -> [Option<Local>; 2];

    /// Facts that something else kills together have the same group.
    fn group(self) -> u32 {
        0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FactTable<Id: DenseId + Debug, F> {
    /// By id, each with the first unit that states it.
    facts: Vec<(F, Unit)>,
    /// By unit id; empty if there are no facts.
    stated: Vec<Option<Id>>,
    /// By local; empty if there are no facts.
    mentions: Vec<SharedSet<Id>>,
}

impl<Id: DenseId + Debug, F: Fact> FactTable<Id, F> {
    #[inline]
    pub(crate) fn new(body: &Body, mut fact_of: impl FnMut(Unit) -> Option<F>) -> Self {
        let (mut facts, mut stated, mut ids) = (Vec::new(), Vec::new(), HashMap::new());
        for unit in body.units() {
            let Some(fact) = fact_of(unit) else { continue };
            if facts.is_empty() {
                stated.resize(body.unit_id_bound(), None);
                facts.reserve(FEW_FACTS.min(body.unit_count() / 2));
                ids.reserve(facts.capacity());
            }
            stated[unit.index()] = Some(*ids.entry(fact).or_insert_with(|| {
                facts.push((fact, unit));
                Id::from_index(facts.len() - 1)
            }));
        }
        let mut table = Self { facts, stated, mentions: Vec::new() };
        if table.facts.len() > FEW_FACTS {
            table.cluster(body);
        }
        if !table.facts.is_empty() {
            table.mentions.resize_with(body.local_count(), SharedSet::new);
        }
        for (index, (fact, _)) in table.facts.iter().enumerate() {
            for local in fact.locals().into_iter().flatten() {
                table.mentions[local.index()].insert(Id::from_index(index));
            }
        }
        table
    }

    /// Puts the facts that are often killed together side by side, so that a kill need not look at
    /// the many that last.
    fn cluster(&mut self, body: &Body) {
        let mut assignments = vec![0u32; body.local_count()];
        body.units()
            .filter_map(|it| body.defined_local(it))
            .for_each(|it| assignments[it.index()] += 1);
        self.facts.sort_by_cached_key(|(fact, _)| {
            let locals =
                fact.locals().into_iter().flatten().map(|it| (assignments[it.index()], it));
            (fact.group(), locals.max().filter(|&(count, _)| count > 1))
        });
        let mut ids = vec![None; self.facts.len()];
        for (index, (_, unit)) in self.facts.iter().enumerate() {
            let old = self.stated[unit.index()].expect("the unit states the fact");
            ids[old.index()] = Some(Id::from_index(index));
        }
        self.stated.iter_mut().for_each(|id| *id = id.and_then(|old| ids[old.index()]));
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = Id> + use<Id, F> {
        (0..self.facts.len()).map(Id::from_index)
    }

    /// The facts of a set, which may be all but some.
    pub(crate) fn members(&self, set: &ToppedSet<SharedSet<Id>>) -> impl Iterator<Item = Id> {
        let unlisted = set.excluded().map(|_| self.ids().filter(|&it| set.contains(it)));
        set.members().into_iter().flat_map(FlowSet::iter).chain(unlisted.into_iter().flatten())
    }

    /// A fact, with the first unit that states it.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> (F, Unit) {
        self.facts[id.index()]
    }

    #[inline]
    pub(crate) fn stated_by(&self, unit: Unit) -> Option<Id> {
        *self.stated.get(unit.index())?
    }

    #[inline]
    pub(crate) fn mentioning(&self, local: Local) -> Option<&SharedSet<Id>> {
        self.mentions.get(local.index())
    }
}
