//! Whether a callee's code does in its caller what it does in a frame of its own.

use flowthrough_cfg::UnitThrowAnalysis;
use flowthrough_core::ir::{
    Body, BodySource, ClassName, Constant, Immediate, Invoke, InvokeKind, Method, Modifiers,
    Operation, Place, Scene, Stmt, Symbol, Type, Unit, Value,
};

use super::super::call_targets::CallTargets;
use super::DEPTH;

/// The largest callee in bytes, as in HotSpot's `MaxInlineSize`.
const LARGEST_BYTECODE: usize = 35;

/// The largest callee in units.
const LARGEST_BODY: usize = 24;

/// The first version of class files in which all arithmetic is strict.
const ALWAYS_STRICT: u16 = 61;

/// Methods of the JDK that by their contracts neither look at the stack nor call back.
const SELF_CONTAINED: &[(&str, &[&str])] = &[
    ("java.lang.Object", &["<init>", "getClass"]),
    ("java.lang.String", &["length", "isEmpty", "equals", "hashCode"]),
    ("java.lang.Math", &["abs", "max", "min", "sqrt", "floor", "ceil", "signum"]),
    (
        "java.lang.Integer",
        &["intValue", "compare", "bitCount", "rotateLeft", "numberOfLeadingZeros"],
    ),
    ("java.lang.Long", &["longValue", "compare", "bitCount", "rotateLeft", "numberOfLeadingZeros"]),
    ("java.lang.Float", &["floatValue", "compare", "isNaN", "floatToIntBits"]),
    ("java.lang.Double", &["doubleValue", "compare", "isNaN", "doubleToLongBits"]),
    ("java.lang.Boolean", &["booleanValue"]),
    ("java.lang.Character", &["charValue"]),
];

/// The JVM heeds annotations such as `@IntrinsicCandidate` only in the JDK's own classes.
const JDK_PACKAGES: [&str; 4] = ["java.", "jdk.", "sun.", "com.sun."];

/// Judges the calls of one body.
pub(super) struct Judge<'s, 'b> {
    scene: &'s Scene,
    body: &'b Body,
    pub(super) targets: CallTargets<'b>,
}

impl<'s: 'b, 'b> Judge<'s, 'b> {
    pub(super) fn new(scene: &'s Scene, body: &'b Body) -> Self {
        Self { scene, body, targets: CallTargets::new(scene, body) }
    }

    /// The code that can replace a call.
    pub(super) fn inlinable(&self, unit: Unit, call: Invoke<'_>) -> Option<&'s Body> {
        let caller = self.targets.access.class;
        if call.method.name == Symbol::INIT || caller.has_other_versions {
            return None;
        }
        let (method, callee) = self.small_callee(unit, call)?;
        let owner = self.scene.class(method.signature.class);
        let fits = !method.modifiers.contains(Modifiers::SYNCHRONIZED)
            && owner.version <= caller.version
            && self.is_as_strict_as(method)
            && callee.units().all(|unit| self.needs_no_frame(callee, unit))
            && self.starts_at_once(method)
            && !self.may_find_initializer_unfinished(method)
            && is_blind(self.scene, callee, DEPTH)
            && (owner.name == caller.name || self.can_move(callee));
        fits.then_some(callee)
    }

    /// The one method that a call runs, if it is small and is sure to run as it is seen.
    fn small_callee(&self, unit: Unit, call: Invoke<'_>) -> Option<(&'s Method, &'s Body)> {
        let (scene, targets) = (self.scene, &self.targets);
        let is_companion = |class| targets.access.is_companion(scene.class(class));
        let is_ours = is_companion(call.method.class)
            || call
                .receiver
                .and_then(|it| self.body.local_type(it).as_class())
                .is_some_and(is_companion);
        let target = is_ours.then(|| targets.of(unit, call))??;
        let signature = target.method.signature;
        let is_small = |(source, key): (&dyn BodySource, u32)| {
            source.code_size(scene, key) <= Some(LARGEST_BYTECODE)
        };
        if !(target.method.body_source().is_none_or(is_small)
            && target.method.has_body()
            && targets.is_certain(target)
            && targets.links(call))
        {
            return None;
        }
        // Looked up again to borrow from the scene alone, as the caller is about to be replaced.
        let method = scene.class(signature.class).method(signature.name, signature.ty)?;
        let callee = method.body(scene).ok().filter(|it| it.unit_count() <= LARGEST_BODY)?;
        (!is_special_to_the_jvm(scene, method)).then_some((method, callee))
    }

    fn is_as_strict_as(&self, callee: &Method) -> bool {
        let (class, caller) = (self.targets.access.class, self.body.signature());
        let is_strict = |method: &Method| method.modifiers.contains(Modifiers::STRICT);
        !is_strict(callee)
            || class.version >= Some(ALWAYS_STRICT)
            || class.method(caller.name, caller.ty).is_some_and(is_strict)
    }

    /// Whether a call of the method runs no class initialiser first.
    fn starts_at_once(&self, callee: &Method) -> bool {
        !callee.is_static() || self.initializes_nothing(callee.signature.class)
    }

    /// An object can escape from the initialiser of its class. A static call from its methods then
    /// waits for that initialiser to end, or throws if it has failed.
    fn may_find_initializer_unfinished(&self, callee: &Method) -> bool {
        callee.is_static()
            && self.body.this_local().is_some()
            && self.body.signature().name != Symbol::INIT
            && !self.scene.supertypes(callee.signature.class).all(|it| self.lacks_initializer(it))
    }

    /// Whether the body can use a class without starting any class initialiser.
    fn initializes_nothing(&self, owner: ClassName) -> bool {
        let throws = UnitThrowAnalysis::new(self.scene, self.body);
        let is_idle = |name| throws.is_initialized(name) || self.lacks_initializer(name);
        throws.is_initialized(owner) || self.scene.supertypes(owner).all(is_idle)
    }

    fn lacks_initializer(&self, name: ClassName) -> bool {
        let (class, access) = (self.scene.class(name), self.targets.access);
        name == ClassName::OBJECT
            || (access.is_companion(class) || class.is_interface() && access.can_load(name.into()))
                && class.methods.iter().all(|it| it.signature.name != Symbol::CLINIT)
    }

    /// Whether a unit means the same in any method of its class.
    fn needs_no_frame(&self, callee: &Body, unit: Unit) -> bool {
        let is_plain = |operand: &Immediate| match *operand {
            Immediate::Constant(it) => !it.needs_linking() || matches!(it, Constant::Class(_)),
            Immediate::Local(_) => true,
        };
        callee.operands(unit).iter().all(is_plain)
            && match callee.stmt(unit) {
                Stmt::Store(Place::InstanceField(_, field) | Place::StaticField(field), _) => {
                    let field = self.scene.resolve_field(field).found();
                    field.is_some_and(|it| !it.modifiers.contains(Modifiers::FINAL))
                }
                Stmt::Ret(_) => false,
                _ => !matches!(callee.operation(unit), Operation::Monitor | Operation::Phi),
            }
    }

    /// Whether the caller's class may do all that the code of another class does. Verifying the
    /// caller may load the types of the callee's locals, so none of those may be optional.
    fn can_move(&self, callee: &Body) -> bool {
        let access = self.targets.access;
        access.can_name(callee.signature().class.into())
            && callee.units().all(|unit| self.may_link(callee, unit))
            && callee.locals().all(|local| access.can_load(callee.local_type(local)))
            && callee.traps().iter().all(|trap| access.can_name(trap.exception.into()))
    }

    fn may_link(&self, callee: &Body, unit: Unit) -> bool {
        let (scene, access, stmt) = (self.scene, self.targets.access, callee.stmt(unit));
        let may_load = |operand: &Immediate| match *operand {
            Immediate::Constant(Constant::Class(ty)) => access.can_name(ty),
            _ => true,
        };
        let can_load_all = |types: &[Type]| types.iter().all(|&ty| access.can_load(ty));
        let may_use = match (stmt, stmt.place(), stmt.invoke()) {
            (_, Some(Place::InstanceField(_, named) | Place::StaticField(named)), _) => {
                let field = scene.resolve_field(named).found();
                field.is_some_and(|it| access.can_use(it.signature.class, it.modifiers))
                    && access.can_name(named.class.into())
                    && access.can_load(named.ty)
            }
            (_, _, Some(call)) => {
                let method = scene.resolve_method(call.method).found();
                (call.kind != InvokeKind::Special || call.method.name == Symbol::INIT)
                    && method.is_some_and(|it| access.can_use(it.signature.class, it.modifiers))
                    && access.can_name(call.method.class.into())
                    && can_load_all(&scene[call.method.ty].parameters)
            }
            (Stmt::Assign(_, Value::New(class)), ..) => access.can_name(class.into()),
            (Stmt::Assign(_, Value::Cast(ty, _) | Value::InstanceOf(_, ty)), ..)
            | (Stmt::Assign(_, Value::NewArray(ty, _) | Value::NewMultiArray(ty, _)), ..) => {
                access.can_name(ty)
            }
            _ => true,
        };
        may_use && callee.operands(unit).iter().all(may_load)
    }
}

/// Whether all that a body runs, down to a depth, is known not to look at the stack. That rules
/// out caller-sensitive methods, stack walkers, the constructors of exceptions, and initialisers.
fn is_blind(scene: &Scene, body: &Body, depth: usize) -> bool {
    let judge = Judge::new(scene, body);
    let calls_blindly = |(unit, call): (Unit, Invoke<'_>)| {
        let (class, name) = (&scene[call.method.class], &scene[call.method.name]);
        SELF_CONTAINED.iter().any(|(known, names)| *known == class && names.contains(&name))
            || depth > 1
                && judge.small_callee(unit, call).is_some_and(|(method, callee)| {
                    judge.starts_at_once(method) && is_blind(scene, callee, depth - 1)
                })
    };
    let initializes_nothing = |unit| match (body.stmt(unit), body.stmt(unit).place()) {
        (Stmt::Assign(_, Value::New(class)), _) => judge.initializes_nothing(class),
        (_, Some(Place::StaticField(field))) => {
            let field = scene.resolve_field(field).found();
            field.is_some_and(|it| judge.initializes_nothing(it.signature.class))
        }
        _ => true,
    };
    judge.targets.calls().all(calls_blindly) && body.units().all(initializes_nothing)
}

/// The code of an intrinsic, or of an event that the flight recorder fills in, is a placeholder.
fn is_special_to_the_jvm(scene: &Scene, method: &Method) -> bool {
    let class = &scene[method.signature.class];
    JDK_PACKAGES.iter().any(|package| class.starts_with(package))
        && (class.ends_with("Event")
            || !method.metadata(scene).is_ok_and(|it| it.annotations.is_empty()))
}
