//! What a picture shows, before it is laid out: boxes of text, and arrows between them.

use std::ops::Range;

use flowthrough_cfg::BlockGraph;
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind};

use crate::changes::Changes;
use crate::escape::visible;
use crate::facts::Spelling;
use crate::listing::members;
use crate::strings::{separated, width};
use crate::{Listing, Solution, text};

/// Lines are wrapped at this many columns.
const COLUMNS: usize = 64;
/// Of a longer list of facts, a picture shows the first so many and counts the rest.
const MAX_FACTS: usize = 48;
/// The least space between a statement and its changes, lest `x = 1 -x` read as a difference.
const CHANGE_GAP: usize = 3;
/// With more ways out than this, each gets an Exit of its own in a drawing.
const MAX_SHARING_EXIT: usize = 3;

pub(crate) struct Diagram {
    pub(crate) title: String,
    pub(crate) cards: Vec<Card>,
    pub(crate) arrows: Vec<Arrow>,
}

/// The box of a node or a block.
#[derive(Clone)]
pub(crate) struct Card {
    pub(crate) name: String,
    /// Entry and Exit have none.
    pub(crate) nodes: Range<usize>,
    pub(crate) lines: Vec<Line>,
    pub(crate) is_reachable: bool,
}

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) role: Role,
    pub(crate) text: String,
    /// What a statement adds and removes, if that fits after it.
    pub(crate) changes: [String; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Before,
    Statement,
    Added,
    Removed,
    After,
}

/// All edges of one kind from one card to another.
pub(crate) struct Arrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) kind: EdgeKind,
    /// Whether it is one of several ways in which its source can complete.
    pub(crate) is_branch: bool,
}

impl Diagram {
    pub(crate) fn new(listing: &Listing<'_>, solution: Option<&Solution<'_>>) -> Self {
        let mut diagram = Self::empty(listing, listing.is_by_block);
        match solution {
            Some(solution) => diagram.fill_with_facts(listing, solution),
            None => {
                for card in &mut diagram.cards {
                    card.nodes.clone().for_each(|node| card.add_statement(listing, node));
                }
            }
        }
        diagram
    }

    /// The cards without their lines, and the arrows.
    pub(crate) fn empty(listing: &Listing<'_>, is_by_block: bool) -> Self {
        let card = |name: String, nodes: Range<usize>| Card {
            is_reachable: nodes.is_empty() || listing.is_reachable(nodes.start),
            name,
            nodes,
            lines: Vec::new(),
        };
        let (cards, arrows) = if is_by_block {
            let blocks = BlockGraph::without_escapes(listing);
            let cards = blocks.nodes().map(|it| card(it.to_string(), members(&blocks, it)));
            (cards.collect(), arrows(&blocks))
        } else {
            (listing.nodes().map(|it| card(it.to_string(), it..it + 1)).collect(), arrows(listing))
        };
        Self { title: visible(&listing.title).into_owned(), cards, arrows }
    }

    /// Repeats Exit beneath each block that leads to it, if there are many. Their arrows would
    /// otherwise cross the whole drawing.
    pub(crate) fn with_near_exits(mut self) -> Self {
        let Some(exit) = self.cards.iter().rposition(|it| it.nodes.is_empty()) else { return self };
        let ways_out: Vec<_> = self.arrows.iter_mut().filter(|arrow| arrow.to == exit).collect();
        if ways_out.len() > MAX_SHARING_EXIT {
            self.cards.resize(exit + ways_out.len(), self.cards[exit].clone());
            ways_out.into_iter().zip(exit..).for_each(|(arrow, own)| arrow.to = own);
        }
        self
    }

    fn fill_with_facts(&mut self, listing: &Listing<'_>, solution: &Solution<'_>) {
        self.title.clear();
        text::write_title(&mut self.title, listing, solution.name, solution.direction);
        let (mut changes, mut current) = (Changes::default(), 0);
        solution.for_each(Spelling::Text, |row| {
            while !self.cards[current].nodes.contains(&row.node) {
                current += 1;
            }
            let card = &mut self.cards[current];
            if row.node == card.nodes.start {
                card.is_reachable = row.before.is_some();
                row.before.inspect(|it| card.add_facts(Role::Before, "in  ", it.pieces()));
            }
            card.add_statement(listing, row.node);
            if let (Some(before), Some(after)) = (row.before, row.after) {
                let changes = changes.between(solution.direction, before, after);
                let (added, removed): (Vec<_>, Vec<_>) = changes.partition(|it| it[0] == "+");
                card.add_changes([added, removed]);
            }
            if row.node + 1 == card.nodes.end {
                row.after.inspect(|it| card.add_facts(Role::After, "out ", it.pieces()));
            }
        });
    }
}

fn arrows<G: DirectedGraph>(graph: &G) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    for node in graph.nodes() {
        let is_branch = graph.successors(node).nth(1).is_some();
        let edges = graph.edges(node).map(|edge| edge.map(|it| graph.index_of(it)));
        let distinct: indexmap::IndexSet<_> = edges.map(|it| Edge { index: 0, ..it }).collect();
        let arrow = |Edge { from, to, kind, .. }| Arrow { from, to, kind, is_branch };
        arrows.extend(distinct.into_iter().map(arrow));
    }
    arrows
}

impl Line {
    pub(crate) fn has_changes(&self) -> bool {
        self.changes.iter().any(|changes| !changes.is_empty())
    }

    pub(crate) fn width(&self) -> usize {
        let gap = if self.has_changes() { CHANGE_GAP } else { 0 };
        width(&self.text) + gap + width(&self.changes[0]) + width(&self.changes[1])
    }
}

impl Arrow {
    /// What to write beside it, if anything.
    pub(crate) fn label(&self) -> Option<&'static str> {
        match self.kind {
            EdgeKind::Taken if self.is_branch => Some("taken"),
            EdgeKind::Case => Some("case"),
            EdgeKind::Default => Some("default"),
            _ => None,
        }
    }
}

impl Card {
    fn add_statement(&mut self, listing: &Listing<'_>, node: usize) {
        self.add_wrapped(Role::Statement, &listing.labelled(node));
    }

    fn add_changes(&mut self, changes: [Vec<[&str; 2]>; 2]) {
        let written = changes.each_ref().map(|changes| {
            changes.iter().flat_map(|&[sign, fact]| [" ", sign, fact]).collect::<String>()
        });
        let needed = width(&written[0]) + width(&written[1]) + CHANGE_GAP;
        match self.lines.last_mut() {
            Some(line) if width(&line.text) + needed <= COLUMNS => line.changes = written,
            _ => {
                for (role, changes) in [Role::Added, Role::Removed].into_iter().zip(changes) {
                    self.add_facts(role, "    ", changes.into_iter());
                }
            }
        }
    }

    fn add_facts<'a, const PARTS: usize>(
        &mut self,
        role: Role,
        opening: &str,
        mut facts: impl Iterator<Item = [&'a str; PARTS]>,
    ) {
        let mut text = opening.to_owned();
        separated(&mut text, " ", facts.by_ref().take(MAX_FACTS), |out, fact| out.extend(fact));
        if let more @ 1.. = facts.count() {
            let closing = if matches!(role, Role::Before | Role::After) { "}" } else { "" };
            text += &format!(" and {more} more{closing}");
        }
        if text.len() > opening.len() {
            self.add_wrapped(role, &text);
        }
    }

    /// Breaks text after a space where there is one near the end of the line.
    fn add_wrapped(&mut self, role: Role, mut text: &str) {
        let mut indent = "";
        loop {
            let mut column = indent.len();
            let overflow = text.char_indices().find(|&(at, character)| {
                column += width(&text[at..at + character.len_utf8()]);
                column > COLUMNS
            });
            let end = overflow.map_or(text.len(), |(at, _)| {
                text[..at].rfind(' ').filter(|&space| space > at / 3).map_or(at, |space| space + 1)
            });
            let line = [indent, text[..end].trim_end()].concat();
            self.lines.push(Line { role, text: line, changes: Default::default() });
            (text, indent) = (&text[end..], "     ");
            if text.is_empty() {
                return;
            }
        }
    }
}
