//! Removal of the casts that neither the verifier nor the running program needs.
//!
//! ```text
//! x = (T) y  ⇒  x = y,  if y is declared as a subtype of T, and RuntimeTypes proves that it is one
//! ```
//!
//! Each condition needs the other. The verifier knows only declared types, and does not check that
//! a reference implements the interface that it is declared with.

use flowthrough_analyses::RuntimeTypes;
use flowthrough_core::ir::{Immediate, Local, Operation, Stmt, Type, Unit, Value};

use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;
use crate::access::Access;

scalar_pass! {
    /// Removes the checked casts that cannot fail, and without which the code still verifies.
    #[doc(alias = "CastCheckEliminator", alias = "IdentityCastEliminator")]
    RedundantCasts, "redundant-casts"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let casts = context.units_of(&[Operation::Cast]);
    let upcasts: Vec<_> = casts.filter_map(|unit| upcast(context, unit)).collect();
    if upcasts.is_empty() {
        return;
    }
    let Some(types) = context.solve(RuntimeTypes::new(context.scene, context.body)) else { return };
    let mut cursor = types.cursor();
    for Upcast { unit, target, ty, source } in upcasts {
        if cursor.flow_before(unit).is_some_and(|it| types.analysis().proves_cast(it, source, ty)) {
            edits.patch.replace(unit, Stmt::Assign(target, source.into()));
        }
    }
}

/// `target = (ty) source`
struct Upcast {
    unit: Unit,
    target: Local,
    ty: Type,
    source: Local,
}

fn upcast(context: &Context<'_>, unit: Unit) -> Option<Upcast> {
    let (scene, body) = (context.scene, context.body);
    let Stmt::Assign(target, Value::Cast(ty, Immediate::Local(source))) = body.stmt(unit) else {
        return None;
    };
    let declared = body.local_type(source);
    // Most casts are from `Object`, and are settled without loading a class.
    let is_upward = ty.is_reference()
        && (declared != Type::OBJECT || ty == Type::OBJECT)
        && scene.is_subtype(declared, ty) == Some(true);
    // The verifier may come to load both classes. Programs cast so that it does not, where one is
    // optional. A cast to a class that is not visible throws `IllegalAccessError`.
    let access = Access::new(scene, body.signature().class);
    let is_certain = |ty: Type| {
        ty.base().as_class().is_none_or(|class| {
            scene.has_complete_hierarchy(class)
                && scene.supertypes(class).all(|it| !scene.class(it).has_other_versions)
        })
    };
    let is_harmless = || {
        ty == Type::OBJECT
            || is_certain(declared)
                && access.is_visible(ty)
                && (declared == ty || access.can_load(declared))
    };
    (is_upward && is_harmless()).then_some(Upcast { unit, target, ty, source })
}
