//! Keeps the edges for many accesses to many objects from being their product.
//!
//! Accesses of a field of the same objects share a node, their hub, which alone has an edge for
//! each object. In a coarse analysis, all accesses to many objects share one, which only adds to
//! the sets.

use foldhash::HashMap;

use super::filters::Filter;
use super::flow::{NodeId, Use};
use super::heap::ELEMENT;
use super::set::{Block, ObjectSet};
use super::solver::Solver;

/// A hub pays from this many objects of a block on.
const MIN_OBJECTS: u32 = 4;
/// In a coarse analysis, an access is exact for this many objects.
const MAX_OBJECTS: u32 = 16;

#[derive(Default)]
pub(super) struct Hubs {
    /// How many objects each access has been applied to.
    counts: HashMap<Use, u32>,
    /// By field, by whether it is for stores, and by its objects, unless it is for any: the node,
    /// and the objects that it is joined to.
    hubs: HashMap<(u32, bool, Option<Block>), (NodeId, ObjectSet)>,
}

impl Solver<'_, '_> {
    /// Applies a load or store through hubs, and says so, if libraries are summarized.
    pub(super) fn apply_by_hub(&mut self, access: Use, field: u32, blocks: &[Block]) -> bool {
        let Some(summarizing) = &mut self.summarizing else { return false };
        if self.options.is_coarse {
            let count = summarizing.hubs.counts.entry(access).or_default();
            let is_new = *count <= MAX_OBJECTS;
            *count = blocks.iter().fold(*count, |sum, it| sum.saturating_add(it.len()));
            if *count > MAX_OBJECTS {
                self.join(access, (field, None), is_new, blocks);
                return true;
            }
        }
        for &block in blocks {
            if block.len() >= MIN_OBJECTS {
                self.join(access, (field, Some(block)), true, &[block]);
            } else {
                block.objects().for_each(|it| self.access(access, it, field, field == ELEMENT));
            }
        }
        true
    }

    /// Joins objects to a hub, and the access too if it `is_new` there: a second edge would send
    /// the hub's whole set again.
    fn join(
        &mut self,
        access: Use,
        (field, objects): (u32, Option<Block>),
        is_new: bool,
        blocks: &[Block],
    ) {
        let Some(summarizing) = &mut self.summarizing else { return };
        let (flow, is_store) = (&mut self.world.flow, matches!(access, Use::Store { .. }));
        let new_hub = || (flow.add_nodes(1), ObjectSet::default());
        let (hub, joined) =
            summarizing.hubs.hubs.entry((field, is_store, objects)).or_insert_with(new_hub);
        match access {
            Use::Load { to, filter, .. } if is_new => flow.add_edge(*hub, to, filter),
            Use::Store { from, .. } if is_new => flow.add_edge(from, *hub, Filter::NONE),
            _ => {}
        }
        let shared = match is_store {
            true => Use::Store { field, from: *hub },
            false => Use::Load { field, to: *hub, filter: Filter::NONE },
        };
        let new: Vec<_> =
            blocks.iter().flat_map(|&it| it.with(joined.insert(it)).objects()).collect();
        new.into_iter().for_each(|object| self.access(shared, object, field, field == ELEMENT));
    }
}
