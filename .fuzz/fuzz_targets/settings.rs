#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lifescope_fuzz::settings(text));
