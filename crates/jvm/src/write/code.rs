//! A method's `Code` attribute (JVMS 4.7.3).

use flowthrough_core::ir::{Class, ClassName, Method, Scene};

use super::assemble::Assembly;
use super::attributes::AttributeTable;
use super::frames::{self, Frames};
use super::notice::{NoticeKind, Obstacle, Result};
use super::output::Output;
use super::pool::PoolWriter;
use super::type_annotations::Relocation;
use super::variables::Variables;
use crate::baf::{Guard, Instruction, Listing};
use crate::classfile::{Code, Pool};
use crate::lower::Lowered;

/// The method whose code is being written.
pub(super) struct Input<'a> {
    pub(super) scene: &'a Scene,
    pub(super) class: &'a Class,
    pub(super) method: &'a Method,
    pub(super) lowered: &'a Lowered,
    /// Its code in the input, with the pool that goes with it.
    pub(super) original: Option<(&'a Pool<'a>, &'a Code<'a>)>,
    pub(super) has_frames: bool,
}

/// Writes code, and keeps its tables from one method to the next.
#[derive(Default)]
pub(super) struct CodeWriter {
    assembly: Assembly,
    frames: Frames,
    variables: Variables,
    lines: Vec<[u16; 2]>,
    /// The latest attribute, with its name and length.
    bytes: Vec<u8>,
    /// What the latest attribute lacks of the input's.
    pub(super) losses: Vec<Obstacle>,
}

impl CodeWriter {
    /// The whole attribute. After an error, `pool` must be rolled back.
    pub(super) fn write(&mut self, input: &Input, pool: &mut PoolWriter) -> Result<&[u8]> {
        let &Input { scene, class, method, lowered, original, has_frames } = input;
        let Lowered { ref listing, max_locals, .. } = *lowered;
        self.losses.clear();
        self.assembly.assemble(scene, listing, pool)?;
        let assembly = &self.assembly;
        self.frames.compute(&frames::Input {
            scene,
            class,
            method,
            listing,
            max_locals,
            original,
            has_frames,
            assembly,
        })?;
        self.call_clone_on_arrays(listing, pool);

        let (assembly, mut out) = (&self.assembly, std::mem::take(&mut self.bytes));
        out.clear();
        out.row([pool.utf8(b"Code"), 0, 0]);
        out.row([pool.count(self.frames.max_stack(), "words on the stack"), max_locals]);
        out.u32(assembly.bytes.len() as u32);
        out.extend_from_slice(&assembly.bytes);
        out.u16(pool.count(listing.guards.len(), "rows of the exception table"));
        for guard in &listing.guards {
            // The JVM's compilers want the handler that unlocks a monitor to catch anything.
            let is_any = guard.exception == ClassName::THROWABLE;
            let places = [guard.covered.start, guard.covered.end, guard.handler.index()];
            out.row(places.map(|index| assembly.offset(index)));
            out.u16(if is_any { 0 } else { pool.class(guard.exception) });
        }
        self.write_attributes(input, pool, &mut AttributeTable::begin(&mut out));
        let length = out.len() as u32 - 6;
        out.set_u32(2, length);
        self.bytes = out;
        pool.check().map(|()| &self.bytes[..])
    }

    /// Jimple calls `Object.clone` on an array, but that method is protected.
    fn call_clone_on_arrays(&mut self, listing: &Listing, pool: &mut PoolWriter) {
        for (index, array) in self.frames.array_clones() {
            if let Instruction::Invoke { method, .. } = listing.instructions[index] {
                let position = usize::from(self.assembly.offset(index)) + 1;
                self.assembly.bytes.set_u16(position, pool.array_method(array, method));
            }
        }
    }

    fn write_attributes(
        &mut self,
        input: &Input,
        pool: &mut PoolWriter,
        table: &mut AttributeTable,
    ) {
        let listing = &input.lowered.listing;
        self.find_lines(listing);
        table.add_rows(pool, "LineNumberTable", &self.lines);
        self.variables.find(input.lowered, input.original, &self.assembly, pool);
        self.variables.write(pool, table);
        if input.has_frames {
            self.frames.write(&self.assembly, pool, table);
        }
        if let Some((file, original)) = input.original {
            let (assembly, variables) = (&self.assembly, &self.variables);
            let relocation = Relocation { pool: file, original, listing, assembly, variables };
            carry_over(&relocation, pool, table, &mut self.losses);
        }
    }

    /// An instruction without a line counts to the line before it; at the start, to the first.
    fn find_lines(&mut self, listing: &Listing) {
        self.lines.clear();
        let mut line = 0;
        for (index, origin) in listing.origins.iter().enumerate() {
            if origin.line != line && origin.line != 0 {
                let offset = if line == 0 { 0 } else { self.assembly.offset(index) };
                line = origin.line;
                self.lines.push([offset, line]);
            }
        }
    }
}

/// Adds the attributes of the input's code that are not made afresh, as far as they still hold.
fn carry_over(
    relocation: &Relocation,
    pool: &mut PoolWriter,
    table: &mut AttributeTable,
    losses: &mut Vec<Obstacle>,
) {
    let mut report =
        |cause: String| losses.push(Obstacle::new(NoticeKind::AttributeDropped, cause));
    let is_unchanged = || {
        let Relocation { original, listing, assembly, .. } = relocation;
        let places = |it: &Guard| [it.covered.start, it.covered.end, it.handler.index()];
        let rows = listing.guards.iter().map(|it| places(it).map(|index| assembly.offset(index)));
        assembly.bytes == original.bytecode && { original.exception_table }
            .table()
            .is_ok_and(|old| old.map(|[a, b, c, _]| [a, b, c]).eq(rows))
    };
    for attribute in relocation.original.attributes.iter() {
        match &*String::from_utf8_lossy(attribute.name) {
            "LineNumberTable"
            | "LocalVariableTable"
            | "LocalVariableTypeTable"
            | "StackMapTable" => {}
            _ if is_unchanged() => table.copy(pool, attribute),
            name @ ("RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations") => {
                match relocation.move_annotations(attribute.content) {
                    Err(error) => {
                        report(format!("its damaged {name} are left out: {}", error.into_parts().1))
                    }
                    Ok(moved) => {
                        if moved.count > 0 {
                            table.add(pool, name, |_, out| {
                                out.u16(moved.count);
                                out.extend_from_slice(&moved.bytes);
                            });
                        }
                        if moved.lost > 0 {
                            let (lost, all) = (moved.lost, moved.lost + usize::from(moved.count));
                            report(format!(
                                "{lost} of its {all} {name} are left out, as the new code has no place for them"
                            ));
                        }
                    }
                }
            }
            name => report(format!(
                "the attribute {name:?} of its code is left out, as it may hold offsets"
            )),
        }
    }
}
