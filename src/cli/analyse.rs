//! `lifescope identify` and `lifescope census`.

use anyhow::Result;
use serde_json::{Value, json};

use super::args::{Census, Identify};
use super::terminal::{self, with_bar};
use crate::analysis::{self, Fate, Horizon, Identity, Species, USUAL_HORIZON};

/// A row of `objects` in JSON. Cells that are no object have no `species`.
pub(super) fn object_json(species: Option<&Species>, count: u64) -> Value {
    json!({
        "apgcode": species.and_then(|species| species.apgcode.as_ref()),
        "name": species.map_or(Some("unclassified"), |species| species.name.as_deref()),
        "count": count,
    })
}

pub(super) fn print_object(species: Option<&Species>, count: u64) -> Result<()> {
    let row = object_json(species, count);
    let [name, code] = ["name", "apgcode"].map(|field| row[field].as_str().unwrap_or(""));
    terminal::print(format!("{count:>9}  {name:<23} {code}").trim_end())
}

fn fate_json(identity: &Identity) -> Value {
    let fate = match identity {
        Identity::Unknown { fate, .. } => fate.as_ref(),
        _ => None,
    };
    let cycle = match fate {
        Some(Fate::Makes { cycle, .. }) => Some(cycle),
        _ => None,
    };
    let [emits, leaves] = [true, false].map(|ships| {
        let objects = fate.into_iter().flat_map(|fate| fate.objects(ships));
        objects.map(|(species, count)| object_json(Some(species), *count)).collect::<Vec<_>>()
    });
    json!({
        "kind": fate.map(Fate::kind),
        "period": cycle.map(|cycle| cycle.period),
        "speed": cycle.and_then(|cycle| cycle.speed()),
        "generation": fate.and(identity.settles_at()),
        "emits": emits,
        "leaves": leaves,
    })
}

pub(super) fn identify(arguments: &Identify) -> Result<()> {
    let start = arguments.scene.load(0)?.snapshot;
    let engines = arguments.machine.engines_for(&start)?;
    let horizon = arguments.max_generations.map_or(USUAL_HORIZON, Horizon::exactly);
    let identity =
        with_bar("watching", |progress| analysis::identify(&engines, &start, horizon, progress))?;
    let (generation, cycle, apgcode, name, rotor) = match &identity {
        Identity::Repeats { cycle, from, apgcode, name, rotor, .. } => {
            (from, Some(cycle), apgcode.as_deref(), *name, rotor.as_ref())
        }
        Identity::Dies { generation } | Identity::Unknown { generation, .. } => {
            (generation, None, None, None, None)
        }
    };
    if !arguments.json {
        terminal::print(&identity)?;
        return rotor.map_or(Ok(()), terminal::print);
    }
    terminal::print(json!({
        "kind": identity.kind(),
        "generation": generation,
        "period": cycle.map(|cycle| cycle.period),
        "displacement": cycle.map(|cycle| cycle.displacement.to_array()),
        "speed": cycle.and_then(|cycle| cycle.speed()),
        "apgcode": apgcode,
        "name": name,
        "fate": fate_json(&identity),
        "heat": rotor.map(|rotor| rotor.heat()),
        "volatility": rotor.map(|rotor| rotor.volatility()),
        "cell_periods": rotor.map(|rotor| &rotor.periods),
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
        let objects = rows.map(|row| object_json(row.species.as_deref(), row.places.len() as u64));
        return terminal::print(
            json!({ "generation": census.generation, "objects": objects.collect::<Vec<_>>() }),
        );
    }
    let total: usize = census.rows.iter().map(|row| row.places.len()).sum();
    let plural = if total == 1 { "" } else { "s" };
    terminal::print(format_args!("{total} object{plural} at generation {}", census.generation))?;
    census
        .rows
        .iter()
        .try_for_each(|row| print_object(row.species.as_deref(), row.places.len() as u64))
}
