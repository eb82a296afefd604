//! Parses the `@TREE` section: a decision tree, written with one node to a line.

use crate::rule::compass::*;
use crate::rule::parsing::{ParseError, Parsed, number};
use crate::rule::tree::DecisionTree;

#[derive(Default)]
struct TreeParser {
    states: Option<u32>,
    neighbours: Option<u32>,
    node_count: Option<u32>,
    /// Each node as it is written: its depth, and then its branches.
    nodes: Vec<Vec<u32>>,
}

impl TreeParser {
    fn parse_line(&mut self, line: &str) -> Parsed<()> {
        let Some((key, value)) = line.split_once('=') else { return self.parse_node(line) };
        let key = key.trim();
        let value = value.trim();
        match key {
            _ if !self.nodes.is_empty() => return Err(format!("{key} must come before the nodes")),
            "num_states" => self.states = Some(number(value, 2..=256, key)?),
            "num_neighbors" if value == "4" || value == "8" => self.neighbours = value.parse().ok(),
            "num_neighbors" => return Err("num_neighbors must be 4 or 8".into()),
            "num_nodes" => self.node_count = Some(number(value, 1..=u32::MAX, key)?),
            _ => {
                return Err(format!(
                    "expected num_states, num_neighbors or num_nodes, not {key:?}"
                ));
            }
        }
        Ok(())
    }

    fn parse_node(&mut self, line: &str) -> Parsed<()> {
        let header = (self.states, self.neighbours, self.node_count);
        let (Some(states), Some(neighbours), Some(_)) = header else {
            return Err("num_states, num_neighbors and num_nodes must come first".into());
        };
        let mut words = line.split_whitespace();
        let depth = number(words.next().unwrap_or(""), 1..=neighbours + 1, "a node's depth")?;
        let branch = |word| {
            if depth == 1 {
                return number(word, 0..=states - 1, "a state");
            }
            let node = number(word, 0..=u32::MAX, "a branch")?;
            match self.nodes.get(node as usize) {
                Some(below) if below[0] + 1 == depth => Ok(node),
                Some(_) => Err(format!("node {node} is not of depth {}", depth - 1)),
                None => Err(format!("node {node} is not defined yet")),
            }
        };
        let node: Vec<u32> =
            [Ok(depth)].into_iter().chain(words.map(branch)).collect::<Parsed<_>>()?;
        if node.len() != states as usize + 1 {
            return Err(format!("a node needs {states} branches, and this has {}", node.len() - 1));
        }
        self.nodes.push(node);
        Ok(())
    }
}

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
) -> Result<DecisionTree, ParseError> {
    let mut parser = TreeParser::default();
    for (number, line) in lines {
        parser.parse_line(line).map_err(ParseError::at_line(number))?;
    }
    let TreeParser { neighbours, node_count, nodes, .. } = parser;
    let inputs = &[NW, NE, SW, SE, N, W, E, S, C][if neighbours == Some(8) { 0 } else { 4 }..];
    let Some(root) = nodes.last().filter(|root| root[0] as usize == inputs.len()) else {
        return Err(format!("the tree must end with its root, of depth {}", inputs.len()).into());
    };
    if let Some(node_count) = node_count.filter(|&node_count| node_count as usize != nodes.len()) {
        return Err(format!("num_nodes is {node_count}, but there are {}", nodes.len()).into());
    }
    let branches = |&node: &u32, _| Ok(nodes[node as usize][1..].to_vec());
    let states = root.len() as u16 - 1;
    let root = nodes.len() as u32 - 1;
    Ok(DecisionTree::build(states, inputs, root, branches, |&state| state as u8)?)
}
