//! Typed 32-bit ids.

/// Defines an id type. It stores its index with the top bit set, so that `Option` of it is also four bytes.
macro_rules! define_id {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn new(index: usize) -> Self {
                debug_assert!(index < 1 << 31, "indices are 31 bits wide");
                Self(std::num::NonZeroU32::new(index as u32 | 1 << 31).expect("a bit is set"))
            }

            /// The id as a small integer, counted from zero, to index tables with.
            #[inline]
            pub const fn index(self) -> usize {
                (self.0.get() & u32::MAX >> 1) as usize
            }
        }

        impl $crate::DenseId for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

pub(super) use define_id;
