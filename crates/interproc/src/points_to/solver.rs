//! The solver's loop: it gives methods their nodes, and follows objects into fields.

use std::collections::VecDeque;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{Symbol, Type};
use foldhash::HashMap;

use super::calls::Calls;
use super::filters::Filter;
use super::flow::{NodeId, Use};
use super::heap::{ANY_FIELD, BACKING, ELEMENT, is_text};
use super::options::{ContextId, Contexts, PointsToOptions};
use super::set::{Block, ObjectId};
use super::summarizing::Summarizing;
use super::template::{Constraint, Template};
use super::translate::translate;
use super::world::World;
use crate::call_graph::{MethodId, Reason};
use crate::model::{Global, Host, Linker, is_conduit};
use crate::program::{Program, ProgramError};

/// A step offers one block to a node. To look at a single object takes about so many.
const STEPS_PER_VISIT: u64 = 4;

/// A method, or a driver, in one context.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub(super) template: u32,
    /// Its first node.
    pub(super) base: NodeId,
    pub(super) context: ContextId,
    /// For a conduit, the call that it serves.
    pub(super) call: Option<u32>,
    /// How many conduits lead here.
    pub(super) nesting: u8,
}

pub(super) struct Solver<'p, 's> {
    pub(super) world: World<'p, 's>,
    pub(super) options: PointsToOptions,
    pub(super) contexts: Contexts,
    pub(super) templates: Vec<Template>,
    /// By method, once it has been called.
    pub(super) template_ids: Vec<Option<u32>>,
    pub(super) instances: Vec<Instance>,
    pub(super) instance_ids: HashMap<(u32, ContextId, Option<u32>), u32>,
    /// The instances whose constraints have not been added.
    fresh: VecDeque<u32>,
    pub(super) calls: Calls,
    pub(super) summarizing: Option<Summarizing<'s>>,
    /// How many methods have been looked at for being class initialisers.
    checked_methods: usize,
    /// How many objects have been looked at one by one, for a call or a field.
    pub(super) visits: u64,
}

impl<'p, 's> Solver<'p, 's> {
    pub(super) fn solve(
        program: &'p Program<'s>,
        options: PointsToOptions,
    ) -> Result<Self, ProgramError> {
        let (linker, drivers) = Linker::new(program)?;
        let mut solver = Self {
            world: World::new(linker),
            options,
            contexts: Contexts::new(),
            templates: Vec::new(),
            template_ids: Vec::new(),
            instances: Vec::new(),
            instance_ids: HashMap::default(),
            fresh: VecDeque::new(),
            calls: Calls::default(),
            summarizing: program.summarizes.then(|| Summarizing::new(program.scene)),
            checked_methods: 0,
            visits: 0,
        };
        for driver in drivers {
            solver.templates.push(translate(&mut solver.world, driver.host, &driver.body));
            solver.instance(solver.templates.len() as u32 - 1, ContextId::default(), None);
        }
        solver.run()?;
        Ok(solver)
    }

    /// Cycles are sought, and memory is counted, each time that the work since the last time has
    /// paid for it.
    fn run(&mut self) -> Result<(), ProgramError> {
        let (mut next_collapse, mut next_count) = (0, 0);
        loop {
            let flow = &self.world.flow;
            let size = flow.nodes.len() + flow.edge_count;
            let effort = flow.work + 8 * size;
            self.check_work(effort)?;
            if effort >= next_count {
                self.check_memory()?;
                next_count = effort + 4 * flow.nodes.len();
            }
            if let Some(instance) = self.fresh.pop_front() {
                self.add_constraints(instance);
            } else if self.start_initializers() {
            } else if effort >= next_collapse {
                for (blocks, uses) in self.world.flow.collapse_cycles() {
                    uses.into_iter().for_each(|it| self.apply(it, &blocks));
                }
                next_collapse = self.world.flow.work + 24 * size;
            } else if let Some((node, blocks)) = self.world.flow.step() {
                for index in 0..self.world.flow.nodes[node as usize].uses.len() {
                    self.apply(self.world.flow.nodes[node as usize].uses[index], &blocks);
                }
            } else if !self.call_enums() && !self.start_uncalled() && !self.fill_empty_pointers() {
                return Ok(());
            }
        }
    }

    fn check_work(&self, effort: usize) -> Result<(), ProgramError> {
        let limit = self.options.allowed_steps();
        match effort as u64 + STEPS_PER_VISIT * self.visits <= limit {
            true => Ok(()),
            false => Err(ProgramError::TooSlow { limit, contexts: self.instances.len() }),
        }
    }

    fn check_memory(&self) -> Result<(), ProgramError> {
        let instances =
            size_of::<Instance>() * self.instances.capacity() + 24 * self.instance_ids.capacity();
        let shared = self.world.flow.size() + self.world.heap.size() + self.contexts.size;
        let limit = self.options.memory_limit;
        match (shared + instances + self.calls.size()) >> 20 < limit {
            true => Ok(()),
            false => Err(ProgramError::TooLarge { limit, contexts: self.instances.len() }),
        }
    }

    /// Runs the class initialisers that have been reached; false if no method has been.
    fn start_initializers(&mut self) -> bool {
        let graph = self.world.linker.graph.partial();
        let new = self.checked_methods..graph.method_count();
        self.checked_methods = new.end;
        for method in new.clone().map(MethodId::from_index) {
            if self.world.linker.graph.partial().method(method).signature.name == Symbol::CLINIT {
                self.start(method);
            }
        }
        !new.is_empty()
    }

    /// Runs the roots that have had no receiver to give them a context; false if there are none.
    fn start_uncalled(&mut self) -> bool {
        let methods = self.world.linker.graph.partial().methods();
        let is_uncalled =
            |it: &MethodId| self.template_ids.get(it.index()).is_none_or(Option::is_none);
        let uncalled: Vec<_> = methods.filter(is_uncalled).collect();
        uncalled.iter().for_each(|&method| self.start(method));
        !uncalled.is_empty()
    }

    fn start(&mut self, method: MethodId) {
        let template = self.template(method);
        let instance = self.instance(template, ContextId::default(), None);
        let base = self.instances[instance as usize].base;
        if let Some(thrown) = self.templates[template as usize].thrown.node(base) {
            let uncaught = self.world.global(Global::Uncaught);
            self.world.flow.add_edge(thrown, uncaught, Filter::NONE);
        }
    }

    /// The number of a method's template.
    #[inline]
    pub(super) fn template(&mut self, method: MethodId) -> u32 {
        if let Some(&Some(template)) = self.template_ids.get(method.index()) {
            return template;
        }
        let template = self.translate(method);
        self.templates.push(template);
        self.template_ids.resize(self.template_ids.len().max(method.index() + 1), None);
        *self.template_ids[method.index()].insert(self.templates.len() as u32 - 1)
    }

    fn translate(&mut self, id: MethodId) -> Template {
        let (scene, world) = (self.world.scene, &mut self.world);
        let is_complete = world.linker.enter(id);
        let graph = world.linker.graph.partial();
        let method = graph.method(id);
        let body = match graph.replacement(id) {
            Some(body) => body.map(|it| Ok(std::borrow::Cow::Owned(it.clone()))),
            // Whoever has libraries summarized goes on to read the bodies.
            None if self.summarizing.is_some() => {
                Some(method.body(scene).map(std::borrow::Cow::Borrowed))
            }
            None => Some(method.transient_body(scene)),
        };
        let (template, is_complete) = match body {
            Some(Ok(body)) => (translate(world, Host::Method(id), &body), is_complete),
            Some(Err(error)) => {
                world.linker.graph.add_gap(id, None, Reason::BadBody(Box::new(error)));
                (Template::empty(), false)
            }
            None => (Template::empty(), is_complete),
        };
        let inputs = &scene[method.signature.ty].parameters;
        let is_textual = template.is_summary && inputs.iter().all(|&it| is_text(scene, it));
        Template {
            is_incomplete: !is_complete,
            is_conduit: is_conduit(scene, method),
            is_textual,
            ..template
        }
    }

    /// The number of a template's instance. A new one gets its nodes now and its edges later, so
    /// that nothing recurses.
    pub(super) fn instance(
        &mut self,
        template: u32,
        context: ContextId,
        call: Option<(u32, u8)>,
    ) -> u32 {
        let (call, nesting) = (call.map(|it| it.0), call.map_or(0, |it| it.1));
        *self.instance_ids.entry((template, context, call)).or_insert_with(|| {
            let base = self.world.flow.add_nodes(self.templates[template as usize].size);
            self.fresh.push_back(self.instances.len() as u32);
            self.instances.push(Instance { template, base, context, call, nesting });
            self.instances.len() as u32 - 1
        })
    }

    fn add_constraints(&mut self, id: u32) {
        let instance = self.instances[id as usize];
        for index in 0..self.templates[instance.template as usize].constraints.len() {
            let constraint = self.templates[instance.template as usize].constraints[index];
            self.add_constraint(id, instance, constraint);
        }
    }

    /// It gives `None` if an operand can only be `null`.
    fn add_constraint(
        &mut self,
        id: u32,
        instance: Instance,
        constraint: Constraint,
    ) -> Option<()> {
        let (World { flow, heap, .. }, first) = (&mut self.world, instance.base);
        match constraint {
            Constraint::Allocate { to, allocation } if self.options.is_coarse => {
                let object = heap.coarse_object(flow, allocation);
                flow.add(to.node(first)?, Block::of(object));
            }
            Constraint::Allocate { to, allocation } => {
                let context =
                    self.contexts.extend(instance.context, None, self.options.heap_context_depth());
                let object = heap.object(flow, allocation, context, instance.call);
                flow.add(to.node(first)?, Block::of(object));
            }
            Constraint::Copy { from, to, filter } => {
                flow.add_edge(from.node(first)?, to.node(first)?, filter)
            }
            Constraint::Load { base, field, to, filter } => {
                // An object backs itself. By an edge, that does not pass through a hub.
                if field == BACKING {
                    flow.add_edge(base.node(first)?, to.node(first)?, Filter::NONE);
                }
                self.add_use(base.node(first)?, Use::Load { field, to: to.node(first)?, filter });
            }
            Constraint::Store { base, field, from } => {
                self.add_use(base.node(first)?, Use::Store { field, from: from.node(first)? });
            }
            Constraint::Invoke(invocation) => self.add_call(id, invocation),
        }
        Some(())
    }

    pub(super) fn add_use(&mut self, node: NodeId, new: Use) {
        let blocks = self.world.flow.add_use(node, new);
        self.apply(new, &blocks);
    }

    fn apply(&mut self, applied: Use, blocks: &[Block]) {
        let field = match applied {
            Use::Receiver { call } => return self.dispatch(call, blocks),
            Use::Load { field, .. } | Use::Store { field, .. } => field,
        };
        if field != ANY_FIELD && self.apply_by_hub(applied, field, blocks) {
            return;
        }
        for object in blocks.iter().flat_map(|block| block.objects()) {
            if field == ANY_FIELD {
                for &field in &*self.world.heap.fields_of(object) {
                    self.access(applied, object, field, true);
                }
            } else {
                self.access(applied, object, field, field == ELEMENT);
            }
        }
    }

    /// Connects a load or store to one field. Unless `is_checked`, the verifier has made sure that
    /// what is stored fits.
    #[inline]
    pub(super) fn access(&mut self, access: Use, object: ObjectId, field: u32, is_checked: bool) {
        self.visits += 1;
        let World { flow, heap, .. } = &mut self.world;
        let Some(ty) = heap.content_type(object, field) else { return };
        let node = heap.field_node(flow, object, field, ty);
        match access {
            Use::Load { to, filter, .. } => {
                flow.add_edge(
                    node,
                    to,
                    if ty.base() == Type::NULL { filter } else { Filter::NONE },
                );
            }
            Use::Store { from, .. } => {
                let filter = if is_checked { flow.filters.instance_of(ty) } else { Filter::NONE };
                flow.add_edge(from, node, filter);
            }
            Use::Receiver { .. } => unreachable!("a call has no field"),
        }
    }
}
