//! Sets of objects, which are handled 64 objects at a time.

use flowthrough_core::DenseId;
use smallvec::SmallVec;

/// An abstract object: an [`Allocation`](super::Allocation) in one heap context. Ids are small
/// integers with a few gaps, and the same in every run.
#[doc(alias = "AllocNode")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(u32);

impl ObjectId {
    /// The id as a small integer, to index tables with.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl DenseId for ObjectId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(u32::from_index(index))
    }

    #[inline]
    fn index(self) -> usize {
        self.index()
    }
}

/// Some of the 64 objects whose ids start at 64 times `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub(super) index: u32,
    pub(super) bits: u64,
}

impl Block {
    #[inline]
    pub(super) fn of(object: ObjectId) -> Self {
        Self { index: object.0 / 64, bits: 1 << (object.0 % 64) }
    }

    #[inline]
    pub(super) fn with(self, bits: u64) -> Self {
        Self { bits, ..self }
    }

    #[inline]
    pub(super) fn len(self) -> u32 {
        self.bits.count_ones()
    }

    #[inline]
    pub(super) fn objects(mut self) -> impl Iterator<Item = ObjectId> {
        std::iter::from_fn(move || {
            let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            self.bits &= self.bits - 1;
            Some(ObjectId(self.index * 64 + bit))
        })
    }
}

/// A set is kept sparse up to this many blocks.
const MIN_DENSE: usize = 6;
/// A bitmap may have this many words for each that is in use.
const MAX_SPREAD: usize = 8;

/// A sorted list of blocks, which becomes a bitmap when that is not much larger.
#[derive(Clone, Debug)]
pub(super) enum ObjectSet {
    Sparse(SmallVec<[Block; 1]>),
    Dense(Box<[u64]>),
}

impl Default for ObjectSet {
    fn default() -> Self {
        Self::Sparse(SmallVec::new())
    }
}

impl ObjectSet {
    /// The bits of the block with this index.
    #[inline]
    pub(super) fn word(&self, index: u32) -> u64 {
        match self {
            Self::Dense(words) => words.get(index as usize).copied().unwrap_or(0),
            Self::Sparse(blocks) => {
                blocks.binary_search_by_key(&index, |it| it.index).map_or(0, |at| blocks[at].bits)
            }
        }
    }

    #[inline]
    pub(super) fn contains(&self, object: ObjectId) -> bool {
        let block = Block::of(object);
        self.word(block.index) & block.bits != 0
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Sparse(blocks) if blocks.is_empty())
    }

    /// The blocks that have objects, in order.
    #[inline]
    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        let (blocks, words): (&[Block], &[u64]) = match self {
            Self::Sparse(blocks) => (blocks, &[]),
            Self::Dense(words) => (&[], words),
        };
        let dense = (0..).zip(words).map(|(index, &bits)| Block { index, bits });
        blocks.iter().copied().chain(dense.filter(|block| block.bits != 0))
    }

    /// The bytes that it has on the heap.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Sparse(blocks) => usize::from(blocks.spilled()) * blocks.capacity() * 16,
            Self::Dense(words) => words.len() * 8,
        }
    }

    /// Adds a block that has objects, and gives the bits that are new.
    #[inline]
    pub(super) fn insert(&mut self, block: Block) -> u64 {
        let word = match self {
            Self::Dense(words) => words.get_mut(block.index as usize),
            Self::Sparse(blocks) => {
                let found = blocks.binary_search_by_key(&block.index, |it| it.index);
                found.ok().map(|at| &mut blocks[at].bits)
            }
        };
        let Some(word) = word else {
            self.add_block(block);
            return block.bits;
        };
        let new = block.bits & !*word;
        *word |= new;
        new
    }

    /// Adds sorted blocks that have objects, and leaves in `news` those that are new.
    #[inline]
    pub(super) fn insert_all(&mut self, blocks: &[Block], news: &mut Vec<Block>) {
        news.clear();
        let Some(&last) = blocks.last() else { return };
        match self {
            Self::Dense(words) if (last.index as usize) < words.len() => {
                for block in blocks {
                    let word = &mut words[block.index as usize];
                    if block.bits & !*word != 0 {
                        news.push(block.with(block.bits & !*word));
                        *word |= block.bits;
                    }
                }
            }
            Self::Sparse(own) if own.is_empty() => {
                news.extend_from_slice(blocks);
                *self = Self::from_sorted(blocks);
            }
            _ => {
                let inserted = blocks.iter().map(|&block| block.with(self.insert(block)));
                news.extend(inserted.filter(|block| block.bits != 0));
            }
        }
    }

    fn from_sorted(blocks: &[Block]) -> Self {
        let Some(length) = dense_length(blocks) else {
            return Self::Sparse(SmallVec::from_slice(blocks));
        };
        let mut words = vec![0; length];
        blocks.iter().for_each(|it| words[it.index as usize] = it.bits);
        Self::Dense(words.into())
    }

    pub(super) fn extend(&mut self, blocks: impl IntoIterator<Item = Block>) {
        blocks.into_iter().for_each(|block| _ = self.insert(block));
    }

    /// Adds a block that it has no room for.
    fn add_block(&mut self, block: Block) {
        let length = block.index as usize + 1;
        match self {
            Self::Sparse(blocks) => {
                blocks.insert(blocks.partition_point(|it| it.index < block.index), block);
                if dense_length(blocks).is_some() {
                    *self = Self::from_sorted(blocks);
                }
            }
            Self::Dense(words) if length > 2 * MAX_SPREAD * count_used(words) => {
                *self = Self::Sparse(self.blocks().chain([block]).collect());
            }
            Self::Dense(words) => {
                let mut grown = vec![0; length + length / 8];
                grown[..words.len()].copy_from_slice(words);
                grown[length - 1] = block.bits;
                *words = grown.into();
            }
        }
    }
}

/// The number of words in a bitmap of these sorted blocks, if they should be one.
fn dense_length(blocks: &[Block]) -> Option<usize> {
    let length = blocks.last()?.index as usize + 1;
    (blocks.len() >= MIN_DENSE && length <= blocks.len() * MAX_SPREAD).then_some(length)
}

fn count_used(words: &[u64]) -> usize {
    words.iter().filter(|&&word| word != 0).count()
}

/// The objects that a reference may point to.
#[derive(Clone, Debug, Default)]
pub struct PointsToSet<'a>(pub(super) std::borrow::Cow<'a, ObjectSet>);

impl PointsToSet<'_> {
    /// The objects, by id.
    pub fn iter(&self) -> impl Iterator<Item = ObjectId> {
        self.0.blocks().flat_map(Block::objects)
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.0.blocks().map(|block| block.bits.count_ones() as usize).sum()
    }

    /// Whether the reference can only be `null`, as far as the analysed code goes.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has this object.
    pub fn contains(&self, object: ObjectId) -> bool {
        self.0.contains(object)
    }

    /// Whether the two have an object in common.
    #[doc(alias = "hasNonEmptyIntersection")]
    pub fn intersects(&self, other: &PointsToSet<'_>) -> bool {
        self.0.blocks().any(|block| other.0.word(block.index) & block.bits != 0)
    }
}

impl FromIterator<ObjectId> for PointsToSet<'_> {
    fn from_iter<I: IntoIterator<Item = ObjectId>>(objects: I) -> Self {
        let mut set = ObjectSet::default();
        set.extend(objects.into_iter().map(Block::of));
        Self(std::borrow::Cow::Owned(set))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_set_keeps_its_objects_through_changes_of_form() {
        let (mut set, mut model, mut forms) = (ObjectSet::default(), BTreeSet::new(), Vec::new());
        let near = (0..900).map(|step| step * 37 % 700);
        let far = (0..4000).map(|step| 200_000 - step * 7919 % 200_000);
        for object in near.chain(far).map(ObjectId) {
            assert_eq!(set.insert(Block::of(object)) != 0, model.insert(object));
            forms.push(matches!(set, ObjectSet::Dense(_)));
        }
        forms.dedup();
        assert_eq!(forms, [false, true, false, true]);
        assert!(set.blocks().flat_map(Block::objects).eq(model));
    }
}
