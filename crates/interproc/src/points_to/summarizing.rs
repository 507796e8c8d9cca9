//! Points-to analysis of an application alone, with summaries in place of its libraries.
//!
//! A call gets an instance of its callee for itself, with objects of its own, as long as the
//! budget lasts. So a small program is analysed as if all its calls were inlined.

use flowthrough_core::ir::{ClassKind, ClassName, Method, Type, Unit};

use super::calls::Call;
use super::heap::Origin;
use super::hubs::Hubs;
use super::relays::Relays;
use super::set::{Block, ObjectId};
use super::solver::Solver;
use crate::call_graph::{CallKind, MethodId};
use crate::model::summaries::{self, LAMBDA_CALL, Summaries};
use crate::model::{Host, Selector, is_concrete};

/// The number of pointers up to which calls get instances of their own: of any method, and of one
/// as small as an accessor. A short summary is worth one at any time.
const BUDGETS: [usize; 2] = [20_000, 100_000];
/// The number of constraints in such a small method.
const SMALL: usize = 4;
/// The same for a short summary. In a coarse analysis it must also be textual.
const SHORT_SUMMARY: usize = 64;
/// How deep such instances nest.
const MAX_DEPTH: u8 = 24;
/// Further receivers of a call go to the instance that all calls share, unless it runs a summary.
const MAX_RECEIVERS: u32 = 12;

pub(super) struct Summarizing<'s> {
    summaries: Summaries<'s>,
    /// Each call of one instance by another, in the order of discovery.
    pub(super) links: Vec<(u32, Unit, CallKind, u32)>,
    /// How many instances have been looked at for pointers to nothing.
    filled: usize,
    pub(super) hubs: Hubs,
    pub(super) relays: Relays,
}

impl<'s> Summarizing<'s> {
    pub(super) fn new(scene: &'s flowthrough_core::ir::Scene) -> Self {
        Self {
            summaries: Summaries::new(scene),
            links: Vec::new(),
            filled: 0,
            hubs: Hubs::default(),
            relays: Relays::default(),
        }
    }
}

impl<'s> Solver<'_, 's> {
    /// The summary of the method that a call names.
    pub(super) fn summary(&mut self, call: u32) -> Option<&'s Method> {
        let invocation = self.invocation(call).0;
        let (named, has_receiver) = (invocation.named?, invocation.has_receiver);
        self.summarizing.as_mut()?.summaries.of(named, has_receiver)
    }

    /// Whether a summary must stand for a method.
    pub(super) fn is_summarized(&self, method: &Method) -> bool {
        let scene = self.world.scene;
        self.summarizing.is_some()
            && scene.class(method.signature.class).kind != ClassKind::Application
            && !scene[method.signature.class].contains(crate::call_graph::MODEL_MARK)
    }

    /// What a virtual call runs on an object: a method of the application, or else the summary.
    pub(super) fn select_or_summarize(
        &mut self,
        call: u32,
        selector: Selector,
        object: ObjectId,
    ) -> Option<MethodId> {
        let own = self.own_method(selector, self.world.heap.objects[object.index()].ty);
        own.or_else(|| self.virtual_summary(call, selector))
    }

    /// The method of the application that a virtual call runs on an object of a type.
    pub(super) fn own_method(&mut self, selector: Selector, ty: Type) -> Option<MethodId> {
        let (scene, named) = (self.world.scene, self.world.linker.selectors[selector as usize]);
        self.calls.dispatched.get(&(selector, ty)).map(|it| it.0).unwrap_or_else(|| {
            let found = match ty.as_class() {
                Some(class) if &scene[named.name] == LAMBDA_CALL => scene
                    .class(class)
                    .methods
                    .get(1)
                    .filter(|_| scene[class].contains("$$JvmLambda")),
                _ => self.world.linker.dispatch(selector, ty).0,
            };
            let found = found.filter(|it| it.has_body() && !self.is_summarized(it));
            let found = found.map(|it| self.world.linker.graph.reach(it));
            self.calls.dispatched.insert((selector, ty), (found, None));
            found
        })
    }

    /// The summary that a virtual call runs on other objects.
    pub(super) fn virtual_summary(&mut self, call: u32, selector: Selector) -> Option<MethodId> {
        let (scene, named) = (self.world.scene, self.world.linker.selectors[selector as usize]);
        if let Some(known) = self.calls.all[call as usize].summary {
            return known;
        }
        let is_wanted = !self.is_in_summary(call) || summaries::is_run_by_summaries(scene, named);
        let summary = is_wanted.then(|| self.summary(call)).flatten();
        let summary = summary.map(|it| self.world.linker.graph.reach(it));
        *self.calls.all[call as usize].summary.insert(summary)
    }

    fn is_in_summary(&self, call: u32) -> bool {
        let instance = self.instances[self.calls.all[call as usize].instance as usize];
        self.templates[instance.template as usize].is_summary
    }

    /// Counts one more receiver of a call, and says whether that is one too many.
    pub(super) fn is_crowded(&mut self, call: u32) -> bool {
        let Call { receivers, .. } = &mut self.calls.all[call as usize];
        *receivers += 1;
        *receivers > MAX_RECEIVERS && self.summarizing.is_some()
    }

    /// The instance that a call runs. Recursion goes back to the instance that it came from.
    pub(super) fn instance_for(&mut self, call: u32, template: u32) -> u32 {
        let caller = self.calls.all[call as usize].instance;
        let outer =
            |&it: &u32| Some(self.calls.all[self.instances[it as usize].call? as usize].instance);
        let mut chain = std::iter::successors(Some(caller), outer);
        if let Some(running) = chain.find(|&it| self.instances[it as usize].template == template) {
            return running;
        }
        let (callee, depth) =
            (&self.templates[template as usize], self.instances[caller as usize].nesting);
        let budget = BUDGETS[usize::from(callee.constraints.len() <= SMALL)];
        let has_room = !self.options.is_coarse && self.world.flow.nodes.len() < budget;
        let is_short = callee.constraints.len() <= SHORT_SUMMARY
            && (callee.is_textual || !self.options.is_coarse);
        let is_own = callee.is_summary && (is_short || has_room) && depth < 2 * MAX_DEPTH
            || depth < MAX_DEPTH && has_room
            || self.instance_ids.contains_key(&(template, Default::default(), Some(call)));
        self.instance(template, Default::default(), is_own.then_some((call, depth + 1)))
    }

    /// Gives objects to the receivers and bases that have none; false if there are no such. What
    /// they point to in a run comes from code that is not analysed, such as a framework that
    /// injects fields.
    pub(super) fn fill_empty_pointers(&mut self) -> bool {
        let Some(summarizing) = &mut self.summarizing else { return false };
        let first = std::mem::replace(&mut summarizing.filled, self.instances.len());
        let mut empty = Vec::new();
        for instance in &self.instances[first..] {
            for &(variable, ty) in &self.templates[instance.template as usize].dereferenced {
                let flow = &self.world.flow;
                let node = variable.node(instance.base).map(|it| flow.leader(it));
                let node = node.filter(|&it| flow.nodes[it as usize].set.is_empty());
                empty.extend(node.map(|node| (node, ty)));
            }
        }
        for &(node, ty) in &empty {
            for ty in self.stand_ins(ty) {
                let object = self.world.heap.shared_object(&mut self.world.flow, ty, Origin::Jvm);
                self.world.flow.add(node, Block::of(object));
            }
        }
        !empty.is_empty()
    }

    /// For a class of the application, its concrete subtypes; otherwise the type itself.
    fn stand_ins(&self, ty: Type) -> Vec<Type> {
        let scene = self.world.scene;
        let own = ty.as_class().filter(|&it| scene.class(it).kind == ClassKind::Application);
        let subtypes = own.into_iter().flat_map(|it| scene.subtypes().all(it));
        let is_wanted = |&it: &ClassName| is_concrete(scene.class(it));
        let types: Vec<_> = subtypes.filter(is_wanted).map(Type::from).collect();
        if types.is_empty() { vec![ty] } else { types }
    }

    /// Notes which instance a call runs.
    pub(super) fn link(&mut self, call: u32, kind: CallKind, callee: u32) {
        let Call { invocation, instance, .. } = self.calls.all[call as usize];
        let invocation = &self.world.invocations[invocation as usize];
        if let Some(summarizing) = &mut self.summarizing {
            debug_assert!(matches!(invocation.host, Host::Method(_)) || instance < 2);
            summarizing.links.push((instance, invocation.unit, kind, callee));
        }
    }
}
