//! Comments, LifeViewer's labels, and summaries of files.

use super::*;

fn labels_of(pattern: &Pattern) -> Vec<(i64, i64, String)> {
    let labels = pattern.info.labels().into_iter();
    labels.map(|label| (label.cell.x, label.cell.y, label.text)).collect()
}

#[test]
fn labels_are_read_from_any_script_and_changing_one_leaves_the_rest_of_it() {
    let text = "#C Not a LABEL 1 1 1 \"here\"\n#C [[ ZOOM 4 LABEL 3 -2 8 \"a ]] b\" LABELSIZE 20\n\
        #C LABEL 1.6 2 -2 FIXED \"two\\nlines\" LABEL x ]]\n3o!";
    let mut pattern = read(text);
    assert_eq!(labels_of(&pattern), [(3, -2, "a ]] b".into()), (2, 2, "two\nlines".into())]);
    assert_eq!(pattern.info.labels()[1].zoom, 0.5);
    pattern.info.set_label(&Label { cell: Point::new(3, -2), zoom: 1.0, text: String::new() });
    assert_eq!(labels_of(&pattern).len(), 1);
    assert_eq!(pattern.info.comments()[1], "[[ ZOOM 4  LABELSIZE 20");
}

#[test]
fn a_label_with_any_text_stays_on_its_cell_through_every_format() {
    let text = "é \"#1\" \\n \\\n  ##]] [[ PASTE";
    for rule in ["B3/S23", "B3/S23:T40,40"] {
        let mut pattern = read(format!("#CXRLE Pos=-7,9\nx = 3, y = 2, rule = {rule}\n3o$o!"));
        pattern.info.set_label(&Label { cell: Point::new(-5, 10), zoom: 16.0, text: text.into() });
        for format in FORMATS {
            let back = read(written(&pattern, format));
            let bounds = back.bounds().unwrap();
            assert_eq!(labels_of(&back), [(bounds.x + 2, bounds.y + 1, text.into())], "{format:?}");
            assert!(back.warnings().is_empty(), "{format:?}");
        }
    }
}

#[test]
fn a_summary_has_the_name_comments_and_rule_of_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let pattern = read("#N Row\n#O Ann\n#C Found early!\nx = 3, y = 1, rule = B36/S23\n3o!");
    for name in ["a.rle", "a.cells", "a.lif", "a.mc.gz"] {
        pattern.save(&folder.path().join(name), &Default::default()).unwrap();
        let FileSummary { info, rule } = FileSummary::of(&folder.path().join(name)).unwrap();
        assert_eq!(info.name(), Some("Row"), "{name}");
        assert_eq!(info.author(), Some("Ann"), "{name}");
        assert_eq!(rule.as_deref(), Some("B36/S23"), "{name}");
        assert!(info.comments().iter().any(|comment| comment == "Found early!"), "{name}");
    }
}

#[test]
fn text_after_the_cells_keeps_its_paragraphs() {
    let pattern = read("x = 1, y = 1\no!\n\nOne\ntwo\n\n\nThree\n\n");
    assert_eq!(pattern.info.comments(), ["One", "two", "", "Three"]);
}

#[test]
fn removing_a_label_keeps_the_rest_of_its_comment_line() {
    let mut pattern = read("#C Input [[ LABEL 0 0 8 \"A\" ]]\nx = 1, y = 1\no!");
    pattern.info.set_label(&Label { text: String::new(), ..pattern.info.labels().remove(0) });
    assert_eq!(pattern.info.comments(), ["Input"]);
}
