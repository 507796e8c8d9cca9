//! The answers of points-to analysis.

use std::borrow::Cow;
use std::fmt;

use flowthrough_core::ir::{FieldSignature, Local};
use foldhash::HashMap;

use super::flow::NodeId;
use super::heap::{self, Allocation, ELEMENT, Origin};
use super::options::PointsToOptions;
use super::set::{ObjectId, ObjectSet, PointsToSet};
use super::solver::Solver;
use super::template::Variable;
use crate::call_graph::{CallGraph, CallSite, MethodId};
use crate::program::{Program, ProgramError};

impl<'s> Program<'s> {
    /// Points-to analysis without contexts, and the call graph that it builds on the fly.
    #[doc(alias = "SparkTransformer", alias = "getPointsToAnalysis")]
    pub fn points_to(&self) -> Result<PointsTo<'s>, ProgramError> {
        self.points_to_with(PointsToOptions::new())
    }

    /// Points-to analysis with these options, or just this [`Context`](super::Context).
    pub fn points_to_with(
        &self,
        options: impl Into<PointsToOptions>,
    ) -> Result<PointsTo<'s>, ProgramError> {
        let mut solver = Solver::solve(self, options.into())?;
        solver.list_unknown_receivers();
        Ok(PointsTo::new(solver))
    }
}

/// The objects that each local, field and array element may point to. An answer about a local
/// holds anywhere in its method, and in any context.
#[doc(alias = "PointsToAnalysis", alias = "PAG")]
pub struct PointsTo<'s> {
    graph: CallGraph<'s>,
    /// By node; only leaders have objects.
    sets: Vec<ObjectSet>,
    leaders: Vec<NodeId>,
    /// By method: the variable of each local, and the first node of each context.
    methods: Vec<(Box<[Variable]>, Vec<NodeId>)>,
    /// By object, the number of its allocation.
    objects: Vec<u32>,
    allocations: Vec<Allocation>,
    fields: HashMap<FieldSignature, u32>,
    field_nodes: HashMap<(ObjectId, u32), NodeId>,
    static_nodes: HashMap<u32, NodeId>,
    statistics: PointsToStatistics,
}

/// The size of a solved problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PointsToStatistics {
    /// Pairs of a method and a context.
    pub contexts: usize,
    /// Abstract objects.
    pub objects: usize,
    /// Locals in their contexts, and fields of objects.
    pub pointers: usize,
    /// Inclusions between pointers.
    pub inclusions: usize,
}

impl<'s> PointsTo<'s> {
    fn new(solver: Solver<'_, 's>) -> Self {
        let Solver { world, mut templates, template_ids, instances, .. } = solver;
        let statistics = PointsToStatistics {
            contexts: instances.len(),
            objects: world.heap.object_count(),
            pointers: world.flow.nodes.len(),
            inclusions: world.flow.edge_count,
        };
        let mut bases = vec![Vec::new(); templates.len()];
        instances.iter().for_each(|it| bases[it.template as usize].push(it.base));
        let methods = template_ids.into_iter().map(|template| {
            let template = template.expect("each method has been run") as usize;
            (std::mem::take(&mut templates[template].locals), std::mem::take(&mut bases[template]))
        });
        Self {
            methods: methods.collect(),
            sets: world.flow.nodes.into_iter().map(|node| node.set).collect(),
            leaders: world.flow.leaders,
            objects: world.heap.objects.iter().map(|object| object.allocation).collect(),
            allocations: world.heap.allocations,
            fields: world.heap.fields,
            field_nodes: world.heap.field_nodes,
            static_nodes: world.heap.static_nodes,
            graph: world.linker.graph.finish(Vec::new()),
            statistics,
        }
    }

    /// The call graph. Methods go by its ids, and locals are those of its bodies.
    pub fn call_graph(&self) -> &CallGraph<'s> {
        &self.graph
    }

    /// The call graph alone, which frees the sets.
    pub fn into_call_graph(self) -> CallGraph<'s> {
        self.graph
    }

    /// The objects that a local may point to.
    #[doc(alias = "reachingObjects")]
    pub fn points_to(&self, method: MethodId, local: Local) -> PointsToSet<'_> {
        let (locals, bases) = &self.methods[method.index()];
        let variable = locals.get(local.index()).unwrap_or(&Variable::NONE);
        self.union(bases.iter().filter_map(|&base| variable.node(base)))
    }

    /// Whether two locals, each with its method, may point to the same object.
    pub fn may_alias(&self, left: (MethodId, Local), right: (MethodId, Local)) -> bool {
        self.points_to(left.0, left.1).intersects(&self.points_to(right.0, right.1))
    }

    /// The objects that a static field may point to.
    pub fn static_field(&self, field: FieldSignature) -> PointsToSet<'_> {
        self.union(self.number(field).and_then(|it| self.static_nodes.get(&it).copied()))
    }

    /// The objects that a field of any of `objects` may point to.
    pub fn field(&self, objects: &PointsToSet<'_>, field: FieldSignature) -> PointsToSet<'_> {
        self.number(field).map(|field| self.contents(objects, field)).unwrap_or_default()
    }

    /// The objects that the elements of any of `arrays` may point to.
    #[doc(alias = "reachingObjectsOfArrayElement")]
    pub fn elements(&self, arrays: &PointsToSet<'_>) -> PointsToSet<'_> {
        self.contents(arrays, ELEMENT)
    }

    /// Where an object comes from. With heap contexts, several objects have one allocation.
    pub fn allocation(&self, object: ObjectId) -> Allocation {
        self.allocations[self.objects[object.index()] as usize]
    }

    /// Shows an object's allocation: `new int[] in <Main: void main()>, line 7`.
    pub fn display(&self, object: ObjectId) -> impl fmt::Display {
        let Allocation { ty, origin } = self.allocation(object);
        let ty = self.graph.scene().display(ty);
        fmt::from_fn(move |f| match origin {
            Origin::Site(site) => write!(f, "new {ty} in {}", self.place(site)),
            Origin::Library => write!(f, "new {ty} in a library"),
            Origin::Constant => write!(f, "constant {ty}"),
            Origin::Jvm => write!(f, "new {ty} outside the program"),
            Origin::Unknown(Some(site)) => write!(f, "unknown {ty} in {}", self.place(site)),
            Origin::Unknown(None) => write!(f, "unknown {ty}"),
        })
    }

    /// The size of the problem that was solved.
    pub fn statistics(&self) -> PointsToStatistics {
        self.statistics
    }

    fn place(&self, CallSite { method, unit }: CallSite) -> impl fmt::Display {
        let (body, method) = (self.graph.body(method), self.graph.display(method));
        fmt::from_fn(move |f| match body.map(|it| (it.position(unit).line, it.index_of(unit))) {
            Some((Some(line), _)) => write!(f, "{method}, line {line}"),
            Some((None, index)) => write!(f, "{method}, unit {index}"),
            None => write!(f, "{method}"),
        })
    }

    fn number(&self, field: FieldSignature) -> Option<u32> {
        let declared = || self.fields.get(&heap::declared(self.graph.scene(), field));
        self.fields.get(&field).or_else(declared).copied()
    }

    fn contents(&self, objects: &PointsToSet<'_>, field: u32) -> PointsToSet<'_> {
        self.union(objects.iter().filter_map(|it| self.field_nodes.get(&(it, field)).copied()))
    }

    /// It copies nothing if there is one node.
    fn union(&self, nodes: impl IntoIterator<Item = NodeId>) -> PointsToSet<'_> {
        let mut sets = nodes.into_iter().map(|it| &self.sets[self.leaders[it as usize] as usize]);
        let mut union = sets.next().map(Cow::Borrowed).unwrap_or_default();
        sets.for_each(|set| union.to_mut().extend(set.blocks()));
        PointsToSet(union)
    }
}

impl fmt::Debug for PointsTo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PointsTo").field("statistics", &self.statistics).finish_non_exhaustive()
    }
}
