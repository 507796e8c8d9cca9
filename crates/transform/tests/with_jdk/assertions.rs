//! True claims go unnoticed, and false ones halt the JVM.

use std::path::Path;
use std::sync::LazyLock;

use flowthrough_analyses::Expressions;
use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};
use flowthrough_core::ir::{Body, Comparison, Condition, Constant, Local, Stmt, Type, Unit};
use flowthrough_transform::assertions::{
    Assertions, Claim, ClaimCounts, ClaimKind, Counter, EXIT_STATUS,
};

use crate::program::{Program, Run};

static FACTS: LazyLock<Program> = LazyLock::new(|| Program::compile(&["Facts.java"]));

/// Runs the program with checks in the methods whose names start so.
fn run(methods: &str, assertions: &Assertions, arguments: &[&str]) -> (Run, ClaimCounts) {
    let mut counts = ClaimCounts::default();
    let classes = FACTS.rewrite(|body| {
        if FACTS.name(body).starts_with(methods) {
            counts += assertions.insert(&FACTS.scene, body).unwrap();
        }
    });
    (FACTS.run(&classes, arguments), counts)
}

#[track_caller]
fn assert_halts(run: &Run, report: &str) {
    assert_eq!((run.status, &*run.output), (EXIT_STATUS, ""), "{report}: {}", run.errors);
    assert!(run.errors.ends_with(&format!("{report}\n")), "{}", run.errors);
}

/// Claims these before the `return` of `subject`.
fn claiming(claims: Vec<Claim>) -> Assertions {
    Assertions::new().with("test", move |_, graph, stated| {
        claims.iter().for_each(|&claim| stated.before(graph.body().last_unit().unwrap(), claim));
        Ok(())
    })
}

/// A true claim, a false one like it, and how that is reported.
fn claims_about_subject() -> Vec<(Claim, Claim, &'static str)> {
    use Claim::{
        ExactClass, InBounds, InstanceOf, LengthWithin, NonNull, Null, OutOfBounds, Within,
    };
    let scene = &FACTS.scene;
    let mut bodies = scene.concrete_methods().map(|it| it.body(scene).unwrap());
    let body = bodies.find(|it| FACTS.name(it) == "Facts.subject").unwrap();
    let [n, big, zero, nan, array, text, nothing] =
        std::array::from_fn(|it| body.parameter_local(it as u32).unwrap());
    let (is, int, range) = (Claim::Constant, Constant::Int, Interval::new);
    let (double, float) =
        (|it: f64| Constant::Double(it.into()), |it: f32| Constant::Float(it.into()));
    let [thrown, parent] =
        ["java.io.IOException", "java.lang.Exception"].map(|it| scene.class_type(it));
    let compare = |comparison| Claim::Holds(Condition::new(big, comparison, Constant::Long(5)));
    let parity = |bits| Claim::Bits { local: n, mask: 1, bits };
    vec![
        (is(n, int(7)), is(n, int(8)), " is 8"),
        (is(big, Constant::Long(1 << 40)), is(big, Constant::Long(0)), " is 0L"),
        (is(zero, double(-0.0)), is(zero, double(0.0)), " is 0.0"),
        (is(nan, float(f32::NAN)), is(nan, float(1.0)), " is 1.0F"),
        (is(nothing, Constant::Null), is(zero, double(f64::NAN)), " is #NaN"),
        (Null(nothing), Null(text), " is null"),
        (NonNull(text), NonNull(nothing), " is not null"),
        (Within(n, range(7, 9)), Within(n, range(8, 9)), " is in [8, 9]"),
        (Within(big, range(0, 1 << 40)), Within(big, range(0, 9)), " is in [0, 9]"),
        (LengthWithin(array, range(3, 3)), LengthWithin(array, range(0, 2)), " is in [0, 2]"),
        (InBounds(array, int(2).into()), InBounds(array, int(3).into()), "[3] is in bounds"),
        (OutOfBounds(array, int(-1).into()), InBounds(array, int(-1).into()), "[-1] is in bounds"),
        (OutOfBounds(array, n.into()), OutOfBounds(array, int(0).into()), "[0] is out of bounds"),
        (
            InstanceOf(text, parent),
            InstanceOf(text, Type::STRING),
            " an instance of java.lang.String",
        ),
        (ExactClass(text, thrown), ExactClass(text, parent), " is java.lang.Exception"),
        (compare(Comparison::Gt), compare(Comparison::Le), " <= 5L"),
        (parity(1), parity(0), " & 1 is 0"),
        (ExactClass(nothing, parent), Claim::Unreachable, "test claims that this is unreachable"),
    ]
}

#[test]
#[ignore = "needs a JDK"]
fn each_kind_of_claim_can_hold_and_can_fail() {
    let cases = claims_about_subject();
    let truths: Vec<_> = cases.iter().map(|case| case.0).collect();
    let (passed, counts) = run("Facts.subject", &claiming(truths.clone()), &["Facts"]);
    assert_eq!(passed, FACTS.run(&FACTS.original(), &["Facts"]));
    assert_eq!((counts.total(), counts.unchecked()), (cases.len() as u64, 0));
    for (_, falsehood, report) in cases {
        let assertions = claiming([&truths[..], &[falsehood]].concat());
        assert_halts(&run("Facts.subject", &assertions, &["Facts"]).0, report);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn an_expression_that_is_not_available_is_caught() {
    // It takes an expression to be available once the text above has computed it.
    let naive = Assertions::new().with("naive", |scene, graph, claims| {
        let (expressions, mut seen) = (Expressions::new(scene, graph.body()), BitSet::new());
        for unit in graph.body().units() {
            match expressions.computed_by(unit) {
                Some(it) if seen.contains(it) => claims.before(unit, Claim::Available),
                computed => seen.extend(computed),
            }
        }
        Ok(())
    });
    for method in ["Facts.sums", "Facts.aliased", "Facts.partial"] {
        let report = "naive claims that the expression is available";
        assert_halts(&run(method, &naive, &["Facts"]).0, report);
    }
    assert_eq!(run("Facts.floats", &naive, &["Facts"]).0.status, 0);
}

/// The locals that are not `null`, by the unsound rule that parameters never are.
struct Trusting<'b>(&'b Body);

impl ForwardFlowAnalysis for Trusting<'_> {
    type Node = Unit;
    type Flow = BitSet<Local>;

    fn new_initial_flow(&self) -> Self::Flow {
        self.0.locals().collect()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    fn flow_through(&self, non_null: &mut Self::Flow, unit: Unit) {
        match self.0.stmt(unit) {
            Stmt::Identity(local, _) => non_null.insert(local),
            Stmt::Assign(local, _) => non_null.remove(local),
            _ => {}
        }
    }
}

fn trusting() -> Assertions {
    Assertions::stock().with("trusting", |_, graph, claims| {
        let result = Trusting(graph.body()).solve(graph)?;
        claims.of_operands(&result, |known, local| {
            known.contains(local).then_some(Claim::NonNull(local))
        });
        Ok(())
    })
}

#[test]
#[ignore = "needs a JDK"]
fn an_unsound_analysis_is_caught_in_spite_of_the_program() {
    assert_halts(
        &run("Facts", &trusting(), &["Facts"]).0,
        "flowthrough: false claim in <Facts: java.lang.Object subject(int,long,double,float,int[],\
         java.lang.Object,java.lang.Object)>, line 8, at `return r2`: trusting claims that r2 is not null",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_stock_claims_hold_unseen_through_races() {
    // The interpreter reads the field twice, where a compiler would read it once.
    let arguments = ["-Xint", "Facts", "race"];
    let (checked, counts) = run("Facts", &Assertions::stock(), &arguments);
    assert_eq!(checked, FACTS.run(&FACTS.original(), &arguments));
    use ClaimKind::{Available, Constant, Index, Interval, Nullness, Type};
    for kind in [Constant, Nullness, Interval, Index, Type, Available] {
        assert!(counts.of(kind) > 0, "{counts}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_counter_tells_how_many_checks_ran() {
    let mut program = Program::compile(&["Facts.java"]);
    let assertions = Assertions::stock().counting(Counter::add_to(&mut program.scene).unwrap());
    let classes = program.rewrite(|body| {
        if program.name(body) == "Facts.scan" {
            assertions.insert(&program.scene, body).unwrap();
        }
    });
    let run = program.run(&classes, &["Facts"]);
    assert!(run.errors.starts_with("flowthrough: checks run: "), "{}", run.errors);
    assert!(run.errors.contains(", 3 index, "), "{}", run.errors);
}

/// Checks the stock claims, and that no parameter is `null`. `java` runs the folder with these
/// arguments, and with one more it must find the false claim.
fn check_deployment(program: &Program, java: impl Fn(&Path) -> Vec<String>) {
    let classes = program.rewrite(|body| {
        if program.name(body).starts_with("app.") {
            trusting().insert(&program.scene, body).unwrap();
        }
    });
    let java = java(&classes);
    let mut arguments: Vec<_> = java.iter().map(String::as_str).collect();
    assert_eq!(program.output(&classes, &arguments), "done\n");
    arguments.push("null");
    let run = program.run(&classes, &arguments);
    assert_eq!((run.status, &*run.output), (EXIT_STATUS, "done\n"), "{}", run.errors);
    assert!(run.errors.contains("trusting claims that"), "{}", run.errors);
}

#[test]
#[ignore = "needs a JDK"]
fn checks_run_in_an_old_class_file_under_a_loader_of_its_own() {
    let program =
        Program::compile(&["Plain.java", "Isolate.java"]).with_version("app/Plain.class", 46);
    check_deployment(&program, |classes| {
        vec!["Isolate".to_owned(), classes.join("app/Plain.class").display().to_string()]
    });
}

#[test]
#[ignore = "needs a JDK"]
fn checks_run_in_a_patched_named_module() {
    let program = Program::compile(&["Plain.java", "module-info.java"]);
    check_deployment(&program, |classes| {
        let module = format!("--module-path={}", program.original().display());
        let patch = format!("--patch-module=app={}", classes.display());
        vec![module, patch, "--module=app/app.Plain".to_owned()]
    });
}
