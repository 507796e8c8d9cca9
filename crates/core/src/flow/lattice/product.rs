//! Tuples, ordered part by part. No part learns from another.

use super::{Lattice, Meet, Top};

macro_rules! product {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Lattice),*> Lattice for ($($part,)*) {
            #[inline]
            fn bottom() -> Self {
                ($($part::bottom(),)*)
            }

            #[inline]
            fn join(&mut self, other: &Self) {
                $(self.$index.join(&other.$index);)*
            }

            #[inline]
            fn is_at_most(&self, other: &Self) -> bool {
                $(self.$index.is_at_most(&other.$index))&&*
            }

            #[inline]
            fn widen(&mut self, previous: &Self) {
                $(self.$index.widen(&previous.$index);)*
            }

            #[inline]
            fn narrow(&mut self, previous: &Self) {
                $(self.$index.narrow(&previous.$index);)*
            }
        }

        impl<$($part: Meet),*> Meet for ($($part,)*) {
            #[inline]
            fn meet(&mut self, other: &Self) {
                $(self.$index.meet(&other.$index);)*
            }
        }

        impl<$($part: Top),*> Top for ($($part,)*) {
            #[inline]
            fn top() -> Self {
                ($($part::top(),)*)
            }
        }
    };
}

product!(A 0, B 1);
product!(A 0, B 1, C 2);
product!(A 0, B 1, C 2, D 3);

/// The product of nothing, which has one value.
impl Lattice for () {
    #[inline]
    fn bottom() {}

    #[inline]
    fn join(&mut self, (): &()) {}
}
