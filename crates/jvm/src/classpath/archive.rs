//! Zip archives: jars, wars and jmods.

use std::borrow::Cow;
use std::sync::Arc;

use flowthrough_core::ir::LoadError;
use rawzip::{
    CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipSliceArchive,
};

use super::bytes::{self, Bytes, Framing, MAX_CLASS_SIZE};
use super::problem;
use super::resource::{Contents, Resource, Role, Source};
use crate::zip::{Header, Packed};

/// The classes and nested archives in a file may expand to this many times its size...
const MAX_EXPANSION: u64 = 100;
/// ...and this many bytes more.
const FREE_EXPANSION: u64 = 256 << 20;

struct Archive {
    name: String,
    zip: ZipSliceArchive<Bytes>,
}

/// One file of an archive.
#[derive(Clone)]
pub(super) struct ArchiveEntry {
    archive: Arc<Archive>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// How many more bytes a file, with all that is nested in it, may expand to.
pub(crate) struct Allowance(u64);

impl Allowance {
    pub(crate) fn for_file(size: usize) -> Self {
        Self(size as u64 * MAX_EXPANSION + FREE_EXPANSION)
    }

    fn spend(&mut self, size: u64) -> Result<(), String> {
        self.0 = self.0.checked_sub(size).ok_or_else(|| {
            let free = FREE_EXPANSION >> 20;
            format!("it expands past the limit of {MAX_EXPANSION} times its size plus {free} MiB")
        })?;
        Ok(())
    }
}

/// The entries that play a part, from the archive's directory alone. Sizes are checked as they are
/// stated there, and reading an entry holds it to its stated size.
pub(super) fn list(
    name: &str,
    bytes: Bytes,
    allowance: &mut Allowance,
) -> Result<Vec<(Role, Resource)>, LoadError> {
    let archive = Archive::open(name, bytes)?;
    let mut resources = Vec::new();
    for record in archive.zip.entries() {
        let record = record.map_err(|error| damaged(name, error))?;
        let (path, size) = (path_of(&record), record.uncompressed_size_hint());
        let Some(role) = Role::of(&path) else { continue };
        // A class over its own limit is never inflated, and does not condemn the others.
        if role == Role::Archive || role == Role::Class && size <= MAX_CLASS_SIZE {
            allowance.spend(size).map_err(|cause| problem(name, cause))?;
        }
        resources.push((role, archive.resource(&record, path.into())));
    }
    Ok(resources)
}

/// Every entry, with what the directory says of it.
pub(crate) fn contents(
    name: &str,
    bytes: Bytes,
    allowance: &mut Allowance,
) -> Result<Contents, LoadError> {
    let archive = Archive::open(name, bytes.clone())?;
    let (mut files, mut start) = (Vec::new(), archive.zip.directory_offset());
    for record in archive.zip.entries() {
        let record = record.map_err(|error| damaged(name, error))?;
        allowance.spend(record.uncompressed_size_hint()).map_err(|cause| problem(name, cause))?;
        start = start.min(record.local_header_offset());
        let resource = archive.resource(&record, path_of(&record).into());
        files.push((resource, Some(Header::of(&record))));
    }
    let prefix = bytes.get(..start as usize).unwrap_or_default().to_vec();
    let comment = archive.zip.comment().as_bytes().to_vec();
    Ok(Contents { name: name.to_owned(), prefix, comment, files })
}

fn damaged(name: &str, error: rawzip::Error) -> LoadError {
    problem(name, format_args!("the archive is damaged: {error}"))
}

/// The JVM loads `A.class/` as `A.class`, and obfuscators make use of that.
fn path_of<'a>(record: &ZipFileHeaderRecord<'a>) -> Cow<'a, str> {
    let (path, has_content) = (record.file_path().as_bytes(), record.uncompressed_size_hint() > 0);
    String::from_utf8_lossy(path.strip_suffix(b"/").filter(|_| has_content).unwrap_or(path))
}

impl Archive {
    fn open(name: &str, bytes: Bytes) -> Result<Arc<Self>, LoadError> {
        let is_archive = bytes.starts_with(b"PK") || bytes.starts_with(b"JM");
        let zip = ZipArchive::from_slice(bytes).map_err(|error| match is_archive {
            true => damaged(name, error),
            false => problem(name, "this is not a class file, a zip archive or a JDK image"),
        })?;
        Ok(Arc::new(Self { name: name.to_owned(), zip }))
    }

    fn resource(self: &Arc<Self>, record: &ZipFileHeaderRecord<'_>, path: Box<str>) -> Resource {
        let entry = ArchiveEntry {
            archive: self.clone(),
            place: record.wayfinder(),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
        };
        Resource { path, source: Source::Archive(entry) }
    }
}

impl ArchiveEntry {
    pub(super) fn archive_name(&self) -> &str {
        &self.archive.name
    }

    pub(super) fn size(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }

    /// The content as the archive has it.
    pub(super) fn packed(&self) -> Result<Packed, String> {
        if self.is_encrypted {
            return Err("the entry is encrypted".into());
        }
        let zip = &self.archive.zip;
        let entry =
            zip.get_entry(self.place).map_err(|it| format!("the entry is damaged: {it}"))?;
        let (start, end) = entry.compressed_data_range();
        let data =
            zip.get_ref().slice(start as usize..end as usize).ok_or("the entry is cut short")?;
        Ok(Packed { method: self.method, data, size: self.size(), crc: entry.claim_verifier().crc })
    }

    /// The content, which is not copied if it is stored without compression.
    pub(super) fn read(&self) -> Result<Bytes, String> {
        let Packed { method, data, size, crc } = self.packed()?;
        let content = match method {
            CompressionMethod::STORE => data,
            CompressionMethod::DEFLATE => bytes::inflate(&data, size, Framing::Raw)?,
            other => return Err(format!("the compression method {other} is not supported")),
        };
        let is_intact = content.len() as u64 == size && zlib_rs::crc32::crc32(0, &content) == crc;
        if is_intact { Ok(content) } else { Err("the entry does not match its checksum".into()) }
    }
}
