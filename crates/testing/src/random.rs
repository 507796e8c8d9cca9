//! Seeded choices, the same on every machine.

/// The SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Mostly a small number, so that indexes fit and tests go both ways.
    pub fn int(&mut self) -> i32 {
        match self.one_in(12) {
            true => self.pick(&[i32::MIN, i32::MAX, i32::MAX - 1, -7, 33, 200, 70_000]),
            false => self.pick(&[-1, 0, 0, 1, 1, 2, 3]),
        }
    }
}
