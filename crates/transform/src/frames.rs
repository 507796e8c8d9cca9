//! What the JVM minds at each unit beyond the types of locals: the objects that await their
//! constructors, and the monitors that are held.
//!
//! Verified code agrees on these wherever paths meet and it matters, so one path to each unit
//! tells. That makes this a walk and no fixed point.

use std::collections::VecDeque;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{
    Binding, Body, ClassName, Invoke, Local, Scene, Stmt, Symbol, Unit, Value,
};
use smallvec::SmallVec;

/// The state at a point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// Each local that holds an unconstructed object, with the `new` that made it, or with `None`
    /// if it is `this`.
    unconstructed: SmallVec<[(Local, Option<Unit>); 2]>,
    /// Whether this is a constructor that has yet to call `super(…)` or `this(…)`.
    pub(crate) awaits_super: bool,
    /// The `entermonitor` of the innermost monitor that is held.
    monitor: Option<Unit>,
}

impl Frame {
    pub(crate) fn is_unconstructed(&self, local: Local) -> bool {
        self.origin(local).is_some()
    }

    pub(crate) fn has_unconstructed(&self) -> bool {
        self.awaits_super || !self.unconstructed.is_empty()
    }

    fn origin(&self, local: Local) -> Option<Option<Unit>> {
        self.unconstructed.iter().find(|(it, _)| *it == local).map(|&(_, origin)| origin)
    }
}

/// The frames of a body.
#[derive(Debug)]
pub(crate) struct Frames {
    distinct: Vec<Frame>,
    /// By unit id, the frames before and after it, as indices into `distinct`.
    around: Vec<Option<[u32; 2]>>,
    /// Whether each unit is reached with the same monitors on every path.
    has_nested_monitors: bool,
}

const EMPTY: u32 = 0;
const ENTRY: u32 = 1;

impl Frames {
    pub(crate) fn new(scene: &Scene, body: &Body) -> Self {
        let method = body.signature();
        let awaits_super = method.name == Symbol::INIT && method.class != ClassName::OBJECT;
        let mut frames = Self {
            distinct: vec![Frame::default(), Frame { awaits_super, ..Frame::default() }],
            around: vec![None; body.unit_id_bound()],
            has_nested_monitors: true,
        };
        let graph = UnitGraph::exceptional(scene, body);
        body.first_unit().into_iter().for_each(|first| frames.walk(&graph, first, ENTRY));
        // The verifier also visits the handlers that nothing throws to. They never run, so what
        // they do with monitors is of no account.
        let has_nested_monitors = frames.has_nested_monitors;
        let is_new = |frames: &Self, unit: Unit| frames.around[unit.index()].is_none();
        let mut pending = body.traps().to_vec();
        loop {
            let count = pending.len();
            pending.retain(|trap| {
                let waits = is_new(&frames, trap.begin);
                if !waits && is_new(&frames, trap.handler) {
                    let frame = Frame { monitor: None, ..frames.before(trap.begin).clone() };
                    let frame = frames.add(frame);
                    frames.walk(&graph, trap.handler, frame);
                }
                waits
            });
            if pending.len() == count {
                return Self { has_nested_monitors, ..frames };
            }
        }
    }

    pub(crate) fn before(&self, unit: Unit) -> &Frame {
        &self.distinct[self.around[unit.index()].map_or(EMPTY, |[before, _]| before) as usize]
    }

    pub(crate) fn after(&self, unit: Unit) -> &Frame {
        &self.distinct[self.around[unit.index()].map_or(EMPTY, |[_, after]| after) as usize]
    }

    /// The `entermonitor` of each monitor that is held, the innermost first. There are none in a
    /// body whose monitors do not nest.
    pub(crate) fn monitors(&self, frame: &Frame) -> impl Iterator<Item = Unit> + use<'_> {
        let innermost = frame.monitor.filter(|_| self.has_nested_monitors);
        std::iter::successors(innermost, |&enter| self.before(enter).monitor)
    }

    /// Handlers come last, so that objects which an exception abandoned are not carried far.
    fn walk(&mut self, graph: &UnitGraph<'_>, start: Unit, frame: u32) {
        let mut pending = VecDeque::from([(start, frame)]);
        while let Some((unit, before)) = pending.pop_front() {
            if self.around[unit.index()].is_some() {
                let monitor = self.distinct[before as usize].monitor;
                self.has_nested_monitors &= self.before(unit).monitor == monitor;
                continue;
            }
            let changed = self.step(&self.distinct[before as usize], graph.body(), unit);
            let after = changed.map_or(before, |frame| self.add(frame));
            self.around[unit.index()] = Some([before, after]);
            graph.successors(unit).for_each(|next| pending.push_front((next, after)));
            pending.extend(graph.handlers(unit).map(|handler| (handler, before)));
        }
    }

    fn add(&mut self, frame: Frame) -> u32 {
        self.distinct.push(frame);
        self.distinct.len() as u32 - 1
    }

    /// The frame after a unit, if it differs.
    fn step(&self, before: &Frame, body: &Body, unit: Unit) -> Option<Frame> {
        let (local, origin) = match body.stmt(unit) {
            Stmt::EnterMonitor(_) => return Some(Frame { monitor: Some(unit), ..before.clone() }),
            Stmt::ExitMonitor(_) => {
                return Some(Frame {
                    monitor: self.before(before.monitor?).monitor,
                    ..before.clone()
                });
            }
            Stmt::Invoke(Invoke { method, receiver, .. }) if method.name == Symbol::INIT => {
                let (origin, mut after) = (before.origin(receiver?)?, before.clone());
                after.unconstructed.retain(|(_, other)| *other != origin);
                after.awaits_super &= origin.is_some();
                return Some(after);
            }
            Stmt::Assign(local, Value::New(_)) => (local, Some(Some(unit))),
            Stmt::Assign(local, Value::Local(source)) => (local, before.origin(source)),
            Stmt::Identity(local, Binding::This(_)) => (local, before.awaits_super.then_some(None)),
            _ => (body.defined_local(unit)?, None),
        };
        (origin != before.origin(local)).then(|| {
            let mut after = before.clone();
            after.unconstructed.retain(|(other, _)| *other != local);
            after.unconstructed.extend(origin.map(|origin| (local, origin)));
            after
        })
    }
}
