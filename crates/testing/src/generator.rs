//! Random methods, as Jimple, with few locals and much aliasing, and jumps and traps anywhere.
//!
//! To generate a new kind of statement, add a line to `STATEMENTS`.

use std::fmt::Write;

use flowthrough_core::ir::Scene;

use crate::random::Random;

/// `Missing` is not here. In truth it has `static volatile int shared`.
const CLASSES: &str = "
    class Cell extends java.lang.Object { int value; long wide; volatile int flag; Cell next; }
    interface Tagged extends java.lang.Object {}
    class SubCell extends Cell implements Tagged {}
    class Meddler extends java.lang.Object { static int token; }
    class Main extends java.lang.Object { static int counter; static volatile int ready; }";

/// Only `u0` and `e0` may be unassigned, and nothing reads them.
const PROLOGUE: &str = "static int f(int, int, long, int[], int[], Cell, SubCell) {
    int i0, i1, i2, i3, u0; long l0, l1; int[] a0, a1; Cell c0, c1; SubCell s0;
    java.lang.Object o0; java.lang.Throwable e0;
    i0 := @parameter0: int; i1 := @parameter1: int; l0 := @parameter2: long;
    a0 := @parameter3: int[]; a1 := @parameter4: int[];
    c0 := @parameter5: Cell; s0 := @parameter6: SubCell;
    i2 = #k; i3 = i0; l1 = 5L; c1 = s0; o0 = #d;\n";

/// Each with its weight. [`fill`] says what the holes stand for.
const STATEMENTS: &[(usize, &str)] = &[
    (6, "#i = #k;"),
    (5, "#i = #i;"),
    (8, "#i = #n #+ #n;"),
    (5, "#i = i0 + i1;"),
    (3, "#i = i2 * 2;"),
    (3, "i2 = i2 + 1;"),
    (1, "i3 = i3 - 1;"),
    (1, "#i = neg #i;"),
    (1, "#i = (#t) #i;"),
    (1, "#i = (int) #l;"),
    (1, "#i = #l cmp #m;"),
    (1, "u0 = #n;"),
    (1, "#l = #m;"),
    (1, "#l = (long) #i;"),
    (2, "#l = #l #* #m;"),
    (1, "#l = #l #> #n;"),
    (3, "#i = #a[#n];"),
    (3, "#i = a0[0];"),
    (3, "#a[#n] = #n;"),
    (1, "a1[0] = #n;"),
    (2, "#i = lengthof #a;"),
    (2, "#a = #a;"),
    (1, "#a = newarray (int)[#n];"),
    (5, "#i = #c.<Cell: int value>;"),
    (2, "#c.<Cell: int value> = #n;"),
    (1, "#i = s0.<SubCell: int value>;"),
    (2, "s0.<SubCell: int value> = #n;"),
    (1, "#l = #c.<Cell: long wide>;"),
    (1, "#c.<Cell: long wide> = #m;"),
    (1, "#d = #c.<Cell: Cell next>;"),
    (1, "#c.<Cell: Cell next> = #c;"),
    (1, "#i = #c.<Cell: int flag>;"),
    (3, "#i = <Main: int counter>;"),
    (1, "<Main: int counter> = #n;"),
    (1, "#i = <Main: int ready>;"),
    (1, "<Main: int ready> = #n;"),
    (1, "#i = <Meddler: int token>;"),
    (1, "<Meddler: int token> = #n;"),
    (1, "#i = <Missing: int shared>;"),
    (3, "#d = #c;"),
    (1, "#d = null;"),
    (1, "#d = new Cell;"),
    (1, "s0 = new SubCell;"),
    (1, "o0 = new Meddler;"),
    (1, "o0 = #c;"),
    (1, "o0 = #s;"),
    (1, "s0 = (SubCell) #c;"),
    (1, "#d = (Cell) o0;"),
    (1, "#i = #c instanceof SubCell;"),
    (1, "#i = staticinvoke <Main: int g(int)>(#n);"),
    (1, "staticinvoke <Main: void h(Cell)>(#c);"),
    (1, "#d = virtualinvoke #c.<Cell: Cell other()>();"),
    (1, "entermonitor #c;"),
    (1, "exitmonitor #c;"),
    (9, "if #i #< #n goto #L;"),
    (2, "i3 = #c instanceof SubCell; if i3 #= 0 goto #L;"),
    (2, "i3 = o0 instanceof #C; if i3 #= 0 goto #L;"),
    (1, "o0 = (#C) o0;"),
    (1, "o0 = #a;"),
    (2, "i3 = #l cmp #m; if i3 #< 0 goto #L;"),
    (4, "i3 = lengthof #a; if #i #< i3 goto #L;"),
    (2, "i3 = lengthof a0; i2 = i3 - 1; i1 = a0[#i];"),
    (1, "i3 = lengthof a0; i2 = #i #+ i3; a0[i2] = 1;"),
    (2, "i3 = i2; i2 = i2 - 1; if i3 #< #n goto #L;"),
    (1, "if #c #= #c goto #L;"),
    (2, "if #c #= null goto #L;"),
    (1, "if o0 #= #s goto #L;"),
    (1, "goto #L;"),
    (1, "tableswitch(#i) { case 0: goto #L; case 1: goto #L; default: goto #L; };"),
    (1, "lookupswitch(#i) { case -1: goto #L; case 2: goto #L; default: goto #L; };"),
];

const CAUGHT: [&str; 5] =
    ["Throwable", "Throwable", "RuntimeException", "NullPointerException", "ArithmeticException"];

/// The classes that the methods use.
pub fn scene() -> Scene {
    let mut scene = Scene::new();
    for class in flowthrough_jimple::parse(&scene, CLASSES).unwrap() {
        scene.add_class(class).unwrap();
    }
    scene
}

/// The text of a method of `Main`.
pub fn method(seed: u64) -> String {
    let random = &mut Random(seed);
    let length = 4 + random.below(28);
    // Each method draws on a few kinds of statement, so that they meet often.
    let kinds = STATEMENTS.iter().filter(|_| random.one_in(3));
    let mut kinds: Vec<_> = kinds.flat_map(|&(weight, text)| vec![text; weight]).collect();
    kinds.push("if #i #< #n goto #L;");
    let mut text = PROLOGUE.to_owned();
    for label in 0..length {
        writeln!(text, "  L{label}: {}", random.pick(&kinds)).unwrap();
    }
    writeln!(text, "  L{length}: return #i;").unwrap();
    let handlers = random.below(3);
    for handler in 0..handlers {
        writeln!(text, "  H{handler}: e0 := @caughtexception; goto #L;").unwrap();
    }
    for handler in 0..handlers {
        let (class, begin) = (random.pick(&CAUGHT), random.below(length));
        let end = begin + 1 + random.below(length - begin);
        writeln!(text, "  catch java.lang.{class} from L{begin} to L{end} with H{handler};")
            .unwrap();
    }
    let mut parts = text.split('#');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| text + &fill(&part[..1], length, random) + &part[1..]) + "}"
}

fn fill(hole: &str, last_label: usize, random: &mut Random) -> String {
    let choices: &[&str] = match hole {
        "k" => return random.int().to_string(),
        "n" if random.one_in(2) => return random.int().to_string(),
        "m" if random.one_in(2) => {
            return format!("{}L", i64::from(random.int()) << random.below(34));
        }
        "L" => return format!("L{}", random.below(last_label + 1)),
        "i" | "n" => &["i0", "i1", "i2", "i3"],
        "l" | "m" => &["l0", "l1"],
        "a" => &["a0", "a1"],
        "c" => &["c0", "c1", "s0"],
        "d" => &["c0", "c1"],
        "s" => &["\"a\"", "\"b\""],
        "C" => &["Cell", "SubCell", "Meddler", "Tagged", "int[]", "java.io.Serializable"],
        "t" => &["byte", "char", "short"],
        "+" => &["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"],
        "*" => &["+", "-", "*", "/", "%", "&"],
        ">" => &["<<", ">>", ">>>"],
        "<" => &["==", "!=", "<", "<=", ">", ">="],
        "=" => &["==", "!="],
        _ => panic!("there is no hole #{hole}"),
    };
    random.pick(choices).to_owned()
}
