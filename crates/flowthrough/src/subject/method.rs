//! Bodies as subjects.

use super::Subject;
use crate::Notation;
use crate::cfg::UnitGraph;
use crate::ir::{Scene, Unit};
use crate::view::Listing;

/// The graph of a body, with the scene that has its names.
#[derive(Clone, Copy, Debug)]
pub struct MethodGraph<'a> {
    /// The scene.
    pub scene: &'a Scene,
    /// The graph.
    pub graph: &'a UnitGraph<'a>,
}

impl<'a> Subject for MethodGraph<'a> {
    type Node = Unit;
    type Graph = UnitGraph<'a>;

    fn graph(&self) -> &UnitGraph<'a> {
        self.graph
    }

    fn title(&self) -> String {
        self.scene.display(self.graph.body().signature()).to_string()
    }

    fn line(&self, unit: Unit) -> Option<u32> {
        self.graph.body().position(unit).line
    }

    fn printer(&self) -> impl Fn(&mut String, Unit) {
        let notation = Notation::new(self.scene, self.graph.body());
        move |out, unit| notation.write_stmt(out, unit)
    }

    fn annotated_listing(&self, annotate: impl FnMut(&mut String, Unit)) -> Listing<'_> {
        Notation::annotated_listing(self.scene, self.graph, annotate)
    }

    fn block_listing(&self) -> Listing<'_> {
        Notation::block_listing(self.scene, self.graph)
    }
}
