//! Summaries of the methods that make a function or a collector out of their operands.
//!
//! The result is an object of the summary's own class, which keeps the operands in fields and does
//! the work when it is called. So what goes in at one call comes out at that call alone.

use flowthrough_core::ir::{
    Class, Field, FieldSignature, Local, MethodSignature, Modifiers, Scene, Type,
};

use super::Part;
use super::callbacks::functional_method;
use super::writer::Writer;
use crate::model::script::Script;

const COLLECTOR: &str = "java.util.stream.Collector";
const FUNCTION: &str = "java.util.function.Function";

impl Writer<'_, '_> {
    /// Makes the summary return a closure with these effects, and completes its class.
    pub(super) fn close_over(mut self, effects: &str, class: &mut Class) {
        let (scene, interface) = (self.scene, self.result_type);
        let is_collector = interface == scene.class_type(COLLECTOR);
        let function = if is_collector { scene.class_type(FUNCTION) } else { interface };
        let Some(method) = functional_method(scene, function) else {
            self.assume_the_most();
            return self.complete(class);
        };
        class.interfaces.extend(interface.as_class());
        let closure = self.script.allocate(class.name.into());
        let mut script = Script::new(scene, MethodSignature { class: class.name, ..method }, false);
        let mut operands = Vec::new();
        for (index, operand) in self.script.inputs.clone().into_iter().enumerate() {
            let (name, ty) = (scene.symbol(&format!("captured{index}")), self.type_of(operand));
            let field = FieldSignature { class: class.name, name, ty };
            class.fields.push(Field::new(field, Modifiers::FINAL));
            self.script.store(Some(closure), field, operand);
            operands.push(script.load(Some(script.inputs[0]), field));
        }
        let mut inner = Writer {
            this: self.this.map(|_| operands.remove(0)),
            arguments: operands,
            inputs: script.inputs[1..].to_vec(),
            named: method,
            result_type: scene[method.ty].result,
            results: Vec::new(),
            script,
            ..self
        };
        inner.follow(effects);
        class.methods.extend([self.script.into_method(Some(closure)), inner.finish()]);
        if is_collector {
            class.interfaces.extend(function.as_class());
            let finisher = MethodSignature { class: class.name, ..finisher(scene) };
            let script = Script::new(scene, finisher, false);
            let this = script.inputs[0];
            class.methods.push(script.into_method(Some(this)));
        }
    }

    /// What a collector makes of a container's contents. The finisher of a library's collector does
    /// all the work, and one of the application is run step by step.
    pub(super) fn collect(&mut self, collector: Local, container: Local) -> Vec<Local> {
        let (scene, element) = (self.scene, self.read(container, Part::Contents));
        let mut run = |getter: &str, class: &str, name: &str, result, arguments: &[Local]| {
            let getter = scene.method_signature(COLLECTOR, getter, &[], scene.class_type(class));
            let function = self.call(getter, collector, &[])?;
            let parameters = vec![Type::OBJECT; arguments.len()];
            self.call(scene.method_signature(class, name, &parameters, result), function, arguments)
        };
        let state = run("supplier", "java.util.function.Supplier", "get", Type::OBJECT, &[]);
        let state = state.expect("it has a result");
        let pair = [state, element];
        run("accumulator", "java.util.function.BiConsumer", "accept", Type::VOID, &pair);
        let finished = [container, state]
            .map(|input| run("finisher", FUNCTION, "apply", Type::OBJECT, &[input]));
        finished.into_iter().flatten().chain([state]).collect()
    }
}

fn finisher(scene: &Scene) -> MethodSignature {
    scene.method_signature(COLLECTOR, "finisher", &[], scene.class_type(FUNCTION))
}
