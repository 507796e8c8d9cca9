//! Runs a body in a hostile world. Calls, class initialisers and, wherever the method synchronises,
//! other threads all write to the heap at random. It asks nothing of graphs or throw analyses.

use std::rc::Rc;

use flowthrough_core::ir::*;

use crate::random::Random;
use crate::state::{Address, Datum, Outcome, State};

pub const MOST_STEPS: usize = 80;
const VOLATILE_FIELDS: [&str; 3] = ["flag", "ready", "shared"];

/// One execution of a unit. Phis make no steps: they take effect between two.
#[derive(Clone, Debug)]
pub struct Step {
    pub unit: Unit,
    pub before: State,
    /// The state after it, or what it threw.
    pub after: Outcome<State>,
    /// Where control went, if it stayed in the method. It may be a phi.
    pub next: Option<Unit>,
}

/// Runs a body until it ends or has made [`MOST_STEPS`]. The seed decides the arguments and all that
/// the world does. `meddle` may change the state before each step.
pub fn run(
    scene: &Scene,
    body: &Body,
    seed: u64,
    meddle: impl FnMut(Unit, &mut State),
) -> Vec<Step> {
    run_for(scene, body, seed, MOST_STEPS, meddle)
}

/// As [`run`], with another bound on the steps.
pub fn run_for(
    scene: &Scene,
    body: &Body,
    seed: u64,
    most_steps: usize,
    mut meddle: impl FnMut(Unit, &mut State),
) -> Vec<Step> {
    let state = State { locals: vec![None; body.local_count()], heap: Rc::default() };
    let initialized = vec![body.signature().class];
    let mut machine = Machine {
        scene,
        body,
        state,
        random: Random(seed),
        initialized,
        thrown: ClassName::THROWABLE,
    };
    let (mut steps, mut next) = (Vec::new(), body.first_unit());
    while let Some(unit) = next.filter(|_| steps.len() < most_steps) {
        meddle(unit, &mut machine.state);
        let before = machine.state.clone();
        let outcome = machine.execute(unit);
        let target = outcome.unwrap_or_else(|class| machine.handler(unit, class));
        let after = outcome.map(|_| machine.state.clone());
        steps.push(Step { unit, before, after, next: target });
        next = target.and_then(|target| machine.pass_phis(unit, target));
    }
    steps
}

struct Machine<'a> {
    scene: &'a Scene,
    body: &'a Body,
    state: State,
    random: Random,
    initialized: Vec<ClassName>,
    /// The class of the latest exception.
    thrown: ClassName,
}

impl Machine<'_> {
    /// Returns the unit that comes next.
    fn execute(&mut self, unit: Unit) -> Outcome<Option<Unit>> {
        let key = |key| self.state.get(key).number().unwrap();
        match self.body.stmt(unit) {
            Stmt::Assign(local, value) => self.assign(local, value)?,
            Stmt::Identity(local, binding) => self.assign(local, binding.into())?,
            Stmt::Invoke(invoke) => self.compute(invoke.into()).map(drop)?,
            Stmt::Store(place, value) => {
                self.prepare(place)?;
                let (address, value) = (self.state.address(place)?, self.state.get(value));
                Rc::make_mut(&mut self.state.heap).cells.insert(address, value);
            }
            Stmt::EnterMonitor(object) | Stmt::ExitMonitor(object) => {
                self.state.object(object)?;
                self.scramble_heap();
            }
            Stmt::If(condition, target) if self.state.holds(condition) => return Ok(Some(target)),
            Stmt::Goto(target) => return Ok(Some(target)),
            Stmt::TableSwitch { key: it, low, targets, default } => {
                let case = (i128::from(low)..).zip(targets).find(|case| case.0 == key(it));
                return Ok(Some(case.map_or(default, |case| *case.1)));
            }
            Stmt::LookupSwitch { key: it, values, targets, default } => {
                let case = values.iter().position(|&case| i128::from(case) == key(it));
                return Ok(Some(case.map_or(default, |case| targets[case])));
            }
            Stmt::Return(_) | Stmt::ReturnVoid => return Ok(None),
            Stmt::Throw(it) => {
                let object = self.state.object(it)?;
                return Err(self.state.heap.objects[object].0.as_class().unwrap());
            }
            _ => {}
        }
        Ok(self.body.next(unit))
    }

    fn assign(&mut self, local: Local, value: Value<'_>) -> Outcome<()> {
        self.state.locals[local.index()] = Some(self.compute(value)?);
        Ok(())
    }

    fn compute(&mut self, value: Value<'_>) -> Outcome {
        match value {
            Value::Binding(Binding::Parameter(_, ty)) => Ok(self.any(ty)),
            Value::Binding(Binding::This(ty)) => Ok(self.allocate(ty, 0)),
            Value::Binding(Binding::CaughtException) => Ok(self.allocate(self.thrown.into(), 0)),
            Value::New(class) => self.initialize(class).map(|()| self.allocate(class.into(), 0)),
            Value::NewArray(element, length) => match self.state.get(length).number() {
                Some(length @ 0..) => Ok(self.allocate(element.array().unwrap(), length as i32)),
                _ => Err(ClassName::NEGATIVE_ARRAY_SIZE_EXCEPTION),
            },
            Value::Invoke(invoke) => {
                invoke.receiver.map(|it| self.state.object(it)).transpose()?;
                self.run_code()?;
                Ok(self.any(self.scene[invoke.method.ty].result))
            }
            Value::Load(place) => {
                self.prepare(place).and_then(|()| self.state.peek(self.scene, value))
            }
            _ => self.state.peek(self.scene, value),
        }
    }

    /// What happens before a field is read or written.
    fn prepare(&mut self, place: Place) -> Outcome<()> {
        if let Place::StaticField(field) = place {
            self.initialize(field.class)?;
        }
        if let Place::StaticField(field) | Place::InstanceField(_, field) = place
            && VOLATILE_FIELDS.contains(&&self.scene[field.name])
        {
            self.scramble_heap();
        }
        Ok(())
    }

    fn initialize(&mut self, class: ClassName) -> Outcome<()> {
        if !self.initialized.contains(&class) {
            self.run_code().map_err(|_| ClassName::LINKAGE_ERROR)?;
            self.initialized.push(class);
        }
        Ok(())
    }

    /// Unknown code has its effects, and then may throw.
    fn run_code(&mut self) -> Outcome<()> {
        self.scramble_heap();
        let thrown =
            [ClassName::RUNTIME_EXCEPTION, ClassName::ARITHMETIC_EXCEPTION, ClassName::ERROR];
        if self.random.one_in(6) { Err(self.random.pick(&thrown)) } else { Ok(()) }
    }

    fn scramble_heap(&mut self) {
        let mut cells = Vec::new();
        for (object, &(ty, length)) in self.state.heap.objects.iter().enumerate().take(8) {
            let elements = (0..length.min(4)).map(|index| Address::Element(object, index));
            cells.extend(elements.zip(ty.element().into_iter().cycle()));
            let classes = ty.as_class().into_iter().flat_map(|it| self.scene.superclasses(it));
            let fields = classes.flat_map(|it| &self.scene.class(it).fields).map(|it| it.signature);
            cells.extend(fields.map(|field| (Address::Field(object, field.name), field.ty)));
        }
        let statics = ["counter", "ready", "token", "shared"].map(|it| self.scene.symbol(it));
        cells.extend(statics.map(|name| (Address::Static(name), Type::INT)));
        for (address, ty) in cells {
            let datum = self.any(ty);
            Rc::make_mut(&mut self.state.heap).cells.insert(address, datum);
        }
    }

    /// Any value of a type. An object is often one that exists already.
    fn any(&mut self, ty: Type) -> Datum {
        if !ty.is_reference() {
            return Datum::zero(ty).with(self.random.int().into());
        }
        let objects = &self.state.heap.objects;
        let fits = |&it: &usize| self.scene.is_subtype(objects[it].0, ty) == Some(true);
        let known: Vec<_> = (0..objects.len()).filter(fits).collect();
        match self.random.below(10) {
            0 => Datum::Null,
            1..7 if !known.is_empty() => Datum::Object(self.random.pick(&known)),
            choice if ty == self.scene.class_type("Cell") && choice % 2 == 0 => {
                self.allocate(self.scene.class_type("SubCell"), 0)
            }
            _ => {
                let length = self.random.pick(&[0, 1, 4, 4, 4]);
                self.allocate(ty, if ty.element().is_some() { length } else { 0 })
            }
        }
    }

    fn allocate(&mut self, ty: Type, length: i32) -> Datum {
        let objects = &mut Rc::make_mut(&mut self.state.heap).objects;
        objects.push((ty, length));
        Datum::Object(objects.len() - 1)
    }

    fn handler(&mut self, unit: Unit, thrown: ClassName) -> Option<Unit> {
        self.thrown = thrown;
        let catches = |trap: &&Trap| {
            self.body.covered_range(trap).contains(&self.body.index_of(unit))
                && self.scene.is_subclass(thrown, trap.exception) == Some(true)
        };
        self.body.traps().iter().find(catches).map(|trap| trap.handler)
    }

    /// Returns the first unit after the phis at `start`.
    fn pass_phis(&mut self, from: Unit, start: Unit) -> Option<Unit> {
        let (body, old) = (self.body, self.state.locals.clone());
        for phi in body.phis_at(start) {
            self.state.locals[body.defined_local(phi).unwrap().index()] =
                match body.phi_operand(phi, from).expect("a phi has a value for each edge") {
                    Immediate::Local(local) => old[local.index()],
                    Immediate::Constant(constant) => Some(constant.into()),
                };
        }
        body.phis_at(start).last().map_or(Some(start), |last| body.next(last))
    }
}
