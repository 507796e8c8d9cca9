//! Lines such as `D1: x = p + 1` and `if x < y goto D1`, as a graph with two analyses.

use std::collections::BTreeSet;

use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_view::{Facts, Listing};

/// The course's example of reaching definitions.
pub const REACHING: &str = "D1: x = p + 1; D2: y = q + 2; D3: m = k; D4: y = q - 1; \
    if m < y goto D7; D5: x = 4; D6: z = 5; if z < k goto D3; goto D8; D7: x = m - 3; D8: z = 2 * p";

/// Text that ends a string, an element or a line in each format.
pub const HOSTILE: &str = "</script><!--<script><b id=\"injected\">&amp;']]>\\\"\\N\\l\n\r\t\0\u{1b}\u{2028}\u{ffff}é変😀\\";

/// How [`HOSTILE`] reads to a person.
pub const HOSTILE_SHOWN: &str = r#"</script><!--<script><b id="injected">&amp;']]>\"\N\l\n\r\t\u{0}\u{1b}\u{2028}\u{ffff}é変😀\"#;

pub struct Program {
    pub lines: Vec<(Option<String>, String)>,
    pub graph: AdjacencyGraph,
}

impl Program {
    pub fn new(source: &str) -> Self {
        let line = |text: &str| match text.split_once(": ") {
            Some((label, text)) => (Some(label.to_owned()), text.to_owned()),
            None => (None, text.to_owned()),
        };
        let lines: Vec<_> = source.split("; ").map(line).collect();
        let mut graph = AdjacencyGraph::from_edges(lines.len(), []);
        for (node, (_, text)) in lines.iter().enumerate() {
            if node + 1 < lines.len() && !text.starts_with("goto") && !text.starts_with("return") {
                graph.add_edge(node, node + 1);
            }
            if let Some((_, target)) = text.split_once("goto ") {
                let target = lines.iter().position(|it| it.0.as_deref() == Some(target));
                graph.add_edge(node, target.expect("the label exists"));
            }
        }
        Self { lines, graph }
    }

    pub fn listing(&self) -> Listing<'_> {
        let labels = self.lines.iter().map(|line| line.0.as_ref());
        Listing::new(&self.graph, |node| &self.lines[node].1).labels(labels)
    }

    /// Definitions read as their labels, or else as their numbers.
    pub fn definitions(&self) -> impl Fn(&BTreeSet<usize>, &mut Facts) {
        |flow, facts| {
            for &node in flow {
                facts.push_numbered(node, self.lines[node].0.clone().unwrap_or(node.to_string()));
            }
        }
    }

    fn assigned(&self, node: usize) -> Option<&str> {
        Some(self.lines[node].1.split_once(" = ")?.0)
    }
}

pub fn variables(flow: &BTreeSet<&str>, facts: &mut Facts) {
    flow.iter().for_each(|name| facts.push_str(name));
}

pub struct Reaching<'p>(pub &'p Program);

impl ForwardFlowAnalysis for Reaching<'_> {
    type Node = usize;
    type Flow = BTreeSet<usize>;

    fn new_initial_flow(&self) -> Self::Flow {
        BTreeSet::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BTreeSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.extend(other);
    }

    fn flow_through(&self, flow: &mut Self::Flow, node: usize) {
        if let assigned @ Some(_) = self.0.assigned(node) {
            flow.retain(|&other| self.0.assigned(other) != assigned);
            flow.insert(node);
        }
    }
}

pub struct Live<'p>(pub &'p Program);

impl<'p> BackwardsFlowAnalysis for Live<'p> {
    type Node = usize;
    type Flow = BTreeSet<&'p str>;

    fn new_initial_flow(&self) -> Self::Flow {
        BTreeSet::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BTreeSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.extend(other);
    }

    fn flow_through(&self, flow: &mut Self::Flow, node: usize) {
        let text = self.0.lines[node].1.as_str();
        let (assigned, read) = text.split_once(" = ").unwrap_or(("", text));
        flow.remove(assigned);
        flow.extend(read.split(' ').filter(|word| matches!(word.as_bytes(), [b'a'..=b'z'])));
    }
}
