//! Methods of 50,000 statements on a small stack, in shapes that invite quadratic time.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::*;
use flowthrough_ssa::{Placement, SparseAnalysis, into_ssa, out_of_ssa, verify};

use crate::sparse::{Constants, Known};

const STATEMENTS: usize = 50_000;

/// `emit` gets a counter that starts as the parameter, and is returned.
fn check(phis: usize, emit: fn(&mut BodyBuilder, Local)) {
    let run = move || {
        let scene = Scene::new();
        let signature = scene.method_signature("Large", "run", &[Type::INT], Type::INT);
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        let counter = builder.parameter("n", 0, Type::INT);
        emit(&mut builder, counter);
        let last = builder.push(Stmt::Return(counter.into()));
        let mut body = builder.finish().unwrap();
        let units = body.unit_count();

        into_ssa(&scene, &mut body, Placement::Pruned).unwrap();
        assert_eq!(body.unit_count(), units + phis);
        verify(&scene, &body).unwrap();
        let graph = UnitGraph::exceptional(&scene, &body);
        let returned = body.used_locals(last).next().unwrap();
        assert_eq!(*Constants(&body).solve(&graph).unwrap().value(returned), Known::Anything);
        out_of_ssa(&scene, &mut body).unwrap();
        assert_eq!(body.unit_count(), units);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

fn add(builder: &mut BodyBuilder, target: Local, left: Local) {
    builder.assign(target, Value::Binary(BinaryOp::Add, left.into(), Constant::Int(1).into()));
}

fn branch(builder: &mut BodyBuilder, tested: Local, target: Label) {
    builder.push(Stmt::If(Condition::new(tested, Comparison::Lt, Constant::Int(0)), target));
}

#[test]
fn nested_loops() {
    check(STATEMENTS / 2, |builder, counter| {
        let mut headers = Vec::new();
        for _ in 0..STATEMENTS / 2 {
            headers.push(builder.here());
            add(builder, counter, counter);
        }
        headers.into_iter().rev().for_each(|header| branch(builder, counter, header));
    });
}

#[test]
fn many_short_lived_locals_in_one_trap() {
    check(STATEMENTS / 4 + 2, |builder, counter| {
        let (begin, after) = (builder.here(), builder.label());
        for number in 0..STATEMENTS / 4 {
            let (local, join) = (builder.local(&format!("t{number}"), Type::INT), builder.label());
            add(builder, local, counter);
            branch(builder, local, join);
            add(builder, local, local);
            builder.bind(join);
            builder.assign(counter, Value::Binary(BinaryOp::Div, counter.into(), local.into()));
        }
        builder.push(Stmt::Goto(after));
        let (handler, caught) = (builder.here(), builder.local("caught", Type::THROWABLE));
        builder.push(Stmt::Identity(caught, Binding::CaughtException));
        builder.trap(Trap { exception: ClassName::THROWABLE, begin, end: Some(handler), handler });
        builder.bind(after);
    });
}

#[test]
fn a_switch_whose_cases_fall_through() {
    check(STATEMENTS - 1, |builder, counter| {
        let labels: Vec<_> = (0..STATEMENTS).map(|_| builder.label()).collect();
        let (key, targets, default) = (counter.into(), &labels[1..], labels[0]);
        builder.push(Stmt::TableSwitch { key, low: 0, targets, default });
        for label in labels {
            builder.bind(label);
            add(builder, counter, counter);
        }
    });
}

#[test]
fn many_locals_that_all_stay_live() {
    check(STATEMENTS / 4, |builder, counter| {
        let locals: Vec<_> =
            (0..STATEMENTS / 4).map(|it| builder.local(&format!("t{it}"), Type::INT)).collect();
        locals.iter().for_each(|&local| add(builder, local, counter));
        for &local in &locals {
            let join = builder.label();
            branch(builder, counter, join);
            add(builder, local, local);
            builder.bind(join);
        }
        for local in locals {
            builder.assign(counter, Value::Binary(BinaryOp::Add, counter.into(), local.into()));
        }
    });
}
