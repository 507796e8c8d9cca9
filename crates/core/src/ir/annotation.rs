//! Annotations and their values.

use std::borrow::Cow;

use super::{ClassName, Double, Float, Scene, StringConstant, Symbol, Type};

/// An annotation on a class, field, method or parameter.
#[doc(alias = "AnnotationTag")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The annotation interface.
    pub class: ClassName,
    /// Whether reflection shows it: its retention is `RUNTIME`, and not `CLASS`.
    pub is_visible: bool,
    /// The names and values of the elements that are written out, without the defaults.
    pub elements: Vec<(Symbol, ElementValue)>,
}

impl Annotation {
    /// The value of the element with this name. If none is written out, it is the default that
    /// the annotation interface declares, provided that the scene has it and can read it.
    pub fn value<'a>(&'a self, scene: &'a Scene, name: &str) -> Option<&'a ElementValue> {
        let written = self.elements.iter().find(|(element, _)| scene[*element] == *name);
        written.map(|(_, value)| value).or_else(|| {
            let mut methods = scene.class(self.class).methods.iter();
            let element = methods.find(|it| scene[it.signature.name] == *name)?;
            element.metadata(scene).ok()?.annotation_default.as_ref()
        })
    }
}

/// The value of an annotation's element.
#[doc(alias = "AnnotationElem")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ElementValue {
    /// A `boolean`.
    Boolean(bool),
    /// A `byte`.
    Byte(i8),
    /// A `char`, as a UTF-16 code unit.
    Char(u16),
    /// A `short`.
    Short(i16),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(Float),
    /// A `double`.
    Double(Double),
    /// A string.
    String(StringConstant),
    /// A constant of an enum class, by its name.
    Enum(ClassName, Symbol),
    /// A class literal, such as `int[].class` or `void.class`.
    Class(Type),
    /// A nested annotation.
    Annotation(Annotation),
    /// An array.
    Array(Vec<ElementValue>),
}

impl ElementValue {
    /// The text of a string, or the name of an enum constant.
    pub fn text<'a>(&self, scene: &'a Scene) -> Option<Cow<'a, str>> {
        match *self {
            Self::String(string) => Some(scene[string].to_text()),
            Self::Enum(_, name) => Some(scene[name].into()),
            _ => None,
        }
    }

    /// The elements of an array, or else the value by itself, as Java lets either be written.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}
