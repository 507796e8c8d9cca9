//! What flow functions and seeds are written into.

use super::{EdgeFunction, Point, Stage};

/// Takes the facts that one fact flows to. A fact that is neither kept nor pushed is killed.
#[derive(Debug)]
pub struct Facts<Fact, Function = ()> {
    pub(super) kept: Option<Function>,
    pub(super) pushed: Vec<(Fact, Function)>,
}

impl<Fact, Function: EdgeFunction> Facts<Fact, Function> {
    pub(super) fn new() -> Self {
        Self { kept: None, pushed: Vec::new() }
    }

    /// The fact that came in still holds. The zero fact always does, so for it this does nothing.
    #[inline]
    pub fn keep(&mut self) {
        self.keep_with(Function::identity());
    }

    /// This fact holds. In an IDE problem it has the value of the fact that came in.
    #[inline]
    pub fn push(&mut self, fact: Fact) {
        self.push_with(fact, Function::identity());
    }

    /// The fact that came in still holds, and the function gives its new value.
    #[inline]
    pub fn keep_with(&mut self, function: Function) {
        self.kept = Some(match self.kept.take() {
            Some(earlier) => earlier.join(&function),
            None => function,
        });
    }

    /// This fact holds, and the function gives its value from that of the fact that came in.
    #[inline]
    pub fn push_with(&mut self, fact: Fact, function: Function) {
        self.pushed.push((fact, function));
    }
}

impl<Fact, Function: EdgeFunction> Extend<Fact> for Facts<Fact, Function> {
    #[inline]
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| self.push(fact));
    }
}

/// Takes the places where a problem starts. A seed in unreachable code is ignored.
///
/// `Seeds<Fact>` is for a [`JimpleGraph`](super::JimpleGraph).
#[derive(Debug)]
pub struct Seeds<Fact, Function = (), Method = crate::MethodId, Node = flowthrough_core::ir::Unit> {
    pub(super) methods: Vec<Method>,
    pub(super) facts: Vec<(Method, Stage<Node>, Fact, Function)>,
}

impl<Fact, Function: EdgeFunction, Method, Node> Seeds<Fact, Function, Method, Node> {
    pub(super) fn new() -> Self {
        Self { methods: Vec::new(), facts: Vec::new() }
    }

    /// The zero fact holds throughout these methods and all that they call.
    pub fn methods(&mut self, methods: impl IntoIterator<Item = Method>) {
        self.methods.extend(methods);
    }

    /// A fact holds before a node.
    pub fn before(&mut self, at: Point<Method, Node>, fact: Fact) {
        self.at(at.method, Stage::Before(at.node), fact);
    }

    /// A fact holds after a node.
    pub fn after(&mut self, at: Point<Method, Node>, fact: Fact) {
        self.at(at.method, Stage::After(at.node), fact);
    }

    /// A fact holds at any stage of a method. In an IDE problem it has the zero fact's value.
    pub fn at(&mut self, method: Method, stage: Stage<Node>, fact: Fact) {
        self.at_with(method, stage, fact, Function::identity());
    }

    /// A fact holds, and the function gives its value from that of the zero fact.
    pub fn at_with(&mut self, method: Method, stage: Stage<Node>, fact: Fact, function: Function) {
        self.facts.push((method, stage, fact, function));
    }
}
