//! Cell for cell against `bgolly`, on Golly's own patterns where Debian installs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use lifescope::{Format, Pattern};

use super::{Desk, complaint};

const GOLLY: &str = "/usr/share/golly";
const FOLDERS: [&str; 5] =
    ["Life", "Life-Like", "Non-Totalistic", "Generations", "Larger-than-Life"];
const GENERATIONS: u64 = 60;
const LEAP: u64 = 1 << 14;

const LEFT_OUT: [(&str, &str); 5] = [
    ("Calcyman-primer.zip", "an archive"),
    ("alt-wicks.lua", "a script"),
    ("h-to-h-collection-26Aug2017.zip", "an archive"),
    ("p59-glider-loop.lua", "a script"),
    ("unit-fraction-orthogonal-spaceships.zip", "an archive"),
];

/// Its 210,515×183,739 cells would take a grid of 9 GiB.
const TOO_LARGE_FOR_THE_GPU: &str = "switch-engine-ping-pong.rle";

/// Has Golly run `input` up to a generation, and write the result to `output`.
fn bgolly(desk: &Desk, algorithm: &str, input: &Path, generation: u64, output: &str) -> Pattern {
    _ = std::fs::remove_file(desk.path(output));
    let mut command = Command::new("bgolly");
    command.args([
        "-q",
        "-q",
        "-a",
        algorithm,
        "-s",
        &format!("{GOLLY}/Rules/"),
        "-m",
        &generation.to_string(),
    ]);
    let run = command
        .arg("-o")
        .arg(desk.path(output))
        .arg(input)
        .output()
        .expect("install the package golly");
    assert!(
        desk.path(output).exists(),
        "bgolly on {input:?}: {}{}",
        String::from_utf8_lossy(&run.stdout),
        complaint(&run)
    );
    desk.pattern(output)
}

fn algorithm_for(pattern: &Pattern) -> &'static str {
    match pattern.rule() {
        _ if pattern.warnings().iter().any(|warning| warning.contains("History")) => "RuleLoader",
        rule if rule.to_string().starts_with('R') => "Larger than Life",
        rule if rule.states() > 2 => "Generations",
        _ => "QuickLife",
    }
}

/// The size, rule and cells, without the position: `bgolly` puts none in its RLE.
fn shape(pattern: &Pattern) -> String {
    written(pattern, Format::Rle)
}

/// The cells in their places.
fn tree(pattern: &Pattern) -> String {
    written(pattern, Format::Macrocell)
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut text = Vec::new();
    pattern.write(&mut text, format).unwrap();
    String::from_utf8(text).unwrap().lines().filter(|line| !line.starts_with('#')).collect()
}

fn evolves_alike(desk: &Desk, input: &Path, generations: u64) -> bool {
    let start = Pattern::read(std::fs::File::open(input).unwrap())
        .unwrap_or_else(|error| panic!("{input:?}: {error}"));
    let theirs =
        bgolly(desk, algorithm_for(&start), input, start.generation() + generations, "theirs.rle");
    // Where HashLife cannot run a rule, asking for it would only repeat the GPU's run.
    let has_hashlife = !start.rule().to_string().contains([':', ',']);
    let engines = [("gpu", !input.ends_with(TOO_LARGE_FOR_THE_GPU)), ("hashlife", has_hashlife)];
    engines.into_iter().filter(|&(_, can_run)| can_run).all(|(engine, _)| {
        let ours = lifescope(
            desk,
            input,
            &format!("--generations {generations} --engine {engine}"),
            "ours.rle",
        );
        let printed_alike = !start.warnings().is_empty()
            || desk.text("theirs.rle").contains(&format!("rule = {}\n", ours.rule()));
        shape(&ours) == shape(&theirs) && printed_alike
    })
}

fn lifescope(desk: &Desk, input: &Path, flags: &str, output: &str) -> Pattern {
    let run = desk.command(&format!("run {flags} --output {output}")).arg(input).output().unwrap();
    assert!(run.status.success(), "{input:?}: {}", complaint(&run));
    desk.pattern(output)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .expect("install the package golly")
        .map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn every_pattern_in_gollys_collection() {
    let all = FOLDERS
        .iter()
        .flat_map(|folder| files_under(&Path::new(GOLLY).join("Patterns").join(folder)));
    let (left_out, files): (Vec<_>, Vec<_>) =
        all.partition(|path| LEFT_OUT.iter().any(|(name, _)| path.ends_with(name)));
    assert!(files.len() > 200 && left_out.len() <= LEFT_OUT.len());
    let desk = Desk::new();
    let differing: Vec<_> =
        files.iter().filter(|file| !evolves_alike(&desk, file, GENERATIONS)).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn every_pattern_in_gollys_hashlife_folder_after_a_long_leap() {
    let (desk, files) = (Desk::new(), files_under(&Path::new(GOLLY).join("Patterns/HashLife")));
    assert!(files.len() > 20);
    let is_alike = |file: &PathBuf| {
        let start = Pattern::read(std::fs::File::open(file).unwrap())
            .unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let ours = lifescope(&desk, file, &format!("--generations {LEAP}"), "ours.mc");
        let theirs = bgolly(&desk, "HashLife", file, start.generation() + LEAP, "theirs.mc");
        tree(&ours) == tree(&theirs)
    };
    let differing: Vec<_> = files.iter().filter(|file| !is_alike(file)).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn soups_under_every_notation_and_on_every_grid() {
    let mut rules: Vec<String> = [
        "B013/S23", "B013/S238:T40,30", "B03/S23:P40,30", "B02/S13V:K40*,30", "B2/S34H:K40,30*", "B024/S1H", "W30", "W110:T40,30",
        "MAPARYXfg", // Only in its Generations algorithm does bgolly 3.3 read a hexagonal MAP in reading order.
"MAPEmjgF36BgOgWfoGA6IAAlw/3:S40", "12/2/5H:C40,30", "2a3/2e3-a/7", "MAPARYXfg/4", "B0124-k/S1c25",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAQAAAAAg:K40*+1,30",
        "R3,C4,M0,S8..16,B9..13,NC:T40,30", "R4,C0,M1,S12..22,B12..17,NN:P40,30", "R2,C0,M0,S5..9,B0..3,NM:T40,30",
    ]
    .map(String::from)
    .into();
    let grids = ["P40,0", "T0,30", "T40+7,30", "T40,30-9", "K40*,30", "K40,30*+1", "C40,30", "S40"];
    rules.extend(grids.map(|grid| format!("B34/S34:{grid}")));
    // Between them, these tell every Hensel letter of every count from every other.
    for bit in 0..4 {
        let letters = |all: &str| -> String {
            (1..).zip(all.chars()).filter(|(n, _)| n >> bit & 1 == 1).map(|(_, c)| c).collect()
        };
        let all = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
        let list: String =
            (1..).zip(all).map(|(count, all)| format!("{count}{}", letters(all))).collect();
        rules.push(format!("B{list}/S{list}:T40,30"));
    }
    let desk = Desk::new();
    let soup = desk.run("run --size 30x30 --random 0.5 --generations 0 --output -");
    let body = soup.split_once(":T30,30").unwrap().1;
    rules.retain(|rule| {
        desk.write("soup.rle", format!("x = 30, y = 30, rule = {rule}{body}"));
        !evolves_alike(&desk, &desk.path("soup.rle"), 25)
    });
    assert!(rules.is_empty(), "{rules:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn golly_reads_what_we_write_and_puts_cells_in_the_same_place() {
    let desk = Desk::new();
    desk.write("life.rle", "#CXRLE Pos=-300,77 Gen=5\n#N A name\n#C A remark\nx = 0, y = 0, rule = B36/S23\n3o3$200bo$201b2o!");
    desk.write("bounded.rle", "x = 3, y = 2, rule = 345/2/40:T21,10\nABpA$2.C!");
    let mcell = format!("{GOLLY}/Patterns/Generations/Nova.mcl");
    for (input, algorithm, outputs) in [
        ("life.rle", "HashLife", &["a.rle", "a.rle.gz", "a.mc", "a.mc.gz", "a.lif"][..]),
        ("bounded.rle", "Generations", &["a.rle", "a.mc"]),
        (&mcell, "Generations", &["a.rle"]),
    ] {
        let place = |pattern: &Pattern| (shape(pattern), pattern.bounds());
        let expected = place(&desk.pattern(input));
        assert_eq!(
            place(&bgolly(&desk, algorithm, &desk.path(input), 0, "back.mc")),
            expected,
            "{input}"
        );
        for output in outputs {
            desk.run(&format!("run {input} --generations 0 --output {output}"));
            assert_eq!(
                place(&bgolly(&desk, algorithm, &desk.path(output), 0, "back.mc")),
                expected,
                "{input} as {output}"
            );
        }
    }
    desk.run("run simkin-glider-gun --generations 0 --output a.cells");
    assert_eq!(
        shape(&bgolly(&desk, "QuickLife", &desk.path("a.cells"), 0, "back.rle")),
        shape(&desk.pattern("a.cells"))
    );
}
