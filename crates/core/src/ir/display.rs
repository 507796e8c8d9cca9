//! Types and signatures as text, for messages and reports.

use std::fmt::{self, Display, Formatter};

use super::{FieldSignature, MethodSignature, Scene, Type, TypeKind};

/// What [`Scene::display`] can show: a type or a signature.
pub trait Named: Copy {
    /// Writes it as Soot does, but with no name quoted.
    fn write(self, scene: &Scene, f: &mut Formatter<'_>) -> fmt::Result;
}

impl Scene {
    /// Shows a type (`int[]`) or a signature (`<C: int f(int,long)>`).
    pub fn display(&self, named: impl Named) -> impl Display {
        fmt::from_fn(move |f| named.write(self, f))
    }
}

impl Named for Type {
    fn write(self, scene: &Scene, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Keyword(keyword) => f.write_str(keyword),
            TypeKind::Class(name) => f.write_str(&scene[name]),
            TypeKind::Array(element) => write!(f, "{}[]", scene.display(element)),
        }
    }
}

impl Named for FieldSignature {
    fn write(self, scene: &Scene, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<{}: {} {}>", &scene[self.class], scene.display(self.ty), &scene[self.name])
    }
}

impl Named for MethodSignature {
    fn write(self, scene: &Scene, f: &mut Formatter<'_>) -> fmt::Result {
        let prototype = &scene[self.ty];
        let result = scene.display(prototype.result);
        write!(f, "<{}: {result} {}(", &scene[self.class], &scene[self.name])?;
        for (position, parameter) in prototype.parameters.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { "," })?;
            parameter.write(scene, f)?;
        }
        f.write_str(")>")
    }
}
