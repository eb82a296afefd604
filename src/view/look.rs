//! The settings that decide how cells are shown, and the colours that they give a rule's states.

use std::sync::Arc;

use super::viewer_theme::palette_of;
use super::{Colour, GridLines, IconUse, Mode, Palette};
use crate::pattern::ViewSetup;
use crate::rule::{Icons, Lattice, NamedIcons, Rule};

/// The weight of a live cell in a texel's mean colour, where a History rule's dead mark weighs 1.
const LIVE_WEIGHT: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub palette: Palette,
    pub mode: Mode,
    /// Whether the palette is used even for a rule that has colours of its own.
    pub overrides_rule_colours: bool,
    /// Whether a density always has the same colour, instead of one that is fitted to the view.
    pub has_fixed_levels: bool,
    pub grid_lines: GridLines,
    /// Whether every tenth grid line is no heavier than the others.
    pub has_even_grid_lines: bool,
    pub icons: IconUse,
    pub repeats_torus: bool,
    /// The colours that a script has given the states, in place of the rule's own.
    pub scripted_colours: Option<StateColours>,
}

/// A colour for each of the most states that a rule can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateColours([[u8; 3]; 256]);

impl StateColours {
    /// Returns `None` unless there is exactly one colour for each state of the rule.
    pub fn new(colours: &[[u8; 3]], rule: &Rule) -> Option<Self> {
        let colour = |state| colours.get(state).copied().unwrap_or_default();
        (colours.len() == usize::from(rule.states())).then(|| Self(std::array::from_fn(colour)))
    }
}

/// The position of a state's colour on the palette, from 0 for dead to 1 for alive.
fn tone(rule: &Rule, state: u8) -> f32 {
    let fraction = f32::from(state.saturating_sub(2)) / f32::from(rule.states().max(3) - 2);
    match state {
        0 | 1 => state.into(),
        _ if rule.marks().is_some() && state % 2 == 1 => 0.9 - 0.2 * fraction,
        _ if rule.marks().is_some() => 0.2 + 0.35 * fraction,
        _ => 0.67 - 0.52 * fraction,
    }
}

impl Look {
    /// A greyscale look with fixed levels, in which a check can predict the value of each pixel.
    pub fn greyscale(mode: Mode) -> Self {
        let palette = Palette::between(Colour::hex(0), Colour::hex(0xffffff));
        Self { palette, mode, has_fixed_levels: true, icons: IconUse::Off, ..Self::default() }
    }

    /// This look with the colours and the grid lines that a pattern's LifeViewer script asks for.
    pub fn set_up_by(self, setup: &ViewSetup) -> Self {
        let palette = palette_of(setup, self.palette).filter(|_| !self.overrides_rule_colours);
        let grid_lines =
            setup.has_grid.map(|is_on| if is_on { GridLines::On } else { GridLines::Off });
        Self {
            palette: palette.unwrap_or(self.palette),
            grid_lines: grid_lines.unwrap_or(self.grid_lines),
            ..self
        }
    }

    /// The icons that the rule's cells are drawn as. Icons with colours of their own are left out
    /// where the colours must mean something else.
    pub fn icons_for(&self, rule: &Rule) -> Option<Arc<Icons>> {
        let has_own_colours = self.mode == Mode::Plain && !self.overrides_rule_colours;
        let own = rule.table().and_then(|table| table.icons.clone());
        let own = own.filter(|icons| icons.is_grey || has_own_colours);
        match (self.icons, rule.lattice()) {
            (IconUse::Off, _) | (_, Lattice::Triangular { .. }) => None,
            (IconUse::Auto, _) => own,
            (IconUse::On, Lattice::Hexagonal) => own.or_else(|| Some(NamedIcons::Hexagons.icons())),
            (IconUse::On, Lattice::Square) => own.or_else(|| Some(NamedIcons::Circles.icons())),
        }
    }

    /// Whether texels of this `level` are coloured by their density relative to the rest in view.
    pub(super) fn is_relative_at(self, level: u32) -> bool {
        level > 0 && !self.has_fixed_levels
    }

    /// The rule's own colours for its states, if it has any and they are to be used. They apply
    /// only in plain mode, because the other modes give colours other meanings.
    fn colours_of<'a>(&'a self, rule: &'a Rule) -> Option<&'a [[u8; 3]]> {
        let is_wanted = self.mode == Mode::Plain && !self.overrides_rule_colours;
        let scripted = self.scripted_colours.as_ref().map(|colours| &colours.0[..]);
        scripted
            .or_else(|| Some(&rule.legend()?.colours))
            .filter(|colours| is_wanted && !colours.is_empty())
    }

    pub fn uses_colours_of(&self, rule: &Rule) -> bool {
        self.colours_of(rule).is_some()
    }

    pub fn colour_of(&self, rule: &Rule, state: u8) -> Colour {
        let own = self.colours_of(rule).and_then(|colours| colours.get(usize::from(state)));
        own.map_or_else(|| self.palette.at(tone(rule, state)), |&rgb| Colour(rgb))
    }

    /// The palette that the rule's dead and live cells are drawn in.
    pub fn palette_for(&self, rule: &Rule) -> Palette {
        let Some(colours) = self.colours_of(rule) else { return self.palette };
        Palette::between(Colour(colours[0]), Colour(colours[1]))
    }

    /// Each state's red, green and blue, followed by `fourth(state)` in place of alpha.
    fn state_table(&self, rule: &Rule, fourth: impl Fn(u8) -> f32) -> Vec<[f32; 4]> {
        let entry = |state: u8| {
            let [red, green, blue, _] = self.colour_of(rule, state).to_vec4();
            [red, green, blue, fourth(state)]
        };
        (0..rule.states()).map(|state| entry(state as u8)).collect()
    }

    /// Each state's colour, followed by its [`tone`].
    pub(super) fn colours_and_tones(&self, rule: &Rule) -> Vec<[f32; 4]> {
        self.state_table(rule, |state| tone(rule, state))
    }

    /// Each state's colour and weight, if zoomed-out texels are to show their cells' mean colour.
    pub(super) fn tints(&self, rule: &Rule) -> Option<Vec<[f32; 4]>> {
        let weight =
            |state: u8| if rule.marks().is_some() && state % 2 == 1 { LIVE_WEIGHT } else { 1.0 };
        let is_tinted = self.mode == Mode::Plain
            && (rule.legend().is_some() || (rule.states() > 2 && self.uses_colours_of(rule)));
        is_tinted.then(|| self.state_table(rule, weight))
    }
}
