//! The order of units, kept apart from what they do.

use std::sync::OnceLock;

use super::{Body, Unit};

/// Until a body is edited its units stand in the order of their ids, and only a count is kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    count: usize,
    chain: Option<Box<Chain>>,
}

/// A doubly linked list over unit ids.
#[derive(Clone, Debug)]
struct Chain {
    first: Option<Unit>,
    last: Option<Unit>,
    /// By id; `None` for a unit that was removed.
    links: Vec<Option<Link>>,
    /// Made on demand and dropped by every edit.
    tables: OnceLock<Tables>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    previous: Option<Unit>,
    next: Option<Unit>,
}

#[derive(Clone, Debug)]
struct Tables {
    units: Vec<Unit>,
    /// By id; past every index for a unit that was removed.
    indices: Vec<u32>,
}

impl Chain {
    fn link(&self, unit: Unit) -> Link {
        self.links[unit.index()].expect("the unit is in the body")
    }

    /// Makes two units neighbours; `None` stands for an end of the body.
    fn join(&mut self, previous: Option<Unit>, next: Option<Unit>) {
        match previous.and_then(|unit| self.links[unit.index()].as_mut()) {
            Some(link) => link.next = next,
            None => self.first = next,
        }
        match next.and_then(|unit| self.links[unit.index()].as_mut()) {
            Some(link) => link.previous = previous,
            None => self.last = previous,
        }
    }

    #[inline]
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| {
            let units: Vec<_> =
                std::iter::successors(self.first, |&it| self.link(it).next).collect();
            let mut indices = vec![u32::MAX; self.links.len()];
            for (index, unit) in units.iter().enumerate() {
                indices[unit.index()] = index as u32;
            }
            Tables { units, indices }
        })
    }
}

impl Layout {
    pub(super) fn sequential(count: usize) -> Self {
        Self { count, chain: None }
    }

    /// The unit with this index, while the order is that of the ids.
    #[inline]
    fn nth(&self, index: usize) -> Option<Unit> {
        (index < self.count).then(|| Unit::new(index))
    }

    fn chain_mut(&mut self) -> &mut Chain {
        if self.chain.is_none() {
            let link = |index: usize| Link {
                previous: self.nth(index.wrapping_sub(1)),
                next: self.nth(index + 1),
            };
            self.chain = Some(Box::new(Chain {
                first: self.nth(0),
                last: self.nth(self.count.wrapping_sub(1)),
                links: (0..self.count).map(link).map(Some).collect(),
                tables: OnceLock::new(),
            }));
        }
        let chain = self.chain.as_mut().expect("it was just made");
        chain.tables.take();
        chain
    }

    /// Places the unit with the next unused id between two neighbours.
    pub(super) fn insert(&mut self, previous: Option<Unit>, next: Option<Unit>) {
        let chain = self.chain_mut();
        let unit = Some(Unit::new(chain.links.len()));
        chain.links.push(Some(Link { previous, next }));
        chain.join(previous, unit);
        chain.join(unit, next);
        self.count += 1;
    }

    pub(super) fn remove(&mut self, unit: Unit) {
        let chain = self.chain_mut();
        let Link { previous, next } = chain.link(unit);
        chain.links[unit.index()] = None;
        chain.join(previous, next);
        self.count -= 1;
    }
}

/// The order of units.
impl Body {
    /// The units, in order.
    #[doc(alias = "getUnits")]
    #[inline]
    pub fn units(&self) -> Units<'_> {
        Units { indices: 0..self.layout.count as u32, numbering: self.numbering() }
    }

    /// Converts between units and their indices more quickly than the body itself, for a caller
    /// that does it often.
    #[inline]
    pub fn numbering(&self) -> Numbering<'_> {
        match self.layout.chain.as_ref().map(|chain| chain.tables()) {
            None => Numbering { units: &[], indices: &[] },
            Some(Tables { units, indices }) => Numbering { units, indices },
        }
    }

    /// The number of units.
    #[inline]
    pub fn unit_count(&self) -> usize {
        self.layout.count
    }

    /// One more than the highest [`Unit::index`] ever used: the size of a table by unit id.
    #[inline]
    pub fn unit_id_bound(&self) -> usize {
        self.store.len()
    }

    /// Whether the unit is in the body, and has not been removed.
    #[inline]
    pub fn contains(&self, unit: Unit) -> bool {
        match &self.layout.chain {
            None => unit.index() < self.layout.count,
            Some(chain) => chain.links.get(unit.index()).is_some_and(Option::is_some),
        }
    }

    /// The unit at which the method starts.
    #[inline]
    pub fn first_unit(&self) -> Option<Unit> {
        self.layout.chain.as_ref().map_or(self.layout.nth(0), |chain| chain.first)
    }

    /// The last unit.
    #[inline]
    pub fn last_unit(&self) -> Option<Unit> {
        let sequential = self.layout.nth(self.layout.count.wrapping_sub(1));
        self.layout.chain.as_ref().map_or(sequential, |chain| chain.last)
    }

    /// The unit that stands after this one.
    #[doc(alias = "getSuccOf")]
    #[inline]
    pub fn next(&self, unit: Unit) -> Option<Unit> {
        match &self.layout.chain {
            None => self.layout.nth(unit.index() + 1),
            Some(chain) => chain.link(unit).next,
        }
    }

    /// The unit that stands before this one.
    #[doc(alias = "getPredOf")]
    #[inline]
    pub fn previous(&self, unit: Unit) -> Option<Unit> {
        match &self.layout.chain {
            None => self.layout.nth(unit.index().wrapping_sub(1)),
            Some(chain) => chain.link(unit).previous,
        }
    }

    /// How many units stand before this one. It takes constant time, but the first call after an
    /// insertion or removal numbers the whole body.
    #[inline]
    pub fn index_of(&self, unit: Unit) -> usize {
        assert!(self.contains(unit), "the unit is in the body");
        self.numbering().index_of(unit)
    }

    /// The unit that has `index` units before it; the inverse of [`index_of`](Self::index_of).
    #[inline]
    pub fn unit_at(&self, index: usize) -> Unit {
        assert!(index < self.layout.count, "the index is below the number of units");
        self.numbering().unit_at(index)
    }
}

/// The order of a body's units, from [`Body::numbering`]. It checks nothing: for a unit or an index
/// that is not in the body, its answers mean nothing.
#[derive(Clone, Copy, Debug)]
pub struct Numbering<'a> {
    /// Both are empty while the order is that of the ids.
    units: &'a [Unit],
    indices: &'a [u32],
}

impl Numbering<'_> {
    /// As [`Body::index_of`].
    #[inline]
    pub fn index_of(&self, unit: Unit) -> usize {
        self.indices.get(unit.index()).map_or(unit.index(), |&index| index as usize)
    }

    /// As [`Body::unit_at`].
    #[inline]
    pub fn unit_at(&self, index: usize) -> Unit {
        self.units.get(index).copied().unwrap_or(Unit::new(index))
    }
}

/// The units of a body, in order.
#[derive(Clone, Debug)]
pub struct Units<'a> {
    indices: std::ops::Range<u32>,
    numbering: Numbering<'a>,
}

impl Iterator for Units<'_> {
    type Item = Unit;

    #[inline]
    fn next(&mut self) -> Option<Unit> {
        self.indices.next().map(|index| self.numbering.unit_at(index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for Units<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Unit> {
        self.indices.next_back().map(|index| self.numbering.unit_at(index as usize))
    }
}

impl ExactSizeIterator for Units<'_> {}
