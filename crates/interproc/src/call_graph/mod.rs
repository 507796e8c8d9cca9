//! Which methods are reachable, and which site may run which.
//!
//! Sites are stored by their place in the bytecode, and those that name one method can share their
//! targets. Only a question about units builds a body.

mod builder;
mod edge;
mod listing;
mod search;

use std::fmt;
use std::sync::OnceLock;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{Body, Constant, Mention, Method, MethodSignature, Scene, Spot, Unit};
use foldhash::HashMap;

pub(crate) use self::builder::{Caller, GraphBuilder};
pub use self::edge::{CallEdge, CallKind, CallSite, MethodId, Reason, Unresolved};
pub use self::listing::{CallListing, ListedCall};
use self::search::Inverse;

/// What the names of the classes that stand for the JVM's work have in them.
pub(crate) const MODEL_MARK: &str = "$$Jvm";

/// The reachable methods of a [`Program`](crate::Program), and the calls between them.
///
/// It is also a [`DirectedGraph`](flowthrough_core::graph::DirectedGraph) of methods. The order of
/// every answer is the same in every run.
#[doc(alias = "ReachableMethods")]
pub struct CallGraph<'s> {
    scene: &'s Scene,
    methods: Vec<&'s Method>,
    ids: HashMap<MethodSignature, MethodId>,
    /// The models of native methods, and `None` for methods that are left out.
    replaced: HashMap<MethodId, Option<Box<Body>>>,
    entry_points: Vec<MethodId>,
    roots: Vec<MethodId>,
    /// Sorted.
    sites: Vec<Site>,
    /// By method, where its sites start; then their number.
    first_sites: Vec<u32>,
    /// Each is sorted.
    target_sets: Vec<Vec<MethodId>>,
    /// Sorted by method and spot.
    gaps: Vec<Gap>,
    unresolved: OnceLock<Vec<Unresolved>>,
    inverse: OnceLock<Inverse>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    method: MethodId,
    spot: Spot,
    /// It sorts class initialisers first.
    is_call: bool,
    kind: CallKind,
    targets: Targets,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Targets {
    One(MethodId),
    Shared(u32),
}

struct Gap {
    method: MethodId,
    spot: Option<Spot>,
    reason: Reason,
}

/// Methods.
impl<'s> CallGraph<'s> {
    /// The scene that it is of.
    pub fn scene(&self) -> &'s Scene {
        self.scene
    }

    /// The number of reachable methods.
    pub fn method_count(&self) -> usize {
        self.methods.len()
    }

    /// The reachable methods.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        (0..self.methods.len()).map(MethodId::from_index)
    }

    /// A method's declaration.
    #[inline]
    pub fn method(&self, method: MethodId) -> &'s Method {
        self.methods[method.index()]
    }

    /// Shows a method's signature, as Soot does.
    pub fn display(&self, method: MethodId) -> impl fmt::Display + use<'s> {
        self.scene.display(self.method(method).signature)
    }

    /// The id of the method that is declared with this signature, if it is reachable.
    #[doc(alias = "contains", alias = "is_reachable")]
    pub fn id_of(&self, signature: MethodSignature) -> Option<MethodId> {
        self.ids.get(&signature).copied()
    }

    /// The code that the graph takes a method to have, which is built on first use and then kept.
    /// It is `None` if the code is unknown or left out, and for a native method that does nothing
    /// with references.
    pub fn body(&self, method: MethodId) -> Option<&Body> {
        match self.replacement(method) {
            Some(body) => body,
            None => self.method(method).body(self.scene).ok(),
        }
    }

    pub(crate) fn replacement(&self, method: MethodId) -> Option<Option<&Body>> {
        self.replaced.get(&method).map(Option::as_deref)
    }

    /// Whether the method's body stands for something that the JVM does, and is in no class file.
    /// It is either [synthetic](Self::is_synthetic) or native.
    pub fn is_model(&self, method: MethodId) -> bool {
        self.is_synthetic(method) || self.replacement(method).flatten().is_some()
    }

    /// Whether the method is made up, as those of a lambda's class are. Its class is in the
    /// scene, and has `$$Jvm` in its name, after that of the class whose site it serves.
    pub fn is_synthetic(&self, method: MethodId) -> bool {
        self.scene[self.method(method).signature.class].contains(MODEL_MARK)
    }

    /// The methods that the program was said to start at.
    pub fn entry_points(&self) -> &[MethodId] {
        &self.entry_points
    }

    /// The entry points, and all else that the JVM or a client calls: class initialisers, the
    /// start-up, callbacks and the constructors of stand-ins.
    pub fn roots(&self) -> &[MethodId] {
        &self.roots
    }
}

/// Edges, with their units. These build the bodies of the callers.
impl CallGraph<'_> {
    /// The edges that leave a site, class initialisers first.
    pub fn edges_at(&self, site: CallSite) -> impl Iterator<Item = CallEdge> {
        let sites = self.sites_of(site.method);
        let body = if sites.is_empty() { None } else { self.body(site.method) };
        let spots = body.into_iter().flat_map(move |body| spots(body, site.unit));
        spots.flat_map(move |spot| {
            let start = sites.partition_point(|it| it.spot < spot);
            sites[start..].iter().take_while(move |it| it.spot == spot).flat_map(move |it| {
                self.targets(it).iter().map(move |&callee| CallEdge { site, callee, kind: it.kind })
            })
        })
    }

    /// The edges that leave a method, in the order of its body.
    #[doc(alias = "edgesOutOf")]
    pub fn edges_from(&self, method: MethodId) -> impl Iterator<Item = CallEdge> {
        let units = self.body(method).into_iter().flat_map(Body::units);
        units.flat_map(move |unit| self.edges_at(CallSite { method, unit }))
    }

    /// The edges that reach a method, by caller.
    #[doc(alias = "edgesInto")]
    pub fn edges_into(&self, callee: MethodId) -> impl Iterator<Item = CallEdge> {
        self.callers(callee).flat_map(move |caller| self.edges_between(caller, callee))
    }

    /// The edges from one method to another, in the order of the caller's body.
    pub fn edges_between(
        &self,
        caller: MethodId,
        callee: MethodId,
    ) -> impl Iterator<Item = CallEdge> + use<> {
        let has_callee = |site: &&Site| self.targets(site).binary_search(&callee).is_ok();
        let sites: Vec<_> = self.sites_of(caller).iter().filter(has_callee).collect();
        let found = self.locate(caller, &sites, |site| Some(site.spot));
        let edge = |(unit, site): (Unit, &&Site)| CallEdge {
            site: CallSite { method: caller, unit },
            callee,
            kind: site.kind,
        };
        found.into_iter().map(edge).collect::<Vec<_>>().into_iter()
    }

    /// The places that may run code to which there is no edge, by method and then by unit.
    pub fn unresolved(&self) -> &[Unresolved] {
        self.unresolved.get_or_init(|| {
            let mut list = Vec::new();
            for gaps in self.gaps.chunk_by(|left, right| left.method == right.method) {
                let method = gaps[0].method;
                let whole = gaps.iter().filter(|gap| gap.spot.is_none()).map(|gap| (None, gap));
                let sites = self.locate(method, gaps, |gap| gap.spot).into_iter();
                let all = whole.chain(sites.map(|(unit, gap)| (Some(unit), gap)));
                list.extend(all.map(|(unit, gap)| Unresolved {
                    method,
                    unit,
                    reason: gap.reason.clone(),
                }));
            }
            list
        })
    }

    /// Whether the site may run code to which it has no edge.
    pub fn is_unresolved(&self, site: CallSite) -> bool {
        let is_gap = |spot| {
            let key = (site.method, Some(spot));
            self.gaps.binary_search_by_key(&key, |gap| (gap.method, gap.spot)).is_ok()
        };
        self.gaps.binary_search_by_key(&site.method, |gap| gap.method).is_ok()
            && self.body(site.method).is_some_and(|body| spots(body, site.unit).any(is_gap))
    }

    /// Pairs the units of a method with the `items` that stand there, which are sorted by spot.
    fn locate<'a, T>(
        &self,
        method: MethodId,
        items: &'a [T],
        spot_of: impl Fn(&T) -> Option<Spot>,
    ) -> Vec<(Unit, &'a T)> {
        let mut found = Vec::new();
        let Some(body) = items.last().and_then(&spot_of).and_then(|_| self.body(method)) else {
            return found;
        };
        for unit in body.units() {
            for spot in spots(body, unit).map(Some) {
                let rest = &items[items.partition_point(|it| spot_of(it) < spot)..];
                found.extend(rest.iter().take_while(|it| spot_of(it) == spot).map(|it| (unit, it)));
            }
        }
        found
    }

    fn sites_of(&self, method: MethodId) -> &[Site] {
        let [start, end] = [0, 1].map(|next| self.first_sites[method.index() + next] as usize);
        &self.sites[start..end]
    }

    fn targets<'a>(&'a self, site: &'a Site) -> &'a [MethodId] {
        match &site.targets {
            Targets::One(callee) => std::slice::from_ref(callee),
            Targets::Shared(set) => &self.target_sets[*set as usize],
        }
    }
}

/// The spots under which a unit's edges may be stored. Copies and casts can share the offset of
/// a call, and have none.
fn spots(body: &Body, unit: Unit) -> impl Iterator<Item = Spot> + use<> {
    let is_site = body.mentions(unit).any(|mention| match mention {
        Mention::Constant(constant) => matches!(constant, Constant::Dynamic(_)),
        _ => true,
    });
    let offset = body.position(unit).offset.map(Spot::Offset);
    offset.into_iter().chain([Spot::Unit(unit)]).filter(move |_| is_site)
}

impl fmt::Debug for CallGraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallGraph").field("methods", &self.methods.len()).finish_non_exhaustive()
    }
}
