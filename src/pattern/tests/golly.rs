//! Old files that Golly opens, and files of ours that it would misread.

use std::path::Path;

use super::*;

#[test]
fn dblife_rows_have_counts() {
    let expected = read("2o12bo$2o13bo$13b3o!").cells;
    assert_eq!(read("! Two things\n2O12.O\n2O13.O\n13.3O\n").cells, expected);
    assert_eq!(read("2O12.O\n2O13.O\n13.3O\n").cells, expected);
    assert_eq!(picture(&read("! Moved\n1k1h@!\n3O\n")), "ooo");
    assert!(read_error("!\n2O12").contains("ends with a count"));
    assert!(read_error("!\n99999999999999999999.O").contains("2^61"));
}

#[test]
fn mcells_historical_life_is_life_history() {
    let table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let file =
        |table: &str, cells| format!("#MCell 4.20\n#GAME Rules table\n#RULE {table}\n#L {cells}\n");
    let history = |cells| read(format!("x = 0, y = 0, rule = LifeHistory\n{cells}!"));
    assert_eq!(read(file(table, "BA$2BA$3A")), history("BA$2BA$3A"));
    assert_eq!(read(file(&format!("{table},0,4,4,3,3"), "ABCDEFH")), history("ABEDCFD"));
    assert_eq!(read(file("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1,0,0", "3A")), read("3o!"));
    assert!(read_error(file("1,0,0,0,0,1", "3A")).contains("Rules table"));
}

#[test]
fn a_timeline_is_not_taken_for_a_file_that_was_cut_short() {
    let timeline = read("[M2]\n#FRAMES 2 0 2^0\n***$\n#FRAME 0 1\n*$*$*$\n#FRAME 1 2\n");
    assert_eq!(picture(&timeline), "o o o");
    assert_eq!(timeline.warnings, ["this is a timeline, of which only the last frame was read"]);
    assert!(timeline.info.comments().is_empty());
}

#[test]
fn a_file_that_golly_would_misread_gets_a_warning_that_names_a_better_format() {
    let far = "#CXRLE Pos=2147483647,0\nx = 2, y = 1\n2o!";
    let warnings = |name: &str, text: &str| {
        FileKind::of(Path::new(name)).unwrap().warnings(&read(text)).join("\n")
    };
    let table = "x = 1, y = 1, rule = Own\no!\n@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    let flashing = "x = 1, y = 1, rule = B013/S23\no!";
    for (text, bad, good) in [
        (far, &["a.rle", "a.lif"][..], "a.mc"),
        (table, &["a.mc", "a.rle.gz"], "a.rle"),
        (flashing, &["a.mc", "a.cells"], "a.rle"),
    ] {
        assert_eq!(warnings(good, text), "");
        for name in bad {
            let warning = warnings(name, text);
            assert!(warning.contains("Golly") && warning.contains(&good[1..]), "{name}: {text}");
        }
    }
    let twisted = "x = 1, y = 1, rule = R2,C0,S6-9,B7,NM:K20*,20\no!";
    assert!(warnings("a.rle", twisted).contains("plain torus"));
}

#[test]
fn a_very_long_comment_is_written_as_lines_that_golly_reads() {
    let comment = ["słowo"; 5000].join(" ");
    let pattern = read(format!("#C {comment}\nx = 1, y = 1\no!"));
    for format in FORMATS {
        let lines = read(written(&pattern, format)).info.comments().to_vec();
        assert!(lines.iter().all(|line| line.len() <= 8000));
        assert_eq!(lines.join(" "), comment);
    }
}
