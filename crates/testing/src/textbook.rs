//! Random functions of the textbook dialect, with nested loops and jumps anywhere.

use crate::random::Random;

const VARIABLES: [&str; 6] = ["p", "q", "x", "y", "z", "x"];
const OPERATORS: [&str; 14] =
    ["+", "+", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>>", "<", "=="];
const LABELS: usize = 3;

/// The text of a function.
pub fn function(seed: u64) -> String {
    let random = &mut Random(seed);
    let blocks: String = (0..LABELS).map(|it| format!("L{it}: {}", block(random, 2))).collect();
    let [x, y] = [(); 2].map(|()| random.pick(&["0", "1", "p", "3"]));
    let end = random.pick(&["return x;", "return y + z;", "z = x;"]);
    format!("fn f(p, q) {{ a = new[4]; x = {x}; y = {y}; z = q; {blocks} {end} }}")
}

fn block(random: &mut Random, depth: usize) -> String {
    (0..1 + random.below(3)).map(|_| statement(random, depth) + "\n").collect()
}

fn statement(random: &mut Random, depth: usize) -> String {
    let (target, value) = (random.pick(&VARIABLES[2..]), expression(random, 2));
    let (counter, label) = (format!("i{depth}"), random.below(LABELS));
    match random.below(if depth == 0 { 9 } else { 14 }) {
        0..5 => format!("{target} = {value};"),
        5 => format!("a[{} & 3] = {value};", operand(random)),
        6 => format!("print({value});"),
        7 => format!("if {} < {} goto L{label};", operand(random), operand(random)),
        8 => format!("{target} = g({target});"),
        9 => format!("if ({value} && {target}) {{ {} }}", block(random, depth - 1)),
        10 => {
            let [then, otherwise] = [(); 2].map(|()| block(random, depth - 1));
            format!("if ({value}) {{ {then} }} else {{ {otherwise} }}")
        }
        11 => format!(
            "{counter} = 0; do {{ {} {counter}++; }} while ({counter} < 2);",
            block(random, depth - 1)
        ),
        _ => format!(
            "{counter} = 0; while ({counter} < ({value} & 3)) {{ {} {counter}++; }}",
            block(random, depth - 1)
        ),
    }
}

fn expression(random: &mut Random, depth: usize) -> String {
    match random.below(if depth == 0 { 2 } else { 10 }) {
        0 | 1 => operand(random),
        2 => random.pick(&["(p * q)", "(x + y)", "(7 / q)", "a[1]", "a.length"]).to_owned(),
        3 => format!("{}({})", random.pick(&["-", "!", "~"]), expression(random, depth - 1)),
        4 => format!("a[{}]", random.pick(&["0", "1", "x & 3", "y"])),
        _ => {
            let [left, right] = [(); 2].map(|()| expression(random, depth - 1));
            format!("({left} {} {right})", random.pick(&OPERATORS))
        }
    }
}

fn operand(random: &mut Random) -> String {
    if random.one_in(3) { random.int().to_string() } else { random.pick(&VARIABLES).to_owned() }
}
