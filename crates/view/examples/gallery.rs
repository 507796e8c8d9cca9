//! Writes a sample page and picture into a folder, with the facts that the page must show:
//!
//! ```text
//! cargo run -p flowthrough-view --example gallery -- FOLDER
//! ```

#[path = "../tests/views/program.rs"]
mod program;

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use flowthrough_core::flow::{
    BackwardsFlowAnalysis, ForwardFlowAnalysis, Options, Strategy, Trace, solve,
};
use flowthrough_view::{Format, Listing, Page, Section, Solution};
use program::{HOSTILE, HOSTILE_SHOWN, Live, Program, REACHING, Reaching, variables};
use serde_json::{Value, json};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const SUM: &str =
    "s = 0; L1: if n == k goto L2; s = s + n; L2: n = n - 1; if n > 0 goto L1; return s";

fn main() -> Fallible {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: gallery FOLDER")?);
    fs::create_dir_all(&folder)?;
    let (page, mut html) = (Page::new("Gallery"), String::new());
    page.write_start(&mut html);
    add(&mut html, "reaching", &Program::new(REACHING))?;
    let tangle = add(&mut html, "tangle", &tangle())?;
    add(&mut html, "dead code", &Program::new("return; x = 1"))?;
    add(&mut html, "long", &Program::new(&vec!["x = y"; Section::MAX_VISITS + 1].join("; ")))?;
    add_hostile(&mut html)?;
    let bare = Program::new(SUM);
    (0..500)
        .for_each(|it| Section::new(&bare.listing().title(format!("sum {it}"))).write(&mut html));
    page.write_end(&mut html);
    fs::write(folder.join("page.html"), html)?;
    fs::write(folder.join("empty.html"), page.render([]))?;
    let expected = json!({"tangle": tangle, "hostile": HOSTILE_SHOWN});
    fs::write(folder.join("expected.json"), expected.to_string())?;
    Ok(fs::write(folder.join("live-variables.svg"), picture()?)?)
}

/// The picture of the manual.
fn picture() -> Fallible<String> {
    let program = Program::new(SUM);
    let result = Live(&program).solve(&program.graph)?;
    let solution = Solution::new("live-variables", &result, variables);
    Ok(program.listing().title("sum").by_block().render(Format::Svg, Some(&solution)))
}

/// Adds a section. Returns, for each step of reaching definitions, the flow after each node.
fn add(html: &mut String, title: &str, program: &Program) -> Fallible<Value> {
    let (options, mut trace) = (Options::new().strategy(Strategy::RoundRobin), Trace::default());
    let reaching = solve(Reaching(program), &program.graph, &options, &mut trace)?;
    let live = Live(program).solve_with(&program.graph, &options)?;
    let listing = program.listing().title(title);
    let mut section = Section::new(&listing);
    section
        .add(&Solution::new("reaching-definitions", &reaching, program.definitions()), &options)?;
    section.add(&Solution::new("live-variables", &live, variables), &options)?;
    section.write(html);
    let steps = trace.steps.iter();
    Ok(steps
        .map(|it| Value::from_iter(it.nodes.iter().map(|it| json!([it.node, it.output]))))
        .collect())
}

fn add_hostile(html: &mut String) -> Fallible {
    let program = Program::new("x = 1");
    let result = Reaching(&program).solve(&program.graph)?;
    let listing = Listing::new(&program.graph, |_| HOSTILE).title(HOSTILE);
    let solution = Solution::new(HOSTILE, &result, |_, facts| facts.push_str(HOSTILE));
    let mut section = Section::new(&listing);
    section.add(&solution, &Options::new())?;
    section.write(html);
    Ok(())
}

/// 150 blocks, with loops and branches that overlap.
fn tangle() -> Program {
    let pair = |it: usize| {
        let target = if it % 7 == 6 { it - 4 } else { (it + 2).min(80) };
        format!("L{it}: if x goto L{target}; v{} = x", it * it % 11)
    };
    Program::new(&Vec::from_iter((0..81).map(pair)).join("; "))
}
