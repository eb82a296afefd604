//! `lifescope bench --strokes`: drawing on a large tree in HashLife, beside drawing on a glider.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::common::{median, start_simulation};
use crate::cli::terminal;
use crate::editor::{DrawCommand, Pen};
use crate::engine::{Density, EngineChoice, Engines, GpuEngine, Snapshot, Soup};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The number of pointer positions in a stroke.
const SAMPLES: i64 = 40;
/// A soup of this side has 12 million cells, in a tree of 307,000 nodes.
const SIDE: i64 = 15_360;
const DENSITY: f64 = 0.05;

/// The median milliseconds of a stroke. Each sample is counted and published before the next.
fn stroke_on(snapshot: Snapshot, engine: &GpuEngine) -> Result<f64> {
    let mut simulation = start_simulation(Engines::with(engine, EngineChoice::HashLife), snapshot)?;
    let pen = Pen { size: 1, state: 1 };
    let stroke = |row: i64| {
        let started = Instant::now();
        for sample in 0..SAMPLES {
            let [from, to] = [sample, sample + 1].map(|n| Point::new(3 * n, 10 * row));
            simulation.send(match sample {
                0 => DrawCommand::Start { from, to, pen },
                _ => DrawCommand::Extend { from, to, pen },
            });
            simulation.settle();
        }
        started.elapsed().as_secs_f64() * 1000.0
    };
    Ok(median((0..9).map(stroke).collect()))
}

pub(super) fn bench(engine: &GpuEngine, as_json: bool) -> Result<()> {
    let soup = Soup::new(Density::new(DENSITY), 1);
    let glider = stroke_on("bo$2bo$3o!".parse::<Pattern>()?.into(), engine)?;
    let area = Rect::centred(Point::splat(SIDE));
    let tree = stroke_on(Snapshot::of_soup(Rule::default(), area, soup), engine)?;
    if as_json {
        let report = json!({ "glider_milliseconds": glider, "tree_milliseconds": tree });
        return terminal::print(report);
    }
    terminal::print(format_args!(
        "A stroke of {SAMPLES} samples in HashLife takes {glider:.1} ms on a glider, and {tree:.1} ms on 12 million cells: {:.2}×",
        tree / glider
    ))
}
