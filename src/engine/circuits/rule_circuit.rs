//! The whole circuit of a rule whose neighbours matter in only one way: they are live or not.

use super::circuit::{Circuit, Wire};
use super::synthesis::{self, FIELDS, ROWS, count_with_centre, smallest_diagram};
use crate::geometry::{Point, Rect};
use crate::rule::{CENTRE, Family, LocalRule, Marks, Neighbourhood, Rule, Tree, bit_of};

/// A table with more states is quicker to look up, and slow to turn into gates.
const MOST_TABLE_STATES: u16 = 8;

/// History's walls never move, so the cells beside them are found once for many generations.
#[derive(Clone, Copy)]
pub(crate) struct Walls {
    /// Of the state.
    pub is_wall: Wire,
    /// Of the three rows, had they the walls for their live cells.
    pub is_beside: Wire,
}

/// Adds the gates that tell whether a cell is born or survives.
type Lives = fn(&mut Circuit, &LocalRule) -> Wire;

pub(crate) struct RuleCircuit {
    pub gates: Circuit,
    /// The elements of the array `state`: its bits, and with `walls` whether it is beside one.
    pub state: Vec<Wire>,
    /// Of the state: whether the cell counts for its neighbours.
    pub live: Wire,
    pub walls: Option<Walls>,
    /// One for each of `state`.
    pub next: Vec<Wire>,
    /// The gates that look at the neighbours.
    pub cost: usize,
    /// Whether it reads nothing of the rows above and below but their sums.
    pub needs_only_sums: bool,
}

impl RuleCircuit {
    /// None for Larger than Life, and for the rules that need their tree.
    pub fn of(rule: &Rule) -> Option<Self> {
        Self::with(rule, synthesis::lives)
    }

    /// The circuit of a rule, with another way to find whether a cell is born or survives.
    pub fn with(rule: &Rule, lives: Lives) -> Option<Self> {
        match rule.family() {
            Family::LocalRule(local) => {
                Some(Self::of_local(local, lives, rule.planes(), rule.states()))
            }
            Family::Marked(marked) if marked.marks == Marks::History => {
                Some(Self::of_history(&marked.base, lives))
            }
            Family::Table(table) => Self::of_tree(table.lookup.tree()?, rule.planes()),
            Family::Marked(_) | Family::LargerThanLife(_) => None,
        }
    }

    /// The wires of the [`FIELDS`] of each of the [`ROWS`].
    pub fn neighbour_inputs(&mut self) -> Vec<Wire> {
        let names = ROWS.iter().flat_map(|row| FIELDS.map(|field| format!("{row}.{field}")));
        names.map(|name| self.gates.input(name)).collect()
    }

    fn of_local(local: &LocalRule, lives: Lives, planes: u32, states: u16) -> Self {
        let mut gates = Circuit::new();
        let state = gates.number("state", planes);
        let live = synthesis::is_live(&mut gates, &state);
        let lives = lives(&mut gates, local);
        let next = synthesis::next_state(&mut gates, &state, lives, states);
        let needs_only_sums =
            local.neighbourhood() == Neighbourhood::Moore && local.counts().is_some();
        Self { cost: gates.cost(&[lives]), gates, state, live, walls: None, next, needs_only_sums }
    }

    /// A cell that is born or dies ends up in state 1 or 2, or if it was marked in 3 or 4.
    fn of_history(base: &LocalRule, lives: Lives) -> Self {
        let mut circuit = Self::of_local(base, lives, 1, 2);
        let c = &mut circuit.gates;
        let lives = circuit.next[0];
        let state = c.number("state", 4);
        let [alive, twos, fours, beside_wall] = [0, 1, 2, 3].map(|bit| state[bit]);
        let is_wall = c.and(twos, fours);
        let is_crushed = c.and(alive, beside_wall);
        let is_barred = c.or(is_wall, is_crushed);
        let next_alive = c.and_not(lives, is_barred);
        let changes = c.xor(alive, next_alive);
        let is_three = c.and(alive, twos);
        let is_marked = c.or(is_three, fours);
        let new_twos = c.xor(is_marked, alive);
        let new_fours = c.and(is_marked, alive);
        let next = vec![
            next_alive,
            c.select(changes, twos, new_twos),
            c.select(changes, fours, new_fours),
            beside_wall,
        ];

        let near: Vec<Wire> = match base.neighbourhood() {
            Neighbourhood::Moore => {
                let sums =
                    ROWS.iter().flat_map(|row| [format!("{row}.low"), format!("{row}.high")]);
                sums.map(|sum| c.input(sum)).collect()
            }
            others => others.offsets().map(|offset| synthesis::neighbour(c, offset)).collect(),
        };
        let walls = Some(Walls { is_wall, is_beside: c.any(&near) });
        Self { state, walls, next, ..circuit }
    }

    fn of_tree(tree: &Tree, planes: u32) -> Option<Self> {
        let states = Some(tree.states()).filter(|&states| states <= MOST_TABLE_STATES)? as u8;
        let is_live = |state: u8| !tree.are_alike_as_neighbours(0, state);
        let example = (0..states).find(|&state| is_live(state))?;
        if !(0..states).all(|state| !is_live(state) || tree.are_alike_as_neighbours(example, state))
        {
            return None;
        }
        // Every case: the centre's state, the live ones among the nine cells, and the next state.
        let cases: Vec<(u8, u16, u8)> = (0..states)
            .flat_map(|centre| (0..512).map(move |cells| (centre, cells)))
            .filter(|&(centre, cells)| (cells & CENTRE != 0) == is_live(centre))
            .map(|(centre, cells)| {
                let neighbour = |offset| example * u8::from(cells & bit_of(offset) != 0);
                let state = |offset| if offset == Point::ZERO { centre } else { neighbour(offset) };
                (centre, cells, tree.next(state))
            })
            .collect();

        let mut gates = Circuit::new();
        let state = gates.number("state", planes);
        let liveness: Vec<_> = (0..1 << planes).map(|n| (n < states).then(|| is_live(n))).collect();
        let live = smallest_diagram(&mut gates, &state, &liveness);
        // The next state by the centre's state and some `key`, if that is enough to tell it.
        let outcomes_by = |key: &dyn Fn(u16) -> usize, key_bits: usize| {
            let mut outcomes = vec![None; 1 << planes << key_bits];
            let is_consistent = cases.iter().all(|&(centre, cells, next)| {
                *outcomes[key(cells) << planes | usize::from(centre)].get_or_insert(next) == next
            });
            is_consistent.then_some(outcomes)
        };
        let counted = Neighbourhood::ALL.into_iter().find_map(|around| {
            let count = |cells: u16| (cells & (around.mask() | CENTRE)).count_ones() as usize;
            Some((around, outcomes_by(&count, 4)?))
        });
        let needs_only_sums = matches!(counted, Some((Neighbourhood::Moore, _)));
        let (key, outcomes) = match counted {
            Some((around, outcomes)) => (count_with_centre(&mut gates, around), outcomes),
            None => {
                let nine = Rect::centred(Point::splat(3)).cells();
                let key = nine.map(|offset| synthesis::neighbour(&mut gates, -offset)).collect();
                (key, outcomes_by(&usize::from, 9)?)
            }
        };
        let inputs = [&state[..], &key].concat();
        let bit = |bit: u32| {
            let table: Vec<_> =
                outcomes.iter().map(|next| next.map(|next| next >> bit & 1 == 1)).collect();
            smallest_diagram(&mut gates, &inputs, &table)
        };
        let next: Vec<Wire> = (0..planes).map(bit).collect();
        Some(Self {
            cost: gates.cost(&next),
            gates,
            state,
            live,
            walls: None,
            next,
            needs_only_sums,
        })
    }
}
