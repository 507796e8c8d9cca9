use flowthrough_core::flow::{
    BackwardsFlowAnalysis, ForwardFlowAnalysis, Options, Strategy, Trace, observe,
};
use flowthrough_view::{History, Solution};

use crate::program::{Live, Program, REACHING, Reaching, variables};

fn round_robin() -> Options {
    Options::new().strategy(Strategy::RoundRobin)
}

/// The lines that show one side of a block, with single spaces between the words.
fn rows(table: &str, side: &str) -> Vec<String> {
    let rows = table.lines().filter_map(|line| line.get(7..)?.strip_prefix(side));
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_course_table_comes_out_bit_for_bit() {
    let program = Program::new(REACHING);
    let (analysis, mut trace) = (Reaching(&program), Trace::default());
    observe(&analysis, &program.graph, &round_robin(), &mut trace).unwrap();
    let history =
        History::new("reaching", &analysis, &program.graph, &trace, program.definitions());
    let table = history.bits((1..=8).map(|it| format!("D{it}"))).table(&program.listing());
    let expected = [
        "1100 0000 1100 0000 1100 0000",
        "1011 0000 1011 1100 * 1011 1100",
        "0011 1100 0011 1100 0011 1100",
        "0011 1100 0011 1100 0011 1100",
        "0011 0010 0011 0110 * 0011 0110",
        "0011 1011 0011 1011 0011 1011",
    ];
    assert_eq!(rows(&table, "OUT"), expected);
    assert_eq!(rows(&table, "IN")[1], "1100 0000 1111 1100 * 1111 1100");
    assert!(table.contains("6 OUT new   2 OUT changed   no OUT changed\n"), "{table}");
}

#[test]
fn a_fact_outside_the_universe_is_not_lost() {
    let program = Program::new("D1: x = 1; D2: y = 2");
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let history = Solution::new("", &result, program.definitions()).history(&Options::new());
    let table = history.unwrap().bits(["D1"]).table(&program.listing());
    assert_eq!([rows(&table, "IN"), rows(&table, "OUT")], [["0"], ["{D1, D2}"]]);
}

#[test]
fn going_backwards_in_is_still_above_the_block() {
    let program = Program::new("i = 0; L: i = i + n; if i < 9 goto L; return s");
    let result = Live(&program).solve(&program.graph).unwrap();
    let history = Solution::new("live", &result, variables).history(&round_robin()).unwrap();
    let table = history.table(&program.listing());
    assert_eq!(rows(&table, "IN"), ["{n, s} {n, s}", "{i, n, s} {i, n, s}", "{s} {s}"]);
    assert_eq!(rows(&table, "OUT")[1], "{s} {i, n, s} *");
}

#[test]
fn every_visit_of_every_strategy_has_a_cell() {
    let program = Program::new(REACHING);
    let analysis = Live(&program);
    for strategy in Strategy::ALL {
        let mut trace = Trace::default();
        observe(&analysis, &program.graph, &Options::new().strategy(strategy), &mut trace).unwrap();
        let history = History::new("live", &analysis, &program.graph, &trace, variables);
        let cells = rows(&history.table(&program.listing()), "IN").concat().matches('{').count();
        assert_eq!(cells, trace.steps.len(), "{strategy:?}");
    }
}

/// An upper bound on a counter that node 1 increments and node 2 holds to 100.
struct Bound;

impl ForwardFlowAnalysis for Bound {
    type Node = usize;
    type Flow = u8;

    fn new_initial_flow(&self) -> u8 {
        0
    }

    fn entry_initial_flow(&self) -> u8 {
        0
    }

    fn merge(&self, into: &mut u8, other: &u8) {
        *into = *other.max(into);
    }

    fn flow_through(&self, flow: &mut u8, node: usize) {
        *flow = if node == 1 { flow.saturating_add(1) } else { 100.min(*flow) };
    }

    fn widen(&self, next: &mut u8, _: &u8, _: usize) {
        *next = u8::MAX;
    }
}

#[test]
fn narrowing_passes_are_named_and_wrap_into_a_second_sheet() {
    let program = Program::new("i = 0; L: i = i + 1; if i < 100 goto L; return");
    let result = Bound.solve(&program.graph).unwrap();
    let history = Solution::debug("bound", &result).history(&round_robin()).unwrap();
    let table = history.table(&program.listing());
    let inputs = rows(&table, "IN").join(" ");
    assert!(inputs.contains("{0} {1} * {255} *") && inputs.contains("{100} *"), "{table}");
    assert!(table.contains(", narrowing"));
    assert_eq!(table.matches("\nblock ").count(), 2);
    assert!(table.lines().all(|line| line.len() <= 100));
}
