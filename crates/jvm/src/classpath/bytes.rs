//! Bytes from mapped files and from compressed data.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;
use zlib_rs::{InflateConfig, ReturnCode};

pub(super) use crate::classfile::ClassBytes as Bytes;

/// The largest class file or manifest that is read.
pub(super) const MAX_CLASS_SIZE: u64 = 64 << 20;

/// Deflate cannot shrink data by more than this factor.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// The content of a file, of which only the pages that are used are ever read. Reading all of a
/// JDK's image instead would take more time and memory than most analyses.
#[allow(unsafe_code)]
pub(super) fn map(path: &Path) -> io::Result<Bytes> {
    let file = File::open(path)?;
    // SAFETY: The file must not be written or truncated while it is mapped. `ClassPath` states
    // that, and the JVM asks the same of its class path. Deleting it, or renaming another over
    // it, is harmless. The mapping is read-only, and every read of it is checked against its size.
    let mapping = unsafe { Mmap::map(&file) }?;
    let whole = 0..mapping.len();
    Ok(Bytes::shared(Arc::new(mapping), whole).expect("a mapping contains itself"))
}

/// How deflated data is wrapped.
#[derive(Clone, Copy)]
pub(super) enum Framing {
    Raw = -15,
    Zlib = 15,
}

/// Inflates `data`, which must come to exactly `size` bytes.
pub(super) fn inflate(data: &[u8], size: u64, framing: Framing) -> Result<Bytes, &'static str> {
    const DAMAGED: &str = "the compressed data is damaged, or not of the size that it states";
    if size / MAX_DEFLATE_RATIO > data.len() as u64 {
        return Err(DAMAGED);
    }
    let mut buffer = vec![0; usize::try_from(size).map_err(|_| DAMAGED)?];
    let config = InflateConfig { window_bits: framing as i32 };
    let (written, status) = zlib_rs::decompress_slice(&mut buffer, data, config);
    if status == ReturnCode::Ok && written.len() as u64 == size {
        Ok(buffer.into())
    } else {
        Err(DAMAGED)
    }
}

/// Refuses what is larger than any real class file.
pub(super) fn check_class_size(size: u64) -> Result<(), String> {
    if size > MAX_CLASS_SIZE {
        return Err(format!("its {size} bytes are over the limit of {} MiB", MAX_CLASS_SIZE >> 20));
    }
    Ok(())
}
