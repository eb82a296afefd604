//! `lifescope collide`, which tries every collision of some pieces with a target.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::analyse::{bare_rle, object_json};
use super::args::{CollideArgs, FilterArg};
use super::scene::SceneArgs;
use super::terminal::{self, BadInput, cannot_write, with_bar};
use crate::analysis::ClassCounts;
use crate::analysis::collide::{
    Outcome, OutcomeFilter, Outcomes, Piece, Sweep, SweepError, SweepLimits, Sweeper,
    constellation_code,
};
use crate::engine::Snapshot;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Topology;

/// Reads a target or a piece, under `rule` if one is given.
fn read(source: &Path, rule: Option<String>) -> Result<Snapshot> {
    let code = constellation_code(&source.to_string_lossy()).filter(|_| !source.exists());
    let source = code.map_or(source, Path::new);
    let scene = SceneArgs { pattern: Some(source.into()), rule, ..SceneArgs::default() };
    Ok(scene.load(0)?.snapshot)
}

/// Reads a piece, or the set of pieces that a name stands for.
fn read_pieces(source: &Path) -> Result<Vec<Piece>> {
    if let Some(pieces) = Piece::named(&source.to_string_lossy()).filter(|_| !source.exists()) {
        return Ok(pieces);
    }
    let name = source.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(vec![Piece { name, pattern: read(source, None)? }])
}

/// A sweep that cannot be made is the fault of its input, unless an engine has failed.
fn explain(error: SweepError) -> anyhow::Error {
    match error {
        SweepError::Engine(error) => error.into(),
        SweepError::TooManyPlacements { .. } | SweepError::TooLong { .. } => {
            BadInput(anyhow!("{error}, with --within")).into()
        }
        _ => BadInput(error.into()).into(),
    }
}

impl CollideArgs {
    fn check(&self) -> Result<()> {
        let sources = self.pieces.iter().chain([&self.target]);
        let from_stdin = sources.filter(|source| source.as_os_str() == "-").count();
        ensure!(from_stdin <= 1, "only one pattern can come from standard input");
        Ok(())
    }

    /// Reads the patterns, and lists their collisions. Also returns the filters to apply.
    fn sweep(&self) -> Result<(Sweep, Vec<OutcomeFilter>)> {
        self.check().map_err(BadInput)?;
        let target = read(&self.target, self.rule.clone())?;
        if target.rule.topology() != Topology::UNBOUNDED {
            terminal::warn("collisions run on the unbounded plane, so the grid is ignored");
        }
        let rule = target.rule.unbounded();
        let pieces = self.pieces.iter().map(|source| read_pieces(source));
        let pieces = pieces.collect::<Result<Vec<_>>>()?.concat();
        let filter = |filter: &FilterArg| match filter {
            FilterArg::Ready(filter) => Ok(filter.clone()),
            FilterArg::Makes(source) => match &read_pieces(source)?[..] {
                [object] => {
                    OutcomeFilter::makes(object, &rule, &Progress::default()).map_err(explain)
                }
                _ => Err(BadInput(anyhow!("makes= takes one object, not a set of them")).into()),
            },
        };
        let filters = self.keep.iter().map(filter).collect::<Result<_>>()?;
        let limits = SweepLimits { generations: self.generations, meets_within: self.within };
        let sweep = with_bar("placing", |progress| Sweep::new(&target, &pieces, limits, progress));
        Ok((sweep.map_err(explain)?, filters))
    }
}

pub(super) fn collide(arguments: &CollideArgs) -> Result<()> {
    let started = Instant::now();
    let (sweep, filters) = arguments.sweep()?;
    arguments.output.as_deref().into_iter().try_for_each(terminal::prepare_folder)?;
    let gpu = arguments.compute.gpu_for_soups()?;

    terminal::catch_interrupts();
    let sweeper = Sweeper { gpu: gpu.as_ref(), spare_cores: 0 };
    let mut outcomes = Outcomes::default();
    let ended = with_bar("colliding", |progress| {
        sweeper.run(std::slice::from_ref(&sweep), progress, |_, batch| outcomes.absorb(batch))
    });

    // Every finished collision is fully counted, so the outcomes are valid even after an interrupt.
    let seconds = started.elapsed().as_secs_f64();
    let kept = outcomes.matching(&filters);
    let saved = arguments.output.iter().try_for_each(|folder| save(&sweep, &kept, folder));
    let reported = match arguments.json {
        true => terminal::print(json!({
            "rule": sweep.rule().to_string(),
            "collisions": outcomes.collisions,
            "collisions_on_cpu": ended.as_ref().ok(),
            "unsettled": outcomes.unsettled,
            "within": sweep.meets_within(),
            "seconds": seconds,
            "adapter": gpu.as_ref().map_or("none".into(), Gpu::name),
            "outcomes": Vec::from_iter(kept.iter().map(|outcome| outcome_json(&sweep, outcome))),
        })),
        false => print(&sweep, &outcomes, &kept, seconds),
    };
    ended?;
    saved.and(reported)
}

/// Says what an outcome leaves, and which piece does that if there are several.
fn describe(sweep: &Sweep, outcome: &Outcome) -> String {
    match sweep.piece_names() {
        [_] => outcome.in_words(),
        names => format!("{}: {}", names[outcome.piece], outcome.in_words()),
    }
}

/// Saves the first example of each outcome, numbered in the order in which they are printed.
fn save(sweep: &Sweep, outcomes: &[Outcome], folder: &Path) -> Result<()> {
    let digits = outcomes.len().to_string().len();
    (1..).zip(outcomes).try_for_each(|(number, outcome): (usize, _)| {
        let mut pattern = sweep.pattern(outcome.examples[0].collision);
        pattern.info.add_name(&describe(sweep, outcome));
        let path = folder.join(format!("outcome-{number:0digits$}.rle"));
        pattern.save(&path, &Progress::default()).with_context(|| cannot_write(&path))
    })
}

fn outcome_json(sweep: &Sweep, outcome: &Outcome) -> Value {
    let example = outcome.examples[0];
    let listed = |counts: Option<&ClassCounts>| {
        let counts = counts.into_iter().flat_map(|counts| counts.iter());
        Vec::from_iter(counts.map(|(class, count)| object_json(Some(class), *count)))
    };
    json!({
        "count": outcome.examples.len(),
        "piece": sweep.piece_names()[outcome.piece],
        "settles": outcome.remains.is_some(),
        "objects": listed(outcome.remains.map(|remains| &remains.objects)),
        "made": listed(outcome.remains.map(|remains| &remains.made)),
        "lifespan": example.lifespan,
        "target_survives": outcome.remains.is_some_and(|remains| remains.target_survives),
        "piece_survives": outcome.remains.is_some_and(|remains| remains.piece_survives),
        "example": bare_rle(sweep.pattern(example.collision)),
    })
}

fn print(sweep: &Sweep, all: &Outcomes, kept: &[Outcome], seconds: f64) -> Result<()> {
    let Outcomes { collisions, unsettled, .. } = *all;
    if sweep.len() == 0 {
        return terminal::print("0 collisions: placed apart, they never meet");
    }
    let within =
        sweep.meets_within().map(|generations| format!(" within {generations} generations"));
    terminal::print(format_args!(
        "{collisions} collisions{} under {} in {seconds:.2} s, of which {unsettled} do not settle",
        within.unwrap_or_default(),
        sweep.rule(),
    ))?;
    if kept.is_empty() {
        return terminal::print("no outcome passes the filters");
    }
    terminal::print("    count  lifespan  outcome")?;
    kept.iter().try_for_each(|outcome| {
        let count = outcome.examples.len();
        let lifespan = outcome.examples[0].lifespan.map(|it| it.to_string()).unwrap_or_default();
        terminal::print(format_args!("{count:>9} {lifespan:>9}  {}", describe(sweep, outcome)))
    })
}
