//! Questions to a finished graph.

use flowthrough_cfg::StronglyConnectedComponents;
use flowthrough_interproc::Program;

use crate::features::SHAPES;
use crate::{graphs, id, local, name, names, scene, signature};

/// A class `G` in which method `m{n}` calls those that `callees` gives.
fn calls(count: usize, callees: impl Fn(usize) -> Vec<usize>) -> String {
    let method = |n| {
        let calls: String =
            callees(n).iter().map(|it| format!("staticinvoke <G: void m{it}()>();")).collect();
        format!("static void m{n}() {{ {calls} return; }}\n")
    };
    format!("class G {{ {} }}", (0..count).map(method).collect::<String>())
}

#[test]
fn callers_paths_and_cycles() {
    let edges = [vec![1, 2], vec![3], vec![4, 4], vec![1, 4], vec![], vec![0]];
    let scene = scene(&calls(6, |n| edges[n].clone()));
    for graph in graphs(&Program::from_methods(&scene, [signature(&scene, "G.m0")])) {
        let [m0, m1, m4] = ["G.m0", "G.m1", "G.m4"].map(|it| id(&graph, it));
        assert_eq!(graph.id_of(signature(&scene, "G.m5")), None);
        assert_eq!(names(&graph, graph.callers(m4)), "G.m2 G.m3");
        assert_eq!((graph.edges_into(m4).count(), graph.edge_count()), (3, 7));
        assert_eq!(names(&graph, graph.reachable_from([m1])), "G.m1 G.m3 G.m4");
        assert_eq!(names(&graph, graph.shortest_path([m0], m4).unwrap()), "G.m0 G.m2 G.m4");
        assert_eq!(graph.shortest_path([m4], m0), None);
        let components = StronglyConnectedComponents::new(&graph);
        assert_eq!(
            names(&graph, components.members(components.component_of(m1)).to_vec()),
            "G.m1 G.m3"
        );
    }
}

#[test]
fn a_long_chain_of_calls_needs_no_deep_stack() {
    let class = |n| {
        format!(
            "class K{n} {{ static void main() {{ staticinvoke <K{}: void main()>(); return; }} }}\n",
            (n + 1) % 5000
        )
    };
    let scene = scene(&(0..5000).map(class).collect::<String>());
    for graph in graphs(&Program::from_main(&scene, "K0")) {
        let path = graph.shortest_path([id(&graph, "K0.main")], id(&graph, "K4999.main"));
        assert_eq!(path.unwrap().len(), 5000);
    }
}

#[test]
fn order_does_not_depend_on_interned_ids() {
    let listing = |earlier: &[&str]| {
        let mut scene = flowthrough_core::ir::Scene::new();
        earlier.iter().for_each(|name| _ = scene.class_name(name));
        for class in flowthrough_jimple::parse(&scene, SHAPES).unwrap() {
            scene.add_class(class).unwrap();
        }
        graphs(&Program::from_main(&scene, "Main"))
            .map(|it| Vec::from_iter(it.methods().map(|id| name(&it, id))))
    };
    assert_eq!(listing(&[]), listing(&["Ring", "Line", "Main", "Dot"]));
}

#[test]
fn fields_elements_and_allocations() {
    let scene = scene(
        "class Cell { Cell next; static Cell[][] table; }
        class Heir extends Cell {}
        class Main { static void main() {
            Heir a; Cell b; Cell[][] t;
            a = new Heir;
            b = new Cell;
            a.<Heir: Cell next> = b;
            t = newmultiarray (Cell)[2][2];
            <Cell: Cell[][] table> = t;
            return;
        } }",
    );
    let result = Program::from_main(&scene, "Main").points_to().unwrap();
    let [a, b] = ["Main.main.a", "Main.main.b"].map(|it| local(result.call_graph(), it));
    let [next, table] = [0, 1].map(|it| scene.class(scene.class_name("Cell")).fields[it].signature);
    let shown = |set: flowthrough_interproc::PointsToSet| -> Vec<_> {
        set.iter().map(|it| result.display(it).to_string()).collect()
    };
    let content = result.field(&result.points_to(a.0, a.1), next);
    assert_eq!(shown(content), ["new Cell in <Main: void main()>, line 6"]);
    assert!(result.field(&result.points_to(b.0, b.1), next).is_empty() && !result.may_alias(a, b));
    let rows = result.elements(&result.static_field(table));
    assert_eq!(shown(rows), ["new Cell[] in <Main: void main()>, line 8"]);
}
