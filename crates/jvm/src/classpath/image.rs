//! The JDK's `lib/modules` image.
//!
//! A header is followed by a perfect hash table in two arrays, the resources' attributes, a table
//! of strings, and the resources. Only the header and the arrays have the writer's byte order.

use std::ops::Range;
use std::sync::Arc;

use flowthrough_core::ir::LoadError;

use super::bytes::{self, Bytes, Framing};
use super::naming::ClassEntry;
use super::resource::{Resource, Source};
use super::{problem, shared_strings};

const MAGIC: u32 = 0xcafe_dada;
const HEADER_SIZE: usize = 28;
const COMPRESSED_MAGIC: u32 = 0xcafe_fafa;
const COMPRESSED_HEADER_SIZE: usize = 29;
/// A resource can have its strings shared and then be deflated.
const MAX_COMPRESSIONS: usize = 4;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const DAMAGED: &str = "the image is damaged";

pub(crate) struct Image {
    name: String,
    bytes: Bytes,
    is_big_endian: bool,
    slots: usize,
    attributes: Range<usize>,
    strings: Range<usize>,
}

/// Where a resource's attributes start.
#[derive(Clone, Copy)]
pub(super) struct Location(u32);

/// A resource is called `/module/parent/base.extension`; each part is an offset of a string.
struct Attributes {
    module: u64,
    parent: u64,
    base: u64,
    extension: u64,
    offset: u64,
    /// 0 if it is not compressed.
    compressed_size: u64,
    size: u64,
}

impl Image {
    pub(super) fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
    }

    pub(super) fn new(name: String, bytes: Bytes) -> Result<Arc<Self>, LoadError> {
        let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        let mut image =
            Self { name, bytes, is_big_endian, slots: 0, attributes: 0..0, strings: 0..0 };
        let header = [0, 1, 4, 5, 6].map(|field| image.number::<4>(&image.bytes, field * 4));
        let [Some(magic), Some(version), Some(slots), Some(attributes), Some(strings)] = header
        else {
            return Err(problem(image.name, DAMAGED));
        };
        let start = HEADER_SIZE as u64 + slots * 8;
        if magic != MAGIC.into() || start + attributes + strings > image.bytes.len() as u64 {
            return Err(problem(image.name, DAMAGED));
        }
        if version >> 16 != 1 {
            let cause = format!("version {} of the image format is not supported", version >> 16);
            return Err(problem(image.name, cause));
        }
        image.slots = slots as usize;
        image.attributes = start as usize..(start + attributes) as usize;
        image.strings = image.attributes.end..image.attributes.end + strings as usize;
        Ok(Arc::new(image))
    }

    /// The file of a class, in whichever module has it.
    pub(super) fn class(self: &Arc<Self>, name: &str) -> Option<Resource> {
        let source = Source::Image(self.clone(), self.find_class(name)?);
        Some(Resource { path: Box::default(), source })
    }

    pub(super) fn module_of(&self, class: &str) -> Option<String> {
        Some(self.text(self.attributes(self.find_class(class)?)?.module))
    }

    fn find_class(&self, name: &str) -> Option<Location> {
        let (package, base) = name.rsplit_once('.')?;
        // A package's resource lists the modules that have its folder: flags, then a name.
        let modules = self.read(self.find(b"packages", "", package, "")?).ok()?;
        let parent = package.replace('.', "/");
        modules.chunks_exact(8).find_map(|row| {
            self.find(self.string(self.number::<4>(row, 4)?)?, &parent, base, "class")
        })
    }

    /// The classes of one module or of all, sorted by name. `jlink` lays them out by their names.
    pub(super) fn classes(self: &Arc<Self>, module: Option<&str>) -> Vec<ClassEntry> {
        let is_class = |(_, it): &(Location, Attributes)| {
            self.is(it.extension, b"class") && !self.is(it.base, b"module-info")
        };
        let entry = |(location, attributes)| {
            let source = Source::Image(self.clone(), location);
            ClassEntry::new(Resource { path: self.path(&attributes).into(), source }, 0)
        };
        let mut classes: Vec<_> = self.resources(module).filter(is_class).map(entry).collect();
        classes.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        classes
    }

    /// All the files of one module, or those of all with each module as a folder, sorted by path.
    pub(super) fn files(self: &Arc<Self>, module: Option<&str>) -> Vec<Resource> {
        let file = |(location, attributes): (_, Attributes)| {
            let path = match module {
                Some(_) => self.path(&attributes),
                None => format!("{}/{}", self.text(attributes.module), self.path(&attributes)),
            };
            Resource { path: path.into(), source: Source::Image(self.clone(), location) }
        };
        let mut files: Vec<_> = self.resources(module).map(file).collect();
        files.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        files
    }

    /// Two modules that are none hold the image's own tree of folders.
    fn resources(&self, module: Option<&str>) -> impl Iterator<Item = (Location, Attributes)> {
        let is_wanted = move |(_, it): &(Location, Attributes)| match module {
            Some(module) => self.is(it.module, module.as_bytes()),
            None => {
                ![&b"packages"[..], b"modules", b""].iter().any(|name| self.is(it.module, name))
            }
        };
        let locations = (0..self.slots).filter_map(|slot| self.location(slot));
        locations.filter_map(|it| Some((it, self.attributes(it)?))).filter(is_wanted)
    }

    pub(super) fn has_module(&self, module: &str) -> bool {
        self.find(module.as_bytes(), "", "module-info", "class").is_some()
    }

    /// The full name of a resource, for messages.
    pub(super) fn describe(&self, location: Location) -> String {
        let inner = self.attributes(location).map(|it| (self.text(it.module), self.path(&it)));
        let (module, path) = inner.unwrap_or_default();
        format!("{}!/{module}/{path}", self.name)
    }

    pub(super) fn read(&self, location: Location) -> Result<Bytes, String> {
        let Attributes { offset, compressed_size, size, .. } =
            self.attributes(location).ok_or(DAMAGED)?;
        let stored_size = if compressed_size == 0 { size } else { compressed_size };
        bytes::check_class_size(size.max(stored_size))?;
        let start = usize::try_from(offset).ok().and_then(|it| it.checked_add(self.strings.end));
        let range = start.map(|start| start..start.saturating_add(stored_size as usize));
        let mut content = range.and_then(|it| self.bytes.slice(it)).ok_or(DAMAGED)?;
        for _ in 0..MAX_COMPRESSIONS {
            if compressed_size == 0
                || self.number::<4>(&content, 0) != Some(COMPRESSED_MAGIC.into())
            {
                return Ok(content);
            }
            content = self.decompress(&content)?;
        }
        Err(DAMAGED.into())
    }

    /// Undoes one compression, whose header gives the size of the result and the method's name.
    fn decompress(&self, content: &[u8]) -> Result<Bytes, String> {
        let data = content.get(COMPRESSED_HEADER_SIZE..).ok_or(DAMAGED)?;
        let size = self.number::<8>(content, 12).ok_or(DAMAGED)?;
        bytes::check_class_size(size)?;
        match &*self.text(self.number::<4>(content, 20).ok_or(DAMAGED)?) {
            "zip" => Ok(bytes::inflate(data, size, Framing::Zlib)?),
            "compact-cp" => {
                Ok(shared_strings::expand(data, |it| self.string(it)).ok_or(DAMAGED)?.into())
            }
            other => Err(format!("the compression method {other:?} is not supported")),
        }
    }

    fn find(&self, module: &[u8], parent: &str, base: &str, extension: &str) -> Option<Location> {
        let [parent, base, extension] = [parent, base, extension].map(str::as_bytes);
        let slash: &[u8] = if parent.is_empty() { b"" } else { b"/" };
        let dot: &[u8] = if extension.is_empty() { b"" } else { b"." };
        let name = [b"/", module, b"/", parent, slash, base, dot, extension];
        let slot = |seed: u32| {
            let step = |hash: u32, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte);
            let hash = name.into_iter().flatten().fold(seed, step) & i32::MAX as u32;
            (hash as usize).checked_rem(self.slots)
        };
        // The first array gives a slot of the second, or a seed to hash with again.
        let redirect = self.number::<4>(&self.bytes, HEADER_SIZE + 4 * slot(HASH_MULTIPLIER)?)?;
        let location = self.location(match redirect as i32 {
            0 => return None,
            direct @ ..0 => (-1 - direct) as usize,
            seed => slot(seed as u32)?,
        })?;
        let found = self.attributes(location)?;
        let is_same = self.is(found.module, module)
            && self.is(found.parent, parent)
            && self.is(found.base, base)
            && self.is(found.extension, extension);
        is_same.then_some(location)
    }

    fn location(&self, slot: usize) -> Option<Location> {
        let position = (slot < self.slots).then(|| HEADER_SIZE + 4 * (self.slots + slot))?;
        Some(Location(self.number::<4>(&self.bytes, position)? as u32))
    }

    /// Each attribute is a byte with its kind and length, then its value. Kind 0 ends them.
    fn attributes(&self, location: Location) -> Option<Attributes> {
        let mut rest = self.bytes[self.attributes.clone()].get(location.0 as usize..)?;
        let mut values = [0; 32];
        for _ in 0..values.len() {
            let head = usize::from(*rest.split_off_first()?);
            if head >> 3 == 0 {
                let [_, module, parent, base, extension, offset, compressed_size, size, ..] =
                    values;
                let found =
                    Attributes { module, parent, base, extension, offset, compressed_size, size };
                return Some(found);
            }
            values[head >> 3] = shared_strings::big_endian(rest.split_off(..(head & 7) + 1)?);
        }
        None
    }

    /// A resource's path within its module.
    fn path(&self, attributes: &Attributes) -> String {
        let [parent, base, extension] = [attributes.parent, attributes.base, attributes.extension]
            .map(|offset| self.string(offset).unwrap_or_default());
        let slash: &[u8] = if parent.is_empty() { b"" } else { b"/" };
        let dot: &[u8] = if extension.is_empty() { b"" } else { b"." };
        String::from_utf8_lossy(&[parent, slash, base, dot, extension].concat()).into_owned()
    }

    fn string(&self, offset: u64) -> Option<&[u8]> {
        let rest = self.bytes[self.strings.clone()].get(usize::try_from(offset).ok()?..)?;
        Some(std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_bytes())
    }

    fn text(&self, offset: u64) -> String {
        String::from_utf8_lossy(self.string(offset).unwrap_or_default()).into_owned()
    }

    fn is(&self, offset: u64, text: &[u8]) -> bool {
        let rest = self.bytes[self.strings.clone()].get(offset as usize..);
        rest.and_then(|it| it.strip_prefix(text)).is_some_and(|it| it.first() == Some(&0))
    }

    /// A number of `N` bytes in the image's byte order.
    fn number<const N: usize>(&self, data: &[u8], position: usize) -> Option<u64> {
        let mut bytes = *data.get(position..)?.first_chunk::<N>()?;
        if !self.is_big_endian {
            bytes.reverse();
        }
        Some(shared_strings::big_endian(&bytes))
    }
}
