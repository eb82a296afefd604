//! Tests selections of objects, what is done to them, and the answers about a selection.

use super::*;

fn select_object(x: i64, y: i64, adds: bool) -> Command {
    SelectionCommand::SelectObject { cell: Point::new(x, y), adds }.into()
}

fn block_at(x: i64, y: i64) -> Cells {
    cells_of("2o$2o!", (x, y))
}

#[test]
fn selected_objects_move_turn_and_rewind_around_what_lies_between_them() {
    let around_block = |first, second| overlaid(overlaid(first, second), block_at(10, 0));
    for choice in EVERY_ENGINE {
        let start = around_block(glider_at(0, 0), glider_at(20, 0));
        let mut editor = editor_on(choice, snapshot("B3/S23", start.clone()));
        editor.run([select_object(1, 1, false), select_object(21, 2, true)]);
        assert_eq!(editor.status().selection_count.unwrap().population, 10);
        editor.run(commands![Move(Point::Y * 7), Rewind(8)]);
        assert_eq!(editor.cells(), around_block(glider_at(-2, 5), glider_at(18, 5)));
        assert_eq!(editor.status().selection.unwrap().parts().len(), 2);
        editor.run(commands![Turn(Orientation::FLIP_X), Turn(Orientation::FLIP_X), Delete]);
        assert_eq!(editor.cells(), block_at(10, 0));
        editor.run(vec![Undo; 5]);
        assert_eq!(editor.cells(), start);
        editor.run([FillCommand::ClearOutside]);
        assert_eq!(editor.cells(), overlaid(glider_at(0, 0), glider_at(20, 0)));
    }
}

#[test]
fn an_object_is_selected_without_a_neighbour_in_its_bounding_box() {
    let barge = Cells::from_iter(
        (0..12).flat_map(|n| [Point::new(n + 1, n), Point::new(n, n + 1)]).map(|cell| (cell, 1)),
    );
    let mut editor = editor("B3/S23", overlaid(barge, block_at(10, 0)));
    editor.run(commands![select_object(0, 1, false), Delete]);
    assert_eq!(editor.cells(), block_at(10, 0));
}

#[test]
fn an_object_across_a_seam_is_selected_copied_and_moved_whole() {
    let torus = rule("B3/S23:T20,20").topology().extent();
    let wrapped =
        glider_at(9, 8).to_vec().into_iter().map(|(cell, state)| (torus.wrap(cell), state));
    let mut editor = editor("B3/S23:T20,20", wrapped.collect());
    editor.assert_says(commands![select_object(-10, 8, false), ClipboardCommand::Copy], GLIDER);
    editor.run([Move(Point::splat(-5))]);
    assert_eq!(editor.cells(), glider_at(4, 3));
}

#[test]
fn a_selection_shrinks_to_its_cells_and_tiles_with_the_margins_that_were_copied() {
    let mut editor = editor("B3/S23", block_at(1, 1));
    let square = |side| Select(Some(Rect::new(Point::ZERO, Point::splat(side))));
    editor.run(commands![square(4), ClipboardCommand::Copy, SelectionCommand::Shrink]);
    assert_eq!(editor.status().selection, Some(Rect::new(Point::ONE, Point::splat(2)).into()));
    editor.run(commands![square(400), FillCommand::TileWith(ClipboardText::LatestCopy)]);
    let blocks = Rect::new(Point::ZERO, Point::splat(100))
        .cells()
        .map(|at| block_at(4 * at.x + 1, 4 * at.y + 1));
    assert_eq!(editor.cells(), blocks.fold(Cells::default(), overlaid));
}

#[test]
fn marking_turns_history_on_and_a_copy_counts_marks_apart() {
    let mut editor = editor("B3/S23", cells_of("3o!", (0, 0)));
    editor.run(commands![SelectAll, FillCommand::Mark, Step, Cancel]);
    assert_eq!(editor.cells(), cells_of("x = 0, y = 0, rule = LifeHistory\n.A$DCD$.A!", (0, -1)));
    editor.assert_says([ClipboardCommand::Copy], "holds 3 cells and 2 marks as RLE");
}

#[test]
fn a_failed_rewind_or_fill_changes_nothing_and_says_why() {
    let cells = overlaid(block_at(-10, -10), glider_at(0, 0));
    let mut editor = editor("B3/S23", cells.clone());
    editor.assert_says([Rewind(100)], "spaceship at 0, 0 would meet something");
    assert_eq!(editor.status().at_fault, Some(Rect::new(Point::ZERO, Point::splat(3))));
    editor.assert_says([DrawCommand::Flood { cell: Point::new(-5, -2), state: 1 }], "not enclosed");
    let status = editor.status();
    assert_eq!((editor.cells(), status.undo, status.at_fault), (cells, None, None));
}

#[test]
fn an_answer_goes_when_its_subject_does() {
    let mut editor = editor("B3/S23", overlaid(block_at(-10, 10), glider_at(0, 0)));
    let mut answers_after = |commands: Vec<Command>| {
        editor.run(commands);
        let findings = editor.status().findings;
        (findings.identity.is_some(), findings.census.is_some())
    };
    let ask = || commands![QueryCommand::Identify, QueryCommand::Census].to_vec();
    assert_eq!(answers_after(ask()), (true, true));
    let counted = SelectionCommand::SelectCounted(Rect::new(Point::ZERO, Point::splat(3)));
    assert_eq!(answers_after(vec![counted.into()]), (false, true));
    assert_eq!(answers_after(vec![select_object(-10, 10, false)]), (false, false));
    assert_eq!(answers_after(ask()), (true, true));
    assert_eq!(answers_after(vec![Step.into()]), (false, true));
}
