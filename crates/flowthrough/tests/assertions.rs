//! The rewriter fits checks into methods that have little room for them.

#![cfg(feature = "jvm")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use flowthrough::rewrite::Rewriter;
use flowthrough::transform::assertions::Assertions;
use flowthrough::transform::pass_fn;

#[test]
fn a_method_that_would_be_too_large_gets_fewer_checks() {
    let folder = tempfile::tempdir().unwrap();
    let [text, classes, checked] =
        ["Big.jimple", "classes", "checked"].map(|it| folder.path().join(it));
    let step = "x = n & 1023; n = staticinvoke <Big: int f(int)>(x);".repeat(4_000);
    let class = format!("class Big {{ static int f(int n) {{ int x; {step} return n; }} }}");
    std::fs::write(&text, class).unwrap();
    let from_text = flowthrough::load(text).unwrap();
    Rewriter::new(&from_text).write(&classes).unwrap();
    let report = Rewriter::new(&from_text).asserting(Assertions::stock()).write(&checked).unwrap();
    assert!(report.claims.total() > 500 && report.claims.unchecked() > 0, "{report:?}");

    let (scene, runs) = (flowthrough::load(classes).unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = runs.clone();
    let count_runs = pass_fn("count", move |_, _| Ok(counter.fetch_add(1, Ordering::Relaxed) > 0));
    let rewriter = Rewriter::new(&scene).pass(count_runs).asserting(Assertions::stock());
    let report = rewriter.write(checked).unwrap();
    let (inserted, left_out) = (report.claims.total(), report.claims.unchecked());
    assert!(inserted > 500 && left_out > 0 && inserted + left_out == 4_000, "{report:?}");
    let notice = format!(
        "<Big: int f(int)>: only {inserted} of its claims are checked, as all would not fit"
    );
    assert_eq!((report.notices, report.kept), (vec![notice], 0));
    assert_eq!(runs.load(Ordering::Relaxed), 1);
}
