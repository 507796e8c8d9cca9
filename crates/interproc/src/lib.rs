//! Analyses of whole programs.
