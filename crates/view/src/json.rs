//! One line of JSON for a graph or a solution.

use flowthrough_cfg::BlockGraph;
use flowthrough_core::graph::{DirectedGraph, EdgeKind};

use crate::facts::{Facts, Spelling};
use crate::strings::{append_number, put, separated};
use crate::{Listing, Solution, escape};

pub(crate) fn write_solution(out: &mut String, listing: &Listing<'_>, solution: &Solution<'_>) {
    open(out, listing);
    out.push_str(", \"analysis\": ");
    escape::json(out, solution.name);
    out.push_str(", \"units\": [");
    solution.for_each(Spelling::Json, |row| {
        out.push_str(if row.node == 0 { "{\"text\": " } else { ", {\"text\": " });
        escape::json(out, listing.texts.get(row.node));
        out.push_str(", \"before\": ");
        write_facts(out, row.before);
        out.push_str(", \"after\": ");
        write_facts(out, row.after);
        out.push('}');
    });
    out.push_str("]}\n");
}

fn write_facts(out: &mut String, facts: Option<&Facts>) {
    match facts {
        Some(facts) => out.extend(["[", facts.joined(), "]"]),
        None => out.push_str("null"),
    }
}

pub(crate) fn write_graph(out: &mut String, listing: &Listing<'_>) {
    open(out, listing);
    if listing.is_by_block {
        let blocks = BlockGraph::without_escapes(listing);
        out.push_str(", \"blocks\": [");
        separated(out, ", ", blocks.nodes(), |out, block| {
            put!(out, "{{\"name\": \"{block}\", \"units\": [");
            separated(out, ", ", blocks.members(block), |out, node| {
                open_unit(out, listing, node);
                out.push('}');
            });
            out.push(']');
            close_with_edges(out, &blocks, block, |out, block| put!(out, "\"{block}\""));
        });
    } else {
        out.push_str(", \"heads\": [");
        separated(out, ", ", listing.heads(), append_number);
        out.push_str("], \"units\": [");
        separated(out, ", ", listing.nodes(), |out, node| {
            open_unit(out, listing, node);
            close_with_edges(out, listing, node, append_number);
        });
    }
    out.push_str("]}\n");
}

fn open(out: &mut String, listing: &Listing<'_>) {
    out.push_str("{\"method\": ");
    escape::json(out, &listing.title);
}

fn open_unit(out: &mut String, listing: &Listing<'_>, node: usize) {
    out.push_str("{\"index\": ");
    append_number(out, node);
    let label = listing.labels.get(node);
    if !label.is_empty() {
        out.push_str(", \"label\": ");
        escape::json(out, label);
    }
    out.push_str(", \"text\": ");
    escape::json(out, listing.texts.get(node));
}

fn close_with_edges<G: DirectedGraph>(
    out: &mut String,
    graph: &G,
    node: G::Node,
    name: impl Fn(&mut String, G::Node),
) {
    out.push_str(", \"edges\": [");
    separated(out, ", ", graph.edges(node), |out, edge| {
        out.push_str("{\"to\": ");
        name(out, edge.to);
        out.extend([", \"kind\": \"", kind_name(edge.kind), "\"}"]);
    });
    out.extend(["], \"escapes\": ", if graph.escapes(node) { "true}" } else { "false}" }]);
}

/// The name of a kind of edge, in JSON and as a class in SVG.
pub(crate) fn kind_name(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::FallThrough => "fall-through",
        EdgeKind::Taken => "taken",
        EdgeKind::Case => "case",
        EdgeKind::Default => "default",
        EdgeKind::Handler => "handler",
    }
}
