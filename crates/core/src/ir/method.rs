//! Methods, whose bodies may be built on demand.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{
    Body, BodyError, BodySource, ClassName, Mention, MethodSignature, Modifiers, Scene, Spot,
};

/// A method that a class declares.
#[doc(alias = "SootMethod")]
#[derive(Clone)]
pub struct Method {
    /// Its class, name and type.
    pub signature: MethodSignature,
    /// Its flags.
    pub modifiers: Modifiers,
    /// The classes of its `throws` clause.
    pub exceptions: Vec<ClassName>,
    body: OnceLock<Box<Body>>,
    source: Option<(Arc<dyn BodySource>, u32)>,
}

impl Method {
    /// A method without a body.
    pub fn new(signature: MethodSignature, modifiers: Modifiers) -> Self {
        Self { signature, modifiers, exceptions: Vec::new(), body: OnceLock::new(), source: None }
    }

    /// Whether the method has no `this`.
    #[inline]
    pub fn is_static(&self) -> bool {
        self.modifiers.contains(Modifiers::STATIC)
    }

    /// Whether it has code, built yet or not. Abstract and native methods have none.
    #[doc(alias = "isConcrete")]
    #[inline]
    pub fn has_body(&self) -> bool {
        self.source.is_some() || self.body.get().is_some()
    }

    /// The body, which is built on first use and then kept.
    #[doc(alias = "retrieveActiveBody")]
    pub fn body(&self, scene: &Scene) -> Result<&Body, BodyError> {
        Ok(match self.transient_body(scene)? {
            Cow::Borrowed(body) => body,
            Cow::Owned(body) => self.body.get_or_init(|| Box::new(body)),
        })
    }

    /// The body, without keeping it if it has to be built. This streams through a large program
    /// in little memory, and `into_owned` on the result gives a body to edit.
    pub fn transient_body(&self, scene: &Scene) -> Result<Cow<'_, Body>, BodyError> {
        match (self.body.get(), &self.source) {
            (Some(body), _) => Ok(Cow::Borrowed(body)),
            (None, Some((source, key))) => source.build_body(scene, self, *key).map(Cow::Owned),
            (None, None) => Err(BodyError::new(scene, self.signature, None, "it has no body")),
        }
    }

    /// Appends the calls, allocations, static fields and linked constants of its code, in order.
    /// Bytecode is only scanned, which is several times faster than building the body; so
    /// unreachable code counts, and code that cannot be lifted may give no error.
    pub fn list_mentions(
        &self,
        scene: &Scene,
        into: &mut Vec<(Spot, Mention)>,
    ) -> Result<(), BodyError> {
        let length = into.len();
        if !self.body_source().is_some_and(|(source, key)| source.scan_mentions(scene, key, into)) {
            into.truncate(length);
            self.transient_body(scene)?.list_mentions(into);
        }
        Ok(())
    }

    /// Gives the method this body, in place of any other.
    #[doc(alias = "setActiveBody")]
    pub fn set_body(&mut self, body: Body) {
        self.body = Box::new(body).into();
        self.source = None;
    }

    /// Has `source` build the body on demand. It gets `key` back, to find the method's code by.
    pub fn set_body_source(&mut self, source: Arc<dyn BodySource>, key: u32) {
        self.body.take();
        self.source = Some((source, key));
    }

    /// The source and key that [`set_body_source`](Self::set_body_source) was given, unless a
    /// body has been set since.
    #[inline]
    pub fn body_source(&self) -> Option<(&dyn BodySource, u32)> {
        self.source.as_ref().map(|(source, key)| (&**source, *key))
    }

    /// Frees the body if it can be built again.
    #[doc(alias = "releaseActiveBody")]
    pub fn release_body(&mut self) {
        if self.source.is_some() {
            self.body.take();
        }
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Method")
            .field("signature", &self.signature)
            .field("modifiers", &self.modifiers)
            .finish_non_exhaustive()
    }
}
