//! Each view, through the public API.

mod json;
mod page;
mod pictures;
mod program;
mod report;
mod table;
mod text;

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_view::{Format, Listing, Solution};

use crate::program::{HOSTILE, Program, Reaching};

/// Shows a loop in which the title, the analysis, the labels, the texts and a fact are hostile.
fn with_hostile_names<T>(show: impl Fn(&Listing<'_>, &Solution<'_>) -> T) -> T {
    let program = Program::new("L: x = 1; if x goto L; return");
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let listing = Listing::new(&program.graph, |_| HOSTILE).title(HOSTILE).labels([Some(HOSTILE)]);
    let solution = Solution::new(HOSTILE, &result, |flow, facts| {
        flow.iter().for_each(|_| facts.push_str(HOSTILE));
    });
    show(&listing, &solution)
}

#[test]
fn an_empty_graph_shows_in_every_format() {
    let graph = AdjacencyGraph::new(0);
    let program = Program::new("return");
    let result = Reaching(&program).solve(&graph).unwrap();
    let solution = Solution::debug("reaching", &result);
    let listing = Listing::new(&graph, |node| node).title("nothing");
    for listing in [listing.clone(), listing.by_block()] {
        for format in [Format::Text, Format::Json, Format::Dot, Format::Svg] {
            for solution in [None, Some(&solution)] {
                assert!(listing.render(format, solution).contains("nothing"));
            }
        }
        assert!(solution.history(&Default::default()).unwrap().table(&listing).contains("Exit"));
    }
}

#[test]
#[should_panic = "another graph"]
fn facts_of_another_graph_are_refused() {
    let (one, two) = (Program::new("return"), Program::new("x = 1; return"));
    let result = Reaching(&two).solve(&two.graph).unwrap();
    one.listing().render(Format::Text, Some(&Solution::debug("reaching", &result)));
}
