//! Writes one random program in two languages. Every loop, jump back and call burns fuel, so it ends.

use flowthrough_testing::random::Random;

/// The same text in three-address code and in C. The C needs the helpers of `harness.c`.
#[derive(Clone, Default)]
pub struct Twins {
    /// With nested expressions and structured statements.
    pub tac: String,
    /// For `gcc -fwrapv`.
    pub c: String,
}

/// Formats both twins, from one template or from one for each.
macro_rules! twins {
    ($both:literal $(, $part:ident)*) => { twins!($both / $both $(, $part)*) };
    ($tac:literal / $c:literal $(, $part:ident)*) => {
        Twins { tac: format!($tac $(, $part = $part.tac)*), c: format!($c $(, $part = $part.c)*) }
    };
}

/// Each array has at least so many elements.
const LENGTH: usize = 4;
const EDGES: [i64; 10] = [
    i64::MIN,
    i64::MAX,
    i64::MIN + 1,
    1 << 31,
    -(1 << 31),
    (1 << 31) - 1,
    1 << 32,
    1 << 62,
    -(1 << 31) - 1,
    0x1234_5678_9abc,
];

/// Its entry is `pSEED`, which takes nothing.
pub fn generate(seed: u64) -> Twins {
    let mut random = Random(seed);
    let arities = (0..=random.below(3)).map(|_| random.below(10)).collect();
    let mut generator =
        Generator { random, seed, arities, variables: 0, labels: 0, in_loop: false };
    let mut program = Twins::default();
    for index in 0..generator.arities.len() {
        program.c += &format!("{};\n", generator.header(index).c);
    }
    for index in 0..generator.arities.len() {
        program.push(&generator.function(index));
    }
    let numbers: String = (0..generator.arities[0]).map(|it| format!(", {}", it * it)).collect();
    program.push(&twins!(
        "fn p{seed}() {{ a = new[{LENGTH}]; return p{seed}f0(2, a{numbers}) }}\n"
            / "long p{seed}(void) {{ return p{seed}f0(2, array({LENGTH}){numbers}); }}\n"
    ));
    program
}

impl Twins {
    fn list(count: usize, mut item: impl FnMut(usize) -> Self) -> Self {
        let mut list = Self::default();
        (0..count).for_each(|it| list.push(&item(it)));
        list
    }

    fn push(&mut self, other: &Self) {
        self.tac += &other.tac;
        self.c += &other.c;
    }
}

struct Generator {
    random: Random,
    seed: u64,
    /// How many numbers each function takes, after a depth and an array.
    arities: Vec<usize>,
    /// How many `v0`, `v1`, ... the function has.
    variables: usize,
    labels: usize,
    in_loop: bool,
}

impl Generator {
    fn header(&self, index: usize) -> Twins {
        let seed = self.seed;
        let parameters = Twins::list(self.arities[index], |it| twins!(", v{it}" / ", long v{it}"));
        twins!(
            "fn p{seed}f{index}(depth, a{parameters})"
                / "static long p{seed}f{index}(long depth, long *a{parameters})",
            parameters
        )
    }

    /// With 24 variables, all live at the end, many are spilled.
    fn function(&mut self, index: usize) -> Twins {
        let (header, arity) = (self.header(index), self.arities[index]);
        self.variables = self.random.pick(&[3, 6, 12, 24]).max(arity);
        let mut start = twins!(
            "fuel = 12; b = new[{LENGTH} + 1]\n"
                / "long fuel = 12, *b = array({LENGTH} + 1), *swap;\n"
        );
        for variable in arity..self.variables {
            let value = if self.random.one_in(2) {
                self.number()
            } else {
                twins!("a[{variable} & 3] + depth")
            };
            start.push(&twins!("v{variable} = {value}\n" / "long v{variable} = {value};\n", value));
        }
        if arity > 0 && self.random.one_in(2) {
            let (left, right, result) =
                (self.random.below(arity), self.number(), self.random.below(arity));
            let mut early = twins!("if (v{left} == {right}) return v{result};\n", right);
            early.push(&start);
            start = early;
        }
        let body = self.block(3, 10);
        let sum = Twins::list(self.random.pick(&[1, self.variables]), |it| {
            twins!(" + v{it} * (2 * {it} + 1)")
        });
        twins!("{header} {{\n{start}{body}return a[0] + b[1]{sum};\n}}\n", header, start, body, sum)
    }

    fn block(&mut self, depth: usize, most: usize) -> Twins {
        Twins::list(1 + self.random.below(most), |_| self.statement(depth))
    }

    fn statement(&mut self, depth: usize) -> Twins {
        let (target, other, value) = (self.variable(), self.variable(), self.expression(2));
        match self.random.below(if depth == 0 { 12 } else { 18 }) {
            0..=3 => twins!("{target} = {value};\n", target, value),
            4 => twins!("{target} = {other};\n", target, other),
            5 | 6 => {
                let element = self.element(1);
                twins!("{element} = {value};\n", element, value)
            }
            7 => {
                let rest = self.arguments(7);
                twins!("{target} = observe({value}{rest});\n", target, value, rest)
            }
            8 => {
                let (seed, index) = (self.seed, self.random.below(self.arities.len()));
                let (array, rest) = (self.array(), self.arguments(self.arities[index]));
                twins!(
                    "if (depth > 0 && fuel > 0) {{ fuel -= 4; {target} = p{seed}f{index}(depth - 1, {array}{rest}); }}\n",
                    target,
                    rest
                )
            }
            9 if self.random.one_in(2) => twins!("swap = a; a = b; b = swap;\n"),
            9 => twins!(
                "b = new[{LENGTH} + ({value} & 3)];\n" / "b = array({LENGTH} + ({value} & 3));\n",
                value
            ),
            10 if self.in_loop => {
                let jump = self.random.pick(&["break", "continue"]);
                twins!("if ({value}) {jump};\n", value)
            }
            10 if self.random.one_in(4) => twins!("if ({value}) return {target};\n", value, target),
            10 | 11 => twins!("{target} += {other} - {value};\n", target, other, value),
            12 | 13 => {
                let (yes, no) = (self.block(depth - 1, 3), self.block(depth - 1, 2));
                twins!("if ({value}) {{\n{yes}}} else {{\n{no}}}\n", value, yes, no)
            }
            14 => self.jumps(depth, &value),
            kind => self.repetition(kind, depth, &value),
        }
    }

    /// A loop with two entries.
    fn jumps(&mut self, depth: usize, test: &Twins) -> Twins {
        self.labels += 1;
        let (label, first, second) =
            (self.labels, self.block(depth - 1, 2), self.block(depth - 1, 2));
        twins!(
            "if ({test}) goto M{label};\nT{label}: fuel--;\n{first}M{label}: fuel--;\n{second}if (fuel > 5) goto T{label};\n",
            test,
            first,
            second
        )
    }

    fn repetition(&mut self, kind: usize, depth: usize, test: &Twins) -> Twins {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(depth - 1, 4);
        self.in_loop = outer;
        match kind {
            15 => twins!("while (fuel > 0) {{\nfuel--;\n{body}}}\n", body),
            16 => twins!("do {{\nfuel--;\n{body}}} while (fuel > 0 && {test});\n", body, test),
            // The first index is one that the compiler can prove; the second may be stale.
            _ => twins!(
                "i{depth} = 0; while (i{depth} < b.length && fuel > 0) {{\nb[i{depth}] += 1; i{depth}++; fuel--;\n{body}v0 += b[i{depth} - 1];\n}}\n"
                    / "for (long i = 0; i < b[-1] && fuel > 0;) {{\nb[i] += 1; i++; fuel--;\n{body}v0 += *at(b, i - 1);\n}}\n",
                body
            ),
        }
    }

    fn arguments(&mut self, count: usize) -> Twins {
        let mut list = Twins::default();
        for _ in 0..count {
            let argument = self.expression(0);
            list.push(&twins!(", {argument}", argument));
        }
        list
    }

    fn expression(&mut self, depth: usize) -> Twins {
        if depth == 0 || self.random.one_in(5) {
            return if self.random.one_in(3) { self.number() } else { self.variable() };
        }
        let (left, right) = (self.expression(depth - 1), self.expression(depth - 1));
        match self.random.below(16) {
            0..=6 => {
                let op = self.random.pick(&["+", "+", "-", "-", "*", "&", "|", "^"]);
                twins!("({left} {op} {right})", left, right)
            }
            7 | 8 => {
                let op = self.random.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]);
                twins!("({left} {op} {right})" / "((long)({left} {op} {right}))", left, right)
            }
            9 => {
                let (op, name) =
                    self.random.pick(&[("<<", "left"), (">>", "right"), (">>>", "logical")]);
                twins!("({left} {op} {right})" / "shift_{name}({left}, {right})", left, right)
            }
            10 | 11 => self.division(&left, right),
            12 => {
                let op = self.random.pick(&["-", "~", "!"]);
                twins!("({op}{left})" / "((long){op}{left})", left)
            }
            13 => {
                let (test, array) = (self.variable(), self.array());
                twins!(
                    "({test} > {array}.length ? {left} : {right})"
                        / "({test} > {array}[-1] ? {left} : {right})",
                    test,
                    left,
                    right
                )
            }
            _ => self.element(depth - 1),
        }
    }

    /// Few divisors can be zero, or few programs would get far.
    fn division(&mut self, left: &Twins, right: Twins) -> Twins {
        let (op, name) = self.random.pick(&[("/", "quotient"), ("%", "modulus")]);
        let power = 1u64 << self.random.below(63);
        let right = match self.random.below(24) {
            0 => right,
            1..8 => twins!("{power}" / "{power}L"),
            _ => twins!("({right} | 1)", right),
        };
        twins!("({left} {op} {right})" / "{name}({left}, {right})", left, right)
    }

    fn element(&mut self, depth: usize) -> Twins {
        let (array, index) = (self.array(), self.expression(depth));
        let index = match self.random.below(80) {
            0 => index,
            1..20 => {
                let constant = self.random.below(LENGTH);
                twins!("{constant}")
            }
            _ => twins!("{index} & 3", index),
        };
        twins!("{array}[{index}]" / "(*at({array}, {index}))", index)
    }

    fn array(&mut self) -> &'static str {
        self.random.pick(&["a", "b"])
    }

    fn variable(&mut self) -> Twins {
        let index = self.random.below(self.variables);
        twins!("v{index}")
    }

    fn number(&mut self) -> Twins {
        let number = match self.random.below(4) {
            0 => self.random.pick(&EDGES),
            1 => self.random.below(140) as i64 - 70,
            _ => self.random.below(5) as i64 - 1,
        };
        twins!("({number})" / "((long){number:#x}UL)")
    }
}
