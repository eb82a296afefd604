//! Tests of reading and writing every format, and the helpers that the other test files share.

mod golly;
mod labels;
mod tables;

use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::cells::{CellRun, Cells};
use crate::geometry::{MAX_COORDINATE, Point};
use crate::progress::Progress;
use crate::rule::strategies;

const FORMATS: [Format; 4] = [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell];

/// Draws the bounding box with spaces between rows, `o` for state 1 and a digit for higher states.
fn picture(pattern: &Pattern) -> String {
    let drawn = format!("{:?}", pattern.cells);
    drawn.lines().skip(1).collect::<Vec<_>>().join(" ")
}

fn read(text: impl AsRef<[u8]>) -> Pattern {
    Pattern::read(text.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

fn read_error(bytes: impl AsRef<[u8]>) -> String {
    Pattern::read(bytes.as_ref()).unwrap_err().to_string()
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut text = Vec::new();
    pattern.write(&mut text, format).unwrap();
    String::from_utf8(text).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    zipped.write_all(bytes).unwrap();
    zipped.finish().unwrap()
}

const GLIDER: &str = ".o. ..o ooo";

#[test]
fn every_way_to_write_a_glider() {
    for text in [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x=3,y=3,rule=b3/s23\rbo$2bo$3o",
        "x = 1, y = 1\nbo$2bo$3o!\n",
        "x = 99999999999999999999, y = 4000000000\nbo$2bo$3o!\n",
        "\u{feff}#N glider\r\nx = 3, y = 3\r\nbo$2bo$3o!\r\n",
        "\n\n  x = 3, y = 3, rule = b3/s23\n  bo$2bo$\n  3o!\n\n",
        "x\u{a0}=\u{a0}3, y = 3\n\u{a0}bo$2bo$3o!",
        "Code: Select all\n\nx = 3, y = 3, rule = Conway's Life\nbo$2bo$3o! found by bob",
        "x = 3, y = 3\nbo$\n#C inside\n2\nbo$3o!",
        "x = 3, y = 3\nbx$2by$zpBC!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!",
        "x = 3, y = 3, rule = B3/S23 found by bob!\nbo$2bo$3o!",
        "bo$2bo$3o!",
        ".A$2.A$3A!",
        "!Name: t\n.*.\n..*\n***\n",
        ".O\n..O\nOOO",
        "  .O.\n  ..O\n  OOO",
        "#Life 1.05\n#N\n#P -1 -1\n.* \n..*\n#P -1 1\n***\n",
        "#P 0 0\n.*\n..*\n***",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1\t1\n",
        "[M2] (golly 2.0)\n$$..*$...*$.***$$$$\n4 0 0 0 1\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A",
        "xq4_456",
        "x = 3, y = 3\nbo$2bo$3o2!",
        "xq4_456/b3s23",
        "https://example.org/object/xq4_456/b3s23/",
        "```x = 3, y = 3, rule = B3/S23 bo$2bo$3o!```",
        "Try [code]lifescope[/code] on\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        assert_eq!(picture(&read(text)), GLIDER, "{text:?}");
        assert_eq!(picture(&read(gzip(text.as_bytes()))), GLIDER, "{text:?} gzipped");
        let marked = format!("\u{feff}{text}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(picture(&read(wide)), GLIDER, "{text:?} in UTF-16");
    }
}

const FILES: [&str; 6] = [
    "#N Glider\n#C The first\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    "!Name: Glider\n! The first\n.O\n..O\nOOO",
    "#Life 1.05\n#D The first\n#R 23/36\n#P -1 -1\n.*\n..*\n***",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
    "[M2] (golly 2.0)\n#C The first\n$$..*$...*$.***$$$$\n4 0 0 0 1",
    "#MCell 4.20\n#GAME Larger than Life\n#RULE Bugs\n#D The first\n#L .A$..A$ 3A",
];

#[test]
fn a_pattern_is_read_through_the_markup_of_any_post() {
    for file in FILES {
        let quoted = |text: &str| format!("> {}", text.replace('\n', "\n> "));
        for post in [
            format!("See this:\n[code]{file}[/code]\nNice."),
            format!("[CODE=rle]\n{file}\n[/CODE]"),
            format!("[quote=\"a\"]Look:\n\n[code]{file}[/code][/quote]"),
            format!("Here:\n```text\n{file}\n```\nThanks"),
            format!("Earlier:\n{}", quoted(&quoted(file))),
            quoted(&format!("```\n{file}\n```\nWhy?")),
        ] {
            assert_eq!(read(&post), read(file), "{post}");
        }
    }
}

#[test]
fn no_break_spaces_separate_words_like_ordinary_spaces() {
    let contents = |pattern: Pattern| {
        (format!("{:?}", pattern.info).replace("\\u{a0}", " "), pattern.cells, pattern.rule)
    };
    for file in FILES {
        let spaced = file.replace(' ', "\u{a0}");
        let latin_1: Vec<u8> = spaced.chars().map(|c| c as u8).collect();
        assert_eq!(contents(read(spaced)), contents(read(file)), "{file}");
        assert_eq!(contents(read(latin_1)), contents(read(file)), "{file} in Latin-1");
    }
}

#[test]
fn comments_in_windows_1252_keep_their_letters() {
    for (bytes, text) in [
        (&b"\x93Quoted\x94 \x96 it\x92s so\x85"[..], "“Quoted” – it’s so…"),
        (b"Mirek W\xf3jtowicz", "Mirek Wójtowicz"),
        (b"20\xd720, 90\xb0", "20×20, 90°"),
        (b"\xa9 2001, M\xfcller", "© 2001, Müller"),
        ("Жизнь 生命".as_bytes(), "Жизнь 生命"),
    ] {
        assert_eq!(read([b"#C ", bytes, b"\nx = 1, y = 1\no!"].concat()).info.comments(), [text]);
    }
}

#[test]
fn scripts_survive_a_save_in_every_format() {
    let script = "[[ ZOOM 4 STOP 5 \"Now PASTE it\" ]]";
    for text in [
        format!("#C{script}\nx = 1, y = 1\no!"),
        format!("x = 1, y = 1\no!\n{script}"),
        format!("[M2]\n{script}\n*"),
    ] {
        for format in FORMATS {
            let back = read(written(&read(&text), format));
            assert!(back.info.comments() == [script] && back.warnings().is_empty(), "{back:?}");
        }
    }
}

#[test]
fn cells_land_where_golly_puts_them() {
    let blank_row = "............. ";
    for (text, cells, corner) in [
        ("x = 1, y = 4\no3$o!", "o . . o", (0, 0)),
        ("2o$obo!", "oo. o.o", (0, 0)),
        ("!Name: t\nO\n\n.O\n", "o. .. .o", (0, 0)),
        ("#CXRLE Pos=-7,9 Gen=3\nx = 1, y = 1\no!", "o", (-7, 9)),
        ("#Life 1.06\n5 -2\n6 -2\n", "oo", (5, -2)),
        ("x = 3, y = 1, rule = B3/S23:T9,9\n3o!", "ooo", (-1, 0)),
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "oooo", (-2, -2)),
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", "o2345", (0, 0)),
        ("x = 3, y = 1, rule = /2/256\nABp\nA!", "o2+", (0, 0)),
        ("[M2]\n*\n4 0 0 0 1", "o", (0, 1)),
        ("[M2]\n#R /2/3\n1 0 0 1 2", "o2", (-1, 1)),
        ("[M2]\n*\n*\n.*\n4 0 0 0 3\n4 0 0 0 2\n4 0 0 0 3", "o", (1, 1)),
        ("#MCell\n#RULE /2/3\n#BOARD 10x10\n#L ABC", "o2o", (-1, 0)),
        ("xs2_1w1x1y01z1", &format!("o..o...o....o {}o............", blank_row.repeat(4)), (0, 0)),
    ] {
        let pattern = read(text);
        let bounds = pattern.bounds().unwrap();
        assert_eq!((picture(&pattern).as_str(), (bounds.x, bounds.y)), (cells, corner), "{text:?}");
    }
}

#[test]
fn rules_are_found_in_every_format() {
    for (text, rule) in [
        ("x = 2, y = 1, rule = B2/S\n2o!", "B2/S"),
        ("x = 1, y = 1, rule = B36/S23\n#r 23/3\no!", "B36/S23"),
        ("x = 1, y = 1\n#r 23/36\no!", "B36/S23"),
        ("x = 1, y = 1, rule = HighLife, found by bob\no!", "B36/S23"),
        ("xp2_7/b36s23", "B36/S23"),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23"),
        ("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM,\no!", "R5,C0,M1,S34..58,B34..45,NM"),
        ("x = 1, y = 1, rule = LifeHistory:T31,20\nA!", "LifeHistory:T31,20"),
        ("#Life 1.05\n#R 23/36\n#P -1 -1\n** \n*\n", "B36/S23"),
        ("#MCell\n#RULE 345/2/4\n#BOARD 80x60\n#WRAP 1\n#L A", "345/2/4:T80,60"),
    ] {
        assert_eq!(read(text).rule().to_string(), rule, "{text:?}");
    }
}

#[test]
fn changes_made_while_reading_give_warnings() {
    for (text, warning) in [
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "2 of its 6 cells"),
        ("x = 2, y = 1, rule = BugsHistory\nAB!", "marks"),
        ("x = 2, y = 1, rule = BugsHistory\nAF!", "walls"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "only the first"),
        ("[code]3o![/code]\nand\n[code]2o![/code]", "only the first"),
        ("#C [[ ZOOM 4\n#C PASTE 2o! 5 5 ]]\nx = 1, y = 1\no!", "PASTE"),
        ("x = 1, y = 1\no!\n[[ RANDOMIZE ]]", "RANDOMIZE"),
    ] {
        assert!(read(text).warnings().join("\n").contains(warning), "{text:?}");
    }
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let huge: String = (1..198).map(|n| format!("{} {n} {n} {n} {n}\n", n + 3)).collect();
    for (text, message) in [
        ("", "empty"),
        ("#C nothing else", "only comments"),
        ("Hello, world!", "line 1: \"Hello, world!\" is not RLE"),
        ("x = 1, y = 1, rule = B9/S23\no!", "B9"),
        ("x = 1, y = 1, rule = Life without Gliders\no!", "no rule has this name"),
        ("x = 1, y = 1, rule = WireWurld\nA!", "WireWurld.rule"),
        ("x = 1, y = 1\n99999999999999999999999o!", "line 2"),
        ("x = 1, y = 1\n18446744073709551616$o!", "line 2"),
        ("x = 1, y = 1\n2305843009213693952bo!", "a cell lies 2^61"),
        ("x = 1, y = 1\r\no$\r\no?o!", "line 3: '?'"),
        ("x = 1, y = 1\no$12", "cut short"),
        ("x = 1, y = 1, rule = /2/3\nC!", "state 3"),
        ("x = 1, y = 1, rule = /2/256\nyP!", "above 255"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 1, y = 1\no!", "line 1"),
        ("!c\n.O\nO7", "line 3"),
        ("#Life 1.06\n1 2 3", "line 2"),
        ("#MCell\n#GAME Rules table\n#RULE 1,0,0\n#L A", "Rules table"),
        ("[M2]\n4 1 0 0 0", "node 1 is not defined"),
        ("[M2]\n*\n5 1 0 0 0", "not a quarter"),
        (&format!("[M2]\n*\n{huge}"), "line 62"),
        ("xq4_1-3", "'-'"),
        ("@RULE Blank", "has no @TABLE or @TREE"),
        ("PK\u{3}\u{4}", "zip"),
    ] {
        let error = read_error(text);
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn damaged_gzip_and_gzip_bombs_are_refused() {
    let zipped = gzip(b"x = 3, y = 3\nbo$2bo$3o!");
    let error = read_error(&zipped[..zipped.len() - 12]);
    assert!(error.contains("cut short"), "{error}");
    let bomb = [gzip(b"x = 1, y = 1\n"), gzip(&vec![b' '; 1 << 20]).repeat(100)].concat();
    let error = read_error(bomb);
    assert!(error.contains("times its size"), "{error}");
}

#[test]
fn an_agar_saved_with_gzip_is_not_taken_for_a_bomb() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("agar.rle.gz");
    let agar = read(format!("x = 1, y = 1\n{}!", format!("{}$", "ob".repeat(34)).repeat(100_000)));
    agar.save(&path, &Progress::default()).unwrap();
    assert_eq!(read(std::fs::read(&path).unwrap()), agar);
}

/// An RLE and a macrocell file, each of 256×256 live cells that lie 128 apart.
fn sparse_files() -> [String; 2] {
    let rle = format!("x = 1, y = 1\n{}!", format!("{}128$", "o127b".repeat(256)).repeat(256));
    let node = |n: u32| match n {
        ..5 => format!("{} {n} 0 0 0\n", n + 3),
        _ => format!("{} {n} {n} {n} {n}\n", n + 3),
    };
    [rle, format!("[M2]\n*\n{}", (1..13).map(node).collect::<String>())]
}

#[test]
fn short_files_of_sparse_cells_open_whole() {
    for text in sparse_files() {
        let pattern = read(&text);
        assert_eq!(pattern.population(), 256 * 256);
        let corner = pattern.bounds().unwrap().min();
        let cells = pattern.cells.listed(&Progress::default()).unwrap().to_vec();
        assert_eq!(cells.len(), 256 * 256);
        assert!(cells.iter().all(|(cell, _)| (cell - corner) % 128 == Point::ZERO));
    }
}

#[test]
fn a_very_long_run_takes_little_memory() {
    let line = read("x = 1, y = 1\n999999999999999o!");
    assert!(line.population() == 999_999_999_999_999 && line.cells.bytes() < 1 << 16);
}

#[test]
fn reading_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    for text in sparse_files() {
        let error = Draft::read(text.as_bytes(), &Default::default(), &progress).unwrap_err();
        assert_eq!(error.to_string(), "cancelled");
    }
}

#[test]
fn a_huge_macrocell_stays_a_quadtree_and_is_saved_only_as_a_macrocell() {
    let nodes: String = (1..38).map(|n| format!("{} {n} {n} {n} {n}\n", n + 3)).collect();
    let agar = read(format!("[M2]\n**$**\n{nodes}"));
    assert_eq!((agar.exact_population(), agar.population()), (4 << 74, u64::MAX));
    assert!(agar.cells.bytes() < 4096);
    assert_eq!([0, 1, 2, 1 << 38].map(|x| agar.state(x, 1)), [1, 1, 0, 1]);

    let text = written(&agar, Format::Macrocell);
    assert!(text.len() < 1000 && read(text) == agar);
    for format in [Format::Rle, Format::Life106, Format::Plaintext] {
        let error = agar.write(std::io::sink(), format).unwrap_err().to_string();
        assert!(error.contains(".mc"), "{format:?}: {error}");
    }
}

#[test]
fn cells_in_the_corners_of_the_plane_are_saved_and_read_back() {
    let corners =
        [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|signs| (Point::from(signs) * MAX_COORDINATE, 1));
    for cells in corners.chunks(1).chain([&corners[..]]) {
        let pattern =
            Pattern { cells: Cells::from_iter(cells.to_vec()).into(), ..Pattern::default() };
        for format in [Format::Rle, Format::Life106, Format::Macrocell] {
            assert_eq!(read(written(&pattern, format)), pattern, "{format:?}");
        }
    }
}

#[test]
fn a_body_may_be_one_very_long_line() {
    let row = format!("{}$", "ob".repeat(500));
    assert_eq!(read(format!("x = 1, y = 1\n{}!", row.repeat(6000))).population(), 3_000_000);
}

#[test]
fn comments_lose_their_control_codes_and_are_never_read_as_cells() {
    let mut pattern = read(b"#N Caf\xe9 \x1b[31mred\n#O Ann\n#C  indented\nx = 1, y = 1\no! after");
    assert_eq!(pattern.info.name(), Some("Café  [31mred"));
    assert_eq!(pattern.info.author(), Some("Ann"));
    assert_eq!(pattern.info.comments(), [" indented", "after"]);
    pattern.info.add_comment("one\n5o$5o!\rOOO");
    for format in FORMATS {
        assert_eq!(read(written(&pattern, format)), pattern, "{format:?}");
    }
}

#[test]
fn a_macrocell_that_ends_before_its_root_gives_a_warning() {
    assert!(read("[M2]\n*$\n**$\n").warnings()[0].contains("cut short"));
    assert!(read("[M2]\n*$\n**$\n4 1 2 0 0\n").warnings().is_empty());
}

#[test]
fn a_cell_anywhere_near_a_macrocell_roots_edge_is_written() {
    for at in (-260..260).flat_map(|n| [Point::new(n, 0), Point::new(0, n)]) {
        let pattern = Pattern { cells: Cells::from_iter([(at, 1)]).into(), ..Pattern::default() };
        assert_eq!(read(written(&pattern, Format::Macrocell)), pattern);
    }
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle.gz");
    read("3o!").save(&path, &Progress::default()).unwrap();
    let stopped = Progress::default();
    stopped.cancel();
    read("5o!").save(&path, &stopped).unwrap_err();
    assert_eq!(read(std::fs::read(&path).unwrap()).population(), 3);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// Random runs of cells, as x, y, length and state.
fn runs() -> impl Strategy<Value = Vec<(i64, i64, i64, u8)>> {
    prop::collection::vec((-200..200_i64, -50..50_i64, 1..150_i64, any::<u8>()), 0..40)
}

proptest! {
    #![proptest_config(strategies::seeded(100))]

    #[test]
    fn writing_then_reading_is_the_identity(
        rule_text in strategies::on_any_grid(strategies::any_family()),
        runs in runs(),
        generation in any::<u64>(),
        name in "[A-Za-zé#!][ -~]{0,20}",
    ) {
        let rule = strategies::rule(&rule_text);
        let mut pattern = Pattern { generation, rule: rule.clone(), ..Pattern::default() };
        pattern.info.add_name(&name);
        let mut cells = Cells::default();
        for (x, y, length, state) in runs {
            let state = (u16::from(state) % rule.states()) as u8;
            cells.set_run(CellRun { start: Point::new(x, y), length, state });
        }
        pattern.cells = cells.into();
        pattern.cells.crop(rule.topology().extent());
        for format in FORMATS {
            let mut text = Vec::new();
            if pattern.write(&mut text, format).is_err() {
                prop_assert!(rule.states() > 2 && format != Format::Rle && format != Format::Macrocell);
                continue;
            }
            let mut back = read(text);
            if matches!(format, Format::Life106 | Format::Plaintext) {
                back.generation = generation;
            }
            if let (Format::Plaintext, Some(was), Some(is)) = (format, pattern.bounds(), back.bounds()) {
                back.cells.translate(was.min() - is.min());
            }
            prop_assert_eq!(&back, &pattern, "{:?}", format);
        }
    }
}
