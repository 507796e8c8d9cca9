//! Random programs, as data and as Jimple.

use std::fmt::Write;

use proptest::prelude::*;

pub const CLASSES: usize = 5;
/// In each method. The first is the argument, and the second is `this` if there is one.
pub const LOCALS: usize = 5;
/// The names of the methods. `C0` declares each; the static ones stand in other classes too.
pub const NAMES: [&str; 6] = ["a", "b", "c", "<init>", "s", "t"];
pub const CONSTRUCTOR: usize = 3;
pub const FIRST_STATIC: usize = 4;

/// Numbers are those of locals, unless they are named.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    New { to: usize, class: usize },
    NewArray { to: usize, class: usize },
    Copy { to: usize, from: usize },
    Cast { to: usize, from: usize, class: usize },
    Load { to: usize, base: usize, field: Field },
    Store { base: usize, field: Field, from: usize },
    Call { to: usize, receiver: usize, class: usize, name: usize, argument: usize },
    Return(usize),
    Throw(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Instance(usize),
    Static(usize),
    Element,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub statements: Vec<Statement>,
    /// The first statement that is covered, the class that is caught, and the local that gets it.
    pub traps: Vec<(usize, usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    /// By class, an earlier one. That of the first means nothing.
    pub parents: Vec<usize>,
    /// By class and name.
    pub methods: Vec<Vec<Option<Method>>>,
}

fn statement() -> impl Strategy<Value = Statement> {
    let parts = (0..20, [0..LOCALS, 0..LOCALS, 0..LOCALS], 0..CLASSES, 0..NAMES.len(), 0..6_usize);
    parts.prop_map(|(kind, [to, from, base], class, name, field)| {
        let field = match field {
            0..3 => Field::Instance(field % 2),
            3 => Field::Static(class % 2),
            _ => Field::Element,
        };
        match kind {
            0..3 => Statement::New { to, class },
            3 => Statement::NewArray { to, class },
            4 => Statement::Copy { to, from },
            5 => Statement::Cast { to, from, class },
            6..8 => Statement::Load { to, base, field },
            8..11 => Statement::Store { base, field, from },
            11..17 => {
                let class = if name < CONSTRUCTOR && to != 0 { 0 } else { class };
                Statement::Call { to, receiver: base, class, name, argument: from }
            }
            17..19 => Statement::Return(from),
            _ => Statement::Throw(from),
        }
    })
}

pub fn sample() -> impl Strategy<Value = Sample> {
    use proptest::collection::vec;
    let traps = vec((0..6_usize, 0..CLASSES, 0..LOCALS), 0..3);
    let method = (vec(statement(), 6..12), traps, any::<bool>());
    let parts = (vec(0..CLASSES, CLASSES), vec(vec(method, NAMES.len()), CLASSES));
    parts.prop_map(|(parents, classes)| {
        let class = |(class, methods): (usize, Vec<_>)| {
            let method = |(name, (statements, traps, is_there)): (usize, (_, _, bool))| {
                (is_there || class == 0 || name == CONSTRUCTOR)
                    .then_some(Method { statements, traps })
            };
            methods.into_iter().enumerate().map(method).collect()
        };
        Sample {
            parents: parents.iter().enumerate().map(|(class, it)| it % class.max(1)).collect(),
            methods: classes.into_iter().enumerate().map(class).collect(),
        }
    })
}

impl Sample {
    /// A class and its superclasses.
    pub fn lineage(&self, class: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(class), |&it| (it != 0).then(|| self.parents[it]))
    }

    /// Statement `n` allocates into the local `n{n}`.
    pub fn jimple(&self) -> String {
        let mut text = String::new();
        for (class, methods) in self.methods.iter().enumerate() {
            if class == 0 {
                text += "class C0 extends java.lang.Exception { O f0; O f1; static O g0; static O g1;\n";
            } else {
                writeln!(text, "class C{class} extends C{} {{", self.parents[class]).unwrap();
            }
            for (name, method) in methods.iter().enumerate() {
                text.extend(method.iter().map(|method| method.jimple(class, name)));
            }
            text += "}\n";
        }
        text.replace('O', "java.lang.Object")
    }
}

fn result_type(name: usize) -> &'static str {
    if name == CONSTRUCTOR { "void" } else { "O" }
}

impl Method {
    fn jimple(&self, class: usize, name: usize) -> String {
        let modifier = if name >= FIRST_STATIC { "static" } else { "" };
        let mut text = format!("public {modifier} {} {}(O) {{\n", result_type(name), NAMES[name]);
        text += "O v0, v1, v2, v3, v4; int i;\n";
        let mut code = String::new();
        if name < FIRST_STATIC {
            writeln!(code, "v1 := @this: C{class};").unwrap();
        }
        code += "v0 := @parameter0: O; i = 0; v1 = v1; v2 = null; v3 = null; v4 = null;\n";
        for (index, statement) in self.statements.iter().enumerate() {
            let (ty, statement) = statement.jimple(&format!("n{index}"), index + 1, name);
            writeln!(text, "{ty} n{index};").unwrap();
            writeln!(code, "l{index}: {statement}").unwrap();
        }
        let (end, leave) = (self.statements.len(), if name == CONSTRUCTOR { "" } else { " null" });
        writeln!(code, "l{end}: return{leave};").unwrap();
        let mut traps = String::new();
        for (index, (begin, class, to)) in self.traps.iter().enumerate() {
            writeln!(code, "h{index}: v{to} := @caughtexception; return{leave};").unwrap();
            writeln!(traps, "catch C{class} from l{begin} to l{end} with h{index};").unwrap();
        }
        text + &code + &traps + "}\n"
    }
}

impl Statement {
    /// The type of its own local `n`, and its text.
    fn jimple(self, n: &str, next: usize, host: usize) -> (String, String) {
        let access = |base, field| match field {
            Field::Instance(field) => {
                ("C0", format!("{n} = (C0) v{base};"), format!("{n}.<C0: O f{field}>"))
            }
            Field::Static(field) => ("O", String::new(), format!("<C0: O g{field}>")),
            Field::Element => ("O[]", format!("{n} = (O[]) v{base};"), format!("{n}[0]")),
        };
        let (ty, text) = match self {
            Self::New { to, class } => ("O", format!("{n} = new C{class}; v{to} = {n};")),
            Self::NewArray { to, class } => {
                ("O", format!("{n} = newarray (C{class})[1]; v{to} = {n};"))
            }
            Self::Copy { to, from } => ("O", format!("v{to} = v{from};")),
            Self::Cast { to, from, class } => ("O", format!("v{to} = (C{class}) v{from};")),
            Self::Load { to, base, field } => {
                let (ty, cast, place) = access(base, field);
                (ty, format!("{cast} v{to} = {place};"))
            }
            Self::Store { base, field, from } => {
                let (ty, cast, place) = access(base, field);
                (ty, format!("{cast} {place} = v{from};"))
            }
            Self::Call { to, receiver, class, name, argument } => {
                let call =
                    format!("<C{class}: {} {}(O)>(v{argument});", result_type(name), NAMES[name]);
                let cast = format!("{n} = (C{class}) v{receiver};");
                let text = match name {
                    CONSTRUCTOR => format!("{cast} specialinvoke {n}.{call}"),
                    FIRST_STATIC.. => format!("v{to} = staticinvoke {call}"),
                    _ => format!("{cast} v{to} = virtualinvoke {n}.{call}"),
                };
                return (format!("C{class}"), text);
            }
            Self::Return(_) if host == CONSTRUCTOR => ("O", "nop;".to_owned()),
            Self::Return(from) => ("O", format!("if i == 0 goto l{next}; return v{from};")),
            Self::Throw(from) => {
                ("C0", format!("if i == 0 goto l{next}; {n} = (C0) v{from}; throw {n};"))
            }
        };
        (ty.to_owned(), text)
    }
}
