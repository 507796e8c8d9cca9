//! A jar or folder with all the files of a scene's inputs, whose classes can be replaced.

mod archive;
mod folder;
mod gather;
mod merge;
mod signature;
mod target;
mod tree;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flowthrough_core::ir::{Class, LoadError, Scene};

use self::gather::Gatherer;
use self::target::Target;
use self::tree::{ClassSlot, Source, Tree};
use crate::classpath::{Index, problem};
use crate::zip::Packer;

/// A jar or folder that is yet to be saved. It starts with every file of a scene's inputs, and a
/// place for each class that has been added to the scene.
///
/// ```no_run
/// use flowthrough_jvm::{ClassWriter, Package};
///
/// let scene = flowthrough_jvm::open("app.jar")?;
/// let writer = ClassWriter::new(&scene);
/// let mut package = Package::new(&scene, "out.jar")?;
/// for entry in package.classes_mut() {
///     let written = writer.write(&*entry.class()?)?;
///     entry.replace(written.bytes);
/// }
/// package.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Package<'s> {
    target: Target,
    tree: Tree,
    classes: Vec<PackagedClass<'s>>,
    packer: Arc<Packer>,
    notices: Vec<String>,
}

/// A class file of a [`Package`].
pub struct PackagedClass<'s> {
    scene: &'s Scene,
    slot: ClassSlot,
    packer: Arc<Packer>,
}

/// A package cannot be made or saved. Its target is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackageError {
    /// A file of the inputs cannot be read, or cannot be put in the package.
    #[error(transparent)]
    Input(#[from] LoadError),
    /// The target cannot be written.
    #[error("{}: {cause}", path.display())]
    Output {
        /// The target, or a file in it.
        path: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
}

impl<'s> Package<'s> {
    /// Lists the files. `target` is an archive if it ends in `.jar`, `.war`, `.ear`, `.zip` or
    /// `.jmod`, and otherwise a folder. It may be one of the inputs.
    pub fn new(scene: &'s Scene, target: impl AsRef<Path>) -> Result<Self, PackageError> {
        let target = Target::new(target.as_ref())?;
        let (tree, slots, notices) = Gatherer::new(scene, &target).gather()?;
        let packer = Arc::<Packer>::default();
        let class = |slot| PackagedClass { scene, slot, packer: packer.clone() };
        Ok(Self { target, tree, classes: slots.into_iter().map(class).collect(), packer, notices })
    }

    /// Its class files, in order. A multi-release jar has one for each version of a class. Those
    /// that are not replaced are saved as they were.
    pub fn classes_mut(&mut self) -> &mut [PackagedClass<'s>] {
        &mut self.classes
    }

    /// What the inputs have and the package leaves out or changes: signatures, files that others
    /// hide, and those beside sources.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Writes it beside the target, and then puts it in the target's place. Other files in a
    /// folder stay.
    pub fn save(self) -> Result<(), PackageError> {
        let slots: Vec<_> = self.classes.into_iter().map(|class| class.slot).collect();
        let source = Source { slots: &slots, packer: &self.packer, target: &self.target.path };
        match self.target.is_folder() {
            true => folder::save(&self.tree, &source, &self.target),
            false => archive::save(&self.tree, &source, &self.target),
        }
    }
}

impl<'s> PackagedClass<'s> {
    /// The class: the scene's own, or else a version that the scene does not show.
    pub fn class(&self) -> Result<Cow<'s, Class>, LoadError> {
        let Self { scene, slot, .. } = self;
        match (slot.name, Index::of(scene).zip(slot.original.as_ref())) {
            (Some(name), _) => scene.try_class(name).map(Cow::Borrowed).map_err(Clone::clone),
            (None, Some((index, file))) => index.read_hidden(scene, file).map(Cow::Owned),
            (None, None) => Err(problem("a class", "it has neither a name nor a file")),
        }
    }

    /// Whether there is a file to save. A new class has none until it is replaced.
    pub fn has_content(&self) -> bool {
        self.slot.original.is_some() || self.slot.replacement.is_some()
    }

    /// Gives it this content, which is compressed at once, on the calling thread.
    pub fn replace(&mut self, class_file: Vec<u8>) {
        self.slot.replacement = Some(self.packer.pack(class_file.into(), self.slot.is_compressed));
    }
}

/// Blames a file of the output for an error.
fn writing(path: &Path) -> impl Fn(io::Error) -> PackageError {
    |cause| PackageError::Output { path: path.to_owned(), cause }
}
