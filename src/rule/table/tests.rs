use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::random_tables::{RandomTable, TableEntry, table_rule};
use crate::rule::strategies::seeded;
use crate::rule::{Rule, Topology};

/// Whether the neighbours' states can be paired off with conditions that they meet.
fn can_pair(states: &[u8], conditions: &mut [&dyn Fn(u8) -> bool]) -> bool {
    let Some((&first, rest)) = states.split_first() else { return true };
    (0..conditions.len()).any(|n| {
        conditions.swap(0, n);
        let fits = conditions[0](first) && can_pair(rest, &mut conditions[1..]);
        conditions.swap(0, n);
        fits
    })
}

/// The next state, found by trying the transitions one by one as Golly's manual says. `cells` holds
/// the centre and then its neighbours clockwise.
fn first_match(table: &RandomTable, cells: &[u8]) -> u8 {
    let ring = &cells[1..];
    let name = table.symmetry;
    let digit = name.chars().find_map(|c| c.to_digit(10));
    let turns = digit.unwrap_or(if name == "reflect" { 2 } else { 1 }) as usize;
    let strides: &[usize] = if name.contains("reflect") { &[1, ring.len() - 1] } else { &[1] };
    let bindings = || (0..27).map(|n| [n % 3, n / 3 % 3, n / 9]);
    let mut cases =
        table.transitions.iter().flat_map(|entries| bindings().map(move |b| (entries, b)));
    let outcome = cases.find_map(|(entries, binding)| {
        let is_bound = |entry| entries.iter().filter(|&&other| other == entry).count() > 1;
        let condition = |&entry: &TableEntry| {
            move |state: u8| match entry {
                TableEntry::State(own) => state == own,
                TableEntry::Variable(n) if is_bound(entry) => {
                    state == table.variables[n][binding[n]]
                }
                TableEntry::Variable(n) => table.variables[n].contains(&state),
                TableEntry::Any { but_one } => !but_one || state != 1,
            }
        };
        let conditions: Vec<_> = entries[..cells.len()].iter().map(condition).collect();
        let fits = |turn: usize, stride: usize| {
            let place = |n| (stride * n + turn * ring.len() / turns) % ring.len();
            (0..ring.len()).all(|n| conditions[1 + n](ring[place(n)]))
        };
        let mut free: Vec<_> = conditions[1..].iter().map(|c| c as &dyn Fn(u8) -> bool).collect();
        let matches = conditions[0](cells[0])
            && match name {
                "permute" => can_pair(ring, &mut free),
                _ => (0..turns).any(|turn| strides.iter().any(|&stride| fits(turn, stride))),
            };
        matches.then(|| match entries[cells.len()] {
            TableEntry::Variable(n) => table.variables[n][binding[n]],
            TableEntry::State(state) => state,
            TableEntry::Any { .. } => unreachable!(),
        })
    });
    outcome.unwrap_or(cells[0])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_compiled_or_matched_table_gives_what_its_first_matching_transition_does(states in 2..7_u16, seed: u64) {
        let random = &mut StdRng::seed_from_u64(seed);
        let table = RandomTable::new(states, false, random);
        let order: &[Point] = match table.neighbourhood {
            "Moore" => &[C, N, NE, E, SE, S, SW, W, NW],
            "vonNeumann" => &[C, N, E, S, W],
            "hexagonal" => &[C, N, E, SE, S, W, NW],
            _ => &[C, W, E],
        };
        let rule = table_rule(&table.to_string(), "");
        let listed = table_section::parse((1..).zip(table.to_string().lines().skip(1))).ok().unwrap();
        let centre_last = compile::compile_with(&listed, compile::CentreOrder::Last).unwrap();
        let matched = without_tree(&table.to_string());
        for _ in 0..if table.symmetry == "permute" { 12 } else { 100 } {
            let cells: Vec<u8> = order.iter().map(|_| random.random_range(0..states) as u8).collect();
            let state = |at| cells[order.iter().position(|&other| other == at).unwrap()];
            let next = rule.tree().unwrap().next(state);
            prop_assert_eq!(next, first_match(&table, &cells), "{}{:?}", table, cells);
            prop_assert_eq!(centre_last.next(state), next, "{}{:?}", table, cells);
            prop_assert_eq!(matched.next(state), next, "{}{:?}", table, cells);
        }
    }
}

#[test]
fn a_table_with_too_many_cases_for_a_tree_is_matched_on_demand() {
    let states = Vec::from_iter((0..60).map(|state| state.to_string())).join(",");
    let variables = ('a'..='g').map(|name| format!("var {name}={{{states}}}\n"));
    let header = "@TABLE\nn_states:60\nneighborhood:Moore\nsymmetries:rotate4reflect\n";
    // A cell is born if three pairs of its neighbours agree, in the state of the first pair.
    let section = format!("{header}{}0,1,a,b,a,c,b,c,d,a\n", String::from_iter(variables));
    let rule = table_rule(&section, "");
    let matcher = rule.matcher().expect("the tree would be too large");
    assert_eq!(matcher.inputs(), [C, N, NE, E, SE, S, SW, W, NW]);
    for (cells, expected) in [
        ([0, 1, 59, 7, 59, 30, 7, 30, 4], 59),
        ([0, 30, 4, 1, 58, 7, 58, 30, 7], 58),
        ([0, 1, 59, 7, 58, 30, 7, 30, 4], 0),
        ([9, 1, 59, 7, 59, 30, 7, 30, 4], 9),
    ] {
        assert_eq!(matcher.next(cells), expected, "{cells:?}");
    }
}

#[test]
fn a_tree_asks_for_its_cells_in_gollys_order() {
    for order in [&[N, W, E, S, C][..], &[NW, NE, SW, SE, N, W, E, S, C]] {
        for (asked, &cell) in order.iter().enumerate() {
            // Each depth has a node that leads to 0 and one to 1. Only one depth tests its cell.
            let node = |depth: usize, n: usize| {
                let below = 2 * depth.saturating_sub(2);
                let [a, b] = if depth == order.len() - asked { [0, 1] } else { [n, n] };
                format!("{depth} {} {}\n", below + a, below + b)
            };
            let nodes: String = (0..2 * order.len() - 1).map(|n| node(n / 2 + 1, n % 2)).collect();
            let neighbours = order.len() - 1;
            let count = nodes.lines().count();
            let header = format!("num_states=2\nnum_neighbors={neighbours}\nnum_nodes={count}");
            let rule = table_rule(&format!("@TREE\n{header}\n{nodes}"), "");
            let tree = rule.tree().unwrap();
            assert_eq!(tree.next(|at| (at == cell).into()), 1);
            assert_eq!(tree.next(|at| (at != cell).into()), 0);
        }
    }
}

const HEADER: &str = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n";

fn parse(name: &str, tables: &TableSources) -> Result<Rule, String> {
    Rule::parse_on(name, Topology::UNBOUNDED, tables).map_err(|error| error.reason().into())
}

#[test]
fn an_error_names_its_line() {
    let tree = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n";
    for (section, line, reason) in [
        ("@TABLE\nn_states:257".into(), 3, "from 2 to 256"),
        ("@TABLE\nneighborhood:Margolus".into(), 3, "one of vonNeumann, Moore"),
        ("@TABLE\nneighborhood:hexagonal\nsymmetries:rotate4".into(), 4, "rotate6reflect, not"),
        ("@TABLE\n0,1,0,1".into(), 3, "must come first"),
        ("@TABLE\n".into(), 2, "must come first"),
        (format!("{HEADER}\n# note\n0,1,0"), 8, "4 entries, and this has 3"),
        (format!("{HEADER}0,1,0,3"), 6, "from 0 to 2"),
        (format!("{HEADER}0,1,x,1"), 6, "\"x\" is neither"),
        (format!("{HEADER}var a={{}}"), 6, "write a variable"),
        (format!("{HEADER}var a={{1,2}}\n0,1,0,a"), 7, "no one value"),
        (format!("{HEADER}0102\nn_states:2"), 7, "given twice"),
        (format!("{HEADER}0001"), 2, "empty space must stay empty"),
        (format!("{tree}1 0 2"), 6, "from 0 to 1"),
        (format!("{tree}1 0 1 1"), 6, "needs 2 branches"),
        (format!("{tree}1 0 1\n2 0 1"), 7, "node 1 is not defined yet"),
        (format!("{tree}1 0 1\n3 0 0"), 7, "not of depth 2"),
        (format!("{tree}1 0 1"), 2, "its root"),
    ] {
        let file = RuleFile::within_text(1, &format!("@RULE Bad\n{section}"));
        let error = parse("Bad", &TableSources::default().with_embedded(file)).unwrap_err();
        assert!(error.starts_with(&format!("line {line}: ")) && error.contains(reason), "{error}");
    }
}

#[test]
fn a_table_is_the_same_however_it_is_typed() {
    let clean = table_rule(&format!("{HEADER}0,1,0,2\n1,0,0,0"), "");
    let spaced =
        " @TABLE \r\n N_STATES : 3 # three\r\nneighborhood:\toneDimensional\rsymmetries: none\r\n";
    for text in [
        format!("{HEADER}0102\n1000 dies"),
        format!("{spaced}0, 1,\u{a0}0 2,\r\n1 0 0 0\n@NOTES\ncircles"),
    ] {
        assert_eq!(table_rule(&text, ""), clean);
    }
}

#[test]
fn the_nearest_table_of_a_name_is_taken_and_no_name_leaves_its_folders() {
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    let with_states =
        |states: u16| format!("@RULE X\n{}", HEADER.replace('3', &states.to_string()));
    for (path, states) in [
        ("near/A.rule", 4),
        ("far/A.rule", 5),
        ("far/B-1.rule", 6),
        ("far/Worms.rule", 7),
        ("far/Life.rule", 8),
        ("far/WireWorld.rule", 9),
        ("far/W110.rule", 10),
        ("Secret.rule", 11),
        ("far/sub/Deep.rule", 12),
    ] {
        write(path, &with_states(states));
    }
    write("near/B-1.rule", "@RULE B-1\n@COLORS\n10 20 30 50 60 70\n2 1 2 3 a remark\n9 0 0 0");
    write("far/B-shared.rule", "@RULE B-shared\n@NAMES\n1 the first\n@COLORS\n0 9 9 9");
    let tables = TableSources::default()
        .with_folder(&root.path().join("far"))
        .with_folder_of(&root.path().join("near/a.rle"));
    let states = |name: &str| parse(name, &tables).map(|rule| rule.states());
    let names = ["A", "a", "B-1", "Worms", "WireWorld", "Life", "W110"];
    assert_eq!(names.map(states), [4, 4, 6, 7, 9, 2, 2].map(Ok));
    let own =
        tables.clone().with_embedded(RuleFile::within_text(1, &with_states(3).replace('X', "A")));
    assert_eq!(parse("A", &own).unwrap().states(), 3);

    let rule = parse("B-1", &tables).unwrap();
    let colours = [[48; 3], [10, 20, 30], [1, 2, 3], [30, 40, 50], [40, 50, 60], [50, 60, 70]];
    assert_eq!(rule.legend().unwrap().colours, colours);
    assert_eq!(rule.state_name(1), Some("the first"));
    let carried = RuleFile::within_text(1, rule.table().unwrap().text.as_ref().unwrap());
    assert_eq!(parse("B-1", &TableSources::default().with_embedded(carried)), Ok(rule));

    let secret = root.path().join("Secret").display().to_string();
    for name in ["../Secret", "..\\Secret", &secret, "sub/Deep"] {
        assert!(states(name).is_err(), "{name}");
    }
    let missing = states("Secret").unwrap_err();
    for folder in ["near", "far"] {
        assert!(missing.contains(root.path().join(folder).to_str().unwrap()), "{missing}");
    }
}

/// Each number is a digest of the next states that Golly 5 gives for a sample of neighbourhoods.
#[test]
fn built_in_tables_and_marks_keep_their_transitions() {
    for (name, expected) in [
        ("WireWorld", 678252097),
        ("Langtons-Ant", 1512496138),
        ("Langtons-Loops", 3377775662),
        ("JvN29", 231060918),
        ("Nobili32", 3790038801),
        ("Hutton32", 4268018927),
        ("LifeHistory", 815021070),
        ("LifeSuper", 2374632377),
        ("B2/S34HSuper", 2002384923),
        ("B13/S012VSuper", 2007030437),
        ("B0123478/S01234678Super", 2374632377),
    ] {
        let rule: Rule = name.parse().unwrap();
        let mut seed = 1_u32;
        let mut digest = 0_u32;
        for _ in 0..200_000 {
            let cells: [u8; 9] = std::array::from_fn(|_| {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                ((seed >> 16) % u32::from(rule.states())) as u8
            });
            let next = rule.tree().unwrap().next(|at| cells[(3 * at.y + at.x + 4) as usize]);
            digest = digest.wrapping_mul(31).wrapping_add(next.into());
        }
        assert_eq!(digest, expected, "{name}");
    }
}
