//! What a container calls on its own accord: `equals`, `hashCode`, and its own methods that the
//! application overrides.

use flowthrough_core::ir::{Local, Modifiers, Type};

use super::writer::Writer;
use super::{Part, is_one_of, is_value};

impl Writer<'_, '_> {
    /// Compares the first argument with the keys or elements, unless the method only appends it.
    pub(super) fn compare_argument(&mut self) {
        let (Some(this), Some(&argument)) = (self.this, self.arguments.first()) else { return };
        let is = |names: &[&str]| is_one_of(self.scene, self.type_of(this), names);
        let name = &self.scene[self.named.name];
        let searches = ["contains", "remove", "indexOf", "lastIndexOf"];
        let is_skipped = self.type_of(argument) != Type::OBJECT
            || !is(&["java.util.Map", "java.util.Collection"])
            || is(&["java.util.List", "java.util.Queue"])
                && !searches.iter().any(|it| name.starts_with(it));
        if !is_skipped {
            let part = if is(&["java.util.Map"]) { Part::Keys } else { Part::Contents };
            let held = self.read(this, part);
            self.compare(argument, held);
        }
    }

    fn compare(&mut self, value: Local, other: Local) {
        let (scene, class) = (self.scene, "java.lang.Object");
        self.call(scene.method_signature(class, "hashCode", &[], Type::INT), value, &[]);
        let equals = scene.method_signature(class, "equals", &[Type::OBJECT], Type::BOOLEAN);
        self.call(equals, value, &[other]);
    }

    /// Adds to a container's contents, also by the methods that the application gives it for that.
    pub(super) fn insert(&mut self, container: Local, value: Local) {
        self.write(container, Part::Contents, value);
        let (scene, ty) = (self.scene, self.type_of(container));
        for method in self.callbacks.overridden(scene, ty) {
            if method.name == self.named.name || !self.is_container(ty) {
                continue;
            }
            let arguments = match (&scene[method.name], &scene[method.ty].parameters[..]) {
                ("add" | "offer", [Type::OBJECT]) => vec![value],
                ("put", [_, _]) => vec![self.read(container, Part::Keys), value],
                _ => continue,
            };
            self.call(method, container, &arguments);
        }
    }

    /// Calls the protected methods that the application overrides, with what the receiver holds.
    pub(super) fn call_hooks(&mut self) {
        let (scene, Some(this)) = (self.scene, self.this) else { return };
        for method in self.callbacks.overridden(scene, self.type_of(this)) {
            let declared = scene.resolve_method(method).candidate();
            let parameters = &scene[method.ty].parameters;
            if parameters.is_empty()
                || !declared.is_some_and(|it| it.modifiers.contains(Modifiers::PROTECTED))
            {
                continue;
            }
            let mut values = vec![self.read(this, Part::Contents)];
            values.extend(&self.arguments);
            for &ty in parameters.iter().filter(|&&it| !is_value(scene, it)) {
                let view = self.script.allocate(ty);
                self.share(view, this);
                values.push(view);
            }
            let value = self.script.either(&values).expect("there are contents");
            self.call(method, this, &vec![value; parameters.len()]);
        }
    }
}
