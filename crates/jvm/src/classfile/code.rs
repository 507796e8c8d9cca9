//! A method's `Code` attribute (JVMS 4.7.3), taken apart but not decoded.

use super::{Attributes, Pool, Reader, Result};

/// The parts of a method that its body is made from. Each reader starts at a table's count.
pub(crate) struct Code<'a> {
    pub(crate) max_stack: u16,
    pub(crate) max_locals: u16,
    pub(crate) bytecode: &'a [u8],
    pub(crate) exception_table: Reader<'a>,
    pub(crate) line_tables: Tables<'a>,
    pub(crate) variable_tables: Tables<'a>,
    pub(crate) parameter_names: Option<Reader<'a>>,
    /// All the attributes within it.
    pub(crate) attributes: Attributes<'a>,
}

/// Attributes of one name. There may be several, but one needs no allocation.
#[derive(Default)]
pub(crate) struct Tables<'a> {
    latest: Option<Reader<'a>>,
    earlier: Vec<Reader<'a>>,
}

impl<'a> Tables<'a> {
    fn push(&mut self, table: Reader<'a>) {
        self.earlier.extend(self.latest.replace(table));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Reader<'a>> {
        self.earlier.iter().copied().chain(self.latest)
    }
}

impl<'a> Code<'a> {
    /// The code of the method whose table of attributes lies at `position`.
    pub(crate) fn read(pool: &Pool<'a>, position: u32) -> Result<Self> {
        let mut attributes = Reader::new(pool.raw.file, position as usize);
        let (mut content, mut parameter_names) = (None, None);
        pool.raw.attributes(&mut attributes, |name, attribute| {
            match name {
                b"Code" => content = Some(attribute),
                b"MethodParameters" => parameter_names = Some(attribute),
                _ => {}
            }
            Ok(())
        })?;
        let mut content = content.ok_or_else(|| attributes.error("the method has no code"))?;
        let (max_stack, max_locals, length) = (content.u16()?, content.u16()?, content.u32()?);
        if !(1..=0xffff).contains(&length) {
            return Err(content.error(format!("the code has {length} bytes, not 1 to 65535")));
        }
        let (bytecode, exception_table) = (content.bytes(length as usize)?, content);
        _ = content.table::<4>()?;
        let mut code = Self {
            max_stack,
            max_locals,
            bytecode,
            exception_table,
            line_tables: Tables::default(),
            variable_tables: Tables::default(),
            parameter_names,
            attributes: Attributes { raw: pool.raw, table: content },
        };
        pool.raw.attributes(&mut content, |name, attribute| {
            match name {
                b"LineNumberTable" => code.line_tables.push(attribute),
                b"LocalVariableTable" => code.variable_tables.push(attribute),
                _ => {}
            }
            Ok(())
        })?;
        Ok(code)
    }
}
