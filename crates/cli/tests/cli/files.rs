//! `ir --out`

use std::fs;

use crate::Desk;

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_class_gets_a_file_of_its_own_inside_the_folder() {
    let long = "L".repeat(300);
    let classes = ["a.B$C", "A.b$c", "'../up'", "'/root'", "aux", &long, &format!("{long}M")];
    let text: String = classes.iter().map(|name| format!("class {name} {{ }}\n")).collect();
    let desk = Desk::with(&[("in.jimple", &text), ("one/x.3ac", "x = 1"), ("two/x.3ac", "x = 2")]);
    assert_eq!(desk.out("ir in.jimple one two --out new/out"), "");
    let expected = [
        "%2E.%2Fup.jimple",
        "%2Froot.jimple",
        "%61ux.jimple",
        "A.b$c~2.jimple",
        &format!("{}.jimple", &long[..200]),
        &format!("{}~2.jimple", &long[..200]),
        "a.B$C.jimple",
        "x-2.3ac",
        "x.3ac",
    ];
    assert_eq!(names_in(&desk, "new/out"), expected);
    assert_eq!(names_in(&desk, "new"), ["out"]);
    assert_eq!(fs::read_to_string(desk.path("new/out/x-2.3ac")).unwrap(), "x = 2\n");
    assert_eq!(desk.json("ir new/out --summary")[0]["classes"], 9);
}

#[test]
fn an_old_file_is_replaced_whole() {
    let desk = Desk::with(&[("a.3ac", "x = 1"), ("out/a.3ac", "a much longer text")]);
    fs::hard_link(desk.path("out/a.3ac"), desk.path("old")).unwrap();
    desk.out("ir a.3ac --out out");
    let texts = ["out/a.3ac", "old"].map(|name| fs::read_to_string(desk.path(name)).unwrap());
    assert_eq!(texts, ["x = 1\n", "a much longer text"]);
}

#[test]
fn an_input_is_never_replaced() {
    let text = "x = 1 // a note";
    let desk = Desk::with(&[("a.3ac", text)]);
    let run = desk.run("ir a.3ac --out .");
    assert!(run.status == 1 && run.err.contains("this is an input"), "{run:?}");
    assert_eq!(fs::read_to_string(desk.path("a.3ac")).unwrap(), text);
    assert_eq!(names_in(&desk, "."), ["a.3ac"]);
}
