//! Drawing with the pointer.

use anyhow::{Result, ensure};

use super::Pen;
use crate::cells::Region;
use crate::editor::history::{Operation, Revision, UndoableUniverse};
use crate::engine::{Edit, StampMode};
use crate::geometry::{Point, Rect};
use crate::pattern::MAX_SIDE;
use crate::progress::Progress;

const LABEL: &str = "drawing";

/// What the current drag has done since the button went down.
#[derive(Clone, Copy)]
pub(in crate::editor) enum Stroke {
    Nothing,
    /// The stroke has drawn in this mode, and its last line started the timeline with this id.
    Drawn(StampMode, Revision),
    /// The click placed a ghost, so dragging on must not draw.
    Placed,
}

impl Stroke {
    /// Whether the stroke has drawn, and the next undo would take that back.
    pub fn is_last_change(self, universe: &UndoableUniverse) -> bool {
        matches!(self, Self::Drawn(_, id) if id == universe.state().timeline_id)
            && universe.would_undo(Operation::Other(LABEL))
    }

    /// Draws one more line. The lines of a stroke all draw or all erase, and are undone together
    /// unless another change came between them.
    pub fn extend(
        &mut self,
        universe: &mut UndoableUniverse,
        from: Point,
        to: Point,
        pen: Pen,
        progress: &Progress,
    ) -> Result<()> {
        let length = Rect::spanning(from, to).size().max_element();
        ensure!(length <= MAX_SIDE, "A line is at most {MAX_SIDE} cells long");
        let bounds = pen.footprint(from).union(pen.footprint(to));
        if bounds.intersection(universe.rule().topology().extent()).is_none() {
            return Ok(());
        }
        // The rule may have lost states since the pen was chosen.
        let pen = Pen { state: universe.rule().state_or_alive(pen.state), ..pen };
        let toggles_off = || -> Result<bool> {
            Ok(pen.size == 1
                && universe.read(pen.footprint(from), progress)?.get(from) == pen.state)
        };
        let stamp_mode = match *self {
            Self::Placed => return Ok(()),
            Self::Drawn(stamp_mode, _) => stamp_mode,
            Self::Nothing if pen.state == 0 || toggles_off()? => StampMode::Erase,
            Self::Nothing => StampMode::Draw,
        };
        let pieces: Vec<Region> = pen.line(from, to).into_iter().map(Region::from).collect();
        let rects: Vec<Rect> = pieces.iter().filter_map(Region::bounds).collect();
        let stamps: Vec<Edit> = pieces.iter().map(|piece| Edit::Stamp(piece, stamp_mode)).collect();
        let joins = self.is_last_change(universe);
        universe.edit(LABEL, &rects, &stamps, progress)?;
        *self = Self::Drawn(stamp_mode, universe.state().timeline_id);
        if joins {
            universe.join_last_edits();
        }
        Ok(())
    }
}
