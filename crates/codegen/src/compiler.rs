//! The compiler's options, and the order of its steps.

use flowthrough_core::ir::{Body, Class, Dialect, Method, Scene};
use flowthrough_transform::Pipeline;
use flowthrough_x86lite::{Builder, Program};

use crate::emit;
use crate::error::{CompileError, Fault, Result};
use crate::inputs::Inputs;
use crate::kinds::{self, Kinds};
use crate::routines::Routines;
use crate::symbols::Symbols;

/// Compiles the functions of a `.3ac` file for System V on x86-64.
#[derive(Clone, Debug)]
#[must_use]
pub struct Compiler {
    passes: Pipeline,
    inputs: Vec<(String, i64)>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler that runs [`Pipeline::optimize`].
    pub fn new() -> Self {
        Self { passes: Pipeline::optimize(), inputs: Vec::new() }
    }

    /// Runs these passes instead. With none, every index is checked, even where it cannot be bad.
    pub fn passes(self, passes: Pipeline) -> Self {
        Self { passes, ..self }
    }

    /// Gives a value to an *input*: a variable that may be read before it is assigned. An input
    /// without one is an error.
    pub fn input(mut self, name: impl Into<String>, value: i64) -> Self {
        self.inputs.push((name.into(), value));
        self
    }

    /// Compiles each method of a class in the textbook dialect to a function of the same name. A
    /// function that is called and not defined is left to the linker.
    pub fn compile(
        &self,
        scene: &Scene,
        class: &Class,
    ) -> std::result::Result<Program, CompileError> {
        let file = class.source_file.as_deref().unwrap_or(&scene[class.name]);
        self.program(scene, class).map_err(|fault| fault.in_file(file))
    }

    fn program(&self, scene: &Scene, class: &Class) -> Result<Program> {
        let mut code = Builder::new();
        let (symbols, mut routines) = (Symbols::new(scene, class, &mut code), Routines::default());
        let mut inputs = Inputs::new(&self.inputs);
        let methods = class.methods.iter().filter(|method| method.has_body());
        let bodies = methods.map(|method| self.prepare(scene, method, &mut inputs));
        let bodies = bodies.collect::<Result<Vec<_>>>()?;
        inputs.check_all_are_used()?;
        for (body, kinds) in bodies.iter().zip(Kinds::of_program(&bodies)) {
            symbols.start_function(body.signature().name, &mut code);
            let module =
                emit::Module { scene, symbols: &symbols, routines: &mut routines, code: &mut code };
            emit::function(module, body, kinds, !self.passes.is_empty())?;
        }
        routines.emit(&mut code);
        code.finish().map_err(Fault::new)
    }

    /// The checks come before the passes, so that the same programs compile with any of them.
    fn prepare(&self, scene: &Scene, method: &Method, inputs: &mut Inputs<'_>) -> Result<Body> {
        let mut body = method.transient_body(scene).map_err(Fault::new)?.into_owned();
        if body.dialect() != Dialect::Textbook {
            return Err(Fault::new("only three-address code (.3ac) can be compiled, not JVM code"));
        }
        leave_ssa(scene, &mut body)?;
        inputs.bind(&mut body)?;
        kinds::check(&body)?;
        self.passes.run(scene, &mut body).map_err(Fault::new)?;
        leave_ssa(scene, &mut body)?;
        Ok(body)
    }
}

fn leave_ssa(scene: &Scene, body: &mut Body) -> Result {
    if body.units().any(|unit| body.is_phi(unit)) {
        flowthrough_ssa::out_of_ssa(scene, body).map_err(Fault::new)?;
    }
    Ok(())
}
