//! Which version of one variable reaches each segment.
//!
//! Phis may stand at the iterated dominance frontier of the definitions: Cytron and others,
//! "Efficiently computing static single assignment form and the control dependence graph" (1991).
//! A definition or phi holds in a subtree of the dominator tree, which is a range of its preorder,
//! and the innermost range wins. So a use is settled by a binary search, with no walk of the tree.
//! A phi is made when a search first finds it, which prunes the dead ones without computing liveness.
//!
//! A node that may throw to a handler defines its variables only on its normal edges.

use std::ops::Range;

use flowthrough_cfg::{SegmentDominators, SegmentFrontiers};
use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, EdgeKind, Link, Segment, Skeleton};
use smallvec::SmallVec;

use super::scan::Scan;
use super::{PhiData, PhiOperand, Placement, Tables, Version};
use crate::nesting::Nesting;

pub(super) struct Resolver<'a, G: DirectedGraph> {
    graph: &'a G,
    skeleton: &'a Skeleton,
    tree: &'a SegmentDominators,
    /// Most methods never need them.
    frontiers: Option<SegmentFrontiers<'a>>,
    tables: &'a mut Tables<G::Node>,

    // The rest is about one variable.
    variable: usize,
    /// The definitions that leave their segments, from the last segment to the first.
    exits: SmallVec<[Exit; 8]>,
    scopes: SmallVec<[Scope; 8]>,
    /// The segments that may need a phi.
    joins: Vec<Segment>,
    /// The positions of `scopes`.
    nesting: Nesting,
}

#[derive(Clone, Copy)]
struct Exit {
    segment: Segment,
    /// Whether the segment's last node makes it, and may throw to a handler instead.
    needs_completion: bool,
    version: Version,
}

/// The segments at whose start a version holds, unless an inner scope says otherwise.
struct Scope {
    positions: Range<usize>,
    source: Source,
    /// `None` for a phi that nothing has needed so far.
    version: Option<Version>,
}

/// Of scopes that start at the same position, the later kinds are the inner ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// A definition in this segment.
    Inside(Segment),
    /// A definition on the only edge that enters this segment from outside its subtree.
    EdgeTo(Segment),
    /// A phi at the start of this segment.
    Phi(Segment),
}

impl<G: DirectedGraph> Resolver<'_, G> {
    /// Settles the exposed uses, and adds the phis.
    pub(super) fn run(
        graph: &G,
        skeleton: &Skeleton,
        scan: &Scan,
        placement: Placement,
        tables: &mut Tables<G::Node>,
    ) {
        let mut resolver = Resolver {
            graph,
            skeleton,
            tree: &SegmentDominators::new(skeleton),
            frontiers: None,
            tables,
            variable: 0,
            exits: SmallVec::new(),
            scopes: SmallVec::new(),
            joins: Vec::new(),
            nesting: Nesting::default(),
        };
        for variable in 0..resolver.tables.variable_count {
            resolver.variable = variable;
            let Some(last) = scan.last_definition(variable) else { continue };
            if placement == Placement::Minimal || !resolver.settle_without_phis(scan, last) {
                resolver.resolve(scan, last, placement);
            }
        }
    }

    /// The usual case: no exposed use, or one definition that dominates them all.
    #[inline]
    fn settle_without_phis(&mut self, scan: &Scan, last: Version) -> bool {
        let data = self.tables.versions[last.index() - self.tables.variable_count];
        let (home, needs_completion) = self.place_of(data.node.index());
        scan.exposed_uses(self.variable).all(|exposed| {
            self.tables.used[exposed.slot.index()] = last;
            data.previous.is_none()
                && !needs_completion
                && home != exposed.segment
                && self.tree.dominates(home, exposed.segment)
        })
    }

    fn resolve(&mut self, scan: &Scan, last: Version, placement: Placement) {
        self.find_exits(last);
        self.find_scopes();
        let within = match placement {
            Placement::Minimal => 0..usize::MAX,
            Placement::Pruned => self.live_bound(scan),
        };
        self.add_phi_scopes(within);
        self.flatten_scopes();
        let mut next_phi = self.tables.phis.len();
        if placement == Placement::Minimal {
            (0..self.scopes.len()).for_each(|scope| _ = self.version_of(scope));
        }
        for exposed in scan.exposed_uses(self.variable) {
            self.tables.used[exposed.slot.index()] = self.at_start(exposed.segment);
        }
        while next_phi < self.tables.phis.len() {
            self.add_operands(next_phi);
            next_phi += 1;
        }
    }

    #[inline]
    fn place_of(&self, node: usize) -> (Segment, bool) {
        let segment = self.skeleton.segment_of(node);
        let throws = self.skeleton.throws_to_handler(segment);
        (segment, throws && node + 1 == self.skeleton.nodes(segment).end)
    }

    fn find_exits(&mut self, last: Version) {
        self.exits.clear();
        let mut next = Some(last);
        while let Some((version, data)) = next.and_then(|it| Some((it, self.tables.data(it)?))) {
            let (segment, needs_completion) = self.place_of(data.node.index());
            let hides =
                |it: &Exit| (it.segment, it.needs_completion) == (segment, needs_completion);
            if self.skeleton.is_reachable(segment) && !self.exits.last().is_some_and(hides) {
                self.exits.push(Exit { segment, needs_completion, version });
            }
            next = data.previous;
        }
    }

    /// Finds the scopes of the definitions, and the frontiers of those on edges where they differ
    /// from the frontier of the edge's target.
    fn find_scopes(&mut self) {
        let (skeleton, tree) = (self.skeleton, self.tree);
        self.scopes.clear();
        self.joins.clear();
        for &Exit { segment, needs_completion, version } in &self.exits {
            let version = Some(version);
            if !needs_completion {
                let Range { start, end } = tree.subtree(segment);
                let source = Source::Inside(segment);
                self.scopes.push(Scope { positions: start + 1..end, source, version });
                continue;
            }
            let links = skeleton.outgoing(segment).iter();
            for &Link { to, .. } in links.take_while(|link| link.kind != EdgeKind::Handler) {
                if !tree.completion_dominates(skeleton, segment, to) {
                    self.joins.push(to);
                    continue;
                }
                let source = Source::EdgeTo(to);
                self.scopes.push(Scope { positions: tree.subtree(to), source, version });
                if skeleton.is_loop_header(to) {
                    (self.frontiers.get_or_insert_with(|| SegmentFrontiers::new(skeleton, tree)))
                        .frontier(to, |join| self.joins.extend((join != to).then_some(join)));
                }
            }
        }
    }

    /// The smallest scope that holds every exposed use. The variable is dead outside it.
    fn live_bound(&self, scan: &Scan) -> Range<usize> {
        let positions =
            scan.exposed_uses(self.variable).map(|it| self.tree.subtree(it.segment).start);
        let (low, high) =
            positions.fold((usize::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        let ranges = self.scopes.iter().map(|scope| scope.positions.clone());
        let around = ranges.filter(|range| range.start <= low && high < range.end);
        around.min_by_key(|range| range.len()).unwrap_or(0..usize::MAX)
    }

    fn add_phi_scopes(&mut self, within: Range<usize>) {
        let (skeleton, tree) = (self.skeleton, self.tree);
        let is_within = |segment: &Segment| within.contains(&tree.subtree(*segment).start);
        self.joins.retain(|join| is_within(join));
        let sites = self.scopes.iter().filter_map(|scope| match scope.source {
            Source::EdgeTo(to) if scope.positions == within || skeleton.is_loop_header(to) => None,
            Source::Inside(site) | Source::EdgeTo(site) | Source::Phi(site) => Some(site),
        });
        let sites: SmallVec<[_; 8]> =
            sites.filter(is_within).chain(self.joins.iter().copied()).collect();
        if sites.is_empty() {
            return;
        }
        let frontiers = self.frontiers.get_or_insert_with(|| SegmentFrontiers::new(skeleton, tree));
        frontiers.iterated(sites, within, &mut self.joins);
        self.scopes.extend(self.joins.iter().map(|&join| Scope {
            positions: tree.subtree(join),
            source: Source::Phi(join),
            version: None,
        }));
    }

    fn flatten_scopes(&mut self) {
        self.scopes.retain(|scope| !scope.positions.is_empty());
        self.scopes.sort_unstable_by_key(|scope| (scope.positions.start, scope.source));
        self.scopes.dedup_by_key(|scope| scope.source);
        self.nesting.set(self.scopes.iter().map(|scope| scope.positions.clone()));
    }

    /// The version at the start of a reachable segment, after its phis.
    fn at_start(&mut self, segment: Segment) -> Version {
        match self.nesting.innermost(self.tree.subtree(segment).start) {
            Some(scope) => self.version_of(scope),
            None => Version::from_index(self.variable),
        }
    }

    fn along(&mut self, link: &Link) -> Version {
        let first = self.exits.partition_point(|exit| exit.segment > link.from);
        let mut exits = self.exits[first..].iter().take_while(|exit| exit.segment == link.from);
        match exits.find(|exit| !exit.needs_completion || link.kind != EdgeKind::Handler) {
            Some(exit) => exit.version,
            None if self.skeleton.is_reachable(link.from) => self.at_start(link.from),
            None => Version::from_index(self.variable),
        }
    }

    fn version_of(&mut self, scope: usize) -> Version {
        let Scope { source, version, .. } = &mut self.scopes[scope];
        let (Source::Inside(segment) | Source::EdgeTo(segment) | Source::Phi(segment)) = *source;
        *version.get_or_insert_with(|| {
            let node = self.skeleton.nodes(segment).start;
            let version = self.tables.add_version(self.variable, node, None);
            self.tables.phis.push(PhiData { node: node as u32, version, operands: 0..0 });
            version
        })
    }

    fn add_operands(&mut self, phi: usize) {
        let (skeleton, start) = (self.skeleton, self.tables.operands.len());
        let segment = skeleton.segment_of(self.tables.phis[phi].node.index());
        if skeleton.is_entry(segment) {
            let version = Version::from_index(self.variable);
            self.tables.operands.push(PhiOperand { edge: None, version });
        }
        for link in skeleton.incoming(segment) {
            let edge = Some(skeleton.edge(link).map(|index| self.graph.node_at(index)));
            let version = self.along(link);
            self.tables.operands.push(PhiOperand { edge, version });
        }
        self.tables.phis[phi].operands = start..self.tables.operands.len();
    }
}
