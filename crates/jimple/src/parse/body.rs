//! A method's body: its locals, its labels, and the order in which statements reach the builder.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::{Deref, DerefMut};

use flowthrough_core::ir::{
    Binding, Body, BodyBuilder, Dialect, Immediate, Label, Local, MethodSignature, Position, Stmt,
    Type, UnboundLabel,
};
use foldhash::HashMap;

use super::names::Name;
use super::{Parsed, Parser};
use crate::ParseError;
use crate::spelling::NameKind;

/// A parameter that the method's header names, as in Java.
pub(super) struct NamedParameter<'a> {
    pub(super) name: Name<'a>,
    pub(super) index: u32,
    pub(super) ty: Type,
    pub(super) line: u32,
}

/// The tables of one body, kept from body to body for their memory.
#[derive(Default)]
pub(super) struct Tables<'a> {
    locals: HashMap<Cow<'a, str>, Local>,
    labels: HashMap<LabelName<'a>, LabelState>,
    /// The locals that were met before any declaration.
    undeclared: HashMap<Local, Undeclared>,
    pub(super) operands: Vec<Immediate>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum LabelName<'a> {
    /// `name:`, which jumps and traps use.
    Label(Cow<'a, str>),
    /// `(number)`, which phis use.
    Predecessor(i32),
}

struct LabelState {
    label: Label,
    first_mention: usize,
    is_bound: bool,
}

struct Undeclared {
    first_mention: usize,
    ty: Option<Type>,
}

/// Clears a table in time that does not depend on how large an earlier body was.
fn reset<K: Eq + std::hash::Hash, V>(table: &mut HashMap<K, V>) {
    table.clear();
    table.shrink_to(256);
}

/// Where a statement stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) line: u32,
    /// The label by which phis name it.
    pub(super) mark: Option<Label>,
}

pub(super) struct BodyParser<'p, 'a> {
    parser: &'p mut Parser<'a>,
    pub(super) tables: &'p mut Tables<'a>,
    pub(super) builder: BodyBuilder,
    pub(super) signature: MethodSignature,
    pub(super) site: Site,
    /// Statements that bind named parameters. They follow the bindings that are written out.
    implied: Vec<(Local, Binding, u32)>,
    /// A `@caughtexception` that waits for the phis which Soot writes after it.
    caught: Option<(Local, Site)>,
}

impl<'a> Deref for BodyParser<'_, 'a> {
    type Target = Parser<'a>;

    #[inline]
    fn deref(&self) -> &Parser<'a> {
        self.parser
    }
}

impl<'a> DerefMut for BodyParser<'_, 'a> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Parser<'a> {
        self.parser
    }
}

impl<'p, 'a> BodyParser<'p, 'a> {
    pub(super) fn new(
        parser: &'p mut Parser<'a>,
        tables: &'p mut Tables<'a>,
        signature: MethodSignature,
    ) -> Self {
        reset(&mut tables.locals);
        reset(&mut tables.labels);
        reset(&mut tables.undeclared);
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        builder.reserve(8, 8);
        let site = Site { line: 0, mark: None };
        Self { parser, tables, builder, signature, site, implied: Vec::new(), caught: None }
    }

    /// Reads up to and including the closing brace.
    pub(super) fn body(mut self, parameters: Vec<NamedParameter<'a>>) -> Parsed<Body> {
        for NamedParameter { name, index, ty, line } in parameters {
            if self.tables.locals.contains_key(&name.text) {
                return Err(self.declared_twice(&name));
            }
            let local = self.local(name);
            self.suggest_type(local, ty);
            self.implied.push((local, Binding::Parameter(index, ty), line));
        }
        while !self.cursor.eat("}") {
            self.item()?;
        }
        self.flush();
        let Self { builder, parser, tables, .. } = self;
        let mut body = builder.finish().map_err(|it| unbound_label(parser, tables, it))?;
        if !tables.undeclared.is_empty() {
            settle_undeclared(parser, tables, &mut body)?;
        }
        Ok(body)
    }

    /// Declares a local, which may have been mentioned already.
    #[inline]
    pub(super) fn declare(&mut self, name: Name<'a>, ty: Type) -> Parsed<Local> {
        let local = match self.tables.locals.entry(name.text.clone()) {
            Entry::Vacant(entry) => return Ok(*entry.insert(self.builder.local(&name.text, ty))),
            Entry::Occupied(entry) => *entry.get(),
        };
        match self.tables.undeclared.get_mut(&local) {
            Some(state) if state.first_mention != DECLARED => {
                *state = Undeclared { first_mention: DECLARED, ty: Some(ty) };
                Ok(local)
            }
            _ => Err(self.declared_twice(&name)),
        }
    }

    fn declared_twice(&self, name: &Name<'_>) -> ParseError {
        self.cursor.error_at(name.offset, format_args!("local `{}` is declared twice", name.text))
    }

    /// The local of this name. One that has not been declared is added.
    #[inline]
    pub(super) fn local(&mut self, name: Name<'a>) -> Local {
        match self.tables.locals.get(&*name.text) {
            Some(&local) => local,
            None => self.add_undeclared(name),
        }
    }

    #[cold]
    fn add_undeclared(&mut self, name: Name<'a>) -> Local {
        let local = self.builder.local(&name.text, Type::UNKNOWN);
        self.tables.locals.insert(name.text, local);
        self.tables.undeclared.insert(local, Undeclared { first_mention: name.offset, ty: None });
        local
    }

    /// Gives a local this type unless it is declared.
    fn suggest_type(&mut self, local: Local, ty: Type) {
        if let Some(state) = self.tables.undeclared.get_mut(&local) {
            state.ty.get_or_insert(ty);
        }
    }

    /// Reads the name of a label.
    pub(super) fn target(&mut self) -> Parsed<Label> {
        let name = self.cursor.name(NameKind::Local, "a label")?;
        Ok(self.label(LabelName::Label(name.text), name.offset))
    }

    pub(super) fn label(&mut self, name: LabelName<'a>, offset: usize) -> Label {
        self.label_state(name, offset).label
    }

    fn label_state(&mut self, name: LabelName<'a>, first_mention: usize) -> &mut LabelState {
        let new = || LabelState { label: self.builder.label(), first_mention, is_bound: false };
        self.tables.labels.entry(name).or_insert_with(new)
    }

    /// The label of this name, at its one definition.
    pub(super) fn define_label(&mut self, name: LabelName<'a>, offset: usize) -> Parsed<Label> {
        let state = self.label_state(name, offset);
        if std::mem::replace(&mut state.is_bound, true) {
            return Err(self.cursor.error_at(offset, "this label is defined twice"));
        }
        Ok(state.label)
    }

    /// Adds the statement that has just been read.
    #[inline(always)]
    pub(super) fn push(&mut self, stmt: Stmt<'_, Label>) {
        self.flush();
        self.push_at(self.site, stmt);
    }

    pub(super) fn push_identity(&mut self, local: Local, binding: Binding) {
        let (Binding::This(ty) | Binding::Parameter(_, ty)) = binding else {
            self.flush();
            self.caught = Some((local, self.site));
            return;
        };
        self.suggest_type(local, ty);
        self.implied.retain(|&(named, implied, _)| (named, implied) != (local, binding));
        self.flush_caught();
        self.push_at(self.site, Stmt::Identity(local, binding));
    }

    pub(super) fn push_phi(&mut self, phi: Stmt<'_, Label>) {
        self.flush_implied();
        self.push_at(self.site, phi);
    }

    #[inline(always)]
    fn push_at(&mut self, site: Site, stmt: Stmt<'_, Label>) {
        if let Some(mark) = site.mark {
            self.builder.bind(mark);
        }
        self.builder.set_position(Position { line: Some(site.line), offset: None });
        self.builder.push(stmt);
    }

    /// Adds the statements that wait.
    #[inline]
    pub(super) fn flush(&mut self) {
        if !self.implied.is_empty() || self.caught.is_some() {
            self.flush_implied();
            self.flush_caught();
        }
    }

    #[cold]
    fn flush_implied(&mut self) {
        for (local, binding, line) in std::mem::take(&mut self.implied) {
            self.push_at(Site { line, mark: None }, Stmt::Identity(local, binding));
        }
    }

    fn flush_caught(&mut self) {
        if let Some((local, site)) = self.caught.take() {
            self.push_at(site, Stmt::Identity(local, Binding::CaughtException));
        }
    }
}

/// In place of the first mention of a local whose declaration came later.
const DECLARED: usize = usize::MAX;

fn unbound_label(parser: &Parser<'_>, tables: &Tables<'_>, error: UnboundLabel) -> ParseError {
    let found = tables.labels.iter().find(|(_, state)| state.label == error.0);
    let (name, state) = found.expect("every label has a name");
    let cause = match name {
        LabelName::Label(name) if state.is_bound => format!("no statement follows label `{name}`"),
        LabelName::Label(name) => format!("label `{name}` is not defined"),
        LabelName::Predecessor(number) => format!("no statement is marked `({number})`"),
    };
    parser.cursor.error_at(state.first_mention, cause)
}

/// Types the locals that were not declared at first. One that is never assigned is a misspelling.
fn settle_undeclared(parser: &Parser<'_>, tables: &Tables<'_>, body: &mut Body) -> Parsed<()> {
    let mut is_assigned = vec![false; body.local_count()];
    for local in body.units().filter_map(|unit| body.defined_local(unit)) {
        is_assigned[local.index()] = true;
    }
    for local in body.locals() {
        match tables.undeclared.get(&local) {
            Some(&Undeclared { ty: Some(ty), .. }) => body.set_local_type(local, ty),
            Some(state) if !is_assigned[local.index()] => {
                let cause =
                    format!("`{}` is neither declared nor assigned", body.local_name(local));
                return Err(parser.cursor.error_at(state.first_mention, cause));
            }
            _ => {}
        }
    }
    Ok(())
}
