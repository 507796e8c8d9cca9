//! Rules as TOML.

use serde::Deserialize;
use toml::Spanned;

use super::{Operand, Pattern, Role, Rule, RuleError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    optional: bool,
    #[serde(default)]
    source: Vec<Source>,
    #[serde(default)]
    sink: Vec<Sink>,
    #[serde(default)]
    sanitizer: Vec<Sanitizer>,
    #[serde(default)]
    transfer: Vec<Transfer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    method: Spanned<String>,
    argument: Option<Spanned<Written>>,
    parameter: Option<Spanned<Written>>,
    #[serde(default)]
    kinds: Vec<String>,
    optional: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sink {
    method: Spanned<String>,
    argument: Option<Spanned<Written>>,
    kind: Option<String>,
    optional: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sanitizer {
    method: Spanned<String>,
    #[serde(default)]
    kinds: Vec<String>,
    optional: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Transfer {
    method: Spanned<String>,
    from: Spanned<Written>,
    to: Spanned<Written>,
    optional: Option<bool>,
}

const OPERANDS: &str = r#"expected a number from 0, "any", "receiver" or "result""#;

#[derive(Deserialize)]
#[serde(untagged, expecting = r#"expected a number from 0, "any", "receiver" or "result""#)]
enum Written {
    Number(u32),
    Word(String),
}

struct Reader<'a> {
    file: &'a str,
    /// The offset of each line feed.
    line_ends: Vec<usize>,
    is_optional: bool,
    /// Each with its offset.
    rules: Vec<(usize, Rule)>,
}

pub(super) fn parse(text: &str, file: &str) -> Result<Vec<Rule>, RuleError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let line_ends = text.match_indices('\n').map(|it| it.0).collect();
    let mut reader = Reader { file, line_ends, is_optional: false, rules: Vec::new() };
    let tables: File = toml::from_str(text).map_err(|error| {
        reader.error(error.span().unwrap_or_default().start, error.message().trim_end().to_owned())
    })?;
    reader.is_optional = tables.optional;
    for it in tables.source {
        let (role, blamed): (fn(_) -> _, _) = match (it.argument, it.parameter) {
            (Some(_), Some(second)) => {
                let cause = "a source has `argument` or `parameter`, and not both";
                return Err(reader.error(second.span().start, cause.to_owned()));
            }
            (None, parameter @ Some(_)) => (Role::Parameter, parameter),
            (argument, None) => (Role::Source, argument),
        };
        let operand = blamed.as_ref().map_or(Ok(Operand::Result), |it| reader.operand(it))?;
        reader.add(role(operand), &it.method, blamed.as_ref(), it.kinds, it.optional)?;
    }
    for it in tables.sink {
        let operand =
            it.argument.as_ref().map_or(Ok(Operand::Arguments), |it| reader.operand(it))?;
        let kinds = Vec::from_iter(it.kind);
        reader.add(Role::Sink(operand), &it.method, it.argument.as_ref(), kinds, it.optional)?;
    }
    for it in tables.sanitizer {
        reader.add(Role::Sanitizer, &it.method, None, it.kinds, it.optional)?;
    }
    for it in tables.transfer {
        let role = Role::Transfer(reader.operand(&it.from)?, reader.operand(&it.to)?);
        reader.add(role, &it.method, None, Vec::new(), it.optional)?;
    }
    reader.rules.sort_by_key(|it| it.0);
    Ok(reader.rules.into_iter().map(|it| it.1).collect())
}

impl Reader<'_> {
    fn place(&self, offset: usize) -> Option<String> {
        Some(format!("{}:{}", self.file, self.line_ends.partition_point(|&it| it < offset) + 1))
    }

    fn error(&self, offset: usize, cause: String) -> RuleError {
        RuleError { place: self.place(offset), cause }
    }

    fn operand(&self, written: &Spanned<Written>) -> Result<Operand, RuleError> {
        match written.get_ref() {
            &Written::Number(index) => Ok(Operand::Argument(index)),
            Written::Word(word) => match word.as_str() {
                "any" => Ok(Operand::Arguments),
                "receiver" => Ok(Operand::Receiver),
                "result" => Ok(Operand::Result),
                _ => Err(self.error(written.span().start, format!("{OPERANDS}, not {word:?}"))),
            },
        }
    }

    /// An operand that does not fit the method is `blamed`, if it is written out.
    fn add(
        &mut self,
        role: Role,
        method: &Spanned<String>,
        blamed: Option<&Spanned<Written>>,
        kinds: Vec<String>,
        is_optional: Option<bool>,
    ) -> Result<(), RuleError> {
        let offset = method.span().start;
        let pattern = Pattern::parse(method.get_ref()).map_err(|it| self.error(offset, it))?;
        let blamed = blamed.map_or(offset, |it| it.span().start);
        role.check(&pattern).map_err(|cause| self.error(blamed, cause))?;
        let (is_optional, place) = (is_optional.unwrap_or(self.is_optional), self.place(offset));
        self.rules.push((offset, Rule { role, pattern, kinds, is_optional, place }));
        Ok(())
    }
}
