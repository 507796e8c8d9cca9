//! Huge functions in three-address code, each hard in its own way. Nothing in them is constant.

type Function = fn(usize) -> String;

/// Each takes the number of statements.
pub const ALL: [(&str, Function); 6] = [
    ("Straight line", straight_line),
    ("Branches", branches),
    ("Loops over arrays", loops),
    ("All variables live", all_live),
    ("Live across calls and branches", live_across_branches),
    ("Chain of copies", copies),
];

fn function(count: usize, part: impl Fn(usize) -> String, end: &str) -> String {
    let start: String = (0..20).map(|it| format!("v{it} = a[{it}]\n")).collect();
    let sum: String = (0..20).map(|it| format!(" + v{it}")).collect();
    let body: String = (1..=count).map(part).collect();
    format!("fn f(a, n) {{\nx0 = n\n{start}{body}{end}return n{sum}\n}}\n")
}

/// The sum of `x1` to `xCOUNT`, which keeps them all live.
fn sum(count: usize) -> String {
    (1..=count).map(|it| format!("n = n + x{it}\n")).collect()
}

fn straight_line(size: usize) -> String {
    let op = |it: usize| ["+", "^", "*", "-"][it % 4];
    function(size, |it| format!("v{} = v{} {} v{}\n", it % 20, it * 7 % 19, op(it), it % 17), "")
}

fn branches(size: usize) -> String {
    let part = |it| {
        let (v, w, last) = (it % 20, it * 7 % 19, it - 1);
        format!("if (x{last} < v{v}) x{it} = v{w} + {it} else x{it} = x{last} * 3\nv{v} ^= x{it}\n")
    };
    function(size / 5, part, "")
}

fn loops(size: usize) -> String {
    let part = |it| {
        let (v, w) = (it % 20, (it + 7) % 20);
        format!("i = 0\nwhile (i < n) {{ v{v} += a[i] + n * v{w}; a[i] = v{v}; i++ }}\n")
    };
    function(size / 9, part, "")
}

fn all_live(size: usize) -> String {
    function(size / 2, |it| format!("x{it} = x{} * n\n", it - 1), &sum(size / 2))
}

fn live_across_branches(size: usize) -> String {
    let part = |it| format!("x{it} = g({it})\nif (x{it} < n) x{it} = -x{it}\n");
    function(size / 4, part, &sum(size / 4))
}

fn copies(size: usize) -> String {
    let part = |it| format!("x{it} = x{}\nif (x{it} > n) x{it} = a[x{it}]\n", it - 1);
    function(size / 3, part, &format!("n = x{}\n", size / 3))
}
