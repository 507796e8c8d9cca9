//! From classes with Jimple bodies to class files.
//!
//! 1. [`members`] finds what each field and method was in the class's file, if it has one.
//! 2. [`crate::lower`] turns each body into stack code.
//! 3. [`class`] lays out the file around a [`pool`] that starts as the input's. For each method,
//!    [`code`] has [`assemble`] make the bytecode and [`frames`] the stack map. If that shows that
//!    the class needs a later [`version`], this step is done again.

mod annotations;
mod assemble;
mod attributes;
mod class;
mod code;
mod frames;
mod members;
mod nests;
mod notice;
mod output;
mod pool;
mod type_annotations;
mod variables;
mod version;

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::sync::OnceLock;

use flowthrough_core::ir::{Body, BodyError, Class, ClassName, Method, Scene};
use foldhash::HashMap;
use thread_local::ThreadLocal;

use self::class::Layout;
use self::code::CodeWriter;
use self::members::{Members, is_unimplemented};
use self::nests::Nest;
use self::notice::Obstacle;
pub use self::notice::{Notice, NoticeKind, WriteError};
use self::pool::{PoolTables, PoolWriter};
use crate::classfile::{ClassFile, Outline};
use crate::lower::{self, Lowered};

/// Writes classes as class files, each method from its Jimple.
///
/// A class may be one that was loaded from a class file, a changed clone of one, or one from
/// Jimple text or made in code. What the [`Class`] says is written, and what it has no place for is
/// carried over from its file. The bytes depend only on the class and the scene's classes. One
/// writer can be shared by any number of threads.
///
/// ```
/// use flowthrough_core::ir::Scene;
/// use flowthrough_jvm::ClassWriter;
///
/// let scene = Scene::new();
/// let text = "class Answer { static int get() { return 42; } }";
/// let class = &flowthrough_jimple::parse(&scene, text)?[0];
/// let written = ClassWriter::new(&scene).write(class)?;
/// assert!(written.bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "BafASMBackend", alias = "JasminClass")]
pub struct ClassWriter<'a> {
    scene: &'a Scene,
    version: Option<u16>,
    nests: OnceLock<HashMap<ClassName, Nest>>,
    /// Most methods are tiny, and allocating the tables would cost more than writing one.
    workspaces: ThreadLocal<Cell<Option<Box<Workspace>>>>,
}

/// A class file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenClass {
    /// Its content.
    pub bytes: Vec<u8>,
    /// Where it is not as it was asked for, in the order of the methods.
    pub notices: Vec<Notice>,
}

#[derive(Default)]
struct Workspace {
    lowering: lower::Workspace,
    pool: PoolTables,
    code: CodeWriter,
    out: Vec<u8>,
}

type Edit<'a> = &'a mut dyn FnMut(&Method, &mut Body) -> Result<(), BodyError>;

impl<'a> ClassWriter<'a> {
    /// A writer of the classes whose names and types `scene` has interned.
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, version: None, nests: OnceLock::new(), workspaces: ThreadLocal::new() }
    }

    /// Gives this major version, such as 61 for Java 17, to each class whose [`Class::version`] is
    /// not set, as it is for one from a file. It is an error if the class needs a later version.
    /// The default is the lowest from 50 (Java 6) on that allows the class.
    #[must_use]
    pub fn with_version(self, major: u16) -> Self {
        Self { version: Some(major), ..self }
    }

    /// The class file of `class`.
    ///
    /// A method whose body cannot be written keeps the code that it has in the class's file, with
    /// a [`Notice`]. If it has none there, that is an error.
    pub fn write(&self, class: &Class) -> Result<WrittenClass, WriteError> {
        self.write_class(class, None)
    }

    /// As [`write`](Self::write), but `edit` first gets a copy of each body to change. It is
    /// called once for each method with code, in order. An error from it counts as a body that
    /// cannot be written. No body is kept, so this streams through a large program.
    pub fn write_with(
        &self,
        class: &Class,
        mut edit: impl FnMut(&Method, &mut Body) -> Result<(), BodyError>,
    ) -> Result<WrittenClass, WriteError> {
        self.write_class(class, Some(&mut edit))
    }

    fn write_class(
        &self,
        class: &Class,
        mut edit: Option<Edit>,
    ) -> Result<WrittenClass, WriteError> {
        let scene = self.scene;
        let in_class = |obstacle: Obstacle| obstacle.into_error(&scene[class.name]);
        if class.is_phantom() {
            return Err(in_class(Obstacle::invalid("the class is missing or cannot be read")));
        }
        let file = Outline::of(scene, class).map_err(|it| in_class(it.into()))?;
        let members = &Members::find(scene, class, file.as_ref())?;
        let spare = self.workspaces.get_or_default();
        let mut workspace = spare.take().unwrap_or_default();
        let has_frames =
            self.chosen_version(class, file.as_ref()).is_none_or(|it| it >= version::FRAMES);
        let mut bodies = Vec::with_capacity(class.methods.len());
        for method in &class.methods {
            let has_code =
                has_code(method).map_err(|it| it.into_error(scene.display(method.signature)))?;
            bodies.push(
                has_code
                    .then(|| self.lower(method, &mut edit, has_frames, &mut workspace.lowering)),
            );
        }
        let nest = &self.nest(class);
        let input =
            class::Input { scene, class, file: file.as_ref(), members, nest, bodies: &bodies };
        let written = self.lay_out(&input, &mut workspace);
        spare.set(Some(workspace));
        written
    }

    fn lower(
        &self,
        method: &Method,
        edit: &mut Option<Edit>,
        has_frames: bool,
        workspace: &mut lower::Workspace,
    ) -> notice::Result<Lowered> {
        let mut body = method.transient_body(self.scene)?;
        if let Some(edit) = edit {
            edit(method, Cow::to_mut(&mut body))?;
        }
        if !is_lifted(method) {
            body.validate(self.scene)?;
        }
        Ok(lower::lower(self.scene, method, &body, has_frames, workspace)?)
    }

    fn nest(&self, class: &Class) -> Nest {
        if !nests::is_open(class) {
            return Nest { host: class.nest_host, members: class.nest_members.clone() };
        }
        let inferred = self.nests.get_or_init(|| nests::infer(self.scene));
        inferred.get(&class.name).cloned().unwrap_or_default()
    }

    fn chosen_version(&self, class: &Class, file: Option<&Outline>) -> Option<u16> {
        class.version.or(self.version.max(file.map(|it| it.major_version)))
    }

    /// Writes the class in the lowest version that it may have.
    fn lay_out(
        &self,
        input: &class::Input,
        workspace: &mut Workspace,
    ) -> Result<WrittenClass, WriteError> {
        let Workspace { pool, code, out, .. } = workspace;
        let name = &self.scene[input.class.name];
        let original = input.file.map(|it| it.major_version);
        let chosen = self.chosen_version(input.class, input.file);
        let mut version = chosen.unwrap_or(version::FRAMES);
        version::check(version, original).map_err(|it| it.into_error(name))?;
        let mut notices = Vec::new();
        loop {
            let pool = PoolWriter::new(self.scene, input.class, input.file, pool)
                .map_err(|it| it.into_error(name))?;
            let mut layout = Layout { input, version, pool, code, notices };
            let bytes = layout.write(out)?;
            let Some(feature) = layout.pool.newest_feature().filter(|it| it.version() > version)
            else {
                return Ok(WrittenClass { bytes, notices: layout.notices });
            };
            if original.is_none() && chosen.is_some() {
                return Err(Obstacle::invalid(format!("{feature}, not {version}")).into_error(name));
            }
            let raised = |old| {
                Obstacle::new(
                    NoticeKind::VersionRaised,
                    format!("{feature}, so it is raised from {old}"),
                )
            };
            notices = chosen.map(|old| raised(old).into_notice(name)).into_iter().collect();
            version = feature.version();
        }
    }
}

impl fmt::Debug for ClassWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassWriter").field("version", &self.version).finish_non_exhaustive()
    }
}

/// Whether a method's body comes from a class file.
fn is_lifted(method: &Method) -> bool {
    method.body_source().is_some_and(|(source, _)| (source as &dyn Any).is::<ClassFile>())
}

/// A loaded method loses its code by being made abstract or native.
fn has_code(method: &Method) -> notice::Result<bool> {
    match (method.has_body(), is_unimplemented(method)) {
        (false, false) => Err(Obstacle::invalid("it has no body, and is not abstract or native")),
        (true, true) if !is_lifted(method) => {
            Err(Obstacle::invalid("it has a body, but is abstract or native"))
        }
        (_, is_unimplemented) => Ok(!is_unimplemented),
    }
}
