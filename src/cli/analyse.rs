//! `lifescope identify` and `lifescope census`.

use anyhow::Result;
use serde_json::json;

use super::args::{Census, Identify};
use super::terminal::{self, with_bar};
use crate::analysis::{self, Identity};

pub(super) fn identify(arguments: &Identify) -> Result<()> {
    let start = arguments.scene.load(0)?.snapshot;
    let engines = arguments.machine.engines_for(&start)?;
    let identity = with_bar("watching", |progress| {
        analysis::identify(&engines, &start, arguments.max_generations, progress)
    })?;
    if !arguments.json {
        return terminal::print(identity);
    }
    let (generation, cycle, apgcode, name) = match &identity {
        Identity::Repeats { cycle, from, apgcode, name, .. } => {
            (from, Some(cycle), apgcode.as_deref(), *name)
        }
        Identity::Dies { generation } | Identity::Unknown { generation } => {
            (generation, None, None, None)
        }
    };
    terminal::print(json!({
        "kind": identity.kind(),
        "generation": generation,
        "period": cycle.map(|cycle| cycle.period),
        "displacement": cycle.map(|cycle| cycle.displacement.to_array()),
        "speed": cycle.and_then(|cycle| cycle.speed()),
        "apgcode": apgcode,
        "name": name,
    }))
}

pub(super) fn census(arguments: &Census) -> Result<()> {
    let start = arguments.scene.load(0)?.snapshot;
    let mut universe = arguments.machine.restore(&start, arguments.generations)?;
    let engines = universe.engines().clone();
    with_bar("running", |progress| {
        universe.run_to(start.generation + arguments.generations, progress)
    })?;
    let ash = with_bar("collecting", |progress| universe.snapshot(progress))?;
    drop(universe);
    let census = with_bar("counting", |progress| analysis::census(&engines, &ash, progress))?;
    if arguments.json {
        let rows = census.rows.iter();
        let objects = rows.map(
            |row| json!({ "apgcode": row.apgcode, "name": row.name, "count": row.places.len() }),
        );
        return terminal::print(
            json!({ "generation": census.generation, "objects": objects.collect::<Vec<_>>() }),
        );
    }
    let total: usize = census.rows.iter().map(|row| row.places.len()).sum();
    let plural = if total == 1 { "" } else { "s" };
    terminal::print(format_args!("{total} object{plural} at generation {}", census.generation))?;
    census.rows.iter().try_for_each(|row| {
        let [name, code] = [&row.name, &row.apgcode].map(|text| text.as_deref().unwrap_or(""));
        terminal::print(format!("{:>9}  {name:<24}{code}", row.places.len()).trim_end())
    })
}
