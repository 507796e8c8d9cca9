//! The `StackMapTable` attribute (JVMS 4.7.4), with each frame in its shortest form.

use smallvec::SmallVec;

use super::Frames;
use super::value::Value;
use crate::write::assemble::Assembly;
use crate::write::attributes::AttributeTable;
use crate::write::output::Output;
use crate::write::pool::PoolWriter;

const SAME_WITH_ONE_ITEM: u8 = 64;
const SAME_WITH_ONE_ITEM_EXTENDED: u8 = 247;
/// Chopping up to three locals counts down from this, and appending them up.
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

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
                Value::Top => self.out.push(0),
                Value::Int => self.out.push(1),
                Value::Float => self.out.push(2),
                Value::Double => self.out.push(3),
                Value::Long => self.out.push(4),
                Value::Null => self.out.push(5),
                Value::UninitializedThis => self.out.push(6),
                Value::Object(ty) => {
                    self.out.push(7);
                    self.out.u16(self.pool.class(ty));
                }
                Value::Uninitialized(new) => {
                    self.out.push(8);
                    self.out.u16(self.assembly.offset(new as usize));
                }
                Value::Joined { .. } => unreachable!("each joined cell has been given a type"),
            }
        }
    }
}
