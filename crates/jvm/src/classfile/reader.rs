//! A cursor over big-endian data that knows its place in the file.

/// A class file is damaged, or past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} (at byte {})", .0.1, .0.0)]
pub(crate) struct Malformed(Box<(usize, String)>);

impl Malformed {
    /// What is wrong at this position, counted in bytes from the start of the file.
    #[cold]
    pub(crate) fn new(position: usize, cause: impl ToString) -> Self {
        Self(Box::new((position, cause.to_string())))
    }
}

pub(crate) type Result<T> = std::result::Result<T, Malformed>;

/// Reads a part of a class file.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The position in the file at which `rest` ends.
    end: usize,
}

impl<'a> Reader<'a> {
    /// Reads `file` from `position` on.
    #[inline]
    pub(crate) fn new(file: &'a [u8], position: usize) -> Self {
        Self { rest: file.get(position..).unwrap_or_default(), end: file.len() }
    }

    /// The position of the next byte in the file.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The bytes that have not been read.
    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// An error at the current position.
    #[cold]
    pub(crate) fn error(&self, cause: impl ToString) -> Malformed {
        Malformed::new(self.position(), cause)
    }

    #[cold]
    fn truncated(self) -> Malformed {
        self.error("the data ends too early")
    }

    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| self.truncated())
    }

    /// Takes the next `count` bytes, as a reader of their own.
    #[inline]
    pub(crate) fn part(&mut self, count: usize) -> Result<Self> {
        Ok(Self { rest: self.bytes(count)?, end: self.position() })
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or_else(|| self.truncated())?;
        self.rest = rest;
        Ok(*array)
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// A 16-bit count, and that many rows of `N` 16-bit numbers.
    #[inline]
    pub(crate) fn table<const N: usize>(
        &mut self,
    ) -> Result<impl ExactSizeIterator<Item = [u16; N]> + use<'a, N>> {
        let count = usize::from(self.u16()?);
        let (numbers, _) = self.bytes(count * 2 * N)?.as_chunks::<2>();
        Ok(numbers.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes)))
    }

    /// A 16-bit count, and that many items of a varying size. The count is not trusted with more
    /// memory than the rest of the data could fill.
    pub(crate) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = usize::from(self.u16()?);
        let mut items = Vec::with_capacity(count.min(self.rest.len() / 2));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
