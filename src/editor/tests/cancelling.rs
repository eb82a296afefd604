//! Tests that pausing, cancelling and quitting get ahead of the queue of commands.

use super::*;

/// Presses Escape, and does the window's part until the work has stopped.
pub(super) fn cancel(simulation: &mut Simulation) {
    simulation.send(Cancel);
    eventually(|| simulation.tick().is_none());
    simulation.settle();
}

fn glider_on_a_torus() -> Snapshot {
    snapshot("B3/S23:T32,32", glider_at(0, 0))
}

fn skipped(events: &[Event]) -> usize {
    events.iter().map(|event| if let Event::Skipped(count) = event { *count } else { 0 }).sum()
}

#[test]
fn cancelling_stops_a_long_task_at_an_exact_generation_and_keeps_only_clicks() {
    let mut simulation = simulation_with(glider_on_a_torus(), None);
    simulation.send(GoTo(u64::MAX));
    eventually(|| {
        simulation.take_frame();
        simulation.status().generation > 0
    });
    (0..600).for_each(|_| simulation.send(FileCommand::Clear));
    simulation.send(click(-9, 9));
    cancel(&mut simulation);
    let events = simulation.take_events();
    assert_eq!((skipped(&events), messages(events).as_str()), (600, "Cancelled"));
    let status = simulation.status();
    let mut expected = reference::run(&glider_at(0, 0), &status.rule, 0, status.generation % 128);
    expected.set(Point::new(-9, 9), 1 - expected.get(Point::new(-9, 9)));
    assert_eq!(cells_in(&mut simulation), expected);
}

#[test]
fn a_pause_shows_at_once_and_nothing_runs_behind_a_queue() {
    let mut simulation = simulation_with(glider_on_a_torus(), None);
    send_all(&mut simulation, commands![GoTo(u64::MAX), Run]);
    assert!(simulation.status().is_running);
    (0..600).for_each(|_| simulation.send(SetSpeed(Speed::MAX)));
    simulation.send(Pause);
    simulation.take_frame();
    assert_eq!((simulation.status().is_running, simulation.status().speed), (false, Speed::MAX));
    cancel(&mut simulation);
    assert!(!simulation.frame().status.is_running);
}

#[test]
fn quitting_stops_an_endless_task_and_keeps_the_work_behind_it() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = files.path().join("saved.rle");
    let mut simulation = simulation_with(glider_on_a_torus(), Some(folder.path()));
    send_all(&mut simulation, commands![GoTo(1_000_000_000_000_000), FileCommand::Clear]);
    send_all(&mut simulation, commands![Paste("2o$2o!".into()), Place(Point::ZERO)]);
    send_all(&mut simulation, commands![FileCommand::save(path.clone()), GoTo(u64::MAX)]);
    simulation.send(click(9, 9));
    assert!(matches!(simulation.close_and_wait().last(), Some(Event::Closed(Ok(())))));
    drop(simulation);
    assert_eq!(read_pattern(path).population(), 4);
    assert_eq!(saving::offered(folder.path()), [5]);
}

#[test]
fn quitting_does_not_sit_out_a_long_queue_and_says_what_it_skips() {
    let mut simulation = simulation_with(glider_on_a_torus(), None);
    (0..100_000).for_each(|_| simulation.send(FileCommand::Clear));
    let events = simulation.close_and_wait();
    assert!(matches!(events.last(), Some(Event::Closed(Ok(())))) && skipped(&events) > 0);
}
