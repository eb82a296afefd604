//! Fills the view's texels from a grid.

use super::buffers::Grid;
use super::layout::BLOCK;
use crate::engine::texels::Outdated;
use crate::engine::{TexelDetail, Texels, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, InFlight, Shader, mirror, test_mirrors, wgsl};

/// The most blocks that one submission loads on a real GPU.
const HARDWARE_PORTION: i64 = 1 << 24;
/// The most blocks that one submission loads on a software driver.
const SOFTWARE_PORTION: i64 = 1 << 19;
/// The most texels that one invocation fills.
const LONGEST_RUN: i64 = 8;

mirror! {
    struct GatherUniform as Gather {
        first: [i32; 2],
        size: [i32; 2],
        corner: [i32; 2],
        seen: u32,
        is_new: u32,
    }
}

/// The constants that are compiled into the gather shader. They are not uniforms, because a
/// software driver pays even for branches that no lane takes.
#[derive(Clone, Copy)]
pub(super) struct GatherVariant {
    /// The number of texels, side by side, that one invocation fills.
    run: i64,
    planes: u32,
    hashes: bool,
    tints: bool,
    /// Whether the top texels start in the band above.
    straddles: bool,
    /// Whether the texels continue beyond the edges of a torus, over copies of it.
    wraps: bool,
}

impl GatherVariant {
    #[cfg(test)]
    pub fn with_all_features(wraps: bool) -> Self {
        Self { run: LONGEST_RUN, planes: 8, hashes: true, tints: true, straddles: true, wraps }
    }

    pub fn shader(self) -> Shader {
        let Self { run, planes, hashes, tints, straddles, wraps } = self;
        let constants = format!(
            "const RUN: i32 = {run};\nconst PLANES: i32 = {planes};\n\
             const HASHES = {hashes};\nconst TINTS = {tints};\nconst STRADDLES = {straddles};\n\
             const WRAPS = {wraps};\n"
        );
        let parts = wgsl!("common/grid", "common/texels", "view/gather");
        Shader { name: "gather", source: (constants + parts).into() }
    }
}

/// Submits the gathering of one outdated rectangle of texels, or of as many of its top rows as fit
/// in a portion. Returns the fraction of a portion that was used.
pub(in crate::engine) fn gather(
    grid: &Grid,
    wraps: bool,
    texels: &mut Texels,
    in_flight: &mut InFlight,
) -> Result<f64, GpuError> {
    let Some(Outdated { texels: all, since }) = texels.outdated.pop() else { return Ok(0.0) };
    let gpu = &grid.gpu;
    let level = texels.level;
    let run = (BLOCK >> level).clamp(1, LONGEST_RUN);
    let runs_across = (all.end().x - 1) / run - all.x / run + 1;
    let blocks_in_a_row = (runs_across * ((run << level) / BLOCK).max(1)) << level;
    let portion = if gpu.is_software() { SOFTWARE_PORTION } else { HARDWARE_PORTION };
    let top = Rect { height: (portion / blocks_in_a_row).clamp(1, all.height), ..all };
    if top != all {
        let rest = Rect { y: top.end().y, height: all.height - top.height, ..all };
        texels.outdated.push(Outdated { texels: rest, since });
    }

    let mut tints = [[0.0; 4]; 256];
    if let TexelDetail::Tint(colours) = &texels.detail {
        tints[..colours.len()].copy_from_slice(colours);
    }
    let tints = gpu.uniform(&tints);
    in_flight.push(gpu.submit(gpu.compute(|pass| {
        for (area, band, cells) in grid.front_buffers() {
            let area = area.translated(-grid.area().min());
            // On a torus that repeats, the shader finds out which texels meet the band.
            let in_band = if wraps { top } else { area.coarsened(level) };
            let Some(part) = in_band.intersection(top) else { continue };
            let first_run = Point::new(part.x - part.x % run, part.y);
            let corner = texels.origin + (first_run << level) - grid.area().min();
            let gather = gpu.uniform(&GatherUniform {
                first: to_vec2i(part.min()),
                size: to_vec2i(part.size()),
                corner: to_vec2i(corner.rem_euclid(grid.area().size())),
                seen: since.unwrap_or(0),
                is_new: since.is_none().into(),
            });
            let straddles = if wraps { area.y > 0 } else { part.y << level < area.y };
            let variant = GatherVariant {
                run,
                planes: grid.layout.spec.planes,
                hashes: texels.detail == TexelDetail::Hash,
                tints: matches!(texels.detail, TexelDetail::Tint(_)),
                straddles,
                wraps,
            };
            let call = gpu.kernel(&variant.shader(), "main").bind([
                ("band", band),
                ("layer", &texels.uniform),
                ("gather", &gather),
                ("cells", cells),
                ("tiles", &grid.tiles),
                ("texels", &texels.buffer),
                ("tints", &tints),
            ]);
            call.dispatch(pass, (runs_across * part.height) as u64);
        }
    }))?);
    Ok((top.height * blocks_in_a_row) as f64 / portion as f64)
}

test_mirrors!(
    GatherVariant::with_all_features(true).shader() =>
    GatherUniform, crate::engine::texels::LayerUniform, crate::engine::texels::Texel
);
