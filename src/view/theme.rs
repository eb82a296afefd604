//! The egui theme of the controls, which is calm and dark so that the grid stands out.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, Frame, Margin, Stroke, TextStyle, Theme, Visuals, vec2,
};

use super::Colour;

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x5c, 0xd6, 0xc0);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xff, 0xb4, 0x54);
/// The ghost's colour: unlike any palette's live cells, and faint enough to show what is under it.
#[cfg(feature = "window")]
pub(crate) const GHOST: Color32 = Color32::from_rgba_unmultiplied_const(0xff, 0x8a, 0x1f, 200);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x16, 0x19, 0x21);
const RAISED: Color32 = Color32::from_rgb(0x27, 0x2c, 0x39);
const HOVERED: Color32 = Color32::from_rgb(0x36, 0x3d, 0x4e);
const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe6, 0xee);
const WEAK_TEXT: Color32 = Color32::from_rgb(0x9b, 0xa3, 0xb4);

/// Lets text in scripts that egui's own fonts lack, such as Chinese, use the system's fonts.
pub(crate) fn use_system_fonts(context: &Context) {
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
}

pub(crate) fn install(context: &Context) {
    use_system_fonts(context);
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = Color32::from_rgb(0x0c, 0x0e, 0x13);
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.weak_text_color = Some(WEAK_TEXT);
    visuals.selection.bg_fill = Color32::from_rgb(0x1d, 0x4a, 0x48);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = RAISED;
    widgets.noninteractive.fg_stroke.color = TEXT;
    for (state, fill) in [
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    widgets.hovered.bg_stroke = Stroke::NONE;

    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.visuals = visuals;
        // Nothing animates, so that an untouched window draws no frames.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        for (text, size) in [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.entry(text).and_modify(|font| font.size = size);
        }
    });
}

/// The frame of a bar along the window's edge.
pub(crate) fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::same(6))
}

/// The frame of something that floats over the grid.
pub(crate) fn card() -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, HOVERED))
        .corner_radius(8)
        .inner_margin(Margin::symmetric(10, 6))
}

pub(crate) fn colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever is easier to read on `background`.
pub(crate) fn text_colour_on(background: Colour) -> Color32 {
    if colour(background).intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE }
}
