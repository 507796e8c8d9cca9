//! Where tainted data can lie in the heap, and which units read it there.

use flowthrough_core::ir::{Constant, FieldSignature, Immediate, Local, Place, Stmt, Type};
use foldhash::HashMap;

use super::graph::{At, FrameGraph};
use super::singletons::find_singletons;
use super::sites::Sites;
use crate::model::Global;
use crate::model::summaries::{Part, is_value};
use crate::points_to::declared;
use crate::points_to::frames::{Frame, SetId};
use crate::{ObjectId, Origin};

/// The maps that tell keys apart by `equals`.
const HASH_MAPS: [&str; 5] = [
    "java.util.HashMap",
    "java.util.LinkedHashMap",
    "java.util.Hashtable",
    "java.util.Properties",
    "java.util.concurrent.ConcurrentHashMap",
];

/// The classes whose objects hold nothing after `clear()` or `setLength(0)`, and nor do their views.
/// A map's entries, and a concurrent list's iterators, keep their data.
const EMPTIED: [&str; 8] = [
    "java.lang.StringBuffer",
    "java.lang.StringBuilder",
    "java.util.ArrayDeque",
    "java.util.ArrayList",
    "java.util.HashSet",
    "java.util.LinkedHashSet",
    "java.util.LinkedList",
    "java.util.TreeSet",
];

/// The methods of maps that touch only the value of their first argument.
const KEYED: [&str; 7] =
    ["put", "putIfAbsent", "get", "getOrDefault", "remove", "setProperty", "getProperty"];

/// Stands for the holder of static fields.
const STATICS: SetId = SetId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Field(FieldSignature),
    Part(Part),
    /// The contents under a constant index or key.
    Entry(Constant),
}

/// A slot of an abstract object, or a static field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub(super) object: Option<ObjectId>,
    pub(super) slot: Slot,
}

/// A stage on the way from a store to the units that see it. Sets are stages of their own, so that
/// the ways of all stores together are no more than the points-to sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    /// The slot is written in some object of the set.
    Written(SetId, Slot),
    Cell(Cell),
    /// The slot is tainted in some object of the set.
    Seen(SetId, Slot),
    /// The object leads to a tainted cell; by parts alone, if the flag is set.
    Holder(ObjectId, bool),
    /// Some object of the set is such a holder.
    Holders(SetId, bool),
}

/// What a unit does with a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    Load,
    Store,
    /// A rule looks into this operand of a call.
    Operand(u32),
}

type Access = (At, Usage, Slot);

pub(super) struct Heap<'a> {
    graph: &'a FrameGraph<'a>,
    slots: HashMap<FieldSignature, Slot>,
    /// By frame of a summary, the constant key that it is called with.
    keys: HashMap<Frame, Constant>,
    /// By the set of the base and the slot without its key.
    accesses: HashMap<(SetId, Slot), Vec<Access>>,
    /// By set, the slots in `accesses`.
    accessed: Vec<Vec<Slot>>,
    /// By object, the sets that have it.
    containing: Vec<Vec<SetId>>,
    /// By set, the objects with a field that has it, and whether that is a part.
    holders: Vec<Vec<(ObjectId, bool)>>,
    /// By object, whether static fields or the client can lead to it.
    escapes: Vec<bool>,
    /// By object.
    is_single: Vec<bool>,
}

impl<'a> Heap<'a> {
    pub(super) fn new(graph: &'a FrameGraph<'a>, sites: &Sites) -> Self {
        let frames = graph.frames;
        let mut heap = Self {
            graph,
            slots: HashMap::default(),
            keys: graph.all().filter_map(|it| Some((it, constant_key(graph, it)?))).collect(),
            accesses: HashMap::default(),
            accessed: vec![Vec::new(); frames.sets.len()],
            containing: vec![Vec::new(); frames.allocations.len()],
            holders: vec![Vec::new(); frames.sets.len()],
            escapes: find_escapes(graph),
            is_single: find_singletons(graph),
        };
        graph.all().for_each(|frame| heap.add_accesses(frame));
        for (&at, roles) in &sites.roles {
            let checked = roles.sinks.iter().map(|&it| sites.sinks[it as usize].operand);
            for position in checked.chain(roles.transfers.iter().map(|it| it.0)) {
                if let Some(local) = graph.code(at.method).operand(at.node, position) {
                    let set = frames.set_of(at.method, local);
                    heap.add(set, Slot::Part(Part::Everything), at, Usage::Operand(position));
                }
            }
        }
        frames
            .holdings
            .iter()
            .for_each(|it| heap.holders[it.held as usize].push((it.holder, it.is_part)));
        for (set, objects) in frames.sets.iter().enumerate() {
            if !heap.accessed[set].is_empty() || !heap.holders[set].is_empty() {
                objects.iter().for_each(|it| heap.containing[it.index()].push(set as SetId));
            }
        }
        heap
    }

    fn add_accesses(&mut self, frame: Frame) {
        let (scene, body) = (self.graph.scene, self.graph.body(frame));
        for node in body.units() {
            let (at, stmt) = (At { method: frame, node }, body.stmt(node));
            let Some(place) = stmt.place() else { continue };
            if let Place::InstanceField(_, field) | Place::StaticField(field) = place {
                self.slots.entry(field).or_insert_with(|| {
                    let is_any = field == Global::AnyField.field(scene);
                    Part::of(scene, field)
                        .or(is_any.then_some(Part::Everything))
                        .map_or_else(|| Slot::Field(declared(scene, field)), Slot::Part)
                });
            }
            match (stmt, self.locate(frame, place)) {
                (Stmt::Store(..), (_, Slot::Part(_))) => {}
                (Stmt::Store(..), (set, slot)) => self.add(set, slot, at, Usage::Store),
                (_, (set, slot)) => self.add(set, slot, at, Usage::Load),
            }
        }
    }

    fn add(&mut self, set: SetId, slot: Slot, at: At, usage: Usage) {
        let accesses = self.accesses.entry((set, slot.without_key())).or_default();
        if accesses.is_empty() && set != STATICS {
            self.accessed[set as usize].push(slot.without_key());
        }
        accesses.push((at, usage, slot));
    }

    /// The objects and the slot that a place stands for.
    pub(super) fn locate(&self, frame: Frame, place: Place) -> (SetId, Slot) {
        let slot = match place {
            Place::ArrayElement(_, Immediate::Constant(index)) => Slot::Entry(index),
            Place::ArrayElement(..) => Slot::Part(Part::Contents),
            Place::InstanceField(_, field) | Place::StaticField(field) => {
                match self.slots[&field] {
                    slot @ Slot::Part(Part::Contents) => {
                        self.keys.get(&frame).map_or(slot, |&it| Slot::Entry(it))
                    }
                    slot => slot,
                }
            }
        };
        // Where one object stands for all arrays or maps, their keys would only multiply the cells.
        let slot = if self.graph.frames.is_coarse { slot.without_key() } else { slot };
        (base_of(place).map_or(STATICS, |it| self.graph.frames.set_of(frame, it)), slot)
    }

    /// The cells that a store may write.
    pub(super) fn cells(&self, set: SetId, slot: Slot) -> impl Iterator<Item = Cell> {
        let (scene, frames) = (self.graph.scene, self.graph.frames);
        let objects = frames.sets.get(set as usize).into_iter().flatten();
        let cells = objects.filter_map(move |&object| {
            let allocation = frames.allocations[object.index()];
            let (ty, is_own) = (allocation.ty, matches!(allocation.origin, Origin::Site(_)));
            let has_keys = || ty.as_class().is_some_and(|it| HASH_MAPS.contains(&&scene[it]));
            let slot = match slot {
                // One object stands for many values, which never change.
                Slot::Part(_) | Slot::Entry(_) if !is_own && is_value(scene, ty) => return None,
                Slot::Entry(Constant::String(_)) if !has_keys() => slot.without_key(),
                _ => slot,
            };
            Some(Cell { object: Some(object), slot })
        });
        cells.chain((set == STATICS).then_some(Cell { object: None, slot }))
    }

    /// The stages that follow one.
    pub(super) fn next(&self, stage: Stage, mut visit: impl FnMut(Stage)) {
        match stage {
            Stage::Written(set, slot) => self.cells(set, slot).map(Stage::Cell).for_each(visit),
            Stage::Cell(Cell { object: None, slot }) => visit(Stage::Seen(STATICS, slot)),
            Stage::Cell(Cell { object: Some(object), slot }) => {
                for &set in &self.containing[object.index()] {
                    if slot == Slot::Part(Part::Everything) {
                        self.accessed[set as usize]
                            .iter()
                            .for_each(|&it| visit(Stage::Seen(set, it)));
                    } else if self.accesses.contains_key(&(set, slot.without_key())) {
                        visit(Stage::Seen(set, slot));
                    }
                }
                visit(Stage::Holder(object, !matches!(slot, Slot::Field(_))));
            }
            Stage::Seen(..) => {}
            Stage::Holder(object, by_parts) => {
                self.containing[object.index()]
                    .iter()
                    .for_each(|&it| visit(Stage::Holders(it, by_parts)));
            }
            Stage::Holders(set, by_parts) => {
                let depths = [Part::Everything, Part::Text].map(Slot::Part);
                for &slot in &depths[..1 + usize::from(by_parts)] {
                    if self.accesses.contains_key(&(set, slot)) {
                        visit(Stage::Seen(set, slot));
                    }
                }
                for &(holder, is_part) in &self.holders[set as usize] {
                    visit(Stage::Holder(holder, by_parts && is_part));
                }
            }
        }
    }

    /// The units that a stage leads to directly.
    pub(super) fn accesses(&self, stage: Stage) -> impl Iterator<Item = (At, Usage)> {
        let seen = if let Stage::Seen(set, slot) = stage { Some((set, slot)) } else { None };
        seen.into_iter().flat_map(|(set, tainted)| {
            let all = self.accesses.get(&(set, tainted.without_key())).into_iter().flatten();
            let differs = move |slot| matches!((slot, tainted), (Slot::Entry(left), Slot::Entry(right)) if left != right);
            all.filter(move |it| !differs(it.2)).map(|it| (it.0, it.1))
        })
    }

    /// Whether a local can point to nothing but the one object that a cell stands for.
    pub(super) fn is_only(&self, frame: Frame, local: Local, cell: Cell) -> bool {
        cell.object.is_some_and(|it| {
            self.is_single[it.index()] && self.graph.frames.objects(frame, local) == [it]
        })
    }

    /// Whether a unit is certain to take everything out of the container that a cell belongs to.
    pub(super) fn is_emptied(&self, at: At, cell: Cell) -> bool {
        let (scene, frames) = (self.graph.scene, self.graph.frames);
        let single = cell.object.filter(|it| self.is_single[it.index()]);
        let Some(object) = single.filter(|_| cell.slot == Slot::Part(Part::Contents)) else {
            return false;
        };
        let Some(call) = self.graph.body(at.method).stmt(at.node).invoke() else { return false };
        let class = frames.allocations[object.index()].ty.as_class();
        matches!(
            (&scene[call.method.name], call.arguments),
            ("clear", []) | ("setLength", [Immediate::Constant(Constant::Int(0))])
        ) && call.receiver.is_some_and(|it| self.is_only(at.method, it, cell))
            && class.is_some_and(|it| EMPTIED.contains(&&scene[it]))
    }

    /// Whether a cell outlives a call of an entry point.
    pub(super) fn escapes(&self, cell: Cell) -> bool {
        cell.object.is_none_or(|it| self.escapes[it.index()])
    }
}

impl Slot {
    fn without_key(self) -> Self {
        if let Self::Entry(_) = self { Self::Part(Part::Contents) } else { self }
    }
}

pub(super) fn base_of(place: Place) -> Option<Local> {
    match place {
        Place::InstanceField(base, _) | Place::ArrayElement(base, _) => Some(base),
        Place::StaticField(_) => None,
    }
}

fn constant_key(graph: &FrameGraph, frame: Frame) -> Option<Constant> {
    let [call] = graph.incoming(frame) else { return None };
    let call =
        graph.body(call.caller).stmt(call.unit).invoke().filter(|_| graph.is_summary(frame))?;
    let &Immediate::Constant(key) = call.arguments.first()? else { return None };
    let is_keyed = KEYED.contains(&&graph.scene[call.method.name]) && call.receiver.is_some();
    (is_keyed && key.ty(graph.scene) == Type::STRING).then_some(key)
}

fn find_escapes(graph: &FrameGraph) -> Vec<bool> {
    let frames = graph.frames;
    let (mut escapes, mut is_seen) =
        (vec![false; frames.allocations.len()], vec![false; frames.sets.len()]);
    for (escapes, allocation) in escapes.iter_mut().zip(&frames.allocations) {
        *escapes = !matches!(allocation.origin, Origin::Site(_));
    }
    let outside = frames.holdings.iter().filter(|it| escapes[it.holder.index()]).map(|it| it.held);
    let mut pending: Vec<_> = outside.chain(frames.globals.iter().copied()).collect();
    while let Some(set) = pending.pop() {
        if std::mem::replace(&mut is_seen[set as usize], true) {
            continue;
        }
        for &object in &frames.sets[set as usize] {
            if !std::mem::replace(&mut escapes[object.index()], true) {
                let rest =
                    &frames.holdings[frames.holdings.partition_point(|it| it.holder < object)..];
                pending.extend(rest.iter().take_while(|it| it.holder == object).map(|it| it.held));
            }
        }
    }
    escapes
}
