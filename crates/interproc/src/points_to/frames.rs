//! The answers of a summarizing analysis, for each instance of a method.

use flowthrough_core::ir::{Local, Unit};
use foldhash::HashMap;

use super::heap::{Allocation, BACKING, ELEMENT, KEYS};
use super::options::PointsToOptions;
use super::set::{ObjectId, ObjectSet};
use super::solver::Solver;
use super::template::Variable;
use crate::call_graph::{CallGraph, CallKind, MethodId};
use crate::program::{Program, ProgramError};

/// The number of an instance of a method.
pub(crate) type Frame = u32;

/// The number of a points-to set. Equal sets have the same, and the empty one has 0.
pub(crate) type SetId = u32;

/// The first frames are those of the JVM and the client, which have no method.
pub(crate) const DRIVERS: Frame = 2;

/// A call of one frame by another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FrameCall {
    pub(crate) caller: Frame,
    pub(crate) unit: Unit,
    pub(crate) callee: Frame,
    pub(crate) kind: CallKind,
}

/// A field of an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Holding {
    pub(crate) holder: ObjectId,
    pub(crate) held: SetId,
    /// Whether it is one of those that summaries know, and no declared field.
    pub(crate) is_part: bool,
}

pub(crate) struct Frames<'s> {
    pub(crate) graph: CallGraph<'s>,
    /// Whether an object may stand for those of other sites too.
    pub(crate) is_coarse: bool,
    /// Sorted. Class initialisers are not among them.
    pub(crate) calls: Vec<FrameCall>,
    /// Each is sorted.
    pub(crate) sets: Vec<Box<[ObjectId]>>,
    /// Sorted.
    pub(crate) holdings: Vec<Holding>,
    /// What static fields hold, and what the JVM and the client do.
    pub(crate) globals: Vec<SetId>,
    /// By object.
    pub(crate) allocations: Vec<Allocation>,
    /// By frame, its method and its first node.
    frames: Vec<(Option<MethodId>, u32)>,
    /// By method, the variable of each local.
    locals: Vec<Box<[Variable]>>,
    /// By node.
    set_ids: Vec<SetId>,
}

impl<'s> Frames<'s> {
    /// If a fine analysis takes more than so many steps, it starts again as a coarse one.
    pub(crate) fn new(program: &Program<'s>, fine_steps: u64) -> Result<Self, ProgramError> {
        let mut program = program.clone().without_libraries();
        program.summarizes = true;
        let options = PointsToOptions::new();
        let solver = match Solver::solve(&program, options.work_limit(fine_steps)) {
            Err(ProgramError::TooSlow { .. }) => Solver::solve(&program, options.coarse())?,
            other => other?,
        };
        let is_coarse = solver.options.is_coarse;
        let Solver { world, mut templates, template_ids, instances, summarizing, .. } = solver;
        let graph = world.linker.graph.finish(Vec::new());
        let (mut methods, mut locals) = (vec![None; templates.len()], Vec::new());
        for (method, template) in graph.methods().zip(template_ids.into_iter().flatten()) {
            methods[template as usize] = Some(method);
            locals.push(std::mem::take(&mut templates[template as usize].locals));
        }
        let links = summarizing.into_iter().flat_map(|it| it.links);
        let call = |(caller, unit, kind, callee)| FrameCall { caller, unit, callee, kind };
        let mut calls: Vec<_> = links.map(call).collect();
        calls.sort_unstable();
        calls.dedup_by_key(|it| (it.caller, it.unit, it.callee));

        let (sets, ids) = intern(world.flow.nodes.iter().map(|node| &node.set));
        let set_ids: Vec<_> = world.flow.leaders.iter().map(|&it| ids[it as usize]).collect();
        let fields = world.heap.field_nodes.iter().map(|(&(holder, field), &node)| Holding {
            holder,
            held: set_ids[node as usize],
            is_part: matches!(field, ELEMENT | KEYS | BACKING),
        });
        let mut holdings: Vec<_> = fields.filter(|it| it.held != 0).collect();
        holdings.sort_unstable();
        let allocations = world.heap.objects.iter().map(|it| it.allocation as usize);
        Ok(Self {
            globals: world.heap.static_nodes.values().map(|&it| set_ids[it as usize]).collect(),
            allocations: allocations.map(|it| world.heap.allocations[it]).collect(),
            frames: instances.iter().map(|it| (methods[it.template as usize], it.base)).collect(),
            is_coarse,
            graph,
            calls,
            sets,
            holdings,
            locals,
            set_ids,
        })
    }

    pub(crate) fn count(&self) -> Frame {
        self.frames.len() as Frame
    }

    /// The method of a frame that is no driver.
    #[inline]
    pub(crate) fn method(&self, frame: Frame) -> MethodId {
        self.frames[frame as usize].0.expect("it is no driver")
    }

    /// What a local points to in a frame.
    #[inline]
    pub(crate) fn set_of(&self, frame: Frame, local: Local) -> SetId {
        let variable = self.locals[self.method(frame).index()].get(local.index());
        let node = variable.and_then(|it| it.node(self.frames[frame as usize].1));
        node.map_or(0, |it| self.set_ids[it as usize])
    }

    #[inline]
    pub(crate) fn objects(&self, frame: Frame, local: Local) -> &[ObjectId] {
        &self.sets[self.set_of(frame, local) as usize]
    }
}

/// The different sets, and the number of each given one.
fn intern<'a>(sets: impl Iterator<Item = &'a ObjectSet>) -> (Vec<Box<[ObjectId]>>, Vec<SetId>) {
    let mut known = HashMap::<Vec<(u32, u64)>, SetId>::from_iter([(Vec::new(), 0)]);
    let (mut different, mut key) = (vec![Box::default()], Vec::new());
    let number = |set: &ObjectSet| {
        key.clear();
        key.extend(set.blocks().map(|it| (it.index, it.bits)));
        known.get(&key).copied().unwrap_or_else(|| {
            different.push(set.blocks().flat_map(|it| it.objects()).collect());
            *known.entry(key.clone()).or_insert(different.len() as SetId - 1)
        })
    };
    let ids = sets.map(number).collect();
    (different, ids)
}
