//! Patterns that no grid could hold are ordinary documents.

use super::*;
use crate::cells::Region;

/// 2⁷⁶ cells: a block in each 8×8 square.
fn agar() -> Pattern {
    let nodes: String = (1..38).map(|n| format!("{} {n} {n} {n} {n}\n", n + 3)).collect();
    format!("[M2]\n**$**\n{nodes}").parse().unwrap()
}

const POPULATION: u128 = 1 << 76;

fn with_agar(recovery: impl FnOnce(Events) -> Option<Recovery>) -> Rig {
    let mut editor = Rig::new(engines(EngineChoice::Auto), Bytes::mib(64), recovery);
    editor.run([load(agar().into())]);
    editor
}

fn region(editor: &Rig) -> Region {
    editor.editor.document.universe.to_pattern().unwrap().cells
}

#[test]
fn they_are_drawn_on_turned_run_and_undone() {
    let mut editor = with_agar(|_| None);
    let far = 1 << 38;
    let half = Rect { x: 0, y: 1 - far, width: far, height: 2 * far };
    for (commands, population) in [
        (vec![click(far + 4, 5)], POPULATION + 1),
        (vec![TimeCommand::GoTo(1 << 60).into()], POPULATION),
        (
            vec![
                SelectionCommand::Select(Some(half)).into(),
                SelectionCommand::Turn(Orientation::FLIP_Y).into(),
            ],
            POPULATION,
        ),
        (vec![SelectionCommand::Invert.into()], POPULATION + (7 << 74)),
        (vec![SelectionCommand::Delete.into()], POPULATION - (1 << 73)),
    ] {
        assert_eq!(editor.run(commands), "");
        assert_eq!(
            (editor.status().extents.live.population, editor.status().engine),
            (population, EngineKind::HashLife)
        );
    }
    assert_eq!(editor.run((0..5).map(|_| UndoCommand::Undo)), "");
    assert_eq!(region(&editor), agar().cells);
}

#[test]
fn they_go_through_the_clipboard_as_macrocells() {
    let mut editor = with_agar(|_| None);
    editor.editor.execute(SelectionCommand::SelectAll.into(), &no_progress());
    editor.editor.execute(ClipboardCommand::Cut.into(), &no_progress());
    let copied = |event| if let Event::Copied(text) = event { Some(text) } else { None };
    let text = editor.events.try_iter().find_map(copied).unwrap();
    assert!(text.starts_with("[M2]"), "{text}");
    editor.run(commands![
        ClipboardCommand::Paste(text.into()),
        DrawCommand::Place(Point::new(12_345, -7))
    ]);
    assert_eq!(editor.status().extents.live.population, POPULATION);
}

#[test]
fn what_would_unfold_them_is_refused_with_what_would_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_agar(|_| None);
    for (command, advice) in [
        (Command::from(FileCommand::save(folder.path().join("a.rle"))), ".mc"),
        (SettingCommand::Engine(EngineChoice::Gpu).into(), "would fit"),
        (QueryCommand::Census.into(), "select"),
    ] {
        let said = editor.run([command]);
        assert!(said.contains(advice), "{said}");
    }
    assert_eq!(region(&editor), agar().cells);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn they_are_recovered() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = with_agar(|events| Some(Recovery::start(folder.path(), events)));
    editor.run([click(4, 5)]);
    editor.close().unwrap();
    let edited = region(&editor);
    drop(editor);
    eventually(|| !abandoned_drawings(folder.path()).is_empty());
    let file = std::fs::File::open(&abandoned_drawings(folder.path())[0]).unwrap();
    assert_eq!(Pattern::read(file).unwrap().cells, edited);
}

#[test]
fn each_frame_leaps_by_the_speed_and_doubling_raises_it() {
    let pulsar = library::find("pulsar").unwrap().pattern();
    let mut editor = editor_with(engines(EngineChoice::Auto), pulsar.into(), Bytes::mib(64));
    let speed = |text: &str| text.parse::<Speed>().unwrap();
    editor.run([PlaybackCommand::SetSpeed(speed("2^40/frame")), PlaybackCommand::Run]);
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
