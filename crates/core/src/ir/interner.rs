//! A table that numbers distinct values, shared between threads.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

const SHARDS: usize = 32;

/// Interning locks one shard; reading a value back takes no lock.
pub(super) struct Interner<T> {
    values: boxcar::Vec<T>,
    shards: Box<[Shard; SHARDS]>,
    hasher: foldhash::fast::RandomState,
}

/// One shard to a cache line, so that threads do not slow each other down.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<Entry>>);

/// Keeps the hash, so that growing a table and failing to match never touch a value.
struct Entry {
    hash: u32,
    index: u32,
}

/// Copies a hash into the high bits, which the table also reads.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: boxcar::Vec::new(), shards: Box::default(), hasher: Default::default() }
    }
}

impl<T> Interner<T> {
    /// The index of the value that `matches` the key; `create` makes it if it is new.
    pub(super) fn intern<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        create: impl FnOnce(K) -> T,
    ) -> usize {
        let wide = self.hasher.hash_one(&key);
        let hash = wide as u32;
        let shard = &self.shards[(wide >> 32) as usize % SHARDS];
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |entry: &Entry| entry.hash == hash && matches(self.get(entry.index as _), &key);
        if let Some(entry) = table.find(spread(hash), same) {
            return entry.index as usize;
        }
        let index = self.values.push(create(key));
        let entry = Entry { hash, index: index as u32 };
        table.insert_unique(spread(hash), entry, |entry| spread(entry.hash));
        index
    }

    pub(super) fn intern_owned(&self, value: T) -> usize
    where
        T: Hash + Eq,
    {
        self.intern(value, T::eq, |value| value)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        self.values.get(index).expect("the id belongs to this scene")
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut T {
        self.values.get_mut(index).expect("the id belongs to this scene")
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.values.iter().map(|(_, value)| value)
    }
}
