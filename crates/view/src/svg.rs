//! A diagram as a picture.

use std::collections::HashSet;

use flowthrough_core::graph::EdgeKind;

use crate::diagram::{Card, Diagram, Line, Role};
use crate::escape;
use crate::json::kind_name;
use crate::layout::{Layout, Point};
use crate::strings::{put, width};

const LINE: i64 = 17;
const BAND: i64 = 21;
const PADDING: i64 = 9;
/// From the top of a line to the foot of its letters.
const BASELINE: i64 = 13;
const BEND_RADIUS: i64 = 6;
/// The room for the title above the drawing, and for the legend below it.
const CAPTION: i64 = 24;
/// The size of Entry and Exit.
pub(crate) const END_SIZE: Point = [88, 24];

pub(crate) fn write(out: &mut String, diagram: &Diagram) {
    let sizes: Vec<_> = diagram.cards.iter().map(size).collect();
    let layout = Layout::new(&sizes, &diagram.arrows);
    let mut legend = String::new();
    let top = if diagram.title.is_empty() { 0 } else { CAPTION };
    let legend_width = write_legend(&mut legend, diagram, top + layout.size[1] + CAPTION / 4);
    let across = layout.size[0].max(text_width(width(&diagram.title)) + CAPTION).max(legend_width);
    let down = top + layout.size[1] + if legend.is_empty() { 0 } else { CAPTION };
    put!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flowthrough\" xml:space=\"preserve\""
    );
    put!(out, " width=\"{across}\" height=\"{down}\" viewBox=\"0 0 {across} {down}\">\n");
    put!(out, "<style>\n{}</style>\n", include_str!("svg.css"));
    out.push_str("<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"6\"/>\n");
    if top > 0 {
        write_text(out, "name", [CAPTION / 2, CAPTION - 2], &diagram.title);
    }
    put!(out, "<g transform=\"translate({} {top})\">\n", (across - layout.size[0]) / 2);
    for (kind, [lines, heads]) in paths(diagram, &layout) {
        let kind = kind_name(kind);
        put!(out, "<path class=\"{kind} line\" d=\"{lines}\"/>\n");
        put!(out, "<path class=\"{kind}\" d=\"{heads}\"/>\n");
    }
    for ((card, &corner), &size) in diagram.cards.iter().zip(&layout.corners).zip(&sizes) {
        write_card(out, card, corner, size);
    }
    put!(out, "</g>\n{legend}</svg>\n");
}

/// The width of so many columns of the font, as an even number of pixels.
pub(crate) fn text_width(columns: usize) -> i64 {
    (columns as i64 * 725 + 199) / 200 * 2
}

fn heading(card: &Card) -> String {
    [card.name.as_str(), if card.is_reachable { "" } else { " unreachable" }].concat()
}

fn size(card: &Card) -> Point {
    if card.nodes.is_empty() {
        return END_SIZE;
    }
    let widths = card.lines.iter().map(Line::width);
    let across = text_width(widths.fold(heading(card).len(), usize::max)) + 2 * PADDING;
    [across.max(END_SIZE[0]), BAND + card.lines.len() as i64 * LINE + PADDING]
}

fn write_card(out: &mut String, card: &Card, [x, y]: Point, [across, down]: Point) {
    let class = if card.is_reachable { "" } else { " class=\"unreachable\"" };
    put!(out, "<g{class} transform=\"translate({x} {y})\">\n");
    let shape = if card.nodes.is_empty() { "card end\" rx=\"12" } else { "card\" rx=\"5" };
    put!(out, "<rect class=\"{shape}\" width=\"{across}\" height=\"{down}\"/>\n");
    if card.nodes.is_empty() {
        write_text(out, "name", [(across - text_width(card.name.len())) / 2, 16], &card.name);
    } else {
        let (across, down) = (across - 2, BAND - 1);
        put!(
            out,
            "<rect class=\"band\" x=\"1\" y=\"1\" rx=\"4\" width=\"{across}\" height=\"{down}\"/>\n"
        );
        write_text(out, "name", [PADDING, BASELINE + 2], &heading(card));
    }
    for (line, row) in card.lines.iter().zip(0..) {
        let class = match line.role {
            Role::Statement => "statement",
            Role::Before | Role::After => "facts",
            Role::Added => "added",
            Role::Removed => "removed",
        };
        let y = BAND + PADDING / 2 + row * LINE + BASELINE;
        write_text(out, class, [PADDING, y], &line.text);
        if line.has_changes() {
            put!(out, "<text text-anchor=\"end\" x=\"{}\" y=\"{y}\">", across - PADDING);
            for (class, changes) in ["added", "removed"].into_iter().zip(&line.changes) {
                put!(out, "<tspan class=\"{class}\">");
                escape::xml(out, changes);
                out.push_str("</tspan>");
            }
            out.push_str("</text>\n");
        }
    }
    out.push_str("</g>\n");
}

fn write_text(out: &mut String, class: &str, [x, y]: Point, text: &str) {
    put!(out, "<text class=\"{class}\" x=\"{x}\" y=\"{y}\">");
    escape::xml(out, text);
    out.push_str("</text>\n");
}

/// The kinds of arrow in a diagram.
fn kinds(diagram: &Diagram) -> impl Iterator<Item = EdgeKind> {
    use EdgeKind::{Case, Default, FallThrough, Handler, Taken};
    let all = [Handler, Default, Case, Taken, FallThrough].into_iter();
    all.filter(|&kind| diagram.arrows.iter().any(|arrow| arrow.kind == kind))
}

/// Explains the colours, if there are several. Returns the width.
fn write_legend(out: &mut String, diagram: &Diagram, y: i64) -> i64 {
    let kinds: Vec<_> = kinds(diagram).map(kind_name).collect();
    let mut x = CAPTION / 2;
    for kind in kinds.iter().rev().filter(|_| kinds.len() > 1) {
        put!(out, "<path class=\"{kind} line\" d=\"M{x} {y}h23\"/>\n");
        write_text(out, "legend", [x + 29, y + 4], kind);
        x += 29 + text_width(kind.len() + 2);
    }
    x
}

/// For each kind of arrow, the path data of the lines and of the heads.
pub(crate) fn paths(diagram: &Diagram, layout: &Layout) -> Vec<(EdgeKind, [String; 2])> {
    let of_kind = |kind| {
        let routes = diagram.arrows.iter().zip(&layout.routes).filter(|it| it.0.kind == kind);
        let mut routes: Vec<_> = routes.map(|(_, route)| &route[..]).collect();
        routes.sort_by_key(|route| {
            let legs = route.array_windows().map(|[a, b]| (a[1] - b[1]).abs());
            std::cmp::Reverse(legs.sum::<i64>())
        });
        let (mut lines, mut heads, mut drawn) = (String::new(), String::new(), HashSet::new());
        for route in routes {
            // An arrow that joins a longer one's trunk ends there: two dashed lines make a solid one.
            let joins = route.len() > 4 && !drawn.insert(route[3]);
            write_route(&mut lines, if joins { &route[..4] } else { route }, joins);
            let [x, y] = route[route.len() - 1];
            if drawn.insert([x, y]) {
                put!(&mut heads, "M{} {}l4 6l4-6", x - 4, y - 7);
            }
        }
        (kind, [lines, heads])
    };
    kinds(diagram).map(of_kind).collect()
}

fn write_route(out: &mut String, route: &[Point], stops_at_last_bend: bool) {
    put!(out, "M{} {}", route[0][0], route[0][1]);
    for &[from, bend, to] in route.array_windows() {
        let length = |[x, y]: Point| (x - bend[0]).abs() + (y - bend[1]).abs();
        let radius = BEND_RADIUS.min(length(from) / 2).min(length(to) / 2);
        let toward = |end: Point| [0, 1].map(|axis| (end[axis] - bend[axis]).signum() * radius);
        let ([back_x, back_y], [on_x, on_y]) = (toward(from), toward(to));
        match from[0] == bend[0] {
            true => put!(out, "V{}", bend[1] + back_y),
            false => put!(out, "H{}", bend[0] + back_x),
        }
        put!(out, "q{} {} {} {}", -back_x, -back_y, on_x - back_x, on_y - back_y);
    }
    if !stops_at_last_bend {
        put!(out, "V{}", route[route.len() - 1][1] - 1);
    }
}
