//! The document, and what each [`Command`] does to it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::drawing::Stroke;
use super::statistics::Statistics;
use super::{Ghost, clipboard, envelope, selection};
use crate::analysis::{self, USUAL_HORIZON};
use crate::editor::event::{Event, Events};
use crate::editor::history::{Direction, Operation, World};
use crate::editor::persistence::{Autosave, Files, Recovery, save};
use crate::editor::{Command, Start};
use crate::engine::{Edit, Engines, Failure, Fill, GridEngine, Snapshot, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::Bytes;
use crate::pattern::{Draft, Info, Pattern, PatternError};
use crate::progress::Progress;
use crate::rule::{Rule, Tables};

/// The side of a soup along an unbounded axis.
const OPEN_SOUP_SIDE: i64 = 512;

pub(in crate::editor) struct Document {
    pub world: World,
    pub statistics: Statistics,
    pub files: Files,
    pub autosave: Autosave,
    pub selection: Option<Rect>,
    pub ghost: Option<Ghost>,
    /// How many patterns have been opened.
    pub opened: u64,
    /// With those that have been opened or pasted.
    tables: Tables,
    stroke: Stroke,
    events: Events,
}

impl Document {
    /// An empty plane. Undo and the timeline keep within `history_limit`.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        recovery: Option<Recovery>,
        events: Events,
    ) -> Result<Self, Failure> {
        let (world, mut files) =
            (World::new(engines, history_limit, events.clone())?, Files::default());
        files.note_opened(&world, None);
        Ok(Self {
            world,
            statistics: Statistics::default(),
            files,
            autosave: Autosave::new(recovery, events.clone()),
            selection: None,
            ghost: None,
            opened: 0,
            tables: Tables::usual(),
            stroke: Stroke::Nothing,
            events,
        })
    }

    /// See [`World::revive`].
    pub fn revive(self, open: impl FnOnce() -> Result<GridEngine>) -> Result<Self> {
        let mut document = Self { world: self.world.revive(open)?, ..self };
        document.autosave.schedule(&document.world, document.is_unsaved());
        document.recount()?;
        Ok(document)
    }

    pub fn is_unsaved(&self) -> bool {
        self.files.is_unsaved(&self.world)
    }

    /// Where a rule's name is looked up.
    pub fn tables(&self) -> Tables {
        self.world.universe.rule().in_use_among(self.tables.clone())
    }

    pub fn recount(&mut self) -> Result<(), Failure> {
        let extents = self.world.universe.extents()?;
        self.statistics.add_count(self.world.universe.generation(), extents);
        Ok(())
    }

    /// Hands unsaved work to the recovery thread, unless that has it already.
    pub fn keep_work(&mut self, progress: &Progress) -> Result<(), Failure> {
        let is_unsaved = self.is_unsaved();
        self.autosave.keep(&mut self.world, is_unsaved, progress)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    fn set_work_aside(&mut self, progress: &Progress) -> Result<(), Failure> {
        if self.is_unsaved() {
            self.keep_work(progress)?;
            self.autosave.set_aside();
        }
        Ok(())
    }

    /// A command either makes its whole change or none. Going forward in time leaves a seek.
    pub fn execute(&mut self, command: Command, progress: &Progress) -> Result<()> {
        if !command.is_brief() {
            self.keep_work(progress)?;
        }
        let branch = self.world.state().branch;
        let result = self.carry_out(command, progress);
        let state = self.world.state();
        if state.branch != branch {
            self.statistics.forget_from(state.timeline.first());
        }
        self.selection = self.selection.and_then(|rect| rect.intersection(self.grid()));
        self.autosave.schedule(&self.world, self.is_unsaved());
        result
    }

    fn carry_out(&mut self, command: Command, progress: &Progress) -> Result<()> {
        let world = &mut self.world;
        let now = world.universe.generation();
        match command {
            Command::Pause | Command::SetSpeed(_) | Command::SetDoubling(_) => {}
            Command::SetEngine(choice) => world.universe.choose(choice, progress)?,
            // If there is no room for a second copy of the cells, the old kernel serves on.
            Command::AdoptTuning => _ = world.universe.adopt_tuning(progress),
            Command::Run => {
                self.ghost = None;
                world.depart(Operation::Other("run"), progress)?;
            }
            Command::Step => {
                world.go_to(Operation::Other("step"), now.saturating_add(1), progress)?
            }
            Command::StepBack => {
                world.go_to(Operation::Other("step back"), now.saturating_sub(1), progress)?
            }
            Command::GoTo(goal) => world.go_to(Operation::Other("jump"), goal, progress)?,
            Command::Scrub(goal) => world.go_to(Operation::Scrub, goal, progress)?,
            Command::Reset => {
                if world.has_later_edits() {
                    self.set_work_aside(progress)?;
                }
                self.world.reset(progress)?;
            }

            Command::Draw { from, .. } | Command::Place(from) if self.ghost.is_some() => {
                self.stroke = Stroke::Placed;
                if let Some(ghost) = self.ghost.take() {
                    ghost.place(from, world, &self.events, progress)?;
                }
            }
            Command::Place(_) => {}
            Command::Draw { from, to, pen } => {
                self.stroke = Stroke::Nothing;
                self.stroke.extend(world, from, to, pen, progress)?;
            }
            Command::DrawOn { from, to, pen } => {
                self.stroke.extend(world, from, to, pen, progress)?
            }
            Command::TakeBackStroke if !self.stroke.is_last_change(world) => {}
            Command::TakeBackStroke | Command::Undo => self.travel(Direction::Undo, progress)?,
            Command::Redo => self.travel(Direction::Redo, progress)?,

            Command::Pick(cell) => {
                let cells = world.universe.read(Rect::spanning(cell, cell), progress)?;
                self.events.send(Event::Picked(cells.get(cell)));
            }
            Command::Sample => {
                let sample =
                    analysis::Sample::taken_from(&mut world.universe, self.selection, progress)?;
                self.events.send(Event::Sampled(sample));
            }
            Command::Select(rect) => self.selection = rect,
            Command::SelectAll => {
                let universe = &mut world.universe;
                self.selection = universe.extent()?.bounds.or(universe.rule().topology().bounded());
            }
            Command::Cancel if self.ghost.is_some() => self.ghost = None,
            Command::Cancel => self.selection = None,
            Command::Clear => self.restart(None, progress)?,
            Command::Randomise(soup) if self.selection.is_none() => {
                self.restart(Some(soup), progress)?
            }
            Command::Randomise(soup) => self.fill("random fill", Fill::Soup(soup), progress)?,
            Command::Delete => self.fill("delete", Fill::Clear, progress)?,
            Command::Invert => self.fill("inversion", Fill::Invert, progress)?,
            Command::MoveSelection(by) => self.transplant(Orientation::IDENTITY, by, progress)?,
            Command::Turn(orientation) => self.turn(orientation, progress)?,
            Command::AdvanceSelection => {
                if let Some(rect) = self.selected() {
                    self.selection = Some(selection::advance(&mut self.world, rect, progress)?);
                }
            }
            Command::SetRule(rule) => world.set_rule(&rule, progress)?,
            Command::ToggleEnvelope => envelope::toggle(world, progress)?,
            Command::ClearEnvelope => envelope::clear(world, progress)?,
            Command::SetTables(tables) => self.tables = tables,

            Command::Copy => clipboard::copy(&self.excerpt(progress)?, &self.events)?,
            Command::Cut => {
                if self.selection.is_some() {
                    clipboard::copy(&self.excerpt(progress)?, &self.events)?;
                }
                self.fill("cut", Fill::Clear, progress)?;
            }
            Command::Paste(text) => {
                let draft = Draft::read(text.as_bytes(), &self.tables(), progress);
                self.pick_up(draft.context("Cannot paste")?, progress)?;
            }
            Command::PickUp(entry) => {
                let ours = world.universe.rule();
                let is_foreign = [ours, &ours.unmarked()]
                    .iter()
                    .all(|ours| ours.without_grid() != entry.draft().rule().without_grid());
                match is_foreign && !self.is_unsaved() {
                    true => self.load(&entry.pattern().into(), progress)?,
                    false => self.pick_up(entry.draft(), progress)?,
                }
            }

            Command::Load(start) => self.load(&start, progress)?,
            Command::Open(path) => match self.open(&path, progress) {
                Ok(()) => self.events.send(Event::Opened(path)),
                Err(error) => match error.downcast_ref().and_then(PatternError::choices) {
                    Some(choices) => self.events.send(Event::Choose(path, choices.into())),
                    None => return Err(error),
                },
            },
            Command::OpenText(text) => {
                let draft = Draft::read(text.as_bytes(), &self.tables(), progress);
                self.adopt(draft, None, progress).context("Cannot open the clipboard")?;
            }
            Command::Recover(path) => {
                self.open(&path, progress)?;
                self.files.note_recovered(&self.world);
                self.autosave.take_over(path);
            }
            Command::Save(path) => self.save(&path, progress)?,

            Command::Identify => {
                let (cells, engines) =
                    (self.excerpt(progress)?.into(), self.world.universe.engines());
                let identity = analysis::identify(engines, &cells, USUAL_HORIZON, progress)?;
                self.statistics.findings.identity = Some(Arc::new(identity));
            }
            Command::Census => {
                let (cells, engines) =
                    (self.excerpt(progress)?.into(), self.world.universe.engines());
                let census = analysis::census(engines, &cells, progress)?;
                self.statistics.findings.census = Some(Arc::new(census));
            }
        }
        Ok(())
    }

    /// The cells that the rule's grid has.
    fn grid(&self) -> Rect {
        self.world.universe.rule().topology().extent()
    }

    /// The selection, for a command that needs one.
    fn selected(&self) -> Option<Rect> {
        if self.selection.is_none() {
            self.events.notice("Select some cells first");
        }
        self.selection
    }

    fn pattern(&self, progress: &Progress) -> Result<Pattern, Failure> {
        let info = Info::clone(&self.world.state().info);
        Ok(Pattern { info, ..self.world.universe.pattern(progress)? })
    }

    /// The selection, or with none everything, as a pattern of its own.
    fn excerpt(&self, progress: &Progress) -> Result<Pattern, Failure> {
        let Some(rect) = self.selection else { return self.pattern(progress) };
        let Snapshot { rule, generation, cells, .. } =
            selection::excerpt(&self.world.universe, rect, progress)?;
        let cells = Arc::unwrap_or_clone(cells);
        Ok(Pattern { cells, rule, generation, ..Pattern::default() })
    }

    fn travel(&mut self, direction: Direction, progress: &Progress) -> Result<(), Failure> {
        let stays = self.world.pattern_after(direction) == self.world.state().pattern;
        if !stays {
            self.set_work_aside(progress)?;
        }
        let (was_unsaved, revision) = (self.is_unsaved(), self.world.state().revision);
        self.selection = self.world.travel(direction, progress)?.or(self.selection);
        if stays && was_unsaved && !self.is_unsaved() && self.world.state().revision != revision {
            self.autosave.discard();
        }
        Ok(())
    }

    fn fill(
        &mut self,
        label: &'static str,
        fill: Fill,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Some(rect) = self.selected() else { return Ok(()) };
        self.world.edit(label, &[rect], &[Edit::Fill(rect, fill)], progress)
    }

    fn turn(&mut self, orientation: Orientation, progress: &Progress) -> Result<(), Failure> {
        let rule = self.world.universe.rule();
        if !rule.is_symmetric(orientation) {
            self.events.notice(match rule.table() {
                Some(_) => "Under this rule the turned cells may behave differently",
                None => {
                    "This rule lacks that symmetry, so the turned cells will behave differently"
                }
            });
        }
        match &mut self.ghost {
            Some(ghost) => *ghost = ghost.turned(orientation),
            None => self.transplant(orientation, Point::ZERO, progress)?,
        }
        Ok(())
    }

    /// Turns the selection about its middle, and moves it.
    fn transplant(
        &mut self,
        orientation: Orientation,
        by: Point,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Some(from) = self.selected() else { return Ok(()) };
        let size = orientation.size(from.size());
        // Halving each size on its own brings four quarter turns back to where they began.
        let onto = Rect::new(from.min() + from.size() / 2 - size / 2 + by, size);
        if self.grid().encloses(onto) {
            selection::transplant(&mut self.world, from, orientation, onto, progress)?;
            self.selection = Some(onto);
        } else {
            self.events.notice("The selection would not fit in the grid");
        }
        Ok(())
    }

    fn pick_up(&mut self, draft: Draft, progress: &Progress) -> Result<()> {
        if draft.is_only_a_rule {
            return self.take_rule(&draft.rule(), progress);
        }
        self.ghost = Some(Ghost::pick_up(draft, &mut self.world, &self.events, progress)?);
        Ok(())
    }

    /// Switches to a rule that came with no pattern, and keeps the cells and their grid.
    fn take_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<()> {
        self.world.set_rule(&rule.on(self.world.universe.rule().topology())?, progress)?;
        self.tables = rule.opened_among(self.tables.clone());
        self.events.notice(format!("The rule is now {rule}"));
        Ok(())
    }

    /// Starts again from generation 0 on the same grid, empty or with a soup. That throws a
    /// drawing away on purpose, so the next one takes its recovery file.
    fn restart(&mut self, soup: Option<Soup>, progress: &Progress) -> Result<(), Failure> {
        let rule = self.world.universe.rule().clone();
        let size = rule.topology().size().map(|side| if side == 0 { OPEN_SOUP_SIDE } else { side });
        let operation = Operation::Other(if soup.is_some() { "random fill" } else { "clear" });
        let soup = soup.map(|soup| (Rect::centred(size), soup));
        let snapshot = Snapshot { rule, soup, ..Snapshot::default() };
        self.world.load(operation, &snapshot, Arc::default(), progress)?;
        self.files.note_opened(&self.world, None);
        Ok(())
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), Failure> {
        self.set_work_aside(progress)?;
        self.world.load(Operation::Load, &start.snapshot, start.info.clone(), progress)?;
        self.files.note_opened(&self.world, start.path.clone());
        (self.selection, self.ghost, self.statistics) = Default::default();
        self.opened += 1;
        // The camera is set by the first status of this pattern that the window sees.
        self.recount()
    }

    fn open(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let draft = Draft::open(path, &self.tables(), progress);
        self.adopt(draft, Some(path), progress)
            .with_context(|| format!("Cannot open {}", path.display()))
    }

    fn adopt(
        &mut self,
        draft: Result<Draft, PatternError>,
        path: Option<&Path>,
        progress: &Progress,
    ) -> Result<()> {
        let draft = draft?;
        if draft.is_only_a_rule {
            return self.take_rule(&draft.rule(), progress);
        }
        let mut pattern = draft.into_pattern()?;
        let warnings = std::mem::take(&mut pattern.warnings);
        self.load(&Start { path: path.map(Into::into), ..pattern.into() }, progress)?;
        warnings.into_iter().for_each(|warning| self.events.notice(warning));
        Ok(())
    }

    fn save(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let report = save(&self.pattern(progress)?, path, self.world.state().start, progress)?;
        // What was drawn does not follow from what it has become.
        if self.world.universe.generation() > self.world.state().timeline.first() {
            self.set_work_aside(&progress.uncancellable())?;
        }
        if self.is_unsaved() {
            self.autosave.discard();
        }
        self.files.note_saved(&mut self.world, path);
        self.events.notice(report);
        self.events.send(Event::Saved(path.into()));
        Ok(())
    }
}
