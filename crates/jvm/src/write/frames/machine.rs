//! What each instruction does to the types of the slots and the stack (JVMS 4.10.1.9).
//!
//! It refuses operands of the wrong kind or of a class that is known not to fit, and objects that
//! are used before their constructor has run.

use flowthrough_core::ir::{InvokeKind, Member, MethodSignature, Scene, Symbol, Type};

use super::Input;
use super::hierarchy::Facts;
use super::joins::{Joins, Need};
use super::value::Value;
use crate::baf::{Instruction, kind_of, words};
use crate::fault::{Fault, Result};

/// The types before an instruction.
#[derive(Default)]
pub(super) struct State {
    pub(super) locals: Vec<Value>,
    pub(super) stack: Vec<Value>,
    /// Whether this is a constructor that has yet to call another.
    pub(super) is_constructing: bool,
    pub(super) max_stack: usize,
    /// The calls of `clone` through `Object`, each with its receiver.
    pub(super) clones: Vec<(usize, Value)>,
    /// If present, the code is trusted, and each use of an object is noted here.
    pub(super) facts: Option<Facts>,
}

pub(super) struct Machine<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) state: &'a mut State,
    pub(super) joins: &'a mut Joins,
}

impl State {
    /// The state at the start of the method.
    pub(super) fn enter(&mut self, input: &Input) {
        let signature = input.method.signature;
        self.is_constructing = signature.name == Symbol::INIT && input.class.superclass.is_some();
        self.stack.clear();
        if self.is_constructing {
            self.stack.push(Value::UninitializedThis);
        } else if !input.method.is_static() {
            self.push(input.class.name.into());
        }
        input.scene[signature.ty].parameters.iter().for_each(|&ty| self.push(ty));
        self.locals.clear();
        self.locals.append(&mut self.stack);
        self.max_stack = 0;
        self.clones.clear();
    }

    #[inline]
    fn push(&mut self, ty: Type) {
        if ty != Type::VOID {
            self.push_value(Value::of(ty));
        }
    }

    #[inline]
    fn push_value(&mut self, value: Value) {
        self.stack.push(value);
        if value.is_wide() {
            self.stack.push(Value::Top);
        }
    }

    /// Where the top `count` words start.
    #[inline]
    fn top(&self, count: usize) -> Result<usize> {
        self.stack.len().checked_sub(count).ok_or_else(|| Fault::new("the stack underflows"))
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn execute(&mut self, index: usize, instruction: &Instruction) -> Result<()> {
        use Instruction::*;
        match *instruction {
            Load(ty, slot) => {
                let value = self.read(ty, slot)?;
                self.state.push_value(value);
            }
            Store(ty, slot) => self.store(ty, slot.into())?,
            Increment(slot, _) => _ = self.read(Type::INT, slot)?,
            Pop(words) => self.state.stack.truncate(self.state.top(words.into())?),
            Dup { words, beneath } => {
                let bottom = self.state.top((words + beneath).into())?;
                self.state.stack.extend_from_within(bottom + usize::from(beneath)..);
                self.state.stack[bottom..].rotate_right(words.into());
            }
            Swap => {
                let bottom = self.state.top(2)?;
                self.state.stack.swap(bottom, bottom + 1);
            }
            New(_) => self.state.stack.push(Value::Uninitialized(index as u32)),
            ArrayRead(element) if element.is_reference() => self.read_element()?,
            ArrayRead(element) => {
                self.pop_element(element)?;
                self.state.push(element);
            }
            ArrayWrite(element) => {
                self.pop_as(kind_of(element))?;
                self.pop_element(element)?;
            }
            ArrayLength => {
                self.pop_array(|_| true, objects())?;
                self.state.push(Type::INT);
            }
            FieldGet(field) => {
                self.pop_receiver(Member::Field(field))?;
                self.state.push(field.ty);
            }
            FieldPut(field) => {
                self.pop_as(field.ty)?;
                // A constructor may set its own fields before it calls another.
                let is_own = field.class == self.input.class.name;
                if self.state.stack.pop_if(|it| is_own && *it == Value::UninitializedThis).is_none()
                {
                    self.pop_receiver(Member::Field(field))?;
                }
            }
            Invoke { kind, method, .. } => self.call(index, kind, method)?,
            Return(_) if self.state.is_constructing => {
                return Err(Fault::new("the constructor returns without calling another"));
            }
            Return(Type::VOID) => {}
            Return(_) => {
                _ = self.pop_as(self.input.scene[self.input.method.signature.ty].result)?
            }
            If(_, ty, _) => _ = self.pop(ty)?,
            IfCompare(_, ty, _) => _ = (self.pop(ty)?, self.pop(ty)?),
            EnterMonitor | ExitMonitor => _ = self.pop(Type::OBJECT)?,
            _ => self.compute(instruction)?,
        }
        self.state.max_stack = self.state.max_stack.max(self.state.stack.len());
        Ok(())
    }

    /// An instruction whose operands and result have fixed types.
    fn compute(&mut self, instruction: &Instruction) -> Result<()> {
        let typing = instruction.typing(self.input.scene);
        for ty in typing.operands().rev() {
            self.pop_as(ty)?;
        }
        self.state.push(typing.result);
        Ok(())
    }

    #[cold]
    fn mismatch(&self, found: Value, needed: Type) -> Fault {
        let (found, needed) = (found.description(), self.input.scene.display(needed));
        Fault::new(format!("an operand of type {needed} is needed, but there is {found}"))
    }

    #[inline]
    fn read(&self, ty: Type, slot: u16) -> Result<Value> {
        match self.state.locals[usize::from(slot)] {
            value if value.has_kind_of(ty) => Ok(value),
            Value::Top => Err(Fault::new("a local is read that is not assigned on every path")),
            value => Err(self.mismatch(value, ty)),
        }
    }

    #[inline]
    fn store(&mut self, ty: Type, slot: usize) -> Result<()> {
        let value = self.pop(ty)?;
        let locals = &mut self.state.locals;
        if slot > 0 && locals[slot - 1].is_wide() {
            locals[slot - 1] = Value::Top;
        }
        locals[slot] = value;
        if value.is_wide() {
            locals[slot + 1] = Value::Top;
        }
        Ok(())
    }

    /// Pops any value of this type's kind.
    #[inline]
    fn pop(&mut self, ty: Type) -> Result<Value> {
        let position = self.state.top(words(ty).max(1))?;
        let value = self.state.stack[position];
        self.state.stack.truncate(position);
        if value.has_kind_of(ty) { Ok(value) } else { Err(self.mismatch(value, ty)) }
    }

    /// Pops a value that is used as one of this type.
    #[inline]
    fn pop_as(&mut self, ty: Type) -> Result<Value> {
        self.pop_for(ty, Need::Type(ty))
    }

    #[inline]
    fn pop_receiver(&mut self, member: Member) -> Result<Value> {
        let class = match member {
            Member::Field(field) => field.class,
            Member::Method(method) => method.class,
        };
        self.pop_for(class.into(), Need::Receiver(member))
    }

    #[inline]
    fn pop_for(&mut self, ty: Type, need: Need) -> Result<Value> {
        match self.pop(ty)? {
            value if value.is_uninitialized() => Err(self.mismatch(value, ty)),
            Value::Object(found) if found != ty && ty != Type::OBJECT => self.check(found, ty),
            value => {
                self.joins.add_use(value, need);
                Ok(value)
            }
        }
    }

    fn check(&mut self, found: Type, needed: Type) -> Result<Value> {
        if let Some(facts) = &mut self.state.facts {
            facts.add(found, needed);
        } else if self.input.hierarchy().is_refused(found, needed) {
            return Err(Fault::new(misuse(self.input.scene, found, needed)));
        }
        Ok(Value::Object(found))
    }

    /// Pops an array whose elements are accepted, or else what suits the type `array`. Arrays of
    /// different types have a common array type only if they hold objects.
    fn pop_array(&mut self, accepts: impl Fn(Type) -> bool, array: Type) -> Result<Value> {
        let is_accepted =
            |it: &mut Value| matches!(*it, Value::Object(ty) if ty.element().is_some_and(&accepts));
        self.state.stack.pop_if(is_accepted).map_or_else(|| self.pop_as(array), Ok)
    }

    /// Pops an index and an array, for the instructions on elements of this type.
    fn pop_element(&mut self, element: Type) -> Result<Value> {
        self.pop(Type::INT)?;
        let is_byte = |ty: Type| matches!(ty, Type::BYTE | Type::BOOLEAN);
        let array = element.array().filter(|_| element.is_primitive()).unwrap_or(objects());
        self.pop_array(|it| is_byte(it) && is_byte(element), array)
    }

    fn read_element(&mut self) -> Result<()> {
        let element = match self.pop_element(Type::OBJECT)? {
            Value::Joined { cell, depth } => {
                depth.checked_add(1).map(|depth| Value::Joined { cell, depth })
            }
            Value::Object(ty) => ty.element().filter(|it| it.is_reference()).map(Value::Object),
            null => Some(null),
        };
        let not_an_array = || Fault::new("an element is read from what is not an array of objects");
        self.state.stack.push(element.ok_or_else(not_an_array)?);
        Ok(())
    }

    #[inline]
    fn call(&mut self, index: usize, kind: InvokeKind, method: MethodSignature) -> Result<()> {
        let scene = self.input.scene;
        let prototype = &scene[method.ty];
        for &ty in prototype.parameters.iter().rev() {
            self.pop_as(ty)?;
        }
        match kind {
            InvokeKind::Static | InvokeKind::Dynamic(_) => {}
            InvokeKind::Special if method.name == Symbol::INIT => self.construct(method)?,
            InvokeKind::Special => _ = self.pop_as(self.input.class.name.into())?,
            // The verifier takes any object for an interface.
            InvokeKind::Interface => _ = self.pop_as(Type::OBJECT)?,
            InvokeKind::Virtual => {
                let receiver = self.pop_receiver(Member::Method(method))?;
                if super::joins::is_clone(scene, method) {
                    self.state.clones.push((index, receiver));
                }
            }
        }
        self.state.push(prototype.result);
        Ok(())
    }

    fn construct(&mut self, constructor: MethodSignature) -> Result<()> {
        let (receiver, class) = (self.pop(Type::OBJECT)?, self.input.class);
        let constructed = match receiver {
            Value::UninitializedThis => {
                self.state.is_constructing = false;
                let is_allowed =
                    [Some(class.name), class.superclass].contains(&Some(constructor.class));
                is_allowed.then_some(class.name)
            }
            Value::Uninitialized(new) => {
                let allocation = self.input.listing.instructions[new as usize];
                (allocation == Instruction::New(constructor.class)).then_some(constructor.class)
            }
            _ => None,
        };
        let Some(constructed) = constructed else {
            let constructor = self.input.scene.display(constructor);
            return Err(Fault::new(format!(
                "{constructor} is called on an object that it cannot construct"
            )));
        };
        for value in self.state.locals.iter_mut().chain(&mut self.state.stack) {
            if *value == receiver {
                *value = Value::Object(constructed.into());
            }
        }
        Ok(())
    }
}

/// `Object[]`
#[inline]
pub(super) fn objects() -> Type {
    Type::OBJECT.array().expect("it has one dimension")
}

#[cold]
pub(super) fn misuse(scene: &Scene, found: Type, needed: Type) -> String {
    format!("a value of type {} is used as a {}", scene.display(found), scene.display(needed))
}
