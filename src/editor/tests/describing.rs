//! Tests the editing of a pattern's name, author and comments.

use super::saving::recovering_editor;
use super::*;

/// The pattern's name, author and comments.
fn caption(editor: &TestEditor) -> [String; 3] {
    let info = editor.status().description.info;
    let [name, author] =
        [info.name(), info.author()].map(|text| text.unwrap_or_default().to_owned());
    [name, author, info.comments().join("\n")]
}

#[test]
fn an_edited_classic_names_its_discoverer_only_in_a_comment_unless_asked() {
    let mut editor = editor("B3/S23", Cells::default());
    let open = || OpenText("#N Domino\n#O Ann\n2o!".into());
    editor.run(commands![open(), Step, Reset]);
    let original = ["Domino", "Ann", ""];
    assert_eq!(caption(&editor), original);
    editor.run([click(5, 5), click(6, 6)]);
    assert_eq!(caption(&editor), ["Domino (edited)", "", "Based on Domino, by Ann."]);
    editor.run(commands![Undo, Undo, ToggleEnvelope]);
    assert_eq!(caption(&editor), original);
    editor.run([set_rule("HighLife")]);
    assert_eq!(caption(&editor)[1], "");
    editor.run([Undo]);
    assert_eq!(caption(&editor), original);
    editor.run(commands![Redo, EditDescription(DescriptionEdit::RestoreCredit), click(7, 7)]);
    assert_eq!(caption(&editor), original);

    editor.run(commands![SettingCommand::Author(Some("Ann".into())), open(), click(5, 5)]);
    assert_eq!(caption(&editor), original, "her own pattern stays hers");
}

#[test]
fn typing_is_one_change_that_keeps_the_timeline_and_reaches_the_recovery_file() {
    let (folder, mut editor) = recovering_editor();
    editor.run(commands![OpenText(GLIDER.into()), GoTo(8)]);
    for name in ["G", "Gl", "Gló"] {
        editor.run([EditDescription(DescriptionEdit::Name(name.into()))]);
        editor.close().unwrap();
    }
    assert_eq!((editor.status().timeline, editor.status().is_unsaved), (0..=8, true));
    editor.run([Undo]);
    assert_eq!((&*caption(&editor)[0], editor.status().generation), ("", 8));
    let comments = DescriptionEdit::Comments("long\n".repeat(1 << 18));
    editor.assert_says(commands![Redo, EditDescription(comments)], "too long");

    editor.close().unwrap();
    drop(editor);
    let kept = std::fs::read_to_string(&abandoned_drawings(folder.path())[0]).unwrap();
    assert!(kept.contains("#N Gló\n"), "{kept}");
}

#[test]
fn a_copied_selection_brings_its_labels_and_one_undo_takes_both_back() {
    let mut editor = editor("B3/S23", Cells::default());
    let text = "#C [[ LABEL 2 0 8 \"end\" LABEL 30 0 8 \"far\" ]]\n3o!";
    let row = Rect::new(Point::ZERO, Point::new(3, 1));
    let copied =
        editor.run(commands![OpenText(text.into()), Select(Some(row)), ClipboardCommand::Copy]);
    assert!(copied.contains("LABEL 2 0 8") && !copied.contains("far"), "{copied}");
    let rle = &copied[copied.find('#').unwrap()..=copied.rfind('!').unwrap()];
    editor.run(commands![Paste(rle.into()), Place(Point::new(1, 10))]);
    let places = |editor: &TestEditor| {
        Vec::from_iter(editor.status().description.labels.iter().map(|label| label.cell.to_array()))
    };
    assert_eq!(places(&editor), [[2, 0], [30, 0], [2, 10]]);
    editor.run([Undo]);
    assert_eq!((places(&editor).len(), editor.cells().population()), (2, 3));
}
