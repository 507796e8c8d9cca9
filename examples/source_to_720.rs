//! From three-address code to assembly, and from that to a result.
//!
//! `cargo run --example source_to_720`

use flowthrough::codegen::Compiler;
use flowthrough::ir::Scene;
use flowthrough::tac;
use flowthrough::x86lite::Simulator;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::new();
    let source = tac::parse(&scene, "factorial", include_str!("factorial.3ac"))?;
    println!("{}", tac::print_class(&scene, &source));

    let program = Compiler::new().compile(&scene, &source)?;
    println!("{program}");

    let result = Simulator::new(&program).call("program", &[])?;
    println!("{result}");
    assert_eq!(result, 720);
    Ok(())
}

#[test]
fn it_gets_720() {
    main().unwrap();
}
