//! The state picker, the eyedropper and the choice within an archive.

use std::io::Write;

use super::*;

#[test]
fn the_pencil_draws_the_state_that_is_chosen_or_picked() {
    let cells = cells_of("x = 1, y = 1, rule = WireWorld\nB!", (0, 0));
    let mut app = TestApp::with_rule("WireWorld", cells);
    let picked_at = |app: &mut TestApp, cell| {
        app.click("Eyedropper");
        app.drag(NONE, &[cell]);
        app.canvas().pencil_state()
    };
    app.canvas().navigator.zoom_to(16.0);
    app.click("Draw 3: wire");
    app.drag(NONE, &[(1, 0), (3, 0)]);
    assert_eq!((picked_at(&mut app, (0, 0)), picked_at(&mut app, (2, 0))), (2, 3));
    // A click on another state replaces it, and one on the same state erases.
    app.drag(NONE, &[(0, 0)]);
    app.drag(NONE, &[(3, 0)]);
    assert_eq!(app.status().extents.live.population, 3);
    assert_eq!(picked_at(&mut app, (0, 0)), 3);
    app.type_text("}");
    assert_eq!(app.canvas().pencil_state(), 1);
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

    let mut app = TestApp::new("3o!");
    app.send(Intent::Open(path));
    app.click("a/one.rle");
    assert_eq!(app.cells().population(), 1);
    app.key(NONE, Key::PageDown);
    assert_eq!(app.cells().population(), 2);
}
