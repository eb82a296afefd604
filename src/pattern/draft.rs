//! A pattern as its file describes it, before it is fitted to a rule and a grid.

use super::builder::RegionBuilder;
use super::info::MAX_COMMENT_BYTES;
use super::label_origin::{has_cell_coordinates, label_origin};
use super::limits::TOO_FAR;
use super::lines::TextLine;
use super::text::{is_blank, one_line};
use super::{Info, Label, Pattern, PatternError, Result};
use crate::cells::Region;
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::progress::Progress;
use crate::rule::{Rule, RuleFile, TableSources, Topology, WALL, is_table_name};

/// Where a file's cells go.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Placement {
    /// The cells stay at the coordinates that the file gives.
    #[default]
    Fixed,
    /// The file gives no position. On the plane the cells start at (0, 0). On a bounded grid they
    /// are centred, by the size that the file claims if there is one, or else by their own size.
    Floating(Option<Point>),
}

/// A rule as a file names it. Its table may come later in the file.
#[derive(Clone, Debug)]
struct RuleInFile {
    text: String,
    /// The grid to use if `text` has no grid suffix.
    grid: Topology,
    line: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub(super) cells: Region,
    pub(super) placement: Placement,
    /// The rectangle that an RLE header gives the cells, which may have empty margins or be wrong.
    pub(super) header_rect: Option<Rect>,
    /// Whether the file starts as the first releases of lifescope wrote it. See `label_origin.rs`.
    pub(super) starts_as_early_release: bool,
    named_rule: Option<RuleInFile>,
    /// Whether `named_rule` came from a comment, so that an unknown rule is no error.
    rule_is_a_guess: bool,
    rule: Option<Rule>,
    /// The tables in the file's own text.
    pub(super) tables: Vec<RuleFile>,
    /// Whether the file has a rule table and no pattern.
    pub is_only_a_rule: bool,
    /// Whether states that the rule lacks become state 1, as they do in MCell.
    pub(super) unknown_states_are_alive: bool,
    /// Whether the rule's name ended in `History`, though that rule cannot take marks.
    has_stray_marks: bool,
    pub(super) generation: u64,
    pub(super) info: Info,
    pub(super) warnings: Vec<String>,
    comment_bytes: usize,
}

/// A rectangle of cells with its corner at the origin, whose states have not been fitted to a rule.
pub(crate) struct RawCells {
    pub cells: Region,
    pub size: Point,
    /// The number of states of the file's own rule, or more if the cells need them.
    pub states: u16,
}

impl Draft {
    pub(super) fn placed(placement: Placement) -> Self {
        Self { placement, ..Self::default() }
    }

    pub(super) fn of_rule(name: &str) -> Self {
        let named_rule = Some(RuleInFile { text: name.into(), grid: Topology::UNBOUNDED, line: 1 });
        Self { named_rule, is_only_a_rule: true, ..Self::default() }
    }

    /// The rule that the file names, or else Life.
    pub fn rule(&self) -> Rule {
        self.rule.clone().unwrap_or_default()
    }

    pub fn names_a_rule(&self) -> bool {
        self.named_rule.is_some()
    }

    pub(super) fn set_rule(&mut self, text: &str, line: &TextLine) -> Result<()> {
        self.set_rule_on(text, Topology::UNBOUNDED, line)
    }

    pub(super) fn set_rule_on(
        &mut self,
        text: &str,
        grid: Topology,
        line: &TextLine,
    ) -> Result<()> {
        self.named_rule = Some(RuleInFile { text: text.into(), grid, line: line.number });
        // Only a table can be defined later. A mistake in another rule is reported at once.
        let may_be_table =
            is_table_name(&text.split(':').next().unwrap_or(text).replace(is_blank, ""));
        if may_be_table { Ok(()) } else { self.parse_rule(&TableSources::default()) }
    }

    /// Takes the `text` of a comment as the rule if it could name one, and returns whether it did.
    /// If no such table is found later, the text becomes a comment again.
    pub(super) fn suggest_rule(&mut self, text: &str, line: &TextLine) -> bool {
        let mut trial = Self::default();
        let is_possible = trial.set_rule(text, line).is_ok();
        if is_possible {
            self.named_rule = trial.named_rule;
            self.rule_is_a_guess = true;
        }
        is_possible
    }

    /// Resolves the rule's name, once the whole file has been read.
    pub(super) fn find_rule(&mut self, tables: &TableSources) -> Result<()> {
        let own_tables = std::mem::take(&mut self.tables);
        let tables = own_tables.into_iter().rfold(tables.clone(), TableSources::with_embedded);
        if let Err(error) = self.parse_rule(&tables) {
            let guess = self.named_rule.take().filter(|_| self.rule_is_a_guess).ok_or(error)?.text;
            self.info.add_comment(&format!("Rule: {guess}"));
            let warning = format!("{guess:?} is no rule that can be found, so it runs as Life");
            self.warnings.push(one_line(&warning));
            self.has_stray_marks = false;
        }
        let states = self.rule().states();
        let turns_alive = self.unknown_states_are_alive && !self.has_stray_marks;
        if turns_alive && u16::from(self.cells.highest_state()) >= states {
            self.cells.map_states(|state| if u16::from(state) < states { state } else { 1 });
        }
        self.info = self.info.with_labels_moved(self.origin_of_labels());
        Ok(())
    }

    /// The cell that the file counts its labels from, before the cells are placed on a grid.
    fn origin_of_labels(&self) -> Point {
        let labels = self.info.labels();
        if labels.is_empty() {
            return Point::ZERO;
        }
        let bounds = self.cells.bounds();
        let file_box = match self.placement {
            Placement::Floating(None) => bounds.map(|bounds| Rect::new(Point::ZERO, bounds.end())),
            Placement::Floating(Some(_)) | Placement::Fixed => self.header_rect,
        };
        let is_sane = |rect: &Rect| rect.size().max_element() <= MAX_COORDINATE;
        let Some(file_box) = file_box.filter(is_sane) else { return Point::ZERO };
        let origin = label_origin(file_box, self.rule().topology());
        let is_early = self.starts_as_early_release
            && bounds == Some(file_box)
            && has_cell_coordinates(&labels, file_box, origin);
        if is_early { Point::ZERO } else { origin }
    }

    /// The labels, counted from the corner of the cells' bounding box.
    pub fn labels_on_cells(&self) -> Vec<Label> {
        let corner = self.cells.bounds().map_or(Point::ZERO, Rect::min);
        let labels =
            self.info.labels().into_iter().filter(|label| Rect::PLANE.contains(label.cell));
        labels.map(|label| label.translated(-corner)).collect()
    }

    /// Parses `named_rule`. If that fails, the name is tried again without a final `History`.
    fn parse_rule(&mut self, tables: &TableSources) -> Result<()> {
        let Some(RuleInFile { text, grid, line }) = &self.named_rule else { return Ok(()) };
        let rule = Rule::parse_on(text, *grid, tables);
        self.has_stray_marks = rule.is_err();
        let rule = rule.or_else(|error| {
            let (body, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
            let unmarked = body.trim_end().strip_suffix("History");
            let parse =
                |body| Rule::parse_on(&format!("{body}{suffix}"), *grid, &TableSources::default());
            let unmarked = unmarked.and_then(|body| parse(body).ok());
            unmarked.filter(|rule| rule.table().is_none()).ok_or(error)
        });
        self.rule = Some(rule.map_err(|error| match self.is_only_a_rule {
            true => PatternError::new(one_line(&error.to_string())),
            false => PatternError::at(*line, error.to_string()),
        })?);
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str, line: &TextLine) -> Result<()> {
        self.generation = text.trim().parse().map_err(|_| {
            line.error(format!("the generation must be a whole number up to {}", u64::MAX))
        })?;
        Ok(())
    }

    /// Counts `line` towards the limit on all comments, and returns the `Info` to add it to.
    pub(super) fn info_for(&mut self, line: &TextLine) -> Result<&mut Info> {
        self.comment_bytes += line.bytes.len() + size_of::<String>();
        if self.comment_bytes > MAX_COMMENT_BYTES {
            let message = format!("the comments are over {} MiB", MAX_COMMENT_BYTES >> 20);
            return Err(line.error(message));
        }
        Ok(&mut self.info)
    }

    pub(super) fn with_cells(self, builder: RegionBuilder, progress: &Progress) -> Result<Self> {
        Ok(Self { cells: builder.finish(progress)?, ..self })
    }

    /// Fits the cells to the file's own rule.
    pub fn into_pattern(self) -> Result<Pattern> {
        let rule = self.rule();
        self.fit_to(rule)
    }

    /// Places the cells on the grid of `rule`, as Golly does, and checks their states against it.
    pub fn fit_to(mut self, rule: Rule) -> Result<Pattern> {
        self.fit_states(&rule)?;
        self.place(rule.topology())?;
        self.warnings.extend(rule.warning());
        let Self { cells, generation, info, warnings, .. } = self;
        Ok(Pattern { cells, rule, generation, info, warnings })
    }

    /// Returns the cells, fitted to the states of `rule` and moved so that their bounds start at
    /// (0, 0), and the warnings.
    pub fn into_cells_at_origin(mut self, rule: &Rule) -> Result<(Region, Vec<String>)> {
        self.fit_states(rule)?;
        let corner = self.cells.bounds().map_or(Point::ZERO, |bounds| bounds.min());
        self.cells.translate(-corner);
        Ok((self.cells, self.warnings))
    }

    /// The cells with any empty margins that the file gives them, as Golly pastes them.
    pub fn into_raw_cells(mut self) -> RawCells {
        let is_valid = |rect: &Rect| {
            rect.size().min_element() > 0 && rect.size().max_element() <= MAX_COORDINATE
        };
        let rects = self.header_rect.filter(is_valid).into_iter().chain(self.cells.bounds());
        let rect = rects.reduce(Rect::union).unwrap_or(Rect::EMPTY);
        self.cells.translate(-rect.min());
        let states = self.rule().states().max(u16::from(self.cells.highest_state()) + 1);
        RawCells { cells: self.cells, size: rect.size(), states }
    }

    /// Like [`Self::into_raw_cells`], with the cells fitted to the states of `rule`.
    pub fn into_raw_cells_under(mut self, rule: &Rule) -> Result<RawCells> {
        self.fit_states(rule)?;
        Ok(self.into_raw_cells())
    }

    /// Converts the cells from the states of the file's rule to those of `rule`.
    fn fit_states(&mut self, rule: &Rule) -> Result<()> {
        let highest = self.cells.highest_state();
        let own = self.rule();
        if own.marks().is_some() && u16::from(highest) >= own.states() {
            return Err(no_such_state(highest, &own));
        } else if own.marks().is_some() && rule.marks().is_some() {
            if u16::from(highest) >= rule.states() {
                self.cells.map_states(|state| rule.convert_state(&own, state));
                self.warnings
                    .push("Super's marks were turned into the nearest of History's".into());
            }
        } else if self.has_stray_marks || own.marks().is_some() && rule.table().is_none() {
            let mut has_walls = false;
            self.cells.for_each_state(|state| has_walls |= state == WALL);
            self.cells = self.cells.odd_cells();
            self.warnings.push("the marks of the History rule were dropped".into());
            if has_walls {
                let walls = "its walls (state 6) were dropped too, so it may evolve differently";
                self.warnings.push(walls.into());
            }
        } else if rule.marks().is_some() && highest > 1 && self.names_a_rule() {
            self.fit_states(&rule.unmarked())?;
        } else if rule.states() == 2 && highest > 1 {
            // Under a two-state rule every letter is a live cell, but dying cells are not.
            let has_dying = own.states() > 2;
            self.cells.map_states(|state| u8::from(state == 1 || !has_dying));
            if has_dying {
                let which =
                    if own.table().is_some() { "cells of higher states" } else { "dying cells" };
                self.warnings.push(format!("{which} were dropped: the rule has two states"));
            }
        } else if u16::from(highest) >= rule.states() {
            return Err(no_such_state(highest, rule));
        }
        Ok(())
    }

    /// Positions the cells on the grid, and clips any that fall outside it.
    fn place(&mut self, topology: Topology) -> Result<()> {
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
        self.info = self.info.with_labels_moved(shift);
        let bounds = bounds.translated(shift);
        if !Rect::PLANE.encloses(bounds) {
            return Err(PatternError::new(TOO_FAR));
        }
        if !topology.extent().encloses(bounds) {
            let before = self.cells.population();
            self.cells.crop(topology.extent());
            let lost = before - self.cells.population();
            let size = topology.size();
            self.warnings.push(format!(
                "the pattern was clipped: {lost} of its {before} cells lie outside the {}×{} grid",
                size.x, size.y
            ));
        }
        Ok(())
    }
}

fn no_such_state(state: u8, rule: &Rule) -> PatternError {
    let name = rule.without_grid();
    let states = rule.states();
    PatternError::new(format!("a cell has state {state}, but {name} has only {states} states"))
}

/// Parses the two coordinates of a cell.
pub(super) fn parse_point(text: &str, line: &TextLine) -> Result<Point> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers: Vec<Option<i64>> = words.take(3).map(|word| word.parse().ok()).collect();
    match numbers[..] {
        [Some(x), Some(y)] if x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE as u64 => {
            Ok(Point::new(x, y))
        }
        _ => Err(line.error("expected two coordinates, each within ±2^61")),
    }
}
