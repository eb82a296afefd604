//! What the window shows of the document, kept at hand for while the document is busy.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::Document;
use crate::engine::Extent;
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::Info;
use crate::rule::Rule;

#[derive(Clone)]
pub(crate) struct Status {
    pub rule: Rule,
    pub generation: u64,
    /// The last count, which lags behind the generation when counting is slow.
    pub extent: Extent,
    /// The cells on the GPU.
    pub area: Rect,
    pub timeline: RangeInclusive<u64>,
    /// Goes up whenever the timeline is replaced by another.
    pub edits: u64,
    pub info: Arc<Info>,
    pub path: Option<PathBuf>,
    pub is_unsaved: bool,
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    pub history_memory: Bytes,
}

impl Status {
    pub fn file_name(&self) -> Option<String> {
        Some(self.path.as_deref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// The pattern's name, or else its file's.
    pub fn name(&self) -> Option<String> {
        self.info.name().map(String::from).or_else(|| self.file_name())
    }
}

impl Document {
    pub(super) fn status(&self) -> Status {
        Status {
            rule: self.universe.rule().clone(),
            generation: self.universe.generation(),
            extent: self.extent,
            edits: self.edits,
            area: self.universe.grid().area(),
            timeline: self.context.timeline.span.clone(),
            info: self.context.info.clone(),
            path: self.context.path.clone(),
            is_unsaved: self.is_unsaved(),
            undo: self.history.undo.back().map(|entry| entry.deed.name()),
            redo: self.history.redo.back().map(|entry| entry.deed.name()),
            history_memory: self.budget.used(),
        }
    }
}
