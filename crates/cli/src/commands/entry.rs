//! Where a whole program starts.

use clap::Args;
use flowthrough::interproc::Program;
use flowthrough::ir::{ClassName, MethodSignature, Scene};

use crate::output::diagnose;
use crate::selection::{ClassPattern, MethodPattern, Selection};

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Entry points [default: every main, or else the public API]")]
pub(crate) struct Entry {
    /// Start as `java CLASS` does; may be repeated
    #[arg(long = "main", value_name = "CLASS")]
    mains: Vec<String>,

    /// Start at these methods of the inputs, named as for --method; may be repeated
    #[arg(long = "entry", value_name = "GLOB")]
    entries: Vec<MethodPattern>,

    /// Start at the public and protected members of the public classes
    #[arg(long)]
    public_api: bool,
}

impl Entry {
    pub(crate) fn program<'s>(&self, scene: &'s Scene) -> Result<Program<'s>, String> {
        if !self.mains.is_empty() {
            let classes = self.mains.iter().map(|name| main_class(scene, name));
            return Ok(Program::from_mains(scene, classes.collect::<Result<Vec<_>, _>>()?));
        }
        if !self.entries.is_empty() {
            let methods = self.entries.iter().map(|pattern| entry_methods(scene, pattern));
            let methods = methods.collect::<Result<Vec<_>, _>>()?;
            return Ok(Program::from_methods(scene, methods.concat()));
        }
        if self.public_api {
            return Ok(Program::library(scene));
        }
        let start = match Program::main_classes(scene)[..] {
            [] => "the public API, as no class has a main method".to_owned(),
            [only] => format!("the main method of {}", &scene[only]),
            ref all => format!("the main methods of {} classes", all.len()),
        };
        diagnose("notice", format_args!("starting at {start}; see --main, --entry, --public-api"));
        Ok(Program::new(scene))
    }
}

/// A class by its full name, or else the one input that has this simple name.
fn main_class(scene: &Scene, written: &str) -> Result<ClassName, String> {
    let name = scene.class_name(&written.replace('/', "."));
    if !scene.try_class(name).is_ok_and(|class| class.is_phantom()) {
        return Ok(name);
    }
    let selection = Selection { classes: &[ClassPattern::from(written)], methods: &[] };
    match scene.find_application_classes(|name| selection.has_class(name))[..] {
        [] => Err(format!("the class {written} does not exist")),
        [only] => Ok(only),
        [one, other, ..] => {
            Err(format!("--main {written} may be {} or {}", &scene[one], &scene[other]))
        }
    }
}

fn entry_methods(scene: &Scene, pattern: &MethodPattern) -> Result<Vec<MethodSignature>, String> {
    let selection = Selection { classes: &[], methods: std::slice::from_ref(pattern) };
    let classes = scene.find_application_classes(|name| selection.has_class(name));
    let methods = classes.iter().flat_map(|&class| &scene.class(class).methods);
    let signatures = methods.filter(|it| it.has_body()).map(|it| it.signature);
    let chosen: Vec<_> = signatures.filter(|&it| selection.has_method(scene, it)).collect();
    if chosen.is_empty() {
        return Err(format!("no method with a body matches --entry '{pattern}'"));
    }
    Ok(chosen)
}
