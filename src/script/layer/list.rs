//! The list of layers, and its conversion from and to the layers of a workspace.

use super::contents::{LayerContents, LayerStart};
use crate::engine::Engines;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::script::error::{Result, fail};
use crate::script::workspace::{LayerId, LayerState, LayerView};

/// Golly's limit on the number of layers. A window with more tabs than this hands over all of them.
pub(in crate::script) const MAX_LAYERS: usize = 10;

/// What a layer has of its own, even if it is a clone.
#[derive(Clone)]
pub(in crate::script) struct Layer {
    id: LayerId,
    /// The index of the layer's contents.
    contents: usize,
    pub name: String,
    view: LayerView,
    /// Whether the script has set the view since the host last heard of it.
    has_new_view: bool,
    /// The revision of the cells that the host has, if it has any.
    shared_revision: Option<u64>,
}

impl Layer {
    pub fn view(&self) -> LayerView {
        self.view
    }

    pub fn set_view(&mut self, view: LayerView) {
        self.view = view;
        self.has_new_view = true;
    }

    /// Takes the view that the user has moved to, unless the script has just set another.
    pub fn follow_view(&mut self, view: LayerView) {
        if !self.has_new_view {
            self.view = view;
        }
    }
}

/// Which layers of a workspace get their cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum News {
    /// The current layer if it has changed, and any that the host has never had.
    InView,
    /// Every layer that has changed.
    All,
    /// Every layer that has changed, and the start of each layer.
    AllWithStarts,
}

pub(in crate::script) struct Layers {
    layers: Vec<Layer>,
    /// The contents of the layers. Clones have the same entry.
    contents: Vec<LayerContents>,
    current: usize,
    next_id: LayerId,
    engines: Engines,
}

impl Layers {
    /// Makes layers from those of a host, each of which has its pattern.
    pub fn new(
        states: Vec<LayerState>,
        current: usize,
        engines: Engines,
        progress: &Progress,
    ) -> Result<Self> {
        let next_id = LayerId::default();
        let mut layers =
            Self { layers: Vec::new(), contents: Vec::new(), current, next_id, engines };
        layers.import(states, current, progress)?;
        for layer in &mut layers.layers {
            layer.shared_revision = Some(layers.contents[layer.contents].cells.revision());
        }
        Ok(layers)
    }

    pub fn count(&self) -> usize {
        self.layers.len()
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn check_index(&self, index: i64) -> Result<usize> {
        match usize::try_from(index) {
            Ok(index) if index < self.count() => Ok(index),
            _ => fail(format!("there is no layer {index}: the last is {}", self.count() - 1)),
        }
    }

    pub fn set_current(&mut self, index: usize) {
        self.current = index;
    }

    pub fn at(&mut self, index: usize) -> &mut Layer {
        &mut self.layers[index]
    }

    /// The current layer.
    pub fn layer(&mut self) -> &mut Layer {
        self.at(self.current)
    }

    /// The contents of the current layer.
    #[inline]
    pub fn contents(&mut self) -> &mut LayerContents {
        &mut self.contents[self.layers[self.current].contents]
    }

    /// Adds a layer after the current one, and makes it current. Without `contents` of its own, it
    /// is a clone.
    pub fn add(&mut self, contents: Option<LayerContents>) -> Result {
        if self.count() >= MAX_LAYERS {
            return fail(format!("there can be no more than {MAX_LAYERS} layers"));
        }
        let id = self.next_id;
        self.next_id.0 += 1;
        let mut layer = Layer { id, shared_revision: None, ..self.layer().clone() };
        layer.has_new_view = true;
        if let Some(contents) = contents {
            layer.contents = self.contents.len();
            self.contents.push(contents);
        }
        self.current += 1;
        self.layers.insert(self.current, layer);
        Ok(())
    }

    pub fn delete_current(&mut self) -> Result {
        if self.count() == 1 {
            return fail("the only layer cannot be deleted");
        }
        self.layers.remove(self.current);
        self.current = self.current.saturating_sub(1);
        self.drop_unused_contents();
        Ok(())
    }

    fn drop_unused_contents(&mut self) {
        for index in (0..self.contents.len()).rev() {
            if self.layers.iter().all(|layer| layer.contents != index) {
                self.contents.remove(index);
                let later = self.layers.iter_mut().filter(|layer| layer.contents > index);
                later.for_each(|layer| layer.contents -= 1);
            }
        }
    }

    /// Moves a layer, and makes it current. As in Golly, a move to the same place does nothing.
    pub fn reorder(&mut self, from: usize, to: usize) {
        if from != to {
            let layer = self.layers.remove(from);
            self.layers.insert(to, layer);
            self.current = to;
        }
    }

    /// Remembers the current layer for `reset`, unless it has already run on from its start.
    #[inline]
    pub fn save_start(&mut self, progress: &Progress) -> Result {
        if self.contents().start.is_none() {
            let pattern = self.contents().cells.pattern(progress)?;
            self.contents().start = Some(self.start_with(self.current, pattern));
        }
        Ok(())
    }

    fn start_with(&self, index: usize, pattern: Pattern) -> LayerStart {
        let Layer { view, ref name, contents, .. } = self.layers[index];
        let LayerContents { algorithm, step, selection, .. } = self.contents[contents];
        LayerStart { pattern, algorithm, step, selection, view, name: name.clone() }
    }

    /// The layers without their cells.
    fn states(&self) -> Vec<LayerState> {
        let state = |layer: &Layer| {
            let contents = &self.contents[layer.contents];
            LayerState {
                id: layer.id,
                name: layer.name.clone(),
                path: contents.path.clone(),
                pattern: None,
                start: None,
                selection: contents.selection,
                view: layer.view,
                has_new_view: layer.has_new_view,
                step: contents.step,
                colours: contents.colours.clone(),
                engine: contents.cells.engine_in_use(),
            }
        };
        self.layers.iter().map(state).collect()
    }

    /// The layers for the host, with the cells that it lacks.
    pub fn export_news(&mut self, news: News, progress: &Progress) -> Result<Vec<LayerState>> {
        let mut states = self.states();
        for (index, (layer, state)) in self.layers.iter().zip(&mut states).enumerate() {
            let contents = &mut self.contents[layer.contents];
            let is_wanted =
                news != News::InView || index == self.current || layer.shared_revision.is_none();
            if is_wanted && layer.shared_revision != Some(contents.cells.revision()) {
                state.pattern = Some(contents.pattern(progress)?.into());
            }
            let start = contents.start.as_ref().filter(|_| news == News::AllWithStarts);
            state.start = start.map(|start| start.pattern.clone().into());
        }
        for (layer, state) in self.layers.iter_mut().zip(&states) {
            layer.has_new_view = false;
            if state.pattern.is_some() {
                layer.shared_revision = Some(self.contents[layer.contents].cells.revision());
            }
        }
        Ok(states)
    }

    /// The layers with all their cells, for another script to start from.
    pub fn export_all(&mut self, progress: &Progress) -> Result<Vec<LayerState>> {
        let mut states = self.states();
        for (layer, state) in self.layers.iter().zip(&mut states) {
            let contents = &mut self.contents[layer.contents];
            state.pattern = Some(contents.pattern(progress)?.into());
            state.start = contents.start.as_ref().map(|start| start.pattern.clone().into());
        }
        Ok(states)
    }

    /// Makes the layers match `states`. A layer whose pattern is left out keeps its cells.
    pub fn import(
        &mut self,
        states: Vec<LayerState>,
        current: usize,
        progress: &Progress,
    ) -> Result {
        let mut layers = Vec::new();
        let mut starts = Vec::new();
        for state in states {
            let known = self.layers.iter().find(|layer| layer.id == state.id);
            let shared_revision = known.and_then(|layer| layer.shared_revision);
            let has_new_view = state.has_new_view || known.is_some_and(|layer| layer.has_new_view);
            let index = known.map(|layer| layer.contents).unwrap_or_else(|| {
                self.contents.push(LayerContents::new(self.engines.clone()));
                self.contents.len() - 1
            });
            let contents = &mut self.contents[index];
            if let Some(pattern) = state.pattern {
                let is_earlier = |start: &LayerStart| start.pattern.generation < pattern.generation;
                let start = contents.start.take().filter(is_earlier);
                contents.load(pattern.into_pattern(), progress)?;
                contents.start = start;
            }
            contents.path = state.path;
            contents.selection = state.selection;
            contents.step = state.step;
            contents.colours = state.colours;
            let LayerState { id, name, view, .. } = state;
            layers.push(Layer { id, contents: index, name, view, has_new_view, shared_revision });
            starts.push(state.start);
            self.next_id = self.next_id.max(LayerId(id.0 + 1));
        }
        self.layers = layers;
        self.current = current;
        self.drop_unused_contents();
        for (index, start) in starts.into_iter().enumerate() {
            if let Some(start) = start {
                let start = self.start_with(index, start.into_pattern());
                self.contents[self.layers[index].contents].start = Some(start);
            }
        }
        Ok(())
    }
}
