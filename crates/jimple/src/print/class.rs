//! Classes and methods.

use std::borrow::Cow;
use std::fmt;

use flowthrough_core::ir::{Body, BodyError, Class, ClassName, Method, Modifiers, Scene};

use super::names::{write_class_name, write_member_name, write_prototype, write_typed_name};
use super::{Printer, append, separated};
use crate::spelling::MODIFIERS;

/// A class as Jimple, or the error of its first body that cannot be built. [`ClassPrinter`] goes
/// on past such bodies.
pub fn print_class(scene: &Scene, class: &Class) -> Result<String, BodyError> {
    let mut out = String::new();
    ClassPrinter::new(scene, class).write(&mut out).into_iter().next().map_or(Ok(out), Err)
}

/// A method as Jimple, indented as in its class.
pub fn print_method(scene: &Scene, method: &Method) -> Result<String, BodyError> {
    print_method_with(scene, method, |out, body| write_jimple(out, scene, &body))
}

/// As [`print_method`], but `write_body` appends what stands between the braces.
pub fn print_method_with(
    scene: &Scene,
    method: &Method,
    write_body: impl FnOnce(&mut String, Cow<'_, Body>) -> Result<(), BodyError>,
) -> Result<String, BodyError> {
    let mut out = String::new();
    write_method(&mut out, scene, method, |out| write_body(out, method.transient_body(scene)?))
        .map(|()| out)
}

/// A body as a bare method, which is `static` unless it binds `@this`.
pub fn print_body(scene: &Scene, body: &Body) -> String {
    let modifiers = if body.this_local().is_some() { Modifiers::NONE } else { Modifiers::STATIC };
    let mut out = String::new();
    write_header(&mut out, scene, &Method::new(body.signature(), modifiers));
    out.push_str(OPEN);
    Printer::new(scene, body).write_body(&mut out);
    out + CLOSE
}

const OPEN: &str = "\n    {\n";
const CLOSE: &str = "    }\n";

/// Prints a class, with a choice of its methods and of what stands for their bodies.
///
/// Bodies that are built for printing are not kept. A method whose body fails is printed without
/// one, under a comment with the cause.
pub struct ClassPrinter<'a> {
    scene: &'a Scene,
    class: &'a Class,
    is_chosen: Box<dyn Fn(&Method) -> bool + 'a>,
}

impl<'a> ClassPrinter<'a> {
    /// A printer of all methods.
    pub fn new(scene: &'a Scene, class: &'a Class) -> Self {
        Self { scene, class, is_chosen: Box::new(|_| true) }
    }

    /// Prints only the methods that are `chosen`.
    #[must_use]
    pub fn with_methods(self, chosen: impl Fn(&Method) -> bool + 'a) -> Self {
        Self { is_chosen: Box::new(chosen), ..self }
    }

    /// Appends the class, and returns the errors of the bodies that cannot be built.
    #[must_use = "a body may have failed"]
    pub fn write(&self, out: &mut String) -> Vec<BodyError> {
        self.write_with(out, |out, body| write_jimple(out, self.scene, &body))
    }

    /// As [`write`](Self::write), but `write_body` appends what stands between the braces of each
    /// method: [`Printer::write_body`] of a changed body, say.
    #[must_use = "a body may have failed"]
    pub fn write_with(
        &self,
        out: &mut String,
        mut write_body: impl FnMut(&mut String, Cow<'_, Body>) -> Result<(), BodyError>,
    ) -> Vec<BodyError> {
        self.write_start(out);
        let mut errors = Vec::new();
        for method in self.class.methods.iter().filter(|method| (self.is_chosen)(method)) {
            let body = |out: &mut String| write_body(out, method.transient_body(self.scene)?);
            errors.extend(self.write_member(out, method, body).err());
        }
        self.write_end(out);
        errors
    }

    /// Appends what comes before the methods. A class is its start, its members and its end, so
    /// its methods can be printed on several threads.
    pub fn write_start(&self, out: &mut String) {
        let Self { scene, class, .. } = *self;
        write_class_header(out, scene, class);
        out.push_str("\n{\n");
        for field in &class.fields {
            out.push_str("    ");
            write_modifiers(out, field.modifiers);
            write_typed_name(out, scene, field.signature);
            out.push_str(";\n");
        }
    }

    /// Appends a method. If it has a body, `write_body` appends what stands between its braces.
    pub fn write_member(
        &self,
        out: &mut String,
        method: &Method,
        write_body: impl FnOnce(&mut String) -> Result<(), BodyError>,
    ) -> Result<(), BodyError> {
        out.push('\n');
        let start = out.len();
        write_method(out, self.scene, method, write_body).inspect_err(|error| {
            out.truncate(start);
            let cause = error.cause.replace(char::is_control, " ");
            append(out, format_args!("    // The body cannot be built: {cause}\n"));
            write_header(out, self.scene, method);
            out.push_str(";\n");
        })
    }

    /// Appends what comes after the methods.
    pub fn write_end(&self, out: &mut String) {
        out.push_str("}\n");
    }
}

impl fmt::Debug for ClassPrinter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassPrinter").field("class", &self.class.name).finish_non_exhaustive()
    }
}

fn write_jimple(out: &mut String, scene: &Scene, body: &Body) -> Result<(), BodyError> {
    Printer::new(scene, body).write_body(out);
    Ok(())
}

fn write_class_header(out: &mut String, scene: &Scene, class: &Class) {
    let implied = if class.is_interface() { Modifiers::ABSTRACT } else { Modifiers::NONE };
    write_modifiers(out, Modifiers(class.modifiers.0 & !(implied | Modifiers::SUPER).0));
    out.push_str(if class.is_interface() { "interface  " } else { "class " });
    write_class_name(out, scene, class.name);
    write_clause(out, scene, " extends ", class.superclass.as_slice());
    write_clause(out, scene, " implements ", &class.interfaces);
}

fn write_method(
    out: &mut String,
    scene: &Scene,
    method: &Method,
    write_body: impl FnOnce(&mut String) -> Result<(), BodyError>,
) -> Result<(), BodyError> {
    write_header(out, scene, method);
    if method.has_body() {
        out.push_str(OPEN);
        write_body(out)?;
        out.push_str(CLOSE);
    } else {
        out.push_str(";\n");
    }
    Ok(())
}

fn write_header(out: &mut String, scene: &Scene, method: &Method) {
    let signature = method.signature;
    out.push_str("    ");
    write_modifiers(out, method.modifiers);
    write_prototype(out, scene, signature.ty, ", ", |out| {
        write_member_name(out, scene, signature.name);
    });
    write_clause(out, scene, " throws ", &method.exceptions);
}

fn write_modifiers(out: &mut String, modifiers: Modifiers) {
    for (word, _) in MODIFIERS.iter().filter(|(_, flag)| modifiers.contains(*flag)) {
        out.extend([word, " "]);
    }
}

fn write_clause(out: &mut String, scene: &Scene, keyword: &str, classes: &[ClassName]) {
    if !classes.is_empty() {
        out.push_str(keyword);
        separated(out, ", ", classes, |out, &class| write_class_name(out, scene, class));
    }
}
