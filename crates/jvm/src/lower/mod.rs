//! From Jimple to stack code.

mod select;

use std::ops::Range;

use flowthrough_core::ir::{Binding, Body, Immediate, Method, Numbering, Scene, Stmt, Type};

use crate::baf::{BafUnit, Guard, Instruction, Listing, Origin, kind_of, words};
use crate::fault::{Fault, Result};

/// A method's code, ready to be assembled.
pub(crate) struct Lowered {
    pub(crate) listing: Listing,
    pub(crate) max_locals: u16,
    pub(crate) variables: Vec<Variable>,
}

/// A row of the `LocalVariableTable`, in terms of instructions.
pub(crate) struct Variable {
    pub(crate) name: Box<str>,
    pub(crate) ty: Type,
    pub(crate) slot: u16,
    pub(crate) covered: Range<usize>,
}

/// Tables that are kept from one method to the next.
#[derive(Default)]
pub(crate) struct Workspace {}

struct Input<'a> {
    scene: &'a Scene,
    body: &'a Body,
    numbering: Numbering<'a>,
}

impl Input<'_> {
    fn kind(&self, operand: Immediate) -> Type {
        kind_of(match operand {
            Immediate::Local(local) => self.body.local_type(local),
            Immediate::Constant(constant) => constant.ty(self.scene),
        })
    }
}

/// The stack code of a body.
pub(crate) fn lower(
    scene: &Scene,
    method: &Method,
    body: &Body,
    _: &mut Workspace,
) -> Result<Lowered> {
    let input = &Input { scene, body, numbering: body.numbering() };
    let mut next = usize::from(!method.is_static());
    let mut take = |ty| {
        next += words(ty);
        (next - words(ty)) as u16
    };
    let parameters: Vec<_> =
        scene[method.signature.ty].parameters.iter().map(|&ty| take(ty)).collect();
    let mut slots: Vec<_> = body.locals().map(|it| take(body.local_type(it))).collect();
    let (mut listing, mut starts) = (Listing::default(), Vec::new());
    for (index, unit) in body.units().enumerate() {
        starts.push(listing.instructions.len());
        match body.stmt(unit) {
            Stmt::Identity(local, Binding::This(_)) => slots[local.index()] = 0,
            Stmt::Identity(local, Binding::Parameter(n, _)) => {
                slots[local.index()] = parameters[n as usize]
            }
            _ => {
                listing.instructions.extend(select::stacked_operands(input, unit).iter().map(
                    |&it| match it {
                        Immediate::Local(local) => {
                            Instruction::Load(input.kind(it), slots[local.index()])
                        }
                        Immediate::Constant(constant) => Instruction::Push(constant),
                    },
                ));
                let selected = select::Selector { input, listing: &mut listing }.statement(unit);
                selected.map_err(|cause| Fault::new(format!("unit {index}: {cause}")))?;
                let store = |it: flowthrough_core::ir::Local| {
                    Instruction::Store(input.kind(it.into()), slots[it.index()])
                };
                listing.instructions.extend(body.defined_local(unit).map(store));
            }
        }
        let position = body.position(unit);
        let origin = Origin {
            offset: position.offset.map_or(u16::MAX, |it| it as u16),
            line: position.line.unwrap_or(0) as u16,
        };
        listing.origins.resize(listing.instructions.len(), origin);
    }
    starts.push(listing.instructions.len());
    let targets = listing.instructions.iter_mut().filter_map(Instruction::target_mut);
    targets.chain(&mut listing.case_targets).for_each(|it| it.0 = starts[it.index()] as u32);
    for trap in body.traps() {
        let (range, handler) = (body.covered_range(trap), starts[body.index_of(trap.handler)]);
        let covered = starts[range.start]..starts[range.end];
        if !covered.is_empty() {
            listing.guards.push(Guard {
                exception: trap.exception,
                covered,
                handler: BafUnit(handler as u32),
            });
        }
    }
    Ok(Lowered {
        listing,
        max_locals: u16::try_from(next).map_err(|_| Fault::too_large())?,
        variables: Vec::new(),
    })
}
