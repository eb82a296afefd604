//! Checks after each random command that every drawing is in a file, or that the user was asked.

use std::path::PathBuf;

use super::*;

/// The cells of every pattern file in these folders.
fn cells_on_disk(folders: [&Path; 2]) -> Vec<Cells> {
    let files = folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let patterns =
        files.filter_map(|file| Pattern::read(std::fs::File::open(file.path()).ok()?).ok());
    patterns.map(|pattern| listed(pattern.cells)).collect()
}

/// The recovery folder, on a disk that can fail.
struct Disk {
    folder: PathBuf,
    /// Where the folder is moved while a file takes its place, which makes writing fail.
    elsewhere: PathBuf,
}

impl Disk {
    fn has_failed(&self) -> bool {
        self.folder.is_file()
    }

    fn toggle(&self) {
        if self.has_failed() {
            std::fs::remove_file(&self.folder).unwrap();
            std::fs::rename(&self.elsewhere, &self.folder).unwrap();
        } else {
            std::fs::rename(&self.folder, &self.elsewhere).unwrap();
            std::fs::write(&self.folder, "").unwrap();
        }
    }
}

#[test]
fn every_drawing_is_in_a_file_or_the_user_was_asked() {
    (0..4).for_each(|seed| keeps_every_drawing(seed, EngineChoice::Cpu));
}

#[test]
fn every_drawing_is_in_a_file_on_the_gpu_too() {
    keeps_every_drawing(4, EngineChoice::Gpu);
}

fn keeps_every_drawing(seed: u64, choice: EngineChoice) {
    let mut random = StdRng::seed_from_u64(seed);
    let [home, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let disk = Disk { folder: home.path().join("recovery"), elsewhere: home.path().join("away") };
    std::fs::create_dir(&disk.folder).unwrap();
    let mut editor = TestEditor::new(engines(choice), Bytes::mib(8), recovery_in(&disk.folder));
    // Each drawing has its place: the tab, pattern and generation at which it can still be edited.
    let mut drawings = Vec::new();
    let mut drawings_found = 0;
    for round in 0..150 {
        let before = editor.status();
        let place = (before.tab, before.pattern, before.generation);
        let mut point = || Point::new(random.random_range(-4..4), random.random_range(-4..4));
        let (from, to) = (point(), point());
        let file = |ending| files.path().join(format!("{round}.{ending}"));
        let save = |ending| {
            FileCommand::Save { tab: before.tab, path: file(ending), accepts_loss: true }.into()
        };
        let command = match random.random_range(0..20) {
            0..6 => {
                let state = if before.rule.marks().is_some() && round % 2 == 0 { 6 } else { 1 };
                DrawCommand::Start { from, to, pen: Pen { size: 2, state } }.into()
            }
            6..9 => Step.into(),
            9 => GoTo(before.generation + 30).into(),
            10 => ToggleEnvelope.into(),
            11 => set_rule(["B3/S23", "B36/S23"][round % 2]),
            12 => save("rle"),
            13 => save(if before.rule.marks().is_some() { "cells" } else { "lif" }),
            14 => OpenText(GLIDER.into()).into(),
            15 => Command::Tab([TabCommand::New, TabCommand::Close(None)][round % 2]),
            16 => [Reset, MakeGenerationZero][round % 2].clone().into(),
            17 => {
                editor.inner = editor.inner.replace_lost_device(|| Ok(engine())).unwrap();
                Pause.into()
            }
            _ => {
                disk.toggle();
                Pause.into()
            }
        };
        let is_edit = matches!(command, Command::Draw(DrawCommand::Start { .. }));
        let renumbers = matches!(command, Command::Time(MakeGenerationZero));
        let cells_before = editor.cells();
        editor.run([command]);
        if is_edit {
            drawings.retain(|(at, cells)| (*at, cells) != (place, &cells_before));
            drawings.push((place, editor.cells()));
        } else if renumbers {
            // A drawing that becomes generation 0 is still the one that is being worked on.
            let after = editor.status();
            for (at, cells) in &mut drawings {
                if (*at, &*cells) == (place, &cells_before) {
                    *at = (after.tab, after.pattern, after.generation);
                }
            }
        }

        let is_asked = editor.close().is_err();
        assert!(!is_asked || disk.has_failed(), "seed {seed}, round {round}: asked for nothing");
        let recovery = if disk.has_failed() { &disk.elsewhere } else { &disk.folder };
        let on_disk = cells_on_disk([recovery, files.path()]);
        for (_, drawing) in drawings.iter().filter(|_| !is_asked) {
            assert!(on_disk.contains(drawing), "seed {seed}, round {round}: lost {drawing:?}");
            drawings_found += 1;
        }
    }
    assert!(drawings.len() > 10 && drawings_found > 0);
}
