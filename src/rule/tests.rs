use std::cell::Cell;

use proptest::prelude::*;

use super::strategies::{any_family, on_any_grid, rule, seeded};
use super::*;
use crate::geometry::{Orientation, Point, Rect};

#[test]
fn spellings_print_as_in_golly() {
    for (spellings, expected) in [
        (&["23/3", "S23/B3", "b3s23", "B3_S23", " B3 / S32 ", "B3/23", "life"][..], "B3/S23"),
        (&["23/3/2", "B3/S23:P0,0", "Conway's Life"], "B3/S23"),
        (&["B2", "/2", "B2/S", "seeds"], "B2/S"),
        (&["Day & Night", "day-and-night", "DayNight"], "B3678/S34678"),
        (&["b2s34h", "34/2H"], "B2/S34H"),
        (&["345/2/4", "B2/S345/4", "B2/S345/C4", "g4b2s345", "Star Wars"], "345/2/4"),
        (&["B3/S23:K8*", "B3/S23:K8*,8"], "B3/S23:K8*,8"),
        (&["B3/S23:T8+1", "B3/S23:T8+1,8"], "B3/S23:T8+1,8"),
        (&["B2ceikn/S"], "B2-a/S"),
        (&["B4-qjrtwz/S"], "B4aceikny/S"),
        (&["B2aceikn3/S", "B2-3/S"], "B23/S"),
        (&["B2-aceikn3/S"], "B3/S"),
        (&["MAPARYXfg==", "MAPARYXfh"], "MAPARYXfg"),
        (&["MAPA/+/fg==/12"], "MAPA/+/fg/12"),
        (&["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm", "Bugs"], "R5,C0,M1,S34..58,B34..45,NM"),
        (&["R1,C0,S2-3,B3", "R1,C2,S3,2,B3,NM"], "R1,C0,M0,S2..3,B3..3,NM"),
        (&["R2,C3,S2,4-6,B,NN"], "R2,C3,S2,4-6,B,NN"),
        (&["Bugs:T4,4"], "R5,C0,M1,S34..58,B34..45,NM:T10,10"),
        (&["23/3:t30", "Life:T30,30+30"], "B3/S23:T30,30"),
        (&["Life:T30+35,20"], "B3/S23:T30+5,20"),
        (&["Life:K30*+3,20"], "B3/S23:K30*+1,20"),
        (&["Life:K31*+1,20"], "B3/S23:K31*,20"),
        (&["Life:K30,20"], "B3/S23:K30,20*"),
        (&["Conway++", "conway ++"], "B3/S234c"),
        (&["3-4 Life", "34life"], "B34/S34"),
        (&["b2os2m34h", "B2-mp/S2m3omp4H"], "B2o/S2m34H"),
        (&["g3b2-ps4-omh"], "4p/2om/3H"),
        (&["r5b34t45s34t58"], "R5,C0,M1,S34..58,B34..45,NM"),
        (&["g4r2b6t7s5t9"], "R2,C4,M1,S5..9,B6..7,NM"),
        (&["r1b04s06"], "R1,C0,M0,S2..3,B3..3,NM"),
        (&["g3r2b0000b0s800002z"], "R2,C3,S0,2,24,B5-6,8"),
        (&["R2,C0,M1,S6,8,B7", "R2,C0,M1,S0,6,8,B7,25"], "R2,C0,S5,7,B7"),
        (&["r2,c0,s2,4,b3,n@891891h"], "R2,C0,S2,4,B3,N@891891H"),
        (&["R1,C3,S2,4,B3,NW010282040001030203,012l"], "R1,C3,S2,4,B3,NW12A401323,012L"),
        (&["R1,C0,S2,B3,NW0810080a850a081008"], "R1,C0,M1,S2..2,B3..3,NW0810080A850A081008"),
        (&["w110"], "W110"),
    ] {
        for spelling in spellings {
            assert_eq!(rule(spelling).to_string(), expected, "{spelling}");
        }
    }
}

#[test]
fn parse_errors_say_what_is_wrong() {
    for (text, expected) in [
        ("B9/S23", "B9 cannot happen"),
        ("B5/S2V", "4 neighbours"),
        ("B1a/S", "1 takes ce"),
        ("B3/S23/B3", "birth is given twice"),
        ("23/3/B4", "third part"),
        ("3/23/S4", "third part"),
        ("B2a/S34H", "2 takes omp"),
        ("B2a/SV", "without letters"),
        ("r2b60s0f", "6 hexadecimal digits"),
        ("Life+", "no rule has this name"),
        ("Conway-", "no rule has this name"),
        ("B3/S23|B36/S125", "alternating"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ("B45x/S34L", "triangular"),
        ("b1s12le:T20,20", "triangular"),
        ("3D5..7/6", "three-dimensional"),
        ("B3/S23Investigator", "Investigator rules"),
        ("/2/3Super", "only a two-state rule"),
        ("B03/S23History", "survival on all"),
        ("B9/S23Super", "B9 cannot"),
        ("23", "birth and for survival"),
        ("", "such as B3/S23"),
        ("WireWurld", "\"WireWurld\": no rule has this name"),
        ("Banks-I", "no Banks-I.rule"),
        ("/02/3", "birth on 0"),
        ("/2/257", "from 2 to 256"),
        ("MAPAB", "86, 22 or 6"),
        ("W31", "even"),
        ("R501,C0,M0,S1..1,B1..1,NM", "from 1 to 500"),
        ("R1,C0,M0,S1..10,B1..1,NM", "from 0 to 9"),
        ("R2,C3,M0,S1..3,B0..3,NM", "bounded grid"),
        ("R2,C0,S1,B1,NQ", "one of MNC2BD+X*#HA3LG"),
        ("R251,C0,S1,B1,NL", "250 at most"),
        ("R51,C0,S1,B1,NG", "50 at most"),
        ("R2,C0,S1,B1,N@89189", "6 digits"),
        ("R1,C0,S1,B1,NW12345678", "9 or 18"),
        ("R1,C3,S1,B1,NW111101111,01", "3 states"),
        ("Life:T3+1,3+1", "not both"),
        ("Life:K0,5", "side of 0"),
        ("Life:Q5", "P, T, K, C or S"),
    ] {
        let parsed = Rule::parse_on(text, Topology::UNBOUNDED, &TableSources::default());
        let message = parsed.unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn named_rules_are_canonical_and_found_by_name_and_by_rule() {
    for named in NAMED_RULES {
        assert_eq!(rule(named.name).to_string(), named.rule);
        assert_eq!(rule(named.rule).name(), Some(named.name));
    }
}

#[test]
fn a_name_matches_one_rule() {
    let mut seen = std::collections::HashSet::new();
    for (name, text) in names::all() {
        assert!(seen.insert(names::normalise(name)), "{name}");
        assert_eq!(rule(name).to_string(), rule(text).to_string());
    }
}

/// The expected pictures are the diagrams in Golly's manual. Those of the shifted Klein bottles
/// show what `bgolly` does.
#[test]
fn edges_join_as_in_golly() {
    for (suffix, expected) in [
        ("P4,3", "...... .ABCD. .EFGH. .IJKL. ......"),
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
        ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
        ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
    ] {
        let topology = Topology::parse(suffix).unwrap();
        let grid = topology.extent();
        let letter = |cell: Point| {
            let index =
                topology.resolve(cell).and_then(|seen| grid.cells().position(|c| c == seen));
            index.map_or('.', |index| char::from(b'A' + index as u8))
        };
        let picture: String = grid.expanded(Point::ONE).cells().map(letter).collect();
        assert_eq!(picture, expected.replace(' ', ""), "{suffix}");
    }
}

#[test]
fn a_neighbourhood_is_symmetric_only_in_the_orientations_that_keep_its_weights() {
    for (text, expected) in [
        ("R5,C0,M1,S34..58,B34..45,NM", 8),
        ("R2,C0,S2-3,B3,N+", 8),
        ("R1,C0,S2-3,B3,NW121000121", 4),
        ("R1,C0,S2-3,B3,NW123405678", 1),
    ] {
        let rule = rule(text);
        let symmetries = Orientation::all().filter(|&turn| rule.is_symmetric(turn)).count();
        assert_eq!(symmetries, expected, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn printing_then_parsing_is_the_identity(text in on_any_grid(any_family())) {
        let rule = rule(&text);
        prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
}

#[test]
fn any_text_is_refused_or_prints_stably() {
    // Few texts of random characters are rules, so half of the texts are shaped like one.
    let texts = "[BSRCMNWAPgbsacehromtzl0-9/_,.:*+Té-]{0,14}|B[0-8]{0,3}[/_]S?[0-8ce-]{0,3}";
    let accepted = Cell::new(0);
    proptest!(seeded(600), |(text in texts)| {
        if let Ok(rule) = text.parse::<Rule>() {
            accepted.set(accepted.get() + 1);
            prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    });
    assert!(accepted.get() > 0);
}

#[test]
fn the_pieces_of_a_rectangle_show_each_of_its_cells_once() {
    let rect = Rect { x: -13, y: -9, width: 24, height: 21 };
    for grid in ["T8,6", "T8+3,6", "T8,6-2", "K8*,6", "K8*+1,6", "K8,6*", "C8,6", "P8,6"] {
        let topology = rule(&format!("B3/S23:{grid}")).topology();
        assert_eq!(topology.bounded(), Some(Rect::centred(Point::new(8, 6))));
        let pieces: Vec<_> = topology.pieces(rect).collect();
        for cell in rect.cells() {
            let mut showing = pieces.iter().filter(|piece| piece.seen_at.contains(cell));
            let is_right = match (showing.next(), topology.resolve(cell)) {
                (Some(piece), Some(source)) if piece.is_translation => {
                    source - piece.cells.min() == cell - piece.seen_at.min()
                }
                (Some(piece), Some(source)) => piece.cells.contains(source),
                (piece, source) => piece.is_none() && source.is_none(),
            };
            assert!(is_right && showing.next().is_none(), "{grid} at {cell}");
        }
        let only_translates = pieces.iter().all(|piece| piece.is_translation);
        assert!(!grid.starts_with('T') || only_translates, "{grid}");
    }
    for text in ["B3/S23:T0,6", "B3/S23:T8,0"] {
        assert_eq!(rule(text).topology().bounded(), None, "{text}");
    }
}

#[test]
fn life_is_recognised_in_any_spelling() {
    for (text, is_life) in [("B3/S23", true), ("B3aceijknqry/S23", true), ("B36/S23", false)] {
        assert_eq!(rule(text).is_life(), is_life, "{text}");
    }
}

#[test]
fn a_count_is_partly_in_a_rule_that_has_some_of_its_letters() {
    let rule = rule("B2a3/S23");
    let births = [2, 4].map(|count| Transition { is_survival: false, count, letter: None });
    assert_eq!(births.map(|birth| birth.is_partly_in(rule.local().unwrap())), [true, false]);
}

#[test]
fn catagolues_spelling_needs_its_numbers() {
    for text in ["rb3t4s2t3", "rxb3t4s2t3", "gr2b3t4s2t3"] {
        assert!(catagolue::translate(text).is_none(), "{text}");
    }
}

#[test]
fn tables_differ_and_are_symmetric_by_their_transitions() {
    let table = |symmetry| {
        let header = "@TABLE\nn_states:2\nneighborhood:vonNeumann";
        random_tables::table_rule(&format!("{header}\nsymmetries:{symmetry}\n0,1,0,0,0,1\n"), "")
    };
    let (northward, rotated) = (table("none"), table("rotate4"));
    assert_ne!(northward, rotated);
    assert!(Orientation::all().all(|orientation| rotated.is_symmetric(orientation)));
    assert!(northward.is_symmetric(Orientation::FLIP_X));
    assert!(!northward.is_symmetric(Orientation::FLIP_Y));
}

#[test]
fn a_cell_born_of_mixed_colours_leaves_no_trail_only_if_its_parents_leave_none() {
    let born_of = |parents: [u8; 3]| Marks::next(0, true, NeighbourStates::of(parents));
    assert_eq!([born_of([9, 11, 9]), born_of([13, 15, 13])], [1, 13]);
}
