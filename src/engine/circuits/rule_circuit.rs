//! The complete circuit of a rule in which a neighbour matters only by being live or not.

use super::circuit::{Circuit, Wire};
use super::synthesis::{self, FIELDS, ROWS, count_with_centre, smallest_diagram};
use crate::geometry::Point;
use crate::rule::{CENTRE, DecisionTree, Family, LocalRule, Marks, Neighbourhood, Rule, bit_of};

/// A table with more states is quicker to look up, and slow to turn into gates.
const MAX_TABLE_STATES: u16 = 8;

/// History's walls never move, so the cells beside them are found once for many generations.
#[derive(Clone, Copy)]
pub(crate) struct Walls {
    /// Whether a cell is a wall, computed from its state.
    pub is_wall: Wire,
    /// Whether a cell is beside a wall, given three rows that hold walls in place of live cells.
    pub is_beside: Wire,
}

/// Adds the gates that tell whether a cell is born or survives.
type LivesBuilder = fn(&mut Circuit, &LocalRule) -> Wire;

pub(crate) struct RuleCircuit {
    pub gates: Circuit,
    /// The WGSL array `state`: the state's bits, and with `walls` a bit for "beside a wall".
    pub state: Vec<Wire>,
    /// Whether a cell counts as live for its neighbours, computed from its state.
    pub live: Wire,
    pub walls: Option<Walls>,
    /// The next value of each wire of `state`.
    pub next: Vec<Wire>,
    /// The number of two-input gates that evaluate the neighbours.
    pub cost: usize,
    /// Whether the circuit reads nothing of the rows above and below but their sums.
    pub needs_only_sums: bool,
}

impl RuleCircuit {
    /// The circuit of a rule. None for Larger than Life, and for rules that must be looked up.
    pub fn of(rule: &Rule) -> Option<Self> {
        Self::with(rule, synthesis::lives)
    }

    /// Like [`Self::of`], but `lives` builds the gates for whether a cell is born or survives.
    pub fn with(rule: &Rule, lives: LivesBuilder) -> Option<Self> {
        match rule.family() {
            Family::Local(local) => {
                Some(Self::of_local(local, lives, rule.planes(), rule.states()))
            }
            Family::Marked(marked) if marked.marks == Marks::History => {
                Some(Self::of_history(&marked.base, lives))
            }
            Family::Table(table) => Self::of_tree(table.lookup.tree()?, rule.planes()),
            Family::Marked(_) | Family::LargerThanLife(_) => None,
        }
    }

    pub fn neighbour_inputs(&mut self) -> Vec<Wire> {
        let names = ROWS.iter().flat_map(|row| FIELDS.map(|field| format!("{row}.{field}")));
        names.map(|name| self.gates.input(name)).collect()
    }

    fn of_local(local: &LocalRule, lives: LivesBuilder, planes: u32, states: u16) -> Self {
        let mut gates = Circuit::new();
        let state = gates.number("state", planes);
        let live = synthesis::is_live(&mut gates, &state);
        let lives = lives(&mut gates, local);
        let next = synthesis::next_state(&mut gates, &state, lives, states);
        let needs_only_sums =
            local.neighbourhood() == Neighbourhood::Moore && local.counts().is_some();
        Self { cost: gates.cost(&[lives]), gates, state, live, walls: None, next, needs_only_sums }
    }

    /// The circuit of a History rule. A cell that is born or dies goes to state 1 or 2, or to 3 or
    /// 4 if it was marked.
    fn of_history(base: &LocalRule, lives: LivesBuilder) -> Self {
        let mut circuit = Self::of_local(base, lives, 1, 2);
        let c = &mut circuit.gates;
        let lives = circuit.next[0];
        let state = c.number("state", 4);
        let [alive, twos, fours, beside_wall] = [0, 1, 2, 3].map(|bit| state[bit]);
        let is_wall = c.and(twos, fours);
        let is_killed = c.and(alive, beside_wall);
        let cannot_live = c.or(is_wall, is_killed);
        let next_alive = c.and_not(lives, cannot_live);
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
            Neighbourhood::Moore => ROWS.map(|row| synthesis::row_sum(c, row)).concat(),
            others => others.offsets().map(|offset| synthesis::neighbour(c, offset)).collect(),
        };
        let walls = Some(Walls { is_wall, is_beside: c.any(&near) });
        Self { state, walls, next, ..circuit }
    }

    /// The circuit of a decision tree, if it has few states and all live neighbours count alike.
    fn of_tree(tree: &DecisionTree, planes: u32) -> Option<Self> {
        let states = Some(tree.states()).filter(|&states| states <= MAX_TABLE_STATES)? as u8;
        let is_live = |state: u8| !tree.are_alike_as_neighbours(0, state);
        let example = (0..states).find(|&state| is_live(state))?;
        let counts_alike = |state| !is_live(state) || tree.are_alike_as_neighbours(example, state);
        if !(0..states).all(counts_alike) {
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
        // Tabulates the next state by the centre's state and a `key` of the nine cells. None if
        // those two do not determine it.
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
            None => (synthesis::nine_cells(&mut gates), outcomes_by(&usize::from, 9)?),
        };
        let inputs = [&state[..], &key].concat();
        let bit = |bit: u32| {
            let table: Vec<_> =
                outcomes.iter().map(|next| next.map(|next| next >> bit & 1 == 1)).collect();
            smallest_diagram(&mut gates, &inputs, &table)
        };
        let next: Vec<Wire> = (0..planes).map(bit).collect();
        let cost = gates.cost(&next);
        Some(Self { cost, gates, state, live, walls: None, next, needs_only_sums })
    }
}
