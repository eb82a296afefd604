//! The state picker, the eyedropper and the choice within an archive.

use std::io::Write;

use super::*;

#[test]
fn the_pencil_draws_the_state_that_is_chosen_or_picked() {
    let mut bench = Bench::on(
        &engine(),
        "WireWorld",
        cells_of("x = 1, y = 1, rule = WireWorld\nB!", (0, 0)),
        1.0,
    );
    let picked_at = |bench: &mut Bench, cell| {
        bench.click("Eyedropper");
        bench.drag(NONE, &[cell]);
        bench.shell().stage.canvas.pencil_state()
    };
    bench.shell().stage.canvas.navigator.zoom_to(16.0);
    bench.click("Draw 3: wire");
    bench.drag(NONE, &[(1, 0), (3, 0)]);
    assert_eq!((picked_at(&mut bench, (0, 0)), picked_at(&mut bench, (2, 0))), (2, 3));
    // A click on another state replaces it, and one on the same state erases.
    bench.drag(NONE, &[(0, 0)]);
    bench.drag(NONE, &[(3, 0)]);
    assert_eq!(bench.shell().simulation.status().extents.live.population, 3);
    assert_eq!(picked_at(&mut bench, (0, 0)), 3);
    bench.0.event(Event::Text("}".into()));
    bench.frames();
    assert_eq!(bench.shell().stage.canvas.pencil_state(), 1);
}

#[test]
fn an_archive_of_several_patterns_offers_them_and_is_paged_through() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("some.zip");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, cells) in [("a/one.rle", "o!"), ("b/two.rle", "2o!")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(cells.as_bytes()).unwrap();
    }
    archive.finish().unwrap();

    let mut bench = Bench::new("3o!");
    bench.send(Intent::Open(path));
    bench.click("a/one.rle");
    assert_eq!(bench.cells().population(), 1);
    bench.key(NONE, Key::PageDown);
    assert_eq!(bench.cells().population(), 2);
}
