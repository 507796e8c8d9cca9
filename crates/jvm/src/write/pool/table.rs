//! Numbered entries of bytes, in which an entry is found by its content.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The entries of a constant pool or of a `BootstrapMethods` attribute, as they will be written.
#[derive(Default)]
pub(super) struct Table {
    bytes: Vec<u8>,
    /// Where each entry ends. The next starts there; one that only takes up a number is empty.
    ends: Vec<u32>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

fn entry<'a>(bytes: &'a [u8], ends: &[u32], number: u32) -> &'a [u8] {
    let start = number.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &bytes[start as usize..ends[number as usize] as usize]
}

impl Table {
    /// Starts again, with the entries of `bytes` that end at these positions. Of several that are
    /// equal, the first is the one that is found.
    pub(super) fn reset(&mut self, bytes: &[u8], ends: impl IntoIterator<Item = u32>) {
        bytes.clone_into(&mut self.bytes);
        self.ends.clear();
        self.ends.extend(ends);
        self.numbers = HashTable::with_capacity(self.ends.len() + self.ends.len() / 8 + 8);
        for number in 0..self.ends.len() as u32 {
            self.register(number);
        }
    }

    /// The number of the first entry with the content of this one.
    #[inline]
    fn register(&mut self, number: u32) -> u32 {
        let Self { bytes, ends, numbers, hasher } = self;
        let content = |number: &u32| entry(bytes, ends, *number);
        let wanted = content(&number);
        let rehash = |it: &u32| hasher.hash_one(content(it));
        let found = numbers.entry(hasher.hash_one(wanted), |it| content(it) == wanted, rehash);
        *found.or_insert(number).get()
    }

    /// The number of the entry that `write` appends, which is kept only if it is new.
    #[inline]
    pub(super) fn intern(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        let (start, next) = (self.bytes.len(), self.ends.len() as u32);
        write(&mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
        let number = self.register(next);
        if number != next {
            self.ends.pop();
            self.bytes.truncate(start);
        }
        number as usize
    }

    pub(super) fn find(&self, content: &[u8]) -> Option<usize> {
        let is_it = |&number: &u32| entry(&self.bytes, &self.ends, number) == content;
        self.numbers.find(self.hasher.hash_one(content), is_it).map(|&number| number as usize)
    }

    /// Takes up a number.
    pub(super) fn skip(&mut self) {
        self.ends.push(self.bytes.len() as u32);
    }

    /// Forgets all but the first `count` entries.
    pub(super) fn truncate(&mut self, count: usize) {
        for number in count as u32..self.ends.len() as u32 {
            let hash = self.hasher.hash_one(entry(&self.bytes, &self.ends, number));
            if let Ok(found) = self.numbers.find_entry(hash, |&it| it == number) {
                found.remove();
            }
        }
        self.ends.truncate(count);
        self.bytes.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
