//! The page's data. `check-page` tests what the browser makes of it.

use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis, Options};
use flowthrough_view::{Listing, Page, Section, Solution};
use serde_json::Value;

use crate::program::{HOSTILE, HOSTILE_SHOWN, Live, Program, Reaching};
use crate::with_hostile_names;

fn page(listing: &Listing<'_>, solution: &Solution<'_>) -> String {
    let mut section = Section::new(listing);
    section.add(solution, &Options::new()).unwrap();
    Page::new(HOSTILE).render([section])
}

/// The first section, read as a browser does: up to the first end tag.
fn data(page: &str) -> Value {
    let (_, rest) = page.split_once("<script type=\"application/json\"").unwrap();
    serde_json::from_str(rest.split_once('>').unwrap().1.split_once("</").unwrap().0).unwrap()
}

#[test]
fn hostile_names_stay_text() {
    let page = with_hostile_names(page);
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<!--") && !page.contains('\0'));
    let data = data(&page);
    assert_eq!([&data["units"][1], &data["analyses"][0]["facts"][0]], [HOSTILE_SHOWN; 2]);
    assert_eq!(data["analyses"][0]["name"], HOSTILE_SHOWN);
}

#[test]
fn a_page_is_the_same_each_time() {
    assert_eq!(with_hostile_names(page), with_hostile_names(page));
}

#[test]
fn growing_sets_take_linear_space() {
    let size = |count: usize| {
        let lines: Vec<_> = (0..count).map(|it| format!("v{it} = 0")).collect();
        let program = Program::new(&lines.join("; "));
        let result = Reaching(&program).solve(&program.graph).unwrap();
        let solution = Solution::new("", &result, program.definitions());
        data(&page(&program.listing(), &solution)).to_string().len()
    };
    assert!(size(400) < 5 * size(100));
}

#[test]
fn a_long_trace_is_cut_and_the_result_is_whole() {
    let nodes = Section::MAX_VISITS + 1_000;
    let program = Program::new(&vec!["x = y"; nodes].join("; "));
    let result = Live(&program).solve(&program.graph).unwrap();
    let data = data(&page(&program.listing(), &Solution::debug("live", &result)));
    let analysis = &data["analyses"][0];
    assert!(analysis["dropped"].as_u64() > Some(0));
    let steps = analysis["steps"].as_array().unwrap();
    let visits: usize = steps.iter().map(|step| (step.as_array().unwrap().len() - 3) / 2).sum();
    assert!((Section::MAX_VISITS - 128..=Section::MAX_VISITS).contains(&visits));
    let flows = analysis["result"].as_array().unwrap();
    assert_eq!(flows.iter().filter(|&flow| flow != 0).count(), 2 * nodes);
}
