//! Tests that a preview starts from the cells that putting the held ones down would give, and that
//! the piece of a collision is placed safely.

use std::cell::RefCell;
use std::sync::Arc;

use super::*;

fn soup(random: &mut StdRng, area: Rect) -> Cells {
    area.cells().filter(|_| random.random_bool(0.4)).map(|cell| (cell, 1)).collect()
}

/// Checks that the cells which `held` previews are those that the `command` gives.
#[track_caller]
fn assert_foresees(editor: &mut TestEditor, held: HeldCells, command: Command) {
    let [_, with] =
        held.without_and_with(editor.cells(), &editor.status().rule, &no_progress()).unwrap();
    editor.run([command]);
    assert_same(&with, &editor.cells(), "the preview");
}

#[test]
fn a_preview_starts_from_what_putting_the_cells_down_gives() {
    let random = &mut StdRng::seed_from_u64(5);
    for rule in ["B3/S23", "B3/S23:T16,14", "B3/S23:P30,30"] {
        let mut editor = editor(rule, soup(random, Rect::centred(Point::splat(14))));
        let near = |random: &mut StdRng, reach: i64| {
            Point::new(random.random_range(-reach..reach), random.random_range(-reach..reach))
        };
        for mode in PasteMode::ALL.repeat(4) {
            editor.run(commands![
                Paste("3ob2o$o3bo$b4o!".into()),
                SettingCommand::PasteMode(mode),
                Move(Point::X)
            ]);
            let pointer = near(random, 7);
            let held = HeldCells::Ghost { ghost: editor.status().ghost.unwrap(), pointer, mode };
            assert_foresees(&mut editor, held, Place(pointer).into());
            for by in [near(random, 2), near(random, 2)] {
                let Status { selection, floating, has_selection_landed, .. } = editor.status();
                assert!(has_selection_landed);
                let held = HeldCells::Selection { selection: selection.unwrap(), floating, by };
                assert_foresees(&mut editor, held, Move(by).into());
            }
            for size in [1, 1, 3] {
                let pen = Pen { size, state: 1 };
                let cell = near(random, 5);
                let start = DrawCommand::Start { from: cell, to: cell, pen };
                assert_foresees(&mut editor, HeldCells::Pen { pen, cell }, start.into());
                assert!(!editor.status().has_selection_landed);
            }
        }
    }
}

#[test]
fn a_crowded_pattern_is_previewed_further_and_further_on_every_engine() {
    let blocks = Rect::centred(Point::splat(100)).cells().filter(|place| place.x != place.y);
    let cells = blocks.flat_map(|place| Rect::new(place * 12, Point::splat(2)).cells());
    let field = snapshot("B3/S23", cells.map(|cell| (cell, 1)).collect());
    for choice in EVERY_ENGINE {
        let mut editor = editor_on(choice, field.clone());
        let extent = editor.inner.document.universe.extent().unwrap();
        let summaries = RefCell::new(Vec::new());
        let keep = |preview: crate::analysis::preview::Preview| {
            summaries.borrow_mut().push(preview.summary)
        };
        let glider = HeldCells::Placed(glider_at(0, 0).into());
        glider.preview(&editor.inner.observer(), extent, &no_progress(), &keep).unwrap();
        let expected = ["69", "300", "1,000"]
            .map(|n| format!("looked {n} generations ahead: nothing new; the glider survives"));
        assert_eq!(summaries.take(), expected);
    }
}

#[test]
fn a_piece_is_placed_as_one_step_and_only_beside_its_target() {
    let target = Arc::new(snapshot("B3/S23", glider_at(0, 0)));
    let piece = Arc::new(cells_of("2o$2o!", (6, 6)));
    let add = || DrawCommand::AddPiece { piece: piece.clone(), target: target.clone() };
    let mut editor = editor("B3/S23", glider_at(0, 0));
    editor.run([add()]);
    assert_eq!(editor.cells(), overlaid(glider_at(0, 0), Cells::clone(&piece)));
    editor.run([Undo]);
    assert_eq!(editor.cells(), glider_at(0, 0));
    editor.assert_says(commands![Step, add()], "The target has changed");
    editor.assert_says(commands![Undo, set_rule("HighLife"), add()], "is for the rule B3/S23");
    assert_eq!(editor.cells().population(), 5);
}
