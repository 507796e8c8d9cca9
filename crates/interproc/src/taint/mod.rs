//! Finds where data from sources reaches sinks.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_interproc::Program;
//! use flowthrough_interproc::taint::{Operand, Rule, Rules};
//!
//! let mut scene = Scene::new();
//! for class in flowthrough_jimple::parse(&scene, "class App { static void main() {
//!     java.lang.String name;
//!     name = staticinvoke <Web: java.lang.String read()>();
//!     staticinvoke <Shell: void run(java.lang.String)>(name);
//!     return;
//! } }")? { scene.add_class(class)?; }
//! let rules = Rules::from_iter([
//!     Rule::source("<Web: * read()>", Operand::Result)?,
//!     Rule::sink("<Shell: void run(..)>", Operand::Argument(0))?,
//! ]);
//! let taint = Program::from_main(&scene, "App").taint(&rules)?;
//! assert_eq!(taint.flows[0].message, "data from Web.read reaches Shell.run");
//! assert_eq!((taint.flows[0].source().line, taint.flows[0].sink().line), (Some(3), Some(4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// In order: points-to analysis makes the frames of `graph`, `sites` applies the rules to them,
// `heap` and `moves` say what each unit does, `sketch` finds all that taint might reach, and
// `search` solves a `problem` within that for each source.
mod audience;
mod code;
mod graph;
mod heap;
mod moves;
mod paths;
mod problem;
mod result;
mod rules;
mod search;
mod singletons;
mod sites;
mod sketch;

use flowthrough_core::ir::{Method, Scene};

use self::code::Carrier;
use self::graph::{At, FrameGraph};
use self::heap::Heap;
use self::moves::Moves;
use self::paths::{Narrator, site_of};
pub use self::result::{Flow, Step, Taint, TaintError, UnmatchedRule};
pub use self::rules::{Operand, Rule, RuleError, Rules};
use self::search::{Found, Search};
use self::sites::Sites;
use self::sketch::{Node, Sketch};
use crate::points_to::frames::Frames;
use crate::{Program, Reason};

/// The options of [`Program::taint_with`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TaintOptions {
    budget: u64,
    points_to_budget: u64,
}

impl TaintOptions {
    /// The default [`budget`](Self::budget).
    pub const BUDGET: u64 = 600_000;

    /// The default [`points_to_budget`](Self::points_to_budget).
    pub const POINTS_TO_BUDGET: u64 = 15_000_000;

    /// The defaults.
    pub fn new() -> Self {
        Self { budget: Self::BUDGET, points_to_budget: Self::POINTS_TO_BUDGET }
    }

    /// The steps that the IFDS solver may take for all sources together. A source that needs too
    /// many has [approximate](Flow::is_approximate) flows.
    pub fn budget(self, steps: u64) -> Self {
        Self { budget: steps, ..self }
    }

    /// The steps that points-to analysis may take while it tells the objects of a class apart. Past
    /// them it merges those, and all flows are [approximate](Flow::is_approximate).
    pub fn points_to_budget(self, steps: u64) -> Self {
        Self { points_to_budget: steps, ..self }
    }
}

impl Default for TaintOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl<'s> Program<'s> {
    /// The flows from sources to sinks in the application's reachable code. Libraries and the JDK
    /// are summarised, and the JVM's start-up is left out.
    #[doc(alias = "Infoflow", alias = "FlowDroid")]
    pub fn taint(&self, rules: &Rules) -> Result<Taint<'s>, TaintError> {
        self.taint_with(rules, TaintOptions::new())
    }

    /// As [`taint`](Self::taint), with these options.
    pub fn taint_with(
        &self,
        rules: &Rules,
        options: TaintOptions,
    ) -> Result<Taint<'s>, TaintError> {
        let (scene, rules) = (self.scene, &rules.0[..]);
        let handlers = scene.concrete_methods().filter(|it| is_handler(scene, rules, it));
        let frames = Frames::new(
            &self.clone().with_callbacks(handlers.map(|it| it.signature)),
            options.points_to_budget,
        )?;
        let graph = FrameGraph::new(&frames, self.starts_at_main());
        let sites = Sites::new(&graph, rules);
        let moves = Moves { graph: &graph, sites: &sites, heap: Heap::new(&graph, &sites) };
        let sketch = Sketch::new(&moves)?;
        let narrator = Narrator { graph: &graph, calls: &frames.graph };
        let describe = |found: Found| {
            let (source, sink) = (found.source, &sites.sinks[found.sink as usize]);
            Flow {
                kind: rules[sink.rule].sink_kind().to_owned(),
                message: format!(
                    "data from {} reaches {}",
                    narrator.origin(source),
                    narrator.origin(sink.at)
                ),
                is_approximate: found.is_approximate,
                path: narrator.path(source, &found.way, sink.at),
            }
        };
        let budget = if frames.is_coarse { 0 } else { options.budget };
        let mut flows: Vec<_> =
            Search::run(&moves, &sketch, rules, budget).into_iter().map(describe).collect();
        flows.sort_by_cached_key(|it| (it.sink().order(scene), it.source().order(scene)));
        let count = |units: &mut dyn Iterator<Item = At>| {
            units.map(|it| site_of(&graph, it)).collect::<foldhash::HashSet<_>>().len()
        };
        Ok(Taint {
            flows,
            unmatched_rules: sites.unmatched(&graph, rules),
            blind_spots: narrator.blind_spots(&sketch),
            bad_bodies: frames
                .graph
                .unresolved()
                .iter()
                .filter_map(|it| match &it.reason {
                    Reason::BadBody(error) => Some((**error).clone()),
                    _ => None,
                })
                .collect(),
            source_count: count(&mut sites.sources.iter().map(|it| it.at)),
            sink_count: count(&mut sites.sinks.iter().map(|it| it.at)),
        })
    }
}

/// Whether a method gets tainted parameters from a caller that may be outside the program. Which
/// `main` runs is for the entry points to say.
fn is_handler(scene: &Scene, rules: &[Rule], method: &Method) -> bool {
    &scene[method.signature.name] != "main"
        && rules.iter().any(|it| it.tainted_parameter(scene, method.signature).is_some())
}

impl<'s> Narrator<'_, 's> {
    /// The calls that may take tainted data into code of the application that is not analysed.
    fn blind_spots(&self, sketch: &Sketch) -> Vec<Step<'s>> {
        let (graph, scene) = (self.graph, self.graph.scene);
        let mut hidden = foldhash::HashMap::<_, Vec<_>>::default();
        for place in self.calls.unresolved() {
            if let (Some(unit), Reason::Reflection | Reason::MethodHandle) =
                (place.unit, &place.reason)
            {
                hidden.entry(place.method).or_default().push(unit);
            }
        }
        let mut spots = Vec::new();
        for frame in graph.all() {
            for &node in hidden.get(&graph.frames.method(frame)).into_iter().flatten() {
                let at = At { method: frame, node };
                let is_tainted = |callee| {
                    let mut locals = graph.body(callee).locals();
                    locals.any(|it| sketch.reaches(Node::Value(callee, Carrier::Local(it))))
                };
                let call = graph.body(frame).stmt(node).invoke();
                let runs = call.is_some_and(|it| {
                    ["invoke", "newInstance"]
                        .iter()
                        .any(|name| scene[it.method.name].starts_with(name))
                });
                if runs && graph.targets(at).any(is_tainted) {
                    let message = format!(
                        "tainted data goes into {}, whose target is not known",
                        self.origin(at)
                    );
                    spots.push(self.step(site_of(graph, at), message));
                }
            }
        }
        spots.sort_by_cached_key(|it| it.order(scene));
        spots.dedup_by_key(|it| (it.method.signature, it.unit));
        spots
    }
}
