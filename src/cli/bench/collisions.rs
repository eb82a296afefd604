//! `lifescope bench --collisions`: how soon a preview is ready, and a sweep's rate beside the soup
//! search's.

use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde_json::json;

use super::common::median;
use crate::analysis::collide::{Piece, Sweep, SweepLimits, Sweeper};
use crate::analysis::search::{SearchSpec, Searcher};
use crate::cells::Cells;
use crate::cli::device::DeviceArgs;
use crate::cli::terminal;
use crate::editor::HeldCells;
use crate::engine::{
    Density, EngineChoice, Engines, NamedSymmetry, Snapshot, SoupSeries, Universe,
};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::Gpu;
use crate::library;
use crate::progress::Progress;
use crate::rule::Rule;

const STILL_LIFES: [&str; 8] = ["block", "beehive", "loaf", "boat", "ship", "tub", "pond", "eater"];
const CONSTELLATIONS: usize = 1000;
const SOUPS: u32 = 50_000;

fn built_in(name: &str) -> Result<Cells> {
    let pattern = library::find(name).context("a built-in pattern is missing")?.pattern();
    Ok(pattern.cells.into_listed(&Progress::default())?)
}

/// The median milliseconds from a move of a selected glider to its preview. The glider is dragged
/// to each lane on which it hits each still life, and each preview starts a thread, as in the window.
fn preview_milliseconds(engines: &Engines) -> Result<f64> {
    let progress = &Progress::default();
    let mut glider: Cells =
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|it| (it.into(), 1)).into_iter().collect();
    glider.translate(Point::splat(-20));
    let selection = Rect::new(Point::splat(-20), Point::splat(3));
    let mut times = Vec::new();
    for name in STILL_LIFES {
        let mut cells = built_in(name)?;
        cells.overlay(&glider);
        let mut universe =
            Universe::restore(engines, &Snapshot::of_cells(Rule::default(), 0, cells), progress)?;
        let extent = universe.extent()?;
        let observer = universe.observer();
        for lane in -4..=4 {
            let held = HeldCells::Selection {
                selection: selection.into(),
                floating: None,
                by: Point::new(lane, 0),
            };
            let started = Instant::now();
            let work = || held.preview(&observer, extent, progress, &drop);
            thread::scope(|scope| scope.spawn(work).join().expect("a preview does not panic"))?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    Ok(median(times))
}

/// Two or three still lifes in a square of 20 cells, with room between them.
fn constellation(still_lifes: &[Cells], random: &mut StdRng) -> Snapshot {
    let turns = Vec::from_iter(Orientation::all());
    let count = random.random_range(2..=3);
    let mut cells = Cells::default();
    let mut taken = Vec::<Rect>::new();
    while taken.len() < count {
        let turn = *turns.choose(random).expect("there are orientations");
        let mut object = still_lifes.choose(random).expect("there are still lifes").turned(turn);
        object.translate(Point::new(random.random_range(0..17), random.random_range(0..17)));
        let bounds = object.bounds().expect("a still life has cells");
        if taken.iter().all(|other| other.intersection(bounds).is_none()) {
            taken.push(bounds.expanded(Point::splat(2)));
            cells.overlay(&object);
        }
    }
    Snapshot::of_cells(Rule::default(), 0, cells)
}

/// The number of collisions of a glider with all constellations, and the seconds to list and run them.
fn sweep(gpu: Option<&Gpu>) -> Result<(u32, f64)> {
    let progress = &Progress::default();
    let still_lifes = STILL_LIFES.into_iter().map(built_in).collect::<Result<Vec<_>>>()?;
    let random = &mut StdRng::seed_from_u64(1);
    let targets = Vec::from_iter((0..CONSTELLATIONS).map(|_| constellation(&still_lifes, random)));
    let glider = Piece::named("glider").context("a built-in pattern is missing")?;
    let started = Instant::now();
    let sweep = |target| Sweep::new(target, &glider, SweepLimits::default(), progress);
    let sweeps = targets.par_iter().map(sweep).collect::<Result<Vec<_>, _>>()?;
    let mut collisions = 0;
    Sweeper { gpu, spare_cores: 0 }
        .run(&sweeps, progress, |_, outcomes| collisions += outcomes.collisions)?;
    Ok((collisions, started.elapsed().as_secs_f64()))
}

fn search_seconds(gpu: Option<&Gpu>) -> Result<f64> {
    let series = SoupSeries::new(1, Density::HALF, NamedSymmetry::default(), None);
    let spec = SearchSpec::new(&Rule::default(), series).map_err(anyhow::Error::msg)?;
    let started = Instant::now();
    let mut searcher = Searcher::new(&spec, gpu, 0);
    while searcher.findings.soups < SOUPS {
        searcher.advance(SOUPS, &Progress::default())?;
    }
    Ok(started.elapsed().as_secs_f64())
}

pub(super) fn bench(device: &DeviceArgs, as_json: bool) -> Result<()> {
    let engines = Engines::new(device.choice(), EngineChoice::Auto);
    let preview = preview_milliseconds(&engines)?;
    let gpu = Searcher::gpu_among(&engines)?;
    let (collisions, seconds) = sweep(gpu)?;
    let collision_rate = f64::from(collisions) / seconds;
    let soup_rate = f64::from(SOUPS) / search_seconds(gpu)?;
    let adapter = gpu.map_or("none".into(), Gpu::name);
    if as_json {
        return terminal::print(json!({
            "preview_milliseconds": preview,
            "collisions": collisions,
            "collisions_per_second": collision_rate,
            "soups_per_second": soup_rate,
            "adapter": adapter,
        }));
    }
    terminal::print(format_args!(
        "The preview of a glider and a still life takes {preview:.2} ms at the median.\n\
         A glider has {collisions} collisions with {CONSTELLATIONS} constellations. They run at {collision_rate:.0} a second, \
         and soups at {soup_rate:.0}: {:.2}× (GPU: {adapter})",
        collision_rate / soup_rate
    ))
}
