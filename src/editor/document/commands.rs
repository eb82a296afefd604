//! The document, and what each [`Command`] does to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::drawing::Stroke;
use super::habits::Habits;
use super::statistics::Statistics;
use super::{Ghost, SelectionCount, clipboard, envelope, selection};
use crate::analysis::{self, Identity, USUAL_HORIZON};
use crate::editor::event::{Event, Events};
use crate::editor::history::{Description, Direction, Operation, PatternId, Rewording, World};
use crate::editor::persistence::{Autosave, Files, Mention, keep, save};
use crate::editor::{Command, Start, Tab, TabId};
use crate::engine::{Edit, Engines, Failure, Fill, Snapshot, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::Bytes;
use crate::pattern::{Draft, Info, Pattern, PatternError};
use crate::progress::Progress;
use crate::rule::{Background, Rule, Tables};

/// The side of a soup along an unbounded axis.
const OPEN_SOUP_SIDE: i64 = 512;

pub(in crate::editor) struct Document {
    pub tab: TabId,
    pub world: World,
    pub statistics: Statistics,
    pub files: Files,
    pub autosave: Autosave,
    pub selection: Option<Rect>,
    pub ghost: Option<Ghost>,
    /// How many patterns have been opened.
    pub opened: u64,
    pub habits: Habits,
    /// The pattern that was forked from another tab's.
    fork: Option<PatternId>,
    stroke: Stroke,
    events: Events,
}

impl Document {
    /// An empty plane. Undo and the timeline keep within `history_limit`.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        (tab, autosave): (TabId, Autosave),
        events: Events,
    ) -> Result<Self, Failure> {
        let (world, mut files) =
            (World::new(engines, history_limit, events.clone())?, Files::default());
        files.note_opened(&world, None);
        Ok(Self {
            tab,
            world,
            statistics: Statistics::default(),
            files,
            autosave,
            selection: None,
            ghost: None,
            opened: 0,
            habits: Habits::default(),
            fork: None,
            stroke: Stroke::Nothing,
            events,
        })
    }

    /// One for a new tab, with an empty plane under the same rule.
    pub fn sibling(
        &self,
        tab: TabId,
        history_limit: Bytes,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let snapshot =
            Snapshot { rule: self.world.universe.rule().unbounded(), ..Snapshot::default() };
        self.for_tab(tab, history_limit, &snapshot, Description::default(), progress)
    }

    /// One for a new tab, with the pattern as it stands.
    pub fn forked(
        &self,
        tab: TabId,
        history_limit: Bytes,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let (snapshot, description) =
            (self.world.snapshot(progress)?, self.world.state().description.clone());
        let fork = self.for_tab(tab, history_limit, &snapshot, description, progress)?;
        Ok(Self {
            fork: Some(fork.world.state().pattern),
            selection: self.selection,
            opened: self.opened,
            ..fork
        })
    }

    fn for_tab(
        &self,
        tab: TabId,
        history_limit: Bytes,
        snapshot: &Snapshot,
        description: Description,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let engines = self.world.universe.engines().clone();
        let mut document = Self::new(
            engines,
            history_limit,
            (tab, self.autosave.for_tab(tab)),
            self.events.clone(),
        )?;
        document.replace(snapshot, description, None, progress)?;
        Ok(document)
    }

    /// See [`World::revive`].
    pub fn revive(&mut self, engines: &Engines) -> Result<(), Failure> {
        self.world.revive(engines)?;
        self.autosave.schedule(&self.world, self.is_unsaved());
        self.recount()
    }

    pub fn as_tab(&self) -> Tab {
        let (state, path) = (self.world.state(), self.files.path(&self.world));
        let file_name = path.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name = file_name.as_deref().or(state.description.info.name());
        let title = match name {
            _ if path.is_none() && self.fork == Some(state.pattern) => {
                name.map_or("Fork".into(), |name| format!("Fork of {name}"))
            }
            _ => name.unwrap_or("Untitled").into(),
        };
        Tab { id: self.tab, title, is_unsaved: self.is_unsaved() }
    }

    pub fn is_unsaved(&self) -> bool {
        self.files.is_unsaved(&self.world)
    }

    /// Where a rule's name is looked up.
    pub fn tables(&self) -> Tables {
        self.world.universe.rule().in_use_among(self.habits.tables.clone())
    }

    pub fn recount(&mut self) -> Result<(), Failure> {
        let extents = self.world.universe.extents()?;
        self.statistics.add_count(self.world.universe.generation(), extents);
        Ok(())
    }

    /// Counts the selection, unless its last count still holds.
    pub fn count_selection(&mut self) -> Result<(), Failure> {
        let (universe, counted) = (&mut self.world.universe, &mut self.statistics.selected);
        let generation = universe.generation();
        if let Some(rect) = self.selection
            && counted.is_none_or(|(count, then)| (count.rect, then) != (rect, generation))
        {
            *counted = Some((
                SelectionCount { rect, population: universe.population_within(rect)? },
                generation,
            ));
        }
        Ok(())
    }

    /// Hands unsaved work to the recovery thread, and says why not if it is held nowhere.
    pub fn secure_work(&mut self) -> Result<(), String> {
        let kept = self.keep_work(&Progress::default());
        self.autosave.verdict(self.is_unsaved(), kept)
    }

    /// Hands unsaved work to the recovery thread, unless that has it already.
    pub fn keep_work(&mut self, progress: &Progress) -> Result<(), Failure> {
        let is_unsaved = self.is_unsaved();
        self.autosave.keep(&mut self.world, is_unsaved, progress)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    fn set_work_aside(&mut self, mention: Mention, progress: &Progress) -> Result<(), Failure> {
        if self.is_unsaved() {
            self.keep_work(progress)?;
            self.autosave.set_aside(mention);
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
            Command::Pause | Command::SetSpeed(_) | Command::SetDoubling(_) | Command::Tab(_) => {}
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
                    self.set_work_aside(Mention::Once, progress)?;
                }
                self.world.reset(progress)?;
            }

            Command::Draw { from, .. } | Command::Place(from) if self.ghost.is_some() => {
                self.stroke = Stroke::Placed;
                if let Some(ghost) = &self.ghost
                    && let Some(rect) =
                        ghost.place(from, self.habits.paste_mode, world, &self.events, progress)?
                {
                    (self.selection, self.ghost) = (Some(rect), None);
                }
            }
            Command::Place(_) => {}
            Command::SetPasteMode(mode) => self.habits.paste_mode = mode,
            Command::MakeGenerationZero => self.renumber(progress)?,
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
            Command::MoveSelection(by) => match &mut self.ghost {
                Some(ghost) => ghost.nudge(by),
                None => self.transplant(Orientation::IDENTITY, by, progress)?,
            },
            Command::Turn(orientation) => self.turn(orientation, progress)?,
            Command::AdvanceSelection => {
                if let Some(ghost) = &mut self.ghost {
                    *ghost = ghost.stepped(world, progress)?;
                } else if let Some(rect) = self.selected() {
                    self.selection = Some(selection::advance(&mut self.world, rect, progress)?);
                }
            }
            Command::Reword(rewording) => {
                world.reword(&rewording)?;
                if let Rewording::Author(_) = rewording {
                    self.habits.author = world.state().description.info.author().map(Into::into);
                }
            }
            Command::SetAuthor(author) => self.habits.author = author,
            Command::SetRule(rule) => world.set_rule(&rule, progress)?,
            Command::ToggleEnvelope => envelope::toggle(world, progress)?,
            Command::ClearEnvelope => envelope::clear(world, progress)?,
            Command::SetTables(tables) => self.habits.tables = tables,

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
            Command::PasteFile(path) => {
                let draft = Draft::open(&path, &self.tables(), progress);
                self.pick_up(
                    draft.with_context(|| format!("Cannot paste {}", path.display()))?,
                    progress,
                )?;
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
                self.files.note_unsaved(&self.world, None);
                self.world.settle_credit();
                self.autosave.take_over(path);
            }
            Command::Save(path) => self.save(&path, progress)?,

            Command::Keep { folder, name } => self.keep(&folder, &name, progress)?,
            Command::Capture { lead_in } => self
                .events
                .send(Event::Captured { past: world.past(lead_in, progress)?, generation: now }),
            Command::Identify => _ = self.identify(progress)?,
            Command::FindMovement => {
                let identity = self.identify(progress)?;
                match identity.movement() {
                    Some(cycle) => self.events.send(Event::Moves(cycle)),
                    None => self.events.notice(format!(
                        "There is nothing to ride with, so select a spaceship. This is: {identity}"
                    )),
                }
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
        let info = Info::clone(&self.world.state().description.info);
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

    fn identify(&mut self, progress: &Progress) -> Result<Arc<Identity>, Failure> {
        let (cells, engines) = (self.excerpt(progress)?.into(), self.world.universe.engines());
        let identity = analysis::identify(engines, &cells, USUAL_HORIZON, progress)?;
        Ok(self.statistics.findings.identity.insert(identity.into()).clone())
    }

    /// Makes the present cells the pattern's start.
    fn renumber(&mut self, progress: &Progress) -> Result<()> {
        let (universe, path) = (&self.world.universe, self.files.path(&self.world).map(Into::into));
        if universe.generation() == 0 {
            self.events.notice("This is generation 0 already");
            return Ok(());
        }
        ensure!(
            universe.rule().background() != Background::Alternating
                || universe.generation().is_multiple_of(2),
            "Under this rule empty space flashes, so only an even generation can become generation 0"
        );
        let snapshot = Snapshot { generation: 0, ..self.world.snapshot(progress)? };
        let description = self.world.state().description.clone();
        self.world.load(Operation::Other("renumbering"), &snapshot, description, progress)?;
        self.files.note_unsaved(&self.world, path);
        Ok(())
    }

    fn travel(&mut self, direction: Direction, progress: &Progress) -> Result<(), Failure> {
        let stays = self.world.pattern_after(direction) == self.world.state().pattern;
        if !stays {
            self.set_work_aside(Mention::Once, progress)?;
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
        self.habits.tables = rule.opened_among(self.habits.tables.clone());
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
        self.world.load(operation, &snapshot, Description::default(), progress)?;
        self.files.note_opened(&self.world, None);
        Ok(())
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), Failure> {
        self.set_work_aside(Mention::Once, progress)?;
        let description = Description::opened(start.info.clone(), self.habits.author.as_deref());
        self.replace(&start.snapshot, description, start.path.clone(), progress)
    }

    fn replace(
        &mut self,
        snapshot: &Snapshot,
        description: Description,
        path: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.world.load(Operation::Load, snapshot, description, progress)?;
        self.files.note_opened(&self.world, path);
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

    fn keep(&self, folder: &Path, name: &str, progress: &Progress) -> Result<()> {
        let mut pattern = self.excerpt(progress)?;
        ensure!(pattern.cells.population() > 0, "There are no cells to keep");
        pattern.info.set_name(name);
        let path = keep(&pattern, folder, name, progress)
            .with_context(|| format!("Cannot keep it in {}", folder.display()))?;
        self.events.notice(format!("Kept in your library, as {}", path.display()));
        Ok(())
    }

    fn save(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let report = save(&self.pattern(progress)?, path, self.world.state().start, progress)?;
        // What was drawn does not follow from what it has become.
        if self.world.universe.generation() > self.world.state().timeline.first() {
            self.set_work_aside(Mention::Never, &progress.uncancellable())?;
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
