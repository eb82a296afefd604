//! Tests of the subcommands, their flags and their JSON, which other programs rely on.

use std::process::Stdio;

use serde_json::json;

use super::{TestDir, picture, stderr_of};

#[test]
fn run_reports_in_gollys_coordinates() {
    let report = TestDir::new().json("run r-pentomino --generations 1103");
    assert_eq!(report["generation"], 1103);
    assert_eq!(report["population"], 116);
    assert_eq!(report["rule"], "B3/S23");
    assert_eq!(report["bounds"], json!([-240, -258, 501, 525]));
    assert!(report["seconds"].as_f64().unwrap() > 0.0 && report["adapter"].is_string());
    assert_eq!(TestDir::new().json("run diehard --generations 130")["bounds"], json!(null));
}

#[test]
fn flags_and_rule_suffixes_mean_the_same() {
    let dir = TestDir::new();
    for (flags, suffix) in [("--size 50x40", ":T50,40"), ("--size 50x40 --edges dead", ":P50,40")] {
        let soup = "run --random 0.4 --seed 3 --generations 50 --verify --output -";
        let by_flags = dir.run(&format!("{soup} {flags}"));
        assert_eq!(by_flags, dir.run(&format!("{soup} --rule B3/S23{suffix}")));
    }
    let report = dir.json("run --size 20x20 --edges open --random 1 --generations 1");
    assert_eq!(report["bounds"], json!([-11, -11, 22, 22]));
}

#[test]
fn a_saved_run_resumes_where_it_stopped() {
    let dir = TestDir::new();
    for (scene, file) in
        [("acorn", "a.rle"), ("--size 70x50 --rule 345/2/4", "a.mc.gz"), ("knightship", "a.rle.gz")]
    {
        dir.run(&format!("run {scene} --generations 33 --output {file}"));
        let resumed = dir.run(&format!("run {file} --generations 67 --output -"));
        assert_eq!(resumed, dir.run(&format!("run {scene} --generations 100 --output -")));
    }
}

#[test]
fn patterns_evolve_from_untidy_files() {
    let dir = TestDir::new();
    for (text, generations, expected) in [
        ("x=3,y=1,rule=B3/S23\n3o!\n", 1, "o o o"),
        ("x = 2, y = 1, rule = B2/S\n2o!\n", 1, "oo .. oo"),
        ("\u{feff}#N glider\r\nx = 3, y = 3\r\nbo$2bo$3o!\r\n", 4, ".o. ..o ooo"),
        ("x = 3, y = 1\nxoy!\n", 0, "ooo"),
    ] {
        dir.write("in.txt", text);
        let input = std::fs::File::open(dir.path("in.txt")).unwrap();
        let arguments = format!("run - --generations {generations} --output out.cells");
        assert!(dir.command(&arguments).stdin(input).output().unwrap().status.success());
        assert_eq!(picture(&dir.pattern("out.cells")), expected, "{text:?}");
    }
}

#[test]
fn stats_have_a_row_for_the_first_and_the_last_generation() {
    let dir = TestDir::new();
    dir.write("a.rle", "3o!");
    dir.run("run a.rle --generations 7 --stats s.csv --every 3");
    assert_eq!(
        dir.text("s.csv"),
        "generation,population,x,y,width,height\n0,3,0,0,3,1\n3,3,1,-1,1,3\n6,3,0,0,3,1\n7,3,1,-1,1,3\n"
    );
    assert_eq!(dir.run("run a.rle --generations 7 --stats - --every 3"), dir.text("s.csv"));
}

#[test]
fn identify_and_census() {
    let dir = TestDir::new();
    let expected = json!({
        "kind": "spaceship", "generation": 0, "period": 4, "displacement": [1, -1],
        "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider",
        "heat": null, "volatility": null, "cell_periods": null, "objects": null,
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678", "rule_count": 2_f64.powi(82),
        "fate": { "kind": null, "period": null, "speed": null, "generation": null, "emits": [], "leaves": [] },
    });
    assert_eq!(dir.json("identify xq4_153"), expected);
    assert_eq!(dir.json("identify pulsar")["period"], 3);
    assert_eq!(dir.json("identify acorn --max-generations 20")["kind"], "unknown");
    let objects = &dir.json("census r-pentomino --generations 1103")["objects"];
    assert_eq!(objects[0], json!({ "apgcode": "xs4_33", "name": "block", "count": 8 }));
    assert!(dir.run("patterns").contains("gosper-glider-gun"));
    assert!(dir.run("completions bash").contains("--generations"));
}

#[test]
fn render_draws_known_pixels() {
    let dir = TestDir::new();
    dir.write("a.rle", "x = 3, y = 1, rule = B3/S23:T5,5\n3o!");
    dir.run("render a.rle --generations 1 --output a.png --image 50x50 --palette paper");
    let file = std::io::Cursor::new(std::fs::read(dir.path("a.png")).unwrap());
    let mut png = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; 50 * 50 * 3];
    png.next_frame(&mut pixels).unwrap();
    let middle_of = |x: usize, y: usize| (10 * y + 5) * 50 + 10 * x + 5;
    assert_eq!([(2, 1), (2, 3), (1, 2)].map(|(x, y)| pixels[3 * middle_of(x, y)]), [0, 0, 255]);

    dir.run(
        "render a.rle --output a.gif --frames 3 --every 3 --image 50x50 --palette #000000,#ff0000",
    );
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif = options.read_info(std::fs::File::open(dir.path("a.gif")).unwrap()).unwrap();
    assert_eq!(gif.repeat(), gif::Repeat::Infinite);
    let reds: Vec<u8> =
        gif.into_iter().map(|frame| frame.unwrap().buffer[4 * middle_of(1, 2)]).collect();
    assert_eq!(reds, [255, 0, 255]);
}

#[test]
fn tuning_is_remembered_and_kernels_are_dumped() {
    let dir = TestDir::new();
    let report = dir.json("bench --tune");
    let candidates = report["candidates"].as_array().unwrap();
    assert!(!candidates.is_empty(), "{report}");
    assert!(candidates.iter().all(|shape| shape["error"].is_null()), "{report}");
    assert!(dir.text("cache/kernels.toml").contains(report["kernel"].as_str().unwrap()));
    dir.run("bench --dump-kernels kernels");
    assert!(dir.text("kernels/hardware-workgroup-64x8.wgsl").contains("@compute"));
    assert!(dir.text("kernels/hardware-subgroup-32x8.wgsl").contains("subgroupShuffle"));
}

#[test]
fn a_pattern_that_outgrows_memory_is_saved_whole() {
    let dir = TestDir::new();
    let run = "run r-pentomino --generations 100000 --max-memory 2 --engine gpu --output a.rle";
    dir.assert_fails(run, 1, "pattern whole");
    let saved = dir.pattern("a.rle");
    assert!(saved.generation() > 1103 && saved.population() == 116);
}

#[test]
fn a_glider_that_would_leave_the_plane_is_saved_whole() {
    let dir = TestDir::new();
    for file in ["a.rle", "a.mc"] {
        let arguments = format!("run glider --generations 18446744073709551615 --output {file}");
        dir.assert_fails(&arguments, 1, "2^61");
        assert!(dir.pattern(file).generation() > 1 << 62 && dir.pattern(file).population() == 5);
    }
}

#[test]
fn the_engine_can_be_chosen_and_is_named() {
    let dir = TestDir::new();
    for (flags, engine) in [
        ("", "hashlife"),
        ("--engine gpu", "gpu"),
        ("--engine cpu", "cpu"),
        ("--engine hashlife --size 64x64", "cpu"),
    ] {
        let report = dir.json(&format!("run pulsar --generations 2^5 {flags}"));
        assert_eq!((&report["engine"], &report["generation"]), (&json!(engine), &json!(32)));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_and_is_no_panic() {
    let dir = TestDir::new();
    for arguments in ["run --generations 0 --output -", "run pulsar --generations 1e15 --stats -"] {
        let mut command = dir.command(arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", stderr_of(&output));
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    use super::*;
    use crate::assert_fails;

    fn without_drivers(dir: &TestDir, arguments: &str) -> Command {
        let mut command = dir.command(arguments);
        command
            .env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", "none")
            .env("VK_DRIVER_FILES", "none");
        command
    }

    #[test]
    fn running_and_analysing_need_no_adapter() {
        let dir = TestDir::new();
        for (arguments, expected) in [
            ("run gosper-glider-gun --generations 1e18", "population 1666666666666667"),
            ("run --size 512x512 --edges open --random 0.5 --generations 3000", "generation 3000"),
            ("run --generations 1", "on the CPU"),
            ("run --size 300x200 --edges open --rule Bugs --generations 9", "on the CPU"),
            ("run glider --size 8x8 --generations 32 --output -", "3o$2bo$bo!"),
            ("identify glider --size 8x8", "period"),
            ("census r-pentomino --size 1000x1000 --generations 1103", "beehive"),
            ("search --soups 20", "block"),
            ("run acorn --generations 0 --output -", "2o2b3o!"),
            ("identify pulsar", "period 3"),
        ] {
            let output = without_drivers(&dir, arguments).output().unwrap();
            assert!(output.status.success(), "{arguments}: {}", stderr_of(&output));
            assert!(String::from_utf8(output.stdout).unwrap().contains(expected), "{arguments}");
        }
    }

    #[test]
    fn missing_drivers_and_displays_come_with_advice() {
        let dir = TestDir::new();
        let mut on_gpu = without_drivers(&dir, "run --generations 1 --engine gpu");
        assert_fails(&mut on_gpu, 1, "mesa-vulkan-drivers");
        dir.assert_fails("", 1, "`lifescope run` and `lifescope render`");
    }

    /// Starts a glider on a small torus. Returns the process, and the generations that it reports.
    fn endless_run(dir: &TestDir, every: u32) -> (std::process::Child, impl Iterator<Item = u64>) {
        dir.write("glider.rle", "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!");
        let arguments = format!(
            "run glider.rle --generations 1000000000000 --output a.rle --stats /dev/stdout --every {every}"
        );
        let mut child = dir.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
        let rows = BufReader::new(child.stdout.take().unwrap()).lines();
        (child, rows.filter_map(|row| row.ok()?.split(',').next()?.parse().ok()))
    }

    #[test]
    fn ctrl_c_saves_the_generation_reached() {
        let dir = TestDir::new();
        let (mut child, mut generations) = endless_run(&dir, 1);
        generations.find(|&generation| generation > 0).unwrap();
        // The signal is sent twice, as `timeout` sends it.
        let kill = format!("kill -INT {0}; sleep 0.001; kill -INT {0}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        generations.for_each(drop);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        let saved = dir.pattern("a.rle");
        dir.run(&format!("run glider.rle --generations {} --output b.rle", saved.generation()));
        assert!(saved.generation() > 0 && saved == dir.pattern("b.rle"));
    }

    #[test]
    fn a_million_generations_take_no_more_memory() {
        let dir = TestDir::new();
        let (mut child, mut generations) = endless_run(&dir, 256);
        let mut kilobytes_after = |generation: u64| -> u64 {
            generations.find(|&reached| reached >= generation).unwrap();
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
            line.split_whitespace().nth(1).unwrap().parse().unwrap()
        };
        let early = kilobytes_after(100_000);
        let late = kilobytes_after(1_100_000);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(late < early + 2048, "from {early} to {late} kB");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_address_space_gives_an_error_and_no_panic() {
    let dir = TestDir::new();
    let run = "run --size 20000x20000 --edges open --generations 4096 --engine hashlife";
    let script = format!("ulimit -v 400000; exec \"$0\" {run}");
    let mut command = std::process::Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_lifescope")]);
    super::assert_fails(command.env("LIFESCOPE_HOME", dir.path("")), 2, "the pattern needs over");
}

#[test]
fn rewind_saves_a_past_that_runs_to_the_pattern_or_refuses() {
    let dir = TestDir::new();
    dir.run("run glider --generations 5*2 --output now.rle");
    let report = dir.json("rewind now.rle --generations 2^5-2 --output past.rle");
    assert_eq!((&report["generation"], &report["population"]), (&0.into(), &5.into()));
    dir.run("run past.rle --generations 30 --output again.rle");
    assert_eq!(dir.pattern("again.rle").cells().unwrap(), dir.pattern("now.rle").cells().unwrap());
    dir.assert_fails("rewind acorn --generations 4 --output no.rle", 1, "not a still life");
    assert!(!dir.path("no.rle").exists());
    dir.assert_fails("rewind glider --generations 7/2 --output no.rle", 2, "not a whole number");
}

#[test]
fn identify_reports_the_exact_number_of_rules_in_a_range() {
    let json = TestDir::new().run("identify glider --json");
    assert!(json.contains(r#""min_rule":"B3aijn/S2ae3jnr""#), "{json}");
    assert!(json.contains(&format!(r#""rule_count":{}"#, 1_u128 << 82)), "{json}");
}
