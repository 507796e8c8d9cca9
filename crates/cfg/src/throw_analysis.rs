//! What each unit may throw.

use flowthrough_core::ir::{
    BinaryOp, Body, ClassName, Constant, Dialect, Immediate, Method, Operation, Place, Scene, Stmt,
    Type, UnaryOp, Unit, Value,
};

use crate::ThrowSet;

/// Says what the units of one body may throw.
pub trait ThrowAnalysis {
    /// The exceptions that a unit may throw.
    #[doc(alias = "mightThrow")]
    fn might_throw(&self, unit: Unit) -> ThrowSet;

    /// Whether there are any. It is asked of every unit outside a trap, and may be quicker.
    fn can_throw(&self, unit: Unit) -> bool {
        !self.might_throw(unit).is_empty()
    }
}

/// What the JVM specification lets each statement throw.
///
/// A call may throw anything, and so may a class initialiser. Resolving a symbol may throw
/// `LinkageError`, and allocating `OutOfMemoryError`. Asynchronous errors, and a `return` with
/// unbalanced monitors, are not modelled. In the textbook dialect, to throw is to stop the program.
#[derive(Clone, Copy, Debug)]
pub struct UnitThrowAnalysis<'a> {
    scene: &'a Scene,
    body: &'a Body,
    has_symbolic_constants: bool,
}

impl<'a> UnitThrowAnalysis<'a> {
    /// The analysis for a body.
    #[inline]
    pub fn new(scene: &'a Scene, body: &'a Body) -> Self {
        let symbolic = body.all_operands().iter().filter(|operand| is_symbolic(operand));
        Self { scene, body, has_symbolic_constants: symbolic.count() > 0 }
    }

    /// Whether a unit may run other code: a call, a bootstrap method, or the initialiser of a class
    /// that `new` or a static field needs. The method's own class and its superclasses are known
    /// to be initialised, but an interface only in its static methods.
    #[inline]
    pub fn may_run_code(&self, unit: Unit) -> bool {
        match self.body.stmt(unit) {
            Stmt::Invoke(_) | Stmt::Assign(_, Value::Invoke(_)) => true,
            _ if self.has_dynamic_constant(unit) => true,
            Stmt::Assign(_, Value::New(class)) => !self.is_initialized(class),
            Stmt::Assign(_, Value::Load(Place::StaticField(field)))
            | Stmt::Store(Place::StaticField(field), _) => {
                // An inherited field may belong to an interface, which is initialised on its own.
                !self.is_initialized(field.class) || {
                    let class = self.scene.class(field.class);
                    class.has_other_versions || class.field(field.name, field.ty).is_none()
                }
            }
            _ => false,
        }
    }

    /// Whether a class is known to be initialised whenever the method runs.
    // A class initialises its superclass before its interfaces, so the superclass's initialiser
    // can make an instance, and call a default method of an interface that is still waiting.
    pub fn is_initialized(&self, class: ClassName) -> bool {
        let method = self.body.signature();
        self.scene.is_subclass(method.class, class) == Some(true) && {
            let class = self.scene.class(class);
            !class.is_interface()
                || class.method(method.name, method.ty).is_some_and(Method::is_static)
        }
    }

    #[inline]
    fn has_dynamic_constant(&self, unit: Unit) -> bool {
        let is_dynamic = |it: &Immediate| matches!(it, Immediate::Constant(Constant::Dynamic(_)));
        self.has_symbolic_constants && self.body.operands(unit).iter().any(is_dynamic)
    }

    /// What a statement throws by itself. It asks nothing of the class hierarchy.
    #[inline(always)]
    fn raised(&self, unit: Unit) -> ThrowSet {
        match self.body.stmt(unit) {
            Stmt::Invoke(_) | Stmt::Assign(_, Value::Invoke(_)) => ThrowSet::ANYTHING,
            Stmt::Assign(_, Value::Load(place)) => self.raised_by_access(place),
            Stmt::Store(place @ Place::ArrayElement(array, _), _) => {
                let element = self.body.local_type(array).element();
                let is_checked = self.is_jvm() && !element.is_some_and(Type::is_primitive);
                self.raised_by_access(place) | when(is_checked, ThrowSet::ARRAY_STORE)
            }
            Stmt::Store(place, _) => self.raised_by_access(place),
            Stmt::Assign(_, Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor)) => {
                when(self.may_be_integer_zero(divisor), ThrowSet::ARITHMETIC)
            }
            Stmt::Assign(_, Value::Cast(ty, _)) => {
                when(!ty.is_primitive(), ThrowSet::CLASS_CAST | resolving(ty))
            }
            Stmt::Assign(_, Value::InstanceOf(_, ty)) => resolving(ty),
            Stmt::Assign(_, Value::New(_)) => ThrowSet::LINKAGE | ThrowSet::OUT_OF_MEMORY,
            Stmt::Assign(_, Value::NewArray(ty, _) | Value::NewMultiArray(ty, _)) => {
                let is_length = |it: &Immediate| {
                    matches!(it, Immediate::Constant(Constant::Int(0..) | Constant::Long(0..)))
                };
                let may_be_negative = !self.body.operands(unit).iter().all(is_length);
                ThrowSet::OUT_OF_MEMORY
                    | resolving(ty)
                    | when(may_be_negative, ThrowSet::NEGATIVE_SIZE)
            }
            Stmt::Assign(_, Value::Unary(UnaryOp::Length, _))
            | Stmt::EnterMonitor(_)
            | Stmt::Throw(_) => ThrowSet::NULL_POINTER,
            Stmt::ExitMonitor(_) => ThrowSet::NULL_POINTER | ThrowSet::MONITOR_STATE,
            _ => ThrowSet::NOTHING,
        }
    }

    #[inline]
    fn raised_by_access(&self, place: Place) -> ThrowSet {
        match place {
            Place::InstanceField(..) => ThrowSet::NULL_POINTER | ThrowSet::LINKAGE,
            Place::StaticField(_) => ThrowSet::LINKAGE,
            Place::ArrayElement(..) => {
                ThrowSet::ARRAY_INDEX | when(self.is_jvm(), ThrowSet::NULL_POINTER)
            }
        }
    }

    #[inline]
    fn is_jvm(&self) -> bool {
        self.body.dialect() == Dialect::Jvm
    }

    #[inline]
    fn may_be_integer_zero(&self, divisor: Immediate) -> bool {
        match divisor {
            Immediate::Constant(it) => matches!(it, Constant::Int(0) | Constant::Long(0)),
            Immediate::Local(it) => !matches!(self.body.local_type(it), Type::FLOAT | Type::DOUBLE),
        }
    }

    #[inline]
    fn resolves_constant(&self, unit: Unit) -> bool {
        self.has_symbolic_constants && self.body.operands(unit).iter().any(is_symbolic)
    }

    fn thrown_explicitly(&self, unit: Unit) -> ThrowSet {
        let Stmt::Throw(Immediate::Local(local)) = self.body.stmt(unit) else {
            return ThrowSet::NOTHING;
        };
        let is_throwable =
            |&class: &_| self.scene.is_subclass(class, ClassName::THROWABLE) == Some(true);
        let class = self.body.local_type(local).as_class().filter(is_throwable);
        class.map_or(ThrowSet::ANYTHING, ThrowSet::instances_of)
    }
}

impl ThrowAnalysis for UnitThrowAnalysis<'_> {
    fn might_throw(&self, unit: Unit) -> ThrowSet {
        if self.may_run_code(unit) {
            return ThrowSet::ANYTHING;
        }
        self.raised(unit)
            | self.thrown_explicitly(unit)
            | when(self.resolves_constant(unit), ThrowSet::LINKAGE)
    }

    #[inline(always)]
    fn can_throw(&self, unit: Unit) -> bool {
        use Operation::{
            Access, Allocate, Binary, Cast, InstanceOf, Invoke, Monitor, Throw, Unary,
        };
        // Most statements are settled by their operation. What runs code, or throws explicitly,
        // can also raise something by itself.
        let operation = self.body.operation(unit);
        matches!(operation, Access | Allocate | Invoke | Monitor | Throw)
            | (matches!(operation, Binary | Unary | Cast | InstanceOf)
                && !self.raised(unit).is_empty())
            | self.resolves_constant(unit)
    }
}

/// Whether an operand is a constant that the JVM has to resolve.
#[inline]
fn is_symbolic(operand: &Immediate) -> bool {
    matches!(operand, Immediate::Constant(constant) if constant.needs_linking())
}

#[inline]
fn when(condition: bool, exceptions: ThrowSet) -> ThrowSet {
    if condition { exceptions } else { ThrowSet::NOTHING }
}

#[inline]
fn resolving(ty: Type) -> ThrowSet {
    when(ty.base().is_reference(), ThrowSet::LINKAGE)
}
