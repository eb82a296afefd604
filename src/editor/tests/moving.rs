//! Tests moving the selection, and stepping it on its own.

use super::*;

#[test]
fn a_selection_is_nudged_over_other_cells_without_erasing_them() {
    let mut editor = editor("B3/S23", cells_of("2o3b2o$o4b2o!", (0, 0)));
    let select = Select(Some(Rect { x: 0, y: 0, width: 3, height: 2 }));
    let nudges = |count| (0..count).map(|_| Move(Point::X));
    editor.run([select].into_iter().chain(nudges(4)));
    assert_eq!(editor.cells(), cells_of("3o$3o!", (4, 0)));
    editor.run([Step, StepBack]);
    editor.run(nudges(6));
    assert_eq!(editor.cells(), cells_of("2o3b2o$2o3bo!", (5, 0)));
    // Another edit merges the cells for good.
    editor.run(commands![Move(Point::X * -6), click(0, 9), click(0, 9)]);
    editor.run([Move(Point::X * 9)]);
    assert_eq!(editor.cells(), cells_of("3o$3o!", (13, 0)));
}

#[test]
fn a_selection_steps_alone_however_fast_it_is_asked() {
    let both = |by| overlaid(cells_of("3o!", (-9, -9)), glider_at(by, by));
    let mut simulation = simulation("B3/S23", both(0));
    simulation.send(Select(Some(Rect { x: 0, y: 0, width: 3, height: 3 })));
    (0..8).for_each(|_| simulation.send(Advance));
    assert_eq!((cells_in(&mut simulation), simulation.status().generation), (both(2), 0));
}

#[test]
fn undo_takes_the_selection_back_with_its_cells() {
    let mut editor = editor("B3/S23", cells_of("2o$o!", (0, 0)));
    let right = || Move(Point::X);
    editor.run(commands![SelectAll, right(), right(), Undo, Undo, Redo, Move(Point::Y)]);
    assert_eq!(editor.cells(), cells_of("2o$o!", (1, 1)));
}

#[test]
fn a_selection_that_steps_across_a_block_leaves_it_whole() {
    let with_glider = |corner| overlaid(cells_of("2o$2o!", (3, 0)), cells_of(GLIDER, corner));
    let mut editor = editor("B3/S23:P40,40", with_glider((0, 0)));
    editor.run([Select(Some(Rect { x: 0, y: 0, width: 3, height: 3 }))]);
    editor.run((0..8).map(|_| Advance));
    assert_eq!(editor.cells(), with_glider((2, 2)));
    editor.run([Move(Point::splat(15))]);
    assert_eq!(editor.cells(), with_glider((17, 17)));
    assert_eq!(editor.run([Advance]), "The selection would step out of the grid");
    assert_eq!(editor.cells(), with_glider((17, 17)));
}
