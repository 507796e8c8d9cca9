//! The constant pool (JVMS 4.4), resolved entry by entry as it is used.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};

use flowthrough_core::DenseId;
use flowthrough_core::ir::{
    ClassName, Constant, FieldSignature, HandleKind, Member, MethodHandle, MethodHandleData,
    MethodSignature, MethodType, Scene, StringConstant, Symbol, Type,
};

use super::bootstrap::BootstrapEntry;
use super::{Malformed, Reader, Result, names};

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// The position of the first entry.
pub(super) const START: usize = 10;

/// Larger class files are refused, so that a position fits an [`Entry`].
const MAX_FILE_SIZE: usize = 1 << 30;

/// Where an entry lies and what it has resolved to, in one word that threads share without a lock:
/// from the top, 32 bits of an id, 2 of its [`Role`] and 30 of the position. Indices that name no
/// entry have position 0, where the magic number is no valid tag.
pub(super) struct Entry(AtomicU64);

/// What an entry was resolved as. Only a `Utf8` entry can have several roles, and it remembers
/// the latest.
#[derive(Clone, Copy)]
enum Role {
    /// The entry's own kind of id; for a `Utf8`, a symbol.
    Plain = 1,
    FieldType,
    MethodType,
}

impl Entry {
    #[inline]
    fn position(&self) -> usize {
        self.0.load(Ordering::Relaxed) as usize % MAX_FILE_SIZE
    }
}

/// Reads the header and finds the entries of the pool, leaving `reader` after it.
pub(super) fn scan(file: &[u8]) -> Result<(Box<[Entry]>, Reader<'_>)> {
    if !file.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) {
        return Err(Malformed::new(0, "this is not a class file"));
    }
    if file.len() >= MAX_FILE_SIZE {
        return Err(Malformed::new(MAX_FILE_SIZE, "the class file is larger than 1 GiB"));
    }
    let mut reader = Reader::new(file, 8);
    let count = usize::from(reader.u16()?);
    let mut entries = Vec::with_capacity(count.min(file.len()));
    let at = |position: usize| Entry(AtomicU64::new(position as u64));
    entries.push(at(0));
    while entries.len() < count {
        entries.push(at(reader.position()));
        if matches!(skip_entry(&mut reader)?, tag::LONG | tag::DOUBLE) {
            entries.push(at(0));
        }
    }
    Ok((entries.into(), reader))
}

/// Moves `reader` past an entry, and gives its tag.
#[inline]
fn skip_entry(reader: &mut Reader<'_>) -> Result<u8> {
    let (position, tag) = (reader.position(), reader.u8()?);
    let size = match tag {
        tag::UTF8 => reader.u16()?.into(),
        tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
        tag::METHOD_HANDLE => 3,
        tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE => 4,
        tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
        tag::LONG | tag::DOUBLE => 8,
        other => return Err(Malformed::new(position, format!("unknown constant tag {other}"))),
    };
    reader.bytes(size).map(|_| tag)
}

/// The position after the last entry.
pub(super) fn end(raw: RawPool<'_>) -> Result<usize> {
    let Some(last) = raw.entries.iter().map(Entry::position).rfind(|&it| it != 0) else {
        return Ok(START);
    };
    let mut reader = Reader::new(raw.file, last);
    skip_entry(&mut reader).map(|_| reader.position())
}

/// The name of the class at `index`, with dots, which needs no scene.
pub(super) fn class_text(file: &[u8], entries: &[Entry], index: u16) -> Result<String> {
    let raw = RawPool { file, entries };
    let name = raw.utf8(raw.entry(index, tag::CLASS, "a class")?.u16()?)?;
    names::with_dots(name, str::to_owned).ok_or_else(|| raw.mismatch(index, "a valid class name"))
}

/// The entries as they lie in the file.
#[derive(Clone, Copy)]
pub(crate) struct RawPool<'a> {
    pub(super) file: &'a [u8],
    pub(super) entries: &'a [Entry],
}

impl<'a> RawPool<'a> {
    /// An entry's tag, and a reader of what follows it.
    #[inline]
    pub(super) fn tagged(&self, index: u16) -> Result<(u8, Reader<'a>)> {
        let mut reader = Reader::new(self.file, self.position(index));
        Ok((reader.u8()?, reader))
    }

    #[inline]
    pub(super) fn position(&self, index: u16) -> usize {
        self.entries.get(usize::from(index)).map_or(0, Entry::position)
    }

    #[inline]
    pub(super) fn entry(&self, index: u16, tag: u8, expected: &str) -> Result<Reader<'a>> {
        let (found, reader) = self.tagged(index)?;
        if found == tag { Ok(reader) } else { Err(self.mismatch(index, expected)) }
    }

    #[cold]
    pub(super) fn mismatch(&self, index: u16, expected: &str) -> Malformed {
        match self.position(index) {
            0 => Malformed::new(8, format!("the constant pool has no entry #{index}")),
            position => Malformed::new(position, format!("constant #{index} is not {expected}")),
        }
    }

    /// The bytes of a `Utf8` entry.
    #[inline]
    pub(crate) fn utf8(&self, index: u16) -> Result<&'a [u8]> {
        let mut reader = self.entry(index, tag::UTF8, "text")?;
        let length = reader.u16()?;
        reader.bytes(length.into())
    }

    /// The text of a `Utf8` entry.
    #[inline]
    pub(crate) fn text(&self, index: u16) -> Result<Cow<'a, str>> {
        names::decode(self.utf8(index)?).ok_or_else(|| self.mismatch(index, "valid modified UTF-8"))
    }

    /// Reads a table of attributes, and calls `visit` with the name and content of each.
    #[inline]
    pub(crate) fn attributes(
        &self,
        reader: &mut Reader<'a>,
        mut visit: impl FnMut(&'a [u8], Reader<'a>) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..reader.u16()? {
            let (name, length) = (reader.u16()?, reader.u32()?);
            visit(self.utf8(name)?, reader.part(length as usize)?)?;
        }
        Ok(())
    }
}

/// A class's constant pool, in terms of the scene that loaded the class.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) raw: RawPool<'a>,
    pub(super) bootstraps: &'a [BootstrapEntry],
}

impl Pool<'_> {
    /// The id that the entry, which must have this tag, has in a role; `resolve` is asked once.
    #[inline]
    fn cached(
        &self,
        (index, tag, role): (u16, u8, Role),
        expected: &str,
        resolve: impl FnOnce(Reader<'_>) -> Result<Option<u32>>,
    ) -> Result<u32> {
        let reader = self.raw.entry(index, tag, expected)?;
        let entry = &self.raw.entries[usize::from(index)].0;
        let word = entry.load(Ordering::Acquire);
        if (word as u32) >> 30 == role as u32 {
            return Ok((word >> 32) as u32);
        }
        let id = resolve(reader)?.ok_or_else(|| self.raw.mismatch(index, expected))?;
        let position = word % MAX_FILE_SIZE as u64;
        entry.store(u64::from(id) << 32 | (role as u64) << 30 | position, Ordering::Release);
        Ok(id)
    }

    #[inline]
    fn cached_id<Id: DenseId>(
        &self,
        key: (u16, u8, Role),
        expected: &str,
        resolve: impl FnOnce(Reader<'_>) -> Result<Option<Id>>,
    ) -> Result<Id> {
        let resolve = |reader: Reader<'_>| Ok(resolve(reader)?.map(|id| id.index() as u32));
        self.cached(key, expected, resolve).map(|id| Id::from_index(id as usize))
    }

    /// A `Utf8` entry as a member's name.
    pub(crate) fn symbol(&self, index: u16) -> Result<Symbol> {
        self.cached_id((index, tag::UTF8, Role::Plain), "a name", |_| {
            Ok(Some(self.scene.symbol(&self.raw.text(index)?)))
        })
    }

    /// A `Utf8` entry as a field descriptor.
    pub(crate) fn field_type(&self, index: u16) -> Result<Type> {
        self.cached((index, tag::UTF8, Role::FieldType), "a field descriptor", |_| {
            Ok(names::field_type(self.scene, self.raw.utf8(index)?).map(Type::to_bits))
        })
        .map(Type::from_bits)
    }

    /// A `Utf8` entry as a method descriptor.
    pub(crate) fn method_type(&self, index: u16) -> Result<MethodType> {
        self.cached_id((index, tag::UTF8, Role::MethodType), "a method descriptor", |_| {
            Ok(names::method_type(self.scene, self.raw.utf8(index)?))
        })
    }

    /// A `Class` entry, which may name an array type.
    pub(crate) fn class_or_array(&self, index: u16) -> Result<Type> {
        self.cached((index, tag::CLASS, Role::Plain), "a class", |mut entry| {
            Ok(names::class_or_array(self.scene, self.raw.utf8(entry.u16()?)?).map(Type::to_bits))
        })
        .map(Type::from_bits)
    }

    /// A `Class` entry that names a class or interface.
    pub(crate) fn class(&self, index: u16) -> Result<ClassName> {
        self.class_or_array(index)?.as_class().ok_or_else(|| self.raw.mismatch(index, "a class"))
    }

    /// The name of a `NameAndType` entry, and the index of its descriptor.
    #[inline]
    pub(super) fn name_and_type(&self, index: u16) -> Result<(Symbol, u16)> {
        let mut entry = self.raw.entry(index, tag::NAME_AND_TYPE, "a name and type")?;
        Ok((self.symbol(entry.u16()?)?, entry.u16()?))
    }

    /// A `Fieldref` entry.
    pub(crate) fn field(&self, index: u16) -> Result<FieldSignature> {
        let mut entry = self.raw.entry(index, tag::FIELD, "a field")?;
        let class = self.class(entry.u16()?)?;
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        Ok(FieldSignature { class, name, ty: self.field_type(descriptor)? })
    }

    /// A `Methodref` or `InterfaceMethodref` entry, and whether it is the latter. The methods of
    /// an array are those of `Object`.
    pub(crate) fn method(&self, index: u16) -> Result<(MethodSignature, bool)> {
        let (tag @ (tag::METHOD | tag::INTERFACE_METHOD), mut entry) = self.raw.tagged(index)?
        else {
            return Err(self.raw.mismatch(index, "a method"));
        };
        let class = self.class_or_array(entry.u16()?)?.as_class().unwrap_or(ClassName::OBJECT);
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        let ty = self.method_type(descriptor)?;
        Ok((MethodSignature { class, name, ty }, tag == tag::INTERFACE_METHOD))
    }

    fn string(&self, index: u16) -> Result<StringConstant> {
        self.cached_id((index, tag::STRING, Role::Plain), "a valid string", |mut entry| {
            let bytes = self.raw.utf8(entry.u16()?)?;
            let is_valid = bytes.is_ascii() || names::decode(bytes).is_some();
            Ok(is_valid.then(|| self.scene.string_from_modified_utf8(bytes)))
        })
    }

    pub(super) fn method_handle(&self, index: u16) -> Result<MethodHandle> {
        use HandleKind::*;
        const KINDS: [HandleKind; 9] = [
            GetField,
            GetStatic,
            PutField,
            PutStatic,
            InvokeVirtual,
            InvokeStatic,
            InvokeSpecial,
            NewInvokeSpecial,
            InvokeInterface,
        ];
        self.cached_id((index, tag::METHOD_HANDLE, Role::Plain), "a method handle", |mut entry| {
            let (number, target) = (entry.u8()?, entry.u16()?);
            let Some(kind) = KINDS.into_iter().find(|&kind| kind as u8 == number) else {
                return Ok(None);
            };
            let (member, on_interface) = if number <= PutStatic as u8 {
                (Member::Field(self.field(target)?), false)
            } else {
                let (method, on_interface) = self.method(target)?;
                (Member::Method(method), on_interface)
            };
            Ok(Some(self.scene.method_handle(MethodHandleData { kind, member, on_interface })))
        })
    }

    /// Any entry that `ldc` can load.
    pub(crate) fn constant(&self, index: u16) -> Result<Constant> {
        let (tag, mut entry) = self.raw.tagged(index)?;
        Ok(match tag {
            tag::INTEGER => Constant::Int(i32::from_be_bytes(entry.array()?)),
            tag::FLOAT => Constant::Float(f32::from_be_bytes(entry.array()?).into()),
            tag::LONG => Constant::Long(i64::from_be_bytes(entry.array()?)),
            tag::DOUBLE => Constant::Double(f64::from_be_bytes(entry.array()?).into()),
            tag::STRING => Constant::String(self.string(index)?),
            tag::CLASS => Constant::Class(self.class_or_array(index)?),
            tag::METHOD_TYPE => Constant::MethodType(self.method_type(entry.u16()?)?),
            tag::METHOD_HANDLE => Constant::MethodHandle(self.method_handle(index)?),
            tag::DYNAMIC => self.dynamic_constant(entry, 0)?.0,
            _ => return Err(self.raw.mismatch(index, "a loadable constant")),
        })
    }
}
