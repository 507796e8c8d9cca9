//! The evaluator against what a JVM computed. `Generate.java` describes the table.

use flowthrough_analyses::{evaluate, evaluate_condition};
use flowthrough_core::ir::Constant::{Double, Float, Int, Long, Null};
use flowthrough_core::ir::*;

fn number(text: &str) -> Option<Constant> {
    Some(match text.split_at(1) {
        ("I", digits) => Int(digits.parse().unwrap()),
        ("J", digits) => Long(digits.parse().unwrap()),
        ("F", bits) => Float(f32::from_bits(u32::from_str_radix(bits, 16).unwrap()).into()),
        ("D", bits) => Double(f64::from_bits(u64::from_str_radix(bits, 16).unwrap()).into()),
        _ => return None,
    })
}

fn operator(symbol: &str) -> Option<BinaryOp> {
    use {BinaryOp::*, Comparison::*};
    let arithmetic = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr, Cmp, Cmpl, Cmpg];
    let comparisons = [Eq, Ne, Lt, Le, Gt, Ge].map(Compare);
    arithmetic.into_iter().chain(comparisons).find(|op| op.symbol() == symbol)
}

fn fold(value: Value<'_>) -> Option<Constant> {
    evaluate(value, |_| None)
}

#[test]
fn computes_what_the_jvm_does() {
    let (mut operands, mut checked) = (Vec::new(), 0);
    for line in include_str!("jvm.txt").lines() {
        let mut words = line.split(' ');
        let name = words.next().unwrap();
        if name == "with" {
            operands = words.map(|it| Immediate::from(number(it).unwrap())).collect();
            continue;
        }
        let binary = operator(name).map(|op| (op, words.next().and_then(number).unwrap()));
        for (&operand, expected) in operands.iter().zip(words) {
            let value = match (binary, Type::from_keyword(name.trim_matches(['(', ')']))) {
                (Some((op, left)), _) => Value::Binary(op, left.into(), operand),
                (None, Some(ty)) => Value::Cast(ty, operand),
                (None, None) => Value::Unary(UnaryOp::Neg, operand),
            };
            assert_eq!(fold(value), number(expected), "{value:?}");
            checked += 1;
        }
    }
    assert!(checked > 6000, "only {checked} cases");
}

#[test]
fn computes_with_the_textbook_s_words() {
    let less = BinaryOp::Compare(Comparison::Lt);
    assert_eq!(fold(Value::Binary(less, Long(-1).into(), Long(1).into())), Some(Long(1)));
    assert_eq!(fold(Value::Binary(less, Long(1).into(), Long(1).into())), Some(Long(0)));
    assert_eq!(fold(Value::Unary(UnaryOp::Not, Long(7).into())), Some(Long(0)));
    assert_eq!(fold(Value::Unary(UnaryOp::Not, Long(0).into())), Some(Long(1)));
    assert_eq!(fold(Value::Unary(UnaryOp::Complement, Long(7).into())), Some(Long(-8)));
}

#[test]
fn folds_references_only_where_nothing_can_throw() {
    let scene = Scene::new();
    let [a, b] = ["a", "b"].map(|text| Constant::String(scene.string(text)));
    let other = scene.class_type("Other");
    assert_eq!(fold(Value::Cast(other, Null.into())), Some(Null));
    assert_eq!(fold(Value::Cast(Type::STRING, a.into())), Some(a));
    assert_eq!(fold(Value::Cast(other, a.into())), None);
    assert_eq!(fold(Value::InstanceOf(Null.into(), other)), Some(Int(0)));
    assert_eq!(fold(Value::InstanceOf(a.into(), other)), None);
    assert_eq!(fold(Value::Unary(UnaryOp::Length, Null.into())), None);
    assert_eq!(fold(Constant::Class(other).into()), None);
    for (left, right, is_same) in
        [(a, a, true), (a, b, false), (a, Null, false), (Null, Null, true)]
    {
        let condition = Condition::new(left, Comparison::Eq, right);
        assert_eq!(evaluate_condition(condition, |_| None), Some(is_same));
    }
}
