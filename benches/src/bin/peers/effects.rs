//! The calls, field accesses and allocations that we lift, against those that ASM reads.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use flowthrough::prelude::*;
use serde::Deserialize;

use crate::harness::{Corpus, json_lines};
use crate::tally::Tally;

#[derive(Deserialize)]
struct MethodEffects {
    class: String,
    name: String,
    descriptor: String,
    effects: Vec<Effect>,
}

#[derive(Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default)]
struct Effect {
    offset: Option<u32>,
    opcode: String,
    owner: String,
    name: String,
    descriptor: String,
    dimensions: usize,
}

pub fn check(corpus: &Corpus<'_>) -> Result<()> {
    let scene = corpus.lifted()?;
    let mut tally = Tally::default();
    for line in json_lines(&corpus.effects()?)? {
        let MethodEffects { class, name, descriptor, effects } = line?;
        let effects: BTreeSet<_> = effects.into_iter().map(with_object_for_arrays).collect();
        let place = format!("{class}.{name}{descriptor}");
        let methods = &scene.class(scene.class_name(&class.replace('/', "."))).methods;
        let is_it = |it: &&Method| {
            scene[it.signature.name] == name
                && method_descriptor(&scene, it.signature.ty) == descriptor
        };
        let method = methods.iter().find(is_it).with_context(|| format!("{place} is missing"))?;
        let body = method.transient_body(&scene)?;
        // An inlined subroutine repeats its effects, with the same offsets.
        let ours: BTreeSet<_> =
            body.units().filter_map(|unit| effect(&scene, &body, unit)).collect();
        match ours.symmetric_difference(&effects).next() {
            None => tally.add("methods have the effects that ASM reads", 1),
            Some(effect) => tally.fail("effects", format_args!("{place}: {effect:?}")),
        }
        tally.add("effects", effects.len());
    }
    tally.finish()
}

/// An array has only `Object`'s methods, and we name them so.
fn with_object_for_arrays(effect: Effect) -> Effect {
    match effect.owner.starts_with('[') {
        true => Effect { owner: "java/lang/Object".to_owned(), ..effect },
        false => effect,
    }
}

fn effect(scene: &Scene, body: &Body, unit: Unit) -> Option<Effect> {
    let stmt = body.stmt(unit);
    let base = |opcode: &str, descriptor| Effect {
        offset: body.position(unit).offset,
        opcode: opcode.to_owned(),
        descriptor,
        ..Effect::default()
    };
    let member = |effect, class: ClassName, name: Symbol| Effect {
        owner: scene[class].replace('.', "/"),
        name: scene[name].to_owned(),
        ..effect
    };
    let access = |kind: &str, field: FieldSignature| {
        let verb = if matches!(stmt, Stmt::Store(..)) { "put" } else { "get" };
        member(base(&format!("{verb}{kind}"), descriptor(scene, field.ty)), field.class, field.name)
    };
    if let Some(Invoke { kind, method, .. }) = stmt.invoke() {
        let call = |opcode| {
            member(base(opcode, method_descriptor(scene, method.ty)), method.class, method.name)
        };
        return Some(match kind {
            InvokeKind::Static => call("invokestatic"),
            InvokeKind::Virtual => call("invokevirtual"),
            InvokeKind::Interface => call("invokeinterface"),
            InvokeKind::Special => call("invokespecial"),
            InvokeKind::Dynamic(_) => Effect { owner: String::new(), ..call("invokedynamic") },
        });
    }
    Some(match (stmt, stmt.place()) {
        (_, Some(Place::InstanceField(_, field))) => access("field", field),
        (_, Some(Place::StaticField(field))) => access("static", field),
        (Stmt::Assign(_, Value::New(class)), _) => base("new", descriptor(scene, class.into())),
        (Stmt::Assign(_, Value::NewArray(element, _)), _) => {
            let opcode = if element.is_primitive() { "newarray" } else { "anewarray" };
            base(opcode, format!("[{}", descriptor(scene, element)))
        }
        (Stmt::Assign(_, Value::NewMultiArray(ty, lengths)), _) => {
            Effect { dimensions: lengths.len(), ..base("multianewarray", descriptor(scene, ty)) }
        }
        _ => return None,
    })
}

fn descriptor(scene: &Scene, ty: Type) -> String {
    match ty.kind() {
        TypeKind::Keyword("boolean") => "Z".to_owned(),
        TypeKind::Keyword("long") => "J".to_owned(),
        TypeKind::Keyword(keyword) => keyword[..1].to_uppercase(),
        TypeKind::Class(name) => format!("L{};", scene[name].replace('.', "/")),
        TypeKind::Array(element) => format!("[{}", descriptor(scene, element)),
    }
}

fn method_descriptor(scene: &Scene, ty: MethodType) -> String {
    let parameters: String = scene[ty].parameters.iter().map(|&it| descriptor(scene, it)).collect();
    format!("({parameters}){}", descriptor(scene, scene[ty].result))
}
