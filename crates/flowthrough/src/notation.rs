//! Showing a body in the notation of its dialect.

use std::cell::OnceCell;
use std::fmt::{Display, Write};

use crate::cfg::{BlockGraph, UnitGraph};
use crate::ir::{Body, Dialect, Scene, Unit, Value};
use crate::view::Listing;
use crate::{jimple, tac};

/// Shows the statements and values of a body as Jimple or as textbook code, whichever it is.
///
/// ```
/// use flowthrough::{Notation, cfg::UnitGraph, ir::Scene, tac, view::Format};
///
/// let scene = Scene::new();
/// let body = tac::parse_body(&scene, "x = 0; do x++; while (x < n); return x")?;
/// let graph = UnitGraph::brief(&body);
/// let text = Notation::block_listing(&scene, &graph).render(Format::Text, None);
/// assert!(text.contains("if x < n goto B2"));
/// # Ok::<(), tac::ParseError>(())
/// ```
#[derive(Debug)]
pub struct Notation<'a> {
    scene: &'a Scene,
    body: &'a Body,
    printer: Printer<'a>,
    /// By unit id. A definition is named in most of the facts that follow it.
    definitions: OnceCell<Vec<OnceCell<String>>>,
}

#[derive(Debug)]
enum Printer<'a> {
    Jimple(jimple::Printer<'a>),
    Textbook(tac::Printer<'a>),
}

impl<'a> Notation<'a> {
    /// The notation of a body, in which jumps name labels.
    #[inline]
    pub fn new(scene: &'a Scene, body: &'a Body) -> Self {
        let printer = match body.dialect() {
            Dialect::Jvm => Printer::Jimple(jimple::Printer::new(scene, body)),
            Dialect::Textbook => Printer::Textbook(tac::Printer::new(scene, body)),
        };
        Self { scene, body, printer, definitions: OnceCell::new() }
    }

    /// Has `name` name the targets of jumps.
    #[must_use]
    pub fn with_targets<Name: Display>(self, name: impl Fn(Unit) -> Name + 'a) -> Self {
        let printer = match self.printer {
            Printer::Jimple(printer) => Printer::Jimple(printer.with_targets(name)),
            Printer::Textbook(printer) => Printer::Textbook(printer.with_targets(name)),
        };
        Self { printer, ..self }
    }

    pub(crate) fn body(&self) -> &'a Body {
        self.body
    }

    /// Names a unit in a sentence, by its index, its statement and its line if that is known.
    pub fn place(&self, unit: Unit) -> String {
        let write = |out: &mut String| self.write_stmt(out, unit);
        place(self.body.index_of(unit), write, self.body.position(unit).line)
    }

    /// Appends a unit's statement, on one line and without its label.
    pub fn write_stmt(&self, out: &mut String, unit: Unit) {
        match &self.printer {
            Printer::Jimple(printer) => printer.write_stmt(out, unit),
            Printer::Textbook(printer) => append(out, printer.stmt(unit)),
        }
    }

    /// Appends a value: a local, a constant or an expression.
    pub fn write_value<'v>(&self, out: &mut String, value: impl Into<Value<'v>>) {
        match &self.printer {
            Printer::Jimple(printer) => printer.write_value(out, value),
            Printer::Textbook(printer) => append(out, printer.value(value)),
        }
    }

    /// Names a unit that assigns a local. In textbook code that is its label if it is like `D3`,
    /// and `d3` if it has the number 3. Any other is the local and the unit's index: `x@2`.
    pub fn definition(&self, unit: Unit) -> &str {
        let names =
            self.definitions.get_or_init(|| vec![OnceCell::new(); self.body.unit_id_bound()]);
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        names[unit.index()].get_or_init(|| match self.textbook_label(unit) {
            Some(label) if is_number(label) => format!("d{label}"),
            Some(label) if label.strip_prefix(['D', 'd']).is_some_and(is_number) => {
                label.to_owned()
            }
            _ => {
                let local = self.body.defined_local(unit).map(|local| self.body.local_name(local));
                format!("{}@{}", local.unwrap_or_default(), self.body.index_of(unit))
            }
        })
    }

    fn textbook_label(&self, unit: Unit) -> Option<&str> {
        let Printer::Textbook(printer) = &self.printer else { return None };
        printer.label(unit).map(|label| label.trim_matches(['(', ')']))
    }

    /// A graph with its statements and their labels, under the signature of its method.
    pub fn listing<'g>(scene: &Scene, graph: &'g UnitGraph<'_>) -> Listing<'g> {
        Self::annotated_listing(scene, graph, |_, _| {})
    }

    /// As [`listing`](Self::listing), with what `annotate` appends to each statement.
    pub fn annotated_listing<'g>(
        scene: &Scene,
        graph: &'g UnitGraph<'_>,
        annotate: impl FnMut(&mut String, Unit),
    ) -> Listing<'g> {
        let notation = Notation::new(scene, graph.body());
        let listing = notation.list(graph, annotate);
        match &notation.printer {
            Printer::Jimple(printer) => {
                listing.labels(graph.body().units().map(|it| printer.label(it)))
            }
            Printer::Textbook(_) => listing,
        }
    }

    /// As [`listing`](Self::listing), but by basic block, and with jumps to blocks: `goto B4`.
    pub fn block_listing<'g>(scene: &Scene, graph: &'g UnitGraph<'_>) -> Listing<'g> {
        let blocks = BlockGraph::without_escapes(graph);
        let notation = Notation::new(scene, graph.body()).with_targets(|it| blocks.block_of(it));
        notation.list(graph, |_, _| {}).by_block()
    }

    fn list<'g>(
        &self,
        graph: &'g UnitGraph<'_>,
        mut annotate: impl FnMut(&mut String, Unit),
    ) -> Listing<'g> {
        let listing = Listing::written(graph, |out, unit| {
            self.write_stmt(out, unit);
            annotate(out, unit);
        });
        let listing = listing.title(self.scene.display(self.body.signature()));
        match self.printer {
            Printer::Jimple(_) => listing,
            Printer::Textbook(_) => {
                listing.labels(self.body.units().map(|it| self.textbook_label(it)))
            }
        }
    }
}

/// A node in a sentence. `write` appends its text.
pub(crate) fn place(index: usize, write: impl FnOnce(&mut String), line: Option<u32>) -> String {
    let mut text = format!("unit {index} `");
    write(&mut text);
    text.push('`');
    line.inspect(|line| append(&mut text, format_args!(" (line {line})")));
    text
}

pub(crate) fn append(out: &mut String, item: impl Display) {
    write!(out, "{item}").expect("a string takes any text");
}
