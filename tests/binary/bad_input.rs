//! Bad input gets one message that names the cause, and exit status 2.

use super::TestDir;

#[test]
fn bad_arguments() {
    let dir = TestDir::new();
    for (arguments, message) in [
        ("run --generations -1", "--generations"),
        ("run --generations 18446744073709551616", "from 0 to 18446744073709551615"),
        ("run --generations 1 --random NaN", "from 0 to 1"),
        ("run --generations 1 --size 0x5", "at least 1"),
        ("run --generations 1 --size 4000000000x4000000000", "would fit"),
        ("run --generations 1 --size 30000x30000 --max-memory 64", "would fit"),
        ("run --generations 1 --size 2000000x2000000 --edges open", "would fit"),
        (
            "run --generations 1 --size 30000x30000 --edges open --max-memory 64 --engine hashlife",
            "64 MiB",
        ),
        ("run --generations 1 --rule B3/S23:T2000000000", "would fit"),
        ("run --generations 1 --rule WireWurld", "\"WireWurld\""),
        ("run --generations 1 --rule B3/S23:T9 --size 8x8", "differs"),
        ("run glider --generations 1 --edges dead", "need a --size"),
        ("run missing.rle --generations 1", "missing.rle"),
        ("run glidr --generations 1e3", "did you mean glider?"),
        ("run zzz --generations 1", "lifescope patterns"),
        ("rnu glider", "did you mean run?"),
        ("run --generations 1 --adapter nonesuch", "there is "),
        ("run --generations 1000000000000 --output no/such.rle", "does not exist"),
        ("run --generations 1000000000000 --output a.jpg", "use .rle"),
        ("run --generations 1000000000000 --rule /2/3 --output a.cells", "2 states"),
        ("render --output a.png --image 100000x100000", "65535"),
        ("render --output a.gif --image 9000x10", "8192"),
        ("render --output a.gif --fps 60", "at most 50"),
        ("render --output a.png --fps 10", "--fps needs"),
        ("render --output a.png --view 1,2,0,4", "-20,-10,40,20"),
        ("render --output a.png --view 9223372036854775807,0,9,9", "2^61"),
        ("render glider --output a.png --repeat", "needs a torus"),
        ("render blinker --output a.gif --ride", "a pattern that moves"),
        ("render --output a.gif --frames 99999999", "10000"),
        ("render --output a.gif --frames 9999 --image 8192x8192", "at most 64 frames"),
        ("render --output a.png --palette plaid", "aurora"),
        ("run --generations 1 --stats - --json", "cannot share"),
        ("run --generations 1 --stats a.rle --output ./a.rle", "would replace"),
        ("run glider --generations 2^64", "from 0 to 18446744073709551615"),
        ("run glider --generations 1 --engine quicklife", "hashlife"),
        ("--speed 0", "0.5"),
    ] {
        dir.assert_fails(arguments, 2, message);
    }
}

#[test]
fn bad_files() {
    let dir = TestDir::new();
    for (text, message) in [
        ("x = 1, y = 1, rule = B9/S23\no!\n", "a.rle: line 1: rule \"B9/S23\": B9"),
        ("x = 1, y = 1\n99999999999999999999999o!\n", "line 2"),
        ("x = 1, y = 1, rule = \u{1b}[2Jevil\no!", "evil"),
        ("#CXRLE Gen=18446744073709551615\nx = 1, y = 1\no!", "counted only up to"),
    ] {
        dir.write("a.rle", text);
        dir.assert_fails("run a.rle --generations 1", 2, message);
    }
}

/// Under the `ulimit`, expanding the quadtree to its 9 GiB of cells would abort the program.
#[cfg(target_os = "linux")]
#[test]
fn a_huge_macrocell_is_refused_by_the_gpu_before_it_is_expanded() {
    let dir = TestDir::new();
    let nodes: String = (1..16).map(|n| format!("{} {n} {n} {n} {n}\n", n + 3)).collect();
    dir.write("a.mc", format!("[M2]\n*\n{nodes}"));
    let script =
        r#"ulimit -d 2000000; exec "$0" run a.mc --generations 0 --max-memory 1000 --engine gpu"#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_lifescope")]).current_dir(dir.path(""));
    command.env("LIFESCOPE_HOME", dir.path(""));
    super::assert_fails(&mut command, 2, "a 262400×262400 grid is too large");
}
