//! Tables of attributes (JVMS 4.7).

use super::output::Output;
use super::pool::PoolWriter;
use crate::classfile::Attribute;

/// A table of attributes that grows at the end of `out`. Its count is right after each addition.
pub(super) struct AttributeTable<'a> {
    out: &'a mut Vec<u8>,
    position: usize,
    count: usize,
}

impl<'a> AttributeTable<'a> {
    pub(super) fn begin(out: &'a mut Vec<u8>) -> Self {
        let position = out.len();
        out.u16(0);
        Self { out, position, count: 0 }
    }

    /// Adds an attribute with the content that `write` appends.
    #[inline]
    pub(super) fn add<'p, T>(
        &mut self,
        pool: &mut PoolWriter<'p>,
        name: &str,
        write: impl FnOnce(&mut PoolWriter<'p>, &mut Vec<u8>) -> T,
    ) -> T {
        self.out.row([pool.utf8(name.as_bytes()), 0, 0]);
        let start = self.out.len();
        let result = write(pool, self.out);
        let length = self.out.len() - start;
        self.out.set_u32(start - 4, length as u32);
        self.count_one(pool);
        result
    }

    /// Adds an attribute that is a table of these rows, unless there are none.
    pub(super) fn add_rows<const N: usize>(
        &mut self,
        pool: &mut PoolWriter,
        name: &str,
        rows: &[[u16; N]],
    ) {
        if !rows.is_empty() {
            self.add(pool, name, |pool, out| {
                out.u16(pool.count(rows.len(), format_args!("rows of a {name}")));
                rows.iter().for_each(|&row| out.row(row));
            });
        }
    }

    /// Adds an attribute of the input as it is. Its indexes hold, as the input's pool is kept.
    pub(super) fn copy(&mut self, pool: &mut PoolWriter, attribute: Attribute<'_>) {
        self.copy_bytes(pool, attribute.whole);
    }

    /// Adds an attribute that is written out, with its name and length.
    pub(super) fn copy_bytes(&mut self, pool: &mut PoolWriter, whole: &[u8]) {
        self.out.extend_from_slice(whole);
        self.count_one(pool);
    }

    fn count_one(&mut self, pool: &mut PoolWriter) {
        self.count += 1;
        self.out.set_u16(self.position, pool.count(self.count, "attributes"));
    }
}
