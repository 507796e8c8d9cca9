//! Explanations, against enumerated paths and on facts that are not gen/kill.

mod constants;
mod paths;
