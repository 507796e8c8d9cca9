//! How much context the analysis keeps, and how much memory and work it may use.

use foldhash::HashMap;

const MEMORY_LIMIT: usize = 4096;
const STEPS_PER_MEBIBYTE: u64 = 1_000_000;

/// What tells the calls of a method apart. Each kind keeps the last `k` elements; with `k` = 0
/// it is insensitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Context {
    /// Nothing: a method has one set for each local.
    #[default]
    Insensitive,
    /// The sites of the last `k` calls.
    #[doc(alias = "kCFA")]
    CallSites(usize),
    /// The receiver's allocation site, that of the receiver which allocated it, and so on. A
    /// static method has its caller's context.
    Objects(usize),
    /// As `Objects`, with the class that contains each allocation site in place of the site.
    Types(usize),
}

impl Context {
    pub(super) fn depth(self) -> usize {
        match self {
            Self::Insensitive => 0,
            Self::CallSites(k) | Self::Objects(k) | Self::Types(k) => k,
        }
    }

    pub(super) fn depends_on_receiver(self) -> bool {
        matches!(self, Self::Objects(1..) | Self::Types(1..))
    }
}

/// Reads `insensitive`, `1-call-site`, `2-objects`, `2-types` and the like.
impl std::str::FromStr for Context {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (depth, kind) = text.split_once('-').unwrap_or_default();
        match (depth.parse::<u8>().map(usize::from), kind.strip_suffix('s').unwrap_or(kind)) {
            _ if text == "insensitive" => Ok(Self::Insensitive),
            (Ok(depth), "call-site") => Ok(Self::CallSites(depth)),
            (Ok(depth), "object") => Ok(Self::Objects(depth)),
            (Ok(depth), "type") => Ok(Self::Types(depth)),
            _ => Err("expected insensitive, K-call-sites, K-objects or K-types, as in 2-objects"),
        }
    }
}

/// The options of [`Program::points_to_with`](crate::Program::points_to_with).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PointsToOptions {
    pub(super) context: Context,
    heap_depth: Option<usize>,
    pub(super) memory_limit: usize,
    work_limit: Option<u64>,
    /// Whether a summarizing analysis merges the objects of a class, and the calls of a method.
    pub(super) is_coarse: bool,
}

impl PointsToOptions {
    /// No context, and limits of 4096 MiB and 4,096,000,000 steps.
    pub fn new() -> Self {
        Self {
            context: Context::Insensitive,
            heap_depth: None,
            memory_limit: MEMORY_LIMIT,
            work_limit: None,
            is_coarse: false,
        }
    }

    /// Analyses each method once for each context of this kind.
    pub fn context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    /// Tells objects apart by the last `depth` elements of the context that allocates them. The
    /// default is `k - 1`.
    pub fn heap_depth(self, depth: usize) -> Self {
        Self { heap_depth: Some(depth), ..self }
    }

    /// Ends in [`TooLarge`](crate::ProgramError::TooLarge) once the solver's tables take about
    /// this many MiB.
    pub fn memory_limit(self, mebibytes: usize) -> Self {
        Self { memory_limit: mebibytes, ..self }
    }

    /// Ends in [`TooSlow`](crate::ProgramError::TooSlow) after this many steps, which are the same
    /// on any machine. The default is a million for each MiB of the memory limit, or of 4096 MiB if
    /// that is more.
    pub fn work_limit(self, steps: u64) -> Self {
        Self { work_limit: Some(steps), ..self }
    }

    pub(super) fn allowed_steps(self) -> u64 {
        let mebibytes = self.memory_limit.max(MEMORY_LIMIT) as u64;
        self.work_limit.unwrap_or(mebibytes.saturating_mul(STEPS_PER_MEBIBYTE))
    }

    pub(super) fn coarse(mut self) -> Self {
        self.is_coarse = true;
        self
    }

    pub(super) fn heap_context_depth(self) -> usize {
        self.heap_depth.unwrap_or(self.context.depth().saturating_sub(1))
    }
}

impl Default for PointsToOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Context> for PointsToOptions {
    fn from(context: Context) -> Self {
        Self::new().context(context)
    }
}

/// An interned list of call sites, allocation sites or classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ContextId(u32);

/// The lists, the latest element last. The default id is the empty one.
pub(super) struct Contexts {
    lists: Vec<Box<[u32]>>,
    ids: HashMap<Box<[u32]>, ContextId>,
    scratch: Vec<u32>,
    /// The bytes that they take.
    pub(super) size: usize,
}

impl Contexts {
    pub(super) fn new() -> Self {
        Self { lists: vec![Box::default()], ids: HashMap::default(), scratch: Vec::new(), size: 0 }
    }

    /// The last `depth` elements of `context` followed by `element`.
    #[inline]
    pub(super) fn extend(
        &mut self,
        context: ContextId,
        element: Option<u32>,
        depth: usize,
    ) -> ContextId {
        if depth == 0 {
            return ContextId::default();
        }
        self.scratch.clear();
        self.scratch.extend(self.lists[context.0 as usize].iter().copied().chain(element));
        let list = &self.scratch[self.scratch.len().saturating_sub(depth)..];
        if list.is_empty() {
            return ContextId::default();
        }
        self.ids.get(list).copied().unwrap_or_else(|| {
            self.size += 64 + 8 * list.len();
            self.lists.push(list.into());
            *self.ids.entry(list.into()).or_insert(ContextId(self.lists.len() as u32 - 1))
        })
    }
}
