//! Choosing the integers and arrays whose distances are tracked.

use flowthrough_core::ir::{Body, Local, Operation, Place, Stmt, Unit, Value};

/// An integer is tracked against at most this many arrays.
const MOST_ARRAYS: usize = 16;

/// Assigning an array costs a step for each of its pairs. One that is assigned more often than
/// this has at most [`MOST_INDEXES`].
const FEW_ASSIGNMENTS: usize = 8;
const MOST_INDEXES: usize = 32;

/// The other local of a pair, and the pair's number.
type Partner = (Local, usize);

/// Each index with its array, and what those are computed from or compared with. The choice does
/// not depend on any fact, so its limits keep the analysis linear and leave it monotone.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    /// By number, the integer and the array.
    all: Vec<(Local, Local)>,
    /// By local; empty if there are no pairs.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    arrays: Vec<Partner>,
    integers: Vec<Partner>,
    assignments: usize,
}

impl Pairs {
    pub(super) fn new(body: &Body) -> Self {
        let mut pairs = Self::default();
        let accesses = body.units().filter(|&unit| body.operation(unit) == Operation::Access);
        let indexed = accesses.filter_map(|unit| match body.stmt(unit).place()? {
            Place::ArrayElement(array, index) => Some((index.as_local()?, array)),
            _ => None,
        });
        let indexed: Vec<_> = indexed.collect();
        if indexed.is_empty() {
            return pairs;
        }
        pairs.entries.resize_with(body.local_count(), Entry::default);
        let mut sources = Vec::new();
        for unit in body.units() {
            add_sources(body, unit, &mut sources);
            if let Some(local) = body.defined_local(unit) {
                pairs.entries[local.index()].assignments += 1;
            }
        }
        sources.sort_unstable();
        sources.dedup();
        let sources_of = |local: Local| {
            let rest = &sources[sources.partition_point(|it| it.0 < local)..];
            rest.iter().take_while(move |it| it.0 == local).map(|it| it.1)
        };
        indexed.into_iter().for_each(|(index, array)| pairs.add(index, array));
        let mut done = 0;
        while let Some(&(integer, array)) = pairs.all.get(done) {
            sources_of(integer).for_each(|source| pairs.add(source, array));
            sources_of(array).take(MOST_ARRAYS).for_each(|source| pairs.add(integer, source));
            done += 1;
        }
        pairs
    }

    fn add(&mut self, integer: Local, array: Local) {
        let Entry { integers, assignments, .. } = &self.entries[array.index()];
        if self.arrays_of(integer).len() < MOST_ARRAYS
            && (*assignments <= FEW_ASSIGNMENTS || integers.len() < MOST_INDEXES)
            && integer != array
            && self.number(integer, array).is_none()
        {
            self.entries[integer.index()].arrays.push((array, self.all.len()));
            self.entries[array.index()].integers.push((integer, self.all.len()));
            self.all.push((integer, array));
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> (Local, Local) {
        self.all[number]
    }

    #[inline]
    pub(super) fn number(&self, integer: Local, array: Local) -> Option<usize> {
        self.arrays_of(integer).iter().find(|it| it.0 == array).map(|it| it.1)
    }

    #[inline]
    pub(super) fn arrays_of(&self, integer: Local) -> &[Partner] {
        self.entries.get(integer.index()).map_or(&[], |it| &it.arrays)
    }

    #[inline]
    pub(super) fn integers_of(&self, array: Local) -> &[Partner] {
        self.entries.get(array.index()).map_or(&[], |it| &it.integers)
    }
}

/// Adds the pairs `(x, y)` such that the unit carries what is known of `y` over to `x`.
fn add_sources(body: &Body, unit: Unit, sources: &mut Vec<(Local, Local)>) {
    let local = match body.stmt(unit) {
        Stmt::If(condition, _) => {
            let compared = condition.left.as_local().zip(condition.right.as_local());
            return sources.extend(compared.into_iter().flat_map(|(x, y)| [(x, y), (y, x)]));
        }
        Stmt::Assign(local, Value::Binary(..)) | Stmt::Phi { local, .. } => local,
        Stmt::Assign(local, value) if value.copied().is_some() => local,
        _ => return,
    };
    sources.extend(body.used_locals(unit).map(|source| (local, source)));
}
