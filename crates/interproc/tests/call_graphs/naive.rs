//! Points-to analysis by its definition: apply every rule to everything until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use flowthrough_interproc::Context;

use crate::random::{CONSTRUCTOR, FIRST_STATIC, Field, Sample, Statement};

/// A class and the number of a name.
pub type Name = (usize, usize);
/// A method and the position of a statement.
pub type Site = (Name, usize);
type Frame = (Name, Vec<Site>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    pub site: Site,
    context: Vec<Site>,
    class: usize,
    is_array: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointer {
    Local(Frame, usize),
    Result(Frame),
    Thrown(Frame),
    Field(Option<Object>, Field),
}

pub struct Naive<'a> {
    sample: &'a Sample,
    context: Context,
    heap_depth: usize,
    frames: BTreeSet<Frame>,
    has_changed: bool,
    pub sets: BTreeMap<Pointer, BTreeSet<Object>>,
    pub edges: BTreeSet<(Name, Name)>,
}

fn last(list: &[Site], count: usize) -> Vec<Site> {
    list[list.len().saturating_sub(count)..].to_vec()
}

impl<'a> Naive<'a> {
    pub fn solve(sample: &'a Sample, entry: Name, context: Context, heap_depth: usize) -> Self {
        // The entry is called from a site of its own.
        let start = if matches!(context, Context::CallSites(_)) {
            vec![(entry, usize::MAX)]
        } else {
            vec![]
        };
        let (frames, sets, edges) =
            (BTreeSet::from([(entry, start)]), BTreeMap::new(), BTreeSet::new());
        let mut naive =
            Self { sample, context, heap_depth, frames, has_changed: true, sets, edges };
        while std::mem::take(&mut naive.has_changed) {
            for frame in naive.frames.clone() {
                let method = sample.methods[frame.0.0][frame.0.1].as_ref().unwrap();
                for (index, &statement) in method.statements.iter().enumerate() {
                    naive.apply(&frame, index, statement);
                }
            }
        }
        naive
    }

    fn get(&self, pointer: &Pointer) -> Vec<Object> {
        self.sets.get(pointer).into_iter().flatten().cloned().collect()
    }

    fn add(&mut self, pointer: Pointer, objects: impl IntoIterator<Item = Object>) {
        let set = self.sets.entry(pointer).or_default();
        objects.into_iter().for_each(|object| self.has_changed |= set.insert(object));
    }

    fn instances(&self, mut objects: Vec<Object>, class: usize) -> Vec<Object> {
        objects.retain(|it| !it.is_array && self.sample.lineage(it.class).any(|it| it == class));
        objects
    }

    fn holders(&self, base: &Pointer, field: Field) -> Vec<Option<Object>> {
        let objects = self.get(base).into_iter();
        match field {
            Field::Static(_) => vec![None],
            _ => objects.filter(|it| it.is_array == (field == Field::Element)).map(Some).collect(),
        }
    }

    fn apply(&mut self, frame: &Frame, index: usize, statement: Statement) {
        let local = |local| Pointer::Local(frame.clone(), local);
        match statement {
            Statement::New { to, class } | Statement::NewArray { to, class } => {
                let is_array = matches!(statement, Statement::NewArray { .. });
                let context = last(&frame.1, self.heap_depth);
                self.add(local(to), [Object { site: (frame.0, index), context, class, is_array }]);
            }
            Statement::Copy { to, from } => self.add(local(to), self.get(&local(from))),
            Statement::Cast { to, from, class } => {
                self.add(local(to), self.instances(self.get(&local(from)), class));
            }
            Statement::Load { to, base, field } => {
                for holder in self.holders(&local(base), field) {
                    self.add(local(to), self.get(&Pointer::Field(holder, field)));
                }
            }
            Statement::Store { base, field, from } => {
                for holder in self.holders(&local(base), field) {
                    let values = match &holder {
                        Some(array) if array.is_array => {
                            self.instances(self.get(&local(from)), array.class)
                        }
                        _ => self.get(&local(from)),
                    };
                    self.add(Pointer::Field(holder, field), values);
                }
            }
            Statement::Call { to, receiver, class, name, argument } => {
                let receivers = self.instances(self.get(&local(receiver)), class);
                for (callee, this) in self.callees(frame, index, (class, name), receivers) {
                    self.has_changed |= self.frames.insert(callee.clone());
                    self.edges.insert((frame.0, callee.0));
                    self.add(Pointer::Local(callee.clone(), 1), this);
                    self.add(Pointer::Local(callee.clone(), 0), self.get(&local(argument)));
                    if name != CONSTRUCTOR {
                        self.add(local(to), self.get(&Pointer::Result(callee.clone())));
                    }
                    self.throw(frame, index, self.get(&Pointer::Thrown(callee)));
                }
            }
            Statement::Return(from) => {
                self.add(Pointer::Result(frame.clone()), self.get(&local(from)))
            }
            Statement::Throw(from) => {
                self.throw(frame, index, self.instances(self.get(&local(from)), 0))
            }
        }
    }

    /// The frames that a call enters, each with its objects for `this`.
    fn callees(
        &self,
        frame: &Frame,
        index: usize,
        (class, name): Name,
        receivers: Vec<Object>,
    ) -> Vec<(Frame, Vec<Object>)> {
        let declares = |class: &usize| self.sample.methods[*class][name].is_some();
        let find = |class| (self.sample.lineage(class).find(declares).unwrap(), name);
        let push = |list: &[Site], site, k| last(&[list, &[site]].concat(), k);
        let context = |object: Option<&Object>| match (self.context, object) {
            (Context::CallSites(k), _) => push(&frame.1, (frame.0, index), k),
            (Context::Objects(k), Some(it)) => push(&it.context, it.site, k),
            (Context::Types(k), Some(it)) => push(&it.context, ((it.site.0.0, 0), 0), k),
            _ => frame.1.clone(),
        };
        let by_receiver = matches!(self.context, Context::Objects(_) | Context::Types(_));
        match name {
            FIRST_STATIC.. => vec![((find(class), context(None)), vec![])],
            CONSTRUCTOR if !by_receiver => vec![((find(class), context(None)), receivers)],
            _ => {
                let method = |it: &Object| find(if name == CONSTRUCTOR { class } else { it.class });
                receivers
                    .into_iter()
                    .map(|it| ((method(&it), context(Some(&it))), vec![it]))
                    .collect()
            }
        }
    }

    fn throw(&mut self, frame: &Frame, index: usize, exceptions: Vec<Object>) {
        let traps = &self.sample.methods[frame.0.0][frame.0.1].as_ref().unwrap().traps;
        for exception in exceptions {
            let is = |class| self.sample.lineage(exception.class).any(|it| it == class);
            let target = match traps.iter().find(|&&(begin, class, _)| begin <= index && is(class))
            {
                Some(&(_, _, local)) => Pointer::Local(frame.clone(), local),
                None => Pointer::Thrown(frame.clone()),
            };
            self.add(target, [exception]);
        }
    }
}
