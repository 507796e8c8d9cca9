//! The summaries that `table.txt` spells out.

use flowthrough_core::ir::{InvokeKind, Local, Symbol, Type};
use wildmatch::WildMatch;

use super::callbacks::{functional_method, is_run_by_summaries};
use super::writer::Writer;
use super::{Part, is_one_of, is_value, owner};
use crate::model::globals::enum_values;

pub(super) struct Table(Vec<Section>);

struct Section {
    classes: Vec<&'static str>,
    /// A pattern of names, what follows its slash, and the effects.
    entries: Vec<(WildMatch, &'static str, &'static str)>,
}

impl Table {
    pub(super) fn new() -> Self {
        let mut sections = Vec::new();
        for line in include_str!("table.txt").lines().filter(|it| !it.starts_with('#')) {
            if let Some(classes) = line.strip_prefix('[') {
                let classes = classes.trim_end_matches(']').split(' ').collect();
                sections.push(Section { classes, entries: Vec::new() });
            } else if let (Some((names, effects)), Some(section)) =
                (line.split_once(':'), sections.last_mut())
            {
                let names = names.split(' ').map(|it| it.split_once('/').unwrap_or((it, "")));
                section.entries.extend(names.map(|it| (WildMatch::new(it.0), it.1, effects)));
            }
        }
        Self(sections)
    }

    pub(super) fn find(&self, call: &Writer) -> Option<&'static str> {
        let (scene, count) = (call.scene, call.arguments.len());
        let fits = |shape: &str| match shape {
            "" => true,
            "fn" => call.functions().next().is_some(),
            _ => shape.parse() == Ok(count),
        };
        // What another library adds to a class of the JDK may do anything, whatever its name.
        let owner = owner(scene, call.named);
        let is_declared = |class: &str| {
            let mut methods = scene
                .supertypes(call.named.class)
                .filter(|&it| scene[it] == *class)
                .flat_map(|it| &scene.class(it).methods);
            call.named.name != Symbol::INIT
                && methods.any(|it| {
                    it.signature.name == call.named.name && it.signature.ty == call.named.ty
                })
        };
        let is_meant = |classes: &[&str]| {
            scene[owner].starts_with("java.")
                || classes.iter().any(|&it| scene[owner] == *it || is_declared(it))
        };
        let sections = self.0.iter().filter(|it| {
            is_one_of(scene, call.named.class.into(), &it.classes) && is_meant(&it.classes)
        });
        let mut entries = sections.flat_map(|it| &it.entries);
        entries.find(|it| it.0.matches(&scene[call.named.name]) && fits(it.1)).map(|it| it.2)
    }
}

/// The operands that stand for new objects, beside the result.
const FRESH: [&str; 8] = ["entry", "future", "array", "list", "map", "group", "proxy", "consumer"];

/// The objects that effects have asked for, each with its name.
type Fresh = Vec<(&'static str, Local)>;

impl Writer<'_, '_> {
    /// Writes the effects of an entry. With callbacks they repeat.
    pub(super) fn follow(&mut self, effects: &str) {
        for container in self.this.into_iter().chain(self.arguments.clone()) {
            self.drain(container);
        }
        let fresh = self.fresh(effects);
        let has_callbacks = self.functions().next().is_some();
        let start = has_callbacks.then(|| self.script.begin_loop());
        for effect in effects.split(';').map(str::trim).filter(|it| !it.is_empty()) {
            self.perform(effect, &fresh);
        }
        if let Some(start) = start {
            self.script.end_loop(start);
        }
        self.call_hooks();
    }

    fn perform(&mut self, effect: &str, fresh: &Fresh) {
        if let Some((attempt, place)) = effect.split_once(" catch ") {
            let attempted = self.script.begin_attempt();
            self.perform(attempt, fresh);
            let (exception, after) = self.script.begin_handler(attempted);
            self.put(place, &[exception], fresh);
            return self.script.end_handler(after);
        }
        match effect.split_once(" = ") {
            Some((place, value)) => self.assign(place, value, fresh),
            None if effect == "later" => self.is_deferred = true,
            None => _ = self.evaluate(effect, fresh),
        }
    }

    fn fresh(&mut self, effects: &str) -> Fresh {
        let mut fresh = Fresh::default();
        if effects.contains("new") {
            fresh.push(("new", self.fresh_result()));
        }
        for name in FRESH {
            for ty in effects.contains(name).then(|| self.types_of(name)).into_iter().flatten() {
                fresh.push((name, self.script.allocate(ty)));
            }
        }
        fresh
    }

    fn types_of(&self, operand: &str) -> Vec<Type> {
        let scene = self.scene;
        let named = |names: &[&str]| names.iter().map(|it| scene.class_type(it)).collect();
        match operand {
            "entry" => named(&["java.util.Map$Entry"]),
            "future" => named(&["java.util.concurrent.Future"]),
            "consumer" => named(&[
                "java.util.function.Consumer",
                "java.util.function.IntConsumer",
                "java.util.function.LongConsumer",
                "java.util.function.DoubleConsumer",
            ]),
            "list" => named(&["java.util.List", "java.util.Set"]),
            "map" => named(&["java.util.Map"]),
            "array" => Vec::from_iter(Type::OBJECT.array()),
            // Which of them it is, only the cast that follows tells.
            "group" => {
                named(&["java.util.List", "java.util.Set", "java.util.Map", "java.util.Optional"])
            }
            _ => scene
                .application_classes()
                .filter(|it| it.is_interface())
                .map(|it| it.name.into())
                .collect(),
        }
    }

    fn assign(&mut self, place: &str, value: &str, fresh: &Fresh) {
        let values = self.evaluate(value, fresh);
        if place == "out" {
            // A string that comes out of a container may be made of anything in it.
            let is_text = self.result_type == Type::STRING && value.ends_with("[]");
            for value in values {
                let value = if is_text { self.read(value, Part::Text) } else { value };
                self.results.push(value);
            }
        } else if place == "throw" {
            values.into_iter().for_each(|it| self.script.may_throw(it));
        } else {
            self.put(place, &values, fresh);
        }
    }

    fn put(&mut self, place: &str, values: &[Local], fresh: &Fresh) {
        let (holder, part) = match place.strip_prefix("view ") {
            Some(view) => (view, Part::Backing),
            None => split_part(place).expect("a place ends in a part"),
        };
        for holder in self.evaluate(holder, fresh) {
            for &value in values {
                match part {
                    Part::Backing => self.share(holder, value),
                    Part::Contents => self.insert(holder, value),
                    _ => self.write(holder, part, value),
                }
            }
        }
    }

    /// The values of an expression; none if it names an argument that the method lacks.
    fn evaluate(&mut self, text: &str, fresh: &Fresh) -> Vec<Local> {
        if let Some((holder, part)) = split_part(text) {
            let mut holders = self.evaluate(holder, fresh);
            holders.retain(|&it| self.type_of(it).is_reference());
            return holders.into_iter().map(|it| self.read(it, part)).collect();
        }
        if let Some((function, operands)) = text.strip_suffix(')').and_then(|it| it.split_once('('))
        {
            return self.apply(function, operands, fresh);
        }
        let arguments = self.arguments.iter().copied();
        match text {
            "this" => Vec::from_iter(self.this),
            "a" | "b" | "c" => {
                arguments.skip(usize::from(text.as_bytes()[0] - b'a')).take(1).collect()
            }
            "last" => Vec::from_iter(arguments.last()),
            "all" => arguments.collect(),
            "causes" | "others" => {
                let is_cause =
                    |it| is_one_of(self.scene, self.type_of(it), &["java.lang.Throwable"]);
                arguments.filter(|&it| is_cause(it) == (text == "causes")).collect()
            }
            "even" | "odd" => arguments.skip(usize::from(text == "odd")).step_by(2).collect(),
            "each" => self.arguments.clone().into_iter().filter_map(|it| self.item(it)).collect(),
            "input" => self.inputs.clone(),
            _ if text == "new" || FRESH.contains(&text) => {
                fresh.iter().filter(|it| it.0 == text).map(|it| it.1).collect()
            }
            "constants" => {
                let arrays = self.script.call(InvokeKind::Static, enum_values(self.scene), &[]);
                Vec::from_iter(arrays.map(|it| self.read(it, Part::Contents)))
            }
            "" => Vec::new(),
            _ => unreachable!("the table has no operand `{text}`"),
        }
    }

    fn item(&mut self, argument: Local) -> Option<Local> {
        let is_numeric = self.this.is_none() && self.scene[self.named.class].ends_with("Stream");
        match self.type_of(argument) {
            ty if self.is_container(ty) => Some(self.read(argument, Part::Contents)),
            ty if is_value(self.scene, ty) => (is_numeric && ty.is_primitive()).then_some(argument),
            ty => functional_method(self.scene, ty)
                .is_none_or(|it| !is_run_by_summaries(self.scene, it))
                .then_some(argument),
        }
    }

    fn apply(&mut self, function: &str, operands: &str, fresh: &Fresh) -> Vec<Local> {
        let scene = self.scene;
        if matches!(function, "fn" | "this" | "a" | "b" | "c" | "last") {
            let mut arguments = Vec::new();
            for operand in operands.split(", ") {
                let values = self.evaluate(operand, fresh);
                match operand {
                    "input" => arguments.extend(values),
                    _ => arguments.extend(self.script.either(&values)),
                }
            }
            let functions = match function {
                "fn" => self.functions().collect(),
                _ => self.evaluate(function, fresh),
            };
            let call = |it| self.call(functional_method(scene, self.type_of(it))?, it, &arguments);
            return functions.into_iter().filter_map(call).collect();
        }
        let (receiver, name) = function.split_once('.').unwrap_or((operands, function));
        let values = self.evaluate(receiver, fresh).into_iter();
        let (class, name, result) = match name {
            "text" => return values.map(|it| self.read(it, Part::Text)).collect(),
            "show" => return values.map(|it| self.show(it, Part::Text)).collect(),
            "collect" => {
                let container = self.evaluate(operands, fresh)[0];
                return values.flat_map(|it| self.collect(it, container)).collect();
            }
            "call" => ("java.util.concurrent.Callable", name, Type::OBJECT),
            "compareTo" => {
                let method = scene.method_signature(
                    "java.lang.Comparable",
                    name,
                    &[Type::OBJECT],
                    Type::INT,
                );
                return values.filter_map(|it| self.call(method, it, &[it])).collect();
            }
            _ => ("java.lang.Throwable", name, Type::STRING),
        };
        let method = scene.method_signature(class, name, &[], result);
        values.filter_map(|it| self.call(method, it, &[])).collect()
    }

    /// The operands that are functions. The receiver counts only for what its interface implements.
    fn functions(&self) -> impl Iterator<Item = Local> {
        let is_function = |it: &Local| functional_method(self.scene, self.type_of(*it)).is_some();
        let this = self.this.filter(|_| self.is_concrete());
        this.into_iter().chain(self.arguments.iter().copied()).filter(is_function)
    }
}

fn split_part(text: &str) -> Option<(&str, Part)> {
    let suffixes = [("[]", Part::Contents), ("{}", Part::Keys), ("<>", Part::Everything)];
    suffixes.into_iter().find_map(|(suffix, part)| Some((text.strip_suffix(suffix)?, part)))
}
