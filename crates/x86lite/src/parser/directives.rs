//! Directives.

use super::Parser;
use super::instructions::Constant;
use super::scanner::{Parsed, quoted};
use crate::{Datum, Position, Section};

impl Parser<'_> {
    /// The rest of a directive, after its name, which is in lower case.
    pub(super) fn directive(&mut self, name: &str, start: Position) -> Parsed<()> {
        match name {
            ".text" => self.switch_to(Some(Section::Text)),
            ".data" => self.switch_to(Some(Section::Data)),
            ".section" => self.section()?,
            ".globl" | ".global" => self.list(|parser| {
                let label = parser.label()?;
                parser.builder.global(label);
                Ok(())
            })?,
            ".extern" => self.list(|parser| {
                let label = parser.label()?;
                parser.builder.external(label);
                Ok(())
            })?,
            ".quad" => self.data(|parser| match parser.constant()? {
                Constant::Number(number) => Ok(Datum::Quad(number)),
                Constant::Label(label) => Ok(Datum::Address(label)),
            })?,
            ".asciz" | ".string" => {
                self.data(|parser| parser.scanner.string().map(Datum::Asciz))?
            }
            ".align" | ".balign" | ".p2align" if self.section != Some(Section::Text) => {
                self.alignment(name == ".p2align")?;
            }
            // These change nothing that a program can see.
            ".align" | ".balign" | ".p2align" | ".file" | ".ident" | ".loc" | ".size" | ".type" => {
                self.scanner.skip_statement()?;
            }
            _ if name.starts_with(".cfi_") => self.scanner.skip_statement()?,
            _ => {
                let rest = "is outside X86lite, whose data is `.quad` and `.asciz`";
                return Err((start, format!("the directive {} {rest}", quoted(name))));
            }
        }
        self.expect_statement_end()
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        item(self)?;
        while self.scanner.eat(',') {
            item(self)?;
        }
        Ok(())
    }

    fn data(&mut self, datum: impl Fn(&mut Self) -> Parsed<Datum>) -> Parsed<()> {
        self.list(|parser| {
            let position = parser.scanner.position;
            let datum = datum(parser)?;
            parser.add_datum(datum, position)
        })
    }

    fn alignment(&mut self, is_exponent: bool) -> Parsed<()> {
        let position = self.scanner.position;
        let number = u16::try_from(self.scanner.number()?).ok();
        let bytes = match is_exponent {
            true => number.and_then(|exponent| 1u16.checked_shl(exponent.into())),
            false => number,
        };
        // The builder refuses 0, and says what an alignment can be.
        self.add_datum(Datum::Align(bytes.unwrap_or(0)), position)
    }

    fn section(&mut self) -> Parsed<()> {
        let position = self.scanner.position;
        let name = self.scanner.section_name();
        let is = |section: &str| {
            name.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.switch_to(match name {
            "" => return self.scanner.expected("the name of a section"),
            _ if is(".text") => Some(Section::Text),
            _ if is(".data") => Some(Section::Data),
            _ if is(".rodata") => Some(Section::ReadOnlyData),
            ".note.GNU-stack" => None,
            _ => {
                return Err((position, format!("the section {} is outside X86lite", quoted(name))));
            }
        });
        self.scanner.skip_statement()
    }
}
