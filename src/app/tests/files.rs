//! Opening and saving files, and keeping work through a lost device or quitting.

use super::*;
use crate::editor::SettingCommand;
use crate::engine::EngineChoice;

#[test]
fn files_are_saved_and_opened_without_a_dialog_service() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "old").unwrap();
    let mut app = TestApp::new("3o!");
    app.click("Save");
    app.fill_in(path.to_str().unwrap());
    app.click("Save file");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old", "it asks first");
    app.click("Replace");
    app.click("Clear");
    app.key(Modifiers::COMMAND, Key::O);
    app.fill_in("blinker.rle");
    app.click("Open file");
    assert_eq!(app.cells(), cells_of("3o!", (0, 0)));
    assert_eq!(app.shell().settings.recent_files, [path]);
}

#[test]
fn paging_through_a_folder_goes_on_past_a_refused_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.rle", "o!"), ("B.rle", "?"), ("b.png", ""), ("c.cells", "OO")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut app = TestApp::new("3o!");
    app.send(Intent::Open(folder.path().join("a.rle")));
    for (key, population, has_error) in [
        (Key::PageDown, 1, true),
        (Key::PageDown, 2, false),
        (Key::PageDown, 2, false),
        (Key::PageUp, 2, true),
        (Key::Escape, 2, false),
    ] {
        app.key(NONE, key);
        assert_eq!(app.cells().population(), population);
        assert_eq!(app.shows("Cannot open"), has_error);
    }
    std::fs::write(folder.path().join("a.rle"), "4o!").unwrap();
    for (key, population) in [(Key::PageUp, 4), (Key::PageDown, 2)] {
        app.send(Intent::Open(folder.path().join("bb.rle")));
        _ = std::fs::remove_file(folder.path().join("B.rle"));
        app.key(NONE, key);
        assert_eq!(app.cells().population(), population, "from a file that has gone");
    }
}

#[derive(Debug)]
struct Dropped(tempfile::NamedTempFile);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        unreachable!("files are read by their path")
    }
}

#[test]
fn a_script_that_is_dropped_or_found_in_a_folder_runs_only_once_that_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let file = tempfile::Builder::new().suffix(".lua").tempfile_in(&folder).unwrap();
    let mut app = TestApp::new("3o!");
    let path = folder.path().join("b.lua");
    std::fs::write(&path, "").unwrap();
    let dropped = std::sync::Arc::new(Dropped(file));
    app.harness.input_mut().dropped_files.push(dropped.clone());
    app.run_frames();
    app.key(NONE, Key::Enter);
    assert!(app.shows("Run this script?") && app.shell().scripts.running.is_none());
    app.click("Go back");

    app.send(Intent::Open(folder.path().into()));
    app.wait_for("Pick b.lua");
    app.click("Pick b.lua");
    assert!(app.shows("Run this script?") && app.shell().scripts.running.is_none());
    // A test has no program to run Lua with, so the attempt shows as a failure.
    app.click("Run it");
    app.wait_for("The script failed: b.lua: cannot start");
    assert!(!app.status().has_script && app.cells().population() == 3);
}

#[test]
fn a_dropped_file_is_opened() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "#N Domino\n#O Ann\n2o!").unwrap();
    let mut app = TestApp::new("3o!");
    let dropped = std::sync::Arc::new(Dropped(file));
    app.harness.input_mut().dropped_files.push(dropped.clone());
    app.run_frames();
    assert!(app.shows("Domino — Ann"));
    assert_eq!(app.cells().population(), 2);
}

#[test]
fn the_shell_outlives_its_device() {
    let on_new_device = || engine_on(&engine().gpu.second_device().unwrap());
    let mut app = TestApp::on_engine(&on_new_device(), "B3/S23", cells_of("3o!", (0, 0)), 1.0);
    app.shell().simulation.send(SettingCommand::Engine(EngineChoice::Gpu));
    app.click("Step");
    let lost = app.shell().gpu.clone();
    lost.device.destroy();
    let open = || {
        assert!(lost.is_unshared(), "Direct3D needs the old device to be released first");
        Ok(on_new_device())
    };
    let mut app =
        TestApp::from_shell(app.harness.into_state().replace_lost_device(open).unwrap(), 1.0);
    assert!(app.shows("goes on from generation 0"));
    app.click("Step");
    assert_eq!(app.cells(), cells_of("o$o$o!", (1, -1)));
}

#[test]
fn quitting_asks_only_about_work_that_would_be_lost() {
    let mut app = TestApp::new("3o!");
    app.key(Modifiers::COMMAND, Key::Q);
    assert_eq!(app.shell().requests, [WindowRequest::Exit]);

    let mut app = TestApp::new("3o!");
    app.drag(NONE, &[(0, 2)]);
    app.key(Modifiers::COMMAND, Key::Q);
    assert!(app.shows("Your work is not saved"));
    app.click("Try again");
    app.click("Go back");
    app.drag(NONE, &[(1, 2)]);
    assert_eq!((app.cells().population(), app.shell().requests.len()), (5, 0));
    app.key(Modifiers::COMMAND, Key::Q);
    app.click("Save it…");
    assert!(app.shows("Save a pattern"));
    app.click("Close");
    app.key(Modifiers::COMMAND, Key::Q);
    app.click("Quit anyway");
    assert_eq!(app.shell().requests, [WindowRequest::Exit]);
}
