//! The pass over all nodes.

use flowthrough_core::graph::{DirectedGraph, Segment, Skeleton};
use smallvec::{SmallVec, smallvec};

use super::{Tables, Variables, Version};

/// For each variable, a chain of its definitions and one of its exposed uses: those in reachable
/// code that no definition precedes in their segment.
pub(super) struct Scan {
    chains: SmallVec<[Chains; 32]>,
    exposed: Vec<ExposedUse>,
}

#[derive(Clone, Copy, Default)]
struct Chains {
    last_definition: Option<Version>,
    last_exposed: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct ExposedUse {
    /// Its position in `Tables::used`.
    pub(super) slot: u32,
    pub(super) segment: Segment,
    previous: Option<u32>,
}

impl Scan {
    /// The tables have no phis yet, and exposed uses read the version at entry.
    pub(super) fn run<G: DirectedGraph>(
        graph: &G,
        skeleton: &Skeleton,
        program: &impl Variables<Node = G::Node>,
    ) -> (Tables<G::Node>, Self) {
        let (node_count, variable_count) = (skeleton.node_count(), program.variable_count());
        let mut tables = Tables {
            variable_count,
            starts: Vec::with_capacity(node_count + 1),
            used: Vec::with_capacity(2 * node_count),
            versions: Vec::with_capacity(node_count),
            phis: Vec::new(),
            operands: Vec::new(),
        };
        let mut exposed =
            Vec::with_capacity(if skeleton.segment_count() > 1 { node_count } else { 0 });
        let mut all_chains: SmallVec<_> = smallvec![Chains::default(); variable_count];
        let chains = all_chains.as_mut_slice();
        for segment in skeleton.segments() {
            let first_of_segment = Some(Version(tables.version_count() as u32));
            for index in skeleton.nodes(segment) {
                let node = graph.node_at(index);
                tables.starts.push([tables.used.len() as u32, tables.version_count() as u32]);
                for variable in program.uses(node) {
                    let Chains { last_definition, last_exposed } = &mut chains[variable];
                    let nearby = last_definition.filter(|_| *last_definition >= first_of_segment);
                    if nearby.is_none() && skeleton.is_reachable(segment) {
                        let previous = last_exposed.replace(exposed.len() as u32);
                        exposed.push(ExposedUse {
                            slot: tables.used.len() as u32,
                            segment,
                            previous,
                        });
                    }
                    tables.used.push(nearby.unwrap_or(Version(variable as u32)));
                }
                for variable in program.definitions(node) {
                    let last = &mut chains[variable].last_definition;
                    *last = Some(tables.add_version(variable, index, *last));
                }
            }
        }
        let use_count = u32::try_from(tables.used.len()).expect("there are fewer than 2^32 uses");
        tables.starts.push([use_count, tables.version_count() as u32]);
        (tables, Self { chains: all_chains, exposed })
    }

    #[inline]
    pub(super) fn last_definition(&self, variable: usize) -> Option<Version> {
        self.chains[variable].last_definition
    }

    #[inline]
    pub(super) fn exposed_uses(&self, variable: usize) -> impl Iterator<Item = &ExposedUse> {
        let at = |index: Option<u32>| index.map(|index| &self.exposed[index as usize]);
        std::iter::successors(at(self.chains[variable].last_exposed), move |it| at(it.previous))
    }
}
