//! Changes to how the cells are shown.

use std::collections::HashSet;

use super::action::Action;
use super::settings::Settings;
use crate::editor::{PatternId, Status};
use crate::rule::Rule;
use crate::view::{GridLines, IconUse, Look, Mode, Palette};

/// One change to the look or to the size of text.
#[derive(Clone, Copy)]
pub(super) enum Restyle {
    /// Whether a rule that has its own colours is shown in them.
    RuleColours(bool),
    Mode(Mode),
    Palette(Palette),
    OwnColours(Palette),
    FixedLevels(bool),
    GridLines(GridLines),
    Icons(IconUse),
    Gliding(bool),
    Repeat(bool),
    TextSize(f32),
}

impl Restyle {
    /// Changes the `look`, and also the `settings` if the change should outlast this window.
    fn apply(self, look: &mut Look, settings: &mut Settings, rule: &Rule) {
        match self {
            Self::RuleColours(is_on) => look.overrides_rule_colours = !is_on,
            Self::Mode(mode) => (look.mode, settings.mode) = (mode, mode),
            Self::Palette(palette) => {
                look.overrides_rule_colours |= look.uses_colours_of(rule);
                (look.palette, settings.palette) = (palette, palette);
            }
            Self::OwnColours(own) => {
                settings.own_colours = Some(own);
                Self::Palette(own).apply(look, settings, rule);
            }
            Self::FixedLevels(is_on) => look.has_fixed_levels = is_on,
            Self::GridLines(lines) => (look.grid_lines, settings.grid_lines) = (lines, lines),
            Self::Icons(icons) => (look.icons, settings.icons) = (icons, icons),
            Self::Gliding(is_on) => settings.gliding = is_on,
            Self::Repeat(is_on) => (look.repeats_torus, settings.repeat_torus) = (is_on, is_on),
            Self::TextSize(size) => settings.text_size = size,
        }
    }
}

/// How the cells are shown.
pub(super) struct Appearance {
    /// The user's own look. It starts from the settings, overridden by the command line.
    pub look: Look,
    /// The patterns for which the user has chosen a look in place of their script's.
    restyled: HashSet<PatternId>,
}

impl Appearance {
    pub fn new(look: Look) -> Self {
        Self { look, restyled: HashSet::new() }
    }

    /// The user's look, with any colours and grid lines that the pattern asks for.
    pub fn shown(&self, status: &Status) -> Look {
        match self.restyled.contains(&status.pattern) {
            true => self.look,
            false => self.look.set_up_by(&status.description.setup),
        }
    }

    pub fn restyle(&mut self, change: Restyle, settings: &mut Settings, status: &Status) {
        if matches!(change, Restyle::Palette(_) | Restyle::OwnColours(_) | Restyle::GridLines(_)) {
            self.restyled.insert(status.pattern);
        }
        change.apply(&mut self.look, settings, &status.rule);
    }

    /// Carries out an action, if it concerns the look. Returns a notice for the user.
    pub fn act(
        &mut self,
        action: Action,
        settings: &mut Settings,
        status: &Status,
    ) -> Option<String> {
        if action == Action::Palette {
            self.restyled.insert(status.pattern);
        }
        apply_action(action, &mut self.look, settings, &status.rule)
    }
}

fn apply_action(
    action: Action,
    look: &mut Look,
    settings: &mut Settings,
    rule: &Rule,
) -> Option<String> {
    Some(match action {
        Action::Palette => format!("Palette: {}", next_palette(look, settings, rule)),
        Action::Mode => {
            Restyle::Mode(look.mode.next()).apply(look, settings, rule);
            format!("Colour mode: {:?}", look.mode).to_lowercase()
        }
        Action::Icons => {
            let has_own = Look { icons: IconUse::Auto, ..*look }.icons_for(rule).is_some();
            let (icons, notice) = match (look.icons_for(rule), has_own) {
                (Some(_), true) => (IconUse::Off, "Icons: off"),
                (Some(_), false) => (IconUse::Auto, "Icons: only where a rule has its own"),
                (None, true) => (IconUse::Auto, "Icons: on, from 7 pixels a cell"),
                (None, false) => (IconUse::On, "Icons: on for every rule, from 7 pixels a cell"),
            };
            Restyle::Icons(icons).apply(look, settings, rule);
            notice.into()
        }
        Action::Preview => {
            settings.preview = !settings.preview;
            if settings.preview { "Preview: on" } else { "Preview: off" }.into()
        }
        Action::Repeat if rule.topology().plain_torus().is_none() => {
            "Only a torus can repeat".into()
        }
        Action::Repeat => {
            Restyle::Repeat(!look.repeats_torus).apply(look, settings, rule);
            return None;
        }
        _ => return None,
    })
}

/// Selects the next palette and returns its name. A rule's own colours follow the last palette.
fn next_palette(look: &mut Look, settings: &mut Settings, rule: &Rule) -> &'static str {
    let had_rule_colours = look.uses_colours_of(rule);
    let palette =
        if had_rule_colours { look.palette } else { look.palette.next(settings.own_colours) };
    Restyle::Palette(palette).apply(look, settings, rule);
    let with_rule_colours = Look { overrides_rule_colours: false, ..*look };
    if !had_rule_colours && palette == Palette::default() && with_rule_colours.uses_colours_of(rule)
    {
        *look = with_rule_colours;
        return "the rule's own colours";
    }
    palette.name().unwrap_or("your own")
}
