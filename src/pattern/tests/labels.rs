//! Comments, LifeViewer's labels, and summaries of files.

use crate::geometry::Point;
use crate::pattern::{Format, Label, Pattern, Summary};

fn places(pattern: &Pattern) -> Vec<(i64, i64, String)> {
    pattern
        .info
        .labels()
        .into_iter()
        .map(|label| (label.cell.x, label.cell.y, label.text))
        .collect()
}

#[test]
fn labels_are_read_from_any_script_and_changing_one_leaves_the_rest_of_it() {
    let text = "#C Not a LABEL 1 1 1 \"here\"\n#C [[ ZOOM 4 LABEL 3 -2 8 \"a ]] b\" LABELSIZE 20\n\
        #C LABEL 1.6 2 -2 FIXED \"two\\nlines\" LABEL x ]]\n3o!";
    let mut pattern: Pattern = text.parse().unwrap();
    assert_eq!(places(&pattern), [(3, -2, "a ]] b".into()), (2, 2, "two\nlines".into())]);
    assert_eq!(pattern.info.labels()[1].zoom, 0.5);
    pattern.info.set_label(&Label { cell: Point::new(3, -2), zoom: 1.0, text: String::new() });
    assert_eq!(
        (places(&pattern).len(), &*pattern.info.comments()[1]),
        (1, "[[ ZOOM 4  LABELSIZE 20")
    );
}

#[test]
fn any_text_stays_on_its_cell_through_every_format() {
    let text = "é \"#1\" \\n \\\n  ##]] [[ PASTE";
    for rule in ["B3/S23", "B3/S23:T40,40"] {
        let mut pattern: Pattern =
            format!("#CXRLE Pos=-7,9\nx = 3, y = 2, rule = {rule}\n3o$o!").parse().unwrap();
        pattern.info.set_label(&Label { cell: Point::new(-5, 10), zoom: 16.0, text: text.into() });
        for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell] {
            let mut file = Vec::new();
            pattern.write(&mut file, format).unwrap();
            let read = Pattern::read(&file[..]).unwrap();
            let corner = read.bounds().unwrap();
            assert_eq!(
                (places(&read), read.warnings()),
                (vec![(corner.x + 2, corner.y + 1, text.into())], &[][..]),
                "{format:?}"
            );
        }
    }
}

#[test]
fn a_summary_has_the_name_comments_and_rule_of_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let pattern: Pattern =
        "#N Row\n#O Ann\n#C Found early!\nx = 3, y = 1, rule = B36/S23\n3o!".parse().unwrap();
    for name in ["a.rle", "a.cells", "a.lif", "a.mc.gz"] {
        pattern.save(&folder.path().join(name), &Default::default()).unwrap();
        let Summary { info, rule } = Summary::of(&folder.path().join(name)).unwrap();
        assert_eq!(
            (info.name(), info.author(), rule.as_deref()),
            (Some("Row"), Some("Ann"), Some("B36/S23")),
            "{name}"
        );
        assert!(info.comments().iter().any(|comment| comment == "Found early!"), "{name}");
    }
}

#[test]
fn text_after_the_cells_keeps_its_paragraphs() {
    let pattern: Pattern = "x = 1, y = 1\no!\n\nOne\ntwo\n\n\nThree\n\n".parse().unwrap();
    assert_eq!(pattern.info.comments(), ["One", "two", "", "Three"]);
}

#[test]
fn a_label_that_shares_its_line_leaves_the_rest_when_it_goes() {
    let mut pattern: Pattern =
        "#C Input [[ LABEL 0 0 8 \"A\" ]]\nx = 1, y = 1\no!".parse().unwrap();
    pattern.info.set_label(&Label { text: String::new(), ..pattern.info.labels().remove(0) });
    assert_eq!(pattern.info.comments(), ["Input"]);
}
