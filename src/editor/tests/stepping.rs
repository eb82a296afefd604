//! Tests the step size, and what opening a pattern does to the pace.

use std::num::NonZeroU64;

use super::*;

fn set_step_size(size: u64) -> Command {
    PlaybackCommand::SetStepSize(NonZeroU64::new(size).unwrap()).into()
}

fn speed(text: &str) -> Speed {
    text.parse().unwrap()
}

#[test]
fn steps_of_any_size_go_forwards_and_back_on_every_engine() {
    let gun = listed(library::find("gosper-glider-gun").unwrap().pattern().cells);
    for choice in EVERY_ENGINE {
        let mut editor = editor_on(choice, snapshot("B3/S23", gun.clone()));
        editor.run(commands![set_step_size(46), Step, Step, TimeCommand::NextGeneration, StepBack]);
        assert_eq!(editor.cells(), reference::run(&gun, &Rule::default(), 0, 47));
        editor.assert_says([StepBack, StepBack], "less than a step");
        assert_eq!(editor.cells(), gun);
    }
}

#[test]
fn a_run_shows_whole_steps_only_and_a_pause_finishes_the_step() {
    let mut editor = editor("B3/S23:T64,64", glider_at(0, 0));
    editor.run(commands![Step, set_step_size(1001), SetSpeed(speed("3*10/s")), Run]);
    for millis in [16, 40, 3, 170, 16] {
        editor.frame(Duration::from_millis(millis));
        assert_eq!(editor.status().generation % 1001, 1);
    }
    assert_eq!(editor.status().generation, 1 + 7 * 1001);

    editor.inner.player.pass_time(Duration::from_millis(40));
    editor.inner.advance(WorkBudget { portion: Duration::ZERO, ..BUDGET }, &no_progress());
    assert!(editor.inner.is_within_step());
    editor.run([SetSpeed(speed("60")), Pause]);
    assert_eq!(editor.status().generation, 1 + 8 * 1001);
}

#[test]
fn opening_a_pattern_ends_doubling_the_step_size_and_a_very_high_speed() {
    for (before, after) in [("2^30/frame", "30"), ("max", "30"), ("250", "250")] {
        let mut editor = editor("B3/S23", glider_at(0, 0));
        editor.run(commands![
            SetSpeed(speed(before)),
            PlaybackCommand::SetDoubling(true),
            set_step_size(30)
        ]);
        editor.run([load(snapshot("B3/S23", glider_at(5, 5)))]);
        let status = editor.status();
        assert_eq!(
            (status.speed, status.is_doubling, status.step_size.get()),
            (speed(after), false, 1)
        );
    }
}

#[test]
fn a_viewer_script_sets_the_pace_stops_and_loops_for_its_own_pattern_only() {
    let mut editor = editor("B3/S23", Cells::default());
    let text = format!("#C [[ AUTOSTART GPS 10 STEP 2 STOP 6 LOOP 10 ]]\n{GLIDER}");
    editor.run(commands![SetSpeed(speed("4")), OpenText(text.as_str().into())]);
    assert_eq!((editor.status().speed, editor.status().step_size.get()), (speed("10"), 2));
    let seen = |editor: &mut TestEditor| {
        editor.frame(Duration::from_millis(100));
        editor.status().generation
    };
    assert_eq!([(); 5].map(|_| seen(&mut editor)).last(), Some(&6));
    editor.assert_says([Run], "pauses it at generation 6");
    let later = [(); 3].map(|_| seen(&mut editor));
    assert!(later.iter().all(|&generation| generation < 10) && later[2] < 6, "{later:?}");
    editor.run([OpenText(GLIDER.into())]);
    assert_eq!((editor.status().speed, editor.status().is_running), (speed("4"), false));
}
