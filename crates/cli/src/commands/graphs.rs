//! The options that say which graph a method gets, and how it is shown.

use clap::{Args, ValueEnum};
use flowthrough::Subject;
use flowthrough::cfg::UnitGraph;
use flowthrough::ir::{Body, Dialect, Scene};
use flowthrough::view::{self, Listing, Page, Section};

use crate::arguments::Common;
use crate::output::{Output, Picture, Stream};

#[derive(Args)]
pub(super) struct Graphs {
    /// JSON is a line for each result; HTML is one page for all
    #[arg(long, default_value = "text")]
    pub(super) format: Format,

    /// Group the statements into basic blocks
    #[arg(long)]
    pub(super) blocks: bool,

    #[command(flatten)]
    pub(super) kind: GraphKind,
}

#[derive(Args)]
pub(super) struct GraphKind {
    /// Whether exceptions are edges [default: exceptional, but brief for textbook code]
    #[arg(long, value_name = "KIND")]
    graph: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Dot,
    Svg,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Brief,
    Exceptional,
}

impl Format {
    /// The format in which a listing writes itself. A page has sections instead.
    pub(super) fn of_listing(self) -> Option<view::Format> {
        match self {
            Self::Text => Some(view::Format::Text),
            Self::Json => Some(view::Format::Json),
            Self::Dot => Some(view::Format::Dot),
            Self::Svg => Some(view::Format::Svg),
            Self::Html => None,
        }
    }
}

impl GraphKind {
    pub(super) fn build<'b>(&self, scene: &Scene, body: &'b Body) -> UnitGraph<'b> {
        match (self.graph, body.dialect()) {
            (Some(Kind::Brief), _) | (None, Dialect::Textbook) => UnitGraph::brief(body),
            _ => UnitGraph::exceptional(scene, body),
        }
    }
}

impl Graphs {
    pub(super) fn listing<'s>(&self, subject: &'s impl Subject) -> Listing<'s> {
        match self.blocks || self.format == Format::Html {
            true => subject.block_listing(),
            false => subject.listing(),
        }
    }

    /// Appends a graph without facts.
    pub(super) fn write(&self, out: &mut String, listing: &Listing<'_>) {
        match self.format.of_listing() {
            Some(format) => listing.write(out, format, None),
            None => Section::new(listing).write(out),
        }
    }

    pub(super) fn output(&self, common: &Common) -> Box<dyn Output> {
        match self.format {
            Format::Svg => Box::new(Picture::default()),
            Format::Html => {
                let names = common.inputs.iter().map(|it| it.file_name().unwrap_or(it.as_os_str()));
                let title = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ");
                let (page, mut start, mut end) = (Page::new(&title), String::new(), String::new());
                page.write_start(&mut start);
                page.write_end(&mut end);
                Box::new(Stream::between(start, end))
            }
            _ => Box::new(Stream::new()),
        }
    }
}
