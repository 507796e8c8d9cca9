//! Lowering statements, in the order of the text, into the body of one function.

mod expression;
mod inputs;
mod labels;
mod phis;

use flowthrough_core::ir::{
    Binding, Body, BodyBuilder, Dialect, Immediate, Label, Local, MethodSignature, Position, Scene,
    Stmt, Type, Unit,
};
use foldhash::HashMap;

use self::labels::SourceLabels;
use self::phis::PendingPhi;
use crate::syntax::{Checked, Expression, fault};

/// Where `continue` and `break` lead.
#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub(crate) test: Label,
    pub(crate) exit: Label,
}

/// A function under construction.
pub(crate) struct Function<'a> {
    scene: &'a Scene,
    class: &'a str,
    builder: BodyBuilder,
    variables: HashMap<&'a str, Local>,
    /// They get their names last, when all the names to avoid are known.
    temporaries: Vec<Local>,
    labels: SourceLabels<'a>,
    phis: Vec<PendingPhi>,
    /// The loops around the next statement, from the outermost.
    pub(crate) loops: Vec<Loop>,
    /// By label, whether anything jumps to it.
    is_target: Vec<bool>,
    /// The labels that have been bound since the last unit.
    waiting: Vec<Label>,
    /// Whether control can get to the next statement, as far as the last one tells.
    is_open: bool,
}

impl<'a> Function<'a> {
    pub(crate) fn new(scene: &'a Scene, class: &'a str, name: &str, arity: usize) -> Self {
        Self {
            scene,
            class,
            builder: BodyBuilder::new(signature(scene, class, name, arity), Dialect::Textbook),
            variables: HashMap::default(),
            temporaries: Vec::new(),
            labels: SourceLabels::default(),
            phis: Vec::new(),
            loops: Vec::new(),
            is_target: Vec::new(),
            waiting: Vec::new(),
            is_open: true,
        }
    }

    pub(crate) fn set_line(&mut self, line: u32) {
        self.builder.set_position(Position { line: Some(line), offset: None });
    }

    pub(crate) fn parameter(&mut self, position: u32, name: &'a str, offset: usize) -> Checked {
        if self.variables.contains_key(name) {
            return fault(offset, format!("there are two parameters named `{name}`"));
        }
        let local = self.variable(name);
        self.push(Stmt::Identity(local, Binding::Parameter(position, Type::WORD)));
        Ok(())
    }

    fn variable(&mut self, name: &'a str) -> Local {
        *self
            .variables
            .entry(name)
            .or_insert_with(|| self.builder.source_local(name, name, Type::WORD))
    }

    fn temporary(&mut self) -> Local {
        let local = self.builder.local("", Type::WORD);
        self.temporaries.push(local);
        local
    }

    fn push(&mut self, stmt: Stmt<'_, Label>) -> Unit {
        if let Stmt::If(_, target) | Stmt::Goto(target) = stmt {
            self.is_target[target.index()] = true;
        }
        self.is_open = !matches!(stmt, Stmt::Goto(_) | Stmt::Return(_) | Stmt::ReturnVoid);
        self.waiting.clear();
        let unit = self.builder.push(stmt);
        self.labels.attach(unit);
        unit
    }

    pub(crate) fn label(&mut self) -> Label {
        self.is_target.push(false);
        self.builder.label()
    }

    /// Puts a label on the next unit.
    pub(crate) fn bind(&mut self, label: Label) {
        self.builder.bind(label);
        self.waiting.push(label);
        self.is_open |= self.is_target[label.index()];
    }

    pub(crate) fn jump(&mut self, target: Label) {
        self.push(Stmt::Goto(target));
    }

    /// Ends a branch or a loop's body with a jump, unless it has just left by itself.
    pub(crate) fn leave_for(&mut self, target: Label) {
        if self.is_open || self.labels.is_waiting() {
            self.jump(target);
        }
    }

    pub(crate) fn return_with(&mut self, value: Option<&Expression<'a>>) {
        let operand: Option<Immediate> = value.map(|value| self.operand(value));
        self.push(operand.map_or(Stmt::ReturnVoid, Stmt::Return));
    }

    pub(crate) fn nop(&mut self) {
        self.push(Stmt::Nop);
    }

    pub(crate) fn finish(mut self) -> Checked<Body> {
        self.bind_labels_of_the_end()?;
        // A jump needs a unit to lead to, so the end gets one if, and only if, something jumps there.
        if self.waiting.iter().any(|label| self.is_target[label.index()]) {
            self.push(Stmt::ReturnVoid);
        }
        let mut body = self.builder.finish().expect("every label that is used has a unit");
        let names = (1u64..).map(|number| format!("t{number}"));
        let free_names = names.filter(|name| !self.variables.contains_key(name.as_str()));
        for (&temporary, name) in self.temporaries.iter().zip(free_names) {
            body.rename_local(temporary, &name, None);
        }
        self.labels.name_units(&mut body, &self.is_target);
        phis::complete(&mut body, &self.phis)?;
        inputs::mark(&mut body);
        Ok(body)
    }
}

fn signature(scene: &Scene, class: &str, name: &str, arity: usize) -> MethodSignature {
    scene.method_signature(class, name, &vec![Type::WORD; arity], Type::WORD)
}
