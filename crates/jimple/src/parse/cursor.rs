//! A place in the text: blanks, comments, punctuation and errors.

use std::fmt::Display;

use super::Parsed;
use super::names::{Name, is_foreign_letter};
use crate::ParseError;
use crate::spelling::NameKind;

/// Always stands at the start of a token. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    /// Where the token before this one ended.
    previous_end: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, offset: 0, line: 1, previous_end: 0 };
        cursor.advance(0);
        cursor
    }

    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    #[inline]
    pub(super) fn line(&self) -> u32 {
        self.line
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    #[inline]
    pub(super) fn bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte_at(self.offset)
    }

    #[inline]
    fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    pub(super) fn is_quoted(&self, name: &Name<'_>) -> bool {
        self.byte_at(name.offset) == b'\''
    }

    /// Whether this token is the first of its line.
    pub(super) fn starts_line(&self) -> bool {
        self.text[self.previous_end..self.offset].contains(['\n', '\r'])
    }

    /// Moves past a token of this length, and past the blanks and comments after it.
    #[inline(always)]
    pub(super) fn advance(&mut self, length: usize) {
        self.previous_end = self.offset + length;
        self.offset = self.previous_end + usize::from(self.byte_at(self.previous_end) == b' ');
        if matches!(self.peek(), 0..=b' ' | b'/' | 0x80..) {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        let mut offset = self.offset;
        loop {
            offset += match self.byte_at(offset) {
                b' ' if self.text.as_bytes()[offset..].starts_with(b"        ") => 8,
                b' ' | b'\t' | 0x0b | 0x0c => 1,
                b'\r' if self.byte_at(offset + 1) == b'\n' => 1,
                b'\n' | b'\r' => {
                    self.line = self.line.saturating_add(1);
                    1
                }
                b'/' | 0x80.. => match self.unusual_blank(offset) {
                    Some(length) => length,
                    None => break,
                },
                _ => break,
            };
        }
        self.offset = offset;
    }

    /// The length of the comment or the blank outside ASCII at this offset, whose lines it counts.
    #[cold]
    fn unusual_blank(&mut self, offset: usize) -> Option<usize> {
        let rest = &self.text[offset..];
        if rest.starts_with("//") {
            return Some(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        }
        if let Some(inside) = rest.strip_prefix("/*") {
            let comment = &inside[..inside.find("*/")?];
            let breaks = comment.matches(['\n', '\r']).count() - comment.matches("\r\n").count();
            self.line = self.line.saturating_add(breaks as u32);
            return Some(comment.len() + 4);
        }
        let is_blank = |it: &char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}');
        rest.chars().next().filter(is_blank).map(char::len_utf8)
    }

    /// Moves past this punctuation, if it is next.
    #[inline(always)]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.bytes().starts_with(token.as_bytes());
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    /// Moves past this keyword, if it is the whole of the next word.
    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_next = self.bytes().strip_prefix(word.as_bytes()).is_some_and(|after| {
            after.first().is_none_or(|&it| !NameKind::Class.allows(it) && it != b'\\')
                && !self.rest()[word.len()..].starts_with(is_foreign_letter)
        });
        if is_next {
            self.advance(word.len());
        }
        is_next
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word)) }
    }

    /// Moves past a `;`, which may be left out at the end of a line or beside a `}`.
    #[inline]
    pub(super) fn end_statement(&mut self) -> Parsed<()> {
        let is_after_brace = |it: &Self| it.text[..it.previous_end].ends_with('}');
        if self.eat(";") || self.starts_line() || self.peek() == b'}' || is_after_brace(self) {
            return Ok(());
        }
        Err(self.expected_token(";"))
    }

    /// After an item of a list in parentheses: moves past the `,` or `)`, and says if more follow.
    #[inline]
    pub(super) fn list_continues(&mut self) -> Parsed<bool> {
        let next = self.peek();
        if next != b',' && next != b')' {
            return Err(self.expected("`,` or `)`"));
        }
        self.advance(1);
        Ok(next == b',')
    }

    /// Moves past the `(` of a list, and says if it has items. If not, it moves past the `)` too.
    #[inline]
    pub(super) fn list_starts(&mut self) -> Parsed<bool> {
        self.expect("(")?;
        Ok(!self.eat(")"))
    }

    #[cold]
    fn expected_token(&self, token: &str) -> ParseError {
        self.expected(format_args!("`{token}`"))
    }

    /// The error for finding the next token in place of `wanted`.
    #[cold]
    pub(super) fn expected(&self, wanted: impl Display) -> ParseError {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else {
            let cause = format!("expected {wanted}, found the end of the text");
            return self.error_at(self.previous_end, cause);
        };
        if rest.starts_with("/*") {
            return self.error_at(self.offset, "this comment is never closed");
        }
        if first.is_control() {
            let found = format!("the control character U+{:04X}", u32::from(first));
            return self.error_at(self.offset, format_args!("expected {wanted}, found {found}"));
        }
        let is_letter =
            |&it: &char| is_foreign_letter(it) || NameKind::Local.allows(it as u8) && it.is_ascii();
        let word: usize = rest.chars().take(60).take_while(is_letter).map(char::len_utf8).sum();
        let found = &rest[..word.max(first.len_utf8())];
        self.error_at(self.offset, format_args!("expected {wanted}, found `{found}`"))
    }

    #[cold]
    pub(super) fn error_at(&self, offset: usize, cause: impl Display) -> ParseError {
        ParseError::new(self.text, offset, cause)
    }
}
