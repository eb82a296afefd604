//! Rules that people know by name.

pub(crate) struct NamedRule {
    pub name: &'static str,
    /// The rule string, in canonical form.
    pub rule: &'static str,
    pub about: &'static str,
}

const fn named(name: &'static str, rule: &'static str, about: &'static str) -> NamedRule {
    NamedRule { name, rule, about }
}

#[rustfmt::skip]
pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", "Conway's rule: gliders, guns and long-burning soups."),
    named("HighLife", "B36/S23", "Close to Life, with a small pattern that copies itself."),
    named("Day & Night", "B3678/S34678", "Live and dead regions behave exactly alike."),
    named("Seeds", "B2/S", "No cell survives, yet nearly everything explodes."),
    named("Life without Death", "B3/S012345678", "Ink that spreads in blots and ladders."),
    named("Morley", "B368/S245", "Settles fast, and is rich in slow spaceships."),
    named("2x2", "B36/S125", "Patterns of 2×2 blocks stay made of blocks."),
    named("34 Life", "B34/S34", "Small oscillators; larger soups boil for ever."),
    named("DryLife", "B37/S23", "Life with one more birth, enough to keep soups growing."),
    named("Pedestrian Life", "B38/S23", "Life with natural guns and an oblique spaceship."),
    named("Diamoeba", "B35678/S5678", "Solid diamonds with restless edges."),
    named("Amoeba", "B357/S1358", "Chaotic patches, balanced between growth and decay."),
    named("Anneal", "B4678/S35678", "Noise merges into smooth blobs."),
    named("Coral", "B3/S45678", "Grows slowly into a reef."),
    named("Maze", "B3/S12345", "Freezes into corridors."),
    named("Mazectric", "B3/S1234", "A maze with longer, straighter corridors."),
    named("Replicator", "B1357/S1357", "Every pattern makes copies of itself."),
    named("Serviettes", "B234/S", "One block unfolds into lace."),
    named("LongLife", "B345/S5", "Oscillators with very long periods."),
    named("Walled Cities", "B45678/S2345", "Busy interiors behind stable walls."),
    named("AntiLife", "B0123478/S01234678", "Life with live and dead exchanged."),
    named("Hex Life", "B2/S34H", "Small oscillators on a grid of hexagons."),
    named("tlife", "B3/S2-i34q", "A relative of Life in which the T shape flies."),
    named("Just Friends", "B2-a/S12", "Birth needs two neighbours that do not touch."),
    named("Brian's Brain", "/2/3", "Cells fire, rest and die; almost everything flies."),
    named("Star Wars", "345/2/4", "Fortresses that shoot streams of ships."),
    named("Frogs", "12/34/3", "Small hopping creatures."),
    named("Fireworks", "2/13/21", "Bursts with long fading tails."),
    named("Bloomerang", "234/34678/24", "Slow, rounded waves."),
    named("Caterpillars", "124567/378/4", "Segmented crawlers."),
    named("Lava", "12345/45678/8", "Flows outward under a crust."),
    named("Sticks", "3456/2/6", "Straight rods among sparks."),
    named("Transers", "345/26/5", "Ships that build as they go."),
    named("Bugs", "R5,C0,M1,S34..58,B34..45,NM", "Range 5: hollow blobs that crawl."),
    named("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "Range 10: bigger, smoother bugs."),
    named("Majority", "R4,C0,M1,S41..81,B41..81,NM", "Each cell joins the side that is ahead."),
    named("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "Grows a woven texture."),
    named("Globe", "R8,C0,M0,S163..223,B74..252,NM", "Swells into striped discs."),
    named("Gnarl", "R1,C0,M1,S1..1,B1..1,NN", "One cell grows into a fractal."),
    named("ModernArt", "R10,C255,M1,S2..3,B3..3,NM", "Rectangles in 255 shades."),
    named("WireWorld", "WireWorld", "Electrons run along wires, and make logic."),
    named("Langton's ant", "Langtons-Ant", "An ant that wanders, and at last builds a highway."),
    named("Langton's loops", "Langtons-Loops", "Loops of signals that copy themselves."),
    named("JvN29", "JvN29", "Von Neumann's wires and arms, for machines that build machines."),
    named("Nobili32", "Nobili32", "JvN29 with crossings and memory cells."),
    named("Hutton32", "Hutton32", "JvN29 with crossings, and arms that retract by themselves."),
];

/// More names from LifeWiki and MCell, which are accepted but never shown. Where those sources use
/// a name of [`NAMED_RULES`] for another rule, as with Bugs and Gnarl, that meaning is left out.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("Conway", "B3/S23"), ("Conway's Life", "B3/S23"), ("Game of Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"), ("Day and Night", "B3678/S34678"), ("Move", "B368/S245"),
    ("Persian Rug", "B234/S"), ("Flakes", "B3/S012345678"), ("Hexagonal Life", "B2/S34H"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"), ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),

    ("Assimilation", "B345/S4567"), ("Bacteria", "B34/S456"), ("Blinkers", "B345/S2"),
    ("Coagulations", "B378/S235678"), ("Corrosion of Conformity", "B3/S124"), ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"), ("EightLife", "B3/S238"), ("Pulsar Life", "B3/S238"),
    ("Electrified Maze", "B45/S12345"), ("Flock", "B3/S12"), ("Fredkin", "B1357/S02468"),
    ("Gems", "B3457/S4568"), ("Gems Minor", "B34578/S456"), ("Geology", "B3578/S24678"),
    ("Grounded Life", "B35/S23"), ("H-trees", "B1/S012345678"), ("HighFlock", "B36/S12"),
    ("Holstein", "B35678/S4678"), ("HoneyLife", "B38/S238"), ("Iceballs", "B25678/S5678"),
    ("IronLife", "B36/S238"), ("Live Free or Die", "B2/S0"), ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"), ("Maze with Mice", "B37/S12345"), ("Mazectric with Mice", "B37/S1234"),
    ("Plow World", "B378/S012345678"), ("Pseudo Life", "B357/S238"), ("SnowLife", "B3/S1237"),
    ("Stains", "B3678/S235678"), ("Star Trek", "B3/S0248"), ("Vote", "B5678/S45678"),
    ("Vote 4/5", "B4678/S35678"),

    ("LeapLife", "B2n3/S23-q"), ("Conway++", "B3/S234c"), ("Conway--", "B3/S2-ei3"),
    ("Conway+-1", "B3/S23-inqy4aikqtwz"), ("Conway+-2", "B3/S2-ak34aikqtwz5inqy"),

    ("Banners", "2367/3457/5"), ("BelZhab", "23/23/8"), ("Bombers", "345/24/25"), ("Brain 6", "6/246/3"),
    ("Burst", "0235678/3468/9"), ("Cooties", "23/2/8"), ("Faders", "2/2/25"), ("Lines", "012345/458/3"),
    ("Nova", "45678/2478/25"), ("Prairie on Fire", "345/34/6"), ("RainZha", "2/23/8"),
    ("SediMental", "45678/25678/4"), ("Spirals", "2/234/5"), ("Swirl", "23/34/8"),
    ("Wanderers", "345/34678/5"), ("Worms", "3467/25/6"), ("Xtasy", "1456/2356/16"),
];

/// Drops what does not tell names apart: case, and punctuation other than `/`, `+` and a minus.
/// A `-` between two words is a hyphen, not a minus.
pub(super) fn normalise(name: &str) -> String {
    let is_word = |c: Option<char>| c.is_some_and(char::is_alphanumeric);
    let is_hyphen = |at: usize| {
        is_word(name[..at].chars().next_back()) && is_word(name[at + 1..].chars().next())
    };
    let matters = |&(at, c): &(usize, char)| {
        c.is_alphanumeric() || "/+".contains(c) || (c == '-' && !is_hyphen(at))
    };
    name.char_indices().filter(matters).flat_map(|(_, c)| c.to_lowercase()).collect()
}

/// Every name with its rule.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMED_RULES.iter().map(|named| (named.name, named.rule)).chain(OTHER_NAMES.iter().copied())
}

pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let name = normalise(name);
    all().find(|(known, _)| normalise(known) == name).map(|(_, rule)| rule)
}

/// Whether a text that did not parse was meant as a name, and not as mistyped notation.
pub(super) fn looks_like_a_name(text: &str) -> bool {
    let letters = text.chars().take_while(|c| c.is_alphabetic()).count();
    letters >= 3 && !text.starts_with("MAP")
}
