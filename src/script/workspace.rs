//! The layers as a host and a script hand them to each other.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::pattern_copy::PatternCopy;
use crate::engine::EngineKind;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// The size of the view where there is no window, in pixels.
const DEFAULT_VIEWPORT: UVec2 = UVec2::new(800, 600);

/// Identifies a layer for as long as the script runs, wherever the layer is moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LayerId(pub u32);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Workspace {
    pub layers: Vec<LayerState>,
    /// The index of the layer that commands act on.
    pub current: usize,
    /// The size of the view, in pixels.
    pub viewport: UVec2,
    /// The options of `setoption` that have been given a value, by Golly's names.
    pub options: BTreeMap<String, i64>,
}

impl Workspace {
    pub fn new(layers: Vec<LayerState>, current: usize) -> Self {
        Self { layers, current, viewport: DEFAULT_VIEWPORT, options: BTreeMap::new() }
    }

    /// Replaces this workspace with a `newer` one, but keeps the patterns that it leaves out.
    pub fn merge(&mut self, mut newer: Self) {
        for layer in newer.layers.iter_mut().filter(|layer| layer.pattern.is_none()) {
            let older = self.layers.iter_mut().find(|older| older.id == layer.id);
            layer.pattern = older.and_then(|older| older.pattern.take());
        }
        *self = newer;
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LayerState {
    pub id: LayerId,
    pub name: String,
    /// The file that the pattern was last opened from or saved to.
    pub path: Option<PathBuf>,
    /// The cells, or `None` if there is no news of them since the last workspace.
    pub pattern: Option<PatternCopy>,
    /// The cells that `reset` returns to, if those are from an earlier generation. Only the
    /// first workspace has them, and the last if it is for a window.
    pub start: Option<PatternCopy>,
    #[serde(with = "optional_rect")]
    pub selection: Option<Rect>,
    pub view: LayerView,
    /// Whether the script has set the view since the last workspace.
    pub has_new_view: bool,
    /// The step, if a script has chosen one.
    pub step: Option<StepSize>,
    /// The colour of each state, if a script has chosen them.
    pub colours: Option<Vec<[u8; 3]>>,
    pub engine: EngineInUse,
}

/// What holds a layer's cells in the script's process.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineInUse {
    pub kind: EngineKind,
    /// The name of the GPU, if one has been opened.
    pub adapter: Option<String>,
}

impl Default for EngineInUse {
    fn default() -> Self {
        Self { kind: EngineKind::Cpu, adapter: None }
    }
}

impl LayerState {
    pub fn of_pattern(pattern: Pattern) -> Self {
        Self { name: "untitled".into(), pattern: Some(pattern.into()), ..Self::default() }
    }
}

/// The part of a layer that is in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LayerView {
    pub centre: Point,
    /// A cell is 2 to this power pixels wide.
    pub magnification: i32,
}

impl LayerView {
    /// At this magnification the whole plane is one pixel.
    pub const MIN_MAGNIFICATION: i32 = -62;
    pub const MAX_MAGNIFICATION: i32 = 5;

    /// The closest view that shows all of `rect` in a `viewport` of so many pixels.
    pub fn fitting(rect: Rect, viewport: UVec2) -> Self {
        let centre = rect.min() + rect.size() / 2;
        let at = |magnification| Self { centre, magnification };
        let mut views = (Self::MIN_MAGNIFICATION..=Self::MAX_MAGNIFICATION).rev().map(at);
        views.find(|view| view.shows(rect, viewport)).unwrap_or(at(Self::MIN_MAGNIFICATION))
    }

    pub fn shows(self, rect: Rect, viewport: UVec2) -> bool {
        let cells = viewport.as_dvec2() / f64::from(self.magnification).exp2();
        let size = cells.as_i64vec2();
        let first = rect.min() - self.centre;
        let end = rect.end() - self.centre;
        first.cmpge(-(size / 2)).all() && end.cmple(size - size / 2).all()
    }
}

impl Default for LayerView {
    fn default() -> Self {
        Self { centre: Point::ZERO, magnification: Self::MAX_MAGNIFICATION }
    }
}

/// The generations of one `step`: the base to the power of the exponent, and at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StepSize {
    pub base: u32,
    pub exponent: i32,
}

impl StepSize {
    /// The number of generations, unless it is too large to count.
    pub fn generations(self) -> Option<u64> {
        u64::from(self.base).checked_pow(self.exponent.max(0).cast_unsigned())
    }
}

/// Sends a rectangle as its corner and its size, so that serde stays out of the public API.
mod optional_rect {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::geometry::Rect;

    pub fn serialize<S: Serializer>(rect: &Option<Rect>, out: S) -> Result<S::Ok, S::Error> {
        rect.map(|rect| (rect.min(), rect.size())).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Rect>, D::Error> {
        Ok(Option::deserialize(input)?.map(|(min, size)| Rect::new(min, size)))
    }
}
