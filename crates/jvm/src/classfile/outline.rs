//! Where the parts of a loaded class lie in its file, for those that are written back as they are.

use std::any::Any;
use std::ops::Range;

use flowthrough_core::ir::{
    Class, ClassName, FieldSignature, Member, Method, MethodSignature, Modifiers, Scene,
};

use super::pool::RawPool;
use super::{ClassFile, Pool, Reader, Result, pool};

/// The file that a class was loaded from, whatever has been done to the class since.
pub(crate) struct Outline<'a> {
    file: &'a ClassFile,
    pub(crate) pool: Pool<'a>,
    pub(crate) minor_version: u16,
    pub(crate) major_version: u16,
    /// The position at which the constant pool ends.
    pool_end: usize,
    pub(crate) name: ClassName,
    pub(crate) superclass: Option<ClassName>,
    /// The fields and then the methods, in the order of the file.
    pub(crate) members: Vec<Declaration<'a>>,
    pub(crate) attributes: Attributes<'a>,
}

/// A field or method in a file.
pub(crate) struct Declaration<'a> {
    pub(crate) member: Member,
    pub(crate) modifiers: Modifiers,
    pub(crate) attributes: Attributes<'a>,
}

/// A table of attributes that is known to be whole.
#[derive(Clone, Copy)]
pub(crate) struct Attributes<'a> {
    pub(super) raw: RawPool<'a>,
    pub(super) table: Reader<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: &'a [u8],
    pub(crate) content: Reader<'a>,
    /// Its bytes, with the name's index and the length.
    pub(crate) whole: &'a [u8],
}

impl<'a> Attributes<'a> {
    fn read(raw: RawPool<'a>, reader: &mut Reader<'a>) -> Result<Self> {
        let table = *reader;
        raw.attributes(reader, |_, _| Ok(())).map(|()| Self { raw, table })
    }

    /// Where the table starts, which for a method is the key of its code.
    pub(crate) fn position(&self) -> u32 {
        self.table.position() as u32
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Attribute<'a>> {
        let Self { raw, mut table } = self;
        (0..table.u16().unwrap_or(0)).map_while(move |_| {
            let start = table.position();
            let (name, length) = (raw.utf8(table.u16().ok()?).ok()?, table.u32().ok()?);
            let content = table.part(length as usize).ok()?;
            Some(Attribute { name, content, whole: &raw.file[start..table.position()] })
        })
    }

    pub(crate) fn find(self, name: &[u8]) -> Option<Attribute<'a>> {
        self.iter().find(|it| it.name == name)
    }
}

fn file_of(class: &Class) -> Option<&ClassFile> {
    class.metadata_source().and_then(|it| (it as &dyn Any).downcast_ref())
}

/// Whether the class was loaded from a class file.
pub(crate) fn has_file(class: &Class) -> bool {
    file_of(class).is_some()
}

impl<'a> Outline<'a> {
    /// `None` if the class was not loaded from a class file.
    pub(crate) fn of(scene: &'a Scene, class: &'a Class) -> Result<Option<Self>> {
        file_of(class).map(|file| Self::read(scene, file)).transpose()
    }

    pub(super) fn read(scene: &'a Scene, file: &'a ClassFile) -> Result<Self> {
        let pool = file.pool(scene);
        let mut header = Reader::new(pool.raw.file, 4);
        let (minor_version, major_version) = (header.u16()?, header.u16()?);
        let pool_end = pool::end(pool.raw)?;
        let mut reader = Reader::new(pool.raw.file, pool_end);
        let (_modifiers, class, superclass) =
            (reader.u16()?, pool.class(reader.u16()?)?, reader.u16()?);
        let superclass = (superclass != 0).then(|| pool.class(superclass)).transpose()?;
        let _interfaces = reader.table::<1>()?;
        let mut members = Vec::new();
        for are_methods in [false, true] {
            members.extend(reader.list(|reader| {
                let (modifiers, name, ty) =
                    (Modifiers(reader.u16()?), pool.symbol(reader.u16()?)?, reader.u16()?);
                let member = if are_methods {
                    Member::Method(MethodSignature { class, name, ty: pool.method_type(ty)? })
                } else {
                    Member::Field(FieldSignature { class, name, ty: pool.field_type(ty)? })
                };
                Ok(Declaration {
                    member,
                    modifiers,
                    attributes: Attributes::read(pool.raw, reader)?,
                })
            })?);
        }
        let attributes = Attributes::read(pool.raw, &mut reader)?;
        let name = class;
        Ok(Self {
            file,
            pool,
            minor_version,
            major_version,
            pool_end,
            name,
            superclass,
            members,
            attributes,
        })
    }

    /// The declaration that a method's body is built from, if that is in this file.
    pub(crate) fn source_of(&self, method: &Method) -> Option<&Declaration<'a>> {
        let (source, key) = method.body_source()?;
        let index = self.members.binary_search_by_key(&key, |it| it.attributes.position()).ok()?;
        std::ptr::addr_eq(source, self.file).then(|| &self.members[index])
    }

    /// The bytes of the constant pool, and where each entry from index 1 on starts in them. The
    /// index after a `long` or `double` has none.
    pub(crate) fn constants(&self) -> (&'a [u8], impl DoubleEndedIterator<Item = Option<usize>>) {
        let (raw, range): (_, Range<usize>) = (self.pool.raw, pool::START..self.pool_end);
        let starts = (1..raw.entries.len()).map(move |index| raw.position(index as u16));
        (&raw.file[range], starts.map(|position| position.checked_sub(pool::START)))
    }
}
