//! Comments, LifeViewer's labels, and summaries of files.

use super::*;

fn labels_of(pattern: &Pattern) -> Vec<(i64, i64, String)> {
    let labels = pattern.info.labels().into_iter();
    labels.map(|label| (label.cell.x, label.cell.y, label.text)).collect()
}

fn plain_label(x: i64, y: i64, text: &str) -> Label {
    Label { cell: Point::new(x, y), zoom: 16.0, text: text.into(), style: None }
}

#[test]
fn labels_count_from_the_corner_of_the_files_box_whatever_its_position() {
    let rest = "#C [[ LABELSIZE 20 LABEL 2 1 8 \"A\" ]]\nx = 5, y = 3\n$2b3o!";
    let pattern = read(format!("#CXRLE Pos=-4,-4\n{rest}"));
    assert_eq!(labels_of(&pattern), [(-2, -3, "A".into())]);
    assert_eq!(labels_of(&read(rest)), [(2, 1, "A".into())]);
    let saved = written(&pattern, Format::Rle);
    assert!(saved.contains("Pos=-2,-3") && saved.contains("LABEL 0 0 8"), "{saved}");
    assert_eq!(read(saved).info.labels(), pattern.info.labels());
}

#[test]
fn labels_that_the_second_release_saved_stay_on_their_cells() {
    let saved = "#CXRLE Pos=-40,25\n#N Marked\n#C [[ LABEL -39 23 16 \"input\" ]]\n\
        x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    let pattern = read(saved);
    assert_eq!(labels_of(&pattern), [(-39, 23, "input".into())]);
    let again = written(&pattern, Format::Rle);
    assert!(again.contains("LABEL 1 -2 16"), "{again}");
    assert_eq!(read(&again), pattern);
    // The same file as Golly would pass it on, without lifescope's marker.
    assert_eq!(read(again.replace(" Labels=box", "")), pattern);
}

#[test]
fn a_label_has_the_style_that_the_commands_before_it_set_and_keeps_it_in_a_copy() {
    let pattern = read(
        "#C [[ COLOR LABEL Orange LABELZOOMRANGE -4 2 LABELTRACK -1/4 0 LABELT 5 90 3\n\
         #C LABEL 0 0 1 \"A\" LABELT ALL LABELSIZE 30 FIXED LABELALPHA 0.5 LABEL 1 0 1 \"B\" ]]\n3o!",
    );
    let labels = pattern.info.labels();
    let first = LabelStyle {
        colour: Some([255, 165, 0]),
        zoom_range: Some([0.25, 2.0]),
        velocity: glam::DVec2::new(-0.25, 0.0),
        generations: Some([5, 90, 3]),
        ..LabelStyle::default()
    };
    let second =
        LabelStyle { generations: None, size: 30.0, is_size_fixed: true, opacity: 0.5, ..first };
    assert_eq!([labels[0].style, labels[1].style], [Some(first), Some(second)]);
    let mut copy = Info::default();
    copy.set_labels(&labels);
    assert_eq!(copy.labels(), labels);
}

#[test]
fn a_script_sets_up_the_first_view_and_its_waypoints_get_a_warning() {
    let script =
        "X 3 Y -1.5 Z -2 GPS 8 STEP 4 AUTOSTART STOP 40 LOOP 80 TRACK 1/2 0 GRID COLOR ALIVE 1 2 3";
    let pattern = read(format!("#C [[ {script} ]]\n3o!"));
    let setup = pattern.info.view_setup();
    assert_eq!((setup.centre, setup.zoom), ([Some(3.0), Some(-1.5)], Some(0.5)));
    assert_eq!(
        [setup.step_size, setup.stop, setup.repeat].map(|count| count.unwrap().get()),
        [4, 40, 80]
    );
    assert_eq!(
        (setup.steps_per_second, setup.track),
        (Some(8.0), Some(glam::DVec2::new(0.5, 0.0)))
    );
    assert_eq!((setup.has_grid, setup.live_colour), (Some(true), Some([1, 2, 3])));
    assert!(setup.starts_running && pattern.warnings().is_empty());
    let film = read("#C [[ ZOOM 4 T 100 ZOOM 16 ]]\n3o!");
    assert!(film.info.view_setup().zoom == Some(4.0) && film.warnings()[0].contains("waypoints"));
}

#[test]
fn labels_are_read_from_any_script_and_changing_one_leaves_the_rest_of_it() {
    let text = "#C Not a LABEL 1 1 1 \"here\"\n#C [[ ZOOM 4 LABEL 3 -2 8 \"a ]] b\" LABELSIZE 20\n\
        #C LABEL 1.6 2 -2 FIXED \"two\\nlines\" LABEL x ]]\n3o!";
    let mut pattern = read(text);
    assert_eq!(labels_of(&pattern), [(3, -2, "a ]] b".into()), (2, 2, "two\nlines".into())]);
    assert_eq!(pattern.info.labels()[1].zoom, 0.5);
    pattern.info.set_labels(&[plain_label(3, -2, "")]);
    assert_eq!(labels_of(&pattern).len(), 1);
    assert_eq!(pattern.info.comments()[1], "[[ ZOOM 4  LABELSIZE 20");
}

#[test]
fn a_label_with_any_text_stays_on_its_cell_through_every_format() {
    let text = "é \"#1\" \\n \\\n  ##]] [[ PASTE";
    for rule in ["B3/S23", "B3/S23:T40,40"] {
        let mut pattern = read(format!("#CXRLE Pos=-7,9\nx = 3, y = 2, rule = {rule}\n3o$o!"));
        pattern.info.set_labels(&[plain_label(-5, 10, text)]);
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
    pattern.info.set_labels(&[plain_label(0, 0, "")]);
    assert_eq!(pattern.info.comments(), ["Input"]);
}
