//! Passes and views over Flowthrough's IR.
