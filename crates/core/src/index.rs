//! Ids that are small integers.

/// A value that stands for a small integer, so that it can index a vector or name a bit.
pub trait DenseId: Copy + Eq {
    /// The id of this index. It may panic if the index is too large for the type.
    fn from_index(index: usize) -> Self;

    /// The index of this id.
    fn index(self) -> usize;
}

macro_rules! dense_integers {
    ($($integer:ty)*) => {$(
        impl DenseId for $integer {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::try_from(index).expect("the index fits its id type")
            }

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

dense_integers!(u8 u16 u32 usize);
