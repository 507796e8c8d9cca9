//! Keeps the edges for many accesses to many objects a sum and not a product.
//!
//! Once a load or store has been applied to many objects, it reaches further ones through a node
//! that all such accesses of the field share. That only adds to the sets.

use foldhash::HashMap;

use super::filters::Filter;
use super::flow::{NodeId, Use};
use super::heap::ELEMENT;
use super::set::{Block, ObjectSet};
use super::solver::Solver;

const MAX_OBJECTS: u32 = 100;

#[derive(Default)]
pub(super) struct Hubs {
    /// How many objects each access has been applied to.
    counts: HashMap<(u32, NodeId, bool), u32>,
    /// By field and by whether it is for stores: the node, and the objects that it is joined to.
    hubs: HashMap<(u32, bool), (NodeId, ObjectSet)>,
}

impl Solver<'_, '_> {
    /// Applies an access through its hub, and says so, if it has too many objects.
    pub(super) fn apply_by_hub(&mut self, access: Use, blocks: &[Block]) -> bool {
        let Some(summarizing) = &mut self.summarizing else { return false };
        let (Hubs { counts, hubs }, flow) = (&mut summarizing.hubs, &mut self.world.flow);
        let (field, node, is_store) = match access {
            Use::Load { field, to, .. } => (field, to, false),
            Use::Store { field, from } => (field, from, true),
            Use::Receiver { .. } => return false,
        };
        let count = counts.entry((field, node, is_store)).or_default();
        *count = blocks.iter().fold(*count, |sum, it| sum.saturating_add(it.bits.count_ones()));
        if *count <= MAX_OBJECTS {
            return false;
        }
        let new_hub = || (flow.add_nodes(1), ObjectSet::default());
        let (hub, joined) = hubs.entry((field, is_store)).or_insert_with(new_hub);
        let shared = if let Use::Load { filter, .. } = access {
            flow.add_edge(*hub, node, filter);
            Use::Load { field, to: *hub, filter: Filter::NONE }
        } else {
            flow.add_edge(node, *hub, Filter::NONE);
            Use::Store { field, from: *hub }
        };
        let new: Vec<_> =
            blocks.iter().flat_map(|&it| it.with(joined.insert(it)).objects()).collect();
        new.into_iter().for_each(|object| self.access(shared, object, field, field == ELEMENT));
        true
    }
}
