//! The fields and array elements that methods and calls may read and write (Banning, 1979).
//!
//! A method's effects are its own and those of its callees. The methods of a component of the call
//! graph all have the same, so one pass from the leaves finds them.

mod effects;
mod natives;
mod summary;

use std::borrow::Cow;
use std::fmt;

use flowthrough_cfg::StronglyConnectedComponents;
use flowthrough_core::flow::FlowSet;
use flowthrough_core::ir::{Body, Local, Modifiers, Place, Stmt, Type};
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::SmallVec;

pub use self::effects::{HeapEffects, HeapLocation};
use self::natives::Native;
use self::summary::Summary;
use crate::call_graph::MODEL_MARK;
use crate::{CallGraph, CallSite, MethodId, Origin, PointsTo};

/// An access to more objects than this counts as one to any, which keeps the sets small.
const MOST_OBJECTS: usize = 32;

/// The kinds of array that no array is two of. Textbook arrays hold words.
const ELEMENT_TYPES: [Type; 10] = {
    use Type as T;
    [
        T::BOOLEAN,
        T::BYTE,
        T::CHAR,
        T::SHORT,
        T::INT,
        T::LONG,
        T::FLOAT,
        T::DOUBLE,
        T::WORD,
        T::OBJECT,
    ]
};

/// The [`HeapEffects`] of every method and unit of a program.
#[doc(alias = "SideEffectAnalysis", alias = "mod_ref")]
pub struct SideEffects<'c> {
    calls: &'c CallGraph<'c>,
    points_to: Option<&'c PointsTo<'c>>,
    locations: IndexSet<HeapLocation, RandomState>,
    /// Pairs of the numbers of a location and an object.
    cells: IndexSet<(u32, u32), RandomState>,
    /// By component of the call graph.
    summaries: Vec<Summary>,
    /// By method.
    components: Vec<u32>,
}

/// One read or write.
struct Access {
    is_write: bool,
    location: HeapLocation,
    /// `None` for any object.
    objects: Option<SmallVec<[u32; 4]>>,
}

impl<'c> SideEffects<'c> {
    /// Finds the effects by location alone. It builds the body of every method.
    pub fn new(calls: &'c CallGraph<'c>) -> Self {
        Self::find(calls, None)
    }

    /// Finds effects that also tell objects apart, so that fewer of them interfere.
    pub fn with_points_to(points_to: &'c PointsTo<'c>) -> Self {
        Self::find(points_to.call_graph(), Some(points_to))
    }

    /// What a method may do, with all that it calls.
    pub fn of_method(&self, method: MethodId) -> HeapEffects<'_> {
        HeapEffects { locations: &self.locations, summary: Cow::Borrowed(self.summary(method)) }
    }

    /// What any unit may do: a load, a store, or a call with all its callees. That includes the
    /// class initialisers that it may trigger.
    #[doc(alias = "readSet", alias = "writeSet")]
    pub fn of_unit(&self, site: CallSite) -> HeapEffects<'_> {
        let (mut summary, mut accesses) = (Summary::default(), Vec::new());
        if let Some(body) = self.calls.body(site.method) {
            summary.runs_unknown_code = !self.read_unit(body, site, &mut accesses);
        }
        accesses.iter().for_each(|access| self.record(access, &mut summary));
        self.calls.edges_at(site).for_each(|edge| summary.add(self.summary(edge.callee)));
        HeapEffects { locations: &self.locations, summary: Cow::Owned(summary) }
    }

    fn summary(&self, method: MethodId) -> &Summary {
        &self.summaries[self.components[method.index()] as usize]
    }

    fn find(calls: &'c CallGraph<'c>, points_to: Option<&'c PointsTo<'c>>) -> Self {
        let order = StronglyConnectedComponents::new(calls);
        let components = calls.methods().map(|it| order.component_of(it) as u32).collect();
        let (locations, cells) = Default::default();
        let summaries = vec![Summary::default(); order.count()];
        let mut effects = Self { calls, points_to, locations, cells, summaries, components };
        // By component, the last one that has taken its effects.
        let mut last_taker = vec![usize::MAX; order.count()];
        let mut accesses = Vec::new();
        for (component, methods) in order.iter().enumerate().rev() {
            let mut summary = Summary::default();
            for &method in methods {
                for callee in calls.callees(method).map(|callee| order.component_of(callee)) {
                    if std::mem::replace(&mut last_taker[callee], component) != component {
                        summary.add(&effects.summaries[callee]);
                    }
                }
                summary.runs_unknown_code |= !effects.read_method(method, &mut accesses);
                for access in accesses.drain(..) {
                    effects.number(&access);
                    effects.record(&access, &mut summary);
                }
            }
            effects.summaries[component] = summary;
        }
        effects
    }

    /// Lists a method's own accesses, and returns whether it has no others.
    fn read_method(&self, method: MethodId, accesses: &mut Vec<Access>) -> bool {
        let (declared, body) = (self.calls.method(method), self.calls.body(method));
        let mut is_known = body.is_some();
        if let Some(body) = body {
            for unit in body.units() {
                is_known &= self.read_unit(body, CallSite { method, unit }, accesses);
            }
        }
        // The model of a native method has only what it does with references.
        if !declared.modifiers.contains(Modifiers::NATIVE) {
            return is_known;
        }
        match natives::classify(self.calls.scene(), declared.signature) {
            Native::Harmless => true,
            Native::Unknown => false,
            Native::CopiesElements => {
                for location in ELEMENT_TYPES.map(HeapLocation::Elements) {
                    accesses.extend([false, true].map(|is_write| Access {
                        is_write,
                        location,
                        objects: None,
                    }));
                }
                true
            }
        }
    }

    /// Lists a unit's own accesses, and returns whether its edges show all else that it does.
    fn read_unit(&self, body: &Body, site: CallSite, accesses: &mut Vec<Access>) -> bool {
        let (scene, stmt) = (self.calls.scene(), body.stmt(site.unit));
        let is_write = matches!(stmt, Stmt::Store(..));
        let mut add = |location, base: Option<Local>| {
            let objects = base.and_then(|base| self.objects(site.method, base));
            accesses.push(Access { is_write, location, objects });
        };
        match stmt.place() {
            Some(Place::ArrayElement(array, _)) => {
                let element = body.local_type(array).element();
                let kind = element.map(|it| if it.is_reference() { Type::OBJECT } else { it });
                let is_word = body.local_type(array) == Type::WORD;
                let fits =
                    |&it: &Type| kind.map_or(is_word == (it == Type::WORD), |kind| it == kind);
                ELEMENT_TYPES
                    .into_iter()
                    .filter(fits)
                    .for_each(|it| add(HeapLocation::Elements(it), Some(array)));
            }
            Some(Place::InstanceField(_, field) | Place::StaticField(field))
                if scene[field.class].contains(MODEL_MARK) => {}
            Some(place @ (Place::InstanceField(_, field) | Place::StaticField(field))) => {
                let Some(field) = scene.resolve_field(field).candidate() else { return false };
                match place {
                    Place::InstanceField(base, _) => {
                        add(HeapLocation::Field(field.signature), Some(base))
                    }
                    _ => add(HeapLocation::Static(field.signature), None),
                }
            }
            None => {}
        }
        // The model of such an access, too, has only the references.
        let is_handle =
            stmt.invoke().is_some_and(|it| &scene[it.method.class] == "java.lang.invoke.VarHandle");
        !is_handle && !self.calls.is_unresolved(site)
    }

    /// An unknown object may be any other, and a textbook array points to none.
    fn objects(&self, method: MethodId, base: Local) -> Option<SmallVec<[u32; 4]>> {
        let points_to = self.points_to?;
        let mut objects = SmallVec::new();
        for object in points_to.points_to(method, base).iter() {
            let is_unknown = matches!(points_to.allocation(object).origin, Origin::Unknown(_));
            if is_unknown || objects.len() == MOST_OBJECTS {
                return None;
            }
            objects.push(object.index() as u32);
        }
        (!objects.is_empty()).then_some(objects)
    }

    fn number(&mut self, access: &Access) {
        let location = self.locations.insert_full(access.location).0 as u32;
        self.cells.extend(access.objects.iter().flatten().map(|&object| (location, object)));
    }

    /// Adds an access that has been numbered.
    fn record(&self, access: &Access, summary: &mut Summary) {
        let accesses = if access.is_write { &mut summary.writes } else { &mut summary.reads };
        let location =
            self.locations.get_index_of(&access.location).expect("it is numbered") as u32;
        accesses.locations.insert(location);
        let Some(objects) = &access.objects else { return accesses.of_any_object.insert(location) };
        let cells = objects.iter().filter_map(|&it| self.cells.get_index_of(&(location, it)));
        accesses.cells.extend(cells.map(|cell| cell as u32));
    }
}

impl fmt::Debug for SideEffects<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SideEffects")
            .field("locations", &self.locations.len())
            .finish_non_exhaustive()
    }
}
