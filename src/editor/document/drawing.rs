//! Drawing with the pointer.

use anyhow::{Result, ensure};

use super::Pen;
use crate::cells::Region;
use crate::editor::history::{Direction, Operation, Revision, UndoableUniverse};
use crate::engine::{Edit, StampMode};
use crate::geometry::{Point, Rect};
use crate::pattern::MAX_SIDE;
use crate::progress::Progress;

const LABEL: &str = "drawing";

/// What has been done since the button went down.
#[derive(Clone, Copy, Default)]
pub(in crate::editor) enum Stroke {
    #[default]
    Nothing,
    /// With the branch that its last line made.
    Drawn(StampMode, Revision),
    /// It placed a ghost, and dragging on must not draw.
    Placed,
}

impl Stroke {
    /// Whether it has drawn, and an undo would take that back.
    pub fn is_last_change(self, universe: &UndoableUniverse) -> bool {
        matches!(self, Self::Drawn(_, branch) if branch == universe.state().branch)
            && universe.next_operation(Direction::Undo) == Some(Operation::Other(LABEL))
    }

    /// Draws one more line. All the lines of a stroke have one ink, and are undone together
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
        let reach = pen.footprint(from).union(pen.footprint(to));
        if reach.intersection(universe.rule().topology().extent()).is_none() {
            return Ok(());
        }
        // The rule may have lost states since the pen was chosen.
        let pen = Pen {
            state: if u16::from(pen.state) < universe.rule().states() { pen.state } else { 1 },
            ..pen
        };
        let toggles_off = || -> Result<bool> {
            Ok(pen.size == 1
                && universe.read(pen.footprint(from), progress)?.get(from) == pen.state)
        };
        let ink = match *self {
            Self::Placed => return Ok(()),
            Self::Drawn(ink, _) => ink,
            Self::Nothing if pen.state == 0 || toggles_off()? => StampMode::Erase,
            Self::Nothing => StampMode::Draw,
        };
        let pieces: Vec<Region> = pen.line(from, to).into_iter().map(Region::from).collect();
        let rects: Vec<Rect> = pieces.iter().filter_map(Region::bounds).collect();
        let stamps: Vec<Edit> = pieces.iter().map(|piece| Edit::Stamp(piece, ink)).collect();
        let joins = self.is_last_change(universe);
        universe.edit(LABEL, &rects, &stamps, progress)?;
        *self = Self::Drawn(ink, universe.state().branch);
        if joins {
            universe.join_last_edits();
        }
        Ok(())
    }
}
