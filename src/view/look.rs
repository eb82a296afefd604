//! How cells are shown, and the colours that a rule's states get.

use super::{Colour, GridLines, Mode, Palette};
use crate::rule::Rule;

/// Zoomed out, a live cell counts for so many of a History rule's marks.
const LIVE_WEIGHT: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub palette: Palette,
    pub mode: Mode,
    /// Whether the palette serves even for a rule that has colours of its own.
    pub overrides_rules: bool,
    /// Whether a density has the same colour in every view, in place of one that suits this view.
    pub has_fixed_levels: bool,
    pub grid_lines: GridLines,
    /// Whether copies of a torus fill the picture.
    pub repeats: bool,
}

/// Where a state lies on the palette, from 0 for dead to 1 for alive.
fn tone(rule: &Rule, state: u8) -> f32 {
    let along = f32::from(state.saturating_sub(2)) / f32::from(rule.states().max(3) - 2);
    match state {
        0 | 1 => state.into(),
        _ if rule.marks().is_some() && state % 2 == 1 => 0.9 - 0.2 * along,
        _ if rule.marks().is_some() => 0.2 + 0.35 * along,
        _ => 0.67 - 0.52 * along,
    }
}

impl Look {
    /// Black to white, on a scale that does not depend on the view. It is for checking pictures.
    pub fn measurable(mode: Mode) -> Self {
        let palette = Palette::between(Colour::hex(0), Colour::hex(0xffffff));
        Self { palette, mode, has_fixed_levels: true, ..Self::default() }
    }

    /// Whether the texels of that level are coloured by how they compare with the rest of the view.
    pub(super) fn is_relative_at(self, level: u32) -> bool {
        level > 0 && !self.has_fixed_levels
    }

    /// The other modes have their own meanings for colours.
    fn colours_of(self, rule: &Rule) -> Option<&[[u8; 3]]> {
        let is_wanted = self.mode == Mode::Plain && !self.overrides_rules;
        Some(&rule.legend()?.colours[..]).filter(|colours| is_wanted && !colours.is_empty())
    }

    pub fn uses_colours_of(self, rule: &Rule) -> bool {
        self.colours_of(rule).is_some()
    }

    pub fn colour_of(self, rule: &Rule, state: u8) -> Colour {
        let own = self.colours_of(rule).and_then(|colours| colours.get(usize::from(state)));
        own.map_or_else(|| self.palette.at(tone(rule, state)), |&rgb| Colour(rgb))
    }

    /// The palette that the rule's dead and live cells are drawn in.
    pub fn palette_for(self, rule: &Rule) -> Palette {
        match self.colours_of(rule) {
            Some(colours) => Palette::between(Colour(colours[0]), Colour(colours[1])),
            None => self.palette,
        }
    }

    /// Each state's colour, with `fourth` of it in the place of alpha.
    fn table(self, rule: &Rule, fourth: impl Fn(u8) -> f32) -> Vec<[f32; 4]> {
        let entry = |state: u8| {
            let [red, green, blue, _] = self.colour_of(rule, state).to_vec4();
            [red, green, blue, fourth(state)]
        };
        (0..rule.states()).map(|state| entry(state as u8)).collect()
    }

    /// Each state's colour and its place on the palette.
    pub(super) fn shades(self, rule: &Rule) -> Vec<[f32; 4]> {
        self.table(rule, |state| tone(rule, state))
    }

    /// Each state's colour and weight, if the picture is to keep them apart when it is zoomed out.
    pub(super) fn tints(self, rule: &Rule) -> Option<Vec<[f32; 4]>> {
        let weight =
            |state: u8| if rule.marks().is_some() && state % 2 == 1 { LIVE_WEIGHT } else { 1.0 };
        (self.mode == Mode::Plain && rule.legend().is_some()).then(|| self.table(rule, weight))
    }
}
