//! A command's work, cut into pieces: by class and method, or by `.s` file and function.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use flowthrough::graph::DirectedGraph;
use flowthrough::ir::{Class, ClassName, LoadError, Scene};
use flowthrough::x86lite::{Function, FunctionGraph};

use crate::assembly::Assembly;
use crate::commands::{Command, Done, Piece};
use crate::schedule::Work;
use crate::selection::Selection;

/// A piece, with the name of its class or file.
pub(crate) type Named<'a> = (&'a str, Piece);

fn sized(name: &str, piece: Piece) -> (Named<'_>, usize) {
    let size = size_of::<Piece>() + piece.text.len();
    ((name, piece), size)
}

/// The command on each chosen method.
pub(crate) struct Methods<'a, C> {
    pub(crate) command: &'a C,
    pub(crate) scene: &'a Scene,
    pub(crate) selection: &'a Selection<'a>,
    pub(crate) classes: &'a [ClassName],
}

impl<C: Command> Methods<'_, C> {
    /// How many methods make a part. With few classes, every thread needs some of each.
    fn run_length(&self) -> usize {
        if self.classes.len() < 64 { 1 } else { 32 }
    }

    /// The class, unless it has none of the chosen methods. Only then are its supertypes loaded.
    fn chosen_class(&self, item: usize) -> Result<Option<&Class>, LoadError> {
        let Self { scene, selection, .. } = *self;
        let class = scene.class(self.classes[item]);
        let is_chosen = selection.methods.is_empty()
            || class.is_phantom()
            || class.methods.iter().any(|method| selection.has_method(scene, method.signature));
        is_chosen.then(|| scene.try_class(self.classes[item])).transpose().map_err(Clone::clone)
    }

    fn write_part(&self, class: &Class, part: usize, piece: &mut Piece) {
        let Self { command, scene, selection, .. } = *self;
        let run = class.methods.chunks(self.run_length()).nth(part).unwrap_or_default();
        piece.ends_class = (part + 1) * self.run_length() >= class.methods.len();
        if part == 0 {
            piece.tally.classes += 1;
            command.start_class(scene, class, self.classes.len() == 1, piece);
        }
        for method in run.iter().filter(|method| selection.has_method(scene, method.signature)) {
            piece.tally.methods += usize::from(method.has_body());
            if method.has_body() || command.shows_declarations() {
                let name = scene.display(method.signature);
                survive(piece, name, |piece| command.method(scene, class, method, piece));
            }
        }
        if piece.ends_class {
            command.end_class(scene, class, piece);
        }
    }
}

impl<'a, C: Command> Work for Methods<'a, C> {
    type Result = Named<'a>;

    fn open(&self, item: usize) -> usize {
        let count = || self.chosen_class(item).ok().flatten().map_or(0, |it| it.methods.len());
        panic::catch_unwind(AssertUnwindSafe(count)).unwrap_or(0).div_ceil(self.run_length()).max(1)
    }

    fn perform(&self, item: usize, part: usize) -> (Named<'a>, usize) {
        let name = self.classes[item];
        let mut piece = Piece::new();
        survive(&mut piece, &self.scene[name], |piece| {
            // A class has later parts only if it is chosen.
            let class =
                if part == 0 { self.chosen_class(item)? } else { Some(self.scene.class(name)) };
            class.inspect(|class| self.write_part(class, part, piece));
            Ok(())
        });
        sized(&self.scene[name], piece)
    }
}

/// The command on each chosen function of X86lite.
pub(crate) struct Functions<'a, C> {
    pub(crate) command: &'a C,
    /// Each with those of its functions that are chosen.
    pub(crate) files: &'a [(Assembly<'a>, Vec<Function>)],
}

impl<'a, C: Command> Work for Functions<'a, C> {
    type Result = Named<'a>;

    fn open(&self, item: usize) -> usize {
        self.files[item].1.len().max(1)
    }

    fn perform(&self, item: usize, part: usize) -> (Named<'a>, usize) {
        let ((assembly, functions), command) = (&self.files[item], self.command);
        let mut piece =
            Piece { ends_class: part + 1 >= functions.len(), extension: "s", ..Piece::new() };
        if part == 0 {
            piece.tally.classes += 1;
            let is_alone = self.files.len() == 1;
            survive(&mut piece, assembly.name(), |it| {
                command.start_assembly(assembly, is_alone, it)
            });
        }
        if let Some(&function) = functions.get(part) {
            survive(&mut piece, assembly.program.qualified_name(function.label), |piece| {
                let graph = FunctionGraph::new(&assembly.functions, function);
                piece.tally.methods += 1;
                piece.tally.units += graph.node_count();
                command.function(assembly, &graph, piece)
            });
        }
        sized(assembly.name(), piece)
    }
}

/// Records a failure, even a panic, so that the rest of the input is still done.
fn survive(piece: &mut Piece, subject: impl Display, work: impl FnOnce(&mut Piece) -> Done) {
    let start = piece.text.len();
    let error = match panic::catch_unwind(AssertUnwindSafe(|| work(piece))) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => error.to_string(),
        Err(_) => {
            piece.text.truncate(start);
            format!("{subject}: Flowthrough has a fault here")
        }
    };
    piece.tally.failed += 1;
    piece.errors.push(error);
}
