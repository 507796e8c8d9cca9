//! A run of any command: load the inputs, go through the chosen methods, and report.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use flowthrough::ir::{ClassName, Scene};
use flowthrough::jvm::ClassPath;
use flowthrough::x86lite::{Function, Program};
use flowthrough::{Loaded, Loader};

use crate::arguments::Common;
use crate::assembly::Assembly;
use crate::commands::Command;
use crate::output::diagnose;
use crate::progress::Progress;
use crate::schedule;
use crate::selection::Selection;
use crate::tally::Tally;
use crate::work::{Functions, Methods, Named};

/// Returns whether everything succeeded. An error is one of writing the results.
pub(crate) fn run(command: &impl Command, common: &Common) -> io::Result<bool> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = common.threads.map_or_else(cores, usize::from);
    // The process is about to end, which frees the scene faster than dropping it would.
    let loaded = ManuallyDrop::new(loader(common).with_assembly().into_partial_scene());
    let Loaded { scene, programs, errors, .. } = &*loaded;
    errors.iter().for_each(|error| diagnose("error", error));
    if let Some(cause) = command.objection(&loaded) {
        diagnose("error", cause);
        return Ok(false);
    }

    let selection = Selection { classes: &common.classes, methods: &common.methods };
    let classes = chosen_classes(scene, &selection, threads);
    let files = &chosen_files(programs, &selection);
    let mut output = (!common.summary).then(|| command.output(&loaded)).transpose()?;
    let mut tally = Tally { failed: errors.len(), ..Tally::default() };
    let prints = output.as_ref().is_some_and(|it| it.prints());
    let mut progress = Progress::new(classes.len() + files.len(), prints);
    let deliver = &mut |(name, piece): Named<'_>| {
        let warnings = piece.warnings.iter().map(|warning| ("warning", warning));
        for (severity, message) in warnings.chain(piece.errors.iter().map(|error| ("error", error)))
        {
            progress.clear();
            diagnose(severity, message);
        }
        tally += piece.tally;
        progress.advance(usize::from(piece.ends_class));
        output.as_mut().map_or(Ok(()), |output| output.write(name, &piece))
    };
    let methods = Methods { command, scene, selection: &selection, classes: &classes };
    schedule::in_order(&methods, classes.len(), threads, deliver)?;
    if !files.is_empty() {
        schedule::in_order(&Functions { command, files }, files.len(), threads, deliver)?;
    }
    drop(progress);

    match output {
        Some(output) => output.finish()?,
        None => writeln!(io::stdout(), "{tally}")?,
    }
    report_missing_classes(scene);
    let found = if command.shows_declarations() { tally.classes } else { tally.methods };
    if found == 0 && tally.failed == 0 && !selection.is_everything() {
        let noun = if tally.classes > 0 { "method with a body" } else { "class or method" };
        selection.report_no_match(scene, noun);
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

/// The `.s` files that are chosen, each with its chosen functions.
fn chosen_files<'p>(
    programs: &'p [Program],
    selection: &Selection<'_>,
) -> Vec<(Assembly<'p>, Vec<Function>)> {
    let choose = |assembly: Assembly<'p>| {
        let (program, file) = (assembly.program, assembly.name());
        let is_chosen = |function: &Function| {
            program.labels_at(function.entry).any(|label| {
                selection.has_function(file, program.name(label), &program.qualified_name(label))
            })
        };
        let chosen: Vec<_> = assembly.functions.all().iter().copied().filter(is_chosen).collect();
        let has_any = selection.methods.is_empty() || !chosen.is_empty();
        (has_any && selection.has_file(file)).then_some((assembly, chosen))
    };
    programs.iter().map(Assembly::new).filter_map(choose).collect()
}

/// The classes, for a command that has no use for X86lite.
pub(crate) fn load(common: &Common) -> Loaded {
    loader(common).into_partial_scene()
}

fn loader(common: &Common) -> Loader {
    if let Some(threads) = common.threads {
        // It fails only if threads cannot be started, which rayon then reports if it needs them.
        _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
    let libraries = common.classpath.iter().flat_map(std::env::split_paths);
    let class_path = common.jdk.iter().fold(ClassPath::new().libraries(libraries), ClassPath::jdk);
    let loader = Loader::new().inputs(&common.inputs).class_path(class_path);
    common.output.iter().fold(loader, Loader::without_output)
}

pub(crate) fn report_missing_classes(scene: &Scene) {
    report_missing(scene, |_| true);
}

/// Warns of those missing classes that `matter`.
pub(crate) fn report_missing(scene: &Scene, matters: impl Fn(ClassName) -> bool) {
    const MOST_SHOWN: usize = 5;
    let mut missing = scene.phantom_classes();
    missing.retain(|&name| scene.try_class(name).is_ok() && matters(name));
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
