//! Facts that cross calls: the IFDS and IDE solvers, and the graphs that they run on.
//!
//! A problem is one `impl` of [`IfdsProblem`] or [`IdeProblem`]. It is solved on a [`JimpleGraph`],
//! or on any other [`InterproceduralGraph`]. This one finds the variables that may hold `null`:
//!
//! ```
//! use flowthrough_core::ir::{Constant, Scene, Stmt, Unit, Value};
//! use flowthrough_interproc::ifds::*;
//! use flowthrough_interproc::{MethodId, Program};
//!
//! struct Nulls<'a>(&'a JimpleGraph<'a>);
//!
//! impl IfdsProblem for Nulls<'_> {
//!     type Method = MethodId;
//!     type Node = Unit;
//!     type Fact = Variable;
//!
//!     fn seeds(&self, seeds: &mut Seeds<Variable>) { seeds.methods(self.0.roots()) }
//!
//!     fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
//!         match (fact, self.0.stmt(at)) {
//!             (Some(&null), _) => out.extend(self.0.forwards().normal(at, null)),
//!             (None, Stmt::Assign(local, Value::Constant(Constant::Null))) => out.push(local.into()),
//!             (None, _) => {}
//!         }
//!     }
//!
//!     fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Facts<Variable>) {
//!         if let Some(&null) = fact { out.extend(self.0.forwards().call(call, null)) }
//!     }
//!
//!     fn return_flow(&self, call: Call, exit: Exit, fact: Option<&Variable>, out: &mut Facts<Variable>) {
//!         if let Some(&null) = fact { out.extend(self.0.forwards().returned(call, exit, null)) }
//!     }
//! }
//!
//! let mut scene = Scene::new();
//! for class in flowthrough_jimple::parse(&scene, r#"class A {
//!     static A same(A) { A a; a := @parameter0: A; return a; }
//!     static void main() {
//!         A none, some, x, y;
//!         none = null;
//!         some = new A;
//!         x = staticinvoke <A: A same(A)>(none);
//!         y = staticinvoke <A: A same(A)>(some);
//!         return;
//!     }
//! }"#)? { scene.add_class(class)?; }
//! let main = scene.method_signature("A", "main", &[], flowthrough_core::ir::Type::VOID);
//! let calls = Program::from_methods(&scene, [main]).cha()?;
//! let graph = JimpleGraph::new(&calls);
//! let result = Nulls(&graph).solve(&graph)?;
//!
//! let main = calls.id_of(main).unwrap();
//! let body = graph.body(main);
//! let nulls = result.flow_before(graph.points(main).last().unwrap());
//! let is_null = |&local: &_| nulls.contains(&&Variable::Local(local));
//! let names: Vec<_> = body.locals().filter(is_null).map(|it| body.local_name(it)).collect();
//! assert_eq!(names, ["none", "x"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod facts;
mod function;
mod graph;
mod jimple;
mod layout;
mod options;
mod problem;
mod result;
mod table;
mod tabulation;
mod value_flow;
mod values;
mod witness;

pub use facts::{Facts, Seeds};
pub use function::EdgeFunction;
pub use graph::{Call, Exit, InterproceduralGraph, Point, Stage};
pub use jimple::{JimpleGraph, Variable};
pub use options::{IfdsError, IfdsOptions};
pub use problem::{IdeProblem, IfdsProblem};
pub use result::{IfdsResult, IfdsStatistics};
pub use value_flow::ValueFlow;
pub use values::IdeResult;
pub use witness::{Event, Step, Via, Witness, events};
