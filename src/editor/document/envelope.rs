//! The envelope: the trail that live cells leave under a History or Super rule.

use anyhow::{Context, Result, ensure};

use crate::editor::history::World;
use crate::engine::{Edit, StampMode};
use crate::progress::Progress;
use crate::rule::Marks;

pub(super) fn toggle(world: &mut World, progress: &Progress) -> Result<()> {
    let rule = world.universe.rule();
    let toggled = rule.with_marks(rule.marks().xor(Some(Marks::History))).context(
        "Only a two-state rule of range 1 can keep an envelope, and not one whose background flashes",
    )?;
    Ok(world.set_rule(&toggled, progress)?)
}

pub(super) fn clear(world: &mut World, progress: &Progress) -> Result<()> {
    let universe = &world.universe;
    ensure!(universe.rule().marks().is_some(), "There is no envelope to clear; turn it on first");
    let mut trails = universe.read(universe.loose_bounds(), progress)?;
    trails.map_states(|state| Marks::is_trail(state).into());
    if let Some(bounds) = trails.bounds() {
        world.edit(
            "clearing of the envelope",
            &[bounds],
            &[Edit::Stamp(&trails, StampMode::Erase)],
            progress,
        )?;
    }
    Ok(())
}
