//! The commands, each of which says what to print for one method.

pub(crate) mod analyze;
pub(crate) mod callgraph;
pub(crate) mod cfg;
pub(crate) mod compile;
mod entry;
pub(crate) mod explain;
mod findings;
mod graphs;
pub(crate) mod ir;
pub(crate) mod lint;
pub(crate) mod rewrite;
pub(crate) mod run;
pub(crate) mod taint;

use std::borrow::Cow;
use std::error::Error;
use std::io;

use flowthrough::Loaded;
use flowthrough::ir::{Body, BodyError, Class, Method, Scene};
use flowthrough::ssa::{Placement, into_ssa};
use flowthrough::x86lite::FunctionGraph;

use crate::assembly::Assembly;
use crate::output::Output;
use crate::tally::Tally;

/// An error names its method.
pub(crate) type Done = Result<(), Box<dyn Error>>;

pub(crate) trait Command: Sync {
    fn output(&self, loaded: &Loaded) -> io::Result<Box<dyn Output>>;

    fn method(&self, scene: &Scene, class: &Class, method: &Method, piece: &mut Piece) -> Done;

    /// As [`method`](Self::method), for X86lite.
    fn function(
        &self,
        assembly: &Assembly<'_>,
        graph: &FunctionGraph<'_>,
        piece: &mut Piece,
    ) -> Done;

    /// Why it fits none of the inputs, which is then said once and not for each method.
    fn objection(&self, _: &Loaded) -> Option<String> {
        None
    }

    /// It comes before the functions of a file that has any that are chosen.
    fn start_assembly(&self, _: &Assembly<'_>, _is_alone: bool, _: &mut Piece) -> Done {
        Ok(())
    }

    /// Whether it has something to say of classes, and of methods without a body.
    fn shows_declarations(&self) -> bool {
        false
    }

    fn start_class(&self, _: &Scene, _: &Class, _is_alone: bool, _: &mut Piece) {}

    fn end_class(&self, _: &Scene, _: &Class, _: &mut Piece) {}
}

/// What a command made of some consecutive methods of a class, or functions of a `.s` file.
pub(crate) struct Piece {
    pub(crate) text: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) errors: Vec<String>,
    pub(crate) tally: Tally,
    pub(crate) ends_class: bool,
    /// For the file of the class, in the piece that ends it.
    pub(crate) extension: &'static str,
}

impl Piece {
    pub(crate) fn new() -> Self {
        let (text, warnings, errors, tally, extension) = Default::default();
        Self { text, warnings, errors, tally, ends_class: true, extension }
    }
}

/// A method's body, counted, and not kept.
fn body_of<'m>(
    scene: &Scene,
    method: &'m Method,
    tally: &mut Tally,
) -> Result<Cow<'m, Body>, BodyError> {
    method.transient_body(scene).inspect(|body| tally.units += body.unit_count())
}

fn in_ssa_if<'b>(
    is_wanted: bool,
    scene: &Scene,
    mut body: Cow<'b, Body>,
) -> Result<Cow<'b, Body>, BodyError> {
    if is_wanted && let Err(invalid) = into_ssa(scene, body.to_mut(), Placement::Pruned) {
        let causes: Vec<_> = invalid.violations.iter().map(ToString::to_string).collect();
        return Err(BodyError::new(scene, body.signature(), None, causes.join("; ")));
    }
    Ok(body)
}
