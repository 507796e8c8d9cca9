//! Many strings in one buffer, and the measuring and padding of text.

use std::fmt::{Display, Write};

use unicode_width::UnicodeWidthStr;

/// A list of strings that share one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    buffer: String,
    ends: Vec<usize>,
}

impl Strings {
    /// Adds what `write` appends as one string.
    #[inline]
    pub(crate) fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        write(&mut self.buffer);
        self.ends.push(self.buffer.len());
    }

    /// The string at an index. Those past the end are empty.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        &self.buffer[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
    }
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        $crate::strings::append($out, format_args!($($format)*))
    };
}
pub(crate) use put;

#[inline]
pub(crate) fn append(out: &mut String, item: impl Display) {
    write!(out, "{item}").expect("a string takes any text");
}

#[inline]
pub(crate) fn append_number(out: &mut String, number: usize) {
    out.push_str(itoa::Buffer::new().format(number));
}

/// Appends the items with a separator between them.
#[inline]
pub(crate) fn separated<T>(
    out: &mut String,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push_str(separator);
        }
        write(out, item);
    }
}

/// The columns that text takes in a fixed-width font.
#[inline]
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

#[inline]
pub(crate) fn spaces(out: &mut String, mut count: usize) {
    const SPACES: &str = "                                                                ";
    while count > 0 {
        let some = count.min(SPACES.len());
        out.push_str(&SPACES[..some]);
        count -= some;
    }
}

/// Appends text, and spaces up to a width.
#[inline]
pub(crate) fn padded(out: &mut String, text: &str, columns: usize) {
    out.push_str(text);
    spaces(out, columns.saturating_sub(width(text)));
}

/// Ends a line, without spaces at its end.
#[inline]
pub(crate) fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}
