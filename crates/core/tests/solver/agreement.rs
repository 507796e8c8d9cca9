//! Every strategy finds the naive answer, and every way of reading it agrees.

use flowthrough_core::flow::{self, Strategy, *};
use flowthrough_core::graph::{
    AdjacencyGraph, DirectedGraph, InverseGraph, PreparedGraph, Segment,
};
use flowthrough_laws::graphs::{exceptional, plain, seeded};
use proptest::prelude::*;

use crate::masks::{Backwards, Branching, Forwards, Masks, masks};
use crate::naive::{self, Facts};

fn all_options(graph: &AdjacencyGraph) -> Vec<Options> {
    let scrambled = || graph.nodes().rev().step_by(2);
    let stock = Strategy::ALL.map(|strategy| Options::new().strategy(strategy));
    let custom = stock.clone().map(|options| options.order(graph, scrambled()));
    [stock, custom].concat()
}

fn read<P, G, Kind>(result: &FlowResult<'_, P, G, Kind>) -> Facts
where
    P: Problem<Kind, Point = usize, Fact = u16>,
    G: DirectedGraph<Node = usize>,
{
    let at = |node| result.flow_before(node).zip(result.flow_after(node));
    (0..result.graph().node_count()).map(at).collect()
}

/// Seeks between every pair of positions, and reads through the table.
fn check_readers<P, Kind>(result: &FlowResult<'_, P, AdjacencyGraph, Kind>, expected: &Facts)
where
    P: Problem<Kind, Point = usize, Fact = u16>,
{
    let mut cursor = result.cursor();
    let mut check = |position: usize| {
        let (node, facts) = (position / 2, expected[position / 2]);
        match position % 2 {
            0 => assert_eq!(cursor.flow_before(node).copied(), facts.map(|it| it.0)),
            _ => assert_eq!(cursor.flow_after(node).copied(), facts.map(|it| it.1)),
        }
    };
    let positions = 0..2 * expected.len();
    positions.clone().chain(positions.clone().rev()).for_each(&mut check);
    for from in positions.clone() {
        positions.clone().flat_map(|to| [from, to]).for_each(&mut check);
    }
    let table = result.to_table();
    for (node, facts) in expected.iter().enumerate() {
        assert_eq!(result.is_reachable(node), facts.is_some());
        assert_eq!(table.flow_before(node).copied().zip(table.flow_after(node).copied()), *facts);
    }
}

/// [`Masks`] without its edge effects, with the bits spread beyond a set's inline words.
struct Spread<Direction, Paths>(Masks, std::marker::PhantomData<(Direction, Paths)>);

fn spread(mask: u16) -> impl Iterator<Item = usize> {
    (0..16).filter(move |bit| mask >> bit & 1 != 0).map(|bit| 37 * bit)
}

impl<Direction, Paths: Confluence<usize>> GenKill for Spread<Direction, Paths> {
    type Node = usize;
    type Fact = usize;
    type Direction = Direction;
    type Paths = Paths;

    fn effects(&self, node: usize, facts: &mut impl Effects<usize>) {
        let (generated, killed) = self.0.effects(node);
        match node % 3 {
            0 => spread(killed).for_each(|fact| facts.kill(fact)),
            1 => spread(killed).for_each(|fact| facts.kill_range(fact..fact + 37)),
            _ => facts.kill_all(&spread(killed).collect()),
        }
        spread(generated).for_each(|fact| facts.generate(fact));
    }

    fn entry_facts(&self) -> impl Iterator<Item = usize> {
        spread(self.0.boundary)
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        self.0.policy
    }
}

macro_rules! check_gen_kill {
    ($direction:ty, $paths:ty, $graph:expr, $masks:expr, $expected:expr) => {{
        let problem = Spread::<$direction, $paths>($masks, Default::default());
        let result = problem.into_analysis().solve($graph).unwrap();
        for (node, facts) in $expected.into_iter().enumerate() {
            let found = result.flow_before(node).map(|set| {
                (0..16).filter(|bit| set.contains(37 * bit)).fold(0, |mask, bit| mask | 1 << bit)
            });
            assert_eq!(found, facts.map(|it| it.0));
        }
    }};
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn forward_equals_naive(graph in exceptional(16), masks in masks()) {
        let expected = naive::forward(&graph, &masks, false);
        for options in all_options(&graph) {
            prop_assert_eq!(&read(&Forwards(masks).solve_with(&graph, &options).unwrap()), &expected);
        }
        let result = Forwards(masks).solve(&graph).unwrap();
        check_readers(&result, &expected);
        let merge = |a, b| masks.join(a, b);
        let returned = graph.tails().filter_map(|node| Some(expected[node]?.1));
        prop_assert_eq!(result.flow_at_exit(), returned.reduce(merge));
        let escaping = graph.nodes().filter(|&node| graph.escapes(node));
        let thrown = escaping.filter_map(|node| Some((node, naive::thrown(&masks, expected[node]?))));
        let thrown: Vec<_> = thrown.collect();
        prop_assert_eq!(&result.escaping_flows().collect::<Vec<_>>(), &thrown);
        prop_assert_eq!(result.flow_at_exceptional_exit(), thrown.iter().map(|it| it.1).reduce(merge));
    }

    #[test]
    fn branched_equals_naive(graph in exceptional(16), masks in masks()) {
        let expected = naive::forward(&graph, &masks, true);
        for options in all_options(&graph) {
            prop_assert_eq!(&read(&Branching(masks).solve_with(&graph, &options).unwrap()), &expected);
        }
        let result = Branching(masks).solve(&graph).unwrap();
        check_readers(&result, &expected);
        for edge in naive::all_edges(&graph) {
            prop_assert_eq!(result.flow_along(edge), naive::along_forward(&masks, &expected, edge, true));
        }
    }

    #[test]
    fn backward_equals_naive(graph in exceptional(16), masks in masks()) {
        let expected = naive::backward(&graph, &masks);
        for options in all_options(&graph) {
            prop_assert_eq!(&read(&Backwards(masks).solve_with(&graph, &options).unwrap()), &expected);
        }
        check_readers(&Backwards(masks).solve(&graph).unwrap(), &expected);
        prop_assert_eq!(&read(&Backwards(masks).solve(&PreparedGraph::new(&graph)).unwrap()), &expected);
    }

    #[test]
    fn forward_on_the_inverse_equals_backward(graph in plain(16), masks in masks()) {
        let masks = Masks { has_edge_effects: false, ..masks };
        let inverse = InverseGraph::new(&graph);
        let forward = read(&Forwards(masks).solve(&inverse).unwrap());
        for (node, facts) in naive::backward(&graph, &masks).into_iter().enumerate() {
            if let Some((before, after)) = facts {
                prop_assert_eq!(forward[node], Some((after, before)));
            }
        }
    }

    #[test]
    fn gen_kill_equals_naive(graph in exceptional(16), masks in masks()) {
        let [may, must] = [false, true].map(|is_must| Masks { is_must, has_edge_effects: false, ..masks });
        check_gen_kill!(Forward, May, &graph, may, naive::forward(&graph, &may, false));
        check_gen_kill!(Forward, Must, &graph, must, naive::forward(&graph, &must, false));
        check_gen_kill!(Backward, May, &graph, may, naive::backward(&graph, &may));
        check_gen_kill!(Backward, Must, &graph, must, naive::backward(&graph, &must));
    }

    #[test]
    fn round_robin_needs_at_most_d_plus_two_passes(graph in plain(11), masks in masks()) {
        let masks = Masks { has_edge_effects: false, ..masks };
        let bound = loop_connectedness(&graph) + 2;
        let options = Options::new().strategy(Strategy::RoundRobin);
        let forward = Forwards(masks).solve_with(&graph, &options).unwrap().statistics();
        let backward = Backwards(masks).solve_with(&graph, &options).unwrap().statistics();
        prop_assert!(forward.passes <= bound, "{forward:?} exceeds {bound}");
        prop_assert!(backward.passes <= bound, "{backward:?} exceeds {bound}");
    }

    #[test]
    fn a_trace_has_every_visit_and_ends_at_the_result(graph in exceptional(16), masks in masks()) {
        let mut trace = Trace::default();
        let result = flow::solve(Branching(masks), &graph, &Options::new(), &mut trace).unwrap();
        let mut last_seen = vec![None; graph.node_count()];
        let visited = || trace.steps.iter().flat_map(|step| &step.nodes);
        visited().for_each(|flows| last_seen[flows.node] = Some((flows.input, flows.output)));
        prop_assert_eq!(last_seen, read(&result));
        let taken_up = trace.steps.iter().map(|step| step.visit.last + 1 - step.visit.first);
        prop_assert_eq!(taken_up.sum::<usize>() as u64, result.statistics().visits);
        prop_assert_eq!(Branching(masks).solve(&graph).unwrap().statistics(), result.statistics());
        let (hottest, visits) = result.hottest_nodes(1)[0];
        let count = |node| visited().filter(|flows| flows.node == node).count() as u32;
        prop_assert_eq!((count(hottest), graph.nodes().map(count).max()), (visits, Some(visits)));
    }
}

/// The most retreating edges on any path that repeats no node, by trying every path.
fn loop_connectedness(graph: &AdjacencyGraph) -> u64 {
    fn longest(
        retreats: &dyn Fn(usize, usize) -> bool,
        graph: &AdjacencyGraph,
        path: &mut Vec<usize>,
    ) -> u64 {
        let from = path[path.len() - 1];
        let mut most = 0;
        for to in graph.successors(from) {
            if !path.contains(&to) {
                path.push(to);
                most = most.max(u64::from(retreats(from, to)) + longest(retreats, graph, path));
                path.pop();
            }
        }
        most
    }
    let skeleton = graph.skeleton();
    let rank = |node| Some((skeleton.rank(skeleton.segment_of(node))?, node));
    let retreats = |from, to| rank(to) <= rank(from);
    let starts = graph.nodes().filter(|&node| rank(node).is_some());
    starts.map(|node| longest(&retreats, graph, &mut vec![node])).max().unwrap_or(0)
}

#[test]
fn a_line_longer_than_a_segment_reads_the_same_everywhere() {
    let count = Segment::MAX_LENGTH + 20;
    let graph = AdjacencyGraph::from_edges(count, (1..count).map(|to| (to - 1, to)));
    let policy = ExceptionPolicy::default();
    let masks = Masks { seed: 5, is_must: false, policy, boundary: 3, has_edge_effects: true };
    check_readers(&Forwards(masks).solve(&graph).unwrap(), &naive::forward(&graph, &masks, false));
    check_readers(&Backwards(masks).solve(&graph).unwrap(), &naive::backward(&graph, &masks));
}
