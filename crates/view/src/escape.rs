//! Keeping text from the input as text, in each format.

use std::borrow::Cow;

use crate::strings::{append, put};

/// Whether any byte passes a test. Without an early exit, the loop is vectorised.
#[inline]
fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | test(byte))
}

/// Spells out what would break a line, drive a terminal, reorder text or be invalid in XML.
#[inline]
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if any_byte(text, |byte| !matches!(byte, b' '..=b'~')) { spell_out(text) } else { text.into() }
}

#[cold]
fn spell_out(text: &str) -> Cow<'_, str> {
    let mut out = String::new();
    for character in text.chars() {
        match character {
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => append(&mut out, character.escape_default()),
            _ => out.push(character),
        }
    }
    out.into()
}

/// Appends a JSON string, with its quotes.
#[inline]
pub(crate) fn json(out: &mut String, text: &str) {
    out.push('"');
    if any_byte(text, |byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        for character in text.chars() {
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '\0'..='\u{1f}' => put!(out, "\\u{:04x}", u32::from(character)),
                _ => out.push(character),
            }
        }
    } else {
        out.push_str(text);
    }
    out.push('"');
}

/// Appends the inside of a quoted DOT string. Graphviz reads entities there too.
pub(crate) fn dot(out: &mut String, text: &str) {
    for character in visible(text).chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '&' => out.push_str("&amp;"),
            _ => out.push(character),
        }
    }
}

/// Appends text or the value of an attribute, for SVG or HTML.
pub(crate) fn xml(out: &mut String, text: &str) {
    for character in visible(text).chars() {
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '"' => out.push_str("&quot;"),
            _ => out.push(character),
        }
    }
}

/// Appends JSON as the inside of a `script` element, in which only `</` and `<!` start markup.
pub(crate) fn script(out: &mut String, json: &str) {
    let mut pieces = json.split('<');
    out.extend(pieces.next());
    for piece in pieces {
        out.extend([if piece.starts_with(['/', '!']) { "\\u003c" } else { "<" }, piece]);
    }
}
