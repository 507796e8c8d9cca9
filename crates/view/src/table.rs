//! The textbook's table of IN and OUT, by block and pass.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use flowthrough_cfg::{Block, BlockGraph};
use flowthrough_core::flow::{Direction, Phase};
use flowthrough_core::graph::DirectedGraph;

use crate::facts::pieces;
use crate::flows::FlowId;
use crate::history::{History, Step};
use crate::listing::members;
use crate::strings::{end_line, padded, put, separated, spaces, width};
use crate::text::{LINE_WIDTH, write_wrapped};
use crate::{Listing, text};

const SIDES: [&str; 2] = ["IN", "OUT"];
const GAP: usize = 3;
const NOT_VISITED: &str = "-";

/// One pass.
struct Column {
    heading: String,
    /// IN and OUT of the blocks that the pass visited.
    cells: BTreeMap<Block, [Option<Cell>; 2]>,
    summary: String,
}

struct Cell {
    text: String,
    /// Whether it differs from the last visit, if there was one.
    has_changed: Option<bool>,
}

pub(crate) fn write(out: &mut String, listing: &Listing<'_>, history: &History) {
    text::write_title(out, listing, &history.name, history.direction);
    out.push('\n');
    text::write_graph(out, &listing.clone().title("").by_block());
    if let Some(universe) = history.universe.as_ref().filter(|it| !it.is_empty()) {
        out.push_str("Bits from the left: ");
        write_wrapped(out, "Bits from the left: ".len(), pieces(universe.iter().map(|it| &**it)));
        out.push('\n');
    }
    let blocks = BlockGraph::without_escapes(listing);
    let margin = format!("B{}", blocks.node_count()).len().max("block".len()) + 2;
    let mut reader = Reader::new(history, &blocks);
    let mut columns = sweeps(&history.steps).map(|steps| reader.column(steps)).peekable();
    while let Some(first) = columns.next() {
        let mut used = margin + SIDES[1].len() + GAP + first.width();
        let mut sheet = vec![first];
        while let Some(next) = columns.next_if(|it| used + it.width() <= LINE_WIDTH + GAP) {
            used += next.width();
            sheet.push(next);
        }
        write_sheet(out, margin, &sheet);
    }
    put!(out, "* changed since the block's last visit; {NOT_VISITED} not visited in this pass\n\n");
}

/// The steps of each pass. A pass that comes to a block twice is split, so no visit is hidden.
fn sweeps(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    let mut visited = HashSet::new();
    steps.chunk_by(move |last, next| {
        visited.insert(last.nodes.start);
        let continues = last.pass == next.pass && !visited.contains(&next.nodes.start);
        if !continues {
            visited = HashSet::new();
        }
        continues
    })
}

/// Writes as many passes as fit side by side, with the blocks that they visited.
fn write_sheet(out: &mut String, margin: usize, columns: &[Column]) {
    let widths: Vec<_> = columns.iter().map(Column::width).collect();
    let indent = margin + SIDES[1].len() + GAP;
    let write_row = |out: &mut String, name: &str, side: &str, cell: &dyn Fn(&Column) -> &str| {
        padded(out, name, margin);
        padded(out, side, indent - margin);
        if let [alone] = columns {
            return write_wrapped(out, indent, cell(alone).split(' ').map(|word| [word]));
        }
        columns.iter().zip(&widths).for_each(|(column, &width)| padded(out, cell(column), width));
        end_line(out);
    };
    write_row(out, "block", "", &|column| &column.heading);
    let visited: BTreeSet<_> = columns.iter().flat_map(|it| it.cells.keys()).collect();
    for block in visited {
        for (side, name) in [block.to_string(), String::new()].iter().enumerate() {
            write_row(out, name, SIDES[side], &|column| {
                let cell = column.cells.get(block).and_then(|cells| cells[side].as_ref());
                cell.map_or(NOT_VISITED, |cell| &cell.text)
            });
        }
    }
    write_row(out, "", "", &|column| &column.summary);
    out.push('\n');
}

impl Column {
    fn width(&self) -> usize {
        let cells = self.cells.values().flatten().flatten().map(|cell| &cell.text);
        cells.chain([&self.heading, &self.summary]).map(|it| width(it)).fold(0, usize::max) + GAP
    }
}

/// Turns passes into columns, in order.
struct Reader<'a> {
    history: &'a History,
    blocks: &'a BlockGraph<'a, Listing<'a>>,
    /// The position of each fact in a bit vector.
    bits: HashMap<&'a str, usize>,
    /// IN and OUT of each block at its last visit.
    latest: Vec<[Option<FlowId>; 2]>,
}

impl<'a> Reader<'a> {
    fn new(history: &'a History, blocks: &'a BlockGraph<'a, Listing<'a>>) -> Self {
        let universe = history.universe.iter().flatten().map(String::as_str);
        let latest = vec![[None; 2]; blocks.node_count()];
        Self { history, blocks, bits: universe.zip(0..).collect(), latest }
    }

    fn column(&mut self, steps: &[Step]) -> Column {
        let mut found = BTreeMap::<Block, [Option<FlowId>; 2]>::new();
        for (step, node) in steps.iter().flat_map(|it| it.nodes.clone().map(move |node| (it, node)))
        {
            let Some(flows) = step.around(node, self.history.direction) else { continue };
            let block = self.blocks.block_of(node);
            let nodes = members(self.blocks, block);
            for side in (0..2).filter(|&side| node == [nodes.start, nodes.end - 1][side]) {
                found.entry(block).or_default()[side] = Some(flows[side]);
            }
        }
        let cells = found.into_iter().map(|(block, flows)| {
            (block, [0, 1].map(|side| flows[side].map(|flow| self.cell(block, side, flow))))
        });
        let cells: BTreeMap<_, _> = cells.collect();
        let note = if steps[0].phase == Phase::Narrowing { ", narrowing" } else { "" };
        let summary = self.summary(&cells);
        Column { heading: format!("pass {}{note}", steps[0].pass), cells, summary }
    }

    fn cell(&mut self, block: Block, side: usize, flow: FlowId) -> Cell {
        let previous = self.latest[self.blocks.index_of(block)][side].replace(flow);
        let has_changed = previous.map(|previous| previous != flow);
        let mut text = self.bit_vector(flow).unwrap_or_else(|| {
            let mut text = String::new();
            let words = pieces(self.history.flows.texts(flow));
            separated(&mut text, " ", words, |out, word| out.extend(word));
            text
        });
        if has_changed == Some(true) {
            spaces(&mut text, 1);
            text.push('*');
        }
        Cell { text, has_changed }
    }

    fn bit_vector(&self, flow: FlowId) -> Option<String> {
        let count = self.history.universe.as_ref().map(Vec::len).filter(|&count| count > 0)?;
        let mut digits = vec!['0'; count];
        for fact in self.history.flows.texts(flow) {
            digits[*self.bits.get(fact)?] = '1';
        }
        let mut text = String::new();
        separated(&mut text, " ", digits.chunks(4), |out, group| out.extend(group));
        Some(text)
    }

    /// Counts the blocks whose output is new or has changed, which is what keeps the solver going.
    fn summary(&self, cells: &BTreeMap<Block, [Option<Cell>; 2]>) -> String {
        let output = usize::from(self.history.direction == Direction::Forward);
        let outputs = || cells.values().filter_map(|cells| cells[output].as_ref());
        let count = |state| outputs().filter(|cell| cell.has_changed == state).count();
        match (count(None), count(Some(true)), SIDES[output]) {
            (0, 0, side) => format!("no {side} changed"),
            (0, changed, side) => format!("{changed} {side} changed"),
            (new, 0, side) => format!("{new} {side} new"),
            (new, changed, side) => format!("{new} {side} new, {changed} changed"),
        }
    }
}
