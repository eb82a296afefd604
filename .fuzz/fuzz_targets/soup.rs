#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::pattern(
    b"https://catagolue.hatsya.com/hashsoup/",
    bytes
));
