//! Remembering that a combination left a node as it was.
//!
//! On a second trip round a loop, the solver merges the new fact with the old one at every block.
//! The two may differ all over, but in the same subtrees as at the block before.

use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// The last node that its owner absorbed, and by which operation.
///
/// The weak pointer keeps that address from being used again, and has [`Arc::make_mut`] move the
/// node elsewhere rather than change it. An owner that changes must forget.
pub(super) struct Memo<Node, Operation>(Mutex<Option<(Weak<Node>, Operation)>>);

impl<Node, Operation: PartialEq> Memo<Node, Operation> {
    pub(super) fn absorbs(&self, other: &Arc<Node>, operation: Operation) -> bool {
        self.lock().as_ref().is_some_and(|(node, remembered)| {
            ptr::eq(node.as_ptr(), Arc::as_ptr(other)) && *remembered == operation
        })
    }

    pub(super) fn remember(&self, other: &Arc<Node>, operation: Operation) {
        *self.lock() = Some((Arc::downgrade(other), operation));
    }

    fn lock(&self) -> MutexGuard<'_, Option<(Weak<Node>, Operation)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Node, Operation> Default for Memo<Node, Operation> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

/// A node is copied only to be changed, so the copy knows nothing.
impl<Node, Operation> Clone for Memo<Node, Operation> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
