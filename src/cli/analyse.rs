//! `lifescope identify` and `lifescope census`, which print an analysis as text or JSON.

use anyhow::Result;
use serde_json::{Value, json};

use super::args::{CensusArgs, IdentifyArgs};
use super::terminal::{self, with_bar};
use crate::analysis::api::ObjectCount;
use crate::analysis::{self, Census, DEFAULT_WATCH_LIMIT, Fate, Identity, ObjectClass, WatchLimit};
use crate::pattern::{Format, Pattern};
use crate::rule::RuleRange;

/// One entry of a JSON list of objects. Cells that could not be classified have no `class`.
pub(super) fn object_json(class: Option<&ObjectClass>, count: u64) -> Value {
    let ObjectCount { apgcode, name, count } = ObjectCount::new(class, count);
    json!({ "apgcode": apgcode, "name": name, "count": count })
}

/// A pattern as RLE without its comments, for a field of a JSON object.
pub(super) fn bare_rle(pattern: Pattern) -> String {
    let mut rle = Vec::new();
    let bare = Pattern { info: Default::default(), ..pattern };
    bare.write(&mut rle, Format::Rle).expect("a small pattern can be written to memory");
    String::from_utf8_lossy(&rle).into()
}

pub(super) fn print_object(class: Option<&ObjectClass>, count: u64) -> Result<()> {
    let row = object_json(class, count);
    let [name, code] = ["name", "apgcode"].map(|field| row[field].as_str().unwrap_or(""));
    terminal::print(format!("{count:>9}  {name:<23} {code}").trim_end())
}

fn fate_json(identity: &Identity) -> Value {
    let fate = if let Identity::Unknown { fate, .. } = identity { fate.as_ref() } else { None };
    let cycle = if let Some(Fate::Makes { cycle, .. }) = fate { Some(cycle) } else { None };
    let [emits, leaves] = [true, false].map(|ships| {
        let objects = fate.into_iter().flat_map(|fate| fate.objects(ships));
        objects.map(|(class, count)| object_json(Some(class), *count)).collect::<Vec<_>>()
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

/// The `--json` object of `identify`. The number of rules is too large for a [`Value`].
#[derive(serde::Serialize)]
struct IdentifyReport {
    #[serde(flatten)]
    fields: Value,
    rule_count: Option<u128>,
}

fn objects_json(census: &Census) -> Vec<Value> {
    let rows = census.rows.iter();
    rows.map(|row| object_json(row.class.as_deref(), row.places.len() as u64)).collect()
}

pub(super) fn identify(arguments: &IdentifyArgs) -> Result<()> {
    let start = arguments.scene.load(0)?.snapshot;
    let engines = arguments.compute.engines_for(&start)?;
    let limit = arguments.max_generations.map_or(DEFAULT_WATCH_LIMIT, WatchLimit::exactly);
    let identity =
        with_bar("watching", |progress| analysis::identify(&engines, &start, limit, progress))?;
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
        identity.rules().map_or(Ok(()), terminal::print)?;
        return rotor.map_or(Ok(()), terminal::print);
    }
    let objects = match &identity {
        Identity::Repeats { objects: Some(census), .. } => Some(objects_json(census)),
        _ => None,
    };
    let fields = json!({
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
        "objects": objects,
        "min_rule": identity.rules().map(|range| range.min.to_string()),
        "max_rule": identity.rules().map(|range| range.max().to_string()),
    });
    let rule_count = identity.rules().map(RuleRange::count);
    terminal::print(serde_json::to_string(&IdentifyReport { fields, rule_count })?)
}

pub(super) fn census(arguments: &CensusArgs) -> Result<()> {
    let start = arguments.scene.load(0)?.snapshot;
    let mut universe = arguments.compute.restore(&start, arguments.generations)?;
    let engines = universe.engines().clone();
    let goal = start.generation + arguments.generations;
    with_bar("running", |progress| universe.run_to(goal, progress))?;
    let ash = with_bar("collecting", |progress| universe.snapshot(progress))?;
    drop(universe);
    let census = with_bar("counting", |progress| analysis::census(&engines, &ash, progress))?;
    if arguments.json {
        let objects = objects_json(&census);
        return terminal::print(json!({ "generation": census.generation, "objects": objects }));
    }
    let total = census.object_count();
    let plural = if total == 1 { "" } else { "s" };
    terminal::print(format_args!("{total} object{plural} at generation {}", census.generation))?;
    census
        .rows
        .iter()
        .try_for_each(|row| print_object(row.class.as_deref(), row.places.len() as u64))
}
