//! `flowthrough cfg`

use std::hint::black_box;
use std::io;

use clap::Args;
use flowthrough::Loaded;
use flowthrough::cfg::BlockGraph;
use flowthrough::ir::{Class, Method, Scene};

use super::graphs::Graphs;
use super::{Command, Done, Piece, body_of};
use crate::arguments::Common;
use crate::output::Output;

/// Print or draw control-flow graphs
#[derive(Args)]
#[command(after_help = "\
Examples:
  flowthrough cfg notes.3ac --blocks
  flowthrough cfg app.jar --method Parser.next --blocks --format svg > next.svg")]
pub(crate) struct Cfg {
    #[command(flatten)]
    graphs: Graphs,

    #[command(flatten)]
    pub(crate) common: Common,
}

impl Command for Cfg {
    fn output(&self, _: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(self.graphs.output(&self.common))
    }

    fn method(&self, scene: &Scene, _: &Class, method: &Method, piece: &mut Piece) -> Done {
        let body = body_of(scene, method, &mut piece.tally)?;
        let graph = self.graphs.kind.build(scene, &body);
        if self.common.summary {
            black_box((&graph, self.graphs.blocks.then(|| BlockGraph::new(&graph))));
            return Ok(());
        }
        self.graphs.write(&mut piece.text, &self.graphs.listing(scene, &graph));
        Ok(())
    }
}
