//! Random programs of an IR without statements, and problems whose flows are random too.

use flowthrough_core::flow::lattice::Lattice;
use flowthrough_core::flow::{Direction, ExceptionPolicy};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, Edge};
use flowthrough_interproc::ifds::{self, *};

use crate::random::Random;

pub type Point = ifds::Point<usize, usize>;
pub type Call = ifds::Call<usize, usize>;

pub const FACTS: u8 = 5;

#[derive(Debug, Default)]
pub struct Toy {
    pub methods: Vec<Method>,
}

#[derive(Debug, Default)]
pub struct Method {
    pub graph: AdjacencyGraph,
    pub is_left_out: bool,
    pub sites: Vec<Site>,
}

#[derive(Clone, Debug, Default)]
pub struct Site {
    /// Each with whether it runs before the node.
    pub callees: Vec<(usize, bool)>,
    pub is_unresolved: bool,
}

impl Toy {
    pub fn random(random: &mut Random, is_recursive: bool) -> Self {
        let count = 1 + random.below(4);
        let method =
            |index| Method::random(random, if is_recursive { 0 } else { index + 1 }..count);
        let mut methods: Vec<_> = (0..count).map(method).collect();
        methods[0].is_left_out = false;
        Self { methods }
    }
}

impl Method {
    fn random(random: &mut Random, callees: std::ops::Range<usize>) -> Self {
        // Some are longer than a row of the solver's table.
        let longest = if random.one_in(8) { 70 } else { 8 };
        let count = 1 + random.below(longest);
        let mut graph = AdjacencyGraph::from_edges(count, []);
        let mut sites = vec![Site::default(); count];
        for (node, site) in sites.iter_mut().enumerate() {
            if node + 1 < count && !random.one_in(count + 2) {
                graph.add_edge(node, node + 1);
            }
            while random.one_in(5) {
                graph.add_edge(node, random.below(count));
            }
            while random.one_in(6) {
                graph.add_handler(node, random.below(count));
            }
            graph.set_escapes(node, random.one_in(4));
            if random.one_in(8) {
                graph.set_tail(node, !graph.is_tail(node));
            }
            while !callees.is_empty() && random.one_in(count / 3 + 3) {
                site.callees.push((callees.start + random.below(callees.len()), random.one_in(5)));
            }
            site.is_unresolved = random.one_in(12);
        }
        if random.one_in(10) {
            graph.add_head(random.below(count));
        }
        Self { graph, is_left_out: random.one_in(8), sites }
    }
}

impl InterproceduralGraph for Toy {
    type Method = usize;
    type Node = usize;
    type Graph = AdjacencyGraph;

    fn method_count(&self) -> usize {
        self.methods.len()
    }

    fn graph(&self, method: usize) -> Option<&AdjacencyGraph> {
        Some(&self.methods[method]).filter(|it| !it.is_left_out).map(|it| &it.graph)
    }

    fn callees(&self, at: Point) -> impl Iterator<Item = usize> {
        self.methods[at.method].sites[at.node].callees.iter().map(|callee| callee.0)
    }

    fn is_unresolved(&self, at: Point) -> bool {
        self.methods[at.method].sites[at.node].is_unresolved
    }

    fn runs_before(&self, call: Call) -> bool {
        self.methods[call.site.method].sites[call.site.node].callees[call.index].1
    }
}

/// One application of a hook.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Hook {
    Normal(Point),
    Call(Call),
    Return(Call, Exit),
    CallToReturn(Point),
    Summary(Point, Option<Call>),
    Exception(Point),
    Edge(usize, Edge<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits(pub u8);

impl Lattice for Bits {
    fn bottom() -> Self {
        Self(0)
    }

    fn join(&mut self, other: &Self) {
        self.0 |= other.0;
    }
}

/// Keeps some bits and sets others. It distributes, so IDE is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    kept: u8,
    set: u8,
}

impl EdgeFunction for Mask {
    type Value = Bits;

    fn identity() -> Self {
        Self { kept: !0, set: 0 }
    }

    fn apply(&self, value: &Bits) -> Bits {
        Bits(value.0 & self.kept | self.set)
    }

    fn then(&self, next: &Self) -> Self {
        Self { kept: self.kept & next.kept, set: self.set & next.kept | next.set }
    }

    fn join(&self, other: &Self) -> Self {
        Self { kept: self.kept | other.kept, set: self.set | other.set }
    }
}

pub const ZERO_VALUE: Bits = Bits(0b11);

#[derive(Clone, Debug)]
pub struct Rules {
    pub key: u64,
    pub policy: ExceptionPolicy,
    pub methods: Vec<usize>,
    pub facts: Vec<(usize, Stage<usize>, u8)>,
}

impl Rules {
    /// Seeds lie in the first `seeded` methods.
    pub fn random(random: &mut Random, toy: &Toy, seeded: usize) -> Self {
        let policy = random.pick(&[ExceptionPolicy::BeforeOnly, ExceptionPolicy::BeforeAndAfter]);
        let methods = (0..random.below(3)).map(|_| random.below(seeded)).collect();
        let count = random.below(4);
        let fact = |_| {
            let method = random.below(seeded);
            let stages: Vec<_> = stages(&toy.methods[method]).collect();
            (method, random.pick(&stages), random.below(FACTS.into()) as u8)
        };
        let facts = (0..count).map(fact).collect();
        Self { key: random.number(), policy, methods, facts }
    }

    /// Where a fact flows, apart from zero to zero.
    pub fn flow(&self, hook: Hook, fact: Option<u8>) -> Vec<(u8, Mask)> {
        let mut random = Random::of((self.key, hook, fact));
        let (kills, makes) = match hook {
            Hook::Edge(..) => (20, 20),
            Hook::Call(_) | Hook::Return(..) | Hook::CallToReturn(_) => (2, 3),
            _ => (5, 6),
        };
        let mut facts = Vec::from_iter(fact.filter(|_| !random.one_in(kills)));
        while random.one_in(makes) {
            facts.push(random.below(FACTS.into()) as u8);
        }
        let mut mask = || match random.one_in(3) {
            true => Mask { kept: random.number() as u8, set: 1 << random.below(8) },
            false => Mask::identity(),
        };
        facts.into_iter().map(|fact| (fact, mask())).collect()
    }
}

pub fn stages(method: &Method) -> impl Iterator<Item = Stage<usize>> {
    let nodes = method.graph.nodes().flat_map(|node| [Stage::Before(node), Stage::After(node)]);
    nodes.chain([Stage::Entry, Stage::Exit(Exit::Return), Stage::Exit(Exit::Throw)])
}

pub struct Problem<'r, const IS_FORWARD: bool>(pub &'r Rules);

macro_rules! hooks {
    ($function:ty, $convert:expr) => {
        type Method = usize;
        type Node = usize;
        type Fact = u8;
        const DIRECTION: Direction = if IS_FORWARD { Direction::Forward } else { Direction::Backward };

        fn seeds(&self, seeds: &mut Seeds<u8, $function, usize, usize>) {
            seeds.methods(self.0.methods.iter().copied());
            self.0.facts.iter().for_each(|&(method, stage, fact)| seeds.at(method, stage, fact));
        }

        fn exception_policy(&self) -> ExceptionPolicy {
            self.0.policy
        }

        hooks!(@each $function, $convert;
            normal_flow Normal(at: Point)
            call_flow Call(call: Call)
            return_flow Return(call: Call, exit: Exit)
            call_to_return_flow CallToReturn(at: Point)
            summary_flow Summary(at: Point, call: Option<Call>)
            exception_flow Exception(at: Point)
            edge_flow Edge(method: usize, edge: Edge<usize>)
        );
    };
    (@each $function:ty, $convert:expr; $($name:ident $hook:ident($($part:ident: $ty:ty),*))*) => {$(
        fn $name(&self, $($part: $ty,)* fact: Option<&u8>, out: &mut Facts<u8, $function>) {
            for (target, mask) in self.0.flow(Hook::$hook($($part),*), fact.copied()) {
                // Both ways to keep a fact are used.
                match fact == Some(&target) && target % 2 == 0 {
                    true => out.keep_with($convert(mask)),
                    false => out.push_with(target, $convert(mask)),
                }
            }
        }
    )*};
}

impl<const IS_FORWARD: bool> IfdsProblem for Problem<'_, IS_FORWARD> {
    hooks!((), |_| ());
}

impl<const IS_FORWARD: bool> IdeProblem for Problem<'_, IS_FORWARD> {
    type Value = Bits;
    type Function = Mask;
    hooks!(Mask, std::convert::identity);

    fn zero_value(&self) -> Bits {
        ZERO_VALUE
    }
}
