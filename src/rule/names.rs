//! Rules that people know by name.

pub(crate) struct NamedRule {
    pub name: &'static str,
    /// In canonical form.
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
];

/// Other names, already folded, each with the name in the table.
const ALIASES: [(&str, &str); 9] = [
    ("conway", "Life"),
    ("conwayslife", "Life"),
    ("gameoflife", "Life"),
    ("conwaysgameoflife", "Life"),
    ("dayandnight", "Day & Night"),
    ("move", "Morley"),
    ("persianrug", "Serviettes"),
    ("bosco", "Bugs"),
    ("boscosrule", "Bugs"),
];

pub(super) const UNKNOWN: &str = "no rule has this name. Rule tables, such as WireWorld, are not \
                                  supported; try B3/S23 or a name such as HighLife";

/// The rule of this name, whatever its case and punctuation.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let fold = |name: &str| -> String {
        let kept = name.chars().filter(|c| c.is_alphanumeric() || *c == '/');
        kept.flat_map(char::to_lowercase).collect()
    };
    let name = fold(name);
    let name = ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| fold(alias.1));
    NAMED_RULES.iter().find(|named| fold(named.name) == name).map(|named| named.rule)
}

/// Whether a text that did not parse was meant as a name, not as notation with a slip in it.
pub(super) fn looks_like_a_name(text: &str) -> bool {
    let letters = text.chars().take_while(|c| c.is_alphabetic()).count();
    letters >= 3 && !text.starts_with("MAP")
}
