//! Persistent radix trees, which copy a node only when it is shared and changes.
//!
//! An index of `n` hexadecimal digits lies in the tree of `n` levels, so an index has the same
//! place in every forest. No node is all bottom, so equal contents have equal shapes. Functions
//! recurse once for each digit.

use std::array;
use std::sync::Arc;

use super::memo::Memo;
use crate::flow::lattice::Lattice;

const DIGIT_BITS: usize = 4;
const FAN_OUT: usize = 1 << DIGIT_BITS;

/// What becomes of a value whose key is at bottom in the other map.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unmatched {
    Kept,
    KeptIfOurs,
    Dropped,
}

impl Unmatched {
    /// Whether the other's side is the result, when just one of the sides is bottom.
    #[inline]
    pub(super) fn takes_theirs(self, theirs_is_bottom: bool) -> bool {
        match self {
            Self::Kept => !theirs_is_bottom,
            Self::KeptIfOurs => false,
            Self::Dropped => theirs_is_bottom,
        }
    }
}

/// A way to combine two maps.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operation {
    pub(super) unmatched: Unmatched,
    /// Whether it is the lattice's own join or meet, whose result depends on nothing else.
    is_repeatable: bool,
}

impl Operation {
    pub(super) const JOIN: Self = Self { unmatched: Unmatched::Kept, is_repeatable: true };
    pub(super) const MEET: Self = Self { unmatched: Unmatched::Dropped, is_repeatable: true };

    #[inline]
    pub(super) fn custom(unmatched: Unmatched) -> Self {
        Self { unmatched, is_repeatable: false }
    }
}

/// By height, the trees. The last is not empty.
pub(super) struct Forest<V>(Vec<Tree<V>>);

type Tree<V> = Option<Arc<Node<V>>>;

#[derive(Clone)]
enum Node<V> {
    Leaf([V; FAN_OUT]),
    Branch([Tree<V>; FAN_OUT], Memo<Self, Operation>),
}

#[inline]
fn height_of(index: usize) -> usize {
    (index | 1).ilog2() as usize / DIGIT_BITS
}

#[inline]
fn digit(index: usize, height: usize) -> usize {
    (index >> (height * DIGIT_BITS)) % FAN_OUT
}

impl<V> Forest<V> {
    #[inline]
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, index: usize) -> Option<&V> {
        let mut height = height_of(index);
        let mut tree = self.0.get(height)?;
        loop {
            match tree.as_deref()? {
                Node::Leaf(values) => return Some(&values[digit(index, 0)]),
                Node::Branch(children, _) => tree = &children[digit(index, height)],
            }
            height -= 1;
        }
    }

    fn extend_to(&mut self, length: usize) {
        self.0.resize(length.max(self.0.len()), None);
    }

    fn trim(&mut self) {
        while self.0.pop_if(|tree| tree.is_none()).is_some() {}
    }
}

/// `prefix` is the digits that lead to the two nodes, which are of one height.
fn differences<V: Lattice>(
    nodes: [Option<&Node<V>>; 2],
    prefix: usize,
    bottom: &V,
    visit: &mut impl FnMut(usize, &V, &V),
) {
    if nodes[0].map(std::ptr::from_ref) == nodes[1].map(std::ptr::from_ref) {
        return;
    }
    for digit in 0..FAN_OUT {
        let [(ours, our_child), (theirs, their_child)] = nodes.map(|node| match node {
            Some(Node::Leaf(values)) => (&values[digit], None),
            Some(Node::Branch(children, _)) => (bottom, children[digit].as_deref()),
            None => (bottom, None),
        });
        let index = prefix << DIGIT_BITS | digit;
        if ours != theirs {
            visit(index, ours, theirs);
        }
        differences([our_child, their_child], index, bottom, visit);
    }
}

impl<V: Lattice> Forest<V> {
    /// Visits the indexes whose values differ, in order, without entering a shared node.
    pub(super) fn differences(&self, other: &Self, visit: &mut impl FnMut(usize, &V, &V)) {
        for height in 0..self.0.len().max(other.0.len()) {
            let [ours, theirs] = [self, other].map(|it| it.0.get(height)?.as_deref());
            differences([ours, theirs], 0, &V::bottom(), visit);
        }
    }

    #[inline(never)]
    pub(super) fn set(&mut self, index: usize, value: V) {
        if self.get(index).map_or_else(|| value.is_bottom(), |old| *old == value) {
            return;
        }
        let height = height_of(index);
        self.extend_to(height + 1);
        set(&mut self.0[height], height, index, value);
        self.trim();
    }

    /// The values that are not bottom, by ascending index.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &V)> {
        // Each node comes with the digits that lead to it.
        let roots = self.0.iter().rev().flatten().map(|root| (0, &**root));
        let mut stack: Vec<(usize, &Node<V>)> = roots.collect();
        let leaves = std::iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    (prefix, Node::Leaf(values)) => return Some((prefix * FAN_OUT, values)),
                    (prefix, Node::Branch(children, _)) => {
                        stack.extend(children.iter().enumerate().rev().filter_map(
                            |(digit, child)| Some((prefix * FAN_OUT + digit, child.as_deref()?)),
                        ));
                    }
                }
            }
        });
        leaves
            .flat_map(|(first, values)| (first..=usize::MAX).zip(values))
            .filter(|(_, value)| !value.is_bottom())
    }

    /// Combines the values of the leaves that both have and do not share.
    #[inline(never)]
    pub(super) fn combine(
        &mut self,
        other: &Self,
        operation: Operation,
        slots: &mut impl FnMut(usize, &mut V, &V),
    ) {
        self.extend_to(other.0.len());
        for (height, ours) in self.0.iter_mut().enumerate() {
            let theirs = other.0.get(height).unwrap_or(&None);
            *ours = combine(ours, theirs, 0, operation, slots).into_tree(ours, theirs);
        }
        self.trim();
    }
}

impl<V> Clone for Forest<V> {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_empty() { Self::new() } else { Self(self.0.clone()) }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.0.clone_from(&source.0);
        }
    }
}

impl<V: Eq> PartialEq for Forest<V> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && (self.is_empty() || are_equal(&self.0, &other.0))
    }
}

/// Compares two equally long rows of trees, without looking into what they share.
fn are_equal<V: Eq>(ours: &[Tree<V>], theirs: &[Tree<V>]) -> bool {
    ours.iter().zip(theirs).all(|trees| match trees {
        (Some(ours), Some(theirs)) if !Arc::ptr_eq(ours, theirs) => match (&**ours, &**theirs) {
            (Node::Leaf(ours), Node::Leaf(theirs)) => ours == theirs,
            (Node::Branch(ours, _), Node::Branch(theirs, _)) => are_equal(ours, theirs),
            _ => false,
        },
        (ours, theirs) => ours.is_some() == theirs.is_some(),
    })
}

impl<V: Lattice> Node<V> {
    fn empty(height: usize) -> Self {
        match height {
            0 => Self::Leaf(array::from_fn(|_| V::bottom())),
            _ => Self::Branch(Default::default(), Memo::default()),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Leaf(values) => values.iter().all(V::is_bottom),
            Self::Branch(children, _) => children.iter().all(Option::is_none),
        }
    }
}

fn set<V: Lattice>(tree: &mut Tree<V>, height: usize, index: usize, value: V) {
    let is_removal = value.is_bottom();
    let node = Arc::make_mut(tree.get_or_insert_with(|| Arc::new(Node::empty(height))));
    match node {
        Node::Leaf(values) => values[digit(index, 0)] = value,
        Node::Branch(children, memo) => {
            *memo = Memo::default();
            set(&mut children[digit(index, height)], height - 1, index, value)
        }
    }
    if is_removal && node.is_empty() {
        *tree = None;
    }
}

/// The combination of two trees. It is made of their nodes wherever it can be, so that they stay
/// shared.
enum Combined<V> {
    /// The two are one tree.
    Both,
    Ours,
    Theirs,
    New(Tree<V>),
}

impl<V: Lattice> Combined<V> {
    /// Of two equal trees it takes theirs, which is the one that the solver compares it with next.
    /// So a fact that is computed anew round a loop comes to share with the old one.
    fn of(is_ours: bool, is_theirs: bool, build: impl FnOnce() -> Node<V>) -> Self {
        match (is_ours, is_theirs) {
            (_, true) => Self::Theirs,
            (true, false) => Self::Ours,
            (false, false) => Self::New(Some(build()).filter(|it| !it.is_empty()).map(Arc::new)),
        }
    }

    fn into_tree(self, ours: &Tree<V>, theirs: &Tree<V>) -> Tree<V> {
        match self {
            Self::Ours => ours.clone(),
            Self::Both | Self::Theirs => theirs.clone(),
            Self::New(tree) => tree,
        }
    }
}

#[inline]
fn combine<V: Lattice>(
    ours: &Tree<V>,
    theirs: &Tree<V>,
    prefix: usize,
    operation: Operation,
    slots: &mut impl FnMut(usize, &mut V, &V),
) -> Combined<V> {
    match (ours, theirs) {
        (None, None) => Combined::Both,
        (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs) => Combined::Both,
        (Some(ours), Some(theirs)) => combine_nodes(ours, theirs, prefix, operation, slots),
        _ if operation.unmatched.takes_theirs(theirs.is_none()) => Combined::Theirs,
        _ => Combined::Ours,
    }
}

fn combine_nodes<V: Lattice>(
    ours: &Node<V>,
    other: &Arc<Node<V>>,
    prefix: usize,
    operation: Operation,
    slots: &mut impl FnMut(usize, &mut V, &V),
) -> Combined<V> {
    let first = prefix * FAN_OUT;
    match (ours, &**other) {
        (Node::Leaf(ours), Node::Leaf(theirs)) => {
            let mut values = ours.clone();
            (0..FAN_OUT).for_each(|it| slots(first + it, &mut values[it], &theirs[it]));
            Combined::of(values == *ours, values == *theirs, || Node::Leaf(values))
        }
        (Node::Branch(_, memo), _) if operation.is_repeatable && memo.absorbs(other, operation) => {
            Combined::Ours
        }
        (Node::Branch(ours, memo), Node::Branch(theirs, _)) => {
            let mut parts: [_; FAN_OUT] =
                array::from_fn(|it| combine(&ours[it], &theirs[it], first + it, operation, slots));
            let is_ours = parts.iter().all(|it| matches!(it, Combined::Both | Combined::Ours));
            let is_theirs = parts.iter().all(|it| matches!(it, Combined::Both | Combined::Theirs));
            if is_ours && !is_theirs && operation.is_repeatable {
                memo.remember(other, operation);
            }
            Combined::of(is_ours, is_theirs, || {
                let children = array::from_fn(|it| {
                    std::mem::replace(&mut parts[it], Combined::Both)
                        .into_tree(&ours[it], &theirs[it])
                });
                Node::Branch(children, Memo::default())
            })
        }
        _ => unreachable!("nodes in the same place have the same height"),
    }
}
