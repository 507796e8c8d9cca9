//! The hierarchy from the top down.

use indexmap::IndexMap;

use super::ClassSet;
use crate::ir::{ClassName, Scene};

/// The subtypes of each class, among a fixed set of classes. [`Scene::subtypes`] has them for the
/// application.
#[doc(alias = "FastHierarchy", alias = "Hierarchy")]
#[derive(Clone, Debug)]
pub struct Subtypes {
    direct: IndexMap<ClassName, Vec<ClassName>, foldhash::fast::RandomState>,
}

impl Subtypes {
    /// Loads `classes` and their supertypes, and relates those.
    pub fn among(scene: &Scene, classes: impl IntoIterator<Item = ClassName>) -> Self {
        let mut classes = scene.walk_supertypes(classes);
        classes.sort_unstable_by(|&left, &right| scene[left].cmp(&scene[right]));
        let mut direct = IndexMap::<_, Vec<_>, _>::default();
        for class in classes {
            let declared = scene.class(class);
            // Whatever stands above a missing class, `Object` is at the top.
            let root = (declared.superclass.is_none() && class != ClassName::OBJECT)
                .then_some(ClassName::OBJECT);
            for parent in declared.direct_supertypes().chain(root) {
                direct.entry(parent).or_default().push(class);
            }
        }
        Self { direct }
    }

    /// The classes and interfaces that directly extend or implement `class`, sorted by name.
    #[doc(alias = "getDirectSubclassesOf", alias = "getDirectImplementersOf")]
    pub fn direct(&self, class: ClassName) -> &[ClassName] {
        self.direct.get(&class).map_or(&[], Vec::as_slice)
    }

    /// `class` and all that extend or implement it, each once, breadth first.
    #[doc(alias = "getSubclassesOfIncluding", alias = "getImplementersOf")]
    pub fn all(&self, class: ClassName) -> impl Iterator<Item = ClassName> {
        let mut found = ClassSet::from_iter([class]);
        (0..).map_while(move |position| {
            let class = *found.get_index(position)?;
            found.extend(self.direct(class));
            Some(class)
        })
    }
}
