//! The type of a cell in which objects of different types meet.
//!
//! Any type will do that the objects are assignable to, and that is assignable to what the uses
//! need. In code that verifies at all, each object suits each use. So the most specific of the
//! needs is such a type, whichever classes are missing, and checking it loads no class that the
//! uses would not. Only where a missing class hides which need is the most specific does it take
//! the least common supertype of the objects, or else a type that the input's frames vouch for.

use flowthrough_core::ir::{
    ClassName, Member, MethodSignature, Modifiers, Resolution, Scene, Type,
};
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::hierarchy::{Hierarchy, element, nested};
use super::machine::{misuse, objects};
use super::value::Value;
use crate::write::notice::{NoticeKind, Obstacle, Result};

/// What a use asks of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Type(Type),
    /// That it has this member, which may be a protected one.
    Receiver(Member),
}

/// What flows into the joined cells, and how they are used.
#[derive(Default)]
pub(super) struct Joins {
    inflows: Vec<(u32, Value)>,
    /// A cell, how many dimensions down the used element is, and the need.
    uses: Vec<(u32, u8, Need)>,
}

impl Joins {
    pub(super) fn clear(&mut self) {
        self.inflows.clear();
        self.uses.clear();
    }

    #[inline]
    pub(super) fn add_inflow(&mut self, cell: usize, value: Value) {
        if value != Value::Null {
            self.inflows.push((cell as u32, value));
        }
    }

    #[inline]
    pub(super) fn add_use(&mut self, value: Value, need: Need) {
        if let Value::Joined { cell, depth } = value {
            self.uses.push((cell, depth, need));
        }
    }

    /// Gives each joined cell its type.
    pub(super) fn resolve(&mut self, hierarchy: Hierarchy, cells: &mut [Value]) -> Result<()> {
        if self.inflows.is_empty() {
            return Ok(());
        }
        let mut solver = Solver::new(hierarchy, &mut self.inflows, cells);
        for &(cell, depth, need) in &self.uses {
            if let Some(node) = solver.node(cell) {
                let ty = match need {
                    Need::Type(ty) => ty,
                    Need::Receiver(member) => solver.receiver_type(node, depth, member),
                };
                solver.require(node, nested(hierarchy.erased(ty), depth));
            }
        }
        solver.settle()?;
        solver.check()?;
        for node in &solver.nodes {
            cells[node.cell as usize] = Value::Object(node.ty());
        }
        Ok(())
    }
}

/// Whether it is `Object.clone`, which Jimple also calls on arrays.
#[inline]
pub(super) fn is_clone(scene: &Scene, method: MethodSignature) -> bool {
    method.class == ClassName::OBJECT && scene[method.name] == *"clone"
}

/// A joined cell.
struct Node<'a> {
    cell: u32,
    inflows: &'a [(u32, Value)],
    /// None of them is known to be assignable to another.
    needs: SmallVec<[Type; 2]>,
    /// Whether its one need is known to be assignable to any other that may come.
    is_settled: bool,
}

impl Node<'_> {
    fn ty(&self) -> Type {
        self.needs.first().copied().unwrap_or(Type::OBJECT)
    }

    /// The types of the objects that flow straight in.
    fn objects(&self) -> impl Iterator<Item = Type> {
        self.inflows.iter().filter_map(|&(_, value)| match value {
            Value::Object(ty) => Some(ty),
            _ => None,
        })
    }
}

/// The least common supertype of some objects, or a missing class that hides it.
type Bound = std::result::Result<Type, ClassName>;

struct Solver<'a> {
    hierarchy: Hierarchy<'a>,
    /// Sorted by cell.
    nodes: Vec<Node<'a>>,
    /// For each node, once one has been asked for.
    bounds: Vec<Option<Bound>>,
    /// Nodes with several needs.
    undecided: Vec<usize>,
    pending: Vec<(usize, Type)>,
}

impl<'a> Solver<'a> {
    fn new(hierarchy: Hierarchy<'a>, inflows: &'a mut Vec<(u32, Value)>, cells: &[Value]) -> Self {
        inflows.retain(|&(cell, _)| matches!(cells[cell as usize], Value::Joined { .. }));
        inflows.sort_by_key(|&(cell, _)| cell);
        inflows.dedup();
        let node = |inflows: &'a [(u32, Value)]| Node {
            cell: inflows[0].0,
            inflows,
            needs: SmallVec::new(),
            is_settled: false,
        };
        let nodes = inflows.chunk_by(|a, b| a.0 == b.0).map(node).collect();
        Self { hierarchy, nodes, bounds: Vec::new(), undecided: Vec::new(), pending: Vec::new() }
    }

    fn node(&self, cell: u32) -> Option<usize> {
        self.nodes.binary_search_by_key(&cell, |it| it.cell).ok()
    }

    /// The nodes that flow into one, each with how many dimensions down.
    fn predecessors(&self, node: usize) -> impl Iterator<Item = (usize, u8)> {
        self.nodes[node].inflows.iter().filter_map(|&(_, value)| match value {
            Value::Joined { cell, depth } => Some((self.node(cell)?, depth)),
            _ => None,
        })
    }

    /// Adds a need to a node, and to all that flow into it.
    fn require(&mut self, node: usize, ty: Type) {
        let (hierarchy, mut pending) = (self.hierarchy, std::mem::take(&mut self.pending));
        pending.push((node, ty));
        while let Some((index, ty)) = pending.pop() {
            let node = &mut self.nodes[index];
            let is_met = |&it: &Type| it == ty || hierarchy.is_assignable(it, ty);
            if ty == Type::OBJECT || node.is_settled || node.needs.iter().any(is_met) {
                continue;
            }
            node.needs.retain(|it| !hierarchy.is_assignable(ty, *it));
            node.needs.push(ty);
            if node.needs.len() > 1 {
                self.undecided.push(index);
            }
            pending.extend(self.predecessors(index).map(|(it, depth)| (it, nested(ty, depth))));
        }
        self.pending = pending;
    }

    /// Leaves each node with one need at most.
    fn settle(&mut self) -> Result<()> {
        while let Some(index) = self.undecided.pop() {
            if self.nodes[index].needs.len() > 1 {
                let (ty, is_settled) = self.choose(index)?;
                self.nodes[index].needs.clear();
                self.require(index, ty);
                self.nodes[index].is_settled = is_settled;
            }
        }
        Ok(())
    }

    /// A type between a node's objects and its needs, and whether it also suits any further need.
    fn choose(&mut self, index: usize) -> Result<(Type, bool)> {
        let missing = match self.bound(index) {
            Ok(bound) => return Ok((bound, true)),
            Err(missing) => &self.hierarchy.scene[missing],
        };
        let (hierarchy, needs, objects) =
            (self.hierarchy, &self.nodes[index].needs, self.all_objects(index));
        // A need that is also the type of an object suits the other needs, as that object does.
        if let Some(&ty) = needs.iter().find(|&it| objects.contains(it)) {
            return Ok((ty, true));
        }
        let lies_between = |&ty: &Type| {
            needs.iter().all(|&need| hierarchy.is_assignable(ty, need))
                && objects.iter().all(|&object| hierarchy.is_assignable(object, ty))
        };
        let dimensions = needs[0].dimensions();
        let first = objects.first().and_then(|&it| element(it, dimensions).as_class());
        let candidates = first.into_iter().flat_map(|it| hierarchy.above(it));
        let found = candidates.map(|it| nested(it.into(), dimensions)).find(lies_between);
        found.map(|ty| (ty, false)).ok_or_else(|| {
            let cause = format!("a stack map frame needs the class {missing}, which is missing");
            Obstacle::new(NoticeKind::MissingClass, cause)
        })
    }

    /// The types of the objects that flow into a node, through any others.
    fn all_objects(&self, index: usize) -> IndexSet<Type> {
        let (mut objects, mut reached) = (IndexSet::new(), IndexSet::from([(index, 0)]));
        let mut next = 0;
        while let Some(&(node, depth)) = reached.get_index(next) {
            objects.extend(self.nodes[node].objects().map(|it| element(it, depth)));
            reached
                .extend(self.predecessors(node).map(|(it, more)| (it, depth.saturating_add(more))));
            next += 1;
        }
        objects
    }

    /// Refuses an object that does not suit a use.
    fn check(&self) -> Result<()> {
        for node in &self.nodes {
            if let Some(ty) = node.objects().find(|&it| self.hierarchy.is_refused(it, node.ty())) {
                return Err(Obstacle::invalid(misuse(self.hierarchy.scene, ty, node.ty())));
            }
        }
        Ok(())
    }

    /// A protected member of a superclass in another package may be used only on an object of the
    /// current class (JVMS 4.10.1.8), and `clone` also on an array.
    fn receiver_type(&mut self, node: usize, depth: u8, member: Member) -> Type {
        let Hierarchy { scene, class: current, .. } = self.hierarchy;
        let may_be_protected =
            |it: Option<Modifiers>| it.is_none_or(|it| it.contains(Modifiers::PROTECTED));
        let (class, may_be_protected) = match member {
            Member::Field(field) => (
                field.class,
                may_be_protected(scene.resolve_field(field).found().map(|it| it.modifiers)),
            ),
            Member::Method(method) => match scene.resolve_method(method) {
                Resolution::Found(found) => (method.class, may_be_protected(Some(found.modifiers))),
                _ => (method.class, true),
            },
        };
        if class == current.name || !may_be_protected {
            return class.into();
        }
        let is_clone = matches!(member, Member::Method(method) if is_clone(scene, method));
        match self.bound(node).map(|it| element(it, depth)) {
            Ok(bound) if bound.dimensions() > 0 => objects(),
            Ok(bound) => bound,
            Err(_) if is_clone && self.holds_arrays(node, depth) => objects(),
            Err(_) if is_clone => current.name.into(),
            Err(_) => class.into(),
        }
    }

    /// Whether the objects in a node are arrays, so many dimensions down. They all are, or none.
    fn holds_arrays(&self, mut node: usize, mut depth: u8) -> bool {
        // The first inflow of a cell was there before the cell, so this ends at an object.
        loop {
            match self.nodes[node].inflows[0].1 {
                Value::Joined { cell, depth: more } if let Some(earlier) = self.node(cell) => {
                    (node, depth) = (earlier, depth.saturating_add(more));
                }
                value => return matches!(value, Value::Object(ty) if ty.dimensions() > depth),
            }
        }
    }

    fn bound(&mut self, node: usize) -> Bound {
        if self.bounds.is_empty() {
            self.find_bounds();
        }
        self.bounds[node].unwrap_or(Ok(Type::OBJECT))
    }

    /// Pushes the type of each object forwards, to all the nodes that it flows into.
    fn find_bounds(&mut self) {
        let mut successors = vec![Vec::new(); self.nodes.len()];
        let mut pending = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            self.predecessors(index).for_each(|(it, depth)| successors[it].push((index, depth)));
            pending.extend(node.objects().map(|ty| (index, Ok(ty))));
        }
        self.bounds.resize(self.nodes.len(), None);
        while let Some((index, inflow)) = pending.pop() {
            let joined = match (self.bounds[index], inflow) {
                (Some(Ok(bound)), Ok(ty)) => self.hierarchy.join(bound, ty),
                (Some(Err(missing)), _) => Err(missing),
                _ => inflow,
            };
            if self.bounds[index].replace(joined) != Some(joined) {
                let onward = |&(next, depth)| (next, joined.map(|it| element(it, depth)));
                pending.extend(successors[index].iter().map(onward));
            }
        }
    }
}
