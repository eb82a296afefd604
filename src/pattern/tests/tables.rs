//! Rule tables in and beside patterns, marks, and zip archives.

use std::io::Cursor;

use zip::write::SimpleFileOptions;

use super::*;
use crate::rule::TableSources;

const RULE: &str = "@RULE Drift\nAn example:\nx = 1, y = 1, rule = Drift\nA!\n@TABLE\nn_states:3\n\
    neighborhood:oneDimensional\nsymmetries:none\n0102\n@NAMES\n1 tête\n@COLORS\n1 9 8 7\n@ICONS\ncircles\n";
const CELLS: &str = "x = 3, y = 1, rule = Drift\nA.B!\n";

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        archive.start_file(*path, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_table_is_found_wherever_the_text_has_it_and_survives_a_save() {
    let expected = read(format!("{CELLS}{RULE}"));
    assert_eq!((picture(&expected).as_str(), expected.rule.state_name(1)), ("o.2", Some("tête")));
    let latin: Vec<u8> = RULE.chars().map(|c| c as u8).collect();
    for bytes in [
        format!("{RULE}\n{CELLS}").into_bytes(),
        format!("{}{RULE}", CELLS.replace('!', "")).into_bytes(),
        format!("{CELLS}{RULE}").replace('\n', "\r\n").into_bytes(),
        format!("My rule:\n[code]{RULE}[/code]\nand a pattern:\n[code]\n{CELLS}[/code]")
            .into_bytes(),
        format!("```\n{CELLS}```\nIt needs\n```\n{RULE}```").into_bytes(),
        zip(&[
            ("a/Drift.rule", &latin),
            ("__MACOSX/._b.rle", b"\0"),
            ("b.rle.gz", &gzip(CELLS.as_bytes())),
        ]),
        written(&expected, Format::Rle).into_bytes(),
        written(&expected, Format::Macrocell).into_bytes(),
    ] {
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
    let alone =
        Draft::read(RULE.as_bytes(), &TableSources::default(), &Progress::default()).unwrap();
    assert!(alone.is_only_a_rule && alone.rule() == expected.rule);
    let bad_table = RULE.replace("0102", "0103");
    assert!(read_error(format!("{CELLS}{bad_table}")).contains("line 11: a state must"));
    assert!(read_error(CELLS).contains("there is no Drift.rule in these folders"));
}

#[test]
fn marks_are_kept_and_only_live_cells_count() {
    let marked = read("x = 6, y = 1, rule = LifeHistory\nBACDEF!");
    assert_eq!((marked.population(), marked.bounds().map(|b| (b.x, b.width))), (3, Some((1, 4))));
    assert!(marked.warnings().is_empty());
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(read(written(&marked, format)), marked);
        assert_eq!(format.loss(&marked.rule, 0), None);
    }
    for format in [Format::Plaintext, Format::Life106] {
        let plain = read(written(&marked, format));
        assert_eq!((picture(&plain).as_str(), plain.rule.states()), ("oo.o", 2));
        assert!(format.loss(&marked.rule, 0).unwrap().contains("marks"));
    }
    // A rule that cannot take marks still opens without them.
    let flashing = read("x = 6, y = 1, rule = B013/S23History\nBACDEF!");
    assert_eq!((picture(&flashing).as_str(), flashing.warnings().len()), ("oo.o", 2));
}

#[test]
fn an_archive_is_opened_like_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.zip");
    let entries = [("b/two.rle", &b"2o!"[..]), ("../one.rle", b"o!"), ("readme.txt", b"Hello")];
    std::fs::write(&path, zip(&entries)).unwrap();
    let open = |path: &std::path::Path| -> Result<u64, PatternError> {
        let draft = Draft::open(path, &TableSources::default(), &Progress::default())?;
        Ok(draft.into_pattern()?.population())
    };
    assert_eq!(paths_in_archive(&path), ["b/two.rle", "one.rle"]);
    assert_eq!(open(&path).unwrap_err().choices().unwrap(), paths_in_archive(&path));
    assert_eq!(["one.rle", "b/two.rle"].map(|inner| open(&path.join(inner)).unwrap()), [1, 2]);
    let error = open(&path.join("three.rle")).unwrap_err();
    assert!(error.to_string().contains("has no \"three.rle\""));
}

#[test]
fn a_bad_archive_is_refused_with_its_reason() {
    let bomb = format!("x = 0, y = 0\n{}", "b\n".repeat(3 << 20)).into_bytes();
    let whole = zip(&[("a.rle", b"o!")]);
    for (bytes, reason) in [
        (zip(&[("a.rle", &bomb)]), "200 times its size"),
        (zip(&[("a.rle", b"o!"), ("A.rule", &bomb)]), "200 times its size"),
        (zip(&[("run.lua", b"")]), "scripts are not run"),
        (zip(&[]), "no pattern"),
        (whole[..whole.len() - 9].to_vec(), "cannot be read"),
        (gzip(&whole), "unpack that first"),
    ] {
        assert!(read_error(&bytes).contains(reason), "{}", read_error(&bytes));
    }
}

#[test]
fn an_empty_rule_file_is_named_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let rule_file = folder.path().join("Drift.rule");
    std::fs::write(&rule_file, "").unwrap();
    let tables = TableSources::default().with_folder(folder.path());
    let error =
        Draft::read(CELLS.as_bytes(), &tables, &Progress::default()).unwrap_err().to_string();
    assert!(error.contains(&format!("{} has no @TABLE", rule_file.display())), "{error}");
}

#[test]
fn icons_may_be_shared_and_faulty_ones_leave_the_rule_running() {
    let icons_of = |pattern: &Pattern| pattern.rule.table().unwrap().icons.clone();
    let circles = Some(crate::rule::NamedIcons::Circles.icons());
    assert_eq!(icons_of(&read(format!("{CELLS}{RULE}"))), circles);

    let [rule, cells] =
        [RULE, CELLS].map(|text| text.replace("Drift", "Drift-1").replace("@ICONS\ncircles\n", ""));
    let shared = read(zip(&[
        ("Drift-1.rule", rule.as_bytes()),
        ("Drift-shared.rule", b"@RULE Drift-shared\n@ICONS\ncircles"),
        ("a.rle", cells.as_bytes()),
    ]));
    assert_eq!(icons_of(&shared), circles);
    assert_eq!(icons_of(&read(written(&shared, Format::Macrocell))), circles);

    let faulty = read(format!("{CELLS}{}", RULE.replace("circles", "XPM\n\"7 7 1\"")));
    assert_eq!((picture(&faulty).as_str(), icons_of(&faulty)), ("o.2", None));
    assert!(
        faulty.warnings()[0].contains("icons of Drift are not shown: line 18"),
        "{:?}",
        faulty.warnings()
    );
}
