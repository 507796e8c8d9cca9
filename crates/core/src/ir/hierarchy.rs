//! Questions about the class hierarchy.

use super::{ClassName, Scene};

/// Longer chains of superclasses are taken to be cycles.
const MAX_DEPTH: usize = 10_000;

impl Scene {
    /// Whether `class` is `ancestor` or extends it, directly or not; interfaces do not count.
    /// `None` means that a missing class hides the answer.
    pub fn is_subclass(&self, mut class: ClassName, ancestor: ClassName) -> Option<bool> {
        for _ in 0..MAX_DEPTH {
            if class == ancestor || ancestor == ClassName::OBJECT {
                return Some(true);
            }
            if class == ClassName::OBJECT {
                return Some(false);
            }
            class = self.class(class).superclass?;
        }
        None
    }
}
