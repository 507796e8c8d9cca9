//! Counting the checks that run.

use flowthrough_core::ir::{
    Body, BodyBuilder, Class, ClassKind, ClassName, Constant, Dialect, DuplicateClass, Field,
    FieldSignature, Invoke, InvokeKind, Method, MethodSignature, Modifiers, Place, Scene, Stmt,
    Symbol, Type,
};

use super::ClaimKind;
use super::report::{concatenate, write_to_standard_error};
use crate::instrument::{Code, Instrumentation};

/// Where a JVM runs its shutdown hooks.
const SHUTDOWN: (&str, &str) = ("java.lang.Shutdown", "runHooks");

/// A class that counts the checks that run, and writes the numbers to file descriptor 2 when the
/// JVM exits. Threads do not wait for each other to count, so with several the numbers may be low.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    name: ClassName,
    /// A shutdown hook cannot be added while the JVM boots. So where `java.base` is the
    /// application, its own code calls the counter.
    is_in_java_base: bool,
}

impl Counter {
    /// Adds the class to a scene's application. It joins one of the application's packages, so
    /// that it is in the same module.
    pub fn add_to(scene: &mut Scene) -> Result<Self, DuplicateClass> {
        let counter = Self::new(scene);
        scene.add_class(counter.class(scene)).map(|()| counter)
    }

    /// Whether a body is the counter's own, which must not count itself.
    pub(super) fn owns(&self, body: &Body) -> bool {
        body.signature().class == self.name
    }

    fn new(scene: &Scene) -> Self {
        let first = scene.application_class_names().map(|name| &scene[name]).min();
        let package = first.and_then(|name| name.rfind('.').map(|dot| &name[..=dot]));
        Self {
            name: scene.class_name(&format!("{}$FlowthroughCounter", package.unwrap_or_default())),
            is_in_java_base: scene.class(scene.class_name(SHUTDOWN.0)).kind
                == ClassKind::Application,
        }
    }

    fn class(&self, scene: &Scene) -> Class {
        let public_static = Modifiers::PUBLIC | Modifiers::STATIC;
        let mut class = Class::new(self.name);
        class.modifiers = Modifiers::PUBLIC | Modifiers::SUPER | Modifiers::SYNTHETIC;
        class.fields =
            ClaimKind::ALL.map(|it| Field::new(self.field(scene, it), public_static)).into();
        class.methods.push(self.method(scene, "report", public_static, |code| self.report(code)));
        if !self.is_in_java_base {
            class.superclass = Some(scene.class_name("java.lang.Thread"));
            class.methods.extend([
                self.method(scene, "<init>", Modifiers::NONE, |_| {}),
                self.method(scene, "run", Modifiers::PUBLIC, |code| {
                    code.call(self.signature(scene, "report"), &[]);
                }),
                self.method(scene, "<clinit>", Modifiers::STATIC, |code| {
                    code.ignoring_exceptions(|code| self.add_hook(code));
                }),
            ]);
        }
        class
    }

    pub(super) fn count(&self, code: &mut Code<'_>, kind: ClaimKind) {
        code.increment(Place::StaticField(self.field(code.scene(), kind)), Constant::Long(1));
    }

    pub(super) fn hook_shutdown(
        &self,
        scene: &Scene,
        body: &Body,
        probes: &mut Instrumentation<'_>,
    ) {
        let method = body.signature();
        if (&scene[method.class], &scene[method.name]) == SHUTDOWN {
            probes.on_return(|code, _| code.call(self.signature(scene, "report"), &[]));
        }
    }

    fn field(&self, scene: &Scene, kind: ClaimKind) -> FieldSignature {
        FieldSignature { class: self.name, name: scene.symbol(kind.name()), ty: Type::LONG }
    }

    fn signature(&self, scene: &Scene, name: &str) -> MethodSignature {
        scene.method_signature(&scene[self.name], name, &[], Type::VOID)
    }

    /// A method without parameters or result that runs this code.
    fn method(
        &self,
        scene: &Scene,
        name: &str,
        modifiers: Modifiers,
        write: impl FnOnce(&mut Code<'_>),
    ) -> Method {
        let signature = self.signature(scene, name);
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        if signature.name == Symbol::INIT {
            // A thread without a name would take a number from the program's threads.
            let name = [Constant::String(scene.string("flowthrough")).into()];
            let parent =
                scene.method_signature("java.lang.Thread", "<init>", &[Type::STRING], Type::VOID);
            let this = Some(builder.this("this"));
            builder.push(Stmt::Invoke(Invoke::new(InvokeKind::Special, parent, this, &name)));
        }
        builder.push(Stmt::ReturnVoid);
        let empty = builder.finish().expect("it has no labels");
        let mut probes = Instrumentation::new(scene, &empty);
        probes.at_entry(write);
        let mut method = Method::new(signature, modifiers);
        method.set_body(probes.finish().expect("the code is ours"));
        method
    }

    fn add_hook(&self, code: &mut Code<'_>) {
        const RUNTIME: &str = "java.lang.Runtime";
        let (scene, thread) = (code.scene(), code.scene().class_type("java.lang.Thread"));
        let get_runtime =
            scene.method_signature(RUNTIME, "getRuntime", &[], scene.class_type(RUNTIME));
        let add = scene.method_signature(RUNTIME, "addShutdownHook", &[thread], Type::VOID);
        let hook = code.construct(self.signature(scene, "<init>"), &[]);
        let runtime = code.result_of(get_runtime, &[]);
        code.call_on(runtime, add, &[hook.into()]);
    }

    fn report(&self, code: &mut Code<'_>) {
        let scene = code.scene();
        let show =
            scene.method_signature("java.lang.String", "valueOf", &[Type::LONG], Type::STRING);
        let counts = ClaimKind::ALL
            .map(|it| code.compute(Type::LONG, Place::StaticField(self.field(scene, it))));
        let mut parts = vec![code.string("flowthrough: checks run: ")];
        for (kind, count) in ClaimKind::ALL.into_iter().zip(counts) {
            let end = if ClaimKind::ALL.last() == Some(&kind) { "\n" } else { ", " };
            parts.push(code.result_of(show, &[count.into()]).into());
            parts.push(code.string(&format!(" {}{end}", kind.name())));
        }
        let line = concatenate(code, parts);
        code.ignoring_exceptions(|code| write_to_standard_error(code, line));
    }
}
