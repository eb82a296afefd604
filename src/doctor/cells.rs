//! Checks each engine's stepping and editing against the reference stepper.

use anyhow::{Result, ensure};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::check::{Check, compare, universe_of};
use crate::cells::Cells;
use crate::engine::{
    Density, Edit, EngineChoice, Engines, Extent, Fill, GpuEngine, KernelShape, Soup, StampMode,
    Universe, soup_cell,
};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

const FAMILIES: [(&str, &str); 15] = [
    ("totalistic", "B3678/S34678:T140,70"),
    ("von Neumann", "B2/S13V:T140,70"),
    ("hexagonal", "B2/S34H:T140,70"),
    ("Hensel", "B3/S2-i34q:T140,70"),
    ("MAP", "MAPARYXfg:T140,70"),
    ("B0", "B013/S23:P140,70"),
    ("Generations", "345/2/4:T140,70"),
    ("History", "LifeHistory:T140,70"),
    ("Super", "LifeSuper:T140,70"),
    ("rule table as a circuit", "WireWorld:T140,70"),
    ("rule table as a tree", "Langtons-Ant:T140,70"),
    ("Larger than Life", "R5,C0,M1,S34..58,B34..45,NM:T140,70"),
    ("Larger than Life with states", "R3,C3,M1,S12..22,B11..16,NC"),
    ("Larger than Life with weights", "R1,C3,S2-9,14,B5-8,NW12A401323,021L:T141,70"),
    ("Larger than Life with B0", "R2,C0,S2-5,9,B0-3,7,N#"),
];

const TOPOLOGIES: [(&str, &str); 8] = [
    ("unbounded plane", ""),
    ("dead edges", ":P131,50"),
    ("torus", ":T131,50"),
    ("shifted torus", ":T131+7,50"),
    ("tube", ":T0,50"),
    ("Klein bottle", ":K131*,50"),
    ("cross-surface", ":C131,50"),
    ("sphere", ":S131"),
];

type EditCheck = fn(Engines) -> Result<()>;

const EDITS: [(&str, EditCheck); 8] = [
    ("clear", |engines| check_fill(engines, Fill::Clear, |_, _| 0)),
    ("invert", |engines| check_fill(engines, Fill::Invert, |state, _| u8::from(state == 0))),
    ("random fill", check_random_fill),
    ("draw", |engines| check_stamp(engines, StampMode::Draw)),
    ("erase", |engines| check_stamp(engines, StampMode::Erase)),
    ("xor", |engines| check_stamp(engines, StampMode::Toggle)),
    ("move and turn", |engines| {
        Orientation::all().try_for_each(|turn| check_move(engines.clone(), turn))
    }),
    ("resize", check_resize),
];

/// The rectangle that the edits change. It crosses blocks and tiles of the grid of [`EDITED_RULE`].
const EDITED_RECT: Rect = Rect { x: -70, y: -20, width: 133, height: 41 };
const EDITED_RULE: &str = "345/2/4:T300,200";

/// Cells in every state of the rule, over all of its grid or a patch of an unbounded axis.
pub(super) fn random_cells(rule: &Rule) -> Cells {
    let mut random = StdRng::seed_from_u64(1);
    let area = Rect::centred(rule.topology().size().map(|side| if side == 0 { 41 } else { side }));
    let mut random_state = || {
        let state =
            if random.random_bool(0.4) { 1 } else { random.random_range(0..5 * rule.states()) };
        if state < rule.states() { state as u8 } else { 0 }
    };
    area.cells().map(|cell| (cell, random_state())).collect()
}

pub(super) fn parse_cells(rle: &str) -> Result<Cells> {
    Ok(rle.parse::<Pattern>()?.cells.into_listed(&Progress::default())?)
}

/// Fails unless the universe has the `expected` cells, and counts them correctly.
fn expect_cells(universe: &mut Universe, expected: &Cells) -> Result<()> {
    compare(&universe.cells(&Progress::default())?, expected)?;
    let found = universe.extent()?;
    let extent = Extent { population: expected.population().into(), bounds: expected.bounds() };
    ensure!(found == extent, "the count is {found:?}, and should be {extent:?}");
    Ok(())
}

/// Steps by 1 generation and then by 19, which with any kernel shape is at least one whole step and
/// part of another.
fn check_steps(engine: impl Into<Engines>, rule: &str) -> Result<()> {
    let rule: Rule = rule.parse()?;
    let mut expected = random_cells(&rule);
    let mut universe = universe_of(engine, &rule, &expected)?;
    for generations in [1, 19] {
        expected = reference::run(&expected, &rule, universe.generation(), generations);
        universe.step(generations)?;
        expect_cells(&mut universe, &expected)?;
    }
    Ok(())
}

/// Makes an edit, compares each cell with what `state` computes from the cells before the edit, and
/// then checks two more generations.
fn check_edit(engines: Engines, edit: Edit, state: impl Fn(&Cells, Point) -> u8) -> Result<()> {
    let rule: Rule = EDITED_RULE.parse()?;
    let before = random_cells(&rule);
    let mut universe = universe_of(engines, &rule, &before)?;
    universe.apply(&[edit], &Progress::default())?;
    let expected =
        rule.topology().extent().cells().map(|cell| (cell, state(&before, cell))).collect();
    expect_cells(&mut universe, &expected)?;
    universe.step(2)?;
    expect_cells(&mut universe, &reference::run(&expected, &rule, 0, 2))
}

fn check_fill(engines: Engines, fill: Fill, inside: impl Fn(u8, Point) -> u8) -> Result<()> {
    check_edit(engines, Edit::Fill(EDITED_RECT, fill), |cells, cell| {
        let state = cells.get(cell);
        if EDITED_RECT.contains(cell) { inside(state, cell - EDITED_RECT.min()) } else { state }
    })
}

fn check_random_fill(engines: Engines) -> Result<()> {
    let soup = Soup::new(Density::new(0.3), 7);
    check_fill(engines, Fill::Soup(soup), |_, place| soup_cell(soup, place).into())
}

fn check_stamp(engines: Engines, mode: StampMode) -> Result<()> {
    let stamp: Cells =
        EDITED_RECT.cells().map(|cell| (cell, (cell.x * cell.y).rem_euclid(4) as u8)).collect();
    check_edit(engines, Edit::Stamp(&stamp.clone().into(), mode), |cells, cell| {
        match (stamp.get(cell), mode) {
            (0, _) => cells.get(cell),
            (state, StampMode::Draw) => state,
            (state, StampMode::Toggle) if cells.get(cell) == 0 => state,
            (_, StampMode::Erase | StampMode::Toggle) => 0,
        }
    })
}

fn check_move(engines: Engines, orientation: Orientation) -> Result<()> {
    let to = Point::new(-9, -60);
    let place = |cell: Point| to + orientation.apply(cell - EDITED_RECT.min(), EDITED_RECT.size());
    let sources: std::collections::HashMap<Point, Point> =
        EDITED_RECT.cells().map(|cell| (place(cell), cell)).collect();
    check_edit(engines, Edit::Move { from: EDITED_RECT, orientation, to }, |cells, cell| {
        match sources.get(&cell) {
            Some(&source) => cells.get(source),
            None if EDITED_RECT.contains(cell) => 0,
            None => cells.get(cell),
        }
    })
}

fn check_resize(engines: Engines) -> Result<()> {
    let rule: Rule = EDITED_RULE.parse()?;
    let smaller: Rule = "B3/S23:T131,50".parse()?;
    let mut cells = random_cells(&rule);
    let mut universe = universe_of(engines, &rule, &cells)?;
    universe.set_rule(&smaller, &Progress::default())?;
    cells.crop(smaller.topology().extent());
    cells.map_states(|state| u8::from(state == 1));
    expect_cells(&mut universe, &cells)
}

/// Runs a glider across sleeping tiles. On the GPU, the grid has to move to follow it.
fn check_glider(engines: impl Into<Engines>) -> Result<()> {
    let mut glider = parse_cells("bo$2bo$3o!")?;
    let mut universe = universe_of(engines, &Rule::default(), &glider)?;
    universe.step(4000)?;
    glider.translate(Point::splat(1000));
    expect_cells(&mut universe, &glider)
}

fn check_engine_changes(engine: &GpuEngine) -> Result<()> {
    let rule = Rule::default();
    let mut expected = random_cells(&rule);
    let mut universe = universe_of(engine, &rule, &expected)?;
    // This tour moves the cells both ways between each pair of engines.
    use EngineChoice::{Cpu, Gpu, HashLife};
    for choice in [HashLife, Cpu, Gpu, Cpu, HashLife, Gpu] {
        universe.choose_engine(choice, &Progress::default())?;
        universe.step(19)?;
        expected = reference::run(&expected, &rule, 0, 19);
        expect_cells(&mut universe, &expected)?;
    }
    Ok(())
}

fn cpu_checks() -> Vec<Check> {
    let on_the_cpu = |engine: &GpuEngine| Engines::with(engine, EngineChoice::Cpu);
    let families = FAMILIES.map(|(name, rule)| (name, rule.to_owned()));
    let topologies = TOPOLOGIES.map(|(name, grid)| (name, format!("B3/S23{grid}")));
    let many_tiles = ("many tiles", "B3/S23:T500,530".to_owned());
    let mut checks = Vec::new();
    for (name, rule) in families.into_iter().chain(topologies).chain([many_tiles]) {
        checks.push(Check::new("CPU", name, move |engine| check_steps(on_the_cpu(engine), &rule)));
    }
    let glider = move |engine: &GpuEngine| check_glider(on_the_cpu(engine));
    checks.push(Check::new("CPU", "sleeping tiles", glider));
    for (name, edit) in EDITS {
        checks.push(Check::new("CPU", name, move |engine| edit(on_the_cpu(engine))));
    }
    checks
}

pub(super) fn checks(gpu: &Gpu) -> Vec<Check> {
    let mut checks = Vec::new();
    for shape in KernelShape::candidates_for(gpu) {
        let on_shape = move |engine: &GpuEngine| {
            check_steps(&GpuEngine::with_shape(engine.gpu.clone(), shape), "B3/S23:T140,490")
        };
        checks.push(Check::new("kernel shapes", shape.to_string(), on_shape));
    }
    for (name, rule) in FAMILIES {
        checks.push(Check::new("rule families", name, |engine| check_steps(engine, rule)));
    }
    for (name, grid) in TOPOLOGIES {
        let rule = format!("B3/S23{grid}");
        checks.push(Check::new("topologies", name, move |engine| check_steps(engine, &rule)));
    }
    checks.extend([
        Check::new("topologies", "many bands", |engine| {
            let mut engine = engine.clone();
            engine.gpu.limits.band = Bytes(1);
            check_steps(&engine, "B3/S23:T140,1000")
        }),
        Check::new("topologies", "a grid that follows its pattern", |engine| check_glider(engine)),
    ]);
    for (name, edit) in EDITS {
        checks.push(Check::new("edits", name, move |engine| edit(engine.into())));
    }
    checks.extend(cpu_checks());
    let hashlife_rules = FAMILIES
        .into_iter()
        .filter_map(|(name, rule)| rule.split_once(':').map(|(rule, _grid)| (name, rule)))
        .filter(|(_, rule)| !rule.starts_with('R'));
    for (name, rule) in [("Life", "B3/S23")].into_iter().chain(hashlife_rules) {
        checks.push(Check::new("HashLife", name, move |engine| {
            check_steps(Engines::with(engine, EngineChoice::HashLife), rule)
        }));
    }
    checks.push(Check::new("HashLife", "hand-overs", check_engine_changes));
    checks
}
