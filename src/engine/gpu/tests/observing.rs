//! Tests of observers and background counts, which read a universe without holding it up.

use super::*;

#[test]
fn an_observer_shows_its_own_generation_or_nothing() {
    let glider = glider_at(0, 0);
    let all = Rect::centred(Point::splat(64));
    let mut checked = CheckedUniverse::new(&engine(), &rule("B3/S23:T64,64"), glider.clone());
    let first = checked.universe.observer();
    assert_eq!(first.read(all).unwrap(), Some(glider.clone()));
    checked.step(1);
    assert_eq!(first.read(all).unwrap(), None, "after a step");

    let second = checked.universe.observer();
    checked.apply(Edit::Stamp(&glider.into(), StampMode::Erase));
    assert_eq!(second.read(all).unwrap(), None, "after an edit");

    let third = checked.universe.observer();
    drop(checked);
    let gpu = engine().gpu;
    let (origin, window) = third.window(all, 0);
    let mut texels =
        Texels::new(&gpu, third.version, origin, 0, Point::splat(256), TexelDetail::Nothing)
            .unwrap();
    let gathered = third.gather(&gpu, &mut texels, window, &mut Default::default());
    assert_eq!(gathered.unwrap(), None, "after the universe");
}

#[test]
fn a_late_count_is_of_the_generation_at_which_it_started() {
    let rule = rule("B3/S23:T200,100");
    let mut checked = CheckedUniverse::random(&banded_engine(), &rule, 5);
    checked.universe.step(3).unwrap();
    checked.universe.start_count().unwrap();
    checked.universe.step(40).unwrap();
    let count = checked.universe.take_count().unwrap().unwrap();
    let then = reference::run(&checked.expected, &rule, 0, 3);
    assert_eq!(count.generation, 3);
    assert_eq!(count.extents.live, extent_of(&then));
    checked.expected = reference::run(&then, &rule, 3, 40);
    checked.check();
}
