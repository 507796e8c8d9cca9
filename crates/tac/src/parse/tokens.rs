//! Splitting text into tokens.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// A reserved word or punctuation, in its one standard spelling.
    Fixed(&'static str),
    /// The end of a line, outside brackets.
    Newline,
    End,
    /// Text that is no token. Nothing accepts it, so it is reported when the parser gets there.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) offset: usize,
    pub(super) line: u32,
}

/// They may be written in any case.
const RESERVED: [&str; 13] = [
    "if", "else", "while", "do", "goto", "return", "break", "continue", "then", "true", "false",
    "ifFalse", "ifTrue",
];

/// Each stands before those that it starts with.
const PUNCTUATION: [&str; 47] = [
    "==", "=", "(", ")", "[", "]", "{", "}", ";", ",", ":=", ":", "++", "+=", "+", "--", "-=", "-",
    "*=", "*", "<<=", "<<", "<=", "<", ">>>=", ">>>", ">>=", ">>", ">=", ">", "!=", "!", "/=", "/",
    "%=", "%", "&&", "&=", "&", "||", "|=", "|", "^=", "^", "~", "?", ".",
];

/// The operators of printed notes.
fn typeset_operator(character: char) -> Option<&'static str> {
    Some(match character {
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '−' | '–' => "-",
        '×' | '∗' => "*",
        '←' => "=",
        _ => return None,
    })
}

/// A place in a text. Copy it to look ahead, or to come back.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    /// Where the text after `current` starts, and its line.
    offset: usize,
    line: u32,
    open_brackets: usize,
    pub(super) previous: Kind,
    /// It stays at [`Kind::End`] once it gets there.
    pub(super) current: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let current = Token { kind: Kind::Newline, text: "", offset: 0, line: 1 };
        let mut tokens =
            Self { text, offset: 0, line: 1, open_brackets: 0, previous: Kind::Newline, current };
        tokens.advance();
        tokens
    }

    pub(super) fn advance(&mut self) {
        self.previous = self.current.kind;
        self.current = self.read();
    }

    fn read(&mut self) -> Token<'a> {
        while let Some(first) = self.text[self.offset..].chars().next() {
            let Self { offset, line, .. } = *self;
            let (kind, length) = scan(first, &self.text[offset..]);
            let text = &self.text[offset..offset + length];
            self.offset += length;
            if matches!(first, '\n' | '\r' | '/') {
                let breaks = text.matches(['\n', '\r']).count() - text.matches("\r\n").count();
                self.line = line.saturating_add(breaks as u32);
            }
            match kind {
                Some(Kind::Fixed("(" | "[")) => self.open_brackets += 1,
                Some(Kind::Fixed(")" | "]")) => {
                    self.open_brackets = self.open_brackets.saturating_sub(1)
                }
                _ => {}
            }
            if let Some(kind) = kind.filter(|&it| it != Kind::Newline || self.open_brackets == 0) {
                return Token { kind, text, offset, line };
            }
        }
        Token { kind: Kind::End, text: "", offset: self.text.trim_end().len(), line: self.line }
    }
}

/// The kind and length of what `rest` starts with. Spaces and comments have no kind.
fn scan(first: char, rest: &str) -> (Option<Kind>, usize) {
    let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
    let word_length = || until(|it| !it.is_alphanumeric() && !matches!(it, '_' | '$' | '\''));
    match first {
        '\r' if rest.starts_with("\r\n") => (Some(Kind::Newline), 2),
        '\n' | '\r' => (Some(Kind::Newline), 1),
        _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
        _ if first == '#' || rest.starts_with("//") => (None, until(|it| it == '\n' || it == '\r')),
        '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
            Some(length) => (None, length + 4),
            None => (Some(Kind::Stray), rest.len()),
        },
        '0'..='9' => (Some(Kind::Number), until(|it| !it.is_ascii_alphanumeric())),
        _ if first.is_alphabetic() || matches!(first, '_' | '$') => {
            let word = &rest[..word_length()];
            let reserved = RESERVED.into_iter().find(|it| it.eq_ignore_ascii_case(word));
            (Some(reserved.map_or(Kind::Name, Kind::Fixed)), word.len())
        }
        // `a--1` subtracts a negative number.
        '-' if matches!(rest.as_bytes(), [_, b'-', b'0'..=b'9', ..]) => (Some(Kind::Fixed("-")), 1),
        _ => match PUNCTUATION.into_iter().find(|it| rest.starts_with(it)) {
            Some(":=") => (Some(Kind::Fixed("=")), 2),
            Some(mark) => (Some(Kind::Fixed(mark)), mark.len()),
            None => {
                (Some(typeset_operator(first).map_or(Kind::Stray, Kind::Fixed)), first.len_utf8())
            }
        },
    }
}
