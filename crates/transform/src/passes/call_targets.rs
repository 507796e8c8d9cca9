//! The calls that can run only one method, whatever classes are loaded later.

use std::cell::OnceCell;

use flowthrough_analyses::RuntimeTypes;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::ForwardBranchedFlowAnalysis;
use flowthrough_core::ir::{
    Body, ClassName, Invoke, InvokeKind, Local, Method, Modifiers, Operation, Scene, Stmt, Symbol,
    Unit, Value,
};
use smallvec::{SmallVec, smallvec};

use crate::access::Access;

/// A sealed hierarchy with more classes than this, or with a cycle, is taken to be open.
const LARGEST_SEAL: usize = 64;

/// The method that a call runs, unless its receiver is `null`.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) method: &'a Method,
    /// The class in which the search for it starts, of which the receiver is an instance.
    pub(super) class: ClassName,
}

/// What a local's definitions say of its object.
#[derive(Clone, Copy, Default)]
struct Allocation {
    /// The class of a `new` whose object it gets, directly or through copies.
    class: Option<ClassName>,
    definitions: u32,
    is_copied: bool,
}

/// Finds the targets of the calls in a body.
pub(super) struct CallTargets<'a> {
    scene: &'a Scene,
    body: &'a Body,
    pub(super) access: Access<'a>,
    /// By local. It settles most receivers, and tells for which to solve an analysis.
    allocated: OnceCell<Vec<Allocation>>,
    /// By unit id, the very class of the receiver.
    exact: OnceCell<Vec<Option<ClassName>>>,
}

impl<'a> CallTargets<'a> {
    pub(super) fn new(scene: &'a Scene, body: &'a Body) -> Self {
        let access = Access::new(scene, body.signature().class);
        Self { scene, body, access, allocated: OnceCell::new(), exact: OnceCell::new() }
    }

    /// The calls of the body.
    pub(super) fn calls(&self) -> impl Iterator<Item = (Unit, Invoke<'a>)> + use<'a> {
        let body = self.body;
        let units = body.units().filter(|&unit| body.operation(unit) == Operation::Invoke);
        units.filter_map(|unit| Some((unit, body.stmt(unit).invoke()?)))
    }

    /// The lowest class that the verifier knows the receiver to be an instance of. It takes the
    /// word of no interface.
    pub(super) fn declared_class(&self, call: Invoke<'_>) -> ClassName {
        let declared = call.receiver.and_then(|local| self.body.local_type(local).as_class());
        let is_lower = |&class: &ClassName| {
            class != call.method.class
                && !self.scene.class(class).is_interface()
                && self.scene.is_subtype(class.into(), call.method.class.into()) == Some(true)
        };
        declared.filter(is_lower).unwrap_or(call.method.class)
    }

    /// The class that the receiver has if it comes from a `new` of this body.
    pub(super) fn likely_class(&self, call: Invoke<'_>) -> Option<ClassName> {
        self.allocation(call.receiver?).class
    }

    fn allocation(&self, local: Local) -> Allocation {
        let body = self.body;
        let scan = || {
            let mut all = vec![Allocation::default(); body.local_count()];
            for unit in body.units() {
                let Some(local) = body.defined_local(unit) else { continue };
                all[local.index()].definitions += 1;
                let (class, is_copied) = match body.operation(unit) {
                    Operation::Allocate => match body.stmt(unit) {
                        Stmt::Assign(_, Value::New(class)) => (Some(class), false),
                        _ => continue,
                    },
                    Operation::Copy | Operation::Cast => {
                        (body.used_locals(unit).find_map(|it| all[it.index()].class), true)
                    }
                    _ => continue,
                };
                let known = &mut all[local.index()];
                *known = Allocation { class: class.or(known.class), is_copied, ..*known };
            }
            all
        };
        self.allocated.get_or_init(scan)[local.index()]
    }

    /// The target of a call, provided that it [`links`](Self::links).
    pub(super) fn of(&self, unit: Unit, call: Invoke<'_>) -> Option<Target<'a>> {
        let (scene, class) = (self.scene, call.method.class);
        Some(match call.kind {
            InvokeKind::Dynamic(_) => return None,
            InvokeKind::Static => {
                Target { method: scene.resolve_method(call.method).found()?, class }
            }
            InvokeKind::Special => {
                let caller = self.access.class.name;
                let method = scene.dispatch_special(caller, call.method).found()?;
                // A call through `super` starts its search above the caller, whichever class it names.
                let is_direct =
                    call.method.name == Symbol::INIT || scene.class(class).is_interface();
                Target { method, class: if is_direct { class } else { caller } }
            }
            InvokeKind::Virtual | InvokeKind::Interface => self.dispatched(unit, call)?,
        })
    }

    /// Whether the search for the target meets only classes that are sure to be as they are seen.
    pub(super) fn is_certain(&self, Target { method, class }: Target<'_>) -> bool {
        let is_fixed = |name| self.access.is_companion(self.scene.class(name));
        let owner = method.signature.class;
        is_fixed(owner)
            && match self.scene.class(owner).is_interface() && owner != class {
                true => {
                    self.scene.supertypes(class).all(|it| it == ClassName::OBJECT || is_fixed(it))
                }
                false => self.scene.superclasses(class).take_while(|&it| it != owner).all(is_fixed),
            }
    }

    fn dispatched(&self, unit: Unit, call: Invoke<'_>) -> Option<Target<'a>> {
        let select = |class| {
            Some(Target { method: self.scene.dispatch(class, call.method).found()?, class })
        };
        let declared = self.scene.class(self.declared_class(call));
        if declared.permitted_subclasses.is_some()
            && let Some(target) = self.within_seal(declared.name, select)
        {
            return Some(target);
        }
        let is_last = |target: &Target<'_>| {
            let has = |modifier| target.method.modifiers.contains(modifier);
            // Another package can override a public method past a final one that it cannot see.
            let hides_none = has(Modifiers::PUBLIC)
                || has(Modifiers::PROTECTED)
                || target.method.signature.class == call.method.class;
            declared.modifiers.contains(Modifiers::FINAL)
                || has(Modifiers::PRIVATE)
                || has(Modifiers::FINAL) && hides_none
        };
        select(declared.name).filter(is_last).or_else(|| select(self.exact_class(unit, call)?))
    }

    /// The target that all instances of a sealed class share.
    fn within_seal(
        &self,
        sealed: ClassName,
        select: impl Fn(ClassName) -> Option<Target<'a>>,
    ) -> Option<Target<'a>> {
        let (mut pending, mut shared): (SmallVec<[_; 8]>, _) = (smallvec![sealed], None::<&Method>);
        for _ in 0..LARGEST_SEAL {
            let Some(class) = pending.pop().map(|name| self.scene.class(name)) else {
                return shared.map(|method| Target { method, class: method.signature.class });
            };
            if !self.access.is_companion(class) {
                return None;
            }
            if !class.modifiers.contains(Modifiers::FINAL) {
                pending.extend_from_slice(class.permitted_subclasses.as_deref()?);
            }
            if !class.modifiers.contains(Modifiers::ABSTRACT) {
                let method = select(class.name).filter(|&it| self.is_certain(it))?.method;
                if shared.get_or_insert(method).signature != method.signature {
                    return None;
                }
            }
        }
        None
    }

    fn exact_class(&self, unit: Unit, call: Invoke<'_>) -> Option<ClassName> {
        let allocation = self.allocation(call.receiver?);
        let likely = allocation.class?;
        let solve = || {
            let graph = UnitGraph::exceptional(self.scene, self.body);
            let mut exact = vec![None; self.body.unit_id_bound()];
            if let Ok(types) = RuntimeTypes::new(self.scene, self.body).solve(&graph) {
                let mut cursor = types.cursor();
                for (unit, call) in self.calls() {
                    let known = call.receiver.zip(cursor.flow_before(unit));
                    exact[unit.index()] =
                        known.and_then(|(it, known)| known.get(it).exact()?.as_class());
                }
            }
            exact
        };
        let fits = |&class: &ClassName| {
            self.scene.is_subtype(class.into(), call.method.class.into()) == Some(true)
        };
        let is_sure = allocation.definitions == 1 && !allocation.is_copied;
        if is_sure { Some(likely) } else { self.exact.get_or_init(solve)[unit.index()] }
            .filter(fits)
    }

    /// A call that throws a `LinkageError` has to go on doing so.
    pub(super) fn links(&self, call: Invoke<'_>) -> bool {
        let Some(resolved) = self.scene.resolve_method(call.method).found() else { return false };
        let (caller, owner) = (self.access.class.name, resolved.signature.class);
        let is_inherited = || {
            resolved.modifiers.contains(Modifiers::PROTECTED)
                && self.scene.is_subclass(caller, owner) == Some(true)
        };
        resolved.is_static() == (call.kind == InvokeKind::Static)
            && (self.scene.class(call.method.class).is_interface() == call.on_interface
                // Jimple text does not say whether a static or special call is on an interface.
                || self.access.class.version.is_none() && !call.on_interface && call.kind != InvokeKind::Virtual)
            && self.access.can_name(call.method.class.into())
            && (self.access.can_use(owner, resolved.modifiers) || is_inherited())
    }
}
