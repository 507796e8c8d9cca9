//! The printer. Everything appends to a `String`; `Display` is a thin layer over that.

mod body;
mod class;
mod constant;
mod labels;
mod names;
mod statement;

use std::fmt::{self, Display, Write};
use std::sync::OnceLock;

use flowthrough_core::ir::{Body, Scene, Unit, Value};

pub use self::class::{ClassPrinter, print_body, print_class, print_method, print_method_with};
use self::labels::Labels;

/// Prints the statements and values of one body.
///
/// A single statement comes on one line and without its `;`, for tables and graphs.
///
/// ```
/// # use flowthrough_core::ir::Scene;
/// # use flowthrough_jimple::{Printer, parse_body};
/// let scene = Scene::new();
/// let body = parse_body(&scene, "void spin() { nop; again: goto again; }")?;
/// let jump = body.unit_at(1);
/// assert_eq!(Printer::new(&scene, &body).stmt(jump).to_string(), "goto label1");
///
/// let printer = Printer::new(&scene, &body).with_targets(|unit| format!("B{}", unit.index()));
/// assert_eq!(printer.stmt(jump).to_string(), "goto B1");
/// # Ok::<(), flowthrough_jimple::ParseError>(())
/// ```
#[doc(alias = "UnitPrinter")]
pub struct Printer<'a> {
    scene: &'a Scene,
    body: &'a Body,
    labels: OnceLock<Labels>,
    targets: Option<Box<WriteTarget<'a>>>,
}

type WriteTarget<'a> = dyn Fn(&mut String, Unit) + 'a;

impl<'a> Printer<'a> {
    /// A printer that names jump targets as Soot does: `label1`, `label2` and so on.
    pub fn new(scene: &'a Scene, body: &'a Body) -> Self {
        Self { scene, body, labels: OnceLock::new(), targets: None }
    }

    /// Has `name` name the targets of jumps, and the predecessors of phis after their `#`.
    #[must_use]
    pub fn with_targets<Name: Display>(mut self, name: impl Fn(Unit) -> Name + 'a) -> Self {
        self.targets = Some(Box::new(move |out, unit| append(out, name(unit))));
        self
    }

    /// Shows a unit's statement.
    pub fn stmt(&self, unit: Unit) -> impl Display {
        shown(move |out| self.write_stmt(out, unit))
    }

    /// Shows a value: a local, a constant, a place, a call or any other.
    pub fn value<'v>(&self, value: impl Into<Value<'v>>) -> impl Display {
        let value = value.into();
        shown(move |out| self.write_value(out, value))
    }

    /// Shows a unit's label, if a jump or a trap names it.
    pub fn label(&self, unit: Unit) -> Option<impl Display> {
        self.labels().has_label(unit).then(|| shown(move |out| self.write_target(out, unit)))
    }

    /// The number by which phis name a unit, if any does.
    pub fn mark(&self, unit: Unit) -> Option<u32> {
        self.labels().mark(unit)
    }

    fn labels(&self) -> &Labels {
        self.labels.get_or_init(|| Labels::of(self.body))
    }

    fn write_target(&self, out: &mut String, unit: Unit) {
        match &self.targets {
            Some(write) => write(out, unit),
            None => self.labels().write(out, Some(unit)),
        }
    }
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("method", &self.body.signature()).finish_non_exhaustive()
    }
}

/// Shows what `write` appends, with the width and alignment that the formatter asks for.
fn shown(write: impl Fn(&mut String)) -> impl Display {
    fmt::from_fn(move |f| {
        let mut text = String::new();
        write(&mut text);
        f.pad(&text)
    })
}

fn append(out: &mut String, item: impl Display) {
    write!(out, "{item}").expect("a string takes any text");
}

/// Appends the items with a separator between them.
#[inline]
fn separated<T>(
    out: &mut String,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push_str(separator);
        }
        write(out, item);
    }
}
