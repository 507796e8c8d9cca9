//! The commands on class files.

use serde_json::json;

use crate::{Desk, squeezed};

/// A class with one method, `static int f(int)`.
fn class_file(name: &str, code: &[u8]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>();
    let utf8 = |text: &str| [&[1], &words(&[text.len() as u16])[..], text.as_bytes()].concat();
    let texts = [name, "java/lang/Object", "f", "(I)I", "Code"].map(utf8).concat();
    let length = code.len() as u16;
    [
        &words(&[0xcafe, 0xbabe, 0, 49, 8])[..],
        &texts,
        &[7, 0, 1, 7, 0, 2],
        &words(&[0x21, 6, 7, 0, 0, 1]),
        &words(&[8, 3, 4, 1, 5, 0, length + 12, 2, 1, 0, length]),
        code,
        &words(&[0, 0, 0]),
    ]
    .concat()
}

/// `iload_0; iconst_2; imul; ireturn`
const DOUBLE: &[u8] = &[0x1a, 0x05, 0x68, 0xac];

#[test]
fn a_class_is_lifted_beside_text_inputs() {
    let desk = Desk::with(&[("in/a.3ac", "x = 1")]);
    desk.put("in/p/Twice.class", class_file("p/Twice", DOUBLE));
    let methods: Vec<_> =
        desk.json("cfg in --format json").iter().map(|it| it["method"].clone()).collect();
    assert_eq!(methods, ["<a: word program()>", "<p.Twice: int f(int)>"]);
    let reaching = desk.facts_after("reaching-definitions in --class Twice");
    assert_eq!(reaching, json!([[0], [0, 1], [0, 1]]));
    let baf = squeezed(&desk.out("ir in/p/Twice.class --form baf"));
    assert!(baf.contains("0: load.i 0;\n1: push 2;\n2: mul.i;\n3: return.i;"), "{baf}");
}

#[test]
fn a_damaged_class_or_method_does_not_stop_the_rest() {
    let desk = Desk::with(&[]);
    desk.put("Cut.class", &class_file("Cut", DOUBLE)[..70]);
    desk.put("Pops.class", class_file("Pops", &DOUBLE[1..]));
    desk.put("Twice.class", class_file("Twice", DOUBLE));
    let run = desk.run("analyze live-variables . --format json");
    assert_eq!((run.status, run.out.lines().count()), (1, 1));
    assert!(run.out.contains("<Twice: int f(int)>"));
    let errors: Vec<_> = run.err.lines().filter(|line| line.starts_with("error: ")).collect();
    assert!(
        matches!(errors[..], [cut, pops] if cut.contains("Cut.class") && pops.contains("<Pops: int f(int)>, offset 1")),
        "{errors:?}"
    );
    assert!(desk.run("ir . --summary").out.contains(r#""methods": 2, "units": 3, "failed": 2"#));
}
