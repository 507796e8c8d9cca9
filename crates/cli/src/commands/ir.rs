//! `flowthrough ir`

use std::fmt::Write;
use std::hint::black_box;
use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use flowthrough::ir::{BodyError, Class, Dialect, Method, Scene, Type};
use flowthrough::jimple::{ClassPrinter, Printer};
use flowthrough::jvm::baf::BafBody;
use flowthrough::transform::grimp::Grimp;
use flowthrough::x86lite::FunctionGraph;
use flowthrough::{Loaded, tac};

use super::{Command, Done, Piece, in_ssa_if};
use crate::arguments::Common;
use crate::assembly::{Assembly, link_warnings};
use crate::output::{Folder, Output, Stream};
use crate::tally::Tally;

/// Print the intermediate representation
#[derive(Args)]
#[command(after_help = "\
Examples:
  flowthrough ir app.jar --out jimple
  flowthrough ir jrt:java.base --method 'java.util.HashMap.hash' --form grimp
  flowthrough ir notes.3ac --form shimple
  flowthrough ir absolute.s --position-independent > relative.s")]
pub(crate) struct Ir {
    /// The representation
    #[arg(long, default_value = "jimple")]
    form: Form,

    /// In X86lite, make absolute addresses relative to %rip
    #[arg(long, alias = "pie")]
    position_independent: bool,

    /// Write a file for each class into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "summary")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// Bytecode, as a stack IR
    Baf,
    /// Three-address code; textbook code and X86lite keep their own notations
    Jimple,
    /// Static single assignment form
    Shimple,
    /// Jimple with nested expressions
    Grimp,
}

impl Form {
    fn extension(self) -> &'static str {
        match self {
            Self::Baf => "baf",
            Self::Jimple => "jimple",
            Self::Shimple => "shimple",
            Self::Grimp => "grimp",
        }
    }
}

impl Ir {
    /// Builds a method in the form that was asked for and, unless this is a summary, prints it.
    fn write_body(
        &self,
        scene: &Scene,
        method: &Method,
        tally: &mut Tally,
        out: &mut String,
    ) -> Result<(), BodyError> {
        let out = (!self.common.summary).then_some(out);
        if let Form::Baf = self.form {
            let body = BafBody::of(scene, method)?;
            tally.units += body.units().len();
            out.into_iter().for_each(|out| _ = write!(out, "{}", body.display(scene)));
            return Ok(());
        }
        let body =
            in_ssa_if(matches!(self.form, Form::Shimple), scene, method.transient_body(scene)?)?;
        tally.units += body.unit_count();
        match (self.form, body.dialect(), out) {
            (Form::Grimp, Dialect::Textbook, _) => {
                let cause = "textbook code has no Grimp form";
                return Err(BodyError::new(scene, method.signature, None, cause));
            }
            (Form::Grimp, _, Some(out)) => Grimp::new(&body).write_body(scene, out),
            (Form::Grimp, _, None) => drop(black_box(Grimp::new(&body))),
            (_, Dialect::Jvm, Some(out)) => Printer::new(scene, &body).write_body(out),
            (_, Dialect::Textbook, Some(out)) => out.push_str(&tac::print_body(scene, &body)),
            (_, _, None) => {}
        }
        Ok(())
    }

    /// The printer of what stands around the bodies, if anything does.
    fn frame<'a>(&self, scene: &'a Scene, class: &'a Class) -> Option<ClassPrinter<'a>> {
        (!self.common.summary && !is_textbook(scene, class))
            .then(|| ClassPrinter::new(scene, class))
    }
}

fn is_textbook(scene: &Scene, class: &Class) -> bool {
    class.methods.first().is_some_and(|method| scene[method.signature.ty].result == Type::WORD)
}

impl Command for Ir {
    fn output(&self, loaded: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(match &self.out {
            Some(folder) => Box::new(Folder::create(folder, &loaded.text_files)?),
            None => Box::new(Stream::new()),
        })
    }

    fn method(&self, scene: &Scene, class: &Class, method: &Method, piece: &mut Piece) -> Done {
        let Piece { text, tally, .. } = piece;
        let mut write_body = |out: &mut String| self.write_body(scene, method, tally, out);
        if let Some(frame) = self.frame(scene, class) {
            frame.write_member(text, method, write_body)?;
        } else if method.has_body() {
            write_body(text)?;
            let is_last =
                class.methods.last().is_some_and(|last| last.signature == method.signature);
            text.push_str(if is_last || self.common.summary { "" } else { "\n" });
        }
        Ok(())
    }

    /// A function means little without its data, so a file is printed whole.
    fn start_assembly(&self, assembly: &Assembly<'_>, is_alone: bool, piece: &mut Piece) -> Done {
        if !matches!(self.form, Form::Jimple) {
            let (file, form) = (assembly.program.file().unwrap_or_default(), self.form.extension());
            return Err(format!("{file}: X86lite has no form `{form}`").into());
        }
        let rewritten = self.position_independent.then(|| assembly.program.position_independent());
        let program = rewritten.as_ref().unwrap_or(assembly.program);
        piece.warnings.extend(link_warnings(program));
        if !self.common.summary {
            if !is_alone && self.out.is_none() {
                writeln!(piece.text, "# {}", assembly.name().escape_debug())?;
            }
            write!(piece.text, "{program}")?;
        }
        Ok(())
    }

    fn function(&self, _: &Assembly<'_>, _: &FunctionGraph<'_>, _: &mut Piece) -> Done {
        Ok(())
    }

    fn shows_declarations(&self) -> bool {
        true
    }

    fn start_class(&self, scene: &Scene, class: &Class, is_alone: bool, piece: &mut Piece) {
        match self.frame(scene, class) {
            Some(frame) => frame.write_start(&mut piece.text),
            None if is_alone || self.common.summary || self.out.is_some() => {}
            None => _ = writeln!(piece.text, "// {}", scene[class.name].escape_debug()),
        }
    }

    fn end_class(&self, scene: &Scene, class: &Class, piece: &mut Piece) {
        self.frame(scene, class).inspect(|frame| frame.write_end(&mut piece.text));
        piece.extension = if is_textbook(scene, class) { "3ac" } else { self.form.extension() };
    }
}
