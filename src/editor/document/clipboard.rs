//! Copying cells as text, and the ghost that pasting makes.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::cells::Region;
use crate::editor::event::{Event, Events};
use crate::editor::history::World;
use crate::engine::{Edit, Failure, Ink};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Draft, Format, Pattern};
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// More cells than this make over 100 MB of text, which clipboards do not carry.
const MOST_COPIED: u128 = 1 << 26;
/// A tree that would take more than this as chunks is copied as a macrocell.
const MOST_UNFOLDED: u64 = 64 << 20;

pub(super) fn copy(pattern: &Pattern, events: &Events) -> Result<()> {
    let population = pattern.cells.population();
    ensure!(population > 0, "There are no cells to copy");
    let (format, name) = match pattern.cells.bytes_to_list() {
        ..=MOST_UNFOLDED if population <= MOST_COPIED => (Format::Rle, "RLE"),
        _ => (Format::Macrocell, "a macrocell"),
    };
    ensure!(
        format == Format::Rle
            || matches!(&pattern.cells, Region::Tree(tree) if tree.bytes() <= MOST_UNFOLDED),
        "{population} cells are too many for the clipboard; save a file instead"
    );
    let mut text = Vec::new();
    pattern.write(&mut text, format)?;
    events.send(Event::Copied(String::from_utf8(text)?));
    events.notice(format!("The clipboard holds {population} cells as {name}"));
    Ok(())
}

/// A pattern under the pointer, waiting to be placed.
#[derive(Clone)]
pub(crate) struct Ghost {
    /// Their bounds start at (0, 0).
    pub cells: Arc<Region>,
    size: Point,
    /// The one that their states belong to.
    rule: Rule,
}

impl Ghost {
    fn new(cells: Region, rule: &Rule) -> Self {
        Self {
            size: cells.bounds().map_or(Point::ONE, Rect::size),
            cells: cells.into(),
            rule: rule.clone(),
        }
    }

    /// Where it would lie with its middle on a cell.
    pub fn around(&self, middle: Point) -> Rect {
        Rect::centred(self.size).translated(middle)
    }

    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        Self::new(self.cells.turned(orientation), &self.rule)
    }

    /// An empty grid takes on the pattern's rule; any other keeps its own.
    pub(super) fn pick_up(
        draft: Draft,
        world: &mut World,
        events: &Events,
        progress: &Progress,
    ) -> Result<Self> {
        let (theirs, ours) = (draft.rule(), world.universe.rule().clone());
        // Plain cells are at home under their rule with any marks.
        let is_plain_ours =
            ours.marks().is_some() && theirs.without_grid() == ours.unmarked().without_grid();
        if draft.names_a_rule() && theirs.without_grid() != ours.without_grid() && !is_plain_ours {
            match theirs.on(ours.topology()) {
                Ok(rule) if world.universe.extent()?.population == 0 => {
                    world.set_rule(&rule, progress)?
                }
                _ => events.notice(format!(
                    "That pattern is meant for {}, not {}",
                    theirs.without_grid(),
                    ours.without_grid()
                )),
            }
        }
        if ![Topology::UNBOUNDED, ours.topology()].contains(&theirs.topology()) {
            events.notice(format!(
                "That pattern is meant for {theirs}; open the clipboard to get its grid too"
            ));
        }
        let (cells, warnings) = draft.into_loose_cells(world.universe.rule())?;
        ensure!(cells.population() > 0, "That pattern has no cells");
        warnings.into_iter().for_each(|warning| events.notice(warning));
        Ok(Self::new(cells, world.universe.rule()))
    }

    /// Stamps it with its middle on a cell.
    pub(super) fn place(
        &self,
        middle: Point,
        world: &mut World,
        events: &Events,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let (mut cells, rule) = (Region::clone(&self.cells), world.universe.rule().clone());
        cells.translate(self.around(middle).min());
        // The rule may have lost states since the ghost was made.
        if u16::from(cells.highest_state()) >= rule.states() {
            cells.map_states(|state| rule.inherit(&self.rule, state));
        }
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        world.edit("paste", &[bounds], &[Edit::Stamp(&cells, Ink::Draw)], progress)?;
        if !rule.topology().extent().encloses(bounds) {
            events.notice("What lay beyond the grid's edge was left out");
        }
        Ok(())
    }
}
