//! The `StackMapTable` attribute (JVMS 4.7.4), with each frame in its shortest form.

use smallvec::SmallVec;

use super::value::Value;
use super::{Frames, MAX_CELLS};
use crate::baf::Listing;
use crate::classfile::{Code, Pool, Reader, Result};
use crate::write::assemble::Assembly;
use crate::write::attributes::AttributeTable;
use crate::write::output::Output;
use crate::write::pool::PoolWriter;

const SAME_WITH_ONE_ITEM: u8 = 64;
const SAME_WITH_ONE_ITEM_EXTENDED: u8 = 247;
/// Chopping up to three locals counts down from this, and appending them up.
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

/// The types without an operand, by their tags, and the tags of the others.
const PLAIN: [Value; 7] = {
    use Value::*;
    [Top, Int, Float, Double, Long, Null, UninitializedThis]
};
const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

/// Types as the attribute lists them, with one item for a `long` or `double`.
type Items = SmallVec<[Value; 16]>;

fn items(cells: &[Value]) -> Items {
    let mut follows_wide = false;
    let is_item = |value: &Value| !std::mem::replace(&mut follows_wide, value.is_wide());
    cells.iter().copied().filter(is_item).collect()
}

impl Frames {
    /// Adds the attribute, if the code has any frame.
    pub(in crate::write) fn write(
        &self,
        assembly: &Assembly,
        pool: &mut PoolWriter,
        table: &mut AttributeTable,
    ) {
        let blocks = self.blocks.list.iter().zip(&self.frames);
        let frames =
            blocks.filter_map(|(block, frame)| Some((block.instructions.start, frame.as_ref()?)));
        let count = frames.clone().count();
        if count == 0 {
            return;
        }
        table.add(pool, "StackMapTable", |pool, out| {
            out.u16(count as u16);
            let mut writer = FrameWriter { assembly, pool, out };
            let (mut previous, mut next_offset) = (items(&self.entry), 0);
            for (start, frame) in frames {
                let cells = &self.cells[frame.locals.clone()];
                let used =
                    cells.iter().rposition(|&it| it != Value::Top).map_or(0, |last| last + 1);
                let (locals, stack) =
                    (items(&cells[..used]), items(&self.cells[frame.stack.clone()]));
                writer.frame(assembly.offset(start) - next_offset, &previous, &locals, &stack);
                (previous, next_offset) = (locals, assembly.offset(start) + 1);
            }
        });
    }
}

struct FrameWriter<'a, 'p> {
    assembly: &'a Assembly,
    pool: &'a mut PoolWriter<'p>,
    out: &'a mut Vec<u8>,
}

impl FrameWriter<'_, '_> {
    fn frame(&mut self, distance: u16, previous: &[Value], locals: &[Value], stack: &[Value]) {
        let shares_start = previous.iter().zip(locals).all(|(a, b)| a == b);
        let added = shares_start.then(|| locals.len() as isize - previous.len() as isize);
        match (added, stack.len(), distance) {
            (Some(0), 0, ..64) => self.out.push(distance as u8),
            (Some(0), 1, ..64) => self.out.push(SAME_WITH_ONE_ITEM + distance as u8),
            (Some(0), 1, _) => self.header(SAME_WITH_ONE_ITEM_EXTENDED, distance),
            (Some(added @ -3..=3), 0, _) => {
                self.header(SAME_EXTENDED.wrapping_add_signed(added as i8), distance);
                self.items(locals.get(previous.len()..).unwrap_or_default());
            }
            _ => {
                self.header(FULL, distance);
                self.out.u16(locals.len() as u16);
                self.items(locals);
                self.out.u16(stack.len() as u16);
            }
        }
        self.items(stack);
    }

    fn header(&mut self, kind: u8, distance: u16) {
        self.out.push(kind);
        self.out.u16(distance);
    }

    fn items(&mut self, items: &[Value]) {
        for &item in items {
            match item {
                Value::Object(ty) => {
                    self.out.push(OBJECT);
                    self.out.u16(self.pool.class(ty));
                }
                Value::Uninitialized(new) => {
                    self.out.push(UNINITIALIZED);
                    self.out.u16(self.assembly.offset(new as usize));
                }
                _ => {
                    let tag = PLAIN.iter().position(|&it| it == item);
                    self.out.push(tag.expect("each joined cell has been given a type") as u8);
                }
            }
        }
    }
}

/// A frame of the input, with a value for each word.
pub(super) struct GivenFrame {
    pub(super) locals: Vec<Value>,
    pub(super) stack: Vec<Value>,
}

/// The input's frame before each instruction of its `listing`, given the slots at the entry.
pub(super) fn read_frames(
    pool: &Pool,
    code: &Code,
    listing: &Listing,
    entry: &[Value],
) -> Result<Vec<Option<GivenFrame>>> {
    let mut frames: Vec<_> = listing.origins.iter().map(|_| None).collect();
    let Some(attribute) = code.attributes.find(b"StackMapTable") else { return Ok(frames) };
    let mut reader = FrameReader { pool, listing, content: attribute.content };
    let (mut locals, mut next_offset, mut size) = (items(entry), 0, 0);
    for _ in 0..reader.content.u16()? {
        let (distance, stack) = reader.frame(&mut locals)?;
        let offset = distance.saturating_add(next_offset);
        size += locals.len() + stack.len();
        if size > MAX_CELLS {
            return Err(reader.content.error("the frames are too large"));
        }
        frames[reader.index_at(offset)?] =
            Some(GivenFrame { locals: cells(&locals), stack: cells(&stack) });
        next_offset = offset.saturating_add(1);
    }
    Ok(frames)
}

fn cells(items: &[Value]) -> Vec<Value> {
    items
        .iter()
        .flat_map(|&it| [it].into_iter().chain(it.is_wide().then_some(Value::Top)))
        .collect()
}

struct FrameReader<'a> {
    pool: &'a Pool<'a>,
    listing: &'a Listing,
    content: Reader<'a>,
}

impl FrameReader<'_> {
    /// Turns the previous frame's locals into the next one's, and gives its distance and stack.
    fn frame(&mut self, locals: &mut Items) -> Result<(u16, Items)> {
        let kind = self.content.u8()?;
        let distance = if kind < 128 { (kind % 64).into() } else { self.content.u16()? };
        let depth = match kind {
            ..SAME_WITH_ONE_ITEM => 0,
            SAME_WITH_ONE_ITEM..128 | SAME_WITH_ONE_ITEM_EXTENDED => 1,
            128..SAME_WITH_ONE_ITEM_EXTENDED => {
                return Err(self.content.error("unknown kind of frame"));
            }
            FULL => {
                let count = self.content.u16()?;
                *locals = self.items(count)?;
                self.content.u16()?
            }
            _ => {
                locals.truncate(
                    locals.len().saturating_sub(SAME_EXTENDED.saturating_sub(kind).into()),
                );
                locals.extend(self.items(kind.saturating_sub(SAME_EXTENDED).into())?);
                0
            }
        };
        Ok((distance, self.items(depth)?))
    }

    fn items(&mut self, count: u16) -> Result<Items> {
        (0..count).map(|_| self.item()).collect()
    }

    fn item(&mut self) -> Result<Value> {
        match self.content.u8()? {
            OBJECT => self.pool.class_or_array(self.content.u16()?).map(Value::Object),
            UNINITIALIZED => {
                let offset = self.content.u16()?;
                self.index_at(offset).map(|index| Value::Uninitialized(index as u32))
            }
            tag => PLAIN
                .get(usize::from(tag))
                .copied()
                .ok_or_else(|| self.content.error("unknown type")),
        }
    }

    fn index_at(&self, offset: u16) -> Result<usize> {
        let found = self.listing.origins.binary_search_by_key(&offset, |it| it.offset);
        found.map_err(|_| self.content.error("no instruction starts there"))
    }
}
