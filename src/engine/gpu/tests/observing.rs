//! Tests of observers and background counts, which read a universe without holding it up.

use super::*;

#[test]
fn an_observer_shows_its_own_generation_or_nothing() {
    let glider = cells_of(GLIDER, (0, 0));
    let all = Rect::centred(Point::splat(64));
    let mut twin = CheckedUniverse::new(&engine(), &rule("B3/S23:T64,64"), glider.clone());
    let first = twin.universe.observer();
    assert_eq!(first.read(all).unwrap(), Some(glider.clone()));
    twin.step(1);
    assert_eq!(first.read(all).unwrap(), None, "after a step");

    let second = twin.universe.observer();
    twin.apply(Edit::Stamp(&glider.into(), StampMode::Erase));
    assert_eq!(second.read(all).unwrap(), None, "after an edit");

    let third = twin.universe.observer();
    drop(twin);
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
    let mut twin =
        CheckedUniverse::new(&with_tiny_bands(engine(), true), &rule, random_cells(&rule, 5));
    twin.universe.step(3).unwrap();
    twin.universe.start_count().unwrap();
    twin.universe.step(40).unwrap();
    let BackgroundCount { generation, extents: Extents { live: extent, .. }, .. } =
        twin.universe.take_count().unwrap().unwrap();
    let then = reference::run(&twin.expected, &rule, 0, 3);
    assert_eq!(generation, 3);
    assert_eq!(extent, Extent { population: then.population().into(), bounds: then.bounds() });
    twin.expected = reference::run(&then, &rule, 3, 40);
    twin.check();
}
