//! Keeps the cost of many calls on many objects a sum and not a product.
//!
//! Once a call has had many receivers, it reaches the application's methods for further ones
//! through a *relay*: a made-up method that makes the same call, once for all who call it. That
//! only adds targets.

use foldhash::{HashMap, HashSet};

use super::set::Block;
use super::solver::Solver;
use crate::call_graph::{CallKind, MethodId};
use crate::model::Selector;
use crate::model::summaries::relay;

/// The receivers that a call has without a relay, and the same in a coarse analysis.
const MAX_RECEIVERS: [u32; 2] = [64, 8];

#[derive(Default)]
pub(super) struct Relays {
    methods: HashMap<Selector, MethodId>,
    templates: HashSet<u32>,
    /// By selector and block: the objects that have been looked up, and those of them that run a
    /// method of the application.
    known: HashMap<(Selector, u32), (u64, u64)>,
}

impl Solver<'_, '_> {
    /// Makes a virtual call on a whole block at once, and says so, if it has had many receivers.
    pub(super) fn dispatch_by_relay(
        &mut self,
        call: u32,
        selector: Selector,
        block: Block,
    ) -> bool {
        let made = self.calls.all[call as usize];
        if self.summarizing.is_none()
            || made.receivers < MAX_RECEIVERS[usize::from(self.options.is_coarse)]
            || self.is_relay(self.instances[made.instance as usize].template)
        {
            return false;
        }
        self.visits += 2;
        let own = self.own_objects(selector, block);
        if own != 0 {
            let relay = self.relay(selector);
            self.pass(call, relay, block.with(own));
        }
        if block.bits != own
            && let Some(summary) = self.virtual_summary(call, selector)
        {
            self.pass(call, summary, block.with(block.bits & !own));
        }
        true
    }

    pub(super) fn is_relay(&self, template: u32) -> bool {
        self.summarizing.as_ref().is_some_and(|it| it.relays.templates.contains(&template))
    }

    fn pass(&mut self, call: u32, method: MethodId, receivers: Block) {
        if let Some(this) = self.enter(call, CallKind::Virtual, (method, Default::default(), true))
        {
            self.world.flow.add(this, receivers);
        }
    }

    fn relays(&mut self) -> &mut Relays {
        &mut self.summarizing.as_mut().expect("only such an analysis has relays").relays
    }

    /// The objects of a block that run a method of the application.
    fn own_objects(&mut self, selector: Selector, block: Block) -> u64 {
        let key = (selector, block.index);
        let (seen, mut own) = self.relays().known.get(&key).copied().unwrap_or_default();
        if block.bits & !seen != 0 {
            for object in block.with(block.bits & !seen).objects() {
                let ty = self.world.heap.objects[object.index()].ty;
                own |= self.own_method(selector, ty).map_or(0, |_| Block::of(object).bits);
            }
            self.relays().known.insert(key, (seen | block.bits, own));
        }
        own & block.bits
    }

    fn relay(&mut self, selector: Selector) -> MethodId {
        if let Some(&method) = self.relays().methods.get(&selector) {
            return method;
        }
        let method = relay(self.world.scene, self.world.linker.selectors[selector as usize]);
        let method = self.world.linker.graph.reach(method);
        let template = self.template(method);
        self.relays().templates.insert(template);
        *self.relays().methods.entry(selector).or_insert(method)
    }
}
