//! Checks the editor under random commands against a model that is too simple to be wrong.

use std::collections::BTreeSet;

use super::*;
use crate::engine::soup_cell;
use crate::rule::MARKED;

/// The number of kinds of change that [`Model::act`] can make.
const KINDS: u32 = 22;
const RULES: [&str; 7] = [
    "B3/S23",
    "B3/S23",
    "23/3/4",
    "B3/S23:T20,17",
    "B36/S23:P30,9",
    "23/3/4:T20,17",
    "LifeHistory",
];

/// The simplest possible editor: it keeps whole copies, and steps with the reference.
#[derive(Clone, Default)]
struct Model {
    cells: Cells,
    rule: Rule,
    generation: u64,
    edited_at: u64,
    edited_cells: Cells,
}

impl Model {
    fn go_to(&mut self, generation: u64) {
        if generation < self.generation {
            self.generation = self.edited_at;
            self.cells = self.edited_cells.clone();
        }
        let from = self.generation;
        self.cells = reference::run(&self.cells, &self.rule, from, generation - from);
        self.generation = generation;
    }

    /// The cell of the grid that is seen at `cell`, which differs only beyond a torus's edge.
    fn wrap(&self, cell: Point) -> Point {
        self.rule.topology().plain_torus().map_or(cell, |torus| torus.wrap(cell))
    }

    /// Whether `rect` has room on the grid, where it may cross a torus's seam.
    fn fits(&self, rect: Rect) -> bool {
        match self.rule.topology().plain_torus() {
            Some(torus) => rect.size().cmple(torus.size()).all(),
            None => self.rule.topology().extent().encloses(rect),
        }
    }

    fn cells_in(&self, rect: Rect) -> Cells {
        rect.cells().map(|cell| (cell, self.cells.get(self.wrap(cell)))).collect()
    }

    /// Gives each cell of `rect` a `new` state, from its place and its old state.
    fn set_all(&mut self, rect: Rect, new: impl Fn(Point, u8) -> u8) {
        for (seen, cell) in Vec::from_iter(rect.cells().map(|seen| (seen, self.wrap(seen)))) {
            self.cells.set(cell, new(seen, self.cells.get(cell)));
        }
    }

    /// Empties `rect`, and merges `cells` into what is left.
    fn replace(&mut self, rect: Rect, cells: &Cells) {
        self.set_all(rect, |_, _| 0);
        cells.to_vec().into_iter().for_each(|(cell, state)| self.cells.set(self.wrap(cell), state));
    }

    /// What `cells` were 4 `periods` generations ago, if they are a glider or stand still that long.
    fn past_of(&self, cells: &Cells, periods: i64) -> Option<Cells> {
        (self.rule == Rule::default()).then_some(())?;
        let later = reference::run(cells, &self.rule, 0, 4);
        let by = later.bounds()?.min() - cells.bounds()?.min();
        let moved = |times: i64| {
            Cells::from_iter(
                cells.to_vec().into_iter().map(|(cell, state)| (cell + by * times, state)),
            )
        };
        (moved(1) == later).then(|| moved(-periods))
    }

    /// The cells that a fill from `start` reaches, unless it leaks out of the pattern's surroundings.
    fn flooded(&self, start: Point) -> Option<Vec<Point>> {
        let mut reached = vec![start];
        let mut seen = BTreeSet::from([start.to_array()]);
        for index in 0.. {
            let Some(&cell) = reached.get(index) else { break };
            (cell.abs().max_element() < 40).then_some(())?;
            let beside = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y]
                .map(|side| self.rule.topology().resolve(cell + side));
            let is_alike = |&other: &Point| self.cells.get(other) == self.cells.get(start);
            reached.extend(
                beside
                    .into_iter()
                    .flatten()
                    .filter(is_alike)
                    .filter(|other| seen.insert(other.to_array())),
            );
        }
        Some(reached)
    }

    /// Makes a random change of this `kind` to the model, and returns the commands that should do
    /// the same to the editor. Returns `None` if that change is impossible or would do nothing.
    fn act(&mut self, kind: u32, random: &mut StdRng) -> Option<Vec<Command>> {
        let grid = self.rule.topology().extent();
        let mut point = || Point::new(random.random_range(-12..12), random.random_range(-12..12));
        let a = point();
        let b = point();
        let by = point() / 4;
        let spanned = Rect::spanning(a, b);
        let may_wrap = spanned.size().cmplt(grid.size()).all() && self.fits(spanned);
        let rect = if may_wrap { spanned } else { spanned.intersection(grid)? };
        let on_selection = |command: Command| vec![Select(Some(rect)).into(), command];
        let selected = self.cells_in(rect);
        let state = random.random_range(0..self.rule.states()) as u8;
        let commands = match kind {
            0..=2 => {
                let earliest = self.generation.saturating_sub(9).max(self.edited_at);
                let goal = random.random_range(earliest..self.generation + 9);
                (goal != self.generation).then(|| self.go_to(goal))?;
                return Some(vec![GoTo(goal).into()]);
            }
            3 => {
                grid.contains(a)
                    .then(|| self.set_all(Rect::of_cell(a), |_, old| u8::from(old != 1)))?;
                vec![click(a.x, a.y)]
            }
            4 => {
                self.set_all(rect, |_, old| u8::from(old == 0));
                on_selection(Invert.into())
            }
            5 => {
                grid.encloses(rect).then_some(())?;
                let soup = Soup::new(Density::new(0.3), random.random());
                self.set_all(rect, |cell, _| soup_cell(soup, cell - rect.min()).into());
                on_selection(FillCommand::Randomise(soup).into())
            }
            6 => {
                let turn = Orientation::all().nth(random.random_range(0..12) % 8)?;
                let by = if turn == Orientation::IDENTITY { by } else { Point::ZERO };
                let size = turn.size(rect.size());
                let onto = Rect::new(rect.min() + rect.size() / 2 - size / 2 + by, size);
                self.fits(onto).then_some(())?;
                let place = |cell: Point| onto.min() + turn.apply(cell - rect.min(), rect.size());
                self.replace(
                    rect,
                    &selected
                        .to_vec()
                        .into_iter()
                        .map(|(cell, state)| (place(cell), state))
                        .collect(),
                );
                on_selection(
                    if turn == Orientation::IDENTITY { Move(by) } else { Turn(turn) }.into(),
                )
            }
            7 => {
                grid.intersection(Rect::new(a - 1, Point::splat(3)))?;
                let torus = self.rule.topology().plain_torus().filter(|torus| torus.contains(a));
                for (cell, state) in cells_of(GLIDER, (a - 1).into()).to_vec() {
                    self.cells.set(torus.map_or(cell, |torus| torus.wrap(cell)), state);
                }
                vec![Paste(GLIDER.into()).into(), Place(a).into()]
            }
            8 => {
                let next = rule(RULES[random.random_range(0..RULES.len())]);
                (next != self.rule).then_some(())?;
                self.cells.map_states(|state| next.convert_state(&self.rule, state));
                self.rule = next.clone();
                vec![RuleCommand::Set(next).into()]
            }
            9 => {
                let stepped = reference::step(&selected, &self.rule.unbounded(), self.generation);
                stepped.bounds().is_none_or(|bounds| self.fits(bounds)).then_some(())?;
                self.replace(rect, &stepped);
                on_selection(Advance.into())
            }
            10 => {
                self.cells = Cells::default();
                self.generation = 0;
                vec![FileCommand::Clear.into()]
            }
            11 => {
                self.set_all(rect, |_, _| 0);
                on_selection(Delete.into())
            }
            12 => {
                self.set_all(rect, |_, _| state);
                on_selection(FillCommand::FillWith(state).into())
            }
            13 => {
                self.rule.marks()?;
                let (new, command) = if random.random() {
                    (MARKED, FillCommand::Mark)
                } else {
                    (1, FillCommand::Unmark)
                };
                self.set_all(rect, |_, old| if old % 2 == 1 { new } else { old });
                on_selection(command.into())
            }
            14 => {
                let tile = selected.bounds()?;
                self.set_all(rect, |cell, _| selected.get(tile.wrap(cell)));
                on_selection(FillCommand::Tile.into())
            }
            15 => {
                let tile = Rect::new(rect.min(), Point::new(5, 4));
                self.set_all(rect, |cell, _| glider_at(rect.x, rect.y).get(tile.wrap(cell)));
                on_selection(FillCommand::TileWith(format!("x = 5, y = 4\n{GLIDER}").into()).into())
            }
            16 => {
                self.cells = Cells::default();
                self.replace(rect, &selected);
                on_selection(FillCommand::ClearOutside.into())
            }
            17 => {
                self.set_all(rect, |_, _| 0);
                self.cells = reference::step(&self.cells, &self.rule, self.generation);
                self.replace(Rect::EMPTY, &selected);
                on_selection(FillCommand::AdvanceOutside.into())
            }
            18 => {
                (grid.contains(a) && self.cells.get(a) != state).then_some(())?;
                self.flooded(a)?.into_iter().for_each(|cell| self.cells.set(cell, state));
                vec![DrawCommand::Flood { cell: a, state }.into()]
            }
            19 => {
                let past = self.past_of(&cells_of(GLIDER, (a - 1).into()), 2)?;
                self.replace(Rect::EMPTY, &past);
                commands![Paste(GLIDER.into()), Rewind(8), Place(a)].into()
            }
            20 => {
                let around = Rect::centred(Point::splat(9));
                let places =
                    self.cells.to_vec().into_iter().map(|(cell, _)| around.translated(cell));
                let past_in = |rect| Some((rect, self.past_of(&self.cells_in(rect), 3)?));
                let (rect, past) = places.take(60).find_map(past_in)?;
                self.replace(rect, &past);
                commands![Select(Some(rect)), Rewind(12)].into()
            }
            _ => {
                self.cells = self.past_of(&self.cells, 1)?;
                self.generation = self.generation.saturating_sub(4);
                commands![Select(None), Rewind(4)].into()
            }
        };
        self.cells.crop(self.rule.topology().extent());
        self.edited_at = self.generation;
        self.edited_cells = self.cells.clone();
        Some(commands)
    }
}

#[test]
fn thousands_of_random_commands_agree_with_a_simple_model() {
    use EngineChoice::{Auto, Cpu, HashLife};
    agree_with_the_model(&[(0, Cpu), (1, HashLife), (3, Cpu), (4, Auto)], &[Cpu, HashLife, Auto]);
}

#[test]
fn random_commands_agree_with_the_model_on_the_gpu_and_across_all_engines() {
    use EngineChoice::{Auto, Cpu, Gpu, HashLife};
    agree_with_the_model(&[(5, Gpu), (2, Auto)], &[Gpu, Cpu, HashLife, Auto]);
}

/// Runs each pass with its seed and engine. A pass under `Auto` also switches among the `choices`.
fn agree_with_the_model(passes: &[(u64, EngineChoice)], choices: &[EngineChoice]) {
    for &(seed, choice) in passes {
        let mut random = StdRng::seed_from_u64(seed);
        let mut editor = editor_on(choice, Snapshot::default());
        let mut model = Model::default();
        let mut past = Vec::new();
        let mut future = Vec::new();
        let mut kinds_done = BTreeSet::new();
        // A pass goes on until every kind of change has been made at least once.
        for round in 0.. {
            if round >= 800 && kinds_done.len() == KINDS as usize {
                break;
            }
            assert!(round < 20_000, "seed {seed} has made only the changes {kinds_done:?}");
            let commands = match random.random_range(0..10) {
                0..=2 => {
                    future.extend(past.pop().map(|earlier| std::mem::replace(&mut model, earlier)));
                    vec![Undo.into()]
                }
                3 | 4 => {
                    past.extend(future.pop().map(|later| std::mem::replace(&mut model, later)));
                    vec![Redo.into()]
                }
                5 if choice == EngineChoice::Auto => {
                    let next = choices[random.random_range(0..choices.len())];
                    vec![SettingCommand::Engine(next).into()]
                }
                _ => {
                    let before = model.clone();
                    let kind = random.random_range(0..KINDS);
                    let Some(commands) = model.act(kind, &mut random) else { continue };
                    kinds_done.insert(kind);
                    past.push(before);
                    future.clear();
                    commands
                }
            };
            let said = editor.run(commands);
            let context = format!("seed {seed}, round {round}: {said}");
            assert_same(&editor.cells(), &model.cells, context);
            let status = editor.status();
            assert_eq!((status.generation, &status.rule), (model.generation, &model.rule));
            assert_eq!(status.extents.with_marks.population, model.cells.population().into());
        }
    }
}
