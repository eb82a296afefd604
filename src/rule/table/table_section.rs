//! Parses the `@TABLE` section: transitions with variables, of which the first match is taken.

use std::collections::BTreeMap;

use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::parsing::{ParseError, Parsed, number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut words = [0; 4];
        states.into_iter().for_each(|state| words[usize::from(state / 64)] |= 1 << (state % 64));
        Self(words)
    }

    pub fn has(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// Whether the two sets have a state in common.
    pub fn intersects(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (own, other)| common | own & other) != 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros() as u8;
            *word &= *word - 1;
            Some(64 * index as u8 + bit)
        })
    }

    /// The parts of this set inside and outside `other`. An empty part is left out.
    pub fn split_by(self, other: Self) -> impl Iterator<Item = Self> {
        let part = |flip: u64| Self(std::array::from_fn(|n| self.0[n] & (other.0[n] ^ flip)));
        [part(0), part(u64::MAX)].into_iter().filter(|part| *part != Self::default())
    }
}

/// The rearrangements of its neighbours that a transition also applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableSymmetry {
    /// `turns` evenly spaced rotations of the ring, each mirrored left to right too if `reflects`.
    Ring { turns: usize, reflects: bool },
    /// Every permutation of the neighbours.
    Permute,
}

impl TableSymmetry {
    /// Every rotation and reflection of `cells`, which holds a centre and then its `neighbours`.
    /// Permutations are never listed, so `Permute` gives only `cells` itself.
    pub fn arrangements<T: Copy>(self, mut cells: [T; 9], neighbours: usize) -> Vec<[T; 9]> {
        let Self::Ring { turns, reflects } = self else { return vec![cells] };
        let mut arrangements = Vec::new();
        for _ in 0..=usize::from(reflects) {
            for _ in 0..turns {
                arrangements.push(cells);
                cells[1..=neighbours].rotate_left(neighbours / turns);
            }
            cells[2..=neighbours].reverse();
        }
        arrangements
    }
}

const fn ring(turns: usize, reflects: bool) -> TableSymmetry {
    TableSymmetry::Ring { turns, reflects }
}

#[derive(PartialEq)]
struct TableNeighbourhood {
    name: &'static str,
    /// The centre, and then its neighbours clockwise.
    cells: &'static [Point],
    /// The symmetries that it takes besides `none` and `permute`.
    symmetries: &'static [(&'static str, TableSymmetry)],
}

#[rustfmt::skip]
const NEIGHBOURHOODS: [TableNeighbourhood; 4] = [
    TableNeighbourhood { name: "vonNeumann", cells: &[C, N, E, S, W], symmetries: &[
        ("rotate4", ring(4, false)), ("rotate4reflect", ring(4, true)), ("reflect_horizontal", ring(1, true)),
    ] },
    TableNeighbourhood { name: "Moore", cells: &[C, N, NE, E, SE, S, SW, W, NW], symmetries: &[
        ("rotate4", ring(4, false)), ("rotate4reflect", ring(4, true)), ("reflect_horizontal", ring(1, true)),
        ("rotate8", ring(8, false)), ("rotate8reflect", ring(8, true)),
    ] },
    TableNeighbourhood { name: "hexagonal", cells: &[C, N, E, SE, S, W, NW], symmetries: &[
        ("rotate2", ring(2, false)), ("rotate3", ring(3, false)), ("rotate6", ring(6, false)),
        ("rotate6reflect", ring(6, true)),
    ] },
    TableNeighbourhood { name: "oneDimensional", cells: &[C, W, E], symmetries: &[("reflect", ring(2, false))] },
];

/// A transition without bound variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TableTransition {
    /// The states that match, for each of the table's cells. Any further entries are empty.
    pub inputs: [StateSet; 9],
    pub output: u8,
}

/// A variable that appears more than once in a line, and has the same value in each place.
#[derive(Debug, PartialEq, Eq)]
struct BoundVariable {
    values: Vec<u8>,
    /// The indices of the inputs at which the variable appears.
    inputs: Vec<usize>,
    is_output: bool,
}

/// One line of a table. It stands for a transition for each assignment to its bound variables.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TableLine {
    /// The line as it would be if no variable were bound.
    pub unbound: TableTransition,
    bound: Vec<BoundVariable>,
}

impl From<TableTransition> for TableLine {
    fn from(unbound: TableTransition) -> Self {
        Self { unbound, bound: Vec::new() }
    }
}

impl TableLine {
    pub fn transition_count(&self) -> usize {
        self.bound.iter().fold(1, |all, bound| bound.values.len().saturating_mul(all))
    }

    /// The line's transitions whose bound variables have values in `among`, in Golly's order.
    pub fn transitions(&self, among: StateSet) -> impl Iterator<Item = TableTransition> {
        let allowed = move |bound: &BoundVariable| {
            bound.values.iter().copied().filter(|&value| among.has(value)).collect()
        };
        let values: Vec<Vec<u8>> = self.bound.iter().map(allowed).collect();
        (0..values.iter().map(Vec::len).product()).map(move |mut binding: usize| {
            let mut transition = self.unbound;
            for (bound, values) in self.bound.iter().zip(&values) {
                let value = values[binding % values.len()];
                binding /= values.len();
                for &place in &bound.inputs {
                    transition.inputs[place] = StateSet::of([value]);
                }
                transition.output = if bound.is_output { value } else { transition.output };
            }
            transition
        })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct TransitionTable {
    pub states: u16,
    pub cells: &'static [Point],
    pub symmetry: TableSymmetry,
    pub lines: Vec<TableLine>,
}

#[derive(Default)]
struct TableParser<'a> {
    states: Option<u16>,
    neighbourhood: Option<&'static TableNeighbourhood>,
    symmetry: Option<TableSymmetry>,
    /// The variables, sorted by name because bound variables take their values in that order.
    variables: BTreeMap<&'a str, Vec<u8>>,
    lines: Vec<TableLine>,
}

fn words<'a>(text: &'a str, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
    text.split(separators).filter(|word| !word.is_empty())
}

/// The choice with this `name`, or else an error that lists the choices for `what`.
fn choose<'a, T>(what: &str, name: &str, choices: impl Iterator<Item = (&'a str, T)>) -> Parsed<T> {
    let mut names = Vec::new();
    for (known, choice) in choices {
        if known.eq_ignore_ascii_case(name) {
            return Ok(choice);
        }
        names.push(known);
    }
    Err(format!("{what} must be one of {}, not {name:?}", names.join(", ")))
}

impl<'a> TableParser<'a> {
    fn parse_line(&mut self, line: &'a str) -> Parsed<()> {
        let (first, rest) = line.split_once([' ', ':']).unwrap_or((line, ""));
        let value = rest.trim_start_matches([' ', ':']);
        let old_states = self.states;
        let old_neighbourhood = self.neighbourhood;
        match first.to_ascii_lowercase().as_str() {
            "n_states" => self.states = Some(number(value, 2..=256, "n_states")? as u16),
            "neighborhood" => {
                let choices = NEIGHBOURHOODS.iter().map(|choice| (choice.name, choice));
                self.neighbourhood = Some(choose("neighborhood", value, choices)?);
            }
            "symmetries" => {
                let own = self.neighbourhood.ok_or("neighborhood must come before symmetries")?;
                let common = [("none", ring(1, false)), ("permute", TableSymmetry::Permute)];
                let choices = common.iter().chain(own.symmetries).copied();
                self.symmetry = Some(choose("symmetries", value, choices)?);
            }
            "var" => return self.parse_variable(rest),
            _ => return self.parse_transition(line),
        }
        let is_changed = old_states.is_some() && old_states != self.states
            || old_neighbourhood.is_some() && old_neighbourhood != self.neighbourhood;
        if is_changed { Err(format!("{first} is given twice")) } else { Ok(()) }
    }

    fn header(&self) -> Parsed<(u16, &'static [Point], TableSymmetry)> {
        let missing = "n_states, neighborhood and symmetries must come first";
        let cells = self.neighbourhood.ok_or(missing)?.cells;
        Ok((self.states.ok_or(missing)?, cells, self.symmetry.ok_or(missing)?))
    }

    /// The states that a variable or number stands for. As in Golly, any text may follow a number.
    fn values(&self, word: &str) -> Parsed<Vec<u8>> {
        let digits = &word[..word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len())];
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        } else if digits.is_empty() {
            return Err(format!("{word:?} is neither a state nor a variable"));
        }
        let (states, ..) = self.header()?;
        Ok(vec![number(digits, 0..=u32::from(states) - 1, "a state")? as u8])
    }

    fn parse_variable(&mut self, text: &'a str) -> Parsed<()> {
        let mut words = words(text, &['=', ' ', '{', ',', '}']);
        let name = words.next();
        let mut values = Vec::new();
        for word in words {
            let new: Vec<u8> =
                self.values(word)?.into_iter().filter(|n| !values.contains(n)).collect();
            values.extend(new);
        }
        let name = name.filter(|_| !values.is_empty()).ok_or("write a variable as var a={0,1}")?;
        self.variables.insert(name, values);
        Ok(())
    }

    fn parse_transition(&mut self, line: &str) -> Parsed<()> {
        let (states, cells, _) = self.header()?;
        let mut entries: Vec<&str> = words(line, &[',', ' ']).collect();
        // With up to ten states and no variables, a transition may be a plain run of digits.
        if entries.first().is_some_and(|first| first.len() > cells.len())
            && states <= 10
            && self.variables.is_empty()
        {
            entries = entries[0].split_inclusive(|_| true).collect();
        }
        let entries = entries.get(..=cells.len()).ok_or_else(|| {
            format!("a transition has {} entries, and this has {}", cells.len() + 1, entries.len())
        })?;
        let values = entries.iter().map(|entry| self.values(entry)).collect::<Parsed<Vec<_>>>()?;

        let places = |name| (0..entries.len()).filter(move |&place| entries[place] == name);
        let bound: BTreeMap<&str, &Vec<u8>> = (entries.iter().copied().zip(&values))
            .filter(|&(name, values)| values.len() > 1 && places(name).count() > 1)
            .collect();
        let output = entries[cells.len()];
        if values[cells.len()].len() > 1 && !bound.contains_key(output) {
            return Err(format!(
                "the result {output:?} has no one value, as it is not among the inputs"
            ));
        }
        let input = |place: usize| values[..cells.len()].get(place).into_iter().flatten().copied();
        let inputs = std::array::from_fn(|place| StateSet::of(input(place)));
        let bound = bound.into_iter().map(|(name, values)| BoundVariable {
            values: values.clone(),
            inputs: places(name).filter(|&place| place < cells.len()).collect(),
            is_output: name == output,
        });
        let unbound = TableTransition { inputs, output: values[cells.len()][0] };
        self.lines.push(TableLine { unbound, bound: bound.collect() });
        Ok(())
    }
}

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
) -> Result<TransitionTable, ParseError> {
    let mut parser = TableParser::default();
    for (number, line) in lines {
        parser.parse_line(line).map_err(ParseError::at_line(number))?;
    }
    let (states, cells, symmetry) = parser.header()?;
    Ok(TransitionTable { states, cells, symmetry, lines: parser.lines })
}
