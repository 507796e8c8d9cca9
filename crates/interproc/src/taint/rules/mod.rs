//! What is a source, a sink, a sanitizer or a transfer.

mod file;
mod pattern;

use std::fmt;
use std::path::Path;

pub(super) use self::pattern::Pattern;

/// A list of [`Rule`]s, from TOML or from code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules(pub(super) Vec<Rule>);

/// What the calls of some methods mean.
///
/// The methods are given by a signature such as `<java.sql.Statement: * execute*(java.lang.String,..)>`,
/// and include those that override or inherit them.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rule {
    pub(super) role: Role,
    pub(super) pattern: Pattern,
    /// None means all.
    pub(super) kinds: Vec<String>,
    pub(super) is_optional: bool,
    /// `file:line`
    place: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Source(Operand),
    Parameter(Operand),
    Sink(Operand),
    Sanitizer,
    Transfer(Operand, Operand),
}

/// A value of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The object that is called.
    Receiver,
    /// An argument, counted from 0 without the receiver.
    Argument(u32),
    /// Every argument.
    Arguments,
    /// What is returned, or the object of a constructor.
    Result,
}

/// A rule is wrong, or its file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", place.as_ref().map(|it| format!("{it}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct RuleError {
    /// The file, with the line if there is one: `rules.toml:7`.
    pub place: Option<String>,
    /// What is wrong.
    pub cause: String,
}

impl Rules {
    /// The text of the [starter set](Self::starter).
    pub const STARTER: &'static str = include_str!("starter.toml");

    /// No rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Rules for command, SQL and path injection.
    pub fn starter() -> Self {
        Self::parse(Self::STARTER, "starter rules").expect("the starter rules are valid")
    }

    /// The rules in TOML text. Messages give `file` as its name.
    pub fn parse(text: &str, file: &str) -> Result<Self, RuleError> {
        file::parse(text, file).map(Self)
    }

    /// The rules in a TOML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, RuleError> {
        let file = path.as_ref().display().to_string();
        match std::fs::read_to_string(path) {
            Ok(text) => Self::parse(&text, &file),
            Err(error) => Err(RuleError { place: Some(file), cause: error.to_string() }),
        }
    }

    /// The kinds of the sinks, sorted.
    pub fn kinds(&self) -> Vec<&str> {
        let sinks = self.0.iter().filter(|it| matches!(it.role, Role::Sink(_)));
        let mut kinds: Vec<_> = sinks.map(Rule::sink_kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }
}

impl Extend<Rule> for Rules {
    fn extend<I: IntoIterator<Item = Rule>>(&mut self, rules: I) {
        self.0.extend(rules);
    }
}

impl FromIterator<Rule> for Rules {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().collect())
    }
}

impl IntoIterator for Rules {
    type Item = Rule;
    type IntoIter = std::vec::IntoIter<Rule>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Rule {
    /// A call taints its result, or fills an operand with tainted data.
    pub fn source(method: &str, tainted: Operand) -> Result<Self, RuleError> {
        Self::new(Role::Source(tainted), method)
    }

    /// A method of the application starts with a tainted parameter. It becomes an entry point.
    pub fn parameter(method: &str, tainted: Operand) -> Result<Self, RuleError> {
        Self::new(Role::Parameter(tainted), method)
    }

    /// A call is reported if this operand is tainted or holds tainted data.
    pub fn sink(method: &str, checked: Operand) -> Result<Self, RuleError> {
        Self::new(Role::Sink(checked), method)
    }

    /// The result of a call is clean.
    pub fn sanitizer(method: &str) -> Result<Self, RuleError> {
        Self::new(Role::Sanitizer, method)
    }

    /// A call passes taint on, beside whatever its code or summary does.
    pub fn transfer(method: &str, from: Operand, to: Operand) -> Result<Self, RuleError> {
        Self::new(Role::Transfer(from, to), method)
    }

    /// Sets the kind of a sink, which is `taint` by default. For a source or sanitizer, adds a kind
    /// of sink that it applies to; without any it applies to all.
    pub fn kind(mut self, kind: &str) -> Self {
        if matches!(self.role, Role::Sink(_)) {
            self.kinds.clear();
        }
        self.kinds.push(kind.to_owned());
        self
    }

    /// It is not reported if it matches nothing.
    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    fn new(role: Role, method: &str) -> Result<Self, RuleError> {
        let checked = Pattern::parse(method).and_then(|it| role.check(&it).map(|()| it));
        let pattern = checked.map_err(|cause| RuleError { place: None, cause })?;
        Ok(Self { role, pattern, kinds: Vec::new(), is_optional: false, place: None })
    }

    pub(super) fn sink_kind(&self) -> &str {
        self.kinds.first().map_or("taint", String::as_str)
    }

    pub(super) fn applies_to(&self, kind: &str) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|it| it == kind)
    }
}

/// `rules.toml:7: sink <C: void f(int)>`
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Role::Source(_) | Role::Parameter(_) => "source",
            Role::Sink(_) => "sink",
            Role::Sanitizer => "sanitizer",
            Role::Transfer(..) => "transfer",
        };
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        write!(f, "{role} {}", self.pattern)
    }
}

impl Role {
    fn check(self, pattern: &Pattern) -> Result<(), String> {
        let (input, output) = match self {
            Self::Source(output) => (None, Some(output)),
            Self::Parameter(input) | Self::Sink(input) => (Some(input), None),
            Self::Sanitizer => (None, Some(Operand::Result)),
            Self::Transfer(input, output) => (Some(input), Some(output)),
        };
        if input == Some(Operand::Result) {
            return Err("the result cannot stand here, as it does not go into a call".to_owned());
        }
        input.into_iter().chain(output).try_for_each(|operand| match (operand, pattern.arity()) {
            (Operand::Result, _) if pattern.is_void() => Err(format!("{pattern} has no result")),
            (Operand::Arguments | Operand::Argument(_), Some(0)) => {
                Err(format!("{pattern} has no arguments"))
            }
            (Operand::Argument(index), Some(count)) if index as usize >= count => Err(format!(
                "argument {index} is out of range: the last of {pattern} is argument {}",
                count - 1
            )),
            _ => Ok(()),
        })
    }
}
