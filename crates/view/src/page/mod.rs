//! One HTML page for any number of graphs and analyses.

mod analysis;
mod section;

pub use section::Section;

use crate::escape;

const STYLE: &str = include_str!("page.css");
const BODY: &str = include_str!("page.html");
/// The parts of one module, each after those that it uses.
const SCRIPTS: [&str; 9] = [
    include_str!("script/dom.js"),
    include_str!("script/replay.js"),
    include_str!("script/facts.js"),
    include_str!("script/viewport.js"),
    include_str!("script/graph.js"),
    include_str!("script/statements.js"),
    include_str!("script/methods.js"),
    include_str!("script/player.js"),
    include_str!("script/main.js"),
];

/// A self-contained HTML page, which shows one [`Section`] at a time and steps through its solves.
///
/// A page is its start, the text of its sections and its end. So sections can be written on any
/// thread and joined, or streamed to a file.
#[derive(Clone, Copy, Debug)]
pub struct Page<'a> {
    title: &'a str,
}

impl<'a> Page<'a> {
    /// A page with this title.
    pub fn new(title: &'a str) -> Self {
        Self { title }
    }

    /// The whole page.
    pub fn render<'s>(&self, sections: impl IntoIterator<Item = Section<'s>>) -> String {
        let mut out = String::new();
        self.write_start(&mut out);
        sections.into_iter().for_each(|section| section.write(&mut out));
        self.write_end(&mut out);
        out
    }

    /// Appends what comes before the sections.
    pub fn write_start(&self, out: &mut String) {
        out.push_str("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n");
        out.push_str("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
        out.push_str("<link rel=\"icon\" href=\"data:,\">\n<title>");
        escape::xml(out, self.title);
        out.extend([
            "</title>\n<style>\n",
            STYLE,
            "</style>\n",
            BODY,
            "<div id=\"data\" hidden>\n",
        ]);
    }

    /// Appends what comes after the sections.
    pub fn write_end(&self, out: &mut String) {
        out.push_str("</div>\n<script type=\"module\">\n");
        let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
        out.extend(lines.filter(|line| !line.starts_with("import ")));
        out.push_str("</script>\n</html>\n");
    }
}
