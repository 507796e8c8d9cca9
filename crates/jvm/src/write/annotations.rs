//! Annotations (JVMS 4.7.16 to 4.7.22) and generic signatures, from the model.

use flowthrough_core::ir::{Annotation, Constant, ElementValue, Metadata, Scene};

use super::attributes::AttributeTable;
use super::notice::Obstacle;
use super::output::Output;
use super::pool::PoolWriter;
use super::version::Feature;
use crate::classfile::MAX_ANNOTATION_NESTING;

/// The attributes for annotations and for those of parameters, with whether they are visible.
const ATTRIBUTES: [(bool, &str, &str); 2] = [
    (true, "RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations"),
    (false, "RuntimeInvisibleAnnotations", "RuntimeInvisibleParameterAnnotations"),
];

/// Whether a [`Metadata`] holds what the attribute with this name says.
pub(super) fn is_metadata(name: &[u8]) -> bool {
    matches!(name, b"Signature" | b"AnnotationDefault")
        || ATTRIBUTES.iter().any(|(_, a, b)| name == a.as_bytes() || name == b.as_bytes())
}

pub(super) fn write(
    scene: &Scene,
    metadata: &Metadata,
    pool: &mut PoolWriter,
    table: &mut AttributeTable,
) {
    if *metadata == Metadata::default() {
        return;
    }
    pool.require(Feature::Metadata);
    if let Some(signature) = metadata.generic_signature {
        table.add(pool, "Signature", |pool, out| out.u16(pool.symbol(signature)));
    }
    if let Some(value) = &metadata.annotation_default {
        table.add(pool, "AnnotationDefault", |pool, out| {
            Values { scene, pool, out }.value(value, 0)
        });
    }
    for (is_visible, own, of_parameters) in ATTRIBUTES {
        let has_any = |list: &Vec<Annotation>| list.iter().any(|it| it.is_visible == is_visible);
        if has_any(&metadata.annotations) {
            table.add(pool, own, |pool, out| {
                Values { scene, pool, out }.annotations(&metadata.annotations, is_visible);
            });
        }
        let parameters = &metadata.parameter_annotations;
        if parameters.iter().any(has_any) {
            table.add(pool, of_parameters, |pool, out| {
                match u8::try_from(parameters.len()) {
                    Ok(count) => out.push(count),
                    Err(_) => _ = pool.fail(Obstacle::invalid("over 255 parameters are annotated")),
                }
                let mut values = Values { scene, pool, out };
                parameters.iter().for_each(|list| values.annotations(list, is_visible));
            });
        }
    }
}

struct Values<'a, 'p> {
    scene: &'a Scene,
    pool: &'a mut PoolWriter<'p>,
    out: &'a mut Vec<u8>,
}

impl Values<'_, '_> {
    fn annotations(&mut self, list: &[Annotation], is_visible: bool) {
        let chosen = list.iter().filter(|it| it.is_visible == is_visible);
        self.out.u16(self.pool.count(chosen.clone().count(), "annotations"));
        chosen.for_each(|annotation| self.annotation(annotation, 0));
    }

    fn annotation(&mut self, annotation: &Annotation, depth: usize) {
        self.out.u16(self.pool.descriptor(annotation.class.into()));
        self.out.u16(self.pool.count(annotation.elements.len(), "elements of an annotation"));
        for (name, value) in &annotation.elements {
            self.out.u16(self.pool.symbol(*name));
            self.value(value, depth);
        }
    }

    fn value(&mut self, value: &ElementValue, depth: usize) {
        if depth > MAX_ANNOTATION_NESTING {
            let cause =
                format!("annotations nest past the limit of {MAX_ANNOTATION_NESTING} levels");
            self.pool.fail(Obstacle::too_large(cause));
            return;
        }
        let pool = &mut *self.pool;
        let (tag, operand) = match *value {
            ElementValue::Boolean(truth) => (b'Z', pool.constant(Constant::Int(truth.into()))),
            ElementValue::Byte(number) => (b'B', pool.constant(Constant::Int(number.into()))),
            ElementValue::Char(unit) => (b'C', pool.constant(Constant::Int(unit.into()))),
            ElementValue::Short(number) => (b'S', pool.constant(Constant::Int(number.into()))),
            ElementValue::Int(number) => (b'I', pool.constant(Constant::Int(number))),
            ElementValue::Long(number) => (b'J', pool.constant(Constant::Long(number))),
            ElementValue::Float(number) => (b'F', pool.constant(Constant::Float(number))),
            ElementValue::Double(number) => (b'D', pool.constant(Constant::Double(number))),
            ElementValue::String(string) => (b's', pool.utf8(self.scene[string].modified_utf8())),
            ElementValue::Class(ty) => (b'c', pool.descriptor(ty)),
            ElementValue::Enum(class, _) => (b'e', pool.descriptor(class.into())),
            ElementValue::Array(ref items) => (b'[', pool.count(items.len(), "values of an array")),
            ElementValue::Annotation(ref annotation) => {
                self.out.push(b'@');
                return self.annotation(annotation, depth + 1);
            }
        };
        self.out.push(tag);
        self.out.u16(operand);
        match value {
            ElementValue::Enum(_, name) => self.out.u16(self.pool.symbol(*name)),
            ElementValue::Array(items) => items.iter().for_each(|it| self.value(it, depth + 1)),
            _ => {}
        }
    }
}
