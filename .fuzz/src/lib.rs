//! The properties that the fuzz targets check.
//!
//! The parsers are compiled into this crate by path, so that wgpu and winit are not instrumented.

#![allow(
    dead_code,
    unused_imports,
    unexpected_cfgs,
    reason = "the rest of the program is left out"
)]

#[path = "../../src/atomic_file/mod.rs"]
mod atomic_file;
#[path = "../../src/cells/mod.rs"]
mod cells;
#[path = "../../src/encoding.rs"]
mod encoding;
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
    mod grid_lines;
    mod icon_use;
    mod mode;
    mod palette;

    pub(crate) use {grid_lines::GridLines, icon_use::IconUse, mode::Mode, palette::Palette};
}

#[path = "../../src/app"]
mod app {
    mod action;
    mod keys;
    mod settings;

    use settings::Settings;

    /// Checks that `text` is refused, or gives settings that make a key map and survive saving.
    pub fn settings(text: &str) {
        if let Ok(settings) = Settings::parse(text) {
            keys::Keymap::new(&settings.keys);
            assert_eq!(Settings::parse(&toml::to_string(&settings).unwrap()), Ok(settings));
        }
    }
}

/// A stub with little free memory, so that large patterns are refused and each case is quick.
mod main_memory {
    pub fn free_bytes() -> u64 {
        1 << 20
    }

    pub fn prefer_huge_pages<T>(_: &[T]) {}
}

/// A stub with no folders of rule tables.
mod folders {
    pub fn rules() -> Option<std::path::PathBuf> {
        None
    }

    pub fn gollys_rules() -> Vec<std::path::PathBuf> {
        Vec::new()
    }
}

use std::io::{Cursor, Write};

pub use app::settings;
use pattern::{Format, Pattern};
use rule::Rule;

/// Checks that the text is refused, or gives a rule that parses back from its printed form.
pub fn rule(bytes: &[u8]) {
    if let Ok(rule) = String::from_utf8_lossy(bytes).parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

/// Checks that a file is refused in one printable line, or reads back the same after it is saved.
///
/// `start` is put before `bytes` to select one format's reader. If `start` is empty, the file may
/// be RLE, gzip or anything else.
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
                // The coordinates of labels may be spelt differently once they have been moved.
                let is_same = match pattern.info.labels() {
                    labels if labels.is_empty() => back.info == pattern.info,
                    labels => back.info.labels() == labels,
                };
                assert!(format != Format::Rle || is_same, "{:?}", back.info);
            }
        }
        Ok(_) => {}
    }
}

/// Fuzzes a rule table. The first byte picks a valid header, so that most cases reach the body.
pub fn table(bytes: &[u8]) {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let pick = |choices: [&'static str; 4], shift: u8| choices[usize::from(choice >> shift & 3)];
    let header = format!(
        "@RULE T\n@TABLE\nn_states:{}\nneighborhood:{}\nsymmetries:{}\n",
        pick(["2", "3", "11", "256"], 0),
        pick(["oneDimensional", "vonNeumann", "hexagonal", "Moore"], 2),
        pick(["none", "permute", "rotate4reflect", "rotate6"], 4),
    );
    pattern(header.as_bytes(), rest);
}

/// Fuzzes a rule tree. The bytes follow a valid tree that lacks only its root.
pub fn tree(bytes: &[u8]) {
    let header = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n";
    pattern(format!("{header}1 0 1\n2 0 0\n3 1 1\n4 2 2\n").as_bytes(), bytes);
}

/// Fuzzes the icons of a rule, which must run whatever they are. The first byte picks how much of
/// a valid bitmap comes before the others.
pub fn icons(bytes: &[u8]) {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let rows = "\"A.A.A.A\"\n".repeat(6);
    let bitmap = format!("XPM\n\"7 7 2 1\"\n\". c #000000\"\n\"A c #FF8000\"\n{rows}");
    let header = "@RULE T\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@ICONS\n";
    let start = format!("{header}{}", &bitmap[..usize::from(choice).min(bitmap.len())]);
    pattern(start.as_bytes(), rest);
}

/// Fuzzes a zip archive by damaging a valid one. Each three bytes give an offset and its new byte.
pub fn archive(bytes: &[u8]) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let rule = "@RULE T\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none";
    for (path, text) in [("a/b.rle", "x = 1, y = 1, rule = T\nB!"), ("T.rule", rule)] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut file = zip.finish().unwrap().into_inner();
    for &[low, high, byte] in bytes.as_chunks().0 {
        let offset = usize::from(u16::from_le_bytes([low, high])) % file.len();
        file[offset] = byte;
    }
    pattern(b"", &file);
}
