//! Opening and saving files, and keeping work through a lost device or quitting.

use super::*;
use crate::editor::SettingCommand;

#[test]
fn files_are_saved_and_opened_without_a_dialog_service() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "old").unwrap();
    let mut bench = Bench::new("3o!");
    bench.click("Save");
    bench.fill_in(path.to_str().unwrap());
    bench.click("Save file");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old", "it asks first");
    bench.click("Replace");
    bench.click("Clear");
    bench.key(Modifiers::COMMAND, Key::O);
    bench.fill_in("blinker.rle");
    bench.click("Open file");
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
    assert_eq!(bench.shell().settings.recent_files, [path]);
}

#[test]
fn paging_through_a_folder_goes_on_past_a_refused_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.rle", "o!"), ("B.rle", "?"), ("b.png", ""), ("c.cells", "OO")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut bench = Bench::new("3o!");
    bench.send(Intent::Open(folder.path().join("a.rle")));
    for (key, population, has_error) in [
        (Key::PageDown, 1, true),
        (Key::PageDown, 2, false),
        (Key::PageDown, 2, false),
        (Key::PageUp, 2, true),
        (Key::Escape, 2, false),
    ] {
        bench.key(NONE, key);
        assert_eq!(
            (bench.cells().population(), bench.shows("Cannot open")),
            (population, has_error)
        );
    }
    std::fs::write(folder.path().join("a.rle"), "4o!").unwrap();
    for (key, population) in [(Key::PageUp, 4), (Key::PageDown, 2)] {
        bench.send(Intent::Open(folder.path().join("bb.rle")));
        _ = std::fs::remove_file(folder.path().join("B.rle"));
        bench.key(NONE, key);
        assert_eq!(bench.cells().population(), population, "from a file that has gone");
    }
}

#[test]
fn a_dropped_file_is_opened() {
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
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "#N Domino\n#O Ann\n2o!").unwrap();
    let mut bench = Bench::new("3o!");
    let dropped = std::sync::Arc::new(Dropped(file));
    bench.0.input_mut().dropped_files.push(dropped.clone());
    bench.frames();
    assert!(bench.shows("Domino — Ann"));
    assert_eq!(bench.cells().population(), 2);
}

#[test]
fn the_shell_outlives_its_device() {
    let on_new_device =
        || GpuEngine::with_shape(engine().gpu.second_device().unwrap(), engine().shape());
    let mut bench = Bench::on(&on_new_device(), "B3/S23", cells_of("3o!", (0, 0)), 1.0);
    bench.shell().simulation.send(SettingCommand::Engine(EngineChoice::Gpu));
    bench.click("Step");
    let lost = bench.shell().gpu.clone();
    lost.device.destroy();
    let open = || {
        assert!(lost.is_unshared(), "Direct3D needs the old device to be released first");
        Ok(on_new_device())
    };
    let mut bench = Bench::of(bench.0.into_state().revive(open).unwrap(), 1.0);
    assert!(bench.shows("goes on from generation 0"));
    bench.click("Step");
    assert_eq!(bench.cells(), cells_of("o$o$o!", (1, -1)));
}

#[test]
fn quitting_asks_only_about_work_that_is_held_nowhere() {
    let mut bench = Bench::new("3o!");
    bench.key(Modifiers::COMMAND, Key::Q);
    assert_eq!(bench.shell().requests, [Request::Exit]);

    let mut bench = Bench::new("3o!");
    bench.drag(NONE, &[(0, 2)]);
    bench.key(Modifiers::COMMAND, Key::Q);
    assert!(bench.shows("Your work is not saved"));
    bench.click("Try again");
    bench.click("Go back");
    bench.drag(NONE, &[(1, 2)]);
    assert_eq!((bench.cells().population(), bench.shell().requests.len()), (5, 0));
    bench.key(Modifiers::COMMAND, Key::Q);
    bench.click("Save it…");
    assert!(bench.shows("Save a pattern"));
    bench.click("Close");
    bench.key(Modifiers::COMMAND, Key::Q);
    bench.click("Quit anyway");
    assert_eq!(bench.shell().requests, [Request::Exit]);
}
