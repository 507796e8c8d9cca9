//! Devirtualisation.

use flowthrough_core::ir::{
    Body, Dialect, Invoke, InvokeKind, MethodSignature, Modifiers, Patch, Scene, Stmt, Type, Unit,
    Value,
};

use super::call_targets::CallTargets;
use crate::assembly::FreshNames;
use crate::{Pass, PassError};

/// Makes a call that can run only one method name the class that has it, so that an interface call
/// becomes a virtual one. The JVM has no more direct call of a method that another class declares.
///
/// The world is open: the method has to be final or private, or the receiver's class final, exactly
/// known, or sealed with all its subclasses in the same input.
#[doc(alias = "StaticMethodBinder")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Devirtualize;

impl Pass for Devirtualize {
    fn name(&self) -> &str {
        "devirtualize"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let targets = CallTargets::new(scene, body);
        if body.dialect() != Dialect::Jvm || targets.access.class.has_other_versions {
            return Ok(false);
        }
        let (mut patch, mut names) = (None, None);
        for (unit, call) in targets.calls() {
            let Some((mut direct, mut receiver)) =
                direct_call(scene, &targets, unit, call).zip(call.receiver)
            else {
                continue;
            };
            let patch = patch.get_or_insert_with(|| Patch::new(body));
            let class = Type::from(direct.method.class);
            if scene.is_subtype(body.local_type(receiver), class) != Some(true) {
                let cast = Value::Cast(class, receiver.into());
                let name = names.get_or_insert_with(|| FreshNames::new(body)).take();
                receiver = patch.add_local(&name, class);
                patch.insert_before(unit, Stmt::Assign(receiver, cast));
            }
            direct.receiver = Some(receiver);
            let result = body.defined_local(unit);
            patch.replace(
                unit,
                result.map_or(Stmt::Invoke(direct), |it| Stmt::Assign(it, direct.into())),
            );
        }
        Ok(patch.map(|patch| patch.apply(body)).transpose()?.is_some())
    }
}

/// A virtual call that names a lower class than `call` does, and runs the same method.
fn direct_call<'b>(
    scene: &Scene,
    targets: &CallTargets<'_>,
    unit: Unit,
    call: Invoke<'b>,
) -> Option<Invoke<'b>> {
    let is_dispatched = matches!(call.kind, InvokeKind::Virtual | InvokeKind::Interface);
    let named = is_dispatched.then_some(call.method.class)?;
    let may_be_lower = targets.declared_class(call) != named
        || scene.class(named).permitted_subclasses.is_some()
        || !scene.class(named).modifiers.contains(Modifiers::FINAL)
            && targets.likely_class(call).is_some_and(|class| class != named);
    let target = may_be_lower.then(|| targets.of(unit, call))??;
    // The receiver's class is named, and not the method's, in case a library moves the method.
    let method = MethodSignature { class: target.class, ..call.method };
    let direct = Invoke { kind: InvokeKind::Virtual, method, on_interface: false, ..call };
    let is_gain = target.class != named
        && (call.kind == InvokeKind::Interface || target.method.signature.class != named)
        && scene.is_subtype(target.class.into(), named.into()) == Some(true);
    let runs_target = || {
        let resolved = scene.resolve_method(method).found();
        resolved.is_some_and(|it| it.signature == target.method.signature)
            && targets.access.can_use(target.method.signature.class, target.method.modifiers)
    };
    (is_gain && targets.links(call) && targets.links(direct) && runs_target()).then_some(direct)
}
