//! Type annotations on code (JVMS 4.7.20), moved to where their targets now are.

use super::assemble::Assembly;
use super::output::Output;
use super::variables::Variables;
use crate::baf::Listing;
use crate::classfile::{Code, Pool, Reader, Result, skip_annotation};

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
        let mut moved = Moved::default();
        for _ in 0..content.u16()? {
            let start = moved.bytes.len();
            let is_found = self.move_target(&mut content, &by_origin, &mut moved.bytes)?;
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
        by_origin: &[(u16, usize)],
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
            0x43..=0x4b => self.instruction(content.u16()?, by_origin),
            _ => return Err(content.error(format!("no type annotation on code has kind {kind}"))),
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

    /// The offset of the instruction that the one at `offset` has become.
    fn instruction(&self, offset: u16, by_origin: &[(u16, usize)]) -> Option<u16> {
        let opcode = *self.original.bytecode.get(usize::from(offset))?;
        let candidates = by_origin[by_origin.partition_point(|it| it.0 < offset)..].iter();
        let mut offsets =
            candidates.take_while(|it| it.0 == offset).map(|it| self.assembly.offset(it.1));
        offsets.find(|&it| self.assembly.bytes[usize::from(it)] == opcode)
    }
}
