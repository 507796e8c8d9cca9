//! The stretches of code that a value can stay on the stack across.
//!
//! A value can wait beneath a stretch that no jump enters or leaves, such as the whole of
//! `a ? b : c`. A walk through the body keeps the stretches that have begun and not yet ended:
//! each forward jump opens one, and those that overlap become one.

/// Forward jumps whose spans overlap.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// The unit that the first of them is.
    pub(super) source: u32,
    /// The last unit that they lead to.
    pub(super) end: u32,
    /// When the computation of the first one's operands starts.
    pub(super) start: u32,
}

#[derive(Default)]
pub(super) struct Regions {
    /// Ordered by source.
    open: Vec<Region>,
}

impl Regions {
    pub(super) fn clear(&mut self) {
        self.open.clear();
    }

    #[inline]
    pub(super) fn open(&mut self, region: Region) {
        self.open.push(region);
    }

    /// The unit at which the innermost open region begins. What was on the stack there has to
    /// stay, as the targets of its jumps expect it.
    #[inline]
    pub(super) fn floor(&self) -> Option<u32> {
        self.open.last().map(|region| region.source)
    }

    /// Lands the jumps to `target`, of which the first is `source`, and returns their region. It
    /// is closed if it ends here.
    #[inline]
    pub(super) fn land(&mut self, source: u32, target: u32) -> Region {
        let mut end = target;
        let region = loop {
            let region = self.open.pop().expect("the jump has opened a region");
            end = end.max(region.end);
            if region.source <= source {
                break Region { end, ..region };
            }
        };
        if end > target {
            self.open.push(region);
        }
        region
    }
}
