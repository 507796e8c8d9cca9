//! Aligned text for a graph or a solution.

use std::ops::ControlFlow;

use flowthrough_cfg::{Block, BlockGraph};
use flowthrough_core::flow::Direction;
use flowthrough_core::graph::{DirectedGraph, EdgeKind};

use crate::changes::Changes;
use crate::escape::visible;
use crate::facts::{Facts, Spelling};
use crate::strings::{Strings, append, append_number, end_line, padded, separated, spaces, width};
use crate::{Listing, Solution};

/// A longer statement has a line to itself.
const STATEMENT_WIDTH: usize = 56;
/// If any set is longer, sets go between the statements and not beside them.
const SET_WIDTH: usize = 44;
/// Where sets between statements are wrapped.
pub(crate) const LINE_WIDTH: usize = 100;
/// A set of more bytes is printed only where it does not follow from the changes.
const LONG_SET: usize = 240;
const GAP: usize = 2;
const UNREACHABLE: &str = "unreachable";

pub(crate) fn write_graph(out: &mut String, listing: &Listing<'_>) {
    let columns = Columns::new(listing);
    if !listing.title.is_empty() {
        out.extend([&visible(&listing.title), "\n"]);
    }
    for node in listing.nodes() {
        columns.write_heading(out, node);
        if listing.is_by_block {
            columns.write_statement(out, node, !listing.is_reachable(node));
        } else {
            columns.write_statement(out, node, true);
            write_edges(out, listing, node, append_number);
        }
        if !listing.is_reachable(node) {
            out.push_str(UNREACHABLE);
        }
        end_line(out);
    }
    columns.write_heading(out, listing.node_count());
    out.push('\n');
}

fn write_edges<G: DirectedGraph>(
    out: &mut String,
    graph: &G,
    node: G::Node,
    name: impl Fn(&mut String, G::Node),
) {
    for (opening, to_handlers) in [("-> ", false), ("throws to ", true)] {
        let edges = graph.edges(node).filter(|it| (it.kind == EdgeKind::Handler) == to_handlers);
        let mut edges = edges.peekable();
        if edges.peek().is_some() {
            out.push_str(opening);
            separated(out, ", ", edges, |out, edge| name(out, edge.to));
            spaces(out, GAP);
        }
    }
}

pub(crate) fn write_solution(out: &mut String, listing: &Listing<'_>, solution: &Solution<'_>) {
    write_title(out, listing, solution.name, solution.direction);
    out.push('\n');
    let columns = Columns::new(listing);
    match short_cells(solution) {
        Some(cells) => write_beside(out, &columns, &cells),
        None => write_between(out, &columns, solution),
    }
    columns.write_heading(out, listing.node_count());
    out.push('\n');
}

/// Appends the names of the graph and the analysis, and the direction.
pub(crate) fn write_title(out: &mut String, listing: &Listing<'_>, name: &str, way: Direction) {
    if !listing.title.is_empty() {
        out.extend([&visible(&listing.title), ": "]);
    }
    let direction = if way == Direction::Forward { " (forward)" } else { " (backward)" };
    out.extend([&visible(name), direction]);
}

/// For each node the set before it, the set after it and its changes, unless a set is too long.
fn short_cells(solution: &Solution<'_>) -> Option<Strings> {
    let (mut cells, mut changes) = (Strings::default(), Changes::default());
    let end = solution.try_for_each(Spelling::Text, |row| {
        for (facts, otherwise) in [(row.before, UNREACHABLE), (row.after, "")] {
            match facts.map(Facts::joined) {
                Some(facts) if width(facts) + 2 > SET_WIDTH => return ControlFlow::Break(()),
                Some(facts) => cells.push_with(|out| out.extend(["{", facts, "}"])),
                None => cells.push_with(|out| out.push_str(otherwise)),
            }
        }
        cells.push_with(|out| {
            if let (Some(before), Some(after)) = (row.before, row.after) {
                let changes = changes.between(solution.direction, before, after);
                separated(out, " ", changes, |out, change| out.extend(change));
            }
        });
        ControlFlow::Continue(())
    });
    end.is_continue().then_some(cells)
}

fn write_beside(out: &mut String, columns: &Columns<'_>, cells: &Strings) {
    const HEADINGS: [&str; 3] = ["before", "after", "change"];
    let nodes = 0..columns.listing.node_count();
    let widths = [0, 1].map(|column| {
        let widths = nodes.clone().map(|node| width(cells.get(3 * node + column)));
        widths.fold(HEADINGS[column].len(), usize::max) + GAP
    });
    let write_cells = |out: &mut String, [before, after, change]: [&str; 3]| {
        padded(out, before, widths[0]);
        padded(out, after, widths[1]);
        out.push_str(change);
        end_line(out);
    };
    spaces(out, columns.indent);
    padded(out, "statement", columns.statement + GAP);
    write_cells(out, HEADINGS);
    for node in nodes {
        columns.write_heading(out, node);
        columns.write_statement(out, node, true);
        write_cells(out, [0, 1, 2].map(|column| cells.get(3 * node + column)));
    }
}

fn write_between(out: &mut String, columns: &Columns<'_>, solution: &Solution<'_>) {
    let mut changes = Changes::default();
    // The facts after the previous statement.
    let (mut previous, mut has_previous) = (String::new(), false);
    let indent = columns.indent + 2 * GAP;
    let write_set = |out: &mut String, side: &str, facts: &Facts| {
        spaces(out, indent);
        out.push_str(side);
        write_wrapped(out, indent + side.len(), facts.pieces());
    };
    solution.for_each(Spelling::Text, |row| {
        let is_leader = columns.write_heading(out, row.node);
        let (Some(before), Some(after)) = (row.before, row.after) else {
            columns.write_statement(out, row.node, true);
            out.extend([UNREACHABLE, "\n"]);
            has_previous = false;
            return;
        };
        if is_leader || !has_previous || previous != before.joined() {
            write_set(out, "before ", before);
        }
        let mut changed = changes.between(solution.direction, before, after).peekable();
        let has_changed = changed.peek().is_some();
        columns.write_statement(out, row.node, has_changed);
        write_wrapped(out, columns.indent + columns.statement + GAP, changed);
        if has_changed && after.joined().len() <= LONG_SET {
            write_set(out, "after  ", after);
        }
        after.joined().clone_into(&mut previous);
        has_previous = true;
    });
}

/// Appends words, each in parts, to a line that has reached the column `indent`, and ends it.
pub(crate) fn write_wrapped<'a, const PARTS: usize>(
    out: &mut String,
    indent: usize,
    words: impl Iterator<Item = [&'a str; PARTS]>,
) {
    let mut column = indent;
    for word in words {
        let length: usize = word.iter().map(|part| width(part)).sum();
        if column > indent && column + length > LINE_WIDTH {
            end_line(out);
            spaces(out, indent);
            column = indent;
        }
        out.extend(word);
        out.push(' ');
        column += length + 1;
    }
    end_line(out);
}

/// The left part of every line: a node's number, label and text.
struct Columns<'a> {
    listing: &'a Listing<'a>,
    blocks: Option<BlockGraph<'a, Listing<'a>>>,
    number: usize,
    /// The column at which statements start, and their width.
    indent: usize,
    statement: usize,
}

impl<'a> Columns<'a> {
    fn new(listing: &'a Listing<'a>) -> Self {
        let widths = |strings: &'a Strings| {
            listing.nodes().map(move |node| width(&visible(strings.get(node))))
        };
        let number = GAP + listing.node_count().saturating_sub(1).max(1).ilog10() as usize + 1;
        let label = widths(&listing.labels).max().filter(|&it| it > 0).map_or(0, |it| it + 2);
        let fitting = widths(&listing.texts).filter(|&it| it <= STATEMENT_WIDTH);
        Self {
            listing,
            blocks: listing.is_by_block.then(|| BlockGraph::without_escapes(listing)),
            number,
            indent: number + GAP + label,
            statement: fitting.fold("statement".len(), usize::max),
        }
    }

    /// Names the blocks that start at a node, or at the end. Returns whether there is one.
    fn write_heading(&self, out: &mut String, node: usize) -> bool {
        let Some(blocks) = &self.blocks else { return false };
        let block =
            if node < self.listing.node_count() { blocks.block_of(node) } else { Block::Exit };
        let is_leader = blocks.members(block).next().is_none_or(|first| first == node);
        let entry = (node == 0).then_some(Block::Entry);
        for block in entry.into_iter().chain(is_leader.then_some(block)) {
            append(out, block);
            out.push(' ');
            write_edges(out, blocks, block, append);
            end_line(out);
        }
        is_leader
    }

    /// Appends a statement and, if more follows, moves on to the next column.
    fn write_statement(&self, out: &mut String, node: usize, more_follows: bool) {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(node);
        spaces(out, self.number - digits.len());
        out.push_str(digits);
        spaces(out, GAP);
        let label = visible(self.listing.labels.get(node));
        let colon = if label.is_empty() { "" } else { ":" };
        out.push_str(&label);
        padded(out, colon, self.indent - self.number - GAP - width(&label));
        let text = visible(self.listing.texts.get(node));
        padded(out, &text, self.statement + GAP);
        if more_follows && width(&text) > self.statement {
            end_line(out);
            spaces(out, self.indent + self.statement + GAP);
        }
    }
}
