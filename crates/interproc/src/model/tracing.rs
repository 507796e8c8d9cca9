//! Traces the operands of reflective calls back to constants, within a method and through
//! `static final` fields. Every assignment of a local counts, wherever it stands.

use flowthrough_core::ir::{
    Body, ClassName, Constant, FieldSignature, Immediate, Invoke, Local, Modifiers, Place, Scene,
    Stmt, Symbol, Type, Value,
};
use foldhash::HashSet;

/// How many assignments one trace may follow before it gives up.
const MAX_STEPS: usize = 64;

/// An operand in a body.
#[derive(Clone, Copy)]
pub(super) struct Operand<'s> {
    pub(super) scene: &'s Scene,
    pub(super) body: &'s Body,
    pub(super) value: Immediate,
}

/// A search by name for a field, method or constructor.
pub(super) struct Query {
    pub(super) class: ClassName,
    pub(super) name: Symbol,
    /// The number of parameters, if it is known.
    pub(super) arity: Option<usize>,
    /// Whether members that the class inherits count.
    pub(super) inherits: bool,
}

/// Each answer is `None` unless all that the operand may be is known.
impl<'s> Operand<'s> {
    /// Another operand of the same body.
    pub(super) fn with(self, value: impl Into<Immediate>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// The texts of a string.
    pub(super) fn texts(self) -> Option<Vec<String>> {
        self.trace(|_, value| match value {
            Value::Constant(Constant::String(it)) => Some(vec![self.scene[it].to_text().into()]),
            _ => None,
        })
    }

    /// The classes that a string names. Arrays have no code, and are left out.
    pub(super) fn named_classes(self) -> Option<Vec<ClassName>> {
        let names = self.texts()?.into_iter().filter(|name| !name.starts_with('['));
        Some(names.map(|name| self.scene.class_name(&name)).collect())
    }

    /// The classes that a `Class` stands for.
    pub(super) fn classes(self) -> Option<Vec<ClassName>> {
        self.trace(|at, value| match value {
            Value::Constant(Constant::Class(ty)) => Some(ty.as_class().into_iter().collect()),
            Value::Invoke(call) => match &self.scene[call.method.name] {
                "forName" if call.method.class == ClassName::CLASS => {
                    at.name(call)?.named_classes()
                }
                "loadClass" => at.name(call)?.named_classes(),
                "getClass" => at.with(call.receiver?).trace(|_, value| match value {
                    Value::New(class) => Some(vec![class]),
                    _ => None,
                }),
                _ => None,
            },
            _ => None,
        })
    }

    /// The searches that gave a `Method`, `Constructor` or `Field`.
    pub(super) fn queries(self) -> Option<Vec<Query>> {
        let scene = self.scene;
        self.trace(|at, value| {
            let Value::Invoke(call) = value else { return None };
            let getter = &scene[call.method.name];
            let names = match getter.trim_start_matches("get").trim_start_matches("Declared") {
                _ if call.method.class != ClassName::CLASS => return None,
                "Constructor" => vec!["<init>".to_owned()],
                "Method" | "Field" => at.name(call)?.texts()?,
                _ => return None,
            };
            let arity = at.with(*call.arguments.last()?).length();
            let inherits = matches!(getter, "getMethod" | "getField");
            let classes = at.with(call.receiver?).classes()?;
            let names = names.iter().map(|name| scene.symbol(name));
            let queries =
                |name| classes.iter().map(move |&class| Query { class, name, arity, inherits });
            Some(names.flat_map(queries).collect())
        })
    }

    /// The first argument of `call` that is a string.
    pub(super) fn name(self, call: Invoke) -> Option<Self> {
        let parameters = &self.scene[call.method.ty].parameters;
        let position = parameters.iter().position(|&ty| ty == Type::STRING)?;
        Some(self.with(*call.arguments.get(position)?))
    }

    /// The length of an array, if it has only one.
    fn length(self) -> Option<usize> {
        let lengths = self.trace(|_, value| match value {
            Value::NewArray(_, Immediate::Constant(Constant::Int(length))) => Some(vec![length]),
            _ => None,
        })?;
        let length = *lengths.first().filter(|&first| lengths.iter().all(|it| it == first))?;
        usize::try_from(length).ok()
    }

    /// All that `read` makes of the values from which the operand is copied, other than `null`.
    fn trace<T>(self, read: impl Fn(Self, Value<'s>) -> Option<Vec<T>>) -> Option<Vec<T>> {
        let mut pending = vec![(self.body, Value::from(self.value))];
        let (mut seen, mut found) = (HashSet::default(), Vec::new());
        while let Some((body, value)) = pending.pop() {
            if !seen.insert((body.signature(), value)) {
                continue;
            }
            match value {
                _ if seen.len() > MAX_STEPS => return None,
                Value::Constant(Constant::Null) => {}
                Value::Local(local) => pending.extend(assigned(body, local).map(|it| (body, it))),
                Value::Cast(_, operand) => pending.push((body, operand.into())),
                Value::Load(Place::StaticField(field)) => pending.extend(self.initial(field)?),
                Value::Invoke(call) if self.scene[call.method.name] == *"asSubclass" => {
                    pending.push((body, call.receiver?.into()));
                }
                _ => found.extend(read(Self { body, ..self }, value)?),
            }
        }
        Some(found)
    }

    /// The values that the initialiser of its class gives a `static final` field.
    fn initial(self, field: FieldSignature) -> Option<Vec<(&'s Body, Value<'s>)>> {
        let scene = self.scene;
        let field = scene.resolve_field(field).found()?;
        field.modifiers.contains(Modifiers::FINAL).then_some(())?;
        if let Some(constant) = field.constant_value {
            return Some(vec![(self.body, constant.into())]);
        }
        let methods = &scene.class(field.signature.class).methods;
        let body =
            methods.iter().find(|it| it.signature.name == Symbol::CLINIT)?.body(scene).ok()?;
        let stores = body.units().filter_map(|unit| match body.stmt(unit) {
            Stmt::Store(Place::StaticField(it), value) if it == field.signature => {
                Some((body, value.into()))
            }
            _ => None,
        });
        Some(stores.collect::<Vec<_>>()).filter(|stores| !stores.is_empty())
    }
}

fn assigned(body: &Body, local: Local) -> impl Iterator<Item = Value<'_>> {
    let definitions = body.units().filter(move |&unit| body.defined_local(unit) == Some(local));
    definitions.flat_map(|unit| match body.stmt(unit) {
        Stmt::Assign(_, value) => vec![value],
        Stmt::Identity(_, binding) => vec![binding.into()],
        _ => body.operands(unit).iter().map(|&operand| operand.into()).collect(),
    })
}
