//! Where the rules apply.

use flowthrough_core::ir::{Invoke, InvokeKind, Local, MethodSignature, Stmt, Symbol};
use foldhash::HashMap;
use indexmap::IndexMap;

use super::UnmatchedRule;
use super::graph::{At, FrameGraph};
use super::rules::{Operand, Role, Rule};
use crate::points_to::frames::{Frame, SetId};

/// What a source or transfer taints.
#[derive(Clone, Copy)]
pub(super) enum Output {
    /// The local that the unit defines.
    Defined(Local),
    /// All that the object in this local holds.
    Filled(Local),
}

pub(super) struct Source {
    pub(super) at: At,
    pub(super) rule: usize,
    pub(super) output: Output,
}

pub(super) struct Sink {
    pub(super) at: At,
    pub(super) rule: usize,
    /// Counted with the receiver.
    pub(super) operand: u32,
}

/// What the rules say of one call.
#[derive(Default)]
pub(super) struct Roles {
    pub(super) sinks: Vec<u32>,
    /// By their rules.
    pub(super) sanitizers: Vec<usize>,
    pub(super) transfers: Vec<(u32, Output)>,
}

#[derive(Default)]
pub(super) struct Sites {
    pub(super) sources: Vec<Source>,
    pub(super) sinks: Vec<Sink>,
    pub(super) roles: IndexMap<At, Roles, foldhash::fast::RandomState>,
    /// By rule.
    pub(super) is_matched: Vec<bool>,
    /// By each method that calls name, the rules that it fits, and whether its own class is covered.
    named: HashMap<MethodSignature, Vec<(usize, bool)>>,
    /// Whether a rule covers an object of a set.
    covered: HashMap<(usize, SetId, MethodSignature), bool>,
}

impl Sites {
    pub(super) fn new(graph: &FrameGraph, rules: &[Rule]) -> Self {
        let mut sites = Self { is_matched: vec![false; rules.len()], ..Self::default() };
        for frame in graph.all().filter(|&it| !graph.is_relay(it)) {
            let body = graph.body(frame);
            for node in body.units() {
                if let Some(call) = body.stmt(node).invoke() {
                    sites.match_call(graph, rules, At { method: frame, node }, call);
                }
            }
            if !graph.is_summary(frame) {
                sites.match_parameters(graph, rules, frame);
            }
        }
        sites
    }

    fn match_call(&mut self, graph: &FrameGraph, rules: &[Rule], at: At, call: Invoke) {
        let (scene, named) = (graph.scene, call.method);
        let fitting = self.named.entry(named).or_insert_with(|| {
            let of_calls =
                rules.iter().enumerate().filter(|it| !matches!(it.1.role, Role::Parameter(_)));
            let fitting = of_calls.filter(|it| it.1.pattern.fits(scene, named));
            fitting
                .map(|(index, it)| (index, it.pattern.covers(scene, named.class, named)))
                .collect()
        });
        let is_dispatched = matches!(call.kind, InvokeKind::Virtual | InvokeKind::Interface);
        for (index, is_certain) in fitting.clone() {
            let (rule, frames) = (&rules[index], graph.frames);
            // A sanitizer must run, where it is enough that any other rule may.
            let mut may_run = |receiver| {
                let set = frames.set_of(at.method, receiver);
                *self.covered.entry((index, set, named)).or_insert_with(|| {
                    let types = frames.sets[set as usize]
                        .iter()
                        .map(|it| frames.allocations[it.index()].ty);
                    let mut covered = types.map(|it| {
                        it.as_class().is_some_and(|it| rule.pattern.covers(scene, it, named))
                    });
                    match rule.role {
                        Role::Sanitizer => set != 0 && covered.all(|it| it),
                        _ => covered.any(|it| it),
                    }
                })
            };
            let is_real = !graph.is_summary(at.method)
                || graph.targets(at).any(|it| !graph.is_summary(it) || graph.is_relay(it));
            if is_real && (is_certain || is_dispatched && call.receiver.is_some_and(&mut may_run)) {
                self.add(graph, at, call, index, rule.role);
            }
        }
    }

    fn add(&mut self, graph: &FrameGraph, at: At, call: Invoke, rule: usize, role: Role) {
        let code = graph.code(at.method);
        let positions = |operand| positions(operand, call.receiver.is_some(), call.arguments.len());
        let outputs = |operand| -> Vec<_> {
            let operand = match operand {
                Operand::Result if call.method.name == Symbol::INIT => Operand::Receiver,
                Operand::Result => {
                    return Vec::from_iter(code.body.defined_local(at.node).map(Output::Defined));
                }
                other => other,
            };
            positions(operand)
                .filter_map(|it| code.operand(at.node, it))
                .map(Output::Filled)
                .collect()
        };
        let exists = |operand| operand == Operand::Result || !positions(operand).is_empty();
        match role {
            Role::Source(operand) if exists(operand) => {
                self.sources.extend(outputs(operand).into_iter().map(|output| Source {
                    at,
                    rule,
                    output,
                }));
            }
            Role::Sink(operand) if exists(operand) => {
                for operand in positions(operand) {
                    self.roles.entry(at).or_default().sinks.push(self.sinks.len() as u32);
                    self.sinks.push(Sink { at, rule, operand });
                }
            }
            Role::Sanitizer => self.roles.entry(at).or_default().sanitizers.push(rule),
            Role::Transfer(from, to) if exists(from) && exists(to) => {
                let pairs = positions(from)
                    .flat_map(|from| outputs(to).into_iter().map(move |to| (from, to)));
                self.roles.entry(at).or_default().transfers.extend(pairs);
            }
            _ => return,
        }
        self.is_matched[rule] = true;
    }

    fn match_parameters(&mut self, graph: &FrameGraph, rules: &[Rule], frame: Frame) {
        let (scene, method, code) = (graph.scene, graph.method(frame), graph.code(frame));
        for (index, rule) in rules.iter().enumerate() {
            let Some(operand) = rule.tainted_parameter(scene, method.signature) else { continue };
            let count = scene[method.signature.ty].parameters.len();
            let positions = positions(operand, !method.is_static(), count);
            self.is_matched[index] |= !positions.is_empty();
            for &node in &code.bindings {
                if let Stmt::Identity(local, binding) = code.body.stmt(node)
                    && code.input(binding).is_some_and(|it| positions.contains(&it))
                {
                    let (at, output) = (At { method: frame, node }, Output::Defined(local));
                    self.sources.push(Source { at, rule: index, output });
                }
            }
        }
    }

    /// The rules that should have matched and have not.
    pub(super) fn unmatched(&self, graph: &FrameGraph, rules: &[Rule]) -> Vec<UnmatchedRule> {
        let scene = graph.scene;
        let has_sink = |kind: &str| {
            rules.iter().any(|it| matches!(it.role, Role::Sink(_)) && it.sink_kind() == kind)
        };
        let unknown_kind = |rule: &Rule| rule.kinds.iter().find(|it| !has_sink(it)).cloned();
        let missed = rules
            .iter()
            .zip(&self.is_matched)
            .filter(|it| !it.0.is_optional && (!it.1 || unknown_kind(it.0).is_some()));
        let explain = |(rule, _): (&Rule, _)| {
            let declared =
                scene.application_classes().flat_map(|it| &it.methods).map(|it| it.signature);
            let known = self.named.keys().copied().chain(declared);
            let is_exact = |it: MethodSignature| {
                rule.pattern.fits(scene, it) && rule.pattern.covers(scene, it.class, it)
            };
            let scored = known.filter_map(|it| Some((rule.pattern.likeness(scene, it)?, it)));
            let nearest = scored
                .max_by_key(|&(score, it)| (is_exact(it), score, scene.display(it).to_string()))
                .map(|it| it.1);
            UnmatchedRule {
                rule: rule.clone(),
                unknown_kind: unknown_kind(rule),
                near_miss: nearest
                    .filter(|&it| !is_exact(it))
                    .map(|it| scene.display(it).to_string()),
                lacks_operand: nearest
                    .is_some_and(|it| is_exact(it) && self.named.contains_key(&it)),
            }
        };
        missed.map(explain).collect()
    }
}

impl Rule {
    /// The parameter that it taints in a method.
    pub(super) fn tainted_parameter(
        &self,
        scene: &flowthrough_core::ir::Scene,
        method: MethodSignature,
    ) -> Option<Operand> {
        let Role::Parameter(operand) = self.role else { return None };
        (self.pattern.fits(scene, method) && self.pattern.covers(scene, method.class, method))
            .then_some(operand)
    }
}

/// Where an operand stands among the receiver and `count` arguments.
fn positions(operand: Operand, has_receiver: bool, count: usize) -> std::ops::Range<u32> {
    let (first, count) = (u32::from(has_receiver), count as u32);
    match operand {
        Operand::Receiver => 0..first,
        Operand::Argument(index) if index < count => first + index..first + index + 1,
        Operand::Arguments => first..first + count,
        _ => 0..0,
    }
}
