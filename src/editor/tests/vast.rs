//! Tests that patterns which no grid could hold are ordinary documents.

use super::*;
use crate::cells::Region;

/// A pattern of 2⁷⁶ cells, with a block in each 8×8 square.
fn agar() -> Pattern {
    let nodes: String = (1..38).map(|n| format!("{} {n} {n} {n} {n}\n", n + 3)).collect();
    format!("[M2]\n**$**\n{nodes}").parse().unwrap()
}

const POPULATION: u128 = 1 << 76;

fn with_agar(recovery: impl FnOnce(Events) -> Option<RecoveryThread>) -> TestEditor {
    let mut editor = TestEditor::new(engines(EngineChoice::Auto), Bytes::mib(64), recovery);
    editor.run([load(agar().into())]);
    editor
}

fn region(editor: &TestEditor) -> Region {
    editor.inner.document.universe.to_pattern().unwrap().cells
}

#[test]
fn vast_patterns_are_drawn_on_turned_run_and_undone() {
    let mut editor = with_agar(|_| None);
    let far = 1 << 38;
    let half = Rect { x: 0, y: 1 - far, width: far, height: 2 * far };
    for (commands, population) in [
        (vec![click(far + 4, 5)], POPULATION + 1),
        (vec![GoTo(1 << 60).into()], POPULATION),
        (vec![Select(Some(half)).into(), Turn(Orientation::FLIP_Y).into()], POPULATION),
        (vec![Invert.into()], POPULATION + (7 << 74)),
        (vec![Delete.into()], POPULATION - (1 << 73)),
    ] {
        assert_eq!(editor.run(commands), "");
        assert_eq!(editor.status().extents.live.population, population);
        assert_eq!(editor.status().engine, EngineKind::HashLife);
    }
    assert_eq!(editor.run((0..5).map(|_| Undo)), "");
    assert_eq!(region(&editor), agar().cells);
}

#[test]
fn vast_patterns_go_through_the_clipboard_as_macrocells() {
    let mut editor = with_agar(|_| None);
    editor.execute(SelectAll);
    editor.execute(Cut);
    let copied = |event| if let Event::Copied(text) = event { Some(text) } else { None };
    let text = editor.events.try_iter().find_map(copied).unwrap();
    assert!(text.starts_with("[M2]"), "{text}");
    editor.run(commands![Paste(text.into()), Place(Point::new(12_345, -7))]);
    assert_eq!(editor.status().extents.live.population, POPULATION);
}

#[test]
fn commands_that_would_list_a_vast_pattern_are_refused_with_advice() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_agar(|_| None);
    for (command, advice) in [
        (Command::from(FileCommand::save(folder.path().join("a.rle"))), ".mc"),
        (SettingCommand::Engine(EngineChoice::Gpu).into(), "would fit"),
        (QueryCommand::Census.into(), "select"),
    ] {
        editor.assert_says([command], advice);
    }
    assert_eq!(region(&editor), agar().cells);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn vast_patterns_are_recovered() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_agar(recovery_in(folder.path()));
    editor.run([click(4, 5)]);
    editor.close().unwrap();
    let edited = region(&editor);
    drop(editor);
    eventually(|| !abandoned_drawings(folder.path()).is_empty());
    assert_eq!(read_pattern(&abandoned_drawings(folder.path())[0]).cells, edited);
}

#[test]
fn each_frame_leaps_by_the_speed_and_doubling_raises_it() {
    let pulsar = library::find("pulsar").unwrap().pattern();
    let mut editor = editor_on(EngineChoice::Auto, pulsar.into());
    let speed = |text: &str| text.parse::<Speed>().unwrap();
    editor.run([SetSpeed(speed("2^40/frame")), Run]);
    let mut frames = |count| {
        (0..count).for_each(|_| editor.frame(Duration::from_micros(16_667)));
        editor.status().generation
    };
    let first = frames(10);
    assert_eq!(frames(60) - first, 60 << 40);

    editor.run([PlaybackCommand::SetDoubling(true)]);
    (0..50).for_each(|_| editor.frame(Duration::from_micros(16_667)));
    assert_eq!(editor.status().speed, speed("2^44/frame"));
}
