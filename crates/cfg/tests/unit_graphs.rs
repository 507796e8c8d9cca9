//! Unit graphs, the throw analysis and block graphs, on small methods.

use flowthrough_cfg::{Block, BlockGraph, ThrowAnalysis, UnitGraph, UnitThrowAnalysis};
use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, EdgeKind, Segment};
use flowthrough_core::ir::{Body, Class, Scene, Stmt};
use flowthrough_jimple::{Printer, parse_body};

/// A method of class `C` whose unit 1 is `statement`, under one trap for each of `caught`.
fn covered(scene: &Scene, statement: &str, caught: &[&str]) -> Body {
    let handlers = (0..caught.len()).map(|n| format!("handler{n}: e := @caughtexception; return;"));
    let traps = caught.iter().enumerate();
    let traps = traps.map(|(n, class)| format!("catch {class} from begin to end with handler{n};"));
    let text = format!(
        "class C {{ void f() {{
            C c; int i; double d; int[] ints; java.lang.Object[] objects; java.lang.Throwable e; Base base;
            c := @this: C;
            begin: {statement};
            end: return;
            {} }} }}",
        handlers.chain(traps).collect::<String>()
    );
    let class = flowthrough_jimple::parse(scene, &text).unwrap().remove(0);
    class.methods[0].body(scene).unwrap().clone()
}

fn scene() -> Scene {
    let mut scene = Scene::new();
    let throwable = "java.lang.Throwable";
    for (name, parent) in [
        ("Base", throwable),
        ("Derived", "Base"),
        ("Other", throwable),
        (throwable, "java.lang.Object"),
    ] {
        let mut class = Class::new(scene.class_name(name));
        class.superclass = Some(scene.class_name(parent));
        scene.add_class(class).unwrap();
    }
    scene
}

/// Checks which of the traps get an edge from the statement, and whether it escapes.
#[track_caller]
fn check(statement: &str, caught: &[&str], expected: &[usize], escapes: bool) {
    let scene = scene();
    let body = covered(&scene, statement, caught);
    let (graph, unit) = (UnitGraph::exceptional(&scene, &body), body.unit_at(1));
    let trap_of = |handler| body.traps().iter().position(|it| it.handler == handler).unwrap();
    assert_eq!(graph.handlers(unit).map(trap_of).collect::<Vec<_>>(), expected, "{statement}");
    assert_eq!(graph.escapes(unit), escapes, "{statement}");
    let throws = UnitThrowAnalysis::new(&scene, &body);
    assert_eq!(throws.can_throw(unit), !throws.might_throw(unit).is_empty(), "{statement}");
}

const ANY: &str = "java.lang.Throwable";
const ARITHMETIC: &str = "java.lang.ArithmeticException";
const DYNAMIC: &str = r#"dynamicconstant "n" <int> <C: int make(java.lang.invoke.MethodHandles$Lookup,java.lang.String,java.lang.Class)>()"#;
const ERROR: &str = "java.lang.Error";
const INDEX: &str = "java.lang.IndexOutOfBoundsException";
const NULL: &str = "java.lang.NullPointerException";
const STORE: &str = "java.lang.ArrayStoreException";

#[test]
fn some_statements_never_throw() {
    for statement in
        ["i = i + 1", "i = i / 2", "d = d / d", "d = (double) i", "nop", "c = null", "goto end"]
    {
        check(statement, &[ANY], &[], false);
    }
}

#[test]
fn the_jvms_exceptions_go_only_to_their_handlers() {
    check("i = 1 / i", &[NULL, ARITHMETIC, ANY], &[1], false);
    check("i = i % 0", &["Missing"], &[], true);
    check("i = ints[0]", &[INDEX, STORE, NULL], &[0, 2], false);
    check("ints[0] = i", &[STORE], &[], true);
    check("objects[0] = c", &[STORE], &[0], true);
    check("i = lengthof ints", &["java.lang.RuntimeException", NULL], &[0], false);
    check("c = (C) e", &["java.lang.ClassCastException", ERROR], &[0, 1], false);
    check(
        "ints = newarray (int)[3]",
        &["java.lang.NegativeArraySizeException", ERROR],
        &[1],
        false,
    );
    check("ints = newarray (int)[i]", &[ERROR], &[0], true);
    check("entermonitor c", &[NULL], &[0], false);
    check("exitmonitor c", &[NULL], &[0], true);
}

#[test]
fn resolving_a_symbol_may_fail() {
    check("i = c.<C: int x>", &[NULL, "java.lang.NoSuchFieldError", "Missing"], &[0, 1], true);
    check("i = c instanceof Base", &["java.lang.LinkageError"], &[0], false);
    check("if c == class \"LBase;\" goto end", &[NULL, ERROR], &[1], false);
}

#[test]
fn calls_and_class_initializers_may_throw_anything() {
    for statement in ["staticinvoke <C: void g()>()", "base = new Base", "i = <Base: int x>"] {
        check(statement, &["Missing", ARITHMETIC, ANY, ERROR], &[0, 1, 2], false);
    }
    check("c = new C", &["Missing", ERROR], &[1], false);
}

#[test]
fn a_default_method_may_start_the_initializer_of_its_own_interface() {
    let mut scene = Scene::new();
    let text = "interface I extends java.lang.Object {
        static final int x;
        int byDefault() { int i; i = <I: int x>; return i; }
        static int own() { int i; i = <I: int x>; return i; } }";
    scene.add_class(flowthrough_jimple::parse(&scene, text).unwrap().remove(0)).unwrap();
    let runs_code = scene.class(scene.class_name("I")).methods.iter().map(|method| {
        let body = method.body(&scene).unwrap();
        UnitThrowAnalysis::new(&scene, body).may_run_code(body.unit_at(0))
    });
    assert_eq!(runs_code.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_dynamic_constant_runs_code_wherever_it_stands() {
    for statement in ["i = #", "i = i + #", "ints[0] = #", "if i == # goto end"] {
        check(&statement.replace('#', DYNAMIC), &["Missing", ANY], &[0, 1], false);
    }
}

#[test]
fn a_throw_goes_by_the_type_of_its_operand() {
    check("throw base", &["Other", "Derived", "Missing", "Base", NULL, ANY], &[1, 2, 3, 4], false);
    check("throw null", &["Base", NULL], &[1], false);
}

#[test]
fn the_brief_graph_starts_at_handlers_and_ends_at_throws() {
    let scene = scene();
    let body = covered(&scene, "throw e", &[ANY]);
    let indices = |units: Vec<_>| units.into_iter().map(|it| body.index_of(it)).collect::<Vec<_>>();
    let (brief, exceptional) = (UnitGraph::brief(&body), UnitGraph::exceptional(&scene, &body));
    assert_eq!(
        [brief.heads().collect(), brief.tails().collect()].map(indices),
        [vec![0, 3], vec![1, 2, 4]]
    );
    assert_eq!(
        [exceptional.heads().collect(), exceptional.tails().collect()].map(indices),
        [vec![0], vec![2, 4]]
    );
    assert!(!exceptional.is_reachable(body.unit_at(2)));
}

const BRANCHES: &str = "
    static void f(int) {
        int i;
        i := @parameter0: int;
      again:
        if i == 0 goto test;
      test:
        lookupswitch(i) { case 1: goto again; case 2: goto again; default: goto done; };
      done:
        i = 1;
        return;
    }";

#[test]
fn edges_keep_their_order_and_kind_also_after_an_edit() {
    use EdgeKind::{Case, Default, FallThrough, Taken};
    let scene = Scene::new();
    let mut body = parse_body(&scene, BRANCHES).unwrap();
    let (test, switch) = (body.unit_at(1), body.unit_at(2));
    body.insert_before(test, Stmt::Nop).unwrap();
    let graph = UnitGraph::exceptional(&scene, &body);
    let edges =
        |unit| graph.edges(unit).map(|it| (graph.index_of(it.to), it.kind)).collect::<Vec<_>>();
    assert_eq!(edges(test), [(3, FallThrough), (3, Taken)]);
    assert_eq!(edges(switch), [(1, Case), (1, Case), (4, Default)]);
    assert_eq!(graph.edges_to(switch).count(), 2);
}

#[test]
fn blocks_print_with_jumps_to_blocks() {
    let scene = Scene::new();
    let body = parse_body(&scene, BRANCHES).unwrap();
    let graph = UnitGraph::brief(&body);
    let blocks = BlockGraph::new(&graph);
    let printer = Printer::new(&scene, &body).with_targets(|unit| blocks.block_of(unit));
    let listing = blocks.listing(|unit| printer.stmt(unit)).to_string();
    assert!(listing.starts_with("Entry -> B1\nB1 -> B2\n    i := @parameter0: int\nB2 -> B3, B3\n    if i == 0 goto B3\nB3 -> B2, B2, B4\n"));
    assert!(listing.ends_with("B4 -> Exit\n    i = 1\n    return\nExit\n"));
    assert!(blocks.predecessors(Block::Basic(2)).eq([1, 3, 3].map(Block::Basic)));
}

#[test]
fn a_unit_that_throws_to_a_handler_is_a_block_of_its_own() {
    let scene = scene();
    let body = covered(&scene, "i = 1 / i", &[ANY]);
    let graph = UnitGraph::exceptional(&scene, &body);
    let blocks = BlockGraph::new(&graph);
    let listing = blocks.listing(|unit| body.index_of(unit)).to_string();
    assert!(listing.contains("B2 -> B3 throws to B4\n    1\nB3"), "{listing}");
}

#[test]
fn straight_line_code_of_any_length_is_one_block() {
    let count = 3 * Segment::MAX_LENGTH;
    let line = AdjacencyGraph::from_edges(count, (1..count).map(|to| (to - 1, to)));
    assert_eq!(BlockGraph::new(&line).members(Block::Basic(1)).len(), count);
    assert!(BlockGraph::new(&AdjacencyGraph::new(0)).successors(Block::Entry).eq([Block::Exit]));
}

/// The node that ran last, with a transfer function for whole blocks.
struct Latest<'a>(&'a BlockGraph<'a, AdjacencyGraph>);

impl ForwardFlowAnalysis for Latest<'_> {
    type Node = Block;
    type Flow = BitSet<usize>;

    fn new_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }

    fn flow_through(&self, latest: &mut Self::Flow, block: Block) {
        self.0.members(block).for_each(|node| *latest = BitSet::from_iter([node]));
    }
}

#[test]
fn an_exception_that_escapes_carries_the_state_in_the_middle_of_straight_code() {
    let mut line = AdjacencyGraph::from_edges(6, (1..6).map(|to| (to - 1, to)));
    line.set_escapes(3, true);
    let thrown = |blocks| Latest(blocks).solve(blocks).unwrap().flow_at_exceptional_exit();
    let (blocks, long_blocks) = (BlockGraph::new(&line), BlockGraph::without_escapes(&line));
    assert_eq!(thrown(&blocks), Some(BitSet::from_iter([2, 3])));
    assert_eq!((thrown(&long_blocks), long_blocks.node_count()), (None, 3));
}
