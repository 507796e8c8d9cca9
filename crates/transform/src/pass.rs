//! What a pass is, and how one fails.

use std::error::Error;
use std::fmt;

use flowthrough_core::ir::{Body, Scene};

/// A rewrite of one body at a time. [`pass_fn`] makes one of a closure.
#[doc(alias = "BodyTransformer", alias = "Transform")]
pub trait Pass: Send + Sync {
    /// What errors call the pass.
    fn name(&self) -> &str;

    /// Rewrites a valid body into a valid one, and tells whether it changed anything.
    ///
    /// # Errors
    /// `?` makes a [`PassError`] of any error. The body may then be partly rewritten.
    #[doc(alias = "internalTransform")]
    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError>;
}

/// The pass that calls a closure.
///
/// ```
/// use flowthrough_core::ir::{Scene, Stmt};
/// use flowthrough_transform::{Pass, pass_fn};
///
/// let remove_nops = pass_fn("remove-nops", |_, body| {
///     let nops: Vec<_> = body.units().filter(|&unit| body.stmt(unit) == Stmt::Nop).collect();
///     nops.iter().try_for_each(|&nop| body.remove(nop))?;
///     Ok(!nops.is_empty())
/// });
/// let scene = Scene::new();
/// let mut body = flowthrough_jimple::parse_body(&scene, "void f() { nop; return; }")?;
/// assert!(remove_nops.run(&scene, &mut body)?);
/// assert_eq!(body.unit_count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pass_fn(
    name: impl Into<String>,
    run: impl Fn(&Scene, &mut Body) -> Result<bool, PassError> + Send + Sync,
) -> impl Pass {
    Closure { name: name.into(), run }
}

struct Closure<F> {
    name: String,
    run: F,
}

impl<F: Fn(&Scene, &mut Body) -> Result<bool, PassError> + Send + Sync> Pass for Closure<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        (self.run)(scene, body)
    }
}

type Cause = Box<dyn Error + Send + Sync>;

/// A pass failed, or left an invalid body.
///
/// Any error converts into this one, so it cannot implement [`Error`] itself. It converts into a
/// `Box<dyn Error>`.
#[derive(Debug)]
pub struct PassError(Box<Failure>);

#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", pass.as_ref().map(|pass| format!("pass `{pass}`: ")).unwrap_or_default())]
struct Failure {
    pass: Option<String>,
    cause: Cause,
}

impl PassError {
    /// An error that says this.
    pub fn message(message: impl fmt::Display) -> Self {
        Self(Box::new(Failure { pass: None, cause: message.to_string().into() }))
    }

    /// The name of the pass at fault, which a [`Pipeline`](crate::Pipeline) fills in.
    pub fn pass(&self) -> Option<&str> {
        self.0.pass.as_deref()
    }

    /// What went wrong.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.0.cause
    }

    /// Blames a pass, unless one within it is blamed already.
    pub(crate) fn within(mut self, pass: &str) -> Self {
        self.0.pass.get_or_insert_with(|| pass.to_owned());
        self
    }
}

impl fmt::Display for PassError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for PassError {
    fn from(cause: E) -> Self {
        Self(Box::new(Failure { pass: None, cause: Box::new(cause) }))
    }
}

impl From<PassError> for Cause {
    fn from(error: PassError) -> Self {
        error.0
    }
}

impl From<PassError> for Box<dyn Error> {
    fn from(error: PassError) -> Self {
        error.0
    }
}
