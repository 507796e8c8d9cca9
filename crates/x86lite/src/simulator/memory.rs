//! Memory, as blocks that lie 4 GiB apart.
//!
//! The upper half of an address chooses a block, and the lower half is an offset in it. Each
//! section, the stack and each allocation is a block, so that an access costs two bounds checks,
//! and one that strays from its object cannot land in another.

use std::collections::VecDeque;

use super::Cause;

pub(super) const TEXT: u64 = 1 << 32;
/// External functions lie here, in the order of their labels.
pub(super) const EXTERNAL: u64 = 2 << 32;
/// Where the entry function returns to.
pub(super) const CALLER: u64 = 3 << 32;
pub(super) const READ_ONLY_DATA: u64 = 4 << 32;
pub(super) const DATA: u64 = 5 << 32;
pub(super) const STACK: u64 = 6 << 32;
const HEAP: u64 = 7 << 32;

/// The size of the largest block.
pub(super) const LARGEST_BLOCK: usize = i32::MAX as usize;

/// A freed block keeps its address until this many others are freed, to catch a use after `free`.
const QUARANTINE: usize = 1 << 16;

/// What an allocation counts towards the limit besides its bytes.
const OVERHEAD: usize = 32;

pub(super) fn block_of(address: u64) -> u64 {
    address >> 32 << 32
}

fn split(address: u64) -> (usize, usize) {
    ((address >> 32) as usize, address as u32 as usize)
}

#[derive(Debug)]
pub(super) struct Memory {
    /// A freed block has no bytes.
    blocks: Vec<Box<[u8]>>,
    is_freed: Vec<bool>,
    freed: VecDeque<usize>,
    heap_size: usize,
    pub heap_limit: usize,
}

impl Memory {
    pub fn new(heap_limit: usize) -> Self {
        let count = split(HEAP).0;
        let (blocks, is_freed) = (vec![Box::default(); count], vec![false; count]);
        Self { blocks, is_freed, freed: VecDeque::new(), heap_size: 0, heap_limit }
    }

    pub fn set_block(&mut self, address: u64, bytes: Vec<u8>) {
        self.blocks[split(address).0] = bytes.into();
    }

    /// The bytes from an address to the end of its block.
    #[inline(always)]
    pub fn rest(&self, address: u64) -> Option<&[u8]> {
        let (block, offset) = split(address);
        self.blocks.get(block)?.get(offset..)
    }

    #[inline(always)]
    pub fn rest_mut(&mut self, address: u64) -> Option<&mut [u8]> {
        let (block, offset) = split(address);
        self.blocks.get_mut(block).filter(|_| address >= DATA)?.get_mut(offset..)
    }

    #[cold]
    pub fn bad_access(&self, address: u64, is_write: bool) -> Cause {
        let (block, offset) = (split(address.wrapping_add(1 << 31)).0, address as i32);
        let size = self.blocks.get(block).map(|bytes| bytes.len());
        let reason = match ((block as u64) << 32, size) {
            (0, _) | (_, None) => "there is no memory there".to_owned(),
            (TEXT | EXTERNAL | CALLER, _) => "that is code".to_owned(),
            (READ_ONLY_DATA, _) if is_write => "that data is read-only".to_owned(),
            (READ_ONLY_DATA | DATA, _) => "that is outside the program's data".to_owned(),
            (STACK, _) if offset < 0 => return Cause::StackOverflow,
            (STACK, _) => "that is above the stack".to_owned(),
            _ if self.is_freed[block] => "that memory has been freed".to_owned(),
            (_, Some(size)) => {
                format!("the access at offset {offset} leaves an allocation of {size} bytes")
            }
        };
        Cause::BadAccess { address, is_write, reason }
    }

    pub fn allocate(&mut self, size: usize, filler: u8) -> Result<u64, Cause> {
        let total = self.heap_size.saturating_add(size).saturating_add(OVERHEAD);
        if total > self.heap_limit {
            return Err(Cause::HeapLimit(self.heap_limit));
        } else if size > LARGEST_BLOCK {
            return Err(Cause::Host(format!("{size} bytes are too many for one allocation")));
        }
        self.heap_size = total;
        let reused = (self.freed.len() > QUARANTINE).then(|| self.freed.pop_front()).flatten();
        let block = reused.unwrap_or_else(|| {
            self.blocks.push(Box::default());
            self.is_freed.push(false);
            self.blocks.len() - 1
        });
        (self.blocks[block], self.is_freed[block]) = (vec![filler; size].into(), false);
        Ok((block as u64) << 32)
    }

    pub fn free(&mut self, address: u64) -> Result<(), Cause> {
        let (block, offset) = split(address);
        match self.is_freed.get(block).filter(|_| address >= HEAP && offset == 0) {
            None => {
                Err(Cause::Host(format!("{address:#x} was not allocated, and cannot be freed")))
            }
            Some(true) => Err(Cause::Host(format!("{address:#x} has been freed already"))),
            Some(false) => {
                self.heap_size -= std::mem::take(&mut self.blocks[block]).len() + OVERHEAD;
                self.is_freed[block] = true;
                self.freed.push_back(block);
                Ok(())
            }
        }
    }
}
