//! A diagram in Graphviz's language.

use flowthrough_core::graph::EdgeKind;

use crate::diagram::{Card, Diagram};
use crate::escape;
use crate::strings::put;

pub(crate) fn write(out: &mut String, diagram: &Diagram) {
    out.push_str("digraph {\n  label=\"");
    escape::dot(out, &diagram.title);
    out.push_str("\";\n  labelloc=t;\n  fontname=monospace;\n");
    out.push_str("  node [shape=box, fontname=monospace, fontsize=11];\n");
    out.push_str("  edge [fontname=monospace, fontsize=10];\n");
    diagram.cards.iter().for_each(|card| write_card(out, card));
    for arrow in &diagram.arrows {
        let [from, to] = [arrow.from, arrow.to].map(|card| &diagram.cards[card].name);
        let style = match arrow.kind {
            EdgeKind::FallThrough => "color=black",
            EdgeKind::Taken => "color=royalblue",
            EdgeKind::Case | EdgeKind::Default => "color=purple",
            EdgeKind::Handler => "color=firebrick, style=dashed",
        };
        put!(out, "  {from} -> {to} [{style}");
        arrow.label().inspect(|label| put!(out, ", label=\"{label}\""));
        out.push_str("];\n");
    }
    out.push_str("}\n");
}

fn write_card(out: &mut String, card: &Card) {
    let name = &card.name;
    if card.nodes.is_empty() {
        return put!(out, "  {name} [shape=oval];\n");
    }
    let (note, style) = match card.is_reachable {
        true => ("", ""),
        false => (" (unreachable)", ", style=dotted, fontcolor=gray40"),
    };
    put!(out, "  {name} [label=\"{name}{note}\\l");
    for line in &card.lines {
        escape::dot(out, &line.text);
        if line.has_changes() {
            escape::dot(out, &format!("   [{}]", line.changes.concat().trim_start()));
        }
        out.push_str("\\l");
    }
    put!(out, "\"{style}];\n");
}
