//! Characters, words, numbers and strings, with their positions.

use crate::syntax::{Position, is_name_character};

/// What is wrong, and where.
pub(super) type Parsed<T> = Result<T, (Position, String)>;

/// A cursor that rests only between tokens: whatever it takes, it skips the blanks after it.
#[derive(Clone)]
pub(super) struct Scanner<'t> {
    rest: &'t str,
    pub position: Position,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        let rest = text.trim_start_matches('\u{feff}');
        let mut scanner = Self { rest, position: Position { line: 1, column: 1 } };
        scanner.skip_blanks();
        scanner
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn bump(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.rest = &self.rest[character.len_utf8()..];
        if character == '\n' || character == '\r' && !self.rest.starts_with('\n') {
            self.position = Position { line: self.position.line + 1, column: 1 };
        } else {
            self.position.column += 1;
        }
        Some(character)
    }

    fn take_while(&mut self, mut is_wanted: impl FnMut(char) -> bool) -> &'t str {
        let start = self.rest;
        while self.peek().is_some_and(&mut is_wanted) {
            self.bump();
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Skips spaces and comments, but not the end of a line or a comment that never ends.
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|it| it.is_whitespace() && !is_line_break(it));
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.skip_line();
            }
            let comment = self.rest.strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
            let Some((_, after)) = comment else { return };
            while self.rest.len() > after.len() {
                self.bump();
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.take_while(|it| !is_line_break(it));
    }

    /// Skips the arguments of a directive that means nothing here.
    pub fn skip_statement(&mut self) -> Parsed<()> {
        while !self.is_at_statement_end() {
            match self.peek() {
                Some('"') => drop(self.string()?),
                _ if self.rest.starts_with("/*") => return self.expected("the end of the line"),
                _ => self.advance(),
            }
        }
        Ok(())
    }

    pub fn is_at_statement_end(&self) -> bool {
        self.peek().is_none_or(|it| it == ';' || is_line_break(it))
    }

    /// Takes one character.
    pub fn advance(&mut self) {
        self.bump();
        self.skip_blanks();
    }

    pub fn eat(&mut self, character: char) -> bool {
        let is_there = self.peek() == Some(character);
        if is_there {
            self.advance();
        }
        is_there
    }

    /// A name or the digits of a number. It is empty if there is neither.
    pub fn word(&mut self) -> &'t str {
        let word = self.take_while(is_name_character);
        self.skip_blanks();
        word
    }

    /// The name of a section, in which `-` is a letter.
    pub fn section_name(&mut self) -> &'t str {
        let name = self.take_while(|it| is_name_character(it) || it == '-');
        self.skip_blanks();
        name
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = match self.peek() {
            _ if self.rest.starts_with("/*") => "a comment that never ends".to_owned(),
            None | Some('\n' | '\r') => "the end of the line".to_owned(),
            Some(first) if is_name_character(first) => quoted(self.clone().word()),
            Some(other) => format!("`{}`", other.escape_debug()),
        };
        Err((self.position, format!("expected {what}, but found {found}")))
    }

    /// A number with any sign. One from 2⁶³ up to 2⁶⁴ stands for its bits.
    pub fn number(&mut self) -> Parsed<i64> {
        let start = self.position;
        let is_negative = !self.eat('+') && self.eat('-');
        let magnitude = match self.peek() {
            Some('\'') => self.character()?.into(),
            Some('0'..='9') => magnitude(self.word()).map_err(|message| (start, message))?,
            _ => return self.expected("a number"),
        };
        match is_negative {
            true => (0i64.checked_sub_unsigned(magnitude))
                .ok_or_else(|| (start, format!("-{magnitude} does not fit 64 bits"))),
            false => Ok(magnitude as i64),
        }
    }

    /// `'a'`, or `'a` as the assembler also has it.
    fn character(&mut self) -> Parsed<u8> {
        self.bump();
        let byte = match self.peek() {
            Some('\\') => self.escape()?,
            Some(character @ ' '..='~') => {
                self.bump();
                character as u8
            }
            _ => return self.expected("an ASCII character"),
        };
        if !self.eat('\'') {
            self.skip_blanks();
        }
        Ok(byte)
    }

    pub fn string(&mut self) -> Parsed<Box<[u8]>> {
        if self.peek() != Some('"') {
            return self.expected("a string in double quotes");
        }
        let (start, mut bytes) = (self.position, Vec::new());
        self.bump();
        loop {
            bytes.extend(self.take_while(|it| !matches!(it, '"' | '\\' | '\n' | '\r')).bytes());
            match self.peek() {
                Some('\\') => bytes.push(self.escape()?),
                Some('"') => break,
                _ => return Err((start, "this string does not end on its line".into())),
            }
        }
        self.advance();
        Ok(bytes.into())
    }

    fn escape(&mut self) -> Parsed<u8> {
        let start = self.position;
        self.bump();
        let mut taken = 0;
        let octal = self.take_while(|it| {
            taken += 1;
            taken <= 3 && it.is_digit(8)
        });
        let byte = match self.peek() {
            _ if !octal.is_empty() => u8::from_str_radix(octal, 8).ok(),
            Some('x' | 'X') => {
                self.bump();
                u8::from_str_radix(self.take_while(|it| it.is_ascii_hexdigit()), 16).ok()
            }
            Some(letter) if let Some(index) = "ntrbfv\\\"'".find(letter) => {
                self.bump();
                Some(b"\n\t\r\x08\x0c\x0b\\\"'"[index])
            }
            _ => None,
        };
        byte.ok_or((start, r"this escape is not one byte; write one such as \n or \033".into()))
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn magnitude(word: &str) -> Result<u64, String> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => format!("{} does not fit 64 bits", quoted(word)),
        _ if radix == 8 => format!("{} is not a number: a leading 0 makes it octal", quoted(word)),
        _ => format!("{} is not a number", quoted(word)),
    })
}

/// A word for a message, cut short if it is long.
pub(super) fn quoted(word: &str) -> String {
    let shown = &word[..word.floor_char_boundary(60)];
    format!("`{shown}{}`", if shown.len() < word.len() { "..." } else { "" })
}
