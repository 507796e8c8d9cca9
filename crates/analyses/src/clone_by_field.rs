//! Copying facts without allocating.

/// Implements `Clone` for a struct so that `clone_from` keeps each field's storage, as the derived
/// one does not.
macro_rules! clone_by_field {
    ($name:ident { $($field:ident),* }) => {
        impl Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

pub(crate) use clone_by_field;
