//! Compares results cell for cell with `bgolly`, on the patterns that Debian's Golly installs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use lifescope::{Format, Pattern, Rule};

use super::{TestDir, stderr_of};

const GOLLY: &str = "/usr/share/golly";
const GENERATIONS: u64 = 60;
const LEAP: u64 = 1 << 14;

/// The endings of the files that are skipped: scripts, and the one archive that has only scripts.
const LEFT_OUT: [&str; 2] = [".lua", "unit-fraction-orthogonal-spaceships.zip"];

/// A GPU grid for a bounding box of this many cells would take gigabytes.
const TOO_LARGE_FOR_THE_GPU: i64 = 1 << 30;
/// A pattern with more live cells than this is compared as a macrocell file.
const TOO_MANY_FOR_RLE: u64 = 4_000_000;

/// The paths at which lifescope (`ours`) and Golly (`theirs`) open one pattern.
#[derive(Debug)]
struct Input {
    ours: PathBuf,
    theirs: PathBuf,
    /// The folder in which Golly finds the pattern's rule.
    rules: PathBuf,
}

impl Input {
    fn of_file(path: &Path) -> Self {
        Self { ours: path.into(), theirs: path.into(), rules: Path::new(GOLLY).join("Rules") }
    }

    /// Lists the patterns in an archive, and unpacks them because `bgolly` reads no archives.
    fn of_archive(path: &Path, dir: &TestDir) -> Vec<Self> {
        let folder = dir.path(path.file_stem().unwrap());
        zip::ZipArchive::new(File::open(path).unwrap()).unwrap().extract(&folder).unwrap();
        let files = files_under(&folder);
        let ends_in =
            |file: &PathBuf, ending: &str| file.extension().is_some_and(|own| own == ending);
        let own_rule = files
            .iter()
            .filter(|file| ends_in(file, "rule"))
            .min_by_key(|file| file.components().count());
        let rules =
            own_rule.map_or(Self::of_file(path).rules, |rule| rule.parent().unwrap().into());
        let patterns = files.iter().filter(|file| ends_in(file, "rle") || ends_in(file, "mc"));
        let input = |file: &PathBuf| Self {
            ours: path.join(file.strip_prefix(&folder).unwrap()),
            theirs: file.clone(),
            rules: rules.clone(),
        };
        let inputs: Vec<Self> = patterns.map(input).collect();
        assert!(!inputs.is_empty(), "{path:?}");
        inputs
    }
}

/// Has Golly run `input` up to a generation, and write the result to `output`.
fn bgolly(dir: &TestDir, algorithm: &str, input: &Input, generation: u64, output: &str) {
    _ = std::fs::remove_file(dir.path(output));
    let mut command = Command::new("bgolly");
    command.args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string()]);
    command.arg("-s").arg(input.rules.join("")).arg("-o").arg(dir.path(output));
    let run = command.arg(&input.theirs).output().expect("install the package golly");
    let printed = format!("{}{}", String::from_utf8_lossy(&run.stdout), stderr_of(&run));
    assert!(dir.path(output).exists(), "bgolly on {input:?}: {printed}");
}

fn algorithm_for(rule: &str) -> &'static str {
    let name = rule.split(':').next().unwrap();
    match name.as_bytes() {
        _ if ["JvN29", "Nobili32", "Hutton32"].contains(&name) => "JvN",
        _ if name.contains(',') => "Larger than Life",
        [b'M', b'A', b'P', ..] if name.parse::<Rule>().unwrap().states() > 2 => "Generations",
        [b'M', b'A', b'P', ..] | [b'W', b'0'..=b'9', ..] => "QuickLife",
        [b'B', ..] if name.contains('/') => "QuickLife",
        _ if name.contains('/') => "Generations",
        _ => "RuleLoader",
    }
}

/// The size, rule and cells as text, without the position, which `bgolly` leaves out of its RLE.
fn as_rle(pattern: &Pattern) -> String {
    written(pattern, Format::Rle)
}

/// The cells as text that also fixes their position.
fn as_macrocell(pattern: &Pattern) -> String {
    written(pattern, Format::Macrocell)
}

/// Writes the pattern and drops the `#` lines.
fn written(pattern: &Pattern, format: Format) -> String {
    let mut text = Vec::new();
    pattern.write(&mut text, format).unwrap();
    String::from_utf8(text).unwrap().lines().filter(|line| !line.starts_with('#')).collect()
}

/// Reads what Golly wrote, with the table that our own result carries.
fn with_our_table(dir: &TestDir, theirs: &str, ours: &str) -> Pattern {
    let theirs = dir.text(theirs);
    let ours = dir.text(ours);
    let table = ours.lines().skip_while(|line| !line.trim_start_matches("#@").starts_with("@RULE"));
    let table = table.filter(|line| !ours.starts_with("[M2]") || line.starts_with("#@"));
    table.fold(theirs, |text, line| text + "\n" + line).parse().unwrap()
}

/// Whether every engine that can run `input` agrees with Golly after `generations`.
fn evolves_alike(dir: &TestDir, input: &Input, generations: u64) -> bool {
    let start = lifescope(dir, input, "--generations 0");
    let rule = start["rule"].as_str().unwrap();
    let side = |n: usize| start["bounds"][n].as_i64().unwrap_or(0);
    let is_vast = start["population"].as_u64().unwrap() > TOO_MANY_FOR_RLE;
    let ([ours, theirs], as_text): (_, fn(&Pattern) -> String) = match is_vast {
        true => (["ours.mc", "theirs.mc"], as_macrocell),
        false => (["ours.rle", "theirs.rle"], as_rle),
    };
    let is_macrocell = input.theirs.to_string_lossy().trim_end_matches(".gz").ends_with(".mc");
    let algorithm = match algorithm_for(rule) {
        "QuickLife" if is_macrocell => "HashLife",
        usual => usual,
    };
    bgolly(dir, algorithm, input, start["generation"].as_u64().unwrap() + generations, theirs);
    // Where HashLife cannot run a rule, asking for it would only repeat the CPU's run.
    let has_hashlife = !rule.contains([':', ',']);
    let fits_the_gpu = !has_hashlife || side(2).saturating_mul(side(3)) < TOO_LARGE_FOR_THE_GPU;
    let engines =
        [("gpu", fits_the_gpu), ("cpu", !is_vast || fits_the_gpu), ("hashlife", has_hashlife)];
    engines.into_iter().filter(|&(_, can_run)| can_run).all(|(engine, _)| {
        let flags = format!("--generations {generations} --engine {engine} --output {ours}");
        lifescope(dir, input, &flags);
        as_text(&dir.pattern(ours)) == as_text(&with_our_table(dir, theirs, ours))
            && dir.text(theirs).contains(&format!(" {rule}\n"))
    })
}

fn lifescope(dir: &TestDir, input: &Input, flags: &str) -> serde_json::Value {
    let run = dir.command(&format!("run {flags} --json")).arg(&input.ours).output().unwrap();
    assert!(run.status.success(), "{input:?}: {}", stderr_of(&run));
    serde_json::from_slice(&run.stdout).unwrap()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).expect("install the package golly");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn every_pattern_in_gollys_collection() {
    let mut files = files_under(&Path::new(GOLLY).join("Patterns"));
    files.retain(|path| !LEFT_OUT.iter().any(|ending| path.to_str().unwrap().ends_with(ending)));
    assert!(files.len() > 340);
    let differing_among = |files: Vec<&PathBuf>| {
        let dir = TestDir::new();
        let inputs =
            files.into_iter().flat_map(|file| match file.extension() == Some("zip".as_ref()) {
                true => Input::of_archive(file, &dir),
                false => vec![Input::of_file(file)],
            });
        inputs.filter(|input| !evolves_alike(&dir, input, GENERATIONS)).collect::<Vec<_>>()
    };
    // Much of each run keeps only one core busy, so two threads share the files.
    let differing = std::thread::scope(|scope| {
        let odd = scope.spawn(|| differing_among(files.iter().skip(1).step_by(2).collect()));
        [differing_among(files.iter().step_by(2).collect()), odd.join().unwrap()]
    });
    assert!(differing.iter().all(Vec::is_empty), "{differing:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn every_pattern_in_gollys_hashlife_folder_after_a_long_leap() {
    let dir = TestDir::new();
    let files = files_under(&Path::new(GOLLY).join("Patterns/HashLife"));
    assert!(files.len() > 20);
    let is_alike = |file: &PathBuf| {
        let start = Pattern::read(File::open(file).unwrap())
            .unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let input = Input::of_file(file);
        lifescope(&dir, &input, &format!("--generations {LEAP} --output ours.mc"));
        bgolly(&dir, "HashLife", &input, start.generation() + LEAP, "theirs.mc");
        as_macrocell(&dir.pattern("ours.mc")) == as_macrocell(&dir.pattern("theirs.mc"))
    };
    let differing: Vec<_> = files.iter().filter(|file| !is_alike(file)).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn soups_under_every_notation_and_on_every_grid() {
    let mut rules: Vec<String> = [
        "B013/S23", "B013/S238:T40,30", "B03/S23:P40,30", "B02/S13V:K40*,30", "B2/S34H:K40,30*",
        "B024/S1H", "W30", "W110:T40,30", "MAPARYXfg",
        // bgolly 3.3 reads a hexagonal MAP in reading order only in its Generations algorithm.
        "MAPEmjgF36BgOgWfoGA6IAAlw/3:S40",
        "12/2/5H:C40,30", "2a3/2e3-a/7", "MAPARYXfg/4", "B0124-k/S1c25",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAQAAAAAg:K40*+1,30",
        "R3,C4,M0,S8..16,B9..13,NC:T40,30", "R4,C0,M1,S12..22,B12..17,NN:P40,30", "R2,C0,M0,S5..9,B0..3,NM:T40,30",
    ]
    .map(String::from)
    .into();
    let grids = ["P40,0", "T0,30", "T40+7,30", "T40,30-9", "K40*,30", "K40,30*+1", "C40,30", "S40"];
    rules.extend(grids.map(|grid| format!("B34/S34:{grid}")));
    // Each rule picks Hensel letters by one bit of their index, so four tell all letters apart.
    for bit in 0..4 {
        let letters = |all: &str| -> String {
            (1..).zip(all.chars()).filter(|(n, _)| n >> bit & 1 == 1).map(|(_, c)| c).collect()
        };
        let all = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
        let list: String =
            (1..).zip(all).map(|(count, all)| format!("{count}{}", letters(all))).collect();
        rules.push(format!("B{list}/S{list}:T40,30"));
    }
    let dir = TestDir::new();
    let soup = dir.run("run --size 30x30 --random 0.5 --generations 0 --output -");
    let body = soup.split_once(":T30,30").unwrap().1;
    rules.retain(|rule| {
        dir.write("soup.rle", format!("x = 30, y = 30, rule = {rule}{body}"));
        !evolves_alike(&dir, &Input::of_file(&dir.path("soup.rle")), 25)
    });
    assert!(rules.is_empty(), "{rules:#?}");
}

#[test]
#[ignore = "needs Debian's golly package; scripts/test runs it"]
fn golly_reads_what_we_write_and_puts_cells_in_the_same_place() {
    let dir = TestDir::new();
    dir.write("life.rle", "#CXRLE Pos=-300,77 Gen=5\n#N A name\n#C A remark\nx = 0, y = 0, rule = B36/S23\n3o3$200bo$201b2o!");
    dir.write("bounded.rle", "x = 3, y = 2, rule = 345/2/40:T21,10\nABpA$2.C!");
    dir.write("table.rle", "x = 3, y = 2, rule = Banks-I\n3o$bo!");
    let read_back = |algorithm, input: &str, output| {
        bgolly(&dir, algorithm, &Input::of_file(&dir.path(input)), 0, output);
        dir.pattern(output)
    };
    let mcell = format!("{GOLLY}/Patterns/Generations/Nova.mcl");
    for (input, algorithm, outputs) in [
        ("life.rle", "HashLife", &["a.rle", "a.rle.gz", "a.mc", "a.mc.gz", "a.lif"][..]),
        ("bounded.rle", "Generations", &["a.rle", "a.mc"]),
        ("table.rle", "RuleLoader", &["a.rle", "a.mc"]),
        (&mcell, "Generations", &["a.rle"]),
    ] {
        let placed = |pattern: Pattern| (as_rle(&pattern), pattern.bounds());
        let expected = placed(dir.pattern(input));
        assert_eq!(placed(read_back(algorithm, input, "back.mc")), expected, "{input}");
        for output in outputs {
            dir.run(&format!("run {input} --generations 0 --output {output}"));
            let back = read_back(algorithm, output, "back.mc");
            assert_eq!(placed(back), expected, "{input} as {output}");
        }
    }
    dir.run("run simkin-glider-gun --generations 0 --output a.cells");
    let back = read_back("QuickLife", "a.cells", "back.rle");
    assert_eq!(as_rle(&back), as_rle(&dir.pattern("a.cells")));
}
