//! Writes zip archives (PKWARE's APPNOTE, section 4).
//!
//! Sizes and checksums stand before each entry's data. The writer of `rawzip` puts them after it,
//! which Java's `ZipInputStream` refuses for an entry that is not compressed.

use std::cell::RefCell;
use std::io::{self, Write};

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ZipFileHeaderRecord};
use thread_local::ThreadLocal;
use zlib_rs::{Deflate, DeflateFlush, Status};

use crate::classfile::ClassBytes as Bytes;

const UTF8_NAME: u16 = 1 << 11;
const MADE_ON_UNIX: u16 = 3 << 8;
const PLAIN_VERSION: u16 = 20;
const ZIP64_VERSION: u16 = 45;
/// Noon on 1 February 1980, which is a date that zip can hold in every time zone.
const FIXED_TIME: [u16; 2] = [12 << 11, 2 << 5 | 1];
/// Levels 1, 2, 3 and 6 take 27, 85, 98 and 115 ms to pack guava's 6.7 MB of classes into 3.26,
/// 2.71, 2.64 and 2.59 MB. All the rest of rewriting it takes under 300 ms.
const COMPRESSION_LEVEL: i32 = 1;

/// What an archive says of an entry, apart from its data.
#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) name: Vec<u8>,
    pub(crate) is_compressed: bool,
    flags: u16,
    made_by: u16,
    /// The time and the date, as MS-DOS packs them.
    modified: [u16; 2],
    attributes: u32,
    extra: Vec<u8>,
    comment: Vec<u8>,
}

impl Header {
    /// For a new file, or a folder if `name` ends in a slash. It does not depend on the clock.
    pub(crate) fn new(name: &str, is_executable: bool) -> Self {
        let is_folder = name.ends_with('/');
        let mode = match is_folder {
            true => 0o040_755,
            false if is_executable => 0o100_755,
            false => 0o100_644,
        };
        Self {
            name: name.into(),
            is_compressed: !is_folder,
            flags: UTF8_NAME,
            made_by: MADE_ON_UNIX | PLAIN_VERSION,
            modified: FIXED_TIME,
            attributes: mode << 16,
            extra: Vec::new(),
            comment: Vec::new(),
        }
    }

    pub(crate) fn of(record: &ZipFileHeaderRecord<'_>) -> Self {
        let mut extra = Vec::new();
        for (id, data) in record.extra_fields().filter(|(id, _)| *id != ExtraFieldId::ZIP64) {
            put(&mut extra, [id.as_u16(), data.len() as u16]);
            extra.extend(data);
        }
        let modified = record.last_modified_dos();
        Self {
            name: record.file_path().as_bytes().into(),
            is_compressed: record.compression_method() != CompressionMethod::STORE,
            flags: record.flags().bits() & UTF8_NAME,
            made_by: record.version_made_by().as_u16(),
            modified: [modified.packed_time(), modified.packed_date()],
            attributes: record.external_attributes(),
            extra,
            comment: record.comment().as_bytes().into(),
        }
    }

    pub(crate) fn is_executable(&self) -> bool {
        self.made_by & 0xff00 == MADE_ON_UNIX && self.attributes >> 16 & 0o100 != 0
    }
}

/// An entry's data, as it lies in an archive.
#[derive(Clone)]
pub(crate) struct Packed {
    pub(crate) method: CompressionMethod,
    pub(crate) data: Bytes,
    /// The size and checksum of the content.
    pub(crate) size: u64,
    pub(crate) crc: u32,
}

/// Compresses on any thread. Setting up costs more than most class files do, so each thread keeps
/// its tables.
#[derive(Default)]
pub(crate) struct Packer(ThreadLocal<RefCell<Deflate>>);

impl Packer {
    pub(crate) fn pack(&self, content: Bytes, compresses: bool) -> Packed {
        let (size, crc) = (content.len() as u64, zlib_rs::crc32::crc32(0, &content));
        match compresses.then(|| self.deflate(&content)).flatten() {
            Some(data) => Packed { method: CompressionMethod::DEFLATE, data, size, crc },
            None => Packed { method: CompressionMethod::STORE, data: content, size, crc },
        }
    }

    /// `None` unless it makes the content smaller.
    fn deflate(&self, content: &[u8]) -> Option<Bytes> {
        let new = || RefCell::new(Deflate::new(COMPRESSION_LEVEL, false, 15));
        let mut deflate = self.0.get_or(new).borrow_mut();
        deflate.reset();
        let mut data = vec![0; content.len()];
        let status = deflate.compress(content, &mut data, DeflateFlush::Finish);
        data.truncate(deflate.total_out() as usize);
        data.shrink_to_fit();
        let is_whole = deflate.total_in() == content.len() as u64;
        (is_whole && status == Ok(Status::StreamEnd)).then(|| data.into())
    }
}

/// Writes entries as they come, and their directory at the end.
pub(crate) struct ZipWriter<W> {
    out: W,
    /// How many bytes have been written.
    position: u64,
    count: u64,
    directory: Vec<u8>,
}

impl<W: Write> ZipWriter<W> {
    /// Offsets count the `prefix` too. Java finds the zip64 records in no other way.
    pub(crate) fn new(mut out: W, prefix: &[u8]) -> io::Result<Self> {
        out.write_all(prefix)?;
        Ok(Self { out, position: prefix.len() as u64, count: 0, directory: Vec::new() })
    }

    pub(crate) fn add(&mut self, header: &Header, packed: &Packed) -> io::Result<()> {
        let numbers = [packed.size, packed.data.len() as u64, self.position];
        let is_large = numbers.iter().any(|&it| it >= u32::MAX.into());
        let [size, packed_size, position] =
            numbers.map(|it| if is_large { u32::MAX } else { it as u32 }.to_le_bytes());
        // What both records have, and then the part that follows the name.
        let shared = |record: &mut Vec<u8>, numbers: &[u64]| {
            let mut extra = Vec::new();
            if is_large {
                put(&mut extra, [ExtraFieldId::ZIP64.as_u16(), 8 * numbers.len() as u16]);
                extra.extend(numbers.iter().flat_map(|it| it.to_le_bytes()));
            }
            extra.extend(&header.extra);
            let version = if is_large { ZIP64_VERSION } else { PLAIN_VERSION };
            put(record, [version, header.flags, packed.method.as_u16()]);
            put(record, header.modified);
            record.extend([packed.crc.to_le_bytes(), packed_size, size].as_flattened());
            put(record, [length(&header.name)?, length(&extra)?]);
            io::Result::Ok([&header.name[..], &extra].concat())
        };

        let mut local = b"PK\x03\x04".to_vec();
        let rest = shared(&mut local, &numbers[..2])?;
        for part in [&local[..], &rest, &packed.data] {
            self.out.write_all(part)?;
            self.position += part.len() as u64;
        }

        let directory = &mut self.directory;
        directory.extend(b"PK\x01\x02");
        put(directory, [header.made_by]);
        let rest = shared(directory, &numbers)?;
        put(directory, [length(&header.comment)?, 0, 0]);
        directory.extend([header.attributes.to_le_bytes(), position].as_flattened());
        directory.extend(rest.iter().chain(&header.comment));
        self.count += 1;
        Ok(())
    }

    pub(crate) fn finish(self, comment: &[u8]) -> io::Result<()> {
        let Self { mut out, position, count, directory: mut end } = self;
        let size = end.len() as u64;
        let short_count = u16::try_from(count).unwrap_or(u16::MAX);
        let short = [size, position].map(|it| u32::try_from(it).unwrap_or(u32::MAX));
        if short_count == u16::MAX || short.contains(&u32::MAX) {
            end.extend(b"PK\x06\x06".iter().chain(&44u64.to_le_bytes()));
            put(&mut end, [ZIP64_VERSION, ZIP64_VERSION, 0, 0, 0, 0]);
            end.extend([count, count, size, position].map(u64::to_le_bytes).as_flattened());
            end.extend(b"PK\x06\x07\0\0\0\0".iter().chain(&(position + size).to_le_bytes()));
            end.extend(1u32.to_le_bytes());
        }
        end.extend(b"PK\x05\x06");
        put(&mut end, [0, 0, short_count, short_count]);
        end.extend(short.map(u32::to_le_bytes).as_flattened());
        put(&mut end, [length(comment)?]);
        end.extend(comment);
        out.write_all(&end)?;
        out.flush()
    }
}

fn put<const N: usize>(record: &mut Vec<u8>, numbers: [u16; N]) {
    record.extend(numbers.map(u16::to_le_bytes).as_flattened());
}

fn length(field: &[u8]) -> io::Result<u16> {
    u16::try_from(field.len()).map_err(|_| io::Error::other("a name is too long for a zip archive"))
}
