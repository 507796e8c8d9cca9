//! The labels of functions.

use flowthrough_core::ir::{Class, Method, Scene, Symbol};
use flowthrough_x86lite::{Builder, Label};
use foldhash::HashMap;

/// The function that a run starts with.
const ENTRY: &str = "program";

/// What the C library, our routines and a usual `main` need to find under its own name. A global
/// function of ours would take its place.
const RESERVED: [&str; 24] = [
    "main",
    "exit",
    "abort",
    "printf",
    "fprintf",
    "dprintf",
    "puts",
    "putchar",
    "write",
    "atol",
    "atoll",
    "strtol",
    "strtoll",
    "malloc",
    "calloc",
    "realloc",
    "free",
    "memalign",
    "stdin",
    "stdout",
    "stderr",
    "environ",
    "errno",
    "data_start",
];

/// The label of each function that the program defines, and whether it is global.
pub(crate) struct Symbols {
    functions: HashMap<Symbol, (Label, bool)>,
    /// A `main` that stands in for a missing `program`.
    entry: Option<Symbol>,
}

impl Symbols {
    pub(crate) fn new(scene: &Scene, class: &Class, code: &mut Builder) -> Self {
        let label = |(number, method): (usize, &Method)| {
            let name = method.signature.name;
            let private = private_label(&scene[name], number);
            (name, (code.label(private.as_deref().unwrap_or(&scene[name])), private.is_none()))
        };
        let entry = find(scene, class, ENTRY).map(|(_, method)| method.signature.name);
        let entry = entry.filter(|&name| &scene[name] != ENTRY);
        Self { functions: functions(class).enumerate().map(label).collect(), entry }
    }

    pub(crate) fn start_function(&self, name: Symbol, code: &mut Builder) {
        if self.entry == Some(name) {
            code.function(ENTRY);
        }
        match self.functions[&name] {
            (label, true) => code.function(label),
            (label, false) => code.text(label),
        };
    }

    /// `None` for a function that is left to the linker.
    pub(crate) fn defined(&self, name: Symbol) -> Option<Label> {
        self.functions.get(&name).map(|&(label, _)| label)
    }
}

/// How to call a function of the source in the compiled program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its label, which differs from its name if it is not global.
    pub label: String,
    /// How many arguments it takes.
    pub parameter_count: usize,
}

impl Entry {
    /// That of the function with this name. `main` is found as `program` too, if there is no other.
    pub fn find(scene: &Scene, class: &Class, name: &str) -> Option<Self> {
        let (number, method) = find(scene, class, name)?;
        let name = &scene[method.signature.name];
        let label = private_label(name, number).unwrap_or_else(|| name.to_owned());
        Some(Self { label, parameter_count: scene[method.signature.ty].parameters.len() })
    }
}

fn functions(class: &Class) -> impl Iterator<Item = &Method> {
    class.methods.iter().filter(|method| method.has_body())
}

/// The function that serves under a name, with its number.
fn find<'c>(scene: &Scene, class: &'c Class, name: &str) -> Option<(usize, &'c Method)> {
    let named = |name| functions(class).enumerate().find(|it| &scene[it.1.signature.name] == name);
    named(name).or_else(|| named("main").filter(|_| name == ENTRY))
}

/// `None` for a function that is global under its own name. No function of the source has a dot.
fn private_label(name: &str, number: usize) -> Option<String> {
    let is_global = is_c_name(name) && !name.starts_with('_') && !RESERVED.contains(&name);
    let plain = || name.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
    (!is_global).then(|| format!("fn.{}.{number}", plain()))
}

pub(crate) fn is_c_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}
