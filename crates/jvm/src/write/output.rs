//! Big-endian output, and tables whose length is known only when they are written.

/// Appends the numbers of a class file.
pub(super) trait Output {
    fn u16(&mut self, number: u16);
    fn u32(&mut self, number: u32);
    /// Overwrites the two bytes at `position`.
    fn set_u16(&mut self, position: usize, number: u16);
    /// Overwrites the four bytes at `position`.
    fn set_u32(&mut self, position: usize, number: u32);

    #[inline]
    fn row<const N: usize>(&mut self, numbers: [u16; N]) {
        for number in numbers {
            self.u16(number);
        }
    }
}

impl Output for Vec<u8> {
    #[inline]
    fn u16(&mut self, number: u16) {
        self.extend_from_slice(&number.to_be_bytes());
    }

    #[inline]
    fn u32(&mut self, number: u32) {
        self.extend_from_slice(&number.to_be_bytes());
    }

    #[inline]
    fn set_u16(&mut self, position: usize, number: u16) {
        self[position..position + 2].copy_from_slice(&number.to_be_bytes());
    }

    #[inline]
    fn set_u32(&mut self, position: usize, number: u32) {
        self[position..position + 4].copy_from_slice(&number.to_be_bytes());
    }
}
