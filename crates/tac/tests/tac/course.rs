//! The worked examples of the course, with their answers.

use flowthrough_analyses::{Definition, ReachingDefinitions};
use flowthrough_cfg::{Block, BlockGraph, UnitGraph};
use flowthrough_core::flow::{
    self, BitSet, FlowSet, ForwardFlowAnalysis, Options, Strategy, Trace,
};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Body, Scene};
use flowthrough_tac::Printer;

use crate::{body_of, inputs, lowered};

const LEADERS: &str = include_str!("../course/leaders.3ac");
const REACHING: &str = include_str!("../course/reaching.3ac");
const RENAMING: &str = include_str!("../course/renaming.3ac");

fn edges(blocks: &BlockGraph<'_, UnitGraph<'_>>) -> String {
    let mut edges: Vec<_> = blocks.nodes().flat_map(|block| blocks.edges(block)).collect();
    edges.sort_by_key(|edge| (edge.from, edge.to));
    edges.iter().map(|edge| format!("{}→{}", edge.from, edge.to)).collect::<Vec<_>>().join(", ")
}

/// D1 to D8 from the left.
fn bits(body: &Body, analysis: &ReachingDefinitions<'_>, set: &BitSet<Definition>) -> String {
    let labels: Vec<_> = analysis.units(set).filter_map(|unit| body.source_label(unit)).collect();
    let bit = |number| if labels.contains(&&*format!("D{number}")) { '1' } else { '0' };
    [1..5, 5..9].map(|numbers| numbers.map(bit).collect::<String>()).join(" ")
}

#[test]
fn the_files_print_as_they_are_written() {
    for text in [LEADERS, REACHING, RENAMING] {
        assert_eq!(lowered(text), text);
    }
}

#[test]
fn a_sum_of_three_takes_one_temporary() {
    assert_eq!(lowered("c = a + b + 3"), "t1 = a + b\nc = t1 + 3\n");
}

#[test]
fn a_do_loop_is_one_block_that_loops_to_itself() {
    let text = "do i = i + 1; while (a[i] < v);";
    assert_eq!(lowered(text), "1: i = i + 1\n2: t1 = a[i]\n3: if t1 < v goto 1\n");
    let body = body_of(&Scene::new(), text);
    assert_eq!(edges(&BlockGraph::new(&UnitGraph::brief(&body))), "Entry→B1, B1→B1, B1→Exit");
}

#[test]
fn leaders_and_edges() {
    let scene = Scene::new();
    let body = body_of(&scene, LEADERS);
    let graph = UnitGraph::brief(&body);
    let blocks = BlockGraph::new(&graph);
    let leaders = blocks.nodes().filter_map(|block| blocks.members(block).next());
    assert_eq!(leaders.map(|it| body.index_of(it) + 1).collect::<Vec<_>>(), [1, 3, 5, 7, 11, 12]);
    assert_eq!(
        edges(&blocks),
        "Entry→B1, B1→B2, B2→B3, B2→B4, B3→B4, B4→B5, B4→B6, B5→B2, B6→Exit"
    );
    let printer = Printer::new(&scene, &body).with_targets(|unit| blocks.block_of(unit));
    assert_eq!(printer.stmt(body.unit_at(3)).to_string(), "if z < x goto B4");
    assert_eq!(inputs(&body), ["input", "p", "q"]);
}

#[test]
fn the_first_block_generates_and_kills() {
    let body = body_of(&Scene::new(), REACHING);
    let graph = UnitGraph::brief(&body);
    let analysis = ReachingDefinitions::new(&body);
    let through_first_block = |mut set| {
        let blocks = BlockGraph::new(&graph);
        blocks.members(Block::Basic(1)).for_each(|unit| analysis.flow_through(&mut set, unit));
        set
    };
    let mut killed: BitSet<_> = body.units().filter_map(|unit| analysis.definition(unit)).collect();
    killed.subtract(&through_first_block(killed.clone()));
    assert_eq!(bits(&body, &analysis, &through_first_block(BitSet::new())), "1100 0000");
    assert_eq!(bits(&body, &analysis, &killed), "0001 1010");
}

#[test]
fn round_robin_takes_three_passes() {
    let body = body_of(&Scene::new(), REACHING);
    let graph = UnitGraph::brief(&body);
    let analysis = ReachingDefinitions::new(&body);
    let mut trace = Trace::default();
    let options = Options::new().strategy(Strategy::RoundRobin);
    assert_eq!(flow::observe(&analysis, &graph, &options, &mut trace).unwrap().passes, 3);
    trace.steps.sort_by_key(|step| (body.index_of(step.visit.first), step.visit.pass));
    let outputs = trace.steps.iter().map(|step| &step.nodes.last().unwrap().output);
    let table: Vec<_> = outputs.map(|output| bits(&body, &analysis, output)).collect();
    let expected = [
        ["1100 0000", "1100 0000", "1100 0000"],
        ["1011 0000", "1011 1100", "1011 1100"],
        ["0011 1100", "0011 1100", "0011 1100"],
        ["0011 1100", "0011 1100", "0011 1100"],
        ["0011 0010", "0011 0110", "0011 0110"],
        ["0011 1011", "0011 1011", "0011 1011"],
    ];
    assert_eq!(table, expected.as_flattened());
}
