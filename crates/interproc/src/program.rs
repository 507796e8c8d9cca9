//! Where a program starts, and how much of its surroundings is analysed.

use std::fmt;
use std::sync::Arc;

use flowthrough_core::ir::{
    Class, ClassKind, ClassName, Method, MethodSignature, Modifiers, Scene, Symbol, Type,
};

/// A scene and its entry points, of which [`cha`](Self::cha), [`rta`](Self::rta) and
/// [`points_to`](Self::points_to) make call graphs.
///
/// By default the JVM's start-up and all libraries are analysed too.
#[doc(alias = "EntryPoints", alias = "setEntryPoints")]
#[derive(Clone)]
#[must_use]
pub struct Program<'s> {
    pub(crate) scene: &'s Scene,
    pub(crate) entries: Entries,
    pub(crate) callbacks: Vec<MethodSignature>,
    pub(crate) has_start_up: bool,
    /// Whether points-to analysis puts summaries in place of libraries and unknown code.
    pub(crate) summarizes: bool,
    exclusions: Vec<Arc<Exclusion<'s>>>,
}

type Exclusion<'s> = dyn Fn(&Method) -> bool + Send + Sync + 's;

#[derive(Clone, Debug)]
pub(crate) enum Entries {
    Mains(Vec<ClassName>),
    Methods(Vec<MethodSignature>),
    Library,
}

/// A program cannot be analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// The main class is missing.
    #[error("the class {0} does not exist")]
    NoSuchClass(String),
    /// The class of an entry point is damaged.
    #[error(transparent)]
    Load(#[from] flowthrough_core::ir::LoadError),
    /// The main class has nothing to launch.
    #[error("the class {0} has no method `void main(String[])` or `void main()`")]
    NoMain(String),
    /// An entry point does not exist.
    #[error("the entry point {0} does not exist")]
    NoSuchMethod(String),
    /// Points-to analysis has reached its [limit](crate::PointsToOptions::memory_limit).
    #[error(
        "points-to analysis needs more than {limit} MiB, with {contexts} pairs of a method and a \
         context so far; use less context, leave out libraries, or raise the limit"
    )]
    TooLarge {
        /// The limit, in MiB.
        limit: usize,
        /// How many pairs of a method and a context it had reached.
        contexts: usize,
    },
    /// Points-to analysis has reached its [limit](crate::PointsToOptions::work_limit) of work.
    #[error(
        "points-to analysis needs more than {limit} steps, with {contexts} pairs of a method and a \
         context so far; use less context or fewer entry points, or raise the limit, which grows \
         with that of memory"
    )]
    TooSlow {
        /// The limit, in steps.
        limit: u64,
        /// How many pairs of a method and a context it had reached.
        contexts: usize,
    },
}

impl<'s> Program<'s> {
    /// All [main classes](Self::main_classes), or if there are none, the [library](Self::library).
    pub fn new(scene: &'s Scene) -> Self {
        match Self::main_classes(scene) {
            classes if classes.is_empty() => Self::library(scene),
            classes => Self::from_mains(scene, classes),
        }
    }

    /// The program that `java CLASS` runs.
    pub fn from_main(scene: &'s Scene, class: &str) -> Self {
        Self::from_mains(scene, [scene.class_name(class)])
    }

    /// What `java CLASS` runs for any of these classes.
    pub fn from_mains(scene: &'s Scene, classes: impl IntoIterator<Item = ClassName>) -> Self {
        Self::with_entries(scene, Entries::Mains(classes.into_iter().collect()))
    }

    /// A program whose client calls these methods. Receivers and arguments are stand-ins: objects
    /// of the application's classes, built by their constructors, and unknown ones for the rest.
    pub fn from_methods(
        scene: &'s Scene,
        methods: impl IntoIterator<Item = MethodSignature>,
    ) -> Self {
        Self::with_entries(scene, Entries::Methods(methods.into_iter().collect()))
    }

    /// A library, whose client uses the public and protected members of the public application
    /// classes, with stand-ins as for [`from_methods`](Self::from_methods).
    pub fn library(scene: &'s Scene) -> Self {
        Self::with_entries(scene, Entries::Library)
    }

    fn with_entries(scene: &'s Scene, entries: Entries) -> Self {
        Self {
            scene,
            entries,
            callbacks: Vec::new(),
            has_start_up: true,
            summarizes: false,
            exclusions: Vec::new(),
        }
    }

    /// The application classes that declare a `main` method, sorted by name.
    pub fn main_classes(scene: &Scene) -> Vec<ClassName> {
        let declares_main = |class: &&Class| {
            main_method(scene, class.name).is_some_and(|main| main.signature.class == class.name)
        };
        let classes = scene.application_classes().filter(declares_main);
        let mut names: Vec<_> = classes.map(|class| class.name).collect();
        names.sort_unstable_by_key(|&name| &scene[name]);
        names
    }

    /// Adds methods that [unresolved](crate::CallGraph::unresolved) places are known to run, such
    /// as the constructors of plug-ins. They get whatever is passed to such places, and what they
    /// construct, return or throw comes back out of those.
    pub fn with_callbacks(mut self, methods: impl IntoIterator<Item = MethodSignature>) -> Self {
        self.callbacks.extend(methods);
        self
    }

    /// Leaves out the JVM's start-up and shutdown, which reach thousands of methods. The standard
    /// streams are then unknown objects, and calls on them are unresolved.
    pub fn without_start_up(self) -> Self {
        Self { has_start_up: false, ..self }
    }

    /// Leaves out the start-up, and the bodies of all methods but the application's. What a library
    /// would call back is then not reached.
    pub fn without_libraries(self) -> Self {
        let scene = self.scene;
        self.without_start_up()
            .excluding(move |it| scene.class(it.signature.class).kind != ClassKind::Application)
    }

    /// Leaves out the bodies of the chosen methods. They still have edges to them, are listed as
    /// unresolved, and return unknown objects.
    pub fn excluding(mut self, is_excluded: impl Fn(&Method) -> bool + Send + Sync + 's) -> Self {
        self.exclusions.push(Arc::new(is_excluded));
        self
    }

    /// The scene that it is of.
    pub fn scene(&self) -> &'s Scene {
        self.scene
    }

    pub(crate) fn starts_at_main(&self) -> bool {
        matches!(self.entries, Entries::Mains(_))
    }

    pub(crate) fn excludes(&self, method: &Method) -> bool {
        self.exclusions.iter().any(|is_excluded| is_excluded(method))
    }

    pub(crate) fn excludes_initializer(&self, class: ClassName) -> bool {
        let mut methods = self.scene.class(class).methods.iter();
        !self.exclusions.is_empty()
            && methods.any(|it| it.signature.name == Symbol::CLINIT && self.excludes(it))
    }

    /// The methods that the program is said to start at.
    pub(crate) fn entry_methods(&self) -> Result<Vec<&'s Method>, ProgramError> {
        let scene = self.scene;
        match &self.entries {
            Entries::Mains(classes) => classes.iter().map(|&it| self.main_of(it)).collect(),
            Entries::Methods(methods) => self.resolve(methods),
            Entries::Library => {
                let methods = exported_classes(scene).flat_map(|class| &class.methods);
                let is_concrete = |it: &&Method| !it.modifiers.contains(Modifiers::ABSTRACT);
                Ok(methods.filter(|it| is_exported(it.modifiers)).filter(is_concrete).collect())
            }
        }
    }

    fn main_of(&self, class: ClassName) -> Result<&'s Method, ProgramError> {
        let scene = self.scene;
        if scene.try_class(class).map_err(Clone::clone)?.is_phantom() {
            return Err(ProgramError::NoSuchClass(scene[class].to_owned()));
        }
        main_method(scene, class).ok_or_else(|| ProgramError::NoMain(scene[class].to_owned()))
    }

    pub(crate) fn resolve(
        &self,
        methods: &[MethodSignature],
    ) -> Result<Vec<&'s Method>, ProgramError> {
        let resolve = |&signature: &MethodSignature| {
            self.scene.try_class(signature.class).map_err(Clone::clone)?;
            let missing = || ProgramError::NoSuchMethod(self.scene.display(signature).to_string());
            self.scene.resolve_method(signature).candidate().ok_or_else(missing)
        };
        methods.iter().map(resolve).collect()
    }
}

impl fmt::Debug for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("entries", &self.entries).finish_non_exhaustive()
    }
}

/// What the launcher runs. Since Java 25 it need not be static or public, or take arguments.
fn main_method(scene: &Scene, class: ClassName) -> Option<&Method> {
    [Type::STRING.array().as_slice(), &[]].into_iter().find_map(|parameters| {
        let ty = scene.method_type(parameters, Type::VOID);
        let found = scene.resolve_method(MethodSignature { class, name: scene.symbol("main"), ty });
        found.candidate().filter(|it| it.has_body() && !it.modifiers.contains(Modifiers::PRIVATE))
    })
}

/// The public application classes and those from which they inherit members, each once.
pub(crate) fn exported_classes(scene: &Scene) -> impl Iterator<Item = &Class> {
    let public = scene.application_classes().filter(|it| it.modifiers.contains(Modifiers::PUBLIC));
    let inherited: foldhash::HashSet<_> = public.flat_map(|it| scene.supertypes(it.name)).collect();
    scene.application_classes().filter(move |class| inherited.contains(&class.name))
}

pub(crate) fn is_exported(modifiers: Modifiers) -> bool {
    modifiers.contains(Modifiers::PUBLIC) || modifiers.contains(Modifiers::PROTECTED)
}
