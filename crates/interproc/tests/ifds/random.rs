//! Seeded choices.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

pub struct Random(u64);

impl Random {
    /// The choices that belong to a key.
    pub fn of(key: impl Hash) -> Self {
        Self(FixedState::default().hash_one(key))
    }

    pub fn number(&mut self) -> u64 {
        *self = Self::of(self.0);
        self.0
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.number() % bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
