//! The claims of the stock analyses, stated as any other's would be.

use flowthrough_analyses::{
    ArrayBounds, AvailableExpressions, BoundsCheck, Constants, Intervals, Nullness, RuntimeTypes,
};
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::flow::{ForwardBranchedFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::ir::{Immediate, Place, Scene, Stmt, Type, Value};

use super::{Claim, Claims};
use crate::PassError;

type Result = std::result::Result<(), PassError>;

pub(super) fn constants(_: &Scene, graph: &UnitGraph<'_>, claims: &mut Claims) -> Result {
    let result = Constants::new(graph.body()).solve(graph)?;
    claims.of_operands(&result, |known, local| Some(Claim::Constant(local, known.get(local)?)));
    Ok(())
}

pub(super) fn nullness(_: &Scene, graph: &UnitGraph<'_>, claims: &mut Claims) -> Result {
    let result = Nullness::new(graph.body()).solve(graph)?;
    claims.of_operands(&result, |known, local| {
        let null = known.is_null(local).then_some(Claim::Null(local));
        null.or(known.is_non_null(local).then_some(Claim::NonNull(local)))
    });
    Ok(())
}

pub(super) fn intervals(scene: &Scene, graph: &UnitGraph<'_>, claims: &mut Claims) -> Result {
    let result = Intervals::new(scene, graph.body()).solve(graph)?;
    let informative = |range| Some(range).filter(|&it| it != Interval::FULL);
    claims.of_operands(&result, |ranges, local| {
        let value = informative(ranges.get(local)).map(|it| Claim::Within(local, it));
        value.or(informative(ranges.length(local)).map(|it| Claim::LengthWithin(local, it)))
    });
    Ok(())
}

pub(super) fn array_bounds(scene: &Scene, graph: &UnitGraph<'_>, claims: &mut Claims) -> Result {
    let body = graph.body();
    let element = |unit| match body.stmt(unit).place() {
        Some(Place::ArrayElement(array, index)) => Some((array, index)),
        _ => None,
    };
    if body.units().any(|unit| element(unit).is_some()) {
        let result = ArrayBounds::new(scene, body).solve(graph)?;
        claims.of_units(&result, |known, unit| {
            let (array, index) = element(unit)?;
            match result.analysis().check(known, unit)? {
                BoundsCheck::Passes => Some(Claim::InBounds(array, index)),
                BoundsCheck::Fails => Some(Claim::OutOfBounds(array, index)),
                BoundsCheck::Unknown => None,
            }
        });
    }
    Ok(())
}

pub(super) fn runtime_types(scene: &Scene, graph: &UnitGraph<'_>, claims: &mut Claims) -> Result {
    let body = graph.body();
    let result = RuntimeTypes::new(scene, body).solve(graph)?;
    claims.of_operands(&result, |known, local| {
        match (known.get(local).exact(), known.get(local).bound()) {
            (_, Type::NULL) => Some(Claim::Null(local)),
            (Some(exact), _) => Some(Claim::ExactClass(local, exact)),
            (None, Type::OBJECT) => None,
            (None, bound) => Some(Claim::InstanceOf(local, bound)),
        }
    });
    claims.of_units(&result, |known, unit| match body.stmt(unit) {
        Stmt::Assign(_, Value::Cast(ty, Immediate::Local(local))) if ty.is_reference() => {
            result.analysis().proves_cast(known, local, ty).then_some(Claim::InstanceOf(local, ty))
        }
        _ => None,
    });
    Ok(())
}

pub(super) fn available_expressions(
    scene: &Scene,
    graph: &UnitGraph<'_>,
    claims: &mut Claims,
) -> Result {
    let result = AvailableExpressions::new(scene, graph.body()).solve(graph)?;
    claims.of_units(&result, |available, unit| {
        let expression = result.analysis().expressions().computed_by(unit)?;
        available.contains(expression).then_some(Claim::Available)
    });
    Ok(())
}
