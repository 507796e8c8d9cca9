//! The graph of a Jimple program, and the values that flow through it.

use flowthrough_core::flow::Direction;
use flowthrough_core::ir::{ClassKind, Scene, Stmt, Unit};
use flowthrough_interproc::ifds::*;
use flowthrough_interproc::{CallGraph, MethodId, Program};

pub fn scene_of(text: &str) -> Scene {
    let mut scene = Scene::new();
    let text = format!(
        "class java.lang.Object {{}} class java.lang.Throwable extends java.lang.Object {{}} {text}"
    );
    for class in flowthrough_jimple::parse(&scene, &text).unwrap() {
        scene.add_class(class).unwrap();
    }
    scene
}

/// The call graph from the method of this name.
pub fn calls_from<'s>(scene: &'s Scene, name: &str) -> CallGraph<'s> {
    let methods = scene.concrete_methods().map(|method| method.signature);
    Program::from_methods(scene, methods.filter(|it| &scene[it.name] == name)).cha().unwrap()
}

pub fn method_named(calls: &CallGraph<'_>, name: &str) -> MethodId {
    calls.methods().find(|&it| &calls.scene()[calls.method(it).signature.name] == name).unwrap()
}

/// The first unit of a method that assigns the local of this name.
pub fn definition(graph: &JimpleGraph<'_>, method: &str, local: &str) -> (Point, Variable) {
    let method = method_named(graph.call_graph(), method);
    let local = graph.body(method).local_named(local);
    let at = graph.points(method).find(|at| graph.body(method).defined_local(at.node) == local);
    (at.unwrap(), local.unwrap().into())
}

/// The variables that one value goes to, or comes from.
struct Copies<'a, const IS_FORWARD: bool>(&'a JimpleGraph<'a>, (Point, Variable));

impl<'a, const IS_FORWARD: bool> Copies<'a, IS_FORWARD> {
    fn flow(&self) -> ValueFlow<'a, 'a> {
        if IS_FORWARD { self.0.forwards() } else { self.0.backwards() }
    }

    /// The locals that are assigned the value, each after its method's name.
    fn names(&self, options: &IfdsOptions) -> Vec<String> {
        let (graph, mut names) = (self.0, Vec::new());
        let result = self.solve_with(graph, options).unwrap();
        for at in result.methods().flat_map(|method| graph.points(method)) {
            let body = graph.body(at.method);
            if let Stmt::Assign(local, _) | Stmt::Identity(local, _) = graph.stmt(at)
                && result.flow_after(at).contains(&&local.into())
            {
                names.push(format!(
                    "{}.{}",
                    &graph.scene()[body.signature().name],
                    body.local_name(local)
                ));
            }
        }
        names.sort();
        names
    }
}

impl<const IS_FORWARD: bool> IfdsProblem for Copies<'_, IS_FORWARD> {
    type Method = MethodId;
    type Node = Unit;
    type Fact = Variable;
    const DIRECTION: Direction = if IS_FORWARD { Direction::Forward } else { Direction::Backward };

    fn seeds(&self, seeds: &mut Seeds<Variable>) {
        seeds.after(self.1.0, self.1.1);
    }

    fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        out.extend(self.flow().normal(at, *fact.unwrap()));
    }

    fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        out.extend(self.flow().call(call, *fact.unwrap()));
    }

    fn return_flow(
        &self,
        call: Call,
        exit: Exit,
        fact: Option<&Variable>,
        out: &mut Facts<Variable>,
    ) {
        out.extend(self.flow().returned(call, exit, *fact.unwrap()));
    }

    fn exception_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        out.extend(self.flow().exception(at, *fact.unwrap()));
    }
}

const THROWN_TWO_LEVELS: &str = "
class E extends java.lang.Throwable {
    E same() { E self; self := @this: E; return self; }
    static void fail(E) { E thrown; thrown := @parameter0: E; throw thrown; }
    static void pass(E) { E passed; passed := @parameter0: E; staticinvoke <E: void fail(E)>(passed); return; }
    static void main() {
        E first, second, copy, other, cast;
        java.lang.Throwable caught;
        first = new E;
        second = new E;
        copy = virtualinvoke first.<E: E same()>();
        other = virtualinvoke second.<E: E same()>();
      begin:
        staticinvoke <E: void pass(E)>(copy);
      end:
        return;
      handler:
        caught := @caughtexception;
        cast = (E) caught;
        return;
        catch java.lang.Throwable from begin to end with handler;
    }
}";

const ON_THE_WAY: [&str; 7] = [
    "fail.thrown",
    "main.cast",
    "main.caught",
    "main.copy",
    "main.first",
    "pass.passed",
    "same.self",
];

#[test]
fn a_thrown_value_is_followed_through_callers_in_both_directions() {
    let scene = scene_of(THROWN_TWO_LEVELS);
    let calls = calls_from(&scene, "main");
    let (graph, options) = (JimpleGraph::new(&calls), IfdsOptions::new());
    assert_eq!(
        Copies::<true>(&graph, definition(&graph, "main", "first")).names(&options),
        ON_THE_WAY
    );
    assert_eq!(
        Copies::<false>(&graph, definition(&graph, "main", "cast")).names(&options),
        ON_THE_WAY
    );
}

#[test]
fn a_class_initialiser_runs_ahead_of_the_unit_that_triggers_it() {
    let scene = scene_of(
        "class B extends java.lang.Object {
            static void <clinit>() { return; }
            static B same(B) { B b; b := @parameter0: B; return b; }
        }
        class A extends java.lang.Object {
            static void main() { B x, y; x = null; y = staticinvoke <B: B same(B)>(x); return; }
        }",
    );
    let calls = calls_from(&scene, "main");
    let graph = JimpleGraph::new(&calls);
    let (site, _) = definition(&graph, "main", "y");
    let seen = graph.callees(site).enumerate().map(|(index, callee)| {
        let call = Call { site, callee, index };
        (graph.runs_before(call), graph.arguments(call).count(), graph.result(call).is_some())
    });
    assert_eq!(Vec::from_iter(seen), [(true, 0, false), (false, 1, true)]);
}

#[test]
fn facts_return_past_their_seed_only_on_request() {
    let scene = scene_of(THROWN_TWO_LEVELS);
    let calls = calls_from(&scene, "main");
    let graph = JimpleGraph::new(&calls);
    let problem = Copies::<true>(&graph, definition(&graph, "fail", "thrown"));
    assert_eq!(problem.names(&IfdsOptions::new()), ["fail.thrown"]);
    let names = problem.names(&IfdsOptions::new().returns_past_seeds(true));
    assert_eq!(names, ["fail.thrown", "main.cast", "main.caught"]);
}

#[test]
fn what_a_left_out_method_calls_becomes_a_root() {
    let scene = scene_of(THROWN_TWO_LEVELS);
    let calls = calls_from(&scene, "main");
    let graph = JimpleGraph::new(&calls).without(|method| &scene[method.signature.name] == "pass");
    assert_eq!(graph.roots(), ["main", "fail"].map(|name| method_named(&calls, name)));
    let names =
        Copies::<true>(&graph, definition(&graph, "main", "first")).names(&IfdsOptions::new());
    assert_eq!(names, ["main.copy", "main.first", "same.self"]);
}

#[test]
fn a_parameter_stands_for_its_argument_unless_it_is_assigned() {
    let scene = scene_of(
        "class A {
            void f(A, A) {
                A self, kept, changed, copy;
                self := @this: A; kept := @parameter0: A; changed := @parameter1: A;
                copy = kept; changed = self; return;
            }
            static void main() {
                A a, b, c;
                a = new A; b = new A; c = new A; virtualinvoke a.<A: void f(A,A)>(b, c); return;
            }
        }",
    );
    let calls = calls_from(&scene, "main");
    let graph = JimpleGraph::new(&calls);
    let [main, callee] = ["main", "f"].map(|name| method_named(&calls, name));
    let call = Call { site: graph.points(main).nth(3).unwrap(), callee, index: 0 };
    let argument = |it| Some(graph.body(main).local_name(graph.argument_in(call, it)?));
    let locals = ["self", "kept", "changed", "copy"].map(|it| definition(&graph, "f", it).1);
    assert_eq!(locals.map(argument), [Some("a"), Some("b"), None, None]);
    assert_eq!([Variable::Parameter(1), Variable::Result].map(argument), [Some("c"), None]);
}

#[test]
fn the_events_of_a_witness_are_its_copies_and_calls() {
    let scene = scene_of(THROWN_TWO_LEVELS);
    let calls = calls_from(&scene, "main");
    let graph = JimpleGraph::new(&calls);
    let result = Copies::<true>(&graph, definition(&graph, "main", "first")).solve(&graph).unwrap();
    let (at, copy) = definition(&graph, "main", "copy");
    let witness = result.witness(at.method, Stage::After(at.node), &copy).unwrap();
    let same: Vec<_> = graph.points(method_named(&calls, "same")).collect();
    let expected = [
        (at, Event::Enter),
        (same[0], Event::Change),
        (same[1], Event::Change),
        (at, Event::Leave),
    ];
    assert_eq!(events(&witness).collect::<Vec<_>>(), expected);
}

#[test]
fn without_libraries_a_lambda_is_still_entered_when_a_library_calls_it() {
    let mut scene = scene_of(
        r#"interface Task { public abstract void run(); }
        class Library {
            static void submit(Task) {
                Task task; task := @parameter0: Task; interfaceinvoke task.<Task: void run()>(); return;
            }
        }
        class Main {
            static void body(Main) { Main captured; captured := @parameter0: Main; return; }
            static void main() {
                Main made; Task lambda;
                made = new Main;
                lambda = dynamicinvoke "run" <Task (Main)>(made)
                    <java.lang.invoke.LambdaMetafactory: java.lang.invoke.CallSite metafactory()>(
                    methodtype: void __METHODTYPE__(),
                    methodhandle: "REF_INVOKE_STATIC" <Main: void body(Main)>,
                    methodtype: void __METHODTYPE__());
                staticinvoke <Library: void submit(Task)>(lambda);
                return;
            }
        }"#,
    );
    for name in ["Library", "Task"] {
        let name = scene.class_name(name);
        scene.class_mut(name).kind = ClassKind::Library;
    }
    let calls = calls_from(&scene, "main");
    let [main, submit, body] = ["main", "submit", "body"].map(|name| method_named(&calls, name));
    let run = calls.callees(submit).next().unwrap();
    let graph = JimpleGraph::new(&calls).without_libraries();
    assert_eq!([main, submit, run, body].map(|it| graph.is_entered(it)), [true, false, true, true]);
    assert!(graph.roots().contains(&run) && !graph.roots().contains(&body));

    let holders = |graph| {
        Copies::<true>(graph, definition(graph, "main", "lambda")).names(&IfdsOptions::default())
    };
    let whole = JimpleGraph::new(&calls);
    assert_eq!(holders(&graph), ["main.lambda"]);
    assert!(holders(&whole).contains(&"submit.task".to_owned()));
}
