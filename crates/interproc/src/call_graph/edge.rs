//! Methods, call sites and the edges between them.

use std::fmt;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{BodyError, ClassName, Unit};

/// A reachable method of one [`CallGraph`](super::CallGraph). Ids are dense, and in the order in
/// which the methods were reached, which is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(u32);

impl MethodId {
    /// The id as a small integer, to index tables with.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl DenseId for MethodId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(u32::from_index(index))
    }

    #[inline]
    fn index(self) -> usize {
        self.index()
    }
}

/// A unit that can run other methods: a call, an allocation, an access to a static field, or the
/// load of a dynamic constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallSite {
    /// The method that it stands in.
    pub method: MethodId,
    /// The unit, in [`CallGraph::body`](super::CallGraph::body).
    pub unit: Unit,
}

/// A site may run a method.
#[doc(alias = "Edge")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallEdge {
    /// Where the call comes from.
    pub site: CallSite,
    /// What runs.
    pub callee: MethodId,
    /// Why it runs.
    pub kind: CallKind,
}

/// Why a site runs a method. Whatever the JVM does between a site and the program's own code is
/// written out as a [model](super::CallGraph::is_model), so only [two kinds](Self::passes_arguments)
/// differ from an ordinary call.
#[doc(alias = "Kind")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CallKind {
    /// A static call.
    Static,
    /// A constructor, a private method or a call through `super`.
    Special,
    /// A virtual or interface call.
    Virtual,
    /// A `dynamicinvoke`, a dynamic constant or an access through a `VarHandle`. The callee is a
    /// model with the site's own type: it makes a lambda's object, joins strings, and so on.
    Dynamic,
    /// A call of the reflection API. The callee is a model with the site's own type, which does
    /// what the call asks for. The site also has an edge to the JDK's method.
    Reflective,
    /// The site may be the first use of a class. The callee runs before it, and gets nothing.
    #[doc(alias = "CLINIT")]
    Initializer,
    /// The site allocates an object, on which the callee may run at any later time.
    #[doc(alias = "FINALIZE")]
    Finalizer,
}

impl CallKind {
    /// Whether the site's receiver and arguments become the callee's `this` and parameters, one
    /// for one, and the callee's result becomes the site's.
    #[inline]
    pub fn passes_arguments(self) -> bool {
        !matches!(self, Self::Initializer | Self::Finalizer)
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Special => "special",
            Self::Virtual => "virtual",
            Self::Dynamic => "dynamic",
            Self::Reflective => "reflective",
            Self::Initializer => "initializer",
            Self::Finalizer => "finalizer",
        }
    }
}

impl fmt::Display for CallKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A place that may run code to which the graph has no edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unresolved {
    /// The method that it is in.
    pub method: MethodId,
    /// The site, or `None` if the code of the whole method is unknown.
    pub unit: Option<Unit>,
    /// Why.
    pub reason: Reason,
}

/// Why a place is [`Unresolved`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// This class is missing or unreadable, and may have the target.
    MissingClass(ClassName),
    /// No class has a method that fits the call, so it fails on these classes.
    MissingMethod,
    /// Reflection on a class or member whose name is not a constant.
    Reflection,
    /// A call of a method handle.
    MethodHandle,
    /// A `dynamicinvoke` or dynamic constant whose bootstrap method has no model.
    Bootstrap,
    /// A native method that has no model.
    Native,
    /// The method's body cannot be built.
    BadBody(Box<BodyError>),
    /// The options leave the method's body out.
    Excluded,
    /// The receiver comes from something unresolved, or from a library's client.
    UnknownReceiver,
}

impl Reason {
    /// A short name for the kind of reason, such as `missing-class`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::MissingClass(_) => "missing-class",
            Self::MissingMethod => "missing-method",
            Self::Reflection => "reflection",
            Self::MethodHandle => "method-handle",
            Self::Bootstrap => "bootstrap",
            Self::Native => "native",
            Self::BadBody(_) => "bad-body",
            Self::Excluded => "excluded",
            Self::UnknownReceiver => "unknown-receiver",
        }
    }
}
