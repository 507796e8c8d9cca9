//! The synthetic classes that serve sites.

use flowthrough_core::ir::{
    Class, ClassKind, ClassName, Method, MethodSignature, Modifiers, Scene, Spot,
};

use super::globals::JVM;
use crate::call_graph::MODEL_MARK;

/// A site that may need a class of its own.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub(super) scene: &'s Scene,
    pub(super) host: &'s Method,
    pub(super) spot: Spot,
}

impl<'s> Site<'s> {
    /// The first method of the site's own class, which `fill` writes once for a scene. The name
    /// tells the host's position in its class and the site's in the host: `Main$$JvmLambda$2$17`.
    pub(super) fn model(self, purpose: &str, fill: impl FnOnce(&mut Class)) -> &'s Method {
        let (scene, host) = (self.scene, self.host.signature);
        let class = scene.class(host.class);
        let method = class.methods.iter().position(|it| it.signature == host).unwrap_or_default();
        let place = match self.spot {
            Spot::Offset(offset) => offset as usize,
            Spot::Unit(unit) => unit.index(),
        };
        let name = format!("{}{MODEL_MARK}{purpose}${method}${place}", &scene[host.class]);
        first_method(scene, scene.class_name(&name), class.kind, fill)
    }
}

/// The first method of a class that serves all sites that call this name with this type.
pub(super) fn shared_model<'s>(
    scene: &'s Scene,
    purpose: &str,
    call: MethodSignature,
    fill: impl FnOnce(&mut Class),
) -> &'s Method {
    let mut name = format!("{JVM}{purpose}${}", &scene[call.name]);
    let prototype = &scene[call.ty];
    for &ty in prototype.parameters.iter().chain([&prototype.result]) {
        // No name of a class has a slash, so distinct types give distinct names.
        let base = scene.display(ty.base()).to_string().replace('.', "/");
        name += &format!("-{}{base}", "/".repeat(ty.dimensions().into()));
    }
    first_method(scene, scene.class_name(&name), ClassKind::Library, fill)
}

fn first_method(
    scene: &Scene,
    name: ClassName,
    kind: ClassKind,
    fill: impl FnOnce(&mut Class),
) -> &Method {
    let make = || {
        let mut class = Class::new(name);
        class.kind = kind;
        class.modifiers = Modifiers::FINAL | Modifiers::SYNTHETIC;
        fill(&mut class);
        class
    };
    &scene.synthetic_class(name, make).methods[0]
}
