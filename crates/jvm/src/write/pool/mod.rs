//! The constant pool (JVMS 4.4) and the bootstrap methods of the class that is being written.
//!
//! The input's entries keep their indexes and new ones follow, so whatever is copied from the input
//! stays valid. Asking for an index never fails: the first obstacle is kept for
//! [`PoolWriter::check`], and the indexes that were given since then mean nothing.

mod entries;
mod table;
mod text;

use std::fmt::Display;

use flowthrough_core::ir::{Class, Scene, Type};
use foldhash::HashMap;

use self::entries::Key;
use self::table::Table;
pub(super) use self::text::is_unqualified;
use super::notice::{Obstacle, Result};
use super::output::Output;
use super::version::Feature;
use crate::classfile::{Outline, tag};

/// The largest count, length or number that 16 bits hold.
const LIMIT: usize = u16::MAX as usize;

/// The tables of a [`PoolWriter`], which serve one class after another.
#[derive(Default)]
pub(super) struct PoolTables {
    constants: Table,
    bootstraps: Table,
    known: HashMap<Key, u16>,
}

pub(super) struct PoolWriter<'a> {
    scene: &'a Scene,
    class: &'a Class,
    tables: &'a mut PoolTables,
    nesting: usize,
    obstacle: Option<Obstacle>,
    /// The latest feature that has been used.
    newest: Option<Feature>,
}

/// A state that a [`PoolWriter`] can go back to.
pub(super) struct Checkpoint {
    constants: usize,
    bootstraps: usize,
    newest: Option<Feature>,
}

impl<'a> PoolWriter<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        class: &'a Class,
        file: Option<&Outline>,
        tables: &'a mut PoolTables,
    ) -> Result<Self> {
        tables.known.clear();
        tables.known.shrink_to(1024);
        tables.constants.reset(&[], [0]);
        tables.bootstraps.reset(&[], []);
        if let Some(file) = file {
            let (bytes, starts) = file.constants();
            let mut ends: Vec<_> = (starts.rev())
                .scan(bytes.len(), |next, start| {
                    Some(std::mem::replace(next, start.unwrap_or(*next)) as u32)
                })
                .collect();
            ends.push(0);
            tables.constants.reset(bytes, ends.into_iter().rev());
            if let Some(attribute) = file.attributes.find(b"BootstrapMethods") {
                let mut reader = attribute.content;
                let start = reader.position() + 2;
                let ends = reader.list(|reader| {
                    let (_method, _arguments) = (reader.u16()?, reader.table::<1>()?);
                    Ok((reader.position() - start) as u32)
                })?;
                let bytes = &attribute.content.rest()[2..][..reader.position() - start];
                tables.bootstraps.reset(bytes, ends);
            }
        }
        Ok(Self { scene, class, tables, nesting: 0, obstacle: None, newest: None })
    }

    /// The first obstacle since the last check.
    pub(super) fn check(&mut self) -> Result<()> {
        self.obstacle.take().map_or(Ok(()), Err)
    }

    #[cold]
    pub(super) fn fail(&mut self, obstacle: Obstacle) -> u16 {
        self.obstacle.get_or_insert(obstacle);
        0
    }

    /// The number of some things, which must fit 16 bits.
    #[inline]
    pub(super) fn count(&mut self, count: usize, things: impl Display) -> u16 {
        u16::try_from(count).unwrap_or_else(|_| {
            self.fail(Obstacle::too_large(format!(
                "{count} {things} are over the limit of {LIMIT}"
            )))
        })
    }

    /// Notes that the class needs a version that has this feature.
    pub(super) fn require(&mut self, feature: Feature) {
        self.newest = self.newest.max(Some(feature));
    }

    pub(super) fn newest_feature(&self) -> Option<Feature> {
        self.newest
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let (constants, bootstraps) = (self.tables.constants.len(), self.tables.bootstraps.len());
        Checkpoint { constants, bootstraps, newest: self.newest }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.tables.constants.truncate(checkpoint.constants);
        self.tables.bootstraps.truncate(checkpoint.bootstraps);
        self.tables.known = HashMap::default();
        (self.obstacle, self.newest) = (None, checkpoint.newest);
    }

    /// The index of the next new entry, and the bytes of those before it.
    pub(super) fn constants(&self) -> (usize, &[u8]) {
        (self.tables.constants.len(), self.tables.constants.bytes())
    }

    pub(super) fn has_bootstraps(&self) -> bool {
        self.tables.bootstraps.len() > 0
    }

    /// Appends the content of the `BootstrapMethods` attribute.
    pub(super) fn write_bootstraps(&mut self, out: &mut Vec<u8>) {
        out.u16(self.count(self.tables.bootstraps.len(), "bootstrap methods"));
        out.extend_from_slice(self.tables.bootstraps.bytes());
    }
}

/// Entries by their bytes. [`entries`] finds them by what they mean.
impl PoolWriter<'_> {
    #[inline]
    fn entry(&mut self, tag: u8, write: impl FnOnce(&mut Vec<u8>)) -> u16 {
        let constants = &mut self.tables.constants;
        let next = constants.len();
        let index = constants.intern(|out| {
            out.push(tag);
            write(out);
        });
        if index == next && matches!(tag, tag::LONG | tag::DOUBLE) {
            constants.skip();
        }
        if constants.len() > LIMIT {
            return self.fail(Obstacle::too_large("the constant pool is full"));
        }
        index as u16
    }

    #[inline]
    fn reference<const N: usize>(&mut self, tag: u8, indexes: [u16; N]) -> u16 {
        self.entry(tag, |out| out.row(indexes))
    }

    /// A `Utf8` entry with what `write` appends, or the type that it cannot spell.
    #[inline]
    fn spelled(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>) -> std::result::Result<(), Type>,
    ) -> u16 {
        let (mut outcome, mut length) = (Ok(()), 0);
        let index = self.entry(tag::UTF8, |out| {
            out.u16(0);
            let start = out.len();
            outcome = write(out);
            length = out.len() - start;
            out.set_u16(start - 2, length as u16);
        });
        self.count(length, "bytes in one string or name");
        outcome.map_or_else(|ty| self.fail_on_type(ty), |()| index)
    }

    #[cold]
    fn fail_on_type(&mut self, ty: Type) -> u16 {
        let cause = format!("a class file cannot have the type {} there", self.scene.display(ty));
        self.fail(Obstacle::invalid(cause))
    }

    /// A `Utf8` entry with bytes that are modified UTF-8 already.
    pub(super) fn utf8(&mut self, bytes: &[u8]) -> u16 {
        self.spelled(|out| {
            out.extend_from_slice(bytes);
            Ok(())
        })
    }

    pub(super) fn text(&mut self, text: &str) -> u16 {
        self.spelled(|out| {
            text::name(out, text);
            Ok(())
        })
    }
}
