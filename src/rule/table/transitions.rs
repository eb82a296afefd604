//! The `@TABLE` section: transitions with variables, of which the first that matches is taken.

use std::collections::BTreeMap;

use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::parsing::{ParseError, Parsed, number};

/// A set of states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct States([u64; 4]);

impl States {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut words = [0; 4];
        states.into_iter().for_each(|state| words[usize::from(state / 64)] |= 1 << (state % 64));
        Self(words)
    }

    pub fn has(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// Whether the two have a state in common.
    pub fn meets(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (own, other)| common | own & other) != 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let (place, word) = self.0.iter_mut().enumerate().find(|word| *word.1 != 0)?;
            let bit = word.trailing_zeros() as u8;
            *word &= *word - 1;
            Some(64 * place as u8 + bit)
        })
    }

    /// Its parts inside and outside of `other`, unless they are empty.
    pub fn split_by(self, other: Self) -> impl Iterator<Item = Self> {
        let part = |flip: u64| Self(std::array::from_fn(|n| self.0[n] & (other.0[n] ^ flip)));
        [part(0), part(u64::MAX)].into_iter().filter(|part| *part != Self::default())
    }
}

/// The arrangements of its neighbours that a transition stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// So many even turns of their ring, and perhaps the left-right mirror image of each.
    Ring {
        turns: usize,
        reflects: bool,
    },
    Permute,
}

impl Symmetry {
    /// The ways in which a centre and so many `neighbours` after it can be turned and mirrored.
    /// Under `permute` there is only the one way given, as those are never listed.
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

const fn ring(turns: usize, reflects: bool) -> Symmetry {
    Symmetry::Ring { turns, reflects }
}

#[derive(PartialEq)]
struct Neighbourhood {
    name: &'static str,
    /// The centre, and then its neighbours clockwise.
    cells: &'static [Point],
    /// Beside `none` and `permute`.
    symmetries: &'static [(&'static str, Symmetry)],
}

#[rustfmt::skip]
const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood { name: "vonNeumann", cells: &[C, N, E, S, W], symmetries: &[
        ("rotate4", ring(4, false)), ("rotate4reflect", ring(4, true)), ("reflect_horizontal", ring(1, true)),
    ] },
    Neighbourhood { name: "Moore", cells: &[C, N, NE, E, SE, S, SW, W, NW], symmetries: &[
        ("rotate4", ring(4, false)), ("rotate4reflect", ring(4, true)), ("reflect_horizontal", ring(1, true)),
        ("rotate8", ring(8, false)), ("rotate8reflect", ring(8, true)),
    ] },
    Neighbourhood { name: "hexagonal", cells: &[C, N, E, SE, S, W, NW], symmetries: &[
        ("rotate2", ring(2, false)), ("rotate3", ring(3, false)), ("rotate6", ring(6, false)),
        ("rotate6reflect", ring(6, true)),
    ] },
    Neighbourhood { name: "oneDimensional", cells: &[C, W, E], symmetries: &[("reflect", ring(2, false))] },
];

/// A transition without bound variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Transition {
    /// The states that match, for each of the table's cells. Any further entries are empty.
    pub inputs: [States; 9],
    pub output: u8,
}

/// A variable that stands more than once in a line, and has the same value in each place.
#[derive(Debug, PartialEq, Eq)]
struct Bound {
    values: Vec<u8>,
    inputs: Vec<usize>,
    is_output: bool,
}

/// One line of a table, which stands for a transition for each set of values of its bound variables.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// The line as it would be if no variable were bound.
    pub unbound: Transition,
    bound: Vec<Bound>,
}

impl From<Transition> for Line {
    fn from(unbound: Transition) -> Self {
        Self { unbound, bound: Vec::new() }
    }
}

impl Line {
    /// The number of transitions that it stands for.
    pub fn bindings(&self) -> usize {
        self.bound.iter().fold(1, |all, bound| bound.values.len().saturating_mul(all))
    }

    /// Those of its transitions whose bound variables have values `among` these, in Golly's order.
    pub fn transitions(&self, among: States) -> impl Iterator<Item = Transition> {
        let allowed = move |bound: &Bound| {
            bound.values.iter().copied().filter(|&value| among.has(value)).collect()
        };
        let values: Vec<Vec<u8>> = self.bound.iter().map(allowed).collect();
        (0..values.iter().map(Vec::len).product()).map(move |mut binding: usize| {
            let mut transition = self.unbound;
            for (bound, values) in self.bound.iter().zip(&values) {
                let value = values[binding % values.len()];
                binding /= values.len();
                bound
                    .inputs
                    .iter()
                    .for_each(|&place| transition.inputs[place] = States::of([value]));
                transition.output = if bound.is_output { value } else { transition.output };
            }
            transition
        })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Transitions {
    pub states: u16,
    pub cells: &'static [Point],
    pub symmetry: Symmetry,
    pub lines: Vec<Line>,
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<u16>,
    neighbourhood: Option<&'static Neighbourhood>,
    symmetry: Option<Symmetry>,
    /// By name, since that is the order in which bound ones take their values.
    variables: BTreeMap<&'a str, Vec<u8>>,
    lines: Vec<Line>,
}

fn words<'a>(text: &'a str, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
    text.split(separators).filter(|word| !word.is_empty())
}

/// The choice with that name, or else a message that lists them.
fn choose<T>(
    what: &str,
    name: &str,
    choices: impl Iterator<Item = (&'static str, T)>,
) -> Parsed<T> {
    let mut names = Vec::new();
    for (known, choice) in choices {
        if known.eq_ignore_ascii_case(name) {
            return Ok(choice);
        }
        names.push(known);
    }
    Err(format!("{what} must be one of {}, not {name:?}", names.join(", ")))
}

impl<'a> Reader<'a> {
    fn take(&mut self, line: &'a str) -> Parsed<()> {
        let (first, rest) = line.split_once([' ', ':']).unwrap_or((line, ""));
        let value = rest.trim_start_matches([' ', ':']);
        let before = (self.states, self.neighbourhood);
        match first.to_ascii_lowercase().as_str() {
            "n_states" => self.states = Some(number(value, 2..=256, "n_states")? as u16),
            "neighborhood" => {
                let choices = NEIGHBOURHOODS.iter().map(|choice| (choice.name, choice));
                self.neighbourhood = Some(choose("neighborhood", value, choices)?);
            }
            "symmetries" => {
                let own = self.neighbourhood.ok_or("neighborhood must come before symmetries")?;
                let common = [("none", ring(1, false)), ("permute", Symmetry::Permute)];
                let choices = common.iter().chain(own.symmetries).copied();
                self.symmetry = Some(choose("symmetries", value, choices)?);
            }
            "var" => return self.take_variable(rest),
            _ => return self.take_transition(line),
        }
        let is_changed = before.0.is_some_and(|states| Some(states) != self.states)
            || before.1.is_some_and(|neighbourhood| Some(neighbourhood) != self.neighbourhood);
        if is_changed { Err(format!("{first} is given twice")) } else { Ok(()) }
    }

    fn header(&self) -> Parsed<(u16, &'static [Point], Symmetry)> {
        let missing = "n_states, neighborhood and symmetries must come first";
        let cells = self.neighbourhood.ok_or(missing)?.cells;
        Ok((self.states.ok_or(missing)?, cells, self.symmetry.ok_or(missing)?))
    }

    /// The states that a variable or a number stands for. As in Golly, any text may follow a number.
    fn values(&self, word: &str) -> Parsed<Vec<u8>> {
        let digits = &word[..word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len())];
        match self.variables.get(word) {
            Some(values) => Ok(values.clone()),
            None if digits.is_empty() => Err(format!("{word:?} is neither a state nor a variable")),
            None => Ok(vec![number(digits, 0..=u32::from(self.header()?.0) - 1, "a state")? as u8]),
        }
    }

    fn take_variable(&mut self, text: &'a str) -> Parsed<()> {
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

    fn take_transition(&mut self, line: &str) -> Parsed<()> {
        let (states, cells, _) = self.header()?;
        let mut entries: Vec<&str> = words(line, &[',', ' ']).collect();
        if entries[..].first().is_some_and(|first| first.len() > cells.len())
            && states <= 10
            && self.variables.is_empty()
        {
            entries = entries[0].split_inclusive(|_| true).collect();
        }
        let entries = entries.get(..=cells.len()).ok_or_else(|| {
            format!("a transition has {} entries, and this has {}", cells.len() + 1, entries.len())
        })?;
        let values = entries.iter().map(|entry| self.values(entry)).collect::<Parsed<Vec<_>>>()?;

        // A variable that stands twice is bound: it has the same value in each place.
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
        let inputs = std::array::from_fn(|place| States::of(input(place)));
        let bound = bound.into_iter().map(|(name, values)| Bound {
            values: values.clone(),
            inputs: places(name).filter(|&place| place < cells.len()).collect(),
            is_output: name == output,
        });
        let unbound = Transition { inputs, output: values[cells.len()][0] };
        self.lines.push(Line { unbound, bound: bound.collect() });
        Ok(())
    }
}

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
) -> Result<Transitions, ParseError> {
    let mut reader = Reader::default();
    for (number, line) in lines {
        reader.take(line).map_err(ParseError::on(number))?;
    }
    let (states, cells, symmetry) = reader.header()?;
    Ok(Transitions { states, cells, symmetry, lines: reader.lines })
}
