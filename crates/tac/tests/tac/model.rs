//! Random programs as trees that can be written out and run, without the crate's help.

use std::fmt::{self, Display, Formatter};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub(crate) const VARIABLES: [&str; 4] = ["a", "b", "t1", "t3"];

/// C's binary operators, from the loosest to the tightest.
const LEVELS: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >> >>>", "+ -", "* / %"];

pub(crate) fn seeded(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(3);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Number(i64),
    Variable(usize),
    Unary(&'static str, Box<Term>),
    Binary(&'static str, Box<[Term; 2]>),
    Conditional(Box<[Term; 3]>),
    /// `m[index]`
    Element(Box<Term>),
    /// `tick(first, second)`
    Tick(Box<[Term; 2]>),
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// With the operator of a compound assignment, or an empty one.
    Assign(usize, &'static str, Term),
    Store(Term, &'static str, Term),
    If(Term, Vec<Command>, Vec<Command>),
    While(Term, Vec<Command>),
    Do(Vec<Command>, Term),
    /// `break` or `continue` if the condition holds.
    Leave(Term, &'static str),
    Return(Term),
}

fn terms() -> impl Strategy<Value = Term> + Clone {
    let numbers = select(vec![0, 1, 2, -1, 3, 65, i64::MIN]).prop_map(Term::Number);
    let leaves = prop_oneof![numbers, (0..VARIABLES.len()).prop_map(Term::Variable)];
    leaves.prop_recursive(4, 24, 2, |inner| {
        let operators: Vec<_> = LEVELS.iter().flat_map(|level| level.split(' ')).collect();
        let pair = [inner.clone(), inner.clone()].prop_map(Box::new);
        let operators = prop_oneof![3 => select(operators), 1 => select(vec!["&&", "||"])];
        prop_oneof![
            8 => (operators, pair.clone()).prop_map(|(op, pair)| Term::Binary(op, pair)),
            2 => (select(vec!["-", "!", "~"]), inner.clone()).prop_map(|(op, it)| Term::Unary(op, it.into())),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|it| Term::Conditional(it.into())),
            1 => inner.prop_map(|it| Term::Element(it.into())),
            2 => pair.prop_map(Term::Tick),
        ]
    })
}

/// The statements of a loop's body, which may `break` and `continue`.
pub(crate) fn commands() -> impl Strategy<Value = Vec<Command>> {
    let op = select(vec!["", "", "", "+", "-", "<<"]);
    let simple = prop_oneof![
        12 => (0..VARIABLES.len(), op.clone(), terms()).prop_map(|(to, op, it)| Command::Assign(to, op, it)),
        4 => (terms(), op, terms()).prop_map(|(index, op, it)| Command::Store(index, op, it)),
        2 => (terms(), select(vec!["break", "continue"])).prop_map(|(it, how)| Command::Leave(it, how)),
        1 => terms().prop_map(Command::Return),
    ];
    let command = simple.prop_recursive(3, 24, 3, |inner| {
        let block = prop::collection::vec(inner, 0..3);
        prop_oneof![
            2 => (terms(), block.clone(), block.clone()).prop_map(|(it, then, other)| Command::If(it, then, other)),
            1 => (terms(), block.clone()).prop_map(|(it, body)| Command::While(it, body)),
            1 => (block, terms()).prop_map(|(body, it)| Command::Do(body, it)),
        ]
    });
    prop::collection::vec(command, 1..5)
}

impl Term {
    fn level(&self) -> usize {
        match self {
            Self::Conditional(_) => 0,
            Self::Binary(op, _) => {
                1 + LEVELS.iter().position(|level| level.split(' ').any(|it| it == *op)).unwrap()
            }
            _ => 11,
        }
    }

    /// With parentheses only where C needs them.
    fn at(&self, level: usize) -> String {
        if self.level() < level { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(variable) => f.write_str(VARIABLES[*variable]),
            Self::Unary(op, operand) => write!(f, "{op} {}", operand.at(11)),
            Self::Binary(op, pair) => {
                write!(f, "{} {op} {}", pair[0].at(self.level()), pair[1].at(self.level() + 1))
            }
            Self::Conditional(it) => write!(f, "{} ? {} : {}", it[0].at(1), it[1], it[2]),
            Self::Element(index) => write!(f, "m[{index}]"),
            Self::Tick(pair) => write!(f, "tick({}, {})", pair[0], pair[1]),
        }
    }
}

/// Each trip round a loop calls `trip()`, which ends the run when there have been enough.
impl Display for Command {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let list = |block: &[Self]| block.iter().map(|it| format!("{it}\n")).collect::<String>();
        match self {
            Self::Assign(to, op, value) => write!(f, "{} {op}= {value}", VARIABLES[*to]),
            Self::Store(index, op, value) => write!(f, "m[{index}] {op}= {value};"),
            Self::If(test, then, otherwise) => {
                write!(f, "if ({test}) {{ {} }}", list(then))?;
                match &otherwise[..] {
                    [] => Ok(()),
                    [only] => write!(f, "\nelse {only}"),
                    _ => write!(f, " else {{ {} }}", list(otherwise)),
                }
            }
            Self::While(test, body) => write!(f, "while ({test}) {{ trip(); {} }}", list(body)),
            Self::Do(body, test) => write!(f, "do trip(); {} while ({test});", list(body)),
            Self::Leave(test, how) => write!(f, "if ({test}) {how}"),
            Self::Return(value) => write!(f, "return {value}"),
        }
    }
}

/// Why a run does not go on to the next statement.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Left(&'static str),
    Returned(i64),
    DividedByZero,
    Tired,
}

/// All that a run does besides assigning variables. Every index of `m` is valid.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct World {
    pub(crate) memory: std::collections::BTreeMap<i64, i64>,
    calls: Vec<Vec<i64>>,
}

impl World {
    pub(crate) fn load(&self, index: i64) -> i64 {
        self.memory.get(&index).copied().unwrap_or(index % 3)
    }

    pub(crate) fn call(&mut self, arguments: Vec<i64>) -> Result<i64, Stop> {
        self.calls.push(arguments);
        if self.calls.len() > 40 { Err(Stop::Tired) } else { Ok(self.calls.len() as i64 % 3) }
    }
}

pub(crate) fn apply(op: &str, left: i64, right: i64) -> Result<i64, Stop> {
    Ok(match op {
        "/" | "%" if right == 0 => return Err(Stop::DividedByZero),
        "" => right,
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => left << (right & 63),
        ">>" => left >> (right & 63),
        ">>>" => (left as u64 >> (right & 63)) as i64,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        _ => unreachable!("{op}"),
    })
}

pub(crate) struct Model {
    pub(crate) variables: [i64; 4],
    pub(crate) world: World,
}

impl Model {
    fn holds(&mut self, term: &Term) -> Result<bool, Stop> {
        Ok(self.value(term)? != 0)
    }

    fn value(&mut self, term: &Term) -> Result<i64, Stop> {
        Ok(match term {
            Term::Number(number) => *number,
            Term::Variable(variable) => self.variables[*variable],
            Term::Unary("-", operand) => self.value(operand)?.wrapping_neg(),
            Term::Unary("~", operand) => !self.value(operand)?,
            Term::Unary(_, operand) => (!self.holds(operand)?).into(),
            Term::Binary("&&", pair) => (self.holds(&pair[0])? && self.holds(&pair[1])?).into(),
            Term::Binary("||", pair) => (self.holds(&pair[0])? || self.holds(&pair[1])?).into(),
            Term::Binary(op, pair) => apply(op, self.value(&pair[0])?, self.value(&pair[1])?)?,
            Term::Conditional(parts) => {
                let chosen = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(chosen)?
            }
            Term::Element(index) => self.value(index).map(|index| self.world.load(index))?,
            Term::Tick(pair) => {
                let arguments = vec![self.value(&pair[0])?, self.value(&pair[1])?];
                self.world.call(arguments)?
            }
        })
    }

    pub(crate) fn run(&mut self, command: &Command) -> Result<(), Stop> {
        match command {
            Command::Assign(to, op, value) => {
                self.variables[*to] = apply(op, self.variables[*to], self.value(value)?)?;
            }
            Command::Store(index, op, value) => {
                let index = self.value(index)?;
                let value = apply(op, self.world.load(index), self.value(value)?)?;
                self.world.memory.insert(index, value);
            }
            Command::If(test, then, otherwise) => {
                let chosen = if self.holds(test)? { then } else { otherwise };
                chosen.iter().try_for_each(|it| self.run(it))?;
            }
            Command::While(test, body) => while self.holds(test)? && self.trip(body)? {},
            Command::Do(body, test) => while self.trip(body)? && self.holds(test)? {},
            Command::Leave(test, how) if self.holds(test)? => return Err(Stop::Left(how)),
            Command::Leave(..) => {}
            Command::Return(value) => return Err(Stop::Returned(self.value(value)?)),
        }
        Ok(())
    }

    /// Whether the loop goes on.
    fn trip(&mut self, body: &[Command]) -> Result<bool, Stop> {
        self.world.call(Vec::new())?;
        match body.iter().try_for_each(|it| self.run(it)) {
            Err(Stop::Left(how)) => Ok(how == "continue"),
            other => other.map(|()| true),
        }
    }
}
