//! Shared ownership of a class file's bytes.

use std::ops::{Deref, Range};
use std::sync::Arc;

/// A class file in memory: a buffer of its own, or a range of something larger, such as a mapped
/// file. Cloning it copies no bytes.
#[derive(Clone)]
pub(crate) struct ClassBytes {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
}

impl ClassBytes {
    /// A range of `owner`, or `None` if it does not lie within it.
    pub(crate) fn shared(
        owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
        range: Range<usize>,
    ) -> Option<Self> {
        (*owner).as_ref().get(range.clone())?;
        Some(Self { owner, range })
    }

    /// A range of these bytes, or `None` if it does not lie within them.
    pub(crate) fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range.clone())?;
        let start = self.range.start;
        Some(Self { owner: self.owner.clone(), range: start + range.start..start + range.end })
    }
}

impl From<Vec<u8>> for ClassBytes {
    fn from(buffer: Vec<u8>) -> Self {
        Self { range: 0..buffer.len(), owner: Arc::new(buffer) }
    }
}

impl AsRef<[u8]> for ClassBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Deref for ClassBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}
