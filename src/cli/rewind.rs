//! `lifescope rewind`, which takes spaceships and oscillators back in time.

use std::time::Instant;

use anyhow::{Context, Result, anyhow};

use super::args::RewindArgs;
use super::run::{RunReport, check_output, save};
use super::terminal::{self, BadInput, is_stdout, with_bar};
use crate::analysis::{self, RewindError};
use crate::gpu::Gpu;
use crate::numbers::counted;
use crate::pattern::Pattern;
use crate::script::EngineInUse;

pub(super) fn rewind(arguments: &RewindArgs) -> Result<()> {
    let is_piped = is_stdout(&arguments.output);
    if is_piped && arguments.json {
        return Err(BadInput(anyhow!("--json and --output - cannot share standard output")).into());
    }
    let loaded = arguments.scene.load(0)?;
    if !is_piped {
        check_output(&arguments.output, &loaded.snapshot.rule)?;
    }
    let universe = arguments.compute.restore(&loaded.snapshot, 0)?;
    let present = with_bar("collecting", |progress| universe.snapshot(progress))?;
    let started = Instant::now();
    let past = with_bar("rewinding", |progress| {
        analysis::rewind(universe.engines(), &present, arguments.generations, progress)
    });
    let past = match past {
        Err(RewindError::Engine(error)) => return Err(error.into()),
        past => past.context("cannot rewind")?,
    };
    let pattern = Pattern { info: loaded.info, ..past.into() };
    let elapsed = started.elapsed();
    save(&pattern, &arguments.output)?;
    if arguments.json {
        let adapter = universe.engines().gpu().map(Gpu::name);
        let engine = EngineInUse { kind: universe.engine(), adapter };
        let report = RunReport::of_pattern(&pattern, engine, elapsed);
        return terminal::print(serde_json::to_string(&report)?);
    } else if is_piped {
        return Ok(());
    }
    terminal::print(format_args!(
        "went back {} to generation {}: population {}",
        counted(arguments.generations, "generation"),
        pattern.generation,
        pattern.exact_population()
    ))
}
