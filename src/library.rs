//! Classic patterns, built in. The credits follow Stephen Silver's Life Lexicon.

use std::fmt;

use crate::pattern::{Draft, Pattern};
use crate::progress::Progress;
use crate::rule::{Lattice, Rule, TableSources};

/// What a pattern does. A test checks the behaviour of every entry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Behaviour {
    /// A still life, an oscillator, or a spaceship with this `speed`.
    Repeats { period: u64, speed: Option<&'static str> },
    /// A gun or a puffer. It reappears each period, moved by `shift`, and leaves cells behind.
    Grows { period: u64, shift: (i64, i64) },
    /// A methuselah, which has become periodic by this `generation`.
    Settles { generation: u64 },
    /// A pattern that has no cells left at this `generation`.
    Dies { generation: u64 },
    /// A replicator, which has made a copy of itself, moved by `shift`, by this `generation`.
    Copies { generation: u64, shift: (i64, i64) },
    /// A pattern that adds the same number of cells in each `period`, from generation `from` on.
    Builds { from: u64, period: u64 },
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Repeats { period, speed: Some(speed) } => write!(f, "{speed}, period {period}"),
            Self::Repeats { period: 1, .. } => write!(f, "still life"),
            Self::Repeats { period, .. } | Self::Grows { period, shift: (0, 0) } => {
                write!(f, "period {period}")
            }
            Self::Grows { period, shift: (x, y) } => write!(f, "period {period}, moves ({x}, {y})"),
            Self::Settles { generation } => write!(f, "settles at generation {generation}"),
            Self::Copies { generation, shift: (x, y) } => {
                write!(f, "a copy at ({x}, {y}) by generation {generation}")
            }
            Self::Builds { from, period } => write!(f, "period {period} from generation {from}"),
            Self::Dies { generation } => write!(f, "dies at generation {generation}"),
        }
    }
}

pub(crate) struct LibraryEntry {
    pub group: &'static str,
    pub name: &'static str,
    pub behaviour: Behaviour,
    /// Who found the pattern and when, or nothing if that is not known.
    pub credit: &'static str,
    pub about: &'static str,
    /// The cells as RLE, or for a Life object that repeats, the apgcode that [`name_of`] matches.
    pub cells: &'static str,
}

impl LibraryEntry {
    /// The name as it is typed on a command line.
    pub fn id(&self) -> String {
        to_id(self.name)
    }

    pub fn draft(&self) -> Draft {
        let text =
            format!("#N {}\n#O {}\n#C {}\n{}", self.name, self.credit, self.about, self.cells);
        Draft::read(text.as_bytes(), &TableSources::default(), &Progress::default())
            .expect("the built-in patterns are valid")
    }

    pub fn pattern(&self) -> Pattern {
        self.draft().into_pattern().expect("the built-in patterns fit their rules")
    }
}

fn to_id(name: &str) -> String {
    name.to_lowercase().replace('\'', "").replace([' ', '_'], "-")
}

pub(crate) fn find(name: &str) -> Option<&'static LibraryEntry> {
    let id = match to_id(name).as_str() {
        "lwss" => "lightweight-spaceship".into(),
        "mwss" => "middleweight-spaceship".into(),
        "hwss" => "heavyweight-spaceship".into(),
        id => id.to_owned(),
    };
    ENTRIES.iter().find(|entry| entry.id() == id)
}

/// An object's common name in Life. Under other rules only still lifes and the glider are named.
pub(crate) fn name_of(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let entry = ENTRIES.iter().find(|entry| entry.cells == apgcode)?;
    let is_universal = apgcode.starts_with("xs") || entry.name == "glider";
    (rule.unmarked().is_life() || is_universal && rule.lattice() == Lattice::Square)
        .then_some(entry.name)
}

/// The `credit`, `about` and `cells` of a [`LibraryEntry`].
type Texts = [&'static str; 3];

const fn entry(
    group: &'static str,
    name: &'static str,
    behaviour: Behaviour,
    [credit, about, cells]: Texts,
) -> LibraryEntry {
    LibraryEntry { group, name, behaviour, credit, about, cells }
}

const fn still(name: &'static str, about: &'static str, cells: &'static str) -> LibraryEntry {
    entry("Still lifes", name, Behaviour::Repeats { period: 1, speed: None }, ["", about, cells])
}

const fn oscillator(name: &'static str, period: u64, texts: Texts) -> LibraryEntry {
    entry("Oscillators", name, Behaviour::Repeats { period, speed: None }, texts)
}

const fn spaceship(
    name: &'static str,
    period: u64,
    speed: &'static str,
    texts: Texts,
) -> LibraryEntry {
    entry("Spaceships", name, Behaviour::Repeats { period, speed: Some(speed) }, texts)
}

const fn gun(name: &'static str, period: u64, texts: Texts) -> LibraryEntry {
    entry("Guns", name, Behaviour::Grows { period, shift: (0, 0) }, texts)
}

const fn methuselah(name: &'static str, generation: u64, texts: Texts) -> LibraryEntry {
    entry("Methuselahs", name, Behaviour::Settles { generation }, texts)
}

const fn puffer(name: &'static str, period: u64, shift: (i64, i64), texts: Texts) -> LibraryEntry {
    entry("Puffers", name, Behaviour::Grows { period, shift }, texts)
}

const fn other_rule_ship(
    name: &'static str,
    period: u64,
    speed: &'static str,
    texts: Texts,
) -> LibraryEntry {
    LibraryEntry { group: "Other rules", ..spaceship(name, period, speed, texts) }
}

#[rustfmt::skip]
pub(crate) const ENTRIES: &[LibraryEntry] = &[
    spaceship("glider", 4, "c/4 diagonal", ["Richard Guy, 1970", "The smallest thing that travels.", "xq4_153"]),
    spaceship("lightweight spaceship", 4, "c/2 orthogonal", ["John Conway, 1970", "Flies straight, as fast as any ship can.", "xq4_6frc"]),
    spaceship("middleweight spaceship", 4, "c/2 orthogonal", ["John Conway, 1970", "The lightweight, one cell longer.", "xq4_27dee6"]),
    spaceship("heavyweight spaceship", 4, "c/2 orthogonal", ["John Conway, 1970", "The longest of its family to fly alone.", "xq4_27deee6"]),
    spaceship("dart", 3, "c/3 orthogonal", ["David Bell, 1992", "An arrowhead that gains a cell in each cycle.", "xq3_mhqkzarahh0heezdhb5"]),
    spaceship("Canada goose", 4, "c/4 diagonal", ["Jason Summers, 1999", "A glider that tows a larger body.", "xq4_3518ow8c4624zwgc2e0kt288zw33"]),
    spaceship("weekender", 7, "2c/7 orthogonal", ["David Eppstein, 2000", "Two cells in seven, like its name.", "xq7_7dfxg88gxfd7zw123u2222u321"]),
    spaceship("loafer", 7, "c/7 orthogonal", ["Josh Ball, 2013", "Nudges a loaf along, slowly.", "xq7_3nw17862z6952"]),
    spaceship("copperhead", 10, "c/10 orthogonal", ["zdr, 2016", "Small, yet unseen for 46 years.", "xq10_o5995ozes88sezw33"]),

    gun("Gosper glider gun", 30, ["Bill Gosper, 1970", "The first proof that a pattern can grow for ever.", "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"]),
    gun("new gun", 46, ["Bill Gosper, 1971", "Two twin bees shuttles strike off gliders.", "25b2o5b2o$25b2o5b2o12$27b2ob2o$26bo5bo2$25bo7bo$25bo2bobo2bo$25b3o3b3o5$17bo$2o15b2o$2o16b2o$13b2o2b2o4$13b2o2b2o$2o16b2o7b2o$2o15b2o8b2o$17bo!"]),
    gun("Simkin glider gun", 120, ["Michael Simkin, 2015", "A burst of cells, passed between blocks.", "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"]),

    oscillator("blinker", 2, ["John Conway, 1970", "Three in a row, turning on the spot.", "xp2_7"]),
    oscillator("toad", 2, ["Simon Norton, 1970", "Two offset rows that puff out and in.", "xp2_7e"]),
    oscillator("beacon", 2, ["John Conway, 1970", "Two blocks whose inner corners flash.", "xp2_318c"]),
    oscillator("clock", 2, ["Simon Norton, 1970", "Its hands tick to and fro.", "xp2_2a54"]),
    oscillator("pulsar", 3, ["John Conway", "Large, symmetric, and still common in soups.", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"]),
    oscillator("mold", 4, ["Achim Flammenkamp, 1988", "A loaf with a growth on its side.", "xp4_37bkic"]),
    oscillator("octagon 2", 5, ["Sol Goodman and Arthur Taber, 1971", "A ring that folds in on itself.", "xp5_idiidiz01w1"]),
    oscillator("figure eight", 8, ["Simon Norton, 1970", "Two squares that meet at a corner.", "xp8_gk2gb3z11"]),
    oscillator("Kok's galaxy", 8, ["Jan Kok, 1971", "Four arms that swirl.", "xp8_4b23021eaz57840c4d2"]),
    oscillator("tumbler", 14, ["George Collins, 1970", "Turns upside down, then back.", "xp14_j9d0d9j"]),
    oscillator("pentadecathlon", 15, ["John Conway, 1970", "What ten cells in a row become.", "xp15_4r4z4r4"]),
    oscillator("queen bee shuttle", 30, ["Bill Gosper, 1970", "Lays a beehive at each end, which is eaten.", "xp30_32aczw8kqrqk8zzzy033"]),
    oscillator("twin bees shuttle", 46, ["Bill Gosper, 1971", "A mirrored pair that bounces between blocks.", "xp46_66w33y133w66zzzx3547x7453zzy033"]),

    still("block", "The commonest thing in any ash.", "xs4_33"),
    still("beehive", "Often comes in fours.", "xs6_696"),
    still("loaf", "A beehive with a corner pushed out.", "xs7_2596"),
    still("boat", "The only still life of five cells.", "xs5_253"),
    still("ship", "A boat with both ends pointed.", "xs6_356"),
    still("tub", "Four cells around a hole.", "xs4_252"),
    still("pond", "A ring of eight.", "xs8_6996"),
    still("long boat", "A boat, stretched along its diagonal.", "xs7_25ac"),
    still("barge", "A tub, stretched along its diagonal.", "xs6_25a4"),
    still("ship-tie", "Two ships, tip to tip.", "xs12_g8o653z11"),
    still("half-bakery", "Two loaves, back to back.", "xs14_g88m952z121"),
    still("mango", "A slanted oval.", "xs8_69ic"),
    still("eater", "Swallows a glider and heals.", "xs7_178c"),
    still("snake", "Six cells in two rows.", "xs6_bd"),
    still("aircraft carrier", "Two halves that hold each other in check.", "xs6_39c"),

    methuselah("R-pentomino", 1103, ["", "Five cells that burn for over a thousand generations.", "b2o$2o$bo!"]),
    methuselah("B-heptomino", 148, ["", "Lunges forward, and drives many puffers.", "ob2o$3o$bo!"]),
    methuselah("pi-heptomino", 173, ["", "A symmetric burst that soups are full of.", "3o$obo$obo!"]),
    methuselah("thunderbird", 243, ["", "Six cells that spread their wings.", "3o2$bo$bo$bo!"]),
    entry("Methuselahs", "Diehard", Behaviour::Dies { generation: 130 }, ["", "Struggles for long, and leaves nothing.", "6bo$2o$bo3b3o!"]),
    methuselah("acorn", 5206, ["Charles Corderman", "Seven cells that grow into 633.", "bo$3bo$2o2b3o!"]),
    methuselah("rabbits", 17331, ["Andrew Trevorrow, 1986", "Nine cells that multiply.", "o3b3o$3o2bo$bo!"]),

    puffer("blinker puffer", 8, (-4, 0), ["Robert Wainwright, 1984", "Leaves a tidy row of blinkers.", "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!"]),
    puffer("space rake", 20, (10, 0), ["", "A convoy that throws gliders as it flies.", "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"]),
    puffer("first puffer", 128, (0, -64), ["Bill Gosper, 1971", "The first pattern found to leave a trail.", "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!"]),
    puffer("Noah's ark", 1344, (-112, -112), ["Charles Corderman, 1971", "Two switch engines that strew objects in pairs.", "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!"]),

    other_rule_ship("moon", 1, "c orthogonal", ["", "In Seeds: dies each generation, and is reborn a step ahead.", "x = 4, y = 2, rule = Seeds\nb2o$o2bo!"]),
    other_rule_ship("brain ship", 1, "c orthogonal", ["", "In Brian's Brain: two firing cells and their wake.", "x = 2, y = 2, rule = /2/3\n2A$2B!"]),
    other_rule_ship("T ship", 5, "c/5 orthogonal", ["", "In tlife: four cells that would explode in Life.", "x = 3, y = 2, rule = tlife\n3o$bo!"]),
    other_rule_ship("knightship", 168, "(8,7)c/168 oblique", ["David Eppstein", "In a B0 rule: travels neither straight nor diagonally.", "x = 7, y = 4, rule = B013568/S01\nbo4bo$b2ob3o$2o3bo$2bobo!"]),
    other_rule_ship("jitterbug", 40, "c/10 orthogonal", ["Dean Hickerson, 2001", "In Larger than Life: dances up and down, and drifts.", "x = 7, y = 8, rule = R4,C0,M1,S24..38,B22..31,NM\nb4o$o4bo$o4b2o$2o2b3o$7o$b4o$b4o$b4o!"]),

    entry("Rule tables", "diodes", Behaviour::Repeats { period: 12, speed: None }, ["", "In WireWorld: a clock feeds two diodes, and only one lets its pulses by.", "x = 20, y = 7, rule = WireWorld\n.3CBA6.2C$C5.7C.2CBA2C$.5C6.2C$3.C$3.C8.2C$3.6CBAC.7C$12.2C!"]),
    entry("Rule tables", "Langton's ant", Behaviour::Builds { from: 10_000, period: 104 }, ["Christopher Langton, 1986", "Wanders for ten thousand steps, then builds a highway.", "x = 1, y = 1, rule = Langtons-Ant\nB!"]),
    entry("Rule tables", "Langton's loop", Behaviour::Copies { generation: 151, shift: (11, 0) }, ["Christopher Langton, 1984", "Its signals grow an arm into a new loop, and then a colony.", "x = 15, y = 10, rule = Langtons-Loops\n.8B$BAG.AD.ADB$B.6B.B$BGB4.BAB$BAB4.BAB$B.B4.BAB$BGB4.BAB$BA6BA5B$B.GA.GA.G5AB$.13B!"]),
    entry("Rule tables", "pulse ring", Behaviour::Repeats { period: 13, speed: None }, ["", "In JvN29: a pulse goes round, and waits a step in the confluent cell.", "x = 4, y = 4, rule = JvN29\nM2IL$J2.L$J2.pA$J3K!"]),
];
