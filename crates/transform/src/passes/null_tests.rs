//! Removal of the null tests that [`Nullness`] decides.
//!
//! ```text
//! if x == null goto L  ⇒  goto L,   if x is null
//!                      ⇒  nothing,  if it is not; and the reverse for !=
//! ```

use flowthrough_analyses::Nullness;
use flowthrough_core::ir::{Comparison, Constant, Immediate, Operation, Stmt, Unit};

use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

scalar_pass! {
    /// Removes the comparisons with `null` whose outcome is known, as the reference is new, or has
    /// been used or tested before.
    #[doc(alias = "NullCheckEliminator")]
    NullTests, "null-tests"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    let tests = || context.units_of(&[Operation::If]).filter_map(|unit| null_test(context, unit));
    if tests().next().is_none() {
        return;
    }
    let Some(nullness) = context.solve(Nullness::new(body)) else { return };
    let mut cursor = nullness.cursor();
    for NullTest { unit, tested, jumps_if_null } in tests() {
        let Some(known) = cursor.flow_before(unit) else { continue };
        if known.is_null(tested) || known.is_non_null(tested) {
            let jumps = known.is_null(tested) == jumps_if_null;
            edits.decide(body, unit, jumps.then(|| body.jump_targets(unit)[0]));
        }
    }
}

struct NullTest {
    unit: Unit,
    tested: Immediate,
    jumps_if_null: bool,
}

fn null_test(context: &Context<'_>, unit: Unit) -> Option<NullTest> {
    const NULL: Immediate = Immediate::Constant(Constant::Null);
    let Stmt::If(test, _) = context.body.stmt(unit) else { return None };
    // A class constant is no `null` either, but loading it may fail.
    let ((tested @ Immediate::Local(_), NULL) | (NULL, tested @ Immediate::Local(_))) =
        (test.left, test.right)
    else {
        return None;
    };
    Some(NullTest { unit, tested, jumps_if_null: test.comparison == Comparison::Eq })
}
