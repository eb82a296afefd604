//! The document, and what each [`Command`] does to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::habits::Habits;
use super::statistics::Statistics;
use super::tools::Tools;
use super::{Ghost, clipboard, envelope};
use crate::analysis::{self, Identity, USUAL_HORIZON};
use crate::editor::event::{Event, Events};
use crate::editor::history::{
    Description, Direction, Operation, PatternId, Released, Rewording, World,
};
use crate::editor::persistence::{Autosave, Mention, Storage, save_as_new};
use crate::editor::{Command, Start, Tab, TabId};
use crate::engine::{EngineError, Engines, Fill, Snapshot, Soup};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Draft, PatternError};
use crate::progress::Progress;
use crate::rule::{Background, Rule, Tables};

/// The side of a soup along an unbounded axis.
const OPEN_SOUP_SIDE: i64 = 512;

pub(in crate::editor) struct Document {
    pub tab: TabId,
    pub world: World,
    pub statistics: Statistics,
    pub storage: Storage,
    pub tools: Tools,
    /// How many patterns have been opened.
    pub opened: u64,
    pub habits: Habits,
    /// The pattern that was forked from another tab's.
    fork: Option<PatternId>,
    events: Events,
}

impl Document {
    /// An empty plane. Undo and the timeline keep within `history_limit`.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        autosave: Autosave,
        events: Events,
    ) -> Result<Self, EngineError> {
        let world = World::new(engines, history_limit, events.clone())?;
        Ok(Self {
            tab: autosave.tab,
            storage: Storage::new(&world, autosave),
            world,
            statistics: Statistics::default(),
            tools: Tools::new(events.clone()),
            opened: 0,
            habits: Habits::default(),
            fork: None,
            events,
        })
    }

    /// One for a new tab: a `fork` of the pattern as it stands, or else an empty plane under its rule.
    pub fn for_tab(
        &self,
        tab: TabId,
        history_limit: Bytes,
        fork: bool,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let world = &self.world;
        let autosave = self.storage.autosave.for_tab(tab);
        let mut new = Self::new(
            world.universe.engines().clone(),
            history_limit,
            autosave,
            self.events.clone(),
        )?;
        if !fork {
            let plane = Snapshot { rule: world.universe.rule().unbounded(), ..Snapshot::default() };
            return new.replace(&plane, Description::default(), None, progress).map(|()| new);
        }
        new.replace(&world.snapshot(progress)?, world.state().description.clone(), None, progress)?;
        new.fork = Some(new.world.state().pattern);
        new.opened = self.opened;
        new.tools.selection = self.tools.selection;
        if self.is_unsaved() {
            new.storage.files.note_unsaved(&new.world, None);
            new.storage.schedule(&new.world);
        }
        Ok(new)
    }

    /// See [`World::revive`].
    pub fn revive(&mut self, engines: &Engines, released: Released) -> Result<(), EngineError> {
        self.world.revive(engines, released)?;
        self.storage.schedule(&self.world);
        self.recount()
    }

    pub fn as_tab(&self) -> Tab {
        let state = self.world.state();
        let path = self.storage.files.path(&self.world);
        let file_name = path.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name = file_name.as_deref().or(state.description.info.name());
        let number = self.tab.number();
        let is_fork = path.is_none() && self.fork == Some(state.pattern);
        let title = match name {
            Some(name) if is_fork => format!("Fork {number} of {name}"),
            Some(name) => name.into(),
            None if is_fork => format!("Fork {number}"),
            None if number == 1 => "Untitled".into(),
            None => format!("Untitled {number}"),
        };
        Tab { id: self.tab, title, is_unsaved: self.is_unsaved() }
    }

    pub fn is_unsaved(&self) -> bool {
        self.storage.files.is_unsaved(&self.world)
    }

    /// Where a rule's name is looked up.
    pub fn tables(&self) -> Tables {
        self.world.universe.rule().in_use_among(self.habits.tables.clone())
    }

    pub fn recount(&mut self) -> Result<(), EngineError> {
        self.statistics.count(&mut self.world.universe)
    }

    pub fn count_selection(&mut self) -> Result<(), EngineError> {
        self.tools
            .selection
            .map_or(Ok(()), |rect| self.statistics.count_within(&mut self.world.universe, rect))
    }

    pub fn keep_work(&mut self, progress: &Progress) -> Result<(), EngineError> {
        self.storage.keep_work(&mut self.world, progress)
    }

    /// A command either makes its whole change or none. Going forward in time leaves a seek.
    pub fn execute(&mut self, command: Command, progress: &Progress) -> Result<()> {
        // At a later generation, any change would leave the drawing behind.
        let has_run = self.world.universe.generation() > self.world.state().timeline.first();
        if has_run || !command.is_brief() {
            self.keep_work(progress)?;
        }
        let branch = self.world.state().branch;
        let result = self.carry_out(command, progress);
        let state = self.world.state();
        if state.branch != branch {
            self.statistics.forget_from(state.timeline.first());
        }
        let grid = self.world.universe.rule().topology().extent();
        self.tools.selection = self.tools.selection.and_then(|rect| rect.intersection(grid));
        self.storage.schedule(&self.world);
        result
    }

    fn carry_out(&mut self, command: Command, progress: &Progress) -> Result<()> {
        let world = &mut self.world;
        let tools = &mut self.tools;
        let now = world.universe.generation();
        match command {
            Command::Pause | Command::SetSpeed(_) | Command::SetDoubling(_) | Command::Tab(_) => {}
            Command::SetEngine(choice) => world.universe.choose(choice, progress)?,
            // If there is no room for a second copy of the cells, the old kernel serves on.
            Command::AdoptTuning => _ = world.universe.adopt_tuning(progress),
            Command::Run => {
                tools.ghost = None;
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
                    self.storage.set_work_aside(&mut self.world, Mention::Once, progress)?;
                }
                self.world.reset(progress)?;
            }

            Command::MakeGenerationZero => self.renumber(progress)?,

            Command::Draw { from, to, pen } if tools.ghost.is_none() => {
                tools.start_stroke(world, from, to, pen, progress)?
            }
            Command::Draw { from, .. } | Command::Place(from) => {
                tools.place(world, from, self.habits.paste_mode, progress)?
            }
            Command::SetPasteMode(mode) => self.habits.paste_mode = mode,
            Command::DrawOn { from, to, pen } => {
                tools.stroke.extend(world, from, to, pen, progress)?
            }
            Command::TakeBackStroke if !tools.stroke.is_last_change(world) => {}
            Command::TakeBackStroke | Command::Undo => self.travel(Direction::Undo, progress)?,
            Command::Redo => self.travel(Direction::Redo, progress)?,

            Command::Pick(cell) => {
                let cells = world.universe.read(Rect::spanning(cell, cell), progress)?;
                self.events.send(Event::Picked(cells.get(cell)));
            }
            Command::Sample => {
                let sample =
                    analysis::Sample::taken_from(&mut world.universe, tools.selection, progress)?;
                self.events.send(Event::Sampled(sample));
            }
            Command::Select(rect) => tools.selection = rect,
            Command::SelectAll => {
                let universe = &mut world.universe;
                tools.selection =
                    universe.extent()?.bounds.or(universe.rule().topology().bounded());
            }
            Command::Cancel => tools.cancel(),
            Command::Clear => self.restart(None, progress)?,
            Command::Randomise(soup) if tools.selection.is_none() => {
                self.restart(Some(soup), progress)?
            }
            Command::Randomise(soup) => {
                tools.fill(world, "random fill", Fill::Soup(soup), progress)?
            }
            Command::Delete => tools.fill(world, "delete", Fill::Clear, progress)?,
            Command::Invert => tools.fill(world, "inversion", Fill::Invert, progress)?,
            Command::MoveSelection(by) => tools.shift(world, by, progress)?,
            Command::Turn(orientation) => tools.turn(world, orientation, progress)?,
            Command::AdvanceSelection => tools.step(world, progress)?,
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

            Command::Copy => self.copy(progress)?,
            Command::Cut => {
                self.habits.latest_copy = None;
                if tools.selection.is_some() {
                    self.copy(progress)?;
                }
                self.tools.fill(&mut self.world, "cut", Fill::Clear, progress)?;
            }
            Command::Paste(text) => {
                let text = text.given(self.habits.latest_copy.as_ref())?;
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
                let text = text.given(self.habits.latest_copy.as_ref())?;
                let draft = Draft::read(text.as_bytes(), &self.tables(), progress);
                self.adopt(draft, None, progress).context("Cannot open the clipboard")?;
            }
            Command::Recover(path) => {
                self.open(&path, progress)?;
                self.storage.files.note_unsaved(&self.world, None);
                self.world.settle_credit();
                self.storage.autosave.take_over(path);
            }
            Command::Save { path, .. } => {
                let pattern = world.pattern(progress)?;
                self.events.notice(self.storage.save(world, &pattern, &path, progress)?);
                self.events.send(Event::Saved(path));
            }

            Command::Keep { folder, name } => self.add_to_library(&folder, &name, progress)?,
            Command::Capture { lead_in, .. } => self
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
                let cells = tools.excerpt(world, progress)?.into();
                let engines = world.universe.engines();
                let census = analysis::census(engines, &cells, progress)?;
                self.statistics.findings.census = Some(Arc::new(census));
            }
        }
        Ok(())
    }

    fn copy(&mut self, progress: &Progress) -> Result<()> {
        self.habits.latest_copy = None;
        let pattern = self.tools.excerpt(&self.world, progress)?;
        self.habits.latest_copy = Some(clipboard::copy(&pattern, &self.events)?);
        Ok(())
    }

    fn identify(&mut self, progress: &Progress) -> Result<Arc<Identity>, EngineError> {
        let cells = self.tools.excerpt(&self.world, progress)?.into();
        let engines = self.world.universe.engines();
        let identity = analysis::identify(engines, &cells, USUAL_HORIZON, progress)?;
        Ok(self.statistics.findings.identity.insert(identity.into()).clone())
    }

    /// Makes the present cells the pattern's start.
    fn renumber(&mut self, progress: &Progress) -> Result<()> {
        let universe = &self.world.universe;
        let path = self.storage.files.path(&self.world).map(Into::into);
        if universe.generation() == 0 {
            self.events.notice("This is generation 0 already");
            return Ok(());
        }
        ensure!(
            universe.rule().background() != Background::Alternating
                || universe.generation().is_multiple_of(2),
            "Under this rule empty space flashes, so only an even generation can become generation 0"
        );
        self.storage.set_past_aside(&mut self.world, progress)?;
        let snapshot = Snapshot { generation: 0, ..self.world.snapshot(progress)? };
        let description = self.world.state().description.clone();
        self.world.load(Operation::Other("renumbering"), &snapshot, description, progress)?;
        self.storage.files.note_unsaved(&self.world, path);
        Ok(())
    }

    fn travel(&mut self, direction: Direction, progress: &Progress) -> Result<(), EngineError> {
        let stays = self.world.pattern_after(direction) == self.world.state().pattern;
        if !stays {
            self.storage.set_work_aside(&mut self.world, Mention::Once, progress)?;
        }
        let was_unsaved = self.is_unsaved();
        let revision = self.world.state().revision;
        self.tools.selection = self.world.travel(direction, progress)?.or(self.tools.selection);
        if stays && was_unsaved && !self.is_unsaved() && self.world.state().revision != revision {
            self.storage.autosave.discard(self.world.state().pattern);
        }
        Ok(())
    }

    fn pick_up(&mut self, draft: Draft, progress: &Progress) -> Result<()> {
        if draft.is_only_a_rule {
            return self.take_rule(&draft.rule(), progress);
        }
        self.tools.ghost = Some(Ghost::pick_up(draft, &mut self.world, &self.events, progress)?);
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
    fn restart(&mut self, soup: Option<Soup>, progress: &Progress) -> Result<(), EngineError> {
        let rule = self.world.universe.rule().clone();
        let size = rule.topology().size().map(|side| if side == 0 { OPEN_SOUP_SIDE } else { side });
        let operation = Operation::Other(if soup.is_some() { "random fill" } else { "clear" });
        let soup = soup.map(|soup| (Rect::centred(size), soup));
        let snapshot = Snapshot { rule, soup, ..Snapshot::default() };
        self.world.load(operation, &snapshot, Description::default(), progress)?;
        self.storage.files.note_opened(&self.world, None);
        Ok(())
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        self.storage.set_work_aside(&mut self.world, Mention::Once, progress)?;
        let description = Description::opened(start.info.clone(), self.habits.author.as_deref());
        self.replace(&start.snapshot, description, start.path.clone(), progress)
    }

    fn replace(
        &mut self,
        snapshot: &Snapshot,
        description: Description,
        path: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.world.load(Operation::Load, snapshot, description, progress)?;
        self.storage.files.note_opened(&self.world, path);
        (self.tools.selection, self.tools.ghost, self.statistics) = Default::default();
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

    fn add_to_library(&self, folder: &Path, name: &str, progress: &Progress) -> Result<()> {
        let mut pattern = self.tools.excerpt(&self.world, progress)?;
        ensure!(pattern.cells.population() > 0, "There are no cells to keep");
        pattern.info.set_name(name);
        let path = save_as_new(&pattern, folder, name, progress)
            .with_context(|| format!("Cannot keep it in {}", folder.display()))?;
        self.events.notice(format!("Kept in your library, as {}", path.display()));
        Ok(())
    }
}
