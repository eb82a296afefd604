//! Advances a pattern once. A loop over many small patterns must not make an engine for each.

use std::sync::Mutex;

use crate::cells::Region;
use crate::engine::{EngineChoice, Engines};
use crate::gpu::AdapterChoice;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::script::{LayerCells, ScriptError};
use crate::sync::lock;

/// Cells that no thread is using. They keep their compiled rule, and their GPU if they have one.
static SPARE: Mutex<Vec<LayerCells>> = Mutex::new(Vec::new());

pub(super) fn advanced(
    pattern: &Pattern,
    generations: u64,
    progress: &Progress,
) -> Result<Pattern, ScriptError> {
    let new = || LayerCells::new(Engines::new(AdapterChoice::default(), EngineChoice::Auto));
    let spare = lock(&SPARE).pop();
    let mut cells = spare.unwrap_or_else(new);
    cells.load(&pattern.rule, pattern.generation, pattern.cells.clone(), progress)?;
    cells.run(generations, progress)?;
    let later = Pattern { info: pattern.info.clone(), ..cells.pattern(progress)? };
    cells.load(&pattern.rule, 0, Region::default(), progress)?;
    lock(&SPARE).push(cells);
    Ok(later)
}

pub(super) fn drop_spare_cells() {
    lock(&SPARE).clear();
}
