//! Which methods are reachable, and which site may run which.

mod edge;

use flowthrough_core::DenseId;
use flowthrough_core::ir::*;
use foldhash::HashMap;

pub use self::edge::{CallEdge, CallKind, CallSite, MethodId, Reason, Unresolved};

/// The reachable methods of a program, and the calls between them.
#[derive(Debug)]
pub struct CallGraph<'s> {
    scene: &'s Scene,
    methods: Vec<&'s Method>,
    ids: HashMap<MethodSignature, MethodId>,
    entry_points: Vec<MethodId>,
    edges: Vec<Vec<CallEdge>>,
    incoming: Vec<Vec<CallEdge>>,
    unresolved: Vec<Unresolved>,
}

/// Where a program starts.
#[derive(Clone, Debug)]
pub struct Program<'s> {
    scene: &'s Scene,
    entries: Vec<MethodSignature>,
}

/// A program cannot be analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// An entry point does not exist.
    #[error("the entry point {0} does not exist")]
    NoSuchMethod(String),
}

impl<'s> Program<'s> {
    /// A program that starts at these methods.
    pub fn from_methods(
        scene: &'s Scene,
        methods: impl IntoIterator<Item = MethodSignature>,
    ) -> Self {
        Self { scene, entries: methods.into_iter().collect() }
    }

    /// The call graph by class hierarchy analysis.
    pub fn cha(&self) -> Result<CallGraph<'s>, ProgramError> {
        let scene = self.scene;
        let mut graph = CallGraph {
            scene,
            methods: Vec::new(),
            ids: HashMap::default(),
            entry_points: Vec::new(),
            edges: Vec::new(),
            incoming: Vec::new(),
            unresolved: Vec::new(),
        };
        for &entry in &self.entries {
            let missing = || ProgramError::NoSuchMethod(scene.display(entry).to_string());
            let id = graph.reach(scene.resolve_method(entry).candidate().ok_or_else(missing)?);
            graph.entry_points.push(id);
        }
        while graph.edges.len() < graph.methods.len() {
            let edges = graph.link(MethodId::from_index(graph.edges.len()));
            edges.iter().for_each(|edge| graph.incoming[edge.callee.index()].push(*edge));
            graph.edges.push(edges);
        }
        Ok(graph)
    }
}

impl<'s> CallGraph<'s> {
    fn reach(&mut self, method: &'s Method) -> MethodId {
        *self.ids.entry(method.signature).or_insert_with(|| {
            self.methods.push(method);
            self.incoming.push(Vec::new());
            MethodId::from_index(self.methods.len() - 1)
        })
    }

    fn link(&mut self, method: MethodId) -> Vec<CallEdge> {
        let (scene, mut edges) = (self.scene, Vec::new());
        let Ok(body) = self.method(method).body(scene) else { return edges };
        for unit in body.units() {
            let Some(call) = body.stmt(unit).invoke() else { continue };
            let (kind, found) = match call.kind {
                InvokeKind::Static => (CallKind::Static, vec![scene.resolve_method(call.method)]),
                InvokeKind::Special => {
                    let found = scene.dispatch_special(body.signature().class, call.method);
                    (CallKind::Special, vec![found])
                }
                InvokeKind::Dynamic(_) => (CallKind::Dynamic, Vec::new()),
                _ => {
                    let classes = scene.subtypes().all(call.method.class);
                    (CallKind::Virtual, classes.map(|it| scene.dispatch(it, call.method)).collect())
                }
            };
            let found = found.into_iter().filter_map(Resolution::candidate);
            let mut callees: Vec<_> = found.map(|it| self.reach(it)).collect();
            callees.sort_unstable();
            callees.dedup();
            if callees.is_empty() {
                let reason = Reason::MissingMethod;
                self.unresolved.push(Unresolved { method, unit: Some(unit), reason });
            }
            let site = CallSite { method, unit };
            edges.extend(callees.into_iter().map(|callee| CallEdge { site, callee, kind }));
        }
        edges
    }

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
    pub fn method(&self, method: MethodId) -> &'s Method {
        self.methods[method.index()]
    }

    /// The id of the method that is declared with this signature, if it is reachable.
    pub fn id_of(&self, signature: MethodSignature) -> Option<MethodId> {
        self.ids.get(&signature).copied()
    }

    /// The code that the graph takes a method to have, which is built on first use and then kept.
    pub fn body(&self, method: MethodId) -> Option<&Body> {
        self.method(method).body(self.scene).ok()
    }

    /// Whether the method stands for something that the JVM does, and is in no class file.
    pub fn is_model(&self, method: MethodId) -> bool {
        self.method(method).modifiers.contains(Modifiers::NATIVE) && self.body(method).is_some()
    }

    /// The methods that the program was said to start at.
    pub fn entry_points(&self) -> &[MethodId] {
        &self.entry_points
    }

    /// The entry points, and all else that the JVM calls by itself.
    pub fn roots(&self) -> &[MethodId] {
        &self.entry_points
    }

    /// The edges that leave a site, class initialisers first.
    pub fn edges_at(&self, site: CallSite) -> impl Iterator<Item = CallEdge> {
        self.edges_from(site.method).filter(move |edge| edge.site == site)
    }

    /// The edges that leave a method, in the order of its body.
    pub fn edges_from(&self, method: MethodId) -> impl Iterator<Item = CallEdge> {
        self.edges[method.index()].iter().copied()
    }

    /// The edges that reach a method.
    pub fn edges_into(&self, method: MethodId) -> impl Iterator<Item = CallEdge> {
        self.incoming[method.index()].iter().copied()
    }

    /// The places that may run code to which there is no edge.
    pub fn unresolved(&self) -> &[Unresolved] {
        &self.unresolved
    }

    /// Whether the site may run code to which it has no edge.
    pub fn is_unresolved(&self, site: CallSite) -> bool {
        self.unresolved.iter().any(|it| (it.method, it.unit) == (site.method, Some(site.unit)))
    }
}
