//! Huge methods of the shapes that make a dense analysis quadratic.

use std::fmt::Write;

/// By name, a piece of code that is repeated. `#` is the number of the repetition, and `^` the one
/// before. Each repetition has its own `int t` and `Cell r`.
pub const SHAPES: [(&str, &str); 10] = [
    ("one local in every expression", "x = x + #;"),
    ("constants that pile up", "t# = #; if n > # goto L#; x = t# + 1; L#: nop;"),
    ("expressions that pile up", "t# = n * #; x = x + t#; if x > 0 goto L#; y = t#; L#: nop;"),
    (
        "reads between calls",
        "t# = c.<Cell: int value>; y = t# + 1; r# = c; x = r#.<Cell: int value>; staticinvoke <Main: void g()>();",
    ),
    ("a chain of copies", "r# = r^; t# = t^; if n > # goto L#; c = r#; L#: nop;"),
    ("loops in a row", "t# = 0; L#: t# = t# + 1; x = t# * n; if t# < n goto L#;"),
    ("one handler for all", "t# = #; r# = c; y = staticinvoke <Main: int g(int)>(t#);"),
    ("one join for all", "t# = #; x = n + #; if n == # goto End;"),
    ("a table to fill", "r# = new Cell; a[#] = #; t# = a[#];"),
    (
        "constants that a second trip loses",
        "t# = y + #; r# = null; if n > # goto L#; x = n; L#: nop;",
    ),
];

/// The text of a method with about so many statements, all in one loop and under one trap.
pub fn method(piece: &str, statements: usize) -> String {
    let count = statements / piece.matches(';').count();
    let mut text = "static int f(int, Cell, int[]) {
        int n, x, y; Cell c; int[] a; java.lang.Throwable e;"
        .to_owned();
    (0..=count).for_each(|it| writeln!(text, "int t{it}; Cell r{it};").unwrap());
    text += "n := @parameter0: int; c := @parameter1: Cell; a := @parameter2: int[];
        x = 0; y = 0; Start: t0 = 7; r0 = c;";
    for it in 1..=count {
        text += &piece.replace('#', &it.to_string()).replace('^', &(it - 1).to_string());
    }
    text + "End: y = n; if x > y goto Start; return x; Handler: e := @caughtexception; return y;
        catch java.lang.Throwable from Start to End with Handler; }"
}
