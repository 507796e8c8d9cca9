//! The labels of functions.

use flowthrough_core::ir::{Class, Scene, Symbol};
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
        let names = class.methods.iter().filter(|it| it.has_body()).map(|it| it.signature.name);
        let find = |text| names.clone().find(|&name| &scene[name] == text);
        let entry = find("main").filter(|_| find(ENTRY).is_none());
        let label = |(number, name): (usize, Symbol)| {
            let text = &scene[name];
            let is_global = is_c_name(text) && !text.starts_with('_') && !RESERVED.contains(&text);
            // No function of the source has a dot in its name.
            let plain: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
            let private = format!("fn.{plain}.{number}");
            (name, (code.label(if is_global { text } else { &private }), is_global))
        };
        Self { functions: names.enumerate().map(label).collect(), entry }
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

pub(crate) fn is_c_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}
