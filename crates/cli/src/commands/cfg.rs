//! `flowthrough cfg`

use std::hint::black_box;
use std::io;

use clap::Args;
use flowthrough::cfg::BlockGraph;
use flowthrough::ir::{Class, Method, Scene};
use flowthrough::x86lite::FunctionGraph;
use flowthrough::{Loaded, MethodGraph, Subject};

use super::graphs::Graphs;
use super::{Command, Done, Piece, body_of};
use crate::arguments::Common;
use crate::assembly::Assembly;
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

impl Cfg {
    fn show(&self, subject: &impl Subject, piece: &mut Piece) -> Done {
        let graph = subject.graph();
        match self.common.summary {
            true => drop(black_box((
                graph,
                self.graphs.blocks.then(|| BlockGraph::without_escapes(graph)),
            ))),
            false => self.graphs.write(&mut piece.text, &self.graphs.listing(subject)),
        }
        Ok(())
    }
}

impl Command for Cfg {
    fn output(&self, _: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(self.graphs.output(&self.common))
    }

    fn method(&self, scene: &Scene, _: &Class, method: &Method, piece: &mut Piece) -> Done {
        let body = body_of(scene, method, &mut piece.tally)?;
        self.show(&MethodGraph { scene, graph: &self.graphs.kind.build(scene, &body) }, piece)
    }

    fn function(&self, _: &Assembly<'_>, graph: &FunctionGraph<'_>, piece: &mut Piece) -> Done {
        self.show(graph, piece)
    }
}
