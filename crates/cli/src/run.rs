//! A run of any command: load the inputs, go through the chosen methods, and report.

use std::fmt::Display;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};

use flowthrough::ir::{Class, ClassName, LoadError, Scene};
use flowthrough::jvm::ClassPath;
use flowthrough::{Loaded, Loader};

use crate::arguments::Common;
use crate::commands::{Command, Done, Piece};
use crate::output::diagnose;
use crate::progress::Progress;
use crate::schedule::{self, Work};
use crate::selection::Selection;
use crate::tally::Tally;

/// Returns whether everything succeeded. An error is one of writing the results.
pub(crate) fn run(command: &impl Command, common: &Common) -> io::Result<bool> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = common.threads.map_or_else(cores, usize::from);
    // The process is about to end, which frees the scene faster than dropping it would.
    let loaded = ManuallyDrop::new(load(common));
    let Loaded { scene, errors, .. } = &*loaded;
    errors.iter().for_each(|error| diagnose("error", error));

    let selection = Selection { classes: &common.classes, methods: &common.methods };
    let classes = chosen_classes(scene, &selection, threads);
    let mut output = (!common.summary).then(|| command.output(&loaded)).transpose()?;
    let mut tally = Tally { failed: errors.len(), ..Tally::default() };
    let mut progress = Progress::new(classes.len(), output.as_ref().is_some_and(|it| it.prints()));
    let work = Methods { command, scene, selection: &selection, classes: &classes };
    schedule::in_order(&work, classes.len(), threads, &mut |piece: Piece| {
        for error in &piece.errors {
            progress.clear();
            diagnose("error", error);
        }
        tally += piece.tally;
        progress.advance(usize::from(piece.ends_class));
        output.as_mut().map_or(Ok(()), |output| output.write(&scene[piece.class], &piece))
    })?;
    drop(progress);

    match output {
        Some(output) => output.finish()?,
        None => writeln!(io::stdout(), "{tally}")?,
    }
    report_missing_classes(scene);
    let found = if command.shows_declarations() { tally.classes } else { tally.methods };
    if found == 0 && tally.failed == 0 && !selection.is_everything() {
        let noun = if tally.classes > 0 { "method with a body" } else { "class or method" };
        diagnose("error", format_args!("no {noun} matches {selection}"));
        return Ok(false);
    }
    Ok(tally.failed == 0)
}

fn chosen_classes(scene: &Scene, selection: &Selection<'_>, threads: usize) -> Vec<ClassName> {
    if selection.names_one_class() {
        return scene.find_application_classes(|name| selection.has_class(name));
    }
    // Listing the classes reads them, which threads share.
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let list = || _ = scene.application_class_names();
            _ = std::thread::Builder::new().spawn_scoped(scope, list);
        }
        scene.application_class_names().filter(|&name| selection.has_class(&scene[name])).collect()
    })
}

pub(crate) fn load(common: &Common) -> Loaded {
    if let Some(threads) = common.threads {
        // It fails only if threads cannot be started, which rayon then reports if it needs them.
        _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
    let libraries = common.classpath.iter().flat_map(std::env::split_paths);
    let class_path = common.jdk.iter().fold(ClassPath::new().libraries(libraries), ClassPath::jdk);
    Loader::new().inputs(&common.inputs).class_path(class_path).into_partial_scene()
}

pub(crate) fn report_missing_classes(scene: &Scene) {
    const MOST_SHOWN: usize = 5;
    let mut missing = scene.phantom_classes();
    missing.retain(|&name| scene.try_class(name).is_ok());
    let mut names: Vec<_> = missing.iter().take(MOST_SHOWN).map(|&name| &scene[name]).collect();
    names.extend((missing.len() > MOST_SHOWN).then_some("..."));
    let count = match missing.len() {
        0 => return,
        1 => "1 class is".to_owned(),
        count => format!("{count} classes are"),
    };
    let option = if missing.contains(&ClassName::OBJECT) { "--jdk" } else { "--classpath" };
    let names = names.join(", ");
    diagnose(
        "warning",
        format_args!("{count} missing, which costs precision ({names}); see {option}"),
    );
}

/// The command on each chosen method.
struct Methods<'a, C> {
    command: &'a C,
    scene: &'a Scene,
    selection: &'a Selection<'a>,
    classes: &'a [ClassName],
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

impl<C: Command> Work for Methods<'_, C> {
    type Result = Piece;

    fn open(&self, item: usize) -> usize {
        let count = || self.chosen_class(item).ok().flatten().map_or(0, |it| it.methods.len());
        panic::catch_unwind(AssertUnwindSafe(count)).unwrap_or(0).div_ceil(self.run_length()).max(1)
    }

    fn perform(&self, item: usize, part: usize) -> (Piece, usize) {
        let name = self.classes[item];
        let mut piece = Piece::new(name);
        survive(&mut piece, &self.scene[name], |piece| {
            // A class has later parts only if it is chosen.
            let class =
                if part == 0 { self.chosen_class(item)? } else { Some(self.scene.class(name)) };
            class.inspect(|class| self.write_part(class, part, piece));
            Ok(())
        });
        let size = size_of::<Piece>() + piece.text.len();
        (piece, size)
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
