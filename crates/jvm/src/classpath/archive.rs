//! Zip archives: jars, wars and jmods.

use std::sync::Arc;

use flowthrough_core::ir::LoadError;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::bytes::{self, Bytes, Framing, MAX_CLASS_SIZE};
use super::problem;
use super::resource::{Resource, Role, Source};

/// The classes and nested archives in a file may expand to this many times its size...
const MAX_EXPANSION: u64 = 100;
/// ...and this many bytes more.
const FREE_EXPANSION: u64 = 256 << 20;

struct Archive {
    name: String,
    zip: ZipSliceArchive<Bytes>,
}

/// One file of an archive.
pub(super) struct ArchiveEntry {
    archive: Arc<Archive>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// How many more bytes a file, with all that is nested in it, may expand to.
pub(super) struct Allowance(u64);

impl Allowance {
    pub(super) fn for_file(size: usize) -> Self {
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
    let damaged = |error| problem(name, format_args!("the archive is damaged: {error}"));
    let is_archive = bytes.starts_with(b"PK") || bytes.starts_with(b"JM");
    let zip = ZipArchive::from_slice(bytes).map_err(|error| match is_archive {
        true => damaged(error),
        false => problem(name, "this is not a class file, a zip archive or a JDK image"),
    })?;
    let archive = Arc::new(Archive { name: name.to_owned(), zip });
    let mut resources = Vec::new();
    for record in archive.zip.entries() {
        let record = record.map_err(damaged)?;
        let size = record.uncompressed_size_hint();
        let path = String::from_utf8_lossy(record.file_path().as_bytes());
        // The JVM loads `A.class/` as `A.class`, and obfuscators make use of that.
        let path = path.strip_suffix('/').filter(|_| size > 0).unwrap_or(&path);
        let Some(role) = Role::of(path) else { continue };
        // A class over its own limit is never inflated, and does not condemn the others.
        if role == Role::Archive || role == Role::Class && size <= MAX_CLASS_SIZE {
            allowance.spend(size).map_err(|cause| problem(name, cause))?;
        }
        let entry = ArchiveEntry {
            archive: archive.clone(),
            place: record.wayfinder(),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
        };
        resources.push((role, Resource { path: path.into(), source: Source::Archive(entry) }));
    }
    Ok(resources)
}

impl ArchiveEntry {
    pub(super) fn archive_name(&self) -> &str {
        &self.archive.name
    }

    pub(super) fn size(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }

    /// The content, which is not copied if it is stored without compression.
    pub(super) fn read(&self) -> Result<Bytes, String> {
        if self.is_encrypted {
            return Err("the entry is encrypted".into());
        }
        let zip = &self.archive.zip;
        let entry =
            zip.get_entry(self.place).map_err(|it| format!("the entry is damaged: {it}"))?;
        let content = match self.method {
            CompressionMethod::STORE => {
                let (start, end) = entry.compressed_data_range();
                zip.get_ref().slice(start as usize..end as usize).ok_or("the entry is cut short")?
            }
            CompressionMethod::DEFLATE => bytes::inflate(entry.data(), self.size(), Framing::Raw)?,
            other => return Err(format!("the compression method {other} is not supported")),
        };
        let is_intact = content.len() as u64 == self.size()
            && zlib_rs::crc32::crc32(0, &content) == entry.claim_verifier().crc;
        if is_intact { Ok(content) } else { Err("the entry does not match its checksum".into()) }
    }
}
