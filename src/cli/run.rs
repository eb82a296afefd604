//! `lifescope run`, which runs a pattern, and saves, verifies or reports the result.

use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::RunArgs;
use super::stats::StatsCsv;
use super::terminal::{self, BadInput, cannot_write, is_stdout, with_bar};
use crate::cells::{Cells, UNCHECKED_BYTES};
use crate::engine::{
    EngineError, EngineKind, Extent, Pace, Snapshot, Universe, instruction_set_name,
};
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::pattern::{FileKind, Format, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::script::EngineInUse;
use crate::{analysis, main_memory, reference};

/// The generations that `--until-settled` waits if `--generations` is not given.
const DEFAULT_WAIT: u64 = 100_000;

/// The `--json` object. Other programs rely on its field names.
#[derive(serde::Serialize)]
pub(super) struct RunReport {
    generation: u64,
    population: u128,
    bounds: Option<[i64; 4]>,
    rule: String,
    adapter: String,
    engine: EngineKind,
    seconds: f64,
}

impl RunReport {
    /// The report on the result of a script or a rewind.
    pub fn of_pattern(pattern: &Pattern, engine: EngineInUse, elapsed: Duration) -> Self {
        Self {
            generation: pattern.generation,
            population: pattern.exact_population(),
            bounds: pattern.bounds().map(Rect::to_array),
            rule: pattern.rule.to_string(),
            adapter: engine.adapter.unwrap_or("none".into()),
            engine: engine.kind,
            seconds: elapsed.as_secs_f64(),
        }
    }
}

impl RunArgs {
    /// How many of `--output` and `--stats` go to standard output.
    fn pipes(&self) -> usize {
        self.output.iter().chain(&self.stats).filter(|path| is_stdout(path)).count()
    }

    /// Returns the snapshot to step from, and how many generations to step.
    fn plan(&self, start: Snapshot) -> Result<(Snapshot, u64)> {
        let limit = self.generations.unwrap_or(DEFAULT_WAIT);
        if !self.until_settled {
            return Ok((start, limit));
        }
        let engines = self.compute.engines_for(&start)?;
        let settling =
            with_bar("watching", |progress| analysis::settling(&engines, &start, limit, progress))?;
        if settling.generation.is_none() {
            terminal::warn(format_args!("it does not settle within {limit} generations"));
        }
        let length = settling.generation.map_or(limit, |settled| settled - start.generation);
        if self.stats.is_some() || self.verify {
            // `--stats` and `--verify` need every generation from the first.
            return Ok((start, length));
        }
        let done = settling.checkpoint.generation - start.generation;
        Ok((settling.checkpoint, length - done))
    }

    /// Refuses two results on standard output, and statistics that would overwrite a pattern file.
    fn check_destinations(&self) -> Result<()> {
        ensure!(
            self.pipes() + usize::from(self.json) <= 1,
            "--json, --output - and --stats - cannot share standard output"
        );
        let resolve = |path: &PathBuf| path.canonicalize().or_else(|_| path::absolute(path)).ok();
        if let Some(stats) = self.stats.as_ref().filter(|path| !is_stdout(path)) {
            let input = self.scene.pattern.iter().filter(|path| path.is_file());
            if self.output.iter().chain(input).any(|path| resolve(path) == resolve(stats)) {
                bail!("--stats would replace the pattern {}", stats.display());
            }
        }
        Ok(())
    }
}

pub(super) fn run(arguments: &RunArgs) -> Result<()> {
    arguments.check_destinations().map_err(BadInput)?;
    let loaded = arguments.scene.load(0)?;
    let start = &loaded.snapshot;
    if let Some(path) = arguments.output.as_deref().filter(|path| !is_stdout(path)) {
        check_output(path, &start.rule)?;
    }
    let open_stats = |path| StatsCsv::new(path, start.generation, arguments.every);
    let mut stats = arguments.stats.as_deref().map(open_stats).transpose()?;
    let started = Instant::now();
    let (ref start, length) = arguments.plan(loaded.snapshot)?;
    let mut stepping = started.elapsed();
    let mut universe = arguments.compute.restore(start, length)?;
    let to_verify =
        arguments.verify.then(|| universe.snapshot(&Progress::default())).transpose()?;

    terminal::catch_interrupts();
    let goal = start.generation + length;
    let is_kept = arguments.output.is_some() || arguments.verify;
    let mut outcome = step(&mut universe, goal, &mut stats, is_kept, &mut stepping);
    if let Err(fault @ EngineError::Gpu(_)) = &outcome
        && fault.is_device_fault()
    {
        let generation = start.generation;
        terminal::warn(format_args!("{fault}; starting again from generation {generation}"));
        // Direct3D makes no new device while the removed one is held.
        drop(universe);
        universe = arguments.compute.restore(start, length)?;
        outcome = step(&mut universe, goal, &mut stats, is_kept, &mut stepping);
    }

    // What was reached is exact even if the run stopped early, so it is saved all the same.
    if is_kept {
        let mut pattern =
            with_bar("collecting", |progress| universe.pattern(&progress.uncancellable()))?;
        pattern.info = loaded.info;
        if let Some(path) = &arguments.output {
            save(&pattern, path)?;
        }
        if let Some(first) = to_verify.filter(|_| outcome.is_ok()) {
            verify(&first, &pattern)?;
        }
    }
    let written = stats.map_or(Ok(()), |stats| stats.csv.finish());
    let reported = written.and_then(|()| report(arguments, &mut universe, stepping));
    // The run's error comes first. Ctrl+C also ends the reader of a pipe, and the exit status must
    // report the interruption and not the closed pipe.
    outcome?;
    reported
}

/// Runs to `goal`, and adds the time that the stepping alone took to `stepping`.
///
/// Unless the final cells are needed (`is_kept`), it stops once the statistics' pipe is closed.
fn step(
    universe: &mut Universe,
    goal: u64,
    stats: &mut Option<StatsCsv>,
    is_kept: bool,
    stepping: &mut Duration,
) -> Result<(), EngineError> {
    let first = universe.generation();
    with_bar("running", |progress| {
        loop {
            let next_row = stats.as_mut().map(|stats| stats.record(universe, goal)).transpose()?;
            let is_unread = stats.as_ref().is_some_and(|stats| stats.csv.is_unread());
            if universe.generation() == goal || (is_unread && !is_kept) {
                return Ok(());
            }
            progress.report(universe.progress_generation() - first, goal - first)?;
            let started = Instant::now();
            let stop = next_row.unwrap_or(goal);
            let pace = Pace { generations_after_goal: goal - stop, ..Pace::FASTEST };
            let result = universe.advance(stop, pace, &progress.unreported());
            *stepping += started.elapsed();
            result?;
        }
    })
}

pub(super) fn check_output(path: &Path, rule: &Rule) -> Result<()> {
    if path.extension().is_some_and(|ending| ending == "png" || ending == "gif") {
        let reason = anyhow!("`run` saves patterns; `lifescope render` makes pictures");
        return Err(BadInput(reason).into());
    }
    let kind = FileKind::of(path).and_then(|kind| kind.format.check_states(rule));
    kind.with_context(|| cannot_write(path)).map_err(BadInput)?;
    terminal::check_writable(path)
}

pub(super) fn save(pattern: &Pattern, path: &Path) -> Result<()> {
    if is_stdout(path) {
        return Ok(pattern.write(std::io::stdout().lock(), Format::Rle)?);
    }
    FileKind::of(path)?.warnings(pattern).into_iter().for_each(terminal::warn);
    with_bar("saving", |progress| pattern.save(path, &progress.uncancellable()))
        .with_context(|| cannot_write(path))
}

/// Runs `first` on the reference stepper, and fails unless every cell equals `result`.
fn verify(first: &Snapshot, result: &Pattern) -> Result<()> {
    let expected = with_bar("verifying", |progress| -> Result<Cells> {
        let mut cells = first.cells.listed(progress).map_err(EngineError::from)?.into_owned();
        let total = result.generation - first.generation;
        for generation in first.generation..result.generation {
            progress.report(generation - first.generation, total).map_err(EngineError::from)?;
            let area = cells.bounds().map_or(0, Rect::area);
            ensure!(
                area < UNCHECKED_BYTES || area <= main_memory::free_bytes(),
                "the reference needs a byte for each cell of the bounding box, and cannot verify this"
            );
            cells = reference::step(&cells, &first.rule, generation);
        }
        Ok(cells)
    })?;
    if let Some(cell) = expected.first_difference(&*result.cells.listed(&Progress::default())?) {
        bail!(
            "the result differs from the reference at cell {cell}; please report this with the output of `lifescope doctor`"
        );
    }
    terminal::note("verified: every cell equals the CPU reference");
    Ok(())
}

fn report(arguments: &RunArgs, universe: &mut Universe, stepping: Duration) -> Result<()> {
    let Extent { population, bounds } = universe.extents()?.live;
    let report = RunReport {
        generation: universe.generation(),
        population,
        bounds: bounds.map(Rect::to_array),
        rule: universe.rule().to_string(),
        adapter: universe.engines().gpu().map_or("none".into(), Gpu::name),
        engine: universe.engine(),
        seconds: stepping.as_secs_f64(),
    };
    if arguments.json {
        return terminal::print(serde_json::to_string(&report)?);
    } else if arguments.pipes() > 0 {
        return Ok(());
    }
    let RunReport { generation, rule, adapter, engine, seconds, .. } = report;
    let engine = match engine {
        EngineKind::Gpu => format!("on {adapter}"),
        EngineKind::Cpu => format!("on the CPU, with {}", instruction_set_name()),
        EngineKind::HashLife => format!("in {engine}"),
    };
    let place = bounds
        .map_or(String::new(), |b| format!(" in {}×{} at ({}, {})", b.width, b.height, b.x, b.y));
    terminal::print(format_args!(
        "generation {generation} of {rule}: population {population}{place}\n{seconds:.3} s {engine}"
    ))
}
