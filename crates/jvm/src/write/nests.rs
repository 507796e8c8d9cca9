//! Nests (JVMS 5.4.4) for classes that have no file.
//!
//! Since Java 11, nested classes use each other's private members directly, and Jimple text has no
//! place for the attributes that allow it. So `A`, `A$B` and `A$1` are made a nest if all come
//! without a file and one of them uses a private member of another, which would otherwise fail.

use flowthrough_core::ir::{
    Body, Class, ClassName, Constant, InvokeKind, Member, Mention, Modifiers, Place, Scene,
};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::classfile::has_file;

/// The place of a class in its nest: a member names the host, and the host its members.
#[derive(Clone, Debug, Default)]
pub(super) struct Nest {
    pub(super) host: Option<ClassName>,
    pub(super) members: Vec<ClassName>,
}

/// Whether a class has no file, and says nothing of a nest.
pub(super) fn is_open(class: &Class) -> bool {
    !has_file(class) && class.nest_host.is_none() && class.nest_members.is_empty()
}

/// The nests that the scene's application classes need.
pub(super) fn infer(scene: &Scene) -> HashMap<ClassName, Nest> {
    let mut families = IndexMap::<&str, Vec<&Class>>::new();
    for class in scene.application_classes().filter(|it| is_open(it)) {
        families.entry(outermost(&scene[class.name])).or_default().push(class);
    }
    let mut nests = HashMap::default();
    for (name, family) in families.into_iter().filter(|(_, family)| family.len() > 1) {
        let Some(host) = family.iter().map(|it| it.name).find(|&it| scene[it] == *name) else {
            continue;
        };
        if family.iter().any(|class| uses_private_member_of_relative(scene, class)) {
            let mut members: Vec<_> =
                family.iter().map(|it| it.name).filter(|&it| it != host).collect();
            members.sort_unstable_by_key(|&it| &scene[it]);
            nests.extend(
                members.iter().map(|&it| (it, Nest { host: Some(host), members: Vec::new() })),
            );
            nests.insert(host, Nest { host: None, members });
        }
    }
    nests
}

/// `a.B` for `a.B$C$1`.
fn outermost(name: &str) -> &str {
    let start = name.rfind('.').map_or(0, |dot| dot + 1);
    let end = name.match_indices('$').map(|(index, _)| index).find(|&index| index > start);
    &name[..end.unwrap_or(name.len())]
}

fn uses_private_member_of_relative(scene: &Scene, class: &Class) -> bool {
    let is_relative =
        |it: ClassName| it != class.name && outermost(&scene[it]) == outermost(&scene[class.name]);
    let is_private = |member: Member| {
        let modifiers = match member {
            Member::Field(it) if is_relative(it.class) => {
                scene.class(it.class).field(it.name, it.ty).map(|it| it.modifiers)
            }
            Member::Method(it) if is_relative(it.class) => {
                scene.class(it.class).method(it.name, it.ty).map(|it| it.modifiers)
            }
            _ => None,
        };
        modifiers.is_some_and(|it| it.contains(Modifiers::PRIVATE))
    };
    let mut bodies = class.methods.iter().filter_map(|it| it.transient_body(scene).ok());
    bodies.any(|body| used_members(scene, &body).any(is_private))
}

/// The fields and methods that a body names, itself or through a handle.
fn used_members(scene: &Scene, body: &Body) -> impl Iterator<Item = Member> {
    let handled = |constant: Constant| match constant {
        Constant::MethodHandle(handle) => Some(scene[handle].member),
        _ => None,
    };
    let fields = body.units().filter_map(|unit| match body.stmt(unit).place()? {
        Place::InstanceField(_, field) | Place::StaticField(field) => Some(Member::Field(field)),
        Place::ArrayElement(..) => None,
    });
    let others = body.units().flat_map(|unit| body.mentions(unit)).flat_map(move |mention| {
        let (own, arguments) = match mention {
            Mention::Invoke(InvokeKind::Dynamic(call), _) => (None, &scene[call].arguments[..]),
            Mention::Invoke(_, method) => (Some(Member::Method(method)), &[][..]),
            Mention::Constant(constant) => (handled(constant), &[][..]),
            _ => (None, &[][..]),
        };
        own.into_iter().chain(arguments.iter().copied().filter_map(handled))
    });
    fields.chain(others)
}
