//! Tests pasting, the ghost that comes before it, and counting the selection.

use super::*;

#[test]
fn each_paste_mode_does_what_it_says_in_every_state_and_is_undone() {
    let rule = rule("345/2/4");
    let under = random_cells(&rule, 1);
    let over = random_cells(&rule, 2);
    let mut text = Vec::new();
    let pattern = Pattern { cells: over.clone().into(), rule: rule.clone(), ..Pattern::default() };
    pattern.write(&mut text, crate::Format::Rle).unwrap();
    let text = String::from_utf8(text).unwrap();
    let own = over.bounds().unwrap();
    let cases = EVERY_ENGINE.map(|choice| PasteMode::ALL.map(|mode| (choice, mode)));
    for (choice, mode) in cases.concat() {
        let mut editor = editor_on(choice, snapshot("345/2/4", under.clone()));
        let set_mode = SettingCommand::PasteMode(mode);
        editor.run(commands![Paste(text.as_str().into()), set_mode, Place(Point::new(7, -3))]);
        let place = editor.status().selection.unwrap().bounds();
        let mut expected = under.clone();
        for cell in place.cells() {
            let state = match (mode, under.get(cell), over.get(cell - place.min() + own.min())) {
                (PasteMode::Copy, _, pasted) | (_, 0, pasted) => pasted,
                (_, old, 0) => old,
                (PasteMode::Or, _, pasted) => pasted,
                (PasteMode::Xor, ..) => 0,
            };
            expected.set(cell, state);
        }
        assert_same(&editor.cells(), &expected, format_args!("{mode:?} on {choice:?}"));
        let selected = editor.status().selection_count.unwrap();
        assert_eq!(selected.population, expected.part(place).population().into());
        editor.run([Undo]);
        assert_same(&editor.cells(), &under, "undone");
    }
}

#[test]
fn a_stepped_ghost_goes_where_its_cells_would_and_the_grid_waits() {
    let mut editor = editor("B3/S23", cells_of("3o!", (20, 20)));
    editor.run([Paste(GLIDER.into())]);
    editor.run(vec![Advance; 6]);
    editor.run([Place(Point::ONE)]);
    let stepped = reference::run(&glider_at(0, 0), &Rule::default(), 0, 6);
    assert_eq!(editor.cells(), overlaid(stepped, cells_of("3o!", (20, 20))));
    editor.assert_says(commands![Paste("o!".into()), Advance], "no cells");
}

#[test]
fn a_paste_that_is_moved_on_leaves_what_it_landed_on() {
    let mut editor = editor("B3/S23", cells_of("o$bo!", (0, 0)));
    editor.run(commands![Paste(GLIDER.into()), Place(Point::ONE), Move(Point::X * 9)]);
    assert_eq!(editor.cells(), overlaid(cells_of("o$bo!", (0, 0)), glider_at(9, 0)));
}

#[test]
fn a_ghost_of_triangles_keeps_which_of_them_point_up_as_it_is_stepped() {
    let rule = rule("R1,C0,S1-3,B2-3,NL");
    let start = cells_of("3o$o!", (0, 0));
    let mut editor = editor("R1,C0,S1-3,B2-3,NL", Cells::default());
    editor.run([Paste("3o$o!".into())]);
    editor.run(vec![Advance; 4]);
    editor.run([Place(Point::ONE)]);
    assert_eq!(editor.cells(), reference::run(&start, &rule, 0, 4));
}

#[test]
fn a_paste_goes_on_across_the_edges_of_a_torus() {
    let mut editor = editor("B3/S23:T4,4", Cells::default());
    assert_eq!(editor.run(commands![Paste(GLIDER.into()), Place(Point::ONE)]), "");
    assert_eq!(editor.cells(), cells_of("ob2o2$3bo$o!", (-2, -2)));
}
