//! Turns the parts of a rule into gates.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, ONE, Wire, ZERO};
use crate::geometry::{Point, Rect};
use crate::rule::{Background, CENTRE, LocalRule, Neighbourhood, Rule};

/// The rows that `next_block` and `next_halo` get in `shaders/step/step.wgsl.jinja`, from the top.
pub(crate) const ROWS: [&str; 3] = ["above", "here", "below"];
/// The fields of each row: the live cells, their side neighbours, and the two bits of their sum.
pub(crate) const FIELDS: [&str; 5] = ["west", "centre", "east", "low", "high"];

/// Whether the centre of a 3×3 arrangement is born or survives, for cells as registers hold them.
pub(crate) fn lives_in_registers(rule: &LocalRule, cells: u16) -> bool {
    // Registers hold an alternating background as it is, but an always-alive one inverted.
    match rule.background() {
        Background::Alive => rule.lives_as_stored(cells, 0),
        _ => rule.lives(cells),
    }
}

/// Adds the gates for whether the centre is born or survives, from the [`FIELDS`] of the [`ROWS`].
pub(crate) fn lives(circuit: &mut Circuit, rule: &LocalRule) -> Wire {
    let next = |cells| lives_in_registers(rule, cells);
    let life = Rule::default();
    if life.local().is_some_and(|life| (0..512).all(|cells| next(cells) == life.lives(cells))) {
        return conways_life(circuit);
    }
    let centre = circuit.input("here.centre");
    if rule.counts().is_some() {
        let neighbourhood = rule.neighbourhood();
        let mut inputs = count_with_centre(circuit, neighbourhood);
        let mut table = vec![None; 2 << inputs.len()];
        for cells in 0..512 {
            let alive = u32::from(cells & CENTRE != 0);
            let index = (neighbourhood.count(cells) + alive) | (alive << inputs.len());
            table[index as usize] = Some(next(cells));
        }
        inputs.push(centre);
        smallest_diagram(circuit, &inputs, &table)
    } else {
        let inputs = nine_cells(circuit);
        let table: Vec<_> = (0..512).map(|cells| Some(next(cells))).collect();
        smallest_diagram(circuit, &inputs, &table)
    }
}

/// Whether the cell at an `offset` from the centre is live.
pub(crate) fn neighbour(circuit: &mut Circuit, offset: Point) -> Wire {
    circuit.input(format!("{}.{}", ROWS[(offset.y + 1) as usize], FIELDS[(offset.x + 1) as usize]))
}

/// Whether each of the 3×3 cells is live, in the order of the bits of an arrangement.
pub(super) fn nine_cells(circuit: &mut Circuit) -> Vec<Wire> {
    Rect::centred(Point::splat(3)).cells().map(|offset| neighbour(circuit, -offset)).collect()
}

/// The low and the high bit of the number of live cells in one of the [`ROWS`].
pub(super) fn row_sum(circuit: &mut Circuit, row: &str) -> [Wire; 2] {
    ["low", "high"].map(|field| circuit.input(format!("{row}.{field}")))
}

/// B3/S23, in nine instructions on a GPU that has the three-input `xor3`, `and_or` and `or3`.
///
/// A search found this circuit, which relies on the centre being part of `here`. The sum of all
/// nine cells is 3 or 4 unless `ruled_out`; of those, 3 is odd, and 4 needs a live centre.
fn conways_life(c: &mut Circuit) -> Wire {
    let [[above0, above1], [here0, here1], [below0, below1]] = ROWS.map(|row| row_sum(c, row));
    let centre = c.input("here.centre");
    let xor3 = |c: &mut Circuit, x, y, z| {
        let pair = c.xor(x, y);
        c.xor(pair, z)
    };
    let and_or = |c: &mut Circuit, x, y, z| {
        let both = c.and(x, y);
        c.or(both, z)
    };
    let odd = xor3(c, here0, above0, below0);
    let rounded_up = c.or(here0, odd);
    let upper_twos = xor3(c, above1, here1, rounded_up);
    let carry = c.and(above0, below0);
    let odd_twos = xor3(c, below1, carry, upper_twos);
    let too_many = and_or(c, carry, below1, odd_twos);
    let ruled_out = and_or(c, above1, upper_twos, too_many);
    let either = c.any(&[centre, odd, ruled_out]);
    c.xor(either, ruled_out)
}

/// The number of live cells in the neighbourhood and the centre together, lowest bit first.
pub(crate) fn count_with_centre(c: &mut Circuit, neighbourhood: Neighbourhood) -> Vec<Wire> {
    let pair_sum = |names: [&str; 2]| {
        let [a, b] = names.map(|name| c.input(name));
        c.add_bits(a, b, ZERO).into()
    };
    let [[above0, above1], [below0, below1]] = match neighbourhood {
        Neighbourhood::Moore => ["above", "below"].map(|row| row_sum(c, row)),
        Neighbourhood::Hexagonal => {
            [["above.west", "above.centre"], ["below.centre", "below.east"]].map(pair_sum)
        }
        Neighbourhood::VonNeumann => ["above.centre", "below.centre"].map(|a| [c.input(a), ZERO]),
    };
    let [here0, here1] = row_sum(c, "here");
    let (ones, carry) = c.add_bits(above0, below0, here0);
    let (odd_twos, four) = c.add_bits(above1, below1, here1);
    let (twos, other_four) = c.add_bits(odd_twos, carry, ZERO);
    let (fours, eights) = c.add_bits(four, other_four, ZERO);
    vec![ones, twos, fours, eights]
}

/// An output for each value of the inputs, the first being the lowest bit. `None` is "don't care".
type TruthTable = [Option<bool>];

/// Builds a binary decision diagram, moving each input in turn to where it needs the fewest gates.
pub(crate) fn smallest_diagram(circuit: &mut Circuit, inputs: &[Wire], table: &TruthTable) -> Wire {
    let build = |circuit: &mut Circuit, order: &[usize]| {
        let original = |index: usize| {
            order.iter().enumerate().map(move |(bit, from)| (index >> bit & 1) << from)
        };
        let table: Vec<_> =
            (0..table.len()).map(|index| table[original(index).sum::<usize>()]).collect();
        let inputs: Vec<Wire> = order.iter().map(|&input| inputs[input]).collect();
        diagram(circuit, &inputs, &table, &mut FxHashMap::default())
    };
    let cost = |order: &Vec<usize>| {
        let mut trial = circuit.clone();
        let output = build(&mut trial, order);
        trial.cost(&[output])
    };
    let mut order: Vec<usize> = (0..inputs.len()).collect();
    for input in 0..inputs.len() {
        order.retain(|&other| other != input);
        let trials = (0..=order.len()).map(|at| [&order[..at], &[input], &order[at..]].concat());
        order = trials.min_by_key(cost).expect("there is a place for every input");
    }
    build(circuit, &order)
}

fn diagram(
    circuit: &mut Circuit,
    inputs: &[Wire],
    table: &TruthTable,
    built: &mut FxHashMap<Vec<Option<bool>>, Wire>,
) -> Wire {
    let inverse =
        |table: &TruthTable| -> Vec<_> { table.iter().map(|bit| bit.map(|bit| !bit)).collect() };
    if !table.contains(&Some(true)) {
        return ZERO;
    } else if !table.contains(&Some(false)) {
        return ONE;
    } else if let Some(&wire) = built.get(table) {
        return wire;
    } else if let Some(&wire) = built.get(&inverse(table)) {
        return circuit.not(wire);
    }
    let (&choice, rest) = inputs.split_last().expect("a table with two values has an input");
    let (clear, set) = table.split_at(table.len() / 2);
    let wire = if let Some(both) = merge(clear, set) {
        diagram(circuit, rest, &both, built)
    } else if let Some(both) = merge(clear, &inverse(set)) {
        let when_clear = diagram(circuit, rest, &both, built);
        circuit.xor(choice, when_clear)
    } else {
        let [when_clear, when_set] = [clear, set].map(|half| diagram(circuit, rest, half, built));
        circuit.select(choice, when_clear, when_set)
    };
    built.insert(table.to_vec(), wire);
    wire
}

/// Merges two tables into one that satisfies both. None if they disagree anywhere.
fn merge(a: &TruthTable, b: &TruthTable) -> Option<Vec<Option<bool>>> {
    let merged = |(&a, &b): (&Option<bool>, &Option<bool>)| {
        a.zip(b).is_none_or(|(a, b)| a == b).then_some(a.or(b))
    };
    a.iter().zip(b).map(merged).collect()
}

/// Whether a cell is in state 1.
pub(crate) fn is_live(circuit: &mut Circuit, state: &[Wire]) -> Wire {
    let dying = circuit.any(&state[1..]);
    circuit.and_not(state[0], dying)
}

/// The next state under a Generations rule: 1 where a dead or live cell `lives`. Otherwise a live
/// or dying cell goes to the next higher state, and from the highest to 0.
pub(crate) fn next_state(
    circuit: &mut Circuit,
    state: &[Wire],
    lives: Wire,
    states: u16,
) -> Vec<Wire> {
    if states == 2 {
        return vec![lives];
    }
    let dying = circuit.any(&state[1..]);
    let live_next = circuit.and_not(lives, dying);
    let fails = circuit.and_not(state[0], lives);
    let mut step = vec![ZERO; state.len()];
    step[0] = circuit.or(dying, fails);
    let mut next = circuit.add(state, &step);
    if !states.is_power_of_two() {
        let expired = circuit.at_least(state, u32::from(states) - 1);
        next.iter_mut().for_each(|bit| *bit = circuit.and_not(*bit, expired));
    }
    next[0] = circuit.or(next[0], live_next);
    next
}
