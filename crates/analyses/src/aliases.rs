//! Partitions of locals, as the facts of must-alias analysis.
//!
//! The least local of a class is its leader, so equal partitions are equal maps. An operation costs
//! in proportion to the locals whose leader it changes.

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Environment, Flat};
use flowthrough_core::flow::{FlowSet, SharedSet};
use flowthrough_core::ir::Local;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

/// The classes of locals that hold the same reference at a point. See
/// [`MustAlias`](crate::MustAlias).
#[derive(Clone)]
pub struct Aliases {
    /// False for the identity of the merge, whose maps stay empty.
    is_reached: bool,
    /// The leader of each tracked local. All facts of one analysis track the same locals.
    leaders: Environment<Local, Flat<Local>>,
    /// By leader, the rest of its class.
    followers: Environment<Local, SharedSet<Local>>,
}

impl Aliases {
    /// Whether two locals surely hold the same reference.
    #[doc(alias = "mustAlias")]
    #[inline]
    pub fn are_aliases(&self, one: Local, other: Local) -> bool {
        one == other || self.leader(one).is_some_and(|leader| self.leader(other) == Some(leader))
    }

    /// A local and all its aliases, in order.
    pub fn class_of(&self, local: Local) -> impl Iterator<Item = Local> {
        let leader = self.leader(local).unwrap_or(local);
        let followers = self.followers.lookup(leader).into_iter().flat_map(FlowSet::iter);
        std::iter::once(leader).chain(followers)
    }

    /// The classes of two or more locals, in order.
    pub fn classes(&self) -> impl Iterator<Item = impl Iterator<Item = Local>> {
        self.followers.iter().map(|(leader, _)| self.class_of(leader))
    }

    #[inline]
    pub(crate) fn unreached() -> Self {
        Self { is_reached: false, leaders: Environment::new(), followers: Environment::new() }
    }

    /// Tracks some locals, each in a class of its own.
    pub(crate) fn apart(locals: impl Iterator<Item = Local>) -> Self {
        let leaders = locals.map(|local| (local, Flat::Value(local))).collect();
        Self { is_reached: true, leaders, followers: Environment::new() }
    }

    /// Keeps two locals together only if `other` does too.
    pub(crate) fn intersect_with(&mut self, other: &Self) {
        if !self.is_reached {
            return self.clone_from(other);
        }
        // Locals come in ascending order, so the first with a pair of leaders leads their class.
        let mut classes = HashMap::new();
        self.leaders.join_with(&other.leaders, |local, ours, theirs| {
            let Flat::Value(old) = *ours else { return };
            let new = *classes.entry((old, *theirs)).or_insert(local);
            if new != old {
                *ours = Flat::Value(new);
                self.followers.update(old, |class| class.remove(local));
                self.followers.update(new, |class| class.extend((new != local).then_some(local)));
            }
        });
    }

    /// Moves a local to the class of `source`, or to one of its own.
    #[inline]
    pub(crate) fn assign(&mut self, local: Local, source: Option<Local>) {
        let Some(leader) = self.leader(local) else { return };
        if source.is_some_and(|source| self.are_aliases(local, source)) {
            return;
        }
        if leader != local {
            self.followers.update(leader, |class| class.remove(local));
            self.leaders.set(local, Flat::Value(local));
        } else if self.followers.lookup(local).is_some() {
            let rest = self.take_followers(local);
            self.form_class(rest);
        }
        match source.and_then(|source| self.leader(source)) {
            Some(leader) if leader < local => {
                self.followers.update(leader, |class| class.insert(local));
                self.leaders.set(local, Flat::Value(leader));
            }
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
        let copies = copies.filter(|&(local, _)| self.leader(local).is_some());
        let copies: SmallVec<[_; 8]> =
            copies.map(|(local, source)| (local, source.and_then(|it| self.leader(it)))).collect();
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
    fn leader(&self, local: Local) -> Option<Local> {
        self.leaders.lookup(local)?.value().copied()
    }

    fn take_followers(&mut self, leader: Local) -> SharedSet<Local> {
        let followers = self.followers.get(leader);
        self.followers.remove(leader);
        followers
    }

    /// Makes a class of locals that have no followers.
    fn form_class(&mut self, mut class: SharedSet<Local>) {
        let Some(leader) = class.iter().next() else { return };
        class.iter().for_each(|local| self.leaders.set(local, Flat::Value(leader)));
        class.remove(leader);
        self.followers.set(leader, class);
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
