//! One graph of a page, with its analyses.

use flowthrough_core::flow::{Options, SolveError};
use flowthrough_core::graph::DirectedGraph;

use super::analysis::Analysis;
use crate::diagram::{Card, Diagram};
use crate::escape;
use crate::json::kind_name;
use crate::layout::{Layout, Point};
use crate::strings::{put, separated, width};
use crate::{Listing, Solution, svg};

/// The most that a card shows; the list of statements beside the graph shows the rest.
const CARD_COLUMNS: usize = 52;
const CARD_STATEMENTS: usize = 12;
const SET_COLUMNS: usize = 36;
/// The measures of a card in `page.css`.
const LINE: i64 = 18;
const FRAME: Point = [20, 30];

/// One graph of a [`Page`](super::Page), by block, with any number of analyses of it.
#[derive(Debug)]
pub struct Section<'l> {
    listing: &'l Listing<'l>,
    analyses: Vec<Analysis>,
}

impl<'l> Section<'l> {
    /// A page holds the steps of a solve up to this many visits to nodes. It says so where it has
    /// left out the rest, and always has the whole result.
    pub const MAX_VISITS: usize = 20_000;

    /// The graph alone.
    pub fn new(listing: &'l Listing<'l>) -> Self {
        Self { listing, analyses: Vec::new() }
    }

    /// Adds an analysis. To see its steps, this solves it again, so `options` are those that it
    /// was solved with.
    ///
    /// # Panics
    /// If the solution is of a graph with another number of nodes.
    pub fn add(&mut self, solution: &Solution<'_>, options: &Options) -> Result<(), SolveError> {
        self.listing.check_size(solution.node_count);
        let history = solution.history_up_to(Self::MAX_VISITS, options)?;
        self.analyses.push(Analysis::new(solution, history));
        Ok(())
    }

    /// Appends the section, for between the start and the end of a page.
    pub fn write(&self, out: &mut String) {
        let diagram = Diagram::empty(self.listing, true).with_near_exits();
        let blocks = diagram.cards.iter().filter(|card| !card.nodes.is_empty()).count();
        let mut data = String::new();
        self.write_data(&mut data, &diagram);
        put!(out, "<script type=\"application/json\" data-blocks=\"{blocks}\"");
        out.push_str(" data-title=\"");
        escape::xml(out, &diagram.title);
        out.push_str("\">");
        escape::script(out, &data);
        out.push_str("</script>\n");
    }

    fn write_data(&self, out: &mut String, diagram: &Diagram) {
        let sizes: Vec<_> = diagram.cards.iter().map(|card| self.size(card)).collect();
        let layout = Layout::new(&sizes, &diagram.arrows);
        put!(out, "{{\"size\":{:?},\"blocks\":[", layout.size);
        separated(out, ",", diagram.cards.iter().enumerate(), |out, (index, card)| {
            let ([x, y], [across, down]) = (layout.corners[index], sizes[index]);
            let (count, is_reachable) = (card.nodes.len(), u8::from(card.is_reachable));
            let shown = count.min(CARD_STATEMENTS);
            put!(out, "[{x},{y},{across},{down},{count},{shown},{is_reachable}]");
        });
        out.push_str("],\"arrows\":[");
        separated(out, ",", svg::paths(diagram, &layout), |out, (kind, [lines, heads])| {
            put!(out, "[\"{}\",\"{lines}\",\"{heads}\"]", kind_name(kind));
        });
        out.push_str("],\"units\":[");
        separated(out, ",", self.listing.nodes(), |out, node| {
            escape::json(out, &self.listing.labelled(node));
        });
        out.push_str("],\"analyses\":[");
        separated(out, ",", &self.analyses, |out, analysis| analysis.write(out));
        out.push_str("]}");
    }

    fn size(&self, card: &Card) -> Point {
        let Some(last) = card.nodes.clone().last() else { return svg::END_SIZE };
        let statements = card.nodes.clone().map(|node| width(&self.listing.labelled(node)));
        let sets = self.analyses.iter().flat_map(|analysis| {
            let ends = [(card.nodes.start, 0), (last, 1)];
            ends.map(|(node, side)| "out ".len() + analysis.width(node, side, SET_COLUMNS))
        });
        let columns = statements.chain(sets).fold("B1 unreachable ".len(), usize::max);
        let lines = card.nodes.len().min(CARD_STATEMENTS) + 2 * self.analyses.len().min(1);
        [svg::text_width(columns.min(CARD_COLUMNS)) + FRAME[0], lines as i64 * LINE + FRAME[1]]
    }
}
