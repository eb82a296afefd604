//! A pattern as its file describes it, before it is fitted to a rule and a grid.

use super::builder::Builder;
use super::info::MAX_COMMENTS;
use super::limits::TOO_FAR;
use super::lines::Line;
use super::{Info, Pattern, PatternError};
use crate::cells::Region;
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// The wall of the History rules, which kills its neighbours.
const HISTORY_WALL: u8 = 6;

/// Where a file's cells go.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Placement {
    /// Where the file says.
    #[default]
    Fixed,
    /// From (0, 0) on the plane; on a bounded grid, centred by this size, or else by their own.
    Floating(Option<Point>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub(super) cells: Region,
    pub(super) placement: Placement,
    pub(super) rule: Option<Rule>,
    /// The rule's name ended in `History`: odd states are alive, and the rest are marks.
    pub(super) has_marks: bool,
    pub(super) generation: u64,
    pub(super) info: Info,
    pub(super) warnings: Vec<String>,
    pub(super) comment_bytes: usize,
}

impl Draft {
    /// The rule that the file names, or else Life.
    pub fn rule(&self) -> Rule {
        self.rule.clone().unwrap_or_default()
    }

    pub fn names_a_rule(&self) -> bool {
        self.rule.is_some()
    }

    pub(super) fn set_rule(&mut self, text: &str, line: &Line) -> Result<(), PatternError> {
        self.set_rule_on(text, Topology::UNBOUNDED, line)
    }

    pub(super) fn set_rule_on(
        &mut self,
        text: &str,
        grid: Topology,
        line: &Line,
    ) -> Result<(), PatternError> {
        let (body, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        let unmarked = body.trim_end().strip_suffix("History");
        let unmarked =
            unmarked.and_then(|body| Rule::parse_on(&format!("{body}{suffix}"), grid).ok());
        self.has_marks = unmarked.is_some();
        let rule = unmarked.map_or_else(|| Rule::parse_on(text, grid), Ok);
        self.rule = Some(rule.map_err(|error| line.error(error.to_string()))?);
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str, line: &Line) -> Result<(), PatternError> {
        self.generation = text.trim().parse().map_err(|_| {
            line.error(format!("the generation must be a whole number up to {}", u64::MAX))
        })?;
        Ok(())
    }

    /// The place for a comment that stands on `line`, within the limit on all comments.
    pub(super) fn info_for(&mut self, line: &Line) -> Result<&mut Info, PatternError> {
        self.comment_bytes += line.bytes.len() + size_of::<String>();
        if self.comment_bytes > MAX_COMMENTS {
            return Err(line.error(format!("the comments are over {} MiB", MAX_COMMENTS >> 20)));
        }
        Ok(&mut self.info)
    }

    pub(super) fn with_cells(
        self,
        builder: Builder,
        progress: &Progress,
    ) -> Result<Self, PatternError> {
        Ok(Self { cells: builder.finish(progress)?, ..self })
    }

    /// Fits the cells to the file's own rule.
    pub fn into_pattern(self) -> Result<Pattern, PatternError> {
        let rule = self.rule();
        self.fit_to(rule)
    }

    /// Places the cells on the grid of `rule`, as Golly does, and checks their states against it.
    pub fn fit_to(mut self, rule: Rule) -> Result<Pattern, PatternError> {
        self.fit_states(&rule)?;
        self.place(rule.topology())?;
        let Self { cells, generation, info, warnings, .. } = self;
        Ok(Pattern { cells, rule, generation, info, warnings })
    }

    /// The cells alone, in the states of `rule`, with the corner of their bounds at (0, 0).
    pub fn into_loose_cells(mut self, rule: &Rule) -> Result<(Region, Vec<String>), PatternError> {
        self.fit_states(rule)?;
        let corner = self.cells.bounds().map_or(Point::ZERO, |bounds| bounds.min());
        self.cells.translate(-corner);
        Ok((self.cells, self.warnings))
    }

    fn fit_states(&mut self, rule: &Rule) -> Result<(), PatternError> {
        let highest = self.cells.highest_state();
        if self.has_marks {
            let mut has_walls = false;
            self.cells.for_each_state(|state| has_walls |= state == HISTORY_WALL);
            self.cells.map_states(|state| state % 2);
            self.warnings.push("the marks of the History rule were dropped".into());
            if has_walls {
                let walls = "its walls (state 6) were dropped too, so it may evolve differently";
                self.warnings.push(walls.into());
            }
        } else if rule.states() == 2 && highest > 1 {
            // Under a two-state rule every letter is a live cell, but dying cells are not.
            let has_dying = self.rule().states() > 2;
            self.cells.map_states(|state| u8::from(state == 1 || !has_dying));
            if has_dying {
                self.warnings.push("dying cells were dropped: the rule has two states".into());
            }
        } else if u16::from(highest) >= rule.states() {
            return Err(PatternError::new(format!(
                "a cell has state {highest}, but {} has only {} states",
                rule.without_grid(),
                rule.states()
            )));
        }
        Ok(())
    }

    fn place(&mut self, topology: Topology) -> Result<(), PatternError> {
        let Some(bounds) = self.cells.bounds() else { return Ok(()) };
        let mut shift = Point::ZERO;
        if let Placement::Floating(claimed) = self.placement
            && topology != Topology::UNBOUNDED
        {
            let size = claimed.unwrap_or(bounds.end());
            let fits = size.min_element() > 0 && size.cmple(topology.extent().size()).all();
            shift = -(if fits { size } else { topology.size() } / 2);
        }
        self.cells.translate(shift);
        let bounds = bounds.translated(shift);
        if !Rect::PLANE.encloses(bounds) {
            return Err(PatternError::new(TOO_FAR));
        }
        if !topology.extent().encloses(bounds) {
            let before = self.cells.population();
            self.cells.crop(topology.extent());
            let (lost, size) = (before - self.cells.population(), topology.size());
            self.warnings.push(format!(
                "the pattern was clipped: {lost} of its {before} cells lie outside the {}×{} grid",
                size.x, size.y
            ));
        }
        Ok(())
    }
}

/// Parses the two coordinates of a cell.
pub(super) fn parse_point(text: &str, line: &Line) -> Result<Point, PatternError> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers: Vec<Option<i64>> = words.take(3).map(|word| word.parse().ok()).collect();
    match numbers[..] {
        [Some(x), Some(y)] if x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE as u64 => {
            Ok(Point::new(x, y))
        }
        _ => Err(line.error("expected two coordinates, each within ±2^61")),
    }
}
