//! `rewrite`

use std::fs;

use crate::{Desk, Run};

const CLASS: &str = "class A extends java.lang.Object {
    static int f() { int a, b; a = 2; b = a * 3; return b; }
    static int g() { int a, b; a = 2; b = a * 4; return b; }
}";

#[test]
fn the_passes_run_on_the_chosen_methods() {
    let desk = Desk::with(&[("A.jimple", CLASS)]);
    let summary = &desk.json("rewrite A.jimple --out a.jar --summary")[0];
    assert_eq!([&summary["classes"], &summary["methods"], &summary["failed"]], [1, 2, 0]);
    desk.out("rewrite a.jar --out a.jar --passes optimize --method f");
    assert!(desk.out("ir a.jar --method f").contains("return 6;"));
    assert!(desk.out("ir a.jar --method g").contains("* 4;"));
    assert_eq!(desk.run("rewrite a.jar --out b.jar --method nothing").status, 1);
    assert_eq!(desk.run("rewrite a.jar --out b.jar --passes optimise").status, 2);
    assert!(!desk.path("b.jar").exists());
}

#[test]
fn the_output_does_not_depend_on_threads() {
    let files: Vec<_> = (0..40)
        .map(|it| (format!("in/{it}.jimple"), CLASS.replace("class A", &format!("class A{it}"))))
        .collect();
    let desk = Desk::with(&[]);
    files.iter().for_each(|(name, text)| desk.put(name, text));
    let [one, many] = [1, 8].map(|threads| {
        desk.out(&format!("rewrite in --out out.jar --passes optimize --threads {threads}"));
        fs::read(desk.path("out.jar")).unwrap()
    });
    assert!(one == many);
}

#[test]
fn a_failure_leaves_the_target_unless_told_to_keep_going() {
    let desk = Desk::with(&[("A.jimple", CLASS), ("out.jar", "old")]);
    desk.out("rewrite A.jimple --out in");
    desk.put("in/B.class", "damaged");
    for inputs in ["in", "A.jimple missing.jar"] {
        let Run { status, err, .. } = desk.run(&format!("rewrite {inputs} --out out.jar"));
        assert!(status == 1 && err.ends_with("error: out.jar is not written\n"), "{err}");
        assert_eq!(fs::read(desk.path("out.jar")).unwrap(), b"old");
    }
    let Run { status, err, .. } = desk.run("rewrite in --out out --keep-going");
    assert!(status == 1 && err.contains("B.class: "), "{err}");
    assert_eq!(fs::read(desk.path("out/B.class")).unwrap(), b"damaged");
    assert!(desk.out("ir out/A.class").contains("* 3;"));
}

#[test]
fn an_output_within_an_input_is_no_input_of_the_next_run() {
    let desk =
        Desk::with(&[("in/A.jimple", CLASS), ("Old.jimple", &CLASS.replace(" A ", " Old "))]);
    desk.out("rewrite in --out compiled");
    for (input, out) in [("in", "in/out"), ("compiled", "compiled/out")] {
        desk.out(&format!("rewrite Old.jimple --out {out}"));
        assert_eq!(desk.json(&format!("rewrite {input} --out {out} --summary"))[0]["classes"], 1);
    }
}
