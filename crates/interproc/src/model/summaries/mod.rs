//! Short bodies that stand for the methods of libraries, and for unknown code.
//!
//! A library's object is reduced to its [`Part`]s. A summary moves references between those, for
//! points-to analysis, and data, for taint. It takes the receiver as its first parameter, and is
//! loosely typed: numbers are cast to `Object`, and `|` joins the data of any two values.

mod callbacks;
mod closures;
mod general;
mod hooks;
mod table;
mod writer;

use flowthrough_core::ir::{
    Class, ClassName, FieldSignature, Method, MethodSignature, Modifiers, Resolution, Scene,
    Symbol, Type,
};
use foldhash::HashMap;

use self::callbacks::Callbacks;
pub(crate) use self::callbacks::{LAMBDA_CALL, is_run_by_summaries};
use self::table::Table;
use self::writer::Writer;
use super::globals::JVM;
use super::script::Script;
use super::site::shared_model;

const RELAY: &str = "SummaryRelay";

/// The made-up fields that any object has for summaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// The elements of an array or collection, the values of a map, the text of a builder.
    Contents,
    /// The keys of a map.
    Keys,
    /// The object itself, and those that it is a view of or a wrapper around.
    Backing,
    /// Only read: the data in the three above, at any depth.
    Text,
    /// Read: the data in any field, at any depth. Written: each field.
    Everything,
}

impl Part {
    const NAMED: [(Self, &'static str); 5] = [
        (Self::Contents, "<contents>"),
        (Self::Keys, "<keys>"),
        (Self::Backing, "<backing>"),
        (Self::Text, "<text>"),
        (Self::Everything, "<everything>"),
    ];

    pub(crate) fn field(self, scene: &Scene) -> FieldSignature {
        let name = scene.symbol(Self::NAMED[self as usize].1);
        FieldSignature { class: ClassName::OBJECT, name, ty: Type::OBJECT }
    }

    pub(crate) fn of(scene: &Scene, field: FieldSignature) -> Option<Self> {
        let named = Self::NAMED.iter().filter(|_| field.class == ClassName::OBJECT);
        named.copied().find(|it| scene[field.name] == *it.1).map(|it| it.0)
    }

    /// Whether it can hold references.
    pub(crate) fn is_stored(self) -> bool {
        !matches!(self, Self::Text | Self::Everything)
    }
}

/// Writes summaries on demand.
pub(crate) struct Summaries<'s> {
    scene: &'s Scene,
    table: Table,
    callbacks: Callbacks,
    written: HashMap<(MethodSignature, bool), Option<&'s Method>>,
}

impl<'s> Summaries<'s> {
    pub(crate) fn new(scene: &'s Scene) -> Self {
        let callbacks = Callbacks::new(scene);
        Self { scene, table: Table::new(), callbacks, written: HashMap::default() }
    }

    /// The summary for the calls that name a method, unless it does nothing.
    pub(crate) fn of(&mut self, named: MethodSignature, has_receiver: bool) -> Option<&'s Method> {
        let Self { scene, table, callbacks, written } = self;
        if named.class == ClassName::OBJECT && named.name == Symbol::INIT {
            return None;
        }
        *written.entry((named, has_receiver)).or_insert_with(|| {
            let purpose = format!("Summary{}${}", u8::from(has_receiver), &scene[named.class]);
            Some(shared_model(scene, &purpose, named, |class| {
                let mut writer = Writer::new(scene, callbacks, class.name, named, has_receiver);
                match table.find(&writer).map(|it| (it, it.strip_prefix(" closure;"))) {
                    Some((_, Some(effects))) => return writer.close_over(effects, class),
                    Some((effects, None)) => writer.follow(effects),
                    None => writer.assume_the_most(),
                }
                writer.compare_argument();
                writer.complete(class);
            }))
        })
    }
}

/// A summary that does nothing but make a virtual call.
pub(crate) fn relay(scene: &Scene, named: MethodSignature) -> &Method {
    shared_model(scene, &format!("{RELAY}${}", &scene[named.class]), named, |class| {
        let prototype = &scene[named.ty];
        let receiver = [Type::from(named.class)];
        let inputs: Vec<_> = receiver.iter().chain(&prototype.parameters).copied().collect();
        let ty = scene.method_type(&inputs, prototype.result);
        let mut script =
            Script::new(scene, MethodSignature { class: class.name, ty, ..named }, true);
        let operands = script.inputs.clone();
        let result = script.call(script.dispatch_kind(named.class), named, &operands);
        class.methods.push(script.into_method(result));
    })
}

/// Whether a class is that of a [`relay`].
pub(crate) fn is_relay(scene: &Scene, class: ClassName) -> bool {
    scene[class].strip_prefix(JVM).is_some_and(|it| it.starts_with(RELAY))
}

/// Whether a class is that of a summary.
pub(crate) fn is_summary(scene: &Scene, class: ClassName) -> bool {
    scene[class].strip_prefix(JVM).is_some_and(|it| it.starts_with("Summary"))
}

/// Whether the summary that this class has may do its work at any time after the call.
pub(crate) fn is_deferred(class: &Class) -> bool {
    class.fields.iter().any(|it| it.modifiers.contains(Modifiers::STATIC))
}

/// Whether values of the type never change and hold no object of the application, so that it does
/// not matter which of them a summary returns.
pub(crate) fn is_value(scene: &Scene, ty: Type) -> bool {
    let Some(class) = ty.as_class() else { return !ty.is_reference() };
    let (package, name) = scene[class].rsplit_once('.').unwrap_or_default();
    match package {
        "java.lang" => {
            matches!(name, "String" | "Class" | "Number" | "Boolean" | "Character" | "Byte")
                || matches!(name, "Short" | "Integer" | "Long" | "Float" | "Double")
        }
        "java.math" | "java.time" | "java.time.format" => !name.ends_with("Builder"),
        "java.io" | "java.net" | "java.nio.charset" | "java.nio.file" | "java.util.regex" => {
            matches!(name, "File" | "URI" | "URL" | "InetAddress" | "Charset" | "Path" | "Pattern")
        }
        "java.util" => matches!(name, "UUID" | "Locale"),
        _ => false,
    }
}

/// The class that declares a method, or else the missing one that may.
fn owner(scene: &Scene, named: MethodSignature) -> ClassName {
    match scene.resolve_method(named) {
        Resolution::Hidden { phantom, candidate: None } => phantom,
        other => other.candidate().map_or(named.class, |it| it.signature.class),
    }
}

/// Whether a type is known to be a subtype of a class with one of these names.
fn is_one_of(scene: &Scene, ty: Type, names: &[&str]) -> bool {
    ty.as_class().is_some_and(|class| scene.supertypes(class).any(|it| names.contains(&&scene[it])))
}
