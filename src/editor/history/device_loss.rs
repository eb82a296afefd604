//! Carries a universe over from a lost GPU device to a new one.
//!
//! Direct3D makes no new device while anything holds the lost one. So every universe first lets go
//! of the device, and is restored once a new one is open. Cells that were on the GPU go back to the
//! last copy in main memory.

use super::store::HistoryStore;
use super::undo::Direction;
use crate::engine::{EngineChoice, EngineError, EngineKind, Engines, Snapshot, Universe};
use crate::progress::Progress;

/// The facts that are needed to restore a universe that has let go of a lost device.
#[derive(Clone, Copy)]
pub(in crate::editor) struct DeviceLoss {
    choice: EngineChoice,
    pub has_lost_cells: bool,
}

impl DeviceLoss {
    /// Switches `universe` to `engines`, which have no device open. If the cells were on the GPU,
    /// the universe is empty until [`Self::restore`].
    pub(super) fn release(
        universe: &mut Universe,
        history: &mut HistoryStore,
        engines: &Engines,
    ) -> Result<Self, EngineError> {
        let has_lost_cells = universe.engine() == EngineKind::Gpu;
        let loss = Self { choice: universe.engines().choice, has_lost_cells };
        if !has_lost_cells {
            universe.set_engines(engines.clone());
            return Ok(loss);
        }
        if let Some(checkpoint) = history.state.timeline.at_or_before(universe.generation()) {
            history.set_latest(checkpoint.clone());
        } else {
            history.undo.clear(Direction::Undo);
            history.start_timeline(history.latest().generation);
        }
        history.undo.clear(Direction::Redo);
        let without_gpu = engines.with_choice(EngineChoice::HashLife);
        *universe = Universe::restore(without_gpu, &Snapshot::default(), &Progress::default())?;
        Ok(loss)
    }

    /// Switches `universe` to `engines`, which have the new device. Lost cells become `latest`.
    pub(super) fn restore(
        self,
        universe: &mut Universe,
        latest: &Snapshot,
        engines: &Engines,
    ) -> Result<(), EngineError> {
        if !self.has_lost_cells {
            universe.set_engines(engines.with_choice(self.choice));
            return Ok(());
        }
        let progress = Progress::default();
        let restore = |choice| Universe::restore(engines.with_choice(choice), latest, &progress);
        *universe = restore(self.choice).or_else(|error| {
            error.ignore_out_of_room()?;
            restore(EngineChoice::Auto)
        })?;
        Ok(())
    }
}
