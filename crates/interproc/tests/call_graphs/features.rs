//! What the JVM does beside ordinary calls, and what cannot be resolved.

use flowthrough_interproc::{CallKind, Context, PointsToOptions, Program, ProgramError};

use crate::{gaps, graphs, id, local, names, scene, types};

pub const SHAPES: &str = "
    public interface Shape { public abstract void draw(); }
    public class Dot implements Shape { public void draw() { return; } }
    public class Line implements Shape { public void draw() { return; } }
    public class Ring implements Shape { public void draw() { return; } }
    class Main { static void main() {
        Shape a, b;
        a = new Dot; b = new Line;
        interfaceinvoke a.<Shape: void draw()>();
        return;
    } }";

#[test]
fn each_algorithm_has_its_precision() {
    let scene = scene(SHAPES);
    let callees = graphs(&Program::from_main(&scene, "Main"))
        .map(|it| names(&it, it.callees(id(&it, "Main.main"))));
    assert_eq!(callees, ["Dot.draw Line.draw Ring.draw", "Dot.draw Line.draw", "Dot.draw"]);
}

#[test]
fn classes_are_initialised_as_the_jvm_does() {
    let initializer = "static void <clinit>() { return; }";
    let scene = scene(&format!(
        "interface Plain {{ {initializer} }}
        interface Rich {{ {initializer} public void help() {{ return; }} }}
        class Base {{ static int count; {initializer} }}
        class Heir extends Base {{ {initializer} }}
        class Made implements Plain, Rich {{ {initializer} }}
        class Main {{ {initializer} static void main() {{
            int i; Made m;
            i = <Heir: int count>; m = new Made;
            return;
        }} }}"
    ));
    for graph in graphs(&Program::from_main(&scene, "Main")) {
        let main = id(&graph, "Main.main");
        assert_eq!(names(&graph, graph.callees(main)), "Base.<clinit> Made.<clinit> Rich.<clinit>");
        assert!(graph.edges_from(main).all(|edge| edge.kind == CallKind::Initializer));
        assert_eq!(names(&graph, graph.roots().to_vec()), "Main.<clinit> Main.main");
    }
}

#[test]
fn a_finalizer_gets_the_object() {
    let scene = scene(
        "class File { protected void finalize() { File this; this := @this: File; return; } }
        class Main { static void main() { File f; f = new File; return; } }",
    );
    let program = Program::from_main(&scene, "Main");
    for graph in graphs(&program) {
        let kinds: Vec<_> =
            graph.edges_into(id(&graph, "File.finalize")).map(|it| it.kind).collect();
        assert_eq!(kinds, [CallKind::Finalizer]);
    }
    assert_eq!(types(&program.points_to().unwrap(), "File.finalize.this"), "File");
}

#[test]
fn a_lambda_carries_what_it_captures() {
    let scene = scene(
        r#"interface Getter { public abstract java.lang.Object get(); }
        class Box {}
        class Main {
            static java.lang.Object body(Box) { Box b; b := @parameter0: Box; return b; }
            static void main() {
                Box b; Getter g; java.lang.Object o;
                b = new Box;
                g = dynamicinvoke "get" <Getter (Box)>(b)
                    <java.lang.invoke.LambdaMetafactory: java.lang.invoke.CallSite metafactory()>(
                    methodtype: java.lang.Object __METHODTYPE__(),
                    methodhandle: "REF_INVOKE_STATIC" <Main: java.lang.Object body(Box)>,
                    methodtype: java.lang.Object __METHODTYPE__());
                o = interfaceinvoke g.<Getter: java.lang.Object get()>();
                return;
            }
        }"#,
    );
    let program = Program::from_main(&scene, "Main");
    for graph in graphs(&program) {
        let path = graph.shortest_path([id(&graph, "Main.main")], id(&graph, "Main.body")).unwrap();
        assert_eq!(
            path.iter().map(|&it| graph.is_model(it)).collect::<Vec<_>>(),
            [false, true, false]
        );
        graph.methods().for_each(|it| graph.body(it).unwrap().validate(&scene).unwrap());
        assert_eq!(graph.unresolved(), []);
    }
    assert_eq!(types(&program.points_to().unwrap(), "Main.main.o"), "Box");
}

#[test]
fn making_a_lambda_initializes_an_interface_with_default_methods() {
    let scene = scene(
        r#"interface Task {
            public abstract void run();
            public void twice() { return; }
            static void <clinit>() { return; }
        }
        class Main { static void main() {
            Task t;
            t = dynamicinvoke "run" <Task ()>()
                <java.lang.invoke.LambdaMetafactory: java.lang.invoke.CallSite metafactory()>(
                methodtype: void __METHODTYPE__(),
                methodhandle: "REF_INVOKE_STATIC" <Main: void main()>,
                methodtype: void __METHODTYPE__());
            return;
        } }"#,
    );
    for graph in graphs(&Program::from_main(&scene, "Main")) {
        assert_eq!(names(&graph, graph.callers(id(&graph, "Task.<clinit>"))), "Main.main");
    }
}

#[test]
fn what_is_unknown_is_listed() {
    let scene = scene(
        "class Known { void work() { return; } }
        class Main {
            static native java.lang.Object fetch();
            static void typo() { staticinvoke <Known: void absent()>(); return; }
            static void lost() { staticinvoke <Missing: void run()>(); return; }
            static void idle() { Known k; k = null; virtualinvoke k.<Known: void work()>(); return; }
            static void main() {
                java.lang.Object o; Known k;
                staticinvoke <Main: void lost()>();
                staticinvoke <Main: void idle()>();
                o = staticinvoke <Main: java.lang.Object fetch()>();
                k = (Known) o;
                virtualinvoke k.<Known: void work()>();
                return;
            }
        }",
    );
    let [cha, rta, points_to] = graphs(&Program::from_main(&scene, "Main")).map(|it| gaps(&it));
    assert_eq!(cha, ["Main.lost: missing-class", "Main.fetch: native"]);
    assert_eq!(rta, cha);
    assert_eq!(
        points_to,
        ["Main.main: unknown-receiver", "Main.lost: missing-class", "Main.fetch: native"]
    );
    for graph in graphs(&Program::from_methods(&scene, [crate::signature(&scene, "Main.typo")])) {
        assert_eq!(gaps(&graph), ["Main.typo: missing-method"]);
    }
}

#[test]
fn a_class_with_a_missing_superclass_may_fit_any_interface() {
    let scene = scene(
        "interface Task { public abstract void run(); }
        class Odd extends Missing { public void run() { return; } }
        class Main { static void main() {
            Odd o; Task t;
            o = new Odd; t = (Task) o;
            interfaceinvoke t.<Task: void run()>();
            return;
        } }",
    );
    for graph in graphs(&Program::from_main(&scene, "Main")) {
        assert_eq!(names(&graph, graph.callees(id(&graph, "Main.main"))), "Odd.run");
    }
}

#[test]
fn a_handler_catches_what_instructions_throw() {
    let scene = scene(
        "class Main { static void main() {
            int i; java.lang.Throwable e;
          begin: i = 1 / 0;
          end: return;
          handler: e := @caughtexception; return;
            catch java.lang.ArithmeticException from begin to end with handler;
        } }",
    );
    let result = Program::from_main(&scene, "Main").points_to().unwrap();
    assert_eq!(types(&result, "Main.main.e"), "java.lang.ArithmeticException");
}

#[test]
fn context_separates_calls_and_has_a_limit() {
    let calls: String = (0..12).map(|_| "o = staticinvoke <Main: Main same(Main)>(p);").collect();
    let scene = scene(&format!(
        "class Main {{
            static Main same(Main) {{ Main p, o; p := @parameter0: Main; {calls} return p; }}
            static void main() {{
                Main a, b, x, y;
                a = new Main; x = staticinvoke <Main: Main same(Main)>(a);
                b = new Main; y = staticinvoke <Main: Main same(Main)>(b);
                return;
            }}
        }}"
    ));
    let program = Program::from_main(&scene, "Main");
    for (context, expected) in [(Context::Insensitive, true), (Context::CallSites(1), false)] {
        let result = program.points_to_with(context).unwrap();
        let [x, y] = ["Main.main.x", "Main.main.y"].map(|it| local(result.call_graph(), it));
        assert_eq!(result.may_alias(x, y), expected);
    }
    let options = PointsToOptions::from(Context::CallSites(20)).memory_limit(2);
    assert!(matches!(
        program.points_to_with(options),
        Err(ProgramError::TooLarge { limit: 2, .. })
    ));
    let options = PointsToOptions::from(Context::CallSites(20)).work_limit(10_000);
    assert!(matches!(
        program.points_to_with(options),
        Err(ProgramError::TooSlow { limit: 10_000, .. })
    ));
}
