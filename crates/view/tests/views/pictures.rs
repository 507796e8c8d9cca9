use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_view::{Format, Listing, Solution};
use roxmltree::Document;

use crate::program::{HOSTILE_SHOWN, Program, REACHING, Reaching};
use crate::with_hostile_names;

/// The lines of text in a picture.
fn lines(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let runs = texts.map(|text| text.descendants().filter(|it| it.is_text()));
    runs.map(|runs| runs.filter_map(|it| it.text()).collect()).collect()
}

fn without_spaces(text: &str) -> String {
    text.replace(' ', "")
}

#[test]
fn dot_has_facts_and_dashes_handlers() {
    let mut program = Program::new("D1: x = 1; if x goto D1; return; x = 2");
    program.graph.add_handler(1, 2);
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let solution = Solution::new("reaching", &result, program.definitions());
    let fresh = Program::new("x = 1");
    let first = Reaching(&fresh).solve(&fresh.graph).unwrap();
    let dot = fresh.listing().render(Format::Dot, Some(&Solution::debug("", &first)));
    assert!(dot.contains(r"x = 1   [+0]\l"), "{dot}");
    let dot = program.listing().by_block().render(Format::Dot, Some(&solution));
    for line in [
        r#"B1 [label="B1\lin  {D1}\lD1: x = 1\lout {D1}\l"];"#,
        r#"B4 [label="B4 (unreachable)\lx = 2\l", style=dotted, fontcolor=gray40];"#,
        r#"B2 -> B1 [color=royalblue, label="taken"];"#,
        "B2 -> B3 [color=black];",
        "B2 -> B3 [color=firebrick, style=dashed];",
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}

#[test]
fn svg_shows_in_out_and_changes() {
    let program = Program::new(REACHING);
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let solution = Solution::new("reaching", &result, program.definitions());
    let shown = lines(&program.listing().by_block().render(Format::Svg, Some(&solution))).join("|");
    let block = "B5|in  {D1, D3, D4, D5, D6}|D7: x = m - 3| +D7 -D1 -D5|out {D3, D4, D6, D7}";
    assert!(shown.contains(block), "{shown}");
}

#[test]
fn a_long_set_is_counted() {
    let program = Program::new("return");
    let result = Reaching(&program).solve(&program.graph).unwrap();
    let solution = Solution::new("", &result, |_, facts| (0..1000).for_each(|it| facts.push(it)));
    let shown = lines(&program.listing().render(Format::Svg, Some(&solution)));
    assert!(without_spaces(&shown.concat()).contains("46,47,and952more}"));
    assert!(shown.iter().all(|line| line.len() <= 64));
}

#[test]
fn hostile_names_stay_text_in_svg() {
    let svg = with_hostile_names(|listing, solution| listing.render(Format::Svg, Some(solution)));
    let shown = without_spaces(&lines(&svg).concat());
    // The title and the analysis, a label, three statements, and six sets.
    assert_eq!(shown.matches(&without_spaces(HOSTILE_SHOWN)).count(), 12);
    assert!(!svg.contains("<script") && !svg.contains("<b "));
}

#[test]
fn hostile_names_stay_in_their_strings_in_dot() {
    let dot = with_hostile_names(|listing, solution| listing.render(Format::Dot, Some(solution)));
    let (mut inside, mut outside, mut is_inside) = (String::new(), String::new(), false);
    let mut characters = dot.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_inside = !is_inside,
            '\\' => inside.extend(characters.next().filter(|&escaped| escaped != 'l')),
            _ => if is_inside { &mut inside } else { &mut outside }.push(character),
        }
    }
    assert!(!is_inside && !outside.contains("script") && outside.is_ascii());
    let shown = without_spaces(&inside).replace("&amp;", "&");
    assert_eq!(shown.matches(&without_spaces(HOSTILE_SHOWN)).count(), 12);
}

#[test]
fn huge_graphs_are_drawn_on_a_small_stack() {
    const NODES: usize = 6_000;
    let nest = |node| (NODES - 1 - node, node);
    let ladder = |node| (node, node + NODES / 2);
    let switch = |node| (0, 2 * node);
    for extra in [nest, ladder, switch] {
        let chain = (1..NODES).map(|node| (node - 1, node));
        let graph = AdjacencyGraph::from_edges(NODES, chain.chain((0..NODES / 2).map(extra)));
        let draw = move || Listing::new(&graph, |node| node).render(Format::Svg, None);
        let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(draw);
        let svg = thread.unwrap().join().unwrap();
        assert_eq!(svg.matches("class=\"card\"").count(), NODES);
        assert!(svg.len() < 500 * NODES);
    }
}
