//! Drawing with the pointer.

use anyhow::{Result, ensure};

use super::Pen;
use crate::editor::history::World;
use crate::engine::{Edit, Ink};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, MAX_SIDE};
use crate::progress::Progress;

/// What has been done since the button went down.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stroke {
    #[default]
    Nothing,
    Drawn(Ink),
    /// It placed a ghost, and dragging on must not draw.
    Placed,
}

impl Stroke {
    /// Draws one more line. All the lines of a stroke have one ink, and are undone together.
    pub fn extend(
        &mut self,
        world: &mut World,
        from: Point,
        to: Point,
        pen: Pen,
        progress: &Progress,
    ) -> Result<()> {
        let length = Rect::spanning(from, to).size().max_element();
        ensure!(length <= MAX_SIDE, "A line is at most {MAX_SIDE} cells long");
        let (universe, reach) = (&world.universe, pen.footprint(from).union(pen.footprint(to)));
        if reach.intersection(universe.rule().topology().extent()).is_none() {
            return Ok(());
        }
        let toggles_off = || -> Result<bool> {
            Ok(pen.size == 1 && universe.read(pen.footprint(from), progress)?.population() > 0)
        };
        let ink = match *self {
            Self::Placed => return Ok(()),
            Self::Drawn(ink) => ink,
            Self::Nothing if pen.erases || toggles_off()? => Ink::Erase,
            Self::Nothing => Ink::Draw,
        };
        let pieces = pen.line(from, to);
        let rects: Vec<Rect> = pieces.iter().filter_map(Cells::bounds).collect();
        let stamps: Vec<Edit> = pieces.iter().map(|piece| Edit::Stamp(piece, ink)).collect();
        world.edit("drawing", &rects, &stamps, progress)?;
        if std::mem::replace(self, Self::Drawn(ink)) != Self::Nothing {
            world.join_last_edits();
        }
        Ok(())
    }
}
