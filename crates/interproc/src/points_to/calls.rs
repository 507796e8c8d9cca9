//! Calls: which methods they reach, in which contexts, and what they pass.

use flowthrough_core::ir::{ClassName, InvokeKind, Mention, Method, Type};
use foldhash::{HashMap, HashSet};

use super::filters::Filter;
use super::flow::{NodeId, Use};
use super::heap::Origin;
use super::options::{Context, ContextId};
use super::set::{Block, ObjectId};
use super::solver::Solver;
use super::template::Invocation;
use super::world::World;
use crate::call_graph::{CallKind, MethodId, Reason};
use crate::model::{Global, Selector, Target};

/// How deep conduits that call conduits are told apart.
const MAX_NESTING: u8 = 5;

/// An [`Invocation`] in one context.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) invocation: u32,
    pub(super) instance: u32,
    /// Whether it has been connected to unknown code.
    pub(super) is_open: bool,
    /// Whether its receiver has been a reason to list it.
    is_listed: bool,
    /// How many objects it has been made on.
    pub(super) receivers: u32,
    /// The summary that it runs on a library's object, once that has been asked.
    pub(super) summary: Option<Option<MethodId>>,
}

#[derive(Default)]
pub(super) struct Calls {
    pub(super) all: Vec<Call>,
    /// The pairs of a call and an instance that it has been connected to.
    connected: HashSet<(u32, u32)>,
    /// The pairs of an invocation and a method that have an edge, if contexts can repeat them.
    edges: HashSet<(u32, MethodId)>,
    pub(super) dispatched: HashMap<(Selector, Type), (Option<MethodId>, Option<ClassName>)>,
    /// The calls of `values()` of all enums, and how many of those each has been connected to.
    enums: Vec<(u32, usize)>,
}

impl Calls {
    /// The bytes that its tables take.
    pub(super) fn size(&self) -> usize {
        size_of::<Call>() * self.all.capacity()
            + 9 * (self.connected.capacity() + self.edges.capacity())
    }
}

impl<'s> Solver<'_, 's> {
    /// A call's invocation, and the first node of its caller.
    #[inline]
    pub(super) fn invocation(&self, call: u32) -> (&Invocation<'s>, NodeId) {
        let Call { invocation, instance, .. } = self.calls.all[call as usize];
        (&self.world.invocations[invocation as usize], self.instances[instance as usize].base)
    }

    pub(super) fn add_call(&mut self, instance: u32, invocation: u32) {
        let call = self.calls.all.len() as u32;
        self.calls.all.push(Call {
            invocation,
            instance,
            is_open: false,
            is_listed: false,
            receivers: 0,
            summary: None,
        });
        let (invocation, base) = self.invocation(call);
        let link = invocation.link;
        if self.needs_receiver(invocation) {
            if let Some(receiver) = invocation.operands[0].node(base) {
                self.add_use(receiver, Use::Receiver { call });
            }
        } else if let Target::Method(kind, method) = link.target {
            match self.is_summarized(method) {
                true if link.reflective.is_some() && !link.is_unresolved => {}
                true => self.open(call, true),
                false => self.call_directly(call, kind, method),
            }
        }
        if let Some(model) = link.reflective {
            self.call_directly(call, CallKind::Reflective, model);
        }
        if matches!(link.target, Target::EnumValues) {
            self.calls.enums.push((call, 0));
        }
        // Dispatch finds the receivers that need a summary.
        let is_dispatched = self.summarizing.is_some() && matches!(link.target, Target::Virtual(_));
        if link.is_unresolved && !is_dispatched || matches!(link.target, Target::StandIn(_)) {
            self.open(call, true);
        }
    }

    /// Whether the callee, or its context, depends on the object that is called.
    pub(super) fn needs_receiver(&self, invocation: &Invocation) -> bool {
        invocation.has_receiver
            && match invocation.link.target {
                Target::Virtual(_) => true,
                Target::Method(CallKind::Dynamic, _) => false,
                Target::Method(..) => self.options.context.depends_on_receiver(),
                _ => false,
            }
    }

    /// Connects the enums that have been mentioned since the last call; false if there are none.
    pub(super) fn call_enums(&mut self) -> bool {
        let mut has_changed = false;
        for index in 0..self.calls.enums.len() {
            while let Some(&values) = self.world.linker.enum_values.get(self.calls.enums[index].1) {
                let call = self.calls.enums[index].0;
                let &Invocation { host, spot, .. } = self.invocation(call).0;
                self.world.linker.link(
                    host,
                    spot,
                    Mention::Invoke(InvokeKind::Static, values.signature),
                );
                self.call_directly(call, CallKind::Static, values);
                self.calls.enums[index].1 += 1;
                has_changed = true;
            }
        }
        has_changed
    }

    fn call_directly(&mut self, call: u32, kind: CallKind, method: &'s Method) {
        let method = self.world.linker.graph.reach(method);
        let context = self.context(call, None);
        let callee = self.callee(call, method, context, false);
        self.connect(call, kind, method, callee, 0);
    }

    /// Calls new objects of the receiver. Each becomes `this` of only the method that it runs.
    pub(super) fn dispatch(&mut self, call: u32, blocks: &[Block]) {
        let target = self.invocation(call).0.link.target;
        let (kind, filter) = match target {
            Target::Virtual(selector) => {
                let class = self.world.linker.selectors[selector as usize].class;
                (CallKind::Virtual, self.world.flow.filters.instance_of(class.into()))
            }
            Target::Method(kind, _) => (kind, Filter::NONE),
            _ => return,
        };
        let mut last = None;
        for &block in blocks {
            let block = block.with(self.world.flow.filters.apply(filter, block));
            if let Target::Virtual(selector) = target
                && block.bits != 0
                && self.dispatch_by_relay(call, selector, block)
            {
                continue;
            }
            for object in block.objects() {
                self.visits += 1;
                let Some(method) = self.select(call, target, object) else { continue };
                let key = (method, self.context(call, Some(object)), self.is_crowded(call));
                let this = match last {
                    Some((known, this)) if known == key => this,
                    _ => last.insert((key, self.enter(call, kind, key))).1,
                };
                if let Some(this) = this {
                    self.world.flow.add(this, Block::of(object));
                }
            }
        }
    }

    /// Connects a call to a method in a context, and gives the node of its `this`.
    pub(super) fn enter(
        &mut self,
        call: u32,
        kind: CallKind,
        (method, context, is_crowded): (MethodId, ContextId, bool),
    ) -> Option<NodeId> {
        let callee = self.callee(call, method, context, is_crowded);
        if self.calls.connected.insert((call, callee)) {
            self.connect(call, kind, method, callee, 1);
        }
        let callee = self.instances[callee as usize];
        self.templates[callee.template as usize].inputs.first()?.node(callee.base)
    }

    /// The method that a call runs on an object.
    #[inline]
    fn select(&mut self, call: u32, target: Target<'s>, object: ObjectId) -> Option<MethodId> {
        if let (Target::Virtual(selector), Some(_)) = (target, &self.summarizing) {
            return self.select_or_summarize(call, selector, object);
        }
        let (linker, object) = (&mut self.world.linker, self.world.heap.objects[object.index()]);
        let (method, reason) = match target {
            Target::Method(_, method) => (Some(linker.graph.reach(method)), None),
            Target::Virtual(selector) if !object.is_opaque => {
                let entry = self.calls.dispatched.entry((selector, object.ty));
                let (method, hidden) = *entry.or_insert_with(|| {
                    let (method, hidden) = linker.dispatch(selector, object.ty);
                    (method.map(|it| linker.graph.reach(it)), hidden)
                });
                (method, hidden.map(Reason::MissingClass))
            }
            _ => (None, Some(Reason::UnknownReceiver)),
        };
        if reason.is_some()
            && !std::mem::replace(&mut self.calls.all[call as usize].is_listed, true)
        {
            let &Invocation { host, spot, .. } = self.invocation(call).0;
            self.world.linker.list(host, spot, reason);
            self.open(call, true);
        }
        method
    }

    /// The context in which a call runs its callee.
    #[inline]
    fn context(&mut self, call: u32, receiver: Option<ObjectId>) -> ContextId {
        let Call { invocation, instance, .. } = self.calls.all[call as usize];
        let (own, heap) = (self.instances[instance as usize].context, &self.world.heap);
        let (context, element) =
            match (self.options.context, receiver.map(|it| heap.objects[it.index()])) {
                (Context::CallSites(_), _) => (own, invocation),
                (Context::Insensitive, _) | (_, None) => return own,
                (Context::Objects(_), Some(object)) => (object.context, object.allocation),
                (Context::Types(_), Some(object)) => {
                    let ty = match heap.allocations[object.allocation as usize].origin {
                        Origin::Site(site) => self
                            .world
                            .linker
                            .graph
                            .partial()
                            .method(site.method)
                            .signature
                            .class
                            .into(),
                        _ => object.ty,
                    };
                    (object.context, ty.to_bits())
                }
            };
        self.contexts.extend(context, Some(element), self.options.context.depth())
    }

    fn callee(&mut self, call: u32, method: MethodId, context: ContextId, is_crowded: bool) -> u32 {
        let template = self.template(method);
        // One instance for the crowded calls of a summary would mix all the lists of a program.
        if is_crowded && (!self.templates[template as usize].is_summary || self.is_relay(template))
        {
            return self.instance(template, context, None);
        } else if self.summarizing.is_some() {
            return self.instance_for(call, template);
        }
        let nesting = self.instances[self.calls.all[call as usize].instance as usize].nesting + 1;
        let is_own = self.templates[template as usize].is_conduit && nesting <= MAX_NESTING;
        self.instance(template, context, is_own.then_some((call, nesting)))
    }

    /// Adds the edges of a call, for its operands from the one at `first_operand` on.
    fn connect(
        &mut self,
        call: u32,
        kind: CallKind,
        method: MethodId,
        callee: u32,
        first_operand: usize,
    ) {
        self.link(call, kind, callee);
        let Call { invocation: number, instance, .. } = self.calls.all[call as usize];
        let World { flow, linker, invocations, .. } = &mut self.world;
        let (invocation, callee) = (&invocations[number as usize], self.instances[callee as usize]);
        let (outer, inner) = (self.instances[instance as usize].base, callee.base);
        if self.options.context.depth() == 0 || self.calls.edges.insert((number, method)) {
            linker.graph.add_edge(invocation.host.at(invocation.spot), kind, method);
        }
        let template = &self.templates[callee.template as usize];
        let operands = invocation.operands.iter().zip(&template.inputs).skip(first_operand);
        let inwards = operands.map(|(from, to)| (from.node(outer), to.node(inner)));
        let outwards = [(template.result, invocation.result), (template.thrown, invocation.thrown)];
        for (from, to) in
            inwards.chain(outwards.map(|(from, to)| (from.node(inner), to.node(outer))))
        {
            if let (Some(from), Some(to)) = (from, to) {
                flow.add_edge(from, to, Filter::NONE);
            }
        }
        if template.is_incomplete {
            self.open(call, template.locals.is_empty());
        }
    }

    /// Connects a call to unknown code. Unless a model gives it a result, it `needs_object`.
    fn open(&mut self, call: u32, needs_object: bool) {
        if std::mem::replace(&mut self.calls.all[call as usize].is_open, true) {
            return;
        }
        if self.summarizing.is_some() && self.invocation(call).0.named.is_some() {
            if let Some(summary) = self.summary(call) {
                self.call_directly(call, CallKind::Static, summary);
            }
            return;
        }
        let Call { invocation, instance, .. } = self.calls.all[call as usize];
        let [escaped, supplied] =
            [Global::Escaped, Global::Supplied].map(|it| self.world.global(it));
        let World { flow, heap, invocations, .. } = &mut self.world;
        let (invocation, base) =
            (&invocations[invocation as usize], self.instances[instance as usize].base);
        for operand in invocation.operands.iter().filter_map(|it| it.node(base)) {
            flow.add_edge(operand, escaped, Filter::NONE);
        }
        if let Some(thrown) = invocation.thrown.node(base) {
            let filter = flow.filters.instance_of(Type::THROWABLE);
            flow.add_edge(supplied, thrown, filter);
        }
        let Some(result) = invocation.result.node(base) else { return };
        let filter = flow.filters.instance_of(invocation.result_type);
        if !matches!(invocation.link.target, Target::StandIn(_)) {
            flow.add_edge(supplied, result, filter);
        }
        if let Some(origin) = invocation.unknown.filter(|_| needs_object) {
            let object = heap.shared_object(flow, invocation.result_type, origin);
            flow.add(result, Block::of(object));
        }
    }
}
