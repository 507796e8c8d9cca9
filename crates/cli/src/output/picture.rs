//! One SVG document of the pictures of several methods.

use std::io::{self, Write};

use super::Output;
use crate::commands::Piece;

const START: &str = "<svg ";
const END: &str = "</svg>\n";
const GAP: u64 = 16;
const MOST_METHODS: usize = 1000;

/// Keeps the pictures until the size of the whole is known, and prints one below the other.
#[derive(Default)]
pub(crate) struct Picture {
    text: String,
    methods: usize,
}

impl Output for Picture {
    fn write(&mut self, _: &str, piece: &Piece) -> io::Result<()> {
        self.text.push_str(&piece.text);
        self.methods += piece.tally.methods;
        match self.methods > MOST_METHODS {
            true => Err(io::Error::other(format!(
                "a picture holds at most {MOST_METHODS} methods: choose some with --class or --method"
            ))),
            false => Ok(()),
        }
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let pictures: Vec<_> = self.text.split_inclusive(END).collect();
        if pictures.len() <= 1 {
            return io::stdout().write_all(self.text.as_bytes());
        }
        let (mut stacked, mut width, mut top) = (String::new(), 0, 0);
        for picture in pictures {
            stacked += &picture.replacen(START, &format!("{START}y=\"{top}\" "), 1);
            width = width.max(measure(picture, " width=\""));
            top += measure(picture, " height=\"") + GAP;
        }
        let height = top - GAP;
        write!(
            io::stdout(),
            "{START}xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n{stacked}{END}"
        )
    }
}

/// An attribute of a picture's root, which is the first element to have it.
fn measure(picture: &str, attribute: &str) -> u64 {
    let value = picture.split_once(attribute).and_then(|(_, rest)| rest.split('"').next());
    value.and_then(|it| it.parse().ok()).expect("a picture states its size")
}
