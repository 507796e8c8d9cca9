//! Partitions of locals, as the facts of must-alias analysis.
//!
//! The local of least rank leads its class, so equal partitions are equal maps. A local that is
//! alone takes no room, and an assignment costs as much as the locals whose leader it changes.
//! Ranks are scattered, so that one in `n` assignments changes the leader of a class of `n`, even
//! where a program goes through its locals in order.

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Environment, Flat, Meet};
use flowthrough_core::flow::{FlowSet, SharedSet};
use flowthrough_core::ir::Local;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

/// The classes of locals that hold the same reference at a point. See
/// [`MustAlias`](crate::MustAlias).
pub struct Aliases {
    /// False for the identity of the merge, whose maps stay empty.
    is_reached: bool,
    /// By follower.
    leaders: Environment<Local, Flat<Local>>,
    /// By leader, the rest of its class.
    followers: Environment<Local, SharedSet<Local>>,
}

impl Aliases {
    /// Whether two locals surely hold the same reference.
    #[doc(alias = "mustAlias")]
    #[inline]
    pub fn are_aliases(&self, one: Local, other: Local) -> bool {
        self.leader(one) == self.leader(other)
    }

    /// A local and all its aliases, in order.
    pub fn class_of(&self, local: Local) -> impl Iterator<Item = Local> {
        let leader = self.leader(local);
        let followers = self.followers.lookup(leader).into_iter().flat_map(FlowSet::iter);
        let (mut followers, mut leader) = (followers.peekable(), Some(leader));
        std::iter::from_fn(move || {
            followers
                .next_if(|&it| leader.is_none_or(|leader| it < leader))
                .or_else(|| leader.take())
        })
    }

    /// The classes of two or more locals, in order.
    pub fn classes(&self) -> impl Iterator<Item = impl Iterator<Item = Local>> {
        let leaders = self.followers.iter().map(|(leader, _)| leader);
        let mut firsts: Vec<_> = leaders.filter_map(|it| self.class_of(it).next()).collect();
        firsts.sort_unstable();
        firsts.into_iter().map(|first| self.class_of(first))
    }

    #[inline]
    pub(crate) fn unreached() -> Self {
        Self { is_reached: false, leaders: Environment::new(), followers: Environment::new() }
    }

    /// Every local in a class of its own.
    #[inline]
    pub(crate) fn apart() -> Self {
        Self { is_reached: true, ..Self::unreached() }
    }

    /// Keeps two locals together only if `other` does too.
    pub(crate) fn intersect_with(&mut self, other: &Self) {
        if !self.is_reached {
            return self.clone_from(other);
        } else if !other.is_reached || self.leaders.is_empty() {
            return;
        }
        // A local that follows different leaders goes with those that follow the same two. Locals
        // come by rank, so unless one of the two is in both classes the first leads.
        let (mut torn, mut classes, mut moves) = (Vec::new(), HashMap::new(), Vec::new());
        self.leaders.clone().join_with(&other.leaders, |local, _, _| torn.push(local));
        torn.sort_unstable_by_key(rank);
        for local in torn {
            let (ours, theirs) = (self.leader(local), other.leader(local));
            let later = std::cmp::max_by_key(ours, theirs, rank);
            let is_in_both = self.are_aliases(later, local) && other.are_aliases(later, local);
            let leader =
                if is_in_both { later } else { *classes.entry((ours, theirs)).or_insert(local) };
            moves.extend((leader != local).then_some((local, leader)));
        }
        self.leaders.meet(&other.leaders);
        self.followers.meet(&other.followers);
        moves.into_iter().for_each(|(local, leader)| self.follow(local, leader));
    }

    /// Moves a local to the class of `source`, or to one of its own.
    #[inline]
    pub(crate) fn assign(&mut self, local: Local, source: Option<Local>) {
        if !self.is_reached || source.is_some_and(|source| self.are_aliases(local, source)) {
            return;
        }
        let leader = self.leader(local);
        if leader != local {
            self.followers.update(leader, |class| class.remove(local));
            self.leaders.remove(local);
        } else if self.followers.lookup(local).is_some() {
            let rest = self.take_followers(local);
            self.form_class(rest);
        }
        match source.map(|source| self.leader(source)) {
            Some(leader) if rank(&leader) < rank(&local) => self.follow(local, leader),
            Some(leader) => {
                let mut class = self.take_followers(leader);
                class.extend([leader, local]);
                self.form_class(class);
            }
            None => {}
        }
    }

    /// As [`assign`](Self::assign) for several locals, with every source read first.
    pub(crate) fn assign_at_once(&mut self, copies: impl Iterator<Item = (Local, Option<Local>)>) {
        let copies: SmallVec<[_; 8]> =
            copies.map(|(local, source)| (local, source.map(|it| self.leader(it)))).collect();
        let assigned: SharedSet<Local> = copies.iter().map(|&(local, _)| local).collect();
        // For the old leader of each source, a local that holds its reference from now on.
        let mut holders = HashMap::new();
        for leader in copies.iter().filter_map(|&(_, leader)| leader) {
            holders
                .entry(leader)
                .or_insert_with(|| self.class_of(leader).find(|&it| !assigned.contains(it)));
        }
        copies.iter().for_each(|&(local, _)| self.assign(local, None));
        for (local, leader) in copies {
            if let Some(holder) = leader.and_then(|leader| holders.get_mut(&leader)) {
                self.assign(local, Some(*holder.get_or_insert(local)));
            }
        }
    }

    #[inline]
    fn leader(&self, local: Local) -> Local {
        self.leaders.lookup(local).and_then(Flat::value).map_or(local, |&leader| leader)
    }

    fn follow(&mut self, local: Local, leader: Local) {
        self.leaders.set(local, Flat::Value(leader));
        self.followers.update(leader, |class| class.insert(local));
    }

    fn take_followers(&mut self, leader: Local) -> SharedSet<Local> {
        let followers = self.followers.get(leader);
        self.followers.remove(leader);
        followers
    }

    /// Makes a class of locals that have no followers.
    fn form_class(&mut self, mut class: SharedSet<Local>) {
        let Some(leader) = class.iter().min_by_key(rank) else { return };
        class.remove(leader);
        self.leaders.remove(leader);
        class.iter().for_each(|local| self.leaders.set(local, Flat::Value(leader)));
        self.followers.set(leader, class);
    }
}

/// A different number for each local, by Fibonacci hashing.
#[inline]
fn rank(local: &Local) -> u32 {
    (local.index() as u32).wrapping_add(1).wrapping_mul(0x9e37_79b9)
}

impl Clone for Aliases {
    #[inline]
    fn clone(&self) -> Self {
        Self { leaders: self.leaders.clone(), followers: self.followers.clone(), ..*self }
    }

    /// Keeps this partition's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.is_reached = source.is_reached;
        self.leaders.clone_from(&source.leaders);
        self.followers.clone_from(&source.followers);
    }
}

impl PartialEq for Aliases {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is_reached == other.is_reached && self.leaders == other.leaders
    }
}

impl Eq for Aliases {}

impl Debug for Aliases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_reached {
            true => f.debug_set().entries(self.classes().map(Vec::from_iter)).finish(),
            false => f.write_str("unreached"),
        }
    }
}

#[cfg(test)]
mod tests {
    use flowthrough_core::DenseId;

    use super::*;

    #[test]
    fn going_through_a_class_in_order_seldom_changes_its_leader() {
        let ascending: Vec<_> = (0..2_000).map(Local::from_index).collect();
        for order in [ascending.clone(), ascending.iter().rev().copied().collect()] {
            let (mut aliases, mut changes) = (Aliases::apart(), 0);
            for &local in &order {
                aliases.assign(local, Some(order[0]));
                changes += usize::from(aliases.leader(local) == local);
            }
            assert!(aliases.class_of(order[7]).eq(ascending.iter().copied()));
            for &local in &order {
                changes += usize::from(aliases.leader(local) == local);
                aliases.assign(local, None);
            }
            assert_eq!(aliases, Aliases::apart());
            assert!(changes < 50, "{changes}");
        }
    }
}
