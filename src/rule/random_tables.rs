//! Random rule tables and trees for property tests.

use std::fmt;

use proptest::prelude::{Strategy, any, prop_oneof};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::{Rule, RuleFile, TableSources, Topology};

/// The `@TABLE` or `@TREE` section of a rule under which empty space stays empty.
pub fn table_section() -> impl Strategy<Value = String> {
    let states = prop_oneof![2 => 2..5_u16, 1 => 5..20_u16, 1 => 20..=256_u16];
    (states, any::<u64>(), 0..4).prop_map(|(states, seed, kind)| {
        let random = &mut StdRng::seed_from_u64(seed);
        match kind {
            0 => random_tree(states, random),
            _ => RandomTable::new(states, kind == 1, random).to_string(),
        }
    })
}

fn random_tree(states: u16, random: &mut StdRng) -> String {
    const NODES_PER_LEVEL: u32 = 4;
    let neighbours = if random.random() { 4 } else { 8 };
    let nodes = neighbours * NODES_PER_LEVEL + 1;
    let mut text =
        format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}");
    for node in 0..nodes {
        let depth = node / NODES_PER_LEVEL + 1;
        let (first, choices) = if depth == 1 {
            (0, states.into())
        } else {
            ((depth - 2) * NODES_PER_LEVEL, NODES_PER_LEVEL)
        };
        text += &format!("\n{depth}");
        for state in 0..states {
            let is_empty_space = node % NODES_PER_LEVEL == 0 && state == 0;
            let choice = if is_empty_space { 0 } else { random.random_range(0..choices) };
            text += &format!(" {}", first + choice);
        }
    }
    text
}

/// A random `@TABLE` section, whose transitions hold states and the variables `v0` to `v2`.
#[derive(Debug)]
pub struct RandomTable {
    pub states: u16,
    pub neighbourhood: &'static str,
    pub symmetry: &'static str,
    pub variables: Vec<Vec<u8>>,
    pub transitions: Vec<Vec<TableEntry>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableEntry {
    State(u8),
    /// A variable by its number. It is bound if it appears twice in a transition.
    Variable(usize),
    /// Any state, or any but state 1. It is written as a variable that no other place uses.
    Any {
        but_one: bool,
    },
}

impl RandomTable {
    /// Makes a table. If it `is_simple`, a neighbour matters only by whether it is in state 1.
    pub fn new(states: u16, is_simple: bool, random: &mut StdRng) -> Self {
        let moore = "none permute rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal";
        let neighbourhoods = [
            ("vonNeumann", 5, "none permute rotate4 rotate4reflect reflect_horizontal"),
            ("Moore", 9, moore),
            ("hexagonal", 7, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
            ("oneDimensional", 3, "none permute reflect"),
        ];
        let (neighbourhood, cells, symmetries) = *neighbourhoods.choose(random).unwrap();
        let symmetry = symmetries.split(' ').choose(random).unwrap();
        let state = |random: &mut StdRng| {
            let among = if random.random() { states.min(3) } else { states };
            random.random_range(0..among) as u8
        };
        let variables: Vec<Vec<u8>> =
            (0..3).map(|_| (0..3).map(|_| state(random)).collect()).collect();
        let mut transitions = vec![vec![TableEntry::State(0); cells + 1]];
        // With many states, more transitions would exceed the limit on a tree's size.
        for _ in 0..if states < 20 { 8 } else { 4 } {
            let entry = |place| match random.random_range(0..cells + 2) {
                0 if is_simple && place > 0 => TableEntry::State(1),
                1 | 2 if is_simple && place > 0 => TableEntry::Any { but_one: true },
                0 | 1 => TableEntry::State(state(random)),
                2 => TableEntry::Variable(random.random_range(0..3)),
                _ => TableEntry::Any { but_one: false },
            };
            let mut entries: Vec<TableEntry> = (0..cells).map(entry).collect();
            let bound = entries.iter().find(|entry| matches!(entry, TableEntry::Variable(_)));
            let output =
                *bound.filter(|_| random.random()).unwrap_or(&TableEntry::State(state(random)));
            entries.push(output);
            transitions.push(entries);
        }
        Self { states, neighbourhood, symmetry, variables, transitions }
    }
}

impl fmt::Display for RandomTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { states, neighbourhood, symmetry, .. } = self;
        writeln!(f, "@TABLE\nn_states:{states}")?;
        writeln!(f, "neighborhood:{neighbourhood}\nsymmetries:{symmetry}")?;
        let others: Vec<u16> = (0..*states).filter(|&state| state != 1).collect();
        let listed = |text: String| text.replace('[', "{").replace(']', "}");
        for (number, values) in self.variables.iter().enumerate() {
            writeln!(f, "var v{number}={}", listed(format!("{values:?}")))?;
        }
        writeln!(f, "var other={}", listed(format!("{others:?}")))?;
        (0..9).try_for_each(|n| writeln!(f, "var true{n}={{other}}\nvar false{n}={{other,1}}"))?;
        for entries in &self.transitions {
            let word = |(place, entry): (usize, &TableEntry)| match *entry {
                TableEntry::State(state) => state.to_string(),
                TableEntry::Variable(number) => format!("v{number}"),
                TableEntry::Any { but_one } => format!("{but_one}{place}"),
            };
            writeln!(f, "{}", entries.iter().enumerate().map(word).collect::<Vec<_>>().join(","))?;
        }
        Ok(())
    }
}

/// The rule with this `@TABLE` or `@TREE` `section`, on the grid that the suffix `grid` names.
pub fn table_rule(section: &str, grid: &str) -> Rule {
    let tables = TableSources::default()
        .with_embedded(RuleFile::within_text(1, &format!("@RULE Test\n{section}")));
    Rule::parse_on(&format!("Test{grid}"), Topology::UNBOUNDED, &tables)
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Like [`table_rule`], but run by a matcher and not a decision tree. `None` for a `@TREE`.
pub fn matched_rule(section: &str, grid: &str) -> Option<Rule> {
    let rule = section.starts_with("@TABLE").then(|| table_rule(section, grid))?;
    let table =
        super::Table { lookup: super::table::without_tree(section), ..rule.table()?.clone() };
    Some(Rule { family: super::Family::Table(table.into()), ..rule })
}
