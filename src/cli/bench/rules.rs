//! Plain `lifescope bench`: speeds on dense soups, each beside a peer measured in the same run.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::json;

use super::statistics::median;
use crate::cli::terminal::{self, with_bar};
use crate::engine::{
    EngineChoice, EngineError, Engines, GpuEngine, Snapshot, TextbookKernel, Universe,
    instruction_set_name,
};
use crate::progress::Progress;
use crate::rule::Rule;

const SIDE: u32 = 8192;
const GENERATIONS: u64 = 1024;

const ROUNDS: u64 = 5;

/// A name, a rule, the side of its torus and the generations to time.
type Case = (&'static str, &'static str, u32, u64);

/// Few enough generations that no tile falls asleep.
const RULES: [Case; 11] = [
    ("Life, as the rules below", "B3/S23", 4096, 256),
    ("Day & Night", "B3678/S34678", 4096, 256),
    ("intricate totalistic", "B1358/S02467", 4096, 256),
    ("flashing B0", "B01358/S2467", 4096, 256),
    ("Brian's Brain", "/2/3", 4096, 256),
    ("Hensel: tlife", "B3/S2-i34q", 4096, 256),
    ("Hensel: intricate", "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai", 4096, 256),
    ("LifeHistory", "LifeHistory", 4096, 256),
    ("WireWorld", "WireWorld", 4096, 256),
    ("LifeSuper, by its tree", "LifeSuper", 1024, 64),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM", 1024, 64),
];

#[derive(serde::Serialize)]
struct Measurement {
    name: &'static str,
    rule: String,
    generations: u64,
    seconds: f64,
    cell_updates_per_second: f64,
}

impl Measurement {
    fn new(name: &'static str, rule: &Rule, side: u32, generations: u64, seconds: f64) -> Self {
        let cell_updates_per_second = f64::from(side).powi(2) * generations as f64 / seconds;
        Self { name, rule: rule.to_string(), generations, seconds, cell_updates_per_second }
    }

    fn billions_a_second(&self) -> f64 {
        self.cell_updates_per_second / 1e9
    }
}

pub(super) fn bench(engine: &GpuEngine, as_json: bool) -> Result<()> {
    const LIFE: [Case; 1] = [("Life", "B3/S23", SIDE, GENERATIONS)];
    let gpu = Engines::from(engine);
    let cpu = Engines::with(engine, EngineChoice::Cpu);
    let mut results = measure(&gpu, &LIFE)?;
    let mut cpu_results = measure(&cpu, &LIFE)?;
    results.push(textbook(engine)?);
    match quicklife(&cpu) {
        Ok(result) => results.push(result),
        Err(error) => terminal::note(format_args!("no comparison with Golly: {error:#}")),
    }
    let peers = 1..results.len();
    results.extend(measure(&gpu, &RULES)?);
    cpu_results.extend(measure(&cpu, &RULES)?);

    let adapter = engine.gpu.name();
    let kernel = engine.shape().to_string();
    let instruction_set = instruction_set_name();
    let threads = rayon::current_num_threads();
    if as_json {
        let cpu = json!({ "instruction_set": instruction_set, "threads": threads, "results": cpu_results });
        return terminal::print(
            json!({ "adapter": adapter, "kernel": kernel, "results": results, "cpu": cpu }),
        );
    }
    terminal::print(format_args!(
        "GPU: {adapter}, kernel {kernel}\nCPU: {threads} threads with {instruction_set}\n\
         50% soups, in 10⁹ cell updates a second\n\n{:>36}{:>10}",
        "GPU", "CPU"
    ))?;
    let peers: Vec<_> = results.drain(peers).collect();
    for (gpu, cpu) in results.iter().zip(&cpu_results) {
        let [on_the_gpu, on_the_cpu] = [gpu, cpu].map(Measurement::billions_a_second);
        terminal::print(format_args!(
            "{:<26}{on_the_gpu:>10.2}{on_the_cpu:>10.2}  {}",
            gpu.name, gpu.rule
        ))?;
    }
    terminal::print("")?;
    for peer in peers {
        let rate = peer.billions_a_second();
        let [gpu_lead, cpu_lead] =
            [&results, &cpu_results].map(|ours| ours[0].billions_a_second() / rate);
        terminal::print(format_args!(
            "{:<26}{rate:>10.2}  Life is {gpu_lead:.1}× as fast on the GPU, and {cpu_lead:.1}× on the CPU",
            peer.name
        ))?;
    }
    Ok(())
}

/// The cases take turns, so that a spell of other load on the machine slows them all alike.
fn measure(engines: &Engines, cases: &[Case]) -> Result<Vec<Measurement>> {
    let mut runs = Vec::new();
    for &(_, rule, side, _) in cases {
        runs.push((Snapshot::dense_torus(&rule.parse()?, side), Vec::new()));
    }
    with_bar("measuring", |progress| -> Result<(), EngineError> {
        for round in 0..ROUNDS {
            progress.report(round, ROUNDS)?;
            for ((soup, times), &(.., generations)) in runs.iter_mut().zip(cases) {
                let mut universe = Universe::restore(engines, soup, &progress.unreported())?;
                // A fresh universe starts with short submissions, to learn the GPU's speed.
                universe.run_to(16, &progress.unreported())?;
                let started = Instant::now();
                universe.run_to(16 + generations, &progress.unreported())?;
                times.push(started.elapsed().as_secs_f64());
            }
        }
        Ok(())
    })?;
    let measurement = |((soup, times), &(name, _, side, generations)): ((Snapshot, _), &Case)| {
        Measurement::new(name, &soup.rule, side, generations, median(times))
    };
    Ok(runs.into_iter().zip(cases).map(measurement).collect())
}

fn textbook(engine: &GpuEngine) -> Result<Measurement> {
    let (side, generations) = if engine.gpu.is_software() { (2048, 4) } else { (4096, 64) };
    let soup = Snapshot::dense_torus(&Rule::default(), side);
    let cells =
        Universe::restore(engine, &soup, &Progress::default())?.cells(&Progress::default())?;
    let mut kernel = TextbookKernel::new(&engine.gpu, side, &cells)?;
    let time = |_| {
        let started = Instant::now();
        kernel.step(generations).map(|()| started.elapsed().as_secs_f64())
    };
    let seconds = median((0..5).map(time).collect::<Result<_, _>>()?);
    Ok(Measurement::new("textbook kernel", &soup.rule, side, generations.into(), seconds))
}

/// Golly's QuickLife on its plane, where it is fastest, without the time to read the file.
fn quicklife(engines: &Engines) -> Result<Measurement> {
    Command::new("bgolly").output().context("bgolly is not installed")?;
    let folder = tempfile::tempdir()?;
    let life = Rule::default();
    let path = folder.path().join("soup.rle");
    let mut soup =
        Universe::restore(engines, &Snapshot::dense_torus(&life, SIDE), &Progress::default())?
            .to_pattern()?;
    soup.rule = life.clone();
    soup.save(&path, &Progress::default())?;
    let count = GENERATIONS.to_string();
    let output =
        Command::new("bgolly").args(["-b", "-q", "-m", &count, "-i", &count]).arg(path).output()?;
    // Each line of progress starts with the seconds so far.
    let text = String::from_utf8_lossy(&output.stdout);
    let times: Vec<f64> =
        text.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    let [loaded, .., stepped] = times[..] else { anyhow::bail!("bgolly printed no times") };
    Ok(Measurement::new("Golly's QuickLife", &life, SIDE, GENERATIONS, stepped - loaded))
}
