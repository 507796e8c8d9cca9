//! Random statements. Each can complete normally as javac sees it, so none is unreachable.

use super::generator::{Access, Generator, Variable};
use super::types::Type::{self, *};

const EXCEPTIONS: &[&str] = &[
    "ArithmeticException",
    "ArithmeticException",
    "NullPointerException",
    "ArrayIndexOutOfBoundsException",
    "ClassCastException | IllegalStateException",
    "NegativeArraySizeException | ArrayStoreException",
    "LinkageError",
];

/// A statement that adds a value to the trace.
pub fn trace(of: Type, value: &str) -> String {
    match of {
        Boolean => format!("t({value} ? 1 : 2);\n"),
        // The name of a lambda's class differs between runs.
        Function => format!("t({value}.applyAsInt(3));\n"),
        _ => format!("t({value});\n"),
    }
}

impl Generator {
    /// Up to this many statements, in the current scope.
    pub fn statements(&mut self, most: u32, depth: u32) -> String {
        let count = 1 + self.below(most);
        (0..count).map(|_| self.statement(depth)).collect()
    }

    pub fn block(&mut self, depth: u32) -> String {
        format!("{{\n{}}}\n", self.scoped(|this| this.statements(3, depth)))
    }

    /// A statement with at most `depth` levels of statements in it.
    pub fn statement(&mut self, depth: u32) -> String {
        self.budget = self.budget.saturating_sub(1);
        let Some(below) = depth.checked_sub(1).filter(|_| self.budget > 0) else {
            return self.simple_statement();
        };
        match self.below(100) {
            0..12 => self.if_statement(below),
            12..27 => self.loop_statement(below),
            27..39 => self.try_statement(below),
            39..45 => self.switch_statement(below),
            45..48 => self.synchronized_statement(below),
            48..50 => {
                let label = self.fresh_name();
                format!("{label}: {}", self.with_jumps(&[format!("break {label};")], below))
            }
            50..68 => self.plant(below),
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> String {
        let of = self.variable(|_| true).map_or(Int, |it| it.of);
        match self.below(100) {
            0..14 => self.declaration(),
            14..58 => self.assignment(of, 2).map_or(String::new(), |it| it + ";\n"),
            58..68 => format!("if ({}) {}\n", self.condition(0), self.jump()),
            68..78 => match self.try_pick(&self.scope.callees.clone()) {
                Some(method) if self.chance(30) => self.call_of(&method, 1) + ";\n",
                Some(method) => trace(method.returns, &self.call_of(&method, 1)),
                None => self.declaration(),
            },
            _ => trace(of, &self.expression(of, 2)),
        }
    }

    /// Many start as constants or copies. javac folds neither, unless the variable is final.
    pub fn declaration(&mut self) -> String {
        let of = self.any_type();
        let value = match self.below(10) {
            _ if of == Function => self.lambda(),
            0..3 => self.constant(of),
            3..5 => self.leaf(of),
            _ => self.expression(of, 2),
        };
        let (modifier, access) =
            if self.chance(12) { ("final ", Access::Final) } else { ("", Access::Assignable) };
        format!("{modifier}{} {} = {value};\n", of.name(), self.declare(of, access))
    }

    fn jump(&mut self) -> String {
        let jump = self.try_pick(&self.scope.jumps.clone()).filter(|_| self.chance(80));
        jump.unwrap_or_else(|| match self.scope.returns.filter(|_| self.chance(65)) {
            Some(of) => format!("return {};", self.expression(of, 1)),
            _ => "throw new IllegalStateException();".into(),
        })
    }

    fn with_jumps(&mut self, jumps: &[String], depth: u32) -> String {
        self.scoped(|this| {
            this.scope.jumps.extend_from_slice(jumps);
            this.block(depth)
        })
    }

    fn if_statement(&mut self, depth: u32) -> String {
        let (condition, then) = (self.condition(1), self.block(depth));
        match self.below(10) {
            0..4 => format!("if ({condition}) {then}else {}", self.block(depth)),
            4 => format!("if ({condition}) {{\n{then}{}\n}}\n", self.jump()),
            _ => format!("if ({condition}) {then}"),
        }
    }

    fn loop_statement(&mut self, depth: u32) -> String {
        self.loop_around(|this| this.statements(3, depth))
    }

    /// A loop of any form, which runs from zero to five times.
    pub fn loop_around(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        self.scoped(|this| {
            let label = this.fresh_name();
            let limit = match this.chance(60) {
                true => this.pick(&["0", "2", "3", "3", "4"]).into(),
                false => format!("({} & 3)", this.expression(Int, 1)),
            };
            let array = this.leaf(Array(&Int));
            let counter = this.declare(Int, Access::Counter);
            let also = if this.chance(20) { format!(" && {}", this.condition(0)) } else { String::new() };
            let jumps = ["break;", "continue;", "break _;", "continue _;"];
            this.scope.jumps.extend(jumps.map(|it| it.replace('_', &label)));
            let body = body(this);
            let (start, test) = (format!("int {counter} = 0;"), format!("{counter}++ < {limit}{also}"));
            match this.below(10) {
                0..4 => format!("{label}: for ({start} {counter} < {limit}{also}; {counter}++) {{\n{body}}}\n"),
                4 => format!("{label}: for (int {counter} = {limit}; {counter} > 0; {counter}--) {{\n{body}}}\n"),
                5 => format!("{label}: for (int {counter} : {array}) {{\n{body}}}\n"),
                6 => format!("{start}\n{label}: while ({test}) {{\n{body}}}\n"),
                7 => format!("{start}\n{label}: while (true) {{\nif (!({test})) break;\n{body}}}\n"),
                _ => format!("{start}\n{label}: do {{\n{body}}} while ({test});\n"),
            }
        })
    }

    fn try_statement(&mut self, depth: u32) -> String {
        let hazard = self.hazard();
        let body = self.scoped(|this| {
            let [before, after] = [(); 2].map(|()| this.statements(2, depth));
            before + &hazard + &after
        });
        let mut text = format!("try {{\n{body}}}\n");
        let shape = self.below(10);
        if shape < 6 {
            let class = self.pick(EXCEPTIONS);
            text += &self.handler(class, depth);
        }
        if (3..9).contains(&shape) {
            let class = self.pick(&["RuntimeException", "RuntimeException", "Throwable"]);
            text += &self.handler(class, depth);
        }
        if shape == 9 || self.chance(25) {
            text += &format!("finally {}", self.block(depth.min(1)));
        }
        text
    }

    fn handler(&mut self, class: &str, depth: u32) -> String {
        let name = self.fresh_name();
        let seen = match self.variable(|it| it.access == Access::Assignable) {
            Some(Variable { name, of, .. }) if self.chance(50) => trace(of, &name),
            _ => trace(Object, &name),
        };
        let rest = match self.below(10) {
            0..3 => return format!("catch ({class} {name}) {{}}\n"),
            3 => format!("if ({}) throw {name};\n", self.condition(0)),
            _ => self.scoped(|this| this.statement(depth.min(1))),
        };
        format!("catch ({class} {name}) {{\n{seen}{rest}}}\n")
    }

    fn switch_statement(&mut self, depth: u32) -> String {
        let (key, labels): (_, &[&str]) = match self.below(12) {
            0..5 => (self.expression(Int, 1) + " % 4", &["0", "1", "2, 3", "-1"]),
            5..8 => (self.expression(Int, 1), &["0x80000000", "-1", "1, 128", "0x7fffffff"]),
            8 => (self.leaf(Char), &["'a'", "0", "65535"]),
            9..11 => (self.expression(Text, 1), &["\"Aa\"", "\"BB\"", "\"\", \"a\""]),
            _ => (format!("Thread.State.values()[{} & 3]", self.leaf(Int)), &["NEW", "BLOCKED"]),
        };
        let mut labels: Vec<_> = labels.iter().map(|it| format!("case {it}")).collect();
        labels.push("default".into());
        labels.retain(|_| self.chance(75));
        self.random.shuffle(&mut labels);
        let mut text = format!("switch ({key}) {{\n");
        for label in labels {
            let body = self.scoped(|this| {
                this.scope.jumps.push("break;".into());
                this.statement(depth)
            });
            text += &format!("{label}: {{\n{body}}}\n{}", self.pick(&["break;\n", "break;\n", ""]));
        }
        text + "}\n"
    }

    fn synchronized_statement(&mut self, depth: u32) -> String {
        let (lock, body) = (self.leaf(Node), self.block(depth));
        let held = trace(Boolean, &format!("Thread.holdsLock({})", self.leaf(Node)));
        format!("synchronized ({lock}) {{\n{held}{body}}}\n{held}")
    }
}
