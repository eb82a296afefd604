//! Colours texels into a [`Picture`], with `shaders/view/colour.wgsl`.

use std::collections::HashMap;

use wgpu::Buffer;

use super::pairs::TexelPairs;
use super::pass::{CoverPipeline, begin_pass, target_texture};
use super::{Colour, ImageSize, Look, Picture, PictureRequest};
use crate::engine::{MAX_UNSCALED_LEVEL, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, Shader, mirror, wgsl};
use crate::pattern::MAX_SIDE;
use crate::rule::Rule;

/// A format with no sRGB conversion, so that the palette's sRGB values are mixed as they are.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

mirror! {
    pub(super) struct ColouringUniform as Colouring {
        ramp: [[f32; 4]; 4],
        categories: [[f32; 4]; 4],
        states: [[f32; 4]; 256],
        first: [i32; 2],
        downsampling: i32,
        mode: u32,
        blend: f32,
        _padding: [u32; 3],
    }
}

/// The constants that are compiled into the colour shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ColourVariant {
    /// Whether the colours depend on the texels' past: the age, trails and activity modes.
    pub remembers: bool,
    /// Whether the picture, or the level that it is blended with, is coarser than any texels.
    pub downsamples: bool,
    /// Whether the colours are blended with those of the next level.
    pub blends: bool,
    /// Whether a texel is one cell.
    pub is_cells: bool,
    /// Whether a texel is one cell of a rule with more than two states.
    pub has_states: bool,
    /// Whether a texel of several cells has their mean colour.
    pub is_tinted: bool,
    /// Whether densities are coloured by the brightness levels, instead of on a fixed scale.
    pub is_relative: bool,
    pub is_compared: bool,
}

impl ColourVariant {
    pub fn shader(self) -> Shader {
        let Self {
            remembers,
            downsamples,
            blends,
            is_cells,
            has_states,
            is_tinted,
            is_relative,
            is_compared,
        } = self;
        let constants = format!(
            "const REMEMBERS = {remembers};\nconst DOWNSAMPLES = {downsamples};\n\
             const BLENDS = {blends};\nconst IS_CELLS = {is_cells};\n\
             const HAS_STATES = {has_states};\nconst IS_TINTED = {is_tinted};\n\
             const IS_RELATIVE = {is_relative};\nconst IS_COMPARED = {is_compared};\n"
        );
        let parts = wgsl!("common/texels", "view/modes", "view/cover", "view/pairs", "view/colour");
        Shader { name: "colour", source: (constants + parts).into() }
    }
}

pub(super) struct ColourSources<'a> {
    pub rule: &'a Rule,
    pub pairs: TexelPairs<'a>,
    pub memories: Option<&'a Buffer>,
    /// The brightness levels of the texels, and those of the next level.
    pub levels: [&'a Buffer; 2],
    /// Whether the engine has no coarser texels than these.
    pub is_coarsest: bool,
    /// The rectangle that the rule's grid covers, together with any copies of a torus.
    pub extent: Rect,
}

#[derive(Default)]
pub(super) struct ColourPass {
    pipelines: HashMap<ColourVariant, CoverPipeline>,
}

impl ColourPass {
    /// Records the pass that colours a new picture, which is complete once `encoder` is submitted.
    pub fn colour(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        sources: &ColourSources,
        request: PictureRequest,
    ) -> Picture {
        let ColourSources {
            rule,
            pairs,
            memories,
            levels: [levels, coarser_levels],
            is_coarsest,
            extent,
        } = *sources;
        let TexelPairs { own: texels, other, held, .. } = pairs;
        let look = request.look;
        let level = request.level.max(texels.level);
        // Where the engine has no texels as coarse as `level`, they are downsampled by 2^shift. No
        // grid is more than 2^max_shift texels wide.
        let max_shift = MAX_SIDE.ilog2() - texels.level.min(MAX_UNSCALED_LEVEL);
        let shift = (level - texels.level).min(max_shift);
        let never_empty = Rect::new(held.min(), held.size().max(Point::ONE));
        let blends = request.blend > 0 && level == request.level && shift < max_shift;
        // A blended texel can take colour from its neighbour, and the outermost must stay dead.
        let area = never_empty.coarsened(shift).expanded(Point::splat(1 + i64::from(blends)));

        let palette = if other.is_some() { look.palette } else { look.palette_for(rule) };
        let [same, only_here, only_there] = palette.comparison_colours();
        let comparison = [same, only_here, only_there, same];
        let categories = if other.is_some() { comparison } else { palette.activity_colours() };
        let mut states = [[0.0; 4]; 256];
        let tints = look.tints(rule).filter(|_| other.is_none() && (blends || texels.level > 0));
        let is_tinted = tints.is_some();
        states[..rule.states().into()]
            .copy_from_slice(&tints.unwrap_or_else(|| look.colours_and_tones(rule)));
        let colouring = gpu.uniform(&ColouringUniform {
            ramp: palette.0.map(Colour::to_vec4),
            categories: categories.map(Colour::to_vec4),
            states,
            first: to_vec2i(area.min() << shift),
            downsampling: 1 << shift,
            mode: look.mode as u32,
            blend: f32::from(request.blend) / 255.0,
            _padding: [0; 3],
        });
        // Even a variant that reads no memories needs some buffer bound in their place.
        let buffers = [
            ("colouring", &colouring),
            ("memories", memories.unwrap_or(&texels.buffer)),
            ("levels", levels),
            ("coarser_levels", coarser_levels),
        ];
        let variant = ColourVariant {
            remembers: memories.is_some(),
            downsamples: shift > 0 || (blends && is_coarsest),
            blends,
            is_cells: texels.level == 0 && shift == 0,
            has_states: texels.level == 0 && rule.states() > 2,
            is_tinted,
            is_relative: look.is_relative_at(texels.level + u32::from(blends && !is_coarsest)),
            is_compared: other.is_some(),
        };
        let compile = || CoverPipeline::new(gpu, &variant.shader(), FORMAT);
        let pipeline = self.pipelines.entry(variant).or_insert_with(compile);
        let size = ImageSize { width: area.width as u32, height: area.height as u32 };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = target_texture(gpu, "picture", size, FORMAT, usage);
        let texture = texture.create_view(&Default::default());
        let pairing = pairs.uniform(gpu);
        let buffers = buffers.into_iter().chain(pairs.bindings(&pairing));
        let resources = buffers.map(|(name, buffer)| (name, buffer.as_entire_binding()));
        pipeline.draw(&mut begin_pass(encoder, &texture, palette), resources);
        let origin = texels.origin + (area.min() << level);
        let Look { grid_lines, has_even_grid_lines, .. } = look;
        let icons = look.icons_for(rule).filter(|_| other.is_none());
        Picture {
            texture,
            origin,
            level,
            extent,
            palette,
            grid_lines,
            has_even_grid_lines,
            icons,
            differences: None,
        }
    }
}
