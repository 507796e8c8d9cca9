//! Type tests as masks over the objects.

use flowthrough_core::ir::{ClassKind, ClassName, Scene, Type};
use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::set::{Block, ObjectId, ObjectSet};

/// A test that objects must pass. The default passes all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Filter(u32);

impl Filter {
    pub(super) const NONE: Self = Self(0);
}

/// Each new object enters the masks of its supertypes, so a test is a look-up.
pub(super) struct Filters<'s> {
    scene: &'s Scene,
    /// By filter. The first is never read.
    tests: Vec<Test>,
    instances: HashMap<Type, Filter>,
    differences: HashMap<(Filter, SmallVec<[Filter; 2]>), Filter>,
    /// The objects whose supertypes cannot be listed. They pass any test that they may pass.
    uncertain: Vec<(ObjectId, Type)>,
    uncertain_set: ObjectSet,
    /// If libraries are summarised, the objects of which only a supertype may be known, by that.
    vague: Option<IndexMap<Type, Vague>>,
}

struct Vague {
    objects: Vec<ObjectId>,
    /// The tests for subtypes, which they pass too.
    narrower: Vec<usize>,
}

enum Test {
    Instance(Type, ObjectSet),
    /// Passes the first filter, and is not certain to pass any of the others.
    Difference(Filter, SmallVec<[Filter; 2]>),
}

impl<'s> Filters<'s> {
    pub(super) fn new(scene: &'s Scene) -> Self {
        Self {
            scene,
            tests: vec![Test::Difference(Filter::NONE, SmallVec::new())],
            instances: HashMap::default(),
            differences: HashMap::default(),
            uncertain: Vec::new(),
            uncertain_set: ObjectSet::default(),
            vague: None,
        }
    }

    /// Lets the objects that summaries make pass as a library's subtypes of their declared types.
    pub(super) fn allow_narrowing(&mut self) {
        self.vague = Some(IndexMap::new());
    }

    /// Passes the objects that may be of this type.
    pub(super) fn instance_of(&mut self, ty: Type) -> Filter {
        if matches!(ty, Type::OBJECT | Type::NULL | Type::UNKNOWN) {
            return Filter::NONE;
        }
        *self.instances.entry(ty).or_insert_with(|| {
            let mut mask = ObjectSet::default();
            let fitting = self.uncertain.iter().filter(|it| may_fit(self.scene, it.1, ty));
            mask.extend(fitting.map(|it| Block::of(it.0)));
            let wider = self.vague.iter_mut().flatten().filter(|it| narrows(self.scene, *it.0, ty));
            for (_, vague) in wider {
                mask.extend(vague.objects.iter().map(|&it| Block::of(it)));
                vague.narrower.push(self.tests.len());
            }
            self.tests.push(Test::Instance(ty, mask));
            Filter(self.tests.len() as u32 - 1)
        })
    }

    /// Passes what `kept` passes, unless one of `dropped` is certain to.
    pub(super) fn difference(&mut self, kept: Filter, dropped: &[Filter]) -> Filter {
        if dropped.is_empty() {
            return kept;
        }
        *self.differences.entry((kept, dropped.into())).or_insert_with(|| {
            self.tests.push(Test::Difference(kept, dropped.into()));
            Filter(self.tests.len() as u32 - 1)
        })
    }

    /// The objects of a block that pass.
    #[inline]
    pub(super) fn apply(&self, filter: Filter, block: Block) -> u64 {
        let mask = |filter: Filter| match &self.tests[filter.0 as usize] {
            Test::Instance(_, mask) => mask.word(block.index),
            Test::Difference(..) => u64::MAX,
        };
        match &self.tests[filter.0 as usize] {
            Test::Instance(_, mask) => block.bits & mask.word(block.index),
            Test::Difference(kept, dropped) => {
                let dropped = dropped.iter().fold(0, |bits, &it| bits | mask(it));
                block.bits & mask(*kept) & (!dropped | self.uncertain_set.word(block.index))
            }
        }
    }

    /// Replaces the content of `into` with the objects of `blocks` that pass.
    #[inline]
    pub(super) fn select(&self, filter: Filter, blocks: &[Block], into: &mut Vec<Block>) {
        into.clear();
        let has_objects = |block: &Block| block.bits != 0;
        match &self.tests[filter.0 as usize] {
            // Most classes have few objects, and those are looked up among the blocks.
            Test::Instance(_, ObjectSet::Sparse(mask)) if mask.len() < blocks.len() => {
                let common = mask.iter().filter_map(|it| {
                    let at = blocks.binary_search_by_key(&it.index, |block| block.index).ok()?;
                    Some(it.with(it.bits & blocks[at].bits))
                });
                into.extend(common.filter(has_objects));
            }
            _ => into.extend(
                blocks.iter().map(|&it| it.with(self.apply(filter, it))).filter(has_objects),
            ),
        }
    }

    pub(super) fn add_object(&mut self, object: ObjectId, ty: Type) {
        let (scene, block) = (self.scene, Block::of(object));
        let class = ty.base().as_class();
        if ty.base() == Type::NULL || class.is_some_and(|it| !scene.has_complete_hierarchy(it)) {
            self.uncertain.push((object, ty));
            self.uncertain_set.insert(block);
            for test in &mut self.tests {
                match test {
                    Test::Instance(other, mask) if may_fit(scene, ty, *other) => mask.insert(block),
                    _ => continue,
                };
            }
            return;
        }
        if let Some(vague) = self.vague.as_mut().filter(|_| is_vague(scene, ty)) {
            let is_narrower = |&it: &usize| match self.tests[it] {
                Test::Instance(other, _) => narrows(scene, ty, other),
                Test::Difference(..) => false,
            };
            let vague = vague.entry(ty).or_insert_with(|| Vague {
                objects: Vec::new(),
                narrower: (0..self.tests.len()).filter(is_narrower).collect(),
            });
            vague.objects.push(object);
            for &test in &vague.narrower {
                if let Test::Instance(_, mask) = &mut self.tests[test] {
                    mask.insert(block);
                }
            }
        }
        let of_base = class.into_iter().flat_map(|it| scene.supertypes(it)).map(Type::from);
        let of_base = of_base.chain([ty.base()]).filter_map(|it| nested(it, ty.dimensions()));
        let of_arrays = (0..ty.dimensions()).flat_map(|dimensions| {
            let classes = [ClassName::OBJECT, ClassName::CLONEABLE, ClassName::SERIALIZABLE];
            classes.into_iter().filter_map(move |it| nested(it.into(), dimensions))
        });
        for supertype in of_base.chain(of_arrays) {
            let filter = self.instance_of(supertype);
            if let Test::Instance(_, mask) = &mut self.tests[filter.0 as usize] {
                mask.insert(block);
            }
        }
    }
}

/// Whether an object that a summary makes under this type has another in a run.
fn is_vague(scene: &Scene, ty: Type) -> bool {
    let class = ty.as_class().map(|it| scene.class(it));
    class.map_or(ty.element() == Some(Type::OBJECT), |it| !crate::model::is_concrete(it))
}

/// Whether a library may give an object of the `wanted` type where it has `declared` another.
fn narrows(scene: &Scene, declared: Type, wanted: Type) -> bool {
    wanted.as_class().is_none_or(|it| scene.class(it).kind != ClassKind::Application)
        && scene.is_subtype(wanted, declared) == Some(true)
}

fn may_fit(scene: &Scene, ty: Type, supertype: Type) -> bool {
    // Without a JDK the interfaces of `String` are unknown, but none is the application's.
    let is_own = |class| scene.class(class).kind == ClassKind::Application;
    let is_constant = matches!(ty.as_class(), Some(ClassName::STRING | ClassName::CLASS));
    scene
        .is_subtype(ty, supertype)
        .unwrap_or_else(|| !is_constant || !supertype.as_class().is_some_and(is_own))
}

/// An array of so many dimensions of `base`.
fn nested(base: Type, dimensions: u8) -> Option<Type> {
    (0..dimensions).try_fold(base, |ty, _| ty.array())
}
