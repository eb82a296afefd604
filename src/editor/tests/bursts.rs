//! Tests that each command acts on what the one before it left, however fast they come.

use rand::seq::IndexedRandom;

use super::*;

const RIGHT_TURN: Orientation = Orientation { transpose: true, flip_x: true, flip_y: false };

#[test]
fn deleting_after_select_all_deletes_all() {
    let mut simulation = simulation_with(random_snapshot("B3/S23:T300,300"), None);
    let select_a_few = Select(Some(Rect::centred(Point::splat(4))));
    send_all(&mut simulation, commands![select_a_few, Step, SelectAll, Delete]);
    assert_eq!(cells_in(&mut simulation).population(), 0);
}

#[test]
fn a_turn_after_a_paste_turns_the_ghost_and_a_click_places_it() {
    let mut simulation = simulation("B3/S23", cells_of("3o!", (0, 0)));
    let drag = DrawCommand::Extend { from: Point::splat(20), to: Point::splat(30), pen: PENCIL };
    let commands = commands![SelectAll, Paste("3o!".into()), Turn(RIGHT_TURN), click(20, 20), drag];
    send_all(&mut simulation, commands);
    let expected = overlaid(cells_of("3o!", (0, 0)), cells_of("o$o$o!", (20, 19)));
    assert_eq!(cells_in(&mut simulation), expected);
}

fn any_command(random: &mut StdRng) -> Command {
    let mut point = || Point::new(random.random_range(-9..9), random.random_range(-9..9));
    let (from, to) = (point(), point());
    let rules = ["B3/S23", "B3/S23:T20,17", "23/3/4:T20,17"];
    let commands = commands![
        Step,
        StepBack,
        GoTo(random.random_range(0..30)),
        Reset,
        DrawCommand::Start { from, to, pen: PENCIL },
        DrawCommand::Extend { from, to, pen: PENCIL },
        UndoCommand::TakeBackStroke,
        Select(Some(Rect::spanning(from, to))),
        Select(Some(Rect::spanning(from, to / 2))),
        SelectAll,
        Delete,
        Invert,
        FillCommand::Randomise(Soup::new(Density::HALF, random.random())),
        Move(to / 4),
        Advance,
        Turn(RIGHT_TURN),
        set_rule(rules.choose(random).unwrap()),
        Undo,
        Undo,
        Redo,
        Cut,
        Paste(GLIDER.into()),
        Place(to),
        Cancel
    ];
    commands.choose(random).unwrap().clone()
}

#[test]
fn any_burst_of_commands_equals_the_same_commands_settled_one_by_one() {
    let outline = |status: &Status| {
        let ghost = status.ghost.as_ref().map(|ghost| ghost.cells.clone());
        let place = (
            status.generation,
            status.timeline.clone(),
            status.extents.live,
            status.selection.clone(),
        );
        (status.rule.clone(), place, ghost, status.undo, status.redo, status.is_unsaved)
    };
    for seed in 0..12 {
        let mut random = StdRng::seed_from_u64(seed);
        let [mut in_bursts, mut one_by_one] =
            [(); 2].map(|()| simulation("B3/S23:T20,17", cells_of(R_PENTOMINO, (0, 0))));
        for _ in 0..4 {
            let commands: Vec<Command> = (0..15).map(|_| any_command(&mut random)).collect();
            send_all(&mut in_bursts, commands.clone());
            in_bursts.settle();
            for command in commands {
                one_by_one.send(command);
                one_by_one.settle();
            }
            assert_eq!(outline(in_bursts.status()), outline(one_by_one.status()), "seed {seed}");
            let expected = messages(one_by_one.take_events());
            assert_eq!(messages(in_bursts.take_events()), expected, "seed {seed}");
        }
        assert_same(&cells_in(&mut in_bursts), &cells_in(&mut one_by_one), seed);
    }
}
