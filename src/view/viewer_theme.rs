//! The palette that is nearest to the colours that a LifeViewer script asks for.

use super::{Colour, Palette};
use crate::pattern::ViewSetup;

/// LifeViewer's themes in the order of their numbers, each with a palette's name or two colours.
const THEMES: [(&str, &str); 20] = [
    ("Mono", "mono"),
    ("Blues", "aurora"),
    ("Fire", "ember"),
    ("Poison", "moss"),
    ("Yellow", "#002080,#ffff00"),
    ("Gray", "mono"),
    ("Inverse", "paper"),
    ("Day", "#ffffff,#0000c0"),
    ("Occupied", "mono"),
    ("Red", "#000000,#a00000,#d07878,#f0f0f0"),
    ("LifeHistory", "phosphor"),
    ("Generations", "ember"),
    ("Golly", "#303030,#ffffff"),
    ("MCell", "#000000,#ffff00"),
    ("Catagolue", "#c0ffee,#000000"),
    ("Caterer", "#36393e,#ffffff"),
    ("Life32", "#ffffff,#000080"),
    ("Margolus", "colour-blind"),
    ("PCA", "mono"),
    ("Book", "paper"),
];

/// The palette for a script's `THEME` and `COLOR`, or `None` if it has neither. A colour that the
/// script leaves open comes from the `usual` palette.
pub(super) fn palette_of(setup: &ViewSetup, usual: Palette) -> Option<Palette> {
    let theme = setup.theme.as_deref().and_then(|wanted| {
        let by_name = || THEMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let (_, palette) =
            wanted.parse().ok().map_or_else(by_name, |number: usize| THEMES.get(number))?;
        palette.parse::<Palette>().ok()
    });
    if setup.dead_colour.is_none() && setup.live_colour.is_none() {
        return theme;
    }
    let base = theme.unwrap_or(usual);
    let dead = setup.dead_colour.map_or(base.dead(), Colour);
    let alive = setup.live_colour.map_or(base.alive(), Colour);
    // Colours that cannot be told apart would hide the pattern.
    let contrast: u32 =
        dead.0.into_iter().zip(alive.0).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    (contrast >= 100).then(|| Palette::between(dead, alive)).or(theme)
}

#[cfg(test)]
#[test]
fn every_theme_has_a_palette_by_name_and_by_number() {
    for (number, (name, _)) in THEMES.into_iter().enumerate() {
        let [by_name, by_number] = [name.to_uppercase(), number.to_string()].map(|theme| {
            palette_of(
                &ViewSetup { theme: Some(theme), ..ViewSetup::default() },
                Palette::default(),
            )
        });
        assert!(by_name.is_some() && by_name == by_number, "{name}");
    }
}
