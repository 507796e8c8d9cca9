//! What a statement did to a list of facts.

use flowthrough_core::flow::Direction;

use crate::facts::Facts;

/// How far to look ahead for the place where two lists agree again.
const LOOKAHEAD: usize = 8;

/// Finds the facts that a statement added and removed. Its buffers serve every statement.
#[derive(Default)]
pub(crate) struct Changes {
    added: Vec<usize>,
    removed: Vec<usize>,
}

impl Changes {
    /// Each fact that the statement adds with `"+"`, then each that it removes with `"-"`, going
    /// in the direction of the analysis.
    pub(crate) fn between<'a>(
        &'a mut self,
        direction: Direction,
        before: &'a Facts,
        after: &'a Facts,
    ) -> impl Iterator<Item = [&'a str; 2]> {
        let (old, new) = match direction {
            Direction::Forward => (before, after),
            Direction::Backward => (after, before),
        };
        self.added.clear();
        self.removed.clear();
        if !std::ptr::eq(old, new) {
            self.align(old, new);
            self.cancel_moves(old, new);
        }
        let added = self.added.iter().map(|&index| ["+", new.get(index)]);
        added.chain(self.removed.iter().map(|&index| ["-", old.get(index)]))
    }

    /// Walks both lists together and notes what does not pair up. Lists mostly keep their order,
    /// so this leaves little to sort.
    fn align(&mut self, old: &Facts, new: &Facts) {
        let (mut left, mut right) = (0, 0);
        while left < old.len() && right < new.len() {
            let ahead = (right..new.len()).take(LOOKAHEAD).find(|&it| new.get(it) == old.get(left));
            match ahead {
                Some(found) => {
                    self.added.extend(right..found);
                    right = found + 1;
                }
                None => self.removed.push(left),
            }
            left += 1;
        }
        self.removed.extend(left..old.len());
        self.added.extend(right..new.len());
    }

    /// Drops the facts that were noted on both sides.
    fn cancel_moves(&mut self, old: &Facts, new: &Facts) {
        const CANCELLED: usize = usize::MAX;
        self.added.sort_unstable_by_key(|&index| new.get(index));
        self.removed.sort_unstable_by_key(|&index| old.get(index));
        let mut added = self.added.iter_mut().peekable();
        for removed in &mut self.removed {
            let fact = old.get(*removed);
            while added.next_if(|index| new.get(**index) < fact).is_some() {}
            if let Some(same) = added.next_if(|index| new.get(**index) == fact) {
                (*same, *removed) = (CANCELLED, CANCELLED);
            }
        }
        for indices in [&mut self.added, &mut self.removed] {
            indices.retain(|&index| index != CANCELLED);
            indices.sort_unstable();
        }
    }
}
