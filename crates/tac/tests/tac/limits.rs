//! Large, deep and senseless texts.

use flowthrough_core::ir::Scene;
use flowthrough_tac::parse;
use proptest::prelude::*;
use proptest::sample::select;

use crate::model::seeded;
use crate::{body_of, inputs, lowered};

#[test]
fn a_long_program_has_its_inputs_found() {
    let step = |n| format!("if (c) x{n} = 1; else y{n} = 2; y{n} = x{n} + y{}\n", n - 1);
    let body = body_of(&Scene::new(), &(1..=20_000).map(step).collect::<String>());
    assert_eq!(body.unit_count(), 100_000);
    assert_eq!(inputs(&body).len(), ["c", "y0"].len() + 20_000);
}

#[test]
fn long_runs_do_not_nest() {
    let units = |text: String| body_of(&Scene::new(), &text).unit_count();
    assert_eq!(units(format!("x = a{}", " + a * b".repeat(20_000))), 40_000);
    assert_eq!(units(format!("x = a{}", "[0]".repeat(20_000))), 20_000);
    assert_eq!(units(format!("L: if a{} goto L", " && a".repeat(20_000))), 20_002);
    assert_eq!(units(format!("{} x = 0", "if (a) return; else ".repeat(20_000))), 40_001);
}

#[test]
fn nesting_is_accepted_up_to_a_limit() {
    let expressions = [
        ("(", ")"),
        ("!", ""),
        ("f(", ")"),
        ("a[", "]"),
        ("a ? 1 : ", ""),
        ("a || b && c + (", ")"),
    ];
    let statements = [("{", "}"), ("if (a) ", ""), ("while (a) ", ""), ("do ", "; while (a)")];
    let kinds = [("x = ", "1", &expressions[..]), ("", "x = 1", &statements)];
    for (start, core, pairs) in kinds {
        for (open, close) in pairs {
            let text = |depth| [start, &open.repeat(depth), core, &close.repeat(depth)].concat();
            let deepest = (1..).find(|&it| parse(&Scene::new(), "Main", &text(it)).is_err());
            assert!(deepest.unwrap() > 45, "{open}");
            let error = parse(&Scene::new(), "Main", &text(10_000)).unwrap_err();
            assert_eq!(error.message(), "this nests more than 200 deep");
        }
    }
}

#[test]
fn any_text_gives_a_valid_program_or_an_error() {
    let pieces = "x = 1;|x =|y|1|2:|(1)|L:|goto L|goto|goto 3;|if|if (x)|else|while (y)|do|{|}|(|)|[|]|;|\n|\
        \r|-|--|+=|&&|?|:|,|.|length|fn f(a)|f(x)|phi(x)|phi(x, y)|x = phi(1);|new|return|break|\
        continue|nop|é|/*|*/|#|0x|\0|L: nop;|x = a[y] < 2;";
    let texts = prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..8);
    let checked = seeded(10_000).run(&texts, |pieces| {
        let text = pieces.join(" ");
        match parse(&Scene::new(), "Main", &text) {
            Ok(_) => drop(lowered(&text)),
            Err(error) => prop_assert!(error.to_string().ends_with('^')),
        }
        Ok(())
    });
    checked.unwrap();
}
