//! Tests of a script's changes to the tabs, with the test in the place of the script.

use std::sync::mpsc;

use super::*;
use crate::script::{LayerId, LayerState, Workspace};

/// Begins a script, and returns its layers as it would send them back unchanged.
fn begin(editor: &mut TestEditor) -> Workspace {
    let (sender, layers) = mpsc::channel();
    editor.run([ScriptCommand::Begin(sender)]);
    let mut workspace = layers.recv().unwrap();
    for layer in &mut workspace.layers {
        layer.pattern = None;
        layer.start = None;
    }
    workspace
}

fn update(editor: &mut TestEditor, workspace: &mut Workspace) {
    let command = ScriptCommand::Update(workspace.clone().into(), mpsc::channel().0);
    assert_eq!(editor.run([command]), "");
    workspace.layers.iter_mut().for_each(|layer| layer.pattern = None);
}

fn row(length: i64, generation: u64) -> Pattern {
    let cells = (0..length).map(|x| (x, 0, 1));
    Pattern { generation, ..Pattern::from_cells(Rule::default(), cells).unwrap() }
}

/// Each tab's title, population and selection from left to right, with a star on the one in front.
fn tabs(editor: &mut TestEditor) -> Vec<String> {
    let (sender, layers) = mpsc::channel();
    editor.run([ScriptCommand::Begin(sender), ScriptCommand::End]);
    let Workspace { layers, current, .. } = layers.recv().unwrap();
    let describe = |(index, layer): (usize, LayerState)| {
        let star = if index == current { "*" } else { "" };
        let selection = layer.selection.map_or(0, |rect| rect.width);
        format!("{star}{} {} {selection}", layer.name, layer.pattern.unwrap().population())
    };
    layers.into_iter().enumerate().map(describe).collect()
}

#[test]
fn one_undo_takes_back_all_that_a_script_did_to_all_the_tabs() {
    for choice in [EngineChoice::Cpu, EngineChoice::HashLife, EngineChoice::Gpu] {
        let mut editor = editor_on(choice, row(1, 0).into());
        editor.run(commands![TabCommand::New, click(0, 0), click(5, 0), TabCommand::New]);
        editor.run(commands![click(0, 0), click(5, 0), click(9, 0), SelectAll]);
        let before = ["Untitled 1 0", "Untitled 2 2 0", "*Untitled 3 3 10"];
        assert_eq!(tabs(&mut editor), before);

        let mut script = begin(&mut editor);
        for length in 4..=6 {
            script.layers.iter_mut().for_each(|layer| layer.pattern = Some(row(length, 0).into()));
            update(&mut editor, &mut script);
        }
        let added = |id, name: &str| LayerState {
            id: LayerId(id),
            name: name.into(),
            ..LayerState::of_pattern(row(7, 0))
        };
        script.layers.insert(0, added(7, "result"));
        script.layers.push(added(8, "scratch"));
        update(&mut editor, &mut script);
        script.layers.truncate(3);
        script.layers[1].selection = Some(Rect::centred(Point::splat(4)));
        script.current = 0;
        update(&mut editor, &mut script);
        editor.run([ScriptCommand::End]);

        let after = ["*result 7 0", "Untitled 6 4", "Untitled 2 6 0"];
        for _ in 0..2 {
            assert_eq!(tabs(&mut editor), after);
            assert_eq!(editor.status().undo, Some("script"));
            editor.run([Undo]);
            assert_eq!(tabs(&mut editor), before);
            editor.run([Redo]);
        }
        editor.run(commands![Undo, TabCommand::Cycle(-1), Undo]);
        assert_eq!(editor.cells().population(), 1);
    }
}

#[test]
fn undo_leaves_a_tab_that_was_drawn_in_after_the_script() {
    let mut editor = editor_on(EngineChoice::Cpu, row(1, 0).into());
    let mut script = begin(&mut editor);
    script.layers[0].pattern = Some(row(2, 0).into());
    script.layers.push(LayerState { id: LayerId(1), ..LayerState::of_pattern(row(3, 0)) });
    update(&mut editor, &mut script);
    editor.run(commands![
        ScriptCommand::End,
        TabCommand::Cycle(1),
        click(9, 9),
        TabCommand::Cycle(1),
        Undo
    ]);
    assert_eq!(tabs(&mut editor), ["*Untitled 1 0", "Untitled 2 4 0"]);
}

#[test]
fn a_script_that_changes_nothing_is_no_step_of_undo() {
    let mut editor = editor_on(EngineChoice::Cpu, row(1, 0).into());
    editor.run([click(3, 3)]);
    let undo = editor.status().undo;
    let mut script = begin(&mut editor);
    update(&mut editor, &mut script);
    editor.run([ScriptCommand::End]);
    assert_eq!(editor.status().undo, undo);
}

#[test]
fn reset_returns_to_the_start_that_the_script_ran_from() {
    let mut editor = editor_on(EngineChoice::Cpu, row(1, 0).into());
    let mut script = begin(&mut editor);
    script.layers[0].pattern = Some(row(5, 100).into());
    script.layers[0].start = Some(row(2, 0).into());
    update(&mut editor, &mut script);
    editor.run(commands![ScriptCommand::End, Reset]);
    assert_eq!((editor.status().generation, editor.cells().population()), (0, 2));
}

#[test]
fn what_a_script_replaces_deletes_or_makes_is_in_a_recovery_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor =
        TestEditor::new(engines(EngineChoice::Cpu), Bytes::mib(64), recovery_in(folder.path()));
    editor.run(commands![
        load(Snapshot::default()),
        click(0, 0),
        TabCommand::New,
        click(0, 0),
        click(5, 0)
    ]);
    let mut script = begin(&mut editor);
    script.layers.truncate(1);
    script.layers[0].pattern = Some(row(3, 0).into());
    script.current = 0;
    update(&mut editor, &mut script);
    editor.run([ScriptCommand::End]);
    editor.close().unwrap();
    drop(editor);
    let drawings = abandoned_drawings(folder.path()).into_iter();
    let mut populations: Vec<_> = drawings.map(|path| read_pattern(path).population()).collect();
    populations.sort();
    assert_eq!(populations, [1, 2, 3]);
}
