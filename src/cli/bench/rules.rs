//! Plain `lifescope bench`: the speed of the GPU and the CPU on dense soups of several rules. Life
//! is also compared with a textbook kernel and with Golly, both measured in the same run.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::json;

use super::common::median;
use crate::cli::terminal::{self, with_bar};
use crate::engine::{
    EngineChoice, EngineError, Engines, GpuEngine, Snapshot, TextbookKernel, Universe,
    instruction_set_name,
};
use crate::progress::Progress;
use crate::rule::Rule;

/// The side of the torus and the generations to time, for the main measurement of Life.
const SIDE: u32 = 8192;
const GENERATIONS: u64 = 1024;
const ROUNDS: u64 = 5;

/// A name, a rule, the side of its torus and the generations to time.
type BenchCase = (&'static str, &'static str, u32, u64);

/// The rules to compare. Each runs for few enough generations that no tile falls asleep.
const RULES: [BenchCase; 11] = [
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
    const LIFE: [BenchCase; 1] = [("Life", "B3/S23", SIDE, GENERATIONS)];
    let gpu = Engines::from(engine);
    let cpu = Engines::with(engine, EngineChoice::Cpu);
    let mut results = measure(&gpu, &LIFE)?;
    let mut cpu_results = measure(&cpu, &LIFE)?;
    let mut peers = vec![textbook(engine)?];
    match quicklife(&cpu) {
        Ok(result) => peers.push(result),
        Err(error) => terminal::note(format_args!("no comparison with Golly: {error:#}")),
    }
    results.extend(measure(&gpu, &RULES)?);
    cpu_results.extend(measure(&cpu, &RULES)?);

    let adapter = engine.gpu.name();
    let kernel = engine.shape().to_string();
    let instruction_set = instruction_set_name();
    let threads = rayon::current_num_threads();
    if as_json {
        results.splice(1..1, peers);
        let cpu = json!({ "instruction_set": instruction_set, "threads": threads, "results": cpu_results });
        let report =
            json!({ "adapter": adapter, "kernel": kernel, "results": results, "cpu": cpu });
        return terminal::print(report);
    }
    terminal::print(format_args!(
        "GPU: {adapter}, kernel {kernel}\nCPU: {threads} threads with {instruction_set}\n\
         50% soups, in 10⁹ cell updates a second\n\n{:>36}{:>10}",
        "GPU", "CPU"
    ))?;
    for (gpu, cpu) in results.iter().zip(&cpu_results) {
        let [on_gpu, on_cpu] = [gpu, cpu].map(Measurement::billions_a_second);
        let Measurement { name, rule, .. } = gpu;
        terminal::print(format_args!("{name:<26}{on_gpu:>10.2}{on_cpu:>10.2}  {rule}"))?;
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

/// Measures the cases in turns, so that a spell of other load on the machine slows them all alike.
fn measure(engines: &Engines, cases: &[BenchCase]) -> Result<Vec<Measurement>> {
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
    let mut measurements = Vec::new();
    for ((soup, times), &(name, _, side, generations)) in runs.into_iter().zip(cases) {
        measurements.push(Measurement::new(name, &soup.rule, side, generations, median(times)));
    }
    Ok(measurements)
}

fn textbook(engine: &GpuEngine) -> Result<Measurement> {
    let (side, generations) = if engine.gpu.is_software() { (2048, 4) } else { (4096, 64) };
    let soup = Snapshot::dense_torus(&Rule::default(), side);
    let progress = Progress::default();
    let cells = Universe::restore(engine, &soup, &progress)?.cells(&progress)?;
    let mut kernel = TextbookKernel::new(&engine.gpu, side, &cells)?;
    let time = |_| {
        let started = Instant::now();
        kernel.step(generations).map(|()| started.elapsed().as_secs_f64())
    };
    let seconds = median((0..5).map(time).collect::<Result<_, _>>()?);
    Ok(Measurement::new("textbook kernel", &soup.rule, side, generations.into(), seconds))
}

/// Times Golly's QuickLife on its plane, where it is fastest. Reading the file is not timed.
fn quicklife(engines: &Engines) -> Result<Measurement> {
    Command::new("bgolly").output().context("bgolly is not installed")?;
    let folder = tempfile::tempdir()?;
    let life = Rule::default();
    let path = folder.path().join("soup.rle");
    let torus = Snapshot::dense_torus(&life, SIDE);
    let mut soup = Universe::restore(engines, &torus, &Progress::default())?.to_pattern()?;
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
