//! The fields and methods of a class: what they were in its file, and whether new ones are legal.

use flowthrough_core::ir::{
    Class, FieldSignature, Member, Method, MethodSignature, Modifiers, Scene, Symbol,
};
use foldhash::{HashMap, HashSet};

use super::notice::{Obstacle, Result, WriteError};
use super::pool::is_unqualified;
use crate::baf::words;
use crate::classfile::{Declaration, Outline};

/// For each field and method of a class, its declaration in the class's file.
pub(super) struct Members<'a> {
    pub(super) fields: Vec<Option<&'a Declaration<'a>>>,
    pub(super) methods: Vec<Option<&'a Declaration<'a>>>,
}

impl<'a> Members<'a> {
    pub(super) fn find(
        scene: &Scene,
        class: &Class,
        file: Option<&'a Outline<'a>>,
    ) -> std::result::Result<Self, WriteError> {
        let owner = file.map_or(class.name, |it| it.name);
        let fields = class
            .fields
            .iter()
            .map(|it| Member::Field(FieldSignature { class: owner, ..it.signature }));
        let methods = class
            .methods
            .iter()
            .map(|it| Member::Method(MethodSignature { class: owner, ..it.signature }));
        let (members, declared) = (fields.chain(methods), file.map_or(&[][..], |it| &it.members));
        let mut found: Vec<_> = if members.clone().eq(declared.iter().map(|it| it.member)) {
            declared.iter().map(Some).collect()
        } else {
            check_members(scene, class)?;
            let by_member: HashMap<_, _> = declared.iter().map(|it| (it.member, it)).collect();
            members.map(|member| by_member.get(&member).copied()).collect()
        };
        let mut methods = found.split_off(class.fields.len());
        for (found, method) in methods.iter_mut().zip(&class.methods) {
            // A method that has been renamed, or copied under another name, still has its source.
            let is_alike = |it: &&Declaration| matches!(it.member, Member::Method(old) if old.ty == method.signature.ty);
            *found = file.and_then(|it| it.source_of(method)).filter(is_alike).or(*found);
        }
        Ok(Self { fields: found, methods })
    }
}

/// Whether a method's flags say that it has no code. The JVM ignores those of an initialiser.
pub(super) fn is_unimplemented(method: &Method) -> bool {
    method.modifiers.0 & (Modifiers::ABSTRACT | Modifiers::NATIVE).0 != 0
        && method.signature.name != Symbol::CLINIT
}

/// Refuses a name of a field or method, or a part of a class's name, that the JVM would.
pub(super) fn check_name(name: &str) -> Result<()> {
    let cause = "a name cannot be empty or have any of . ; [ / in it";
    if is_unqualified(name) { Ok(()) } else { Err(Obstacle::invalid(cause)) }
}

fn check_members(scene: &Scene, class: &Class) -> std::result::Result<(), WriteError> {
    let mut seen = HashSet::default();
    let mut check = |name: Symbol, member: Member| {
        check_name(&scene[name])?;
        if seen.insert(member) { Ok(()) } else { Err(Obstacle::invalid("it is declared twice")) }
    };
    for field in &class.fields {
        let signature = FieldSignature { class: class.name, ..field.signature };
        check(signature.name, Member::Field(signature))
            .map_err(|it| it.into_error(scene.display(signature)))?;
    }
    for method in &class.methods {
        let signature = MethodSignature { class: class.name, ..method.signature };
        (check(signature.name, Member::Method(signature))
            .and_then(|()| check_method(scene, method)))
        .map_err(|it| it.into_error(scene.display(signature)))?;
    }
    Ok(())
}

fn check_method(scene: &Scene, method: &Method) -> Result<()> {
    let MethodSignature { name, ty, .. } = method.signature;
    let slots: usize = scene[ty].parameters.iter().map(|&it| words(it)).sum();
    if slots + usize::from(!method.is_static()) > 255 {
        return Err(Obstacle::invalid("its parameters take over 255 slots"));
    }
    if ![Symbol::INIT, Symbol::CLINIT].contains(&name) && scene[name].contains(['<', '>']) {
        return Err(Obstacle::invalid("a method's name cannot have < or > in it"));
    }
    Ok(())
}
