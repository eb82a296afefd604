//! Lays out and paints an atlas: a grid of captioned tiles, each showing one rule.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, ColorImage, Context, FontId, Rect, Sense, Stroke, StrokeKind, TextureFilter,
    TextureHandle, TextureOptions, Ui, Vec2, vec2,
};

use super::atlas_crop::TileCrop;
use crate::analysis::Ending;
use crate::engine::AtlasGrid;
use crate::rule::Rule;
use crate::view::Look;
use crate::view::theme::{self, ACCENT};

/// The space between tiles, in points.
const GAP: f32 = 6.0;
/// The height of the two lines of text under a tile, in points.
const CAPTION: f32 = 27.0;

pub(crate) struct AtlasSheet {
    /// The rule of each tile. The first is the pattern's present rule.
    pub rules: Vec<Rule>,
    /// How the run ends under each rule, for the rules that have been analysed so far.
    pub endings: Vec<Ending>,
    textures: Vec<TextureHandle>,
    crops: Vec<TileCrop>,
}

fn colour_of(ending: &Ending) -> Color32 {
    match ending {
        Ending::Settles(ash) if ash.objects.is_empty() => Color32::from_rgb(0x8a, 0x90, 0x9c),
        Ending::Settles(ash) if ash.has_spaceships() => Color32::from_rgb(0x8c, 0xe8, 0x6c),
        Ending::Settles(_) => Color32::from_rgb(0x7a, 0xa8, 0xff),
        Ending::Unsettled => Color32::from_rgb(0xf0, 0xd0, 0x58),
        Ending::Explodes => Color32::from_rgb(0xff, 0x80, 0x70),
    }
}

/// The number of columns that makes the tiles largest in `room`, and a tile's side in points.
fn layout(tiles: usize, room: Vec2) -> (usize, f32) {
    let side = |columns: usize| {
        (room.x / columns as f32).min(room.y / tiles.div_ceil(columns) as f32 - CAPTION) - GAP
    };
    let columns = (1..=tiles).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(1);
    (columns, side(columns).floor().max(1.0))
}

impl AtlasSheet {
    pub fn new(rules: Vec<Rule>) -> Self {
        let crops = vec![TileCrop::WHOLE; rules.len()];
        Self { rules, endings: Vec::new(), textures: Vec::new(), crops }
    }

    /// Updates the tiles' textures from `tori`, which has the state of each cell under each rule.
    pub fn set_cells(&mut self, context: &Context, tori: &[Vec<u8>], look: Look) {
        let rule = &self.rules[0];
        let state_colour = |state| theme::colour(look.colour_of(rule, state as u8));
        let colours: Vec<Color32> = (0..rule.states()).map(state_colour).collect();
        let options =
            TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        for (index, states) in tori.iter().enumerate() {
            self.crops[index] = self.crops[index].following(states);
            let TileCrop { corner: [left, top], side } = self.crops[index];
            let state_at = |x: usize, y: usize| {
                states[y % AtlasGrid::SIDE * AtlasGrid::SIDE + x % AtlasGrid::SIDE]
            };
            let shown =
                (0..side * side).map(|pixel| state_at(left + pixel % side, top + pixel / side));
            let image = ColorImage::new(
                [side; 2],
                shown.map(|state| colours[usize::from(state)]).collect(),
            );
            match self.textures.get_mut(index) {
                Some(texture) => texture.set(image, options),
                None => self.textures.push(context.load_texture("atlas", image, options)),
            }
        }
    }

    /// Fills `ui` with the tiles, the present rule's in the middle. Returns any rule clicked.
    pub fn show(&self, ui: &mut Ui) -> Option<&Rule> {
        let room = ui.available_rect_before_wrap();
        let tiles = self.rules.len();
        let (columns, side) = layout(tiles, room.size());
        let rows = tiles.div_ceil(columns);
        let pitch = vec2(side + GAP, side + GAP + CAPTION);
        let origin =
            room.center() - (vec2(columns as f32, rows as f32) * pitch - Vec2::splat(GAP)) / 2.0;
        let middle = ((rows - 1) / 2 * columns + columns / 2).min(tiles - 1);
        let order = (1..=middle).chain([0]).chain(middle + 1..tiles);
        let mut clicked = None;
        for (place, index) in order.enumerate() {
            let corner = origin + vec2((place % columns) as f32, (place / columns) as f32) * pitch;
            if self.tile(ui, index, Rect::from_min_size(corner.round(), Vec2::splat(side))) {
                clicked = Some(&self.rules[index]);
            }
        }
        clicked
    }

    /// Paints one tile in `square`, with its caption below. Returns whether it was clicked.
    fn tile(&self, ui: &mut Ui, index: usize, square: Rect) -> bool {
        let name = self.rules[index].to_string();
        let with_caption = square.with_max_y(square.max.y + CAPTION);
        let response = ui.interact(with_caption, ui.scope_id().with(index), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Adopt {name}"))
        });
        let painter = ui.painter();
        let accent = if index == 0 { ACCENT } else { ui.visuals().strong_text_color() };
        if let Some(texture) = self.textures.get(index) {
            let whole_texture = Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
            painter.image(texture.id(), square, whole_texture, Color32::WHITE);
        }
        if index == 0 || response.hovered() || response.has_focus() {
            painter.rect_stroke(square, 0.0, Stroke::new(2.0, accent), StrokeKind::Outside);
        }
        let ending = self.endings.get(index).map(|ending| (ending.summary(), colour_of(ending)));
        let lines = [(name.as_str(), accent)].into_iter().chain(ending);
        for (line, (text, colour)) in lines.enumerate() {
            let font = FontId::proportional(11.0);
            let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
            job.wrap = TextWrapping::truncate_at_width(square.width());
            let corner = square.left_bottom() + vec2(0.0, 2.0 + 12.5 * line as f32);
            painter.galley(corner, painter.layout_job(job), colour);
        }
        response.on_hover_text(name).clicked()
    }
}
