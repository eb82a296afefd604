//! Draws a picture to pixels, with `shaders/view/draw.wgsl`. This needs no universe, and so never
//! waits for one.

use std::collections::HashMap;

use glam::DVec2;
use wgpu::BindingResource;

use super::icon_sheet::{IconSheet, icon_opacity};
use super::pass::CoverPipeline;
use super::{Camera, Picture};
use crate::engine::to_vec2i;
use crate::geometry::Point;
use crate::gpu::{Gpu, Shader, mirror, wgsl};
use crate::rule::Lattice;

/// The zoom, in pixels a cell, from which each pixel shows exactly one cell instead of a blend.
const CLOSE_ZOOM: f64 = 5.0;
/// How strongly an ordinary grid line shows. This matches `shaders/view/draw.wgsl`.
const THIN_LINE: f32 = 0.6;

mirror! {
    pub(super) struct PlacementUniform as Placement {
        dead: [f32; 4],
        contrast: [f32; 4],
        origin: [f32; 2],
        corner: [f32; 2],
        pixel: [f32; 2],
        texel: [f32; 2],
        texel_in_texture: [f32; 2],
        edge_first: [f32; 2],
        edge_end: [f32; 2],
        origin_mod_ten: [i32; 2],
        skew: f32,
        line_opacity: f32,
        heavy_line: f32,
        icon_opacity: f32,
        icons_are_grey: u32,
    }
}

/// The constants that are compiled into the draw shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct DrawVariant {
    /// Whether each pixel shows exactly one cell, and grid lines can be drawn.
    pub is_close: bool,
    pub lattice: Lattice,
    pub has_icons: bool,
    /// Whether the shader must output linear colours, because the target encodes sRGB by itself.
    pub is_linear: bool,
}

impl DrawVariant {
    pub fn shader(self) -> Shader {
        let Self { is_close, lattice, has_icons, is_linear } = self;
        let is_hexagonal = lattice == Lattice::Hexagonal;
        let is_triangular = lattice.is_triangular();
        let origin_points_up = lattice.points_up(Point::ZERO);
        let constants = format!(
            "const IS_CLOSE = {is_close};\nconst IS_HEXAGONAL = {is_hexagonal};\n\
             const IS_TRIANGULAR = {is_triangular};\nconst ORIGIN_POINTS_UP = {origin_points_up};\n\
             const HAS_ICONS = {has_icons};\nconst IS_LINEAR = {is_linear};\n"
        );
        Shader { name: "draw", source: (constants + wgsl!("view/cover", "view/draw")).into() }
    }
}

pub(crate) struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    sampler: wgpu::Sampler,
    pipelines: HashMap<DrawVariant, CoverPipeline>,
    icon_sheet: Option<IconSheet>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { gpu: gpu.clone(), format, sampler, pipelines: HashMap::new(), icon_sheet: None }
    }

    /// Draws `picture` over the camera's viewport, whose top-left corner is the pixel `at` of the
    /// target. The picture may have been made for another camera.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        at: DVec2,
        camera: &Camera,
        picture: &Picture,
    ) {
        let is_close = picture.level == 0
            && (camera.zoom() >= CLOSE_ZOOM || picture.grid_lines.opacity(camera.zoom()) > 0.0);
        let icons =
            picture.icons.as_ref().filter(|_| is_close && icon_opacity(camera.zoom()) > 0.0);
        let sheet = icons.map(|icons| {
            self.icon_sheet.take_if(|sheet| !sheet.suits(icons, camera.zoom()));
            &self
                .icon_sheet
                .get_or_insert_with(|| IconSheet::new(&self.gpu, icons, camera.zoom()))
                .texture
        });
        let variant = DrawVariant {
            is_close,
            has_icons: sheet.is_some(),
            lattice: if is_close { camera.lattice } else { Lattice::Square },
            is_linear: self.format.is_srgb(),
        };
        let placement = self.gpu.uniform(&placement(at, camera, picture));
        let compile = || CoverPipeline::new(&self.gpu, &variant.shader(), self.format);
        let pipeline = self.pipelines.entry(variant).or_insert_with(compile);
        let corner = at.as_uvec2();
        let size = camera.viewport.as_uvec2();
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        let resources = [
            ("placement", placement.as_entire_binding()),
            ("picture", BindingResource::TextureView(&picture.texture)),
            ("bilinear", BindingResource::Sampler(&self.sampler)),
            // A variant that draws no icons still needs some texture in their place.
            ("icons", BindingResource::TextureView(sheet.unwrap_or(&picture.texture))),
        ];
        pipeline.draw(pass, resources);
    }
}

fn placement(at: DVec2, camera: &Camera, picture: &Picture) -> PlacementUniform {
    let side = f64::from(picture.level).exp2();
    let texels = |cell: Point| (cell - picture.origin).as_dvec2() / side;
    let corner = camera.cells_from(picture.origin, -at) / side;
    let origin = corner.floor();
    let origin_cell = picture.origin.saturating_add(origin.as_i64vec2());
    // Far from the picture every texel is dead, so clamping a distance changes nothing.
    let clamped =
        |texels: DVec2| texels.clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).as_vec2().to_array();
    let right = camera.to_cells(DVec2::X) / side;
    let down = camera.to_cells(DVec2::Y) / side;
    let texture = picture.texture.texture();
    let dead = picture.palette.dead().to_vec4();
    let is_light = dead[..3].iter().sum::<f32>() > 1.5;
    PlacementUniform {
        dead,
        contrast: [if is_light { 0.0 } else { 1.0 }; 4],
        origin: clamped(origin),
        corner: clamped(corner - origin),
        pixel: [right.x as f32, down.y as f32],
        texel: [right.x, down.y].map(|pixel| pixel.recip() as f32),
        texel_in_texture: [texture.width(), texture.height()].map(|side| (side as f32).recip()),
        edge_first: clamped(texels(picture.extent.min()) - origin),
        edge_end: clamped(texels(picture.extent.end()) - origin),
        origin_mod_ten: to_vec2i(origin_cell.rem_euclid(Point::splat(10))),
        skew: down.x as f32,
        line_opacity: picture.grid_lines.opacity(camera.zoom()),
        heavy_line: if picture.has_even_grid_lines { THIN_LINE } else { 1.0 },
        icon_opacity: icon_opacity(camera.zoom()),
        icons_are_grey: picture.icons.as_ref().is_some_and(|icons| icons.is_grey).into(),
    }
}
