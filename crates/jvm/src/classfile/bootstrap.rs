//! The `BootstrapMethods` attribute, and the constants that refer to it.

use std::sync::OnceLock;

use flowthrough_core::ir::{
    Bootstrap, BootstrapCall, ClassName, Constant, DynamicConstantData, MethodSignature,
};

use super::pool::tag;
use super::{Pool, Reader, Result};

/// How deep dynamic constants may nest. A cycle counts as too deep.
const MAX_DEPTH: u32 = 64;
/// How many constants a bootstrap call may hold, nested ones written out.
const MAX_SIZE: u32 = 100_000;

pub(super) struct BootstrapEntry {
    position: usize,
    resolved: OnceLock<(Bootstrap, Extent)>,
}

/// The measure of a tree of constants. It is kept with each, so that what is refused does not
/// depend on the order of resolution.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    size: u32,
}

/// Finds the entries of the attribute.
pub(super) fn scan(mut attribute: Reader<'_>) -> Result<Vec<BootstrapEntry>> {
    attribute.list(|reader| {
        let position = reader.position();
        reader.u16()?;
        reader.table::<1>().map(|_| BootstrapEntry { position, resolved: OnceLock::new() })
    })
}

impl Pool<'_> {
    /// An `InvokeDynamic` entry.
    pub(crate) fn call_site(&self, index: u16) -> Result<(Bootstrap, MethodSignature)> {
        let mut entry = self.raw.entry(index, tag::INVOKE_DYNAMIC, "a call site")?;
        let (bootstrap, _) = self.bootstrap(&mut entry, 0)?;
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        let ty = self.method_type(descriptor)?;
        Ok((bootstrap, MethodSignature { class: ClassName::CALL_SITE, name, ty }))
    }

    /// A `Dynamic` entry that `nesting` others enclose.
    pub(super) fn dynamic_constant(
        &self,
        mut entry: Reader<'_>,
        nesting: u32,
    ) -> Result<(Constant, Extent)> {
        let (bootstrap, extent) = self.bootstrap(&mut entry, nesting)?;
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        let data = DynamicConstantData { name, ty: self.field_type(descriptor)?, bootstrap };
        Ok((Constant::Dynamic(self.scene.dynamic_constant(data)), extent))
    }

    /// The bootstrap call whose number `referrer` reads next.
    fn bootstrap(&self, referrer: &mut Reader<'_>, nesting: u32) -> Result<(Bootstrap, Extent)> {
        let number = referrer.u16()?;
        let entry = self.bootstraps.get(usize::from(number));
        let entry = entry.ok_or_else(|| referrer.error(format!("no bootstrap method {number}")))?;
        if let Some(&resolved) = entry.resolved.get() {
            return Ok(resolved);
        }
        let too_deep = || {
            referrer.error(format!("dynamic constants form a cycle or nest over {MAX_DEPTH} deep"))
        };
        if nesting >= MAX_DEPTH {
            return Err(too_deep());
        }
        let mut reader = Reader::new(self.raw.file, entry.position);
        let method = self.method_handle(reader.u16()?)?;
        let mut extent = Extent { depth: 1, size: 1 };
        let arguments = reader.list(|reader| {
            let index = reader.u16()?;
            let (constant, inner) = match self.raw.tagged(index)? {
                (tag::DYNAMIC, entry) => self.dynamic_constant(entry, nesting + 1)?,
                _ => (self.constant(index)?, Extent { depth: 0, size: 1 }),
            };
            extent.depth = extent.depth.max(inner.depth + 1);
            extent.size = extent.size.saturating_add(inner.size);
            Ok(constant)
        })?;
        if extent.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if extent.size > MAX_SIZE {
            return Err(referrer.error(format!("a bootstrap call holds over {MAX_SIZE} constants")));
        }
        let bootstrap = self.scene.bootstrap(BootstrapCall { method, arguments: arguments.into() });
        Ok(*entry.resolved.get_or_init(|| (bootstrap, extent)))
    }
}
