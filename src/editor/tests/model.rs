//! Checks the editor under random commands against a model that is too simple to be wrong.

use super::*;
use crate::engine::soup_cell;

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

    /// Makes a random change to the model, and returns the commands that should do the same to the
    /// editor. Returns `None` if the change that was drawn is impossible or would do nothing.
    fn act(&mut self, random: &mut StdRng) -> Option<Vec<Command>> {
        let grid = self.rule.topology().extent();
        let mut point = || Point::new(random.random_range(-12..12), random.random_range(-12..12));
        let a = point();
        let b = point();
        let by = point() / 4;
        let rect = Rect::spanning(a, b).intersection(grid)?;
        let on_selection = |command| vec![Select(Some(rect)).into(), command];
        let before = self.cells.clone();
        let commands = match random.random_range(0..11) {
            0..=2 => {
                let earliest = self.generation.saturating_sub(9).max(self.edited_at);
                let goal = random.random_range(earliest..self.generation + 9);
                (goal != self.generation).then(|| self.go_to(goal))?;
                return Some(vec![GoTo(goal).into()]);
            }
            3 => {
                grid.contains(a).then(|| self.cells.set(a, u8::from(before.get(a) == 0)))?;
                vec![click(a.x, a.y)]
            }
            4 => {
                rect.cells().for_each(|cell| self.cells.set(cell, u8::from(before.get(cell) == 0)));
                on_selection(Invert.into())
            }
            5 => {
                let soup = Soup::new(Density::new(0.3), random.random());
                for cell in rect.cells() {
                    self.cells.set(cell, soup_cell(soup, cell - rect.min()).into());
                }
                on_selection(SelectionCommand::Randomise(soup).into())
            }
            6 => {
                let turn = Orientation::all().nth(random.random_range(0..8))?;
                let by = if turn == Orientation::IDENTITY { by } else { Point::ZERO };
                let size = turn.size(rect.size());
                let onto = Rect::new(rect.min() + rect.size() / 2 - size / 2 + by, size);
                grid.encloses(onto).then_some(())?;
                rect.cells().for_each(|cell| self.cells.set(cell, 0));
                for cell in rect.cells() {
                    let target = onto.min() + turn.apply(cell - rect.min(), rect.size());
                    self.cells.set(target, before.get(cell));
                }
                let command = if turn == Orientation::IDENTITY { Move(by) } else { Turn(turn) };
                on_selection(command.into())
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
                let rules = ["B3/S23", "23/3/4", "B3/S23:T20,17", "B36/S23:P30,9", "23/3/4:T20,17"];
                let next = rule(rules[random.random_range(0..rules.len())]);
                (next != self.rule).then_some(())?;
                let states = next.states();
                self.cells.map_states(|state| if u16::from(state) < states { state } else { 0 });
                self.rule = next.clone();
                vec![RuleCommand::Set(next).into()]
            }
            9 => {
                let mut alone = before.clone();
                alone.crop(rect);
                let stepped = reference::step(&alone, &self.rule.unbounded(), self.generation);
                stepped.bounds().is_none_or(|bounds| grid.encloses(bounds)).then_some(())?;
                rect.cells().for_each(|cell| self.cells.set(cell, 0));
                stepped.to_vec().into_iter().for_each(|(cell, state)| self.cells.set(cell, state));
                on_selection(Advance.into())
            }
            _ if random.random_ratio(1, 4) => {
                self.cells = Cells::default();
                self.generation = 0;
                vec![FileCommand::Clear.into()]
            }
            _ => {
                rect.cells().for_each(|cell| self.cells.set(cell, 0));
                on_selection(Delete.into())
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
        for round in 0..800 {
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
                    let Some(commands) = model.act(&mut random) else { continue };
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
            assert_eq!(status.extents.live.population, model.cells.population().into());
        }
    }
}
