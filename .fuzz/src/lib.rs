//! What the fuzz targets check.
//!
//! The parsers are compiled here by path, which spares instrumenting wgpu and winit.

#![allow(dead_code, unused_imports, reason = "the rest of the program is left out")]

#[path = "../../src/atomic_file/mod.rs"]
mod atomic_file;
#[path = "../../src/cells/mod.rs"]
mod cells;
#[path = "../../src/geometry.rs"]
mod geometry;
#[path = "../../src/pattern/mod.rs"]
mod pattern;
#[path = "../../src/progress.rs"]
mod progress;
#[path = "../../src/rule/mod.rs"]
mod rule;

#[path = "../../src/view"]
mod view {
    mod mode;
    mod palette;

    pub(crate) use {mode::Mode, palette::Palette};
}

#[path = "../../src/app"]
mod app {
    mod action;
    mod keys;
    mod settings;

    use settings::Settings;

    /// Any text is refused, or is settings that give a key map and come back the same once stored.
    pub fn settings(text: &str) {
        if let Ok(settings) = Settings::parse(text) {
            keys::Keymap::new(&settings.keys);
            assert_eq!(Settings::parse(&toml::to_string(&settings).unwrap()), Ok(settings));
        }
    }
}

/// A machine with little to spare, so that large patterns are refused and each case is quick.
mod main_memory {
    pub fn free_bytes() -> u64 {
        1 << 20
    }

    pub fn prefer_huge_pages<T>(_: &[T]) {}
}

pub use app::settings;
use pattern::{Format, Pattern};
use rule::Rule;

/// Any text is refused, or is a rule that prints as itself.
pub fn rule(bytes: &[u8]) {
    if let Ok(rule) = String::from_utf8_lossy(bytes).parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

/// Any file is refused in one printable line, or comes back the same after it is saved.
///
/// The `start` steers it to one format's reader. With none it may be RLE, gzip or anything else.
pub fn pattern(start: &[u8], bytes: &[u8]) {
    match Pattern::read(&[start, bytes].concat()[..]) {
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        Ok(pattern) if pattern.cells.bytes() < 1 << 15 => {
            for format in [Format::Rle, Format::Macrocell] {
                let mut text = Vec::new();
                if pattern.write(&mut text, format).is_err() {
                    assert!(format == Format::Rle && pattern.cells.bytes_to_list() > 1 << 20);
                    continue;
                }
                let back = Pattern::read(&text[..]).unwrap();
                assert_eq!((&back.cells, &back.rule), (&pattern.cells, &pattern.rule));
                assert_eq!(back.generation, pattern.generation);
                assert!(format != Format::Rle || back.info == pattern.info, "{:?}", back.info);
            }
        }
        Ok(_) => {}
    }
}
