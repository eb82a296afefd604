//! Colours texels into a picture.

use std::collections::HashMap;

use wgpu::Buffer;

use super::pairs::Pairs;
use super::pass::{CoverPipeline, begin_pass};
use super::{Colour, Picture, PictureRequest};
use crate::engine::{MAX_UNSCALED_LEVEL, TexelDetail, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, Shader, mirror, wgsl};
use crate::pattern::MAX_SIDE;
use crate::rule::Rule;

/// Palettes are in sRGB, and are mixed as they are.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

mirror! {
    pub(super) struct ColouringUniform as Colouring {
        ramp: [[f32; 4]; 4],
        kinds: [[f32; 4]; 4],
        shades: [[f32; 4]; 256],
        first: [i32; 2],
        squeeze: i32,
        mode: u32,
    }
}

/// What the shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub remembers: bool,
    pub is_squeezed: bool,
    /// A texel is one cell, of a rule with more than dead and alive.
    pub is_shaded: bool,
    pub is_tinted: bool,
    /// Densities go by the levels.
    pub is_relative: bool,
    pub is_compared: bool,
}

impl Variant {
    pub fn shader(self) -> Shader {
        let Self { remembers, is_squeezed, is_shaded, is_tinted, is_relative, is_compared } = self;
        let constants = format!(
            "const REMEMBERS = {remembers};\nconst IS_SQUEEZED = {is_squeezed};\n\
             const IS_SHADED = {is_shaded};\nconst IS_TINTED = {is_tinted};\n\
             const IS_RELATIVE = {is_relative};\nconst IS_COMPARED = {is_compared};\n"
        );
        let parts = wgsl!("common/texels", "view/modes", "view/cover", "view/pairs", "view/colour");
        Shader { name: "colour", source: (constants + parts).into() }
    }
}

/// What a picture is coloured from.
pub(super) struct Sources<'a> {
    pub rule: &'a Rule,
    pub pairs: &'a Pairs<'a>,
    pub memories: Option<&'a Buffer>,
    pub levels: &'a Buffer,
    /// The cells that the picture shows as part of the grid.
    pub extent: Rect,
}

#[derive(Default)]
pub(super) struct ColourPass(HashMap<Variant, CoverPipeline>);

impl ColourPass {
    /// The picture is whole once the `encoder` has been submitted.
    pub fn colour(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sources: &Sources,
        request: PictureRequest,
    ) -> Picture {
        let Sources { rule, pairs, memories, levels, extent } = *sources;
        let Pairs { own: texels, other, held, .. } = *pairs;
        let look = request.look;
        let level = request.level.max(texels.level);
        // No grid is wider than so many of its coarsest texels.
        let shift =
            (level - texels.level).min(MAX_SIDE.ilog2() - texels.level.min(MAX_UNSCALED_LEVEL));
        let area = Rect::new(held.min(), held.size().max(Point::ONE))
            .coarsened(shift)
            .expanded(Point::ONE);

        let palette = if other.is_some() { look.palette } else { look.palette_for(rule) };
        let [same, only_here, only_there] = palette.comparison_colours();
        let kinds = if other.is_some() {
            [same, only_here, only_there, same]
        } else {
            palette.activity_colours()
        };
        let mut shades = [[0.0; 4]; 256];
        shades[..rule.states().into()].copy_from_slice(&look.shades(rule));
        let colouring = gpu.uniform(&ColouringUniform {
            ramp: palette.0.map(Colour::to_vec4),
            kinds: kinds.map(Colour::to_vec4),
            shades,
            first: to_vec2i(area.min() << shift),
            squeeze: 1 << shift,
            mode: look.mode as u32,
        });
        // What a variant does not use must be bound all the same.
        let buffers = [
            ("colouring", &colouring),
            ("memories", memories.unwrap_or(&texels.buffer)),
            ("levels", levels),
        ];
        let variant = Variant {
            remembers: memories.is_some(),
            is_squeezed: shift > 0,
            is_shaded: texels.level == 0 && rule.states() > 2,
            is_tinted: matches!(texels.detail, TexelDetail::Tint(_)),
            is_relative: look.is_relative_at(texels.level),
            is_compared: other.is_some(),
        };
        let pipeline = self
            .0
            .entry(variant)
            .or_insert_with(|| CoverPipeline::new(gpu, &variant.shader(), FORMAT));
        let texture = texture(gpu, area.size());
        let resources = buffers
            .into_iter()
            .chain(pairs.bindings())
            .map(|(name, buffer)| (name, buffer.as_entire_binding()));
        pipeline.draw(&mut begin_pass(encoder, &texture, palette), resources);
        let origin = texels.origin + (area.min() << level);
        Picture {
            texture,
            origin,
            level,
            extent,
            palette,
            grid_lines: look.grid_lines,
            differences: None,
        }
    }
}

fn texture(gpu: &Gpu, size: Point) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d {
            width: size.x as u32,
            height: size.y as u32,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
