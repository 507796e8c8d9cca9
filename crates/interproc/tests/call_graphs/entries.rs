//! Entry points, callbacks and exclusions.

use flowthrough_core::ir::{Body, BodyError, BodySource, Class, Method, Scene};
use flowthrough_interproc::{Context, Program, ProgramError};

use crate::{gaps, graphs, id, names, scene, signature, types};

const LIBRARY: &str = "
    public interface Listener { public abstract void hear(); }
    class Engine { void turn() { return; } }
    class Unused { public void never() { return; } }
    public class Car {
        private Engine engine;
        public void <init>() {
            Car this; Engine e;
            this := @this: Car; e = new Engine; this.<Car: Engine engine> = e;
            return;
        }
        public void drive(Listener) {
            Car this; Engine e; Listener l;
            this := @this: Car; l := @parameter0: Listener;
            e = this.<Car: Engine engine>;
            virtualinvoke e.<Engine: void turn()>();
            interfaceinvoke l.<Listener: void hear()>();
            return;
        }
        private void hidden() { return; }
    }";

#[test]
fn stand_ins_are_constructed_or_else_unknown() {
    let scene = scene(LIBRARY);
    let listed = Program::from_methods(&scene, [signature(&scene, "Car.drive")]);
    for graph in [Program::library(&scene), listed].iter().flat_map(graphs) {
        assert_eq!(names(&graph, graph.methods()), "Car.<init> Car.drive Engine.turn");
        assert_eq!(gaps(&graph), ["Car.drive: unknown-receiver"]);
    }
}

#[test]
fn a_callback_exchanges_objects_with_unresolved_sites() {
    let scene = scene(
        "class Token {}
        class Plugin {
            void <init>(Token) { Token t; t := @parameter0: Token; return; }
            void start() { return; }
        }
        class Main {
            static native java.lang.Object load(Token);
            static void main() {
                Token t; java.lang.Object o; Plugin p;
                t = new Token;
                o = staticinvoke <Main: java.lang.Object load(Token)>(t);
                p = (Plugin) o;
                virtualinvoke p.<Plugin: void start()>();
                return;
            }
        }",
    );
    let program =
        Program::from_main(&scene, "Main").with_callbacks([signature(&scene, "Plugin.<init>")]);
    for graph in graphs(&program) {
        assert_eq!(names(&graph, graph.callers(id(&graph, "Plugin.start"))), "Main.main");
        assert_eq!(names(&graph, graph.entry_points().to_vec()), "Main.main");
    }
    for context in [Context::Insensitive, Context::Objects(2)] {
        assert_eq!(types(&program.points_to_with(context).unwrap(), "Plugin.<init>.t"), "Token");
    }
}

#[test]
fn an_excluded_method_is_a_listed_leaf() {
    let scene = scene(LIBRARY);
    let drive = signature(&scene, "Car.drive");
    for graph in graphs(&Program::library(&scene).excluding(|it| it.signature == drive)) {
        assert_eq!(names(&graph, graph.methods()), "Car.<init> Car.drive");
        assert_eq!(gaps(&graph), ["Car.drive: excluded"]);
        assert!(graph.body(id(&graph, "Car.drive")).is_none());
    }
}

#[test]
fn a_wrong_entry_point_is_an_error() {
    let scene = scene(LIBRARY);
    let error = |program: Program| program.rta().unwrap_err();
    assert_eq!(error(Program::from_main(&scene, "Bus")), ProgramError::NoSuchClass("Bus".into()));
    assert_eq!(error(Program::from_main(&scene, "Car")), ProgramError::NoMain("Car".into()));
    let fly = scene.method_signature("Car", "fly", &[], flowthrough_core::ir::Type::VOID);
    let message = error(Program::from_methods(&scene, [fly])).to_string();
    assert_eq!(message, "the entry point <Car: void fly()> does not exist");
    assert_eq!(Program::main_classes(&scene), []);
}

#[test]
fn a_body_that_cannot_be_built_is_listed() {
    struct Broken;
    impl BodySource for Broken {
        fn build_body(&self, scene: &Scene, method: &Method, _: u32) -> Result<Body, BodyError> {
            Err(BodyError::new(scene, method.signature, None, "it is broken"))
        }
    }
    let mut scene = scene(LIBRARY);
    let engine = scene.class_name("Engine");
    scene.class_mut(engine).methods[0].set_body_source(std::sync::Arc::new(Broken), 0);
    for graph in graphs(&Program::library(&scene)) {
        assert_eq!(gaps(&graph), ["Car.drive: unknown-receiver", "Engine.turn: bad-body"]);
    }
}

#[test]
fn an_edit_of_the_scene_forgets_synthetic_classes() {
    let mut scene = scene(LIBRARY);
    let (name, engine) = (scene.class_name("Derived"), scene.class_name("Engine"));
    let mut class = Class::new(name);
    class.methods.clone_from(&scene.class(engine).methods);
    scene.synthetic_class(name, || class);
    assert_eq!(scene.synthetic_class(name, || Class::new(name)).methods.len(), 1);
    scene.class_mut(engine);
    assert_eq!(scene.synthetic_class(name, || Class::new(name)).methods.len(), 0);
}
