//! Runs the Lua files of `tests/scripts/` in Debian's Golly and in lifescope, and compares what
//! they write. `SCRIPT_SEED` and `SCRIPT_SEQUENCES` choose other random commands than the usual.

use std::process::{Command, Stdio};

use super::{TestDir, stderr_of};

const GOLLYS_SCRIPTS: &str = "/usr/share/golly/Scripts/Lua";

/// Runs a script in both programs, asserts that their transcripts are equal, and returns one.
fn shared_transcript(source: &str) -> String {
    let [ours, theirs] = [(); 2].map(|()| TestDir::new());
    for dir in [&ours, &theirs] {
        dir.write("test.lua", source);
    }
    // Golly would wait for ever at the dialog that shows a script's error.
    let mut golly = Command::new("timeout")
        .args(["300", "xvfb-run", "--auto-servernum", "--server-num=600", "/usr/games/golly"])
        .arg(theirs.path("test.lua"))
        .env("HOME", theirs.path(""))
        .env("TRANSCRIPT", theirs.path("transcript"))
        .stderr(Stdio::null())
        .spawn()
        .expect("install the packages golly, xvfb and xauth");
    let mut lifescope = ours.command("script test.lua");
    let output = lifescope.env("TRANSCRIPT", ours.path("transcript")).output().unwrap();
    assert!(golly.wait().unwrap().success(), "Golly has not finished: {}", stderr_of(&output));
    assert!(output.status.success(), "{}", stderr_of(&output));

    let [ours, theirs] = [ours, theirs].map(|dir| dir.text("transcript"));
    let mut before = Vec::new();
    for (our_line, their_line) in ours.lines().zip(theirs.lines()) {
        let context = || before[before.len().saturating_sub(4)..].join("\n");
        assert!(
            our_line == their_line,
            "after\n{}\nlifescope: {our_line:.900}\nGolly: {their_line:.900}",
            context()
        );
        before.push(format!("{our_line:.300}"));
    }
    assert!(ours.ends_with("\nend\n") && ours.len() == theirs.len());
    ours
}

#[test]
#[ignore = "needs Golly and Xvfb; scripts/test runs it"]
fn gollys_own_scripts_leave_the_same_cells() {
    let transcript = shared_transcript(include_str!("../scripts/gollys_scripts.lua"));
    for entry in std::fs::read_dir(GOLLYS_SCRIPTS).unwrap() {
        let path = entry.unwrap().path();
        let Ok(source) = std::fs::read_to_string(&path) else { continue };
        let needs_overlay = ["overlay", "oplus", "NewCA"].iter().any(|word| source.contains(word));
        let line = format!("script {} leaves", path.file_stem().unwrap().display());
        assert!(needs_overlay || transcript.contains(&line), "{} was not run", path.display());
    }
    // These were recorded in Golly 5.1.
    let recorded = [
        ("goto", 1713),
        ("tile", 911),
        ("bricklayer", 968),
        ("p1100-MWSS-gun", 19_528),
        ("metafier", 411_108),
    ];
    for (name, population) in recorded {
        assert!(transcript.contains(&format!("script {name} leaves {population} cells")), "{name}");
    }
}

#[test]
#[ignore = "needs Golly and Xvfb; scripts/test runs it"]
fn random_commands_give_the_same_results() {
    shared_transcript(include_str!("../scripts/random_commands.lua"));
}
