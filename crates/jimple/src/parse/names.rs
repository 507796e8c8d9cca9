//! Names and string literals, with their quotes and escapes.

use std::borrow::Cow;

use super::{Cursor, Parsed};
use crate::spelling::NameKind;

/// A name, without its quotes and escapes.
pub(super) struct Name<'a> {
    /// It is owned exactly if it had quotes, escapes or letters outside ASCII.
    pub(super) text: Cow<'a, str>,
    pub(super) offset: usize,
}

impl<'a> Name<'a> {
    /// The text if it could be a keyword, and otherwise nothing.
    #[inline]
    pub(super) fn keyword(&self) -> &'a str {
        match self.text {
            Cow::Borrowed(word) => word,
            Cow::Owned(_) => "",
        }
    }
}

/// Whether a character outside ASCII can be part of a name. The quotes, dashes and mathematical
/// signs that come with text from slides cannot, so that they are reported.
pub(super) fn is_foreign_letter(character: char) -> bool {
    !character.is_whitespace()
        && !matches!(
            character,
            '\0'..'\u{a0}' | '×' | '÷' | '\u{2000}'..='\u{203e}' | '\u{2190}'..='\u{22ff}' | '\u{feff}'
        )
}

impl<'a> Cursor<'a> {
    /// Whether a name starts here.
    #[inline]
    pub(super) fn is_at_name(&self) -> bool {
        match self.peek() {
            b'\'' | b'\\' => true,
            0x80.. => self.rest().starts_with(is_foreign_letter),
            byte => NameKind::Local.allows(byte),
        }
    }

    /// Reads a name, or fails with "expected `wanted`".
    #[inline(always)]
    pub(super) fn name(&mut self, kind: NameKind, wanted: &str) -> Parsed<Name<'a>> {
        let (bytes, offset) = (self.bytes(), self.offset());
        let mut length = bytes.iter().position(|&it| !kind.allows(it)).unwrap_or(bytes.len());
        if matches!(bytes.get(length), Some(b'\'' | b'\\' | 0x80..))
            && let Some(text) = self.unusual_name(kind)?
        {
            return Ok(Name { text: text.into(), offset });
        }
        // The dot of `local.<field>` is not part of the name.
        length -= usize::from(kind == NameKind::Class && bytes[..length].ends_with(b"."));
        if length == 0 {
            return Err(self.expected(wanted));
        }
        let text = &self.rest()[..length];
        self.advance(length);
        Ok(Name { text: text.into(), offset })
    }

    /// Reads a name that has quotes, escapes or letters outside ASCII, if this one has.
    #[cold]
    fn unusual_name(&mut self, kind: NameKind) -> Parsed<Option<String>> {
        let rest = self.rest();
        let (mut units, mut length, mut ends_in_dot) = (Vec::new(), 0, false);
        while let Some(character) = rest[length..].chars().next() {
            length = match character {
                '\'' => self.quoted(length, &mut units)?,
                '\\' => self.escape(length, &mut units)?,
                _ if is_foreign_letter(character) || kind.allows(rest.as_bytes()[length]) => {
                    units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
                    length + character.len_utf8()
                }
                _ => break,
            };
            ends_in_dot = character == '.';
        }
        if ends_in_dot {
            units.pop();
            length -= 1;
        }
        if rest[..length].bytes().all(|byte| kind.allows(byte)) {
            return Ok(None);
        }
        let text = self.text_of(&units)?;
        self.advance(length);
        Ok(Some(text))
    }

    fn text_of(&self, units: &[u16]) -> Parsed<String> {
        String::from_utf16(units)
            .map_err(|_| self.error_at(self.offset(), "a name cannot hold a lone surrogate"))
    }

    /// Reads a string literal that has no escapes, if one is next.
    #[inline]
    pub(super) fn plain_string(&mut self) -> Option<&'a str> {
        let inside = self.rest().strip_prefix('"')?;
        let length = inside.bytes().position(|it| matches!(it, b'"' | b'\\' | b'\n' | b'\r'))?;
        (inside.as_bytes()[length] == b'"').then(|| {
            self.advance(length + 2);
            &inside[..length]
        })
    }

    /// Reads a string literal as UTF-16 code units.
    pub(super) fn string_units(&mut self) -> Parsed<Vec<u16>> {
        let mut units = Vec::new();
        let length = self.quoted(0, &mut units)?;
        self.advance(length);
        Ok(units)
    }

    /// Reads a string literal that holds a name.
    pub(super) fn name_in_string(&mut self, wanted: &str) -> Parsed<Cow<'a, str>> {
        if self.peek() != b'"' {
            return Err(self.expected(wanted));
        }
        let start = *self;
        match self.plain_string() {
            Some(text) => Ok(text.into()),
            None => Ok(start.text_of(&self.string_units()?)?.into()),
        }
    }

    /// Decodes from the quote that stands `start` bytes ahead, and says where its partner ends.
    fn quoted(&self, start: usize, units: &mut Vec<u16>) -> Parsed<usize> {
        let rest = self.rest();
        let quote = char::from(rest.as_bytes()[start]);
        let mut length = start + 1;
        loop {
            length = match rest[length..].chars().next() {
                None | Some('\n' | '\r') => {
                    let cause = format!("this {quote} is not closed on its line");
                    return Err(self.error_at(self.offset() + start, cause));
                }
                Some('\\') => self.escape(length, units)?,
                Some(character) if character == quote => return Ok(length + 1),
                Some(character) => {
                    units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
                    length + character.len_utf8()
                }
            };
        }
    }

    /// Decodes the escape that stands `start` bytes ahead, and says where it ends.
    fn escape(&self, start: usize, units: &mut Vec<u16>) -> Parsed<usize> {
        let after = &self.bytes()[start + 1..];
        let number = |digits: &[u8], radix| {
            let add = |sum, &digit| Some(sum * radix + char::from(digit).to_digit(radix)?);
            digits.iter().try_fold(0, add).map(|sum| (sum as u16, digits.len()))
        };
        let decoded = match after.first() {
            Some(b'u') => after.get(1..5).and_then(|it| number(it, 16)).map(|(unit, _)| (unit, 5)),
            Some(first @ b'0'..=b'7') => {
                let most = if *first <= b'3' { 3 } else { 2 };
                (1..=most).rev().find_map(|digits| number(after.get(..digits)?, 8))
            }
            Some(b'b') => Some((8, 1)),
            Some(b't') => Some((9, 1)),
            Some(b'n') => Some((10, 1)),
            Some(b'f') => Some((12, 1)),
            Some(b'r') => Some((13, 1)),
            Some(&byte @ (b'"' | b'\'' | b'\\' | b' ' | b'#')) => Some((byte.into(), 1)),
            _ => None,
        };
        let cause =
            r#"unknown escape: use \n, \t, \r, \f, \b, \", \', \\ or \u and four hex digits"#;
        let (unit, length) = decoded.ok_or_else(|| self.error_at(self.offset() + start, cause))?;
        units.push(unit);
        Ok(start + 1 + length)
    }
}
