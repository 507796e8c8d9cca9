//! What is found in small functions.

fn listing(function: &str) -> Vec<String> {
    let module = wat::parse_str(format!("(module (func {function}))")).unwrap();
    crate::listing(&crate::code::read(&module).unwrap()[0]).unwrap()
}

/// What each `return` that can run gives, in a function of one parameter.
fn returns(code: &str) -> Vec<String> {
    let lines = listing(&format!("(param $n i32) (result i32) (local $x i32) {code}"));
    lines.iter().filter_map(|line| Some(line.split_once("return")?.1.to_owned())).collect()
}

#[test]
fn a_loop_has_a_phi_only_for_what_changes() {
    // `$step` stays 1, as the branch that doubles it is taken only if it is not.
    let function = "(param $n i32) (result i32) (local $step i32)
        (local.set $step (i32.const 1))
        (loop $again
          (if (i32.ne (local.get $step) (i32.const 1))
            (then (local.set $step (i32.shl (local.get $step) (i32.const 1)))))
          (br_if $again (local.tee $n (i32.sub (local.get $n) (local.get $step)))))
        (local.get $step)";
    let expected = [
        "3: loop",
        "3: l0.phi3 = phi(l0, l0.14)",
        "6: jump(0) to [11]",
        "11: s0.11 = l0.phi3",
        "13: s0.13 = I32Sub(s0.11, 1)",
        "14: l0.14 = s0.13",
        "15: jump(s0.13) to [17, 16]",
        "16: jump() to [3]",
        "18: return(1)",
    ];
    assert_eq!(listing(function), expected);
}

#[test]
fn constants_follow_the_stack_through_blocks_and_branches() {
    for (code, expected) in [
        ("local.get $x", "(0)"),
        ("(i32.add (i32.const 0x7fffffff) (i32.const 1))", "(-2147483648)"),
        ("(i32.lt_u (i32.const -1) (i32.const 1))", "(0)"),
        ("(i32.div_s (i32.const 1) (i32.const 0))", "(s0.3)"),
        ("(select (i32.const 4) (i32.const 4) (local.get $n))", "(4)"),
        ("(if (result i32) (local.get $n) (then i32.const 2) (else i32.const 2))", "(2)"),
        ("(if (result i32) (local.get $n) (then i32.const 2) (else i32.const 3))", "(s0.phi6)"),
        ("(block (result i32) i32.const 1 i32.const 2 i32.const 1 br_if 0 drop)", "(2)"),
        ("(block (result i32) i32.const 1 i32.const 2 i32.const 0 br_if 0 drop)", "(1)"),
        ("(block (result i32 i32) i32.const 9 i32.const 5 i32.const 3 br 0) i32.sub", "(2)"),
        ("(block (block (br_table 0 1 (i32.const -1))) (return (i32.const 7))) i32.const 8", "(8)"),
        ("(return (i32.const 6)) i32.add br_if 0", "(6)"),
    ] {
        assert_eq!(returns(code), [expected], "{code}");
    }
}

#[test]
fn an_invalid_function_is_an_error() {
    let module = wat::parse_str("(module (func br 3))").unwrap();
    assert!(crate::code::read(&module).err().unwrap().message().contains("unknown label"));
}
