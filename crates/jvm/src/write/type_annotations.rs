//! Type annotations on code (JVMS 4.7.20), moved to where their targets now are.

use std::mem::discriminant;

use super::assemble::Assembly;
use super::output::Output;
use super::variables::Variables;
use crate::baf::{Decoder, Instruction, Listing};
use crate::classfile::{Code, Pool, Reader, skip_annotation};
use crate::fault::Result;

/// How the input's code became the new code.
pub(super) struct Relocation<'a> {
    pub(super) pool: &'a Pool<'a>,
    pub(super) original: &'a Code<'a>,
    pub(super) listing: &'a Listing,
    pub(super) assembly: &'a Assembly,
    pub(super) variables: &'a Variables,
}

/// The content of an attribute of type annotations.
#[derive(Default)]
pub(super) struct Moved {
    pub(super) count: u16,
    pub(super) bytes: Vec<u8>,
    /// How many annotations are left out, as their targets are gone.
    pub(super) lost: usize,
}

impl Relocation<'_> {
    pub(super) fn move_annotations(&self, mut content: Reader<'_>) -> Result<Moved> {
        let origins = self.listing.origins.iter().enumerate();
        let mut by_origin: Vec<_> = origins.map(|(index, origin)| (origin.offset, index)).collect();
        by_origin.sort_unstable();
        let mut places = Places { original: Listing::default(), by_origin };
        Decoder::default().decode(self.pool, self.original, &mut places.original)?;
        let mut moved = Moved::default();
        for _ in 0..content.u16()? {
            let start = moved.bytes.len();
            let is_found = self.move_target(&mut content, &places, &mut moved.bytes)?;
            let rest = content.rest();
            let path_length = content.u8()?;
            content.bytes(2 * usize::from(path_length))?;
            skip_annotation(self.pool, &mut content)?;
            if is_found {
                moved.bytes.extend_from_slice(&rest[..rest.len() - content.rest().len()]);
                moved.count += 1;
            } else {
                moved.bytes.truncate(start);
                moved.lost += 1;
            }
        }
        Ok(moved)
    }

    /// Copies a target with its new place, and says whether it has one.
    fn move_target(
        &self,
        content: &mut Reader<'_>,
        places: &Places,
        out: &mut Vec<u8>,
    ) -> Result<bool> {
        let kind = content.u8()?;
        out.push(kind);
        let place = match kind {
            0x40..=0x41 => {
                let scopes: Vec<_> =
                    content.table()?.flat_map(|it| self.variables.moved(it)).collect();
                let count = u16::try_from(scopes.len()).ok().filter(|&count| count > 0);
                out.u16(count.unwrap_or(0));
                scopes.into_iter().for_each(|scope| out.row(scope));
                return Ok(count.is_some());
            }
            0x42 => self.catch_row(content.u16()?)?,
            0x43..=0x4b => self.instruction(content.u16()?, places),
            _ => {
                return Err(content
                    .error(format!("no type annotation on code has kind {kind}"))
                    .into());
            }
        };
        out.u16(place.unwrap_or(0));
        if kind >= 0x47 {
            out.push(content.u8()?);
        }
        Ok(place.is_some())
    }

    /// The row of the exception table that catches the same class, for the same handler.
    fn catch_row(&self, row: u16) -> Result<Option<u16>> {
        let mut rows = { self.original.exception_table }.table()?;
        let Some([_, _, handler, class]) = rows.nth(row.into()) else { return Ok(None) };
        let exception = self.pool.class(class).ok();
        let starts = self
            .listing
            .guards
            .iter()
            .enumerate()
            .filter(|(_, it)| Some(it.exception) == exception);
        // The statement that binds the exception may have made no instruction.
        let starts = starts.map(|(row, it)| (self.listing.origins[it.handler.index()].offset, row));
        let later = { self.original.exception_table }.table::<4>()?.map(|[_, _, start, _]| start);
        let end = later.filter(|&start| start > handler).min().unwrap_or(u16::MAX);
        Ok(starts
            .filter(|(start, _)| (handler..end).contains(start))
            .min()
            .map(|(_, row)| row as u16))
    }

    /// The offset of the instruction that the one at `offset` has become. Compilers also annotate
    /// the loads that start an expression. Those make no statement, and stand for the next that does.
    fn instruction(&self, offset: u16, places: &Places) -> Option<u16> {
        use Instruction::{Dup, Load, Pop, Push, Store, Swap};
        let old = &places.original;
        let first = old.origins.binary_search_by_key(&offset, |it| it.offset).ok()?;
        for (index, instruction) in old.instructions.iter().enumerate().skip(first) {
            let mut made = places.made_of(old.origins[index].offset);
            let is_alike = |&it: &usize| {
                discriminant(&self.listing.instructions[it]) == discriminant(instruction)
            };
            let is_plain =
                matches!(instruction, Load(..) | Store(..) | Push(_) | Dup { .. } | Pop(_) | Swap);
            let found = if index == first && !is_plain { made.find(is_alike) } else { made.next() };
            if found.is_some() || !is_plain {
                return found.map(|it| self.assembly.offset(it));
            }
        }
        None
    }
}

/// The instructions of the input, and the new ones by the offset that each came from.
struct Places {
    original: Listing,
    by_origin: Vec<(u16, usize)>,
}

impl Places {
    fn made_of(&self, offset: u16) -> impl Iterator<Item = usize> {
        let rest = &self.by_origin[self.by_origin.partition_point(|it| it.0 < offset)..];
        rest.iter().take_while(move |it| it.0 == offset).map(|it| it.1)
    }
}
