//! Commands act on what the one before them left, however fast they come.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::engine::{Density, Soup};

const RIGHT_TURN: Orientation = Orientation { transpose: true, flip_x: true, flip_y: false };

fn burst(simulation: &mut Simulation, commands: impl IntoIterator<Item = Command>) -> Cells {
    commands.into_iter().for_each(|command| simulation.send(command));
    cells_in(simulation)
}

#[test]
fn deleting_after_select_all_deletes_all() {
    let rule = rule("B3/S23:T300,300");
    let mut simulation = simulation("B3/S23:T300,300", random_cells(&rule, 1));
    let few = SelectionCommand::Select(Some(Rect::centred(Point::splat(4))));
    let left = burst(
        &mut simulation,
        commands![few, TimeCommand::Step, SelectionCommand::SelectAll, SelectionCommand::Delete],
    );
    assert_eq!(left.population(), 0);
}

#[test]
fn a_turn_after_a_paste_turns_the_ghost_and_a_click_places_it() {
    let mut simulation = simulation("B3/S23", cells_of("3o!", (0, 0)));
    let drag = DrawCommand::Extend { from: Point::splat(20), to: Point::splat(30), pen: PENCIL };
    let commands = commands![
        SelectionCommand::SelectAll,
        ClipboardCommand::Paste("3o!".into()),
        SelectionCommand::Turn(RIGHT_TURN),
        click(20, 20),
        drag
    ];
    let mut expected = cells_of("3o!", (0, 0));
    expected.overlay(&cells_of("o$o$o!", (20, 19)));
    assert_eq!(burst(&mut simulation, commands), expected);
}

fn any_command(random: &mut StdRng) -> Command {
    let mut point = || Point::new(random.random_range(-9..9), random.random_range(-9..9));
    let (from, to) = (point(), point());
    let rules = ["B3/S23", "B3/S23:T20,17", "23/3/4:T20,17"];
    let commands = commands![
        TimeCommand::Step,
        TimeCommand::StepBack,
        TimeCommand::GoTo(random.random_range(0..30)),
        TimeCommand::Reset,
        DrawCommand::Start { from, to, pen: PENCIL },
        DrawCommand::Extend { from, to, pen: PENCIL },
        UndoCommand::TakeBackStroke,
        SelectionCommand::Select(Some(Rect::spanning(from, to))),
        SelectionCommand::Select(Some(Rect::spanning(from, to / 2))),
        SelectionCommand::SelectAll,
        SelectionCommand::Delete,
        SelectionCommand::Invert,
        SelectionCommand::Randomise(Soup::new(Density::HALF, random.random())),
        SelectionCommand::Move(to / 4),
        SelectionCommand::Advance,
        SelectionCommand::Turn(RIGHT_TURN),
        RuleCommand::Set(rule(rules.choose(random).unwrap())),
        UndoCommand::Undo,
        UndoCommand::Undo,
        UndoCommand::Redo,
        ClipboardCommand::Cut,
        ClipboardCommand::Paste(GLIDER.into()),
        DrawCommand::Place(to),
        SelectionCommand::Cancel
    ];
    commands.choose(random).unwrap().clone()
}

#[test]
fn any_burst_of_commands_equals_the_same_commands_settled_one_by_one() {
    let outline = |status: &Status| {
        let ghost = status.ghost.as_ref().map(|ghost| ghost.cells.clone());
        let place =
            (status.generation, status.timeline.clone(), status.extents.live, status.selection);
        (status.rule.clone(), place, ghost, status.undo, status.redo, status.is_unsaved)
    };
    for seed in 0..12 {
        let mut random = StdRng::seed_from_u64(seed);
        let [mut hasty, mut patient] =
            [(); 2].map(|()| simulation("B3/S23:T20,17", cells_of("b2o$2o$bo!", (0, 0))));
        for _ in 0..4 {
            let commands: Vec<Command> = (0..15).map(|_| any_command(&mut random)).collect();
            commands.iter().for_each(|command| hasty.send(command.clone()));
            hasty.settle();
            for command in commands {
                patient.send(command);
                patient.settle();
            }
            assert_eq!(outline(hasty.status()), outline(patient.status()), "seed {seed}");
            assert_eq!(
                messages(hasty.take_events()),
                messages(patient.take_events()),
                "seed {seed}"
            );
        }
        assert_same(&cells_in(&mut hasty), &cells_in(&mut patient), seed);
    }
}
