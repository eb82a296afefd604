//! What each [`Command`] does.

use anyhow::Context;

use super::document::Document;
use super::history::{Deed, Direction};

use super::worker::Work;
use super::{Command, Editor, Event, Ghost};
use crate::analysis::{self, DEFAULT_GENERATIONS};
use crate::engine::{Fill, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, Draft};
use crate::progress::Progress;

const MOVING: &str = "Moving";
const SCRUBBING: &str = "Rewinding";

impl Editor {
    /// Takes a command. Work on the cells is queued, and done by [`Editor::update`].
    pub fn handle(&mut self, command: Command) {
        let selection = self.selection;
        match command {
            Command::Run => self.start_running(),
            Command::Pause => self.pause(),
            Command::SetSpeed(speed) => self.pacer.speed = speed,
            Command::Step => self.paused("Stepping", |d, p| {
                d.go_to(Deed::Other("step"), d.universe.generation().saturating_add(1), p)
            }),
            Command::StepBack => self.paused("Stepping back", |d, p| {
                d.go_to(Deed::Other("step back"), d.universe.generation().saturating_sub(1), p)
            }),
            Command::GoTo(generation) => {
                self.paused("Going there", move |d, p| d.go_to(Deed::Other("jump"), generation, p))
            }
            Command::Scrub(generation) => {
                self.worker.withdraw(SCRUBBING);
                self.paused(SCRUBBING, move |d, p| d.go_to(Deed::Scrub, generation, p));
            }
            Command::Reset => self.paused("Resetting", Document::reset),

            Command::Draw { .. } | Command::DrawOn { .. } if self.is_running => {
                self.notify("Pause to draw")
            }
            Command::Draw { from, to, pen } => {
                self.paused("Drawing", move |d, p| d.draw(from, to, pen, false, p))
            }
            Command::DrawOn { from, to, pen } => {
                self.paused("Drawing", move |d, p| d.draw(from, to, pen, true, p))
            }
            Command::TakeBackStroke => self.paused("Undoing", |d, p| match d.stroke {
                Some(_) => Ok(d.travel(Direction::Undo, p)?),
                None => Ok(()),
            }),
            Command::Select(rect) => self.select(rect),
            Command::SelectAll => self.paused("Selecting", |d, _| {
                let all = d.universe.extent()?.bounds.or(d.universe.rule().topology().bounded());
                d.events.push(Event::Selected(all));
                Ok(())
            }),
            Command::Clear => self.paused("Clearing", |d, p| d.restart(None, p)),
            Command::Delete => self.fill_selection("delete", Fill::Clear),
            Command::Invert => self.fill_selection("inversion", Fill::Invert),
            Command::Randomise(soup) if selection.is_some() => {
                self.fill_selection("random fill", Fill::Soup(soup))
            }
            Command::Randomise(soup) => {
                self.meanwhile("Filling", move |d, p| d.restart(Some(soup), p))
            }
            Command::MoveSelection(by) => self.transplant(Orientation::IDENTITY, by),
            Command::AdvanceSelection => self.advance_selection(),
            Command::Turn(orientation) => self.turn(orientation),
            Command::SetRule(rule) => {
                self.meanwhile("Changing the rule", move |d, p| d.set_rule(&rule, p))
            }
            Command::Undo => self.paused("Undoing", |d, p| Ok(d.travel(Direction::Undo, p)?)),
            Command::Redo => self.paused("Redoing", |d, p| Ok(d.travel(Direction::Redo, p)?)),

            Command::Copy => self.worker.push("Copying", move |d, p| d.copy(selection, p)),
            Command::Cut => self.on_selection("Cutting", |d, rect, p| {
                d.copy(Some(rect), p)?;
                d.fill("cut", rect, Fill::Clear, p)
            }),
            Command::Paste(text) => self.paused("Pasting", move |d, p| {
                let draft = d.read(p, |context| Draft::read(text.as_bytes(), context));
                d.pick_up(draft.context("Cannot paste")?, p)
            }),
            Command::PickUp(entry)
                if !self.status.is_unsaved
                    && entry.draft().rule().without_grid() != self.status.rule.without_grid() =>
            {
                self.handle(Command::open_entry(entry));
            }
            Command::PickUp(entry) => self.paused("Pasting", |d, p| d.pick_up(entry.draft(), p)),
            Command::Place(middle) => self.place(middle),
            Command::Cancel => self.cancel(),

            Command::Load(start) => {
                self.paused("Loading", move |d, p| Ok(d.load(Deed::Load, &start, p)?))
            }
            Command::Open(path) => self.paused("Opening", move |d, p| {
                d.open(&path, p)?;
                d.events.push(Event::Opened(path));
                Ok(())
            }),
            Command::OpenText(text) => self.paused("Opening", move |d, p| d.open_text(&text, p)),
            Command::Save(path) => self.worker.push_saving("Saving", move |d, p| d.save(&path, p)),
            Command::Recover(path) => self.paused("Recovering", move |d, p| {
                d.open(&path, p)?;
                (d.context.path, d.context.is_edited) = (None, true);
                d.events.push(Event::Recovered(path));
                Ok(())
            }),

            Command::Identify => self.analyse("Identifying", |d, cells, p| {
                Ok(Event::Identified(analysis::identify(
                    d.universe.engine(),
                    cells,
                    DEFAULT_GENERATIONS,
                    p,
                )?))
            }),
            Command::Census => self.analyse("Counting objects", |d, cells, p| {
                Ok(Event::Counted(analysis::census(d.universe.engine(), cells, p)?))
            }),
        }
    }

    /// Pauses, then does the work.
    fn paused(&mut self, label: &'static str, work: impl Work) {
        self.is_running = false;
        self.worker.push(label, |document, progress| {
            let result = work(document, progress);
            document.recount()?;
            result
        });
    }

    /// Does the work, and then runs on if it was running.
    fn meanwhile(&mut self, label: &'static str, work: impl Work) {
        let was_running = self.is_running;
        self.paused(label, work);
        if was_running {
            self.start_running();
        }
    }

    fn start_running(&mut self) {
        if !std::mem::replace(&mut self.is_running, true) {
            self.ghost = None;
            self.pacer.restart();
            self.worker.push("Starting", |document, progress| {
                Ok(document.depart(Deed::Other("run"), progress)?)
            });
        }
    }

    fn pause(&mut self) {
        if self.is_running {
            self.paused("Counting", |_, _| Ok(()));
        }
    }

    fn cancel(&mut self) {
        if self.worker.busy().is_some_and(|busy| busy.elapsed >= super::NOTICEABLE) {
            // The selection has gone ahead to where the waiting moves would have left its cells.
            if self.worker.withdraw(MOVING) {
                self.selection = None;
            }
            self.worker.cancel();
            self.paused("Counting", |_, _| Ok(()));
        } else if self.ghost.take().is_none() {
            self.selection = None;
        }
    }

    fn on_selection(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Document, Rect, &Progress) -> anyhow::Result<()> + Send + 'static,
    ) {
        match self.selection {
            Some(rect) => {
                self.paused(label, move |document, progress| work(document, rect, progress))
            }
            None => self.notify("Select some cells first"),
        }
    }

    fn fill_selection(&mut self, label: &'static str, fill: Fill) {
        self.on_selection("Filling", move |document, rect, progress| {
            document.fill(label, rect, fill, progress)
        });
    }

    fn advance_selection(&mut self) {
        // A step that is still waiting has yet to say what the selection grows to.
        let is_stale = !self.worker.is_idle();
        self.on_selection("Stepping", move |document, rect, progress| {
            let grown = document.afloat().filter(|_| is_stale).map(|afloat| afloat.rect);
            document.advance_selection(grown.unwrap_or(rect), progress)
        });
    }

    fn turn(&mut self, orientation: Orientation) {
        if self.status.rule.local().is_some_and(|local| !local.is_symmetric(orientation)) {
            self.notify(
                "This rule lacks that symmetry, so the turned cells will behave differently",
            );
        }
        match &mut self.ghost {
            Some(ghost) => *ghost = Ghost::new(ghost.cells.turned(orientation)),
            None => self.transplant(orientation, Point::ZERO),
        }
    }

    /// Turns the selection about its middle, and moves it.
    fn transplant(&mut self, orientation: Orientation, by: Point) {
        let Some(from) = self.selection else { return self.notify("Select some cells first") };
        let size = orientation.size(from.size());
        // Halving each size on its own brings four quarter turns back to where they began.
        let onto = Rect::new(from.min() + from.size() / 2 - size / 2 + by, size);
        if !self.status.rule.topology().extent().encloses(onto) {
            return self.notify("The selection would not fit in the grid");
        }
        self.selection = Some(onto);

        self.paused(MOVING, move |document, progress| {
            let moved = document.transplant(from, orientation, onto, progress);
            document.events.extend(moved.is_err().then_some(Event::Selected(Some(from))));
            moved
        });
    }

    fn place(&mut self, middle: Point) {
        let Some(ghost) = self.ghost.take() else { return };
        self.paused("Pasting", move |document, progress| {
            let mut cells = Cells::clone(&ghost.cells);
            cells.translate(ghost.around(middle).min());
            // The rule may have lost states since the ghost was made.
            let states = document.universe.rule().states();
            if u16::from(cells.highest_state()) >= states {
                cells.map_states(|state| u8::from(state == 1));
            }
            document.place(&cells, progress)
        });
    }

    fn analyse(
        &mut self,
        label: &'static str,
        find: fn(&Document, &Snapshot, &Progress) -> anyhow::Result<Event>,
    ) {
        let selection = self.selection;
        self.paused(label, move |document, progress| {
            let pattern = document.excerpt(selection, progress)?;
            let found = find(document, &pattern.into(), progress)?;
            document.events.push(found);
            Ok(())
        });
    }
}
