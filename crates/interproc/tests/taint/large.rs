//! What keeps large programs quick loses no flow.

use std::fmt::Write;

use flowthrough_interproc::Program;
use flowthrough_interproc::taint::{Rules, TaintOptions};

use crate::{RULES, scene};

const CLASSES: usize = 200;

/// One call has an object of each class as its receiver, and only the last class passes data on.
fn crowd() -> String {
    let mut text = "class Main { static void main() { Task t; String s, r;
        t = staticinvoke <Main: Task any(int)>(0);
        s = READ;
        r = virtualinvoke t.<Task: String work(String)>(s);
        RUN(r);
        return; }
        static Task any(int) { Task t; int n; n := @parameter0: int;"
        .to_owned();
    for number in 0..CLASSES {
        write!(text, " t = new Task{number}; if n == {number} goto done;").unwrap();
    }
    text += " done: return t; } }\nabstract class Task { abstract String work(String); }";
    for number in 0..CLASSES {
        let end = if number == CLASSES - 1 { "\nRUN(s); return s;" } else { "return \"\";" };
        write!(
            text,
            " class Task{number} extends Task {{ String work(String) {{ Task t; String s; \
             t := @this: Task{number}; s := @parameter0: String; {end} }} }}"
        )
        .unwrap();
    }
    text
}

fn sink_lines(rules: &str, options: TaintOptions) -> Vec<(u32, bool)> {
    let (scene, rules) = (scene(&crowd()), Rules::parse(rules, "").unwrap());
    let flows = Program::new(&scene).taint_with(&rules, options).unwrap().flows;
    flows.iter().map(|it| (it.sink().line.unwrap(), it.is_approximate)).collect()
}

#[test]
fn data_goes_into_and_out_of_a_call_with_many_receivers() {
    assert_eq!(sink_lines(RULES, TaintOptions::new()), [(5, false), (9, false)]);
}

#[test]
fn a_sink_with_many_receivers_is_reported_once() {
    let rules = RULES.replace("<Shell: void run(*)>", "<Task199: * work(*)>");
    assert_eq!(sink_lines(&rules, TaintOptions::new()), [(4, false)]);
}

#[test]
fn a_coarse_analysis_has_the_same_flows_as_approximate_ones() {
    let coarse = TaintOptions::new().points_to_budget(0);
    assert_eq!(sink_lines(RULES, coarse), [(5, true), (9, true)]);
}
