//! What is worked out once for each class about its supertypes.

use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::ClassSet;
use crate::ir::{Class, ClassName, LoadError, Scene};

/// A class with more supertypes than this has them walked at each query. Listing them for every
/// class of a very deep hierarchy would take memory quadratic in its depth.
const MAX_LISTED: usize = 96;

/// A summary of a class's supertypes. It is the same whichever thread or query computes it.
pub(in crate::ir) struct Lineage {
    /// The class and its known supertypes, unless there are too many.
    pub(super) supertypes: Option<Box<[ClassName]>>,
    pub(super) has_all_superclasses: bool,
    pub(super) has_all_supertypes: bool,
    /// Present if the class is on a cycle or inherits from one. The error is made on demand.
    cycle: Option<Box<OnceLock<LoadError>>>,
}

impl Lineage {
    pub(super) fn is_cyclic(&self) -> bool {
        self.cycle.is_some()
    }
}

impl Scene {
    #[inline]
    pub(super) fn lineage(&self, class: ClassName) -> &Lineage {
        self.cached_lineage(class).unwrap_or_else(|| self.link(class))
    }

    /// Summarises the supertypes of `start` before it. No lock is held meanwhile, so threads that
    /// meet on a cycle cannot wait for each other.
    #[cold]
    fn link(&self, start: ClassName) -> &Lineage {
        let mut entered = ClassSet::from_iter([start]);
        let mut path = vec![(start, self.class(start).direct_supertypes())];
        loop {
            let (class, parents) = path.last_mut().expect("the path ends at the start");
            match parents.find(|&it| self.cached_lineage(it).is_none() && entered.insert(it)) {
                Some(parent) => path.push((parent, self.class(parent).direct_supertypes())),
                None => {
                    let lineage = self.cache_lineage(*class, self.summarise(self.class(*class)));
                    path.pop();
                    if path.is_empty() {
                        return lineage;
                    }
                }
            }
        }
    }

    /// A direct supertype that has no lineage yet is further up the path: it closes a cycle.
    fn summarise(&self, class: &Class) -> Lineage {
        let mut listed: Option<SmallVec<[ClassName; 16]>> = Some(smallvec![class.name]);
        let mut has_all_supertypes = class.has_known_supertypes();
        let mut has_all_superclasses = class.name == ClassName::OBJECT;
        for parent in class.direct_supertypes() {
            let Some(inherited) = self.cached_lineage(parent).filter(|it| !it.is_cyclic()) else {
                return Lineage {
                    supertypes: Some([class.name].into()),
                    has_all_superclasses: false,
                    has_all_supertypes: false,
                    cycle: Some(Box::default()),
                };
            };
            has_all_supertypes &= inherited.has_all_supertypes;
            if class.superclass == Some(parent) {
                has_all_superclasses = inherited.has_all_superclasses;
            }
            listed = listed.zip(inherited.supertypes.as_ref()).and_then(|(mut listed, more)| {
                for &supertype in more {
                    if !listed.contains(&supertype) {
                        listed.push(supertype);
                    }
                }
                (listed.len() <= MAX_LISTED).then_some(listed)
            });
        }
        let supertypes = listed.map(|it| it.as_slice().into());
        Lineage { supertypes, has_all_superclasses, has_all_supertypes, cycle: None }
    }

    /// The error of a class that is on a cycle of supertypes, or inherits from one.
    pub(in crate::ir) fn cycle_error(&self, class: ClassName) -> Option<&LoadError> {
        Some(self.lineage(class).cycle.as_ref()?.get_or_init(|| {
            let mut path = ClassSet::default();
            let mut next = class;
            while path.insert(next) {
                let mut parents = self.class(next).direct_supertypes();
                next = parents.find(|&it| self.lineage(it).is_cyclic()).unwrap_or(next);
            }
            let cycle = path.iter().skip_while(|&&it| it != next).chain([&next]);
            let names: Vec<_> = cycle.map(|&it| &self[it]).collect();
            let cause = format!("its supertypes form a cycle: {}", names.join(" -> "));
            LoadError { file: self[class].to_owned(), cause }
        }))
    }
}
