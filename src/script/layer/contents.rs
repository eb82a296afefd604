//! All that a layer shares with its clones: the cells, the selection, the step and the colours.

use std::path::PathBuf;

use super::algorithm::Algorithm;
use super::cells::LayerCells;
use crate::engine::Engines;
use crate::geometry::Rect;
use crate::pattern::{Info, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::script::error::Result;
use crate::script::workspace::{LayerView, StepSize};

/// The state of a layer just before it first ran, which `reset` brings back.
#[derive(Clone)]
pub(in crate::script) struct LayerStart {
    pub pattern: Pattern,
    pub algorithm: Algorithm,
    pub step: Option<StepSize>,
    pub selection: Option<Rect>,
    pub view: LayerView,
    pub name: String,
}

pub(in crate::script) struct LayerContents {
    pub cells: LayerCells,
    pub info: Info,
    pub path: Option<PathBuf>,
    /// The start, if the cells have run on from it.
    pub start: Option<LayerStart>,
    pub selection: Option<Rect>,
    pub algorithm: Algorithm,
    /// The step, unless it is the algorithm's default.
    pub step: Option<StepSize>,
    /// The colour of each state, unless they are the rule's own.
    pub colours: Option<Vec<[u8; 3]>>,
}

impl LayerContents {
    pub fn new(engines: Engines) -> Self {
        Self {
            cells: LayerCells::new(engines),
            info: Info::default(),
            path: None,
            start: None,
            selection: None,
            algorithm: Algorithm::default(),
            step: None,
            colours: None,
        }
    }

    /// Puts a pattern in place of the cells, as a new start. A failure changes nothing.
    pub fn load(&mut self, pattern: Pattern, progress: &Progress) -> Result {
        let Pattern { cells, rule, generation, info, .. } = pattern;
        self.cells.load(&rule, generation, cells, progress)?;
        self.info = info;
        self.algorithm = self.algorithm.for_rule(&rule);
        self.path = None;
        self.start = None;
        self.selection = None;
        self.step = None;
        self.colours = None;
        Ok(())
    }

    pub fn pattern(&mut self, progress: &Progress) -> Result<Pattern> {
        Ok(Pattern { info: self.info.clone(), ..self.cells.pattern(progress)? })
    }

    pub fn step(&self) -> StepSize {
        self.step.unwrap_or(StepSize { base: self.algorithm.default_base(), exponent: 0 })
    }

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        if std::mem::replace(&mut self.algorithm, algorithm) != algorithm {
            self.step = None;
        }
    }

    /// Changes the rule as Golly does: states that it lacks become its highest, and cells beyond
    /// its grid are dropped.
    pub fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result {
        if rule != self.cells.rule() {
            let grid = rule.topology().extent();
            let mut cells = self.cells.read(grid, progress)?;
            if rule.states() < self.cells.rule().states() {
                cells.map_states(|state| state.min((rule.states() - 1) as u8));
            }
            self.cells.load(rule, self.cells.generation(), cells, progress)?;
            self.selection = self.selection.and_then(|rect| rect.intersection(grid));
        }
        self.set_algorithm(self.algorithm.for_rule(rule));
        self.colours = None;
        Ok(())
    }
}
