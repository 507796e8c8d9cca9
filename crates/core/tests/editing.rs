//! Editing bodies, and the validator's structural rules.
#![cfg(feature = "ir")]

mod editing {
    mod boxes;
    mod fixture;
    mod model;
    mod patches;
    mod phis;
    mod random;
    mod rules;
    mod scale;
    mod units;
}
