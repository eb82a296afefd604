//! Changes to the document's cells, each with its way back.

use anyhow::{Result, ensure};

use super::document::Document;
use super::history::{Change, Deed, Entry};
use super::{Event, Pen, Start};
use crate::engine::{Failure, Fill, Ink, Snapshot, Soup, Universe};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Draft, Format, Info, MAX_SIDE, Pattern};
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// The side of a soup along an unbounded axis.
const OPEN_SOUP_SIDE: i64 = 512;
/// More cells than this make over 100 MB of text, which clipboards do not carry.
const MOST_COPIED: u64 = 1 << 26;

impl Document {
    /// Makes an edit that changes nothing outside `rects`.
    pub(super) fn edit(
        &mut self,
        label: &'static str,
        rects: &[Rect],
        progress: &Progress,
        change: impl FnOnce(&mut Universe) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let patches: Vec<_> =
            rects.iter().map(|&rect| self.patch(rect, progress)).collect::<Result<_, _>>()?;
        change(&mut self.universe)?;
        let context = self.branch();
        (self.context.is_edited, self.context.edited_at) = (true, self.universe.generation());
        self.record(
            Deed::Other(label),
            patches
                .into_iter()
                .collect::<Option<_>>()
                .map(|patches| Change::Patches(patches, context)),
        );
        Ok(())
    }

    /// Draws a line. If it `continues` a stroke, the two are undone together.
    pub(super) fn draw(
        &mut self,
        from: Point,
        to: Point,
        pen: Pen,
        continues: bool,
        progress: &Progress,
    ) -> Result<()> {
        let line = Rect::spanning(from, to);
        let reach = pen.footprint(from).union(pen.footprint(to));
        ensure!(line.size().max_element() <= MAX_SIDE, "A line is at most {MAX_SIDE} cells long");
        let stroke = self.stroke.filter(|_| continues);
        if reach.intersection(self.universe.rule().topology().extent()).is_none() {
            self.stroke = stroke;
            return Ok(());
        }
        let toggles_off = || -> Result<bool> {
            Ok(pen.size == 1 && self.universe.read(pen.footprint(from), progress)?.population() > 0)
        };
        let ink = match stroke {
            Some(ink) => ink,
            None if pen.erases || toggles_off()? => Ink::Erase,
            None => Ink::Draw,
        };
        let pieces = pen.line(from, to);
        let rects: Vec<Rect> = pieces.iter().filter_map(Cells::bounds).collect();
        self.edit("drawing", &rects, progress, |universe| {
            if ink == Ink::Draw {
                universe.make_room(reach, progress)?;
            }
            pieces.iter().try_for_each(|piece| universe.stamp(piece, ink, progress))
        })?;
        if stroke.is_some() {
            self.join_last_edits();
        }
        self.stroke = Some(ink);
        Ok(())
    }

    fn join_last_edits(&mut self) {
        if let [
            ..,
            Entry { change: Change::Patches(earlier, _), .. },
            Entry { change: Change::Patches(later, _), .. },
        ] = self.history.undo.make_contiguous()
        {
            earlier.append(later);
            self.history.undo.pop_back();
        }
    }

    pub(super) fn fill(
        &mut self,
        label: &'static str,
        rect: Rect,
        fill: Fill,
        progress: &Progress,
    ) -> Result<()> {
        Ok(self.edit(label, &[rect], progress, |universe| universe.fill(rect, fill, progress))?)
    }

    /// Starts again from generation 0 on the same grid, empty or with a soup.
    pub(super) fn restart(&mut self, soup: Option<Soup>, progress: &Progress) -> Result<()> {
        let rule = self.universe.rule().clone();
        let area = Rect::centred(
            rule.topology().size().map(|side| if side == 0 { OPEN_SOUP_SIDE } else { side }),
        );
        let snapshot =
            Snapshot { rule, soup: soup.map(|soup| (area, soup)), ..Snapshot::default() };
        let label = if soup.is_some() { "random fill" } else { "clear" };
        Ok(self.load(Deed::Other(label), &Start { snapshot, ..Start::default() }, progress)?)
    }

    pub(super) fn place(&mut self, cells: &Cells, progress: &Progress) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        self.edit("paste", &[bounds], progress, |universe| {
            universe.stamp(cells, Ink::Draw, progress)
        })?;
        if !self.universe.rule().topology().extent().encloses(bounds) {
            self.notify("What lay beyond the grid's edge was left out");
        }
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<()> {
        if rule == self.universe.rule() {
            return Ok(());
        }
        let label = if rule.topology() == self.universe.rule().topology() {
            "rule change"
        } else {
            "resize"
        };
        let before = self.current(progress)?;
        let population = self.universe.extent()?.population;
        self.universe.set_rule(rule, progress)?;
        let context = self.branch();
        let lost = population - self.universe.extent()?.population;
        if lost > 0 {
            self.context.is_edited = true;
            self.notify(format!("This {label} has dropped {lost} of {population} cells"));
        }
        self.record(Deed::Other(label), before.map(|before| Change::Everything(before, context)));
        Ok(())
    }

    /// The selection, or with none everything, as a pattern of its own.
    pub(super) fn excerpt(&self, selection: Option<Rect>, progress: &Progress) -> Result<Pattern> {
        let Some(rect) = selection else {
            return Ok(Pattern {
                info: Info::clone(&self.context.info),
                ..self.universe.pattern(progress)?
            });
        };
        let (cells, generation) = (self.universe.read(rect, progress)?, self.universe.generation());
        Ok(Pattern {
            cells,
            rule: self.universe.rule().unbounded(),
            generation,
            ..Pattern::default()
        })
    }

    pub(super) fn copy(&mut self, selection: Option<Rect>, progress: &Progress) -> Result<()> {
        let pattern = self.excerpt(selection, progress)?;
        let population = pattern.population();
        ensure!(population > 0, "There are no cells to copy");
        ensure!(
            population <= MOST_COPIED,
            "{population} cells are too many for the clipboard; save a file instead"
        );
        let mut text = Vec::new();
        pattern.write(&mut text, Format::Rle)?;
        self.events.push(Event::Copied(String::from_utf8(text)?));
        self.notify(format!("The clipboard holds {population} cells as RLE"));
        Ok(())
    }

    /// Makes a ghost. An empty grid takes on the pattern's rule; any other keeps its own.
    pub(super) fn pick_up(&mut self, draft: Draft, progress: &Progress) -> Result<()> {
        let (theirs, ours) = (draft.rule(), self.universe.rule().clone());
        if draft.names_a_rule() && theirs.without_grid() != ours.without_grid() {
            match theirs.on(ours.topology()) {
                Ok(rule) if self.universe.extent()?.population == 0 => {
                    self.set_rule(&rule, progress)?
                }
                _ => self.notify(format!(
                    "That pattern is meant for {}, not {}",
                    theirs.without_grid(),
                    ours.without_grid()
                )),
            }
        }
        if ![Topology::UNBOUNDED, ours.topology()].contains(&theirs.topology()) {
            self.notify(format!(
                "That pattern is meant for {theirs}; open the clipboard to get its grid too"
            ));
        }
        let (cells, warnings) = draft.into_loose_cells(self.universe.rule())?;
        ensure!(cells.population() > 0, "That pattern has no cells");
        warnings.into_iter().for_each(|warning| self.notify(warning));
        self.events.push(Event::Ghost(cells));
        Ok(())
    }
}
