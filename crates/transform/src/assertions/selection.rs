//! Chooses the claims to check: those that can be, and that have not just been.

use flowthrough_analyses::{DefiniteAssignment, Expressions};
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis, SolveError};
use flowthrough_core::ir::{
    Body, ClassKind, Comparison, Immediate, Local, Modifiers, Operation, Scene, Stmt, Type, Unit,
    Value,
};
use foldhash::{HashMap, HashSet};

use super::claims::{Point, Stated};
use super::{Claim, ClaimCounts};
use crate::access::Access;
use crate::instrument::Instrumentation;

/// The first version of class files that can load a class as a constant.
const CLASS_CONSTANTS: u16 = 49;

/// The packages in which a JDK has public classes that it does not export.
const JDK_INTERNALS: [&str; 3] = ["sun.", "com.sun.", "jdk."];

/// The claims to check, in the order of their places, and how many there are and are not.
pub(super) fn select(
    scene: &Scene,
    graph: &UnitGraph<'_>,
    probes: &Instrumentation<'_>,
    mut stated: Vec<Stated>,
    limit: usize,
) -> Result<(Vec<Stated>, ClaimCounts), SolveError> {
    let body = graph.body();
    stated.sort_by_key(|it| match it.point {
        Point::Before(unit) => {
            (body.index_of(unit), 0, it.claim != Claim::Unreachable, it.claim == Claim::Available)
        }
        Point::Along(edge) => (body.index_of(edge.from), edge.index + 1, false, false),
    });
    let (assigned, means) = (DefiniteAssignment::new(body).solve(graph)?, Means::new(scene, body));
    let mut cursor = assigned.cursor();
    // An object is of no interest before it is constructed, and the JVM lets no one look at it.
    stated.retain(|it| {
        !it.claim.locals().any(|local| probes.is_unconstructed(local, it.point.unit()))
    });
    drop_repeats(body, &mut stated);
    let wanted = stated.len();
    stated.retain_mut(|Stated { point, claim, .. }| {
        let unit = point.unit();
        // The check of an identity statement has to follow it.
        let bound =
            body.defined_local(unit).filter(|_| body.operation(unit) == Operation::Identity);
        let mut has_value = |local: Local| {
            Some(local) != bound && cursor.flow_before(unit).is_some_and(|it| it.contains(local))
        };
        claim.locals().all(&mut has_value)
            && means.checkable(*claim, unit).map(|checkable| *claim = checkable).is_some()
    });
    sample(&mut stated, limit);
    let mut counts = ClaimCounts::default();
    counts.unchecked = (wanted - stated.len()) as u64;
    stated.iter().for_each(|it| counts.add(it.claim.kind()));
    Ok((stated, counts))
}

/// Drops a claim that the straight path to it has made already, unless a local of it has changed
/// since; and any claim on such a path past one that it is unreachable.
fn drop_repeats(body: &Body, stated: &mut Vec<Stated>) {
    let jumps = body.units().flat_map(|unit| body.jump_targets(unit).iter().copied());
    let joins: BitSet<Unit> = jumps.chain(body.traps().iter().map(|trap| trap.handler)).collect();
    // Times are indices of units. What a unit assigns counts from the next.
    let (mut time, mut path_start, mut changes) = (0, 0, vec![0; body.local_count()]);
    let mut checked = HashMap::<Claim, usize>::default();
    let mut edges = HashSet::default();
    stated.retain(|&Stated { point, claim, .. }| {
        while time < body.index_of(point.unit()) {
            let passed = body.defined_local(body.unit_at(time));
            time += 1;
            passed.into_iter().for_each(|local| changes[local.index()] = time);
            if joins.contains(body.unit_at(time)) {
                path_start = time;
            }
        }
        let is_known = |claim: Claim| {
            let changed = claim.locals().map(|local| changes[local.index()]);
            let start = if claim == Claim::Available { time } else { path_start };
            checked.get(&claim).is_some_and(|&when| when >= changed.fold(start, usize::max))
        };
        match point {
            _ if is_known(Claim::Unreachable) => false,
            Point::Along(edge) => edges.insert(edge),
            Point::Before(_) if is_known(claim) => false,
            Point::Before(_) => {
                checked.insert(claim, time);
                true
            }
        }
    });
}

/// Keeps no more than `limit`, evenly spread.
fn sample(stated: &mut Vec<Stated>, limit: usize) {
    let (count, mut credit) = (stated.len(), 0);
    if count > limit {
        stated.retain(|_| {
            credit = credit % count + limit;
            credit >= count
        });
    }
}

/// What the code of a method has to check claims with.
struct Means<'a> {
    scene: &'a Scene,
    body: &'a Body,
    access: Access<'a>,
    /// The types that the method resolves anyway.
    named: HashSet<Type>,
    expressions: Expressions<'a>,
}

impl<'a> Means<'a> {
    fn new(scene: &'a Scene, body: &'a Body) -> Self {
        let named = body.units().filter_map(|unit| match body.stmt(unit) {
            _ if body.is_implied_cast(unit) => None,
            Stmt::Assign(_, Value::Cast(ty, _) | Value::InstanceOf(_, ty)) => Some(ty.base()),
            Stmt::Assign(_, Value::New(class)) => Some(class.into()),
            _ => None,
        });
        let (access, expressions) =
            (Access::new(scene, body.signature().class), Expressions::new(scene, body));
        Self { scene, body, access, named: named.collect(), expressions }
    }

    /// The claim, or as much of it as can be checked.
    fn checkable(&self, claim: Claim, unit: Unit) -> Option<Claim> {
        let kind = |local: Local| self.kind(local.into());
        let is_array = |local| self.body.local_type(local).element().is_some();
        let fits = match claim {
            Claim::Unreachable => true,
            Claim::Available => self
                .expressions
                .computed_by(unit)
                .and(self.body.defined_local(unit).and_then(kind))
                .is_some(),
            Claim::Constant(local, it) => {
                kind(local).is_some() && kind(local) == self.kind(it.into())
            }
            Claim::Null(local) | Claim::NonNull(local) => kind(local) == Some(Type::OBJECT),
            Claim::Within(local, _) | Claim::Bits { local, .. } => {
                matches!(kind(local), Some(Type::INT | Type::LONG))
            }
            Claim::LengthWithin(array, _) => is_array(array),
            Claim::InBounds(array, index) | Claim::OutOfBounds(array, index) => {
                is_array(array) && self.kind(index) == Some(Type::INT)
            }
            Claim::Holds(test) => {
                let is_equality = matches!(test.comparison, Comparison::Eq | Comparison::Ne);
                self.kind(test.left) == self.kind(test.right)
                    && match self.kind(test.left)? {
                        Type::OBJECT => is_equality,
                        other => matches!(other, Type::INT | Type::LONG),
                    }
            }
            Claim::InstanceOf(local, ty) | Claim::ExactClass(local, ty) => {
                let fits =
                    kind(local) == Some(Type::OBJECT) && ty.is_reference() && ty != Type::NULL;
                return fits.then(|| self.type_test(claim, local, ty))?;
            }
        };
        fits.then_some(claim)
    }

    /// A class that the method may not name gives way to the nearest superclass that it may.
    fn type_test(&self, claim: Claim, local: Local, ty: Type) -> Option<Claim> {
        if !self.can_test(ty) {
            let mut ancestors = self.scene.superclasses(ty.as_class()?).map(Type::from);
            let nearest = ancestors.find(|&it| self.can_test(it)).filter(|&it| it != Type::OBJECT);
            return Some(Claim::InstanceOf(local, nearest?));
        }
        let is_final = |name| self.scene.class(name).modifiers.contains(Modifiers::FINAL);
        let class = self.access.class;
        let has_constants =
            !class.has_other_versions && class.version.is_none_or(|it| it >= CLASS_CONSTANTS);
        let needs_call = has_constants && !ty.base().as_class().is_none_or(is_final);
        Some(if needs_call { claim } else { Claim::InstanceOf(local, ty) })
    }

    fn can_test(&self, ty: Type) -> bool {
        let is_in_library = |name| {
            self.scene.class(name).kind != ClassKind::Phantom
                && !JDK_INTERNALS.iter().any(|package| self.scene[name].starts_with(package))
        };
        let is_named =
            || self.named.contains(&ty.base()) && ty.base().as_class().is_some_and(is_in_library);
        self.access.is_visible(ty) && (self.access.can_find(ty) || is_named())
    }

    /// The type that the JVM computes with, unless reading the operand could throw.
    fn kind(&self, operand: Immediate) -> Option<Type> {
        match operand {
            Immediate::Local(local) => super::check::computed_as(self.body.local_type(local)),
            Immediate::Constant(it) if it.needs_linking() => None,
            Immediate::Constant(it) => super::check::computed_as(it.ty(self.scene)),
        }
    }
}
