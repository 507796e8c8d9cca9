//! Graphs, liveness, reaching definitions and stack height.

use flowthrough_cfg::BlockGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_x86lite::Register::*;
use flowthrough_x86lite::analyses::*;
use flowthrough_x86lite::*;

use crate::samples::*;

fn with_graph<T>(text: &str, read: impl FnOnce(&FunctionGraph<'_>) -> T) -> T {
    let program = parse(text).unwrap();
    let functions = Functions::new(&program);
    read(&FunctionGraph::new(&functions, functions.all()[0]))
}

/// Each function's name, and each of its instructions' successors and exit.
fn shape(text: &str) -> String {
    let program = parse(text).unwrap();
    let functions = Functions::new(&program);
    let describe = |&function: &Function| {
        let graph = FunctionGraph::new(&functions, function);
        let nodes = graph.nodes().map(|id| {
            let edges = graph.successors(id).map(|it| graph.index_of(it).to_string());
            edges.chain(graph.exit(id).map(|it| format!("{it:?}"))).collect::<Vec<_>>().join("/")
        });
        format!("{}: {}", program.name(function.label), nodes.collect::<Vec<_>>().join(" "))
    };
    functions.all().iter().map(describe).collect::<Vec<_>>().join("; ")
}

#[test]
fn functions_and_their_edges() {
    let cases = [
        ("f: decq %rdi; jg f; ret; unused: ret", "f: 1 2/0 Return; unused: Return"),
        (".globl f, g; f: incq %rdi; .data; x: .quad 1; .text; g: ret", "f: 1 Return; g: Return"),
        (".globl g; f: je g; jmp puts; g: ret", "f: 1/TailCall TailCall; g: Return"),
        ("f: call die; ret; die: call exit; ret", "f: NoReturn Return; die: NoReturn Return"),
        (".globl g; f: call fail; g: call puts", "f: NoReturn; g: EndOfText"),
        ("f: jmp *(%rdi); a: ret; b: ret; .data; t: .quad a, b", "f: 1/2/TailCall Return Return"),
        ("f: leaq g(%rip), %rax; ret; g: ret", "f: 1 Return; g: Return"),
        ("done: ret; program: je end; jmp done; end:", "program: Return 2/EndOfText 0"),
    ];
    for (text, expected) in cases {
        assert_eq!(shape(text), expected, "{text}");
    }
}

#[test]
fn what_is_live_at_the_entry() {
    let cases = [
        ("sete %al; ret", "%rax ZF"),
        ("setl %cl; movq $0, %rax; ret", "SF OF"),
        ("xorq %rax, %rax; subq %rcx, %rax; ret", "%rcx"),
        ("shlq %cl, %rax; jne f; ret", "%rax %rcx ZF"),
        ("shlq $64, %rax; jne f; ret", "%rax ZF"),
        ("shlq $1, %rax; jne f; ret", "%rax"),
        ("movq %r10, 8(%r11); popq %rax; ret", "%r10 %r11"),
        ("call puts; addq %r10, %rax; ret", "%rcx %rdx %rsi %rdi %r8 %r9"),
        ("jmp printf", "%rax %rcx %rdx %rsi %rdi %r8 %r9"),
    ];
    let kept = Locations::of(Register::CALLEE_SAVED) | Locations::of([Rsp]);
    for (text, expected) in cases {
        let live = with_graph(&format!("f: {text}"), |graph| {
            Liveness::new(graph).solve(graph).unwrap().flow_before(graph.node_at(0)).unwrap()
        });
        assert_eq!(kept - live, Locations::NONE, "{text}");
        let names: Vec<_> = (live - kept).iter().map(|it| it.to_string()).collect();
        assert_eq!(names.join(" "), expected, "{text}");
    }
}

#[test]
fn spoiling_all_that_is_dead_changes_no_result() {
    let program = random_cases(3, 300, false);
    let (functions, mut text) = (Functions::new(&program), program.to_string());
    let mut spoilers = Vec::new();
    for &function in functions.all() {
        let graph = FunctionGraph::new(&functions, function);
        let live = Liveness::new(&graph).solve(&graph).unwrap();
        spoilers.extend(graph.nodes().map(|id| {
            let dead = live.flow_before(id).map_or(Locations::NONE, |it| Locations::ALL - it);
            let flags = Locations::FLAGS - dead == Locations::NONE;
            let registers = FREE.iter().filter(|&&it| dead.contains(it));
            let moves: String = registers.map(|it| format!("notq {it};")).collect();
            moves + if flags { "cmpq %rax, %rbx;" } else { "" }
        }));
    }
    assert!(spoilers.iter().filter(|it| !it.is_empty()).count() > 3000);
    let mut spoilers = spoilers.iter().map(String::as_str);
    let is_instruction = |line: &str| line.starts_with('\t') && !line.starts_with("\t.");
    let spoil =
        |line| [if is_instruction(line) { spoilers.next().unwrap() } else { "" }, line, "\n"];
    text = text.lines().flat_map(spoil).collect();
    let spoiled = parse(&text).unwrap();
    let mut simulators = [&program, &spoiled].map(Simulator::new);
    let is_result =
        |index: usize| FREE.get(index).is_none_or(|it| [Rax, Rbx, Rbp, R12, R13].contains(it));
    for case in 0..300 {
        let [before, after] = simulators.each_mut().map(|it| outcome(it, case).0);
        assert!((0..before.len()).all(|it| !is_result(it) || before[it] == after[it]), "{case}");
    }
}

#[test]
fn partial_writes_do_not_kill_definitions() {
    let text = "f: call puts; movq $0, %rax; cmpq $1, %rdi; je 1f; movq $2, %rax
        1: sete %al; shlq %cl, %rdx; ret";
    with_graph(text, |graph| {
        let result = ReachingDefinitions::new(graph).solve(graph).unwrap();
        let last = result.flow_before(graph.node_at(7)).unwrap();
        let of = |it: Location| {
            Vec::from_iter(result.analysis().definitions(&last, it).map(|it| it.index()))
        };
        assert_eq!(of(Rax.into()), [1, 4, 5]);
        assert_eq!(of(Flag::Zero.into()), [2, 6]);
        assert_eq!([Rdx, R10, Rbx].map(|it| of(it.into())), [vec![6], vec![0], vec![]]);
    });
}

#[test]
fn heights_pass_through_a_frame() {
    let text = "f: pushq %rbp; movq %rsp, %rbp; subq $32, %rsp; 1: pushq %rax; jne 1b
        andq $-16, %rsp; subq %rdi, %rsp; leaq -8(%rbp), %rsp; popq %rax; popq %rbp; ret";
    let heights = with_graph(text, |graph| {
        let result = StackHeight::new(graph).solve(graph).unwrap();
        Vec::from_iter(graph.nodes().map(|id| result.flow_before(id).unwrap().of(Rsp).to_string()))
    });
    assert_eq!(heights.join(" "), "0 8 8 varies varies varies rounded unknown 16 8 0");
}

#[test]
fn the_analyses_obey_the_laws() {
    let rounding = "f: movq %rsp, %rbp; 1: pushq %rax; jl 1b; jg 2f; andq $-16, %rsp; 2: ret";
    let others = [random_cases(4, 4, true), parse(rounding).unwrap()];
    for program in SAMPLES.map(|it| sample(it.0)).into_iter().chain(others) {
        let functions = Functions::new(&program);
        for graph in functions.all().iter().map(|&it| FunctionGraph::new(&functions, it)) {
            flowthrough_laws::check(&Liveness::new(&graph), &graph).unwrap();
            flowthrough_laws::check(&ReachingDefinitions::new(&graph), &graph).unwrap();
            flowthrough_laws::check(&StackHeight::new(&graph), &graph).unwrap();
        }
    }
}

#[test]
fn a_huge_function_takes_few_visits() {
    let text =
        "1: addq %rdi, %rax; jl 2f; sete %dl; 2: cmpq $9, %rax; jg 1b\n".repeat(4_000) + "ret";
    with_graph(&text, |graph| {
        assert_eq!(BlockGraph::new(graph).node_count(), 12_003);
        let visits = ReachingDefinitions::new(graph).solve(graph).unwrap().statistics().visits;
        assert!(visits < 100_000, "{visits}");
    });
}
