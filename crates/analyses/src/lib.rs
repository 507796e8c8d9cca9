//! Flowthrough's stock dataflow analyses.
