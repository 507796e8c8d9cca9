use std::collections::BTreeMap;
use std::fmt::Debug;

use flowthrough_analyses::LiveVariables;
use flowthrough_cfg::{BlockGraph, UnitGraph};
use flowthrough_core::flow::{BackwardsFlowAnalysis, FlowSet, ForwardFlowAnalysis};
use flowthrough_core::ir::Scene;
use flowthrough_jimple::{Printer, parse_body};
use flowthrough_view::{Format, Listing, Solution};
use serde_json::{Value, json};

use crate::program::{HOSTILE, Program, REACHING, Reaching};
use crate::with_hostile_names;

fn parsed(listing: &Listing<'_>, solution: Option<&Solution<'_>>) -> Value {
    let text = listing.render(Format::Json, solution);
    assert_eq!(text.find('\n'), Some(text.len() - 1), "one line");
    serde_json::from_str(&text).unwrap()
}

#[test]
fn jimple_reads_by_block_with_locals_by_name() {
    let scene = Scene::new();
    let source =
        "static int f(int) { int n; n := @parameter0: int; goto end; nop; end: return n; }";
    let body = parse_body(&scene, source).unwrap();
    let graph = UnitGraph::brief(&body);
    let blocks = BlockGraph::without_escapes(&graph);
    let printer = Printer::new(&scene, &body).with_targets(|unit| blocks.block_of(unit));
    let listing = Listing::new(&graph, |unit| printer.stmt(unit)).title("<C: int f(int)>");
    let result = LiveVariables::new(&body).solve(&graph).unwrap();
    let solution = Solution::new("live-variables", &result, |flow, facts| {
        flow.iter().for_each(|local| facts.push_str(body.local_name(local)));
    });
    let expected = concat!(
        r#"{"method": "<C: int f(int)>", "analysis": "live-variables", "units": ["#,
        r#"{"text": "n := @parameter0: int", "before": [], "after": ["n"]}, "#,
        r#"{"text": "goto B3", "before": ["n"], "after": ["n"]}, "#,
        r#"{"text": "nop", "before": null, "after": null}, "#,
        r#"{"text": "return n", "before": ["n"], "after": []}]}"#,
        "\n"
    );
    assert_eq!(listing.by_block().render(Format::Json, Some(&solution)), expected);
}

#[test]
fn numbered_facts_equal_the_result_at_every_unit() {
    let program = Program::new(REACHING);
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let shown =
        parsed(&program.listing(), Some(&Solution::new("", &result, program.definitions())));
    for node in 0..program.lines.len() {
        assert_eq!(shown["units"][node]["before"], json!(result.flow_before(node)));
        assert_eq!(shown["units"][node]["after"], json!(result.flow_after(node)));
    }
}

#[test]
fn a_graph_has_its_edges_by_unit_and_by_block() {
    let mut program = Program::new("L: if x goto L; return");
    program.graph.add_handler(0, 1);
    program.graph.set_escapes(1, true);
    let edges = |[next, own]: [Value; 2]| {
        json!([{"to": next, "kind": "fall-through"}, {"to": own, "kind": "taken"},
            {"to": next, "kind": "handler"}])
    };
    let by_unit = json!({"method": "", "heads": [0], "units": [
        {"index": 0, "label": "L", "text": "if x goto L", "edges": edges([json!(1), json!(0)]),
            "escapes": false},
        {"index": 1, "text": "return", "edges": [], "escapes": true}]});
    assert_eq!(parsed(&program.listing(), None), by_unit);
    let block = json!({"name": "B1", "units": [{"index": 0, "label": "L", "text": "if x goto L"}],
        "edges": edges([json!("B2"), json!("B1")]), "escapes": false});
    assert_eq!(parsed(&program.listing().by_block(), None)["blocks"][1], block);
}

#[test]
fn hostile_names_come_back_as_they_were() {
    let [graph, facts] =
        with_hostile_names(|it, facts| [parsed(it, None), parsed(it, Some(facts))]);
    let unit = &facts["units"][0];
    let names = [&facts["method"], &facts["analysis"], &unit["text"], &unit["after"][0]];
    assert_eq!(names, [HOSTILE; 4]);
    assert_eq!(graph["units"][0]["label"], HOSTILE);
}

#[test]
fn debug_flows_split_into_the_entries_of_a_set_or_map() {
    let program = Program::new("return");
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let facts = |flow: &dyn Debug| {
        let solution = Solution::new("", &result, |_, facts| facts.push_debug(&flow));
        parsed(&program.listing(), Some(&solution))["units"][0]["after"].take()
    };
    let map = BTreeMap::from([("a, \"}", (1, ',')), ("b", (2, '\''))]);
    assert_eq!(facts(&map), json!([r#""a, \"}": (1, ',')"#, r#""b": (2, '\'')"#]));
    assert_eq!(facts(&BTreeMap::<u8, u8>::new()), json!([]));
    assert_eq!(facts(&[1, 2]), json!(["[1, 2]"]));
    assert_eq!(facts(&format_args!("{{a}} or {{b}}")), json!(["{a} or {b}"]));
}
