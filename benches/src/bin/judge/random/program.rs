//! A whole random program: `skeleton.txt`, with methods and calls in its holes.
//!
//! It ends because loops are counted, and because a method that makes calls uses up fuel.

use super::generator::{Access, Generator, Kind, Method, Variable};
use super::statements::trace;
use super::types::Type::{self, *};

const KINDS: &[Kind] = &[
    Kind::Static,
    Kind::Static,
    Kind::Lazy,
    Kind::Overridden,
    Kind::Overridden,
    Kind::Instance(""),
    Kind::Instance("private "),
    Kind::Instance("final "),
    Kind::Instance("final synchronized "),
];

/// Methods without calls, which are small enough to inline.
const SMALL_METHODS: usize = 3;
const LARGE_METHODS: usize = 2;
const CALLS_OF_EACH: usize = 4;

pub fn class_name(seed: u64) -> String {
    format!("P{seed}")
}

pub fn source(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let methods: Vec<_> =
        (0..SMALL_METHODS + LARGE_METHODS).map(|_| generator.signature()).collect();
    let [mut members, mut overrides, mut statics] = [const { String::new() }; 3];
    for (index, method) in methods.iter().enumerate() {
        let callees = if index < SMALL_METHODS { &[] } else { &methods[..=index] };
        let home = if method.kind == Kind::Lazy { &mut statics } else { &mut members };
        *home += &generator.method(method, callees);
        if method.kind == Kind::Overridden {
            overrides += &generator.overriding(method);
        }
    }
    let calls = generator.calls(&methods[SMALL_METHODS..]);
    let initialiser =
        if generator.chance(8) { "if (si != 0) throw new IllegalStateException();" } else { "" };
    let text = include_str!("skeleton.txt")
        .replace("@Members", &members)
        .replace("@Overrides", &overrides)
        .replace("@Statics", &statics)
        .replace("@Initialiser", initialiser)
        .replace("@Steps", &(LARGE_METHODS * CALLS_OF_EACH).to_string())
        .replace("@Calls", &calls);
    indent(&text.replace("@Node", &class_name(seed)))
}

fn indent(text: &str) -> String {
    let mut depth = 0;
    let line = |line: &str| {
        let line = line.trim();
        let level = depth - usize::from(line.starts_with('}'));
        depth = depth + line.matches('{').count() - line.matches('}').count();
        format!("{}{line}\n", "  ".repeat(level))
    };
    text.lines().map(line).collect()
}

impl Generator {
    fn signature(&mut self) -> Method {
        let mut parameters = vec![Int];
        parameters.extend(self.chance(60).then_some(Node));
        parameters.extend(self.chance(40).then_some(Array(&Int)));
        parameters.extend((0..self.below(3)).map(|_| self.any_type()));
        self.random.shuffle(&mut parameters);
        let returns = if self.chance(40) { Int } else { self.any_type() };
        Method {
            name: format!("m{}", self.fresh_name()),
            kind: self.pick(KINDS),
            parameters,
            returns,
        }
    }

    /// A method with the body that `generate` makes of the names of its parameters.
    fn define(
        &mut self,
        method: &Method,
        generate: impl FnOnce(&mut Self, &[String]) -> String,
    ) -> String {
        self.scoped(|this| {
            let modifiers = match method.kind {
                Kind::Static | Kind::Lazy => "static ",
                Kind::Overridden => "",
                Kind::Instance(modifiers) => modifiers,
            };
            if modifiers != "static " {
                this.bring_in("((@Node) this)", Node);
            }
            this.scope.returns = Some(method.returns);
            let names: Vec<_> =
                method.parameters.iter().map(|&it| this.declare(it, Access::Assignable)).collect();
            let declared = method
                .parameters
                .iter()
                .zip(&names)
                .map(|(of, name)| format!("{} {name}", of.name()));
            let (declared, body) =
                (declared.collect::<Vec<_>>().join(", "), generate(this, &names));
            format!(
                "\n{modifiers}{} {}({declared}) {{\n{body}}}\n",
                method.returns.name(),
                method.name
            )
        })
    }

    fn bring_in(&mut self, name: &str, of: Type) {
        self.scope.variables.push(Variable { name: name.into(), of, access: Access::Final });
    }

    fn method(&mut self, method: &Method, callees: &[Method]) -> String {
        self.define(method, |this, _| {
            let body = match callees {
                [] if this.chance(40) => String::new(),
                [] => {
                    this.budget = 2;
                    this.statement(1)
                }
                _ => this.large_body(method, callees),
            };
            format!("{body}return {};\n", this.expression(method.returns, 2))
        })
    }

    fn large_body(&mut self, method: &Method, callees: &[Method]) -> String {
        let mut text = format!("if (--fuel < 0) return {};\n", self.leaf(method.returns));
        self.scope.callees = callees.into();
        text.extend((0..2 + self.below(3)).map(|_| self.declaration()));
        self.budget = 6 + self.below(18) as usize;
        while self.budget > 0 {
            text += &self.statement(3);
        }
        // The variables that are left out may be dead.
        for Variable { name, of, .. } in self.scope.variables.clone() {
            text.extend(self.chance(65).then(|| trace(of, &name)));
        }
        text
    }

    fn overriding(&mut self, method: &Method) -> String {
        self.define(method, |this, names| {
            let inherited = format!("super.{}({})", method.name, names.join(", "));
            let result =
                if this.chance(75) { inherited } else { this.expression(method.returns, 1) };
            format!("t(11);\nreturn {result};\n")
        })
    }

    /// The arms of the switch in `run`.
    fn calls(&mut self, methods: &[Method]) -> String {
        for (name, of) in [("a", Node), ("b", Node), ("shared", Array(&Int))] {
            self.bring_in(name, of);
        }
        let steps = methods.iter().cycle().take(methods.len() * CALLS_OF_EACH).enumerate();
        let arm = |(step, method): (_, &Method)| {
            format!("case {step} -> {}", trace(method.returns, &self.call_of(method, 0)))
        };
        steps.map(arm).collect()
    }
}
