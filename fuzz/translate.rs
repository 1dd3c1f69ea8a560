#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hipify_rs::assert_invariants(bytes));
