//! Taint rules, with their signatures and wildcards.

#![no_main]

use flowthrough::interproc::taint::Rules;

libfuzzer_sys::fuzz_target!(|text: &str| _ = Rules::parse(text, "rules.toml"));
