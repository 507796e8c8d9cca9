//! From a body to its [`Template`].
//!
//! A local whose one assignment is a copy, or a load that another has made, shares that variable.

mod exceptions;

use flowthrough_core::ir::{
    Binding, Body, ClassKind, ClassName, Constant, Immediate, Local, Mention, Operation, Place,
    Spot, Stmt, Type, Unit, Value,
};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::filters::Filter;
use super::heap::{ELEMENT, Origin};
use super::template::{Constraint, Invocation, Template, Variable};
use super::world::World;
use crate::call_graph::{CallKind, CallSite};
use crate::model::summaries::{Part, is_summary, is_value};
use crate::model::{Global, Host, Link, Target};

pub(super) fn translate(world: &mut World, host: Host, body: &Body) -> Template {
    let method = if let Host::Method(it) = host {
        Some(world.linker.graph.partial().method(it))
    } else {
        None
    };
    let class = world.scene.class(body.signature().class);
    let mut definitions = vec![0_u8; body.local_count()];
    for local in body.units().filter_map(|unit| body.defined_local(unit)) {
        definitions[local.index()] = definitions[local.index()].saturating_add(1);
    }
    let is_static = method.is_none_or(|it| it.is_static());
    let input_count = usize::from(!is_static) + world.scene[body.signature().ty].parameters.len();
    let mut translator = Translator {
        host,
        body,
        is_static,
        is_library: class.kind != ClassKind::Application,
        has_offsets: method.is_some_and(|it| it.body_source().is_some()),
        template: Template { inputs: smallvec![Variable::NONE; input_count], ..Template::empty() },
        constraints: Vec::new(),
        locals: vec![None; body.local_count()],
        definitions,
        results: SmallVec::new(),
        loads: HashMap::default(),
        covers: HashMap::default(),
        cover: None,
        world,
    };
    translator.template.is_summary = is_summary(translator.world.scene, class.name);
    if method.is_none() {
        translator.template.thrown = translator.global(Global::Uncaught);
    }
    translator.run()
}

struct Translator<'a, 'p, 's> {
    world: &'a mut World<'p, 's>,
    host: Host,
    body: &'a Body,
    is_static: bool,
    is_library: bool,
    /// Whether sites go by their offsets, as those of a scan of the bytecode do.
    has_offsets: bool,
    template: Template,
    constraints: Vec<Constraint>,
    /// By local, once it has been met.
    locals: Vec<Option<Variable>>,
    /// By local, how many units assign it.
    definitions: Vec<u8>,
    results: SmallVec<[Variable; 2]>,
    loads: HashMap<(Variable, u32, Filter), Variable>,
    /// The variable for what is thrown under each list of traps.
    covers: HashMap<SmallVec<[u32; 4]>, Variable>,
    /// The last such variable, and the index of the first unit that it may not hold for.
    cover: Option<(Variable, usize)>,
}

/// Variables.
impl Translator<'_, '_, '_> {
    fn fresh(&mut self) -> Variable {
        self.template.size += 1;
        Variable::own(self.template.size - 1)
    }

    fn global(&mut self, global: Global) -> Variable {
        Variable::shared(self.world.global(global))
    }

    fn holds_references(&self, local: Local) -> bool {
        let ty = self.body.local_type(local);
        ty.is_reference() || ty == Type::UNKNOWN
    }

    fn local(&mut self, local: Local) -> Variable {
        self.locals[local.index()].unwrap_or_else(|| {
            let variable = if self.holds_references(local) { self.fresh() } else { Variable::NONE };
            *self.locals[local.index()].insert(variable)
        })
    }

    fn operand(&mut self, operand: Immediate) -> Variable {
        match operand {
            Immediate::Local(local) => self.local(local),
            Immediate::Constant(constant) => match constant.ty(self.world.scene) {
                ty if ty.is_reference() && ty != Type::NULL => {
                    Variable::shared(self.world.constant(ty))
                }
                _ => Variable::NONE,
            },
        }
    }

    /// Whether this assignment of the local is its only one, and no use has been met.
    fn is_free(&self, local: Local) -> bool {
        self.definitions[local.index()] == 1 && self.locals[local.index()].is_none()
    }

    fn assign(&mut self, local: Local, from: Variable) {
        if self.is_free(local) {
            self.locals[local.index()] = Some(from);
        } else {
            let to = self.local(local);
            self.copy(from, to, Filter::NONE);
        }
    }

    fn copy(&mut self, from: Variable, to: Variable, filter: Filter) {
        if from != Variable::NONE && to != Variable::NONE && from != to {
            self.constraints.push(Constraint::Copy { from, to, filter });
        }
    }
}

/// Statements.
impl Translator<'_, '_, '_> {
    fn run(mut self) -> Template {
        let body = self.body;
        for unit in body.units() {
            let mut link = Link::default();
            for mention in body.mentions(unit) {
                let found = self.world.linker.link(self.host, self.spot(unit), mention);
                if !matches!(mention, Mention::Constant(it) if !matches!(it, Constant::Dynamic(_)))
                {
                    link = found;
                }
            }
            use Operation::{Binary, Goto, If, InstanceOf, Monitor, Nothing, Switch, Unary};
            if !matches!(
                body.operation(unit),
                Binary | Unary | InstanceOf | Monitor | Nothing | If | Goto | Switch
            ) {
                self.unit(unit, link);
            }
        }
        for trap in body.traps() {
            let filter = self.world.flow.filters.instance_of(trap.exception.into());
            let (from, to) = (self.global(Global::Thrown), self.caught(trap.handler));
            self.copy(from, to, filter);
        }
        self.template.result = match self.results[..] {
            [] => Variable::NONE,
            [only] => only,
            _ => self.fresh(),
        };
        for result in std::mem::take(&mut self.results) {
            self.copy(result, self.template.result, Filter::NONE);
        }
        if self.world.linker.program.summarizes && self.host.at(Spot::Offset(0)).is_some() {
            self.list_dereferenced();
        }
        let locals = self.locals.iter().map(|it| it.unwrap_or(Variable::NONE)).collect();
        Template { locals, constraints: self.constraints.into(), ..self.template }
    }

    fn list_dereferenced(&mut self) {
        let (body, is_summary) = (self.body, self.template.is_summary);
        for stmt in body.units().filter(|_| !is_summary).map(|unit| body.stmt(unit)) {
            let local = match stmt.place() {
                Some(Place::InstanceField(base, _) | Place::ArrayElement(base, _)) => Some(base),
                _ => stmt.invoke().and_then(|it| it.receiver),
            };
            if let Some(local) = local.filter(|&it| body.local_type(it).base() != Type::NULL) {
                let named = stmt.invoke().map(|it| Type::from(it.method.class));
                let ty = match body.local_type(local) {
                    Type::OBJECT | Type::UNKNOWN => named.unwrap_or(Type::OBJECT),
                    ty => ty,
                };
                let variable = self.local(local);
                self.template.dereferenced.push((variable, ty));
            }
        }
    }

    /// Whether the place is one in which a summary has only data.
    fn has_no_references(&self, place: Place) -> bool {
        self.template.is_summary
            && matches!(place, Place::InstanceField(_, field)
                if Part::of(self.world.scene, field).is_some_and(|it| !it.is_stored()))
    }

    /// Whether the objects of a type that this method allocates are one with all others.
    fn merges(&self, ty: Type) -> bool {
        match self.template.is_summary {
            true => is_value(self.world.scene, ty),
            false => self.is_library && self.world.is_merged(ty),
        }
    }

    fn spot(&self, unit: Unit) -> Spot {
        let offset = self.body.position(unit).offset.filter(|_| self.has_offsets);
        offset.map_or(Spot::Unit(unit), Spot::Offset)
    }

    fn site(&self, unit: Unit) -> Option<CallSite> {
        self.host.at(Spot::Unit(unit)).map(|(method, _)| CallSite { method, unit })
    }

    fn store(&mut self, place: Place, from: Variable) {
        let (base, field) = match place {
            _ if from == Variable::NONE || self.has_no_references(place) => return,
            Place::StaticField(field) => {
                let node = self.world.heap.static_node(&mut self.world.flow, field);
                return self.copy(from, Variable::shared(node), Filter::NONE);
            }
            Place::InstanceField(base, field) => (base, self.world.heap.field(field)),
            Place::ArrayElement(base, _) => (base, ELEMENT),
        };
        let base = self.local(base);
        self.constraints.push(Constraint::Store { base, field, from });
    }

    fn load(&mut self, local: Local, place: Place) {
        let (base, field, filter) = match place {
            _ if self.has_no_references(place) => return self.assign(local, Variable::NONE),
            Place::StaticField(field) => {
                let node = self.world.heap.static_node(&mut self.world.flow, field);
                return self.assign(local, Variable::shared(node));
            }
            Place::InstanceField(base, field) => (base, self.world.heap.field(field), Filter::NONE),
            Place::ArrayElement(base, _) => {
                let element = self.body.local_type(base).element().unwrap_or(Type::OBJECT);
                (base, ELEMENT, self.world.flow.filters.instance_of(element))
            }
        };
        let (base, is_free) = (self.local(base), self.is_free(local));
        if let Some(&earlier) = self.loads.get(&(base, field, filter)) {
            return self.assign(local, earlier);
        }
        let to = self.local(local);
        self.constraints.push(Constraint::Load { base, field, to, filter });
        self.loads.extend(is_free.then_some(((base, field, filter), to)));
    }

    /// Allocates an object, and the arrays inside it down to so many dimensions.
    fn allocate(&mut self, unit: Unit, ty: Type, dimensions: usize) -> Variable {
        let (mut first, mut outer) = (Variable::NONE, None);
        for ty in std::iter::successors(Some(ty), |ty| ty.element()).take(dimensions) {
            let origin = match self.site(unit) {
                None => Origin::Jvm,
                Some(_) if self.merges(ty) => Origin::Library,
                Some(site) => Origin::Site(site),
            };
            let (to, allocation) = (self.fresh(), self.world.heap.allocation(ty, origin));
            self.constraints.push(Constraint::Allocate { to, allocation });
            match outer.replace(to) {
                Some(base) => {
                    self.constraints.push(Constraint::Store { base, field: ELEMENT, from: to })
                }
                None => first = to,
            }
        }
        first
    }

    fn bind(&mut self, local: Local, input: usize) {
        if input < self.template.inputs.len() && self.holds_references(local) {
            if self.template.inputs[input] == Variable::NONE {
                self.template.inputs[input] = self.fresh();
            }
            self.assign(local, self.template.inputs[input]);
        }
    }
}

/// Statements that may be sites.
impl<'s> Translator<'_, '_, 's> {
    fn unit(&mut self, unit: Unit, link: Link<'s>) {
        match self.body.stmt(unit) {
            Stmt::Invoke(_)
            | Stmt::Assign(_, Value::Invoke(_) | Value::Constant(Constant::Dynamic(_))) => {
                self.invoke(unit, link);
            }
            Stmt::Assign(local, value) if self.holds_references(local) => {
                self.value(unit, local, value, link)
            }
            Stmt::Store(place, value) => {
                let from = self.operand(value);
                self.store(place, from);
            }
            Stmt::Identity(local, Binding::This(_)) => self.bind(local, 0),
            Stmt::Identity(local, Binding::Parameter(index, _)) => {
                self.bind(local, index as usize + usize::from(!self.is_static));
            }
            Stmt::Return(value) => {
                let result = self.operand(value);
                if result != Variable::NONE && self.results.last() != Some(&result) {
                    self.results.push(result);
                }
            }
            Stmt::Throw(value) => {
                let (from, to) = (self.operand(value), self.thrown(unit));
                self.copy(from, to, Filter::NONE);
            }
            Stmt::Phi { local, values, .. } => {
                for &value in values {
                    let (from, to) = (self.operand(value), self.local(local));
                    self.copy(from, to, Filter::NONE);
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, unit: Unit, local: Local, value: Value, link: Link<'s>) {
        let from = match value {
            Value::Local(other) => self.local(other),
            Value::Constant(constant) => self.operand(constant.into()),
            Value::Cast(ty, operand) if ty.is_reference() => {
                let (from, to) = (self.operand(operand), self.local(local));
                let filter = self.world.flow.filters.instance_of(ty);
                return self.copy(from, to, filter);
            }
            Value::New(class) => self.new_object(unit, class, link),
            Value::NewArray(element, _) => {
                // An array of `null`'s type passes every cast to an array of references.
                let is_any = element == Type::OBJECT
                    && self.world.scene[self.body.signature().class] == *"java.lang.reflect.Array";
                let element = if is_any { Type::NULL } else { element };
                element.array().map_or(Variable::NONE, |ty| self.allocate(unit, ty, 1))
            }
            Value::NewMultiArray(ty, lengths) => self.allocate(unit, ty, lengths.len()),
            Value::Load(place) => {
                if let Place::StaticField(field) = place
                    && link.is_unresolved
                    && field.ty.is_reference()
                {
                    let allocation = self.world.heap.allocation(field.ty, Origin::Unknown(None));
                    let to =
                        Variable::shared(self.world.heap.static_node(&mut self.world.flow, field));
                    self.constraints.push(Constraint::Allocate { to, allocation });
                }
                return self.load(local, place);
            }
            _ => return,
        };
        self.assign(local, from);
    }

    fn new_object(&mut self, unit: Unit, class: ClassName, link: Link<'s>) -> Variable {
        let object = self.allocate(unit, class.into(), 1);
        let has_finalizer = matches!(link.target, Target::Method(CallKind::Finalizer, _));
        let lists =
            [(has_finalizer, Global::Finalizable), (self.world.is_reference(class), Global::Kept)];
        for (_, global) in lists.into_iter().filter(|it| it.0) {
            let to = self.global(global);
            self.copy(object, to, Filter::NONE);
        }
        if has_finalizer {
            self.add_invocation(Invocation {
                operands: smallvec![object],
                has_receiver: true,
                ..self.invocation(unit, link)
            });
        }
        object
    }

    fn invoke(&mut self, unit: Unit, link: Link<'s>) {
        let (call, mut invocation) = (self.body.stmt(unit).invoke(), self.invocation(unit, link));
        if let Some(call) = call {
            let operands = call
                .receiver
                .map(Immediate::from)
                .into_iter()
                .chain(call.arguments.iter().copied());
            invocation.operands.extend(operands.map(|it| self.operand(it)));
            invocation.has_receiver = call.receiver.is_some();
            let may_be_summarized =
                self.site(unit).is_some() && !matches!(link.target, Target::StandIn(_));
            invocation.named = may_be_summarized.then_some(call.method);
            // An unknown object of a library would spread through its collections to most calls.
            let ty = self.world.scene[call.method.ty].result;
            let is_wanted = !self.is_library || self.site(unit).is_none();
            invocation.result_type = ty;
            invocation.unknown =
                (ty.is_reference() && is_wanted).then(|| Origin::Unknown(self.site(unit)));
        }
        if let Some(local) = self.body.defined_local(unit) {
            invocation.result = self.local(local);
        }
        invocation.thrown = self.thrown(unit);
        self.add_invocation(invocation);
    }

    fn invocation(&self, unit: Unit, link: Link<'s>) -> Invocation<'s> {
        Invocation {
            host: self.host,
            spot: self.spot(unit),
            unit,
            named: None,
            link,
            operands: SmallVec::new(),
            has_receiver: false,
            result: Variable::NONE,
            thrown: Variable::NONE,
            result_type: Type::OBJECT,
            unknown: None,
        }
    }

    fn add_invocation(&mut self, invocation: Invocation<'s>) {
        self.constraints.push(Constraint::Invoke(self.world.invocations.len() as u32));
        self.world.invocations.push(invocation);
    }
}
