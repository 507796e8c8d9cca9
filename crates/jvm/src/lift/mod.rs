//! From bytecode to typed Jimple, in steps that each run once:
//!
//! 0. [`crate::baf`] decodes the instructions, and [`subroutines`] inlines any `jsr`.
//! 1. [`blocks`] finds the reachable basic blocks.
//! 2. [`webs`] splits slots into locals.
//! 3. [`translate`] and [`joins`] turn the stack code into a [`draft`] of statements.
//! 4. [`typing`] gives each variable a type.
//! 5. [`names`] finds source names.
//! 6. [`emit`] writes the body, in which [`statements`] spells out each instruction.

mod blocks;
mod budget;
mod draft;
mod emit;
mod joins;
mod names;
mod statements;
mod subroutines;
mod translate;
mod typing;
mod webs;

use std::cell::Cell;

use flowthrough_core::ir::{Binding, Body, Constant, Method, Prototype, Scene, Type};
use thread_local::ThreadLocal;

use self::budget::Budget;
use self::emit::Emitter;
use crate::baf::{Decoder, Instruction, Listing};
use crate::classfile::{Code, Pool};
use crate::fault::Result;

/// The method that is being lifted.
struct Input<'a> {
    scene: &'a Scene,
    pool: &'a Pool<'a>,
    method: &'a Method,
    prototype: &'a Prototype,
    code: &'a Code<'a>,
    listing: &'a Listing,
}

impl Input<'_> {
    /// The constant that an [`Operand`](draft::Operand) names.
    #[inline]
    fn constant(&self, push: u32) -> Constant {
        match self.listing.instructions[push as usize] {
            Instruction::Push(constant) => constant,
            other => unreachable!("{other:?} pushes no constant"),
        }
    }

    /// `this` and the parameters, in the order of their slots.
    #[inline]
    fn bindings(&self) -> impl Iterator<Item = (Binding, Type)> {
        let class = Type::from(self.method.signature.class);
        let this = (!self.method.is_static()).then_some((Binding::This(class), class));
        let parameters = (0..).zip(&self.prototype.parameters);
        this.into_iter().chain(parameters.map(|(index, &ty)| (Binding::Parameter(index, ty), ty)))
    }
}

/// The tables of all steps. Each step clears its own before it fills them.
#[derive(Default)]
struct Workspace {
    decoder: Decoder,
    listing: Listing,
    blocks: blocks::Blocks,
    webs: webs::Webs,
    stacks: joins::Stacks,
    draft: draft::Draft,
    types: typing::Types,
    names: names::SourceNames,
    output: emit::Output,
}

/// A workspace for each thread that has lifted a method of one class path. Most methods are tiny,
/// and allocating some thirty tables would cost more than lifting one.
#[derive(Default)]
pub(crate) struct Workspaces(ThreadLocal<Cell<Option<Box<Workspace>>>>);

impl Workspaces {
    /// The body of a method with this code.
    pub(crate) fn lift(&self, pool: &Pool, method: &Method, code: &Code) -> Result<Body> {
        let spare = self.0.get_or_default();
        let mut workspace = spare.take().unwrap_or_default();
        // A workspace that has failed may be huge, and is dropped.
        let body = workspace.lift(pool, method, code)?;
        spare.set(Some(workspace));
        Ok(body)
    }
}

impl Workspace {
    fn lift(&mut self, pool: &Pool, method: &Method, code: &Code) -> Result<Body> {
        let Self { decoder, listing, blocks, webs, stacks, draft, types, names, output } = self;
        let budget = &mut Budget::default();
        decoder.decode(pool, code, listing)?;
        if listing.has_subroutines {
            *listing = subroutines::inline(listing, budget)?;
        }
        let (scene, prototype) = (pool.scene, &pool.scene[method.signature.ty]);
        let input = &Input { scene, pool, method, prototype, code, listing };
        blocks.find(listing, budget)?;
        webs.find(input, blocks, budget)?;
        joins::translate_blocks(input, (blocks, webs), (stacks, draft), budget)?;
        types.infer(input, blocks, draft, budget)?;
        names.find(input, webs)?;
        Ok(Emitter { input, blocks, draft, types: &types.chosen, names, output }.run())
    }
}
