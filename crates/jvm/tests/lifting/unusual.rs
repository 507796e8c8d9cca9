//! Code that javac does not write: valid but odd, invalid, or past a limit.

use flowthrough_core::ir::BodyError;
use flowthrough_jimple::Printer;

use crate::assembler::{Assembler, with};
use crate::method;

/// The statements of the valid body that a method lifts to, joined by `; `.
fn lift(
    mut class: Assembler,
    descriptor: &str,
    code: &[u8],
    traps: &[[u16; 4]],
) -> Result<String, BodyError> {
    class.method("f", descriptor, code, traps);
    let scene = class.into_scene();
    let body = method(&scene, "T", "f").body(&scene)?;
    body.validate(&scene).unwrap();
    let printer = Printer::new(&scene, body);
    let statements = body.units().skip_while(|&it| Some(it) != body.first_non_identity());
    Ok(statements.map(|it| printer.stmt(it).to_string()).collect::<Vec<_>>().join("; "))
}

fn error(descriptor: &str, code: &[u8], traps: &[[u16; 4]]) -> (Option<u32>, String) {
    let error = lift(Assembler::default(), descriptor, code, traps).unwrap_err();
    (error.offset, error.cause)
}

#[test]
fn a_use_that_only_some_definitions_reach_gets_a_cast() {
    // aload_1, astore_3, iload_0, ifeq 8, goto 14, aload_3, arraylength, pop, aload_2, astore_3,
    // aload_3, areturn
    let code = [43, 78, 26, 153, 0, 6, 167, 0, 8, 45, 190, 87, 44, 78, 45, 176];
    let text = lift(Assembler::default(), "(Z[JLT;)Ljava/lang/Object;", &code, &[]).unwrap();
    assert!(text.contains("$r3 = (long[]) r2; $i0 = lengthof $r3; r2 = r1; return r2"), "{text}");
}

/// Stores one parameter in slot 3 on each of two paths, runs `reader` on it, and returns the slot
/// where the paths meet.
fn casts_of_mixed_arrays(parameters: &str, reader: &[u8]) -> Vec<String> {
    let path = |load: u8| [&[load, 78, 45], reader, &[87]].concat();
    let length = path(0).len() as u16;
    // iload_0, ifeq; aload_1 ..., goto; aload_2 ...; aload_3, areturn
    let code =
        [vec![26], with(153, length + 6), path(43), with(167, length + 3), path(44), vec![45, 176]];
    let descriptor = format!("(Z{parameters})Ljava/lang/Object;");
    casts(&lift(Assembler::default(), &descriptor, &code.concat(), &[]).unwrap())
}

fn casts(text: &str) -> Vec<String> {
    text.split("= (").skip(1).map(|rest| rest.split(')').next().unwrap().to_owned()).collect()
}

#[test]
fn each_use_of_mixed_arrays_is_cast_to_the_kind_that_reaches_it() {
    let objects = "java.lang.Object[]";
    // arraylength
    assert_eq!(casts_of_mixed_arrays("[I[J", &[190]), ["int[]", "long[]"]);
    assert_eq!(casts_of_mixed_arrays("[LT;[F", &[190]), [objects, "float[]"]);
    // iconst_0, baload
    assert_eq!(casts_of_mixed_arrays("[B[Z", &[3, 51]), ["byte[]", "boolean[]"]);
    // iconst_0, iconst_1, bastore, iconst_0
    assert_eq!(casts_of_mixed_arrays("[Z[B", &[3, 4, 84, 3]), ["boolean[]", "byte[]"]);
    // iconst_0, aaload, arraylength
    assert_eq!(casts_of_mixed_arrays("[[S[[D", &[3, 50, 190]), ["short[]", "double[]"]);
    // astore 4, goto the next instruction, aload 4, arraylength
    let copied = [58, 4, 167, 0, 3, 25, 4, 190];
    assert_eq!(casts_of_mixed_arrays("[C[J", &copied), ["char[]", "long[]"]);
}

#[test]
fn many_uses_of_mixed_arrays_stay_within_the_budget() {
    // arraylength, then pop, aload_3, arraylength again and again
    let reader = [vec![190], [87, 45, 190].repeat(4_999)].concat();
    let expected = [["int[]"; 5_000], ["long[]"; 5_000]].concat();
    assert_eq!(casts_of_mixed_arrays("[I[J", &reader), expected);
}

#[test]
fn a_handler_does_not_see_the_array_that_is_stored_as_its_trap_ends() {
    // aload_0, astore_2; 2: aload_0, arraylength, pop, aload_1, astore_2; 7: aload_2, areturn;
    // 9: pop, aload_2, arraylength, pop, goto 7
    let code = [42, 77, 42, 190, 87, 43, 77, 44, 176, 87, 44, 190, 87, 167, 255, 250];
    let text = lift(Assembler::default(), "([I[J)Ljava/lang/Object;", &code, &[[2, 7, 9, 0]]);
    assert_eq!(casts(&text.unwrap()), ["int[]"]);
}

#[test]
fn a_class_constant_is_linked_even_if_it_is_dropped() {
    let mut class = Assembler::default();
    let code = [with(19, class.class("Missing")), vec![87, 177]].concat();
    assert_eq!(lift(class, "()V", &code, &[]).unwrap(), r#"$r0 = class "LMissing;"; return"#);
}

#[test]
fn a_trap_over_no_statement_keeps_its_handler() {
    // iconst_1, ireturn, athrow
    let text = lift(Assembler::default(), "()I", &[4, 172, 191], &[[0, 1, 2, 0]]).unwrap();
    assert_eq!(text, "nop; return 1; $r0 := @caughtexception; throw $r0");
}

#[test]
fn a_subroutine_may_keep_its_address_on_the_stack_or_return_for_its_caller() {
    // jsr 5, iload_0, ireturn; 5: iinc 0 1, astore_1, ret 1
    let late = [168, 0, 5, 26, 172, 132, 0, 1, 76, 169, 1];
    let text = lift(Assembler::default(), "(I)I", &late, &[]).unwrap();
    assert_eq!(text, "goto label2; return i1; i1 = i0 + 1; n0 = null; goto label1");
    // jsr 5, iconst_1, ireturn; 5: astore_1, jsr 11, iconst_2, ireturn; 11: astore_2, ret 1
    let outer = [168, 0, 5, 4, 172, 76, 168, 0, 5, 5, 172, 77, 169, 1];
    let text = lift(Assembler::default(), "()I", &outer, &[]).unwrap();
    assert_eq!(text, "goto label2; return 1; goto label3; goto label1");
}

#[test]
fn invalid_code_is_refused_with_offset_and_cause() {
    let cases: [(&[u8], u32, &str); 13] = [
        (&[0, 203], 1, "unknown opcode 203"),
        (&[0, 17, 0], 1, "the code ends inside an instruction"),
        (&[0, 167, 0, 1], 1, "no instruction starts at the target 2"),
        (&[0, 0], 1, "control runs off the end of the code"),
        (&[3, 96, 177], 1, "the stack has too few values"),
        (&[3, 191], 1, "the stack does not hold the reference that is needed"),
        (&[9, 87, 177], 1, "the instruction takes half of a long or double"),
        (&[0, 27, 177], 1, "slot 1 is read before it is written"),
        (&[0, 34, 177], 1, "the slot does not hold the float that is needed"),
        (&[26, 153, 0, 4, 4, 177], 5, "paths with different stacks meet here"),
        (&[3, 172], 1, "the instruction does not return the method's type"),
        (&[0, 169, 0], 1, "ret is reached outside of a subroutine"),
        (&[168, 0, 3, 76, 168, 255, 255], 4, "a subroutine calls itself"),
    ];
    for (code, offset, cause) in cases {
        assert_eq!(error("(I)V", code, &[]), (Some(offset), cause.into()));
    }
}

#[test]
fn subroutines_that_double_at_each_level_are_refused() {
    // Each level is astore_1, two calls of the next level, ret 1.
    let level = [76, 168, 0, 8, 168, 0, 5, 169, 1];
    let code = [vec![168, 0, 4, 177], level.repeat(40), vec![76, 169, 1]].concat();
    assert_eq!(error("()V", &code, &[]).1, "inlining subroutines gives over 250000 instructions");
}

#[test]
fn products_past_the_budget_are_refused() {
    let jumps = [[167, 0, 3].repeat(10_000), vec![177, 191]].concat();
    let cause = error("()V", &jumps, &[[0, 30_000, 30_001, 0]; 500]).1;
    assert_eq!(cause, "the method has too many traps over too many blocks to be lifted");
    let cause = error("()V", &[vec![3; 30_000], jumps].concat(), &[]).1;
    assert_eq!(cause, "the method has too many values on the stack to be lifted");
}

/// Loads the last of a chain of dynamic constants, each with `copies` of the one before as
/// arguments. The first has itself, if the chain is cyclic.
fn lift_chain(length: usize, copies: usize, is_cyclic: bool) -> Result<String, BodyError> {
    let mut class = Assembler::default();
    let maker = class.method_reference("T", "make", "()I");
    let (handle, name) = (class.static_handle(maker), class.name_and_type("c", "I"));
    let mut arguments = Vec::from_iter(is_cyclic.then_some(class.next_constant()));
    for _ in 0..length {
        let bootstrap = class.bootstrap(handle, &arguments);
        arguments = vec![class.constant(17, &[bootstrap, name]); copies];
    }
    lift(class, "()I", &[with(19, arguments[0]), vec![172]].concat(), &[])
}

#[test]
fn dynamic_constants_are_bounded() {
    assert_eq!(lift_chain(64, 1, false).unwrap().matches("dynamicconstant").count(), 64);
    for (length, is_cyclic) in [(65, false), (20_000, false), (1, true)] {
        let cause = lift_chain(length, 1, is_cyclic).unwrap_err().cause;
        assert!(
            cause.starts_with("dynamic constants form a cycle or nest over 64 deep"),
            "{cause}"
        );
    }
    let cause = lift_chain(40, 2, false).unwrap_err().cause;
    assert!(cause.starts_with("a bootstrap call holds over 100000 constants"), "{cause}");
}
