//! An IFDS problem: which dereferences may be of a `null` that the program wrote, and how does it
//! get there?

use flowthrough::interproc::ifds::*;
use flowthrough::interproc::{MethodId, Program};
use flowthrough::jimple::{self, Printer};
use flowthrough::prelude::*;

/// A fact is a variable that may hold `null`.
struct Nulls<'a>(&'a JimpleGraph<'a>);

impl IfdsProblem for Nulls<'_> {
    type Method = MethodId;
    type Node = Unit;
    type Fact = Variable;

    fn seeds(&self, seeds: &mut Seeds<Variable>) {
        seeds.methods(self.0.roots());
    }

    fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        match (fact, self.0.stmt(at)) {
            (Some(&null), _) => out.extend(self.0.forwards().normal(at, null)),
            (None, Stmt::Assign(local, Value::Constant(Constant::Null))) => out.push(local.into()),
            (None, Stmt::Return(NULL)) => out.push(Variable::Result),
            (None, _) => {}
        }
    }

    fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        for (argument, parameter) in self.0.arguments(call) {
            let is_null = match fact {
                Some(&null) => argument.as_local().is_some_and(|local| null == local.into()),
                None => argument == NULL,
            };
            // A call on `null` never starts.
            if is_null && parameter != Variable::This {
                out.push(parameter);
            }
        }
    }

    fn return_flow(
        &self,
        call: Call,
        exit: Exit,
        fact: Option<&Variable>,
        out: &mut Facts<Variable>,
    ) {
        if let Some(&null) = fact {
            out.extend(self.0.forwards().returned(call, exit, null));
        }
    }
}

const NULL: Immediate = Immediate::Constant(Constant::Null);

/// Both arrays go through `same`, but only one comes out as `null`.
const PROGRAM: &str = "
    class Example {
        static int[] find() { return null; }

        static int[] same(int[]) { int[] array; array := @parameter0: int[]; return array; }

        static void main() {
            int[] found, made, first, second;
            int length;
            made = newarray (int)[3];
            first = staticinvoke <Example: int[] same(int[])>(made);
            length = lengthof first;
            found = staticinvoke <Example: int[] find()>();
            second = staticinvoke <Example: int[] same(int[])>(found);
            length = lengthof second;
            return;
        }
    }";

/// The local that a statement needs to be an object.
fn dereferenced(stmt: Stmt<'_>) -> Option<Local> {
    match (stmt, stmt.place()) {
        (_, Some(Place::InstanceField(base, _) | Place::ArrayElement(base, _))) => Some(base),
        (Stmt::Assign(_, Value::Unary(UnaryOp::Length, array)), _) => array.as_local(),
        _ => stmt.invoke()?.receiver,
    }
}

fn report() -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    for class in jimple::parse(&scene, PROGRAM)? {
        scene.add_class(class)?;
    }
    let main = scene.method_signature("Example", "main", &[], Type::VOID);
    let calls = Program::from_methods(&scene, [main]).cha()?;
    let graph = JimpleGraph::new(&calls);
    let result = Nulls(&graph).solve(&graph)?;

    let show = |method, unit| Printer::new(&scene, graph.body(method)).stmt(unit).to_string();
    let mut lines = Vec::new();
    for at in result.methods().flat_map(|method| graph.points(method)) {
        let Some(base) = dereferenced(graph.stmt(at)) else { continue };
        let Some(witness) = result.witness(at.method, Stage::Before(at.node), &base.into()) else {
            continue;
        };
        lines.push(format!("`{}` may fail, after", show(at.method, at.node)));
        for (at, _) in events(&witness).filter(|&(_, event)| event != Event::Enter) {
            lines.push(format!("    {}", show(at.method, at.node)));
        }
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", report()?.join("\n"));
    Ok(())
}

#[test]
fn only_the_call_that_gets_null_returns_it() {
    let expected = [
        "`length = lengthof second` may fail, after",
        "    return null",
        "    found = staticinvoke <Example: int[] find()>()",
        "    array := @parameter0: int[]",
        "    return array",
        "    second = staticinvoke <Example: int[] same(int[])>(found)",
    ];
    assert_eq!(report().unwrap(), expected);
}
