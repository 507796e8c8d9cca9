//! A `.s` file as the commands see it.

use std::path::Path;
use std::sync::OnceLock;

use flowthrough::flow::SolveError;
use flowthrough::x86lite::lint::{self, Finding};
use flowthrough::x86lite::{Function, Functions, InstructionId, Program};

pub(crate) struct Assembly<'p> {
    pub(crate) program: &'p Program,
    pub(crate) functions: Functions<'p>,
    /// They are of the whole program, so the first function to ask finds them for all.
    findings: OnceLock<Result<Vec<Finding>, SolveError>>,
}

impl<'p> Assembly<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        Self { program, functions: Functions::new(program), findings: OnceLock::new() }
    }

    /// The name of the file without its extension, which stands where that of a class would.
    pub(crate) fn name(&self) -> &'p str {
        let stem = self.program.file().and_then(|file| Path::new(file).file_stem()?.to_str());
        stem.unwrap_or_default()
    }

    pub(crate) fn findings(&self, function: Function) -> Result<&[Finding], SolveError> {
        let all = self.findings.get_or_init(|| lint::check(&self.functions));
        let all = all.as_deref().map_err(Clone::clone)?;
        let rest = &all[all.partition_point(|it| it.function.entry < function.entry)..];
        Ok(&rest[..rest.partition_point(|it| it.function == function)])
    }
}

pub(crate) fn warning(program: &Program, instruction: InstructionId, message: &str) -> String {
    format!("{}: {message}", program.place(instruction))
}

/// A warning for each instruction that gcc would not link.
pub(crate) fn link_warnings(program: &Program) -> impl Iterator<Item = String> {
    program.absolute_addresses().map(|(id, message)| {
        warning(program, id, &message) + ", or see `flowthrough ir --position-independent`"
    })
}
