use std::collections::BTreeSet;

use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_view::{Format, Listing, Solution};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::program::{HOSTILE_SHOWN, Live, Program, Reaching, variables};
use crate::with_hostile_names;

const LOOP: &str = "i = 0; L: i = i + n; if i < 9 goto L; return i; n = 1";

#[test]
fn a_graph_lists_its_edges() {
    let mut program = Program::new(LOOP);
    program.graph.add_handler(1, 3);
    let expected = "\
sum
  0     i = 0            -> 1
  1  L: i = i + n        -> 2  throws to 3
  2     if i < 9 goto L  -> 3, 1
  3     return i
  4     n = 1            unreachable

";
    assert_eq!(program.listing().title("sum").render(Format::Text, None), expected);
}

#[test]
fn short_sets_stand_beside_their_statements() {
    let program = Program::new(LOOP);
    let result = Live(&program).solve(&program.graph).unwrap();
    let expected = "\
live (backward)
        statement        before       after   change
Entry -> B1
B1 -> B2
  0     i = 0            {n}          {i, n}  -i
B2 -> B3, B2
  1  L: i = i + n        {i, n}       {i, n}
  2     if i < 9 goto L  {i, n}       {i, n}
B3 -> Exit
  3     return i         {i}          {}      +i
B4 -> Exit
  4     n = 1            unreachable
Exit

";
    let solution = Solution::new("live", &result, variables);
    assert_eq!(program.listing().by_block().render(Format::Text, Some(&solution)), expected);
}

#[test]
fn long_sets_are_wrapped_and_printed_only_where_they_do_not_follow() {
    let assignments: String = (0..500).map(|it| format!("v{it} = 0; ")).collect();
    let program = Program::new(&format!("{assignments}if x goto L; v7 = 1; L: return"));
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let text = program.listing().render(Format::Text, Some(&Solution::debug("", &result)));
    assert!(text.lines().all(|line| line.len() <= 100));
    assert!(text.contains("v7 = 1       +501 -7\n"));
    assert_eq!(text.matches("before {").count(), 2, "at the entry and at the join");
    let (_, at_join) = text.rsplit_once("before {").unwrap();
    assert_eq!(at_join.matches(',').count(), 500);
    assert!(text.len() < 50_000);
}

#[test]
fn wide_characters_stay_aligned() {
    let graph = AdjacencyGraph::from_edges(2, [(0, 1), (1, 0)]);
    let text =
        Listing::new(&graph, |node| ["変数 = 1", "abcd = 1"][node]).render(Format::Text, None);
    assert_eq!(text, "  0  変数 = 1   -> 1\n  1  abcd = 1   -> 0\n\n");
}

#[test]
fn control_characters_are_spelled_out() {
    let texts = with_hostile_names(|listing, solution| {
        let table = solution.history(&Default::default()).unwrap().table(listing);
        [listing.render(Format::Text, None), listing.render(Format::Text, Some(solution)), table]
    });
    for text in texts {
        assert!(text.starts_with(HOSTILE_SHOWN));
        assert!(text.chars().all(|it| it == '\n' || !it.is_control()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn changes_are_the_differences_of_the_sets_in_any_order(
        before in prop::sample::subsequence(Vec::from_iter('a'..='n'), 0..=14).prop_shuffle(),
        after in prop::sample::subsequence(Vec::from_iter('a'..='n'), 0..=14).prop_shuffle(),
    ) {
        let program = Program::new("x = 1");
        let result = Reaching(&program).solve(&program.graph).unwrap();
        let solution = Solution::new("", &result, |flow, facts| {
            [&before, &after][flow.len()].iter().for_each(|fact| facts.push(fact));
        });
        let text = program.listing().render(Format::Text, Some(&solution));
        let shown: BTreeSet<_> =
            text.rsplit('}').next().unwrap().split_whitespace().map(String::from).collect();
        let added = after.iter().filter(|it| !before.contains(it)).map(|it| format!("+{it}"));
        let removed = before.iter().filter(|it| !after.contains(it)).map(|it| format!("-{it}"));
        prop_assert_eq!(shown, added.chain(removed).collect::<BTreeSet<_>>());
    }
}
